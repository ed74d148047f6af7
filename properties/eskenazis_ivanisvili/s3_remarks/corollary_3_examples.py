"""Corollary 3 on the library's families of bounded polynomials, and the slack that they leave."""

from collections import Counter
from fractions import Fraction
from functools import cache
from typing import Any

import kmono_verify as kv
from kmono_verify import families, fourier
from kmono_verify.objects import CubeFunction, Function, coefficients, degree, sup_norm

from ...classical.analysis import Size
from ...classical.polynomials import levels
from ..definitions import compute_bh_exponent
from .eq_27 import compute_earlier_bound
from .eq_28_constants import (
    compute_best_c,
    compute_holder_factor,
    compute_middle_bound,
    compute_outer_bound,
)

# Just above the 0.4055 that the best known example of degree 2 forces.
PLAUSIBLE_KAPPA = Fraction(41, 100)


@kv.measurement
def sum_level_powers(f: Function, level: int, p: kv.Number) -> Size:
    """The sum of the sizes of the coefficients on one level, each to the power p."""
    sizes = Counter(abs(c) for S, c in enumerate(coefficients(f)) if c and S.bit_count() == level)
    return sum(count * kv.power(size, p) for size, count in sizes.items())


def compute_level_norm(f: Function, level: int) -> kv.Number:
    return kv.power(
        sum_level_powers(f, level, compute_bh_exponent(level)),
        kv.ratio(1, compute_bh_exponent(level)),
    )


@cache
def build_hard_functions(max_degree: int) -> dict[str, Function]:
    named: dict[str, fourier.WalshPolynomial] = {}
    for d in range(1, max_degree + 1):
        named |= {
            f"address, d = {d}": families.random_address(d - 1 + 2 ** (d - 1), d, seed=0),
            f"Chebyshev, d = {d}": families.random_chebyshev(d + 3, d, seed=0),
            f"decision tree, d = {d}": families.random_decision_tree(d + 1, d, seed=0),
        }
    return {name: Function.of(f.to_table(exact=True)) for name, f in named.items()}


@kv.claim("ei/corollary-3/examples", uses=["ei/eq-21"])
def examples_obey_both_bounds(
    f: CubeFunction, level: kv.PositiveInt, *, c: kv.Number = Fraction(6, 100)
) -> kv.Statement:
    r"""A function into $[-1, 1]$ of degree $d \ge \ell$ obeys the bound (27), and both bounds of
    Corollary 3 at $\kappa = 0.41$ and $c = 0.06$."""
    n, d = f.d, degree(f)
    return kv.given(low_level=level <= d, bounded=sup_norm(f) <= 1).then(
        lambda: [
            kv.at_most(sum_level_powers(f, level, 1), bound)
            for bound in (
                compute_earlier_bound(n, d, level),
                compute_middle_bound(n, d, level, PLAUSIBLE_KAPPA),
                compute_outer_bound(n, d, level, c),
            )
        ]
    )


def describe_examples(d: int) -> Any:
    return kv.described(
        f"address functions, Chebyshev polynomials and trees of degree up to {d}; x₁x₂; 3x₁",
        lambda: [*build_hard_functions(d).values(), Function((1, -1, -1, 1)), Function((-3, 3))],
    )


def measure_slack(rng: Any, effort: kv.Effort) -> kv.Table:
    rows = []
    for name, f in build_hard_functions(3 if effort is kv.Effort.QUICK else 4).items():
        n, d = f.d, degree(f)
        for level in levels(d):
            if mass := sum_level_powers(f, level, 1):
                bounds = [
                    compute_holder_factor(n, level) * compute_level_norm(f, level),
                    compute_middle_bound(n, d, level, PLAUSIBLE_KAPPA),
                    compute_outer_bound(n, d, level, compute_best_c(PLAUSIBLE_KAPPA)),
                    compute_earlier_bound(n, d, level),
                ]
                rows.append([name, n, level, mass, *(kv.ratio(bound, mass) for bound in bounds)])
    return kv.Table(
        "The slack in (27), (28) and (29)",
        """Each bound divided by the exact sum of the sizes of the coefficients on level ℓ. The two
        from (28) take κ = 0.41, about the least that known examples allow, and the best c for it.
        A larger κ leaves more slack.""",
        ["function", "n", "ℓ", "sum", "Hölder in (29)", "middle of (28)", "right of (28)", "(27)"],
        rows,  # type: ignore[arg-type]
    )


examples_obey_both_bounds.check(
    kv.Exhaustive(f=kv.by_effort(describe_examples(3), describe_examples(4)), level=range(1, 5)),
    kv.Measured(measure_slack),
    kv.FailsIfStrict(),
    kv.FailsWithout("bounded"),
)
