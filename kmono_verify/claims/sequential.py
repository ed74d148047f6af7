"""Wald's sequential probability ratio test of a bound on a probability.

Let L be the likelihood of the trials so far at the rate `alternative`, over that at the allowed
rate. If the bound holds, L is a supermartingale, so by Ville's inequality it ever reaches 1/α with
chance at most α. At the alternative or above 1/L is one, so L ever falls to β with chance at most
β. The trials stop at whichever comes first, and neither figure is an approximation.
"""

import math
from dataclasses import dataclass
from typing import Any

lazy from flint import arb, ctx

from kmono_verify.language.chance import (
    POWER,
    TEST_FALSE_ALARM,
    BinomialTest,
    ChanceBound,
    Generator,
)
from kmono_verify.logic.errors import UndecidableError

MAX_TRIALS = 10**6
_ALTERNATIVE_TO_NEVER = 0.05


class BrokenTrial(Exception):
    """Raised by a trial that refutes the claim by itself, at any allowed rate. It says why."""


@dataclass(frozen=True)
class SequentialTest(BinomialTest):
    broken: str | None = None

    def __str__(self) -> str:
        if self.broken is not None:
            return f"{self.claimed}: in trial {self.trials:,}, {self.broken}"
        return super().__str__()

    def p_value(self) -> Any:
        """1/L as a ball. It is valid whatever the rule by which the trials were stopped."""
        with ctx.workprec(128):
            rate, gap = _compute_rate_and_gap(self.claimed)
            if self.broken is not None or self.claimed.compute_rate_limit() < 0:
                return arb(0)
            adverse_ratio, favourable_ratio = rate / (rate + gap), 1 / (1 - gap / (1 - rate))
            return adverse_ratio**self.adverse * favourable_ratio ** (self.trials - self.adverse)

    def detectable(self) -> float:
        return float(_compute_rate_and_gap(self.claimed)[1])


def _compute_rate_and_gap(bound: ChanceBound) -> tuple[Any, Any]:
    """The allowed rate, and how far the alternative is above it, as exact balls.

    The alternative is twice the rate, but at most halfway to 1.
    """
    rate = bound.compute_rate_limit()
    if rate <= 0:
        return arb(0), arb(_ALTERNATIVE_TO_NEVER)
    if rate >= 1:
        raise UndecidableError(f"{bound}: the allowed rate has no enclosure below 1")
    with ctx.workprec(64):
        return rate, min(rate.mid(), ((1 - rate) / 2).mid())


def sample_sequentially(bound: ChanceBound, rng: Generator) -> SequentialTest:
    """Raises `UndecidableError` if `MAX_TRIALS` trials neither pass nor refute the bound."""
    rate, gap = _compute_rate_and_gap(bound)
    with ctx.workprec(128):
        up = math.log1p(float(gap / rate)) if rate > 0 else math.inf
        down = math.log1p(-float(gap / (1 - rate)))
    passing, failing = math.log(1 - POWER), -math.log(TEST_FALSE_ALARM)
    trials, count, log_ratio = 0, 0, 0.0
    while log_ratio > passing:
        if trials == MAX_TRIALS:
            raise UndecidableError(
                f"{SequentialTest(bound, trials, count)}; the allowed rate is too near 0 or 1 "
                f"for a sequential test to end within MAX_TRIALS = {MAX_TRIALS:,}"
            )
        trials += 1
        try:
            trial = bound.sample(rng, 1)
        except BrokenTrial as reason:
            return SequentialTest(bound, trials, count, str(reason))
        count += trial.count
        log_ratio += up if trial.adverse else down
        # Floats only say when to look; a rejection is decided in ball arithmetic.
        if log_ratio >= failing and not SequentialTest(bound, trials, count):
            break
    return SequentialTest(bound, trials, count)
