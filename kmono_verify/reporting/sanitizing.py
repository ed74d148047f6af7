"""Removes absolute paths and control characters from text that a user's code supplied."""

import dataclasses
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any

# C0 and C1 without tab and newline, the Unicode line separators and bidirectional overrides, and
# the code points that UTF-8 or XML 1.0 cannot represent.
_CONTROL_CHARACTER = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)

# After an operand, a slash is a division and an apostrophe is a prime. So a path starts only after
# a delimiter, an opening quote, an option such as -I, an escaped newline or a file URL's scheme.
_OPENING_QUOTE = r"""(?:(?<![^\s(\[{=,:>"])|(?<=[\s(=][br]))['"]"""
_PATH_START = (
    r"""(?:file://|(?<![^\s'"`(\[=,:;>])(?<![\w)\]}|']')|(?<=\b[br]')|(?<=\s-[A-Z])|(?<=\\n))"""
)
_NAME = r"""[^\s/\\'"`:;,|<>(){}\[\]$]+"""
_WINDOWS_ROOT = rf"(?:/?[A-Za-z]:[\\/]|\\\\+{_NAME}\\)"
_ABSOLUTE_PATH = re.compile(
    rf"""
    (?P<tex>\$[^$\s](?:[^$"]*[^$\s])?\$(?![\w\\]))  # matched to be kept: $f:\mathbb R$ is no path
    | (?P<quote>{_OPENING_QUOTE}) (?:/(?=[\w.])|{_WINDOWS_ROOT}) [^'"\n]+ (?=(?P=quote))
    | {_PATH_START} (?:
        {_WINDOWS_ROOT} [\\/]* (?:{_NAME}(?:\ (?![A-Za-z]:){_NAME}){{0,3}}[\\/]+)* {_NAME}
        | /(?=[^\W\d]\w|\.\w) (?:(?:{_NAME}/+)+(?:{_NAME})? | {_NAME}\.[A-Za-z]\w*)
    )
    """,
    re.VERBOSE,
)


def escape_control_characters(text: str) -> str:
    r"""Write each control character as its Python escape sequence.

    >>> print(escape_control_characters("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], text)


def create_path_remover() -> Callable[[str], str]:
    r"""Return a function that rewrites the absolute paths in a text.

    A path below the working directory becomes relative to it, the home directory becomes `~`, and
    any other path is reduced to its last component.

    >>> create_path_remover()(r"cannot open /srv/data/a.csv or C:\Users\me\b.csv")
    'cannot open a.csv or b.csv'
    """
    aliases = {Path(tempfile.gettempdir()): "<temp>"}
    with suppress(RuntimeError):  # the user has no home directory
        aliases[Path.home()] = "~"
    aliases[Path.cwd()] = "."
    replacements = {
        spelling: alias
        for directory, alias in aliases.items()
        for path in (directory, directory.resolve())
        if path != path.parent
        for spelling in (str(path), path.as_posix(), repr(str(path))[1:-1])
    }
    # These are matched literally, since they may contain spaces and other delimiters.
    spellings = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
    known_directory = re.compile(
        rf"{_PATH_START}(?P<directory>{spellings})(?:(?P<separator>[\\/]+)(?=[\w.])|(?![\w-]|\.\w))"
    )

    def replace_directory(match: re.Match[str]) -> str:
        alias = replacements[match["directory"]]
        if not match["separator"]:
            return alias
        return {".": "", "~": "~" + match["separator"]}.get(alias, match[0])

    def remove_paths(text: str) -> str:
        if "/" not in text and "\\" not in text:
            return text
        return _ABSOLUTE_PATH.sub(_get_base_name, known_directory.sub(replace_directory, text))

    return remove_paths


def _get_base_name(match: re.Match[str]) -> str:
    if match["tex"]:
        return match[0]
    return (match["quote"] or "") + re.split(r"[\\/]", match[0].rstrip("\\/"))[-1]


def map_strings[T](function: Callable[[str], str], value: T) -> T:
    """Copy nested dataclasses and containers, with `function` applied to each string."""
    result: Any = value
    if isinstance(value, str) and not isinstance(value, Enum):
        result = function(value)
    elif isinstance(value, list):
        result = [map_strings(function, item) for item in value]
    elif isinstance(value, tuple):
        result = tuple(map_strings(function, item) for item in value)
    elif isinstance(value, dict):
        result = {map_strings(function, k): map_strings(function, v) for k, v in value.items()}
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = (field.name for field in dataclasses.fields(value))
        changes = {name: map_strings(function, getattr(value, name)) for name in fields}
        result = dataclasses.replace(value, **changes)
    return result  # type: ignore[no-any-return]


def sanitize[T](value: T) -> T:
    """Return a copy of `value` with no absolute path and no control character in any string."""
    remove_paths = create_path_remover()
    return map_strings(lambda text: escape_control_characters(remove_paths(text)), value)
