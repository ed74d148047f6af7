"""Probabilities that can only be sampled, and the exact binomial test of a bound on one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

lazy from flint import arb, ctx
lazy from scipy.special import betainc, betaincinv

from kmono_verify.language.expressions import Number
from kmono_verify.language.numbers import enclose
from kmono_verify.language.printing import describe
from kmono_verify.language.tracing import get_trace, refuse
from kmono_verify.logic.errors import UndecidableError

SUITE_FALSE_ALARM = Fraction(1, 10**6)
MAX_TESTS = 10_000
# A fixed share, so that a claim's verdict does not depend on which others run beside it.
TEST_FALSE_ALARM = SUITE_FALSE_ALARM / MAX_TESTS
POWER = 0.95
_PRECISIONS = (128, 512, 2048, 16384)

Generator = Any  # numpy.random.Generator


@dataclass(frozen=True)
class Chance:
    event: str
    count: Callable[[Generator, int], int]


def probability(
    event: str,
    trial: Callable[[Generator], object] | None = None,
    *,
    count: Callable[[Generator, int], int] | None = None,
) -> Chance:
    """The probability of an event, for `at_most` or `at_least` and `MonteCarlo` evidence.

    Give either `trial(rng)`, which says whether the event happened once, or `count(rng, n)`,
    which says in how many of n independent trials it did.
    """
    if get_trace() is not None:
        refuse("a probability() is sampled by Python code; probability_over has a formula")
    if trial is not None and count is None:
        return Chance(event, lambda rng, trials: sum(bool(trial(rng)) for _ in range(trials)))
    if count is not None and trial is None:
        return Chance(event, count)
    raise TypeError("probability() takes exactly one of trial and count")


@dataclass(frozen=True)
class ChanceBound:
    chance: Chance
    bound: Number
    upper: bool

    def __str__(self) -> str:
        return f"P[{self.chance.event}] {'≤' if self.upper else '≥'} {describe(self.bound)}"

    def __bool__(self) -> bool:
        raise TypeError("a bound on a probability() can only be a conclusion, under MonteCarlo")

    @property
    def allowed_rate(self) -> Number:
        """How often a trial may go against the bound."""
        return self.bound if self.upper else 1 - self.bound

    def compute_rate_limit(self) -> Any:
        """An exact ball at or above `allowed_rate`, so a count that refutes it refutes the bound.

        Where precision allows, both it and its distance from 1 are accurate to 64 bits.
        """
        for precision in _PRECISIONS:
            with ctx.workprec(precision):
                rate = enclose(self.allowed_rate)
                limit = rate.upper()
                if min(rate.rel_accuracy_bits(), (1 - rate).rel_accuracy_bits()) >= 64:
                    break
        else:
            with suppress(UndecidableError):
                if self.allowed_rate == 0:
                    return arb(0)
        if not rate.is_finite():
            raise UndecidableError(f"{self}: the allowed rate has no finite enclosure")
        return limit

    def sample(self, rng: Generator, trials: int) -> BinomialTest:
        count = self.chance.count(rng, trials)
        if not 0 <= count <= trials or count != int(count):  # a frequency would round to 0
            raise ValueError(f"{count} of {trials} trials is not a possible count")
        return BinomialTest(self, trials, int(count))


@dataclass(frozen=True)
class BinomialTest:
    """True unless the count is too unlikely under the bound."""

    claimed: ChanceBound
    trials: int
    count: int

    def __str__(self) -> str:
        return f"{self.claimed}: seen in {self.count:,} of {self.trials:,} trials"

    def __bool__(self) -> bool:
        p_value = self.p_value()
        if not p_value.is_finite():
            raise UndecidableError(f"{self}, and the p-value is not finite")
        return not p_value < enclose(TEST_FALSE_ALARM)

    @property
    def adverse(self) -> int:
        return self.count if self.claimed.upper else self.trials - self.count

    def p_value(self) -> Any:
        """A ball whose upper end bounds the chance of so many adverse trials, if the bound held."""
        n, seen = self.trials, self.adverse
        with ctx.workprec(128):
            rate = self.claimed.compute_rate_limit()
            if rate < 0:
                return arb(0)
            if not n * rate < seen:
                return arb(1)
            term = arb.bin_uiui(n, seen) * rate**seen * (1 - rate) ** (n - seen)
            tail = term
            for count in range(seen, n):
                term *= rate * (n - count) / ((1 - rate) * (count + 1))
                if term * n * 2**60 < tail:  # terms fall from here on, and fewer than n remain
                    return tail + term * n
                tail += term
            return tail

    def detectable(self) -> float | None:
        """The least violation that this test catches 19 times in 20; None if it catches none."""
        n, rate = self.trials, max(0.0, float(self.claimed.compute_rate_limit()))
        low, high = 1, n + 1
        while low < high:  # the least count that is rejected
            middle = (low + high) // 2
            if betainc(middle, n - middle + 1, rate) < TEST_FALSE_ALARM:
                high = middle
            else:
                low = middle + 1
        return None if low > n else float(betaincinv(low, n - low + 1, POWER)) - rate
