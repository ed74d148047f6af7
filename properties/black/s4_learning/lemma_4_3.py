"""Lemma 4.3: the coupon-collecting learner. Its proof is in Appendix B."""

from fractions import Fraction
from typing import Any, cast

import kmono_verify as kv

from ...common import HALF, QUARTER, TENTH
from ..appendix.coupons import compute_point_failure, compute_vote_count
from ..definitions import Delta, build_grid, build_k_monotone_class, compute_clamped_log
from .noise import NoiseRate, is_learnable_with_noise
from .quantifiers import for_all_of


@kv.definition
def compute_soft_argument(eps: kv.OpenUnit, delta: kv.OpenUnit, eta: NoiseRate) -> kv.Positive:
    logarithms = compute_clamped_log(1 / eps) + compute_clamped_log(1 / delta)
    return cast(Fraction, kv.ratio(logarithms, (1 - 2 * eta) ** 2))


def compute_soft_bound(
    c: kv.Number, n: int, d: int, eps: Fraction, delta: Fraction, eta: Fraction
) -> kv.Number:
    """Õ(x)·N^O(d), with c for each constant."""
    x = compute_soft_argument(eps, delta, eta)
    return c * x * kv.power(kv.maximum(1, kv.log(x)), c) * kv.power(n, c * d)


@kv.claim("black/lemma-4.3", uses=["black/eq-22", "black/lemma-4.3/runs", "black/lemma-4.3/sharp"])
def coupon_collecting_learns() -> kv.Statement:
    r"""The $k$-monotone Boolean functions on $[N]^d$ can be learned to error $\varepsilon$, except
    with probability $\delta$, from $\tilde O((\log(1/\varepsilon) + \log(1/\delta))/(1-2\eta)^2)
    N^{O(d)}$ uniform examples at noise rate $\eta$."""
    return kv.exists(
        kv.Positive,
        lambda c: for_all_of(
            n=kv.PositiveInt,
            d=kv.PositiveInt,
            k=kv.PositiveInt,
            eps=kv.OpenUnit,
            delta=Delta,
            eta=NoiseRate,
        )(
            lambda n, d, k, eps, delta, eta: is_learnable_with_noise(
                build_grid(n, d),
                build_k_monotone_class(build_grid(n, d), 2, k),
                eta,
                eps,
                delta,
                compute_soft_bound(c, n, d, eps, delta, eta),
            )
        ),
    )


coupon_collecting_learns.undecided(
    "It is not proved here, and no finite case decides a statement about some constant."
)


def compute_proof_size(
    point_count: kv.Number, eta: Fraction, eps: Fraction, delta: Fraction
) -> kv.Number:
    """The s of Appendix B."""
    m = compute_vote_count(eta, eps, delta)
    return m * kv.log(kv.ratio(2 * m, delta)) * point_count**2


@kv.claim("black/lemma-4.3/last-display")
def the_proof_size_has_the_stated_order() -> kv.Statement:
    r"""The proof's $s = m\ln(2m/\delta)N^{2d}$, where $m = 2\ln(4/\varepsilon\delta)/(1-2\eta)^2$,
    is $\tilde O((\log(1/\varepsilon) + \log(1/\delta))/(1-2\eta)^2)N^{O(d)}$."""
    return kv.exists(
        kv.Positive,
        lambda c: for_all_of(
            n=kv.PositiveInt, d=kv.PositiveInt, eps=kv.OpenUnit, delta=Delta, eta=NoiseRate
        )(
            lambda n, d, eps, delta, eta: (
                compute_proof_size(n**d, eta, eps, delta)
                <= compute_soft_bound(c, n, d, eps, delta, eta)
            )
        ),
    )


the_proof_size_has_the_stated_order.erratum(
    "remark",
    "The size s grows as log²(1/δ), and Õ(log(1/δ)) hides only powers of log log(1/δ).",
    survives="The lemma: a bound on each point's vote needs no factor ln(2m/δ).",
    repair="black/lemma-4.3/sharp",
)


@kv.claim("black/lemma-4.3/last-display/growth")
def the_exponential_outgrows_powers(c: kv.Positive, u: kv.Positive) -> kv.Statement:
    r"""For $u \ge 2c + 8$ and $t = u^2$, $8ct^c < e^t$."""
    return kv.given(large=u >= 2 * c + 8).then(
        kv.less_than(8 * c * kv.power(u * u, c), kv.exp(u * u)).because(
            kv.chain(kv.log(8) + kv.log(c) + 2 * c * kv.log(u))
            .at_most(8 + c + 2 * c * u, by=[kv.log(c) <= c, kv.log(u) <= u])
            .less_than(u * u)
        )
    )


the_exponential_outgrows_powers.check(
    kv.Proof(), kv.Exhaustive(c=[1, 3], u=[1, 14]), kv.FailsWithout("large")
)


def choose_small_delta(c: Fraction) -> kv.Reasons:
    """At N = d = 1, ε = 1/2 and η = 1/4, the argument x of Õ is 4 + 4·ln(1/δ). It is set to eᵗ."""
    u = 2 * c + 8
    x: Any = kv.exp(u * u)
    level = x / 4 - 1
    delta: Any = kv.exp(-level)
    m = compute_vote_count(QUARTER, HALF, delta)
    return [
        x >= 8,
        level >= 1,
        delta <= HALF,
        kv.use_witness(1, 1, HALF, delta, QUARTER),
        kv.rewrite_goal(
            kv.equal(compute_soft_argument(HALF, delta, QUARTER), x).because(
                kv.unfold_definitions(compute_soft_argument),
                kv.rewrite_goal(compute_clamped_log(1 / delta) == level),
            )
        ),
        kv.rewrite_goal(kv.maximum(1, kv.log(x)) == u * u),
        m >= x,
        kv.log(kv.ratio(2 * m, delta)) >= level,
        kv.chain(m * kv.log(kv.ratio(2 * m, delta)))
        .at_least(x * level)
        .greater_than(c * x * kv.power(u * u, c), by=the_exponential_outgrows_powers.at(c, u)),
    ]


the_proof_size_has_the_stated_order.check(
    kv.Disproof(
        lambda: kv.fix_variables(choose_small_delta), uses=[the_exponential_outgrows_powers]
    )
)


@kv.claim("black/lemma-4.3/sample-count")
def the_votes_are_few(
    eta: NoiseRate, eps: kv.OpenUnit, delta: kv.OpenUnit, *, factor: int = 6
) -> kv.Statement:
    r"""Let $x = \ln(1/\varepsilon\delta)/(1-2\eta)^2$ and $\varepsilon\delta \le 1/2$. Then
    $m \le 6x$, so $s \le 6x\ln(12x/\delta)N^{2d}$. The $\tilde O$ of the last display must
    therefore hide a factor $\ln(1/\delta)$, which is more than a power of $\ln x$."""
    return kv.given(small=kv.at_most(eps * delta, HALF)).then(
        kv.at_most(
            compute_vote_count(eta, eps, delta),
            kv.ratio(-factor * kv.log(eps * delta), (1 - 2 * eta) ** 2),
        ).because(kv.at_most(kv.log(eps * delta), -kv.log(2)))
    )


the_votes_are_few.check(
    kv.Proof(),
    kv.Exhaustive(eta=[QUARTER], eps=[TENTH, Fraction(2, 3)], delta=[Fraction(7, 10), 1 - TENTH]),
    kv.FailsWith(factor=5),
    kv.FailsWithout("small"),
)


@kv.claim("black/lemma-4.3/one-point")
def a_point_is_rarely_wrong(
    points: kv.PositiveInt, samples: kv.PositiveInt, eta: NoiseRate, *, rate: Fraction = HALF
) -> kv.Statement:
    r"""After $s$ samples of $M$ points, the vote at a given one is wrong, tied or empty with
    probability at most $\exp(-s(1-2\eta)^2/2M)$. By Markov's inequality,
    $2M\ln(1/\varepsilon\delta)/(1-2\eta)^2$ samples are then enough for Lemma 4.3."""
    bound = kv.exp(kv.ratio(-rate * samples * (1 - 2 * eta) ** 2, points))
    return kv.at_most(compute_point_failure(points, samples, eta), bound)


a_point_is_rarely_wrong.check(
    kv.Exhaustive(
        points=[1, 2, 9], samples=[1, 2, 7, 40], eta=[Fraction(1, 100), QUARTER, HALF - TENTH]
    ),
    kv.FailsWith(rate=Fraction(1)),
)
