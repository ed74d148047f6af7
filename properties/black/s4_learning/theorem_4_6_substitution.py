"""The last line of Theorem 4.6's proof: Theorem A.1, at the Low-Degree Algorithm's queries."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.combinatorics import small_sets
from ...common import HALF, QUARTER
from ..appendix.eq_16 import few_sets_at_every_degree
from ..definitions import Delta
from .noise import NoiseRate
from .quantifiers import for_all_of
from .theorem_4_6_lower_bound import RATES, UNIT_VALUES, compute_printed_factor


def compute_substituted_size(
    count: kv.Number, eps: kv.Number, delta: kv.Number, eta: kv.Number
) -> kv.Number:
    """Theorem A.1's first term with constant 1, at Q = `count` and α² = ε/(2Q)."""
    return kv.ratio(2 * count * kv.log(kv.ratio(count, delta)), eps * kv.power(1 - 2 * eta, 2))


def count_queries(d: kv.Number, tau: kv.Number) -> Any:
    """|A|: the empty set, and the sets of 1 to tau coordinates."""
    return 1 + kv.sum_over(kv.IntegerInterval(1, tau), lambda size: kv.binomial(d, size))


@kv.claim("black/theorem-4.6/substitution", uses=["black/theorem-A.1"])
def substitution_gives_the_bound() -> kv.Statement:
    r"""At $Q = |A|$ and $\alpha^2 = \varepsilon/(2|A|)$, the first term of Theorem A.1 is
    $O((\varepsilon^{-2}(1-2\eta)^{-2} + \log(1/\delta))\,d^\tau)$."""
    return kv.exists(
        kv.Positive,
        lambda c: for_all_of(
            d=kv.PositiveInt, tau=kv.PositiveInt, eps=kv.OpenUnit, delta=Delta, eta=NoiseRate
        )(
            lambda d, tau, eps, delta, eta: (
                compute_substituted_size(count_queries(d, tau), eps, delta, eta)
                <= c * compute_printed_factor(eps, delta, eta) * d**tau
            )
        ),
    )


substitution_gives_the_bound.erratum(
    "gap",
    """Theorem A.1 gives |A|·log(|A|/δ)/(ε(1−2η)²). The stated bound drops the factor log|A|, which
    is unbounded at τ = 1.""",
    survives="Lemma 4.4's power, whose exponent absorbs log|A|.",
    repair="black/theorem-4.6/substitution/repaired",
)


@kv.claim("black/theorem-4.6/substitution/divergence")
def the_logarithm_outgrows(c: kv.Positive, d: kv.PositiveInt) -> kv.Statement:
    r"""At $\tau = 1$, $\varepsilon = \delta = 1/2$ and $\eta = 1/4$, Theorem A.1's first term is
    $16(d+1)\ln(2d+2)$. Once $\ln(2d+2) \ge 2C$ it is above $C$ times the bound of Theorem 4.6."""
    half = Fraction(1, 2)
    return kv.given(large=kv.at_least(kv.log(2 * d + 2), 2 * c)).then(
        kv.greater_than(
            compute_substituted_size(d + 1, half, half, QUARTER),
            c * compute_printed_factor(half, half, QUARTER) * d,
        )
    )


the_logarithm_outgrows.check(
    kv.Proof(), kv.Exhaustive(c=[1, 10, 100], d=[1, 10, 10**9, 10**90]), kv.FailsWithout("large")
)


def choose_large_dimension(c: Fraction) -> kv.Reasons:
    d = kv.ceil(kv.exp(2 * c))
    return [
        kv.use_witness(d, 1, HALF, HALF, QUARTER),
        kv.chain(kv.log(2 * d + 2)).at_least(kv.log(kv.exp(2 * c))).equals(2 * c),
        the_logarithm_outgrows.at(c, d),
        kv.rewrite_goal(
            kv.equal(count_queries(d, 1), d + 1).because(
                kv.rewrite_goal(kv.IntegerInterval(1, 1) == kv.set_of(1)), kv.binomial(d, 1) == d
            )
        ),
    ]


substitution_gives_the_bound.check(
    kv.Disproof(lambda: kv.fix_variables(choose_large_dimension), uses=[the_logarithm_outgrows])
)


@kv.claim("black/theorem-4.6/substitution/repaired", uses=[few_sets_at_every_degree])
def substitution_keeps_a_logarithm(
    d: kv.PositiveInt,
    tau: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    eta: NoiseRate,
    *,
    constant: kv.Number = 2,
) -> kv.Statement:
    r"""At $Q = |A|$ and $\alpha^2 = \varepsilon/(2|A|)$, Theorem A.1's first term is at most
    $4d^\tau\ln(2d^\tau/\delta)/(\varepsilon(1-2\eta)^2)$."""
    return kv.at_most(
        compute_substituted_size(small_sets(d, tau), eps, delta, eta),
        compute_substituted_size(constant * kv.power(d, tau), eps, delta, eta),
    )


substitution_keeps_a_logarithm.check(
    kv.Exhaustive(
        d=[1, 2, 30], tau=[1, 2, 5], eps=UNIT_VALUES, delta=UNIT_VALUES, eta=[RATES[0], RATES[-1]]
    ),
    kv.FailsWith(constant=Fraction(199, 100)),
)
