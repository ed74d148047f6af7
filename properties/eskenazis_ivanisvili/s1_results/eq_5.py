"""Equation (5): the Bohnenblust–Hille inequality on the cube, and the growth of its constant."""

from itertools import product

import kmono_verify as kv

from ...classical.cube import CubeMap
from ..definitions import compute_bh_norm, has_degree_at_most
from ..function_classes import compute_sup_norm
from ..tables import encode_table
from .theorem_2 import satisfies_bohnenblust_hille

DEFANT_MASTYLO_PEREZ = "Defant, Mastyło and Pérez, reference [8] of Eskenazis and Ivanisvili"


def is_bh_constant(d: int, B: kv.Number) -> kv.Formula:
    """(5) holds with the constant `B` for all functions of degree at most `d`, on every cube."""
    return kv.for_all(kv.PositiveInt, lambda n: satisfies_bohnenblust_hille(n, d, B))


def compute_bh_estimate(d: kv.Number, kappa: kv.Number) -> kv.Number:
    return kv.exp(kappa * kv.sqrt(d * kv.log(d)))


def is_growth_constant(kappa: kv.Number) -> kv.Formula:
    return kv.for_all(kv.PositiveInt, lambda d: is_bh_constant(d, compute_bh_estimate(d, kappa)))


@kv.claim("ei/eq-5")
def bh_constant_exists(d: kv.PositiveInt) -> kv.Statement:
    r"""Some $B_d$ has $\|\hat f\|_{2d/(d+1)} \le B_d \|f\|_\infty$ for every $n$ and every
    $f\colon \{-1,1\}^n \to \mathbb R$ of degree at most $d$."""
    return kv.exists(kv.Positive, lambda B: is_bh_constant(d, B))


bh_constant_exists.published_as(DEFANT_MASTYLO_PEREZ).check(kv.Exhaustive(d=[1]).mark_as_attempt())


@kv.claim("ei/eq-5/growth")
def constants_grow_slowly() -> kv.Statement:
    r"""Some $\kappa > 0$ has $B_d \le \exp(\kappa\sqrt{d\log d})$ for every $d \ge 1$."""
    return kv.exists(kv.Positive, lambda kappa: is_growth_constant(kappa))


constants_grow_slowly.published_as(DEFANT_MASTYLO_PEREZ).check(kv.Exhaustive().mark_as_attempt())


@kv.claim("ei/eq-5/degree-one")
def first_constant_is_one(n: kv.PositiveInt, f: CubeMap) -> kv.Statement:
    r"""$B_1 = 1$, as the bound $\exp(\kappa\sqrt{d\log d})$ requires: a function of degree at most
    1 has $\|\hat f\|_1 = \|f\|_\infty$."""
    return kv.given(low_degree=has_degree_at_most(n, f, 1)).then(
        compute_bh_norm(n, f, 1) == compute_sup_norm(n, f)
    )


def list_ternary_maps(n: int) -> list[kv.CyclicFunction]:
    """Every function into −1, 0 and 2."""
    return [encode_table(values) for values in product((-1, 0, 2), repeat=2**n)]


first_constant_is_one.check(
    kv.Exhaustive(n=[1, 2], f=list_ternary_maps), kv.FailsWithout("low_degree")
)
