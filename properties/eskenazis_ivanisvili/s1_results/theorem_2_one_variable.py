"""Theorem 2 at n = 1, where (6) may allow a single example and thresholding can fail.

The learner there keeps the labels that it has seen, and guesses any other value by its coin.
"""

from collections.abc import Set
from fractions import Fraction
from typing import Any, cast

import kmono_verify as kv

from ...classical.cube import CubeMap, Point, get_cube, get_indices
from ..definitions import (
    AtLeastOne,
    Learner,
    Points,
    Sample,
    compute_sample_bound,
    compute_squared_error,
    compute_success_probability,
    get_samples,
    is_bounded,
    label_points,
)


@kv.definition
def predict_by_table(N: kv.Natural, sample: Sample, guess: kv.Number, x: Point) -> Fraction:
    """The label of `x` in the sample, or `guess` if it has none."""
    matches = kv.filter_set(get_indices(N), lambda j: sample[j][0] == x)
    return cast(
        Fraction,
        kv.if_then_else(kv.size_of(matches) > 0, lambda: sample[kv.choose_from(matches)][1], guess),
    )


def build_table_learner(N: int, eps: kv.Number) -> Learner:
    """The coins stand for the guesses -1, -1 + ε, -1 + 2ε, ..., up to 1."""
    return lambda sample, coin, x: predict_by_table(N, sample, coin * eps - 1, x)


def count_guesses(eps: kv.Number) -> Any:
    return kv.floor(kv.ratio(2, eps)) + 1


def compute_table_error(N: int, eps: kv.Number, f: CubeMap, X: Points, coin: kv.Number) -> Any:
    learner, sample = build_table_learner(N, eps), label_points(N, f, X)
    return compute_squared_error(1, lambda x: learner(sample, coin, x), f)


def compute_table_success(N: int, eps: kv.Number, f: CubeMap) -> Any:
    return compute_success_probability(
        1, N, count_guesses(eps), build_table_learner(N, eps), f, eps
    )


def is_unseen(N: int, X: Any, x: Any) -> kv.Formula:
    return kv.for_all(get_indices(N), lambda j: X[j] != x)


@kv.claim("ei/theorem-2/table/values")
def table_is_exact_where_seen(
    N: kv.Natural, f: CubeMap, X: Points, guess: Fraction, x: Point
) -> kv.Statement:
    r"""The table has the value $f(x)$ at each point $x$ of the sample, and the guess elsewhere."""
    return kv.given(points=kv.domain_of(X) == get_indices(N)).then(
        lambda: (
            predict_by_table(N, label_points(N, f, X), guess, x)
            == kv.if_then_else(is_unseen(N, X, x), guess, f(x))
        )
    )


table_is_exact_where_seen.check(
    kv.Proof(
        lambda N, X, x: [
            kv.unfold_definitions(predict_by_table, label_points),
            kv.cases(is_unseen(N, X, x)),
        ]
    )
)


@kv.claim("ei/theorem-2/table/unseen-point")
def point_is_rarely_unseen[T](U: Set[T], x: T, N: kv.Natural) -> kv.Statement:
    r"""Of the $2^N$ sequences of $N$ members of a set of two, one avoids a given member."""
    return kv.given(two=kv.size_of(U) == 2, member=kv.is_member(x, U)).then(
        kv.count_where(kv.CartesianPower(U, N), lambda X: is_unseen(N, X, x)) == 1
    )


def count_avoiding_sequences(U: Set[Any], x: Point, N: int) -> kv.Reasons:
    others = kv.filter_set(U, lambda y: y != x)
    avoiding = kv.filter_set(kv.CartesianPower(U, N), lambda X: is_unseen(N, X, x))
    return [
        kv.size_of(others) == 1,
        avoiding == kv.CartesianPower(others, N),
        kv.size_of(kv.CartesianPower(others, N)) == 1,
        kv.size_of(avoiding) == 1,
    ]


point_is_rarely_unseen.check(kv.Proof(count_avoiding_sequences), kv.FailsWithout("member"))


@kv.claim(
    "ei/theorem-2/table/several-examples", uses=[table_is_exact_where_seen, point_is_rarely_unseen]
)
def table_is_usually_complete(N: kv.PositiveInt, eps: kv.OpenUnit, f: CubeMap) -> kv.Statement:
    r"""At $n = 1$ the table learner succeeds with probability at least $1 - 2^{1-N}$."""
    success: Fraction = compute_table_success(N, eps, f)
    return success >= 1 - kv.ratio(2, kv.power(2, N))


def count_incomplete_samples(N: int, eps: kv.Number, f: CubeMap) -> kv.Reasons:
    samples, coins = get_samples(1, N), get_indices(count_guesses(eps))

    def count_unseen(X: Points) -> Any:
        return kv.count_where(get_cube(1), lambda x: is_unseen(N, X, x))

    def bound_sample(X: Points) -> kv.Reasons:
        def tabulate(coin: kv.Number) -> kv.Reasons:
            return kv.equal(compute_table_error(N, eps, f, X, coin), 0).because(
                kv.termwise(lambda x: table_is_exact_where_seen.at(N, f, X, coin * eps - 1, x))
            )

        return kv.cases(
            kv.exists(get_cube(1), lambda x: is_unseen(N, X, x)),
            kv.at_least(count_unseen(X), 1).because(
                kv.cite_axiom(
                    "sum_member",
                    S=get_cube(1),
                    f=lambda x: kv.if_then_else(is_unseen(N, X, x), 1, 0),
                )
            ),
            kv.equal(
                kv.probability_over(
                    coins, lambda coin: compute_table_error(N, eps, f, X, coin) < eps
                ),
                1,
            ).because(kv.termwise(tabulate)),
        )

    return [
        kv.size_of(get_cube(1)) == 2,
        kv.size_of(samples) == kv.power(2, N),
        kv.chain(kv.sum_over(samples, count_unseen))
        .equals(
            kv.sum_over(
                get_cube(1), lambda x: kv.count_where(samples, lambda X: is_unseen(N, X, x))
            )
        )
        .equals(
            kv.size_of(get_cube(1)),
            by=kv.termwise(lambda x: point_is_rarely_unseen.at(get_cube(1), x, N)),
        ),
        kv.at_least(
            compute_table_success(N, eps, f), 1 - kv.mean_over(samples, count_unseen)
        ).because(kv.termwise(bound_sample)),
    ]


table_is_usually_complete.check(kv.Proof(count_incomplete_samples))


@kv.claim("ei/theorem-2/table/one-example", uses=[table_is_exact_where_seen])
def some_guess_is_close(N: kv.PositiveInt, eps: kv.OpenUnit, f: CubeMap) -> kv.Statement:
    r"""At $n = 1$ the table learner succeeds with probability at least $\varepsilon/3$."""
    return kv.given(bounded=is_bounded(1, f)).then(
        compute_table_success(N, eps, f) >= kv.ratio(eps, 3)
    )


def guess_other_value(N: int, eps: kv.Number, f: CubeMap) -> kv.Reasons:
    coins = get_indices(count_guesses(eps))

    def bound_sample(X: Points) -> kv.Reasons:
        others = kv.filter_set(get_cube(1), lambda x: x != X[0])
        other = kv.choose_from(others)
        best = kv.floor(kv.ratio(f(other) + 1, eps))

        def is_accurate(coin: kv.Number) -> Any:
            return compute_table_error(N, eps, f, X, coin) < eps

        def bound_point(x: Point) -> kv.Reasons:
            return [
                table_is_exact_where_seen.at(N, f, X, best * eps - 1, x),
                kv.cases(
                    is_unseen(N, X, x),
                    [
                        kv.is_member(x, others),
                        kv.all_of(x == other).because(
                            kv.size_of(kv.filter_set(others, lambda y: y != x)) == 0,
                            kv.logical_not(
                                kv.is_member(other, kv.filter_set(others, lambda y: y != x))
                            ),
                        ),
                    ],
                ),
            ]

        return [
            kv.is_member(X[0], get_cube(1)),
            kv.size_of(others) == 1,
            kv.is_member(other, others),
            abs(f(other)) <= 1,
            kv.is_member(best, coins),
            abs(best * eps - 1 - f(other)) <= eps,
            kv.at_most(compute_table_error(N, eps, f, X, best), eps**2).because(
                kv.termwise(bound_point)
            ),
            is_accurate(best),
            kv.at_least(kv.count_where(coins, is_accurate), 1).because(
                kv.cite_axiom(
                    "sum_member",
                    S=coins,
                    f=lambda coin: kv.if_then_else(is_accurate(coin), 1, 0),
                    y=best,
                )
            ),
        ]

    return [
        kv.size_of(get_cube(1)) == 2,
        kv.size_of(coins) > 0,
        kv.size_of(coins) * eps <= 3,
        kv.termwise(bound_sample),
    ]


some_guess_is_close.check(kv.Proof(guess_other_value))


@kv.claim("ei/theorem-2/table", uses=[table_is_usually_complete, some_guess_is_close])
def table_learner_succeeds(
    eps: kv.OpenUnit, delta: kv.OpenUnit, B: AtLeastOne, N: kv.PositiveInt, f: CubeMap
) -> kv.Statement:
    r"""At $n = 1$, on as many examples as (6) asks, the table learner succeeds with probability at
    least $1 - \delta$."""
    return kv.given(
        eq_6=compute_sample_bound(1, 1, eps, delta, B) <= N, bounded=is_bounded(1, f)
    ).then(compute_table_success(N, eps, f) >= 1 - delta)


def split_on_sample_size(
    eps: kv.Number, delta: kv.Number, B: kv.Number, N: int, f: CubeMap
) -> kv.Reasons:
    L = kv.log(kv.ratio(1, delta))
    return [
        kv.chain(L).at_most(kv.ratio(N * eps**2, kv.exp(8) * B**2)).at_most(kv.ratio(N * eps, 4)),
        kv.cases(
            N >= 2,
            [
                table_is_usually_complete.at(N, eps, f),
                (N - 1) * kv.log(2) >= L,
                kv.ratio(2, kv.power(2, N)) <= delta,
            ],
            [some_guess_is_close.at(N, eps, f), N == 1, 1 - delta <= L, kv.ratio(eps, 4) >= L],
        ),
    ]


table_learner_succeeds.check(
    kv.Proof(split_on_sample_size),
    kv.Exhaustive(
        eps=[Fraction(3, 4)],
        delta=[Fraction(1, 2), Fraction(9999, 10000)],
        B=[1],
        N=[1, 2],
        f=[kv.CyclicFunction((1,))],
    ),
    kv.FailsWithout("eq_6"),
)
