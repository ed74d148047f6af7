"""The code on which results depend: the package, the libraries that decide cases, users' files."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
lazy from importlib.metadata import version

from kmono_verify.running.collection import ClaimRegistry
from kmono_verify.running.discovery import list_python_files
from kmono_verify.running.importing import ClaimFile, get_built_in_directory, list_loaded_modules
from kmono_verify.running.libraries import PACKAGE_DIRECTORY, is_library_path

_DECIDING_LIBRARIES = ("hypothesis", "numpy", "python-flint", "scipy", "sympy", "z3-solver")


def compute_digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:16]


@cache
def compute_installation_digest() -> str:
    """A digest that is the same wherever the same code is installed."""
    files = {
        f"{prefix}/{file.relative_to(root).as_posix()}": file.read_text("utf-8")
        for prefix, root in ((".", PACKAGE_DIRECTORY), ("./properties", get_built_in_directory()))
        for file in root.rglob("*.py")
    }
    return compute_digest([*sorted(files.items()), *map(version, _DECIDING_LIBRARIES)])


@dataclass(frozen=True)
class SourceBundle:
    """The Python files below one root of `--claims`, so that another machine can load them."""

    contents: Mapping[str, bytes]  # by path relative to the root
    claim_files: tuple[str, ...]

    def unpack(self, root: Path) -> list[ClaimFile]:
        for name, content in self.contents.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        return [ClaimFile(root / name, root) for name in self.claim_files]


def bundle_sources(registry: ClaimRegistry) -> tuple[SourceBundle, ...]:
    """For a directory its Python files, and for one file those beside it that are imported."""
    bundles = []
    for root in dict.fromkeys(file.root for file in registry.files):
        claim_files = [file.path for file in registry.files if file.root == root]
        others = list_python_files(root) if root in registry.paths else _list_imported_files(root)
        names = {
            file: file.relative_to(root).as_posix() for file in sorted({*claim_files, *others})
        }
        contents = {name: file.read_bytes() for file, name in names.items()}
        bundles.append(SourceBundle(contents, tuple(names[file] for file in claim_files)))
    return tuple(bundles)


def _list_imported_files(directory: Path) -> list[Path]:
    files = (Path(file) for file, _ in list_loaded_modules() if not is_library_path(file))
    return [
        file
        for file in files
        if file.suffix == ".py"
        and file.is_relative_to(directory)
        and not file.is_relative_to(get_built_in_directory())
    ]
