"""Equation (20): the number of examples that the printed proof needs, and the way to (6)."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.analysis import binomial_bound
from ...classical.combinatorics import small_sets
from ...classical.cube import CubeMap
from ...classical.series import exponential_series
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
)
from ..s1_results.theorem_2_error import chosen_accuracy_suffices, good_event_bounds_error
from ..s1_results.theorem_2_sampling import all_estimates_are_close
from .eq_7 import compute_tail_bound, small_sets_are_counted

E_TO_THE_6 = kv.exp(6)


def compute_final_count(
    n: int, d: int, eps: kv.Number, delta: kv.Number, B: kv.Number, constant: kv.Number = E_TO_THE_6
) -> Any:
    """The right side of (20), before it is rounded up."""
    factor = kv.ratio(constant * d * kv.power(B, 2 * d), kv.power(eps, d + 1))
    return factor * kv.log(kv.ratio(2 * small_sets(n, d), delta))


@kv.claim(
    "ei/eq-20",
    uses=[
        small_sets_are_counted,
        all_estimates_are_close,
        good_event_bounds_error,
        chosen_accuracy_suffices,
    ],
)
def final_count_suffices(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    B: AtLeastOne,
    f: CubeMap,
    *,
    constant: kv.Number = E_TO_THE_6,
) -> kv.Statement:
    r"""From $N = \lceil e^6 d B_d^{2d} \varepsilon^{-d-1} \log(\frac2\delta \sum_{k=0}^d \binom nk)
    \rceil$ examples, with $b^2 = e^{-5} d^{-1} \varepsilon^{d+1} B_d^{-2d}$ and
    $a = b(1+\sqrt{d+1})$, $\|h_{a,b} - f\|_2^2 < \varepsilon$ with probability at least
    $1 - \delta$."""
    a = compute_threshold(d, compute_accuracy(d, eps, B))
    N: Any = kv.ceil(compute_final_count(n, d, eps, delta, B, constant))
    return kv.given(target=is_target(n, d, B, f)).then(
        lambda: (
            kv.probability_over(
                get_samples(n, N), lambda X: compute_thresholding_error(n, d, N, a, f, X) < eps
            )
            >= 1 - delta
        )
    )


def combine_10_and_16(n: int, d: int, eps: Any, delta: Any, B: Any, f: CubeMap) -> kv.Reasons:
    N: Any = kv.ceil(compute_final_count(n, d, eps, delta, B))
    b, samples, M = compute_accuracy(d, eps, B), get_samples(n, N), small_sets(n, d)
    a, L = compute_threshold(d, b), kv.log(kv.ratio(2 * M, delta))

    def bound_error(X: Points) -> kv.Reasons:
        return kv.cases(
            is_good_event(n, d, N, b, f, X),
            [
                good_event_bounds_error.at(n, d, N, a, b, B, f, X),
                chosen_accuracy_suffices.at(d, eps, B, b),
            ],
        )

    return [
        small_sets_are_counted.at(n, d),
        L > 0,
        (N >= 1).because(compute_final_count(n, d, eps, delta, B) > 0),
        kv.chain(N * b**2)
        .at_least(compute_final_count(n, d, eps, delta, B) * b**2)
        .equals(kv.E * L)
        .at_least(2 * L),
        (M * compute_tail_bound(N, b) <= delta).because(kv.ratio(N * b**2, 2) >= L),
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
            1 - compute_tail_bound(N, b) * kv.size_of(get_small_sets(n, d)),
            by=all_estimates_are_close.at(n, d, N, b, f),
        )
        .at_least(1 - delta),
    ]


final_count_suffices.check(
    kv.Proof(combine_10_and_16),
    kv.Exhaustive(
        n=[1],
        d=[1],
        eps=[Fraction(1, 2)],
        delta=[Fraction(1, 2)],
        B=[1],
        f=[kv.CyclicFunction((1,))],
    ),
    kv.FailsWith(constant=Fraction(1, 100)),
)


@kv.claim("ei/eq-20/binomial-estimate", uses=[binomial_bound, exponential_series])
def few_small_sets(n: kv.PositiveInt, d: kv.PositiveInt, *, base: kv.Number = kv.E) -> kv.Statement:
    r"""For $1 \le d \le n$, $\sum_{k=0}^d \binom nk \le \sum_{k=0}^d n^k/k!
    = \sum_{k=0}^d (d^k/k!) (n/d)^k \le (en/d)^d$."""
    spread = kv.ratio(n, d)

    def series(k: kv.Number) -> kv.Number:
        return kv.ratio(kv.power(d, k), kv.factorial(k))

    rescaled = kv.total(lambda k: series(k) * kv.power(spread, k), 0, d)
    factored = kv.at_most(rescaled, kv.power(spread, d) * kv.total(series, 0, d))
    return kv.given(within=d <= n).then(
        kv.chain(kv.total(lambda k: kv.binomial(n, k), 0, d))
        .at_most(
            kv.total(lambda k: kv.ratio(kv.power(n, k), kv.factorial(k)), 0, d),
            by=kv.termwise(lambda k: binomial_bound.at(n, k)),
        )
        .equals(rescaled, by=kv.termwise())
        .at_most(
            kv.power(base * spread, d),
            by=[
                factored.because(
                    kv.termwise(lambda k: kv.at_most(kv.power(spread, k), kv.power(spread, d)))
                ),
                exponential_series.at(d, d),
            ],
        )
    )


few_small_sets.check(
    kv.Proof(),
    kv.Exhaustive(n=kv.by_effort([*range(1, 9), 30], range(1, 61)), d=[*range(1, 9), 30]),
    kv.FailsWith(base=Fraction(265, 100)),
    kv.FailsWithout("within"),
)


@kv.claim("ei/theorem-2/sample-size/logarithms", uses=[few_small_sets, small_sets_are_counted])
def logarithms_compare(
    n: kv.PositiveInt, d: kv.PositiveInt, delta: kv.OpenUnit, *, factor: kv.Number = 4
) -> kv.Statement:
    r"""For $n \ge 2$ and $1 \le d \le n$,
    $\log\big((2/\delta) \sum_{k=0}^d \binom nk\big) \le 4d \log(n/\delta)$."""
    return kv.given(two_variables=n >= 2, within=d <= n).then(
        kv.log(kv.ratio(2 * small_sets(n, d), delta)) <= factor * d * kv.log(kv.ratio(n, delta))
    )


def estimate_logarithm(n: int, d: int, delta: Any) -> kv.Reasons:
    M, bound = small_sets(n, d), kv.power(kv.E * kv.ratio(n, d), d)
    return [
        small_sets_are_counted.at(n, d),
        kv.chain(kv.log(kv.ratio(2 * M, delta)))
        .at_most(
            kv.log(kv.ratio(2 * bound, delta)),
            by=(kv.at_least(bound, M)).because(few_small_sets.at(n, d)),
        )
        .equals(kv.log(2) - kv.log(delta) + d * (1 + kv.log(n) - kv.log(d)))
        .at_most(
            4 * d * (kv.log(n) - kv.log(delta)),
            by=[kv.log(n) >= kv.log(2), kv.log(d) >= 0, kv.log(delta) <= 0],
        )
        .equals(4 * d * kv.log(kv.ratio(n, delta))),
    ]


SMALL_SIZES: dict[str, Any] = {
    "n": [1, 2, 10**6],
    "d": [1, 2],
    "delta": [Fraction(1, 1000), Fraction(81, 100), Fraction(999_999, 10**6)],
}

logarithms_compare.check(
    kv.Proof(estimate_logarithm),
    kv.Exhaustive(**SMALL_SIZES),
    kv.FailsWith(factor=Fraction(258, 100)),
    kv.FailsWithout("two_variables"),
)


@kv.claim("ei/theorem-2/sample-size")
def printed_size_suffices(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    bh: kv.Positive,
    samples: kv.PositiveInt,
    *,
    least_n: int = 1,
) -> kv.Statement:
    r"""For $1 \le d \le n$, a whole number
    $N \ge e^8 d^2 \varepsilon^{-d-1} B_d^{2d} \log(n/\delta)$, as in (6), is at least the number
    (20) that the proof needs."""
    return kv.given(
        variables=n >= least_n,
        within=d <= n,
        eq_6=samples >= compute_sample_bound(n, d, eps, delta, bh),
    ).then(lambda: samples >= kv.ceil(compute_final_count(n, d, eps, delta, bh)))


def compare_6_with_20(n: int, d: int, eps: Any, delta: Any, bh: Any, samples: Any) -> kv.Reasons:
    factor, L = (
        kv.ratio(E_TO_THE_6 * d * kv.power(bh, 2 * d), kv.power(eps, d + 1)),
        kv.log(kv.ratio(n, delta)),
    )
    return [
        small_sets_are_counted.at(n, d),
        kv.chain(compute_final_count(n, d, eps, delta, bh))
        .at_most(factor * 4 * d * L, by=logarithms_compare.at(n, d, delta))
        .at_most(compute_sample_bound(n, d, eps, delta, bh), by=L >= 0)
        .at_most(samples),
    ]


LEAST_SIZES = kv.Exhaustive(
    **SMALL_SIZES,
    eps=[Fraction(1, 2)],
    bh=lambda d: [Fraction(d)],  # B₁ = 1, so the witness does not depend on an unknown constant
    samples=kv.described(
        "the least N of (6)",
        lambda n, d, eps, delta, bh: [kv.ceil(compute_sample_bound(n, d, eps, delta, bh))],
    ),
)

size_suffices_from_two_variables = printed_size_suffices.variant(
    "repaired", r"For $n \ge 2$, (6) implies (20).", least_n=2
).check(
    kv.Proof(compare_6_with_20, uses=[logarithms_compare, small_sets_are_counted]),
    LEAST_SIZES,
    kv.FailsWithout("variables"),
)

printed_size_suffices.check(LEAST_SIZES).erratum(
    "remark",
    r"""At $n = 1$ the logarithm in (6) tends to 0 as $\delta \to 1$, while the one in (20) stays
    above $\log 4$. So (6) asks for less than the proof needs once $\delta$ exceeds
    $4^{-1/(e^2-1)} \approx 0.805$.""",
    survives=r"The step for $n \ge 2$, and the theorem: at $n = 1$ another learner serves.",
    repair=size_suffices_from_two_variables,
)
