"""Section 4.1: what it means for a downsampling procedure to succeed."""

from collections.abc import Callable, Sequence, Set
from functools import partial

import kmono_verify as kv

from ..definitions import (
    Measure,
    Point,
    Table,
    build_grid,
    build_k_monotone_class,
    compute_sample_probability,
)
from ..s1_results.complexity import quantify_product_measures
from .blocks import compute_block_error, compute_block_nonuniformity
from .quantifiers import exists_of

# A procedure reads its coins and its sample, and then maps a point to a block, or back.
type Procedure = Callable[[kv.Number, Sequence[Point], Point], Point]


@kv.definition
def compute_downsampling_success(
    block: Procedure,
    blockpoint: Procedure,
    coins: kv.Number,
    m: kv.Natural,
    mu: Measure[Point],
    f: Table[Point],
    grid: Set[Point],
    max_variation: kv.Number,
    eps: kv.Number,
) -> kv.Number:
    """The probability over m samples that items 1 and 2 hold."""

    def is_success(sample: Sequence[Point]) -> kv.Formula:
        def get_block(x: Point) -> Point:
            return block(coins, sample, x)

        def get_point(z: Point) -> Point:
            return blockpoint(coins, sample, z)

        return kv.all_of(
            compute_block_nonuniformity(mu, get_block, grid) <= max_variation,
            compute_block_error(mu, f, get_block, get_point) <= eps,
        )

    return kv.sum_over(  # type: ignore[no-any-return]
        kv.CartesianPower(kv.domain_of(mu), m),
        lambda sample: kv.if_then_else(
            is_success(sample), compute_sample_probability(mu, sample), 0
        ),
    )


def state_success(
    m: int,
    k: int,
    grid: Set[Point],
    q: int,
    eps: kv.Number,
    delta: kv.Number,
    block: Procedure,
    blockpoint: Procedure,
    outcome_count: int,
    mu: Measure[Point],
) -> kv.Formula:
    """For each k-monotone f, over m samples and coins with `outcome_count` equal outcomes."""
    return kv.for_all(
        build_k_monotone_class(kv.domain_of(mu), 2, k),
        lambda f: (
            kv.mean_over(
                kv.IntegerInterval(1, outcome_count),
                lambda coins: compute_downsampling_success(
                    block, blockpoint, coins, m, mu, f, grid, kv.ratio(delta, q), eps
                ),
            )
            >= 1 - delta
        ),
    )


@kv.definition
def can_downsample(
    m: kv.Natural,
    k: kv.PositiveInt,
    d: kv.PositiveInt,
    n: kv.PositiveInt,
    q: kv.PositiveInt,
    eps: kv.Number,
    delta: kv.Number,
) -> kv.Formula:
    """One procedure with m samples succeeds with probability 1 − delta, for every mu and f."""
    state = partial(state_success, m, k, build_grid(n, d), q, eps, delta)
    return exists_of(block=Procedure, blockpoint=Procedure, outcome_count=kv.PositiveInt)(
        lambda block, blockpoint, outcome_count: quantify_product_measures(
            d, partial(state, block, blockpoint, outcome_count)
        )
    )
