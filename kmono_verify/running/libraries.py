"""Tells the files of Python, of installed libraries and of this package from a user's files."""

import os
import site
import sysconfig
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
SITE_DIRECTORIES = (*site.getsitepackages(), site.getusersitepackages())

_PREFIXES = tuple(
    {
        os.path.join(form, "")
        for directory in (
            sysconfig.get_path("stdlib"),
            *SITE_DIRECTORIES,
            str(Path(__file__).parents[1]),
        )
        for form in (directory, os.path.realpath(directory))
    }
)


def is_library_path(path: str) -> bool:
    """Whether the absolute `path` is in a library directory, or is one."""
    return f"{path}{os.sep}".startswith(_PREFIXES)
