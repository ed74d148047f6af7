"""Claim B.1: a majority vote outweighs the noise."""

import math
from fractions import Fraction

import kmono_verify as kv

from ...classical.probability import binomial_hoeffding
from ...common import HALF
from ..s4_learning.noise import NoiseRate
from .coupons import compute_vote_failure


@kv.claim("black/claim-B.1", uses=[binomial_hoeffding])
def the_vote_is_right(
    eta: NoiseRate,
    beta: kv.OpenUnit,
    votes: kv.PositiveInt,
    *,
    factor: kv.Number = 2,
    sides: int = 2,
) -> kv.Statement:
    r"""With $m_x \ge 2\ln(2/\beta)/(1-2\eta)^2$ noisy labels at $x$, the sign of their sum differs
    from $f(x)$ with probability at most $\beta$. A sum of 0 counts as wrong."""
    needed = kv.ratio(factor * kv.log(kv.ratio(sides, beta)), (1 - 2 * eta) ** 2)
    return kv.given(enough=kv.at_least(votes, needed)).then(
        lambda: kv.at_most(compute_vote_failure(votes, eta), beta)
    )


def derive_by_hoeffding(eta: Fraction, beta: Fraction, votes: int) -> kv.Chain:
    exponent = 2 * votes * (HALF - eta) ** 2
    return (
        kv.chain(compute_vote_failure(votes, eta))
        .at_most(kv.exp(-exponent), by=binomial_hoeffding.at(votes, 1 - eta, HALF - eta))
        .at_most(beta, by=kv.at_least(exponent, -kv.log(beta)))
    )


def list_vote_counts(eta: Fraction, beta: Fraction) -> list[int]:
    units = [math.log(sides / beta) / (1 - 2 * eta) ** 2 for sides in (1, 2)]
    least = {math.ceil(factor * unit) for unit in units for factor in (1.5, 2)}
    return sorted({votes + more for votes in least for more in (0, 1)})  # odd and even


VOTES = kv.Exhaustive(
    eta=[Fraction(1, 100), Fraction(1, 4), Fraction(2, 5)],
    beta=[Fraction(1, 10**8), Fraction(1, 10), Fraction(99, 100)],
    votes=list_vote_counts,
)
the_vote_is_right.check(kv.Proof(derive_by_hoeffding), VOTES, kv.FailsWith(factor=Fraction(3, 2)))
one_tail_is_enough = the_vote_is_right.variant(
    "sharp", r"Only one tail matters, so $2\ln(1/\beta)/(1-2\eta)^2$ labels are enough.", sides=1
).check(kv.Proof(derive_by_hoeffding), VOTES, kv.FailsWith(factor=Fraction(3, 2)))
