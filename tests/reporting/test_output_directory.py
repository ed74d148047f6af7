"""A transaction on the output directory is atomic, isolated, and touches only its own files."""

import subprocess
import sys
from itertools import count

import pytest

from kmono_verify import InputError
from kmono_verify.reporting.output_directory import ENTRY_FILES, OutputDirectory

NAMES = ("report.json", "index.html", "claims/a.html", "certificates/a.json")
# Commits files that all hold `text`, and exits without cleanup at file operation `crash_index`.
WRITER = f"""
import os, sys
from itertools import count
from pathlib import Path
from kmono_verify.reporting.output_directory import OutputDirectory

path, text, crash_index, commit_count = sys.argv[1:]
directory, indices = OutputDirectory(Path(path)), count()

def crash(event, arguments):
    if event in ("os.rename", "os.remove") or (event == "open" and "w" in str(arguments[1])):
        if next(indices) == int(crash_index):
            os._exit(9)

for _ in range(int(commit_count)):
    with directory.lock():
        if int(crash_index) >= 0:
            sys.addaudithook(crash)
        files = dict.fromkeys({NAMES}, text.encode())
        directory.commit(dict.fromkeys(files, "run"), files)
        assert all((directory.path / name).read_text() == text for name in files)
"""


def commit(path, files):
    directory = OutputDirectory(path)
    with directory.lock():
        directory.commit(dict.fromkeys(files, "run"), files)


def start_writer(path, text, *, crash_index=-1, commit_count=1):
    arguments = map(str, (path, text, crash_index, commit_count))
    return subprocess.Popen([sys.executable, "-c", WRITER, *arguments])


def test_only_its_own_stale_files_are_removed(output_directory, read_files):
    commit(output_directory, {"report.md": b"old", "certificates/old.json": b"{}"})
    (output_directory / "certificates/mine.json").write_text("mine")
    commit(output_directory, {"report.md": b"new"})
    assert read_files() == {"report.md": b"new", "certificates/mine.json": b"mine"}


def test_a_foreign_file_stops_the_whole_write(output_directory, read_files):
    output_directory.mkdir(parents=True)
    (output_directory / "report.md").write_text("mine")
    with pytest.raises(InputError, match="not written by kmono"):
        commit(output_directory, {"report.json": b"{}", "report.md": b"new"})
    assert read_files() == {"report.md": b"mine"}


def test_the_manifest_reaches_nothing_outside(tmp_path):
    commit(tmp_path / "out", {})
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "out/.kmono-files").write_text("../mine\n")
    commit(tmp_path / "out", {})
    assert (tmp_path / "mine").exists()


def test_a_crash_at_any_step_leaves_one_whole_report(output_directory, read_files):
    old, new = dict.fromkeys((*NAMES, "claims/stale.html"), b"old"), dict.fromkeys(NAMES, b"new")
    for crash_index in count():
        commit(output_directory, old)
        status = start_writer(output_directory, "new", crash_index=crash_index).wait(60)
        assert status in (0, 9)
        visible = {name: data for name, data in read_files().items() if not name.startswith(".")}
        if visible.keys() & set(ENTRY_FILES):
            assert len(set(visible.values())) == 1
            assert visible.keys() >= set(NAMES) - set(ENTRY_FILES)
        OutputDirectory(output_directory).require_writable()
        assert read_files() in (old, new)
        if status == 0:
            break
    assert crash_index > 2 * len(NAMES)


def test_concurrent_writers_do_not_mix(output_directory, read_files):
    writers = [start_writer(output_directory, text, commit_count=100) for text in "abc"]
    assert [writer.wait(60) for writer in writers] == [0, 0, 0]
    assert len(set(read_files().values())) == 1


def test_temporary_files_of_version_0_1_are_removed(output_directory, read_files):
    commit(output_directory, {"claims/a.html": b"a"})
    (output_directory / ".kmono-files.12.tmp").write_text("report.md\nclaims/b.html\n")
    for name in ("report.md.12.tmp", "claims/b.html.12.tmp", "claims/a.html.7.tmp", "mine.12.tmp"):
        (output_directory / name).touch()
    OutputDirectory(output_directory).require_writable()
    assert read_files().keys() == {"claims/a.html", "mine.12.tmp"}


def test_a_failed_write_prints_a_warning_and_no_result(
    run_kmono, write_claims, output_directory, read_files, monkeypatch
):
    mine = write_claims({"t/true": 100})
    run_kmono("verify", mine)
    before = read_files()
    write_bytes = type(output_directory).write_bytes

    def write_until_disk_is_full(path, data):
        if path.name == "report.md":
            raise OSError(28, "No space left on device")
        return write_bytes(path, data)

    monkeypatch.setattr(type(output_directory), "write_bytes", write_until_disk_is_full)
    status, output = run_kmono("verify", mine, "--seed=1")
    assert status == 2
    assert "NOT written" in output
    assert "from an earlier run" in output
    assert "verified" not in output
    assert {k: v for k, v in read_files().items() if not k.startswith("checkpoint")} == before
