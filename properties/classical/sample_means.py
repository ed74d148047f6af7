"""The mean of independent uniform members of a finite set."""

from collections.abc import Callable, Sequence, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from .expectation import constant_weight_is_uniform
from .hoeffding import SIGNS, hoeffding
from .independence import build_product_weight

ONE_SIGN = kv.Exhaustive(space=[frozenset({0, 1})], g=[SIGNS], low=[-1], high=[1], N=[1, 4], t=[1])


def compute_sample_mean[X](N: int, g: Callable[[X], kv.Number], points: Any) -> Any:
    return kv.mean_over(kv.IntegerInterval(0, N - 1), lambda j: g(points[j]))


@kv.claim("classical/hoeffding/upper-tail", uses=[hoeffding, constant_weight_is_uniform])
def sample_mean_is_rarely_high[X](
    space: Set[X],
    g: Callable[[X], kv.Number],
    low: Fraction,
    high: Fraction,
    N: kv.PositiveInt,
    t: kv.Positive,
    *,
    rate: kv.Number = 2,
) -> kv.Statement:
    r"""For $g$ into $[a, b]$, the mean of $g$ at $N$ independent uniform points is at least
    $E[g] + t$ with probability at most $\exp(-2Nt^2/(b-a)^2)$."""
    return kv.given(
        not_empty=kv.size_of(space) > 0,
        interval=low < high,
        bounded=kv.for_all(space, lambda x: [low <= g(x), g(x) <= high]),
    ).then(
        lambda: (
            kv.probability_over(
                kv.CartesianPower(space, N),
                lambda points: compute_sample_mean(N, g, points) - kv.mean_over(space, g) >= t,
            )
            <= kv.exp(kv.ratio(-rate * N * t * t, (high - low) ** 2))
        ),
        trivial=t > high - low,
    )


def use_equal_weights(space: Set[Any], g: Any, low: Any, high: Any, N: Any, t: Any) -> kv.Reasons:
    indices = kv.IntegerInterval(0, N - 1)
    draws = kv.FunctionSpace(indices, space)
    weight = build_product_weight(indices, lambda i, x: 1)
    mean, weighted_mean = kv.mean_over(space, g), kv.mean_over(space, g, weight=lambda x: 1)
    spread = kv.sum_over(indices, lambda i: (high - low) ** 2)

    def get_deviation(s: Any) -> Any:
        return kv.sum_over(indices, lambda i: g(s[i]) - weighted_mean)

    def is_far(s: Any) -> kv.Formula:
        deviation: kv.Number = get_deviation(s)
        return kv.at_least(deviation, N * t)

    def compare_events(s: Any) -> kv.Reasons:
        excess = compute_sample_mean(N, g, s) - mean
        return [
            (get_deviation(s) == N * excess).because(constant_weight_is_uniform.at(space, g, 1)),
            kv.implies(excess >= t, N * excess >= N * t),
        ]

    return [
        kv.chain(kv.probability_over(draws, lambda s: compute_sample_mean(N, g, s) - mean >= t))
        .at_most(kv.probability_over(draws, is_far), by=kv.termwise(compare_events))
        .equals(
            kv.probability_over(draws, is_far, weight=weight),
            by=constant_weight_is_uniform.at(
                draws,
                lambda s: kv.if_then_else(is_far(s), 1, 0),
                kv.product_over(indices, lambda i: 1),
            ),
        )
        .at_most(
            kv.exp(-2 * (N * t) ** 2 / spread),
            by=hoeffding.at(
                indices,
                space,
                lambda i, x: 1,
                lambda i, x: g(x),
                lambda i: low,
                lambda i: high,
                N * t,
            ),
        )
        .equals(
            kv.exp(kv.ratio(-2 * N * t * t, (high - low) ** 2)),
            by=kv.rewrite_goal(
                kv.equal(spread, N * (high - low) ** 2).because(
                    kv.cite_axiom("sum_constant", S=indices, c=(high - low) ** 2)
                )
            ),
        ),
    ]


sample_mean_is_rarely_high.check(kv.Proof(use_equal_weights), ONE_SIGN, kv.FailsWith(rate=3))


@kv.claim("classical/hoeffding/lower-tail", uses=[sample_mean_is_rarely_high])
def sample_mean_is_rarely_low[X](
    space: Set[X],
    g: Callable[[X], kv.Number],
    low: Fraction,
    high: Fraction,
    N: kv.PositiveInt,
    t: kv.Positive,
    *,
    rate: kv.Number = 2,
) -> kv.Statement:
    r"""For $g$ into $[a, b]$, the mean of $g$ at $N$ independent uniform points is at most
    $E[g] - t$ with probability at most $\exp(-2Nt^2/(b-a)^2)$."""
    return kv.given(
        not_empty=kv.size_of(space) > 0,
        interval=low < high,
        bounded=kv.for_all(space, lambda x: [low <= g(x), g(x) <= high]),
    ).then(
        lambda: (
            kv.probability_over(
                kv.CartesianPower(space, N),
                lambda points: kv.mean_over(space, g) - compute_sample_mean(N, g, points) >= t,
            )
            <= kv.exp(kv.ratio(-rate * N * t * t, (high - low) ** 2))
        ),
        trivial=t > high - low,
    )


def negate_variable(space: Set[Any], g: Any, low: Any, high: Any, N: Any, t: Any) -> kv.Reasons:
    draws = kv.CartesianPower(space, N)

    def negate(x: Any) -> Any:
        return -g(x)

    def get_deficit(s: Any) -> Any:
        return kv.mean_over(space, g) - compute_sample_mean(N, g, s)

    def get_excess(s: Any) -> Any:
        return compute_sample_mean(N, negate, s) - kv.mean_over(space, negate)

    return (
        kv.chain(kv.probability_over(draws, lambda s: get_deficit(s) >= t))
        .at_most(
            kv.probability_over(draws, lambda s: get_excess(s) >= t),
            by=kv.termwise(lambda s: get_deficit(s) == get_excess(s)),
        )
        .at_most(
            kv.exp(kv.ratio(-2 * N * t * t, (high - low) ** 2)),
            by=sample_mean_is_rarely_high.at(space, negate, -high, -low, N, t),
        )
    )


sample_mean_is_rarely_low.check(kv.Proof(negate_variable), ONE_SIGN, kv.FailsWith(rate=3))


@kv.claim(
    "classical/hoeffding/uniform", uses=[sample_mean_is_rarely_high, sample_mean_is_rarely_low]
)
def sample_mean_concentrates[X](
    space: Set[X],
    g: Callable[[X], kv.Number],
    low: Fraction,
    high: Fraction,
    N: kv.PositiveInt,
    t: kv.Positive,
    *,
    rate: kv.Number = 2,
) -> kv.Statement:
    r"""For $g$ into $[a, b]$, the mean of $g$ at $N$ independent uniform points is at least $t$
    away from $E[g]$ with probability at most $2\exp(-2Nt^2/(b-a)^2)$."""

    def is_far(points: Sequence[X]) -> kv.Formula:
        average = kv.mean_over(kv.IntegerInterval(0, N - 1), lambda j: g(points[j]))
        distance: kv.Number = abs(average - kv.mean_over(space, g))
        return kv.at_least(distance, t)

    return kv.given(
        not_empty=kv.size_of(space) > 0,
        interval=low < high,
        bounded=kv.for_all(space, lambda x: [low <= g(x), g(x) <= high]),
    ).then(
        lambda: (
            kv.probability_over(kv.CartesianPower(space, N), is_far)
            <= 2 * kv.exp(kv.ratio(-rate * N * t * t, (high - low) ** 2))
        ),
        trivial=t > high - low,
    )


def add_both_tails(space: Set[Any], g: Any, low: Any, high: Any, N: Any, t: Any) -> kv.Reasons:
    draws, mean = kv.CartesianPower(space, N), kv.mean_over(space, g)
    return [
        (
            kv.probability_over(draws, lambda s: abs(compute_sample_mean(N, g, s) - mean) >= t)
            <= kv.probability_over(draws, lambda s: compute_sample_mean(N, g, s) - mean >= t)
            + kv.probability_over(draws, lambda s: mean - compute_sample_mean(N, g, s) >= t)
        ).because(kv.termwise()),
        sample_mean_is_rarely_high.at(space, g, low, high, N, t),
        sample_mean_is_rarely_low.at(space, g, low, high, N, t),
    ]


sample_mean_concentrates.check(
    kv.Proof(add_both_tails),
    kv.Exhaustive(
        space=[frozenset({0, 1}), frozenset({0, 1, 2})],
        g=[kv.CyclicFunction((-1, 1, 1)), kv.CyclicFunction((-1, 0, 2))],
        low=[-1],
        high=[1, 2],
        N=[1, 2, 5],
        t=[Fraction(1, 2), 1, Fraction(3, 2)],
    ),
    kv.FailsWith(rate=3),
)
