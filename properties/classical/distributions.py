"""Random variables with finitely many values, and the measurements through which claims read them.

In a proof a `Distribution` is arbitrary, and each measurement of it is an unknown term.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from kmono_verify import InputError, NonNegative, Number, Probability, measurement

Value = int | Fraction


@dataclass(frozen=True)
class Distribution:
    """The law that takes `values[i]` with a probability proportional to `weights[i]`."""

    values: tuple[Value, ...]
    weights: tuple[int, ...]

    def __post_init__(self) -> None:
        if len(self.values) != len(self.weights) or min(self.weights, default=0) <= 0:
            raise InputError("a distribution needs at least one value, each of positive weight")

    @classmethod
    def of(cls, atoms: Iterable[tuple[Value, int]]) -> Distribution:
        """From pairs of a value and its weight. Equal values merge, and weights of 0 drop out."""
        merged: Counter[Value] = Counter()
        for value, weight in atoms:
            merged[value] += weight
        values = tuple(sorted(value for value in merged if merged[value]))
        return cls(values, tuple(merged[value] for value in values))

    @property
    def atoms(self) -> list[tuple[Value, int]]:
        return list(zip(self.values, self.weights, strict=True))

    def mean_of(self, function: Callable[[Value], Value]) -> Fraction:
        return Fraction(sum(function(v) * weight for v, weight in self.atoms), sum(self.weights))

    def chance_of(self, event: Callable[[Value], object]) -> Fraction:
        return self.mean_of(lambda value: bool(event(value)))


def distributions(values: Sequence[Value], weights: Sequence[int]) -> list[Distribution]:
    """Every law that gives each of the values one of the weights."""
    choices = filter(any, product(weights, repeat=len(values)))
    return [Distribution.of(zip(values, choice, strict=True)) for choice in choices]


@measurement
def expectation(x: Distribution) -> Fraction:
    return x.mean_of(lambda value: value)


@measurement
def variance(x: Distribution) -> NonNegative:
    mean = expectation(x)
    return x.mean_of(lambda value: (value - mean) ** 2)


@measurement
def least(x: Distribution) -> Value:
    return min(x.values)


@measurement
def greatest(x: Distribution) -> Value:
    return max(x.values)


@measurement
def chance_above(x: Distribution, t: Number) -> Probability:
    return x.chance_of(lambda value: value > t)


@measurement
def chance_at_least(x: Distribution, t: Number) -> Probability:
    return x.chance_of(lambda value: value >= t)


@measurement
def chance_below(x: Distribution, t: Number) -> Probability:
    return x.chance_of(lambda value: value < t)


@measurement
def chance_at_most(x: Distribution, t: Number) -> Probability:
    return x.chance_of(lambda value: value <= t)


@measurement
def chance_away(x: Distribution, centre: Number, t: Number) -> Probability:
    """P[|X - centre| ≥ t]."""
    return x.chance_of(lambda value: value >= centre + t or value <= centre - t)


@measurement
def reflected(x: Distribution, c: Value) -> Distribution:
    """The law of c - X."""
    return Distribution.of((c - value, weight) for value, weight in x.atoms)


@measurement
def success_rate(n: int, p: Value) -> Distribution:
    """The law of B/n, where B counts the successes in n independent trials of probability p."""
    hit, miss = p.numerator, p.denominator - p.numerator
    atoms, ways = [], 1
    for k in range(n + 1):
        atoms.append((Fraction(k, n), ways * hit**k * miss ** (n - k)))
        ways = ways * (n - k) // (k + 1)
    return Distribution.of(atoms)
