"""The command's output streams: closed pipes and narrow encodings."""

import os
import subprocess
import sys

import pytest

SIGNS = "≤≥≈≠√∎✓✗∈→Σεδπ…⌊⌈∞"


def run_process(*arguments, directory, encoding="utf-8", stdout=subprocess.PIPE):
    return subprocess.run(
        [sys.executable, "-m", "kmono_verify", *arguments],
        cwd=directory,
        env={**os.environ, "PYTHONIOENCODING": encoding},
        stdout=stdout,
        stderr=subprocess.PIPE,
        timeout=120,
    )


@pytest.mark.parametrize(
    ("command", "limit", "status"), [("verify", 100, 0), ("verify", 3, 1), ("list", 3, 0)]
)
def test_a_closed_pipe_changes_neither_the_report_nor_the_exit_status(
    command, limit, status, write_claims, output_directory, tmp_path
):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open(write_end, "wb") as pipe:
        process = run_process(
            command, write_claims({"t/a": limit}), directory=tmp_path, stdout=pipe
        )
    assert (process.returncode, process.stderr) == (status, b"")
    assert (output_directory / "report.json").exists() == (command == "verify")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_signs_stay_distinct_in_a_narrow_encoding(encoding, write_claims, tmp_path):
    source = f'@claim("t/a")\ndef a():\n    """{" ".join(SIGNS)} x₁ 10⁻⁶ 漢"""\n'
    mine = write_claims({}, source=source)
    output = run_process("list", mine, directory=tmp_path, encoding=encoding).stdout
    _, *words = output.decode(encoding).split()
    assert words[:4] == ["<=", ">=", "~=", "!="]
    assert words[-3:] == ["x_1", "10^-6", r"\u6f22"]
    assert len(set(words)) == len(SIGNS) + 3
    assert b"?" not in output
