"""The weights of noisy samples form a probability measure."""

from collections.abc import Sequence, Set
from typing import Any

import kmono_verify as kv

from ...common import HALF
from ..definitions import (
    Measure,
    Table,
    build_functions,
    build_uniform_measure,
    compute_sample_probability,
    is_probability_measure,
)
from .noise import compute_label_probability


def get_bits() -> Set[int]:
    return kv.IntegerInterval(0, 1)


def state_noise[X](points: Set[X], f: Table[X], rates: Table[X]) -> kv.Formula:
    """Each of `points` has a label and a noise rate."""
    return kv.all_of(
        kv.is_member(f, build_functions(points, 2)),
        kv.domain_of(rates) == points,
        kv.for_all(points, lambda x: kv.all_of(rates[x] >= 0, rates[x] <= 1)),
    )


@kv.claim("black/claim-4.8/uniform-mass")
def uniform_masses_sum_to_one[X](points: Set[X]) -> kv.Statement:
    """The uniform measure on a set that is not empty is a probability measure on that set."""
    uniform = build_uniform_measure(points)
    return kv.given(not_empty=kv.size_of(points) > 0).then(
        lambda: [kv.domain_of(uniform) == points, is_probability_measure(uniform)]
    )


uniform_masses_sum_to_one.check(kv.Proof())


@kv.claim("black/claim-4.8/sample-mass")
def sample_masses_sum_to_one[X](mu: Measure[X], s: kv.Natural) -> kv.Statement:
    """The probabilities of the samples of s points are at least 0, and sum to 1."""
    samples = kv.CartesianPower(kv.domain_of(mu), s)
    return kv.given(measure=is_probability_measure(mu)).then(
        lambda: [
            kv.for_all(samples, lambda sample: compute_sample_probability(mu, sample) >= 0),
            kv.sum_over(samples, lambda sample: compute_sample_probability(mu, sample)) == 1,
        ]
    )


def factor_weights(s: int, values: Set[Any], weight: Any, get_factor: Any) -> kv.Reasons:
    """`weight` is the product over i of `get_factor(i, value)`, which sums to 1 over `values`."""
    indices, tuples = kv.IntegerInterval(0, s - 1), kv.CartesianPower(values, s)

    def multiply(t: Any) -> Any:
        return kv.product_over(indices, lambda i: get_factor(i, t[i]))

    def bound_below(t: Any) -> Any:
        return (multiply(t) >= 0).because(
            kv.cite_axiom(
                "product_monotone",
                S=indices,
                f=lambda i: get_factor(i, t[i]),
                g=lambda i: get_factor(i, t[i]),
            )
        )

    return [
        kv.for_all(tuples, lambda t: weight(t) == multiply(t)),
        kv.for_all(tuples, bound_below),
        kv.chain(kv.sum_over(tuples, weight))
        .equals(kv.sum_over(tuples, multiply), by=kv.termwise())
        .equals(
            kv.product_over(indices, lambda i: kv.sum_over(values, lambda u: get_factor(i, u))),
            by=kv.cite_axiom("product_of_sums", S=indices, U=values, F=get_factor),
        )
        .equals(kv.product_over(indices, lambda i: 1), by=kv.termwise())
        .equals(1),
    ]


sample_masses_sum_to_one.check(
    kv.Proof(
        lambda mu, s: factor_weights(
            s,
            kv.domain_of(mu),
            lambda sample: compute_sample_probability(mu, sample),
            lambda i, x: mu[x],
        )
    ),
    kv.Exhaustive(mu=[(HALF, HALF), (0, 1)], s=[0, 2]),
)


@kv.claim("black/claim-4.8/label-mass")
def label_masses_sum_to_one[X](
    points: Set[X], f: Table[X], rates: Table[X], s: kv.Natural, sample: Sequence[X]
) -> kv.Statement:
    """The probabilities of the labellings of a sample are at least 0, and sum to 1."""
    labellings = kv.CartesianPower(get_bits(), s)
    return kv.given(
        noise=state_noise(points, f, rates),
        sample=kv.is_member(sample, kv.CartesianPower(points, s)),
    ).then(
        lambda: [
            kv.for_all(
                labellings, lambda labels: compute_label_probability(f, rates, sample, labels) >= 0
            ),
            kv.sum_over(
                labellings, lambda labels: compute_label_probability(f, rates, sample, labels)
            )
            == 1,
        ]
    )


def factor_label_weights(f: Any, rates: Any, s: int, sample: Any) -> kv.Reasons:
    return factor_weights(
        s,
        get_bits(),
        lambda labels: compute_label_probability(f, rates, sample, labels),
        lambda i, label: kv.if_then_else(
            label == f[sample[i]], 1 - rates[sample[i]], rates[sample[i]]
        ),
    )


label_masses_sum_to_one.check(kv.Proof(factor_label_weights))
