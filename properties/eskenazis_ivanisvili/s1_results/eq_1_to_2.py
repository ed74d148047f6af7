"""Equations (1) and (2): the Fourier–Walsh expansion."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify.objects import (
    CubeFunction,
    coefficients,
    cube_functions,
    random_cube_functions,
    sign_functions,
)
from kmono_verify.reference import fourier as reference

from ...classical.cube import (
    CubeMap,
    Spectrum,
    Subset,
    compute_character,
    compute_coefficient,
    distance_to_polynomial,
    evaluate_polynomial,
    function_equals_its_expansion,
    get_cube,
    get_subsets,
)
from ..tables import list_small_maps


def is_expansion(n: int, f: CubeMap, c: Spectrum) -> kv.Formula:
    return kv.for_all(get_cube(n), lambda x: f(x) == evaluate_polynomial(n, c, x))


@kv.claim("ei/eq-2", uses=[distance_to_polynomial])
def coefficients_are_means(n: kv.Natural, f: CubeMap, c: Spectrum) -> kv.Statement:
    r"""If $f = \sum_S c(S) w_S$ on $\{-1,1\}^n$, then $c(S) = 2^{-n} \sum_y f(y) w_S(y)$."""
    return kv.given(expansion=is_expansion(n, f, c)).then(
        kv.for_all(
            get_subsets(n),
            lambda S: (
                c(S)
                == kv.ratio(
                    kv.sum_over(get_cube(n), lambda y: f(y) * compute_character(S, y)),
                    kv.power(2, n),
                )
            ),
        )
    )


@kv.claim("ei/eq-1", uses=[function_equals_its_expansion, coefficients_are_means])
def expansion_exists_and_is_unique(n: kv.Natural, f: CubeMap, c: Spectrum) -> kv.Statement:
    r"""Each $f\colon \{-1,1\}^n \to \mathbb R$ is $\sum_S \hat f(S) w_S$, where
    $w_S(x) = \prod_{i \in S} x_i$, and no other coefficients $c$ give $f$."""
    return [
        is_expansion(n, f, lambda S: compute_coefficient(n, f, S)),
        kv.implies(
            is_expansion(n, f, c),
            kv.for_all(get_subsets(n), lambda S: c(S) == compute_coefficient(n, f, S)),
        ),
    ]


def compare_coefficients(n: int, f: CubeMap, c: Spectrum) -> kv.Reasons:
    def get_square(S: Subset) -> Any:
        return (c(S) - compute_coefficient(n, f, S)) ** 2

    return [
        kv.size_of(get_cube(n)) == kv.power(2, n),
        (
            kv.sum_over(get_cube(n), lambda x: (evaluate_polynomial(n, c, x) - f(x)) ** 2) == 0
        ).because(kv.termwise()),
        (kv.sum_over(get_subsets(n), get_square) == 0).because(distance_to_polynomial.at(n, f, c)),
        kv.for_all(
            get_subsets(n),
            lambda S: (kv.equal(c(S), compute_coefficient(n, f, S))).because(
                (get_square(S) <= 0).because(
                    kv.cite_axiom("sum_member", S=get_subsets(n), f=get_square, y=S)
                )
            ),
        ),
    ]


def expand_and_compare(n: int, f: CubeMap, c: Spectrum) -> kv.Reasons:
    return [
        kv.for_all(
            get_cube(n),
            lambda x: (
                f(x) == evaluate_polynomial(n, lambda S: compute_coefficient(n, f, S), x)
            ).because(function_equals_its_expansion.at(n, f, x)),
        ),
        kv.size_of(get_cube(n)) == kv.power(2, n),
        kv.cases(is_expansion(n, f, c), coefficients_are_means.at(n, f, c)),
    ]


SMALL_CASES = kv.Exhaustive(
    n=[1, 2],
    f=list_small_maps,
    c=[kv.CyclicFunction((0,)), kv.CyclicFunction((1, 0)), kv.CyclicFunction((Fraction(1, 2),))],
)

coefficients_are_means.check(
    kv.Proof(compare_coefficients), SMALL_CASES, kv.FailsWithout("expansion")
)
expansion_exists_and_is_unique.check(kv.Proof(expand_and_compare), SMALL_CASES)


@kv.claim("ei/eq-1/uniqueness", uses=[coefficients_are_means])
def expansion_is_unique(n: kv.Natural, f: CubeMap, c: Spectrum, S: Subset) -> kv.Statement:
    r"""If $f = \sum_T c(T) w_T$, then $\hat f(S) = c(S)$."""
    return kv.given(subset=kv.is_member(S, get_subsets(n)), expansion=is_expansion(n, f, c)).then(
        lambda: compute_coefficient(n, f, S) == c(S)
    )


expansion_is_unique.check(
    kv.Proof(
        lambda n, f, c: [
            kv.size_of(get_cube(n)) == kv.power(2, n),
            coefficients_are_means.at(n, f, c),
        ]
    )
)


@kv.claim("ei/eq-2/library", uses=[coefficients_are_means])
def transform_gives_the_means(f: CubeFunction, *, reflection: int = 0) -> kv.Statement:
    r"""The library's fast transform gives the coefficients $2^{-n} \sum_y f(y) w_S(y)$."""
    means = (
        Fraction(
            sum(
                value * reference.character(mask, y ^ reflection)
                for y, value in enumerate(f.values)
            ),
            f.size,
        )
        for mask in range(f.size)
    )
    return kv.equal(coefficients.quickest(f), tuple(means))


# The transform is linear, and the sign functions span all functions.
transform_gives_the_means.check(
    kv.Exhaustive(
        f=kv.by_effort(sign_functions(max_d=2), cube_functions(max_d=3, values=(-1, 0, 1)))
    ),
    kv.Search(
        f=random_cube_functions(max_d=5, values=(-(2**70), -1, 0, Fraction(1, 3), 5)), cases=30
    ),
    kv.FailsWith(reflection=1),
)
