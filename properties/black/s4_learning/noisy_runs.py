"""Hard targets for the learners of Section 4.2, and runs of a learner on their noisy examples."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, partial
from itertools import count
from typing import Any

lazy import numpy as np

import kmono_verify as kv
from kmono_verify import algorithms, families, order
from kmono_verify.objects import Function, weight_above

DELTA = Fraction(1, 10)
TRIALS = 25
EPS, ETA = Fraction(3, 10), Fraction(1, 5)
TINY_FRACTION = Fraction(1, 1000)
NOISE_RATES = (0.1, 0.35)


def build_sign_function(table: Any, side: int = 2) -> Function:
    return Function(tuple(2 * int(bit) - 1 for bit in table), side=side)


@cache
def build_cube_targets() -> dict[str, Function]:
    shape = families.TalagrandShape(width=2, edges=(2, 5), counts=(4,))
    dnf = families.talagrand_yes(
        families.TalagrandParameters.repaired(6, k=1, r=2, shape=shape), seed=0
    )
    return {
        "majority of 7": build_sign_function(families.majority(7)),
        "zigzag of the weight on 5 bits": build_sign_function(families.middle_zigzag(5, 3)),
        "Talagrand DNF on 6 bits": build_sign_function(dnf.table),
    }


@cache
def build_grid_targets() -> dict[str, Function]:
    """Both are 2-monotone, and far from constant, which a learner could guess."""
    band = [x % 4 + x // 4 in (2, 3) for x in range(16)]
    draws = (order.random_k_monotone(order.Grid(8, 2), 2, rng=seed) for seed in range(10))
    balanced = min(draws, key=lambda table: abs(table.mean() - 0.5))
    return {
        "diagonal band of [4]²": build_sign_function(band, 4),
        "random on [8]²": build_sign_function(balanced, 8),
    }


def find_least_degree(f: Function, eps: Fraction) -> int:
    return next(tau for tau in count(1) if weight_above(f, tau) <= eps / 2)


def list_points(f: Function) -> Any:
    return np.arange(f.size)[:, None] // f.side ** np.arange(f.d) % f.side


def draw_noisy_examples(f: Function, eta: Fraction, samples: int, rng: Any) -> tuple[Any, Any]:
    oracle = algorithms.ExampleOracle.from_table(
        f.table, order.Grid(f.side, f.d), seed=rng, noise=float(eta), labels=(-1, 1)
    )
    return oracle.draw(samples)


def exceeds_error(
    learner: Any, f: Function, eps: Fraction, eta: Fraction, samples: int, rng: Any
) -> bool:
    """Whether one run ends more than `eps` from f, measured on the whole domain."""
    guesses = learner.fit(*draw_noisy_examples(f, eta, samples, rng)).predict(list_points(f))
    return int((guesses != f.table).sum()) > eps * f.size


def bound_failure_probability(
    learner: Any, f: Function, eps: Fraction, delta: Fraction, eta: Fraction, share: Fraction | int
) -> kv.Conclusion:
    """The learner fails with probability at most `delta`, on `share` times its `sample_size`."""
    samples = math.ceil(share * learner.sample_size(f.d, eps=eps, delta=delta))
    run = partial(exceeds_error, learner, f, eps, eta, samples)
    return kv.at_most(kv.probability("the error is above ε", run), delta)


SIZE_COLUMNS = ("target", "noise", "prescribed", "needed", "ratio")


def get_run_count(effort: kv.Effort) -> int:
    return 20 if effort is kv.Effort.QUICK else 200


def measure_size_rows(
    cases: Iterable[tuple[str, Function, Any]], eps: Fraction, delta: Fraction, runs: int, rng: Any
) -> list[list[Any]]:
    """For each learner, the first power of two at which a share of at most δ of the runs miss."""

    def is_enough(learner: Any, f: Function, samples: int) -> bool:
        failures = 0
        for _ in range(runs):
            failures += exceeds_error(learner, f, eps, learner.noise, samples, rng)
            if failures > delta * runs:
                return False
        return True

    rows = []
    for name, f, learner in cases:
        prescribed = learner.sample_size(f.d, eps=eps, delta=delta)
        sizes = (2**bits for bits in range(prescribed.bit_length() + 1))
        needed = next((size for size in sizes if is_enough(learner, f, size)), None)
        rows.append([name, learner.noise, prescribed, needed, needed and prescribed / needed])
    return rows


def build_size_table(cases: Any, eps: Fraction, rng: Any, effort: kv.Effort) -> kv.Table:
    runs = get_run_count(effort)
    return kv.Table(
        "Examples prescribed and examples needed",
        f"""At ε = {eps} and δ = {DELTA}. The size needed is the first power of two at which a
        share of at most δ of {runs} runs had an error above ε. It is only an estimate.""",
        SIZE_COLUMNS,
        measure_size_rows(cases, eps, DELTA, runs, rng),
    )
