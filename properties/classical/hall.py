"""Hall's theorem, by the induction of Halmos and Vaughan."""

from collections.abc import Mapping, Set
from itertools import product
from typing import Any

import kmono_verify as kv


def get_neighbours[X, Y](part: Set[X], right: Set[Y], edges: Set[tuple[X, Y]]) -> Set[Y]:
    return kv.filter_set(right, lambda y: kv.exists(part, lambda x: kv.is_member((x, y), edges)))


@kv.definition
def is_expanding[X, Y](left: Set[X], right: Set[Y], edges: Set[tuple[X, Y]]) -> kv.Formula:
    return kv.for_all(
        kv.PowerSet(left),
        lambda part: kv.size_of(get_neighbours(part, right, edges)) >= kv.size_of(part),
    )


def is_matching(left: Set[Any], edges: Set[Any], partner: Mapping[Any, Any]) -> kv.Formula:
    return kv.all_of(
        kv.for_all(left, lambda x: kv.is_member((x, partner[x]), edges)),
        kv.for_all(
            left, lambda x: kv.for_all(left, lambda z: kv.implies(partner[x] == partner[z], x == z))
        ),
    )


@kv.definition
def has_matching[X, Y](left: Set[X], right: Set[Y], edges: Set[tuple[X, Y]]) -> kv.Formula:
    """Some matching into `right` covers `left`."""
    return kv.exists(
        kv.FunctionSpace(left, right), lambda partner: is_matching(left, edges, partner)
    )


def list_edge_sets(left: Set[int], right: Set[int]) -> list[Set[tuple[int, int]]]:
    return list(kv.PowerSet(frozenset(product(left, right))))


SMALL_GRAPHS: dict[str, Any] = {
    "left": [frozenset(range(2))],
    "right": [frozenset(range(3))],
    "edges": list_edge_sets,
}


def _avoid_removed_set(part: Set[Any], whole: Set[Any], removed: Set[Any]) -> kv.Formula:
    """What follows for each member of `part`, a subset of `whole` without `removed`."""
    return kv.for_all(
        part,
        lambda z: kv.all_of(
            kv.is_member(z, whole), kv.logical_not(kv.is_member(z, removed))
        ).because(kv.is_member(z, kv.difference_of(whole, removed))),
    )


@kv.claim("classical/hall/sizes")
def sizes_add_up[X](whole: Set[X], part: Set[X]) -> kv.Statement:
    r"""For $T \subseteq S$, $|S| = |T| + |S \setminus T|$."""
    return kv.given(subset=kv.is_subset(part, whole)).then(
        kv.size_of(whole) == kv.size_of(part) + kv.size_of(kv.difference_of(whole, part))
    )


def count_both_parts(whole: Set[Any], part: Set[Any]) -> kv.Reasons:
    inside, outside = kv.intersection_of(whole, part), kv.difference_of(whole, part)
    return [kv.equal(kv.size_of(whole), kv.size_of(inside) + kv.size_of(outside)), inside == part]


sizes_add_up.check(kv.Proof(count_both_parts))


@kv.claim("classical/hall/union")
def matchings_combine[X, Y](
    left: Set[X], right: Set[Y], edges: Set[tuple[X, Y]], T: Set[X], A: Set[Y]
) -> kv.Statement:
    """Matchings of T into A, and of the rest into the rest, give one of the whole left side."""
    return kv.given(
        subset=kv.is_subset(A, right),
        inner=has_matching(T, A, edges),
        outer=has_matching(kv.difference_of(left, T), kv.difference_of(right, A), edges),
    ).then(has_matching(left, right, edges))


def merge_maps(
    left: Set[Any], right: Set[Any], edges: Set[Any], T: Set[Any], A: Set[Any]
) -> kv.Reasons:
    rest = kv.difference_of(left, T)

    def merge(inner: Any, outer: Any) -> kv.Reasons:
        def get_partner(x: Any) -> Any:
            return kv.if_then_else(kv.is_member(x, T), inner[x], outer[x])

        merged = kv.build_map(left, get_partner)
        return [
            kv.for_all(T, lambda x: kv.is_member(inner[x], A)),
            kv.for_all(
                left,
                lambda x: kv.implies(
                    kv.logical_not(kv.is_member(x, T)),
                    kv.is_member(outer[x], kv.difference_of(right, A)).because(
                        kv.is_member(x, rest)
                    ),
                ),
            ),
            kv.for_all(
                left,
                lambda x: kv.for_all(
                    left,
                    lambda z: kv.implies(
                        merged[x] == merged[z],
                        kv.all_of(x == z).because(
                            kv.cases(
                                kv.is_member(x, T),
                                kv.cases(kv.is_member(z, T)),
                                [
                                    kv.is_member(x, rest),
                                    kv.cases(kv.is_member(z, T), (), kv.is_member(z, rest)),
                                ],
                            )
                        ),
                    ),
                ),
            ),
            kv.for_all(
                left,
                lambda x: kv.is_member((x, merged[x]), edges).because(
                    kv.cases(kv.is_member(x, T), (), kv.is_member(x, rest))
                ),
            ),
            kv.unfold_definitions(has_matching),
            kv.use_witness(merged),
        ]

    return kv.obtain_witness(
        has_matching(T, A, edges),
        lambda inner: kv.obtain_witness(
            has_matching(rest, kv.difference_of(right, A), edges), lambda outer: merge(inner, outer)
        ),
    )


matchings_combine.check(kv.Proof(merge_maps))


@kv.claim("classical/hall/restriction")
def subset_expands[X, Y](
    left: Set[X], right: Set[Y], edges: Set[tuple[X, Y]], T: Set[X]
) -> kv.Statement:
    """Hall's condition passes to a subset of the left side, with its neighbours."""
    return kv.given(expanding=is_expanding(left, right, edges), subset=kv.is_subset(T, left)).then(
        is_expanding(T, get_neighbours(T, right, edges), edges)
    )


def keep_neighbours(left: Set[Any], right: Set[Any], edges: Set[Any], T: Set[Any]) -> kv.Reasons:
    return kv.for_all(
        kv.PowerSet(T),
        lambda U: kv.at_least(
            kv.size_of(get_neighbours(U, get_neighbours(T, right, edges), edges)), kv.size_of(U)
        ).because(
            kv.specialize_fact(is_expanding(left, right, edges), U),
            get_neighbours(U, get_neighbours(T, right, edges), edges)
            == get_neighbours(U, right, edges),
        ),
    )


subset_expands.check(kv.Proof(keep_neighbours))


@kv.claim("classical/hall/tight-set", uses=[sizes_add_up])
def rest_expands[X, Y](
    left: Set[X], right: Set[Y], edges: Set[tuple[X, Y]], T: Set[X]
) -> kv.Statement:
    """Hall's condition survives the removal of a tight set and its neighbours."""
    A = get_neighbours(T, right, edges)
    return kv.given(
        expanding=is_expanding(left, right, edges),
        subset=kv.is_subset(T, left),
        tight=kv.size_of(A) <= kv.size_of(T),
    ).then(is_expanding(kv.difference_of(left, T), kv.difference_of(right, A), edges))


def add_tight_set(left: Set[Any], right: Set[Any], edges: Set[Any], T: Set[Any]) -> kv.Reasons:
    A = get_neighbours(T, right, edges)

    def expand(U: Set[Any]) -> kv.Formula:
        union = kv.union_of(T, U)
        joint, own = (
            get_neighbours(union, right, edges),
            get_neighbours(U, kv.difference_of(right, A), edges),
        )
        return kv.at_least(kv.size_of(own), kv.size_of(U)).because(
            _avoid_removed_set(U, left, T),
            kv.specialize_fact(is_expanding(left, right, edges), union),
            kv.equal(kv.size_of(union), kv.size_of(T) + kv.size_of(U)).because(
                sizes_add_up.at(union, T), kv.difference_of(union, T) == U
            ),
            kv.equal(kv.size_of(joint), kv.size_of(A) + kv.size_of(own)).because(
                sizes_add_up.at(joint, A), kv.difference_of(joint, A) == own
            ),
        )

    return kv.for_all(kv.PowerSet(kv.difference_of(left, T)), expand)


rest_expands.check(kv.Proof(add_tight_set))


def _is_tight(left: Set[Any], right: Set[Any], edges: Set[Any], T: Set[Any]) -> kv.Formula:
    size = kv.size_of(T)
    return kv.all_of(
        size > 0, size < kv.size_of(left), kv.size_of(get_neighbours(T, right, edges)) <= size
    )


@kv.claim("classical/hall/no-tight-set", uses=[sizes_add_up])
def slack_absorbs_one_edge[X, Y](
    left: Set[X], right: Set[Y], edges: Set[tuple[X, Y]], x: X, y: Y
) -> kv.Statement:
    """With no proper tight set, Hall's condition survives the removal of a vertex on each side."""
    return kv.given(
        member=kv.is_member(x, left),
        slack=kv.for_all(
            kv.PowerSet(left), lambda T: kv.logical_not(_is_tight(left, right, edges, T))
        ),
    ).then(
        is_expanding(
            kv.difference_of(left, kv.set_of(x)), kv.difference_of(right, kv.set_of(y)), edges
        )
    )


def remove_one_neighbour(
    left: Set[Any], right: Set[Any], edges: Set[Any], x: Any, y: Any
) -> kv.Reasons:
    rest = kv.difference_of(left, kv.set_of(x))

    def expand(U: Set[Any]) -> kv.Formula:
        before, after = (
            get_neighbours(U, right, edges),
            get_neighbours(U, kv.difference_of(right, kv.set_of(y)), edges),
        )
        return kv.at_least(kv.size_of(after), kv.size_of(U)).because(
            _avoid_removed_set(U, left, kv.set_of(x)),
            kv.less_than(kv.size_of(U), kv.size_of(left)).because(
                sizes_add_up.at(left, U), kv.is_member(x, kv.difference_of(left, U))
            ),
            kv.specialize_fact(
                kv.for_all(
                    kv.PowerSet(left), lambda T: kv.logical_not(_is_tight(left, right, edges, T))
                ),
                U,
            ),
            kv.at_most(kv.size_of(before), kv.size_of(after) + 1).because(
                sizes_add_up.at(before, after),
                sizes_add_up.at(kv.set_of(y), kv.difference_of(before, after)),
            ),
        )

    return kv.for_all(kv.PowerSet(rest), expand)


slack_absorbs_one_edge.check(
    kv.Proof(remove_one_neighbour),
    kv.Exhaustive(**SMALL_GRAPHS, x=[0], y=[0]),
    kv.FailsWithout("slack"),
)


def _holds_below(left: Set[Any], right: Set[Any], edges: Set[Any], n: Any) -> kv.Formula:
    """Hall's theorem for the subgraphs with fewer than `n` left vertices."""
    return kv.for_all(
        kv.PowerSet(left),
        lambda L: kv.for_all(
            kv.PowerSet(right),
            lambda R: kv.implies(
                [kv.size_of(L) < n, is_expanding(L, R, edges)], has_matching(L, R, edges)
            ),
        ),
    )


@kv.claim(
    "classical/hall/induction",
    uses=[sizes_add_up, matchings_combine, subset_expands, rest_expands, slack_absorbs_one_edge],
)
def hall_holds_below[X, Y](
    left: Set[X], right: Set[Y], edges: Set[tuple[X, Y]], n: kv.Natural
) -> kv.Statement:
    r"""Hall's theorem holds in each subgraph with fewer than $n$ left vertices."""
    return _holds_below(left, right, edges, n)


def split_left_side(left: Set[Any], right: Set[Any], edges: Set[Any], n: Any) -> kv.Reasons:
    hypothesis = _holds_below(left, right, edges, n)

    def match(L: Set[Any], R: Set[Any]) -> kv.Reasons:
        def match_rest(T: Set[Any], A: Set[Any]) -> kv.Reasons:
            return [
                sizes_add_up.at(L, T),
                kv.specialize_fact(hypothesis, kv.difference_of(L, T), kv.difference_of(R, A)),
                matchings_combine.at(L, R, edges, T, A),
            ]

        def use_tight_set(T: Set[Any]) -> kv.Reasons:
            A = get_neighbours(T, R, edges)
            return [
                subset_expands.at(L, R, edges, T),
                rest_expands.at(L, R, edges, T),
                kv.specialize_fact(hypothesis, T, A),
                match_rest(T, A),
            ]

        x = kv.choose_from(L)
        T = kv.set_of(x)
        neighbours = get_neighbours(T, R, edges)
        y = kv.choose_from(neighbours)
        use_one_edge: kv.Reasons = [
            kv.specialize_fact(is_expanding(L, R, edges), T),
            kv.is_member(y, neighbours),
            has_matching(T, kv.set_of(y), edges).because(
                kv.unfold_definitions(has_matching), kv.use_witness(kv.build_map(T, lambda z: y))
            ),
            slack_absorbs_one_edge.at(L, R, edges, x, y),
            match_rest(T, kv.set_of(y)),
        ]
        use_empty_map: kv.Reasons = [
            kv.unfold_definitions(has_matching),
            kv.use_witness(kv.build_map(L, lambda z: kv.choose_from(R))),
        ]
        has_tight_set = kv.exists(kv.PowerSet(L), lambda T: _is_tight(L, R, edges, T))
        return kv.cases(
            kv.size_of(L) > 0,
            kv.cases(has_tight_set, kv.obtain_witness(has_tight_set, use_tight_set), use_one_edge),
            use_empty_map,
        )

    return kv.induction(n, step=kv.fix_variables(match))


hall_holds_below.check(kv.Proof(split_left_side))


@kv.claim("classical/hall", uses=[hall_holds_below])
def hall[X, Y](left: Set[X], right: Set[Y], edges: Set[tuple[X, Y]]) -> kv.Statement:
    r"""If every set of left vertices of a bipartite graph has at least as many neighbours as
    members, then some matching covers the left side."""
    return kv.given(expanding=is_expanding(left, right, edges)).then(
        has_matching(left, right, edges)
    )


def take_whole_graph(left: Set[Any], right: Set[Any], edges: Set[Any]) -> kv.Reasons:
    return kv.specialize_fact(
        hall_holds_below.at(left, right, edges, kv.size_of(left) + 1), left, right
    )


hall.check(
    kv.Proof(take_whole_graph),
    kv.Exhaustive(**SMALL_GRAPHS),
    kv.FailsWithout("expanding"),
)
