"""Equation (14) for the best one-sided tester, by exact enumeration and by sampling."""

from fractions import Fraction
from typing import Annotated, Any

import kmono_verify as kv
from kmono_verify.objects import BooleanFunction, Function, is_k_monotone

from ...classical.events import union_bound
from ...common import HALF, AtLeastTwo
from .eq_15 import THREE_QUARTERS, eq_15
from .probabilities import (
    compute_best_rejection,
    compute_comparable_probability,
    compute_lower_bound,
    find_comparable_pairs,
    list_functions_into,
)


def bound_rejection(f: Function, k: int, s: int, base: Fraction) -> kv.Conclusion:
    return (
        kv.chain(compute_best_rejection(f, k, s))
        .at_most(compute_comparable_probability(f.d, s))
        .at_most(s * s * kv.power(base, f.d))
    )


@kv.claim("black/eq-14/best-tester", uses=["black/fact-5.1", union_bound, eq_15])
def rejection_needs_a_comparable_pair(
    f: BooleanFunction, s: kv.Natural, *, base: Fraction = THREE_QUARTERS
) -> kv.Statement:
    r"""The best one-sided monotonicity tester that sees a set $S$ of $s$ uniform samples has
    $P[\text{reject } f] \le P[S \text{ is not an antichain}] \le s^2 (3/4)^d$."""
    return kv.given().then(
        bound_rejection(f, 1, s, base), trivial=lambda: s < 2 or is_k_monotone(f)
    )


rejection_needs_a_comparable_pair.check(
    kv.Exhaustive(
        f=[f for d in (1, 2, 3) for f in list_functions_into(d, range(2))],
        s=kv.by_effort([2, 3], range(8)),
    ),
    kv.FailsWith(base=Fraction(2, 5)),
)


@kv.claim("black/eq-14/sharp", uses=[union_bound, eq_15])
def only_distinct_samples_count(d: kv.PositiveInt, s: AtLeastTwo) -> kv.Statement:
    r"""The set of $s$ uniform samples of $\{0,1\}^d$ fails to be an antichain with probability
    at most $s(s-1)((3/4)^d - 2^{-d})$, with equality at $s = 2$."""
    bound = s * (s - 1) * (kv.power(THREE_QUARTERS, d) - kv.power(HALF, d))
    return kv.given().then(
        kv.at_most(compute_comparable_probability(d, s), bound), trivial=kv.at_least(bound, 1)
    )


only_distinct_samples_count.check(
    kv.Exhaustive(d=kv.by_effort(range(1, 5), range(1, 6)), s=range(2, 5)), kv.FailsIfStrict()
)


@kv.claim("black/eq-14/sampled")
def large_samples_are_seldom_comparable(
    d: Annotated[int, kv.Range(at_least=1, at_most=62)],
    s: kv.PositiveInt,
    *,
    factor: Fraction = Fraction(1),
    exponent: int = 2,
) -> kv.Statement:
    r"""The bound $s^2 (3/4)^d$ holds in dimensions too large to enumerate."""

    def count(rng: Any, trials: int) -> int:
        batches = (
            rng.integers(1 << d, size=(min(500, left), s)) for left in range(trials, 0, -500)
        )
        return sum(int(find_comparable_pairs(batch).any(axis=(1, 2)).sum()) for batch in batches)

    bound = factor * s**exponent * kv.power(THREE_QUARTERS, d)
    return kv.at_most(kv.probability("S is not an antichain", count=count), bound)


large_samples_are_seldom_comparable.check(
    kv.MonteCarlo(
        d=[16, 24, 32], s=lambda d: [kv.ceil(kv.ratio(compute_lower_bound(d), 2))], trials=5000
    ),
    kv.FailsWith(factor=HALF),
    kv.FailsWith(exponent=1),
)
