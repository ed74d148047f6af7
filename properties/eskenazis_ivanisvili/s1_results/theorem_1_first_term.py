"""The first term of (3), from Theorem 2 and the growth of the Bohnenblust–Hille constants."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...common import HALF
from ..definitions import compute_sample_bound
from ..function_classes import are_polynomials_learnable
from .eq_5 import compute_bh_estimate
from .theorem_2 import every_bounded_function_is_learned, satisfies_bohnenblust_hille


def compute_clamped_log(x: kv.Number) -> kv.Number:
    return kv.maximum(1, kv.log(x))


def compute_first_term(
    d: int,
    eps: kv.Number,
    C: kv.Number,
    logarithm: Callable[[kv.Number], kv.Number] = compute_clamped_log,
) -> kv.Number:
    return kv.ratio(kv.exp(C * d * kv.sqrt(d) * kv.sqrt(logarithm(d))), kv.power(eps, d + 1))


@kv.claim("ei/theorem-1/first-term/constants")
def constants_are_absorbed(
    d: kv.PositiveInt, eps: kv.OpenUnit, kappa: kv.Positive, *, extra: kv.Number = 8
) -> kv.Statement:
    r"""With $B = \exp(\kappa\sqrt{d\ln d})$, the factor $e^8d^2B^{2d}/\varepsilon^{d+1}$ of (6) is
    at most the first term of (3) at $C = 2\kappa + 8$."""
    factor = kv.ratio(kv.exp(8) * d**2, kv.power(eps, d + 1)) * kv.power(
        compute_bh_estimate(d, kappa), 2 * d
    )
    return factor <= compute_first_term(d, eps, 2 * kappa + extra)


def compare_exponents(d: int, kappa: Any) -> kv.Reasons:
    root, clamped = kv.sqrt(d * kv.log(d)), kv.sqrt(d) * kv.sqrt(compute_clamped_log(d))
    return [
        kv.log(d) >= 0,
        kv.chain(root).at_most(kv.sqrt(d * compute_clamped_log(d))).equals(clamped),
        (kv.at_least(clamped, 1)).because(kv.sqrt(d) >= 1, kv.sqrt(compute_clamped_log(d)) >= 1),
        kv.chain(kv.exp(8) * d**2 * kv.power(compute_bh_estimate(d, kappa), 2 * d))
        .equals(kv.exp(8 + 2 * kv.log(d) + 2 * d * kappa * root))
        .at_most(
            kv.exp((2 * kappa + 8) * d * clamped),
            by=[
                8 + 2 * kv.log(d) <= 8 * d,
                d <= d * clamped,
                d * kappa * root <= d * kappa * clamped,
            ],
        ),
    ]


constants_are_absorbed.check(
    kv.Proof(compare_exponents),
    kv.Exhaustive(d=[1, 2, 50], eps=[Fraction(1, 2)], kappa=[Fraction(1, 100), 2]),
    kv.FailsWith(extra=Fraction(79, 10)),
)


@kv.claim(
    "ei/theorem-1/first-term", uses=[every_bounded_function_is_learned, constants_are_absorbed]
)
def first_term_suffices(
    kappa: kv.Positive,
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    N: kv.PositiveInt,
) -> kv.Statement:
    r"""If (5) holds on $\{-1,1\}^n$ with the constant $\exp(\kappa\sqrt{d\ln d})$, then
    $N \ge \exp(Cd^{3/2}\sqrt{\log d})\,\varepsilon^{-d-1}\ln(n/\delta)$ queries suffice, with
    $C = 2\kappa + 8$. This is the bound of the abstract."""
    return kv.given(
        within=d <= n,
        enough=compute_first_term(d, eps, 2 * kappa + 8) * kv.log(kv.ratio(n, delta)) <= N,
    ).then(
        kv.implies(
            satisfies_bohnenblust_hille(n, d, compute_bh_estimate(d, kappa)),
            are_polynomials_learnable(n, d, N, eps, delta),
        )
    )


def apply_theorem_2(
    kappa: kv.Number, n: int, d: int, eps: kv.Number, delta: kv.Number, N: int
) -> kv.Reasons:
    B = compute_bh_estimate(d, kappa)
    return [
        (kv.at_least(B, 1)).because(kv.log(d) >= 0),
        (kv.at_most(compute_sample_bound(n, d, eps, delta, B), N)).because(
            kv.log(kv.ratio(n, delta)) >= 0, constants_are_absorbed.at(d, eps, kappa)
        ),
        every_bounded_function_is_learned.at(n, d, eps, delta, B, N),
    ]


first_term_suffices.check(
    kv.Proof(apply_theorem_2),
    kv.Exhaustive(kappa=[1], n=[1], d=[1], eps=[HALF], delta=[HALF], N=[10**5]),
)
