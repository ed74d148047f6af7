"""(17) and (18): the sign of a real function errs no more often than its mean squared error."""

from collections.abc import Callable, Set
from fractions import Fraction
from itertools import product
from typing import Any

import kmono_verify as kv

from ...common import HALF

type RealFunction[X] = Callable[[X], kv.Number]


def takes_signs[X](points: Set[X], f: RealFunction[X]) -> kv.Formula:
    return kv.for_all(points, lambda x: kv.any_of(f(x) == 1, f(x) == -1))


@kv.claim("black/eq-17")
def disagreement_is_a_mean_square[X](
    points: Set[X], f: RealFunction[X], h: RealFunction[X], *, divisor: kv.Number = 4
) -> kv.Statement:
    r"""For $f$ and $h$ into $\{\pm1\}$, $P[f \ne h] = E[(f-h)^2]/4$."""
    return kv.given(
        not_empty=kv.size_of(points) > 0, signs=[takes_signs(points, f), takes_signs(points, h)]
    ).then(
        lambda: kv.equal(
            kv.probability_over(points, lambda x: f(x) != h(x)),
            kv.ratio(kv.mean_over(points, lambda x: (f(x) - h(x)) ** 2), divisor),
        )
    )


@kv.claim("black/eq-18")
def rounding_adds_no_error[X](
    points: Set[X],
    f: RealFunction[X],
    g: RealFunction[X],
    h: RealFunction[X],
    *,
    factor: kv.Number = 1,
) -> kv.Statement:
    r"""For $f$ into $\{\pm1\}$, a real $g$ such as $\sum_{S \in A} Z_S\chi_S$, and $h =
    \mathrm{sgn}(g)$, $P[f \ne h] \le E[(f-g)^2]$. Where $g$ is 0, $h$ may take either sign."""
    return kv.given(
        not_empty=kv.size_of(points) > 0,
        signs=[takes_signs(points, f), takes_signs(points, h)],
        rounded=kv.for_all(points, lambda x: h(x) * g(x) >= 0),
    ).then(
        lambda: kv.at_most(
            kv.probability_over(points, lambda x: f(x) != h(x)),
            factor * kv.mean_over(points, lambda x: (f(x) - g(x)) ** 2),
        )
    )


def split_signs(first: Any, second: Any) -> kv.Reasons:
    """Substitute each of the four pairs of signs."""

    def substitute(value: Any, rest: kv.Reasons) -> kv.Reasons:
        return kv.cases(
            value == 1, [kv.rewrite_goal(value == 1), rest], [kv.rewrite_goal(value == -1), rest]
        )

    return substitute(first, substitute(second, ()))


SIGN_PATTERNS = [kv.CyclicFunction(values) for values in product((-1, 1), repeat=2)]
TWO_POINTS = [frozenset(range(2))]

disagreement_is_a_mean_square.check(
    kv.Proof(
        lambda points, f, h: kv.equal(
            kv.sum_over(points, lambda x: 4 * kv.if_then_else(f(x) != h(x), 1, 0)),
            kv.sum_over(points, lambda x: (f(x) - h(x)) ** 2),
        ).because(kv.termwise(lambda x: split_signs(f(x), h(x))))
    ),
    kv.Exhaustive(points=TWO_POINTS, f=SIGN_PATTERNS, h=SIGN_PATTERNS),
    kv.FailsWith(divisor=Fraction(401, 100)),
)
rounding_adds_no_error.check(
    kv.Proof(
        lambda points, f, g, h: kv.at_most(
            kv.count_where(points, lambda x: f(x) != h(x)),
            kv.sum_over(points, lambda x: (f(x) - g(x)) ** 2),
        ).because(kv.termwise(lambda x: split_signs(f(x), h(x))))
    ),
    kv.Exhaustive(
        points=TWO_POINTS,
        f=SIGN_PATTERNS,
        g=[kv.CyclicFunction(values) for values in product((-HALF, 0, 1), repeat=2)],
        h=SIGN_PATTERNS,
    ),
    kv.FailsWith(factor=Fraction(999, 1000)),
    kv.FailsWithout("rounded"),
)
