"""Transactions on the output directory. Only files that its manifest lists are ever changed.

A transaction writes its files to a staging directory, commits by renaming that directory, and then
moves the files to their paths. After a crash, the next transaction discards what was not committed
and completes what was.
"""

import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path, PurePosixPath

lazy from filelock import FileLock

from kmono_verify.errors import InputError

type Manifest = dict[str, str]  # for each file's relative path, the name of the run that wrote it

FORMAT_1_RUN = "earlier"  # a manifest of format 1 names no run
# The files from which a reader takes the result. They are removed first and installed last.
ENTRY_FILES = ("report.json", "report.md", "junit.xml", "index.html")

_MANIFEST = ".kmono-files"
_LOCK = ".kmono-lock"
_STAGED = ".kmono-staged"
_COMMITTED = ".kmono-committed"
_RUN_HEADER = re.compile(r"# ([\w+-]+)")
_FORMAT_1_TEMPORARY_FILE = re.compile(r"(.+)\.\d+\.tmp")


class OutputDirectory:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, and the report needs a directory")
        self.path = path

    @contextmanager
    def lock(self) -> Iterator[Manifest]:
        """Exclude other processes, recover from any crash, and yield the manifest."""
        self.path.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / _LOCK):
            if (self.path / _STAGED).exists():
                shutil.rmtree(self.path / _STAGED)
            if (self.path / _COMMITTED).exists():
                self._install_committed_files()
            self._remove_format_1_temporary_files()
            manifest = self._read_manifest(self.path / _MANIFEST)
            yield {name: run for name, run in manifest.items() if (self.path / name).is_file()}

    def require_writable(self, names: Iterable[str] = ENTRY_FILES) -> None:
        """Raise if the directory cannot be written, or one of `names` is another program's file."""
        if not (self.path / _LOCK).exists():  # so that a refused directory gains no lock file
            self._require_owned(names)
        with self.lock():
            self._require_owned(names)

    def commit(self, manifest: Manifest, files: Mapping[str, bytes]) -> None:
        """Write `files`, and remove the files that `manifest` no longer lists. Hold `lock`."""
        self._require_owned(files)
        staged = self.path / _STAGED
        try:
            for name, data in {**files, _MANIFEST: _format_manifest(manifest)}.items():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(data)
            staged.rename(self.path / _COMMITTED)
        finally:
            shutil.rmtree(staged, ignore_errors=True)
        self._install_committed_files()

    def _require_owned(self, names: Iterable[str]) -> None:
        manifest = self._read_manifest(self.path / _MANIFEST)
        for name in names:
            path = self.path / name
            if path.exists() and (name not in manifest or path.is_dir()):
                raise InputError(
                    f"{path} was not written by kmono; move it, or choose another --out"
                )

    def _install_committed_files(self) -> None:
        """This is idempotent, so a crash within it is repaired by calling it again."""
        committed = self.path / _COMMITTED
        if (committed / _MANIFEST).exists():
            manifest = self._read_manifest(committed / _MANIFEST)
            stale = self._read_manifest(self.path / _MANIFEST).keys() - manifest.keys()
            pending = [name for name in manifest if (committed / name).exists()]
            entry_files = [name for name in pending if PurePosixPath(name).name in ENTRY_FILES]
            for name in (*entry_files, *stale):
                (self.path / name).unlink(missing_ok=True)
            for name in sorted(pending, key=entry_files.__contains__):
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (committed / name).replace(self.path / name)
            (committed / _MANIFEST).replace(self.path / _MANIFEST)
            parents = {parent for name in stale for parent in Path(name).parents[:-1]}
            for parent in sorted(parents, reverse=True):
                with suppress(OSError):  # it is not empty
                    (self.path / parent).rmdir()
        shutil.rmtree(committed)

    def _read_manifest(self, file: Path) -> Manifest:
        """A line `# RUN` precedes that run's files. Paths outside the directory are ignored."""
        lines = file.read_text("utf-8", errors="replace").splitlines() if file.exists() else []
        root, run, manifest = self.path.resolve(), FORMAT_1_RUN, {}
        for line in lines:
            if header := _RUN_HEADER.fullmatch(line):
                run = header[1]
            elif root in (root / line).resolve().parents:
                manifest[line] = run
        return manifest

    def _remove_format_1_temporary_files(self) -> None:
        """Version 0.1.0 staged each file as `NAME.PID.tmp`, starting with the manifest."""
        manifests = [self.path / _MANIFEST, *self.path.glob(f"{_MANIFEST}.*.tmp")]
        names = {_MANIFEST, *(name for file in manifests for name in self._read_manifest(file))}
        for pattern in ("claims/*.tmp", "certificates/*.tmp", "*.tmp"):
            for file in self.path.glob(pattern):
                match = _FORMAT_1_TEMPORARY_FILE.fullmatch(file.relative_to(self.path).as_posix())
                if match and match[1] in names:
                    file.unlink()


def _format_manifest(manifest: Manifest) -> bytes:
    names = sorted(manifest, key=lambda name: (manifest[name], name))
    sections = ((f"# {run}", *files) for run, files in groupby(names, manifest.__getitem__))
    return "".join(f"{line}\n" for section in sections for line in section).encode()
