"""Decides from its source whether a file may create or change claims, since importing runs it.

A claim file uses a name that resolves to `claim`, `Claim` or `Paper` of kmono_verify, to a claim,
or to a function or class that uses such a name. In doubt it is one, so that no claim is lost.
"""

import ast
import os
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kmono_verify.running.import_graph import PACKAGE_NAME, ImportGraph, join_name

_CONSTRUCTORS = frozenset({"claim", "Claim", "Paper"})
# A script that only passes claims to these does not change them.
_READERS = frozenset({f"{PACKAGE_NAME}.check", f"{PACKAGE_NAME}.sharp_constant"})


def list_python_files(directory: Path) -> Iterator[Path]:
    """The Python files below `directory`, outside hidden directories and virtual environments."""
    for entry in sorted(directory.iterdir()):
        if entry.name.startswith(".") or (entry / "pyvenv.cfg").exists():
            continue
        if entry.is_dir():
            yield from list_python_files(entry)
        elif entry.suffix == ".py":
            yield entry


class _Scope:
    """What the names of one file are bound to."""

    def __init__(self, file: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(Path(file).read_bytes())
        self.definitions: dict[str, list[ast.AST]] = defaultdict(list)
        self._imports: dict[str, list[str]] = defaultdict(list)
        self._star_imports: list[str] = []
        self._bind_definitions(self.tree)
        self._bind_imports(self.tree)

    def resolve_imports(self, dotted_name: str) -> list[str]:
        """Each imported name, perhaps relative, that `dotted_name` may stand for."""
        name, dot, attributes = dotted_name.partition(".")
        targets = [f"{target}{dot}{attributes}" for target in self._imports.get(name, ())]
        return targets or [join_name(source, dotted_name) for source in self._star_imports]

    def _bind_definitions(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                self.definitions[name].append(node)
            case ast.Assign(value=ast.Constant()):
                pass
            case ast.Name(name, ast.Store()):  # any statement may put a claim into a variable
                self.definitions[name] = [self.tree]
            case _:
                for child in ast.iter_child_nodes(node):
                    self._bind_definitions(child)

    def _bind_imports(self, node: ast.AST) -> None:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    target = alias.name if alias.asname else alias.name.partition(".")[0]
                    self._imports[alias.asname or target].append(target)
            case ast.ImportFrom(module, aliases, level):
                source = "." * level + (module or "")
                for alias in aliases:
                    if alias.name == "*":
                        self._star_imports.append(source)
                    else:
                        target = join_name(source, alias.name)
                        self._imports[alias.asname or alias.name].append(target)
            case _:
                for child in ast.iter_child_nodes(node):
                    if not isinstance(child, ast.expr):
                        self._bind_imports(child)


class ClaimFileDetector:
    """Caches what it reads, so one instance serves one pass over the files."""

    def __init__(self, root: Path) -> None:
        self._graph = ImportGraph(root)
        self._get_scope = cache(_Scope)
        self._visited: set[ast.AST | tuple[str, str]] = set()

    def is_claim_file(self, path: Path) -> bool:
        file = str(path)
        if path.suffix != ".py" or not self._graph.reaches_package(file):
            return False
        self._visited.clear()
        try:
            return self._uses_claims(file, self._get_scope(file).tree)
        except SyntaxError, ValueError, RecursionError:
            return True  # importing it reports the error

    def _uses_claims(self, file: str, node: ast.AST) -> bool:
        if node in self._visited:
            return False
        self._visited.add(node)
        if name := _get_dotted_name(node):
            return self._resolves_to_claims(file, name)
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call):
            callees = self._get_scope(file).resolve_imports(_get_dotted_name(node.func) or "")
            if not _READERS.isdisjoint(callees):
                children = [child for child in children if not _get_dotted_name(child)]
        return any(self._uses_claims(file, child) for child in children)

    def _resolves_to_claims(self, file: str, dotted_name: str) -> bool:
        if (file, dotted_name) in self._visited or not self._graph.reaches_package(file):
            return False
        self._visited.add((file, dotted_name))
        scope = self._get_scope(file)
        targets = scope.resolve_imports(dotted_name)
        definitions = scope.definitions.get(dotted_name.partition(".")[0], ())
        return any(self._imports_claims(file, target) for target in targets) or any(
            self._uses_claims(file, node) for node in definitions
        )

    def _imports_claims(self, importer: str, target: str) -> bool:
        """`target` is the name of a module, perhaps relative, followed by attributes."""
        path = target.lstrip(".")
        dots, parts = target.removesuffix(path), path.split(".")
        if not dots and parts[0] == PACKAGE_NAME:
            return parts[-1] in _CONSTRUCTORS or parts[1:2] == ["properties"]
        directory = os.path.dirname(importer)
        for length in range(len(parts), -1 if dots else 0, -1):
            if file := self._graph.find_module(dots + ".".join(parts[:length]), directory):
                if attributes := ".".join(parts[length:]):
                    return self._resolves_to_claims(file, attributes)
                reaches_package = self._graph.reaches_package(file)  # the module is used whole
                return reaches_package and self._uses_claims(file, self._get_scope(file).tree)
        # `importer` may extend `sys.path` to reach a factory.
        return (
            not dots and self._graph.is_missing(parts[0]) and self._graph.mentions_package(importer)
        )


def _get_dotted_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(value, attribute) if prefix := _get_dotted_name(value):
            return f"{prefix}.{attribute}"
    return None
