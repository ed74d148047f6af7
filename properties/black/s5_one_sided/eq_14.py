"""Equation (14): a one-sided tester rejects only a sample with two comparable points."""

from fractions import Fraction

import kmono_verify as kv

from .. import definitions as black
from ..definitions import Epsilon, Point, Table, Tester
from . import eq_14_proof as proof
from .eq_14_proof import compute_non_antichain_probability
from .eq_15 import compute_order_probability
from .fact_5_1 import fact_5_1


@kv.claim("black/eq-14", uses=[fact_5_1, "black/eq-14/best-tester"])
def eq_14(
    d: kv.PositiveInt, s: kv.Natural, eps: Epsilon, tester: Tester[Point], f: Table[Point]
) -> kv.Statement:
    r"""Let $T$ be a one-sided monotonicity tester that sees a set $S$ of $s$ uniform examples, and
    let $f\colon \{0,1\}^d \to \{0,1\}$ be $\varepsilon$-far from monotone. Then $2/3 \le P[T \text{
    rejects } f] \le P[S \text{ is not an antichain}] \le s^2 P_{x,y}[x \preceq y]$."""
    cube = black.build_cube(d)
    monotone = black.build_k_monotone_class(cube, 2, 1)
    return kv.given(
        boolean=kv.is_member(f, black.build_functions(cube, 2)),
        far=lambda: black.is_far(f, monotone, eps),
        one_sided=lambda: black.is_one_sided_tester(tester, s, cube, 2, monotone, eps),
    ).then(
        lambda: (
            kv.chain(black.TWO_THIRDS)
            .at_most(1 - black.compute_acceptance(tester, s, f))
            .at_most(compute_non_antichain_probability(d, s))
            .at_most(s**2 * compute_order_probability(d))
        )
    )


def combine_bounds(d: int, s: int, tester: Tester[Point], f: Table[Point]) -> kv.Reasons:
    return [
        proof.antichains_are_accepted.at(d, 2, 1, s, tester, f),
        proof.few_examples_form_an_antichain.at(d, s),
        compute_order_probability(d) >= 0,
    ]


eq_14.check(
    kv.Proof(
        combine_bounds, uses=[proof.antichains_are_accepted, proof.few_examples_form_an_antichain]
    ),
    kv.Exhaustive(
        d=[1],
        s=[3, 4],
        eps=[Fraction(1, 2)],
        tester=[proof.accept_monotone_samples],
        f=[proof.DECREASING],
    ),
)
