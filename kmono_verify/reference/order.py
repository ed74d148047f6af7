"""Alternation, k-monotonicity and distance, straight from their definitions.

Numbers are those of Hadley Black, "Nearly Optimal Bounds for Sample-Based Testing and Learning of
k-Monotone Functions".

An order on the points 0..n−1 is a sequence whose entry x is the set of points strictly below x.
A function is the sequence of its values.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from typing import Any

type Order = Sequence[frozenset[int]]


def order_from_points(rows: Sequence[Sequence[Any]]) -> Order:
    """Distinct rows, ordered coordinate-wise."""
    points = [tuple(row) for row in rows]
    if len(set(points)) < len(points):
        raise ValueError("equal rows are one point: list each once")
    return tuple(
        frozenset(
            index
            for index, x in enumerate(points)
            if x != y and all(a <= b for a, b in zip(x, y, strict=True))
        )
        for y in points
    )


def grid_order(n: int, d: int) -> Order:
    """{0, …, n−1}^d, ordered coordinate-wise. Point x has the index Σ xᵢ·nⁱ."""
    below = []
    for y in range(n**d):
        terms = [[x_i * n**i for x_i in range(y // n**i % n + 1)] for i in range(d)]
        below.append(frozenset(map(sum, product(*terms))) - {y})
    return tuple(below)


def cube_order(d: int) -> Order:
    """{0, 1}^d. Bit i of a point's index is its coordinate i."""
    return grid_order(2, d)


def order_from_arcs(size: int, arcs: Iterable[Sequence[int]]) -> Order:
    """The transitive closure of the pairs (u, v), each meaning u < v."""
    below: list[set[int]] = [set() for _ in range(size)]
    for u, v in arcs:
        below[v].add(u)
    for middle in range(size):  # Warshall's algorithm
        for v in range(size):
            if middle in below[v]:
                below[v] |= below[middle]
    if any(x in below[x] for x in range(size)):
        raise ValueError("the arcs have a cycle")
    return tuple(map(frozenset, below))


def is_alternating_chain(values: Sequence[Any], chain: Sequence[int], order: Order) -> bool:
    """Definition 2.1: x₁ ≺ x₂ ≺ …, where f falls at each odd step and rises at each even one."""
    return all(0 <= x < len(order) for x in chain) and all(
        x in order[y] and _alternates(step, values[x], values[y])
        for step, (x, y) in enumerate(pairwise(chain), start=1)
    )


def _alternates(step: int, before: Any, after: Any) -> bool:
    return bool(after < before if step % 2 == 1 else after > before)


def alternation(values: Sequence[Any], order: Order) -> int:
    """The number of points on the longest alternating chain."""
    if len(values) != len(order):
        raise ValueError(f"{len(values)} values for {len(order)} points")
    # `ends` holds the last points of the alternating chains that have `length` + 1 points.
    length, ends = 0, set(range(len(order)))
    while ends:
        length += 1
        ends = {
            y
            for y, below in enumerate(order)
            if any(_alternates(length, values[x], values[y]) for x in below & ends)
        }
    return length


def is_k_monotone(values: Sequence[Any], k: int, order: Order) -> bool:
    """Definition 2.2: there is no alternating chain of k + 1 points."""
    return alternation(values, order) <= k


def distance(
    values: Sequence[Any], k: int, order: Order, weights: Sequence[Any] | None = None
) -> int | Fraction:
    """The least number, or total weight, of points to change to make the function k-monotone.

    Tries every set of points, the cheapest first, and every way to give them new values. These are
    drawn from the function's own: rounding to them is monotone, so it makes no new alternation.
    A float weight is the decimal that it prints as.
    """
    if k < 1:
        raise ValueError("k must be at least 1")
    points = range(len(values))
    levels = set(values)
    subsets: Iterable[tuple[int, ...]] = (
        subset for count in range(len(values) + 1) for subset in combinations(points, count)
    )
    costs: Sequence[int | Fraction] = [1] * len(values)
    if weights is not None:
        costs = [Fraction(str(weight)) for weight in weights]
        subsets = sorted(subsets, key=lambda subset: sum(costs[x] for x in subset))
    for subset in subsets:
        for replacements in product(*(levels - {values[x]} for x in subset)):
            changed = dict(zip(subset, replacements, strict=True))
            if is_k_monotone([changed.get(x, values[x]) for x in points], k, order):
                return sum(costs[x] for x in subset)
    raise AssertionError("a constant function is k-monotone")
