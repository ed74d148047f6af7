"""(16): the number of sets of at most τ coordinates."""

from fractions import Fraction

import kmono_verify as kv

from ...classical.combinatorics import small_sets
from ...eskenazis_ivanisvili.s2_proofs.eq_20 import few_small_sets
from ..definitions import build_range

SIZES = kv.by_effort(range(1, 13), range(1, 41))


@kv.claim("black/eq-16", uses=[few_small_sets, "black/eq-16/count"])
def few_sets_within_the_cube(
    d: kv.PositiveInt, tau: kv.PositiveInt, *, constant: kv.Number = kv.E
) -> kv.Statement:
    r"""For $\tau \le d$, $|A| = \sum_{i \le \tau} \binom di \le (de/\tau)^\tau \le e\,d^\tau$. A
    larger $\tau$ gives the same $A$ as $\tau = d$."""
    return kv.given(within=tau <= d).then(
        lambda: (
            kv.chain(small_sets(d, tau))
            .at_most(kv.power(kv.E * kv.ratio(d, tau), tau), by=few_small_sets.at(d, tau))
            .at_most(constant * kv.power(d, tau), by=kv.at_most(tau - tau * kv.log(tau), 1))
        )
    )


few_sets_within_the_cube.check(
    kv.Proof(),
    kv.Exhaustive(d=SIZES, tau=SIZES),
    kv.FailsWithout("within"),
    kv.FailsWith(constant=Fraction(2718, 1000)),
)


@kv.claim("black/eq-16/as-printed")
def few_sets(d: kv.PositiveInt, tau: kv.PositiveInt) -> kv.Statement:
    r"""For a positive integer $\tau$, $|A| = \sum_{i \le \tau} \binom di \le (de/\tau)^\tau \le
    O(d^\tau)$, with $e$ as the constant."""
    middle = kv.power(kv.E * kv.ratio(d, tau), tau)
    return kv.chain(small_sets(d, tau)).at_most(middle).at_most(kv.exp(1) * kv.power(d, tau))


few_sets.check(kv.Exhaustive(d=SIZES, tau=SIZES)).erratum(
    "remark",
    """The middle term needs τ ≤ d: past τ = ed it is below 1, while |A| = 2^d. Lemma 4.4 does take
    τ above the dimension, whenever k/ε exceeds √(d log N).""",
    survives="The two ends, |A| = O(d^τ), which are all that the proof uses.",
    repair=few_sets_within_the_cube,
)


@kv.claim("black/eq-16/sharp")
def few_sets_at_every_degree(
    d: kv.PositiveInt, tau: kv.PositiveInt, *, constant: kv.Number = 2
) -> kv.Statement:
    r"""$|A| \le 2d^\tau$ for all $d$ and $\tau$, with equality at $d = 1$."""
    return kv.at_most(small_sets(d, tau), constant * kv.power(d, tau))


few_sets_at_every_degree.check(
    kv.Exhaustive(d=SIZES, tau=SIZES), kv.FailsWith(constant=Fraction(1999, 1000))
)


@kv.claim("black/eq-16/count")
def binomials_count_the_sets(
    d: kv.PositiveInt, tau: kv.PositiveInt, *, extra: int = 0
) -> kv.Statement:
    r"""$A = \{S \subseteq [d] : |S| \le \tau\}$ has $\sum_{i \le \tau} \binom di$ members."""
    return kv.equal(
        kv.count_where(
            kv.PowerSet(build_range(d)), lambda subset: kv.size_of(subset) <= tau + extra
        ),
        small_sets(d, tau),
    )


binomials_count_the_sets.check(kv.Exhaustive(d=range(1, 7), tau=range(1, 8)), kv.FailsWith(extra=1))
