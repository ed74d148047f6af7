"""Le Cam's two-point method: no learner tells a function from its complement under heavy noise."""

from collections.abc import Callable, Sequence, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...common import HALF, QUARTER
from ..definitions import (
    Labels,
    Learner,
    Measure,
    Table,
    build_functions,
    compute_distance_under,
    compute_sample_probability,
    has_output_distribution,
    is_probability_measure,
)
from .noise import (
    NoiseRate,
    compute_label_probability,
    compute_noisy_failure,
    compute_noisy_probability,
)
from .noise_laws import get_bits, label_masses_sum_to_one, sample_masses_sum_to_one

type Weight[Y] = Callable[[Y], kv.Number]


@kv.claim("black/theorem-4.6/two-constants/outcome")
def one_outcome_costs_its_overlap(
    p: kv.NonNegative,
    q: kv.NonNegative,
    a: kv.NonNegative,
    b: kv.NonNegative,
    r: kv.NonNegative,
    t: kv.NonNegative,
) -> kv.Statement:
    r"""If $a + b \ge 1$ and $pq = r^2$, then $pa + qb \ge \min(p, q) \ge 2tr - t^2(p + q)$."""

    def bound(low: Any, high: Any) -> kv.Reasons:
        total = low + t * t * high
        return [
            p * a + q * b >= low,
            kv.chain(total**2)
            .at_least(4 * t * t * low * high, by=(low - t * t * high) ** 2 >= 0)
            .equals((2 * t * r) ** 2),
            total >= 2 * t * r,
        ]

    return kv.given(covered=a + b >= 1, affinity=p * q == r * r).then(
        kv.at_least(p * a + q * b, 2 * t * r - t * t * (p + q)).because(
            kv.cases(p <= q, bound(p, q), bound(q, p))
        )
    )


one_outcome_costs_its_overlap.check(
    kv.Proof(),
    kv.Exhaustive(p=[1], q=[4], a=[0, 1], b=[0], r=[2], t=[HALF / 2]),
    kv.FailsWithout("covered"),
)


@kv.claim("black/theorem-4.6/two-constants/overlap", uses=[one_outcome_costs_its_overlap])
def errors_exceed_the_affinity[Y](
    outcomes: Set[Y], p: Weight[Y], q: Weight[Y], a: Weight[Y], b: Weight[Y], r: kv.NonNegative
) -> kv.Statement:
    r"""Let $p$ and $q$ be distributions on $Y$ with $pq = r^2$ everywhere, and let $a, b \ge 0$
    have $a + b \ge 1$. Then $E_p[a] + E_q[b] \ge (r|Y|)^2/2$."""
    t = r * kv.size_of(outcomes) / 2
    return kv.given(
        distributions=[kv.sum_over(outcomes, p) == 1, kv.sum_over(outcomes, q) == 1],
        signs=kv.for_all(outcomes, lambda y: kv.all_of(p(y) >= 0, q(y) >= 0, a(y) >= 0, b(y) >= 0)),
        covered=kv.for_all(outcomes, lambda y: a(y) + b(y) >= 1),
        affinity=kv.for_all(outcomes, lambda y: p(y) * q(y) == r * r),
    ).then(
        kv.chain(kv.sum_over(outcomes, lambda y: p(y) * a(y) + q(y) * b(y)))
        .at_least(
            kv.sum_over(outcomes, lambda y: 2 * t * r - t * t * (p(y) + q(y))),
            by=kv.termwise(
                lambda y: one_outcome_costs_its_overlap.at(p(y), q(y), a(y), b(y), r, t)
            ),
        )
        .equals(2 * t * t)
    )


HALVES = [kv.CyclicFunction((HALF,))]
errors_exceed_the_affinity.check(
    kv.Proof(),
    kv.Exhaustive(
        outcomes=[frozenset({0, 1})], p=HALVES, q=HALVES, a=HALVES, b=HALVES, r=[HALF, 1]
    ),
    kv.FailsWithout("affinity"),
)


def state_complements[X](mu: Measure[X], f: Table[X], g: Table[X]) -> kv.Formula:
    points = kv.domain_of(mu)
    return kv.all_of(
        is_probability_measure(mu),
        kv.is_member(f, build_functions(points, 2)),
        kv.is_member(g, build_functions(points, 2)),
        kv.for_all(points, lambda x: f[x] + g[x] == 1),
    )


@kv.claim("black/theorem-4.6/two-constants/distances")
def distances_sum_to_one[X](mu: Measure[X], f: Table[X], g: Table[X], h: Table[X]) -> kv.Statement:
    """The distances from a hypothesis to a function and to its complement sum to 1."""
    return kv.given(
        complements=state_complements(mu, f, g),
        boolean=kv.is_member(h, build_functions(kv.domain_of(mu), 2)),
    ).then(lambda: compute_distance_under(mu, f, h) + compute_distance_under(mu, g, h) == 1)


def add_distances(mu: Any, f: Any, g: Any, h: Any) -> kv.Reasons:
    def count_mistakes(x: Any) -> Any:
        return kv.if_then_else(f[x] != h[x], mu[x], 0) + kv.if_then_else(g[x] != h[x], mu[x], 0)

    return (
        kv.chain(compute_distance_under(mu, f, h) + compute_distance_under(mu, g, h))
        .equals(
            kv.sum_over(kv.domain_of(mu), count_mistakes),
            by=kv.unfold_definitions(compute_distance_under),
        )
        .equals(
            kv.sum_over(kv.domain_of(mu), lambda x: mu[x]),
            by=kv.termwise(lambda x: [kv.is_member(each[x], get_bits()) for each in (f, g, h)]),
        )
        .equals(1)
    )


COMPLEMENTS: dict[str, Any] = {"mu": [(HALF, HALF)], "f": [(0, 1)], "g": [(1, 0)]}
distances_sum_to_one.check(
    kv.Proof(add_distances), kv.Exhaustive(**COMPLEMENTS, h=[(0, 0), (0, 1)])
)


@kv.claim("black/theorem-4.6/two-constants/affinity")
def label_weights_have_a_constant_product[X](
    f: Table[X],
    g: Table[X],
    mu: Measure[X],
    rates: Table[X],
    eta: NoiseRate,
    s: kv.Natural,
    sample: Sequence[X],
    labels: Labels,
) -> kv.Statement:
    r"""The probabilities of a labelling under $f$ and its complement multiply to
    $(\eta(1-\eta))^s$."""
    return kv.given(
        complements=state_complements(mu, f, g),
        noise=state_constant_rate(mu, rates, eta),
        sample=[
            kv.is_member(sample, kv.CartesianPower(kv.domain_of(mu), s)),
            kv.is_member(labels, kv.CartesianPower(get_bits(), s)),
        ],
    ).then(
        lambda: (
            compute_label_probability(f, rates, sample, labels)
            * compute_label_probability(g, rates, sample, labels)
            == kv.power(eta * (1 - eta), s)
        )
    )


def state_constant_rate[X](mu: Measure[X], rates: Table[X], eta: Fraction) -> kv.Formula:
    points = kv.domain_of(mu)
    return kv.all_of(kv.domain_of(rates) == points, kv.for_all(points, lambda x: rates[x] == eta))


def multiply_factors(
    f: Any, g: Any, mu: Any, rates: Any, eta: Fraction, s: int, sample: Any, labels: Any
) -> kv.Reasons:
    indices = kv.domain_of(sample)

    def get_factor(target: Any, i: int) -> Any:
        return kv.if_then_else(
            labels[i] == target[sample[i]], 1 - rates[sample[i]], rates[sample[i]]
        )

    def compare(i: int) -> kv.Reasons:
        x = sample[i]
        return [
            kv.is_member(x, kv.domain_of(mu)),
            rates[x] == eta,
            f[x] + g[x] == 1,
            kv.is_member(f[x], get_bits()),
            kv.is_member(labels[i], get_bits()),
            kv.iff(labels[i] == f[x], labels[i] != g[x]),
            kv.cases(labels[i] == f[x]),
        ]

    return [
        kv.size_of(indices) == s,
        kv.chain(
            compute_label_probability(f, rates, sample, labels)
            * compute_label_probability(g, rates, sample, labels)
        )
        .equals(
            kv.product_over(indices, lambda i: get_factor(f, i) * get_factor(g, i)),
            by=[
                kv.cite_axiom(
                    "product_combine",
                    S=indices,
                    f=lambda i: get_factor(f, i),
                    g=lambda i: get_factor(g, i),
                ),
                kv.unfold_definitions(compute_label_probability),
            ],
        )
        .equals(kv.product_over(indices, lambda i: eta * (1 - eta)), by=kv.termwise(compare))
        .equals(kv.power(eta * (1 - eta), s)),
    ]


NOISE: dict[str, Any] = {**COMPLEMENTS, "rates": [(QUARTER, QUARTER)], "eta": [QUARTER]}
label_weights_have_a_constant_product.check(
    kv.Proof(multiply_factors),
    kv.Exhaustive(**NOISE, s=[2], sample=[(0, 1)], labels=[(0, 1), (1, 1)]),
)


@kv.claim(
    "black/theorem-4.6/two-constants",
    uses=[
        errors_exceed_the_affinity,
        distances_sum_to_one,
        label_weights_have_a_constant_product,
        label_masses_sum_to_one,
        sample_masses_sum_to_one,
    ],
)
def complements_are_confused[X](
    mu: Measure[X],
    f: Table[X],
    g: Table[X],
    rates: Table[X],
    eta: NoiseRate,
    s: kv.Natural,
    learner: Learner[X],
    *,
    factor: kv.Number = HALF,
) -> kv.Statement:
    r"""On $s$ examples at noise rate $\eta$, a learner's probabilities of an error above $1/4$,
    on a function and on its complement, sum to at least $(4\eta(1-\eta))^s/2$."""
    return kv.given(
        complements=state_complements(mu, f, g),
        noise=state_constant_rate(mu, rates, eta),
        algorithm=lambda: has_output_distribution(learner, s, kv.domain_of(mu), 2),
    ).then(
        lambda: (
            compute_noisy_failure(learner, s, f, rates, mu, mu, QUARTER)
            + compute_noisy_failure(learner, s, g, rates, mu, mu, QUARTER)
            >= factor * kv.power(4 * eta * (1 - eta), s)
        )
    )


def average_over_samples(
    mu: Any, f: Any, g: Any, rates: Any, eta: Fraction, s: int, learner: Any
) -> kv.Reasons:
    points = kv.domain_of(mu)
    samples, labellings = kv.CartesianPower(points, s), kv.CartesianPower(get_bits(), s)
    hypotheses, r = build_functions(points, 2), kv.sqrt(kv.power(eta * (1 - eta), s))
    bound = kv.ratio(kv.power(4 * eta * (1 - eta), s), 2)

    def weigh_failure(target: Any, sample: Any, labels: Any, h: Any) -> Any:
        return kv.if_then_else(
            compute_distance_under(mu, target, h) > QUARTER, learner(sample, labels, h), 0
        )

    def get_failure(target: Any, sample: Any) -> Any:
        return lambda labels: kv.sum_over(
            hypotheses, lambda h: weigh_failure(target, sample, labels, h)
        )

    def get_weight(target: Any, sample: Any) -> Any:
        return lambda labels: compute_label_probability(target, rates, sample, labels)

    def sum_failures(sample: Any) -> Any:
        p, q, a, b = (get(each, sample) for get in (get_weight, get_failure) for each in (f, g))
        return kv.sum_over(labellings, lambda labels: p(labels) * a(labels) + q(labels) * b(labels))

    def bound_sample(sample: Any) -> kv.Formula:
        p, q, a, b = (get(each, sample) for get in (get_weight, get_failure) for each in (f, g))

        def cover(labels: Any) -> Any:
            return (
                kv.chain(a(labels) + b(labels))
                .equals(
                    kv.sum_over(
                        hypotheses,
                        lambda h: (
                            weigh_failure(f, sample, labels, h)
                            + weigh_failure(g, sample, labels, h)
                        ),
                    )
                )
                .at_least(
                    kv.sum_over(hypotheses, lambda h: learner(sample, labels, h)),
                    by=kv.termwise(lambda h: distances_sum_to_one.at(mu, f, g, h)),
                )
                .equals(
                    1,
                    by=kv.specialize_fact(
                        has_output_distribution(learner, s, points, 2), sample, labels
                    ),
                )
            )

        return kv.at_least(sum_failures(sample), bound).because(  # type: ignore[no-any-return]
            *(label_masses_sum_to_one.at(points, each, rates, s, sample) for each in (f, g)),
            kv.for_all(
                labellings, lambda labels: (a(labels) + b(labels) >= 1).because(cover(labels))
            ),
            kv.for_all(
                labellings,
                lambda labels: (p(labels) * q(labels) == r * r).because(
                    label_weights_have_a_constant_product.at(
                        f, g, mu, rates, eta, s, sample, labels
                    )
                ),
            ),
            errors_exceed_the_affinity.at(labellings, p, q, a, b, r),
        )

    half_affinity = kv.ratio(r * kv.size_of(labellings), 2)
    return [
        sample_masses_sum_to_one.at(mu, s),
        kv.size_of(labellings) == 2**s,
        kv.equal(2 * half_affinity * half_affinity, bound).because(
            r * r == kv.power(eta * (1 - eta), s), kv.rewrite_goal(kv.size_of(labellings) == 2**s)
        ),
        kv.for_all(samples, bound_sample),
        kv.chain(
            compute_noisy_failure(learner, s, f, rates, mu, mu, QUARTER)
            + compute_noisy_failure(learner, s, g, rates, mu, mu, QUARTER)
        )
        .equals(
            kv.sum_over(
                samples,
                lambda sample: compute_sample_probability(mu, sample) * sum_failures(sample),
            ),
            by=[
                kv.unfold_definitions(compute_noisy_failure, compute_noisy_probability),
                kv.rewrite_goal(kv.domain_of(f) == points),
                kv.rewrite_goal(kv.domain_of(g) == points),
            ],
        )
        .at_least(
            kv.sum_over(samples, lambda sample: bound * compute_sample_probability(mu, sample)),
            by=kv.termwise(
                lambda sample: [
                    compute_sample_probability(mu, sample) >= 0,
                    sum_failures(sample) >= bound,
                ]
            ),
        )
        .equals(
            bound,
            by=kv.cite_axiom(
                "sum_scale",
                S=samples,
                c=bound,
                f=lambda sample: compute_sample_probability(mu, sample),
            ),
        ),
    ]


complements_are_confused.check(
    kv.Proof(average_over_samples),
    kv.Exhaustive(**NOISE, s=[0, 1, 2], learner=[lambda sample, labels, h: HALF * (h[0] != h[1])]),
    kv.FailsWith(factor=Fraction(101, 100)),
)
