"""The library's one-sided tester, against the best that any such tester can do."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, cast

import kmono_verify as kv
from kmono_verify import algorithms, order
from kmono_verify.objects import CubeFunction, Function, changes, distance, is_alternating_chain

from ...common import THIRD
from ..definitions import TWO_THIRDS
from ..s5_one_sided.probabilities import (
    SMALL_FUNCTIONS,
    TINY_FUNCTIONS,
    compute_best_rejection,
    find_consistent_sets,
    list_functions_into,
)


def list_point_sets(f: Function) -> range:
    """Every set of points."""
    return range(1 << f.size)


@kv.claim("black/theorem-1.5/tester", uses=["black/definition-2.2"])
def the_tester_is_one_sided_and_optimal(
    f: CubeFunction, k: kv.PositiveInt, sample: kv.Natural, *, k_offset: int = 0
) -> kv.Statement:
    r"""The library's tester accepts a sample, given as a bit mask of points, exactly when some
    $k$-monotone function explains it. So it is one-sided, and no one-sided tester rejects more.
    Each rejection comes with an alternating chain of $k + 1$ sampled points."""
    import numpy as np

    points = np.array([x for x in range(f.size) if sample >> x & 1], int)

    def conclusion() -> Iterator[kv.Conclusion]:
        X = points[:, None] >> np.arange(f.d) & 1
        result = algorithms.one_sided_test_on(X, f.table[points], max(1, k + k_offset))
        yield kv.equal(result.accepted, sample in find_consistent_sets(f, k))
        if not result.accepted:
            yield kv.equal(len(result.rows), k + 1)
            yield is_alternating_chain(f, points[list(result.rows)].tolist())

    return kv.given(in_the_cube=sample < 1 << f.size).then(conclusion, trivial=len(points) < 2)


the_tester_is_one_sided_and_optimal.check(
    kv.Exhaustive(
        f=kv.by_effort(list_functions_into(2, range(2)), TINY_FUNCTIONS),
        k=[1, 2],
        sample=list_point_sets,
    ),
    kv.FailsWith(k_offset=-1),
    kv.FailsWith(k_offset=1),
)


@kv.claim("black/theorem-1.5/tester/sample-size", uses=[the_tester_is_one_sided_and_optimal])
def the_sample_size_is_sound(
    f: CubeFunction, k: kv.PositiveInt, delta: kv.OpenUnit, *, fraction: Fraction = Fraction(1)
) -> kv.Statement:
    r"""With the library's sample size for the distance of $f$ and for $\delta$, its tester rejects
    $f$ with probability at least $1 - \delta$."""

    def conclusion() -> kv.Conclusion:
        eps = Fraction(changes(f, k), f.size)
        size = algorithms.one_sided_sample_size(order.Cube(f.d), k, eps=eps, delta=delta)
        return kv.at_least(compute_best_rejection(f, k, int(fraction * size)), 1 - delta)

    return kv.given(far=kv.less_than(0, distance(f, k))).then(conclusion)


the_sample_size_is_sound.check(
    kv.Exhaustive(f=SMALL_FUNCTIONS, k=[1, 2, 3], delta=[Fraction(1, 100), THIRD, Fraction(9, 10)]),
    kv.FailsWith(fraction=Fraction(3, 4)),
)


@kv.claim("black/theorem-1.5/runs", uses=[the_tester_is_one_sided_and_optimal])
def few_examples_rarely_reject(d: kv.PositiveInt, *, exponent: int = 2) -> kv.Statement:
    r"""With the greatest $s$ that has $s^2 \le (2/3)(4/3)^d$, the library's tester rejects
    $1 - x_0$, which is $1/2$-far from monotone, with probability at most $2/3$."""
    bound = TWO_THIRDS * kv.power(Fraction(4, 3), d)
    sample_count = cast(int, kv.floor(kv.power(bound, Fraction(1, exponent))))

    def rejects(rng: Any) -> bool:
        points = rng.integers(2, size=(sample_count, d))
        return not algorithms.one_sided_test_on(points, 1 - points[:, 0], 1).accepted

    return kv.at_most(kv.probability("the tester rejects", rejects), TWO_THIRDS)


few_examples_rarely_reject.check(kv.MonteCarlo(d=[16, 24], trials=60), kv.FailsWith(exponent=1))
