"""Theorem 3.9: the routing theorem of Lehman and Ron."""

from collections.abc import Mapping, Sequence, Set

import kmono_verify as kv
from kmono_verify.reference import routing as reference

from ..definitions import Point, compute_hamming_weight, is_strictly_below
from .construction import convert_mask
from .theorem_3_9_runs import list_injections


@kv.definition(notation=r"\mathrm{chains}(#1, #2)")
def build_chains(points: Set[Point], length: kv.Number) -> Set[Sequence[Point]]:
    """Every ascending sequence of `length` members of `points`."""
    return kv.filter_set(
        kv.CartesianPower(points, length),
        lambda chain: kv.for_all(
            kv.IntegerInterval(1, length - 1), lambda i: is_strictly_below(chain[i - 1], chain[i])
        ),
    )


@kv.definition
def are_vertex_disjoint(chains: Set[Sequence[Point]]) -> kv.Formula:
    def share_vertex(first: Sequence[Point], second: Sequence[Point]) -> kv.Formula:
        return kv.exists(
            kv.domain_of(first),
            lambda i: kv.exists(kv.domain_of(second), lambda j: first[i] == second[j]),
        )

    return kv.for_all(
        chains,
        lambda first: kv.for_all(
            chains, lambda second: kv.implies(share_vertex(first, second), first == second)
        ),
    )


@kv.claim("black/theorem-3.9", uses=["black/theorem-3.9/maximum-flow"])
def disjoint_paths_exist(
    d: kv.PositiveInt, a: kv.Natural, b: kv.Natural, phi: Mapping[Point, Point]
) -> kv.Statement:
    r"""Let $S$ and $T$ be sets of $m \ge 1$ points on levels $a < b$ of the cube. If a bijection
    $\phi\colon S \to T$ has $x \prec \phi(x)$ throughout, then $m$ vertex-disjoint ascending paths
    lead from $S$ to $T$."""
    cube: Set[Point] = kv.CartesianPower(kv.IntegerInterval(0, 1), d)
    sources = kv.domain_of(phi)
    targets = kv.image_of(sources, lambda x: phi[x])

    def is_on_level(points: Set[Point], level: int) -> kv.Formula:
        return kv.for_all(
            points,
            lambda x: kv.all_of(kv.is_member(x, cube), compute_hamming_weight(x) == level),
        )

    def state_paths() -> kv.Formula:
        paths = kv.filter_set(
            build_chains(cube, b - a + 1),
            lambda path: kv.all_of(
                kv.is_member(path[0], sources), kv.is_member(path[b - a], targets)
            ),
        )
        return kv.exists(
            kv.PowerSet(paths),
            lambda chosen: kv.all_of(
                kv.size_of(chosen) == kv.size_of(sources), lambda: are_vertex_disjoint(chosen)
            ),
        )

    return kv.given(
        ascending=a < b,
        not_empty=kv.size_of(sources) > 0,
        on_the_levels=[is_on_level(sources, a), is_on_level(targets, b)],
        bijection=kv.size_of(targets) == kv.size_of(sources),
        each_below_its_image=lambda: kv.for_all(sources, lambda x: is_strictly_below(x, phi[x])),
    ).then(state_paths, trivial=kv.size_of(sources) < 2)


def list_bijections(d: int, a: int, b: int) -> list[Mapping[Point, Point]]:
    """Every bijection between at most two points of each level, upward or not."""
    injections = list_injections(reference.level(d, a), reference.level(d, b), upward=False)
    return [
        frozendict((convert_mask(x, d), convert_mask(y, d)) for x, y in pairs)
        for pairs in injections
        if len(pairs) <= 2
    ]


disjoint_paths_exist.published_as("Lehman and Ron, On disjoint chains of subsets (2001)").check(
    kv.Exhaustive(d=kv.by_effort([3], [3, 4]), a=[1], b=lambda d: range(2, d), phi=list_bijections),
    kv.FailsWithout("each_below_its_image"),
)
