"""The proof of Theorem 2: the thresholding learner, and a table at n = 1."""

from collections.abc import Callable
from fractions import Fraction

import kmono_verify as kv

from ...classical.cube import CubeMap
from ..definitions import (
    AtLeastOne,
    Points,
    compute_accuracy,
    compute_sample_bound,
    compute_threshold,
    compute_thresholding_error,
    get_samples,
    get_small_sets,
    is_good_event,
    is_target,
    predict_by_thresholding,
)
from .theorem_2_error import chosen_accuracy_suffices, good_event_bounds_error
from .theorem_2_mutants import ZERO_THRESHOLD
from .theorem_2_one_variable import build_table_learner, count_guesses, table_learner_succeeds
from .theorem_2_sampling import all_estimates_are_close, bound_gives_confidence, small_sets_are_few


@kv.claim(
    "ei/theorem-2/thresholding",
    uses=[
        good_event_bounds_error,
        chosen_accuracy_suffices,
        all_estimates_are_close,
        small_sets_are_few,
        bound_gives_confidence,
    ],
)
def thresholding_succeeds(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    B: AtLeastOne,
    N: kv.PositiveInt,
    f: CubeMap,
    *,
    threshold: Callable[..., kv.Number] = compute_threshold,
) -> kv.Statement:
    r"""For $n \ge 2$ and $N$ as in (6), the hypothesis (14) with the threshold
    $a = b(1+\sqrt{d+1})$ has squared error below $\varepsilon$ with probability at least
    $1 - \delta$."""
    a = threshold(d, compute_accuracy(d, eps, B))
    return kv.given(
        two_variables=n >= 2,
        eq_6=compute_sample_bound(n, d, eps, delta, B) <= N,
        target=is_target(n, d, B, f),
    ).then(
        lambda: (
            kv.probability_over(
                get_samples(n, N), lambda X: compute_thresholding_error(n, d, N, a, f, X) < eps
            )
            >= 1 - delta
        )
    )


def restrict_to_good_event(
    n: int, d: int, eps: kv.Number, delta: kv.Number, B: kv.Number, N: int, f: CubeMap
) -> kv.Reasons:
    b, samples = compute_accuracy(d, eps, B), get_samples(n, N)
    a, tail = compute_threshold(d, b), 2 * kv.exp(kv.ratio(-N * b**2, 2))

    def bound_error(X: Points) -> kv.Reasons:
        return kv.cases(
            is_good_event(n, d, N, b, f, X),
            [
                good_event_bounds_error.at(n, d, N, a, b, B, f, X),
                chosen_accuracy_suffices.at(d, eps, B, b),
            ],
        )

    return (
        kv.chain(
            kv.probability_over(
                samples, lambda X: compute_thresholding_error(n, d, N, a, f, X) < eps
            )
        )
        .at_least(
            kv.probability_over(samples, lambda X: is_good_event(n, d, N, b, f, X)),
            by=kv.termwise(bound_error),
        )
        .at_least(
            1 - tail * kv.size_of(get_small_sets(n, d)),
            by=all_estimates_are_close.at(n, d, N, b, f),
        )
        .at_least(1 - tail * (kv.E * kv.power(n, d)), by=small_sets_are_few.at(n, d))
        .at_least(1 - delta, by=bound_gives_confidence.at(n, d, eps, delta, B, N))
    )


thresholding_succeeds.check(
    kv.Proof(restrict_to_good_event),
    kv.Exhaustive(
        n=[2],
        d=[1],
        eps=[Fraction(1, 2)],
        delta=[Fraction(1, 2)],
        B=[1],
        N=[20_000],
        f=[kv.CyclicFunction((1,))],
    ),
    ZERO_THRESHOLD,
)


def choose_learner(
    n: int, d: int, eps: kv.Number, delta: kv.Number, B: kv.Number, N: int
) -> kv.Reasons:
    a = compute_threshold(d, compute_accuracy(d, eps, B))
    return kv.cases(
        n >= 2,
        [
            kv.use_witness(
                1, lambda sample, coin, x: predict_by_thresholding(n, d, N, a, sample, x)
            ),
            kv.fix_variables(lambda f: thresholding_succeeds.at(n, d, eps, delta, B, N, f)),
        ],
        [
            n == 1,
            d == 1,
            kv.use_witness(count_guesses(eps), build_table_learner(N, eps)),
            kv.fix_variables(lambda f: table_learner_succeeds.at(eps, delta, B, N, f)),
        ],
    )
