"""The registry of claims and papers: the built-in ones, and those that users' files create."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
lazy from difflib import get_close_matches

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.declarations import get_declarations
from kmono_verify.claims.papers import ItemKind, Paper, item_of
from kmono_verify.errors import InputError
from kmono_verify.running.discovery import ClaimFileDetector, list_python_files
from kmono_verify.running.importing import (
    ClaimFile,
    get_built_in_directory,
    import_built_in_modules,
    import_claim_file,
)


@dataclass
class ClaimRegistry:
    paths: tuple[Path, ...] = ()  # the values of --claims
    claims: dict[str, Claim] = field(default_factory=dict)
    papers: list[Paper] = field(default_factory=list)
    files: list[ClaimFile] = field(default_factory=list)  # users' files, in the order of import
    user_ids: set[str] = field(default_factory=set)  # of the claims that those files create
    user_papers: list[Paper] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # load errors, under their key in a report
    _seen: set[Claim | Paper] = field(default_factory=set)

    @classmethod
    def from_files(cls, files: Iterable[ClaimFile] = ()) -> ClaimRegistry:
        """The built-in claims, and those of `files`."""
        registry = cls()
        for path, module in import_built_in_modules().items():
            registry._register(get_declarations(module), path)
        for file in files:
            registry.add_file(file)
        return registry

    def add_file(self, file: ClaimFile) -> list[Claim]:
        """Import `file`, and return the claims that it creates, but for duplicates of an id."""
        if file.path.is_relative_to(get_built_in_directory()):
            declarations = get_declarations(import_built_in_modules()[file.path])
        else:
            result = import_claim_file(file)
            declarations = get_declarations(result.module)
            if file not in self.files:
                self.files.append(file)
                self.problems += result.errors
            imported = _list_imported_objects(result.module, result.dependencies)
            self._register([*declarations, *imported], file.path)
        claims = [
            each
            for each in declarations
            if isinstance(each, Claim) and self.claims.get(each.id) is each
        ]
        self.user_ids.update(claim.id for claim in claims)
        self.user_papers += [paper for paper in self.papers if paper in declarations]
        return claims

    def _register(self, objects: Iterable[object], path: Path) -> None:
        pending = list(objects)
        for each in pending:
            if not isinstance(each, Claim | Paper) or each in self._seen:
                continue
            self._seen.add(each)
            if isinstance(each, Paper):
                if any(paper.prefix == each.prefix for paper in self.papers):
                    self.problems.append(f"{path.name}: two papers have the prefix {each.prefix}")
                else:
                    self.papers.append(each)
            elif self.claims.setdefault(each.id, each) is each:
                pending += each.dependencies.values()
            else:
                self.problems.append(f"{path.name}: two claims have the id {each.id}")

    @property
    def inventory(self) -> dict[str, ItemKind]:
        return {item: kind for paper in self.papers for item, kind in paper.inventory.items()}

    def find_missing_items(self, paper: Paper) -> list[str]:
        """The items of `paper` that no claim states or covers."""
        stated = {id for claim in self.claims.values() for id in (claim.id, *claim.covers)}
        return [item for item in paper.inventory if item not in stated]

    def select_ids(self, patterns: Sequence[str]) -> list[str]:
        """The ids that `patterns` name; with none, those of the user's claims or else all."""
        if not patterns:
            return [id for id in self.claims if id in self.user_ids or not self.paths]
        selected = {id for pattern in patterns for id in self._match_ids(pattern)}
        return [id for id in self.claims if id in selected]

    def _match_ids(self, pattern: str) -> list[str]:
        normalized = pattern.lower().strip("/")
        names = {id: (id.lower(), id.lower().partition("/")[2]) for id in self.claims}
        for prefix in (f"{normalized}/", normalized):  # so that eq-1 does not match eq-15
            matches = [
                id for id, forms in names.items() if any(f"{f}/".startswith(prefix) for f in forms)
            ]
            if matches:
                return matches
        similar = get_close_matches(pattern, self.claims, n=3)
        hint = f"did you mean {', '.join(similar)}?" if similar else "`kmono list` shows them all"
        raise InputError(f"no claim matches {pattern!r}; {hint}")

    def find_claim(self, pattern: str) -> Claim:
        first, *others = sorted(self._match_ids(pattern))  # an id comes before those below it
        if any(not other.startswith(f"{first}/") for other in others):
            raise InputError(f"{pattern!r} names several claims, such as {first} and {others[-1]}")
        return self.claims[first]

    def sort_claims(self) -> None:
        """Order the claims as the inventories do, with each item before the claims below it."""
        indices = {item: index for index, item in enumerate(self.inventory)}

        def get_sort_key(id: str) -> tuple[int, str, bool]:
            item = item_of(id)
            return indices.get(item, len(indices)), item, id != item

        self.claims = {id: self.claims[id] for id in sorted(self.claims, key=get_sort_key)}


def _list_imported_objects(module: ModuleType, dependencies: Iterable[ModuleType]) -> list[object]:
    """The globals of `module`, and the declarations of the modules that it imports."""
    values = list(vars(module).values())
    modules = [*dependencies, *(value for value in values if isinstance(value, ModuleType))]
    return [*values, *(each for other in modules for each in get_declarations(other))]


@cache
def load_registry(paths: tuple[Path, ...] = ()) -> ClaimRegistry:
    """The built-in claims, and those in the files and directories `paths`."""
    registry = ClaimRegistry.from_files(
        [file for path in paths for file in _list_claim_files(path)]
    )
    registry.paths = tuple(path.resolve() for path in paths)
    if paths and not registry.user_ids and not registry.problems:
        raise InputError(f"no claim was found in {', '.join(map(str, paths))}")
    registry.sort_claims()
    return registry


def _list_claim_files(path: Path) -> list[ClaimFile]:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    resolved = path.resolve()
    if path.is_dir():
        files = filter(ClaimFileDetector(resolved).is_claim_file, list_python_files(resolved))
        return [ClaimFile(file, resolved) for file in files]
    if path.suffix != ".py":
        raise InputError(f"{path} is not a Python file or a directory")
    return [ClaimFile(resolved, resolved.parent)]
