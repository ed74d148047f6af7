"""Section 4.1: partitions into blocks, and the measure that they induce on a grid."""

from collections.abc import Callable, Sequence, Set

import kmono_verify as kv

from ..definitions import Measure, Point, Table, build_uniform_measure
from .noise import compute_total_variation

HARMS_YOSHIDA = (
    "Harms and Yoshida, Downsampling for Testing and Learning in Product Distributions (2022)"
)

type BlockMap = Callable[[Point], Point]


@kv.definition(notation="#2(#1)")
def build_block_measure(mu: Measure[Point], block: BlockMap, grid: Set[Point]) -> Measure[Point]:
    return kv.build_map(  # type: ignore[no-any-return]
        grid,
        lambda z: kv.sum_over(kv.domain_of(mu), lambda x: kv.if_then_else(block(x) == z, mu[x], 0)),
    )


@kv.definition(notation=r"\|#2(#1) - \mathrm{unif}(#3)\|_{TV}")
def compute_block_nonuniformity(mu: Measure[Point], block: BlockMap, grid: Set[Point]) -> kv.Number:
    return compute_total_variation(
        build_uniform_measure(grid), build_block_measure(mu, block, grid)
    )


@kv.definition(notation=r"\Pr_{x \sim #1}[#2(x) \ne #2(#4(#3(x)))]")
def compute_block_error(
    mu: Measure[Point], f: Table[Point], block: BlockMap, blockpoint: BlockMap
) -> kv.Number:
    """A point at which either value is undefined counts as an error."""

    def is_correct(x: Point) -> kv.Formula:
        y = blockpoint(block(x))
        return kv.all_of(
            kv.is_member(x, kv.domain_of(f)), kv.is_member(y, kv.domain_of(f)), lambda: f[x] == f[y]
        )

    return kv.sum_over(kv.domain_of(mu), lambda x: kv.if_then_else(is_correct(x), 0, mu[x]))  # type: ignore[no-any-return]


@kv.definition
def find_quantile_block(sample: Sequence[Point], n: kv.PositiveInt, x: Point) -> Point:
    """The block of x, when each axis is cut at the n-quantiles of the coordinates of `sample`."""
    indices = kv.domain_of(sample)
    return kv.build_map(  # type: ignore[no-any-return]
        kv.domain_of(x),
        lambda i: kv.minimum(
            n - 1, kv.floor(n * kv.probability_over(indices, lambda t: sample[t][i] < x[i]))
        ),
    )
