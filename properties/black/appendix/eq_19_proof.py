"""The proof of (19), by the orthogonality of the characters."""

from collections.abc import Callable, Set
from typing import Any

import kmono_verify as kv

from ...classical.cube import (
    CubeMap,
    Spectrum,
    Subset,
    character_has_mean_zero,
    compute_character,
    compute_coefficient,
    evaluate_polynomial,
    function_equals_its_expansion,
    get_cube,
    get_subsets,
    polynomial_has_norm_of_coefficients,
)


def compute_symmetric_difference[X](first: Set[X], second: Set[X]) -> Set[X]:
    return kv.union_of(kv.difference_of(first, second), kv.difference_of(second, first))


def expand_in_characters(d: int, f: CubeMap, z: Spectrum) -> kv.Reasons:
    cube, subsets = get_cube(d), get_subsets(d)

    def compute_gap(subset: Subset) -> kv.Number:
        return compute_coefficient(d, f, subset) - z(subset)

    def subtract_expansions(x: Any) -> kv.Reasons:
        difference = kv.equal(
            f(x) - evaluate_polynomial(d, z, x), evaluate_polynomial(d, compute_gap, x)
        )
        return kv.rewrite_goal(difference.because(function_equals_its_expansion.at(d, f, x)))

    def sum_over_pairs(weight: Callable[[Subset, Subset], Any]) -> Any:
        return kv.sum_over(
            subsets,
            lambda s: kv.sum_over(
                subsets, lambda t: weight(s, t) * compute_gap(s) * compute_gap(t)
            ),
        )

    def get_character(x: Any) -> Callable[[Subset, Subset], Any]:
        return lambda s, t: compute_character(compute_symmetric_difference(s, t), x)

    def average_character(s: Subset, t: Subset) -> Any:
        return kv.mean_over(cube, lambda x: get_character(x)(s, t))

    def evaluate_mean(s: Subset, t: Subset) -> kv.Reasons:
        mean = kv.equal(average_character(s, t), kv.if_then_else(s == t, 1, 0))
        return kv.rewrite_goal(mean.because(difference_has_mean_zero.at(d, s, t)))

    return [
        kv.equal(
            kv.mean_over(cube, lambda x: (f(x) - evaluate_polynomial(d, z, x)) ** 2),
            kv.mean_over(cube, lambda x: evaluate_polynomial(d, compute_gap, x) ** 2),
        ).because(kv.termwise(subtract_expansions)),
        polynomial_has_norm_of_coefficients.at(d, compute_gap),
        kv.chain(kv.mean_over(cube, lambda x: sum_over_pairs(get_character(x))))
        .equals(sum_over_pairs(average_character))
        .equals(
            sum_over_pairs(lambda s, t: kv.if_then_else(s == t, 1, 0)),
            by=kv.termwise(lambda s: kv.termwise(lambda t: evaluate_mean(s, t))),
        )
        .equals(kv.sum_over(subsets, lambda s: compute_gap(s) ** 2)),
    ]


@kv.claim("black/eq-19/orthogonality", uses=[character_has_mean_zero])
def difference_has_mean_zero(d: kv.Natural, s: Subset, t: Subset) -> kv.Statement:
    r"""$E[\chi_{S \Delta T}]$ is 1 if $S = T$, and 0 otherwise."""
    difference = compute_symmetric_difference(s, t)
    return kv.given(subsets=[kv.is_member(each, get_subsets(d)) for each in (s, t)]).then(
        lambda: (
            kv.mean_over(get_cube(d), lambda x: compute_character(difference, x))
            == kv.if_then_else(s == t, 1, 0)
        )
    )


def compare_members(d: int, s: Subset, t: Subset) -> kv.Reasons:
    difference = compute_symmetric_difference(s, t)
    is_empty = kv.size_of(difference) == 0

    def show_subset(part: Subset, whole: Subset) -> kv.Formula:
        def refute_absence(i: Any) -> kv.Reasons:
            return [kv.is_member(i, difference), kv.cite_axiom("size_member", S=difference, x=i)]

        return kv.for_all(
            part,
            lambda i: kv.is_member(i, whole).because(
                kv.cases(kv.is_member(i, whole), (), refute_absence(i))
            ),
        )

    return [
        kv.iff(is_empty, s == t).because(
            kv.cases(
                is_empty,
                [
                    show_subset(s, t),
                    show_subset(t, s),
                    kv.cite_axiom("set_extensionality", S=s, T=t),
                ],
                [kv.size_of(difference) > 0, kv.cite_axiom("choose_member", S=difference)],
            )
        ),
        character_has_mean_zero.at(d, difference),
    ]


difference_has_mean_zero.check(
    kv.Proof(compare_members),
    kv.Exhaustive(d=[2], s=[frozenset({0})], t=[frozenset({0}), frozenset({0, 1})]),
)
