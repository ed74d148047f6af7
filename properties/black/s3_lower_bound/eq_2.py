"""Equation (2): the probability that two samples lie in one U_{i,j}. Its last step is false."""

from collections.abc import Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify.reference.talagrand import Parameters

from ..definitions import Epsilon, ImageSize, Point, build_cube
from .construction import (
    build_block_dnfs,
    build_cell,
    build_cells,
    build_term_draws,
    build_term_indices,
    has_printed_formulas,
    has_whole_parameters,
    is_in_regime,
)


@kv.definition
def compute_same_cell_probability(points: Set[Point], cells: Set[Set[Point]]) -> kv.Number:
    """The probability that two independent uniform `points` lie in one of `cells`."""
    return kv.probability_over(  # type: ignore[no-any-return]
        kv.CartesianProduct(points, points),
        lambda pair: kv.exists(
            cells, lambda cell: kv.all_of(kv.is_member(pair[0], cell), kv.is_member(pair[1], cell))
        ),
    )


@kv.definition(notation=r"\Pr[E_{ab}]")
def compute_collision_probability(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon
) -> kv.Number:
    return kv.mean_over(  # type: ignore[no-any-return]
        build_term_draws(d, k, r, eps),
        lambda t: compute_same_cell_probability(build_cube(d), build_cells(d, k, r, eps, t)),
    )


@kv.definition(notation=r"\Pr_{x,t}[x \in U_{#5,#6}]")
def compute_cell_probability(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, i: int, j: kv.Number
) -> kv.Number:
    return kv.mean_over(  # type: ignore[no-any-return]
        build_block_dnfs(d, k, r, eps, i),
        lambda dnf: kv.ratio(kv.size_of(build_cell(d, k, r, eps, i, j, dnf)), kv.power(2, d)),
    )


def state_factorization(d: int, k: int, r: int, eps: Fraction) -> kv.Formula:
    indices: Set[Any] = build_term_indices(d, k, r, eps)
    return kv.equal(
        compute_collision_probability(d, k, r, eps),
        kv.sum_over(
            indices, lambda index: compute_cell_probability(d, k, r, eps, index[0], index[1]) ** 2
        ),
    )


@kv.claim("black/eq-2", uses=["black/eq-1", "black/eq-2/overlap"])
def collisions_factorise(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon
) -> kv.Statement:
    r"""Under the assumptions of Section 3, two uniform samples lie in one $U_{i,j}$ with
    probability $P[E_{ab}] = \sum_{i,j} P_{x,t}[x \in U_{i,j}]^2$."""
    return kv.given(in_regime=is_in_regime(d, k, r, eps)).then(
        lambda: state_factorization(d, k, r, eps)
    )


COLLISION_FAULT = """The two samples are independent only once the terms are fixed, so the last
    step of (2) puts (E μ)² where E[μ²] belongs. A term with repeated coordinates is satisfied by
    more points, and the two sides differ by a factor of about exp(k²(r−1)²/(8ε²))."""
LEMMA_3_5_SURVIVES = """Lemma 3.5 stands with its exponent 1/5: under the standing assumptions the
    repair loses at most exp(w/16200), and the proof has 2^(w/5) to spare."""

collisions_factorise.undecided(
    """Its negation is not proved. The same formula is refuted at d = 4. Inside the regime a lower
    bound on its left side exceeds an upper bound on its right; both are checked at small sizes."""
).erratum("error", COLLISION_FAULT, survives=LEMMA_3_5_SURVIVES, repair="black/eq-2/repaired")


@kv.claim("black/eq-2/small-scale", uses=["black/eq-1"])
def small_collisions_factorise(p: Parameters) -> kv.Statement:
    r"""Equation (2) without the assumption that $d$ is large, which the reason given for this step
    does not use."""
    parameters = (p.d, p.groups, p.r, p.eps)
    return kv.given(
        printed_formulas=has_printed_formulas(p), divides_evenly=has_whole_parameters(*parameters)
    ).then(lambda: state_factorization(*parameters))


small_collisions_factorise.check(kv.Exhaustive(p=[Parameters.printed(4, k=1, r=2)])).erratum(
    "error",
    COLLISION_FAULT,
    survives=LEMMA_3_5_SURVIVES,
    repair="black/eq-2/repaired",
    same_fault_as=collisions_factorise,
)
