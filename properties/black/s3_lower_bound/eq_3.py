"""Equation (3): the set X_a, which joins the blocks that take the values a and a + 1."""

from collections.abc import Set
from fractions import Fraction

import kmono_verify as kv
from kmono_verify.reference.talagrand import Parameters

from ..definitions import Epsilon, ImageSize, Point, build_cube, build_range, compute_hamming_weight
from .construction import build_block_levels, has_whole_parameters
from .lemma_3_4_laws import list_class_levels


@kv.definition(notation=r"\mathrm{levels}(X_{#5})")
def build_class_levels(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, a: kv.Natural
) -> Set[kv.Number]:
    return kv.filter_set(
        kv.IntegerInterval(kv.ratio(d, 2), kv.ratio(d, 2) + eps * kv.sqrt(d)),
        lambda level: kv.exists(
            build_range(k),
            lambda i: kv.is_member(level, build_block_levels(d, k, r, eps, i * (r - 1) + a)),
        ),
    )


@kv.definition(notation="X_{#5}")
def build_value_class(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, a: kv.Natural
) -> Set[Point]:
    return kv.filter_set(
        build_cube(d),
        lambda x: kv.is_member(compute_hamming_weight(x), build_class_levels(d, k, r, eps, a)),
    )


@kv.measurement
def get_library_levels(d: int, k: int, r: int, eps: Fraction, a: int) -> Set[kv.Number]:
    """The levels on which the library's draws take the values `a` and `a` + 1."""
    return frozenset(list_class_levels(Parameters(d, k, r, k, eps), a))


@kv.claim("black/eq-3")
def the_sets_collect_blocks_of_equal_values(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: ImageSize,
    eps: Epsilon,
    a: kv.Natural,
    *,
    shift: int = 0,
) -> kv.Statement:
    r"""For $a \le r - 2$, the set $X_a = \bigcup_{i \in [k]} B_{i(r-1)+a}$ consists of exactly
    those levels of the blocks on which the values are $a$ and $a + 1$. There are
    $k'' = \varepsilon\sqrt d/(r - 1)$ of them."""
    return kv.given(whole=has_whole_parameters(d, k, r, eps), value=a <= r - 2).then(
        lambda: [
            build_class_levels(d, k, r, eps, a + shift) == get_library_levels(d, k, r, eps, a),
            kv.size_of(build_class_levels(d, k, r, eps, a)) == kv.ratio(eps * kv.sqrt(d), r - 1),
        ]
    )


SMALL_EPSILONS = [Fraction(quarters, 4) for quarters in (4, 3, 2, 1)]


def build_small_evidence(*dimensions: int) -> kv.Exhaustive:
    return kv.Exhaustive(
        d=dimensions, k=range(1, 5), r=range(2, 6), eps=SMALL_EPSILONS, a=lambda r: range(r - 1)
    )


the_sets_collect_blocks_of_equal_values.check(
    build_small_evidence(4, 16, 144), kv.FailsWith(shift=1)
)
