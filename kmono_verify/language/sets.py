"""Finite sets. On values they are Python sets, which list their members only when iterated."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

from kmono_verify.evaluation.operations import OPERATIONS
from kmono_verify.language.expressions import Fact, Formula, Number, to_number
from kmono_verify.language.symbols import build_set_term, to_term, wrap_term
from kmono_verify.language.tracing import get_trace, refuse
from kmono_verify.language.values import from_value, normalize_value
from kmono_verify.logic.sorts import REAL, A, build_sort
from kmono_verify.logic.terms import Term, build

_SET, _MAP = build_sort("set", A), build_sort("map", A, A)


def to_set_term(members: Any) -> Term:
    if isinstance(members, range) and members.step == 1:
        return build("interval", to_term(members.start), to_term(members.stop - 1))
    is_listed = isinstance(members, tuple | list)
    term = (
        build_set_term([to_term(each) for each in members]) if is_listed else to_term(members, _SET)
    )
    if term.sort.kind != "set":
        refuse(f"a set is needed here, not a {term.sort}; the keys of a map are domain_of(map)")
    return term


def to_set_value(members: Any) -> Set[Any]:
    """A Python set, range, tuple or list as the set of its members."""
    if isinstance(members, range) and members.step == 1:
        return IntegerInterval(members.start, members.stop - 1)
    if not isinstance(members, Set | range | tuple | list):
        raise TypeError(f"a set is needed here, not a {type(members).__name__}")
    listed = members if isinstance(members, Set) else frozenset(map(normalize_value, members))
    return normalize_value(listed)  # type: ignore[no-any-return]


def _apply_to_sets(operator: str, *operands: Any) -> Any:
    if get_trace() is None:
        return from_value(OPERATIONS[operator](*map(to_set_value, operands)))
    return wrap_term(build(operator, *map(to_set_term, operands)))


def IntegerInterval(low: Number, high: Number) -> Set[int]:
    """The integers from `low` to `high`, both included."""
    if get_trace() is None:
        return OPERATIONS["interval"](*(normalize_value(to_number(end)) for end in (low, high)))  # type: ignore[no-any-return]
    return wrap_term(build("interval", to_term(low, REAL), to_term(high, REAL)))  # type: ignore[no-any-return]


def PowerSet[Member](members: Set[Member]) -> Set[Set[Member]]:
    return _apply_to_sets("power_set", members)  # type: ignore[no-any-return]


def CartesianProduct[First, Second](
    first: Set[First], second: Set[Second]
) -> Set[tuple[First, Second]]:
    return _apply_to_sets("cartesian_product", first, second)  # type: ignore[no-any-return]


def FunctionSpace[Key, Value](domain: Set[Key], codomain: Set[Value]) -> Set[Mapping[Key, Value]]:
    """Every map from `domain` to `codomain`. A map `m` is read as `m[x]`."""
    return _apply_to_sets("function_space", domain, codomain)  # type: ignore[no-any-return]


def CartesianPower[Member](members: Set[Member], length: Number) -> Set[Sequence[Member]]:
    """Every tuple of `length` members, as a map from 0..length-1."""
    return FunctionSpace(IntegerInterval(0, length - 1), members)  # type: ignore[return-value]


def set_of[Member](*members: Member) -> Set[Member]:
    """The set of these members, which may be symbols."""
    return to_set_value(members) if get_trace() is None else wrap_term(to_set_term(members))


def union_of[Member](first: Set[Member], second: Set[Member]) -> Set[Member]:
    return _apply_to_sets("union", first, second)  # type: ignore[no-any-return]


def size_of(members: Set[Any]) -> int:
    """The number of members. For the length of a tuple, write `size_of(domain_of(t))`."""
    return to_number(_apply_to_sets("size", members))  # type: ignore[return-value]


def choose_from[Member](members: Set[Member]) -> Member:
    """A member of a non-empty set. A proof knows only that it depends on the set alone."""
    return _apply_to_sets("choose", members)  # type: ignore[no-any-return]


def domain_of(table: Mapping[Any, Any] | Sequence[Any]) -> Set[Any]:
    """The keys of a map, or the indices of a tuple."""
    if get_trace() is None:
        return OPERATIONS["domain"](normalize_value(table))  # type: ignore[no-any-return]
    return wrap_term(build("domain", to_term(table, _MAP)))  # type: ignore[no-any-return]


def is_member[Member](value: Member, members: Set[Member]) -> Formula:
    if get_trace() is None:
        return Fact(OPERATIONS["member"](normalize_value(value), to_set_value(members)))
    domain = to_set_term(members)
    return Formula(build("member", to_term(value, domain.sort.arguments[0]), domain))
