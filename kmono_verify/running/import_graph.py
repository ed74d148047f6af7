"""Follows import statements from file to file, without executing any of them."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from kmono_verify.running.libraries import is_library_path

PACKAGE_NAME = "kmono_verify"

# pytest asks about every file of every project, and parsing them all would take too long.
_IMPORT = re.compile(
    r"[\n;:][ \t]*+(?:lazy[ \t]+)?(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*"
    r"(\([^)]*\)|(?:\\\n|[^\n;#])+)"
)


class ImportGraph:
    """Resolves absolute imports beside the importing file, on `sys.path`, and upwards to `root`.

    It caches what it reads, so one instance serves one pass. Paths are strings, for speed.
    """

    def __init__(self, root: Path) -> None:
        self._list_ancestors = cache(partial(_list_ancestors, root=root))
        self.find_module = cache(self._find_module)
        self.mentions_package = cache(lambda file: PACKAGE_NAME in _read_source(file))
        self.reaches_package = cache(self._reaches_package)
        self._list_imported_files = cache(self._read_imported_files)
        self._list_directory = cache(_list_directory)
        self._locate_top_level = cache(_locate_top_level)
        self._unrelated_files: set[str] = set()

    def _reaches_package(self, file: str) -> bool:
        """Whether `file` mentions kmono_verify, or imports a file that does, however indirectly."""
        visited, pending = {file}, [file]
        for each in pending:
            if self.mentions_package(each):
                return True
            unvisited = self._list_imported_files(each) - visited - self._unrelated_files
            visited |= unvisited
            pending += unvisited
        self._unrelated_files |= visited
        return False

    def _read_imported_files(self, file: str) -> set[str]:
        if is_library_path(file):  # too many files to follow
            return set()
        directory = os.path.dirname(file)
        names = _list_imported_names(_read_source(file))
        return set(filter(None, (self.find_module(name, directory) for name in names)))

    def _find_module(self, name: str, directory: str) -> str | None:
        """The source of the module `name`, for an import statement of a file in `directory`."""
        first, *rest = name.lstrip(".").split(".")
        if level := len(name) - len(name.lstrip(".")):
            bases = [os.path.normpath(os.path.join(directory, *[os.pardir] * (level - 1), first))]
        elif first in sys.stdlib_module_names:
            return None
        else:
            bases = [os.path.join(each, first) for each in self._list_ancestors(directory)]
            bases[1:1] = self._locate_top_level(first)
        for base in bases:
            path = os.sep.join([base, *rest])
            parent, _, stem = path.rpartition(os.sep)
            entries = self._list_directory(parent)
            if stem in entries and "__init__.py" in self._list_directory(path):
                return os.path.join(path, "__init__.py")
            if f"{stem}.py" in entries:
                return f"{path}.py"
        return None

    def is_missing(self, top_level_name: str) -> bool:
        """Whether `sys.path` has no such module, in source or in compiled form."""
        return not (
            top_level_name in sys.stdlib_module_names or self._locate_top_level(top_level_name)
        )


def join_name(module: str, attribute: str) -> str:
    """The dotted name of `attribute` in `module`, which may be relative."""
    return f"{module}{attribute}" if module.endswith(".") else f"{module}.{attribute}"


def _read_source(file: str) -> str:
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as stream:
            return stream.read()
    except OSError:
        return ""


def _list_ancestors(directory: str, root: Path) -> list[str]:
    """`directory`, and those above it that are within `root` or hold one of its packages."""
    ancestors = [Path(directory)]
    for parent in Path(directory).parents:
        if not parent.is_relative_to(root) and not (ancestors[-1] / "__init__.py").exists():
            break
        ancestors.append(parent)
    return list(map(str, ancestors))


def _list_directory(directory: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(directory))
    except OSError:
        return frozenset()


def _list_imported_names(source: str) -> Iterator[str]:
    """The modules that `source` may import. A name that is not a module does no harm."""
    for module, targets in _IMPORT.findall(f"\n{source}"):
        names = re.findall(r"\w[\w.]*", targets)
        if module:
            yield module
        yield from (join_name(module, name) if module else name for name in names)


def _locate_top_level(name: str) -> list[str]:
    """Where `import name` would find it, without the suffix. This imports no parent package."""
    with suppress(ImportError, ValueError):
        if (spec := find_spec(name)) is not None:
            if spec.submodule_search_locations:
                return list(spec.submodule_search_locations)
            return [os.path.splitext(spec.origin)[0]] if spec.origin else []
    return []
