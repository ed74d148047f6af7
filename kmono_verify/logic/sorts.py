"""Sorts. Each denotes a non-empty collection of values, and equal sorts are one object.

| sort | values |
|---|---|
| `bool`, `real` | Truth values and real numbers. Being an integer is a predicate |
| `set[A]` | Finite sets. An unbounded domain stands only under a quantifier |
| `map[A, B]` | Finite maps, whose domain is part of the value. A tuple is a map from 0..m-1 |
| `pair[A, B]` | Ordered pairs |
| `function[A, B]` | Total functions |
| `variable` | Any one sort; `instantiate` may replace it |
| `object` | Values of which nothing is known |
"""

from dataclasses import dataclass
from functools import cache

from kmono_verify.logic.errors import LogicError

_ARITIES = {
    **dict.fromkeys(("bool", "real", "variable", "object"), 0),
    **dict.fromkeys(("map", "pair", "function"), 2),
    "set": 1,
}
_MAX_NODE_COUNT = 200


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Sort:
    kind: str
    arguments: tuple[Sort, ...]
    name: str
    node_count: int

    def __repr__(self) -> str:
        arguments = f"[{', '.join(map(repr, self.arguments))}]" if self.arguments else ""
        return (self.name or self.kind) + arguments


def build_sort(kind: str, *arguments: Sort, name: str = "") -> Sort:
    return _intern_sort(kind, arguments, name)


@cache
def _intern_sort(kind: str, arguments: tuple[Sort, ...], name: str) -> Sort:
    if _ARITIES.get(kind) != len(arguments) or bool(name) != (kind in ("variable", "object")):
        raise LogicError(f"no sort has the kind {kind!r}, {len(arguments)} arguments and that name")
    node_count = 1 + sum(argument.node_count for argument in arguments)
    if node_count > _MAX_NODE_COUNT:
        raise LogicError(f"a sort has more than {_MAX_NODE_COUNT} nodes")
    return Sort(kind, arguments, name, node_count)


BOOL, REAL = build_sort("bool"), build_sort("real")
A, B = build_sort("variable", name="A"), build_sort("variable", name="B")


def build_function_sort(*sorts: Sort) -> Sort:
    """The curried sort of functions from all but the last of `sorts` to the last."""
    first, *others = sorts
    return build_sort("function", first, build_function_sort(*others)) if others else first


def match_sort(pattern: Sort, sort: Sort, bindings: dict[Sort, Sort]) -> bool:
    """Extend `bindings` so that they turn `pattern` into `sort`, if that is possible."""
    if pattern.kind == "variable":
        return bindings.setdefault(pattern, sort) is sort
    return (pattern.kind, pattern.name) == (sort.kind, sort.name) and all(
        match_sort(*pair, bindings) for pair in zip(pattern.arguments, sort.arguments, strict=True)
    )


def substitute_sort(sort: Sort, bindings: dict[Sort, Sort]) -> Sort:
    if not sort.arguments:
        return bindings.get(sort, sort)
    return build_sort(sort.kind, *(substitute_sort(each, bindings) for each in sort.arguments))


def find_sort_variables(sort: Sort) -> set[Sort]:
    if sort.kind == "variable":
        return {sort}
    return set().union(*map(find_sort_variables, sort.arguments))
