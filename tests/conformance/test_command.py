import shlex

import pytest

from kmono_verify.conformance import Command


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"C:\tools\solver.exe", [r"C:\tools\solver.exe"]),
        (r'"C:\My Tools\solver.exe" --fast', [r"C:\My Tools\solver.exe", "--fast"]),
        (r'\\server\solver.exe "C:\out\" -q', [r"\\server\solver.exe", "C:\\out\\", "-q"]),
        ("""./solver 'a "b"' "it's" '' #1""", ["./solver", 'a "b"', "it's", "", "#1"]),
    ],
)
def test_quotes_group_words_and_backslashes_are_literal(line, expected):
    assert Command(line).words() == expected
    assert Command(shlex.join(expected)).words() == expected  # as a reproduction prints it
