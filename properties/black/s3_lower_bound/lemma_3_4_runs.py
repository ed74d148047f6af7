"""Lemma 3.4 where it can be measured: exact distances, and Markov's bounds beside Chebyshev's."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

import kmono_verify as kv
from kmono_verify import families, objects
from kmono_verify.objects import Function
from kmono_verify.reference.talagrand import Parameters, Shape

from ...classical.distributions import Distribution, chance_below, expectation, greatest, variance
from ...classical.probability import chebyshev, markov
from ..s2_preliminaries.claim_2_3 import disjoint_chains_force_distance
from .lemma_3_4_laws import (
    ENUMERABLE_SHAPES,
    LONG_CHAINS,
    MAX_ENUMERATED_D,
    compute_alternation_law,
    compute_long_share_law,
    count_chain_points,
    find_alternating_subchains,
    sample_alternations,
)
from .lemma_3_4_proof import list_regime_parameters, sampled_chains_alternate


def build_eight_level_shape(d: int, k: int, r: int, groups: int) -> Parameters:
    """Equal blocks around the middle, in which a point halfway up satisfies one term on average."""
    edges = tuple(range(d // 2 - 3, d // 2 + 6, 8 // (groups * (r - 1))))
    counts = tuple(math.ceil(Fraction(2 * d, a + b - 1) ** (d // 4)) for a, b in pairwise(edges))
    return Parameters(d, k, r, groups, shape=Shape(d // 4, edges, counts))


def list_eight_level_shapes(*dimensions: int) -> list[Parameters]:
    """For k = 1, and for k = 2 as printed and with half the groups."""
    kinds = [(1, 2, 1), (1, 3, 1), (2, 2, 2), (2, 2, 1)]
    return [build_eight_level_shape(d, *kind) for d in dimensions for kind in kinds]


@lru_cache(1)
def draw_function_with_chains(p: Parameters, seed: int) -> tuple[Function, list[list[int]]]:
    """A draw, and its alternating chains cut to the length k' ≥ 3k that covers the most points."""
    f = Function.of(families.talagrand_no(p, seed=seed).table)
    parts = find_alternating_subchains(p, f.table.tolist())
    lengths = range(3 * p.k, max(3 * p.k, p.d + 1) + 1)
    length = max(lengths, key=lambda n: n * sum(len(part) >= n for part in parts))
    return f, [part[:length] for part in parts if len(part) >= length]


def is_alternating_in_cube(f: Function, chain: list[int]) -> bool:
    return all(
        x & y == x and (f.values[x] - f.values[y]) * (-1) ** step > 0
        for step, (x, y) in enumerate(pairwise(chain))
    )


@kv.claim("black/lemma-3.4/small-scale", uses=[disjoint_chains_force_distance])
def constructed_chains_bound_the_distance(
    p: Parameters, seed: kv.Natural, *, share: Fraction = Fraction(1, 3)
) -> kv.Statement:
    r"""Outside the regime, route paths through the blocks of a draw of $\mathcal D_{no}$ and keep
    their $k'$-alternating sub-chains, for a $k' \ge 3k$. They are disjoint, and the exact distance
    to $k$-monotonicity is at least a third of the share of the cube that they cover."""
    f, chains = draw_function_with_chains(p, seed)
    covered = len({x for chain in chains for x in chain})
    return kv.given().then(
        lambda: [
            kv.holds(
                all(is_alternating_in_cube(f, chain) for chain in chains), "the chains alternate"
            ),
            kv.equal(covered, sum(map(len, chains))),
            kv.at_least(objects.distance(f, p.k), kv.ratio(share * covered, f.size)),
        ],
        trivial=not chains,
        labels={"outside the regime": not p.in_regime},
    )


def tabulate_distances(rng: Any, effort: kv.Effort) -> kv.Table:
    rows: list[list[Any]] = []
    for d in range(8, 15 if effort is kv.Effort.QUICK else 21, 2):
        rows.append([d])
        for p in (build_eight_level_shape(d, 1, 2, 1), build_eight_level_shape(d, 2, 2, 2)):
            f, chains = draw_function_with_chains(p, int(rng.integers(1 << 32)))
            rows[-1] += [objects.distance(f, p.k), kv.ratio(sum(map(len, chains)), 3 * f.size)]
    exact, bounds = ([f"{what}, k = {k}" for k in (1, 2)] for what in ("distance", "Claim 2.3"))
    return kv.Table(
        "The distance of D_no from k-monotone, outside the regime",
        """One Boolean draw for each d and k, with k blocks that share the eight levels from
        d/2 − 3, and w = ⌊d/4⌋. The distance is a minimum cut. The bound comes from routed chains,
        cut to the best k' ≥ 3k.""",
        ["d", exact[0], bounds[0], exact[1], bounds[1]],
        rows,
        kv.Plot("d", exact, "share of the cube", bounds),
    )


constructed_chains_bound_the_distance.check(
    kv.Exhaustive(
        p=kv.by_effort(
            [*list_eight_level_shapes(8, 10), build_eight_level_shape(14, 1, 2, 1)],
            [*list_eight_level_shapes(8, 10, 12, 14, 16), build_eight_level_shape(20, 1, 2, 1)],
        ),
        seed=lambda p: range(4 if p.d <= 10 else 1),
    ),
    kv.Exhaustive(p=ENUMERABLE_SHAPES[:2], seed=range(100)),
    kv.FailsWith(share=Fraction(101, 300)),
    kv.Measured(tabulate_distances),
)


def iterate_variable_laws(p: Parameters) -> Iterator[tuple[str, Distribution, kv.Number]]:
    """Each law of the two Markov steps, with the value that it cannot exceed."""
    yield "A(C)", compute_alternation_law(p), greatest(compute_alternation_law(p))
    if p.d <= MAX_ENUMERATED_D:
        yield "Z/|𝒞|", compute_long_share_law(p, 2), 1


def compute_markov_bound(x: Distribution, top: kv.Number, t: kv.Number) -> kv.Number:
    return kv.ratio(top - expectation(x), top - t)


def compute_chebyshev_bound(x: Distribution, t: kv.Number) -> kv.Number:
    return kv.ratio(variance(x), (expectation(x) - t) ** 2)


@kv.claim("black/lemma-3.4/small-scale/markov", uses=[markov])
def markov_bounds_the_exact_laws(
    p: Parameters, part: kv.Positive, *, scale: kv.Number = 1
) -> kv.Statement:
    r"""Let $X \le M$ be $A(C)$, or the share of the chains with $A(C) \ge 2$, under its exact law
    (the second for $d \le 4$). For $t$ below the mean, $P[X < t] \le (M - E[X])/(M - t)$,
    the step in (4) and (5)."""
    laws = [(x, top, part * expectation(x)) for _, x, top in iterate_variable_laws(p)]
    return kv.given(below_the_mean=part < 1).then(
        lambda: [
            kv.at_most(chance_below(x, t), scale * compute_markov_bound(x, top, t))
            for x, top, t in laws
        ]
    )


@kv.claim("black/lemma-3.4/small-scale/chebyshev", uses=[chebyshev])
def chebyshev_bounds_the_exact_laws(p: Parameters, part: kv.Positive) -> kv.Statement:
    r"""For both laws and $t$ below the mean, $P[X < t] \le \mathrm{Var}[X]/(E[X] - t)^2$."""
    laws = [(x, part * expectation(x)) for _, x, _ in iterate_variable_laws(p)]
    return kv.given(below_the_mean=part < 1).then(
        lambda: [kv.at_most(chance_below(x, t), compute_chebyshev_bound(x, t)) for x, t in laws],
        trivial=lambda: all(
            compute_chebyshev_bound(x, t) >= 1 or not chance_below(x, t) for x, t in laws
        ),
    )


def build_tail_row(x: Distribution, top: kv.Number, t: kv.Number) -> list[Any]:
    return [
        kv.ratio(expectation(x), top),
        chance_below(x, t),
        compute_markov_bound(x, top, t),
        compute_chebyshev_bound(x, t),
    ]


TAIL_COLUMNS = ["mean/maximum", "lower tail", "Markov", "Chebyshev"]


def tabulate_exact_tails(rng: Any, effort: kv.Effort) -> kv.Table:
    return kv.Table(
        "Markov and Chebyshev on exact laws, outside the regime",
        """The law of Z needs all terms and coins enumerated, so d ≤ 4.
        Z counts the chains with A(C) ≥ 2, and the tail is
        the chance of less than 3/4 of the mean. A bound above 1 says nothing.""",
        ["d", "r", "w", "block edges", "variable", *TAIL_COLUMNS],
        [
            [p.d, p.r, p.width, str(p.edges), name, *build_tail_row(x, top, expectation(x) * 3 / 4)]
            for p in (*ENUMERABLE_SHAPES, *LONG_CHAINS)
            for name, x, top in iterate_variable_laws(p)
        ],
    )


def tabulate_sampled_tails(rng: Any, effort: kv.Effort) -> kv.Table:
    trials, rows = 1000 if effort is kv.Effort.QUICK else 10_000, []
    for p in list_regime_parameters([1, 2, 4, 16], [2], [1]):
        x = Distribution.of(Counter(sample_alternations(p, 0, rng, trials).tolist()).items())
        rows.append(
            [
                p.k,
                p.groups,
                p.d,
                *build_tail_row(x, count_chain_points(p), count_chain_points(p) / 8100),
            ]
        )
    return kv.Table(
        "Markov and Chebyshev for P[A(C) < k''/8100], inside the regime",
        f"""{trials:,} sampled chains a row, at r = 2 and ε = 1. Both bounds use the sample's
        moments; the paper's 1 − 1/91 uses a mean of 1/90. The coins of a block share its terms, so
        the variance falls with the number of groups, and not with the length of the chain.""",
        ["k", "groups", "d", *TAIL_COLUMNS],
        rows,
    )


EXACT_LAWS = kv.Exhaustive(
    p=[*ENUMERABLE_SHAPES, *LONG_CHAINS],
    part=[Fraction(1, 4), Fraction(1, 90), Fraction(1, 2), Fraction(9, 10), 4],
)
markov_bounds_the_exact_laws.check(EXACT_LAWS, kv.FailsWith(scale=Fraction(99, 100)))
chebyshev_bounds_the_exact_laws.check(
    EXACT_LAWS, kv.FailsWithout("below_the_mean"), kv.Measured(tabulate_exact_tails)
)
sampled_chains_alternate.check(kv.Measured(tabulate_sampled_tails))
