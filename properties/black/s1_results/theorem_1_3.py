"""Theorem 1.3: the upper bound for learning on the cube."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...common import QUARTER, TENTH, THIRD
from ..definitions import Delta, Epsilon, build_cube, compute_clamped_log
from . import theorem_1_3_steps as steps
from .complexity import can_learn, compute_cube_exponent, quantify_parameters, state_upper_bound


@kv.claim(
    "black/theorem-1.3",
    uses=[
        "black/theorem-1.3/boolean-learner",
        steps.thresholds_are_k_monotone,
        steps.all_runs_succeed,
        steps.hypotheses_rarely_leave_their_thresholds,
        "black/theorem-1.3/sample-count/repaired",
    ],
)
def theorem_1_3() -> kv.Statement:
    r"""There is a uniform-distribution learning algorithm for $k$-monotone functions
    $f\colon \{0,1\}^d \to [r]$ which achieves error at most $\varepsilon$ with sample complexity
    $\exp(O(\min\{rk\sqrt d\log d/\varepsilon, d\}))$. The same bound on its time is left out."""
    return kv.exists(
        kv.Positive,
        lambda c: quantify_parameters(
            lambda d, r, k, eps: state_upper_bound(
                kv.exp(c * compute_cube_exponent(d, r, k, eps)),
                lambda s: can_learn(s, build_cube(d), r, k, eps, THIRD),
            )
        ),
    )


theorem_1_3.undecided(
    "It is about all parameters and an unspecified constant, and is not proved yet."
)


@kv.claim("black/theorem-1.3/boolean-learner")
def boolean_functions_are_learnable() -> kv.Statement:
    r"""As quoted from Blais, Canonne, Oliveira, Servedio and Tan: $\log(1/\delta)\exp(O(\min\{rk
    \sqrt d\log d/\varepsilon, d\}))$ examples, with $r = 2$, learn a $k$-monotone Boolean function
    to error $\varepsilon$, except with probability $\delta$."""
    return kv.exists(
        kv.Positive,
        lambda c: kv.for_all(
            kv.PositiveInt,
            lambda d: kv.for_all(
                kv.PositiveInt,
                lambda k: kv.for_all(
                    Epsilon,
                    lambda eps: kv.for_all(
                        Delta,
                        lambda delta: state_upper_bound(
                            compute_clamped_log(1 / delta)
                            * kv.exp(c * compute_cube_exponent(d, 2, k, eps)),
                            lambda s: can_learn(s, build_cube(d), 2, k, eps, delta),
                        ),
                    ),
                ),
            ),
        ),
    )


boolean_functions_are_learnable.undecided(
    "The paper quotes it without proof, and it is not proved here yet."
)


@kv.claim("black/theorem-1.3/sample-count")
def the_confidence_is_absorbed() -> kv.Statement:
    r"""With $\delta = 1/3r$, $\ln(1/\delta)\exp(O(\min\{rk\sqrt d\log d/\varepsilon, d\})) =
    \exp(O(\min\{rk\sqrt d\log d/\varepsilon, d\}))$."""

    def state_bound(a: Fraction, c: Fraction, d0: int) -> kv.Formula:
        return quantify_parameters(
            lambda d, r, k, eps: kv.implies(
                d >= d0,
                kv.log(3 * r) * kv.exp(a * compute_cube_exponent(d, r, k, eps))
                <= kv.exp(c * compute_cube_exponent(d, r, k, eps)),
            )
        )

    return kv.for_all(
        kv.Positive,
        lambda a: kv.exists(
            kv.Positive, lambda c: kv.exists(kv.PositiveInt, lambda d0: state_bound(a, c, d0))
        ),
    )


def choose_large_r() -> kv.Reasons:
    def refute_constant(c: Fraction, d0: int) -> kv.Reasons:
        r: Any = kv.ceil(kv.exp(kv.exp(c * d0))) + 1
        exponent = compute_cube_exponent(d0, r, 1, 1)
        is_positive = kv.for_all(kv.PositiveInt, lambda n: compute_cube_exponent(d0, n, 1, 1) >= 0)
        return [
            is_positive,
            r >= 2,
            kv.chain(kv.log(3 * r))
            .greater_than(kv.log(kv.exp(kv.exp(c * d0))))
            .equals(kv.exp(c * d0)),
            kv.at_most(exponent, d0),
            kv.specialize_fact(is_positive, r),
            kv.exp(c * exponent) <= kv.exp(c * d0),
            kv.exp(exponent) >= 1,
            kv.use_witness(d0, r, 1, 1),
        ]

    return [kv.use_witness(1), kv.fix_variables(refute_constant)]


@kv.claim("black/theorem-1.3/sample-count/repaired")
def the_confidence_is_absorbed_below_d(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: kv.PositiveInt,
    eps: kv.OpenUnit,
    *,
    constant: kv.Number = 2,
) -> kv.Statement:
    r"""The first term of the minimum absorbs the factor: $1 + \ln(3r) \le \exp(2rk\sqrt d
    \ln(d+1)/\varepsilon)$. Where the minimum is $d$, a table of the values seen needs no
    thresholds, and no factor that depends on $r$."""
    rate = kv.ratio(k * kv.sqrt(d) * kv.log(d + 1), eps)
    large = kv.at_least(rate, kv.log(2)).because(
        kv.at_least(kv.log(d + 1), kv.log(2)), kv.at_least(kv.ratio(k * kv.sqrt(d), eps), 1)
    )
    return (
        kv.chain(1 + kv.log(3 * r))
        .at_most(r + kv.log(3), by=kv.at_most(kv.log(r), r - 1))
        .at_most(1 + constant * r * kv.log(2))
        .at_most(1 + constant * r * rate, by=large)
        .at_most(kv.exp(constant * r * rate))
    )


the_confidence_is_absorbed_below_d.check(
    kv.Proof(),
    kv.Exhaustive(d=[1, 2], k=[1, 2], r=[1, 2, 9], eps=[QUARTER, 1 - TENTH]),
    kv.FailsWith(constant=Fraction(1, 2)),
)


the_confidence_is_absorbed.check(kv.Disproof(choose_large_r)).erratum(
    "remark",
    "Where the minimum is d, the factor ln(3r) grows with r and exp(O(d)) does not.",
    survives="The bound itself: 2^d·ln(3·2^d) examples show every value, for any r.",
    repair=the_confidence_is_absorbed_below_d,
)
