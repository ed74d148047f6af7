"""Corollary 1.7: the upper bound for testing under product measures."""

import kmono_verify as kv

from ...common import HALF
from ..definitions import compute_clamped_log
from .complexity import (
    can_test_under,
    compute_exponent,
    quantify_parameters,
    quantify_product_measures,
    state_upper_bound,
)
from .corollary_1_4 import EXTREME_CASES, count_estimate_samples


@kv.claim(
    "black/corollary-1.7",
    uses=["black/theorem-1.6", "black/lemma-C.1/many-values", "black/corollary-1.7/overhead"],
)
def corollary_1_7() -> kv.Statement:
    r"""Given a product measure $\mu$, there is a $k$-monotonicity tester under $\mu$ for functions
    $f\colon \mathbb R^d \to [r]$ with sample complexity
    $\exp(\tilde O(\min\{rk\sqrt d/\varepsilon, d\}))$, where $\tilde O$ hides a power of
    $\log(drk/\varepsilon)$. Measures of infinite support are left out."""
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
                        lambda s: can_test_under(mu, s, r, k, eps),
                    ),
                )
            ),
        ),
    )


corollary_1_7.undecided(
    "It is about all measures and unspecified constants, and is not proved yet."
)


@kv.claim("black/corollary-1.7/sum")
def exponents_add(
    u: kv.NonNegative, v: kv.NonNegative, x: kv.Positive, *, extra: int = 1
) -> kv.Statement:
    r"""If $u, v \ge 0$ and $x \ge \ln 2$, then $e^u + e^v \le e^{u + v + x}$."""
    return kv.given(large=kv.at_least(x, kv.log(2))).then(
        kv.chain(kv.exp(u) + kv.exp(v))
        .at_most(
            2 * kv.exp(u + v),
            by=[kv.at_most(kv.exp(u), kv.exp(u + v)), kv.at_most(kv.exp(v), kv.exp(u + v))],
        )
        .at_most(kv.exp(u + v + extra * x), by=kv.at_least(kv.exp(x), 2))
    )


exponents_add.check(
    kv.Proof(),
    kv.Exhaustive(u=[0, 1], v=[0, 3], x=[HALF, 1]),
    kv.FailsWith(extra=0),
    kv.FailsWithout("large"),
)


@kv.claim("black/corollary-1.7/overhead", uses=[exponents_add])
def the_logarithms_absorb_the_estimate(
    eps: kv.OpenUnit, m: kv.Positive, logs: kv.Positive, a: kv.Positive, *, added: int = 4
) -> kv.Statement:
    r"""If $M \ge 1$ and $L \ge \ln(4/\varepsilon)$, then $e^{aML^2} + 21/\varepsilon^2 \le
    e^{(a + 4)ML^2}$."""
    x, least = m * logs**2, kv.log(kv.ratio(4, eps))
    sizes = [
        kv.at_least(least, kv.log(4)),
        kv.at_least(logs, 1),
        kv.at_least(x, logs),
        kv.at_least(x, kv.log(2)),
    ]
    estimating = (
        kv.chain(count_estimate_samples(eps))
        .at_most(kv.ratio(64, eps**3))
        .equals(kv.exp(3 * least))
        .at_most(kv.exp(3 * logs))
        .at_most(kv.exp(3 * x), by=sizes)
    )
    return kv.given(large=kv.at_least(m, 1), logarithmic=kv.at_least(logs, least)).then(
        kv.chain(kv.exp(a * x) + count_estimate_samples(eps))
        .at_most(kv.exp(a * x) + kv.exp(3 * x), by=estimating)
        .at_most(kv.exp((a + added) * x), by=[sizes, exponents_add.at(a * x, 3 * x, x)])
    )


the_logarithms_absorb_the_estimate.check(
    kv.Proof(),
    kv.Exhaustive(eps=EXTREME_CASES["eps"], m=[1, 5], logs=[1, 2, 3, 94], a=[1]),
    kv.FailsWithout("logarithmic"),
)
