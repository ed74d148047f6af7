"""The union bound on opaque measurements of events. `expectation.py` proves it as a formula."""

from fractions import Fraction
from itertools import combinations_with_replacement, product, zip_longest
from typing import Annotated

from kmono_verify import (
    Exhaustive,
    FailsIfStrict,
    FailsWithout,
    Natural,
    NonNegative,
    Probability,
    Requires,
    Statement,
    at_least,
    at_most,
    by_effort,
    claim,
    given,
    measurement,
)

from .probability import FELLER

# For each outcome, whether the event happens. Repeating outcomes gives any rational measure.
Event = Annotated[tuple[bool, ...], Requires("on at least one outcome", bool)]
# Events on one space, whose size is that of the longest. A shorter one is padded with False.
Events = tuple[tuple[bool, ...], ...]


def every_event(outcomes: int) -> list[Event]:
    return list(product((False, True), repeat=outcomes))


def families(outcomes: int, most: int) -> list[Events]:
    events = every_event(outcomes)
    return [each for m in range(most + 1) for each in combinations_with_replacement(events, m)]


@measurement
def chance(event: Event) -> Probability:
    return Fraction(sum(event), len(event))


def _count_outcomes(events: Events) -> int:
    return max([1, *map(len, events)])


@measurement
def chance_of_any(events: Events) -> Probability:
    return Fraction(sum(map(any, zip_longest(*events))), _count_outcomes(events))


@measurement
def sum_of_chances(events: Events) -> NonNegative:
    return Fraction(sum(map(sum, events)), _count_outcomes(events))


@measurement
def greatest_chance(events: Events) -> Probability:
    return Fraction(max(map(sum, events), default=0), _count_outcomes(events))


@measurement
def event_count(events: Events) -> Natural:
    return len(events)


FAMILIES = by_effort(families(outcomes=3, most=3), families(outcomes=5, most=3))
BOOLE = f"Boole's inequality; {FELLER}"


@claim("classical/union-bound/events")
def union_bound(events: Events) -> Statement:
    r"""$P[A_1 \cup \dots \cup A_m] \le P[A_1] + \dots + P[A_m]$."""
    bound = sum_of_chances(events)
    return given().then(at_most(chance_of_any(events), bound), trivial=at_least(bound, 1))


union_bound.published_as(BOOLE).check(Exhaustive(events=FAMILIES), FailsIfStrict())


@claim("classical/union-bound/events/equal")
def uniform_union_bound(events: Events, m: NonNegative, p: NonNegative) -> Statement:
    r"""Of at most $m$ events, each of probability at most $p$, some one happens with probability
    at most $mp$."""
    return given(few=event_count(events) <= m, rare=greatest_chance(events) <= p).then(
        at_most(chance_of_any(events), m * p), trivial=m * p >= 1
    )


uniform_union_bound.published_as(BOOLE).check(
    Exhaustive(
        events=by_effort(families(outcomes=4, most=2), families(outcomes=5, most=3)),
        m=[1, 2, 3],
        p=[Fraction(1, 4), Fraction(1, 2)],
    ),
    FailsWithout("few"),
    FailsWithout("rare"),
)
