"""Theorem 2, equations (12) to (19): accurate estimates give a small squared error."""

from fractions import Fraction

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
    compute_bh_exponent,
    compute_bh_norm,
    compute_squared_accuracy,
    compute_threshold,
    compute_thresholding_error,
    estimate_coefficient,
    get_samples,
    has_degree_at_most,
    is_good_event,
    label_points,
    predict_by_thresholding,
    threshold_coefficient,
)


def compute_error_factor(d: int, a: kv.Number, b: kv.Number) -> kv.Number:
    """The bracket at the end of (16)."""
    return kv.power(a - b, -compute_bh_exponent(d)) * b**2 + kv.power(a + b, kv.ratio(2, d + 1))


@kv.claim("ei/theorem-2/kept-term")
def kept_term_is_accurate(
    estimate: Fraction, c: Fraction, a: kv.Positive, b: kv.Positive, p: kv.Positive
) -> kv.Statement:
    r"""(13) and (15): if $|\alpha - c| \le b < a \le |\alpha|$, then
    $(\alpha - c)^2 \le (a-b)^{-p} b^2 |c|^p$."""
    return kv.given(close=abs(estimate - c) <= b, gap=b < a, kept=abs(estimate) >= a).then(
        lambda: (estimate - c) ** 2 <= kv.power(a - b, -p) * b**2 * kv.power(abs(c), p)
    )


kept_term_is_accurate.check(
    kv.Proof(
        lambda estimate, c, a, b, p: [
            abs(c) >= a - b,
            kv.power(abs(c), p) >= kv.power(a - b, p),
            kv.power(a - b, -p) * kv.power(abs(c), p) >= 1,
            (estimate - c) ** 2 <= b**2,
        ]
    ),
    kv.FailsWithout("kept"),
)


@kv.claim("ei/theorem-2/dropped-term")
def dropped_term_is_small(c: Fraction, bound: kv.Positive, d: kv.PositiveInt) -> kv.Statement:
    r"""(12): if $|c| \le t$, then $c^2 \le t^{2/(d+1)} |c|^{2d/(d+1)}$."""
    p = compute_bh_exponent(d)
    return kv.given(small=abs(c) <= bound).then(
        c**2 <= kv.power(bound, kv.ratio(2, d + 1)) * kv.power(abs(c), p)
    )


def split_square(c: Fraction, bound: kv.Number, d: int) -> kv.Reasons:
    p, q = compute_bh_exponent(d), kv.ratio(2, d + 1)
    return [
        kv.power(abs(c), q) <= kv.power(bound, q),
        kv.equal(abs(c) ** 2, kv.power(abs(c), q) * kv.power(abs(c), p)).because(kv.cases(c == 0)),
    ]


dropped_term_is_small.check(kv.Proof(split_square), kv.FailsWithout("small"))


@kv.claim("ei/theorem-2/technical-inequality")
def technical_inequality(D: AtLeastOne, *, exponent: kv.Number = 4) -> kv.Statement:
    r"""(18): $D^{1/D - 1} + (2 + \sqrt D)^{2/D} \le (e^4 D)^{1/D}$ for $D = d + 1 \ge 2$."""
    root = kv.power(D, kv.ratio(1, D))
    return kv.given(large=D >= 2).then(
        kv.ratio(root, D) + kv.power(2 + kv.sqrt(D), kv.ratio(2, D))
        <= root * kv.exp(kv.ratio(exponent, D))
    )


def bound_both_summands(D: kv.Number) -> kv.Reasons:
    root, growth = kv.power(D, kv.ratio(1, D)), kv.exp(kv.ratio(2, D))
    return [
        kv.sqrt(D) >= Fraction(7, 5),
        2 + kv.sqrt(D) <= kv.E * kv.sqrt(D),
        kv.chain(kv.power(2 + kv.sqrt(D), kv.ratio(2, D)))
        .at_most(kv.power(kv.E * kv.sqrt(D), kv.ratio(2, D)))
        .equals(root * growth),
        growth >= 1 + kv.ratio(2, D),
        kv.ratio(1, D) + growth <= kv.exp(kv.ratio(4, D)),
    ]


technical_inequality.check(kv.Proof(bound_both_summands), kv.FailsWith(exponent=1))


@kv.claim("ei/theorem-2/error-factor", uses=[technical_inequality])
def error_factor_is_small(d: kv.PositiveInt, b: kv.Positive) -> kv.Statement:
    r"""(17) and (18): at $a = b(1 + \sqrt{d+1})$ the bracket of (16) is at most
    $(e^4 (d+1) b^2)^{1/(d+1)}$."""
    factor = compute_error_factor(d, compute_threshold(d, b), b)
    return factor <= kv.power(kv.exp(4) * (d + 1) * b**2, kv.ratio(1, d + 1))


def factor_out_accuracy(d: int, b: kv.Number) -> kv.Reasons:
    a, D = compute_threshold(d, b), d + 1
    scale, root = kv.power(b, kv.ratio(2, D)), kv.power(D, kv.ratio(1, D))
    return [
        kv.power(a - b, -compute_bh_exponent(d)) * b**2 == scale * kv.ratio(root, D),
        kv.power(a + b, kv.ratio(2, D)) == scale * kv.power(2 + kv.sqrt(D), kv.ratio(2, D)),
        kv.chain(compute_error_factor(d, a, b))
        .at_most(scale * root * kv.exp(kv.ratio(4, D)), by=technical_inequality.at(D))
        .equals(kv.power(kv.exp(4) * D * b**2, kv.ratio(1, D))),
    ]


error_factor_is_small.check(kv.Proof(factor_out_accuracy))


@kv.claim("ei/theorem-2/chosen-accuracy", uses=[error_factor_is_small])
def chosen_accuracy_suffices(
    d: kv.PositiveInt, eps: kv.OpenUnit, B: AtLeastOne, b: kv.Positive
) -> kv.Statement:
    r"""If $b^2 \le e^{-5} d^{-1} \varepsilon^{d+1} B^{-2d}$, then at $a = b(1 + \sqrt{d+1})$ the
    right side of (16) is below $\varepsilon$."""
    factor = compute_error_factor(d, compute_threshold(d, b), b)
    return kv.given(accurate=b**2 <= compute_squared_accuracy(d, eps, B)).then(
        kv.power(B, compute_bh_exponent(d)) * factor < eps
    )


def substitute_accuracy(d: int, eps: kv.Number, B: kv.Number, b: kv.Number) -> kv.Reasons:
    scale, root = kv.power(B, compute_bh_exponent(d)), kv.ratio(1, d + 1)
    largest = kv.power(kv.exp(4) * (d + 1) * compute_squared_accuracy(d, eps, B), root)
    loss = kv.power(kv.ratio(d + 1, kv.E * d), root)
    return [
        kv.chain(compute_error_factor(d, compute_threshold(d, b), b))
        .at_most(kv.power(kv.exp(4) * (d + 1) * b**2, root), by=error_factor_is_small.at(d, b))
        .at_most(largest),
        kv.chain(scale * largest)
        .equals(eps * loss)
        .less_than(eps, by=[d + 1 < kv.E * d, loss < 1]),
    ]


chosen_accuracy_suffices.check(kv.Proof(substitute_accuracy))


@kv.claim(
    "ei/theorem-2/squared-error",
    uses=[distance_to_polynomial, kept_term_is_accurate, dropped_term_is_small],
)
def good_event_bounds_error(
    n: kv.Natural,
    d: kv.PositiveInt,
    N: kv.PositiveInt,
    a: kv.Positive,
    b: kv.Positive,
    B: AtLeastOne,
    f: CubeMap,
    X: Points,
) -> kv.Statement:
    r"""(16): on the event $G_b$, the squared error of $h_{a,b}$ is at most
    $B^{2d/(d+1)} \big((a-b)^{-2d/(d+1)} b^2 + (a+b)^{2/(d+1)}\big)$."""
    return kv.given(
        gap=b < a,
        points=kv.is_member(X, get_samples(n, N)),
        low_degree=has_degree_at_most(n, f, d),
        eq_5=compute_bh_norm(n, f, d) <= B,
        good=lambda: is_good_event(n, d, N, b, f, X),
    ).then(
        lambda: (
            compute_thresholding_error(n, d, N, a, f, X)
            <= kv.power(B, compute_bh_exponent(d)) * compute_error_factor(d, a, b)
        )
    )


def compare_coefficients(
    n: int, d: int, N: int, a: kv.Number, b: kv.Number, B: kv.Number, f: CubeMap, X: Points
) -> kv.Reasons:
    p, factor, sample = compute_bh_exponent(d), compute_error_factor(d, a, b), label_points(N, f, X)
    mass = kv.sum_over(get_subsets(n), lambda S: kv.power(abs(compute_coefficient(n, f, S)), p))

    def get_output(S: Subset) -> Fraction:
        return threshold_coefficient(d, N, a, sample, S)

    def bound_term(S: Subset) -> kv.Reasons:
        estimate, c = estimate_coefficient(N, sample, S), compute_coefficient(n, f, S)
        return kv.cases(
            kv.all_of(kv.size_of(S) <= d, abs(estimate) >= a),
            [get_output(S) == estimate, kept_term_is_accurate.at(estimate, c, a, b, p)],
            [get_output(S) == 0, dropped_term_is_small.at(c, a + b, d)],
        )

    return [
        kv.at_most(mass, kv.power(B, p)).because(
            mass >= 0, mass == kv.power(compute_bh_norm(n, f, d), p), compute_bh_norm(n, f, d) >= 0
        ),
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
        .at_most(factor * mass, by=kv.termwise(bound_term))
        .at_most(kv.power(B, p) * factor),
    ]


good_event_bounds_error.check(
    kv.Proof(compare_coefficients),
    kv.Exhaustive(
        n=[1],
        d=[1],
        N=[2],
        a=[Fraction(1, 10)],
        b=[Fraction(1, 100)],
        B=[1],
        f=[kv.CyclicFunction((1,))],
        X=lambda n, N: list(get_samples(n, N)),
    ),
    kv.FailsWithout("good"),
)
