"""Equations (23) to (25): a function's levels are the coefficients of its rays."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from typing import Any

import kmono_verify as kv
from kmono_verify import fourier
from kmono_verify.objects import CubeFunction, Function

from ...classical.cube import (
    CubeMap,
    Point,
    Subset,
    compute_character,
    compute_coefficient,
    get_cube,
    get_indices,
    get_subsets,
)
from ..definitions import has_degree_at_most
from ..function_classes import compute_sup_norm
from ..tables import encode_table, list_small_maps, read_table
from .chebyshev import compute_markov_constant, is_bounded_on_interval, markov_bounds_coefficients
from .eq_21 import CASE_COUNT, RATIONAL_TABLES, get_level_sets, list_point_masses, project_on_level


@kv.definition(notation=r"\tilde{#2}(#3)")
def extend_harmonically(n: kv.Natural, f: CubeMap, y: Mapping[Fraction, Fraction]) -> Fraction:
    return kv.sum_over(  # type: ignore[no-any-return]
        get_subsets(n), lambda S: compute_coefficient(n, f, S) * kv.product_over(S, lambda j: y[j])
    )


@kv.definition(notation=r"h_{#3}(#4)")
def evaluate_ray(n: kv.Natural, f: CubeMap, x: Point, t: Fraction) -> Fraction:
    return kv.sum_over(  # type: ignore[no-any-return]
        get_subsets(n),
        lambda S: (
            compute_coefficient(n, f, S) * compute_character(S, x) * kv.power(t, kv.size_of(S))
        ),
    )


@kv.measurement
def run_library_extension(f: Function, y: tuple[Fraction, ...]) -> Fraction:
    polynomial = fourier.WalshPolynomial.from_table(f.table)
    return Fraction(polynomial.harmonic_extension([y], exact=True)[0])


@kv.claim("ei/eq-23", uses=["ei/eq-2"])
def extension_is_multilinear(
    f: CubeFunction, y: tuple[Fraction, ...], *, sign: int = 1
) -> kv.Statement:
    r"""The library's harmonic extension is $\tilde f(y) = \sum_S \hat f(S) \prod_{j \in S} y_j$."""
    return kv.given(one_for_each_variable=kv.domain_of(y) == get_indices(f.d)).then(
        lambda: (
            run_library_extension(f, y)
            == extend_harmonically(
                f.d, read_table(f), kv.build_map(get_indices(f.d), lambda j: sign * y[j])
            )
        )
    )


def list_real_points(n: int) -> list[tuple[Fraction, ...]]:
    """Points whose coordinates are −1, 1/3 or 2."""
    return list(product((Fraction(-1), Fraction(1, 3), Fraction(2)), repeat=n))


REAL_POINTS = kv.described(
    "points whose coordinates are −1, 1/3 or 2", lambda f: list_real_points(f.d)
)

extension_is_multilinear.check(
    kv.Exhaustive(f=list_point_masses, y=REAL_POINTS),
    kv.Search(f=RATIONAL_TABLES, y=REAL_POINTS, cases=CASE_COUNT),
    kv.FailsWith(sign=-1),
)


@kv.claim("ei/eq-23/convexity")
def extension_is_bounded(n: kv.Natural, f: CubeMap, y: Mapping[Fraction, Fraction]) -> kv.Statement:
    r"""On $[-1, 1]^n$, $|\tilde f(y)| \le \|f\|_\infty$."""
    return kv.given(
        one_for_each_variable=kv.domain_of(y) == get_indices(n),
        inside=lambda: kv.for_all(get_indices(n), lambda j: abs(y[j]) <= 1),
    ).then(lambda: kv.at_most(abs(extend_harmonically(n, f, y)), compute_sup_norm(n, f)))


def average_under_biased_signs(n: int, f: CubeMap, y: Any) -> kv.Reasons:
    coordinates, sup = get_indices(n), compute_sup_norm(n, f)

    def get_density(z: Point) -> Any:
        return kv.product_over(coordinates, lambda j: z[j] * y[j] + 1)

    def sum_monomials(z: Point) -> Any:
        return kv.sum_over(
            get_subsets(n), lambda S: compute_character(S, z) * kv.product_over(S, lambda j: y[j])
        )

    def expand_monomial(z: Point, S: Subset) -> kv.Reasons:
        restricted = kv.filter_set(coordinates, lambda j: kv.is_member(j, S))
        return [
            restricted == S,
            kv.cite_axiom(
                "product_filter",
                S=coordinates,
                P=lambda j: kv.is_member(j, S),
                f=lambda j: z[j] * y[j],
            ),
            kv.cite_axiom("product_combine", S=S, f=lambda j: z[j], g=lambda j: y[j]),
            kv.unfold_definitions(compute_character),
        ]

    def expand_density(z: Point) -> kv.Formula:
        expanded = kv.sum_over(
            get_subsets(n),
            lambda S: kv.product_over(
                coordinates, lambda j: kv.if_then_else(kv.is_member(j, S), z[j] * y[j], 1)
            ),
        )
        return (get_density(z) == sum_monomials(z)).because(  # type: ignore[no-any-return]
            kv.cite_axiom(
                "product_of_binomials", S=coordinates, f=lambda j: z[j] * y[j], g=lambda j: 1
            ),
            (expanded == sum_monomials(z)).because(kv.termwise(lambda S: expand_monomial(z, S))),
        )

    def bound_value(z: Point) -> kv.Reasons:
        return [
            kv.for_all(
                coordinates,
                lambda j: (z[j] * y[j] + 1 >= 0).because(
                    kv.any_of(z[j] == 1, z[j] == -1), abs(y[j]) <= 1
                ),
            ),
            (get_density(z) >= 0).because(
                kv.cite_axiom(
                    "product_monotone",
                    S=coordinates,
                    f=lambda j: z[j] * y[j] + 1,
                    g=lambda j: z[j] * y[j] + 1,
                )
            ),
            abs(f(z)) <= sup,
        ]

    mass, weighted = (
        kv.sum_over(get_cube(n), get_density),
        kv.sum_over(get_cube(n), lambda z: f(z) * get_density(z)),
    )
    return [
        kv.size_of(get_cube(n)) == kv.power(2, n),
        kv.chain(mass)
        .equals(
            kv.product_over(
                coordinates, lambda j: kv.sum_over(kv.set_of(-1, 1), lambda s: s * y[j] + 1)
            ),
            by=[
                kv.cite_axiom(
                    "product_of_sums",
                    S=coordinates,
                    U=kv.set_of(-1, 1),
                    F=lambda j, s: s * y[j] + 1,
                ),
                kv.unfold_definitions(get_cube),
            ],
        )
        .equals(kv.product_over(coordinates, lambda j: 2), by=kv.termwise())
        .equals(kv.power(2, n)),
        kv.chain(weighted)
        .equals(
            kv.sum_over(get_cube(n), lambda z: f(z) * sum_monomials(z)),
            by=kv.termwise(expand_density),
        )
        .equals(
            kv.size_of(get_cube(n)) * extend_harmonically(n, f, y),
            by=kv.unfold_definitions(extend_harmonically, compute_coefficient),
        ),
        (weighted <= sup * mass).because(kv.termwise(bound_value)),
        (weighted >= -sup * mass).because(kv.termwise(bound_value)),
    ]


extension_is_bounded.check(
    kv.Proof(average_under_biased_signs),
    kv.Exhaustive(n=[1, 2], f=list_small_maps, y=list_real_points),
    kv.FailsWithout("inside"),
    kv.FailsIfStrict(),
)


def list_vertices(n: int) -> list[tuple[int, ...]]:
    """Every point of the cube."""
    return list(product((-1, 1), repeat=n))


@kv.claim("ei/eq-24", uses=[extension_is_bounded])
def rays_are_bounded(n: kv.Natural, f: CubeMap, x: Point, t: Fraction) -> kv.Statement:
    r"""For a vertex $x$ and $|t| \le 1$, $h_x(t) = \sum_S \hat f(S) w_S(x) t^{|S|}$ is
    $\tilde f(tx)$, and $|h_x(t)| \le \|f\|_\infty$."""
    return kv.given(vertex=kv.is_member(x, get_cube(n)), inside=abs(t) <= 1).then(
        lambda: [
            evaluate_ray(n, f, x, t) == extend_harmonically(n, f, scale_point(n, x, t)),
            abs(evaluate_ray(n, f, x, t)) <= compute_sup_norm(n, f),
        ]
    )


def scale_point(n: int, x: Point, t: Any) -> Any:
    return kv.build_map(get_indices(n), lambda j: t * x[j])


def factor_out_scale(n: int, f: CubeMap, x: Point, t: Any) -> kv.Reasons:
    y = scale_point(n, x, t)

    def factor_monomial(S: Subset) -> kv.Reasons:
        return (
            kv.chain(kv.product_over(S, lambda j: y[j]))
            .equals(kv.product_over(S, lambda j: t * x[j]), by=kv.termwise())
            .equals(
                kv.power(t, kv.size_of(S)) * compute_character(S, x),
                by=kv.unfold_definitions(compute_character),
            )
        )

    return [
        (kv.equal(evaluate_ray(n, f, x, t), extend_harmonically(n, f, y))).because(
            kv.unfold_definitions(evaluate_ray, extend_harmonically), kv.termwise(factor_monomial)
        ),
        kv.for_all(
            get_indices(n), lambda j: (abs(y[j]) <= 1).because(kv.any_of(x[j] == 1, x[j] == -1))
        ),
        extension_is_bounded.at(n, f, y),
    ]


# The first level of the majority of three reaches 3/2.
MAJORITY_CASES: dict[str, Any] = {
    "n": [3],
    "d": [1, 3],
    "level": [1],
    "f": [encode_table((-1, -1, -1, 1, -1, 1, 1, 1))],
}
RAY_CASES: dict[str, Any] = {"n": [2], "f": list_small_maps, "x": list_vertices}

rays_are_bounded.check(
    kv.Proof(factor_out_scale),
    kv.Exhaustive(**RAY_CASES, t=[Fraction(-1, 3), 2]),
    kv.FailsWithout("inside"),
)


@kv.claim("ei/eq-25/one-level")
def level_sum_is_a_monomial(
    n: kv.Natural, k: kv.Natural, f: CubeMap, x: Point, t: Fraction
) -> kv.Statement:
    r"""The terms of $h_x(t)$ with $|S| = k$ add up to $\mathrm{Rad}_k f(x)\, t^k$."""
    return kv.given(vertex=kv.is_member(x, get_cube(n))).then(
        lambda: (
            kv.sum_over(get_subsets(n), lambda S: select_level_term(n, k, f, x, S) * kv.power(t, k))
            == project_on_level(n, f, k, x) * kv.power(t, k)
        )
    )


def select_level_term(n: int, k: int, f: CubeMap, x: Point, S: Subset) -> Any:
    return kv.if_then_else(
        kv.size_of(S) == k, lambda: compute_coefficient(n, f, S) * compute_character(S, x), 0
    )


def factor_out_power(n: int, k: int, f: CubeMap, x: Point, t: Fraction) -> kv.Reasons:
    padded = kv.sum_over(get_subsets(n), lambda S: select_level_term(n, k, f, x, S))
    unfolded = kv.sum_over(
        get_level_sets(n, k), lambda S: compute_coefficient(n, f, S) * compute_character(S, x)
    )
    return [
        project_on_level(n, f, k, x) == unfolded,
        unfolded == padded,
        kv.chain(
            kv.sum_over(get_subsets(n), lambda S: select_level_term(n, k, f, x, S) * kv.power(t, k))
        )
        .equals(padded * kv.power(t, k))
        .equals(
            project_on_level(n, f, k, x) * kv.power(t, k),
            by=kv.rewrite_goal(project_on_level(n, f, k, x) == padded),
        ),
    ]


level_sum_is_a_monomial.check(
    kv.Proof(factor_out_power),
    kv.Exhaustive(n=[1], k=[1], f=list_small_maps, x=list_vertices, t=[2]),
)


@kv.claim("ei/eq-25/coefficients", uses=[level_sum_is_a_monomial])
def levels_are_ray_coefficients(
    n: kv.Natural, d: kv.Natural, f: CubeMap, x: Point, t: Fraction
) -> kv.Statement:
    r"""If $f$ has degree at most $d$, then $h_x(t) = \sum_{k=0}^d \mathrm{Rad}_k f(x)\, t^k$. So
    $\mathrm{Rad}_\ell f(x) = h_x^{(\ell)}(0)/\ell!$, which is the equality in (25)."""
    return kv.given(
        vertex=kv.is_member(x, get_cube(n)), low_degree=has_degree_at_most(n, f, d)
    ).then(
        lambda: (
            evaluate_ray(n, f, x, t)
            == kv.sum_over(
                kv.IntegerInterval(0, d), lambda k: project_on_level(n, f, k, x) * kv.power(t, k)
            )
        )
    )


def group_by_level(n: int, d: int, f: CubeMap, x: Point, t: Any) -> kv.Reasons:
    degrees = kv.IntegerInterval(0, d)

    def get_term(S: Subset, k: Any) -> Any:
        return select_level_term(n, k, f, x, S) * kv.power(t, k)

    def sum_level(k: Any) -> Any:
        return kv.sum_over(get_subsets(n), lambda S: get_term(S, k))

    def get_monomial(k: Any) -> Any:
        return project_on_level(n, f, k, x) * kv.power(t, k)

    def evaluate_level(k: Any) -> kv.Formula:
        return kv.equal(sum_level(k), get_monomial(k)).because(
            level_sum_is_a_monomial.at(n, k, f, x, t)
        )

    return (
        kv.chain(evaluate_ray(n, f, x, t))
        .equals(
            kv.sum_over(get_subsets(n), lambda S: kv.sum_over(degrees, lambda k: get_term(S, k))),
            by=[
                kv.unfold_definitions(evaluate_ray),
                kv.termwise(
                    lambda S: kv.cases(kv.size_of(S) <= d, (), compute_coefficient(n, f, S) == 0)
                ),
            ],
        )
        .equals(
            kv.sum_over(degrees, lambda k: kv.sum_over(get_subsets(n), lambda S: get_term(S, k))),
            by=kv.cite_axiom("sum_swap", S=get_subsets(n), U=degrees, F=get_term),
        )
        .equals(
            kv.sum_over(degrees, lambda k: project_on_level(n, f, k, x) * kv.power(t, k)),
            by=[
                kv.for_all(degrees, evaluate_level),
                kv.cite_axiom("sum_congruence", S=degrees, f=sum_level, g=get_monomial),
            ],
        )
    )


levels_are_ray_coefficients.check(
    kv.Proof(group_by_level),
    kv.Exhaustive(**RAY_CASES, d=[1, 2], t=[Fraction(-1, 3)]),
    kv.FailsWithout("low_degree"),
)


@kv.claim(
    "ei/eq-25", uses=[rays_are_bounded, levels_are_ray_coefficients, markov_bounds_coefficients]
)
def markov_bounds_each_point(
    n: kv.PositiveInt, d: kv.PositiveInt, level: kv.PositiveInt, f: CubeMap, x: Point
) -> kv.Statement:
    r"""Let $f$ have degree at most $d$, and $1 \le \ell \le d$. At each point $x$ of the cube,
    $|\mathrm{Rad}_\ell f(x)|$ is at most the right side of (22)."""
    return kv.given(
        vertex=kv.is_member(x, get_cube(n)),
        low_level=level <= d,
        low_degree=has_degree_at_most(n, f, d),
    ).then(
        lambda: kv.at_most(
            abs(project_on_level(n, f, level, x)),
            compute_markov_constant(d, level) * compute_sup_norm(n, f),
        )
    )


def apply_markov(n: int, d: int, level: int, f: CubeMap, x: Point) -> kv.Reasons:
    def get_level(k: Any) -> Any:
        return project_on_level(n, f, k, x)

    sup = compute_sup_norm(n, f)
    return [
        is_bounded_on_interval(d, get_level, sup).because(
            kv.fix_variables(
                lambda t: [
                    rays_are_bounded.at(n, f, x, t),
                    levels_are_ray_coefficients.at(n, d, f, x, t),
                ]
            )
        ),
        (abs(get_level(level)) <= compute_markov_constant(d, level) * sup).because(
            markov_bounds_coefficients.at(d, level, get_level, sup)
        ),
    ]


markov_bounds_each_point.check(
    kv.Proof(apply_markov),
    kv.Exhaustive(**RAY_CASES, d=[2], level=[1, 2]),
    kv.Exhaustive(**MAJORITY_CASES, x=[(1, 1, 1)]),
    kv.FailsIfStrict(),
    kv.FailsWithout("low_degree"),
)
