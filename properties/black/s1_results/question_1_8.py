"""Question 1.8, and measurements on small grids, which are evidence and not an answer."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify import algorithms, order

from ..definitions import Epsilon, ImageSize, build_grid
from .complexity import can_test, state_lower_bound


@kv.claim("black/question-1.8")
def question_1_8() -> kv.Statement:
    r"""The paper asks whether sample-based $k$-monotonicity testing of $f\colon [n]^d \to [r]$ has
    a lower bound that approaches $n^{\Omega(d)}$ as $r$ or $k$ grows. That is: for some
    $\varepsilon$, and all large $n$ and $d$, some $r$ and $k$ need $n^{\Omega(d)}$ examples."""

    def state_hardness(eps: Fraction, a: Fraction, n: int, d: int) -> kv.Formula:
        return kv.exists(
            ImageSize,
            lambda r: kv.exists(
                kv.PositiveInt,
                lambda k: state_lower_bound(
                    kv.power(n, a * d), lambda s: can_test(s, build_grid(n, d), r, k, eps)
                ),
            ),
        )

    return kv.exists(
        Epsilon,
        lambda eps: kv.exists(
            kv.Positive,
            lambda a: kv.exists(
                kv.PositiveInt,
                lambda m: kv.for_all(
                    kv.PositiveInt,
                    lambda n: kv.for_all(
                        kv.PositiveInt,
                        lambda d: kv.implies(
                            kv.all_of(n >= m, d >= m), state_hardness(eps, a, n, d)
                        ),
                    ),
                ),
            ),
        ),
    )


EPS = Fraction(1, 5)
SIDE, DIMENSION = 12, 2
POINTS = [divmod(index, SIDE)[::-1] for index in range(SIDE**DIMENSION)]
# The last size is never tried: it stands for a trial that none of the others serves.
SIZES = [round(2 ** (step / 2)) for step in range(4, 20)]


def build_staircase(r: int) -> list[int]:
    """It falls from each even column to the next. More values leave fewer pairs that show it."""
    return [2 * ((x // 2 * SIDE + y) * r // len(POINTS)) + 1 - x % 2 for x, y in POINTS]


def find_sample_size(rng: Any, table: Any, is_enough: Callable[[Any, Any], bool]) -> int:
    oracle = algorithms.ExampleOracle.from_table(table, order.Grid(SIDE, DIMENSION), seed=rng)
    X, y = oracle.draw(SIZES[-2])
    return SIZES[bisect_left(SIZES[:-1], True, key=lambda size: is_enough(X[:size], y[:size]))]


def find_learning_size(rng: Any, k: int, r: int) -> int:
    """A size at which the error on a random target falls to where Lemma C.1's tester accepts."""
    table = order.random_k_monotone(order.Grid(SIDE, DIMENSION), k, r, rng=rng)

    def is_close(X: Any, y: Any) -> bool:
        guesses = algorithms.KMonotoneRegressor(k).fit(X, y).predict(POINTS)
        return int((guesses != table).sum()) <= 3 * EPS / 4 * len(POINTS)

    return find_sample_size(rng, table, is_close)


def find_rejection_size(rng: Any, k: int, r: int) -> int:
    return find_sample_size(
        rng, build_staircase(r), lambda X, y: not algorithms.one_sided_test_on(X, y, k)
    )


def measure_growth(
    rng: Any, effort: kv.Effort, varied: str, cases: list[tuple[int, int]]
) -> kv.Table:
    grid, trials = order.Grid(SIDE, DIMENSION), 6 if effort == kv.Effort.QUICK else 60
    quantile = 2 * trials // 3 - 1
    rows: list[list[Any]] = []
    for k, r in cases:
        learn = sorted(find_learning_size(rng, k, r) for _ in range(trials))[quantile]
        reject = sorted(find_rejection_size(rng, k, r) for _ in range(trials))[quantile]
        far = order.distance(build_staircase(r), k, grid).fraction
        rows.append([k, r, learn, reject, far, grid.size])
    lines = ["to learn", "to reject"]
    return kv.Table(
        f"Samples on the {SIDE}×{SIDE} grid as {varied} grows: evidence, not an answer",
        f"""Sizes that served two thirds of {trials} trials, by bisection in steps of √2 from
        {SIZES[0]}; {SIZES[-1]} stands for more than {SIZES[-2]}. To learn: the proper learner has
        error at most 3ε/4, with ε = {EPS}, on a random k-monotone target. To reject: the sample
        holds a violating chain of a staircase with its columns swapped in pairs, whose exact
        distance is beside it. These are two algorithms on chosen inputs, and bound no other.""",
        ["k", "r", *lines, "distance", "points"],
        rows,
        kv.Plot(varied, lines, "samples", log_x=True, log_y=True),
    )


def measure_growth_in_k(rng: Any, effort: kv.Effort) -> kv.Table:
    return measure_growth(rng, effort, "k", [(k, 2) for k in (1, 2, 4, 6, 8)])


def measure_growth_in_r(rng: Any, effort: kv.Effort) -> kv.Table:
    return measure_growth(rng, effort, "r", [(1, r) for r in (2, 4, 12, 36, 144)])


question_1_8.check(kv.Measured(measure_growth_in_k), kv.Measured(measure_growth_in_r))


question_1_8.undecided(
    """The paper leaves this open, and no finite computation settles it. The limit in k needs n to
    grow too: for k > d(n − 1) every function on the grid is k-monotone, and no sample is needed.
    The tables are evidence and not an answer."""
)
