"""The second term of (3): the Low-Degree Algorithm for n ≥ 5, and a table of the labels below."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.analysis import binomial_bound
from ...classical.combinatorics import small_sets
from ...classical.cube import (
    CubeMap,
    Subset,
    compute_coefficient,
    distance_to_polynomial,
    get_subsets,
)
from ..definitions import (
    Points,
    compute_thresholding_error,
    estimate_coefficient,
    get_samples,
    get_small_sets,
    has_degree_at_most,
    is_good_event,
    label_points,
    predict_by_thresholding,
    threshold_coefficient,
)
from ..function_classes import are_polynomials_learnable, is_bounded_polynomial
from ..s2_proofs.eq_7 import small_sets_are_counted
from ..tables import list_samples, list_small_maps
from .theorem_1_table import table_serves_few_variables, table_serves_one_variable
from .theorem_2_one_variable import build_table_learner, count_guesses, predict_by_table
from .theorem_2_sampling import all_estimates_are_close


def compute_second_term(n: int, d: int, eps: kv.Number) -> kv.Number:
    return kv.ratio(4 * d * kv.power(n, d), eps)


@kv.claim("ei/theorem-1/low-degree/set-count", uses=[small_sets_are_counted, binomial_bound])
def small_sets_are_near_a_power(
    n: kv.PositiveInt, d: kv.PositiveInt, *, factor: kv.Number = Fraction(6, 5)
) -> kv.Statement:
    r"""For $n \ge 5$ and $1 \le d \le n$, at most $\frac65 n^d$ sets have size at most $d$."""
    return kv.given(large=n >= 5, within=d <= n).then(
        kv.size_of(get_small_sets(n, d)) <= factor * kv.power(n, d)
    )


def induct_on_degree(n: int, d: int) -> kv.Reasons:
    return [
        small_sets_are_counted.at(n, d),
        (kv.at_most(small_sets(n, d), Fraction(6, 5) * kv.power(n, d))).because(
            kv.induction(
                d,
                start=1,
                base=small_sets(n, 1) == n + 1,
                step=[
                    binomial_bound.at(n, d + 1),
                    kv.factorial(d + 1) >= 2,
                    kv.binomial(n, d + 1) <= kv.ratio(kv.power(n, d + 1), 2),
                    5 * kv.power(n, d) <= kv.power(n, d + 1),
                ],
            )
        ),
    ]


small_sets_are_near_a_power.check(
    kv.Proof(induct_on_degree),
    kv.Exhaustive(n=[4, 5, 6], d=[1, 2, 5]),
    kv.FailsWith(factor=Fraction(119, 100)),
    kv.FailsWithout("large"),
)


@kv.claim("ei/theorem-1/low-degree/error", uses=[distance_to_polynomial])
def all_terms_give_a_small_error(
    n: kv.Natural, d: kv.PositiveInt, N: kv.PositiveInt, b: kv.Positive, f: CubeMap, X: Points
) -> kv.Statement:
    r"""On $G_b$, the Low-Degree Algorithm, which is (14) with the threshold 0, has a squared error
    of at most $b^2$ for each set of size at most $d$."""
    return kv.given(
        points=kv.is_member(X, get_samples(n, N)),
        low_degree=has_degree_at_most(n, f, d),
        good=lambda: is_good_event(n, d, N, b, f, X),
    ).then(
        lambda: (
            compute_thresholding_error(n, d, N, 0, f, X) <= b**2 * kv.size_of(get_small_sets(n, d))
        )
    )


def bound_each_coefficient(n: int, d: int, N: int, b: Any, f: CubeMap, X: Points) -> kv.Reasons:
    sample = label_points(N, f, X)

    def get_output(S: Subset) -> Any:
        return threshold_coefficient(d, N, 0, sample, S)

    def bound_term(S: Subset) -> kv.Reasons:
        return kv.cases(
            kv.size_of(S) <= d,
            [
                get_output(S) == estimate_coefficient(N, sample, S),
                abs(get_output(S) - compute_coefficient(n, f, S)) <= b,
            ],
            [get_output(S) == 0, compute_coefficient(n, f, S) == 0],
        )

    return (
        kv.chain(compute_thresholding_error(n, d, N, 0, f, X))
        .equals(
            kv.sum_over(
                get_subsets(n), lambda S: (get_output(S) - compute_coefficient(n, f, S)) ** 2
            ),
            by=[
                distance_to_polynomial.at(n, f, get_output),
                kv.unfold_definitions(predict_by_thresholding),
            ],
        )
        .at_most(
            b**2 * kv.count_where(get_subsets(n), lambda S: kv.size_of(S) <= d),
            by=kv.termwise(bound_term),
        )
        .equals(b**2 * kv.size_of(get_small_sets(n, d)))
    )


all_terms_give_a_small_error.check(
    kv.Proof(bound_each_coefficient),
    kv.Exhaustive(n=[2], d=[1], N=[3], b=[Fraction(1, 3)], f=list_small_maps, X=list_samples),
    kv.FailsWithout("good"),
)


def compute_low_degree_accuracy(n: int, d: int, eps: kv.Number) -> Any:
    return kv.sqrt(kv.ratio(4 * eps, 5 * kv.power(n, d)))


@kv.claim("ei/theorem-1/low-degree/confidence")
def second_term_gives_confidence(
    n: kv.PositiveInt, d: kv.PositiveInt, eps: kv.OpenUnit, delta: kv.OpenUnit, N: kv.PositiveInt
) -> kv.Statement:
    r"""For $n \ge 5$ and $b^2 = \frac45\varepsilon n^{-d}$, the second term of (3) gives
    $2e^{-Nb^2/2} \cdot \frac65 n^d \le \delta$."""
    b = compute_low_degree_accuracy(n, d, eps)
    return kv.given(
        large=n >= 5, enough=compute_second_term(n, d, eps) * kv.log(kv.ratio(n, delta)) <= N
    ).then(2 * kv.exp(kv.ratio(-N * b**2, 2)) * (Fraction(6, 5) * kv.power(n, d)) <= delta)


def take_logarithms(n: int, d: int, eps: Any, delta: Any, N: int) -> kv.Reasons:
    b, L = compute_low_degree_accuracy(n, d, eps), kv.log(kv.ratio(n, delta))
    return [
        kv.log(n) - kv.log(delta) == L,
        kv.log(n) >= Fraction(8, 5),
        kv.log(delta) < 0,
        kv.chain(N * b**2)
        .at_least(compute_second_term(n, d, eps) * L * b**2)
        .equals(Fraction(16, 5) * d * (kv.log(n) - kv.log(delta)))
        .at_least(
            2 * (kv.log(Fraction(12, 5)) + d * kv.log(n) - kv.log(delta)),
            by=[
                d * kv.log(n) >= Fraction(8, 5),
                d * kv.log(delta) <= kv.log(delta),
                kv.log(Fraction(12, 5)) <= Fraction(9, 10),
            ],
        ),
    ]


second_term_gives_confidence.check(
    kv.Proof(take_logarithms),
    kv.Exhaustive(n=[2, 5], d=[1], eps=[Fraction(1, 2)], delta=[Fraction(9, 10)], N=[13, 69]),
    kv.FailsWithout("large"),
    kv.FailsWithout("enough"),
)


@kv.claim(
    "ei/theorem-1/low-degree",
    uses=[
        small_sets_are_near_a_power,
        all_terms_give_a_small_error,
        second_term_gives_confidence,
        all_estimates_are_close,
    ],
)
def low_degree_algorithm_succeeds(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    N: kv.PositiveInt,
    f: CubeMap,
) -> kv.Statement:
    r"""For $n \ge 5$, on as many examples as the second term of (3) asks, the Low-Degree Algorithm
    has a squared error below $\varepsilon$ with probability at least $1 - \delta$."""
    return kv.given(
        large=n >= 5,
        within=d <= n,
        enough=compute_second_term(n, d, eps) * kv.log(kv.ratio(n, delta)) <= N,
        target=is_bounded_polynomial(n, d, f),
    ).then(
        lambda: (
            kv.probability_over(
                get_samples(n, N), lambda X: compute_thresholding_error(n, d, N, 0, f, X) < eps
            )
            >= 1 - delta
        )
    )


def restrict_to_good_event(n: int, d: int, eps: Any, delta: Any, N: int, f: CubeMap) -> kv.Reasons:
    b, samples = compute_low_degree_accuracy(n, d, eps), get_samples(n, N)
    tail, set_count = 2 * kv.exp(kv.ratio(-N * b**2, 2)), kv.size_of(get_small_sets(n, d))
    return [
        small_sets_are_near_a_power.at(n, d),
        kv.chain(b**2 * set_count).at_most(b**2 * Fraction(6, 5) * kv.power(n, d)).less_than(eps),
        kv.chain(
            kv.probability_over(
                samples, lambda X: compute_thresholding_error(n, d, N, 0, f, X) < eps
            )
        )
        .at_least(
            kv.probability_over(samples, lambda X: is_good_event(n, d, N, b, f, X)),
            by=kv.termwise(
                lambda X: kv.cases(
                    is_good_event(n, d, N, b, f, X),
                    all_terms_give_a_small_error.at(n, d, N, b, f, X),
                )
            ),
        )
        .at_least(1 - tail * set_count, by=all_estimates_are_close.at(n, d, N, b, f))
        .at_least(1 - tail * (Fraction(6, 5) * kv.power(n, d)))
        .at_least(1 - delta, by=second_term_gives_confidence.at(n, d, eps, delta, N)),
    ]


HALVES: dict[str, Any] = {"eps": [Fraction(1, 2)], "delta": [Fraction(1, 2)]}

low_degree_algorithm_succeeds.check(
    kv.Proof(restrict_to_good_event),
    kv.Exhaustive(n=[5], d=[1], **HALVES, N=[93], f=[kv.CyclicFunction((1,))]),
)


@kv.claim("ei/theorem-1/table/size")
def second_term_exceeds_table_size(
    n: kv.PositiveInt, d: kv.PositiveInt, eps: kv.OpenUnit, delta: kv.OpenUnit, N: kv.PositiveInt
) -> kv.Statement:
    r"""The second term of (3) is at least its value $(4n/\varepsilon)\ln(n/\delta)$ at $d = 1$."""
    L = kv.log(kv.ratio(n, delta))
    return kv.given(enough=compute_second_term(n, d, eps) * L <= N).then(
        kv.at_most(kv.ratio(4 * n, eps) * L, N).because(
            kv.at_least(L, 0),
            kv.at_least(kv.power(n, d), n),
            kv.at_least(compute_second_term(n, d, eps), kv.ratio(4 * n, eps)),
        )
    )


second_term_exceeds_table_size.check(kv.Proof())


@kv.claim(
    "ei/theorem-1/second-term/repaired",
    uses=[
        second_term_exceeds_table_size,
        low_degree_algorithm_succeeds,
        table_serves_few_variables,
        table_serves_one_variable,
    ],
)
def second_term_suffices(
    n: kv.PositiveInt, d: kv.PositiveInt, eps: kv.OpenUnit, delta: kv.OpenUnit, N: kv.PositiveInt
) -> kv.Statement:
    r"""For $1 \le d \le n$, any $N \ge (4dn^d/\varepsilon)\ln(n/\delta)$ queries learn the bounded
    functions of degree at most $d$."""
    return kv.given(
        within=d <= n, enough=compute_second_term(n, d, eps) * kv.log(kv.ratio(n, delta)) <= N
    ).then(are_polynomials_learnable(n, d, N, eps, delta))


def choose_learner(n: int, d: int, eps: Any, delta: Any, N: int) -> kv.Reasons:
    low_degree: kv.Reasons = [
        kv.use_witness(1, lambda sample, coin, x: predict_by_thresholding(n, d, N, 0, sample, x)),
        kv.fix_variables(lambda f: low_degree_algorithm_succeeds.at(n, d, eps, delta, N, f)),
    ]
    table: kv.Reasons = [
        second_term_exceeds_table_size.at(n, d, eps, delta, N),
        kv.use_witness(1, lambda sample, coin, x: predict_by_table(N, sample, 0, x)),
        kv.fix_variables(lambda f: table_serves_few_variables.at(n, eps, delta, N, f)),
    ]
    guessing: kv.Reasons = [
        n == 1,
        second_term_exceeds_table_size.at(n, d, eps, delta, N),
        kv.use_witness(count_guesses(eps), build_table_learner(N, eps)),
        kv.fix_variables(lambda f: table_serves_one_variable.at(eps, delta, N, f)),
    ]
    return kv.cases(n >= 5, low_degree, kv.cases(n >= 2, table, guessing))


second_term_suffices.check(kv.Proof(choose_learner), kv.Exhaustive(n=[1], d=[1], **HALVES, N=[6]))
