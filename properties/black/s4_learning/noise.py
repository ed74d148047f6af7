"""Section 4.2: noisy examples, and learners that read them. The labels 0 and 1 stand for ∓1."""

from collections.abc import Callable, Sequence, Set
from fractions import Fraction
from typing import Annotated

import kmono_verify as kv

from ..definitions import (
    Labels,
    Learner,
    Measure,
    Point,
    Table,
    build_functions,
    build_uniform_measure,
    compute_distance_under,
    compute_sample_probability,
    has_output_distribution,
)
from ..s1_results.complexity import state_upper_bound

NoiseRate = Annotated[Fraction, kv.Range(above=0, below=Fraction(1, 2))]
type SampleEvent[X] = Callable[[Sequence[X], Labels], kv.Number]


@kv.definition(notation=r"\|#1 - #2\|_{TV}")
def compute_total_variation[X](mu: Measure[X], nu: Measure[X]) -> kv.Number:
    """For two probability measures on one set."""
    return kv.sum_over(kv.domain_of(mu), lambda x: kv.maximum(mu[x] - nu[x], 0))  # type: ignore[no-any-return]


@kv.definition
def compute_label_probability[X](
    f: Table[X], rates: Table[X], sample: Sequence[X], labels: Labels
) -> kv.Number:
    """The probability of `labels`, if the label at x differs from f(x) at the rate `rates[x]`."""
    return kv.product_over(  # type: ignore[no-any-return]
        kv.domain_of(sample),
        lambda i: kv.if_then_else(
            labels[i] == f[sample[i]], 1 - rates[sample[i]], rates[sample[i]]
        ),
    )


@kv.definition(notation=r"\Pr_{EX^{#2}(#1, #3)^{#4}}[#5]")
def compute_noisy_probability[X](
    f: Table[X], rates: Table[X], mu: Measure[X], s: kv.Natural, event: SampleEvent[X]
) -> kv.Number:
    """Over s noisy examples. `event` gives its probability on each labelled sample."""
    return kv.sum_over(  # type: ignore[no-any-return]
        kv.CartesianPower(kv.domain_of(mu), s),
        lambda sample: kv.sum_over(
            kv.CartesianPower(kv.IntegerInterval(0, 1), s),
            lambda labels: (
                compute_sample_probability(mu, sample)
                * compute_label_probability(f, rates, sample, labels)
                * event(sample, labels)
            ),
        ),
    )


@kv.definition(notation=r"\Pr_{h \sim #1^{#2}, EX^{#4}(#3, #5)}[d_{#6}(#3, h) > #7]")
def compute_noisy_failure[X](
    learner: Learner[X],
    s: kv.Natural,
    f: Table[X],
    rates: Table[X],
    source: Measure[X],
    metric: Measure[X],
    eps: kv.Number,
) -> kv.Number:
    """The probability that s noisy examples from `source` give an error above eps in `metric`."""
    return compute_noisy_probability(
        f,
        rates,
        source,
        s,
        lambda sample, labels: kv.sum_over(
            build_functions(kv.domain_of(f), 2),
            lambda h: kv.if_then_else(
                compute_distance_under(metric, f, h) > eps, learner(sample, labels, h), 0
            ),
        ),
    )


@kv.definition
def is_learnable_with_noise(
    points: Set[Point],
    concepts: Set[Table[Point]],
    eta: kv.Number,
    eps: kv.Number,
    delta: kv.Number,
    max_sample_size: kv.Number,
) -> kv.Formula:
    """Some learner has error at most eps on each concept, except with probability delta, from at
    most `max_sample_size` uniform examples with random classification noise eta."""
    uniform, rates = build_uniform_measure(points), kv.build_map(points, lambda x: eta)
    return state_upper_bound(
        max_sample_size,
        lambda s: kv.exists(
            Learner[Point],
            lambda learner: kv.all_of(
                has_output_distribution(learner, s, points, 2),
                kv.for_all(
                    build_functions(points, 2),
                    lambda f: kv.implies(
                        kv.is_member(f, concepts),
                        compute_noisy_failure(learner, s, f, rates, uniform, uniform, eps) <= delta,
                    ),
                ),
            ),
        ),
    )
