"""Tail bounds on the measurements of a `Distribution`, which are opaque and therefore cited.

`tail_bounds.py` and `hoeffding.py` prove them as formulas.
"""

from fractions import Fraction

from kmono_verify import (
    Conclusion,
    Exhaustive,
    FailsIfStrict,
    FailsWith,
    FailsWithout,
    Number,
    Positive,
    PositiveInt,
    Probability,
    Statement,
    at_least,
    at_most,
    by_effort,
    claim,
    equal,
    exp,
    given,
    ratio,
)

from ..common import HALF
from .distributions import (
    Distribution,
    Value,
    chance_above,
    chance_at_least,
    chance_at_most,
    chance_away,
    chance_below,
    distributions,
    expectation,
    greatest,
    least,
    reflected,
    success_rate,
    variance,
)

CONCENTRATION = "Boucheron, Lugosi and Massart, Concentration Inequalities (2013)"
FELLER = "Feller, An Introduction to Probability Theory and Its Applications, Volume I (1968)"
HOEFFDING = "Hoeffding, Probability inequalities for sums of bounded random variables (1963)"

SMALL_LAWS = by_effort(
    distributions((-1, 0, 1, 3), weights=(0, 1, 6)),
    distributions((-1, 0, HALF, 1, 3), weights=(0, 1, 2, 6)),
)
THRESHOLDS = (HALF, 1, 3)


@claim("classical/markov/distribution")
def markov(x: Distribution, t: Positive) -> Statement:
    r"""If $X \ge 0$ and $t > 0$, then $P[X > t] \le P[X \ge t] \le E[X]/t$."""
    return given(non_negative=at_least(least(x), 0)).then(
        lambda: [
            at_most(chance_above(x, t), chance_at_least(x, t)),
            at_most(chance_at_least(x, t), ratio(expectation(x), t)),
        ],
        trivial=lambda: expectation(x) >= t,
    )


markov.published_as(CONCENTRATION).check(
    Exhaustive(x=SMALL_LAWS, t=THRESHOLDS), FailsWithout("non_negative")
)


@claim("classical/markov/multiple")
def markov_for_multiples(x: Distribution, mean: Fraction, factor: Positive) -> Statement:
    r"""If $X \ge 0$ and $E[X] \le \mu$, then $P[X > \lambda\mu] \le 1/\lambda$ for every
    $\lambda > 0$. This form holds at $\mu = 0$ too."""
    return given(non_negative=at_least(least(x), 0), small=at_most(expectation(x), mean)).then(
        lambda: at_most(chance_above(x, factor * mean), ratio(1, factor)), trivial=factor <= 1
    )


markov_for_multiples.published_as(CONCENTRATION).check(
    Exhaustive(x=SMALL_LAWS, mean=[0, HALF, 2], factor=[Fraction(5, 4), 2, 5]),
    FailsWithout("non_negative"),
    FailsWithout("small"),
)


@claim("classical/reflection")
def reflection(x: Distribution, c: Fraction, t: Fraction, *, sign: int = -1) -> Statement:
    r"""The variable $c - X$ has mean $c - E[X]$ and least value $c - \max X$, and it exceeds
    $c - t$ exactly when $X < t$, that is, when $X \ge t$ fails."""
    mirror = reflected(x, c)
    return [
        equal(expectation(mirror), c + sign * expectation(x)),
        equal(least(mirror), c - greatest(x)),
        equal(chance_above(mirror, c - t), chance_below(x, t)),
        equal(chance_below(x, t), 1 - chance_at_least(x, t)),
    ]


reflection.published_as(f"Linearity of expectation; {FELLER}").check(
    Exhaustive(x=SMALL_LAWS, c=[-HALF, 3], t=[0, 1]), FailsWith(sign=1)
)


@claim("classical/chebyshev/distribution")
def chebyshev(x: Distribution, t: Positive) -> Statement:
    r"""For $t > 0$, $P[|X - E[X]| \ge t] \le \mathrm{Var}[X]/t^2$."""
    bound = ratio(variance(x), t * t)
    return given().then(at_most(chance_away(x, expectation(x), t), bound), trivial=bound >= 1)


chebyshev.published_as(CONCENTRATION).check(Exhaustive(x=SMALL_LAWS, t=THRESHOLDS), FailsIfStrict())


def tails_are_at_most(x: Distribution, mean: Number, t: Number, bound: Number) -> Conclusion:
    return [
        at_most(chance_at_least(x, mean + t), bound),
        at_most(chance_at_most(x, mean - t), bound),
        at_most(chance_away(x, mean, t), 2 * bound),
    ]


@claim("classical/hoeffding/binomial")
def binomial_hoeffding(
    n: PositiveInt, p: Probability, t: Positive, *, rate: Value = 2
) -> Statement:
    r"""The share of successes in $n$ independent trials of probability $p$ is at least $p + t$
    with probability at most $\exp(-2nt^2)$. The same holds below, and twice the bound holds for
    both sides together."""
    return tails_are_at_most(success_rate(n, p), p, t, exp(-rate * n * t * t))


binomial_hoeffding.published_as(HOEFFDING).check(
    Exhaustive(
        n=by_effort([1, 2, 5, 40], [*range(1, 41), 400]),
        p=[0, Fraction(1, 10), HALF, Fraction(2, 3), 1],
        t=[Fraction(1, 10), Fraction(1, 4), HALF],
    ),
    FailsWith(rate=Fraction(5, 2)),
)
