"""The library's thresholding learner, run on as many examples as (6) prescribes.

The regressor sees a sample only through how often each point occurs, so on a small cube those
counts are drawn instead (`ei/eq-8/tallies`), and the size of the sample costs nothing.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any, cast

import kmono_verify as kv
from kmono_verify import algorithms, families
from kmono_verify.objects import CubeFunction, Function, degree, sup_norm

from ...common import TENTH
from ..definitions import compute_sample_bound
from ..learner_runs import (
    compute_spectrum,
    compute_squared_distance,
    compute_tied_threshold,
    draw_weighted_rows,
    find_sample_size,
    fit_thresholding,
)
from ..s2_proofs.eq_8_and_14 import tallies_stand_for_the_sample

Threshold = Callable[[float, Fraction], float]
VARIABLES = 7


def compute_printed_size(f: Function, n: int, d: int, eps: Fraction, delta: Fraction) -> int:
    """The least N of (6), with all that the proof needs of B_d: f's own norm, or 1 if more."""
    p = kv.ratio(2 * d, d + 1)
    norm = kv.power(sum(kv.power(abs(c), p) for c in compute_spectrum(f).values()), kv.ratio(1, p))
    return cast(int, kv.ceil(compute_sample_bound(n, d, eps, delta, kv.maximum(1, norm))))


@cache
def build_named_targets(d: int) -> dict[str, Function]:
    generators = {
        "Chebyshev": families.random_chebyshev,
        "decision tree": families.random_decision_tree,
        "address": families.random_address,
        "vertex": families.random_vertex,
    }
    # At degree 1 the last three are all a single variable or a constant.
    names = list(generators)[: 2 if d == 1 else None]
    return {
        name: Function.of(generators[name](VARIABLES, d, seed=0).to_table(exact=True))
        for name in names
    }


def keep_threshold(a: float, eps: Fraction) -> float:
    return a


def use_root_of_eps(a: float, eps: Fraction) -> float:
    """Drops each term that is harmless alone, although together they are not."""
    return float(eps**0.5)


def is_guess_inaccurate(
    values: Sequence[int | Fraction], samples: int, eps: Fraction, rng: Any
) -> bool:
    """At n = 1: keep the labels of the sample, and draw a missing value uniformly from [−1, 1]."""
    counts = rng.multinomial(samples, [0.5, 0.5])
    unseen = [value for value, count in zip(values, counts, strict=True) if not count]
    return sum((Fraction(rng.uniform(-1, 1)) - value) ** 2 for value in unseen) >= 2 * eps


def is_run_successful(
    f: Function,
    d: int,
    eps: Fraction,
    delta: Fraction,
    samples: int,
    rng: Any,
    threshold: Threshold = keep_threshold,
) -> bool:
    if f.d == 1:
        return not is_guess_inaccurate(f.values, samples, eps, rng)
    a = threshold(compute_tied_threshold(f.d, d, samples, delta), eps)
    h = fit_thresholding(*draw_weighted_rows(f, samples, rng), d, a)
    return compute_squared_distance(h, compute_spectrum(f)) < eps


@kv.claim(
    "ei/theorem-2/runs",
    uses=[
        "ei/eq-14",
        tallies_stand_for_the_sample,
    ],
)
def sampled_runs_succeed(
    d: kv.PositiveInt,
    f: CubeFunction,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    *,
    threshold: Threshold = keep_threshold,
) -> kv.Statement:
    r"""From $N \ge e^8 d^2 \varepsilon^{-d-1} B_d^{2d} \log(n/\delta)$ uniform examples of
    $f\colon \{-1,1\}^n \to [-1,1]$ of degree at most $d \le n$, one can construct $h$ with
    $\|h-f\|_2^2 < \varepsilon$ with probability at least $1-\delta$. The runs put the target's own
    $\ell_{2d/(d+1)}$ norm, or 1 if that is more, for the unknown $B_d$, and so use no more examples
    than that. They threshold if $n \ge 2$. At $n = 1$ the proof's learner can fail, and one that
    guesses an unseen value takes its place."""

    def promise() -> kv.Conclusion:
        samples = compute_printed_size(f, f.d, d, eps, delta)
        run = partial(is_run_successful, f, d, eps, delta, samples, threshold=threshold)
        return kv.at_least(kv.probability("the error is below ε", run), 1 - delta)

    return kv.given(
        within=d <= f.d, low_degree=degree(f) <= d, bounded=kv.at_most(sup_norm(f), 1)
    ).then(promise)


def measure_sample_sizes(rng: Any, effort: kv.Effort) -> kv.Table:
    runs, rows = 3 if effort is kv.Effort.QUICK else 20, []
    for d in (1, 2, 3):
        proven = algorithms.ThresholdingRegressor(d, delta=TENTH).sample_size(
            VARIABLES, eps=TENTH, delta=TENTH
        )
        for name, f in build_named_targets(d).items():
            run = partial(is_run_successful, f, d, TENTH, TENTH, rng=rng)
            measured = find_sample_size(run, 16, runs, Fraction(2))
            rows.append((d, name, measured, compute_printed_size(f, f.d, d, TENTH, TENTH), proven))
    return kv.Table(
        "Examples that thresholding needs, beside (6)",
        f"""n = {VARIABLES} and ε = δ = 1/10. The measured size is the first power of two at which
        {runs} runs in a row reached an error below ε. The size (6) is within reach only through
        the tallies of a small cube, where every term could be kept as well. It is not run at large
        n, nor with a proven bound on B_d. For large n see ei/theorem-2/logarithmic-growth.""",
        ("d", "target", "measured", "(6), own norm", "(6), proven bound on B_d"),
        rows,
    )


sampled_runs_succeed.check(
    kv.MonteCarlo(
        d=[1, 2, 3],
        f=kv.described(
            f"a Chebyshev polynomial of the mean, a decision tree, an address function and a "
            f"vertex of the polytope, in {VARIABLES} variables",
            lambda d: list(build_named_targets(d).values()),
        ),
        eps=kv.by_effort([TENTH], [Fraction(1, 100), TENTH, Fraction(99, 100)]),
        delta=kv.by_effort([Fraction(1, 1000)], [Fraction(1, 1000), Fraction(1, 2)]),
        trials=kv.by_effort(25, 60, 600),
    ),
    kv.MonteCarlo(
        d=[1],
        f=[Function((1, 1))],
        eps=[Fraction(3, 4)],
        delta=[Fraction(1, 2), Fraction(9999, 10000)],  # the second allows one example
        trials=100,
    ),
    kv.FailsWith(threshold=use_root_of_eps),
    kv.Measured(measure_sample_sizes),
)


@kv.claim("ei/theorem-2/one-variable/no-threshold-works")
def one_example_defeats_thresholding(
    bit: bool, a: kv.Positive, *, both: bool = False
) -> kv.Statement:
    r"""At $n = 1$, $\varepsilon = 3/4$ and $\delta = 0.9999$, (6) allows $N = 1$. On $f \equiv 1$
    the hypothesis (14) is then $0$ or $1 \pm x$, and has error 1 whatever the example and the
    threshold. So the proof's learner cannot serve there, although another does."""
    X = [[-1], [1]] if both else [[2 * bit - 1]]
    h = fit_thresholding(X, [1] * len(X), 1, float(a))
    return [
        kv.at_least(1, compute_sample_bound(1, 1, Fraction(3, 4), Fraction(9999, 10000), 1)),
        kv.equal(compute_squared_distance(h, {0: Fraction(1)}), 1),
    ]


one_example_defeats_thresholding.check(
    kv.Exhaustive(bit=[False, True], a=[Fraction(1, 1000), Fraction(1), Fraction(1001, 1000)]),
    kv.FailsWith(both=True),
)
