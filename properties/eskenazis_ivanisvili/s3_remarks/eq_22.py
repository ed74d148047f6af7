"""Equation (22): how large one level of a bounded polynomial can be."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify.objects import (
    CubeFunction,
    Function,
    cube_functions,
    degree,
    projection_norm,
    sign_functions,
    sup_norm,
)

from ...classical.cube import CubeMap, get_cube
from ...classical.polynomials import chebyshev, levels, markov_constant
from ..definitions import has_degree_at_most
from ..function_classes import compute_sup_norm
from ..tables import list_small_maps
from .chebyshev import compute_markov_constant
from .eq_21 import compute_projection_norm, project_on_level
from .eq_23_to_25 import MAJORITY_CASES, markov_bounds_each_point


@kv.claim("ei/eq-22", uses=[markov_bounds_each_point])
def levels_obey_markovs_bound(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    level: kv.PositiveInt,
    f: CubeMap,
    *,
    factor: kv.Number = 1,
) -> kv.Statement:
    r"""Let $f$ have degree at most $d$, and $1 \le \ell \le d$. Then
    $\|\mathrm{Rad}_\ell f\|_\infty \le |T^{(\ell)}(0)|/\ell! \cdot \|f\|_\infty$, where $T$ is the
    Chebyshev polynomial $T_d$ if $d - \ell$ is even and $T_{d-1}$ if it is odd."""
    return kv.given(low_level=level <= d, low_degree=has_degree_at_most(n, f, d)).then(
        lambda: (
            compute_projection_norm(n, f, level)
            <= factor * compute_markov_constant(d, level) * compute_sup_norm(n, f)
        )
    )


def take_maximum(n: int, d: int, level: int, f: CubeMap) -> kv.Reasons:
    largest = compute_projection_norm(n, f, level)
    return [
        kv.size_of(get_cube(n)) > 0,
        kv.obtain_witness(
            kv.exists(
                get_cube(n), lambda x: abs(project_on_level(n, f, level, x)) == largest
            ).because(
                kv.cite_axiom(
                    "maximum_attained",
                    S=get_cube(n),
                    f=lambda x: abs(project_on_level(n, f, level, x)),
                ),
            ),
            lambda x: markov_bounds_each_point.at(n, d, level, f, x),
        ),
    ]


SMALL_LEVELS: dict[str, Any] = {
    "n": kv.by_effort([1, 2], [1, 2, 3]),
    "d": lambda n: levels(n),
    "level": levels,
    "f": list_small_maps,
}

levels_obey_markovs_bound.check(
    kv.Proof(take_maximum),
    kv.Exhaustive(**SMALL_LEVELS),
    kv.Exhaustive(**MAJORITY_CASES),
    kv.FailsWith(factor=Fraction(99, 100)),
    kv.FailsWithout("low_degree"),
)


def draw_near_extremal_polynomials(d: int) -> Any:
    """T_d of a weighted mean of up to 10 signs, with one coefficient disturbed."""
    from hypothesis import strategies as st

    def table(weights: list[int], disturbed: int, amount: int) -> Function:
        total, sums = sum(weights), [0]
        for weight in weights:
            sums = [s - weight for s in sums] + [s + weight for s in sums]
        terms = chebyshev(d)
        terms[disturbed] += amount
        at = {s: sum(c * s**i * total ** (d - i) for i, c in enumerate(terms)) for s in set(sums)}
        return Function.of(at[s] for s in sums)

    weights = st.lists(st.integers(1, 3), min_size=d, max_size=10)
    return st.builds(table, weights, st.integers(0, d), st.integers(-1, 1))


EVIDENCE = (
    kv.Exhaustive(
        f=kv.by_effort(sign_functions(max_d=4), sign_functions(max_d=5)),
        d=lambda f: levels(f.d),
        level=levels,
    ),
    kv.Exhaustive(
        f=cube_functions(max_d=3, values=(-1, 0, 1)), d=lambda f: levels(f.d), level=levels
    ),
    kv.Search(d=range(1, 7), level=levels, f=draw_near_extremal_polynomials, cases=60),
)


@kv.claim("ei/eq-22/tables", uses=["ei/eq-21"])
def tables_obey_markovs_bound(
    f: CubeFunction, d: kv.PositiveInt, level: kv.PositiveInt, *, factor: kv.Number = 1
) -> kv.Statement:
    r"""(22) holds for the projections and degrees that the library computes from a table."""
    return kv.given(low_level=level <= d, low_degree=degree(f) <= d).then(
        lambda: projection_norm(f, level) <= factor * markov_constant(d, level) * sup_norm(f),
        trivial=lambda: sup_norm(f) == 0,
    )


tables_obey_markovs_bound.check(
    *EVIDENCE, kv.FailsWith(factor=Fraction(99, 100)), kv.FailsWithout("low_degree")
)
