"""(19): the squared error of an expansion is that of its coefficients."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import (
    CubeMap,
    Spectrum,
    Subset,
    compute_character,
    compute_coefficient,
    evaluate_polynomial,
    function_equals_its_expansion,
    get_cube,
    get_indices,
    get_subsets,
    polynomial_has_norm_of_coefficients,
)
from ...common import HALF
from .eq_19_proof import (
    compute_symmetric_difference,
    difference_has_mean_zero,
    expand_in_characters,
)


@kv.claim("black/eq-19", uses=["black/eq-19/parities", "black/eq-19/parities/repaired"])
def error_splits_over_the_sets(
    d: kv.PositiveInt,
    f: CubeMap,
    z: Spectrum,
    *,
    combine: Callable[..., Any] = compute_symmetric_difference,
) -> kv.Statement:
    r"""$E[(f - \sum_S Z_S\chi_S)^2] = E[(\sum_S \chi_S(\hat f(S) - Z_S))^2] = E[\sum_{S,T}
    \chi_{S \Delta T}(\hat f(S) - Z_S)(\hat f(T) - Z_T)] = \sum_S (\hat f(S) - Z_S)^2$."""
    cube, subsets = get_cube(d), get_subsets(d)

    def compute_gap(subset: Subset) -> kv.Number:
        return compute_coefficient(d, f, subset) - z(subset)

    def expand_square(x: Any) -> Any:
        return kv.sum_over(
            subsets,
            lambda s: kv.sum_over(
                subsets,
                lambda t: compute_character(combine(s, t), x) * compute_gap(s) * compute_gap(t),
            ),
        )

    return (
        kv.chain(kv.mean_over(cube, lambda x: (f(x) - evaluate_polynomial(d, z, x)) ** 2))
        .equals(kv.mean_over(cube, lambda x: evaluate_polynomial(d, compute_gap, x) ** 2))
        .equals(kv.mean_over(cube, expand_square))
        .equals(kv.sum_over(subsets, lambda s: compute_gap(s) ** 2))
    )


TARGETS = [kv.CyclicFunction((1, -1, -1, 1, 1, -1, 1)), kv.CyclicFunction((1, 1, -1, 1, 1, 1, -1))]

error_splits_over_the_sets.check(
    kv.Proof(
        expand_in_characters,
        uses=[
            function_equals_its_expansion,
            polynomial_has_norm_of_coefficients,
            difference_has_mean_zero,
        ],
    ),
    kv.Exhaustive(
        d=kv.by_effort([1, 2], [1, 2, 3]),
        f=TARGETS,
        z=[kv.CyclicFunction((-HALF, 0, Fraction(1, 3), 1))],
    ),
    kv.FailsWith(combine=kv.union_of),
)


@kv.claim("black/eq-19/parities")
def parities_are_a_basis(
    d: kv.PositiveInt, f: CubeMap, *, ignores_subset: bool = True
) -> kv.Statement:
    r"""With $\chi_S(x) = \prod_{i=1}^d x_i$ and $\hat f(S) = E[\chi_S f]$, every function $f$ on
    $\{\pm1\}^d$ is $\sum_S \hat f(S)\chi_S$."""

    def compute_term(subset: Subset, x: Any) -> kv.Number:
        factors = get_indices(d) if ignores_subset else subset
        return compute_coefficient(d, f, factors) * compute_character(factors, x)

    return kv.for_all(
        get_cube(d), lambda x: kv.sum_over(get_subsets(d), lambda s: compute_term(s, x)) == f(x)
    )


SMALL_CUBES = kv.Exhaustive(d=[1, 2, 3], f=TARGETS)

true_parities_are_a_basis = parities_are_a_basis.variant(
    "repaired",
    r"With $\chi_S(x) = \prod_{i \in S} x_i$, every $f$ is $\sum_S \hat f(S)\chi_S$.",
    ignores_subset=False,
).check(
    kv.Proof(
        lambda d, f: kv.fix_variables(lambda x: function_equals_its_expansion.at(d, f, x)),
        uses=[function_equals_its_expansion],
    ),
    SMALL_CUBES,
    kv.FailsWith(ignores_subset=True),
)

parities_are_a_basis.check(SMALL_CUBES).erratum(
    "remark",
    "The product that defines χ_S runs over all coordinates, and so does not depend on S.",
    survives="Everything, with the product over i in S.",
    repair=true_parities_are_a_basis,
)
