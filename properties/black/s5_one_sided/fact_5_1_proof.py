"""A labelled antichain extends to a monotone function: take the largest label below each point."""

from collections.abc import Sequence, Set
from typing import Any

import kmono_verify as kv

from .. import definitions as black
from ..definitions import ImageSize, Point, Table, build_cube, is_below


@kv.definition
def is_antichain(points: Set[Point]) -> kv.Formula:
    return kv.for_all(
        points,
        lambda x: kv.for_all(points, lambda y: kv.logical_not(black.is_strictly_below(x, y))),
    )


def is_monotone(d: int, g: Table[Point]) -> kv.Formula:
    cube = build_cube(d)
    return kv.for_all(
        cube, lambda x: kv.for_all(cube, lambda y: kv.implies(is_below(x, y), g[x] <= g[y]))
    )


@kv.claim("black/fact-5.1/monotone")
def monotone_is_k_monotone(d: kv.Natural, k: kv.PositiveInt, g: Table[Point]) -> kv.Statement:
    r"""A non-decreasing function on the cube is $k$-monotone for every $k \ge 1$."""
    return kv.given(
        on_cube=kv.domain_of(g) == build_cube(d), monotone=lambda: is_monotone(d, g)
    ).then(lambda: black.is_k_monotone(g, k))


def refute_first_step(d: int, k: int, g: Table[Point]) -> kv.Reasons:
    def refute_chain(chain: Sequence[Point]) -> kv.Formula:
        x, y = chain[0], chain[1]
        return kv.logical_not(black.is_alternating_chain(g, chain)).because(
            kv.all_of(kv.is_member(x, build_cube(d)), kv.is_member(y, build_cube(d))),
            kv.assume_negation(),
            kv.all_of(*(kv.is_member(i, kv.domain_of(chain)) for i in (0, 1))),
            kv.all_of(is_below(x, y), g[y] < g[x]).because(
                kv.specialize_fact(black.is_alternating_chain(g, chain), 1)
            ),
            kv.specialize_fact(is_monotone(d, g), x, y),
        )

    return kv.for_all(kv.CartesianPower(kv.domain_of(g), k + 1), refute_chain)


LINE_FUNCTIONS = list(black.build_functions(build_cube(1), 3))

monotone_is_k_monotone.check(
    kv.Proof(refute_first_step),
    kv.Exhaustive(d=[1], k=[1, 2], g=LINE_FUNCTIONS),
    kv.FailsWithout("monotone"),
)


@kv.claim("black/fact-5.1/many-values", uses=[monotone_is_k_monotone])
def antichain_labels_extend(
    d: kv.Natural, r: ImageSize, k: kv.PositiveInt, points: Set[Point], labels: Table[Point]
) -> kv.Statement:
    r"""Every labelling of an antichain in $\{0,1\}^d$ by $[r]$ extends to a $k$-monotone function
    into $[r]$."""
    cube, values = build_cube(d), kv.IntegerInterval(0, r - 1)
    return kv.given(
        in_cube=kv.is_subset(points, cube),
        labelled=kv.is_subset(points, kv.domain_of(labels)),
        in_range=lambda: kv.for_all(points, lambda x: kv.is_member(labels[x], values)),
        antichain=is_antichain(points),
    ).then(lambda: has_extension(d, r, k, points, labels))


def has_extension(d: int, r: int, k: int, points: Set[Point], labels: Table[Point]) -> kv.Formula:
    return kv.exists(
        black.build_k_monotone_class(build_cube(d), r, k),
        lambda g: kv.for_all(points, lambda x: g[x] == labels[x]),
    )


def take_largest_label(
    d: int, r: int, k: int, points: Set[Point], labels: Table[Point]
) -> kv.Reasons:
    cube, values = build_cube(d), kv.IntegerInterval(0, r - 1)
    indices = kv.IntegerInterval(0, d - 1)

    def get_label(x: Point, y: Point) -> Any:
        return kv.if_then_else(kv.all_of(kv.is_member(x, points), is_below(x, y)), labels[x], 0)

    def find_largest(y: Point) -> Any:
        return kv.max_over(cube, lambda x: get_label(x, y))

    def obtain_largest(y: Point, conclude: Any) -> kv.Reasons:
        attained = kv.exists(cube, lambda x: get_label(x, y) == find_largest(y)).because(
            kv.cite_axiom("maximum_attained", S=cube, f=lambda x: get_label(x, y))
        )
        return kv.obtain_witness(
            attained,
            lambda x: [
                kv.implies(kv.is_member(x, points), kv.is_member(labels[x], values)),
                conclude(x),
            ],
        )

    def bound_largest(x: Point, y: Point) -> kv.Reasons:
        return kv.cite_axiom("maximum_bound", S=cube, f=lambda z: get_label(z, y), y=x)

    def state_domains(*members: Point) -> kv.Formula:
        return kv.all_of(*(kv.domain_of(each) == indices for each in members))

    def compare_largest(y: Point, z: Point) -> kv.Formula:
        def raise_point(x: Point) -> kv.Reasons:
            return [
                state_domains(x, y, z),
                kv.implies(is_below(x, y), is_below(x, z)).because(kv.unfold_definitions(is_below)),
                bound_largest(x, z),
            ]

        return kv.implies(
            is_below(y, z),
            (find_largest(y) <= find_largest(z)).because(obtain_largest(y, raise_point)),
        )

    def recover_label(y: Point) -> kv.Formula:
        def exclude_others(x: Point) -> kv.Reasons:
            return [
                state_domains(x, y),
                kv.implies(kv.all_of(kv.is_member(x, points), is_below(x, y)), x == y).because(
                    kv.implies(
                        kv.is_member(x, points), kv.logical_not(black.is_strictly_below(x, y))
                    )
                ),
            ]

        return kv.all_of(g[y] == labels[y]).because(
            kv.is_member(y, cube),
            kv.is_member(labels[y], values),
            is_below(y, y),
            bound_largest(y, y),
            obtain_largest(y, exclude_others),
        )

    g = kv.build_map(cube, find_largest)
    return [
        kv.size_of(cube) > 0,
        kv.for_all(
            cube,
            lambda y: kv.is_member(find_largest(y), values).because(
                kv.for_all(cube, lambda x: kv.is_integer(get_label(x, y))),
                obtain_largest(y, lambda x: ()),
            ),
        ),
        kv.is_member(g, black.build_functions(cube, r)).because(
            kv.unfold_definitions(black.build_functions)
        ),
        kv.for_all(cube, lambda y: kv.for_all(cube, lambda z: compare_largest(y, z))),
        black.is_k_monotone(g, k).because(monotone_is_k_monotone.at(d, k, g)),
        kv.is_member(g, black.build_k_monotone_class(cube, r, k)),
        kv.for_all(points, recover_label),
        has_extension(d, r, k, points, labels).because(kv.use_witness(g)),
    ]


antichain_labels_extend.check(
    kv.Proof(take_largest_label),
    kv.Exhaustive(
        d=[1],
        r=[3],
        k=[1],
        points=[frozenset({(0,)}), frozenset({(0,), (1,)})],
        labels=LINE_FUNCTIONS,
    ),
    kv.FailsWithout("antichain"),
)
