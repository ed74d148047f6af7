"""Theorem 2, equations (7) to (10) and (20): the estimates are accurate with probability 1 - δ."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import (
    CubeMap,
    Point,
    Subset,
    character_is_sign,
    compute_character,
    compute_coefficient,
    get_cube,
    get_indices,
    get_subsets,
)
from ...classical.sample_means import sample_mean_concentrates
from ..definitions import (
    AtLeastOne,
    Points,
    compute_accuracy,
    compute_deviation,
    compute_sample_bound,
    estimate_coefficient,
    get_samples,
    get_small_sets,
    is_bounded,
    is_good_event,
    label_points,
)


@kv.claim("ei/theorem-2/one-estimate", uses=[sample_mean_concentrates, character_is_sign])
def one_estimate_is_close(
    n: kv.Natural, N: kv.PositiveInt, b: kv.Positive, f: CubeMap, S: Subset
) -> kv.Statement:
    r"""(9): $P[|\alpha_S - \hat f(S)| > b] \le 2 e^{-N b^2/2}$."""
    return kv.given(subset=kv.is_member(S, get_subsets(n)), bounded=is_bounded(n, f)).then(
        lambda: (
            kv.probability_over(get_samples(n, N), lambda X: compute_deviation(n, N, f, X, S) > b)
            <= 2 * kv.exp(kv.ratio(-N * b**2, 2))
        )
    )


def apply_hoeffding(n: int, N: int, b: kv.Number, f: CubeMap, S: Subset) -> kv.Reasons:
    def get_term(x: Point) -> Fraction:
        return f(x) * compute_character(S, x)

    def get_average(X: Points) -> Any:
        return kv.mean_over(get_indices(N), lambda j: get_term(X[j]))

    mean = kv.mean_over(get_cube(n), get_term)
    return [
        kv.for_all(
            get_cube(n),
            lambda x: kv.at_most(abs(get_term(x)), 1).because(character_is_sign.at(n, S, x)),
        ),
        kv.chain(
            kv.probability_over(get_samples(n, N), lambda X: compute_deviation(n, N, f, X, S) > b)
        )
        .at_most(
            kv.probability_over(get_samples(n, N), lambda X: abs(get_average(X) - mean) >= b),
            by=kv.termwise(
                lambda X: kv.unfold_definitions(
                    estimate_coefficient, label_points, compute_coefficient
                )
            ),
        )
        .at_most(
            2 * kv.exp(kv.ratio(-N * b**2, 2)),
            by=sample_mean_concentrates.at(get_cube(n), get_term, -1, 1, N, b),
        ),
    ]


one_estimate_is_close.check(kv.Proof(apply_hoeffding))


@kv.claim("ei/theorem-2/all-estimates", uses=[one_estimate_is_close])
def all_estimates_are_close(
    n: kv.Natural, d: kv.Natural, N: kv.PositiveInt, b: kv.Positive, f: CubeMap
) -> kv.Statement:
    r"""(10): $P[G_b] \ge 1 - 2 e^{-N b^2/2} \, \#\{S : |S| \le d\}$."""
    return kv.given(bounded=is_bounded(n, f)).then(
        kv.probability_over(get_samples(n, N), lambda X: is_good_event(n, d, N, b, f, X))
        >= 1 - 2 * kv.exp(kv.ratio(-N * b**2, 2)) * kv.size_of(get_small_sets(n, d))
    )


def apply_union_bound(n: int, d: int, N: int, b: kv.Number, f: CubeMap) -> kv.Reasons:
    samples, small_sets = get_samples(n, N), get_small_sets(n, d)

    def is_far(X: Points, S: Subset) -> kv.Conclusion:
        return compute_deviation(n, N, f, X, S) > b

    return (
        kv.chain(1 - kv.probability_over(samples, lambda X: is_good_event(n, d, N, b, f, X)))
        .at_most(
            kv.mean_over(samples, lambda X: kv.count_where(small_sets, lambda S: is_far(X, S))),
            by=kv.termwise(
                lambda X: kv.cite_axiom(
                    "sum_member", S=small_sets, f=lambda S: kv.if_then_else(is_far(X, S), 1, 0)
                )
            ),
        )
        .equals(
            kv.sum_over(small_sets, lambda S: kv.probability_over(samples, lambda X: is_far(X, S)))
        )
        .at_most(
            2 * kv.exp(kv.ratio(-N * b**2, 2)) * kv.size_of(small_sets),
            by=kv.termwise(lambda S: one_estimate_is_close.at(n, N, b, f, S)),
        )
    )


all_estimates_are_close.check(kv.Proof(apply_union_bound))


@kv.claim("ei/theorem-2/small-sets")
def small_sets_are_few(
    n: kv.PositiveInt, d: kv.Natural, *, factor: kv.Number = kv.E
) -> kv.Statement:
    r"""At most $e n^d$ subsets of $n$ coordinates have size at most $d$."""
    return kv.size_of(get_small_sets(n, d)) <= factor * kv.power(n, d)


def weight_sets_by_size(n: int, d: int) -> kv.Reasons:
    coordinates, t = get_indices(n), kv.ratio(1, n)

    def get_weight(S: Subset) -> Any:
        return kv.product_over(coordinates, lambda i: kv.if_then_else(kv.is_member(i, S), t, 1))

    def evaluate_weight(S: Subset) -> kv.Reasons:
        return [
            kv.filter_set(coordinates, lambda i: kv.is_member(i, S)) == S,
            kv.equal(get_weight(S), kv.power(t, kv.size_of(S))).because(
                kv.cite_axiom(
                    "product_filter", S=coordinates, P=lambda i: kv.is_member(i, S), f=lambda i: t
                ),
                kv.cite_axiom("product_constant", S=S, c=t),
                kv.filter_set(coordinates, lambda i: kv.is_member(i, S)) == S,
            ),
            kv.power(n, d) * get_weight(S) == kv.power(n, d - kv.size_of(S)),
            kv.cases(kv.size_of(S) <= d, kv.power(n, d - kv.size_of(S)) >= 1),
        ]

    total = kv.sum_over(get_subsets(n), get_weight)
    return [
        kv.chain(total)
        .equals(
            kv.product_over(coordinates, lambda i: t + 1),
            by=kv.cite_axiom("product_of_binomials", S=coordinates, f=lambda i: t, g=lambda i: 1),
        )
        .equals(kv.power(t + 1, n))
        .at_most(kv.E),
        kv.at_most(kv.size_of(get_small_sets(n, d)), kv.power(n, d) * total).because(
            kv.termwise(evaluate_weight)
        ),
    ]


small_sets_are_few.check(kv.Proof(weight_sets_by_size), kv.FailsWith(factor=1))


@kv.claim("ei/theorem-2/enough-examples")
def bound_gives_confidence(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    B: AtLeastOne,
    N: kv.PositiveInt,
) -> kv.Statement:
    r"""(7) and (20): for $n \ge 2$, (6) gives $2 e^{-N b^2/2} \cdot e n^d \le \delta$."""
    b = compute_accuracy(d, eps, B)
    return kv.given(two_variables=n >= 2, eq_6=compute_sample_bound(n, d, eps, delta, B) <= N).then(
        2 * kv.exp(kv.ratio(-N * b**2, 2)) * (kv.E * kv.power(n, d)) <= delta
    )


def take_logarithms(
    n: int, d: int, eps: kv.Number, delta: kv.Number, B: kv.Number, N: int
) -> kv.Reasons:
    b, L = compute_accuracy(d, eps, B), kv.log(kv.ratio(n, delta))
    return [
        kv.log(n) - kv.log(delta) == L,
        kv.log(n) >= kv.log(2),
        kv.log(delta) < 0,
        kv.chain(N * b**2)
        .at_least(compute_sample_bound(n, d, eps, delta, B) * b**2)
        .equals(kv.exp(3) * d * L)
        .at_least(10 * d * L)
        .at_least(2 * (kv.log(2) + 1 + d * kv.log(n) - kv.log(delta))),
    ]


bound_gives_confidence.check(kv.Proof(take_logarithms), kv.FailsWithout("eq_6"))
