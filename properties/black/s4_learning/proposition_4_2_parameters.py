"""The proof of Proposition 4.2: the choice of N, β and m."""

from fractions import Fraction

import kmono_verify as kv

from ...common import HALF
from .eq_9 import compute_tail_bound


@kv.claim("black/proposition-4.2/side")
def a_power_of_two_fits(
    k: kv.PositiveInt, d: kv.PositiveInt, eps: kv.OpenUnit, *, upper: int = 16
) -> kv.Statement:
    r"""The power of two $N = 2^{\lceil\log_2(8kd/\varepsilon)\rceil}$ has a positive exponent, and
    $8kd/\varepsilon \le N \le 16kd/\varepsilon$."""
    least = kv.ratio(8 * k * d, eps)
    exponent = kv.ceil(kv.log2(least))
    return [
        kv.at_least(exponent, 1),
        kv.chain(least).equals(kv.power(2, kv.log2(least))).at_most(kv.power(2, exponent)),
        kv.chain(kv.power(2, exponent))
        .at_most(kv.power(2, kv.log2(least) + 1))
        .at_most(kv.ratio(upper * k * d, eps)),
    ]


a_power_of_two_fits.check(
    kv.Proof(),
    kv.Exhaustive(k=[1, 3], d=[1, 5], eps=[HALF, Fraction(999, 1000), Fraction(1, 1000)]),
    kv.FailsWith(upper=15),
)


@kv.claim("black/proposition-4.2/tail")
def the_exponent_suffices(
    n: kv.PositiveInt, d: kv.PositiveInt, delta: kv.OpenUnit, x: Fraction, *, divisor: int = 4
) -> kv.Statement:
    r"""If $x \ge \ln(16Nd/\delta)$, then $4Nd\,e^{-x} \le \delta/4$."""
    size = kv.ratio(16 * n * d, delta)
    return kv.given(large=kv.at_least(x, kv.log(size))).then(
        kv.at_most(4 * n * d * kv.exp(-x), kv.ratio(delta, divisor)).because(
            kv.chain(kv.exp(x)).at_least(kv.exp(kv.log(size))).equals(size)
        )
    )


the_exponent_suffices.check(
    kv.Proof(),
    kv.Exhaustive(n=[1, 16], d=[1], delta=[HALF], x=[Fraction(7, 2), 7]),
    kv.FailsWith(divisor=5),
)


@kv.claim("black/proposition-4.2/parameters", uses=[the_exponent_suffices])
def beta_and_m_suffice(
    k: kv.PositiveInt,
    d: kv.PositiveInt,
    n: kv.PositiveInt,
    q: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    m: kv.Positive,
    *,
    factor: int = 18,
) -> kv.Statement:
    r"""Let $N \ge 8kd/\varepsilon$, $\beta = \min(\delta/4Q, \varepsilon/8)$ and
    $m \ge (18Nd^2/\beta^2)\ln(16Nd/\delta)$. Then the right side of (9) is at most $\delta/4$,
    $\beta \le \delta/Q$, and (8) gives $kd/N + \beta \le \varepsilon/4$. Both items follow."""
    beta, logarithm = (
        kv.minimum(kv.ratio(delta, 4 * q), kv.ratio(eps, 8)),
        kv.log(kv.ratio(16 * n * d, delta)),
    )
    exponent = kv.ratio(beta * beta * m, 18 * n * d * d)
    return kv.given(
        fine=kv.at_least(n, kv.ratio(8 * k * d, eps)),
        enough=kv.at_least(m, kv.ratio(factor * n * d * d, beta * beta) * logarithm),
    ).then(
        [
            kv.at_most(compute_tail_bound(n, d, m, beta), kv.ratio(delta, 4)).because(
                the_exponent_suffices.at(n, d, delta, exponent)
            ),
            kv.at_most(beta, kv.ratio(delta, q)),
            kv.at_most(kv.ratio(k * d, n) + beta, kv.ratio(eps, 4)),
        ]
    )


beta_and_m_suffice.check(
    kv.Proof(),
    kv.Exhaustive(
        k=[1], d=[1], n=[15, 16], q=[1, 2], eps=[HALF], delta=[HALF], m=[450_000, 470_000]
    ),
    kv.FailsWith(factor=17),
    kv.FailsWithout("fine"),
)


@kv.claim("black/proposition-4.2/sample-size")
def m_has_the_stated_order(
    d: kv.PositiveInt,
    n: kv.PositiveInt,
    q: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    *,
    constant: int = 2688,
) -> kv.Statement:
    r"""For $N \ge 8$, which the section's choice ensures, $(18Nd^2/\beta^2)\ln(16Nd/\delta) \le
    2688\,NQ^2d^2\ln(Nd/\delta)/\min(\delta, \varepsilon)^2$. The constant is $18 \cdot 64 \cdot
    7/3$, and is checked here factor by factor."""
    beta, size = kv.minimum(kv.ratio(delta, 4 * q), kv.ratio(eps, 8)), kv.ratio(n * d, delta)
    return kv.given(wide=kv.at_least(n, 8)).then(
        [
            kv.at_least(beta, kv.ratio(kv.minimum(delta, eps), 8 * q)),
            kv.at_most(kv.log(16 * size), kv.ratio(constant, 18 * 64) * kv.log(size)).because(
                [
                    kv.at_least(size, 8),
                    kv.chain(kv.log(size)).at_least(kv.log(8)).equals(3 * kv.log(2)),
                ]
            ),
        ]
    )


m_has_the_stated_order.check(
    kv.Proof(),
    kv.Exhaustive(d=[1], n=[7, 8], q=[1, 9], eps=[HALF], delta=[HALF, Fraction(9999, 10_000)]),
    kv.FailsWith(constant=2687),
    kv.FailsWithout("wide"),
)
