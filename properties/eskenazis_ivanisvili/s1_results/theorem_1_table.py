"""The second term of (3) for n ≤ 4, where a table of the labels needs fewer examples than the
Low-Degree Algorithm is known to."""

from collections.abc import Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import CubeMap, get_cube
from ..definitions import (
    Points,
    compute_squared_error,
    compute_success_probability,
    get_samples,
    is_bounded,
    label_points,
)
from ..tables import list_small_maps
from .theorem_2_one_variable import (
    build_table_learner,
    count_guesses,
    is_unseen,
    predict_by_table,
    some_guess_is_close,
    table_is_exact_where_seen,
    table_is_usually_complete,
)


@kv.claim("ei/theorem-1/table/unseen-point")
def unseen_point_is_rare[T](U: Set[T], x: T, N: kv.Natural) -> kv.Statement:
    r"""$N$ uniform members of $U$ all miss a given one with probability at most $e^{-N/|U|}$."""
    return kv.given(several=kv.size_of(U) >= 2, member=kv.is_member(x, U)).then(
        lambda: (
            kv.probability_over(kv.CartesianPower(U, N), lambda X: is_unseen(N, X, x))
            <= kv.exp(kv.ratio(-N, kv.size_of(U)))
        )
    )


def count_sequences_of_others(U: Any, x: Any, N: int) -> kv.Reasons:
    others, samples, m = kv.filter_set(U, lambda y: y != x), kv.CartesianPower(U, N), kv.size_of(U)
    avoiding = kv.filter_set(samples, lambda X: is_unseen(N, X, x))
    return [
        kv.size_of(others) == m - 1,
        avoiding == kv.CartesianPower(others, N),
        kv.size_of(samples) == kv.power(m, N),
        kv.chain(kv.count_where(samples, lambda X: is_unseen(N, X, x)))
        .equals(kv.size_of(avoiding))
        .equals(kv.size_of(kv.CartesianPower(others, N)))
        .equals(kv.power(m - 1, N)),
        kv.chain(kv.probability_over(samples, lambda X: is_unseen(N, X, x)))
        .equals(kv.ratio(kv.power(m - 1, N), kv.power(m, N)))
        .equals(kv.exp(N * kv.log(kv.ratio(m - 1, m))))
        .at_most(kv.exp(kv.ratio(-N, m)), by=kv.log(kv.ratio(m - 1, m)) <= kv.ratio(-1, m)),
    ]


unseen_point_is_rare.check(
    kv.Proof(count_sequences_of_others),
    kv.Exhaustive(U=[frozenset({0, 1, 2})], x=[0, 3], N=[0, 3]),
    kv.FailsWithout("member"),
)


def compute_zero_table_error(n: int, N: int, f: CubeMap, X: Points) -> Any:
    """The squared error of the table that is 0 at each point outside the sample."""
    return compute_squared_error(n, lambda x: predict_by_table(N, label_points(N, f, X), 0, x), f)


@kv.claim("ei/theorem-1/table/markov", uses=[unseen_point_is_rare, table_is_exact_where_seen])
def table_rarely_fails(
    n: kv.PositiveInt, eps: kv.OpenUnit, N: kv.PositiveInt, f: CubeMap
) -> kv.Statement:
    r"""On $|f| \le 1$, the table of $N$ labels that is 0 elsewhere has a squared error below
    $\varepsilon$ with probability at least $1 - \exp(-N/2^n)/\varepsilon$."""
    return kv.given(bounded=is_bounded(n, f)).then(
        kv.probability_over(get_samples(n, N), lambda X: compute_zero_table_error(n, N, f, X) < eps)
        >= 1 - kv.ratio(kv.exp(kv.ratio(-N, kv.power(2, n))), eps)
    )


def bound_unseen_mass(n: int, eps: Any, N: int, f: CubeMap) -> kv.Reasons:
    samples = get_samples(n, N)

    def get_unseen_mass(X: Points) -> Any:
        return kv.probability_over(get_cube(n), lambda x: is_unseen(N, X, x))

    def bound_error(X: Points) -> kv.Reasons:
        return [
            get_unseen_mass(X) >= 0,
            (compute_zero_table_error(n, N, f, X) <= get_unseen_mass(X)).because(
                kv.termwise(
                    lambda x: [
                        table_is_exact_where_seen.at(N, f, X, 0, x),
                        abs(f(x)) <= 1,
                        kv.cases(is_unseen(N, X, x)),
                    ]
                )
            ),
        ]

    success = kv.probability_over(samples, lambda X: compute_zero_table_error(n, N, f, X) < eps)
    return [
        kv.size_of(get_cube(n)) == kv.power(2, n),
        kv.size_of(get_cube(n)) >= 2,
        kv.size_of(samples) > 0,
        kv.chain(eps * (1 - success))
        .at_most(kv.mean_over(samples, get_unseen_mass), by=kv.termwise(bound_error))
        .equals(
            kv.mean_over(
                get_cube(n), lambda x: kv.probability_over(samples, lambda X: is_unseen(N, X, x))
            )
        )
        .at_most(
            kv.exp(kv.ratio(-N, kv.size_of(get_cube(n)))),
            by=kv.termwise(lambda x: unseen_point_is_rare.at(get_cube(n), x, N)),
        ),
    ]


table_rarely_fails.check(
    kv.Proof(bound_unseen_mass),
    kv.Exhaustive(n=[1], eps=[Fraction(9, 10)], N=[1, 3], f=list_small_maps),
    kv.FailsWithout("bounded"),
)


@kv.claim("ei/theorem-1/table/few-variables", uses=[table_rarely_fails])
def table_serves_few_variables(
    n: kv.PositiveInt, eps: kv.OpenUnit, delta: kv.OpenUnit, N: kv.PositiveInt, f: CubeMap
) -> kv.Statement:
    r"""For $2 \le n \le 4$ and $N \ge (4n/\varepsilon)\ln(n/\delta)$, that table has a squared
    error below $\varepsilon$ with probability at least $1 - \delta$."""
    return kv.given(
        few=[n >= 2, n <= 4],
        enough=kv.ratio(4 * n, eps) * kv.log(kv.ratio(n, delta)) <= N,
        bounded=is_bounded(n, f),
    ).then(
        kv.probability_over(get_samples(n, N), lambda X: compute_zero_table_error(n, N, f, X) < eps)
        >= 1 - delta
    )


def bound_failure_probability(n: int, eps: Any, delta: Any, N: int, f: CubeMap) -> kv.Reasons:
    L, rate = kv.log(kv.ratio(n, delta)), kv.ratio(4 * n, kv.power(2, n))
    bounds = kv.all_of(rate >= 1, rate * kv.log(n) >= 1)
    return [
        bounds.because(
            kv.cases(
                n >= 4,
                kv.rewrite_goal(n == 4),
                kv.cases(n >= 3, kv.rewrite_goal(n == 3), kv.rewrite_goal(n == 2)),
            )
        ),
        kv.log(delta) < 0,
        kv.chain(rate * L)
        .equals(rate * kv.log(n) - rate * kv.log(delta))
        .at_least(1 - kv.log(delta)),
        kv.chain(kv.ratio(N, kv.power(2, n)))
        .at_least(kv.ratio(rate * L, eps))
        .at_least(kv.ratio(1 - kv.log(delta), eps))
        .at_least(kv.ratio(1, eps) - kv.log(delta))
        .at_least(-kv.log(eps) - kv.log(delta), by=-kv.log(eps) <= kv.ratio(1, eps)),
        kv.chain(kv.exp(kv.ratio(-N, kv.power(2, n))))
        .at_most(
            kv.exp(kv.log(eps) + kv.log(delta)),
            by=kv.ratio(N, kv.power(2, n)) >= -kv.log(eps) - kv.log(delta),
        )
        .equals(eps * delta),
        table_rarely_fails.at(n, eps, N, f),
    ]


table_serves_few_variables.check(
    kv.Proof(bound_failure_probability),
    kv.Exhaustive(
        n=[2], eps=[Fraction(1, 2)], delta=[Fraction(1, 2)], N=[1, 23], f=[kv.CyclicFunction((1,))]
    ),
    kv.FailsWithout("enough"),
)


@kv.claim("ei/theorem-1/table/one-variable", uses=[table_is_usually_complete, some_guess_is_close])
def table_serves_one_variable(
    eps: kv.OpenUnit, delta: kv.OpenUnit, N: kv.PositiveInt, f: CubeMap
) -> kv.Statement:
    r"""For $n = 1$ and $N \ge (4/\varepsilon)\ln(1/\delta)$, the table that guesses an unseen value
    succeeds with probability at least $1 - \delta$."""
    return kv.given(
        enough=kv.ratio(4, eps) * kv.log(kv.ratio(1, delta)) <= N, bounded=is_bounded(1, f)
    ).then(
        compute_success_probability(1, N, count_guesses(eps), build_table_learner(N, eps), f, eps)
        >= 1 - delta
    )


def split_on_sample_size(eps: Any, delta: Any, N: int, f: CubeMap) -> kv.Reasons:
    L = kv.log(kv.ratio(1, delta))
    return [
        kv.ratio(N * eps, 4) >= L,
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


table_serves_one_variable.check(
    kv.Proof(split_on_sample_size),
    kv.Exhaustive(
        eps=[Fraction(1, 2)],
        delta=[Fraction(1, 10), Fraction(9, 10)],
        N=[1],
        f=[kv.CyclicFunction((1,))],
    ),
    kv.FailsWithout("enough"),
)
