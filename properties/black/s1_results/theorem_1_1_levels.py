"""The k middle levels of the cube take arbitrary values, and for large k they are most of it."""

from fractions import Fraction
from math import comb
from typing import Any

import kmono_verify as kv
from kmono_verify.objects import (
    CubeFunction,
    Function,
    boolean_functions,
    cube_functions,
    distance,
    is_k_monotone,
    random_cube_functions,
)

from ...classical.distributions import chance_away, success_rate
from ...common import HALF


def get_middle_levels(d: int, k: int) -> range:
    lowest = (d - k + 1) // 2
    return range(max(lowest, 0), min(lowest + k, d + 1))


def compute_middle_mass(d: int, k: int) -> Fraction:
    return Fraction(sum(comb(d, level) for level in get_middle_levels(d, k)), 1 << d)


def restrict_to_levels(f: Function, k: int, levels: range) -> Function:
    """f on `levels`, its least value below them, and above them its greatest if k is odd."""
    below = min(f.image)
    above = max(f.image) if k % 2 else below
    return Function(
        tuple(
            value if x.bit_count() in levels else below if x.bit_count() < levels.start else above
            for x, value in enumerate(f.values)
        )
    )


def compute_tail_mass(d: Any, k: Any) -> Any:
    """The chance that a uniform point has ||x| − d/2| ≥ k/2."""
    return chance_away(success_rate(d, HALF), HALF, kv.ratio(k, 2 * d))


UP_TO_THE_DIMENSION = kv.described("1 to d", lambda f: range(1, f.d + 1))


@kv.claim("black/theorem-1.1/middle-levels", uses=["black/definition-2.2"])
def the_middle_levels_are_free(
    f: CubeFunction, k: kv.PositiveInt, *, extra_levels: int = 0
) -> kv.Statement:
    r"""Keep any $f$ on the $k$ middle levels. Put its least value below them, and above them its
    greatest if $k$ is odd and its least if $k$ is even. The result is $k$-monotone, because an
    alternating chain of $k+1$ points could neither start below nor end above. So the distance of
    $f$ from $k$-monotone is at most the share of the other levels, which is at most
    $P[\,||x| - d/2| \ge k/2\,]$."""
    kept = restrict_to_levels(f, k, get_middle_levels(f.d, k + extra_levels))
    return kv.given(has_coordinates=f.d >= 1).then(
        lambda: [
            is_k_monotone(kept, k),
            kv.chain(distance(f, k))
            .at_most(1 - compute_middle_mass(f.d, k))
            .at_most(compute_tail_mass(f.d, k)),
        ],
        trivial=k > f.d,
    )


the_middle_levels_are_free.check(
    kv.Exhaustive(f=boolean_functions(max_d=3), k=UP_TO_THE_DIMENSION),
    kv.Exhaustive(f=cube_functions(max_d=2, values=range(3)), k=UP_TO_THE_DIMENSION),
    kv.Search(f=random_cube_functions(min_d=4, max_d=8, values=range(5)), k=range(1, 9), cases=30),
    kv.FailsWith(extra_levels=1),
)
