"""(9): blocks cut at sample quantiles have nearly equal measure."""

from collections.abc import Sequence, Set
from fractions import Fraction
from functools import reduce
from math import comb
from typing import Any

lazy import numpy as np

import kmono_verify as kv
from kmono_verify import algorithms

from ...common import HALF
from ..definitions import (
    Measure,
    Point,
    build_grid,
    build_product_measure,
    compute_sample_probability,
    is_marginal_family,
)
from .blocks import compute_block_nonuniformity, find_quantile_block


def compute_tail_bound(
    n: kv.Number, d: kv.Number, m: kv.Number, beta: kv.Number, divisor: kv.Number = 18
) -> kv.Number:
    return 4 * n * d * kv.exp(-kv.ratio(beta * beta * m, divisor * n * d * d))


@kv.claim("black/eq-9")
def blocks_are_even(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    beta: kv.OpenUnit,
    m: kv.PositiveInt,
    atoms: Set[kv.Number],
    marginals: Sequence[Measure[kv.Number]],
) -> kv.Statement:
    r"""For a product measure $\mu$, the blocks cut at the quantiles of $m$ samples have
    $P[\|\mathsf{block}(\mu) - unif([N]^d)\|_{TV} > \beta] \le 4Nd\exp(-\beta^2m/(18Nd^2))$."""

    def compute_failure(mu: Measure[Point]) -> Any:
        return kv.probability_over(
            kv.CartesianPower(kv.domain_of(mu), m),
            lambda sample: (
                compute_block_nonuniformity(
                    mu, lambda x: find_quantile_block(sample, n, x), build_grid(n, d)
                )
                > beta
            ),
            weight=lambda sample: compute_sample_probability(mu, sample),
        )

    return kv.given(product_measure=is_marginal_family(marginals, atoms, d)).then(
        lambda: kv.at_most(
            compute_failure(build_product_measure(marginals, atoms)),
            compute_tail_bound(n, d, m, beta),
        )
    )


blocks_are_even.check(
    kv.Exhaustive(
        n=[2],
        d=[1],
        beta=[Fraction(2, 5)],
        m=[500],
        atoms=[frozenset({0})],
        marginals=[(frozendict({0: 1}),)],
    )
).erratum(
    "error",
    """The bound is applied to every product measure, but no map can spread an atom over several
    blocks. For a point mass and N = 2, the distance is 1/2 however many samples are drawn.""",
    survives="The bound for measures without atoms, and for all measures once ties are broken.",
    repair="black/eq-9/repaired",
    same_fault_as="black/proposition-4.2",
)


def sample_block_edges(
    rng: Any, n: int, d: int, m: int, atom: Fraction, break_ties: bool
) -> list[Any]:
    """Downsample a measure whose axes have an atom at 0 and are otherwise uniform on (0, 1).

    For each axis, the result has the measure below each of the n + 1 edges of the intervals.
    """
    mass = float(atom)
    sample = (rng.random((m, d)) - mass).clip(min=0)
    grid = algorithms.Downsampler(n, int(rng.integers(2**31))).fit(sample)
    share_of_atom = grid.tie_breaks_ if break_ties else 1
    below = np.where(grid.ends_ == 0, mass * share_of_atom, mass + grid.ends_)
    return [np.concatenate([[0], axis[:-1], [1]]) for axis in below]


def compute_variation_from_uniform(edges: list[Any]) -> float:
    masses = reduce(np.multiply.outer, map(np.diff, edges))
    return float(abs(masses - 1 / masses.size).sum() / 2)


@kv.claim("black/eq-9/repaired")
def blocks_are_even_once_ties_are_broken(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    beta: kv.OpenUnit,
    m: kv.PositiveInt,
    atom: kv.Probability,
    *,
    break_ties: bool = True,
) -> kv.Statement:
    r"""If each coordinate is paired with an independent uniform that breaks ties, the blocks cut
    from $m$ samples have $P[\|\mathsf{block}(\mu) - unif([N]^d)\|_{TV} > \beta] \le
    4Nd\exp(-\beta^2m/(18Nd^2))$. The trials run `Downsampler` on axes with one atom of the given
    mass. It only compares values, so the mass 0 stands for every measure without atoms."""

    def is_uneven(rng: Any) -> bool:
        return (
            compute_variation_from_uniform(sample_block_edges(rng, n, d, m, atom, break_ties))
            > beta
        )

    return kv.at_most(
        kv.probability("the blocks are uneven", is_uneven), compute_tail_bound(n, d, m, beta)
    )


blocks_are_even_once_ties_are_broken.check(
    kv.MonteCarlo(
        n=[2],
        d=[1, 2],
        beta=[Fraction(1, 3)],
        m=lambda d: [1800 * d * d],
        atom=[0, Fraction(9, 10), 1],
        trials=20,
    ),
    kv.FailsWith(break_ties=False),
)


@kv.measurement
def compute_median_deviation_probability(half: int, beta: Fraction) -> kv.Probability:
    """The chance that the `half`-th least of 2·`half` uniforms is over `beta` away from 1/2."""
    m, p = 2 * half, max(HALF - beta, Fraction(0))
    low, high = p.numerator, p.denominator - p.numerator
    terms = [comb(m, j) * low**j * high ** (m - j) for j in range(half, m + 1)]
    # Too low: at least half the points lie below 1/2 − β. Too high: over half lie above 1/2 + β.
    return Fraction(2 * sum(terms) - terms[0], p.denominator**m)


@kv.claim("black/eq-9/two-blocks")
def two_blocks_are_even(
    half: kv.PositiveInt, beta: kv.OpenUnit, *, divisor: kv.Number = 18
) -> kv.Statement:
    r"""For $d = 1$, $N = 2$, an even $m$ and no atoms, the cut is the median of the sample, and the
    left side of (9) is a sum of two binomial tails. The inequality holds for that exact value."""
    bound = compute_tail_bound(2, 1, 2 * half, beta, divisor)
    return kv.given().then(
        kv.at_most(compute_median_deviation_probability(half, beta), bound),
        trivial=kv.at_least(bound, 1),
    )


two_blocks_are_even.check(
    kv.Exhaustive(half=[1, 200, 300, 450], beta=[Fraction(n, 20) for n in (1, 6, 7, 8, 9)]),
    kv.FailsWith(divisor=Fraction(1, 8)),
)
