"""Theorem 4.6 and Lemma 4.4: the number of noisy examples that two constants already need."""

from collections.abc import Set
from fractions import Fraction
from math import comb
from typing import Any

import kmono_verify as kv

from ...common import QUARTER
from ..definitions import Point, Table, build_functions, build_uniform_measure, compute_clamped_log
from .constants import build_constant
from .noise import NoiseRate, compute_noisy_failure, is_learnable_with_noise
from .noise_laws import uniform_masses_sum_to_one
from .theorem_4_6_le_cam import complements_are_confused

RATES = [Fraction(1, 1000), Fraction(1, 10), QUARTER, Fraction(9, 20), Fraction(499, 1000)]
UNIT_VALUES = [Fraction(1, 10**6), Fraction(1, 3), Fraction(999, 1000)]


@kv.measurement
def compute_bayes_error(m: int, eta: Fraction) -> kv.Probability:
    """The Bayes error in telling the constant +1 from −1, given m labels flipped at rate `eta`."""
    flip, keep = eta.numerator, eta.denominator - eta.numerator
    overlap = sum(
        comb(m, j) * min(flip**j * keep ** (m - j), flip ** (m - j) * keep**j) for j in range(m + 1)
    )
    return Fraction(overlap, 2 * eta.denominator**m)


@kv.claim("black/theorem-4.6/bayes-error")
def the_bayes_error_is_large(
    m: kv.Natural, eta: NoiseRate, *, factor: kv.Number = QUARTER
) -> kv.Statement:
    r"""On one of the constants $\pm1$, any rule that names the target from $m$ noisy examples fails
    with probability at least $(1 - (1-2\eta)^2)^m/4$. This is Le Cam's bound: the two laws overlap
    by at least half the square of their Hellinger affinity."""
    return kv.at_least(compute_bayes_error(m, eta), factor * kv.power(1 - (1 - 2 * eta) ** 2, m))


the_bayes_error_is_large.check(
    kv.Exhaustive(m=kv.by_effort(range(25), range(120)), eta=RATES),
    kv.FailsWith(factor=Fraction(1, 2)),
)


@kv.claim("black/theorem-4.6/divergence")
def no_constant_is_enough(c: kv.Positive, u: kv.Positive, m: kv.NonNegative) -> kv.Statement:
    r"""Put $u = (1-2\eta)^{-2}$, $\varepsilon = 1/4$ and $\delta = e^{-u}$, so that
    $\varepsilon^{-2}(1-2\eta)^{-2} + \ln(1/\delta) = 17u$. For every $C$, once $u \ge 34C + 2$ and
    $m \le 17Cu$, the logarithm of the failure bound $(1 - 1/u)^m/4$ is above $\ln\delta$."""
    return kv.given(noisy=kv.at_least(u, 34 * c + 2), few=kv.at_most(m, 17 * c * u)).then(
        lambda: kv.greater_than(m * kv.log(1 - kv.ratio(1, u)) - kv.log(4), -u)
    )


def bound_logarithm(c: kv.Number, u: kv.Number, m: kv.Number) -> kv.Chain:
    step = kv.at_least(kv.log(1 - kv.ratio(1, u)), -kv.ratio(1, u - 1))
    return (
        kv.chain(m * kv.log(1 - kv.ratio(1, u)) - kv.log(4))
        .at_least(-kv.ratio(m, u - 1) - kv.log(4), by=step)
        .at_least(-34 * c - kv.log(4))
        .greater_than(-u)
    )


no_constant_is_enough.check(
    kv.Proof(bound_logarithm),
    kv.Exhaustive(c=[1, 1000], u=[2, 36, 34002], m=lambda c, u: [0, 17 * c * u, u**2]),
    kv.FailsWithout("noisy"),
    kv.FailsWithout("few"),
)


def compute_printed_factor(eps: Fraction, delta: Fraction, eta: Fraction) -> kv.Number:
    """The factor that Theorem 4.6 and Lemma 4.4 put before their powers."""
    return kv.ratio(1, (eps * (1 - 2 * eta)) ** 2) + compute_clamped_log(1 / delta)


def state_constants_are_concepts(points: Set[Point], concepts: Set[Table[Point]]) -> kv.Formula:
    return kv.all_of(
        kv.size_of(points) > 0,
        *(kv.is_member(build_constant(points, bit), concepts) for bit in (0, 1)),
    )


@kv.claim(
    "black/theorem-4.6/lower-bound", uses=[complements_are_confused, uniform_masses_sum_to_one]
)
def noise_bounds_the_confidence(
    points: Set[Point], concepts: Set[Table[Point]], eta: NoiseRate, delta: kv.Positive, m: Fraction
) -> kv.Statement:
    r"""A class with both constants cannot be learned to error $1/4$, except with probability
    $\delta < (4\eta(1-\eta))^m/4$, from at most $m$ examples at noise rate $\eta$."""
    return kv.given(
        constants=state_constants_are_concepts(points, concepts),
        confident=m * kv.log(4 * eta * (1 - eta)) - kv.log(4) > kv.log(delta),
    ).then(
        lambda: kv.logical_not(is_learnable_with_noise(points, concepts, eta, QUARTER, delta, m))
    )


def refute_learner(
    points: Any, concepts: Any, eta: Fraction, delta: Fraction, m: Fraction
) -> kv.Reasons:
    mu, rates, base = (
        build_uniform_measure(points),
        build_constant(points, eta),
        4 * eta * (1 - eta),
    )
    f, g = build_constant(points, 0), build_constant(points, 1)

    def compare_failures(s: int, learner: Any) -> kv.Reasons:
        return [
            *(
                compute_noisy_failure(learner, s, each, rates, mu, mu, QUARTER) <= delta
                for each in (f, g)
            ),
            complements_are_confused.at(mu, f, g, rates, eta, s, learner),
            kv.greater_than(kv.power(base, s), 4 * delta).because(
                base <= 1, kv.log(base) <= 0, s * kv.log(base) >= m * kv.log(base)
            ),
        ]

    return [
        uniform_masses_sum_to_one.at(points),
        *(kv.is_member(each, build_functions(points, 2)) for each in (f, g)),
        kv.assume_negation(),
        kv.obtain_witness(
            is_learnable_with_noise(points, concepts, eta, QUARTER, delta, m), compare_failures
        ),
    ]


ONE_POINT: dict[str, Any] = {
    "points": [frozenset({(0,)})],
    "concepts": lambda points: [frozenset(build_functions(points, 2))],
}
noise_bounds_the_confidence.check(
    kv.Proof(refute_learner),
    kv.Exhaustive(**ONE_POINT, eta=[QUARTER], delta=[Fraction(1, 10)], m=[1]),
)


@kv.claim(
    "black/theorem-4.6/printed-factor", uses=[noise_bounds_the_confidence, no_constant_is_enough]
)
def no_multiple_of_the_factor_suffices(
    points: Set[Point], concepts: Set[Table[Point]], c: kv.Positive, m: Fraction
) -> kv.Statement:
    r"""For every $C$ there are $\delta$ and $\eta$ at which $C$ times the printed factor is too few
    examples to learn a class with both constants to error $1/4$."""
    delta, eta = choose_noise(c)
    return kv.given(
        constants=state_constants_are_concepts(points, concepts),
        size=m == c * compute_printed_factor(QUARTER, delta, eta),
    ).then(
        lambda: kv.logical_not(is_learnable_with_noise(points, concepts, eta, QUARTER, delta, m))
    )


def choose_noise(c: kv.Number) -> tuple[Any, Any]:
    """δ = exp(−n²) and 1 − 2η = 1/n, for n = 34c + 2."""
    n = 34 * c + 2
    return kv.exp(-n * n), (1 - kv.ratio(1, n)) / 2


def cite_lower_bound(points: Any, concepts: Any, c: Fraction, m: Fraction) -> kv.Reasons:
    (delta, eta), u = choose_noise(c), (34 * c + 2) ** 2
    return [
        compute_clamped_log(1 / delta) == u,
        m == 17 * c * u,
        4 * eta * (1 - eta) == 1 - 1 / u,
        no_constant_is_enough.at(c, u, m),
        noise_bounds_the_confidence.at(points, concepts, eta, delta, m),
    ]


no_multiple_of_the_factor_suffices.check(
    kv.Proof(cite_lower_bound), kv.Exhaustive(**ONE_POINT, c=[1], m=[17 * 36**2])
)
