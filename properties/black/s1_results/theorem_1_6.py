"""Theorem 1.6: the upper bound for learning under product measures."""

from fractions import Fraction
from typing import Annotated

import kmono_verify as kv

from ...common import THIRD
from ..definitions import Epsilon, ImageSize, compute_clamped_log
from .complexity import (
    can_learn_under,
    compute_exponent,
    quantify_parameters,
    quantify_product_measures,
    state_upper_bound,
)


@kv.claim(
    "black/theorem-1.6",
    uses=[
        "black/theorem-4.1",
        "black/proposition-4.2",
        "black/proposition-4.2/repaired",
        "black/theorem-1.6/exponent",
        "black/theorem-1.3/thresholds",
        "black/theorem-1.3/all-runs-succeed",
        "black/theorem-1.3/union-bound/repaired",
    ],
)
def theorem_1_6() -> kv.Statement:
    r"""Given a product measure $\mu$, there is a learning algorithm under $\mu$ for $k$-monotone
    functions $f\colon \mathbb R^d \to [r]$ with sample complexity
    $\exp(\tilde O(\min\{rk\sqrt d/\varepsilon, d\}))$, where $\tilde O$ hides a power of
    $\log(drk/\varepsilon)$. Its time, and measures of infinite support, are left out."""
    return kv.exists(
        kv.Positive,
        lambda c: kv.exists(
            kv.Natural,
            lambda p: quantify_parameters(
                lambda d, r, k, eps: quantify_product_measures(
                    d,
                    lambda mu: state_upper_bound(
                        kv.exp(
                            c
                            * compute_clamped_log(d * r * k / eps) ** p
                            * compute_exponent(d, r, k, eps)
                        ),
                        lambda s: can_learn_under(mu, s, r, k, eps, THIRD),
                    ),
                )
            ),
        ),
    )


theorem_1_6.undecided(
    """It is about all measures and unspecified constants, and is not proved yet. The printed proof
    has a gap: it rests on Proposition 4.2, which fails for a measure with atoms."""
)


@kv.claim("black/theorem-1.6/exponent", uses=["black/lemma-4.3", "black/lemma-4.4/repaired"])
def both_costs_have_the_exponent(
    d: kv.PositiveInt,
    r: ImageSize,
    k: kv.PositiveInt,
    eps: Epsilon,
    bits: Annotated[Fraction, kv.Range(at_least=1)],
    c: kv.Positive,
    log_q: kv.NonNegative,
    *,
    eps_power: int = 1,
) -> kv.Statement:
    r"""Write $\lambda = \log N$. At the error $\varepsilon/r$, Lemma 4.4 gives
    $Q \le (d\lambda)^{Crk\sqrt{d\lambda}/\varepsilon}$ and Lemma 4.3 gives $Q \le e^{Cd\lambda}$.
    Then $\ln Q \le C\lambda(1 + \ln(d\lambda)) \min\{rk\sqrt d/\varepsilon, d\}$."""
    logarithm, scale = kv.log(d * bits), r * k * kv.sqrt(d) / eps
    polylog = c * bits * (1 + logarithm)
    return kv.given(
        low_degree=log_q
        <= c * k * kv.ratio(r, eps) ** eps_power * kv.sqrt(d) * kv.sqrt(bits) * logarithm,
        coupons=log_q <= c * d * bits,
    ).then(
        kv.at_most(log_q, polylog * kv.minimum(scale, d)).because(
            d * bits >= 1,
            logarithm >= 0,
            kv.sqrt(bits) <= bits,
            kv.chain(log_q)
            .at_most(c * scale * kv.sqrt(bits) * logarithm)
            .at_most(c * scale * bits * logarithm)
            .at_most(polylog * scale),
            log_q <= polylog * d,
        )
    )


both_costs_have_the_exponent.check(
    kv.Proof(),
    kv.Exhaustive(
        d=[1, 4, 10**6],
        r=[2],
        k=[1],
        eps=[1, Fraction(1, 25)],
        bits=[1, 9],
        c=[1],
        log_q=[1, 9, 100, 10**6],
    ),
    kv.FailsWith(eps_power=2),
    kv.FailsWithout("low_degree"),
    kv.FailsWithout("coupons"),
)
