"""(21) and (22): the probability of failure, split on whether every point has enough labels."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

import kmono_verify as kv

from ..definitions import Measure, is_probability_measure

type Event[X] = Callable[[X], bool]


def compute_mass[X](mu: Measure[X], event: Callable[[X], Any]) -> Any:
    return kv.sum_over(kv.domain_of(mu), lambda x: kv.if_then_else(event(x), mu[x], 0))


def compute_conditional[X](mu: Measure[X], event: Event[X], condition: Callable[[X], Any]) -> Any:
    return kv.ratio(
        compute_mass(mu, lambda x: kv.all_of(event(x), condition(x))), compute_mass(mu, condition)
    )


def negate_event[X](event: Event[X]) -> Callable[[X], Any]:
    return lambda x: kv.logical_not(event(x))


def split_failure[X](mu: Measure[X], failure: Event[X], enough: Event[X]) -> list[Any]:
    """The two terms on the right of (21)."""
    return [
        compute_conditional(mu, failure, side) * compute_mass(mu, side)
        for side in (enough, negate_event(enough))
    ]


def state_both_sides_occur[X](mu: Measure[X], enough: Event[X]) -> kv.Formula:
    return kv.all_of(
        is_probability_measure(mu),
        compute_mass(mu, enough) > 0,
        compute_mass(mu, negate_event(enough)) > 0,
    )


@kv.claim("black/eq-21")
def failure_splits[X](
    mu: Measure[X], failure: Event[X], enough: Event[X], *, factor: kv.Number = 1
) -> kv.Statement:
    r"""$P[F] = P[F \mid \mathcal E]P[\mathcal E] + P[F \mid \neg\mathcal E]P[\neg\mathcal E]$,
    where both conditional probabilities are defined."""

    def conclude() -> kv.Conclusion:
        inside, outside = split_failure(mu, failure, enough)
        return kv.equal(compute_mass(mu, failure), inside + factor * outside)

    return kv.given(defined=state_both_sides_occur(mu, enough)).then(conclude)


@kv.claim("black/eq-22", uses=[failure_splits, "black/eq-20", "black/claim-B.3"])
def failure_is_rare[X](
    mu: Measure[X], failure: Event[X], enough: Event[X], delta: kv.OpenUnit
) -> kv.Statement:
    r"""The right side of (21) is at most $P[F \mid \mathcal E] + P[\neg\mathcal E]$, which is at
    most $\delta$ if each term is at most $\delta/2$."""
    short = compute_mass(mu, negate_event(enough))
    return kv.given(
        defined=state_both_sides_occur(mu, enough),
        eq_20=lambda: 2 * compute_conditional(mu, failure, enough) <= delta,
        claim_b3=2 * short <= delta,
    ).then(
        lambda: (
            kv.chain(sum(split_failure(mu, failure, enough)))
            .at_most(compute_conditional(mu, failure, enough) + short)
            .at_most(delta)
        )
    )


def derive_split(mu: Any, failure: Any, enough: Any) -> kv.Reasons:
    def compute_summand(x: Any) -> Any:
        return sum(
            kv.if_then_else(kv.all_of(failure(x), side(x)), mu[x], 0)
            for side in (enough, negate_event(enough))
        )

    return kv.equal(
        compute_mass(mu, failure), kv.sum_over(kv.domain_of(mu), compute_summand)
    ).because(kv.termwise())


def derive_mass_bounds(mu: Any, failure: Any, enough: Any) -> kv.Reasons:
    def bound_mass(smaller: Any, larger: Any) -> kv.Reasons:
        return kv.at_most(smaller, larger).because(kv.termwise())  # type: ignore[no-any-return]

    short = negate_event(enough)
    return [
        kv.unfold_definitions(is_probability_measure),
        bound_mass(compute_mass(mu, enough), kv.sum_over(kv.domain_of(mu), lambda x: mu[x])),
        bound_mass(
            compute_mass(mu, lambda x: kv.all_of(failure(x), short(x))), compute_mass(mu, short)
        ),
        compute_mass(mu, lambda x: kv.all_of(failure(x), enough(x))) >= 0,
    ]


EVENTS = [kv.CyclicFunction(values) for values in product((False, True), repeat=3)]
EVENT_AXES: dict[str, Any] = {
    "mu": [(Fraction(1, 7), Fraction(2, 7), Fraction(4, 7))],
    "failure": EVENTS,
    "enough": EVENTS,
}

failure_splits.check(
    kv.Proof(derive_split), kv.Exhaustive(**EVENT_AXES), kv.FailsWith(factor=Fraction(99, 100))
)
failure_is_rare.check(
    kv.Proof(derive_mass_bounds),
    kv.Exhaustive(**EVENT_AXES, delta=[Fraction(2, 7), Fraction(9, 10)]),
    kv.FailsWithout("eq_20"),
    kv.FailsWithout("claim_b3"),
)
