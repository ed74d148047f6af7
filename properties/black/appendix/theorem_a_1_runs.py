"""Theorem A.1: runs of the Low-Degree Algorithm's queries on noisy examples."""

from fractions import Fraction
from typing import Any, cast

lazy import numpy as np

import kmono_verify as kv
from kmono_verify import algorithms
from kmono_verify.objects import Function, SignFunction, coefficients, weight_above

from ..s4_learning.noise import NoiseRate
from ..s4_learning.noisy_runs import (
    DELTA,
    TRIALS,
    bound_failure_probability,
    draw_noisy_examples,
    find_least_degree,
    list_points,
)
from .theorem_a_1 import compute_query_sample_size, the_union_bound_closes


def list_low_degree_sets(d: int, tau: int) -> list[int]:
    return [s for s in range(2**d) if s.bit_count() <= tau]


def evaluate_characters(sets: list[int], points: Any) -> Any:
    """A column for each set, with its parity at each row of bits."""
    members = np.array(sets) >> np.arange(points.shape[1])[:, None] & 1
    return 1 - 2 * ((1 - points) @ members & 1)


def query_coefficients(sets: list[int], oracle: Any) -> Any:
    return oracle.ask(lambda points, labels: evaluate_characters(sets, points) * labels[:, None])


@kv.claim("black/theorem-A.1/runs", uses=[the_union_bound_closes])
def noisy_examples_answer_queries(
    f: SignFunction,
    tau: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    eta: NoiseRate,
    *,
    corrects_for_noise: bool = True,
) -> kv.Statement:
    r"""An algorithm that learns to error $\varepsilon$ from $Q$ statistical queries of tolerance
    $\alpha$ can be run, with failure chance $\delta$, on $O(\log(Q/\delta)/(\alpha(1-2\eta))^2 +
    \varepsilon^{-2}\log(1/(\delta\alpha(1-2\eta))))$ noisy examples. What is run is the paper's
    algorithm $L$, with $\eta$ known, on $2\ln(2Q/\delta)/(\alpha(1-2\eta))^2$ examples. Its queries
    are fixed in advance; queries that depend on earlier answers are not checked. That size is
    within the first term, so the second, which pays for an unknown $\eta$, is not tested."""
    sets = list_low_degree_sets(f.d, tau)
    squared_tolerance = kv.ratio(eps, 2 * len(sets))
    samples = cast(
        int, kv.ceil(compute_query_sample_size(len(sets), kv.sqrt(squared_tolerance), eta, delta))
    )

    def fails(rng: Any) -> bool:
        oracle = algorithms.StatisticalQueryOracle(
            *draw_noisy_examples(f, eta, samples, rng),
            noise=float(eta) if corrects_for_noise else 0,
        )
        answers, truth = query_coefficients(sets, oracle), coefficients(f)
        worst = max(abs(Fraction(z) - truth[s]) for s, z in zip(sets, answers, strict=True))
        wrong = int((evaluate_characters(sets, list_points(f)) @ answers * f.table <= 0).sum())
        return bool(worst**2 > squared_tolerance or wrong > eps * f.size)

    return kv.given(concentrated=kv.at_most(weight_above(f, tau), kv.ratio(eps, 2))).then(
        kv.at_most(kv.probability("an answer or the hypothesis is out of tolerance", fails), delta)
    )


AND_OF_TWO = Function((-1, -1, -1, 1))
MAJORITY_OF_THREE = Function((-1, -1, -1, 1, -1, 1, 1, 1))
noisy_examples_answer_queries.check(
    kv.MonteCarlo(
        f=[AND_OF_TWO, MAJORITY_OF_THREE],
        eps=[Fraction(1, 5), Fraction(1, 2)],
        tau=lambda f, eps: [find_least_degree(f, eps)],
        delta=[DELTA],
        eta=[Fraction(3, 10)],
        trials=TRIALS,
    ),
    kv.FailsWith(corrects_for_noise=False),
)


@kv.claim("black/theorem-A.1/unknown-rate", uses=[noisy_examples_answer_queries])
def a_bound_on_the_noise_is_enough(
    f: SignFunction,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    eta: NoiseRate,
    ceiling: NoiseRate,
    *,
    missing_levels: int = 0,
) -> kv.Statement:
    r"""Knowing only a ceiling on $\eta$, run $L$ at $\tau = d$ for each of a grid of rates, and
    keep the hypothesis that best fits fresh examples. This has error at most $\varepsilon$, except
    with chance $\delta$. This is weaker than Theorem A.1: noise shrinks the gap between two
    hypotheses by $1-2\eta$, so the size that is run has $(1-2\eta)^{-2}$ in the second term too.
    Whether the printed size is enough when $\eta$ is unknown is not checked."""
    sets = list_low_degree_sets(f.d, f.d - missing_levels)

    def algorithm(oracle: Any) -> Any:
        answers = query_coefficients(sets, oracle)
        return lambda points: evaluate_characters(sets, points) @ answers

    learner = algorithms.StatisticalQueryLearner(
        algorithm, queries=f.size, tolerance=float(eps / (4 * f.size)) ** 0.5, noise=float(ceiling)
    )
    return kv.given(below=kv.at_most(eta, ceiling)).then(
        bound_failure_probability(learner, f, eps, delta, eta, 1)
    )


a_bound_on_the_noise_is_enough.check(
    kv.MonteCarlo(
        f=[Function((1, -1, -1, 1))],
        eps=[Fraction(6, 25)],
        delta=[DELTA],
        eta=[Fraction(1, 10)],
        ceiling=[Fraction(3, 20)],
        trials=TRIALS,
    ),
    kv.FailsWith(missing_levels=1),
)
