"""Describes an exception, with the last line of the claim's own code in its traceback."""

import sysconfig
import traceback
from pathlib import Path

from kmono_verify.reporting.sanitizing import escape_control_characters

_LIBRARY_DIRECTORIES = (
    Path(__file__).parents[1],
    Path(sysconfig.get_path("stdlib")),
    Path(sysconfig.get_path("purelib")),
)


def explain(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{Path(error.filename).name}, line {error.lineno}: SyntaxError: {error.msg}"
    location = ""
    for frame in traceback.extract_tb(error.__traceback__):
        file = Path(frame.filename)
        if file.is_file() and not any(map(file.is_relative_to, _LIBRARY_DIRECTORIES)):
            location = f"{file.name}, line {frame.lineno}: "
    try:
        message = str(error)
    except Exception:  # as when an argument has more than 4,300 digits
        message = "<a message that cannot be printed>"
    return escape_control_characters(f"{location}{type(error).__name__}: {message}")
