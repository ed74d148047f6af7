"""Lemma C.1's tester, run on k-monotone functions and on functions of a certified distance."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import kmono_verify as kv
from kmono_verify import algorithms, order
from kmono_verify.objects import CubeFunction, Function, distance, is_k_monotone

from ...common import THIRD, build_zigzag, find_sample_size
from .lemma_c_1_steps import a_coin_restores_the_confidence, count_fresh_samples

EPS = Fraction(1, 4)
TRIALS = 30


def reverse_values(f: Function) -> Function:
    return Function(tuple(max(f.image) - value for value in f.values))


def list_cube_targets(k: int) -> list[Function]:
    """A random k-monotone function of three values, a zigzag of k legs, and two far zigzags."""
    random = Function.of(order.random_k_monotone(order.Cube(4), k, 3, rng=k))
    return [
        random,
        build_zigzag(4, k, 3),
        build_zigzag(4, 4, 2),
        reverse_values(build_zigzag(4, 2, 3)),
    ]


def build_cell_oracle(f: Function, rng: Any) -> Any:
    """f of the signs of the coordinates, which are in turn normal, and 0 or else exponential."""
    from scipy import stats

    laws = [stats.norm, algorithms.Mixture([(0.5, 0), (0.5, stats.expon)])]
    bits = [1 << i for i in range(f.d)]
    return algorithms.ExampleOracle(
        lambda X: f.table[(X > 0) @ bits], [laws[i % 2] for i in range(f.d)], seed=rng
    )


def accepts_unprojected(oracle: Any, learner: Any, samples: int, eps: Fraction) -> bool:
    """The tester without step 2: it only asks whether the hypothesis predicts well."""
    learner.learn(oracle, samples=samples)
    X, y = oracle.draw(count_fresh_samples(eps))
    return Fraction(int((learner.predict(X) != y).sum()), len(y)) <= 3 * eps / 4


def state_correctness(
    f: Function, k: int, eps: Fraction, accepts: Callable[[Any], bool]
) -> kv.Statement:
    member = bool(is_k_monotone(f, k))
    right = kv.probability("the answer is right", lambda rng: accepts(rng) == member)
    return kv.given(promised=member or kv.at_least(distance(f, k), eps)).then(
        kv.at_least(right, 1 - THIRD), labels={"k-monotone": member, "far": not member}
    )


@kv.claim("black/lemma-C.1/runs", uses=[a_coin_restores_the_confidence])
def the_tester_is_right_on_the_cube(
    k: kv.PositiveInt, f: CubeFunction, eps: kv.OpenUnit, *, project: bool = True
) -> kv.Statement:
    r"""With the coupon-collecting learner at its prescribed size for $\varepsilon/4$ and
    $\delta = 1/6$, and the exact projection, $T$ accepts a $k$-monotone function of $r$ values and
    rejects an $\varepsilon$-far one, each with probability at least $2/3$."""

    def accepts(rng: Any) -> bool:
        oracle = algorithms.ExampleOracle.from_table(f.table, seed=rng)
        learner = algorithms.CouponCollectingLearner()
        if project:
            return bool(
                algorithms.test_by_learning(oracle, k, eps=eps, r=len(f.image), learner=learner)
            )
        samples = learner.sample_size(f.d, eps=eps / 4, delta=THIRD / 2)
        return accepts_unprojected(oracle, learner, samples, eps)

    return state_correctness(f, k, eps, accepts)


the_tester_is_right_on_the_cube.check(
    kv.MonteCarlo(trials=TRIALS, k=kv.by_effort([2], [1, 2]), f=list_cube_targets, eps=[EPS]),
    kv.FailsWith(project=False),
)


def accepts_on_cells(f: Function, k: int, eps: Fraction, samples: int, rng: Any) -> bool:
    oracle, r = build_cell_oracle(f, rng), len(f.image)
    return bool(algorithms.test_by_learning(oracle, k, eps=eps, r=r, learning_samples=samples))


def measure_learning_sizes(rng: Any, effort: kv.Effort) -> kv.Table:
    def rejects(f: Function, samples: int) -> bool:
        return not accepts_on_cells(f, 2, EPS, samples, rng)

    trials = 12 if effort is kv.Effort.QUICK else 60
    rows = []
    for d in (1, 2, 3):
        f = build_zigzag(d, 2, 3)
        samples = find_sample_size(partial(rejects, f), 4, trials, THIRD)
        learner = algorithms.KMonotoneRegressor(2, r=len(f.image), agnostic=False)
        rows.append([d, samples, learner.sample_size(d, eps=EPS / 4, delta=THIRD / 2)])
    return kv.Table(
        "Learning samples of the tester on a product space",
        f"""The first of 4, 8, 16, … at which two thirds of {trials} runs accept a zigzag of the
        signs, with k = 2 and ε = 1/4, beside the size that the proper learner prescribes for every
        target. The estimate takes {count_fresh_samples(EPS)} more.""",
        ["d", "measured", "prescribed"],
        rows,
    )


@kv.claim("black/corollary-1.7/runs", uses=[a_coin_restores_the_confidence])
def the_tester_is_right_on_the_plane(
    k: kv.PositiveInt, f: CubeFunction, eps: kv.OpenUnit, *, samples: int = 100
) -> kv.Statement:
    r"""Read $f$ on the signs of coordinates that are normal or have an atom, which keeps its
    distance. On the listed targets, $T$ with the proper learner is right with probability at least
    $2/3$ from 100 learning samples. That is a measured size: the prescribed one is not run, and
    this is no evidence about other targets."""
    return state_correctness(f, k, eps, lambda rng: accepts_on_cells(f, k, eps, samples, rng))


the_tester_is_right_on_the_plane.check(
    kv.MonteCarlo(
        trials=TRIALS,
        k=kv.by_effort([1], [1, 2]),
        f=[build_zigzag(2, 1, 3), reverse_values(build_zigzag(2, 1, 3))],
        eps=[EPS],
    ),
    kv.FailsWith(samples=1),
    kv.Measured(measure_learning_sizes),
)
