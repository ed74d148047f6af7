"""The instance of Section 3's construction that the repaired lower bound uses."""

from collections.abc import Callable
from fractions import Fraction
from math import isqrt

import kmono_verify as kv
from kmono_verify.objects import Function, alternation
from kmono_verify.reference.talagrand import Parameters

from ...common import AtLeastTwo
from ..s3_lower_bound.eq_6 import DENOMINATOR
from ..s3_lower_bound.lemma_3_3_cases import build_single_coordinate_draw, list_alternating_chains
from ..s3_lower_bound.lemma_3_4_proof import COVERED_SHARE, compute_distance_bound
from ..s3_lower_bound.lemma_3_5_arithmetic import PRINTED_DECAY, PRINTED_RATE
from . import theorem_1_1_steps as steps
from .theorem_1_1_steps import DIMENSION_FACTOR, GAP

DISTANCE_FACTOR = COVERED_SHARE / DENOMINATOR  # Lemma 3.4's distance is FAR·ε
LOSS = 80  # 5 in Lemma 3.5, 4 for the blocks and 4 for rounding


def is_k_small(d: int, k: int) -> bool:
    """k ≤ √d/97200, which leaves room for the blocks of r = 2."""
    return (2 * DIMENSION_FACTOR * k) ** 2 <= d


def compute_sample_exponent(d: int, k: int, r: int, eps: Fraction, loss: int = LOSS) -> kv.Number:
    return kv.ratio(
        kv.minimum(DISTANCE_FACTOR * r * k * kv.sqrt(d) / eps, kv.ratio(d, 2 * DIMENSION_FACTOR)),
        loss,
    )


def halve_groups(k: int) -> int:
    return (k + 1) // 2


def keep_all_groups(k: int) -> int:
    return k


def build_hard_instance(d: int, k: int, r: int, eps: Fraction, groups: int) -> Parameters:
    """The construction on at most d coordinates and r values, rescaled and rounded."""
    r = max(2, min(r, isqrt(d) // (DIMENSION_FACTOR * k)))
    blocks = groups * (r - 1)
    step = max(
        blocks,
        min(blocks * DISTANCE_FACTOR // eps, isqrt(blocks**2 * d) // (DIMENSION_FACTOR * r * k)),
    )
    root = isqrt(d) // (2 * step) * 2 * step
    return Parameters(root**2, k, r, groups, Fraction(blocks, step))


@kv.claim("black/theorem-1.1/hard-instance/yes-function", uses=["black/lemma-3.3/repaired"])
def the_yes_function_is_k_monotone(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: AtLeastTwo,
    eps: kv.OpenUnit,
    *,
    count_groups: Callable[[int], int] = halve_groups,
) -> kv.Statement:
    r"""Take the hard instance, and the function of its $\mathcal D_{yes}$ that falls between any
    two groups and rises within each. The chain through those steps has no alternating subchain of
    $k + 1$ points."""
    f = build_single_coordinate_draw(build_hard_instance(d, k, r, eps, count_groups(k)))
    (chain,) = list_alternating_chains(f)
    restricted = Function(tuple(map(f.value, chain)), side=max(2, len(chain)))
    return [f.parameters.in_regime, f.in_support, kv.at_most(alternation(restricted), k)]


the_yes_function_is_k_monotone.check(
    kv.Exhaustive(d=[10**14], k=[3, 4, 7], r=[2, 3], eps=[DISTANCE_FACTOR, DISTANCE_FACTOR / 1000]),
    kv.FailsWith(count_groups=keep_all_groups),
)


@kv.claim(
    "black/theorem-1.1/hard-instance",
    uses=[
        the_yes_function_is_k_monotone,
        "black/lemma-3.4",
        "black/lemma-3.5",
        steps.a_reliable_tester_distinguishes,
        steps.rescaling_reaches_both_branches,
        steps.rounding_costs_a_factor_four,
        steps.half_the_groups_keep_a_quarter,
        steps.an_ignored_coordinate_changes_nothing,
    ],
)
def the_hard_instance_meets_the_lemmas(
    d: kv.PositiveInt, k: kv.PositiveInt, r: AtLeastTwo, eps: kv.OpenUnit, *, loss: int = LOSS
) -> kv.Statement:
    r"""Let $\varepsilon \le c = 1/4{,}024{,}566{,}000$, the constant of Lemma 3.4, let
    $k \le \sqrt d/97200$, and put $E = \min\{c\,rk\sqrt d/\varepsilon, d/97200\}/80$. A
    construction with $\lceil k/2\rceil$ groups, at most $d$ coordinates and at most $r$ values
    meets the standing assumptions. Its distance in Lemma 3.4 is at least $\varepsilon$. Lemma 3.5
    covers $2^E$ examples, and its bound on their total variation is below $1/184$."""

    def state_conditions() -> list[kv.Conclusion]:
        p = build_hard_instance(d, k, r, eps, halve_groups(k))
        if not p.in_regime:
            return [kv.holds(False, "the standing assumptions")]
        return [
            [kv.at_most(p.d, d), kv.at_most(p.r, r)],
            kv.at_least(compute_distance_bound(p), eps),
            kv.at_most(compute_sample_exponent(d, k, r, eps, loss), 2 * PRINTED_RATE * p.width),
            kv.less_than(kv.power(2, -PRINTED_DECAY * p.width), GAP),
        ]

    return kv.given(tiny=kv.at_most(eps, DISTANCE_FACTOR), small_k=is_k_small(d, k)).then(
        state_conditions,
        labels={
            "on the branch d": lambda: kv.at_least(
                DISTANCE_FACTOR * r * k * 2 * DIMENSION_FACTOR, eps * kv.sqrt(d)
            )
        },
    )


K_VALUES = kv.by_effort([1, 2, 1000], [1, 2, 3, 4, 7, 1000, 10**6])
R_VALUES = kv.by_effort([2, 3, 10**12], [2, 3, 4, 10, 1000, 10**12])
DIMENSIONS = kv.described(
    "an eighth of the least allowed, the least, and squares and non-squares up to 10¹² times it",
    lambda k: [
        (2 * DIMENSION_FACTOR * k) ** 2 * factor // 8 + offset
        for factor, offset in [(1, 0), (8, 0), (8, 1), (32, -1), (308, 0), (8 * 10**12, -1)]
    ],
)
SCALES = [Fraction(2), Fraction(1), Fraction(51, 100), Fraction(1, 1000), Fraction(1, 10**30)]


the_hard_instance_meets_the_lemmas.check(
    kv.Exhaustive(
        k=K_VALUES, r=R_VALUES, d=DIMENSIONS, eps=[DISTANCE_FACTOR * scale for scale in SCALES]
    ),
    kv.FailsWith(loss=39),  # rounding √d down loses far less than the factor 2 allowed for it
    kv.FailsWithout("tiny"),
    kv.FailsWithout("small_k"),
)
