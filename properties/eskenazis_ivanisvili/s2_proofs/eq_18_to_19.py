"""Equations (18) and (19): the technical inequality, and its best constant."""

from fractions import Fraction

import kmono_verify as kv

DEGREES = kv.by_effort([*range(1, 12), 10**3, 10**6], [*range(1, 1000), 10**6, 10**12])
E_TO_THE_4 = kv.exp(4)
BEST_IN_18 = kv.power(Fraction(3, 2) + kv.sqrt(2), 2)


def compute_degree_factor(d: kv.Number, shift: kv.Number = 2) -> kv.Number:
    """The bracket in (17), which is the left side of (18)."""
    return kv.power(d + 1, kv.ratio(-d, d + 1)) + kv.power(
        shift + kv.sqrt(d + 1), kv.ratio(2, d + 1)
    )


@kv.claim("ei/eq-19/convexity")
def power_lies_below_the_line(
    t: kv.Probability, *, slope: kv.Number = Fraction(3, 2)
) -> kv.Statement:
    r"""The step $(*)$ of (19): $(\sqrt2+1)^t \le 1 + 3t/2$ for $0 \le t \le 1$."""
    return kv.at_most(kv.power(kv.sqrt(2) + 1, t), 1 + slope * t)


power_lies_below_the_line.check(
    kv.Proof(), kv.Balls(t=kv.Interval(Fraction(1, 10), 1)), kv.FailsWith(slope=Fraction(141, 100))
)


@kv.claim("ei/eq-19", uses=[power_lies_below_the_line])
def rearranged_inequality(d: kv.PositiveInt, *, slope: kv.Number = 3) -> kv.Statement:
    r"""For $d \ge 1$, $(2/\sqrt{d+1} + 1)^{2/(d+1)} \le (\sqrt2+1)^{2/(d+1)} \le 1 + 3/(d+1)
    \le e^{4/(d+1)} - 1/(d+1)$."""
    t = kv.ratio(2, d + 1)
    return (
        kv.chain(kv.power(kv.ratio(2, kv.sqrt(d + 1)) + 1, t))
        .at_most(
            kv.power(kv.sqrt(2) + 1, t),
            by=[
                kv.at_least(kv.sqrt(d + 1), kv.sqrt(2)),
                kv.at_most(kv.ratio(2, kv.sqrt(d + 1)), kv.sqrt(2)),
            ],
        )
        .at_most(1 + kv.ratio(slope, d + 1), by=power_lies_below_the_line.at(t))
        .at_most(kv.exp(kv.ratio(4, d + 1)) - kv.ratio(1, d + 1))
    )


rearranged_inequality.check(
    kv.Proof(), kv.Exhaustive(d=DEGREES), kv.FailsWith(slope=Fraction(282, 100))
)


@kv.claim("ei/eq-18", uses=[rearranged_inequality])
def degree_factor_is_small(d: kv.PositiveInt, *, constant: kv.Number = E_TO_THE_4) -> kv.Statement:
    r"""For $d \ge 1$, $(d+1)^{-d/(d+1)} + (2+\sqrt{d+1})^{2/(d+1)} \le (e^4(d+1))^{1/(d+1)}$."""
    return kv.at_most(compute_degree_factor(d), kv.power(constant * (d + 1), kv.ratio(1, d + 1)))


def rearrange_terms(d: kv.Number) -> kv.Reasons:
    t = kv.ratio(1, d + 1)
    return (
        kv.chain(compute_degree_factor(d))
        .equals(
            kv.power(d + 1, t) * (t + kv.power(kv.ratio(2, kv.sqrt(d + 1)) + 1, kv.ratio(2, d + 1)))
        )
        .at_most(kv.power(d + 1, t) * kv.exp(4 * t), by=rearranged_inequality.at(d))
        .equals(kv.power(kv.exp(4) * (d + 1), t))
    )


degree_factor_is_small.check(
    kv.Proof(rearrange_terms), kv.Exhaustive(d=DEGREES), kv.FailsWith(constant=Fraction(849, 100))
)


@kv.claim("ei/eq-18/sharp/large-d")
def sharp_for_large_degrees(d: kv.PositiveInt, *, constant: kv.Number = BEST_IN_18) -> kv.Statement:
    r"""For $d \ge 6$, (18) holds with $(3/2+\sqrt2)^2$ for $e^4$."""
    return kv.given(large=d >= 6).then(degree_factor_is_small(d, constant=constant).conclusion)


def bound_large_degrees(d: kv.Number) -> kv.Reasons:
    t = kv.ratio(1, d + 1)
    base, cap = kv.ratio(2, kv.sqrt(d + 1)) + 1, Fraction(176, 100)
    root, rest = kv.power(d + 1, t), kv.power(base, 2 * t)
    shrunk = kv.at_most(rest, kv.power(cap, 2 * t))
    return (
        kv.chain(compute_degree_factor(d))
        .equals(root * (t + rest))
        .at_most(root * kv.exp(t) * rest, by=[kv.at_most(1, rest), kv.at_most(1 + t, kv.exp(t))])
        .at_most(root * kv.exp(t) * kv.power(cap, 2 * t), by=[kv.at_most(base, cap), shrunk])
        .equals(root * kv.power(kv.E * cap * cap, t))
        .at_most(root * kv.power(BEST_IN_18, t))
        .equals(kv.power(BEST_IN_18 * (d + 1), t))
    )


sharp_for_large_degrees.check(
    kv.Proof(bound_large_degrees), kv.Exhaustive(d=DEGREES), kv.FailsWith(constant=6)
)

sharp_degree_factor = degree_factor_is_small.variant(
    "sharp",
    r"(18) holds with $(3/2+\sqrt2)^2 \approx 8.49$ for $e^4$, with equality at $d = 1$.",
    uses=[sharp_for_large_degrees],
    constant=BEST_IN_18,
).check(kv.Exhaustive(d=DEGREES), kv.FailsIfStrict())
