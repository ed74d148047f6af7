"""Conversions between tables and maps on the cube, and the small maps that evidence lists."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any

import kmono_verify as kv
from kmono_verify.objects import Function

from ..classical.cube import Point, get_indices


def compute_table_index(n: int, x: Point) -> Any:
    """The index of `x` in a table: bit i is set where coordinate i is 1."""
    return kv.sum_over(get_indices(n), lambda i: kv.if_then_else(x[i] == 1, kv.power(2, i), 0))


def read_table(f: Function) -> Callable[[Point], Any]:
    return lambda x: f(compute_table_index(f.d, x))


@cache
def _find_slots(n: int) -> tuple[int, list[int]]:
    """The least period at which a `CyclicFunction` separates the points, and each point's slot."""
    points = [point[::-1] for point in product((-1, 1), repeat=n)]
    period = len(points)
    while len(set(slots := list(map(kv.CyclicFunction(tuple(range(period))), points)))) < len(
        points
    ):
        period += 1
    return period, slots


def encode_table(values: Sequence[int | Fraction]) -> kv.CyclicFunction:
    """The map with this table, as data that a certificate can hold."""
    period, slots = _find_slots(len(values).bit_length() - 1)
    by_slot = dict(zip(slots, values, strict=True))
    return kv.CyclicFunction(tuple(by_slot.get(slot, 0) for slot in range(period)))


_HALF, _THIRD = Fraction(1, 2), Fraction(1, 3)
_TABLES: dict[int, list[tuple[int | Fraction, ...]]] = {
    1: [(0, 0), (1, 1), (-1, 1), (0, 1), (-3, 3)],
    2: [(1, 1, 1, 1), (-1, 0, 0, 1), (-_HALF, -_HALF, 1, 1), (-1, -1, -1, 1), (1, -1, -1, 1)],
    3: [(-1, -1, -1, 1, -1, 1, 1, 1), (-1, -1, 1, -1, -1, 1, 1, 1), (1, 0, 0, _THIRD, 0, 1, -1, 0)],
}


def list_small_maps(n: int) -> list[kv.CyclicFunction]:
    """A few functions of each degree in up to 3 variables, one of them outside [−1, 1]."""
    return [encode_table(values) for values in _TABLES[n]]


def list_samples(n: int, N: int) -> list[tuple[tuple[int, ...], ...]]:
    """Every sample of N points, up to order."""
    return list(combinations_with_replacement(product((-1, 1), repeat=n), N))
