"""The proof of Claim B.2: the union bound over the points that a sample misses."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from .coupons import (
    POINTS,
    compute_shortfall_probability,
    enumerate_shortfall_probability,
)


@kv.claim("black/claim-B.2/exact-law")
def inclusion_exclusion_is_right(
    points: kv.PositiveInt, samples: kv.Natural, copies: kv.PositiveInt, *, extra: int = 0
) -> kv.Statement:
    r"""Inclusion–exclusion gives the same $P[\exists x\colon m_x < m]$ as listing all samples."""
    listed = enumerate_shortfall_probability(points, samples, copies)
    return kv.equal(compute_shortfall_probability(points, samples, copies + extra), listed)


inclusion_exclusion_is_right.check(
    kv.Exhaustive(points=[1, 2, 3], samples=kv.by_effort(range(7), range(10)), copies=[1, 2, 3]),
    kv.FailsWith(extra=1),
)


@kv.claim("black/claim-B.2/union-bound", uses=[inclusion_exclusion_is_right])
def some_point_is_rarely_missed(
    points: kv.PositiveInt, samples: kv.PositiveInt, *, rate: kv.Number = 1
) -> kv.Statement:
    r"""$s$ samples miss one of $M$ points with probability at most $M(1-1/M)^s < Me^{-s/M}$."""
    union = points * kv.power(1 - kv.ratio(1, points), samples)
    return [
        kv.at_most(compute_shortfall_probability(points, samples, 1), union),
        kv.less_than(union, points * kv.exp(kv.ratio(-rate * samples, points))),
    ]


def sum_over_missed_points(points: int, samples: int) -> kv.Reasons:
    domain, indices = kv.IntegerInterval(0, points - 1), kv.IntegerInterval(0, samples - 1)
    words, miss = kv.CartesianPower(domain, samples), 1 - kv.ratio(1, points)

    def differs(value: Any, x: Any) -> Any:
        return kv.if_then_else(value == x, 0, 1)

    def misses(word: Any, x: Any) -> Any:
        return kv.product_over(indices, lambda i: differs(word[i], x))

    def count_copies(word: Any, x: Any) -> Any:
        return kv.count_where(kv.domain_of(word), lambda i: word[i] == x)

    def is_short(word: Any) -> kv.Formula:
        return kv.exists(domain, lambda x: count_copies(word, x) < 1)

    def bound_word(word: Any) -> kv.Reasons:
        def use_missed_point(y: Any) -> kv.Reasons:
            def exclude_index(j: Any) -> kv.Reasons:
                return kv.cite_axiom(
                    "sum_member",
                    S=kv.domain_of(word),
                    y=j,
                    f=lambda i: kv.if_then_else(word[i] == y, 1, 0),
                )

            return [
                kv.chain(misses(word, y))
                .equals(kv.product_over(indices, lambda i: 1), by=kv.termwise(exclude_index))
                .equals(1),
                kv.cite_axiom("sum_member", S=domain, y=y, f=lambda x: misses(word, x)),
            ]

        return [
            kv.for_all(domain, lambda x: misses(word, x) >= 0),
            kv.cases(is_short(word), kv.obtain_witness(is_short(word), use_missed_point)),
        ]

    def count_words(x: Any) -> kv.Reasons:
        other_count = kv.sum_over(domain, lambda value: differs(value, x))
        return [
            kv.chain(other_count)
            .equals(
                kv.sum_over(domain, lambda value: 1 - kv.if_then_else(value == x, 1, 0)),
                by=kv.termwise(),
            )
            .equals(points - 1),
            kv.chain(kv.sum_over(words, lambda word: misses(word, x)))
            .equals(
                kv.product_over(indices, lambda i: other_count),
                by=kv.cite_axiom(
                    "product_of_sums", S=indices, U=domain, F=lambda i, value: differs(value, x)
                ),
            )
            .equals(kv.power(points - 1, samples), by=kv.rewrite_goal(other_count == points - 1)),
        ]

    short_count = kv.count_where(words, is_short)
    return [
        kv.size_of(words) == kv.power(points, samples),
        kv.chain(short_count)
        .at_most(
            kv.sum_over(words, lambda word: kv.sum_over(domain, lambda x: misses(word, x))),
            by=kv.termwise(bound_word),
        )
        .equals(
            kv.sum_over(domain, lambda x: kv.sum_over(words, lambda word: misses(word, x))),
            by=kv.cite_axiom("sum_swap", S=words, U=domain, F=misses),
        )
        .equals(
            kv.sum_over(domain, lambda x: kv.power(points - 1, samples)),
            by=kv.termwise(count_words),
        )
        .equals(points * kv.power(points - 1, samples)),
        kv.equal(
            kv.power(points - 1, samples), kv.power(miss, samples) * kv.power(points, samples)
        ).because(
            kv.rewrite_goal(points - 1 == miss * points),
            kv.cite_axiom("power_of_product", a=miss, b=points, p=samples),
        ),
        kv.equal(
            compute_shortfall_probability(points, samples, 1),
            kv.ratio(short_count, kv.size_of(words)),
        ).because(kv.unfold_definitions(compute_shortfall_probability)),
        kv.chain(kv.power(miss, samples))
        .less_than(
            kv.power(kv.exp(kv.ratio(-1, points)), samples),
            by=[
                miss < kv.exp(kv.ratio(-1, points)),
                kv.cite_axiom("power_monotone", a=miss, b=kv.exp(kv.ratio(-1, points)), p=samples),
            ],
        )
        .equals(kv.exp(kv.ratio(-samples, points))),
    ]


some_point_is_rarely_missed.check(
    kv.Proof(sum_over_missed_points),
    kv.Exhaustive(points=POINTS, samples=[1, 2, 3, 10, 50, 200]),
    kv.FailsWith(rate=Fraction(11, 10)),
)
