"""(8): the error of f^block lies in the blocks on which f is not constant."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import prod
from typing import Any

import kmono_verify as kv
from kmono_verify.objects import Function

from ..definitions import Measure, Point, Table, build_grid, is_probability_measure
from .blocks import compute_block_error, compute_block_nonuniformity
from .proposition_4_2_boundary import (
    Cuts,
    TwoValued,
    count_mixed_blocks,
    is_partition,
    iterate_partitions,
    list_blocks,
)
from .quantifiers import exists_of


@kv.claim("black/eq-8")
def errors_lie_in_mixed_blocks(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    mu: Measure[Point],
    f: Table[Point],
    block: Mapping[Point, Point],
    blockpoint: Mapping[Point, Point],
    *,
    distance_factor: int = 1,
) -> kv.Statement:
    r"""$P_\mu[f(x) \ne f^{\mathsf{block}}(\mathsf{block}(x))] \le N^{-d}\,\mathsf{bbs}(f, N) +
    \|\mathsf{block}(\mu) - unif([N]^d)\|_{TV}$. Here $\mathsf{bbs}(f, N)$, the greatest number of
    blocks of a partition on which $f$ is not constant, is lowered to that of this partition."""
    points, grid = kv.domain_of(mu), build_grid(n, d)

    def is_mixed(z: Point) -> kv.Formula:
        members = kv.filter_set(points, lambda x: block[x] == z)
        return exists_of(x=members, y=members)(lambda x, y: f[x] != f[y])

    def compute_bound() -> kv.Number:
        variation = compute_block_nonuniformity(mu, lambda x: block[x], grid)
        return kv.ratio(kv.count_where(grid, is_mixed), n**d) + distance_factor * variation

    return kv.given(
        measure=kv.all_of(is_probability_measure(mu), kv.domain_of(f) == points),
        maps=[
            kv.is_member(block, kv.FunctionSpace(points, grid)),
            kv.is_member(blockpoint, kv.FunctionSpace(grid, points)),
        ],
        inside=lambda: kv.for_all(grid, lambda z: block[blockpoint[z]] == z),
    ).then(
        lambda: kv.at_most(
            compute_block_error(mu, f, lambda x: block[x], lambda z: blockpoint[z]), compute_bound()
        ),
        trivial=lambda: compute_bound() >= 1,
    )


def build_line_map(*values: Any) -> Any:
    """The map from the points (0,), (1,), … of a line to `values`."""
    return frozendict({(x,): value for x, value in enumerate(values)})


def build_line_measure(*weights: int) -> Any:
    return build_line_map(*(Fraction(weight, sum(weights)) for weight in weights))


errors_lie_in_mixed_blocks.check(
    kv.Exhaustive(
        n=[2],
        d=[1],
        mu=[build_line_measure(*weights) for weights in ((1, 1, 2), (0, 5, 1), (1, 0, 5))],
        f=[build_line_map(0, *values) for values in product((0, 1), repeat=2)],
        block=[build_line_map((0,), (middle,), (1,)) for middle in (0, 1)],
        blockpoint=[build_line_map((low,), (high,)) for low, high in combinations(range(3), 2)],
    ),
    kv.FailsWith(distance_factor=0),
    kv.FailsWithout("inside"),
)

# For each axis, the relative mass of every coordinate.
Weights = tuple[tuple[kv.Natural, ...], ...]


@cache
def list_block_masses(side: int, cuts: Cuts, weights: Weights) -> list[dict[int, int]]:
    return [
        {i: prod(w[xi] for w, xi in zip(weights, x, strict=True)) for i, x in block.items()}
        for block in list_blocks(side, cuts)
    ]


@kv.measurement
def compute_block_variation(side: int, cuts: Cuts, weights: Weights) -> kv.Probability:
    """The total variation between block(μ) and the uniform distribution."""
    masses = [sum(block.values()) for block in list_block_masses(side, cuts, weights)]
    whole, count = sum(masses), len(masses)
    return Fraction(sum(abs(count * mass - whole) for mass in masses), 2 * count * whole)


@kv.measurement
def compute_worst_block_error(f: Function, cuts: Cuts, weights: Weights) -> kv.Probability:
    """P[f(x) ≠ f(blockpoint(block(x)))], for the worst choice of the block points."""
    wrong = sum(
        max(
            sum(mass for i, mass in block.items() if f.values[i] != value)
            for value in {f.values[i] for i in block}
        )
        for block in list_block_masses(f.side, cuts, weights)
    )
    return Fraction(wrong, prod(map(sum, weights)))


def is_measure(f: Function, weights: Weights) -> bool:
    return len(weights) == f.d and all(len(axis) == f.side and any(axis) for axis in weights)


def list_two_valued_functions(side: int, d: int) -> list[Function]:
    return [Function(values, side) for values in product((-1, 1), repeat=side**d)]


@kv.claim("black/eq-8/worst-block-points")
def worst_errors_lie_in_mixed_blocks(
    f: TwoValued, n: kv.PositiveInt, cuts: Cuts, weights: Weights, *, distance_factor: int = 1
) -> kv.Statement:
    r"""For any blocks and block points, $P_\mu[f(x) \ne f^{\mathsf{block}}(\mathsf{block}(x))] \le
    N^{-d}\,\mathsf{bbs}(f, N) + \|\mathsf{block}(\mu) - unif([N]^d)\|_{TV}$. It is checked with the
    number of blocks of this partition on which $f$ is not constant, which is at most
    $\mathsf{bbs}(f, N)$. Atoms leave the inequality true, but can make its last term close to 1."""

    def bound() -> Fraction:
        distance = compute_block_variation(f.side, cuts, weights)
        return Fraction(count_mixed_blocks(f, cuts), n**f.d) + distance_factor * distance

    return kv.given(partition=is_partition(f, n, cuts), measure=is_measure(f, weights)).then(
        lambda: kv.at_most(compute_worst_block_error(f, cuts, weights), bound()),
        trivial=lambda: bound() >= 1,
    )


worst_errors_lie_in_mixed_blocks.check(
    kv.Exhaustive(
        f=kv.described("every ±1 function on [3]", lambda: list_two_valued_functions(3, 1)),
        n=[1, 2, 3],
        cuts=iterate_partitions,
        weights=[(w,) for w in product((0, 1, 5), repeat=3) if any(w)],
    ),
    kv.Exhaustive(
        f=kv.described("every ±1 function on [3]^2", lambda: list_two_valued_functions(3, 2)),
        n=[2],
        cuts=kv.by_effort([((1,), (2,))], iterate_partitions),
        weights=[((2, 1, 1), (1, 1, 2)), ((1, 0, 5), (5, 1, 1))],
    ),
    kv.FailsWith(distance_factor=0),
)
