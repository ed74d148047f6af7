"""The proofs of Claim 4.8, (11) and (13), for any two measures on one set."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...common import HALF, QUARTER
from ..definitions import (
    Learner,
    Measure,
    Table,
    build_functions,
    build_uniform_measure,
    compute_distance_under,
    compute_sample_probability,
    has_output_distribution,
    is_probability_measure,
)
from .eq_12 import (
    build_power_measure,
    compute_event_probability,
    state_measures_on_one_set,
    variation_bounds_events,
    variation_is_subadditive,
)
from .noise import (
    SampleEvent,
    compute_label_probability,
    compute_noisy_failure,
    compute_noisy_probability,
    compute_total_variation,
)
from .noise_laws import (
    get_bits,
    label_masses_sum_to_one,
    sample_masses_sum_to_one,
    state_noise,
    uniform_masses_sum_to_one,
)
from .quantifiers import for_all_of

CASE: dict[str, Any] = {
    "mu": [(QUARTER, 3 * QUARTER)],
    "f": [(0, 1)],
    "rates": [(QUARTER, 0)],
    "q": [1],
}
EVENTS = [kv.CyclicFunction((0, 1, HALF))]


def build_label_average[X](
    f: Table[X], rates: Table[X], q: int, event: Any
) -> Callable[[Sequence[X]], Any]:
    """The probability of `event` over the labels, as a function of the points."""
    return lambda sample: kv.sum_over(
        kv.CartesianPower(get_bits(), q),
        lambda labels: compute_label_probability(f, rates, sample, labels) * event(sample, labels),
    )


def average_over_points[X](mu: Measure[X], q: int, value: Callable[[Sequence[X]], Any]) -> Any:
    return kv.sum_over(
        kv.CartesianPower(kv.domain_of(mu), q),
        lambda sample: compute_sample_probability(mu, sample) * value(sample),
    )


def build_failure_event(learner: Any, f: Any, metric: Any, eps: Fraction) -> Any:
    return lambda sample, labels: kv.sum_over(
        build_functions(kv.domain_of(f), 2),
        lambda h: kv.if_then_else(
            compute_distance_under(metric, f, h) > eps, learner(sample, labels, h), 0
        ),
    )


def show_uniform_measure(mu: Any) -> kv.Reasons:
    points = kv.domain_of(mu)
    return [
        kv.greater_than(kv.size_of(points), 0).because(
            kv.assume_negation(),
            kv.equal(kv.sum_over(points, lambda x: mu[x]), 0).because(kv.termwise()),
            kv.unfold_definitions(is_probability_measure),
        ),
        uniform_masses_sum_to_one.at(points),
    ]


@kv.claim("black/eq-11/one-measure")
def labels_average_out[X](
    mu: Measure[X], f: Table[X], rates: Table[X], q: kv.Natural, event: SampleEvent[X]
) -> kv.Statement:
    """The probability of an event on noisy examples is the mean, over the points, of its
    probability over the labels."""
    return kv.given(noise=state_noise(kv.domain_of(mu), f, rates)).then(
        lambda: (
            compute_noisy_probability(f, rates, mu, q, event)
            == average_over_points(mu, q, build_label_average(f, rates, q, event))
        )
    )


labels_average_out.check(
    kv.Proof(lambda: kv.unfold_definitions(compute_noisy_probability)),
    kv.Exhaustive(**CASE, event=EVENTS),
)


def sum_over_labels_first(mu: Any, f: Any, rates: Any, q: int, event: Any) -> kv.Reasons:
    uniform = build_uniform_measure(kv.domain_of(mu))
    return [
        show_uniform_measure(mu),
        *(labels_average_out.at(each, f, rates, q, event) for each in (mu, uniform)),
    ]


@kv.claim(
    "black/eq-13/events",
    uses=[
        labels_average_out,
        label_masses_sum_to_one,
        variation_bounds_events,
        variation_is_subadditive,
    ],
)
def noisy_events_are_close[X](
    mu: Measure[X],
    nu: Measure[X],
    f: Table[X],
    rates: Table[X],
    q: kv.PositiveInt,
    event: SampleEvent[X],
) -> kv.Statement:
    r"""On $Q$ noisy examples from $\mu$ and from $\nu$, the probabilities of an event differ by at
    most $Q\|\mu - \nu\|_{TV}$."""
    return kv.given(
        measures=state_measures_on_one_set(mu, nu),
        noise=state_noise(kv.domain_of(mu), f, rates),
        event=state_event(mu, q, event),
    ).then(
        lambda: (
            compute_noisy_probability(f, rates, mu, q, event)
            - compute_noisy_probability(f, rates, nu, q, event)
            <= q * compute_total_variation(mu, nu)
        )
    )


def state_event(
    mu: Any, q: int, event: Any, get_reasons: Any = lambda sample, labels: ()
) -> kv.Formula:
    """`event` is between 0 and 1 on every labelled sample."""
    return for_all_of(
        sample=kv.CartesianPower(kv.domain_of(mu), q), labels=kv.CartesianPower(get_bits(), q)
    )(
        lambda sample, labels: kv.all_of(
            event(sample, labels) >= 0, event(sample, labels) <= 1
        ).because(*get_reasons(sample, labels))
    )


def bound_label_average(mu: Any, nu: Any, f: Any, rates: Any, q: int, event: Any) -> kv.Reasons:
    points, average = kv.domain_of(mu), build_label_average(f, rates, q, event)

    def bound_average(sample: Any) -> kv.Formula:
        total = kv.sum_over(
            kv.CartesianPower(get_bits(), q),
            lambda labels: compute_label_probability(f, rates, sample, labels),
        )
        return kv.all_of(average(sample) >= 0, average(sample) <= 1).because(
            label_masses_sum_to_one.at(points, f, rates, q, sample),
            kv.at_least(average(sample), 0).because(kv.termwise()),
            kv.at_most(average(sample), total).because(kv.termwise()),
        )

    return [
        kv.for_all(kv.CartesianPower(points, q), bound_average),
        *(labels_average_out.at(each, f, rates, q, event) for each in (mu, nu)),
        *(
            kv.equal(
                compute_event_probability(build_power_measure(each, q), average),
                average_over_points(each, q, average),
            ).because(kv.unfold_definitions(compute_event_probability, build_power_measure))
            for each in (mu, nu)
        ),
        variation_bounds_events.at(build_power_measure(mu, q), build_power_measure(nu, q), average),
        variation_is_subadditive.at(mu, nu, q),
    ]


noisy_events_are_close.check(
    kv.Proof(bound_label_average), kv.Exhaustive(**CASE, nu=[(HALF, HALF)], event=EVENTS)
)


def bound_failure_event(
    mu: Any, f: Any, rates: Any, q: int, learner: Any, eps: Fraction
) -> kv.Reasons:
    points = kv.domain_of(mu)
    uniform = build_uniform_measure(points)
    event = build_failure_event(learner, f, uniform, eps)

    def compare_with_total(sample: Any, labels: Any) -> kv.Reasons:
        total = kv.sum_over(
            build_functions(kv.domain_of(f), 2), lambda h: learner(sample, labels, h)
        )
        return [
            kv.at_most(event(sample, labels), total).because(kv.termwise()),
            kv.specialize_fact(has_output_distribution(learner, q, points, 2), sample, labels),
        ]

    return [
        show_uniform_measure(mu),
        kv.domain_of(f) == points,
        state_event(mu, q, event, compare_with_total),
        noisy_events_are_close.at(mu, uniform, f, rates, q, event),
        *(
            kv.equal(
                compute_noisy_failure(learner, q, f, rates, each, uniform, eps),
                compute_noisy_probability(f, rates, each, q, event),
            ).because(kv.unfold_definitions(compute_noisy_failure))
            for each in (mu, uniform)
        ),
    ]


@kv.claim(
    "black/claim-4.8/error",
    uses=[variation_bounds_events, label_masses_sum_to_one, sample_masses_sum_to_one],
)
def error_grows_little[X](
    mu: Measure[X],
    nu: Measure[X],
    f: Table[X],
    rates: Table[X],
    q: kv.PositiveInt,
    learner: Learner[X],
    eps: kv.OpenUnit,
    gamma: kv.NonNegative,
) -> kv.Statement:
    r"""If $\|\mu - \nu\|_{TV} \le \gamma$, an error above $\varepsilon + \gamma$ under $\mu$ is no
    more probable than an error above $\varepsilon$ under $\nu$."""
    return kv.given(
        measures=state_measures_on_one_set(mu, nu),
        noise=state_noise(kv.domain_of(mu), f, rates),
        close=lambda: compute_total_variation(mu, nu) <= gamma,
    ).then(
        lambda: (
            compute_noisy_failure(learner, q, f, rates, mu, mu, eps + gamma)
            <= compute_noisy_failure(learner, q, f, rates, mu, nu, eps)
        )
    )


def compare_failure_events(
    mu: Any, nu: Any, f: Any, rates: Any, q: int, learner: Any, eps: Fraction, gamma: Fraction
) -> kv.Reasons:
    points = kv.domain_of(mu)
    rarer, commoner = (
        build_failure_event(learner, f, mu, eps + gamma),
        build_failure_event(learner, f, nu, eps),
    )

    def compare_distances(h: Any) -> kv.Formula:
        def differs(x: Any) -> Any:
            return kv.if_then_else(f[x] != h[x], 1, 0)

        return kv.at_most(
            compute_distance_under(mu, f, h), compute_distance_under(nu, f, h) + gamma
        ).because(
            *(
                kv.equal(
                    compute_distance_under(each, f, h), compute_event_probability(each, differs)
                ).because(
                    kv.unfold_definitions(compute_distance_under, compute_event_probability),
                    kv.termwise(lambda x: kv.cases(f[x] != h[x])),
                )
                for each in (mu, nu)
            ),
            variation_bounds_events.at(mu, nu, differs),
        )

    def compare_sample(sample: Any) -> kv.Reasons:
        def compare_labels(labels: Any) -> kv.Reasons:
            return [
                compute_sample_probability(mu, sample)
                * compute_label_probability(f, rates, sample, labels)
                >= 0,
                kv.at_most(rarer(sample, labels), commoner(sample, labels)).because(kv.termwise()),
            ]

        return [
            compute_sample_probability(mu, sample) >= 0,
            label_masses_sum_to_one.at(points, f, rates, q, sample),
            kv.termwise(compare_labels),
        ]

    return [
        sample_masses_sum_to_one.at(mu, q),
        kv.for_all(build_functions(kv.domain_of(f), 2), compare_distances),
        kv.unfold_definitions(compute_noisy_failure, compute_noisy_probability),
        kv.termwise(compare_sample),
    ]


error_grows_little.check(
    kv.Proof(compare_failure_events),
    kv.Exhaustive(
        **CASE,
        nu=[(HALF, HALF)],
        learner=[kv.CyclicFunction((QUARTER,))],
        eps=[HALF],
        gamma=[0, QUARTER],
    ),
    kv.FailsWithout("close"),
)
