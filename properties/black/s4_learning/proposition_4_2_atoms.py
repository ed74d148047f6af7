"""Proposition 4.2: no procedure spreads the two atoms of a coin over sixteen blocks."""

from collections.abc import Callable, Set
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import kmono_verify as kv

from ...common import HALF
from ..definitions import (
    Measure,
    Point,
    Table,
    build_grid,
    build_product_measure,
    build_uniform_measure,
    is_marginal_family,
)
from ..s1_results.complexity import quantify_product_measures
from .blocks import build_block_measure, compute_block_nonuniformity
from .constants import build_constant, constants_are_k_monotone
from .downsampling import Procedure, can_downsample, compute_downsampling_success, state_success
from .noise import compute_total_variation


@kv.claim("black/proposition-4.2/atoms")
def few_atoms_fill_few_blocks(
    mu: Measure[Point], block: Callable[[Point], Point], grid: Set[Point]
) -> kv.Statement:
    r"""Any map of $s$ atoms into $M$ blocks is at total variation at least $1 - s/M$ from
    uniform."""
    return kv.given(not_empty=kv.size_of(grid) > 0).then(
        lambda: kv.at_least(
            compute_block_nonuniformity(mu, block, grid),
            1 - kv.ratio(kv.size_of(kv.domain_of(mu)), kv.size_of(grid)),
        )
    )


def count_empty_blocks(mu: Any, block: Any, grid: Any) -> kv.Reasons:
    atoms, share = kv.domain_of(mu), kv.ratio(1, kv.size_of(grid))

    def count_atoms(z: Any) -> Any:
        return kv.count_where(atoms, lambda x: block(x) == z)

    def compute_mass(z: Any) -> Any:
        return kv.sum_over(atoms, lambda x: kv.if_then_else(block(x) == z, mu[x], 0))

    def compare(z: Any) -> kv.Reasons:
        is_hit = kv.exists(atoms, lambda x: block(x) == z)
        return kv.cases(
            is_hit,
            kv.at_least(count_atoms(z), 1).because(
                kv.obtain_witness(
                    is_hit,
                    lambda y: kv.cite_axiom(
                        "sum_member", S=atoms, y=y, f=lambda x: kv.if_then_else(block(x) == z, 1, 0)
                    ),
                )
            ),
            [kv.equal(compute_mass(z), 0).because(kv.termwise()), count_atoms(z) >= 0],
        )

    def count_blocks(x: Any) -> Any:
        return kv.count_where(grid, lambda z: block(x) == z)

    return [
        kv.chain(kv.sum_over(grid, count_atoms))
        .equals(kv.sum_over(atoms, count_blocks))
        .at_most(kv.size_of(atoms), by=kv.termwise()),
        kv.chain(compute_block_nonuniformity(mu, block, grid))
        .equals(
            kv.sum_over(grid, lambda z: kv.maximum(share - compute_mass(z), 0)),
            by=kv.unfold_definitions(
                compute_block_nonuniformity,
                compute_total_variation,
                build_uniform_measure,
                build_block_measure,
            ),
        )
        .at_least(
            kv.sum_over(grid, lambda z: share * (1 - count_atoms(z))), by=kv.termwise(compare)
        )
        .equals(1 - share * kv.sum_over(grid, count_atoms)),
    ]


few_atoms_fill_few_blocks.check(
    kv.Proof(count_empty_blocks),
    kv.Exhaustive(
        mu=[frozendict({(0,): HALF, (1,): HALF})],
        block=[kv.CyclicFunction(images) for images in product([(0,), (1,), (2,)], repeat=2)],
        grid=[frozenset(product(range(3)))],
    ),
    kv.FailsIfStrict(),
)


@kv.claim("black/proposition-4.2/two-atoms", uses=[few_atoms_fill_few_blocks])
def two_atoms_never_succeed(
    block: Procedure,
    blockpoint: Procedure,
    coins: Fraction,
    m: kv.Natural,
    mu: Measure[Point],
    f: Table[Point],
    grid: Set[Point],
) -> kv.Statement:
    r"""With two atoms and 16 blocks, the total variation is never at most $1/2$."""
    return kv.given(atoms=kv.size_of(kv.domain_of(mu)) == 2, blocks=kv.size_of(grid) == 16).then(
        lambda: (
            compute_downsampling_success(block, blockpoint, coins, m, mu, f, grid, HALF, HALF) == 0
        )
    )


def bound_each_variation(block: Any, coins: Fraction, mu: Any, grid: Any) -> kv.Reasons:
    def bound_variation(sample: Any) -> kv.Reasons:
        def get_block(x: Any) -> Any:
            return block(coins, sample, x)

        ratio = kv.ratio(kv.size_of(kv.domain_of(mu)), kv.size_of(grid))
        return kv.greater_than(compute_block_nonuniformity(mu, get_block, grid), HALF).because(
            ratio == Fraction(1, 8), few_atoms_fill_few_blocks.at(mu, get_block, grid)
        )

    return [kv.unfold_definitions(compute_downsampling_success), kv.termwise(bound_variation)]


FAIR_COIN = frozendict({(0,): HALF, (1,): HALF})
PROCEDURES = [kv.CyclicFunction(((0,), (1,)))]

two_atoms_never_succeed.check(
    kv.Proof(bound_each_variation),
    kv.Exhaustive(
        block=PROCEDURES,
        blockpoint=PROCEDURES,
        coins=[1],
        m=[1],
        mu=[FAIR_COIN],
        f=[frozendict({(0,): 0, (1,): 0})],
        grid=[frozenset(product(range(n))) for n in (2, 16)],
    ),
    kv.FailsWithout("blocks"),
)


@kv.claim("black/proposition-4.2/coin", uses=[two_atoms_never_succeed, constants_are_k_monotone])
def a_coin_defeats_every_procedure(m: kv.Natural) -> kv.Statement:
    r"""At $k = d = Q = 1$, $\varepsilon = \delta = 1/2$ and $N = 16$, no number of samples is
    enough: item 1 never holds for a fair coin."""
    return kv.logical_not(can_downsample(m, 1, 1, 16, 1, HALF, HALF))


def toss_a_coin(m: int) -> kv.Reasons:
    atoms, grid = kv.IntegerInterval(0, 1), build_grid(16, 1)
    marginals = build_constant(kv.IntegerInterval(0, 0), build_constant(atoms, HALF))
    mu = build_product_measure(marginals, atoms)
    points = kv.domain_of(mu)
    f = build_constant(points, 0)

    def refute_procedure(block: Any, blockpoint: Any, outcome_count: int) -> kv.Reasons:
        def compute_success(coins: int) -> Any:
            return compute_downsampling_success(
                block, blockpoint, coins, m, mu, f, grid, HALF, HALF
            )

        outcomes = kv.IntegerInterval(1, outcome_count)
        state = partial(state_success, m, 1, grid, 1, HALF, HALF, block, blockpoint, outcome_count)
        return [
            kv.specialize_fact(quantify_product_measures(1, state), atoms, marginals, f),
            kv.equal(kv.sum_over(outcomes, compute_success), 0).because(
                kv.termwise(
                    lambda coins: two_atoms_never_succeed.at(
                        block, blockpoint, coins, m, mu, f, grid
                    )
                )
            ),
            kv.mean_over(outcomes, compute_success) == 0,
        ]

    return [
        is_marginal_family(marginals, atoms, 1),
        kv.equal(kv.size_of(points), 2).because(kv.unfold_definitions(build_product_measure)),
        kv.size_of(grid) == 16,
        constants_are_k_monotone.at(points, 1, 0),
        kv.assume_negation(),
        kv.obtain_witness(can_downsample(m, 1, 1, 16, 1, HALF, HALF), refute_procedure),
    ]


a_coin_defeats_every_procedure.check(kv.Proof(toss_a_coin))
