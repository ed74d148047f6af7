"""Algorithm 1, run on continuous, discrete and mixed product measures at feasible sizes."""

import math
from fractions import Fraction
from functools import cache, partial
from typing import Annotated, Any, Literal, get_args

lazy import numpy as np
lazy from scipy import stats

import kmono_verify as kv
from kmono_verify import algorithms

from ...common import find_sample_size

MeasureKind = Literal["continuous", "discrete", "mixed"]
Small = Annotated[int, kv.Range(at_least=1, at_most=3)]
MEASURES = get_args(MeasureKind)
RUN_EPS, RUN_DELTA, TEST_POINTS = Fraction(1, 4), Fraction(1, 10), 1000


@cache
def build_marginals(measure: MeasureKind) -> list[Any]:
    return {
        "continuous": [stats.norm(), stats.cauchy(), stats.logistic()],
        "discrete": [stats.binom(6, 0.5, loc=-3), stats.poisson(2, loc=-2), stats.randint(-1, 2)],
        "mixed": [algorithms.Mixture([(0.3, 0), (0.7, stats.norm())]), stats.dlaplace(1), 0],
    }[measure]


def compute_side(d: int, k: int, r: int) -> int:
    """The N of step 1, at the error that each of the r - 1 thresholds is allowed."""
    return 1 << (math.ceil(8 * k * d * (r - 1) / RUN_EPS) - 1).bit_length()


def exceeds_test_error(
    rng: Any, measure: MeasureKind, d: int, k: int, r: int, samples: int, *, paired: bool = True
) -> bool:
    """Whether one run has a test error above RUN_EPS, for a zigzag of the sum."""
    steps = k * (r - 1)
    cuts = (np.arange(steps) - (steps - 1) / 2) + 0.01

    def zigzag(points: Any) -> Any:
        return r - 1 - abs(cuts.searchsorted(points.sum(axis=1)) % (2 * r - 2) - (r - 1))

    seed = int(rng.integers(2**31))
    oracle = algorithms.ExampleOracle(zigzag, build_marginals(measure)[:d], seed=seed)
    grid_learner = algorithms.CouponCollectingLearner(side=compute_side(d, k, r))
    learner: Any = algorithms.ProductSpaceLearner(k, learner=grid_learner, random_state=seed)
    if r > 2:
        learner = algorithms.ThresholdLearner(learner, r)
    points, labels = oracle.draw(samples + TEST_POINTS)
    learner.fit(points[:samples], labels[:samples] if paired else rng.permutation(labels[:samples]))
    wrong = learner.predict(points[samples:]) != labels[samples:]
    return bool(wrong.mean() > float(RUN_EPS))


def bound_run_failure(measure: MeasureKind, d: int, k: int, r: int, paired: bool) -> kv.Statement:
    samples = 3 * compute_side(d, k, r) ** d
    return kv.at_most(
        kv.probability(
            "the error is above 1/4",
            lambda rng: exceeds_test_error(rng, measure, d, k, r, samples, paired=paired),
        ),
        RUN_DELTA,
    )


def measure_sizes(rng: Any, effort: kv.Effort) -> kv.Table:
    runs = 10 if effort is kv.Effort.QUICK else 100
    rows = []
    for measure, d, k, r in [
        ("continuous", 2, 1, 2),
        ("discrete", 1, 3, 2),
        ("mixed", 1, 3, 2),
        ("mixed", 1, 1, 3),
    ]:
        fails = partial(exceeds_test_error, rng, measure, d, k, r)  # type: ignore[arg-type]
        samples = find_sample_size(fails, compute_side(d, k, r) ** d // 4, runs, RUN_DELTA)
        eps, delta = RUN_EPS / (r - 1), RUN_DELTA / (r - 1)
        learner = algorithms.ProductSpaceLearner(k, eps, delta=delta)
        prescribed = learner.sample_size(d, eps=eps, delta=delta)
        rows.append([measure, d, k, r, compute_side(d, k, r), prescribed, samples])
    return kv.Table(
        "Samples that Algorithm 1 is prescribed, and that it needs",
        f"""Error 1/4 and failure 1/10, on zigzags of the sum. The prescribed size is
        ProductSpaceLearner.sample_size, and was not run. The measured size is the first, doubling
        from N^d/4, at which at most a tenth of {runs} runs erred on over a quarter of 1,000 fresh
        points. It holds for these targets only.""",
        ["measure", "d", "k", "r", "N", "prescribed", "measured"],
        rows,  # type: ignore[arg-type]
    )


@kv.claim("black/theorem-4.1/runs")
def algorithm_1_learns(
    measure: MeasureKind, d: Small, k: Small, *, paired: bool = True
) -> kv.Statement:
    r"""Algorithm 1, with the $N$ of step 1 for $\varepsilon = 1/4$, the coupon-collecting learner
    and $3N^d$ examples in all, learns a $k$-monotone zigzag of $\sum x_i$: with probability $9/10$
    it errs on at most a quarter of 1,000 fresh points. This is far below the prescribed size."""
    return bound_run_failure(measure, d, k, 2, paired)


algorithm_1_learns.check(
    kv.MonteCarlo(measure=MEASURES, d=[1, 2], k=lambda d: [3 if d == 1 else 1], trials=20),
    kv.FailsWith(paired=False),
    kv.Measured(measure_sizes),
)
