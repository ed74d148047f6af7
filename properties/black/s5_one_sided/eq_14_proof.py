"""Equation (14) for every r and k, with s(s − 1) ordered pairs in place of s²."""

from collections.abc import Callable, Sequence, Set
from typing import Any

import kmono_verify as kv

from .. import definitions as black
from ..definitions import ImageSize, Point, Table, Tester, build_cube, is_below
from .eq_15 import compute_order_probability
from .fact_5_1_proof import antichain_labels_extend, has_extension, is_antichain


def build_indicator(condition: Any) -> Any:
    return kv.if_then_else(condition, 1, 0)


def build_indices(s: int) -> Set[int]:
    return kv.IntegerInterval(0, s - 1)


def state_indices(s: int, *indices: int) -> list[kv.Formula]:
    return [kv.is_member(each, build_indices(s)) for each in indices]


def collect_points(s: int, sample: Sequence[Point]) -> Set[Point]:
    return kv.image_of(build_indices(s), lambda i: sample[i])


@kv.definition(notation=r"\Pr_{S \sim (\{0,1\}^{#1})^{#2}}[S \text{ is not an antichain}]")
def compute_non_antichain_probability(d: kv.Natural, s: kv.Natural) -> kv.Number:
    return kv.probability_over(  # type: ignore[no-any-return]
        kv.CartesianPower(build_cube(d), s),
        lambda sample: kv.logical_not(is_antichain(collect_points(s, sample))),
    )


@kv.claim("black/eq-14/two-values")
def two_entries_are_uniform[X](
    space: Set[X], s: kv.Natural, i: kv.Natural, j: kv.Natural, a: X, b: X
) -> kv.Statement:
    r"""Two distinct entries of a uniform tuple in $U^s$ are $a$ and $b$ with probability
    $1/|U|^2$."""
    samples = kv.CartesianPower(space, s)
    return kv.given(
        indices=state_indices(s, i, j),
        distinct=i != j,
        members=[kv.is_member(x, space) for x in (a, b)],
    ).then(
        lambda: (
            kv.size_of(space) ** 2
            * kv.count_where(samples, lambda x: kv.all_of(x[i] == a, x[j] == b))
            == kv.size_of(samples)
        )
    )


def factor_over_entries(space: Set[Any], s: int, i: int, j: int, a: Any, b: Any) -> kv.Reasons:
    n, indices, samples = kv.size_of(space), build_indices(s), kv.CartesianPower(space, s)

    def select(index: int, value: Any, t: Any, u: Any) -> Any:
        return kv.if_then_else(t == index, n * build_indicator(u == value), 1)

    def get_factor(t: Any, u: Any) -> Any:
        return select(i, a, t, u) * select(j, b, t, u)

    def multiply_factors(x: Sequence[Any]) -> kv.Reasons:
        def isolate(index: int, value: Any) -> kv.Reasons:
            return kv.cite_axiom(
                "product_single", S=indices, y=index, f=lambda t: n * build_indicator(x[t] == value)
            )

        return [
            kv.cite_axiom(
                "product_combine",
                S=indices,
                f=lambda t: select(i, a, t, x[t]),
                g=lambda t: select(j, b, t, x[t]),
            ),
            isolate(i, a),
            isolate(j, b),
            kv.cases(x[i] == a),
            kv.cases(x[j] == b),
        ]

    def sum_factor(t: Any) -> kv.Reasons:
        total = kv.sum_over(space, lambda u: get_factor(t, u))

        def simplify(term: Callable[[Any], Any]) -> kv.Reasons:
            return kv.chain(total).equals(kv.sum_over(space, term), by=kv.termwise()).equals(n)

        return kv.cases(
            t == i,
            simplify(lambda u: n * build_indicator(u == a)),
            kv.cases(
                t == j,
                simplify(lambda u: n * build_indicator(u == b)),
                [kv.cite_axiom("sum_constant", S=space, c=1), simplify(lambda u: 1)],
            ),
        )

    return [
        kv.chain(n**2 * kv.count_where(samples, lambda x: kv.all_of(x[i] == a, x[j] == b)))
        .equals(
            kv.sum_over(samples, lambda x: kv.product_over(indices, lambda t: get_factor(t, x[t]))),
            by=kv.termwise(multiply_factors),
        )
        .equals(
            kv.product_over(indices, lambda t: kv.sum_over(space, lambda u: get_factor(t, u))),
            by=kv.cite_axiom("product_of_sums", S=indices, U=space, F=get_factor),
        )
        .equals(kv.product_over(indices, lambda t: n), by=kv.termwise(sum_factor))
        .equals(
            kv.size_of(samples),
            by=[
                kv.cite_axiom("product_constant", S=indices, c=n),
                kv.cite_axiom("size_function_space", S=indices, U=space),
            ],
        ),
    ]


two_entries_are_uniform.check(
    kv.Proof(factor_over_entries),
    kv.Exhaustive(space=[frozenset({0, 1})], s=[3], i=[0, 1], j=[1], a=[0], b=[0, 1]),
    kv.FailsWithout("distinct"),
)


def average_pairs[X](space: Set[X], g: Callable[[X, X], kv.Number]) -> Any:
    return kv.mean_over(space, lambda a: kv.mean_over(space, lambda b: g(a, b)))


@kv.claim("black/eq-14/pair", uses=[two_entries_are_uniform])
def two_entries_are_independent[X](
    space: Set[X], s: kv.Natural, i: kv.Natural, j: kv.Natural, g: Callable[[X, X], kv.Number]
) -> kv.Statement:
    r"""For two distinct entries of a uniform tuple in $U^s$,
    $E[g(x_i, x_j)] = E_{a,b}[g(a, b)]$."""
    return kv.given(
        not_empty=kv.size_of(space) > 0, indices=state_indices(s, i, j), distinct=i != j
    ).then(
        lambda: (
            kv.mean_over(kv.CartesianPower(space, s), lambda x: g(x[i], x[j]))
            == average_pairs(space, g)
        )
    )


def sum_over_pairs(space: Set[Any], s: int, i: int, j: int, g: Any) -> kv.Reasons:
    samples = kv.CartesianPower(space, s)
    fraction = kv.ratio(kv.size_of(samples), kv.size_of(space) ** 2)

    def sum_weighted(weight: Callable[[Any, Any], Any]) -> Any:
        return kv.sum_over(space, lambda a: kv.sum_over(space, lambda b: g(a, b) * weight(a, b)))

    def match_both(x: Sequence[Any], a: Any, b: Any) -> Any:
        return build_indicator(kv.all_of(x[i] == a, x[j] == b))

    def count_matches(a: Any, b: Any) -> Any:
        return kv.sum_over(samples, lambda x: match_both(x, a, b))

    def cite_count(a: Any, b: Any) -> kv.Reasons:
        return kv.all_of(count_matches(a, b) == fraction).because(
            two_entries_are_uniform.at(space, s, i, j, a, b)
        )

    def select_pair(x: Sequence[Any]) -> kv.Reasons:
        def sum_row(a: Any) -> Any:
            return kv.sum_over(space, lambda b: kv.if_then_else(b == x[j], g(a, b), 0))

        def select_row(a: Any) -> kv.Reasons:
            row = kv.sum_over(space, lambda b: g(a, b) * match_both(x, a, b))
            return kv.cases(
                a == x[i],
                [
                    (row == sum_row(a)).because(kv.termwise()),
                    kv.cite_axiom("sum_single", S=space, y=x[j], f=lambda b: g(a, b)),
                ],
                kv.chain(row).equals(kv.sum_over(space, lambda b: 0), by=kv.termwise()).equals(0),
            )

        return [
            kv.all_of(kv.is_member(x[i], space), kv.is_member(x[j], space)),
            kv.chain(sum_weighted(lambda a, b: match_both(x, a, b)))
            .equals(
                kv.sum_over(space, lambda a: kv.if_then_else(a == x[i], g(a, x[j]), 0)),
                by=kv.termwise(select_row),
            )
            .equals(
                g(x[i], x[j]),
                by=kv.cite_axiom("sum_single", S=space, y=x[i], f=lambda a: g(a, x[j])),
            ),
        ]

    return [
        kv.size_of(samples) > 0,
        kv.chain(kv.sum_over(samples, lambda x: g(x[i], x[j])))
        .equals(
            kv.sum_over(samples, lambda x: sum_weighted(lambda a, b: match_both(x, a, b))),
            by=kv.termwise(select_pair),
        )
        .equals(sum_weighted(count_matches))
        .equals(
            sum_weighted(lambda a, b: fraction),
            by=kv.termwise(lambda a: kv.termwise(lambda b: cite_count(a, b))),
        )
        .equals(kv.size_of(samples) * average_pairs(space, g)),
    ]


two_entries_are_independent.check(
    kv.Proof(sum_over_pairs),
    kv.Exhaustive(
        space=[frozenset({0, 1})], s=[2], i=[0, 1], j=[1], g=[kv.CyclicFunction((1, 0, 0))]
    ),
    kv.FailsWithout("distinct"),
)


def sum_distinct_pairs(s: int, term: Callable[[int, int], Any]) -> Any:
    indices = build_indices(s)
    return kv.sum_over(
        indices,
        lambda i: kv.sum_over(indices, lambda j: (1 - build_indicator(i == j)) * term(i, j)),
    )


@kv.claim("black/eq-14/pairs", uses=[two_entries_are_independent])
def pairs_add_up[X](space: Set[X], s: kv.Natural, g: Callable[[X, X], kv.Number]) -> kv.Statement:
    r"""For a uniform tuple in $U^s$, $E[\sum_{i \ne j} g(x_i, x_j)] = s(s-1)E_{a,b}[g(a, b)]$."""
    samples = kv.CartesianPower(space, s)
    return kv.given(not_empty=kv.size_of(space) > 0).then(
        lambda: (
            kv.mean_over(samples, lambda x: sum_distinct_pairs(s, lambda i, j: g(x[i], x[j])))
            == s * (s - 1) * average_pairs(space, g)
        )
    )


def swap_sums(space: Set[Any], s: int, g: Any) -> kv.Reasons:
    samples = kv.CartesianPower(space, s)

    def cite_pair(i: int, j: int) -> kv.Reasons:
        return kv.cases(i == j, (), two_entries_are_independent.at(space, s, i, j, g))

    return [
        kv.size_of(samples) > 0,
        kv.size_of(build_indices(s)) == s,
        kv.chain(kv.mean_over(samples, lambda x: sum_distinct_pairs(s, lambda i, j: g(x[i], x[j]))))
        .equals(sum_distinct_pairs(s, lambda i, j: kv.mean_over(samples, lambda x: g(x[i], x[j]))))
        .equals(
            sum_distinct_pairs(s, lambda i, j: average_pairs(space, g)),
            by=kv.termwise(lambda i: kv.termwise(lambda j: cite_pair(i, j))),
        )
        .equals(s * (s - 1) * average_pairs(space, g)),
    ]


pairs_add_up.check(
    kv.Proof(swap_sums),
    kv.Exhaustive(space=[frozenset({0, 1})], s=range(4), g=[kv.CyclicFunction((1, 0, 0))]),
)


@kv.claim("black/eq-14/union-bound", uses=[pairs_add_up])
def few_examples_form_an_antichain(
    d: kv.Natural, s: kv.Natural, *, offset: int = 1
) -> kv.Statement:
    r"""$P[S \text{ is not an antichain}] \le s(s-1) P_{x,y}[x \preceq y]$ for $s$ uniform
    points."""
    bound = s * (s - offset) * compute_order_probability(d)
    return kv.at_most(compute_non_antichain_probability(d, s), bound)


def apply_union_bound(d: int, s: int) -> kv.Reasons:
    cube, indices = build_cube(d), build_indices(s)
    samples = kv.CartesianPower(cube, s)

    def mark_order(a: Point, b: Point) -> Any:
        return build_indicator(is_below(a, b))

    def count_pairs(x: Sequence[Point]) -> Any:
        return sum_distinct_pairs(s, lambda i, j: mark_order(x[i], x[j]))

    def find_ordered_pair(x: Sequence[Point]) -> kv.Reasons:
        def mark_pair(i: int, j: int) -> Any:
            return (1 - build_indicator(i == j)) * mark_order(x[i], x[j])

        def sum_row(i: int) -> Any:
            return kv.sum_over(indices, lambda j: mark_pair(i, j))

        def bound_total(i: int, j: int) -> kv.Reasons:
            return [
                kv.all_of(i != j, is_below(x[i], x[j])).because(
                    kv.unfold_definitions(black.is_strictly_below)
                ),
                mark_pair(i, j) == 1,
                kv.cite_axiom("sum_member", S=indices, f=lambda t: mark_pair(i, t), y=j),
                kv.cite_axiom("sum_member", S=indices, f=sum_row, y=i),
            ]

        has_pair = kv.exists(
            indices, lambda i: kv.exists(indices, lambda j: black.is_strictly_below(x[i], x[j]))
        )
        return [
            kv.for_all(
                indices,
                lambda i: kv.for_all(
                    indices, lambda j: kv.at_least(mark_pair(i, j), 0).because(kv.cases(i == j))
                ),
            ),
            kv.for_all(indices, lambda i: sum_row(i) >= 0),
            kv.cases(
                is_antichain(collect_points(s, x)),
                [
                    kv.cite_axiom("sum_monotone", S=indices, f=lambda i: 0, g=sum_row),
                    kv.cite_axiom("sum_constant", S=indices, c=0),
                ],
                kv.obtain_witness(
                    has_pair.because(kv.unfold_definitions(is_antichain)), bound_total
                ),
            ),
        ]

    return [
        kv.size_of(cube) > 0,
        kv.size_of(samples) > 0,
        (compute_order_probability(d) == average_pairs(cube, mark_order)).because(
            kv.unfold_definitions(compute_order_probability)
        ),
        kv.at_most(
            compute_non_antichain_probability(d, s), kv.mean_over(samples, count_pairs)
        ).because(
            kv.unfold_definitions(compute_non_antichain_probability), kv.termwise(find_ordered_pair)
        ),
        pairs_add_up.at(cube, s, mark_order),
    ]


few_examples_form_an_antichain.check(
    kv.Proof(apply_union_bound), kv.Exhaustive(d=[1, 2], s=range(4)), kv.FailsWith(offset=2)
)


@kv.claim("black/eq-14/antichain", uses=[antichain_labels_extend])
def antichains_are_accepted(
    d: kv.Natural,
    r: ImageSize,
    k: kv.PositiveInt,
    s: kv.Natural,
    tester: Tester[Point],
    f: Table[Point],
) -> kv.Statement:
    r"""A tester that always accepts every $k$-monotone function into $[r]$ has
    $P[\text{reject } f] \le P[S \text{ is not an antichain}]$ for every $f$."""
    return kv.given(
        function=kv.is_member(f, black.build_functions(build_cube(d), r)),
        one_sided=lambda: accepts_members(d, r, k, s, tester),
    ).then(
        lambda: (
            1 - black.compute_acceptance(tester, s, f) <= compute_non_antichain_probability(d, s)
        )
    )


def accepts_members(d: int, r: int, k: int, s: int, tester: Tester[Point]) -> kv.Formula:
    return kv.for_all(
        black.build_k_monotone_class(build_cube(d), r, k),
        lambda g: black.compute_acceptance(tester, s, g) == 1,
    )


def extend_each_antichain(
    d: int, r: int, k: int, s: int, tester: Tester[Point], f: Table[Point]
) -> kv.Reasons:
    cube = build_cube(d)
    samples = kv.CartesianPower(cube, s)

    def compute_rejection(g: Table[Point], x: Sequence[Point]) -> Any:
        return 1 - tester(x, black.get_labels(g, x))

    def expand_rejection(g: Table[Point]) -> kv.Formula:
        rejection = kv.mean_over(samples, lambda x: compute_rejection(g, x))
        return kv.all_of(1 - black.compute_acceptance(tester, s, g) == rejection).because(
            kv.unfold_definitions(black.compute_acceptance),
            kv.rewrite_goal(kv.domain_of(g) == cube),
        )

    expansion = kv.for_all(black.build_k_monotone_class(cube, r, k), expand_rejection)

    def accept_antichain(x: Sequence[Point]) -> kv.Reasons:
        points = collect_points(s, x)

        def compare_with(g: Table[Point]) -> kv.Reasons:
            return [
                kv.domain_of(g) == cube,
                kv.specialize_fact(expansion, g),
                kv.specialize_fact(accepts_members(d, r, k, s, tester), g),
                kv.sum_over(samples, lambda y: compute_rejection(g, y)) == 0,
                kv.cite_axiom("sum_member", S=samples, f=lambda y: compute_rejection(g, y), y=x),
                kv.for_all(
                    build_indices(s),
                    lambda i: kv.all_of(g[x[i]] == f[x[i]]).because(kv.is_member(x[i], points)),
                ),
                kv.all_of(black.get_labels(g, x) == black.get_labels(f, x)).because(
                    kv.unfold_definitions(black.get_labels), kv.apply_extensionality()
                ),
            ]

        extension = has_extension(d, r, k, points, f).because(
            kv.is_subset(points, cube), antichain_labels_extend.at(d, r, k, points, f)
        )
        return kv.cases(is_antichain(points), kv.obtain_witness(extension, compare_with))

    return [
        kv.domain_of(f) == cube,
        kv.size_of(samples) > 0,
        expansion,
        expand_rejection(f),
        kv.at_most(
            kv.mean_over(samples, lambda x: compute_rejection(f, x)),
            compute_non_antichain_probability(d, s),
        ).because(
            kv.unfold_definitions(compute_non_antichain_probability), kv.termwise(accept_antichain)
        ),
    ]


def accept_monotone_samples(sample: Sequence[Point], labels: black.Labels) -> int:
    examples = list(zip(sample, labels, strict=True))
    return int(all(a <= b for x, a in examples for y, b in examples if is_below(x, y)))


DECREASING = frozendict({(0,): 1, (1,): 0})

antichains_are_accepted.check(
    kv.Proof(extend_each_antichain),
    kv.Exhaustive(
        d=[1],
        r=[2],
        k=[1],
        s=[1, 2],
        tester=[kv.CyclicFunction((1,)), kv.CyclicFunction((0,))],
        f=[DECREASING],
    ),
    kv.FailsWithout("one_sided"),
)
