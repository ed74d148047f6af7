"""Claim B.2: every point is sampled."""

from collections.abc import Callable
from fractions import Fraction

import kmono_verify as kv

from ...common import HALF
from .claim_b_2_union_bound import some_point_is_rarely_missed
from .coupons import (
    FAILURE_PROBABILITIES,
    POINTS,
    compute_shortfall_probability,
    round_up,
)


def compute_printed_size(points: int, alpha: kv.Number) -> kv.Number:
    return -kv.log(alpha) * points**2


@kv.claim("black/claim-B.2")
def every_point_is_seen(
    points: kv.PositiveInt,
    alpha: kv.OpenUnit,
    samples: kv.PositiveInt,
    *,
    max_alpha: kv.Number = HALF,
    size: Callable[[int, Fraction], kv.Number] = compute_printed_size,
) -> kv.Statement:
    r"""For $\alpha \le 1/2$, at least $\ln(1/\alpha)N^{2d}$ uniform samples miss some point of
    $[N]^d$ with probability below $\alpha$."""
    return kv.given(
        in_range=kv.at_most(alpha, max_alpha), enough=kv.at_least(samples, size(points, alpha))
    ).then(lambda: kv.less_than(compute_shortfall_probability(points, samples, 1), alpha))


every_point_is_seen_at_any_alpha = every_point_is_seen.variant(
    "as-printed", r"Claim B.2 holds for every $\alpha < 1$.", max_alpha=1
).erratum(
    "remark",
    r"""For $\alpha$ near 1 there are fewer samples than points, even rounded up: $N^d = 2$ and
    $\alpha = 4/5$ give one sample.""",
    survives=r"It holds for $\alpha \le 1/2$, which is all that Claim B.3 and Lemma 4.3 use.",
    repair=every_point_is_seen,
)


@kv.claim("black/claim-B.2/tail")
def the_tail_is_small(
    points: kv.PositiveInt, alpha: kv.OpenUnit, *, top: kv.Number = 1
) -> kv.Statement:
    r"""For $M = N^d$ and $s = \ln(1/\alpha)M^2$, $\exp(-s/M) \ll \alpha/M$. It is read as $\le$,
    the least that the proof needs."""
    return kv.given(in_range=kv.at_most(alpha, top)).then(
        lambda: kv.at_most(kv.power(alpha, points), kv.ratio(alpha, points))
    )


the_tail_is_small_below_a_half = the_tail_is_small.variant(
    "repaired", r"For $\alpha \le 1/2$, $\exp(-s/M) = \alpha^M \le \alpha/M$.", top=HALF
)


def derive_by_doubling(points: int, alpha: Fraction) -> kv.Chain:
    doubling = kv.at_most(kv.log(points), (points - 1) * kv.log(2)).because(
        kv.induction(points, start=1)
    )
    return kv.chain(points * kv.log(alpha)).at_most(
        kv.log(alpha) - kv.log(points), by=[doubling, kv.at_most(kv.log(alpha), -kv.log(2))]
    )


TAILS = kv.Exhaustive(points=POINTS, alpha=[*FAILURE_PROBABILITIES, Fraction(51, 100)])
the_tail_is_small_below_a_half.check(
    kv.Proof(derive_by_doubling), TAILS, kv.FailsWith(top=Fraction(51, 100))
)
the_tail_is_small.check(TAILS).erratum(
    "remark",
    r"The left side is $\alpha^M$, which exceeds $\alpha/M$ at $M = 2$ for every $\alpha > 1/2$.",
    survives=r"It holds for $\alpha \le 1/2$, which is all that Claim B.3 uses.",
    repair=the_tail_is_small_below_a_half,
    same_fault_as=every_point_is_seen_at_any_alpha,
)


def compute_collector_size(points: int, alpha: Fraction) -> kv.Number:
    return points * kv.log(kv.ratio(points, alpha))


def compute_single_point_size(points: int, alpha: Fraction) -> kv.Number:
    return -points * kv.log(alpha)


def list_sizes_at_bounds(points: int, alpha: Fraction) -> list[int]:
    sizes = (compute_printed_size, compute_collector_size, compute_single_point_size)
    return sorted({round_up(size(points, alpha)) for size in sizes})


def derive_by_union_bound(
    points: int, alpha: Fraction, samples: int, *lemmas: kv.Reasons
) -> kv.Chain:
    union = some_point_is_rarely_missed.at(points, samples)
    exponent = kv.ratio(-samples, points)
    small = kv.at_most(exponent, kv.log(alpha) - kv.log(points)).because(*lemmas)
    return (
        kv.chain(compute_shortfall_probability(points, samples, 1))
        .less_than(points * kv.exp(exponent), by=union)
        .at_most(alpha, by=small)
    )


SEEN = kv.Exhaustive(points=POINTS, alpha=FAILURE_PROBABILITIES, samples=list_sizes_at_bounds)
fewer_samples_see_every_point = every_point_is_seen.variant(
    "sharp",
    r"$N^d\ln(N^d/\alpha)$ samples are enough, for every $\alpha$.",
    uses=[some_point_is_rarely_missed],
    size=compute_collector_size,
    max_alpha=1,
).check(kv.Proof(derive_by_union_bound), SEEN, kv.FailsWith(size=compute_single_point_size))
every_point_is_seen_at_any_alpha.check(SEEN)
every_point_is_seen.check(
    kv.Proof(
        lambda points, alpha, samples: derive_by_union_bound(
            points, alpha, samples, derive_by_doubling(points, alpha)
        ),
        uses=[some_point_is_rarely_missed, the_tail_is_small_below_a_half],
    ),
    SEEN,
    kv.FailsWithout("in_range"),
)
