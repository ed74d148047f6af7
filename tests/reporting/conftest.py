import sys

import pytest

from kmono_verify.cli import main

CLAIM_IMPORTS = """
from fractions import Fraction
from pathlib import Path
from kmono_verify import Exhaustive, Natural, at_most, claim, holds
"""
CLAIM_TEMPLATE = """
@claim({id!r})
def statement_{index}(n: Natural):
    return at_most(n, {limit})

statement_{index}.check(Exhaustive(n=range(20)))
"""


@pytest.fixture
def run_kmono(tmp_path, monkeypatch, capsys):
    """Run the command in `tmp_path`, and return its exit status and its output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        job_options = ["--jobs=1"] if arguments[0] == "verify" else []
        monkeypatch.setattr(sys, "argv", ["kmono", *map(str, arguments), *job_options])
        with pytest.raises(SystemExit) as exit_info:
            main()
        return exit_info.value.code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def write_claims(tmp_path):
    """Write a claim `n <= limit` on 0..19 for each id, and return the `--claims` option."""

    def write(limits, *, name="mine.py", source=""):
        claims = (
            CLAIM_TEMPLATE.format(id=id, index=index, limit=limit)
            for index, (id, limit) in enumerate(limits.items())
        )
        (tmp_path / name).write_text(CLAIM_IMPORTS + "".join(claims) + source, "utf-8")
        return f"--claims={tmp_path / name}"

    return write


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "reports/latest"


@pytest.fixture
def read_files(output_directory):
    """Return the bytes of each file in the output directory, apart from the bookkeeping."""
    return lambda: {
        file.relative_to(output_directory).as_posix(): file.read_bytes()
        for file in output_directory.rglob("*")
        if file.is_file() and file.name not in (".kmono-files", ".kmono-lock")
    }
