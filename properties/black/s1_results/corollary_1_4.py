"""Corollary 1.4: the upper bound for testing on the cube."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify.objects import CubeFunction, alternation, cube_functions, distance

from ...common import HALF
from ..definitions import build_cube
from .complexity import can_test, compute_cube_exponent, quantify_parameters, state_upper_bound


@kv.claim(
    "black/corollary-1.4",
    uses=[
        "black/theorem-1.3",
        "black/lemma-C.1/many-values",
        "black/corollary-1.4/overhead/repaired",
    ],
)
def corollary_1_4() -> kv.Statement:
    r"""There is a sample-based $k$-monotonicity tester for functions $f\colon \{0,1\}^d \to [r]$
    with sample complexity $\exp(O(\min\{rk\sqrt d\log d/\varepsilon, d\}))$."""
    return kv.exists(
        kv.Positive,
        lambda c: quantify_parameters(
            lambda d, r, k, eps: state_upper_bound(
                kv.exp(c * compute_cube_exponent(d, r, k, eps)),
                lambda s: can_test(s, build_cube(d), r, k, eps),
            )
        ),
    )


corollary_1_4.undecided(
    "It is about all parameters and an unspecified constant, and is not proved yet."
)


@kv.claim("black/corollary-1.4/overhead")
def the_estimate_is_within_the_bound() -> kv.Statement:
    r"""The $20/\varepsilon^2$ examples that the reduction adds are within the corollary's bound."""
    return kv.exists(
        kv.Positive,
        lambda c: kv.exists(
            kv.PositiveInt,
            lambda d0: quantify_parameters(
                lambda d, r, k, eps: kv.implies(
                    d >= d0, 20 / eps**2 <= kv.exp(c * compute_cube_exponent(d, r, k, eps))
                )
            ),
        ),
    )


def choose_small_eps() -> kv.Reasons:
    def refute_constant(c: Fraction, d0: int) -> kv.Reasons:
        eps = kv.ratio(1, kv.exp(c * d0))
        exponent = compute_cube_exponent(d0, 2, 1, eps)
        return [
            kv.exp(c * d0) >= 1,
            kv.all_of(eps > 0, eps <= 1),
            kv.at_most(exponent, d0),
            kv.chain(kv.exp(c * exponent)).at_most(kv.exp(c * d0)).less_than(kv.ratio(20, eps**2)),
            kv.use_witness(d0, 2, 1, eps),
        ]

    return kv.fix_variables(refute_constant)


EXTREME_CASES: dict[str, Any] = {
    "d": [1, 2, 100],
    "r": [1, 3],
    "k": [1, 200],
    "eps": [Fraction(1, 10**40), HALF, Fraction(999, 1000)],
}


def count_estimate_samples(eps: kv.Number) -> kv.Number:
    """What Lemma C.1 adds to the learner's samples."""
    return kv.ratio(21, eps**2)


@kv.claim("black/corollary-1.4/resolution", uses=["black/definition-2.2"])
def one_point_is_the_least_distance(f: CubeFunction, k: kv.PositiveInt) -> kv.Statement:
    r"""A function on the cube that is not $k$-monotone is $2^{-d}$-far, so a tester for
    $\max\{\varepsilon, 2^{-d}\}$ is one for $\varepsilon$."""
    return kv.given(violates=kv.greater_than(alternation(f), k)).then(
        lambda: kv.at_least(distance(f, k), kv.ratio(1, f.size))
    )


one_point_is_the_least_distance.check(
    kv.Exhaustive(f=cube_functions(max_d=2, values=range(3)), k=[1, 2]),
    kv.FailsWithout("violates"),
    kv.FailsIfStrict(),
)


def list_tested_distances(d: int, eps: Fraction) -> list[kv.Number]:
    """ε and the larger of ε and 2^-d."""
    return [eps, kv.maximum(eps, kv.power(2, -d))]


@kv.claim("black/corollary-1.4/overhead/repaired", uses=[one_point_is_the_least_distance])
def the_capped_estimate_is_small(
    d: kv.PositiveInt,
    r: kv.PositiveInt,
    k: kv.PositiveInt,
    eps: kv.OpenUnit,
    tested: kv.OpenUnit,
    *,
    factor: int = 7,
) -> kv.Statement:
    r"""With $X = \min\{rk\sqrt d\ln(d + 1)/\varepsilon, d\}$, we have $X \ge \ln 2$, and testing at
    $\varepsilon' \ge \max\{\varepsilon, 2^{-d}\}$ adds $21/\varepsilon'^2 \le e^{7X}$ samples."""
    x = kv.minimum(kv.ratio(r * k * kv.sqrt(d) * kv.log(d + 1), eps), d)
    spread = r * k * kv.sqrt(d) * kv.log(d + 1)
    wide = kv.at_least(spread, kv.log(2)).because(
        [kv.at_least(kv.log(d + 1), kv.log(2)), kv.at_least(r * k * kv.sqrt(d), 1)]
    )
    large = kv.at_least(x, kv.log(2)).because([wide, kv.at_least(kv.ratio(spread, eps), spread)])
    depth = -kv.log(tested)
    within = kv.at_most(depth, x).because(
        [
            kv.at_most(depth, d).because(kv.at_least(kv.log(tested), kv.log(kv.power(2, -d)))),
            kv.chain(depth)
            .at_most(kv.ratio(kv.log(2), tested))
            .at_most(kv.ratio(kv.log(2), eps))
            .at_most(kv.ratio(spread, eps), by=wide),
        ]
    )
    return kv.given(
        coarser=kv.at_least(tested, eps), capped=kv.at_least(tested, kv.power(2, -d))
    ).then(
        [
            large,
            kv.chain(count_estimate_samples(tested))
            .equals(kv.exp(kv.log(21) + 2 * depth))
            .at_most(
                kv.exp(factor * x),
                by=[large, within, kv.at_most(kv.log(21) + 2 * depth, factor * x)],
            ),
        ]
    )


the_capped_estimate_is_small.check(
    kv.Proof(),
    kv.Exhaustive(**EXTREME_CASES, tested=list_tested_distances),
    kv.FailsWithout("capped"),
    kv.FailsWith(factor=4),
)


the_estimate_is_within_the_bound.check(kv.Disproof(choose_small_eps)).erratum(
    "remark",
    "Lemma C.1 adds 20/ε² examples, which no exp(O(d)) bounds as ε tends to 0.",
    survives="The corollary: on the cube, an ε below 2^−d may be raised to 2^−d.",
    repair=the_capped_estimate_is_small,
)
