"""The Chebyshev constants of (22), and V. A. Markov's inequality as (25) quotes it."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.polynomials import chebyshev, levels, markov_coefficients, markov_constant


@kv.definition(notation=r"|T_{#1}^{(#2)}(0)|")
def compute_chebyshev_derivative(m: kv.Natural, k: kv.Natural) -> Fraction:
    """|T_m⁽ᵏ⁾(0)| for k ≤ m of the parity of m, from the equation (1 − t²)T″ − tT′ + m²T = 0."""
    factors = kv.product_over(kv.IntegerInterval(1, k // 2), lambda j: m**2 - (k - 2 * j) ** 2)
    return kv.power(m, k % 2) * factors  # type: ignore[no-any-return]


def compute_markov_constant(d: int, level: int) -> Any:
    """The factor on the right of (22)."""
    return kv.ratio(
        compute_chebyshev_derivative(kv.if_then_else((d - level) % 2 == 0, d, d - 1), level),
        kv.factorial(level),
    )


@kv.claim("ei/eq-22/constants")
def constants_are_chebyshev_coefficients(
    d: kv.PositiveInt, level: kv.PositiveInt, *, extra_degree: int = 0
) -> kv.Statement:
    r"""The constants that Chebyshev's differential equation gives for (22) are those of the
    polynomials $T_{m+1} = 2tT_m - T_{m-1}$."""
    return kv.given(low_level=level <= d).then(
        lambda: compute_markov_constant(d + extra_degree, level) == markov_constant(d, level)
    )


constants_are_chebyshev_coefficients.check(
    kv.Exhaustive(d=kv.by_effort(range(1, 13), range(1, 41)), level=levels),
    kv.FailsWith(extra_degree=1),
)


def is_bounded_on_interval(d: int, c: Callable[[Any], Any], M: kv.Number) -> kv.Formula:
    """The polynomial with the coefficients c(0), ..., c(d) lies within ±`M` on [−1, 1]."""
    return kv.for_all(
        Fraction,
        lambda t: kv.implies(
            abs(t) <= 1,
            abs(kv.sum_over(kv.IntegerInterval(0, d), lambda k: c(k) * kv.power(t, k))) <= M,
        ),
    )


@kv.claim("ei/eq-25/markov", uses=[constants_are_chebyshev_coefficients, markov_coefficients])
def markov_bounds_coefficients(
    d: kv.PositiveInt, level: kv.PositiveInt, c: Callable[[int], Fraction], M: Fraction
) -> kv.Statement:
    r"""If $|\sum_{k=0}^d c_k t^k| \le M$ on $[-1, 1]$ and $1 \le \ell \le d$, then
    $|c_\ell| \le M\,|T^{(\ell)}(0)|/\ell!$, where $T$ is $T_d$ if $d - \ell$ is even and $T_{d-1}$
    if it is odd."""
    return kv.given(low_level=level <= d).then(
        lambda: kv.any_of(
            abs(c(level)) <= compute_markov_constant(d, level) * M,
            kv.logical_not(is_bounded_on_interval(d, c, M)),
        )
    )


markov_bounds_coefficients.published_as(
    "V. A. Markov (1892); Borwein and Erdélyi, Polynomials and Polynomial Inequalities"
).check(
    kv.Exhaustive(
        d=[1, 2, 3],
        level=levels,
        c=kv.described(
            "the Chebyshev polynomial of degree d",
            lambda d: [kv.CyclicFunction(tuple(chebyshev(d)))],
        ),
        M=[Fraction(99, 100), 1],
    ),
    kv.Search(d=range(1, 6), level=levels, cases=kv.by_effort(20, 200)),
)


@kv.claim("ei/eq-26/chebyshev-derivatives")
def chebyshev_derivatives_are_small(m: kv.Natural, k: kv.Natural) -> kv.Statement:
    r"""For $k \le m$ of the parity of $m$, $|T_m^{(k)}(0)| \le m^k$."""
    return kv.given(low_order=k <= m).then(
        kv.at_most(compute_chebyshev_derivative(m, k), kv.power(m, k))
    )


def bound_each_factor(m: int, k: int) -> kv.Reasons:
    indices = kv.IntegerInterval(1, k // 2)

    def get_factor(j: int) -> int:
        return m**2 - (k - 2 * j) ** 2

    def bound_factor(j: int) -> kv.Formula:
        return kv.all_of(get_factor(j) >= 0, get_factor(j) <= m**2).because(
            k - 2 * j >= 0, k - 2 * j <= m
        )

    factors, odd_factor = kv.product_over(indices, get_factor), kv.power(m, k % 2)
    return [
        kv.all_of(k % 2 >= 0, k // 2 >= 0),
        kv.for_all(indices, bound_factor),
        kv.chain(factors)
        .at_most(
            kv.product_over(indices, lambda j: m**2),
            by=kv.cite_axiom("product_monotone", S=indices, f=get_factor, g=lambda j: m**2),
        )
        .equals(kv.power(m**2, k // 2), by=kv.size_of(indices) == k // 2)
        .equals(kv.power(m, 2 * (k // 2)), by=kv.cite_axiom("power_of_power", a=m, p=2, q=k // 2)),
        kv.chain(compute_chebyshev_derivative(m, k))
        .equals(odd_factor * factors, by=kv.unfold_definitions(compute_chebyshev_derivative))
        .at_most(odd_factor * kv.power(m, 2 * (k // 2)), by=kv.at_least(odd_factor, 0))
        .equals(kv.power(m, k), by=kv.cite_axiom("power_add", a=m, p=k % 2, q=2 * (k // 2))),
    ]


chebyshev_derivatives_are_small.check(
    kv.Proof(bound_each_factor),
    kv.Exhaustive(m=range(6), k=range(7)),
    kv.FailsIfStrict(),
    kv.FailsWithout("low_order"),
)
