"""Claim B.3: every point is sampled m times."""

from fractions import Fraction

import kmono_verify as kv

from .claim_b_2 import compute_printed_size, every_point_is_seen
from .claim_b_2_union_bound import inclusion_exclusion_is_right
from .coupons import FAILURE_PROBABILITIES, compute_shortfall_probability, round_up


@kv.claim("black/claim-B.3", uses=["black/claim-B.3/whole-batches", every_point_is_seen])
def every_point_is_seen_often(
    points: kv.PositiveInt, m: kv.Positive, delta: kv.OpenUnit, *, exponent: int = 2
) -> kv.Statement:
    r"""$m\ln(2m/\delta)N^{2d}$ samples, rounded up, leave some point with fewer than $m$ copies
    with probability below $\delta/2$. Here $m$ is as in Claim B.1: above $2\ln 2$, and not
    necessarily whole."""
    return kv.given(as_in_claim_b1=kv.at_least(m, 2 * kv.log(2))).then(
        lambda: kv.less_than(
            compute_shortfall_probability(
                points, round_up(m * kv.log(kv.ratio(2 * m, delta)) * points**exponent), round_up(m)
            ),
            kv.ratio(delta, 2),
        )
    )


every_point_is_seen_often.check(
    kv.Exhaustive(
        points=kv.by_effort([1, 2, 3, 4], range(1, 8)),
        m=[Fraction(hundredths, 100) for hundredths in (101, 139, 200, 201, 301, 801)],
        delta=FAILURE_PROBABILITIES,
    ),
    kv.FailsWith(exponent=1),
    kv.FailsWithout("as_in_claim_b1"),
)


@kv.claim("black/claim-B.3/batches", uses=[inclusion_exclusion_is_right])
def each_batch_gives_a_copy(
    points: kv.PositiveInt, m: kv.PositiveInt, batch: kv.PositiveInt, *, share: kv.Number = 1
) -> kv.Statement:
    r"""$m$ batches leave some point with fewer than $m$ copies at most $m$ times as often as one
    batch misses a point."""
    bound = share * m * compute_shortfall_probability(points, batch, 1)
    return kv.given().then(
        kv.at_most(compute_shortfall_probability(points, m * batch, m), bound), trivial=bound >= 1
    )


each_batch_gives_a_copy.check(
    kv.Exhaustive(points=[1, 2, 3, 4], m=[1, 2, 3, 5], batch=[1, 2, 5, 12, 30]),
    kv.FailsWith(share=Fraction(99, 100)),
)


@kv.claim(
    "black/claim-B.3/whole-batches",
    uses=[each_batch_gives_a_copy, every_point_is_seen],
)
def whole_batches_give_the_copies(
    points: kv.PositiveInt, m: kv.PositiveInt, delta: kv.OpenUnit, batch: kv.PositiveInt
) -> kv.Statement:
    r"""The proof needs $m$ and the size of a batch to be whole. Then $m$ batches of at least
    $\ln(2m/\delta)N^{2d}$ samples leave a point short with probability below $\delta/2$."""
    alpha = kv.ratio(delta, 2 * m)
    return kv.given(enough=kv.at_least(batch, compute_printed_size(points, alpha))).then(
        lambda: (
            kv.chain(compute_shortfall_probability(points, m * batch, m))
            .at_most(
                m * compute_shortfall_probability(points, batch, 1),
                by=each_batch_gives_a_copy.at(points, m, batch),
            )
            .less_than(kv.ratio(delta, 2), by=every_point_is_seen.at(points, alpha, batch))
        )
    )


whole_batches_give_the_copies.check(
    kv.Proof(),
    kv.Exhaustive(points=[1, 2, 3], m=[1, 2], delta=FAILURE_PROBABILITIES, batch=[2, 3, 9, 30]),
    kv.FailsWithout("enough"),
)
