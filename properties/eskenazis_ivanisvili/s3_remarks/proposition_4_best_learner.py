"""The exact success of the best learner of the signed dictators, beside Proposition 4."""

from itertools import count
from typing import Any

import kmono_verify as kv

from ...common import HALF, AtLeastTwo
from ..s1_results.theorem_1_dictators import compute_best_success, one_hypothesis_serves_few
from .eq_31_to_34 import compute_confidence


def compute_dictator_success(n: kv.Number, samples: kv.Number, signs: int = 2) -> kv.Number:
    labellings = kv.power(2, samples)
    return kv.ratio(labellings, 2 * n) * (1 - kv.power(1 - kv.ratio(signs, labellings), n))


@kv.claim("ei/proposition-4/best-learner", uses=[one_hypothesis_serves_few])
def best_learner_counts_labellings(
    n: kv.PositiveInt, samples: kv.PositiveInt, *, signs: int = 2
) -> kv.Statement:
    r"""From $N \ge 1$ queries, the best learner has error below $1/2$ on a random signed dictator
    with probability exactly $\frac{2^N}{2n}\big(1 - (1 - 2^{1-N})^n\big)$: it serves one target
    for each labelling that some target produces."""
    return kv.equal(
        compute_best_success(n, samples, HALF), compute_dictator_success(n, samples, signs)
    )


best_learner_counts_labellings.check(
    kv.Exhaustive(
        n=kv.by_effort(range(1, 5), range(1, 6)), samples=lambda n: range(1, min(9 // n, 5) + 1)
    ),
    kv.FailsWith(signs=1),
)

SIZES = kv.by_effort([*range(2, 10), 16, 100], range(2, 130))
QUERIES = range(1, 16)


@kv.claim("ei/proposition-4/sharp/twice-the-logarithm", uses=[best_learner_counts_labellings])
def collisions_double_the_bound(n: AtLeastTwo, samples: kv.PositiveInt) -> kv.Statement:
    r"""At the proposition's confidence $1 - 1/(2n)$ and for $n \ge 2$, the signed dictators take
    $N \ge 2\log_2 n$ queries, with equality at $n = 2$."""
    return kv.given(
        learned=kv.at_least(compute_dictator_success(n, samples), compute_confidence(n))
    ).then(kv.at_least(kv.power(2, samples), n * n))


collisions_double_the_bound.as_reduction().check(
    kv.Exhaustive(n=SIZES, samples=QUERIES), kv.FailsIfStrict()
)


def measure_query_counts(rng: Any, effort: kv.Effort) -> kv.Table:
    sizes = [2**k for k in range(1, 11)]
    least = [
        next(N for N in count(1) if compute_dictator_success(n, N) >= compute_confidence(n))
        for n in sizes
    ]
    return kv.Table(
        "Queries needed to learn a signed dictator",
        """The least N at which the best learner's exact success probability reaches 1 − 1/(2n),
        beside the least N that Proposition 4 allows.""",
        ["n", "needed", "Proposition 4"],
        [[n, needed, n.bit_length()] for n, needed in zip(sizes, least, strict=True)],
        kv.Plot("n", ["needed"], "queries", bounds=["Proposition 4"], log_x=True),
    )


collisions_double_the_bound.check(kv.Measured(measure_query_counts))
