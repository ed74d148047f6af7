"""Equation (7): the number of examples at which every estimate is within b."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.combinatorics import small_sets
from ...classical.cube import get_indices, get_subsets
from ..definitions import get_small_sets


def compute_sample_count(
    set_count: kv.Number, b_squared: kv.Number, delta: kv.Number, factor: kv.Number = 2
) -> Any:
    """N_b."""
    return kv.ceil(kv.ratio(factor, b_squared) * kv.log(kv.ratio(2 * set_count, delta)))


def compute_tail_bound(N: int, b: kv.Number) -> Any:
    """The right side of (9)."""
    return 2 * kv.exp(kv.ratio(-N * b**2, 2))


@kv.claim("ei/eq-7")
def least_sufficient_size(
    M: kv.PositiveInt, b: kv.Positive, delta: kv.OpenUnit, *, factor: kv.Number = 2
) -> kv.Statement:
    r"""For any number $M \ge 1$ of sets, such as $\sum_{k=0}^d \binom nk$,
    $N_b = \lceil (2/b^2) \log(2M/\delta) \rceil$ is the least $N$ with
    $2M \exp(-Nb^2/2) \le \delta$."""
    N, needed = compute_sample_count(M, b**2, delta, factor), kv.log(kv.ratio(2 * M, delta))
    return [
        (N >= 1).because(needed > 0),
        (M * compute_tail_bound(N, b) <= delta).because(kv.ratio(N * b**2, 2) >= needed),
        (M * compute_tail_bound(N - 1, b) > delta).because(needed > kv.ratio((N - 1) * b**2, 2)),
    ]


least_sufficient_size.check(
    kv.Proof(),
    kv.Exhaustive(M=[1, 10**9], b=[Fraction(1, 100), 5], delta=[Fraction(1, 1000), Fraction(4, 5)]),
    kv.FailsWith(factor=Fraction(1999, 1000)),
    kv.FailsWith(factor=Fraction(2001, 1000)),
)


@kv.claim("ei/eq-7/set-count")
def small_sets_are_counted(n: kv.Natural, d: kv.Natural) -> kv.Statement:
    r"""$\sum_{k=0}^d \binom nk$ is the number of sets of size at most $d$, and is at least 1."""
    return [
        kv.size_of(get_small_sets(n, d)) == small_sets(n, d),
        kv.size_of(get_small_sets(n, d)) >= 1,
    ]


def count_by_size(n: int, d: int) -> kv.Reasons:
    sizes = kv.IntegerInterval(0, d)
    return [
        kv.chain(kv.size_of(get_small_sets(n, d)))
        .equals(kv.count_where(get_subsets(n), lambda S: kv.size_of(S) <= d))
        .equals(
            kv.sum_over(
                get_subsets(n), lambda S: kv.count_where(sizes, lambda k: k == kv.size_of(S))
            ),
            by=kv.termwise(),
        )
        .equals(
            kv.sum_over(
                sizes, lambda k: kv.count_where(get_subsets(n), lambda S: k == kv.size_of(S))
            ),
            by=kv.cite_axiom(
                "sum_swap",
                S=get_subsets(n),
                U=sizes,
                F=lambda S, k: kv.if_then_else(k == kv.size_of(S), 1, 0),
            ),
        )
        .equals(
            small_sets(n, d),
            by=kv.termwise(
                lambda k: [
                    kv.size_of(get_indices(n)) == n,
                    kv.chain(kv.count_where(get_subsets(n), lambda S: k == kv.size_of(S)))
                    .equals(
                        kv.size_of(kv.filter_set(get_subsets(n), lambda S: kv.size_of(S) == k)),
                        by=kv.termwise(),
                    )
                    .equals(
                        kv.binomial(n, k), by=kv.cite_axiom("size_subsets", S=get_indices(n), k=k)
                    ),
                ]
            ),
        ),
        (kv.at_least(small_sets(n, d), 1)).because(kv.induction(d)),
    ]


small_sets_are_counted.check(kv.Proof(count_by_size), kv.Exhaustive(n=range(4), d=range(4)))
