"""Equation (27): the earlier bound on the ℓ₁ norm of one level."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import CubeMap, compute_coefficient
from ...classical.polynomials import levels
from ..function_classes import is_bounded_polynomial
from .eq_21 import get_level_sets
from .eq_22 import SMALL_LEVELS


def compute_level_mass(n: int, f: CubeMap, level: int) -> Any:
    """The sum of the absolute values of the coefficients on one level."""
    return kv.sum_over(get_level_sets(n, level), lambda S: abs(compute_coefficient(n, f, S)))


def compute_earlier_bound(n: int, d: int, level: int) -> kv.Number:
    return (
        kv.power(n, kv.ratio(level - 1, 2)) * kv.power(d, level) * kv.exp(kv.binomial(level + 1, 2))
    )


@kv.claim("ei/eq-27")
def earlier_growth_bound(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    level: kv.PositiveInt,
    f: CubeMap,
    *,
    factor: kv.Number = 1,
) -> kv.Statement:
    r"""If $f\colon \{-1,1\}^n \to [-1, 1]$ has degree at most $d$ and $1 \le \ell \le d$, then
    $\sum_{|S| = \ell} |\hat f(S)| \le n^{(\ell-1)/2} d^\ell e^{\binom{\ell+1}2}$."""
    return kv.given(ordered=[level <= d, d <= n], target=is_bounded_polynomial(n, d, f)).then(
        compute_level_mass(n, f, level) <= factor * compute_earlier_bound(n, d, level)
    )


earlier_growth_bound.published_as(
    "Iyer, Rao, Reis, Rothvoss and Yehudayoff, reference [11] of Eskenazis and Ivanisvili"
).check(
    kv.Exhaustive(**SMALL_LEVELS),
    kv.Search(
        n=[1, 2, 3], d=lambda n: levels(n), level=levels, cases=kv.by_effort(20, 200)
    ).mark_as_attempt(),
    kv.FailsWith(factor=Fraction(367, 1000)),
    kv.FailsWithout("target"),
)
