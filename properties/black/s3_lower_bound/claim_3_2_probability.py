"""The first step of the proof of Claim 3.2: P[x ∈ U_{i,j}] in closed form."""

from collections.abc import Callable, Set
from typing import Any

import kmono_verify as kv

from ...classical.cube import zero_factor_annihilates
from ...classical.independence import uniform_mean_of_product_factors
from ..definitions import Point, build_cube, compute_hamming_weight
from .claim_3_2_arithmetic import compute_unique_probability
from .construction import build_multisets, convert_mask, satisfies_only_term, satisfies_term


@kv.claim("black/claim-3.2/indicator")
def indicators_multiply[I](indices: Set[I], event: Callable[[I], bool]) -> kv.Statement:
    """The indicator of a conjunction is the product of the indicators."""
    return kv.equal(
        kv.if_then_else(kv.for_all(indices, event), 1, 0),
        kv.product_over(indices, lambda n: kv.if_then_else(event(n), 1, 0)),
    )


def split_on_conjunction(indices: Set[Any], event: Any) -> kv.Reasons:
    def get_indicator(n: Any) -> Any:
        return kv.if_then_else(event(n), 1, 0)

    product, ones = kv.product_over(indices, get_indicator), kv.product_over(indices, lambda n: 1)
    return kv.cases(
        kv.for_all(indices, event),
        kv.chain(product)
        .equals(ones, by=kv.termwise())
        .equals(1, by=kv.cite_axiom("product_constant", S=indices, c=1)),
        zero_factor_annihilates.at(indices, get_indicator),
    )


indicators_multiply.check(kv.Proof(split_on_conjunction, uses=[zero_factor_annihilates]))


@kv.claim(
    "black/claim-3.2/independence", uses=[indicators_multiply, uniform_mean_of_product_factors]
)
def independent_events_multiply[I, X](
    indices: Set[I], space: Set[X], event: Callable[[I, X], bool]
) -> kv.Statement:
    """Events on distinct independent uniform draws all hold with the product of their
    probabilities."""
    draws = kv.FunctionSpace(indices, space)

    return kv.given(not_empty=kv.size_of(space) > 0).then(
        lambda: kv.equal(
            kv.probability_over(draws, lambda s: kv.for_all(indices, lambda n: event(n, s[n]))),
            kv.product_over(indices, lambda n: kv.probability_over(space, lambda x: event(n, x))),
        )
    )


def derive_from_indicators(indices: Set[Any], space: Set[Any], event: Any) -> kv.Reasons:
    draws = kv.FunctionSpace(indices, space)

    def get_indicator(n: Any, x: Any) -> Any:
        return kv.if_then_else(event(n, x), 1, 0)

    return [
        kv.equal(
            kv.count_where(draws, lambda s: kv.for_all(indices, lambda n: event(n, s[n]))),
            kv.sum_over(
                draws, lambda s: kv.product_over(indices, lambda n: get_indicator(n, s[n]))
            ),
        ).because(kv.termwise(lambda s: indicators_multiply.at(indices, lambda n: event(n, s[n])))),
        uniform_mean_of_product_factors.at(indices, space, get_indicator),
    ]


independent_events_multiply.check(kv.Proof(derive_from_indicators))


@kv.claim(
    "black/claim-3.2/term-probability", uses=["black/definition-3.1", independent_events_multiply]
)
def term_probability(
    d: kv.PositiveInt, w: kv.PositiveInt, x: Point, *, extra: int = 0
) -> kv.Statement:
    r"""A point $x$ satisfies a random term with probability $(|x|/d)^w$."""
    return kv.given(point=kv.is_member(x, build_cube(d))).then(
        lambda: kv.equal(
            kv.probability_over(
                build_multisets(d, w), lambda multiset: satisfies_term(x, multiset)
            ),
            kv.power(kv.ratio(compute_hamming_weight(x), d), w + extra),
        )
    )


def derive_term_probability(d: int, w: int, x: Point) -> kv.Reasons:
    coordinates, draws = kv.IntegerInterval(0, d - 1), kv.IntegerInterval(0, w - 1)
    multisets: Set[Any] = kv.CartesianPower(coordinates, w)

    def is_set(a: Any) -> kv.Formula:
        return kv.all_of(kv.is_member(a, kv.domain_of(x)), x[a] == 1)

    share = kv.probability_over(coordinates, is_set)
    return [
        kv.all_of(kv.domain_of(x) == coordinates).because(kv.unfold_definitions(build_cube)),
        kv.all_of(build_multisets(d, w) == multisets),
        kv.chain(kv.count_where(coordinates, is_set))
        .equals(kv.sum_over(coordinates, lambda a: x[a]), by=kv.termwise())
        .equals(compute_hamming_weight(x)),
        kv.equal(share, kv.ratio(compute_hamming_weight(x), d)),
        kv.equal(
            kv.count_where(multisets, lambda s: satisfies_term(x, s)),
            kv.count_where(multisets, lambda s: kv.for_all(draws, lambda n: is_set(s[n]))),
        ).because(
            kv.termwise(
                lambda s: [
                    kv.all_of(kv.domain_of(s) == draws),
                    kv.unfold_definitions(satisfies_term),
                ]
            )
        ),
        independent_events_multiply.at(draws, coordinates, lambda n, a: is_set(a)),
        kv.equal(kv.product_over(draws, lambda n: share), kv.power(share, w)).because(
            kv.cite_axiom("product_constant", S=draws, c=share)
        ),
    ]


@kv.claim("black/claim-3.2/one-factor")
def one_factor_differs[I](indices: Set[I], j: I, a: kv.Number, b: kv.Number) -> kv.Statement:
    r"""A product of $N$ factors, one of them $a$ and the others $b$, is $ab^{N-1}$."""
    return kv.given(member=kv.is_member(j, indices)).then(
        lambda: kv.equal(
            kv.product_over(indices, lambda n: kv.if_then_else(n == j, a, b)),
            a * kv.power(b, kv.size_of(indices) - 1),
        )
    )


def split_off_factor(indices: Set[Any], j: Any, a: Any, b: Any) -> kv.Reasons:
    others = kv.filter_set(indices, lambda n: n != j)

    def get_factor(n: Any) -> Any:
        return kv.if_then_else(n == j, a, b)

    return [
        kv.equal(kv.size_of(others), kv.size_of(indices) - 1).because(
            kv.cite_axiom("sum_filter", S=indices, P=lambda n: n != j, f=lambda n: 1)
        ),
        kv.chain(kv.product_over(indices, get_factor))
        .equals(
            kv.product_over(
                indices, lambda n: kv.if_then_else(n == j, a, 1) * kv.if_then_else(n != j, b, 1)
            ),
            by=kv.termwise(),
        )
        .equals(
            a * kv.power(b, kv.size_of(others)),
            by=[
                kv.cite_axiom(
                    "product_combine",
                    S=indices,
                    f=lambda n: kv.if_then_else(n == j, a, 1),
                    g=lambda n: kv.if_then_else(n != j, b, 1),
                ),
                kv.cite_axiom("product_single", S=indices, y=j, f=lambda n: a),
                kv.cite_axiom("product_filter", S=indices, P=lambda n: n != j, f=lambda n: b),
                kv.cite_axiom("product_constant", S=others, c=b),
            ],
        ),
    ]


one_factor_differs.check(
    kv.Proof(split_off_factor),
    kv.Exhaustive(indices=[frozenset(range(3))], j=[1, 3], a=[2], b=[0, 5]),
    kv.FailsWithout("member"),
)


@kv.claim(
    "black/claim-3.2/product",
    uses=[term_probability, independent_events_multiply, one_factor_differs],
)
def unique_term_probability(
    d: kv.PositiveInt,
    w: kv.PositiveInt,
    n: kv.PositiveInt,
    j: kv.Natural,
    x: Point,
    *,
    extra: int = 0,
) -> kv.Statement:
    r"""With $N$ terms and $p = (|x|/d)^w$, a point satisfies term $j$ and no other with probability
    $p(1-p)^{N-1}$."""
    dnfs: Set[Any] = kv.CartesianPower(build_multisets(d, w), n)
    p = kv.power(kv.ratio(compute_hamming_weight(x), d), w)
    return kv.given(point=kv.is_member(x, build_cube(d)), term=j < n).then(
        lambda: kv.equal(
            kv.probability_over(dnfs, lambda dnf: satisfies_only_term(x, dnf, j)),
            compute_unique_probability(p, n + extra),
        )
    )


def derive_unique_probability(d: int, w: int, n: int, j: int, x: Point) -> kv.Reasons:
    multisets, indices = build_multisets(d, w), kv.IntegerInterval(0, n - 1)
    dnfs: Set[Any] = kv.CartesianPower(multisets, n)
    p = kv.probability_over(multisets, lambda s: satisfies_term(x, s))

    def is_as_required(index: Any, multiset: Any) -> kv.Formula:
        return kv.iff(satisfies_term(x, multiset), index == j)

    def compute_factor(index: Any) -> Any:
        return kv.probability_over(multisets, lambda s: is_as_required(index, s))

    return [
        kv.greater_than(kv.size_of(multisets), 0),
        kv.equal(
            kv.count_where(dnfs, lambda dnf: satisfies_only_term(x, dnf, j)),
            kv.count_where(
                dnfs, lambda dnf: kv.for_all(indices, lambda m: is_as_required(m, dnf[m]))
            ),
        ).because(
            kv.termwise(
                lambda dnf: [
                    kv.all_of(kv.domain_of(dnf) == indices),
                    kv.unfold_definitions(satisfies_only_term),
                ]
            )
        ),
        independent_events_multiply.at(indices, multisets, is_as_required),
        kv.equal(
            kv.product_over(indices, compute_factor),
            kv.product_over(indices, lambda m: kv.if_then_else(m == j, p, 1 - p)),
        ).because(
            kv.termwise(
                lambda m: kv.cases(
                    m == j,
                    kv.equal(compute_factor(m), p).because(kv.termwise()),
                    kv.equal(compute_factor(m), 1 - p).because(kv.termwise()),
                )
            )
        ),
        one_factor_differs.at(indices, j, p, 1 - p),
        kv.equal(kv.size_of(indices), n),
        term_probability.at(d, w, x),
    ]


@kv.claim("black/claim-3.2/disjoint")
def disjoint_events_add[I](indices: Set[I], event: Callable[[I], bool]) -> kv.Statement:
    """If no two events hold together, their indicators sum to at most that of their union."""
    return kv.given(disjoint=state_disjoint(indices, event)).then(
        kv.at_most(kv.count_where(indices, event), kv.if_then_else(kv.exists(indices, event), 1, 0))
    )


def state_disjoint[I](indices: Set[I], event: Callable[[I], Any]) -> kv.Formula:
    return kv.for_all(
        indices, lambda m: kv.for_all(indices, lambda n: kv.implies([event(m), event(n)], m == n))
    )


def compare_with_one_event(indices: Set[Any], event: Any) -> kv.Reasons:
    count, is_in_union = kv.count_where(indices, event), kv.exists(indices, event)

    def bound_count(j: Any) -> kv.Reasons:
        return [
            kv.at_most(count, kv.count_where(indices, lambda n: n == j)).because(kv.termwise()),
            kv.cite_axiom("sum_single", S=indices, y=j, f=lambda n: 1),
        ]

    return kv.cases(
        is_in_union,
        kv.obtain_witness(is_in_union, bound_count),
        kv.at_most(count, kv.sum_over(indices, lambda n: 0)).because(kv.termwise()),
    )


disjoint_events_add.check(kv.Proof(compare_with_one_event))


def list_level_points(d: int) -> list[Point]:
    """One point of each level."""
    return [convert_mask(2**level - 1, d) for level in range(d + 1)]


term_probability.check(
    kv.Proof(derive_term_probability),
    kv.Exhaustive(d=range(1, 5), w=kv.by_effort(range(1, 4), range(1, 7)), x=list_level_points),
    kv.FailsWith(extra=1),
)
unique_term_probability.check(
    kv.Proof(derive_unique_probability),
    kv.Exhaustive(
        d=kv.by_effort([1, 2], range(1, 5)),
        w=[1, 2],
        n=[1, 2, 3],
        j=lambda n: {0, n - 1},
        x=list_level_points,
    ),
    kv.FailsWith(extra=1),
)
