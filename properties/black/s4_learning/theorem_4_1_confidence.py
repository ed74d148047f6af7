"""The proof of Theorem 4.1: how the cost of Algorithm 1 depends on δ."""

import math
from fractions import Fraction

import kmono_verify as kv

from ...classical.entropy import exponential_decays
from ...classical.probability import binomial_hoeffding
from ..definitions import Delta, compute_clamped_log
from .quantifiers import for_all_of


def compute_downsampling_cost(
    n: kv.Number, d: kv.Number, q: kv.Number, delta: kv.Number
) -> kv.Number:
    r"""The $m$ in the proof of Proposition 4.2, at $\beta = \delta/4Q$."""
    return 18 * n * d**2 * kv.ratio(4 * q, delta) ** 2 * kv.log(kv.ratio(16 * n * d, delta))


@kv.claim("black/theorem-4.1/cost-of-confidence")
def algorithm_1_costs_a_logarithm() -> kv.Statement:
    r"""For fixed $N$, $d$ and $Q$, step 2 of Algorithm 1 takes $O(\log(1/\delta))$ samples, as (7)
    requires. At $\beta = \delta/4Q$ it takes $(18Nd^2/\beta^2)\ln(16Nd/\delta)$."""
    return for_all_of(n=kv.PositiveInt, d=kv.PositiveInt, q=kv.PositiveInt)(
        lambda n, d, q: kv.exists(
            kv.Positive,
            lambda c: kv.for_all(
                Delta,
                lambda delta: (
                    compute_downsampling_cost(n, d, q, delta) <= c * compute_clamped_log(1 / delta)
                ),
            ),
        )
    )


algorithm_1_costs_a_logarithm.erratum(
    "gap",
    r"""Step 2 asks for total variation $\delta/Q$, which takes order $Q^2/\delta^2$ samples. That
    is polynomial in $1/\delta$, and (7) allows a factor $\ln(1/\delta)$.""",
    survives=r"""The bound (7): run Algorithm 1 at a constant confidence $O(\ln(1/\delta))$ times,
    and keep the hypothesis that does best on fresh examples.""",
    repair="black/theorem-4.1/cost-of-confidence/repaired",
)


@kv.claim("black/theorem-4.1/cost-of-confidence/divergence")
def downsampling_outgrows_the_logarithm(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    q: kv.PositiveInt,
    delta: kv.OpenUnit,
    *,
    factor: int = 288,
) -> kv.Statement:
    r"""Downsampling takes at least $288 \ln(1/\delta)/\delta^2$ samples."""
    scale = 288 * n * d**2 * q**2
    logarithm = kv.log(kv.ratio(16 * n * d, delta))
    return kv.at_least(
        compute_downsampling_cost(n, d, q, delta),
        kv.ratio(factor * kv.log(kv.ratio(1, delta)), delta**2),
    ).because(
        [
            kv.at_least(scale, 288),
            kv.at_least(logarithm, kv.log(kv.ratio(1, delta))),
            kv.at_least(kv.log(kv.ratio(1, delta)), 0),
        ]
    )


downsampling_outgrows_the_logarithm.check(
    kv.Proof(),
    kv.Exhaustive(n=[1, 16], d=[1, 2], q=[1, 9], delta=[Fraction(1, 2), Fraction(1, 10**40)]),
    kv.FailsWith(factor=300),
)


def choose_small_delta(c: Fraction) -> kv.Reasons:
    delta = 1 / (c + 3)
    logarithm = kv.log(kv.ratio(1, delta))
    return [
        kv.use_witness(delta),
        logarithm >= 1,
        kv.chain(compute_downsampling_cost(1, 1, 1, delta))
        .at_least(
            kv.ratio(288 * logarithm, delta**2),
            by=downsampling_outgrows_the_logarithm.at(1, 1, 1, delta),
        )
        .greater_than(c * logarithm)
        .equals(c * compute_clamped_log(1 / delta)),
    ]


algorithm_1_costs_a_logarithm.check(
    kv.Disproof(
        lambda: [kv.use_witness(1, 1, 1), kv.fix_variables(choose_small_delta)],
        uses=[downsampling_outgrows_the_logarithm],
    )
)


@kv.claim(
    "black/theorem-4.1/cost-of-confidence/repaired", uses=[binomial_hoeffding, exponential_decays]
)
def repetition_buys_confidence(
    delta: kv.OpenUnit, e: kv.OpenUnit, runs: kv.PositiveInt, tests: kv.PositiveInt
) -> kv.Statement:
    r"""Let $L = \ln(2/\delta)$. Make $T$ runs that each fail with chance at most $1/2$, where
    $L/\ln 2 \le T \le 3L$, and keep the best on $v \ge 4L/e^2$ fresh examples. Then
    $2^{-T} + 2T\exp(-2ve^2) \le \delta$. Only this inequality is stated. That its terms bound the
    chances that all runs fail and that some error is misjudged by $e$ is not checked."""
    level = kv.log(kv.ratio(2, delta))
    miss = kv.exp(-2 * tests * e**2)
    return kv.given(
        enough_runs=kv.at_least(kv.power(2, runs) * delta, 2),
        few_runs=kv.at_most(runs, 3 * level),
        enough_tests=kv.at_least(tests * e**2, 4 * level),
    ).then(
        kv.at_most(kv.ratio(1, kv.power(2, runs)) + 2 * runs * miss, delta).because(
            [
                kv.at_most(kv.ratio(1, kv.power(2, runs)), kv.ratio(delta, 2)),
                kv.at_least(level, 0),
                exponential_decays.at(8 * level, 2 * tests * e**2),
                kv.at_most(2 * runs, kv.exp(7 * level)).because(
                    kv.at_least(kv.exp(7 * level), 1 + 7 * level)
                ),
                kv.chain(2 * runs * miss)
                .at_most(kv.exp(7 * level) * kv.exp(-8 * level))
                .equals(kv.ratio(delta, 2)),
            ]
        )
    )


def list_run_counts(delta: Fraction) -> list[kv.Number]:
    r"""The least whole number from $\log_2(2/\delta)$ up, and 1."""
    return [(math.ceil(2 / delta) - 1).bit_length(), 1]


repetition_buys_confidence.check(
    kv.Proof(),
    kv.Exhaustive(
        delta=[Fraction(1, 1000), Fraction(1, 3), Fraction(999, 1000)],
        e=[Fraction(1, 60), Fraction(1, 7)],
        runs=list_run_counts,
        tests=lambda delta, e: [1, kv.ceil(4 * kv.log(2 / delta) / e**2)],
    ),
    kv.FailsWithout("enough_runs"),
    kv.FailsWithout("enough_tests"),
)
