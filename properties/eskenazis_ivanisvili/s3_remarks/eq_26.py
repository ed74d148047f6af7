"""Equation (26): the simpler bound on one level."""

from fractions import Fraction

import kmono_verify as kv

from ...classical.cube import CubeMap, get_cube
from ..definitions import has_degree_at_most
from ..function_classes import compute_sup_norm
from .chebyshev import (
    chebyshev_derivatives_are_small,
    compute_chebyshev_derivative,
    compute_markov_constant,
)
from .eq_21 import compute_projection_norm
from .eq_22 import SMALL_LEVELS, levels_obey_markovs_bound
from .eq_23_to_25 import MAJORITY_CASES


@kv.claim("ei/eq-26", uses=[levels_obey_markovs_bound, chebyshev_derivatives_are_small])
def levels_obey_the_simpler_bound(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    level: kv.PositiveInt,
    f: CubeMap,
    *,
    factor: kv.Number = 1,
) -> kv.Statement:
    r"""Let $f$ have degree at most $d$, and $1 \le \ell \le d$. Then
    $\|\mathrm{Rad}_\ell f\|_\infty \le d^\ell/\ell! \cdot \|f\|_\infty$."""
    return kv.given(low_level=level <= d, low_degree=has_degree_at_most(n, f, d)).then(
        lambda: (
            compute_projection_norm(n, f, level)
            <= factor * kv.ratio(kv.power(d, level), kv.factorial(level)) * compute_sup_norm(n, f)
        )
    )


def bound_constant(n: int, d: int, level: int, f: CubeMap) -> kv.Reasons:
    m = kv.if_then_else((d - level) % 2 == 0, d, d - 1)
    return [
        kv.size_of(get_cube(n)) > 0,
        (compute_sup_norm(n, f) >= 0).because(
            kv.is_member(kv.choose_from(get_cube(n)), get_cube(n)),
            abs(f(kv.choose_from(get_cube(n)))) <= compute_sup_norm(n, f),
        ),
        kv.all_of(level <= m, m <= d).because(kv.cases(level == d)),
        kv.chain(compute_chebyshev_derivative(m, level))
        .at_most(kv.power(m, level), by=chebyshev_derivatives_are_small.at(m, level))
        .at_most(kv.power(d, level)),
        compute_markov_constant(d, level) <= kv.ratio(kv.power(d, level), kv.factorial(level)),
        levels_obey_markovs_bound.at(n, d, level, f),
    ]


levels_obey_the_simpler_bound.check(
    kv.Proof(bound_constant),
    kv.Exhaustive(**SMALL_LEVELS),
    kv.Exhaustive(**MAJORITY_CASES),
    kv.FailsWith(factor=Fraction(99, 100)),
    kv.FailsWithout("low_degree"),
)
