"""Lemma 4.4: the low-degree learner, on the binary digits of a grid's points."""

from fractions import Fraction
from functools import partial
from typing import Any, cast

import kmono_verify as kv
from kmono_verify import algorithms
from kmono_verify.objects import Function, GridFunction, is_k_monotone

from ...classical.combinatorics import small_sets
from ...common import HALF, QUARTER
from ..definitions import Delta, build_grid, build_k_monotone_class
from .constants import constants_are_k_monotone
from .lemma_4_4_tail import twice_the_degree_is_enough
from .noise import NoiseRate, is_learnable_with_noise
from .noisy_runs import (
    DELTA,
    ETA,
    NOISE_RATES,
    TINY_FRACTION,
    TRIALS,
    bound_failure_probability,
    build_grid_targets,
    build_size_table,
)
from .quantifiers import for_all_of
from .theorem_4_6 import (
    compute_low_degree_bound,
    low_degree_learning_tolerates_noise,
)
from .theorem_4_6_lower_bound import (
    choose_noise,
    compute_printed_factor,
    no_multiple_of_the_factor_suffices,
)


@kv.definition
def compute_growth(
    c: kv.Positive, n: kv.PositiveInt, d: kv.PositiveInt, k: kv.PositiveInt, eps: kv.Positive
) -> kv.Positive:
    """The power in Lemma 4.4, with c for its constant."""
    dimension = d * kv.maximum(1, kv.log(n))
    return cast(Fraction, kv.power(dimension, c * kv.ratio(k, eps) * kv.sqrt(dimension)))


@kv.claim(
    "black/lemma-4.4",
    uses=[
        "black/observation-4.5",
        "black/lemma-4.7",
        "black/lemma-4.4/tail",
        "black/lemma-4.4/tail/repaired",
        "black/theorem-4.6",
        "black/theorem-4.6/repaired",
    ],
)
def grid_functions_are_learnable() -> kv.Statement:
    r"""For $N$ a power of two, the $k$-monotone Boolean functions on $[N]^d$ can be learned to
    error $\varepsilon$, except with probability $\delta$, from $O(\varepsilon^{-2}(1-2\eta)^{-2}
    + \log(1/\delta))(d\log N)^{O(k\sqrt{d\log N}/\varepsilon)}$ examples at noise rate $\eta$."""

    def holds_at(
        c: Fraction, bits: int, d: int, k: int, eps: Fraction, delta: Fraction, eta: Fraction
    ) -> Any:
        grid, growth = build_grid(2**bits, d), compute_growth(c, 2**bits, d, k, eps)
        return is_learnable_with_noise(
            grid,
            build_k_monotone_class(grid, 2, k),
            eta,
            eps,
            delta,
            c * compute_printed_factor(eps, delta, eta) * growth,
        )

    return kv.exists(
        kv.Positive,
        lambda c: for_all_of(
            bits=kv.Natural,
            d=kv.PositiveInt,
            k=kv.PositiveInt,
            eps=kv.OpenUnit,
            delta=Delta,
            eta=NoiseRate,
        )(partial(holds_at, c)),
    )


grid_functions_are_learnable.erratum(
    "error",
    """As in Theorem 4.6, log(1/δ) must multiply (1−2η)⁻². The power cannot make up for that, since
    it depends on neither δ nor η.""",
    survives="The learner, the form of the power, and Theorem 4.1, where log(1/δ) is a factor.",
    repair="black/lemma-4.4/repaired",
    same_fault_as="black/theorem-4.6",
)


def choose_two_constants(c: Fraction) -> kv.Reasons:
    """At N = 4 and d = k = 1, the power depends on c alone."""
    grid, growth = build_grid(4, 1), compute_growth(c, 4, 1, 1, QUARTER)
    delta, eta = choose_noise(c * growth)
    return [
        growth > 0,
        *(constants_are_k_monotone.at(grid, 1, bit) for bit in (0, 1)),
        kv.use_witness(2, 1, 1, QUARTER, delta, eta),
        no_multiple_of_the_factor_suffices.at(
            grid,
            build_k_monotone_class(grid, 2, 1),
            c * growth,
            c * compute_printed_factor(QUARTER, delta, eta) * growth,
        ),
    ]


grid_functions_are_learnable.check(
    kv.Disproof(
        lambda: kv.fix_variables(choose_two_constants),
        uses=[constants_are_k_monotone, no_multiple_of_the_factor_suffices],
    )
)

GRID_EPS = Fraction(1, 5)


def build_grid_learner(
    side: int, k: int, eps: Fraction, eta: Fraction, max_degree: int | None
) -> Any:
    """`HypercubeMappingLearner`. A `max_degree` caps its degree, for the false neighbours."""

    class CappedLearner(algorithms.HypercubeMappingLearner):
        def _degree(self, d: int) -> int:
            return min(super()._degree(d), cast(int, max_degree))

    learner_class = algorithms.HypercubeMappingLearner if max_degree is None else CappedLearner
    return learner_class(side, k, eps, noise=float(eta))


@kv.claim(
    "black/lemma-4.4/repaired",
    uses=[
        "black/observation-4.5",
        twice_the_degree_is_enough,
        low_degree_learning_tolerates_noise,
    ],
)
def hypercube_mapping_tolerates_noise(
    f: GridFunction,
    k: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    eta: NoiseRate,
    *,
    share: Fraction | int = 1,
    max_degree: int | None = None,
) -> kv.Statement:
    r"""Let $N \ge 2$ be a power of two, $n = d\log N$ and $\tau = 2k\sqrt n/\varepsilon$. A
    $k$-monotone $f\colon [N]^d \to \{\pm1\}$ is learned to error $\varepsilon$, except with chance
    $\delta$, from at most $\lceil 8n^\tau\ln(4n^\tau/\delta)/(\varepsilon(1-2\eta)^2)\rceil$ noisy
    examples. The runs have $\tau > n$, so they estimate every coefficient: for $\varepsilon < 1/2$,
    the degree cuts nothing until $n > 16k^2$."""

    def conclusion() -> kv.Conclusion:
        n = f.d * (f.side.bit_length() - 1)
        learner = build_grid_learner(f.side, k, eps, eta, max_degree)
        bound = compute_low_degree_bound(n, kv.ratio(2 * k * kv.sqrt(n), eps), eps, delta, eta)
        return [
            kv.at_most(learner.sample_size(f.d, eps=eps, delta=delta), bound),
            bound_failure_probability(learner, f, eps, delta, eta, share),
        ]

    return kv.given(
        power_of_two=f.side.bit_count() == 1,
        into_signs=f.image <= {-1, 1},
        k_monotone=is_k_monotone(f, k),
    ).then(conclusion)


def measure_sizes_on_grids(rng: Any, effort: kv.Effort) -> kv.Table:
    cases = [
        (name, f, algorithms.HypercubeMappingLearner(f.side, 2, GRID_EPS, noise=noise))
        for name, f in build_grid_targets().items()
        for noise in NOISE_RATES
    ]
    return build_size_table(cases, GRID_EPS, rng, effort)


hypercube_mapping_tolerates_noise.check(
    # Parity on 7 bits has all its weight at degree 7.
    kv.MonteCarlo(
        f=[Function(tuple(2 * (x.bit_count() % 2) - 1 for x in range(2**7)))],
        k=[7],
        eps=[Fraction(1, 3)],
        delta=[DELTA],
        eta=[Fraction(1, 20)],
        trials=15,
    ),
    kv.MonteCarlo(
        f=lambda: list(build_grid_targets().values()),
        k=[2],
        eps=[GRID_EPS],
        delta=[DELTA],
        eta=[ETA],
        trials=TRIALS,
    ),
    kv.FailsWith(share=TINY_FRACTION),
    kv.FailsWith(max_degree=6),
    kv.Measured(measure_sizes_on_grids),
)


@kv.claim("black/lemma-4.4/degree", uses=[twice_the_degree_is_enough])
def the_learner_cuts_at_the_repaired_degree(
    bits: kv.PositiveInt,
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    eps: kv.OpenUnit,
    *,
    max_degree: int | None = None,
) -> kv.Statement:
    r"""On $[N]^d$, with $n = d\log_2 N$, `HypercubeMappingLearner` estimates the coefficients up to
    degree $\min(n, \lfloor 2k\sqrt n/\varepsilon\rfloor)$, and no others."""
    n = d * bits
    expected_degree = kv.minimum(n, kv.floor(kv.ratio(2 * k * kv.sqrt(n), eps)))
    learner = build_grid_learner(2**bits, k, eps, Fraction(0), max_degree)
    learner.fit([[0] * d, [1] * d], [0, 1])
    return kv.given().then(
        kv.equal(len(learner.coef_), small_sets(n, expected_degree)),
        labels={"below the dimension": expected_degree < n},
    )


the_learner_cuts_at_the_repaired_degree.check(
    kv.Exhaustive(bits=[1, 3], d=[2, 4], k=[1, 2], eps=[HALF, Fraction(9, 10)]),
    kv.FailsWith(max_degree=6),
)
