"""Equation (21): the Rademacher projection on one level."""

from collections.abc import Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify import fourier
from kmono_verify.objects import CubeFunction, Function, projection_norm, random_cube_functions

from ...classical.cube import (
    CubeMap,
    Point,
    Subset,
    compute_character,
    compute_coefficient,
    get_cube,
    get_subsets,
)
from ..function_classes import compute_sup_norm
from ..tables import compute_table_index, read_table


def get_level_sets(n: int, level: int) -> Set[Subset]:
    return kv.filter_set(get_subsets(n), lambda S: kv.size_of(S) == level)


@kv.definition(notation=r"\mathrm{Rad}_{#3} #2(#4)")
def project_on_level(n: kv.Natural, f: CubeMap, level: kv.Natural, x: Point) -> Fraction:
    """It is 0 outside the cube, so that it is a total function of `x`."""
    return kv.if_then_else(  # type: ignore[no-any-return]
        kv.is_member(x, get_cube(n)),
        lambda: kv.sum_over(
            get_level_sets(n, level),
            lambda S: compute_coefficient(n, f, S) * compute_character(S, x),
        ),
        0,
    )


def compute_projection_norm(n: int, f: CubeMap, level: int) -> Any:
    return compute_sup_norm(n, lambda x: project_on_level(n, f, level, x))


@kv.measurement
def run_library_projection(f: Function, level: int, index: int) -> Fraction:
    polynomial = fourier.WalshPolynomial.from_table(f.table)
    return Fraction(polynomial.rademacher_projection(level).to_table(exact=True)[index])


@kv.measurement
def run_library_projection_norm(f: Function, level: int) -> Fraction:
    return projection_norm.quickest(f, level)


@kv.claim("ei/eq-21", uses=["ei/eq-2"])
def projection_keeps_one_level(
    f: CubeFunction, level: kv.PositiveInt, *, shift: int = 0
) -> kv.Statement:
    r"""The library's Rademacher projection, and its sup norm, are those of
    $\mathrm{Rad}_\ell f = \sum_{|S| = \ell} \hat f(S) w_S$."""
    n, g = f.d, read_table(f)
    return [
        kv.for_all(
            get_cube(n),
            lambda x: (
                run_library_projection(f, level, compute_table_index(n, x))
                == project_on_level(n, g, level + shift, x)
            ),
        ),
        run_library_projection_norm(f, level) == compute_projection_norm(n, g, level),
    ]


def list_point_masses() -> list[Function]:
    """The indicator of each point, in up to 2 variables. They span all functions."""
    return [Function.of(int(x == y) for x in range(m)) for m in (2, 4) for y in range(m)]


RATIONAL_TABLES = random_cube_functions(max_d=3, values=(-(2**70), -1, 0, Fraction(1, 3), 5))
CASE_COUNT = kv.by_effort(10, 40)

projection_keeps_one_level.check(
    kv.Exhaustive(f=list_point_masses, level=lambda f: range(1, f.d + 1)),
    kv.Search(f=RATIONAL_TABLES, level=range(1, 4), cases=CASE_COUNT),
    kv.FailsWith(shift=-1),
)
