"""What a run was asked to check. Runs with equal selections replace each other's reports."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

BUILT_IN_SOURCE = "papers"


@dataclass(frozen=True)
class Selection:
    source: str  # the built-in papers, the `--claims` paths, or a conformance role
    subset: str = ""  # the id patterns or the conformance target; empty for all of `source`

    @property
    def name(self) -> str:
        """The run's name in the manifest, and its directory below `runs/`."""
        return f"{self.source}+{self.subset}" if self.subset else self.source

    @classmethod
    def parse(cls, name: str) -> Selection:
        return cls(*name.split("+", 1))

    @classmethod
    def from_claims(
        cls, claim_paths: Iterable[Path], patterns: Iterable[str], output_directory: Path
    ) -> Selection:
        paths = sorted({_make_relative(path, output_directory) for path in claim_paths})
        patterns = sorted({pattern.lower().strip("/") for pattern in patterns})
        return cls(
            _create_slug(Path(paths[0]).stem, paths) if paths else BUILT_IN_SOURCE,
            _create_slug(patterns[0], patterns) if patterns else "",
        )

    @classmethod
    def from_target(cls, role: str, target_words: list[str]) -> Selection:
        label = re.split(r"[\\/]", target_words[-1])[-1]
        return cls(f"conform-{role}", _create_slug(label, target_words))


def _make_relative(path: Path, output_directory: Path) -> str:
    """A path that stays the same when the project moves, or the working directory changes."""
    try:
        return Path(os.path.relpath(path.resolve(), output_directory.resolve())).as_posix()
    except ValueError:  # they are on different drives
        return path.resolve().as_posix()


def _create_slug(label: str, identity: list[str]) -> str:
    words = re.sub("[^a-z0-9]+", "-", label.lower())[:24].strip("-")
    return f"{words}-{hashlib.sha256(ascii(identity).encode()).hexdigest()[:8]}".lstrip("-")
