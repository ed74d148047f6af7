"""Equations (4) and (5) for a `Distribution`, as the proof of Lemma 3.4 applies them."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.distributions import (
    Distribution,
    chance_above,
    chance_below,
    expectation,
    greatest,
    reflected,
)
from ...classical.probability import markov_for_multiples, reflection


def state_markov_step(x: Distribution, top: Any, m: int, divisor: int, odds: int) -> kv.Chain:
    """The chain that (4) and (5) share, for a variable up to `top` of mean at least top/m."""
    shortfall, low = reflected(x, top), kv.ratio(top, divisor)
    mean_shortfall, factor = top * (1 - Fraction(1, m)), 1 + Fraction(1, m)
    mirrored = reflection.at(x, top, low)
    markov = markov_for_multiples.at(shortfall, mean_shortfall, factor)
    return (
        kv.chain(chance_below(x, low))
        .equals(chance_above(shortfall, mean_shortfall * factor), by=mirrored)
        .at_most(kv.ratio(1, factor), by=[mirrored, markov])
        .equals(1 - Fraction(1, odds))
    )


def list_two_point_laws(top: int, m: int) -> list[Distribution]:
    """Laws on a low and a high value, around those for which Markov's inequality is tight."""
    lows = {0, *(max(0, top // m**2 + step) for step in (-1, 0, 1))}
    return [
        Distribution.of([(low, weight), (high, 1)])
        for low in sorted(lows)
        for high in (top, 2 * top)
        for weight in (0, 1, m - 1, m, m + 1, 2 * m - 1)
    ]


@kv.claim("black/eq-4/distribution", uses=[markov_for_multiples, reflection])
def a_chain_often_alternates(
    a: Distribution, span: kv.Positive, *, divisor: int = 8100
) -> kv.Statement:
    r"""Let $A \le k''$ be the length of the longest alternating sub-chain of a chain of $k''$
    points. If $E[A] \ge k''/90$, then $P[A < k''/8100] = P[k'' - A > k''(1 - 1/90)(1 + 1/90)]
    \le 1/(1 + 1/90) = 1 - 1/91$."""
    return kv.given(
        within_the_chain=kv.at_most(greatest(a), span),
        long_on_average=kv.at_least(expectation(a), kv.ratio(span, 90)),
    ).then(lambda: state_markov_step(a, span, 90, divisor, odds=91))


a_chain_often_alternates.check(
    kv.Proof(),
    kv.Exhaustive(
        span=[1, 90, 24300, 24301, 8100**2], a=lambda span: list_two_point_laws(span, 90)
    ),
    kv.FailsWith(divisor=8099),
    kv.FailsWithout("within_the_chain"),
    kv.FailsWithout("long_on_average"),
)


@kv.claim(
    "black/eq-5/distribution", uses=[a_chain_often_alternates, markov_for_multiples, reflection]
)
def many_chains_often_alternate(
    z: Distribution, count: kv.Natural, *, divisor: int = 8281
) -> kv.Statement:
    r"""Let $Z \le |\mathcal C|$ count the chains with $A \ge k''/8100$. If
    $E[Z] \ge |\mathcal C|/91$, then $P[Z < |\mathcal C|/8281] =
    P[|\mathcal C| - Z > |\mathcal C|(1 - 1/91)(1 + 1/91)] \le 1/(1 + 1/91) = 1 - 1/92$."""
    return kv.given(
        among_the_chains=kv.at_most(greatest(z), count),
        many_on_average=kv.at_least(expectation(z), kv.ratio(count, 91)),
    ).then(lambda: state_markov_step(z, count, 91, divisor, odds=92))


many_chains_often_alternate.check(
    kv.Proof(),
    kv.Exhaustive(
        count=[0, 1, 91, 8281, 8282, 8281**2], z=lambda count: list_two_point_laws(count, 91)
    ),
    kv.FailsWith(divisor=8280),
    kv.FailsWithout("among_the_chains"),
    kv.FailsWithout("many_on_average"),
)
