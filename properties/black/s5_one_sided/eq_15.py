"""Equation (15): the probability that two uniform points are ordered."""

from fractions import Fraction
from typing import Annotated, Any

import kmono_verify as kv

from ...classical.cube import zero_factor_annihilates
from ..definitions import Point, build_cube, is_below

THREE_QUARTERS = Fraction(3, 4)


@kv.definition(notation=r"\Pr_{x, y \sim \{0,1\}^{#1}}[x \preceq y]")
def compute_order_probability(d: kv.Natural) -> kv.Number:
    cube = build_cube(d)
    return kv.mean_over(cube, lambda x: kv.probability_over(cube, lambda y: is_below(x, y)))  # type: ignore[no-any-return]


@kv.claim("black/eq-15")
def eq_15(d: kv.PositiveInt, *, base: Fraction = THREE_QUARTERS) -> kv.Statement:
    r"""Two independent uniform points of $\{0,1\}^d$ have $x \preceq y$ with probability
    $(3/4)^d$."""
    return kv.equal(compute_order_probability(d), kv.power(base, d))


def factor_over_coordinates(d: int) -> kv.Reasons:
    cube, indices, bits = build_cube(d), kv.IntegerInterval(0, d - 1), kv.IntegerInterval(0, 1)

    def mark_order(a: Any, b: Any) -> Any:
        return kv.if_then_else(a <= b, 1, 0)

    def count_above(a: Any) -> Any:
        return kv.sum_over(bits, lambda b: mark_order(a, b))

    def factor_indicator(x: Point, y: Point) -> kv.Reasons:
        factors = kv.product_over(indices, lambda i: mark_order(x[i], y[i]))
        return [
            kv.domain_of(x) == indices,
            kv.cases(
                is_below(x, y),
                kv.chain(factors)
                .equals(kv.product_over(indices, lambda i: 1), by=kv.termwise())
                .equals(1),
                zero_factor_annihilates.at(indices, lambda i: mark_order(x[i], y[i])),
            ),
        ]

    def factor_count(x: Point) -> kv.Reasons:
        return (
            kv.chain(kv.count_where(cube, lambda y: is_below(x, y)))
            .equals(
                kv.sum_over(
                    cube, lambda y: kv.product_over(indices, lambda i: mark_order(x[i], y[i]))
                ),
                by=kv.termwise(lambda y: factor_indicator(x, y)),
            )
            .equals(
                kv.product_over(indices, lambda i: count_above(x[i])),
                by=kv.cite_axiom(
                    "product_of_sums", S=indices, U=bits, F=lambda i, b: mark_order(x[i], b)
                ),
            )
        )

    pair_count = kv.sum_over(cube, lambda x: kv.count_where(cube, lambda y: is_below(x, y)))
    return [
        kv.size_of(cube) == kv.power(2, d),
        kv.chain(pair_count)
        .equals(
            kv.sum_over(cube, lambda x: kv.product_over(indices, lambda i: count_above(x[i]))),
            by=kv.termwise(factor_count),
        )
        .equals(
            kv.product_over(indices, lambda i: kv.sum_over(bits, count_above)),
            by=kv.cite_axiom("product_of_sums", S=indices, U=bits, F=lambda i, a: count_above(a)),
        )
        .equals(kv.product_over(indices, lambda i: 3), by=kv.termwise())
        .equals(kv.power(3, d)),
        kv.chain(compute_order_probability(d))
        .equals(
            kv.ratio(pair_count, kv.size_of(cube) ** 2),
            by=kv.unfold_definitions(compute_order_probability),
        )
        .equals(kv.ratio(kv.power(3, d), kv.power(2, d) ** 2))
        .equals(kv.power(THREE_QUARTERS, d)),
    ]


eq_15.check(
    kv.Proof(factor_over_coordinates, uses=[zero_factor_annihilates]),
    kv.Exhaustive(d=kv.by_effort(range(1, 6), range(1, 9))),
    kv.FailsWith(base=Fraction(76, 100)),
)


@kv.claim("black/eq-15/sampled")
def comparable_pairs_are_as_rare_in_samples(
    d: Annotated[int, kv.Range(at_least=1, at_most=62)], *, base: Fraction = THREE_QUARTERS
) -> kv.Statement:
    r"""In dimensions too large to enumerate, sampled pairs have $x \preceq y$ at the rate
    $(3/4)^d$, neither more nor less."""

    def count(rng: Any, trials: int) -> int:
        x, y = rng.integers(1 << d, size=(2, trials))
        return int((x & y == x).sum())

    comparable = kv.probability("x ⪯ y", count=count)
    return [kv.at_most(comparable, kv.power(base, d)), kv.at_least(comparable, kv.power(base, d))]


comparable_pairs_are_as_rare_in_samples.check(
    kv.MonteCarlo(d=[1, 16, 24], trials=kv.by_effort(200_000, 2_000_000)),
    kv.FailsWith(base=Fraction(76, 100)),
)
