"""Proposition 4 by counting: N labels separate at most 2^N of the 2n + 2 targets ±1 and ±x_i."""

from collections.abc import Callable, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import (
    CubeMap,
    Subset,
    character_is_sign,
    characters_are_orthonormal,
    compute_character,
    compute_coefficient,
    get_cube,
    get_indices,
    get_subsets,
)
from ...common import HALF
from ..definitions import (
    Learner,
    Points,
    Sample,
    compute_squared_error,
    compute_success_probability,
    get_samples,
    get_small_sets,
    label_points,
)
from ..function_classes import are_polynomials_learnable, is_bounded_polynomial
from ..s2_proofs.eq_7 import small_sets_are_counted
from ..tables import list_samples, list_small_maps
from .eq_31_to_34 import distance_is_at_most_twice_the_errors

SignedSet = tuple[Subset, Fraction]  # the target that is this sign times this set's character


def get_signed_sets(n: int) -> Set[Any]:
    return kv.CartesianProduct(get_small_sets(n, 1), kv.set_of(-1, 1))


def build_signed_character(n: int, t: SignedSet) -> CubeMap:
    return lambda x: kv.if_then_else(
        kv.is_member(x, get_cube(n)), lambda: t[1] * compute_character(t[0], x), 0
    )


@kv.claim("ei/proposition-4/targets", uses=[character_is_sign, characters_are_orthonormal])
def signed_characters_are_targets(n: kv.PositiveInt, t: SignedSet) -> kv.Statement:
    r"""Each of $\pm1$ and $\pm x_i$ is bounded and has degree at most 1."""
    return kv.given(member=kv.is_member(t, get_signed_sets(n))).then(
        lambda: is_bounded_polynomial(n, 1, build_signed_character(n, t))
    )


def apply_orthonormality(n: int, t: SignedSet) -> kv.Reasons:
    f = build_signed_character(n, t)

    def evaluate_coefficient(S: Subset) -> kv.Reasons:
        correlation = kv.mean_over(
            get_cube(n), lambda x: compute_character(t[0], x) * compute_character(S, x)
        )
        return [
            t[0] != S,
            (correlation == 0).because(characters_are_orthonormal.at(n, t[0], S)),
            (compute_coefficient(n, f, S) == t[1] * correlation).because(
                kv.unfold_definitions(compute_coefficient), kv.termwise()
            ),
        ]

    return [
        kv.size_of(t[0]) <= 1,
        kv.is_member(t[0], get_subsets(n)),
        abs(t[1]) == 1,
        kv.for_all(
            get_cube(n),
            lambda x: (kv.at_most(abs(f(x)), 1)).because(character_is_sign.at(n, t[0], x)),
        ),
        kv.for_all(
            get_subsets(n),
            lambda S: kv.implies(kv.size_of(S) > 1, compute_coefficient(n, f, S) == 0).because(
                kv.cases(kv.size_of(S) > 1, evaluate_coefficient(S))
            ),
        ),
    ]


SIGNED_SETS = [(frozenset(S), sign) for S in ((), (0,), (0, 1)) for sign in (-1, 1)]

signed_characters_are_targets.check(
    kv.Proof(apply_orthonormality), kv.Exhaustive(n=[2], t=SIGNED_SETS), kv.FailsWithout("member")
)


@kv.claim("ei/proposition-4/signs")
def signs_keep_distance(a: Fraction, b: Fraction, is_same_set: bool) -> kv.Statement:
    r"""If $a, b = \pm1$, and $a \ne b$ where $S = T$, then $a^2 + b^2 - 2ab[S = T] \ge 2$."""
    return kv.given(
        signs=[kv.any_of(each == 1, each == -1) for each in (a, b)],
        different=kv.any_of(kv.logical_not(is_same_set), a != b),
    ).then(a * a + b * b - 2 * a * b * kv.if_then_else(is_same_set, 1, 0) >= 2)


signs_keep_distance.check(
    kv.Proof(), kv.Exhaustive(a=[-1, 1], b=[-1, 1]), kv.FailsWithout("different")
)


@kv.claim(
    "ei/proposition-4/separation",
    uses=[signs_keep_distance, characters_are_orthonormal, distance_is_at_most_twice_the_errors],
)
def targets_are_separated(
    n: kv.PositiveInt, h: CubeMap, t: SignedSet, u: SignedSet, *, bound: kv.Number = 1
) -> kv.Statement:
    r"""The squared errors of any $h$ on two different targets among $\pm1$ and $\pm x_i$ add up to
    at least 1."""
    return kv.given(
        members=[kv.is_member(t, get_signed_sets(n)), kv.is_member(u, get_signed_sets(n))],
        different=t != u,
    ).then(
        lambda: (
            compute_squared_error(n, h, build_signed_character(n, t))
            + compute_squared_error(n, h, build_signed_character(n, u))
            >= bound
        )
    )


def expand_distance(n: int, h: CubeMap, t: SignedSet, u: SignedSet) -> kv.Reasons:
    f, g = build_signed_character(n, t), build_signed_character(n, u)
    (S, a), (T, b) = t, u

    def correlate(first: Subset, second: Subset) -> Any:
        return kv.mean_over(
            get_cube(n), lambda x: compute_character(first, x) * compute_character(second, x)
        )

    return [
        kv.size_of(get_cube(n)) > 0,
        kv.all_of(
            kv.is_member(S, get_subsets(n)),
            kv.is_member(T, get_subsets(n)),
            kv.any_of(a == 1, a == -1),
            kv.any_of(b == 1, b == -1),
        ),
        kv.any_of(S != T, a != b).because(
            kv.cite_axiom("pair_extensionality", z=t), kv.cite_axiom("pair_extensionality", z=u)
        ),
        kv.chain(2 * compute_squared_error(n, h, f) + 2 * compute_squared_error(n, h, g))
        .at_least(
            compute_squared_error(n, f, g), by=distance_is_at_most_twice_the_errors.at(n, f, g, h)
        )
        .equals(
            compute_squared_error(
                n, lambda x: a * compute_character(S, x), lambda x: b * compute_character(T, x)
            ),
            by=kv.termwise(),
        )
        .equals(a * a * correlate(S, S) + b * b * correlate(T, T) - 2 * a * b * correlate(S, T))
        .equals(
            a * a + b * b - 2 * a * b * kv.if_then_else(S == T, 1, 0),
            by=[
                kv.rewrite_goal(
                    (correlate(S, S) == 1).because(characters_are_orthonormal.at(n, S, S))
                ),
                kv.rewrite_goal(
                    (correlate(T, T) == 1).because(characters_are_orthonormal.at(n, T, T))
                ),
                kv.rewrite_goal(characters_are_orthonormal.at(n, S, T)),
            ],
        )
        .at_least(2, by=signs_keep_distance.at(a, b, S == T)),
    ]


targets_are_separated.check(
    kv.Proof(expand_distance),
    kv.Exhaustive(n=[1], h=list_small_maps, t=SIGNED_SETS, u=SIGNED_SETS),
    kv.FailsWith(bound=Fraction(101, 100)),
    kv.FailsWithout("different"),
)


@kv.claim("ei/proposition-4/pigeonhole")
def injection_bounds_count[T, U](
    domain: Set[T], codomain: Set[U], g: Callable[[T], U]
) -> kv.Statement:
    r"""A set that $g$ maps injectively into another is no larger than it."""
    return kv.given(
        into=kv.for_all(domain, lambda t: kv.is_member(g(t), codomain)),
        injective=kv.for_all(
            domain, lambda t: kv.for_all(domain, lambda u: kv.implies(g(t) == g(u), t == u))
        ),
    ).then(kv.size_of(domain) <= kv.size_of(codomain))


def count_fibres(domain: Any, codomain: Any, g: Any) -> kv.Reasons:
    def count_preimages(y: Any) -> Any:
        return kv.count_where(domain, lambda t: y == g(t))

    def bound_fibre(y: Any) -> kv.Reasons:
        is_attained = kv.exists(domain, lambda t: y == g(t))
        return kv.cases(
            is_attained,
            kv.obtain_witness(
                is_attained,
                lambda u: (
                    kv.chain(count_preimages(y))
                    .at_most(kv.count_where(domain, lambda t: t == u), by=kv.termwise())
                    .at_most(1)
                ),
            ),
            (count_preimages(y) == 0).because(kv.termwise()),
        )

    return (
        kv.chain(kv.size_of(domain))
        .equals(
            kv.sum_over(domain, lambda t: kv.count_where(codomain, lambda y: y == g(t))),
            by=kv.termwise(),
        )
        .equals(
            kv.sum_over(codomain, count_preimages),
            by=kv.cite_axiom(
                "sum_swap", S=domain, U=codomain, F=lambda t, y: kv.if_then_else(y == g(t), 1, 0)
            ),
        )
        .at_most(kv.size_of(codomain), by=kv.termwise(bound_fibre))
    )


injection_bounds_count.check(
    kv.Proof(count_fibres),
    kv.Exhaustive(
        domain=[frozenset({0, 1})],
        codomain=[frozenset({0}), frozenset({0, 1})],
        g=[kv.CyclicFunction((0,)), kv.CyclicFunction((0, 1))],
    ),
    kv.FailsWithout("into"),
    kv.FailsWithout("injective"),
)


def is_accurate_on(
    n: int, N: int, learner: Learner, X: Points, coin: Any, t: SignedSet
) -> kv.Formula:
    f = build_signed_character(n, t)
    return kv.less_than(
        compute_squared_error(n, lambda x: learner(label_points(N, f, X), coin, x), f), HALF
    )


@kv.claim(
    "ei/proposition-4/one-sample",
    uses=[targets_are_separated, injection_bounds_count, character_is_sign],
)
def each_labelling_serves_one_target(
    n: kv.PositiveInt, N: kv.Natural, learner: Learner, X: Points, coin: Fraction
) -> kv.Statement:
    r"""On fixed points and coins, a learner has error below $1/2$ on at most $2^N$ of the targets
    $\pm1$ and $\pm x_i$."""
    return kv.given(points=kv.is_member(X, get_samples(n, N))).then(
        lambda: kv.at_most(
            kv.count_where(get_signed_sets(n), lambda t: is_accurate_on(n, N, learner, X, coin, t)),
            kv.power(2, N),
        )
    )


def map_targets_to_labels(n: int, N: int, learner: Learner, X: Points, coin: Any) -> kv.Reasons:
    learned = kv.filter_set(get_signed_sets(n), lambda t: is_accurate_on(n, N, learner, X, coin, t))
    labellings = kv.CartesianPower(kv.set_of(-1, 1), N)

    def get_labels(t: SignedSet) -> Any:
        return kv.build_map(get_indices(N), lambda j: build_signed_character(n, t)(X[j]))

    def get_sample(t: SignedSet) -> Sample:
        return label_points(N, build_signed_character(n, t), X)

    def show_signs(t: SignedSet) -> kv.Reasons:
        return [
            kv.all_of(kv.is_member(t[0], get_subsets(n)), abs(t[1]) == 1),
            kv.for_all(
                get_indices(N),
                lambda j: kv.is_member(
                    build_signed_character(n, t)(X[j]), kv.set_of(-1, 1)
                ).because(character_is_sign.at(n, t[0], X[j])),
            ),
        ]

    def show_equal(t: SignedSet, u: SignedSet) -> kv.Reasons:
        return [
            (kv.equal(get_sample(t), get_sample(u))).because(
                kv.unfold_definitions(label_points),
                kv.apply_extensionality(lambda j: get_labels(t)[j] == get_labels(u)[j]),
            ),
            kv.cases(
                t != u,
                [
                    targets_are_separated.at(n, lambda x: learner(get_sample(t), coin, x), t, u),
                ],
            ),
        ]

    return [
        kv.for_all(
            learned, lambda t: kv.is_member(get_labels(t), labellings).because(show_signs(t))
        ),
        kv.for_all(
            learned,
            lambda t: kv.for_all(
                learned,
                lambda u: kv.implies(get_labels(t) == get_labels(u), t == u).because(
                    kv.cases(get_labels(t) == get_labels(u), show_equal(t, u))
                ),
            ),
        ),
        kv.chain(
            kv.count_where(get_signed_sets(n), lambda t: is_accurate_on(n, N, learner, X, coin, t))
        )
        .equals(
            kv.size_of(learned),
            by=[
                kv.cite_axiom(
                    "sum_filter",
                    S=get_signed_sets(n),
                    P=lambda t: is_accurate_on(n, N, learner, X, coin, t),
                    f=lambda t: 1,
                ),
                kv.cite_axiom("sum_constant", S=learned, c=1),
            ],
        )
        .at_most(
            kv.size_of(labellings), by=injection_bounds_count.at(learned, labellings, get_labels)
        )
        .equals(
            kv.power(2, N), by=[kv.size_of(kv.set_of(-1, 1)) == 2, kv.size_of(get_indices(N)) == N]
        ),
    ]


each_labelling_serves_one_target.check(
    kv.Proof(map_targets_to_labels),
    kv.Exhaustive(
        n=[1],
        N=[0, 1],
        learner=[kv.CyclicFunction((1,)), kv.CyclicFunction((1, -1, 0))],
        X=list_samples,
        coin=[0],
    ),
    kv.FailsIfStrict(),
)


@kv.claim(
    "ei/proposition-4/counting",
    uses=[each_labelling_serves_one_target, signed_characters_are_targets, small_sets_are_counted],
)
def labellings_outnumber_targets(
    n: kv.PositiveInt, N: kv.Natural, delta: kv.OpenUnit
) -> kv.Statement:
    r"""If $N$ queries learn the bounded functions of degree at most 1 with error below $1/2$ and
    confidence $1 - \delta$, then $2^N \ge (2n+2)(1-\delta)$. So $\log_2 n$ queries are needed even
    at $\delta = 1/2$."""
    return kv.implies(
        are_polynomials_learnable(n, 1, N, HALF, delta), kv.power(2, N) >= (2 * n + 2) * (1 - delta)
    )


def average_over_targets(n: int, N: int, delta: Any) -> kv.Reasons:
    targets, samples = get_signed_sets(n), get_samples(n, N)

    def sum_successes(coin_count: int, learner: Learner) -> kv.Reasons:
        coins = get_indices(coin_count)

        def count_learned(X: Points, coin: Any) -> Any:
            return kv.count_where(targets, lambda t: is_accurate_on(n, N, learner, X, coin, t))

        def get_success(f: CubeMap) -> Any:
            return compute_success_probability(n, N, coin_count, learner, f, HALF)

        guarantee = kv.for_all(
            CubeMap,
            lambda f: kv.implies(is_bounded_polynomial(n, 1, f), get_success(f) >= 1 - delta),
        )
        return [
            kv.all_of(kv.size_of(samples) > 0, kv.size_of(coins) > 0),
            kv.chain(kv.size_of(targets) * (1 - delta))
            .at_most(
                kv.sum_over(targets, lambda t: get_success(build_signed_character(n, t))),
                by=kv.termwise(
                    lambda t: [
                        signed_characters_are_targets.at(n, t),
                        kv.specialize_fact(guarantee, build_signed_character(n, t)),
                    ]
                ),
            )
            .equals(
                kv.mean_over(
                    samples, lambda X: kv.mean_over(coins, lambda coin: count_learned(X, coin))
                )
            )
            .at_most(
                kv.power(2, N),
                by=kv.termwise(
                    lambda X: (
                        kv.mean_over(coins, lambda coin: count_learned(X, coin)) <= kv.power(2, N)
                    ).because(
                        kv.termwise(
                            lambda coin: each_labelling_serves_one_target.at(n, N, learner, X, coin)
                        )
                    )
                ),
            ),
        ]

    is_learned = are_polynomials_learnable(n, 1, N, HALF, delta)
    return [
        (kv.equal(kv.size_of(get_small_sets(n, 1)), n + 1)).because(
            small_sets_are_counted.at(n, 1)
        ),
        kv.size_of(targets) == 2 * n + 2,
        kv.cases(is_learned, kv.obtain_witness(is_learned, sum_successes)),
    ]


labellings_outnumber_targets.check(kv.Proof(average_over_targets))
