"""Section 3's formulas agree with independent enumerations at d = 4, where w = 1 and N = 2."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from kmono_verify.properties.black.definitions import build_cube
from kmono_verify.properties.black.s2_preliminaries.claim_2_3 import build_union
from kmono_verify.properties.black.s3_lower_bound import construction, eq_2, lemma_3_5_laws
from kmono_verify.properties.black.s3_lower_bound.claim_3_8 import (
    compute_matching_number,
    iterate_all_graphs,
)
from kmono_verify.properties.black.s3_lower_bound.eq_3 import build_value_class
from kmono_verify.properties.black.s3_lower_bound.lemma_3_5 import compute_label_distance
from kmono_verify.properties.black.s3_lower_bound.theorem_3_9 import (
    are_vertex_disjoint,
    build_chains,
)

from kmono_verify.reference.talagrand import Parameters

ARGUMENTS = (4, 1, 2, Fraction(1))
PARAMETERS = Parameters.printed(4, k=1, r=2)


@pytest.mark.parametrize(
    ("root", "k", "r", "inverse_eps"),
    list(product([48598, 48600, 48601, 97200, 97202, 291600], [1, 2], [2, 3], [1, 2])),
)
def test_regime_and_width_match_the_library(root, k, r, inverse_eps):
    arguments = (root**2, k, r, Fraction(1, inverse_eps))
    parameters = Parameters.printed(root**2, k=k, r=r, eps=arguments[-1])
    assert bool(construction.is_in_regime(*arguments)) == parameters.in_regime
    if parameters.in_regime:
        assert construction.compute_width(*arguments) == parameters.width
        levels = construction.build_block_levels(*arguments, parameters.blocks - 1)
        assert set(levels) == set(range(parameters.edges[-2], parameters.edges[-1]))


def test_both_sides_of_equation_2_match_the_enumeration():
    right_side = sum(eq_2.compute_cell_probability(*ARGUMENTS, 0, j) ** 2 for j in range(2))
    assert right_side == lemma_3_5_laws.sum_squared_mean_shares(PARAMETERS)
    expected = lemma_3_5_laws.compute_pair_collision(PARAMETERS)
    assert eq_2.compute_collision_probability(*ARGUMENTS) == expected


def test_label_distance_matches_the_enumeration(monkeypatch):
    for builder in (construction.build_yes_function, construction.build_no_function):
        monkeypatch.setattr(builder, "fast_form", cache(builder.literal))  # one table for each draw
    masks = (0b0011, 0b0111)
    differences = Counter()
    for terms, probability in lemma_3_5_laws.iterate_term_draws(PARAMETERS):
        classes = [lemma_3_5_laws.classify_point(PARAMETERS, terms, x) for x in masks]
        yes, no = lemma_3_5_laws.compute_label_laws(masks, classes)
        for labels in yes | no:
            differences[labels] += probability * (yes[labels] - no[labels]) / 4
    expected = sum(map(abs, differences.values())) / 2
    sample = tuple(construction.convert_mask(x, 4) for x in masks)
    assert compute_label_distance(*ARGUMENTS, sample) == expected > 0


def test_value_class_holds_the_edges_between_its_two_levels():
    chains = build_chains(build_value_class(*ARGUMENTS, 0), 2)
    assert len(chains) == 12
    assert {(sum(low), sum(high)) for low, high in chains} == {(2, 3)}


def test_vertex_disjointness_compares_all_positions():
    chains = sorted(build_chains(build_cube(2), 2))
    for first, second in product(chains, repeat=2):
        expected = first == second or set(first).isdisjoint(second)
        assert bool(are_vertex_disjoint(frozenset({first, second}))) == expected


def test_fast_matching_number_matches_its_formula():
    for edges in iterate_all_graphs(frozenset(range(3)), frozenset(range(3))):
        assert compute_matching_number(edges) == compute_matching_number.literal(edges)


def test_fast_union_matches_its_formula():
    points, chains = frozenset(range(5)), ((0, 1, 7), (), (1, 3))
    assert build_union(points, chains) == build_union.literal(points, chains) == {0, 1, 3}
