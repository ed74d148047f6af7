"""Equations (9) and (10): the empirical coefficients are close to the true ones."""

from fractions import Fraction

import kmono_verify as kv

from ...classical.combinatorics import small_sets
from ...classical.cube import CubeMap, Subset, get_subsets
from ...common import HALF
from ..definitions import compute_deviation, get_samples, get_small_sets, is_bounded, is_good_event
from ..s1_results.theorem_2_sampling import all_estimates_are_close, one_estimate_is_close
from ..tables import encode_table, list_small_maps
from .eq_7 import (
    compute_sample_count,
    compute_tail_bound,
    least_sufficient_size,
    small_sets_are_counted,
)


@kv.claim("ei/eq-9", uses=[one_estimate_is_close])
def one_coefficient_is_close(
    n: kv.PositiveInt,
    N: kv.PositiveInt,
    b: kv.Positive,
    f: CubeMap,
    S: Subset,
    *,
    rate: kv.Number = HALF,
) -> kv.Statement:
    r"""For $f$ into $[-1, 1]$, every set $S$ and any number $N$ of samples, such as $N_b$,
    $P[|\alpha_S - \hat f(S)| > b] \le 2\exp(-Nb^2/2)$."""
    return kv.given(subset=kv.is_member(S, get_subsets(n)), bounded=is_bounded(n, f)).then(
        lambda: (
            kv.probability_over(get_samples(n, N), lambda X: compute_deviation(n, N, f, X, S) > b)
            <= 2 * kv.exp(-rate * N * b**2)
        )
    )


one_coefficient_is_close.check(
    kv.Proof(lambda n, N, b, f, S: one_estimate_is_close.at(n, N, b, f, S)),
    kv.Exhaustive(
        n=[1],
        N=kv.by_effort([1, 3], range(1, 10)),
        b=[Fraction(99, 100)],
        f=list_small_maps,
        S=[frozenset(), frozenset({0})],
    ),
    kv.FailsWith(rate=Fraction(71, 100)),
    kv.FailsWithout("bounded"),
)


@kv.claim("ei/eq-10", uses=[all_estimates_are_close, small_sets_are_counted, least_sufficient_size])
def all_coefficients_are_close(
    n: kv.PositiveInt, d: kv.PositiveInt, b: kv.Positive, delta: kv.OpenUnit, f: CubeMap
) -> kv.Statement:
    r"""For $f$ into $[-1, 1]$ and $N_b$ samples, the event $G_b$ that
    $|\alpha_S - \hat f(S)| \le b$ for all $|S| \le d$ has probability at least
    $1 - 2\sum_{k=0}^d \binom nk \exp(-N_b b^2/2) \ge 1 - \delta$."""
    M = small_sets(n, d)
    N = compute_sample_count(M, b**2, delta)
    return kv.given(bounded=is_bounded(n, f)).then(
        kv.chain(kv.probability_over(get_samples(n, N), lambda X: is_good_event(n, d, N, b, f, X)))
        .at_least(1 - M * compute_tail_bound(N, b))
        .at_least(1 - delta)
    )


def substitute_sample_count(n: int, d: int, b: Fraction, delta: Fraction, f: CubeMap) -> kv.Reasons:
    M = small_sets(n, d)
    N = compute_sample_count(M, b**2, delta)
    return [
        small_sets_are_counted.at(n, d),
        least_sufficient_size.at(M, b, delta),
        all_estimates_are_close.at(n, d, N, b, f),
        M * compute_tail_bound(N, b) == kv.size_of(get_small_sets(n, d)) * compute_tail_bound(N, b),
    ]


all_coefficients_are_close.check(
    kv.Proof(substitute_sample_count),
    kv.Exhaustive(
        n=[1],
        d=[1],
        b=[Fraction(99, 100)],
        delta=[Fraction(3, 5)],
        f=[encode_table((0, 1)), encode_table((-3, 3))],
    ),
    kv.FailsWithout("bounded"),
)
