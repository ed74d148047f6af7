"""Theorem 4.6: the Low-Degree Algorithm, with classification noise."""

from collections.abc import Set
from fractions import Fraction
from functools import partial
from typing import Any

import kmono_verify as kv
from kmono_verify import algorithms
from kmono_verify.objects import SignFunction, weight_above

from ...classical.cube import get_subsets
from ...common import QUARTER
from ..appendix.eq_16 import few_sets_at_every_degree
from ..appendix.theorem_4_6_queries import accurate_answers_suffice
from ..appendix.theorem_a_1 import compute_query_sample_size
from ..appendix.theorem_a_1_runs import noisy_examples_answer_queries
from ..definitions import (
    Delta,
    Point,
    Table,
    build_cube,
    build_functions,
)
from .constants import build_constant
from .noise import NoiseRate, is_learnable_with_noise
from .noisy_runs import (
    DELTA,
    EPS,
    ETA,
    NOISE_RATES,
    TINY_FRACTION,
    TRIALS,
    bound_failure_probability,
    build_cube_targets,
    build_size_table,
    find_least_degree,
)
from .quantifiers import for_all_of
from .theorem_4_6_lower_bound import (
    choose_noise,
    compute_printed_factor,
    no_multiple_of_the_factor_suffices,
)


@kv.definition(notation=r"W^{>#3}(#1)")
def compute_tail_weight(f: Table[Point], d: kv.Natural, tau: kv.Number) -> kv.Number:
    """The Fourier weight above degree tau. In points and values, the bit b stands for 2b − 1."""

    def compute_coefficient(subset: Set[int]) -> Any:
        return kv.mean_over(
            build_cube(d),
            lambda x: (2 * f[x] - 1) * kv.product_over(subset, lambda i: 2 * x[i] - 1),
        )

    return kv.sum_over(  # type: ignore[no-any-return]
        get_subsets(d),
        lambda subset: kv.if_then_else(
            kv.size_of(subset) > tau, compute_coefficient(subset) ** 2, 0
        ),
    )


def build_concentrated_class(d: int, tau: int, eps: kv.Number) -> Any:
    return kv.filter_set(
        build_functions(build_cube(d), 2),
        lambda f: compute_tail_weight(f, d, tau) <= kv.ratio(eps, 2),
    )


@kv.claim(
    "black/theorem-4.6",
    uses=[
        "black/eq-16",
        "black/theorem-A.1",
        "black/theorem-4.6/statistical-queries",
        "black/theorem-4.6/substitution",
        "black/theorem-4.6/substitution/repaired",
    ],
)
def low_degree_classes_are_learnable() -> kv.Statement:
    r"""The Boolean functions on the cube that have weight at most $\varepsilon/2$ above degree
    $\tau$ can be learned to error $\varepsilon$, except with probability $\delta$, from
    $O((\varepsilon^{-2}(1-2\eta)^{-2} + \log(1/\delta))\,d^\tau)$ examples at noise rate $\eta$.
    Their learner serves every class of such functions."""

    def holds_at(
        c: Fraction, d: int, tau: int, eps: Fraction, delta: Fraction, eta: Fraction
    ) -> Any:
        concepts = build_concentrated_class(d, tau, eps)
        return is_learnable_with_noise(
            build_cube(d),
            concepts,
            eta,
            eps,
            delta,
            c * compute_printed_factor(eps, delta, eta) * d**tau,
        )

    return kv.exists(
        kv.Positive,
        lambda c: for_all_of(
            d=kv.PositiveInt, tau=kv.PositiveInt, eps=kv.OpenUnit, delta=Delta, eta=NoiseRate
        )(partial(holds_at, c)),
    )


low_degree_classes_are_learnable.erratum(
    "error",
    """The term log(1/δ) is added to (1−2η)⁻², and must multiply it: telling the constant +1 from −1
    already takes about log(1/δ)/(1−2η)² examples.""",
    survives="""The algorithm, at the size that Theorem A.1 gives it, and Theorem 4.1, where
    log(1/δ) is a factor.""",
    repair="black/theorem-4.6/repaired",
)


def choose_two_constants(c: Fraction) -> kv.Reasons:
    """At d = τ = 1 no function has weight above τ."""
    (delta, eta), cube = choose_noise(c), build_cube(1)
    concepts = build_concentrated_class(1, 1, QUARTER)

    def bound_size(subset: Set[int]) -> kv.Formula:
        coordinates = kv.IntegerInterval(0, 0)
        return kv.at_most(kv.size_of(subset), 1).because(
            kv.intersection_of(coordinates, subset) == subset,
            kv.size_of(kv.intersection_of(coordinates, subset)) <= kv.size_of(coordinates),
        )

    def show_concept(f: Any) -> kv.Formula:
        return kv.is_member(f, concepts).because(
            kv.equal(compute_tail_weight(f, 1, 1), 0).because(
                kv.for_all(get_subsets(1), bound_size),
                kv.unfold_definitions(compute_tail_weight),
                kv.termwise(),
            ),
            kv.is_member(f, build_functions(cube, 2)),
        )

    return [
        *(show_concept(build_constant(cube, bit)) for bit in (0, 1)),
        kv.use_witness(1, 1, QUARTER, delta, eta),
        no_multiple_of_the_factor_suffices.at(
            cube, concepts, c, c * compute_printed_factor(QUARTER, delta, eta)
        ),
    ]


low_degree_classes_are_learnable.check(
    kv.Disproof(
        lambda: kv.fix_variables(choose_two_constants), uses=[no_multiple_of_the_factor_suffices]
    )
)


def compute_low_degree_bound(
    d: kv.Number, tau: kv.Number, eps: kv.Number, delta: kv.Number, eta: kv.Number
) -> kv.Number:
    sets = 2 * kv.power(d, tau)
    return kv.ceil(compute_query_sample_size(sets, kv.sqrt(kv.ratio(eps, 2 * sets)), eta, delta))


@kv.claim(
    "black/theorem-4.6/repaired",
    uses=[
        accurate_answers_suffice,
        few_sets_at_every_degree,
        noisy_examples_answer_queries,
        "black/theorem-4.6/substitution/repaired",
    ],
)
def low_degree_learning_tolerates_noise(
    f: SignFunction,
    tau: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    eta: NoiseRate,
    *,
    share: Fraction | int = 1,
) -> kv.Statement:
    r"""If $f$ has weight at most $\varepsilon/2$ above degree $\tau$, the Low-Degree Algorithm has
    error at most $\varepsilon$, except with chance $\delta$, on $4|A|\ln(2|A|/\delta)/(\varepsilon
    (1-2\eta)^2) \le 8d^\tau\ln(4d^\tau/\delta)/(\varepsilon(1-2\eta)^2)$ noisy examples, rounded
    up. It is run at the first of these sizes."""
    learner = algorithms.LowDegreeClassifier(tau, noise=float(eta))
    size = learner.sample_size(f.d, eps=eps, delta=delta)
    return kv.given(concentrated=kv.at_most(weight_above(f, tau), kv.ratio(eps, 2))).then(
        [
            kv.at_most(size, compute_low_degree_bound(f.d, tau, eps, delta, eta)),
            bound_failure_probability(learner, f, eps, delta, eta, share),
        ]
    )


def measure_sizes_on_cubes(rng: Any, effort: kv.Effort) -> kv.Table:
    cases = [
        (name, f, algorithms.LowDegreeClassifier(find_least_degree(f, EPS), noise=noise))
        for name, f in build_cube_targets().items()
        for noise in NOISE_RATES
    ]
    return build_size_table(cases, EPS, rng, effort)


low_degree_learning_tolerates_noise.check(
    kv.MonteCarlo(
        f=lambda: list(build_cube_targets().values()),
        eps=[EPS],
        tau=lambda f, eps: [find_least_degree(f, eps)],
        delta=[DELTA],
        eta=[ETA],
        trials=TRIALS,
    ),
    kv.FailsWith(share=TINY_FRACTION),
    kv.Measured(measure_sizes_on_cubes),
)
