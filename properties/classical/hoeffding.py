"""Hoeffding's inequality, by Chernoff's method."""

from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from .cases import INDEX_SETS, WEIGHTS
from .hoeffding_lemma import bounded_variable_is_subgaussian
from .independence import (
    are_weights,
    build_product_weight,
    mean_of_product_factors,
    product_is_weight,
)

SIGNS = kv.CyclicFunction((-1, 1))


@kv.claim("classical/hoeffding/indicator")
def indicator_is_below_exponential(y: Fraction, t: Fraction, u: kv.Positive) -> kv.Statement:
    r"""For $u > 0$, $1[y \ge t] \le e^{-ut} e^{uy}$."""
    indicator: kv.Number = kv.if_then_else(y >= t, 1, 0)
    return kv.at_most(indicator, kv.exp(-u * t) * kv.exp(u * y))


indicator_is_below_exponential.check(kv.Proof(lambda y, t: kv.cases(y >= t)))


@kv.claim(
    "classical/hoeffding",
    uses=[
        indicator_is_below_exponential,
        bounded_variable_is_subgaussian,
        mean_of_product_factors,
        product_is_weight,
    ],
)
def hoeffding[I, X](
    indices: Set[I],
    space: Set[X],
    w: Callable[[I, X], kv.Number],
    f: Callable[[I, X], kv.Number],
    low: Callable[[I], kv.Number],
    high: Callable[[I], kv.Number],
    t: kv.Positive,
    *,
    rate: kv.Number = 2,
) -> kv.Statement:
    r"""For independent $x_i$ and $f_i$ into $[a_i, b_i]$, $\sum_i (f_i(x_i) - E[f_i]) \ge t$ with
    probability at most $\exp(-2t^2/\sum_i (b_i - a_i)^2)$."""

    def is_far(s: Mapping[I, X]) -> kv.Formula:
        deviation: kv.Number = kv.sum_over(
            indices, lambda i: f(i, s[i]) - _compute_mean(space, w, f, i)
        )
        return kv.at_least(deviation, t)

    return kv.given(
        not_empty=kv.size_of(indices) > 0,
        weights=are_weights(indices, space, w),
        intervals=kv.for_all(indices, lambda i: low(i) < high(i)),
        bounded=kv.for_all(
            indices, lambda i: kv.for_all(space, lambda x: [low(i) <= f(i, x), f(i, x) <= high(i)])
        ),
    ).then(
        lambda: (
            kv.probability_over(
                kv.FunctionSpace(indices, space), is_far, weight=build_product_weight(indices, w)
            )
            <= kv.exp(-rate * t**2 / kv.sum_over(indices, lambda i: (high(i) - low(i)) ** 2))
        )
    )


def _compute_mean(space: Set[Any], w: Any, f: Any, i: Any) -> Any:
    return kv.mean_over(space, lambda x: f(i, x), weight=lambda x: w(i, x))


def apply_chernoff_method(
    indices: Set[Any], space: Set[Any], w: Any, f: Any, low: Any, high: Any, u: Any, t: Any
) -> kv.Reasons:
    draws, weight = kv.FunctionSpace(indices, space), build_product_weight(indices, w)
    spread = kv.sum_over(indices, lambda i: (high(i) - low(i)) ** 2)
    shift = kv.exp(-u * t)

    def center(i: Any, x: Any) -> Any:
        return f(i, x) - _compute_mean(space, w, f, i)

    def get_deviation(s: Any) -> Any:
        return kv.sum_over(indices, lambda i: center(i, s[i]))

    def get_factor(i: Any, x: Any) -> Any:
        return kv.exp(u * center(i, x))

    def get_exponent(i: Any) -> Any:
        return u**2 * (high(i) - low(i)) ** 2 / 8

    product = build_product_weight(indices, get_factor)

    def bound_indicator(s: Any) -> kv.Reasons:
        return [
            indicator_is_below_exponential.at(get_deviation(s), t, u),
            kv.cite_axiom("sum_scale", S=indices, c=u, f=lambda i: center(i, s[i])),
            kv.cite_axiom("exp_sum", S=indices, f=lambda i: u * center(i, s[i])),
        ]

    def apply_lemma(i: Any) -> kv.Reasons:
        return bounded_variable_is_subgaussian.at(
            space,
            lambda x: w(i, x),
            lambda x: f(i, x),
            low(i),
            high(i),
            _compute_mean(space, w, f, i),
            u,
        )

    moments = kv.product_over(indices, lambda i: _compute_mean(space, w, get_factor, i))
    return [
        product_is_weight.at(indices, space, w),
        kv.chain(moments)
        .at_most(
            kv.product_over(indices, lambda i: kv.exp(get_exponent(i))), by=kv.termwise(apply_lemma)
        )
        .equals(
            kv.exp(kv.sum_over(indices, get_exponent)),
            by=kv.cite_axiom("exp_sum", S=indices, f=get_exponent),
        )
        .equals(
            kv.exp(u**2 * spread / 8),
            by=kv.equal(kv.sum_over(indices, get_exponent), u**2 * spread / 8).because(
                kv.termwise()
            ),
        ),
        kv.chain(kv.probability_over(draws, lambda s: get_deviation(s) >= t, weight=weight))
        .at_most(
            shift * kv.mean_over(draws, product, weight=weight), by=kv.termwise(bound_indicator)
        )
        .equals(shift * moments, by=mean_of_product_factors.at(indices, space, w, get_factor))
        .at_most(shift * kv.exp(u**2 * spread / 8))
        .equals(kv.exp(-2 * t**2 / spread), by=kv.rewrite_goal(u == 4 * t / spread)),
    ]


def choose_optimal_rate(
    indices: Set[Any], space: Set[Any], w: Any, f: Any, low: Any, high: Any, t: Any
) -> kv.Reasons:
    spread = kv.sum_over(indices, lambda i: (high(i) - low(i)) ** 2)
    optimum = 4 * t / spread
    return [
        (spread > 0).because(kv.termwise()),
        kv.obtain_witness(
            kv.exists(kv.Positive, lambda u: u == optimum).because(kv.use_witness(optimum)),
            lambda u: apply_chernoff_method(indices, space, w, f, low, high, u, t),
        ),
    ]


hoeffding.check(
    kv.Proof(choose_optimal_rate),
    kv.Exhaustive(
        indices=INDEX_SETS,
        space=[frozenset({0, 1})],
        w=WEIGHTS,
        f=[SIGNS],
        low=[kv.CyclicFunction((-1,))],
        high=[kv.CyclicFunction((0,)), kv.CyclicFunction((1,))],
        t=[1, 2],
    ),
    kv.FailsWith(rate=3),
    kv.FailsWithout("bounded"),
)
