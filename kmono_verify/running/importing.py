"""Imports claim files, each once. In a user's file, an error does not stop later statements."""

import __future__

import ast
import hashlib
import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from kmono_verify.running.discovery import list_python_files
from kmono_verify.running.failures import explain
from kmono_verify.running.libraries import is_library_path

BUILT_IN_PACKAGE = "kmono_verify.properties"


@dataclass(frozen=True)
class ClaimFile:
    """A user's file, and the directory that is the top package of its relative imports."""

    path: Path
    root: Path


@dataclass(frozen=True)
class ImportResult:
    module: ModuleType
    errors: Sequence[str] = ()  # each with its line
    dependencies: Sequence[ModuleType] = ()  # the modules that this import loaded


@cache
def get_built_in_directory() -> Path:
    return Path(importlib.import_module(BUILT_IN_PACKAGE).__path__[0]).resolve()


@cache
def import_built_in_modules() -> dict[Path, ModuleType]:
    """Import every module of the papers: any of them may attach evidence to another's claim."""
    root = get_built_in_directory()
    return {
        file: importlib.import_module(_get_module_name(BUILT_IN_PACKAGE, file.relative_to(root)))
        for file in list_python_files(root)
    }


@cache
def import_claim_file(file: ClaimFile) -> ImportResult:
    package = f"_kmono_claims_{hashlib.sha256(bytes(file.root)).hexdigest()[:12]}"
    sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(file.root)]
    _expose_siblings(file.path.parent)
    if _ALIAS_FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _ALIAS_FINDER)
    if module := _find_loaded_module(file.path):  # by pytest, or by another file
        return ImportResult(module)
    name = _get_module_name(package, file.path.relative_to(file.root))
    spec = spec_from_file_location(name, file.path)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    earlier_names = set(sys.modules)
    with _intercept_exit():
        errors = list(_execute_statements(file.path, module))
    loaded = [each for key, each in list(sys.modules.items()) if key not in earlier_names]
    return ImportResult(module, errors, [each for each in loaded if isinstance(each, ModuleType)])


_claim_directories: list[str] = []


def _expose_siblings(directory: Path) -> None:
    """Let a file import its siblings by name, as a script can, and not those of another directory
    of claims that has the same names."""
    if (entry := str(directory)) in _claim_directories[-1:]:
        return
    others = _claim_directories[:] = [each for each in _claim_directories if each != entry]
    # After the libraries, and before the other directories, which a worker inherits on its path.
    index = max((i + 1 for i, each in enumerate(sys.path) if is_library_path(each)), default=0)
    sys.path[index:] = [entry, *(each for each in sys.path[index:] if each != entry)]
    for sibling in directory.iterdir() if others else ():
        name = sibling.name.removesuffix(".py")
        loaded = sys.modules.get(name)
        locations = [getattr(loaded, "__file__", None) or "", *getattr(loaded, "__path__", ())]
        if any(os.path.dirname(each) in others for each in locations):
            for key in [key for key in sys.modules if key.partition(".")[0] == name]:
                del sys.modules[key]
    _claim_directories.append(entry)


def list_loaded_modules() -> Iterator[tuple[str, ModuleType]]:
    """The file name of each loaded module that has one, with the module."""
    for module in list(sys.modules.values()):
        if isinstance(module, ModuleType) and isinstance(file := vars(module).get("__file__"), str):
            yield file, module


def _get_module_name(package: str, relative_path: Path) -> str:
    parts = [part.replace(".", "_dot_") for part in relative_path.with_suffix("").parts]
    return ".".join([package, *parts]).removesuffix(".__init__")


def _execute_statements(file: Path, module: ModuleType) -> Iterator[str]:
    """Execute each top-level statement, and yield the errors."""
    try:
        statements = ast.parse(file.read_bytes(), str(file)).body
    except (SyntaxError, ValueError) as error:
        yield explain(error)
        return
    flags = 0
    for statement in statements:
        try:
            code = compile(ast.Module([statement], []), file, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, vars(module))
        except (Exception, SystemExit) as error:
            yield explain(error)


@contextmanager
def _intercept_exit() -> Iterator[None]:
    """Make `os._exit` raise, or a file could end the run with status 0 and nothing checked."""
    original_exit, process_id = os._exit, os.getpid()

    def raise_exit(status: int) -> NoReturn:
        if os._exit is raise_exit and os.getpid() == process_id:
            raise SystemExit(status)
        original_exit(status)

    os._exit = raise_exit
    try:
        yield
    finally:
        os._exit = original_exit


def _find_loaded_module(path: Path) -> ModuleType | None:
    file_name, resolved_path = path.name, path.resolve()
    for file, module in list_loaded_modules():
        if (
            file.endswith(file_name)
            and vars(module).get("__name__") != "__main__"
            and Path(file).resolve() == resolved_path
        ):
            return module
    return None


class _AliasFinder(MetaPathFinder, Loader):
    """Gives a user's file one module, whether it is imported as `name` or as `.name`.

    With two modules, evidence could be attached to a copy of a claim that is never checked.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if target is None else None  # not on a reload
        if spec is None or spec.origin is None or is_library_path(spec.origin):
            return None
        module = _find_loaded_module(Path(spec.origin))
        return None if module is None else ModuleSpec(name, self, loader_state=module)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        sys.modules[module.__name__] = module.__spec__.loader_state


_ALIAS_FINDER = _AliasFinder()
