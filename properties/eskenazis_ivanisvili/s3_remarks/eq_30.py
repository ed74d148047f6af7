"""Equation (30): rounding a real hypothesis to its sign costs a factor of at most 4."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import CubeMap, Point, get_cube
from ..definitions import compute_squared_error
from ..tables import list_small_maps


@kv.claim("ei/eq-30")
def rounding_costs_a_factor_of_four(
    n: kv.Natural, f: CubeMap, h: CubeMap, tie: Callable[[Point], bool], *, factor: kv.Number = 4
) -> kv.Statement:
    r"""For $f$ into $\{\pm1\}$ and a real $h$, $\|\operatorname{sign} h - f\|_2^2
    = 4\,\mathbb P\{\operatorname{sign} h \ne f\} \le 4\,\mathbb P\{|h-f| \ge 1\} \le 4\|h-f\|_2^2$.
    Where $h$ is 0, `tie` chooses its sign, which may differ from point to point."""

    def get_sign(x: Point) -> Any:
        return kv.if_then_else(kv.any_of(h(x) > 0, kv.all_of(h(x) == 0, tie(x))), 1, -1)

    pointwise = kv.termwise(lambda x: kv.cases(f(x) == 1, (), f(x) == -1))
    return kv.given(boolean=kv.for_all(get_cube(n), lambda x: abs(f(x)) == 1)).then(
        kv.chain(compute_squared_error(n, get_sign, f))
        .equals(4 * kv.probability_over(get_cube(n), lambda x: get_sign(x) != f(x)), by=pointwise)
        .at_most(
            4 * kv.probability_over(get_cube(n), lambda x: abs(h(x) - f(x)) >= 1), by=pointwise
        )
        .at_most(factor * compute_squared_error(n, h, f), by=pointwise)
    )


rounding_costs_a_factor_of_four.check(
    kv.Proof(),
    kv.Exhaustive(
        n=[1],
        f=list_small_maps,
        h=list_small_maps,
        tie=[kv.CyclicFunction((False,)), kv.CyclicFunction((True,))],
    ),
    kv.FailsWith(factor=Fraction(3999, 1000)),
    kv.FailsWithout("boolean"),
)
