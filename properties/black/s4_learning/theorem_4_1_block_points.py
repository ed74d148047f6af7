"""The proof of Theorem 4.1: the grid learners need a k-monotone f^block."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import kmono_verify as kv

from ...common import HALF, QUARTER
from .. import definitions
from ..definitions import Point, Table, build_grid, build_k_monotone_class, build_range
from .quantifiers import for_all_of


@kv.claim("black/theorem-4.1/block-points")
def any_block_points_keep_monotonicity(
    n: kv.PositiveInt, threshold: Fraction, offset: Callable[[int], kv.OpenUnit]
) -> kv.Statement:
    r"""$f^{\mathsf{block}}$ is monotone if $f$ is, wherever $\mathsf{blockpoint}(z)$ lies in its
    block. Here the blocks are the unit squares of $[0, N]^2$, $f$ is the halfspace $x_0 \ge t$, and
    the point of block $z$ has $x_0 = z_0 + \mathrm{offset}(z_1)$. Only steps in $z_1$ matter."""

    def get_block_value(z_0: int, z_1: int) -> Any:
        return kv.if_then_else(z_0 + offset(z_1) >= threshold, 1, 0)

    return for_all_of(z_0=build_range(n), z_1=build_range(n - 1))(
        lambda z_0, z_1: get_block_value(z_0, z_1) <= get_block_value(z_0, z_1 + 1)
    )


any_block_points_keep_monotonicity.check(
    kv.Exhaustive(n=[32], threshold=[HALF], offset=[kv.CyclicFunction((3 * QUARTER, QUARTER))])
).erratum(
    "remark",
    """Lemmas 4.3 and 4.4 are applied to f^block, which is never shown to be k-monotone. With an
    arbitrary point in each block it is not, even for a halfspace.""",
    survives="Everything, if the block points form a grid, as the corners of the blocks do.",
    repair="black/theorem-4.1/block-points/repaired",
)


@kv.claim("black/theorem-4.1/block-points/repaired")
def grid_block_points_keep_k_monotonicity(
    side: kv.PositiveInt,
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    f: Table[Point],
    n: kv.PositiveInt,
    axes: Sequence[Sequence[kv.Number]],
) -> kv.Statement:
    r"""If $\mathsf{blockpoint}(z)_i = a_i(z_i)$ for non-decreasing maps $a_i$, then
    $f^{\mathsf{block}}$ is $k$-monotone if $f$ is."""
    coordinates = kv.IntegerInterval(0, d - 1)

    def get_block_value(z: Any) -> kv.Number:
        return f[kv.build_map(coordinates, lambda i: axes[i][z[i]])]

    return kv.given(
        on_the_grid=kv.domain_of(f) == build_grid(side, d),
        axis_maps=kv.is_member(axes, kv.CartesianPower(build_grid(side, n), d)),
        non_decreasing=lambda: for_all_of(i=coordinates, j=build_range(n - 1))(
            lambda i, j: axes[i][j] <= axes[i][j + 1]
        ),
        k_monotone=lambda: definitions.is_k_monotone(f, k),
    ).then(lambda: definitions.is_k_monotone(kv.build_map(build_grid(n, d), get_block_value), k))


grid_block_points_keep_k_monotonicity.check(
    kv.Exhaustive(
        side=[3],
        d=[2],
        k=[1],
        f=lambda side, d, k: list(build_k_monotone_class(build_grid(side, d), 2, k)),
        n=[2],
        axes=kv.by_effort(
            [((0, 2), (1, 2)), ((1, 1), (0, 1)), ((0, 1), (2, 0))],
            list(product(product(range(3), repeat=2), repeat=2)),
        ),
    ),
    kv.FailsWithout("non_decreasing"),
)
