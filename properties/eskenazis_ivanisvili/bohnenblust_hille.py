"""Inequality (5) for a table, with a symbol for its constant: the form that proofs can cite."""

from fractions import Fraction
from itertools import product
from typing import Annotated

import kmono_verify as kv
from kmono_verify.objects import CubeFunction, Function, coefficients, degree, sup_norm

from ..classical.analysis import norm
from .definitions import compute_bh_exponent
from .s1_results.eq_5 import DEFANT_MASTYLO_PEREZ


@kv.measurement
def bh_constant(d: kv.Number) -> Annotated[kv.Number, kv.Range(at_least=1)]:
    """A constant that serves in (5) for every number of variables.

    A proof knows nothing else of it, and so holds for the least one, B_d. At a point it is B₁ = 1,
    or a crude upper bound: each of the d + 1 levels costs at most (1 + √2)^d to project on, d^d to
    polarise, and √2^d in the inequality for multilinear forms.
    """
    return 1 if d == 1 else (d + 1) * kv.power(4 * d, d)


@kv.claim("ei/eq-5/tables", uses=["ei/eq-2/library"])
def bohnenblust_hille(f: CubeFunction, d: kv.PositiveInt, *, factor: kv.Number = 1) -> kv.Statement:
    r"""A real $f$ of degree at most $d$ on a cube of any dimension has
    $\|\hat f\|_{2d/(d+1)} \le B_d \|f\|_\infty$. This is taken on trust, and only $d = 1$,
    where $B_1 = 1$, is checked with any force. For $d \ge 2$ the crude bound $(d+1)(4d)^d$, which
    is not the source's, stands in for the unknown $B_d$, and those cases count as trivial."""
    return kv.given(low_degree=degree(f) <= d).then(
        lambda: kv.at_most(
            norm(coefficients(f), compute_bh_exponent(d)), factor * bh_constant(d) * sup_norm(f)
        ),
        trivial=d >= 2,  # at these sizes Hölder's inequality already beats the crude bound
    )


def small_tables() -> list[Function]:
    """Every function of one or two variables into −1, 0, 1 and 2."""
    return [Function(values) for size in (2, 4) for values in product(range(-1, 3), repeat=size)]


bohnenblust_hille.published_as(DEFANT_MASTYLO_PEREZ).check(
    kv.Exhaustive(f=small_tables, d=[1, 2]),
    kv.FailsWith(factor=Fraction(999, 1000)),
    kv.FailsWithout("low_degree"),
)
