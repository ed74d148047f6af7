"""Equation (29): Hölder's inequality, (5) and (26) give the first inequality of (28)."""

from typing import Any

import kmono_verify as kv

from ...classical.cube import (
    CubeMap,
    Point,
    Subset,
    compute_character,
    compute_coefficient,
    evaluate_polynomial,
    get_cube,
    get_indices,
    get_subsets,
)
from ...classical.inequalities import holder_counting
from ..definitions import compute_bh_exponent, compute_bh_norm
from ..function_classes import compute_sup_norm, is_bounded_polynomial
from ..s1_results.eq_1_to_2 import expansion_is_unique
from ..s1_results.eq_5 import compute_bh_estimate
from ..tables import list_small_maps
from .eq_21 import compute_projection_norm, get_level_sets, project_on_level
from .eq_22 import SMALL_LEVELS
from .eq_26 import levels_obey_the_simpler_bound
from .eq_27 import compute_level_mass
from .eq_28_constants import compute_holder_factor, compute_middle_bound


def compute_projection_bh_norm(n: int, f: CubeMap, level: int) -> Any:
    return compute_bh_norm(n, lambda x: project_on_level(n, f, level, x), level)


@kv.claim("ei/eq-29/projection", uses=[expansion_is_unique])
def projection_has_one_level(
    n: kv.Natural, level: kv.Natural, f: CubeMap, S: Subset
) -> kv.Statement:
    r"""$\widehat{\mathrm{Rad}_\ell f}(S)$ is $\hat f(S)$ if $|S| = \ell$, and 0 otherwise."""
    return kv.given(subset=kv.is_member(S, get_subsets(n))).then(
        lambda: (
            compute_coefficient(n, lambda x: project_on_level(n, f, level, x), S)
            == kv.if_then_else(kv.size_of(S) == level, compute_coefficient(n, f, S), 0)
        )
    )


def apply_uniqueness(n: int, level: int, f: CubeMap, S: Subset) -> kv.Reasons:
    def get_projection(x: Point) -> Any:
        return project_on_level(n, f, level, x)

    def get_spectrum(T: Subset) -> Any:
        return kv.if_then_else(kv.size_of(T) == level, compute_coefficient(n, f, T), 0)

    def expand_projection(x: Point) -> kv.Formula:
        unfolded = kv.sum_over(
            get_level_sets(n, level),
            lambda T: compute_coefficient(n, f, T) * compute_character(T, x),
        )
        return kv.equal(get_projection(x), evaluate_polynomial(n, get_spectrum, x)).because(
            kv.rewrite_goal(get_projection(x) == unfolded),
            kv.termwise(lambda T: kv.cases(kv.size_of(T) == level)),
        )

    return [
        kv.for_all(get_cube(n), expand_projection),
        expansion_is_unique.at(n, get_projection, get_spectrum, S),
    ]


projection_has_one_level.check(
    kv.Proof(apply_uniqueness),
    kv.Exhaustive(n=[2], level=[1], f=list_small_maps, S=[frozenset({0}), frozenset({0, 1})]),
)


@kv.claim("ei/eq-29/holder", uses=[holder_counting, projection_has_one_level])
def holder_bounds_level_mass(n: kv.PositiveInt, level: kv.PositiveInt, f: CubeMap) -> kv.Statement:
    r"""The first inequality of (29), for any $f$ and $1 \le \ell \le n$."""
    return kv.given(within=level <= n).then(
        compute_level_mass(n, f, level)
        <= compute_holder_factor(n, level) * compute_projection_bh_norm(n, f, level)
    )


def apply_holder(n: int, level: int, f: CubeMap) -> kv.Reasons:
    sets, p = get_level_sets(n, level), compute_bh_exponent(level)
    mass = kv.sum_over(sets, lambda S: kv.power(abs(compute_coefficient(n, f, S)), p))
    projected = kv.sum_over(
        get_subsets(n),
        lambda S: kv.power(
            abs(compute_coefficient(n, lambda x: project_on_level(n, f, level, x), S)), p
        ),
    )
    return [
        (kv.equal(kv.size_of(sets), kv.binomial(n, level))).because(
            kv.size_of(get_indices(n)) == n,
            kv.cite_axiom("size_subsets", S=get_indices(n), k=level),
        ),
        (mass == projected).because(
            kv.termwise(
                lambda S: [
                    projection_has_one_level.at(n, level, f, S),
                    kv.cases(kv.size_of(S) == level),
                ]
            )
        ),
        kv.chain(compute_level_mass(n, f, level))
        .at_most(
            kv.power(kv.size_of(sets), 1 - kv.ratio(1, p)) * kv.power(mass, kv.ratio(1, p)),
            by=holder_counting.at(sets, lambda S: compute_coefficient(n, f, S), p),
        )
        .equals(
            compute_holder_factor(n, level) * kv.power(projected, kv.ratio(level + 1, 2 * level)),
            by=[
                1 - kv.ratio(1, p) == kv.ratio(level - 1, 2 * level),
                kv.ratio(1, p) == kv.ratio(level + 1, 2 * level),
            ],
        )
        .equals(
            compute_holder_factor(n, level) * compute_projection_bh_norm(n, f, level),
            by=kv.unfold_definitions(compute_bh_norm),
        ),
    ]


holder_bounds_level_mass.check(kv.Proof(apply_holder))


@kv.claim("ei/eq-29", uses=[holder_bounds_level_mass, levels_obey_the_simpler_bound])
def holder_then_bohnenblust_hille(
    n: kv.PositiveInt, d: kv.PositiveInt, level: kv.PositiveInt, f: CubeMap, kappa: kv.Positive
) -> kv.Statement:
    r"""Let $f\colon \{-1,1\}^n \to [-1, 1]$ have degree at most $d$, let $1 \le \ell \le d$, and
    let (5) hold for $\mathrm{Rad}_\ell f$ with the constant $K = e^{\kappa\sqrt{\ell\log\ell}}$.
    With $H = \binom n\ell^{(\ell-1)/(2\ell)}$, $\sum_{|S| = \ell} |\hat f(S)| \le
    H \|\widehat{\mathrm{Rad}_\ell f}\|_{2\ell/(\ell+1)} \le HK \|\mathrm{Rad}_\ell f\|_\infty \le
    HK d^\ell/\ell!$."""
    H, K = compute_holder_factor(n, level), compute_bh_estimate(level, kappa)
    return kv.given(
        ordered=[level <= d, d <= n],
        target=is_bounded_polynomial(n, d, f),
        eq_5=lambda: (
            compute_projection_bh_norm(n, f, level) <= K * compute_projection_norm(n, f, level)
        ),
    ).then(
        lambda: (
            kv.chain(compute_level_mass(n, f, level))
            .at_most(H * compute_projection_bh_norm(n, f, level))
            .at_most(H * (K * compute_projection_norm(n, f, level)))
            .at_most(compute_middle_bound(n, d, level, kappa))
        )
    )


def chain_three_bounds(n: int, d: int, level: int, f: CubeMap) -> kv.Reasons:
    constant = kv.ratio(kv.power(d, level), kv.factorial(level))
    return [
        holder_bounds_level_mass.at(n, level, f),
        (compute_sup_norm(n, f) <= 1).because(kv.size_of(get_cube(n)) > 0),
        kv.chain(compute_projection_norm(n, f, level))
        .at_most(
            constant * compute_sup_norm(n, f), by=levels_obey_the_simpler_bound.at(n, d, level, f)
        )
        .at_most(constant),
    ]


holder_then_bohnenblust_hille.check(
    kv.Proof(chain_three_bounds),
    kv.Exhaustive(**SMALL_LEVELS, kappa=[1]),
    kv.FailsIfStrict(),
    kv.FailsWithout("target"),
)
