"""The identities of Plancherel and Parseval on the cube."""

from typing import Any

import kmono_verify as kv

from .cases import FUNCTIONS
from .cube import (
    CubeMap,
    Subset,
    compute_character,
    compute_coefficient,
    evaluate_polynomial,
    function_equals_its_expansion,
    get_cube,
    get_subsets,
)


@kv.claim("classical/plancherel", uses=[function_equals_its_expansion])
def plancherel(n: kv.Natural, f: CubeMap, g: CubeMap) -> kv.Statement:
    r"""$E[fg] = \sum_S \hat f(S) \hat g(S)$."""
    return kv.equal(
        kv.mean_over(get_cube(n), lambda x: f(x) * g(x)),
        kv.sum_over(
            get_subsets(n), lambda S: compute_coefficient(n, f, S) * compute_coefficient(n, g, S)
        ),
    )


def expand_one_factor(n: int, f: CubeMap, g: CubeMap) -> kv.Reasons:
    def get_coefficient(S: Subset) -> Any:
        return compute_coefficient(n, g, S)

    def correlate(S: Subset) -> Any:
        return kv.mean_over(get_cube(n), lambda x: f(x) * compute_character(S, x))

    return (
        kv.chain(kv.mean_over(get_cube(n), lambda x: f(x) * g(x)))
        .equals(
            kv.mean_over(get_cube(n), lambda x: f(x) * evaluate_polynomial(n, get_coefficient, x)),
            by=kv.termwise(lambda x: function_equals_its_expansion.at(n, g, x)),
        )
        .equals(kv.sum_over(get_subsets(n), lambda S: correlate(S) * get_coefficient(S)))
        .equals(
            kv.sum_over(
                get_subsets(n), lambda S: compute_coefficient(n, f, S) * get_coefficient(S)
            ),
            by=kv.termwise(lambda S: correlate(S) == compute_coefficient(n, f, S)),
        )
    )


plancherel.check(kv.Proof(expand_one_factor))


@kv.claim("classical/parseval", uses=[plancherel])
def parseval(n: kv.Natural, f: CubeMap, *, exponent: int = 2) -> kv.Statement:
    r"""A real function on the cube has $E[f^2] = \sum_S \hat f(S)^2$."""
    return kv.equal(
        kv.mean_over(get_cube(n), lambda x: f(x) ** 2),
        kv.sum_over(get_subsets(n), lambda S: compute_coefficient(n, f, S) ** exponent),
    )


parseval.check(
    kv.Proof(lambda n, f: plancherel.at(n, f, f)),
    kv.Exhaustive(n=range(3), f=FUNCTIONS),
    kv.FailsWith(exponent=1),
)
