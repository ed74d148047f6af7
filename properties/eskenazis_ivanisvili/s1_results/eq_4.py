"""Equation (4): the Bohnenblust–Hille inequality for real and complex polynomials."""

from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import get_indices
from ..definitions import compute_bh_exponent

Complex = tuple[Fraction, Fraction]  # the real and the imaginary part
MultiIndex = Mapping[kv.Number, int]
ComplexPoint = Mapping[kv.Number, Complex]
CoefficientMap = Callable[[MultiIndex], Complex]


@kv.definition(notation=r"#1 \cdot #2^{#3}")
def multiply_by_power(w: Complex, z: Complex, k: kv.Natural) -> Complex:
    rotated = (w[0] * z[0] - w[1] * z[1], w[0] * z[1] + w[1] * z[0])
    return kv.if_then_else(k == 0, w, lambda: multiply_by_power(rotated, z, k - 1))  # type: ignore[no-any-return]


@kv.definition(notation=r"#1 \cdot #2^{#3}")
def multiply_by_monomial(w: Complex, x: ComplexPoint, alpha: MultiIndex, n: kv.Natural) -> Complex:
    return kv.if_then_else(  # type: ignore[no-any-return]
        n == 0,
        w,
        lambda: multiply_by_monomial(multiply_by_power(w, x[n - 1], alpha[n - 1]), x, alpha, n - 1),
    )


def compute_modulus(z: Complex) -> kv.Number:
    return kv.sqrt(z[0] ** 2 + z[1] ** 2)


def is_polynomial_bh_constant(is_complex: Any, d: int, B: kv.Number) -> kv.Formula:
    """(4) holds with the constant `B`, over the complex numbers or else over the reals."""

    def is_scalar(z: Complex) -> kv.Formula:
        return kv.any_of(is_complex, z[1] == 0)

    def holds_for(n: int, c: CoefficientMap, M: kv.Number) -> kv.Formula:
        indices: Set[Any] = kv.filter_set(
            kv.CartesianPower(kv.IntegerInterval(0, d), n),
            lambda alpha: kv.sum_over(get_indices(n), lambda i: alpha[i]) <= d,
        )

        def is_in_unit_ball(x: ComplexPoint) -> kv.Formula:
            return kv.all_of(
                kv.domain_of(x) == get_indices(n),
                lambda: kv.for_all(
                    get_indices(n), lambda i: [is_scalar(x[i]), compute_modulus(x[i]) <= 1]
                ),
            )

        def evaluate_at(x: ComplexPoint) -> Complex:
            return (
                kv.sum_over(indices, lambda alpha: multiply_by_monomial(c(alpha), x, alpha, n)[0]),
                kv.sum_over(indices, lambda alpha: multiply_by_monomial(c(alpha), x, alpha, n)[1]),
            )

        p = compute_bh_exponent(d)
        return kv.implies(
            [
                kv.for_all(indices, lambda alpha: is_scalar(c(alpha))),
                kv.for_all(
                    ComplexPoint,
                    lambda x: kv.implies(is_in_unit_ball(x), compute_modulus(evaluate_at(x)) <= M),
                ),
            ],
            kv.power(
                kv.sum_over(indices, lambda alpha: kv.power(compute_modulus(c(alpha)), p)),
                kv.ratio(1, p),
            )
            <= B * M,
        )

    return kv.for_all(
        kv.PositiveInt,
        lambda n: kv.for_all(
            CoefficientMap, lambda c: kv.for_all(kv.NonNegative, lambda M: holds_for(n, c, M))
        ),
    )


@kv.claim("ei/eq-4")
def polynomial_inequality(is_complex: bool, d: kv.PositiveInt) -> kv.Statement:
    r"""For $\mathbb K \in \{\mathbb R, \mathbb C\}$ there is a $B_d^{\mathbb K}$ such that, in any
    number of variables, the coefficients of a polynomial of degree at most $d$ have
    $\ell_{2d/(d+1)}$ norm at most $B_d^{\mathbb K}$ times any bound $M$ on its modulus on the unit
    ball of $\ell_\infty^n(\mathbb K)$."""
    return kv.exists(kv.Positive, lambda B: is_polynomial_bh_constant(is_complex, d, B))


polynomial_inequality.published_as(
    "Bohnenblust and Hille, reference [4] of Eskenazis and Ivanisvili"
).check(kv.Exhaustive(is_complex=[False, True], d=[1]).mark_as_attempt())


@kv.claim("ei/eq-4/growth", uses=[polynomial_inequality])
def real_and_complex_constants() -> kv.Statement:
    r"""$\limsup_d (B_d^{\mathbb R})^{1/d} = 1 + \sqrt2$, and
    $B_d^{\mathbb C} \le C^{\sqrt{d \ln d}}$ for some $C$."""

    def holds_eventually(base: kv.Number) -> kv.Formula:
        return kv.exists(
            kv.PositiveInt,
            lambda start: kv.for_all(
                kv.PositiveInt,
                lambda d: kv.implies(
                    d >= start, is_polynomial_bh_constant(False, d, kv.power(base, d))
                ),
            ),
        )

    limit = 1 + kv.sqrt(2)
    return [
        kv.for_all(
            kv.OpenUnit,
            lambda t: [holds_eventually(limit + t), kv.logical_not(holds_eventually(limit - t))],
        ),
        kv.exists(
            kv.Positive,
            lambda C: kv.for_all(
                kv.PositiveInt,
                lambda d: is_polynomial_bh_constant(True, d, kv.power(C, kv.sqrt(d * kv.log(d)))),
            ),
        ),
    ]


real_and_complex_constants.published_as(
    "Quoted by Eskenazis and Ivanisvili from their references [1] and [6] to [9]"
).check(kv.Exhaustive().mark_as_attempt())


@kv.claim("ei/eq-4/monomials")
def monomials_multiply_moduli(
    z: Complex, j: kv.Natural, k: kv.Natural, *, extra: int = 0
) -> kv.Statement:
    r"""The monomial of (4) at $x = (z, i)$ and $\alpha = (j, 2k)$ is $(-1)^k z^j$, and
    $|z^j| = |z|^j$."""
    one, i = (Fraction(1), Fraction(0)), (Fraction(0), Fraction(1))
    value = multiply_by_power(one, z, j)
    monomial = multiply_by_monomial(one, {0: z, 1: i}, {0: j, 1: 2 * k + extra}, 2)
    return [
        monomial == (kv.power(-1, k) * value[0], kv.power(-1, k) * value[1]),
        value[0] ** 2 + value[1] ** 2 == kv.power(z[0] ** 2 + z[1] ** 2, j),
    ]


monomials_multiply_moduli.check(
    kv.Exhaustive(z=[(0, 0), (2, 0), (Fraction(1, 2), -3)], j=range(4), k=range(3)),
    kv.FailsWith(extra=1),
)
