"""Values at which an unbounded quantifier is tried. They can find a witness, and never exhaust."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import islice, product
from typing import Any

from kmono_verify.logic.sorts import Sort

_NUMBERS = (
    *(
        0,
        1,
        2,
        3,
        -1,
        Fraction(1, 2),
        4,
        5,
        10,
        -2,
        Fraction(-1, 2),
        Fraction(1, 10),
        Fraction(9, 10),
    ),
    *(100, Fraction(1, 1000)),
)
_MAX_PART_COUNT = 3


@cache
def get_candidates(sort: Sort) -> Sequence[Any]:
    parts = [get_candidates(each)[:_MAX_PART_COUNT] for each in sort.arguments]
    match sort.kind:
        case "bool":
            return False, True
        case "real":
            return _NUMBERS
        case "set" if sort.arguments[0].kind != "function":
            return [frozenset(parts[0][:size]) for size in range(len(parts[0]) + 1)]
        case "pair":
            return list(islice(product(*parts), len(_NUMBERS)))
        case "map" if sort.arguments[0].kind == "real":
            return [(), *product(parts[1], repeat=1), *product(parts[1], repeat=2)]
    return ()  # a sort variable may stand for a sort with one value
