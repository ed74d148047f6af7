"""The classes of functions that the paper learns, and what it means to learn one."""

from typing import Any

import kmono_verify as kv

from ..classical.cube import CubeMap, get_cube
from .definitions import has_degree_at_most, is_bounded, is_learnable


def compute_sup_norm(n: int, f: CubeMap) -> Any:
    return kv.max_over(get_cube(n), lambda x: abs(f(x)))


def is_bounded_polynomial(n: int, d: int, f: CubeMap) -> kv.Formula:
    """`f` maps the cube into [−1, 1], and has degree at most `d`."""
    return kv.all_of(is_bounded(n, f), has_degree_at_most(n, f, d))


def are_polynomials_learnable(
    n: int, d: int, N: int, eps: kv.Number, delta: kv.Number
) -> kv.Formula:
    """`N` examples suffice to learn the bounded functions of degree at most `d`."""
    return is_learnable(n, N, eps, delta, lambda f: is_bounded_polynomial(n, d, f))
