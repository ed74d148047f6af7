"""Equations (15) to (17): few sets are kept, and the squared error is small.

`B` is any constant with which the target satisfies (5), such as B_d.
"""

from collections.abc import Callable, Set
from fractions import Fraction
from functools import partial
from typing import Any

import kmono_verify as kv

from ...classical.cube import (
    CubeMap,
    Subset,
    compute_coefficient,
    distance_to_polynomial,
    get_subsets,
)
from ..definitions import (
    AtLeastOne,
    Points,
    Sample,
    compute_bh_exponent,
    compute_bh_norm,
    compute_threshold,
    compute_thresholding_error,
    estimate_coefficient,
    label_points,
    predict_by_thresholding,
    threshold_coefficient,
)
from ..s1_results.theorem_2_error import compute_error_factor, dropped_term_is_small
from ..tables import list_samples, list_small_maps
from .eq_11_to_13 import (
    SMALL_RUNS,
    build_good_run_premises,
    dropped_coefficients_are_small,
    is_kept,
    kept_coefficients_are_large,
)
from .eq_18_to_19 import compute_degree_factor


def sum_over_kept(
    n: int,
    d: int,
    N: int,
    a: kv.Number,
    sample: Sample,
    term: Callable[[Subset], Any],
    *,
    is_complement: bool = False,
) -> Any:
    """The sum over the collection (11), or over all other sets."""

    def is_included(S: Subset) -> kv.Formula:
        return (
            kv.logical_not(is_kept(d, N, a, sample, S))
            if is_complement
            else is_kept(d, N, a, sample, S)
        )

    return kv.sum_over(
        get_subsets(n), lambda S: kv.if_then_else(is_included(S), lambda: term(S), 0)
    )


def compute_mass(n: int, d: int, f: CubeMap, S: Subset) -> Any:
    return kv.power(abs(compute_coefficient(n, f, S)), compute_bh_exponent(d))


@kv.claim("ei/eq-15/total-mass")
def norm_bounds_total_mass(
    n: kv.Natural, d: kv.PositiveInt, B: AtLeastOne, f: CubeMap
) -> kv.Statement:
    r"""If $\|\hat f\|_p \le B$ for $p = 2d/(d+1)$, then $\sum_S |\hat f(S)|^p \le B^p$."""
    return kv.given(eq_5=compute_bh_norm(n, f, d) <= B).then(
        kv.sum_over(get_subsets(n), lambda S: compute_mass(n, d, f, S))
        <= kv.power(B, compute_bh_exponent(d))
    )


def raise_norm(n: int, d: int, f: CubeMap) -> kv.Reasons:
    mass, norm = (
        kv.sum_over(get_subsets(n), lambda S: compute_mass(n, d, f, S)),
        compute_bh_norm(n, f, d),
    )
    return [mass >= 0, mass == kv.power(norm, compute_bh_exponent(d)), norm >= 0]


norm_bounds_total_mass.check(
    kv.Proof(raise_norm),
    kv.Exhaustive(n=[1], d=[1], B=[1], f=list_small_maps),
    kv.FailsWithout("eq_5"),
)


@kv.claim("ei/eq-15/large-terms")
def large_terms_are_few[T](
    members: Set[T],
    is_selected: Callable[[T], bool],
    c: Callable[[T], Fraction],
    t: kv.Positive,
    p: kv.Positive,
) -> kv.Statement:
    r"""If each selected term has $|c| \ge t > 0$, their number is at most $t^{-p} \sum |c|^p$."""
    mass = kv.sum_over(
        members, lambda x: kv.if_then_else(is_selected(x), lambda: kv.power(abs(c(x)), p), 0)
    )
    return kv.given(
        large=kv.for_all(members, lambda x: kv.implies(is_selected(x), abs(c(x)) >= t))
    ).then(kv.count_where(members, is_selected) <= kv.power(t, -p) * mass)


def compare_powers(members: Any, is_selected: Any, c: Any, t: Any, p: Any) -> kv.Reasons:
    mass = kv.sum_over(
        members, lambda x: kv.if_then_else(is_selected(x), lambda: kv.power(abs(c(x)), p), 0)
    )
    return [
        (kv.power(t, p) * kv.count_where(members, is_selected) <= mass).because(
            kv.termwise(
                lambda x: kv.cases(
                    is_selected(x), [abs(c(x)) >= t, kv.power(t, p) <= kv.power(abs(c(x)), p)]
                )
            )
        ),
        kv.power(t, -p) == kv.ratio(1, kv.power(t, p)),
    ]


large_terms_are_few.check(
    kv.Proof(compare_powers),
    kv.Exhaustive(
        members=[frozenset({0})],
        is_selected=[kv.CyclicFunction((True,))],
        c=[kv.CyclicFunction((1,))],
        t=[1, 2],
        p=[1],
    ),
    kv.FailsWithout("large"),
)


@kv.claim(
    "ei/eq-15", uses=[large_terms_are_few, kept_coefficients_are_large, norm_bounds_total_mass]
)
def few_sets_are_kept(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    N: kv.PositiveInt,
    a: kv.Positive,
    b: kv.Positive,
    B: AtLeastOne,
    f: CubeMap,
    X: Points,
) -> kv.Statement:
    r"""On $G_b$, with $p = 2d/(d+1)$, $|\mathscr S_a| \le (a-b)^{-p} \sum_{S \in \mathscr S_a}
    |\hat f(S)|^p \le (a-b)^{-p} \sum_S |\hat f(S)|^p \le (a-b)^{-p} B_d^p$."""
    p, mass = compute_bh_exponent(d), partial(compute_mass, n, d, f)

    def state_links() -> kv.Chain:
        sample, factor = label_points(N, f, X), kv.power(a - b, -p)
        return (
            kv.chain(sum_over_kept(n, d, N, a, sample, lambda S: 1))
            .at_most(factor * sum_over_kept(n, d, N, a, sample, mass))
            .at_most(factor * kv.sum_over(get_subsets(n), lambda S: mass(S)))
            .at_most(factor * kv.power(B, p))
        )

    return kv.given(
        **build_good_run_premises(n, d, N, a, b, f, X), eq_5=compute_bh_norm(n, f, d) <= B
    ).then(state_links)


def bound_each_kept_set(
    n: int, d: int, N: int, a: Any, b: Any, B: Any, f: CubeMap, X: Points
) -> kv.Reasons:
    p, mass, sample = compute_bh_exponent(d), partial(compute_mass, n, d, f), label_points(N, f, X)
    kept, factor = sum_over_kept(n, d, N, a, sample, mass), kv.power(a - b, -p)

    def is_selected(S: Subset) -> kv.Formula:
        return is_kept(d, N, a, sample, S)

    def bound_coefficient(S: Subset) -> kv.Formula:
        return kv.implies(is_selected(S), abs(compute_coefficient(n, f, S)) >= a - b).because(
            kv.cases(is_selected(S), kept_coefficients_are_large.at(n, d, N, a, b, f, X, S))
        )

    return [
        factor > 0,
        (kept <= kv.sum_over(get_subsets(n), lambda S: mass(S))).because(
            kv.termwise(lambda S: mass(S) >= 0)
        ),
        norm_bounds_total_mass.at(n, d, B, f),
        kv.for_all(get_subsets(n), bound_coefficient),
        large_terms_are_few.at(
            get_subsets(n), is_selected, lambda S: compute_coefficient(n, f, S), a - b, p
        ),
    ]


few_sets_are_kept.check(
    kv.Proof(bound_each_kept_set), kv.Exhaustive(**SMALL_RUNS, B=[1]), kv.FailsWithout("good")
)


@kv.claim("ei/eq-16")
def error_is_bounded(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    N: kv.PositiveInt,
    a: kv.Positive,
    b: kv.Positive,
    B: AtLeastOne,
    f: CubeMap,
    X: Points,
    *,
    is_strict_in_middle: bool = False,
) -> kv.Statement:
    r"""On $G_b$, with $p = 2d/(d+1)$, $\|h_{a,b} - f\|_2^2 = \sum_{S \in \mathscr S_a}
    |\alpha_S - \hat f(S)|^2 + \sum_{S \notin \mathscr S_a} |\hat f(S)|^2 \le |\mathscr S_a| b^2 +
    (a+b)^{2/(d+1)} \sum_{S \notin \mathscr S_a} |\hat f(S)|^p <
    B_d^p \big((a-b)^{-p} b^2 + (a+b)^{2/(d+1)}\big)$."""

    def state_links() -> kv.Chain:
        split = kv.chain(compute_thresholding_error(n, d, N, a, f, X)).equals(
            split_error(n, d, N, a, f, X)
        )
        middle = compute_middle_term(n, d, N, a, b, f, X)
        bound = kv.power(B, compute_bh_exponent(d)) * compute_error_factor(d, a, b)
        if is_strict_in_middle:
            return split.less_than(middle).at_most(bound)
        return split.at_most(middle).less_than(bound)

    return kv.given(
        **build_good_run_premises(n, d, N, a, b, f, X), eq_5=compute_bh_norm(n, f, d) <= B
    ).then(state_links)


def split_error(n: int, d: int, N: int, a: Any, f: CubeMap, X: Points) -> Any:
    sample = label_points(N, f, X)
    kept = sum_over_kept(
        n,
        d,
        N,
        a,
        sample,
        lambda S: (estimate_coefficient(N, sample, S) - compute_coefficient(n, f, S)) ** 2,
    )
    return kept + sum_over_kept(
        n, d, N, a, sample, lambda S: compute_coefficient(n, f, S) ** 2, is_complement=True
    )


def compute_middle_term(n: int, d: int, N: int, a: Any, b: Any, f: CubeMap, X: Points) -> Any:
    sample = label_points(N, f, X)
    dropped_mass = sum_over_kept(
        n, d, N, a, sample, partial(compute_mass, n, d, f), is_complement=True
    )
    return (
        sum_over_kept(n, d, N, a, sample, lambda S: 1) * b**2
        + kv.power(a + b, kv.ratio(2, d + 1)) * dropped_mass
    )


@kv.claim("ei/eq-16/strictness")
def shared_mass_is_strictly_less(
    x: kv.NonNegative, y: kv.NonNegative, M: kv.Positive, u: kv.Positive, v: kv.Positive
) -> kv.Statement:
    r"""If $x, y \ge 0$ and $x + y \le M$, then $ux + vy < M(u + v)$ for $M, u, v > 0$."""
    return kv.given(shared=x + y <= M).then(u * x + v * y < M * (u + v))


shared_mass_is_strictly_less.check(
    kv.Proof(), kv.Exhaustive(x=[0, 1], y=[0, 1], M=[1], u=[1], v=[2]), kv.FailsWithout("shared")
)


def split_by_membership(
    n: int, d: int, N: int, a: Any, b: Any, B: Any, f: CubeMap, X: Points
) -> kv.Reasons:
    sample, p, mass = label_points(N, f, X), compute_bh_exponent(d), partial(compute_mass, n, d, f)
    kept, dropped = (
        sum_over_kept(n, d, N, a, sample, mass),
        sum_over_kept(n, d, N, a, sample, mass, is_complement=True),
    )
    u, v = kv.power(a - b, -p) * b**2, kv.power(a + b, kv.ratio(2, d + 1))

    def get_output(S: Subset) -> Any:
        return threshold_coefficient(d, N, a, sample, S)

    def evaluate_output(S: Subset) -> kv.Reasons:
        return kv.cases(
            is_kept(d, N, a, sample, S),
            get_output(S) == estimate_coefficient(N, sample, S),
            get_output(S) == 0,
        )

    def bound_term(S: Subset) -> kv.Reasons:
        c = compute_coefficient(n, f, S)
        return kv.cases(
            is_kept(d, N, a, sample, S),
            abs(estimate_coefficient(N, sample, S) - c) <= b,
            [
                dropped_coefficients_are_small.at(n, d, N, a, b, f, X, S),
                dropped_term_is_small.at(c, a + b, d),
            ],
        )

    return (
        kv.chain(compute_thresholding_error(n, d, N, a, f, X))
        .equals(
            kv.sum_over(
                get_subsets(n), lambda S: (get_output(S) - compute_coefficient(n, f, S)) ** 2
            ),
            by=[
                distance_to_polynomial.at(n, f, get_output),
                kv.unfold_definitions(predict_by_thresholding),
            ],
        )
        .equals(split_error(n, d, N, a, f, X), by=kv.termwise(evaluate_output))
        .at_most(compute_middle_term(n, d, N, a, b, f, X), by=kv.termwise(bound_term))
        .at_most(u * kept + v * dropped, by=few_sets_are_kept.at(n, d, N, a, b, B, f, X))
        .less_than(
            kv.power(B, p) * compute_error_factor(d, a, b),
            by=[
                (kept + dropped == kv.sum_over(get_subsets(n), lambda S: mass(S))).because(
                    kv.termwise()
                ),
                (kept >= 0).because(kv.termwise()),
                (dropped >= 0).because(kv.termwise()),
                norm_bounds_total_mass.at(n, d, B, f),
                shared_mass_is_strictly_less.at(kept, dropped, kv.power(B, p), u, v),
            ],
        )
    )


error_is_bounded.variant(
    "as-printed", r"(16) with $<$ in the middle and $\le$ at the end.", is_strict_in_middle=True
).check(kv.Exhaustive(**SMALL_RUNS, B=[1])).erratum(
    "remark",
    r"The strict inequality reads $0 < 0$ for $f = 0$.",
    survives="The error is strictly below the right side of (16), which is all that (17) needs.",
    repair=error_is_bounded,
)

error_is_bounded.check(
    kv.Proof(
        split_by_membership,
        uses=[
            distance_to_polynomial,
            dropped_coefficients_are_small,
            dropped_term_is_small,
            few_sets_are_kept,
            norm_bounds_total_mass,
            shared_mass_is_strictly_less,
        ],
    ),
    kv.Exhaustive(**SMALL_RUNS, B=[1]),
    kv.FailsWithout("good"),
)


@kv.claim("ei/eq-17", uses=[error_is_bounded])
def error_at_the_chosen_threshold(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    N: kv.PositiveInt,
    b: kv.Positive,
    B: AtLeastOne,
    f: CubeMap,
    X: Points,
) -> kv.Statement:
    r"""On $G_b$, at $a = b(1+\sqrt{d+1})$, $\|h_{a,b} - f\|_2^2 <
    B_d^{2d/(d+1)} b^{2/(d+1)} \big((d+1)^{-d/(d+1)} + (2+\sqrt{d+1})^{2/(d+1)}\big)$."""
    a = compute_threshold(d, b)
    return kv.given(
        **build_good_run_premises(n, d, N, a, b, f, X), eq_5=compute_bh_norm(n, f, d) <= B
    ).then(
        lambda: (
            compute_thresholding_error(n, d, N, a, f, X)
            < kv.power(B, compute_bh_exponent(d))
            * kv.power(b, kv.ratio(2, d + 1))
            * compute_degree_factor(d)
        )
    )


def substitute_threshold(
    n: int, d: int, N: int, b: Any, B: Any, f: CubeMap, X: Points
) -> kv.Reasons:
    a, scale = compute_threshold(d, b), kv.power(B, compute_bh_exponent(d))
    return [
        compute_error_factor(d, a, b) == kv.power(b, kv.ratio(2, d + 1)) * compute_degree_factor(d),
        (
            compute_thresholding_error(n, d, N, a, f, X) < scale * compute_error_factor(d, a, b)
        ).because(error_is_bounded.at(n, d, N, a, b, B, f, X)),
    ]


error_at_the_chosen_threshold.check(
    kv.Proof(substitute_threshold),
    kv.Exhaustive(
        n=[1], d=[1], N=[2], b=[Fraction(1, 10)], B=[1], f=list_small_maps, X=list_samples
    ),
    kv.FailsWithout("good"),
)
