"""Claim 3.8: a bipartite graph that is regular on one side has a large matching."""

from collections.abc import Iterable, Iterator, Set
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import Any

import kmono_verify as kv

type Edges = Set[tuple[int, int]]


@kv.definition
def is_matching(edges: Edges) -> kv.Formula:
    return kv.for_all(
        edges,
        lambda e: kv.for_all(
            edges, lambda f: kv.implies(kv.any_of(e[0] == f[0], e[1] == f[1]), e == f)
        ),
    )


@kv.definition(notation=r"\nu(#1)")
def compute_matching_number(edges: Edges) -> kv.Number:
    matchings = kv.filter_set(kv.PowerSet(edges), lambda part: is_matching(part))
    return kv.max_over(matchings, lambda matching: kv.size_of(matching))  # type: ignore[no-any-return]


@compute_matching_number.fast
def _compute_matching_number(edges: Edges) -> int:
    """`covered_sets` holds each set of right vertices that the left vertices so far can match."""
    covered_sets: set[frozenset[int]] = {frozenset()}
    for left in {x for x, _ in edges}:
        covered_sets |= {each | {y} for each in covered_sets for x, y in edges if x == left}
    return max(map(len, covered_sets))


@kv.claim("black/claim-3.8")
def a_large_matching_exists(
    u: frozenset[int],
    v: frozenset[int],
    delta: kv.PositiveInt,
    edges: Edges,
    *,
    share: Fraction = Fraction(1, 2),
) -> kv.Statement:
    r"""Let $\Delta > 0$. If, in a bipartite graph on $U$ and $V$, every degree in $U$ equals
    $\Delta$ and every degree in $V$ is at least $\Delta$, then some matching has at least
    $|V|/2$ edges."""
    return kv.given(
        bipartite=kv.is_subset(edges, kv.CartesianProduct(u, v)),
        regular_in_u=kv.for_all(u, lambda x: kv.count_where(edges, lambda e: e[0] == x) == delta),
        dense_in_v=kv.for_all(v, lambda y: kv.count_where(edges, lambda e: e[1] == y) >= delta),
    ).then(
        lambda: kv.at_least(compute_matching_number(edges), share * kv.size_of(v)),
        trivial=kv.equal(kv.size_of(v), 0),
    )


def list_vertex_sets(max_size: int) -> list[frozenset[int]]:
    return [frozenset(range(size)) for size in range(max_size + 1)]


def iterate_graphs(u: Set[int], rows: Iterable[tuple[int, ...]]) -> Iterator[Edges]:
    """Each graph in which the members of `u` have neighbourhoods from `rows`, up to their order."""
    for graph in combinations_with_replacement(rows, len(u)):
        yield frozenset((x, y) for x, row in enumerate(graph) for y in row)


def iterate_all_graphs(u: Set[int], v: Set[int]) -> Iterator[Edges]:
    """Every graph, up to the order of U."""
    return iterate_graphs(u, (row for size in range(len(v) + 1) for row in combinations(v, size)))


def iterate_regular_graphs(u: Set[int], v: Set[int], delta: int) -> Iterator[Edges]:
    """Every graph whose degrees in U are Δ, up to the order of U."""
    return iterate_graphs(u, combinations(v, delta))


def build_graph_evidence() -> list[Any]:
    return [
        kv.Exhaustive(
            u=list_vertex_sets(3),
            v=list_vertex_sets(3),
            delta=range(1, 4),
            edges=iterate_all_graphs,
        ),
        kv.Exhaustive(
            u=kv.by_effort(list_vertex_sets(5), list_vertex_sets(6)),
            v=kv.by_effort(list_vertex_sets(4), list_vertex_sets(5)),
            delta=range(1, 4),
            edges=iterate_regular_graphs,
        ),
        kv.FailsWithout("regular_in_u"),
        kv.FailsWithout("dense_in_v"),
    ]


a_large_matching_exists.published_as("Claim 5.10 of the paper that Black cites as [BBH24]").check(
    *build_graph_evidence()
)

a_matching_covers_v = a_large_matching_exists.variant(
    "sharp",
    r"Under the same degrees, some matching has $|V|$ edges: a subset of $V$ sends out at least "
    r"$\Delta$ edges a member, and a neighbour takes at most $\Delta$, so Hall's theorem applies.",
    uses=["classical/hall"],
    share=Fraction(1),
).check(*build_graph_evidence(), kv.FailsIfStrict())
