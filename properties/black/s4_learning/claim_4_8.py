"""Claim 4.8 and (11) to (13): a learner for the uniform measure also serves a nearby one.

The noise rate may depend on the point. That includes the printed case, and downsampling needs it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...common import HALF, TENTH
from ..definitions import (
    Labels,
    Learner,
    Measure,
    Table,
    build_uniform_measure,
    has_output_distribution,
    is_probability_measure,
)
from . import claim_4_8_proof as proof
from .eq_12 import samples_are_close
from .noise import (
    compute_noisy_failure,
    compute_noisy_probability,
    compute_total_variation,
)
from .noise_laws import state_noise, uniform_masses_sum_to_one


def state_noisy_setting[X](mu: Measure[X], f: Table[X], rates: Table[X]) -> kv.Formula:
    """`mu` is a probability measure, with a label and a noise rate at each of its points."""
    return kv.all_of(is_probability_measure(mu), state_noise(kv.domain_of(mu), f, rates))


def assume_uniform_learner[X](
    mu: Measure[X],
    f: Table[X],
    rates: Table[X],
    q: int,
    learner: Learner[X],
    eps: Fraction,
    delta: Fraction,
    gamma: Fraction,
) -> kv.Premises:
    uniform = build_uniform_measure(kv.domain_of(mu))
    return kv.given(
        setting=state_noisy_setting(mu, f, rates),
        close=lambda: compute_total_variation(mu, uniform) <= gamma,
        algorithm=lambda: has_output_distribution(learner, q, kv.domain_of(mu), 2),
        learns=lambda: compute_noisy_failure(learner, q, f, rates, uniform, uniform, eps) <= delta,
    )


@kv.claim("black/claim-4.8", uses=["black/eq-13"])
def learners_tolerate_nearby_measures[X](
    mu: Measure[X],
    f: Table[X],
    rates: Table[X],
    q: kv.PositiveInt,
    learner: Learner[X],
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    gamma: kv.NonNegative,
    *,
    factor: kv.Number = 1,
    slack: int = 1,
) -> kv.Statement:
    r"""Suppose that $Q$ noisy uniform examples give a learner error at most $\varepsilon$ with
    probability $1 - \delta$, and that $\|\mathcal D - \mathrm{unif}\|_{TV} \le \gamma$. Then $Q$
    noisy examples from $\mathcal D$ give it error at most $\varepsilon + \gamma$ under $\mathcal D$
    with probability at least $1 - (\delta + \gamma Q)$."""
    bound = delta + factor * gamma * q
    return assume_uniform_learner(mu, f, rates, q, learner, eps, delta, gamma).then(
        lambda: kv.at_most(
            compute_noisy_failure(learner, q, f, rates, mu, mu, eps + slack * gamma), bound
        ),
        trivial=lambda: bound >= 1,
    )


@kv.claim("black/eq-11")
def labels_do_not_matter[X](
    mu: Measure[X],
    f: Table[X],
    rates: Table[X],
    q: kv.PositiveInt,
    event: Callable[[Sequence[X], Labels], kv.Probability],
    *,
    sign: int = 1,
) -> kv.Statement:
    r"""The probability of an event $E$ under $EX^\eta(f, \mathcal D)^Q$, less that under
    $EX^\eta(f, \mathrm{unif})^Q$, is the same difference for $\mathcal D^Q$ and $\mathrm{unif}^Q$.
    There $E$ draws the labels itself."""

    def compute_gap(compute_probability: Callable[[Measure[X]], kv.Number]) -> kv.Number:
        return compute_probability(mu) - compute_probability(
            build_uniform_measure(kv.domain_of(mu))
        )

    average_labels = proof.build_label_average(f, rates, q, event)
    return kv.given(setting=state_noisy_setting(mu, f, rates)).then(
        lambda: kv.equal(
            compute_gap(lambda nu: compute_noisy_probability(f, rates, nu, q, event)),
            sign * compute_gap(lambda nu: proof.average_over_points(nu, q, average_labels)),
        )
    )


@kv.claim("black/eq-13", uses=[labels_do_not_matter, samples_are_close])
def failure_grows_little[X](
    mu: Measure[X],
    f: Table[X],
    rates: Table[X],
    q: kv.PositiveInt,
    learner: Learner[X],
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    gamma: kv.NonNegative,
    *,
    factor: kv.Number = 1,
) -> kv.Statement:
    r"""On examples from $\mathcal D$, the uniform error exceeds $\varepsilon$ at most as often as
    on uniform examples, plus $\gamma Q$, and so with probability at most $\delta + \gamma Q$."""
    uniform, loss = build_uniform_measure(kv.domain_of(mu)), factor * gamma * q
    return assume_uniform_learner(mu, f, rates, q, learner, eps, delta, gamma).then(
        lambda: (
            kv.chain(compute_noisy_failure(learner, q, f, rates, mu, uniform, eps))
            .at_most(compute_noisy_failure(learner, q, f, rates, uniform, uniform, eps) + loss)
            .at_most(delta + loss)
        ),
        trivial=lambda: delta + loss >= 1,
    )


@dataclass(frozen=True)
class LookupLearner:
    """The deterministic learner on 0, 1, … that outputs `outputs[i]` if its last point is i."""

    outputs: tuple[tuple[int, ...], ...]
    keeps_labels: bool = False  # whether the labels that it saw override that output

    def __call__(self, sample: Any, labels: Any, h: Any) -> int:
        seen = dict(zip(sample, labels, strict=True)) if self.keeps_labels else {}
        return int(
            all(h[x] == seen.get(x, value) for x, value in enumerate(self.outputs[sample[-1]]))
        )


def list_learners() -> list[LookupLearner]:
    return [
        LookupLearner(((1, 0), (0, 1))),
        LookupLearner(((1, 1), (1, 1))),
        LookupLearner(((1, 0), (1, 0)), keeps_labels=True),
    ]


def list_deltas(f: Any, rates: Any, q: int, learner: Any, eps: Fraction) -> list[Any]:
    """The learner's own probability of failure, and 1/100."""
    uniform = build_uniform_measure(kv.domain_of(f))
    failure = compute_noisy_failure(learner, q, f, rates, uniform, uniform, eps)
    return [delta for delta in (failure, Fraction(1, 100)) if 0 < delta < 1]


SETTINGS: dict[str, Any] = {
    "mu": [(Fraction(3, 5), Fraction(2, 5))],
    "f": [(0, 1)],
    "rates": [(Fraction(1, 5), Fraction(1, 5)), (Fraction(9, 10), 0)],
    "q": kv.by_effort([1, 2], [1, 2, 3, 4]),
}
LEARNER_CASES = kv.Exhaustive(
    **SETTINGS, learner=list_learners, eps=[HALF], delta=list_deltas, gamma=[TENTH, 0]
)


def cite_eq_13(
    mu: Any,
    f: Any,
    rates: Any,
    q: int,
    learner: Any,
    eps: Fraction,
    delta: Fraction,
    gamma: Fraction,
) -> kv.Reasons:
    return [
        proof.show_uniform_measure(mu),
        failure_grows_little.at(mu, f, rates, q, learner, eps, delta, gamma),
        proof.error_grows_little.at(
            mu, build_uniform_measure(kv.domain_of(mu)), f, rates, q, learner, eps, gamma
        ),
    ]


learners_tolerate_nearby_measures.check(
    kv.Proof(
        cite_eq_13, uses=[failure_grows_little, proof.error_grows_little, uniform_masses_sum_to_one]
    ),
    LEARNER_CASES,
    kv.FailsWith(factor=Fraction(99, 100)),
    kv.FailsWith(slack=0),
    kv.FailsWithout("learns"),
)
labels_do_not_matter.check(
    kv.Proof(
        proof.sum_over_labels_first, uses=[proof.labels_average_out, uniform_masses_sum_to_one]
    ),
    kv.Exhaustive(**SETTINGS, event=[kv.CyclicFunction((0, 1, HALF)), kv.CyclicFunction((1, 0))]),
    kv.FailsWith(sign=-1),
)
failure_grows_little.check(
    kv.Proof(
        proof.bound_failure_event, uses=[proof.noisy_events_are_close, uniform_masses_sum_to_one]
    ),
    LEARNER_CASES,
    kv.FailsWith(factor=Fraction(99, 100)),
    kv.FailsWithout("close"),
)
