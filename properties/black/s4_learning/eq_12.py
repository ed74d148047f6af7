"""(12): samples from nearby measures are nearby."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...common import HALF, TENTH
from ..definitions import Measure, compute_sample_probability, is_probability_measure
from .noise import compute_total_variation


@kv.definition(notation=r"#1^{#2}")
def build_power_measure[X](mu: Measure[X], q: kv.Natural) -> Measure[Sequence[X]]:
    return kv.build_map(  # type: ignore[no-any-return]
        kv.CartesianPower(kv.domain_of(mu), q),
        lambda sample: compute_sample_probability(mu, sample),
    )


@kv.definition(notation=r"\Pr_{#1}[#2]")
def compute_event_probability[X](mu: Measure[X], event: Callable[[X], kv.Number]) -> kv.Number:
    """`event` gives its probability at each point, as it may toss coins."""
    return kv.sum_over(kv.domain_of(mu), lambda x: mu[x] * event(x))  # type: ignore[no-any-return]


def state_measures_on_one_set[X](mu: Measure[X], nu: Measure[X]) -> kv.Formula:
    return kv.all_of(
        is_probability_measure(mu), is_probability_measure(nu), kv.domain_of(mu) == kv.domain_of(nu)
    )


@kv.claim("black/eq-12")
def samples_are_close[X](
    mu: Measure[X],
    nu: Measure[X],
    q: kv.PositiveInt,
    event: Callable[[Sequence[X]], kv.Probability],
    gamma: kv.NonNegative,
    *,
    factor: kv.Number = 1,
) -> kv.Statement:
    r"""If $\|\mathcal D - \mathcal U\|_{TV} \le \gamma$, then $P_{\mathcal D^Q}[E] -
    P_{\mathcal U^Q}[E] \le \|\mathcal D^Q - \mathcal U^Q\|_{TV} \le \gamma Q$. The paper takes the
    uniform measure for $\mathcal U$."""
    mu_q, nu_q = build_power_measure(mu, q), build_power_measure(nu, q)
    return kv.given(
        measures=state_measures_on_one_set(mu, nu),
        close=lambda: compute_total_variation(mu, nu) <= gamma,
    ).then(
        lambda: (
            kv.chain(
                compute_event_probability(mu_q, event) - compute_event_probability(nu_q, event)
            )
            .at_most(compute_total_variation(mu_q, nu_q))
            .at_most(factor * gamma * q)
        ),
        trivial=lambda: gamma * q >= 1,
    )


@kv.claim("black/eq-12/events")
def variation_bounds_events[X](
    mu: Measure[X], nu: Measure[X], event: Callable[[X], kv.Number]
) -> kv.Statement:
    r"""$P_\mu[E] - P_\nu[E] \le \|\mu - \nu\|_{TV}$, also if $E$ tosses coins."""
    return kv.given(
        one_set=kv.domain_of(mu) == kv.domain_of(nu),
        event=kv.for_all(kv.domain_of(mu), lambda x: kv.all_of(event(x) >= 0, event(x) <= 1)),
    ).then(
        lambda: kv.at_most(
            compute_event_probability(mu, event) - compute_event_probability(nu, event),
            compute_total_variation(mu, nu),
        )
    )


@kv.claim("black/eq-12/products")
def variation_is_subadditive[X](
    mu: Measure[X], nu: Measure[X], q: kv.PositiveInt, *, factor: kv.Number = 1
) -> kv.Statement:
    r"""$\|\mu^Q - \nu^Q\|_{TV} \le Q\|\mu - \nu\|_{TV}$, which the paper quotes as well known."""
    return kv.given(measures=state_measures_on_one_set(mu, nu)).then(
        lambda: (
            compute_total_variation(build_power_measure(mu, q), build_power_measure(nu, q))
            <= factor * q * compute_total_variation(mu, nu)
        )
    )


def compare_masses(mu: Any, nu: Any, event: Any) -> kv.Reasons:
    points = kv.domain_of(mu)
    return (
        kv.chain(compute_event_probability(mu, event) - compute_event_probability(nu, event))
        .equals(
            kv.sum_over(points, lambda x: (mu[x] - nu[x]) * event(x)),
            by=kv.unfold_definitions(compute_event_probability),
        )
        .at_most(kv.sum_over(points, lambda x: kv.maximum(mu[x] - nu[x], 0)), by=kv.termwise())
        .equals(compute_total_variation(mu, nu))
    )


def cite_variation_bounds(mu: Any, nu: Any, q: int, event: Any) -> kv.Reasons:
    return [
        variation_bounds_events.at(build_power_measure(mu, q), build_power_measure(nu, q), event),
        variation_is_subadditive.at(mu, nu, q),
    ]


MEASURES_ON_TWO_POINTS = [(HALF, HALF), (Fraction(3, 5), Fraction(2, 5)), (0, 1)]

variation_bounds_events.check(
    kv.Proof(compare_masses),
    kv.Exhaustive(
        mu=MEASURES_ON_TWO_POINTS, nu=MEASURES_ON_TWO_POINTS[:1], event=[kv.CyclicFunction((1, 0))]
    ),
    kv.FailsIfStrict(),
)
variation_is_subadditive.published_as(
    "Levin, Peres and Wilmer, Markov Chains and Mixing Times"
).check(
    kv.Exhaustive(
        mu=MEASURES_ON_TWO_POINTS, nu=MEASURES_ON_TWO_POINTS, q=kv.by_effort([1, 2, 3], range(1, 9))
    ),
    kv.FailsWith(factor=Fraction(99, 100)),
)
samples_are_close.check(
    kv.Proof(cite_variation_bounds, uses=[variation_bounds_events, variation_is_subadditive]),
    kv.Exhaustive(
        mu=MEASURES_ON_TWO_POINTS,
        nu=MEASURES_ON_TWO_POINTS[:1],
        q=[1, 2, 3],
        event=[kv.CyclicFunction((1, 0)), kv.CyclicFunction((0, 1, HALF))],
        gamma=[0, TENTH, HALF],
    ),
    kv.FailsWith(factor=Fraction(99, 100)),
    kv.FailsWithout("close"),
)
