"""Proposition 4: linear functions need more than log₂ n queries."""

from fractions import Fraction

import kmono_verify as kv

from ...classical.cube import distance_to_polynomial
from ...common import HALF
from ..function_classes import are_polynomials_learnable
from ..s1_results.theorem_1_dictators import ENTRIES
from .eq_31_to_34 import SQUARE
from .proposition_4_proof import labellings_outnumber_targets


@kv.claim("ei/proposition-4")
def linear_functions_need_many_queries(
    n: kv.PositiveInt, N: kv.Natural, *, divisor: int = 2
) -> kv.Statement:
    r"""If $N$ random queries learn the bounded functions of degree at most 1 with error below $1/2$
    and confidence at least $1 - 1/(2n)$, then $N > \log_2 n$."""
    delta = kv.ratio(1, divisor * n)
    return kv.implies(are_polynomials_learnable(n, 1, N, HALF, delta), kv.log2(n) < N)


def count_labellings(n: int, N: int) -> kv.Reasons:
    is_learned = are_polynomials_learnable(n, 1, N, HALF, kv.ratio(1, 2 * n))
    return kv.cases(
        is_learned,
        [
            labellings_outnumber_targets.at(n, N, kv.ratio(1, 2 * n)),
            kv.power(2, N) > n,
            N * kv.log(2) > kv.log(n),
        ],
    )


def learn_without_confidence() -> kv.Reasons:
    """At n = 1 the confidence 1 − 1/n is 0, which a learner reaches with no example."""
    is_learned = are_polynomials_learnable(1, 1, 0, HALF, kv.ratio(1, 1))
    return [is_learned.because(kv.use_witness(1, lambda sample, coin, x: 0)), kv.use_witness(1, 0)]


linear_functions_need_many_queries.check(
    kv.Proof(count_labellings, uses=[labellings_outnumber_targets]),
    kv.FailsWith(divisor=1).refuted_by(kv.Disproof(learn_without_confidence)),
)


@kv.claim("ei/proposition-4/error-of-one-half", uses=[distance_to_polynomial])
def one_query_reaches_one_half(
    a: Fraction, b: Fraction, *, bound: kv.Number = HALF
) -> kv.Statement:
    r"""The proposition needs its error to be strictly below $1/2$, if linear means without a
    constant term. For a bounded $\ell = ax_1 + bx_2$ and one query $(X, y)$, the hypothesis
    $y(X_1x_1 + X_2x_2)/2$ always has error at most $1/2$, although $N = \log_2 n$."""
    labelled = [(s, t, a * s + b * t) for s, t in SQUARE]
    return kv.given(bounded=[kv.at_most(y, 1) for _, _, y in labelled]).then(
        [
            kv.at_most((HALF * y * s - a) ** 2 + (HALF * y * t - b) ** 2, bound)
            for s, t, y in labelled
        ]
    )


one_query_reaches_one_half.check(
    kv.Proof(), kv.Exhaustive(a=ENTRIES, b=ENTRIES), kv.FailsIfStrict()
)
