"""The proof of Proposition 4.2: the block boundary size of a k-monotone function.

A function on a small grid stands for one on R^d that is constant on each cell.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import Annotated

import kmono_verify as kv
from kmono_verify import order
from kmono_verify.objects import (
    Function,
    GridFunction,
    grid_functions,
    is_k_monotone,
    random_grid_functions,
)

from .blocks import HARMS_YOSHIDA

GridPoint = tuple[int, ...]
TwoValued = Annotated[
    GridFunction,
    kv.Requires("two-valued", lambda f: len(f.image) <= 2),
    kv.Examples(
        grid_functions(3, max_d=2), random_grid_functions(max_side=4, max_d=2, values=(0, 1))
    ),
]
# For each axis, the first coordinate of every interval but the lowest.
Cuts = tuple[tuple[int, ...], ...]


def is_partition(f: Function, n: int, cuts: Cuts) -> bool:
    return len(cuts) == f.d and all(
        len(axis) == n - 1 and list(axis) == sorted({c for c in axis if 0 < c < f.side})
        for axis in cuts
    )


def iterate_partitions(f: Function, n: int) -> Iterator[Cuts]:
    return product(combinations(range(1, f.side), n - 1), repeat=f.d)


@cache
def list_blocks(side: int, cuts: Cuts) -> list[dict[int, GridPoint]]:
    """The points of each block by their index, which rises from corner to corner."""
    blocks: dict[GridPoint, dict[int, GridPoint]] = {}
    for index in range(side ** len(cuts)):
        x = tuple(index // side**i % side for i in range(len(cuts)))
        block = tuple(sum(c <= xi for c in axis) for xi, axis in zip(x, cuts, strict=True))
        blocks.setdefault(block, {})[index] = x
    return list(blocks.values())


@kv.measurement
def count_mixed_blocks(f: Function, cuts: Cuts) -> kv.Natural:
    """On how many blocks f is not constant. The greatest count over all cuts is bbs(f, N)."""
    return sum(len({f.values[i] for i in block}) > 1 for block in list_blocks(f.side, cuts))


@cache
def list_k_monotone_functions(side: int, d: int, k: int) -> list[Function]:
    batches = order.k_monotone_functions(order.Grid(side, d), k)
    return [Function(tuple(row), side) for batch in batches for row in batch.tolist()]


def build_k_monotone_axis(*grids: tuple[int, int]) -> object:
    names = ", ".join(f"[{side}]^{d}" for side, d in grids)
    return kv.described(
        f"every k-monotone Boolean function on {names}",
        lambda k: [f for side, d in grids for f in list_k_monotone_functions(side, d, k)],
    )


@kv.claim("black/proposition-4.2/block-boundary", uses=["black/definition-2.2"])
def few_blocks_are_mixed(
    k: kv.PositiveInt, f: TwoValued, n: kv.PositiveInt, cuts: Cuts
) -> kv.Statement:
    r"""However each axis is cut into $N$ intervals, a $k$-monotone $f$ with two values is constant
    on all but $kdN^{d-1}$ of the blocks. Only the order of the two values matters, so the range
    $\{0, 1\}$ of the proposition and the range $\{\pm1\}$ of the section are alike."""
    return kv.given(partition=is_partition(f, n, cuts), k_monotone=is_k_monotone(f, k)).then(
        lambda: kv.at_most(count_mixed_blocks(f, cuts), k * f.d * n ** (f.d - 1)),
        trivial=k * f.d >= n,
    )


few_blocks_are_mixed.published_as(f"{HARMS_YOSHIDA}, Lemma 7.1")


@kv.claim("black/proposition-4.2/block-boundary/sharp", uses=["black/definition-2.2"])
def each_diagonal_has_few_mixed_blocks(
    k: kv.PositiveInt, f: TwoValued, n: kv.PositiveInt, cuts: Cuts
) -> kv.Statement:
    r"""Each diagonal of blocks has at most $k$ on which $f$ is not constant, so there are at most
    $N^d - \max(N - k, 0)^d$ in all."""
    return kv.given(partition=is_partition(f, n, cuts), k_monotone=is_k_monotone(f, k)).then(
        lambda: kv.at_most(count_mixed_blocks(f, cuts), n**f.d - max(n - k, 0) ** f.d),
        trivial=k >= n,
    )


for bound, line_length in ((few_blocks_are_mixed, 6), (each_diagonal_has_few_mixed_blocks, 7)):
    bound.check(
        kv.Exhaustive(
            k=[1, 2, 3],
            f=build_k_monotone_axis((line_length, 1)),
            n=[1, 2, 3, 4],
            cuts=iterate_partitions,
        ),
        kv.Exhaustive(
            k=kv.by_effort([1], [1, 2]),
            f=build_k_monotone_axis((4, 2)),
            n=[2, 3],
            cuts=iterate_partitions,
        ),
        kv.Exhaustive(k=[1], f=build_k_monotone_axis((6, 2)), n=[3], cuts=[((2, 4), (2, 4))]),
        kv.FailsIfStrict(),
    )


@kv.claim("black/proposition-4.2/block-boundary/attained")
def nested_corners_attain_the_bound(
    n: kv.PositiveInt, k: kv.PositiveInt, d: kv.PositiveInt, *, extra_changes: int = 0
) -> kv.Statement:
    r"""Cut each axis of $[2N]^d$ into pairs, and let $f$ change value when the least coordinate
    crosses the middle of one of the first $k$ pairs. Then $f$ is $k$-monotone, and it is not
    constant on exactly $N^d - \max(N - k, 0)^d$ blocks. This is $kdN^{d-1}(1 - O(kd/N))$."""
    points = product(range(2 * n), repeat=d)
    f = Function(tuple(min((min(x) + 1) // 2, k + extra_changes) % 2 for x in points), 2 * n)
    pairs = (tuple(range(2, 2 * n, 2)),) * d
    return [is_k_monotone(f, k), kv.equal(count_mixed_blocks(f, pairs), n**d - max(n - k, 0) ** d)]


nested_corners_attain_the_bound.check(
    kv.Exhaustive(n=kv.by_effort([1, 2, 3, 5], range(1, 9)), k=[1, 2, 4], d=[1, 2, 3]),
    kv.FailsWith(extra_changes=1),
)
