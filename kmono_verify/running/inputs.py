"""Records what a worker process reads, so that a checkpoint can tell whether it has changed.

The record covers the life of the process, since a shard may use what an import or an earlier shard
read and cached.
"""

import hashlib
import importlib
import os
import stat
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from importlib.machinery import all_suffixes
from importlib.util import source_from_cache
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Any, Literal, NamedTuple

from kmono_verify.running.importing import get_built_in_directory
from kmono_verify.running.libraries import SITE_DIRECTORIES, is_library_path
from kmono_verify.running.sources import compute_digest

InputKind = Literal[
    "content", "status", "listing", "modules", "variable", "variables", "process", "untracked"
]

_UNTRACKABLE_EVENTS = frozenset(
    {"os.fork", "os.posix_spawn", "os.spawn", "os.system", "socket.connect", "subprocess.Popen"}
)
_EVENTS = _UNTRACKABLE_EVENTS | {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
_CACHE_DIRECTORIES = frozenset({"__pycache__", ".hypothesis"})
_NUMBA_CACHE_SUFFIXES = (".nbi", ".nbc")
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Input(NamedTuple):
    kind: InputKind
    name: str  # an absolute path, the name of an environment variable, or a description
    fingerprint: str


class InputTracker:
    """`bundle_directory` holds a cluster worker's copy of the user's code, and is not tracked."""

    def __init__(self, bundle_directory: Path | None = None) -> None:
        self._environment = dict(os.environ)
        self._inputs: set[Input] = set()
        self._thread_state = threading.local()
        ignored = ["/dev", "/proc", "/sys", get_built_in_directory(), bundle_directory]
        self._ignored_prefixes = tuple(f"{each}{os.sep}" for each in ignored if each)
        # A dask worker's search path has a temporary directory, which differs from run to run.
        location = ["cluster"] if bundle_directory else [os.getcwd(), *sys.path]
        self._process_fingerprint = compute_digest([*location, *_list_distributions()])

    def get_inputs(self) -> frozenset[Input]:
        return frozenset(self._inputs)

    def find_changed(self, inputs: Iterable[Input]) -> frozenset[Input]:
        with self._suspend():
            return frozenset(
                each
                for each in inputs
                if each.kind == "untracked"
                or each.fingerprint != self._compute_fingerprint(each.kind, each.name)
            )

    def install(self) -> None:
        """Start to record. An audit hook cannot be removed, so this is for worker processes."""
        self._record("process", "the working directory, sys.path and the installed libraries")
        on_event = self._on_event

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _EVENTS:
                on_event(event, arguments, sys._getframe().f_back)

        sys.addaudithook(audit)
        importlib.invalidate_caches()  # so that `import` lists its directories again
        # Python raises no audit event for these.
        for name in ("stat", "lstat", "access"):
            setattr(os, name, self._track_status(getattr(os, name)))
        environment_type: Any = type(os.environ)
        environment_type.__getitem__ = self._track_environment(environment_type.__getitem__)
        environment_type.__iter__ = self._track_environment(environment_type.__iter__)

    def _on_event(self, event: str, arguments: Sequence[Any], caller: FrameType | None) -> None:
        if event in _UNTRACKABLE_EVENTS:
            if self._is_called_by_user(caller):
                self._record("untracked", event)
        elif event == "open":
            if not arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                self._record_path("content", arguments[0])
        elif event == "sqlite3.connect":
            self._record_path("content", arguments[0])
        else:
            by_import = caller is not None and "importlib._bootstrap" in caller.f_code.co_filename
            self._record_path("modules" if by_import else "listing", arguments[0] or ".")

    def _track_status(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def tracked(path: Any, *arguments: Any, **options: Any) -> Any:
            self._record_path("status", path)
            return function(path, *arguments, **options)

        return tracked

    def _track_environment(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def tracked(environment: Any, *keys: str | bytes) -> Any:
            # Only the user's own reads count: numba, for one, reads every variable.
            files = (frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe(1)))
            if self._is_user_code(next((f for f in files if not _is_standard_library(f)), "<")):
                self._record(
                    "variable" if keys else "variables",
                    os.fsdecode(keys[0]) if keys else "os.environ",
                )
            return method(environment, *keys)

        return tracked

    def _is_user_code(self, file: str) -> bool:
        return not (file.startswith(("<", str(get_built_in_directory()))) or is_library_path(file))

    def _is_called_by_user(self, caller: FrameType | None) -> bool:
        """Whether the user's code made the call, other than by importing a library."""
        for frame, _ in walk_stack(caller) if caller else ():
            if self._is_user_code(frame.f_code.co_filename):
                return True
            if frame.f_code.co_name == "<module>":
                break
        return False

    def _record_path(self, kind: InputKind, argument: object) -> None:
        if not isinstance(argument, str | bytes | os.PathLike):  # a file descriptor
            return
        path = os.path.abspath(os.fsdecode(argument))
        if is_library_path(path) or f"{path}{os.sep}".startswith(self._ignored_prefixes):
            return
        if path.endswith(".pyc") and f"{os.sep}__pycache__{os.sep}" in path:
            path = source_from_cache(path)
        if _CACHE_DIRECTORIES.isdisjoint(path.split(os.sep)) and not path.endswith(
            _NUMBA_CACHE_SUFFIXES
        ):
            self._record(kind, path)

    def _record(self, kind: InputKind, name: str) -> None:
        if not getattr(self._thread_state, "is_suspended", False):
            with self._suspend():
                self._inputs.add(Input(kind, name, self._compute_fingerprint(kind, name)))

    @contextmanager
    def _suspend(self) -> Iterator[None]:
        """Do not record the tracker's own reads."""
        self._thread_state.is_suspended = True
        try:
            yield
        finally:
            self._thread_state.is_suspended = False

    def _compute_fingerprint(self, kind: InputKind, name: str) -> str:
        try:
            match kind:
                case "content":
                    return _hash_content(name)
                case "status":
                    status = os.stat(name)
                    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
                    return f"{status.st_mode:o} {size}"
                case "listing":
                    return compute_digest(sorted(set(os.listdir(name)) - _CACHE_DIRECTORIES))
                case "modules":
                    return compute_digest(_list_modules(name))
                case "variable":
                    return compute_digest([self._environment.get(name)])
                case "variables":
                    return compute_digest(sorted(self._environment))
                case "process" | "untracked":
                    return self._process_fingerprint
        except (OSError, ValueError) as error:
            return type(error).__name__


def _is_standard_library(file: str) -> bool:
    return file.startswith(("<frozen", _STANDARD_LIBRARY)) and not file.startswith(SITE_DIRECTORIES)


def _hash_content(path: str) -> str:
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        return "directory"
    if not stat.S_ISREG(status.st_mode):  # a pipe cannot be read twice, so it never matches
        return os.urandom(8).hex()
    return _hash_file(path, (status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns))


@cache
def _hash_file(path: str, version: tuple[int, ...]) -> str:
    """`version` is a key of the cache only."""
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _list_modules(directory: str) -> list[str]:
    """The entries that `import` could load. A new report or log file is not among them."""
    return [
        name
        for name in (sorted(os.listdir(directory)) if os.path.isdir(directory) else ())
        if name.endswith(tuple(all_suffixes()))
        or os.path.exists(os.path.join(directory, name, "__init__.py"))
    ]


def _list_distributions() -> list[str]:
    """The name and version of each installed library, which stand for the library's files."""
    return sorted(each.name for path in SITE_DIRECTORIES for each in Path(path).glob("*.dist-info"))
