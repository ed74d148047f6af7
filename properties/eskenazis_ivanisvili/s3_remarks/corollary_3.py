"""Corollary 3 and equation (28): the ℓ₁ norm of one level of a bounded polynomial."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import CubeMap, Point
from ..definitions import has_degree_at_most
from ..function_classes import is_bounded_polynomial
from ..s1_results.eq_5 import compute_bh_estimate, constants_grow_slowly, is_growth_constant
from .eq_21 import compute_projection_norm, project_on_level
from .eq_27 import compute_level_mass
from .eq_28_constants import (
    any_kappa_costs_a_factor,
    compute_middle_bound,
    compute_outer_bound,
    larger_kappa_fails,
    small_kappa_suffices,
)
from .eq_29 import (
    compute_projection_bh_norm,
    holder_then_bohnenblust_hille,
    projection_has_one_level,
)


def for_all_levels(predicate: Callable[[Any, Any, Any], kv.Conclusion]) -> kv.Formula:
    """`predicate(n, d, level)` holds whenever 1 ≤ level ≤ d ≤ n."""
    return kv.for_all(
        kv.PositiveInt,
        lambda n: kv.for_all(
            kv.IntegerInterval(1, n),
            lambda d: kv.for_all(kv.IntegerInterval(1, d), lambda level: predicate(n, d, level)),
        ),
    )


def is_mass_bound(get_bound: Callable[[Any, Any, Any], kv.Number]) -> kv.Formula:
    """Each level of each bounded function of degree at most d has at most this mass."""
    return for_all_levels(
        lambda n, d, level: kv.for_all(
            CubeMap,
            lambda f: kv.implies(
                is_bounded_polynomial(n, d, f),
                compute_level_mass(n, f, level) <= get_bound(n, d, level),
            ),
        )
    )


def is_absorbed(kappa: kv.Number, c: kv.Number) -> kv.Formula:
    """The second inequality of (28)."""
    return for_all_levels(
        lambda n, d, level: (
            compute_middle_bound(n, d, level, kappa) <= compute_outer_bound(n, d, level, c)
        )
    )


@kv.claim(
    "ei/corollary-3/first-bound",
    uses=[holder_then_bohnenblust_hille, constants_grow_slowly, projection_has_one_level],
)
def first_bound_holds() -> kv.Statement:
    r"""The first inequality of (28) holds, with a universal $\kappa$."""
    return kv.exists(
        kv.Positive,
        lambda kappa: is_mass_bound(lambda n, d, level: compute_middle_bound(n, d, level, kappa)),
    )


def apply_growth_to_projection() -> kv.Reasons:
    def bound_mass(kappa: kv.Number, n: int, d: int, level: int, f: CubeMap) -> kv.Reasons:
        def get_projection(x: Point) -> Any:
            return project_on_level(n, f, level, x)

        K = compute_bh_estimate(level, kappa)
        return [
            has_degree_at_most(n, get_projection, level).because(
                kv.unfold_definitions(has_degree_at_most),
                kv.fix_variables(lambda S: projection_has_one_level.at(n, level, f, S)),
            ),
            (
                compute_projection_bh_norm(n, f, level) <= K * compute_projection_norm(n, f, level)
            ).because(kv.specialize_fact(is_growth_constant(kappa), level, n, get_projection)),
            holder_then_bohnenblust_hille.at(n, d, level, f, kappa),
        ]

    return kv.obtain_witness(
        constants_grow_slowly.at(),
        lambda kappa: [
            kv.use_witness(kappa),
            kv.fix_variables(lambda n, d, level, f: bound_mass(kappa, n, d, level, f)),
        ],
    )


first_bound_holds.check(kv.Proof(apply_growth_to_projection))


@kv.claim("ei/corollary-3", uses=[first_bound_holds])
def improved_growth_bound() -> kv.Statement:
    r"""For universal $\kappa > 0$ and $c \in (0, 1)$, every $f\colon \{-1,1\}^n \to [-1, 1]$ of
    degree at most $d \le n$ has, for $1 \le \ell \le d$, $\sum_{|S| = \ell} |\hat f(S)|$ at most
    $\binom n\ell^{(\ell-1)/(2\ell)} e^{\kappa\sqrt{\ell\log\ell}} d^\ell/\ell!$, and at most
    $n^{(\ell-1)/2} d^\ell \ell^{-c\ell}$."""
    return [
        kv.exists(
            kv.Positive,
            lambda kappa: is_mass_bound(
                lambda n, d, level: compute_middle_bound(n, d, level, kappa)
            ),
        ),
        kv.exists(
            kv.OpenUnit,
            lambda c: is_mass_bound(lambda n, d, level: compute_outer_bound(n, d, level, c)),
        ),
    ]


improved_growth_bound.undecided(
    r"""The first bound is proved. The printed proof gives the second only up to the factor
    $e^{2\kappa^2}$, and no other proof of it is checked."""
)


@kv.claim(
    "ei/eq-28",
    uses=[
        holder_then_bohnenblust_hille,
        constants_grow_slowly,
        small_kappa_suffices,
        larger_kappa_fails,
    ],
)
def both_inequalities() -> kv.Statement:
    r"""For a $\kappa$ with $B_d \le \exp(\kappa\sqrt{d\log d})$ and some universal $c \in (0, 1)$,
    $\sum_{|S| = \ell} |\hat f(S)| \le \binom n\ell^{(\ell-1)/(2\ell)} e^{\kappa\sqrt{\ell\log\ell}}
    d^\ell/\ell! \le n^{(\ell-1)/2} d^\ell \ell^{-c\ell}$ for $1 \le \ell \le d \le n$."""
    return kv.exists(
        kv.Positive,
        lambda kappa: [
            is_growth_constant(kappa),
            is_mass_bound(lambda n, d, level: compute_middle_bound(n, d, level, kappa)),
            kv.exists(kv.OpenUnit, lambda c: is_absorbed(kappa, c)),
        ],
    )


both_inequalities.undecided(
    r"""The first inequality is (29). The second holds for some $c > 0$ exactly when
    $\kappa < \frac58\sqrt{2\log 2} \approx 0.7359$. The paper leaves $\kappa$ unspecified, and
    known examples force only $\kappa > 0.405$."""
)


@kv.claim("ei/eq-28/any-kappa")
def any_kappa_is_absorbed(kappa: kv.Positive) -> kv.Statement:
    r"""Whatever $\kappa > 0$ is, some $c \in (0, 1)$ makes the second inequality of (28) true for
    all $1 \le \ell \le d \le n$. The proof of Corollary 3 assumes nothing else of $\kappa$."""
    return kv.exists(kv.OpenUnit, lambda c: is_absorbed(kappa, c))


@kv.claim("ei/eq-28/any-kappa/witness")
def no_c_absorbs_kappa_one(c: kv.OpenUnit, *, kappa: kv.Number = 1) -> kv.Statement:
    r"""At $\kappa = 1$ and $n = d = \ell = 2$, the second inequality of (28) fails for every
    $c > 0$."""
    return compute_middle_bound(2, 2, 2, kappa) > compute_outer_bound(2, 2, 2, c)


no_c_absorbs_kappa_one.check(
    kv.Proof(
        lambda c: [compute_outer_bound(2, 2, 2, c) <= 6, compute_middle_bound(2, 2, 2, 1) > 6]
    ),
    kv.Exhaustive(c=[Fraction(1, 1000)]),
    kv.FailsWith(kappa=Fraction(88, 100)),
)


def evaluate_at_kappa_one() -> kv.Reasons:
    def refute_constant(c: kv.Number) -> kv.Reasons:
        return [
            kv.assume_negation(),
            kv.specialize_fact(is_absorbed(1, c), 2, 2, 2),
            no_c_absorbs_kappa_one.at(c),
        ]

    return [kv.use_witness(1), kv.fix_variables(refute_constant)]


any_kappa_is_absorbed.check(
    kv.Disproof(evaluate_at_kappa_one, uses=[no_c_absorbs_kappa_one])
).erratum(
    "gap",
    r"""The factor $e^{\kappa\sqrt{\ell\log\ell}}$ is absorbed for large $\ell$, but at $\ell = 2$
    only if $\kappa < \frac58\sqrt{2\log 2} \approx 0.7359$, and $\kappa$ is not specified. At
    $\kappa = 1$ and $n = d = \ell = 2$ the middle of (28) is 6.492 and its right side is below
    5.657 for every $c > 0$. The step also cites (22) where it needs a lower bound on $\ell!$.""",
    survives=r"""The first inequality of (28), and the second up to the universal factor
    $e^{2\kappa^2}$, with $c = 1/2$. So the gain over (27) as $\ell$ grows stands.""",
    repair=any_kappa_costs_a_factor,
)
