"""Absolute paths and control characters in text that comes from a user."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from kmono_verify.reporting.sanitizing import sanitize
from kmono_verify.reporting.stored import read_report

CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
PATH_CLAIMS = r"""
import tempfile

@claim("t/missing")
def missing(n: Natural, *, table=Path.home() / "private" / "table.csv"):
    open(Path(__file__).parent / "no such directory" / "absent.txt")

missing.check(Exhaustive(n=[1]))

@claim("t/argument")
def argument(name: str, *, scratch=tempfile.gettempdir() + "/private/x"):
    '''Reads /srv/private/data.csv.'''
    raise OSError(2, "No such file", r"C:\Users\private\My Data\bound.txt")

argument.check(Exhaustive(name=["/srv/private/a.txt"]))
"""
CONTROL_CLAIMS = r"""
TEXT = "a\x1b[2Jb\x07\x00\x08\r\x7f\x9b\u202e"

def text(word: str, *, constant=TEXT):
    return holds(False, TEXT)

text.__doc__ = TEXT + "\udc80"
text = claim("t/text")(text).check(Exhaustive(word=[TEXT]))

@claim("t/raises")
def raises():
    raise ValueError(TEXT + "\udc80")

raises.check(Exhaustive())
unknown = text.variant("unknown", "Uses an unknown id.", uses=[TEXT])
"""


def find_files_with(read_files, *texts):
    return [name for name, data in read_files().items() if any(t.encode() in data for t in texts)]


def test_no_format_holds_an_absolute_path(run_kmono, write_claims, read_files, tmp_path):
    source = PATH_CLAIMS.replace(
        'Path.home() / "private"', f"Path({str(Path.home() / 'private')!r})"
    )
    assert run_kmono("verify", write_claims({}, source=source))[0] == 1
    leaks = (str(tmp_path), f"{Path.home()}/", f"{tempfile.gettempdir()}/", "/srv", "Users")
    assert [name for name in find_files_with(read_files, *leaks) if "checkpoint" not in name] == []
    assert "report.md" in find_files_with(read_files, "no such directory/absent.txt")
    assert "junit.xml" in find_files_with(read_files, "bound.txt")


@pytest.mark.parametrize("is_command", [False, True])
def test_a_conformance_report_holds_no_absolute_path(is_command, run_kmono, read_files, tmp_path):
    adapter = tmp_path / "adapter.py"
    adapter.write_text(
        "def check(*_):\n    open(__file__ + 'x')\nif __name__ == '__main__':\n    check()"
    )
    target = f"--command={sys.executable} {adapter}" if is_command else f"{adapter}:check"
    assert run_kmono("conform", "recogniser", target, "--max-d=1")[0] == 1
    assert find_files_with(read_files, str(tmp_path), sys.prefix) == []


def test_control_characters_are_escaped_everywhere(run_kmono, write_claims, read_files):
    mine = write_claims({}, source=CONTROL_CLAIMS)
    certificate = "reports/latest/certificates/t.text.json"
    for arguments, expected_status in [
        (["verify"], 1),
        (["list"], 0),
        (["show", "t/text"], 1),
        (["recheck", certificate], 0),
        (["recheck", "absent\x1b[2J"], 2),
    ]:
        status, output = run_kmono(*arguments, mine)
        assert (status, CONTROL_CHARACTER.findall(output)) == (expected_status, []), arguments
        assert r"\x1b[2J" in output
    for name, data in read_files().items():
        if not name.endswith((".json", ".jsonl")):
            assert CONTROL_CHARACTER.findall(data.decode()) == [], name
    assert ElementTree.fromstring(read_files()["junit.xml"])[0].get("tests") == "3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No such file: '/srv/my data/a b.txt'", "No such file: 'a b.txt'"),
        ("No such file: '/absent'", "No such file: 'absent'"),
        ("open /absent.txt, then /srv/b/c.", "open absent.txt, then c."),
        ("PATH=/usr/bin:/opt/x/sbin cc -I/usr/include", "PATH=bin:sbin cc -Iinclude"),
        ("see file:///srv/a/b.html", "see b.html"),
        (r"'first\n/srv/a/b'", r"'first\nb'"),
        (r"'C:\\Users\\Jane Doe\\a.txt'", "'a.txt'"),
        (r"C:\Program Files\x\a.exe D:/data/b.txt failed", "a.exe b.txt failed"),
        (r"at \\server\share\a.txt", "at a.txt"),
        ("$HOME/x:/srv/a/b:$PATH", "$HOME/x:b:$PATH"),
        ("{working}/data/a.txt in {working}", "data/a.txt in ."),
        ("{home}/data/a.txt in '{home}'", "~/data/a.txt in '~'"),
        ("{temporary}/session/a.txt in {temporary}", "a.txt in <temp>"),
    ],
)
def test_an_absolute_path_is_shortened(text, expected, tmp_path, monkeypatch):
    working = tmp_path / "my project"
    working.mkdir()
    monkeypatch.chdir(working)
    monkeypatch.setattr(Path, "home", lambda: Path("/home/jane"))
    directories = {"working": working, "home": Path.home(), "temporary": tempfile.gettempdir()}
    assert sanitize(text.format(**directories)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "black/lemma-3.3/repaired and Lemma 3.3 / repaired",
        "(a + b)/len/2, n /2/k, f'/g', |x|/ab/2, 1/2, x // y, √2/ab/c",
        r"$T:\mathbb{R}\to\mathbb{R}$ with $x$/ab/c and $a \\b\c$",
        r"k''/len/2 and k''/90 < k', as $k''/ab/c \le k'$",
        "https://example.org/a/b and </script> and ./a/b and ../a/b.txt",
    ],
)
def test_mathematics_and_relative_paths_are_unchanged(text):
    assert sanitize(text) == text


def test_the_report_on_the_papers_is_unchanged():
    report = read_report(Path(__file__).parents[2] / "reports")
    assert sanitize(report) == report


def test_the_pytest_plugin_escapes_control_characters(write_claims, tmp_path):
    write_claims({}, source=CONTROL_CLAIMS)
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--color=no", "mine.py"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert r"claimed, but false: a\x1b[2J" in process.stdout
    assert CONTROL_CHARACTER.findall(process.stdout) == []
