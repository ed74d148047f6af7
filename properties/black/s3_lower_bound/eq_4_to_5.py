"""Equations (4) and (5): two uses of Markov's inequality.

The sentence before each equation gives the mean of its variable, and that is all that it uses. So
each is stated for any variable with that mean on a finite set, such as the draws of D_no.
"""

from collections.abc import Callable, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv


def state_lower_tail[X](
    space: Set[X], variable: Callable[[X], Fraction], top: Any, m: int, divisor: int
) -> kv.Chain:
    """The steps that (4) and (5) share, for a variable up to `top` of mean at least `top`/`m`."""
    factor = 1 + Fraction(1, m)
    threshold = top * (1 - Fraction(1, m)) * factor
    tail = kv.probability_over(space, lambda x: top - variable(x) > threshold)
    markov = kv.at_most(threshold * tail, top - kv.mean_over(space, variable)).because(
        kv.termwise()
    )
    return (
        kv.chain(kv.probability_over(space, lambda x: variable(x) < kv.ratio(top, divisor)))
        .equals(tail)
        .at_most(1 / factor, by=markov)
        .equals(1 - Fraction(1, m + 1))
    )


@kv.claim("black/eq-4", uses=["black/lemma-3.4/mean-alternation"])
def few_chains_are_short[X](
    space: Set[X], a: Callable[[X], Fraction], length: kv.Positive, *, divisor: int = 8100
) -> kv.Statement:
    r"""Let $A \le k''$ be the length of the longest alternating sub-chain of a chain of $k''$
    points. If $E[A] \ge k''/90$, then $P[A < k''/8100] = P[k'' - A > k''(1 - 1/90)(1 + 1/90)]
    \le 1/(1 + 1/90) = 1 - 1/91$."""
    return kv.given(
        not_empty=kv.size_of(space) > 0,
        within_the_chain=kv.for_all(space, lambda x: a(x) <= length),
        long_on_average=lambda: kv.mean_over(space, a) >= kv.ratio(length, 90),
    ).then(lambda: state_lower_tail(space, a, length, 90, divisor))


@kv.claim("black/eq-5", uses=[few_chains_are_short])
def few_draws_have_few_long_chains[X](
    space: Set[X], z: Callable[[X], Fraction], count: kv.PositiveInt, *, divisor: int = 8281
) -> kv.Statement:
    r"""Let $Z \le |\mathcal C|$ count the chains with $A \ge k''/8100$. If
    $E[Z] \ge |\mathcal C|/91$, then $P[Z < |\mathcal C|/8281] =
    P[|\mathcal C| - Z > |\mathcal C|(1 - 1/91)(1 + 1/91)] \le 1/(1 + 1/91) = 1 - 1/92$."""
    return kv.given(
        not_empty=kv.size_of(space) > 0,
        among_the_chains=kv.for_all(space, lambda x: z(x) <= count),
        many_on_average=lambda: kv.mean_over(space, z) >= kv.ratio(count, 91),
    ).then(lambda: state_lower_tail(space, z, count, 91, divisor))


def list_two_point_variables(m: int) -> list[kv.CyclicFunction]:
    """Variables on m + 1 points, around the one for which Markov's inequality is tight at m²."""
    return [
        kv.CyclicFunction((high, *[low] * m)) for high in (m * m, 2 * m * m) for low in (0, 1, 2)
    ] + [kv.CyclicFunction((0,))]


few_chains_are_short.check(
    kv.Proof(),
    kv.Exhaustive(
        space=[frozenset(range(91)), frozenset(range(2))],
        a=list_two_point_variables(90),
        length=[8100],
    ),
    kv.FailsWith(divisor=8099),
    kv.FailsWithout("long_on_average"),
)
few_draws_have_few_long_chains.check(
    kv.Proof(),
    kv.Exhaustive(
        space=[frozenset(range(92)), frozenset(range(2))],
        z=list_two_point_variables(91),
        count=[8281],
    ),
    kv.FailsWith(divisor=8280),
    kv.FailsWithout("many_on_average"),
)
