"""What a uniform sample of the cube shows to a one-sided tester, exactly and by measurement.

A point is a bit mask here.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, count, permutations, product
from math import comb
from typing import Any

import kmono_verify as kv
from kmono_verify import algorithms, order
from kmono_verify.objects import Function, distance
from kmono_verify.reference import order as literal

from ..definitions import TWO_THIRDS

Points = tuple[kv.Natural, ...]


def is_submask(x: int, y: int) -> bool:
    return x & y == x


def is_antichain(points: Points) -> bool:
    return not any(is_submask(x, y) for x, y in permutations(points, 2))


def iterate_antichains_and_pairs(d: int) -> Iterator[Points]:
    """Every antichain, and every other pair of points."""
    growing: list[Points] = [()]
    for x in range(1 << d):
        growing += [(*points, x) for points in growing if is_antichain((*points, x))]
    yield from growing
    yield from (pair for pair in combinations(range(1 << d), 2) if not is_antichain(pair))


def compute_lower_bound(d: int, fraction: Fraction = TWO_THIRDS) -> kv.Number:
    return kv.sqrt(fraction * kv.power(Fraction(4, 3), d))


@cache
def count_surjections(s: int, size: int) -> int:
    """The number of sequences of s points that visit each point of a given set, and no other."""
    return sum((-1) ** j * comb(size, j) * int((size - j) ** s) for j in range(size + 1))


def compute_set_probability(sizes: Iterable[int], d: int, s: int) -> Fraction:
    """The chance that s samples form one of some distinct sets, which have these sizes."""
    return Fraction(
        sum(n * count_surjections(s, size) for size, n in Counter(sizes).items()), 1 << d * s
    )


@kv.measurement
def compute_comparable_probability(d: int, s: int) -> kv.Probability:
    """The chance that the set of s uniform samples is not an antichain."""
    return 1 - compute_set_probability(
        map(len, filter(is_antichain, iterate_antichains_and_pairs(d))), d, s
    )


@kv.measurement
def compute_miss_probability(d: int, s: int) -> kv.Probability:
    """The chance that s uniform samples miss some point of the cube."""
    return 1 - compute_set_probability([1 << d], d, s)


@cache
def list_functions_into(d: int, values: Iterable[Any]) -> list[Function]:
    return [Function(table) for table in product(sorted(values), repeat=1 << d)]


@cache
def list_k_monotone_into(d: int, values: frozenset[Any], k: int) -> list[Function]:
    return [
        g for g in list_functions_into(d, values) if literal.alternation(g.values, g.order) <= k
    ]


@lru_cache(4096)
def find_consistent_sets(f: Function, k: int) -> frozenset[int]:
    """The sets of points, as bit masks, on which some k-monotone function agrees with f.

    Values that f does not take are of no help: rounding them to its own keeps k-monotonicity.
    """
    sets = {
        sum(1 << x for x in range(f.size) if f.values[x] == g.values[x])
        for g in list_k_monotone_into(f.d, f.image, k)
    }
    for x in range(f.size):
        sets |= {points & ~(1 << x) for points in sets}
    return frozenset(sets)


@kv.measurement
def compute_best_rejection(f: Function, k: int, s: int) -> kv.Probability:
    """The greatest chance with which a one-sided tester rejects f on s samples.

    It must accept each sample that a k-monotone function could have given, and may reject the rest.
    """
    return 1 - compute_set_probability(map(int.bit_count, find_consistent_sets(f, k)), f.d, s)


@kv.measurement
def compute_sample_complexity(d: int, r: int, k: int, eps: Fraction) -> kv.Natural:
    """The exact sample complexity of one-sided testing, for functions into r values."""
    far = [f for f in list_functions_into(d, range(r)) if distance(f, k) >= eps]
    return next(
        s for s in count() if all(compute_best_rejection(f, k, s) >= TWO_THIRDS for f in far)
    )


def find_comparable_pairs(points: Any) -> Any:
    """For points as bit masks along the last axis, whether point i is strictly below point j."""
    x, y = points[..., :, None], points[..., None, :]
    return (x & y == x) & (x != y)


def find_first_pairs(rng: Any, d: int) -> tuple[int, int]:
    """After how many samples two are comparable, and two show that 1 − x₀ is not monotone."""
    import numpy as np

    points = rng.integers(1 << d, size=16)
    while True:
        pairs = np.array(find_comparable_pairs(points).nonzero())
        seen_at, violates = pairs.max(axis=0) + 1, (points[pairs[0]] ^ points[pairs[1]]) & 1 == 1
        if violates.any():
            return int(seen_at.min()), int(seen_at[violates].min())
        points = np.append(points, rng.integers(1 << d, size=len(points) // 2))


def measure_rejection_sizes(rng: Any, effort: kv.Effort) -> kv.Table:
    trials, most = (90, 32) if effort == kv.Effort.QUICK else (300, 36)
    rows: list[list[Any]] = []
    for d in range(4, most + 1, 4):
        runs = zip(*(find_first_pairs(rng, d) for _ in range(trials)), strict=True)
        pair, violation = (sorted(run)[2 * trials // 3 - 1] for run in runs)
        enough = algorithms.one_sided_sample_size(order.Cube(d), eps=Fraction(1, 2))
        growth = kv.power(Fraction(4, 3), d // 2)
        rows.append(
            [d, compute_lower_bound(d), pair, violation, kv.ratio(violation, growth), enough]
        )
    lower, upper = "printed lower bound", "guaranteed enough"
    lines = ["comparable pair", "violation"]
    return kv.Table(
        "Samples before a one-sided tester can reject",
        f"""The least sample size at which two thirds of {trials} uniform samples held a comparable
        pair, and a violating pair of the function 1 − x₀, which is 1/2-far from monotone. The last
        column is the size that is guaranteed for every function so far away.""",
        ["d", lower, *lines, "violation / (4/3)^(d/2)", upper],
        rows,
        kv.Plot("d", lines, "samples", bounds=[lower, upper], log_y=True),
    )


TINY_FUNCTIONS = [*list_functions_into(1, range(2)), *list_functions_into(2, range(3))]
SMALL_FUNCTIONS = kv.by_effort(TINY_FUNCTIONS, [*TINY_FUNCTIONS, *list_functions_into(3, range(2))])
