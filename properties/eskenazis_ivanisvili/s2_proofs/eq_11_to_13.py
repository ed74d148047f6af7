"""Equations (11) to (13): what thresholding does on the event G_b."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import CubeMap, Subset, compute_coefficient, get_subsets
from ..definitions import (
    Points,
    Sample,
    estimate_coefficient,
    get_samples,
    has_degree_at_most,
    is_good_event,
    label_points,
)
from ..tables import list_samples, list_small_maps


def is_kept(d: int, N: int, a: kv.Number, sample: Sample, S: Subset) -> kv.Formula:
    """`S` is in the collection (11)."""
    return kv.all_of(kv.size_of(S) <= d, abs(estimate_coefficient(N, sample, S)) >= a)


def build_good_run_premises(
    n: int, d: int, N: int, a: Any, b: Any, f: CubeMap, X: Points
) -> dict[str, Any]:
    """The setting of (12) to (17): a > b, a target of degree at most d, and points in G_b."""
    return {
        "gap": b < a,
        "points": kv.is_member(X, get_samples(n, N)),
        "low_degree": has_degree_at_most(n, f, d),
        "good": lambda: is_good_event(n, d, N, b, f, X),
    }


@kv.claim("ei/eq-12", covers=["ei/eq-11"])
def dropped_coefficients_are_small(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    N: kv.PositiveInt,
    a: kv.Positive,
    b: kv.Positive,
    f: CubeMap,
    X: Points,
    S: Subset,
) -> kv.Statement:
    r"""On $G_b$, each $S \notin \mathscr S_a$ has $|\hat f(S)| < a + b$, and if $|S| \le d$ then
    $|\hat f(S)| \le |\alpha_S - \hat f(S)| + |\alpha_S| < a + b$."""

    def state_bounds() -> kv.Conclusion:
        alpha, c = estimate_coefficient(N, label_points(N, f, X), S), compute_coefficient(n, f, S)
        return [
            kv.implies(
                kv.size_of(S) <= d,
                kv.chain(abs(c)).at_most(abs(alpha - c) + abs(alpha)).less_than(a + b),
            ),
            abs(c) < a + b,
        ]

    return kv.given(
        **build_good_run_premises(n, d, N, a, b, f, X),
        subset=kv.is_member(S, get_subsets(n)),
        dropped=lambda: kv.logical_not(is_kept(d, N, a, label_points(N, f, X), S)),
    ).then(state_bounds)


@kv.claim("ei/eq-13")
def kept_coefficients_are_large(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    N: kv.PositiveInt,
    a: kv.Positive,
    b: kv.Positive,
    f: CubeMap,
    X: Points,
    S: Subset,
) -> kv.Statement:
    r"""On $G_b$, each $S \in \mathscr S_a$ has
    $|\hat f(S)| \ge |\alpha_S| - |\alpha_S - \hat f(S)| \ge a - b$."""

    def state_bounds() -> kv.Conclusion:
        alpha, c = estimate_coefficient(N, label_points(N, f, X), S), compute_coefficient(n, f, S)
        return kv.chain(abs(c)).at_least(abs(alpha) - abs(alpha - c)).at_least(a - b)

    return kv.given(
        **build_good_run_premises(n, d, N, a, b, f, X),
        subset=kv.is_member(S, get_subsets(n)),
        kept=lambda: is_kept(d, N, a, label_points(N, f, X), S),
    ).then(state_bounds)


SMALL_RUNS: dict[str, Any] = {
    "n": [1],
    "d": [1],
    "N": kv.by_effort([2], [2, 3]),
    "a": [Fraction(2, 5), Fraction(9, 10)],
    "b": [Fraction(1, 3)],
    "f": list_small_maps,
    "X": list_samples,
}
EACH_SET = kv.Exhaustive(**SMALL_RUNS, S=[frozenset(), frozenset({0})])

dropped_coefficients_are_small.check(
    kv.Proof(lambda d, S: kv.cases(kv.size_of(S) <= d)), EACH_SET, kv.FailsWithout("dropped")
)
kept_coefficients_are_large.check(
    kv.Proof(), EACH_SET, kv.FailsWithout("kept"), kv.FailsWithout("good")
)
