"""Total variation between distributions on a finite set, and Le Cam's two-point method."""

from collections.abc import Callable, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from .cases import INDEX_SETS, SPACES
from .independence import build_product_weight

DISTRIBUTIONS = [
    kv.CyclicFunction(tuple(Fraction(weight, sum(each)) for weight in each))
    for each in ((1, 1, 1), (1, 0, 0), (1, 2, 5))
]
TESTS = [kv.CyclicFunction((1, 0, 0)), kv.CyclicFunction((0, Fraction(1, 2), 1))]


def is_distribution[X](space: Set[X], p: Callable[[X], kv.Number]) -> kv.Formula:
    return kv.all_of(kv.for_all(space, lambda x: p(x) >= 0), kv.sum_over(space, p) == 1)


def compute_total_variation[X](
    space: Set[X], p: Callable[[X], kv.Number], q: Callable[[X], kv.Number]
) -> Any:
    return kv.ratio(kv.sum_over(space, lambda x: abs(p(x) - q(x))), 2)


def _compute_overlap(space: Set[Any], p: Any, q: Any) -> Any:
    return kv.sum_over(space, lambda x: kv.minimum(p(x), q(x)))


@kv.claim("classical/total-variation/overlap")
def variation_complements_overlap[X](
    space: Set[X], p: Callable[[X], kv.Number], q: Callable[[X], kv.Number]
) -> kv.Statement:
    r"""$\|P - Q\|_{TV} = 1 - \sum_x \min(p(x), q(x))$."""
    return kv.given(distributions=[is_distribution(space, p), is_distribution(space, q)]).then(
        compute_total_variation(space, p, q) == 1 - _compute_overlap(space, p, q)
    )


def split_absolute_value(space: Set[Any], p: Any, q: Any) -> kv.Reasons:
    return (
        kv.equal(
            kv.sum_over(space, lambda x: abs(p(x) - q(x))),
            kv.sum_over(space, p) + kv.sum_over(space, q) - 2 * _compute_overlap(space, p, q),
        )
    ).because(kv.termwise())


variation_complements_overlap.check(kv.Proof(split_absolute_value))


@kv.claim("classical/le-cam", uses=[variation_complements_overlap])
def le_cam[X](
    space: Set[X],
    p: Callable[[X], kv.Number],
    q: Callable[[X], kv.Number],
    accept: Callable[[X], kv.Probability],
) -> kv.Statement:
    r"""A test that accepts $x$ with some probability rejects under $P$, and accepts under $Q$, with
    probabilities that add up to at least $1 - \|P - Q\|_{TV}$."""
    errors = kv.sum_over(space, lambda x: p(x) * (1 - accept(x))) + kv.sum_over(
        space, lambda x: q(x) * accept(x)
    )
    return kv.given(distributions=[is_distribution(space, p), is_distribution(space, q)]).then(
        kv.at_least(errors, 1 - compute_total_variation(space, p, q))
    )


def bound_errors_by_overlap(space: Set[Any], p: Any, q: Any, accept: Any) -> kv.Reasons:
    return [
        (
            kv.sum_over(space, lambda x: p(x) * (1 - accept(x)))
            + kv.sum_over(space, lambda x: q(x) * accept(x))
            >= _compute_overlap(space, p, q)
        ).because(kv.termwise()),
        variation_complements_overlap.at(space, p, q),
    ]


le_cam.check(
    kv.Proof(bound_errors_by_overlap),
    kv.Exhaustive(space=SPACES[1:], p=DISTRIBUTIONS, q=DISTRIBUTIONS, accept=TESTS),
    kv.FailsIfStrict(),
)


@kv.claim("classical/total-variation", uses=[le_cam])
def variation_bounds_advantage[X](
    space: Set[X],
    p: Callable[[X], kv.Number],
    q: Callable[[X], kv.Number],
    accept: Callable[[X], kv.Probability],
) -> kv.Statement:
    r"""$P(E) - Q(E) \le \|P - Q\|_{TV}$, also for a randomized event."""
    return kv.given(distributions=[is_distribution(space, p), is_distribution(space, q)]).then(
        kv.sum_over(space, lambda x: p(x) * accept(x))
        - kv.sum_over(space, lambda x: q(x) * accept(x))
        <= compute_total_variation(space, p, q)
    )


variation_bounds_advantage.check(
    kv.Proof(lambda space, p, q, accept: le_cam.at(space, p, q, accept))
)


@kv.claim("classical/total-variation/coupling")
def coupling_bounds_advantage[X, Y](
    space: Set[X],
    first: Callable[[X], Y],
    second: Callable[[X], Y],
    accept: Callable[[Y], kv.Probability],
) -> kv.Statement:
    r"""A test distinguishes two functions of one uniform point with an advantage of at most the
    probability that they differ."""
    return kv.given(not_empty=kv.size_of(space) > 0).then(
        lambda: (
            kv.mean_over(space, lambda x: accept(first(x)))
            - kv.mean_over(space, lambda x: accept(second(x)))
            <= kv.probability_over(space, lambda x: first(x) != second(x))
        )
    )


coupling_bounds_advantage.check(kv.Proof(lambda: kv.termwise()))


def build_copies(indices: Set[Any], p: Callable[[Any], kv.Number]) -> Callable[[Any], Any]:
    """The distribution of one independent draw from `p` for each index."""
    return build_product_weight(indices, lambda i, x: p(x))


@kv.claim("classical/total-variation/products", uses=[variation_complements_overlap])
def variation_is_subadditive[I, X](
    indices: Set[I], space: Set[X], p: Callable[[X], kv.Number], q: Callable[[X], kv.Number]
) -> kv.Statement:
    r"""$\|P^n - Q^n\|_{TV} \le n \|P - Q\|_{TV}$."""
    return kv.given(distributions=[is_distribution(space, p), is_distribution(space, q)]).then(
        kv.at_most(
            compute_total_variation(
                kv.FunctionSpace(indices, space), build_copies(indices, p), build_copies(indices, q)
            ),
            kv.size_of(indices) * compute_total_variation(space, p, q),
        )
    )


def multiply_overlaps(indices: Set[Any], space: Set[Any], p: Any, q: Any) -> kv.Reasons:
    draws, n = kv.FunctionSpace(indices, space), kv.size_of(indices)
    overlap = _compute_overlap(space, p, q)

    def get_common(x: Any) -> Any:
        return kv.minimum(p(x), q(x))

    def factor_total(mass: Any) -> kv.Reasons:
        return (
            kv.equal(
                kv.sum_over(draws, build_copies(indices, mass)),
                kv.power(kv.sum_over(space, mass), n),
            )
        ).because(
            kv.cite_axiom("product_of_sums", S=indices, U=space, F=lambda i, x: mass(x)),
            kv.cite_axiom("product_constant", S=indices, c=kv.sum_over(space, mass)),
        )

    def compare_factors(s: Any) -> kv.Reasons:
        return [
            (build_copies(indices, get_common)(s) <= build_copies(indices, mass)(s)).because(
                kv.termwise()
            )
            for mass in (p, q)
        ]

    return [
        [factor_total(mass) for mass in (p, q, get_common)],
        variation_complements_overlap.at(space, p, q),
        variation_complements_overlap.at(draws, build_copies(indices, p), build_copies(indices, q)),
        (
            kv.sum_over(draws, build_copies(indices, get_common))
            <= _compute_overlap(draws, build_copies(indices, p), build_copies(indices, q))
        ).because(kv.termwise(compare_factors)),
        (kv.power(overlap, n) >= 1 - n * compute_total_variation(space, p, q)).because(
            kv.cite_axiom("bernoulli", a=overlap, p=n),
            variation_complements_overlap.at(space, p, q),
        ),
    ]


variation_is_subadditive.check(
    kv.Proof(multiply_overlaps),
    kv.Exhaustive(indices=INDEX_SETS, space=SPACES[1:], p=DISTRIBUTIONS, q=DISTRIBUTIONS),
    kv.FailsIfStrict(),
)
