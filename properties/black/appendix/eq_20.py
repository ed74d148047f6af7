"""(20): few votes fail, once every point has enough labels."""

from collections.abc import Sequence, Set
from itertools import combinations_with_replacement
from typing import Any

import kmono_verify as kv

from ...common import HALF, TENTH
from ..s4_learning.noise import NoiseRate
from .claim_b_1 import the_vote_is_right
from .coupons import compute_vote_count, compute_vote_failure


@kv.claim("black/eq-20", uses=[the_vote_is_right])
def few_votes_fail(
    counts: Sequence[kv.PositiveInt], eta: NoiseRate, eps: kv.OpenUnit, delta: kv.OpenUnit
) -> kv.Statement:
    r"""Given any counts $m_x \ge m = 2\ln(4/\varepsilon\delta)/(1-2\eta)^2$, and so given
    $\mathcal E$, the votes are independent. The number of wrong ones has mean at most
    $\varepsilon\delta N^d/2$, and exceeds $\varepsilon N^d$ with probability at most $\delta/2$."""
    points = kv.domain_of(counts)
    subsets, max_errors = kv.PowerSet(points), eps * kv.size_of(points)

    def compute_weight(wrong: Set[int]) -> Any:
        """The probability that exactly the votes in `wrong` fail."""

        def compute_factor(x: int) -> Any:
            failure = compute_vote_failure(counts[x], eta)
            return kv.if_then_else(kv.is_member(x, wrong), failure, 1 - failure)

        return kv.product_over(points, compute_factor)

    return kv.given(
        enough=kv.for_all(points, lambda x: counts[x] >= compute_vote_count(eta, eps, delta))
    ).then(
        lambda: [
            kv.at_most(
                kv.mean_over(subsets, kv.size_of, weight=compute_weight), max_errors * delta * HALF
            ),
            kv.at_most(
                kv.probability_over(
                    subsets, lambda wrong: kv.size_of(wrong) > max_errors, weight=compute_weight
                ),
                delta * HALF,
            ),
        ]
    )


COUNTS = [m for size in (1, 3) for m in combinations_with_replacement((1, 2, 15, 16), size)]
few_votes_fail.check(
    kv.Exhaustive(counts=COUNTS, eta=[TENTH], eps=[TENTH, HALF], delta=[HALF, 1 - TENTH]),
    kv.FailsWithout("enough"),
)
