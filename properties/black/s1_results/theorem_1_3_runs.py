"""Section 1.5: the library's learners, run on zigzags of the Hamming weight."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, cast

import kmono_verify as kv
from kmono_verify import algorithms
from kmono_verify.objects import CubeFunction, Function, is_k_monotone

from ...common import QUARTER, TENTH, THIRD, build_middle_zigzag, find_sample_size
from .theorem_1_3_steps import (
    all_runs_succeed,
    hypotheses_rarely_leave_their_thresholds,
    is_into,
    thresholds_are_k_monotone,
)


def compute_error(learner: Any, f: Function) -> Fraction:
    """The exact fraction of the cube on which a fitted learner differs from f."""
    points = [[x >> i & 1 for i in range(f.d)] for x in range(f.size)]
    return Fraction(int((learner.predict(points) != f.table).sum()), f.size)


STEPS = [thresholds_are_k_monotone, all_runs_succeed, hypotheses_rarely_leave_their_thresholds]


def build_threshold_learner(k: int, r: int, eps: Fraction) -> Any:
    """The learner of the proof: the Low-Degree Algorithm on each threshold."""
    return algorithms.ThresholdLearner(algorithms.HypercubeMappingLearner(2, k, eps / r), r)


def keep_all_thresholds(learner: Any) -> Any:
    return learner


def drop_top_threshold(learner: Any) -> Any:
    learner.estimators_.pop()
    return learner


def build_failure_trial(
    learner: Any,
    f: Function,
    samples: int,
    eps: Fraction,
    transform: Callable[[Any], Any] = keep_all_thresholds,
) -> Callable[[Any], bool]:
    """One run on fresh examples, which says whether the error is above eps."""

    def fails(rng: Any) -> bool:
        oracle = algorithms.ExampleOracle.from_table(f.table, seed=rng)
        return compute_error(transform(learner.learn(oracle, samples=samples)), f) > eps

    return fails


def measure_sample_sizes(rng: Any, effort: kv.Effort) -> kv.Table:
    def fails(learner: Any, f: Function, samples: int) -> bool:
        return build_failure_trial(learner, f, samples, QUARTER)(rng)

    d, runs = (7, 6) if effort is kv.Effort.QUICK else (10, 30)
    rows = []
    for k, r in ((1, 2), (2, 3), (1, 5)):
        learner = build_threshold_learner(k, r, QUARTER)
        samples = find_sample_size(
            partial(fails, learner, build_middle_zigzag(d, k, r)), 2 ** (d - 2), runs, THIRD
        )
        rows.append((d, k, r, samples, learner.sample_size(d, eps=QUARTER)))
    return kv.Table(
        "Examples that the threshold reduction needs",
        f"""The first power of two from 2^d/4 at which 2/3 of {runs} runs reached error 1/4 on a
        zigzag of the weight, beside the size that is prescribed for every target.""",
        ("d", "k", "r", "measured", "prescribed"),
        rows,
    )


@kv.claim("black/theorem-1.3/reduction", uses=STEPS)
def the_reduction_keeps_its_promise(
    f: CubeFunction,
    k: kv.PositiveInt,
    r: kv.PositiveInt,
    eps: kv.OpenUnit,
    *,
    transform: Callable[[Any], Any] = keep_all_thresholds,
) -> kv.Statement:
    r"""`ThresholdLearner` over the Low-Degree Algorithm, on its prescribed number of examples,
    learns a $k$-monotone $f$ into $[r]$ to error $\varepsilon$ with probability at least $2/3$.
    At the sizes that can be run, the prescribed degree is $d$."""
    learner = build_threshold_learner(k, r, eps)
    fails = build_failure_trial(learner, f, learner.sample_size(f.d, eps=eps), eps, transform)
    return kv.given(into_range=is_into(f, r), k_monotone=is_k_monotone(f, k)).then(
        kv.at_most(kv.probability("the error is above ε", fails), THIRD)
    )


the_reduction_keeps_its_promise.check(
    kv.MonteCarlo(f=[build_middle_zigzag(4, 2, 3)], k=[2], r=[3], eps=[TENTH], trials=30),
    kv.FailsWith(transform=drop_top_threshold),
    kv.Measured(measure_sample_sizes),
)


@kv.claim("black/theorem-1.3/low-degree-size")
def the_low_degree_sample_is_small(
    w: kv.Positive, sets: kv.Positive, r: kv.PositiveInt, eps: kv.OpenUnit, *, constant: int = 11
) -> kv.Statement:
    r"""Let $w = rk\sqrt d\ln(d+1)/\varepsilon$, which is at least $r\ln 2/\varepsilon$. The
    Low-Degree Algorithm for error $\varepsilon/r$ estimates $A \le e^{2w}$ coefficients, from
    $4(r/\varepsilon)A\ln(6rA)$ examples. That is at most $e^{11w}$."""
    odds = kv.ratio(r, eps)
    return kv.given(
        as_defined=kv.at_least(w, odds * kv.log(2)),
        some=kv.at_least(sets, 1),
        few=kv.at_most(kv.log(sets), 2 * w),
    ).then(
        lambda: (
            kv.chain(kv.log(4 * odds * sets * kv.log(6 * r * sets)))
            .equals(kv.log(4) + kv.log(odds) + kv.log(sets) + kv.log(kv.log(6 * r * sets)))
            .at_most(
                kv.log(24) + 2 * kv.log(odds) + 2 * kv.log(sets),
                by=[
                    kv.at_most(kv.log(kv.log(6 * r * sets)), kv.log(6 * r * sets)),
                    kv.at_most(kv.log(r), kv.log(odds)),
                ],
            )
            .at_most(kv.log(24) + 2 * (odds - 1) + 4 * w, by=kv.at_most(kv.log(odds), odds - 1))
            .at_most(constant * w, by=kv.at_least(odds, 1))
        )
    )


the_low_degree_sample_is_small.check(
    kv.Proof(),
    kv.Exhaustive(w=[1, 2, 9], sets=[1, 7, 50], r=[1, 2], eps=[QUARTER, 1 - TENTH]),
    kv.FailsWith(constant=4),
    kv.FailsWithout("as_defined"),
)


@kv.claim("black/theorem-1.3/learner-size", uses=[the_low_degree_sample_is_small])
def the_reduction_asks_for_few(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: kv.PositiveInt,
    eps: kv.OpenUnit,
    *,
    constant: Fraction | int = 11,
) -> kv.Statement:
    r"""The `sample_size` of `ThresholdLearner` over the Low-Degree Algorithm is at most $e^{11w}$,
    for $w = rk\sqrt d\ln(d+1)/\varepsilon$. It is computed where $w < d$, and not run."""
    w = kv.ratio(r * k * kv.sqrt(d) * kv.log(d + 1), eps)
    return kv.at_most(
        kv.log(build_threshold_learner(k, r, eps).sample_size(d, eps=eps)), constant * w
    )


the_reduction_asks_for_few.check(
    kv.Exhaustive(d=[10**4, 2 * 10**4], k=[1, 2], r=[2, 3], eps=[1 - TENTH]),
    kv.FailsWith(constant=Fraction(1, 2)),
)


@kv.claim("black/theorem-1.3/runs")
def a_table_learns_within_the_bound(
    f: CubeFunction, eps: kv.OpenUnit, delta: kv.OpenUnit, *, constant: kv.Number = 2
) -> kv.Statement:
    r"""Where the minimum is $d$: from $\max\{1, \ln(1/\delta)\}e^{2d}$ examples, a table of the
    values seen has error at most $\varepsilon$ with probability $1 - \delta$, for any $r$."""
    sample_count = kv.ceil(kv.maximum(1, -kv.log(delta)) * kv.exp(constant * f.d))
    fails = build_failure_trial(
        algorithms.CouponCollectingLearner(), f, cast(int, sample_count), eps
    )
    return kv.at_most(kv.probability("the error is above ε", fails), delta)


a_table_learns_within_the_bound.check(
    kv.MonteCarlo(
        f=[build_middle_zigzag(4, 2, 3), build_middle_zigzag(3, 3, 2), Function((2, 0))],
        eps=[TENTH],
        delta=[TENTH, THIRD],
        trials=30,
    ),
    kv.FailsWith(constant=Fraction(1, 2)),
)
