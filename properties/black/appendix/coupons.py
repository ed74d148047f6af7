"""Appendix B: the exact distributions of a vote, and of how often each of M points is sampled.

Throughout, `points` is M = N^d, which is any positive integer at d = 1.
"""

from fractions import Fraction
from itertools import product
from math import comb
from typing import cast

import kmono_verify as kv

from ...classical.distributions import chance_at_most, success_rate
from ...common import HALF

POINTS = kv.by_effort([1, 2, 3, 4, 9], range(1, 17))
FAILURE_PROBABILITIES = [Fraction(1, 100), Fraction(1, 4), HALF, Fraction(4, 5), Fraction(99, 100)]


def round_up(number: kv.Number) -> int:
    """A concrete size, rounded up."""
    return cast(int, kv.ceil(number))


def compute_vote_failure(votes: int, eta: Fraction) -> Fraction:
    """The chance that at most half of the labels are right. A tie fails, as sgn(0) = 0."""
    return chance_at_most(success_rate(votes, 1 - eta), HALF)


@kv.definition(notation=r"\Pr_{[#1]^{#2}}[\exists x\colon m_x < #3]")
def compute_shortfall_probability(
    points: kv.PositiveInt, samples: kv.Natural, copies: int
) -> kv.Number:
    """The probability that some point is drawn fewer than `copies` times."""
    domain = kv.IntegerInterval(0, points - 1)
    return kv.probability_over(  # type: ignore[no-any-return]
        kv.CartesianPower(domain, samples),
        lambda sample: kv.exists(
            domain,
            lambda x: kv.count_where(kv.domain_of(sample), lambda i: sample[i] == x) < copies,
        ),
    )


@compute_shortfall_probability.fast
def _apply_inclusion_exclusion(points: int, samples: int, copies: int) -> Fraction:
    rare = [1]  # by length: the words on j given points that use each fewer than `copies` times
    words = 0
    for j in range(1, points + 1):
        rare = [
            sum(comb(t, c) * rare[t - c] for c in range(min(copies, t + 1)) if t - c < len(rare))
            for t in range(min(samples, j * (copies - 1)) + 1)
        ]
        ways = sum(comb(samples, t) * w * (points - j) ** (samples - t) for t, w in enumerate(rare))
        words += (-1) ** (j + 1) * comb(points, j) * ways
    return Fraction(words, points**samples)


def enumerate_shortfall_probability(points: int, samples: int, copies: int) -> Fraction:
    words = product(range(points), repeat=samples)
    short = sum(min(map(word.count, range(points))) < copies for word in words)
    return Fraction(short, points**samples)


@kv.measurement
def compute_point_failure(points: int, samples: int, eta: Fraction) -> kv.Probability:
    """The chance that the vote at one given point fails, or that it gets no vote."""
    hit = Fraction(1, points)
    voted = (
        comb(samples, n) * hit**n * (1 - hit) ** (samples - n) * compute_vote_failure(n, eta)
        for n in range(1, samples + 1)
    )
    return Fraction(sum(voted, (1 - hit) ** samples))


def compute_vote_count(eta: Fraction, eps: Fraction, delta: Fraction) -> kv.Number:
    return kv.ratio(2 * kv.log(kv.ratio(4, eps * delta)), (1 - 2 * eta) ** 2)
