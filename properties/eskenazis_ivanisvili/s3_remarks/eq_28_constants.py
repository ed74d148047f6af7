"""For which κ and c the second inequality of (28) holds.

The case ℓ = 2 with n large decides it. It holds for all n and ℓ exactly when c is at most
5/8 − κ/√(2 log 2), so some c > 0 serves exactly when κ < (5/8)√(2 log 2) ≈ 0.7359.
"""

from fractions import Fraction

import kmono_verify as kv

from ...classical.analysis import binomial_bound
from ...common import HALF
from ..s1_results.eq_5 import compute_bh_estimate

FIVE_EIGHTHS = Fraction(5, 8)


def compute_holder_factor(n: kv.Number, level: kv.Number) -> kv.Number:
    return kv.power(kv.binomial(n, level), kv.ratio(level - 1, 2 * level))


def compute_middle_bound(
    n: kv.Number, d: kv.Number, level: kv.Number, kappa: kv.Number
) -> kv.Number:
    simple_bound = kv.ratio(kv.power(d, level), kv.factorial(level))
    return compute_holder_factor(n, level) * compute_bh_estimate(level, kappa) * simple_bound


def compute_outer_bound(n: kv.Number, d: kv.Number, level: kv.Number, c: kv.Number) -> kv.Number:
    return kv.power(n, kv.ratio(level - 1, 2)) * kv.power(d, level) * kv.power(level, -c * level)


def compute_best_c(kappa: kv.Number, ceiling: kv.Number = FIVE_EIGHTHS) -> kv.Number:
    return ceiling - kv.ratio(kappa, kv.sqrt(2 * kv.log(2)))


@kv.claim("ei/eq-28/factorial")
def factorial_is_large(m: kv.PositiveInt) -> kv.Statement:
    r"""$m! \ge m^{m/2}$, as $k(m+1-k) \ge m$ for $1 \le k \le m$."""
    return kv.at_least(kv.factorial(m), kv.power(m, kv.ratio(m, 2)))


def bound_logarithm(m: kv.Number) -> kv.Reasons:
    def is_large(k: kv.Number) -> kv.Relation:
        return kv.at_least(2 * kv.log(kv.factorial(k)), k * kv.log(k))

    step: kv.Reasons = [
        kv.equal(kv.log(kv.factorial(m + 1)), kv.log(m + 1) + kv.log(kv.factorial(m))),
        kv.at_most(kv.log(m + 1) - kv.log(m), kv.ratio(1, m)),
        kv.at_most(m * (kv.log(m + 1) - kv.log(m)), kv.log(m + 1)).because(
            kv.cases(m >= 2, kv.at_least(kv.log(m + 1), 1), kv.equal(m, 1))
        ),
    ]
    return is_large(m).because(kv.induction(m, start=1, step=step))


factorial_is_large.check(
    kv.Proof(bound_logarithm),
    kv.Exhaustive(m=kv.by_effort(range(1, 30), range(1, 400))),
    kv.FailsIfStrict(),
)


def list_dimensions(level: int) -> list[int]:
    """The least n, and a large one."""
    return [level, 10**6]


LEVELS = kv.by_effort([1, 2, 3, 10], [*range(1, 30), 1000])
KAPPAS = (Fraction(0), Fraction(2, 5), Fraction(73, 100), Fraction(1), Fraction(5))


@kv.claim("ei/eq-28/stirling", uses=[binomial_bound, factorial_is_large])
def factorials_give_the_decay(
    n: kv.PositiveInt, level: kv.PositiveInt, *, rate: kv.Number = FIVE_EIGHTHS
) -> kv.Statement:
    r"""For $2 \le \ell \le n$, $\binom n\ell^{(\ell-1)/(2\ell)}/\ell! \le n^{(\ell-1)/2}
    \ell^{-5\ell/8}$. The proof of Corollary 3 cites (22) at this point, but $f$ no longer appears:
    what it needs is a lower bound on $\ell!$."""
    return kv.given(not_linear=level >= 2, within=level <= n).then(
        kv.at_most(
            kv.ratio(compute_holder_factor(n, level), kv.factorial(level)),
            compute_outer_bound(n, 1, level, rate),
        )
    )


def bound_factorial(n: kv.Number, level: kv.Number) -> kv.Reasons:
    t, m, spread = (
        kv.ratio(level - 1, 2 * level),
        kv.factorial(level),
        kv.power(n, kv.ratio(level - 1, 2)),
    )
    least = kv.power(level, kv.ratio(level, 2))
    return (
        kv.chain(kv.ratio(compute_holder_factor(n, level), m))
        .at_most(
            kv.ratio(kv.power(kv.ratio(kv.power(n, level), m), t), m),
            by=binomial_bound.at(n, level),
        )
        .equals(spread * kv.power(m, -1 - t))
        .at_most(spread * kv.power(least, -1 - t), by=factorial_is_large.at(level))
        .equals(spread * kv.power(level, -kv.ratio(3 * level - 1, 4)))
        .at_most(compute_outer_bound(n, 1, level, FIVE_EIGHTHS))
    )


factorials_give_the_decay.check(
    kv.Proof(bound_factorial),
    kv.Exhaustive(level=LEVELS, n=list_dimensions),
    kv.FailsWith(rate=Fraction(626, 1000)),
)


@kv.claim("ei/eq-28/range-of-kappa/exponent")
def root_lies_below_the_line(
    u: kv.Positive, w: kv.Positive, kappa: kv.NonNegative, a: Fraction
) -> kv.Statement:
    r"""If $u \ge w > 0$ and $a \ge \kappa/\sqrt w$, then $\kappa\sqrt u \le au$."""
    return kv.given(beyond=u >= w, steep=kv.at_least(a, kv.ratio(kappa, kv.sqrt(w)))).then(
        kv.at_most(kappa * kv.sqrt(u), a * u)
    )


root_lies_below_the_line.check(
    kv.Proof(),
    kv.Exhaustive(u=[1, 4, 9], w=[1, 4], kappa=[0, 2], a=[1, 2]),
    kv.FailsWithout("beyond"),
)


@kv.claim("ei/eq-28/range-of-kappa", uses=[factorials_give_the_decay, root_lies_below_the_line])
def small_kappa_suffices(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    level: kv.PositiveInt,
    kappa: kv.NonNegative,
    c: kv.OpenUnit,
) -> kv.Statement:
    r"""The second inequality of (28) holds for all $\ell \le n$ if $c \le 5/8 -
    \kappa/\sqrt{2\log 2}$. Some $c > 0$ does so if $\kappa < \frac58\sqrt{2\log 2} \approx
    0.7359$. At $\ell = 1$ both sides are $d$."""
    return kv.given(within=level <= n, small=kv.at_most(c, compute_best_c(kappa))).then(
        kv.at_most(compute_middle_bound(n, d, level, kappa), compute_outer_bound(n, d, level, c))
    )


def absorb_bh_estimate(
    n: kv.Number,
    d: kv.Number,
    level: kv.Number,
    kappa: kv.Number,
    c: kv.Number,
    loss: kv.Number,
    *reasons: kv.Reasons,
) -> kv.Reasons:
    """The second inequality of (28) up to exp(loss), if the reasons bound its exponent."""
    u, scale = level * kv.log(level), kv.power(n, kv.ratio(level - 1, 2)) * kv.power(d, level)
    middle, right = (
        compute_middle_bound(n, d, level, kappa),
        kv.exp(loss) * compute_outer_bound(n, d, level, c),
    )
    exponent = kappa * kv.sqrt(u) - FIVE_EIGHTHS * u
    links = (
        kv.chain(middle)
        .at_most(
            compute_outer_bound(n, d, level, FIVE_EIGHTHS) * compute_bh_estimate(level, kappa),
            by=factorials_give_the_decay.at(n, level),
        )
        .equals(scale * kv.exp(exponent))
        .at_most(
            scale * kv.exp(loss - c * u), by=kv.at_most(exponent, loss - c * u).because(*reasons)
        )
        .equals(right)
    )
    return kv.at_most(middle, right).because(kv.cases(level >= 2, links, level == 1))


def bound_from_level_two(
    n: kv.Number, d: kv.Number, level: kv.Number, kappa: kv.Number, c: kv.Number
) -> kv.Reasons:
    below_the_line = root_lies_below_the_line.at(
        level * kv.log(level), 2 * kv.log(2), kappa, FIVE_EIGHTHS - c
    )
    return absorb_bh_estimate(n, d, level, kappa, c, 0, below_the_line)


small_kappa_suffices.check(
    kv.Proof(bound_from_level_two),
    kv.Exhaustive(
        level=LEVELS,
        n=list_dimensions,
        d=lambda level: [level],
        kappa=KAPPAS[:3],
        c=[Fraction(1, 200), Fraction(285, 1000), Fraction(624, 1000)],
    ),
    kv.FailsWithout("small"),
)


def compute_excess_factor(n: kv.Number, excess: kv.Number) -> kv.Number:
    return kv.exp(2 * kv.log(2) * excess - kv.ratio(kv.log(kv.ratio(n, n - 1)), 4))


@kv.claim("ei/eq-28/range-of-kappa/excess")
def excess_outweighs_finite_n(n: kv.PositiveInt, excess: Fraction) -> kv.Statement:
    r"""If $n \ge 2$ and $x \ge 1/n$, then $4^x (1 - 1/n)^{1/4} > 1$."""
    return kv.given(two=n >= 2, large=kv.at_least(excess, kv.ratio(1, n))).then(
        lambda: kv.greater_than(compute_excess_factor(n, excess), 1).because(
            kv.at_most(kv.log(kv.ratio(n, n - 1)), kv.ratio(2, n))
        )
    )


excess_outweighs_finite_n.check(
    kv.Proof(),
    kv.Exhaustive(n=[2, 3, 100], excess=[Fraction(1, 100), HALF]),
    kv.FailsWithout("large"),
)


@kv.claim("ei/eq-28/range-of-kappa/sharp", uses=[excess_outweighs_finite_n])
def larger_kappa_fails(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    kappa: kv.NonNegative,
    c: kv.OpenUnit,
    *,
    edge: kv.Number = FIVE_EIGHTHS,
) -> kv.Statement:
    r"""If $c$ exceeds $5/8 - \kappa/\sqrt{2\log 2}$ by $1/n$ or more, and $n \ge 2$, the second
    inequality of (28) fails at $\ell = 2$. So for $\kappa \ge \frac58\sqrt{2\log 2}$ every $c > 0$
    fails once $n$ is large."""
    return kv.given(
        two=n >= 2, excess=kv.at_least(c - compute_best_c(kappa, edge), kv.ratio(1, n))
    ).then(kv.greater_than(compute_middle_bound(n, d, 2, kappa), compute_outer_bound(n, d, 2, c)))


def evaluate_at_level_two(n: kv.Number, d: kv.Number, kappa: kv.Number, c: kv.Number) -> kv.Reasons:
    excess, right = c - compute_best_c(kappa), compute_outer_bound(n, d, 2, c)
    return (
        kv.chain(compute_middle_bound(n, d, 2, kappa))
        .equals(right * compute_excess_factor(n, excess))
        .greater_than(right, by=excess_outweighs_finite_n.at(n, excess))
    )


larger_kappa_fails.check(
    kv.Proof(evaluate_at_level_two),
    kv.Exhaustive(
        n=[2, 100, 10**6],
        d=[2],
        kappa=[*KAPPAS, Fraction(7359, 10000)],
        c=[Fraction(1, 10**4), Fraction(285, 1000), Fraction(286, 1000), Fraction(626, 1000)],
    ),
    kv.FailsWith(edge=Fraction(624, 1000)),
)


@kv.claim("ei/eq-28/any-kappa/repaired", uses=[factorials_give_the_decay])
def any_kappa_costs_a_factor(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    level: kv.PositiveInt,
    kappa: kv.NonNegative,
    *,
    cost: kv.Number = 2,
) -> kv.Statement:
    r"""For every $\kappa \ge 0$ and $\ell \le n$, the middle of (28) is at most
    $e^{2\kappa^2} n^{(\ell-1)/2} d^\ell \ell^{-\ell/2}$."""
    return kv.given(within=level <= n).then(
        kv.at_most(
            compute_middle_bound(n, d, level, kappa),
            kv.exp(cost * kappa * kappa) * compute_outer_bound(n, d, level, HALF),
        )
    )


def complete_square(n: kv.Number, d: kv.Number, level: kv.Number, kappa: kv.Number) -> kv.Reasons:
    return absorb_bh_estimate(n, d, level, kappa, HALF, 2 * kappa * kappa)


any_kappa_costs_a_factor.check(
    kv.Proof(complete_square),
    kv.Exhaustive(level=LEVELS, n=list_dimensions, d=lambda level: [level], kappa=KAPPAS),
    kv.FailsWith(cost=Fraction(18, 10)),
)
