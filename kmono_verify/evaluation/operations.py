"""The operators that evaluate all their arguments, on values.

A number is an int, a Fraction or a closed term. Only rationals stand in sets and among keys.
"""

from collections.abc import Callable, Set
from fractions import Fraction
from functools import partial
from typing import Any

from kmono_verify.evaluation import sets
from kmono_verify.evaluation.budget import UnevaluableError
from kmono_verify.evaluation.comparison import compare, compute_exactly, is_integer
from kmono_verify.logic.errors import UndecidableError, UndefinedError
from kmono_verify.logic.numbers import Exact, compute
from kmono_verify.logic.terms import ARITHMETIC_SIGNATURES, Term

_RATIONAL_TYPES = {int, Fraction, bool}


def require_comparable[Value](value: Value) -> Value:
    """Python's == is equality only where a value holds no irrational number and no function."""
    if type(value) in _RATIONAL_TYPES:
        return value
    if isinstance(value, tuple | frozendict):
        parts = value if isinstance(value, tuple) else value.values()
        if not _RATIONAL_TYPES.issuperset(map(type, parts)):
            for part in parts:
                require_comparable(part)
    elif isinstance(value, Term | partial):
        raise UndecidableError("a set or a map is compared that holds an irrational or a function")
    return value


def are_equal(left: Any, right: Any) -> bool:
    if isinstance(left, Term) or isinstance(right, Term):
        return compare(left, right) == 0
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all(map(are_equal, left, right, strict=True))
    return bool(require_comparable(left) == require_comparable(right))


def is_member(value: Any, members: Set[Any]) -> bool:
    if not isinstance(value, Term):
        return require_comparable(value) in members
    if isinstance(members, sets.IntervalSet):
        return is_integer(value) and _round_end("floor", value) in members
    return any(compare(value, each) == 0 for each in sets.iterate_members(members))


def look_up(table: Any, key: Any) -> Any:
    if type(table) is not tuple:
        if require_comparable(key) in table:
            return table[key]
    elif type(key) is int:
        if 0 <= key < len(table):
            return table[key]
    elif is_member(key, sets.get_domain(table)):
        return table[_round_end("floor", key)]
    raise UndefinedError("a map is read outside its domain")


def choose_member(members: Set[Any]) -> Any:
    if not members:
        raise UndefinedError("the empty set has no member to choose")
    return min(sets.iterate_members(members), key=sets.get_order_key)


def fold_numbers(operator: str, values: list[Exact]) -> Exact:
    """Combine in pairs, so that an irrational result stays shallow. `values` is not empty."""
    while len(values) > 1:
        pairs = zip(values[::2], values[1::2], strict=False)
        values = [compute(operator, *pair) for pair in pairs] + values[len(values) & ~1 :]
    return values[0]


def _round_end(operator: str, value: Exact) -> int:
    if isinstance(rounded := compute_exactly(operator, value), Term):
        raise UnevaluableError("the end of an interval has too many digits")
    return int(rounded)


def build_interval(low: Exact, high: Exact) -> sets.IntervalSet:
    if type(low) is int and type(high) is int:
        return sets.IntervalSet(low, high)
    return sets.IntervalSet(_round_end("ceil", low), _round_end("floor", high))


def _unite(first: Set[Any], second: Set[Any]) -> frozenset[Any]:
    return frozenset([*sets.iterate_members(first), *sets.iterate_members(second)])


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: partial(compute_exactly, name) for name in ARITHMETIC_SIGNATURES},
    "==": are_equal,
    "!=": lambda left, right: not are_equal(left, right),
    "<": lambda left, right: compare(left, right) < 0,
    "<=": lambda left, right: compare(left, right) <= 0,
    ">": lambda left, right: compare(left, right) > 0,
    ">=": lambda left, right: compare(left, right) >= 0,
    "not": lambda truth: not truth,
    "is_integer": is_integer,
    "apply": lambda function, argument: function(argument),
    "member": is_member,
    "size": sets.get_size,
    "choose": choose_member,
    "empty": frozenset,
    "insert": lambda value, members: _unite(frozenset([require_comparable(value)]), members),
    "union": _unite,
    "interval": build_interval,
    "power_set": sets.SubsetSet,
    "cartesian_product": sets.ProductSet,
    "function_space": sets.MapSet,
    "domain": sets.get_domain,
    "lookup": look_up,
    "pair": lambda first, second: (first, second),
    "first": lambda pair: pair[0],
    "second": lambda pair: pair[1],
}
