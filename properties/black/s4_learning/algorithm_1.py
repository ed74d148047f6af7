"""Algorithm 1: `ProductSpaceLearner` against its steps, written out one by one."""

from bisect import bisect_left
from fractions import Fraction
from typing import Any

lazy import numpy as np

import kmono_verify as kv
from kmono_verify import algorithms

from .proposition_4_2_parameters import a_power_of_two_fits


def choose_grid_learner(k: int, d: int, eps: Fraction, delta: Fraction) -> tuple[int, Any, int]:
    """N, the grid learner with the smaller sample, and the size Q of that sample."""
    n = 1
    while n < 8 * k * d / eps:
        n *= 2
    learners = [
        algorithms.CouponCollectingLearner(n, noise=float(eps)),
        algorithms.HypercubeMappingLearner(n, k, eps, noise=float(eps)),
    ]
    sizes = [learner.sample_size(d, eps=eps, delta=delta) for learner in learners]
    return n, learners[sizes.index(min(sizes))], min(sizes)


def build_block_map(sample: list[list[float]], n: int) -> Any:
    """The map `block`, for a sample without ties whose size is a multiple of N."""
    width = len(sample) // n
    cuts = [sorted(axis)[width - 1 :: width][: n - 1] for axis in zip(*sample, strict=True)]
    return lambda points: [list(map(bisect_left, cuts, x, strict=False)) for x in points]


@kv.claim("black/algorithm-1", uses=[a_power_of_two_fits])
def the_estimator_follows_the_steps(
    k: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    seed: kv.Natural,
    *,
    reuse_sample: bool = False,
) -> kv.Statement:
    r"""Algorithm 1 picks a power of two $N$ in $[8kd/\varepsilon, 16kd/\varepsilon]$ and the grid
    learner with the smaller sample $Q$, downsamples, runs that learner on $Q$ further examples
    $(\mathsf{block}(x), f(x))$, and returns $h^{\mathsf{block}} \circ \mathsf{block}$.
    `ProductSpaceLearner`, asked for $3\varepsilon$ and $3\delta$, makes the same choices and
    predictions. Both get the full $Q$, but about $Q/2$ points for the blocks, as the $m$ of
    Proposition 4.2 is out of reach."""

    def comparison() -> kv.Conclusion:
        n, learner, q = choose_grid_learner(k, d, eps, delta)
        rng, for_blocks = np.random.default_rng(seed), q // (2 * n) * n
        X, queries = rng.random((q + for_blocks, d)), rng.random((2000, d))
        # The sum rises along every chain, so f changes at most k times.
        y = 2 * ((X.mean(axis=1) * (k + 1)).astype(int) % 2) - 1
        model = algorithms.ProductSpaceLearner(k, 3 * eps, delta=3 * delta, random_state=seed)
        rows = model.fit(X, y).learning_rows_

        sample = X[rows][:for_blocks] if reuse_sample else np.delete(X, rows, axis=0)
        block = build_block_map(sample.tolist(), n)
        learner.fit(block(X[rows].tolist()), y[rows])
        blocks = block(queries.tolist())
        return [
            kv.equal(model.side_, n),
            kv.at_most(n, kv.ratio(16 * k * d, eps)),
            type(model.learner_) is type(learner),
            kv.equal(len(set(rows.tolist())), q),
            kv.equal(model.downsampler_.n_samples_seen_, for_blocks),
            model.downsampler_.block(queries).tolist() == blocks,
            model.predict(queries).tolist() == learner.predict(blocks).tolist(),
        ]

    return kv.given(non_trivial_guarantee=3 * max(eps, delta) < 1).then(comparison)


the_estimator_follows_the_steps.check(
    kv.Exhaustive(
        k=[1, 2],
        d=[1],
        eps=[Fraction(1, 4)],
        delta=[Fraction(1, 4)],
        seed=kv.by_effort([0], range(8)),
    ),
    kv.FailsWith(reuse_sample=True),
)
