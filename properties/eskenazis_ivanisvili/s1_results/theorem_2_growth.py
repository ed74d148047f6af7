"""How many examples are needed as n grows, at degree 2: thresholding against keeping every term.

Both learners are given the examples themselves, and b is tied to their number by (7).
"""

from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Annotated, Any, cast

import kmono_verify as kv
from kmono_verify import algorithms, fourier

from ..learner_runs import (
    SELECTOR,
    compute_spectrum,
    compute_squared_distance,
    draw_examples,
    encode_mask,
    find_sample_size,
    get_hypothesis,
)
from .theorem_2_runs import compute_printed_size

EPS, DELTA = Fraction(1, 4), Fraction(1, 10)
STEP = Fraction(11, 10)


def is_thresholding_accurate(n: int, samples: int, rng: Any, a: float | None = None) -> bool:
    learner = algorithms.ThresholdingRegressor(2, delta=DELTA, a=a)
    learner.fit(*draw_examples(SELECTOR, n, samples, rng))
    return compute_squared_distance(get_hypothesis(learner), compute_spectrum(SELECTOR)) < EPS


def is_low_degree_accurate(n: int, samples: int, rng: Any) -> bool:
    import numpy as np

    estimates = algorithms.LowDegreeRegressor(2).fit(*draw_examples(SELECTOR, n, samples, rng))
    sums = np.rint(estimates.coef_ * samples).astype(np.int64)  # whole, as the labels are ±1
    sets = ((), *combinations(range(n), 1), (0, 1), (0, 2))  # the target has no later term
    truth = (compute_spectrum(SELECTOR).get(encode_mask(S), 0) for S in sets)
    doubled = 2 * sums
    doubled[: len(sets)] -= [int(2 * c * samples) for c in truth]
    return int(doubled @ doubled) < EPS * (2 * samples) ** 2


@kv.claim("ei/theorem-2/logarithmic-growth", uses=["ei/eq-14"])
def few_examples_separate_the_learners(
    n: Annotated[int, kv.Range(at_least=64)], *, constant: int = 250, a: float | None = None
) -> kv.Statement:
    r"""Let one of $n \ge 64$ bits select one of two others. From $\lceil 250 \ln n \rceil$
    examples, thresholding reaches an error below $1/4$ with probability at least $9/10$, and the
    Low-Degree Algorithm with probability at most $1/10$. The constant is measured, and is for this
    target only."""
    samples = cast(int, kv.ceil(constant * kv.log(n)))
    ours, theirs = (
        partial(is_thresholding_accurate, n, samples, a=a),
        partial(is_low_degree_accurate, n, samples),
    )
    return [
        kv.at_least(kv.probability("thresholding succeeds", ours), 1 - DELTA),
        kv.at_most(kv.probability("the Low-Degree Algorithm succeeds", theirs), DELTA),
    ]


def measure_growth(rng: Any, effort: kv.Effort) -> kv.Table:
    runs, widest = (5, 64) if effort is kv.Effort.QUICK else (10, 256)
    rows, needed = [], 100
    for n in (16, 64, 256, 1024, 4096):
        needed = find_sample_size(partial(is_thresholding_accurate, n, rng=rng), needed, runs, STEP)
        expected = int((fourier.count_sets(n, 2) - 1) / EPS)
        plain = partial(is_low_degree_accurate, n, rng=rng)
        measured = find_sample_size(plain, expected * 3 // 4, runs, STEP) if n <= widest else None
        prescribed = compute_printed_size(SELECTOR, n, 2, EPS, DELTA)
        rows.append(
            (
                n,
                needed,
                cast(int, kv.ceil(kv.ratio(needed, kv.log(n)))),
                measured,
                expected,
                prescribed,
            )
        )
    ours, theirs, formula = "thresholding", "Low-Degree", "Low-Degree, in the mean"
    return kv.Table(
        "Examples needed at degree 2, against n",
        f"""One bit selects one of two others; ε = 1/4, δ = 1/10, and b is tied to N by (7). A
        measured size is the first at which {runs} runs in a row reached an error below ε, climbing
        by tenths: for thresholding from the row above, and for the Low-Degree Algorithm, which was
        run up to n = {widest}, from 3/4 of the next column. With M coefficients its mean error is
        exactly (M − 1)/N, and that column is the N which makes this ε. The size (6) takes the
        target's own norm √2 for B_d, and was not run at these n.""",
        ("n", ours, "thresholding / ln n", theirs, formula, "(6)"),
        rows,
        kv.Plot("n", [ours, theirs, formula], "examples", ["(6)"], log_x=True, log_y=True),
    )


few_examples_separate_the_learners.check(
    kv.MonteCarlo(
        n=kv.by_effort([64, 256, 1024], [64, 256, 1024, 4096]),
        trials=kv.by_effort(30, 40, 300),
    ),
    kv.FailsWith(constant=100),
    kv.FailsWith(a=0),
    kv.Measured(measure_growth),
)
