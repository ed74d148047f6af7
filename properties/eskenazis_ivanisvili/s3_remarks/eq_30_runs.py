"""The library's classifier, which rounds the hypothesis as in (30), run on examples."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify import algorithms
from kmono_verify.objects import Function, SignFunction, degree

from ...common import TENTH
from ..learner_runs import (
    SELECTOR,
    compute_spectrum,
    compute_squared_distance,
    decode_points,
    draw_examples,
    get_hypothesis,
)
from ..s1_results.theorem_2_runs import compute_printed_size, sampled_runs_succeed
from .eq_30 import rounding_costs_a_factor_of_four


def compute_rounding_error(classifier: Any, f: Function) -> Fraction:
    """The squared distance from the classifier's predictions to f, over the whole cube."""
    misses = classifier.predict(decode_points(range(f.size), f.d)) - f.table
    return Fraction(int(misses @ misses), f.size)


@kv.claim("ei/eq-30/classifier/any-sample", uses=[rounding_costs_a_factor_of_four])
def classifier_loses_a_factor_of_four(
    f: SignFunction,
    d: kv.PositiveInt,
    samples: kv.PositiveInt,
    a: kv.OpenUnit,
    *,
    factor: kv.Number = 4,
) -> kv.Statement:
    r"""However few its examples, `ThresholdingClassifier` is at squared distance at most
    $4\|h-f\|_2^2$ from $f$, where $h$ is its real hypothesis."""

    def loses_more(rng: Any) -> bool:
        classifier = algorithms.ThresholdingClassifier(d, a=float(a))
        classifier.fit(*draw_examples(f, f.d, samples, rng))
        error = compute_squared_distance(get_hypothesis(classifier), compute_spectrum(f))
        return bool(compute_rounding_error(classifier, f) > factor * error)

    return kv.at_most(kv.probability("rounding loses more", loses_more), 0)


classifier_loses_a_factor_of_four.check(
    kv.MonteCarlo(
        f=[SELECTOR], d=[2], samples=[24], a=[Fraction(1, 2), Fraction(9, 10)], trials=40
    ),
    kv.FailsWith(factor=Fraction(19, 10)),
)


@kv.claim("ei/eq-30/classifier", uses=[classifier_loses_a_factor_of_four, sampled_runs_succeed])
def sign_is_a_good_approximation(
    f: SignFunction, eps: kv.OpenUnit, delta: kv.OpenUnit, *, a: float | None = None
) -> kv.Statement:
    r"""For $f$ into $\{\pm1\}$, on the number of examples that suffices for $h$,
    $\|\operatorname{sign} h - f\|_2^2 < 4\varepsilon$ with probability at least $1-\delta$.
    `ThresholdingClassifier` is run on the examples themselves, as many as (6) asks with the
    target's own norm. That is within reach only at degrees 1 and 2, and for large $\varepsilon$."""
    d = max(1, degree(f))

    def is_close(rng: Any) -> bool:
        classifier = algorithms.ThresholdingClassifier(d, delta=delta, a=a)
        classifier.fit(*draw_examples(f, f.d, compute_printed_size(f, f.d, d, eps, delta), rng))
        return compute_rounding_error(classifier, f) < 4 * eps

    return kv.given(two_variables=f.d >= 2).then(
        kv.at_least(kv.probability("the error is below 4ε", is_close), 1 - delta)
    )


DICTATOR = Function((-1, 1) * 4)

sign_is_a_good_approximation.check(
    kv.MonteCarlo(
        f=kv.by_effort([DICTATOR], [DICTATOR, SELECTOR]),
        eps=[Fraction(49, 100)],
        delta=[TENTH],
        trials=kv.by_effort(20, 30, 200),
    ),
    kv.FailsWith(a=2),
)
