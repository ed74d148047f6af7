"""The exact laws of uniform samples labelled by D_yes and D_no, and the probability of a collision.

Two samples collide when they lie in one U_{i,j}. Points and terms are bit masks. The literal
measurements enumerate every draw of the terms; the closed forms sum over Hamming weights.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod

import kmono_verify as kv
from kmono_verify.reference.talagrand import Parameters, Shape

from ...classical.analysis import Size

TermMasks = tuple[tuple[int, ...], ...]  # for each block
Cell = tuple[int, int]  # the (i, j) of U_{i,j}
PointClass = tuple[int, Cell | None]  # a point's least possible value, and its cell if it has one
Law = Counter[tuple[int, ...]]

MAX_ENUMERATED_BITS = 24


def build_shaped_parameters(
    d: int, width: int, edges: tuple[int, ...], *counts: int, r: int = 2
) -> Parameters:
    """Parameters outside the regime, with as many groups as the counts of terms fill."""
    shape = Shape(width, edges, counts)
    return Parameters.printed(d, k=len(counts) // (r - 1), r=r, shape=shape)


def get_term_count(p: Parameters, block: int) -> kv.Number:
    """Nᵢ, left as a formula where it is too long to write."""
    return p.term_count(block) if p.shape else kv.ceil(kv.power(2, p.width) * kv.exp(-block))


@kv.measurement
def count_all_terms(p: Parameters) -> Size:
    return sum(get_term_count(p, block) for block in range(p.blocks))


def count_term_masks(d: int, width: int) -> Counter[int]:
    """Definition 3.1: how many of the d^w sequences of coordinates give each term."""
    law = Counter({0: 1})
    for _ in range(width):
        before, law = law, Counter()
        for (term, ways), coordinate in product(before.items(), range(d)):
            law[term | 1 << coordinate] += ways
    return law


def iterate_term_draws(p: Parameters, samples: int = 1) -> Iterator[tuple[TermMasks, Fraction]]:
    """Every draw of all the terms, with its probability."""
    term_bits = min(p.d, p.width * (p.d - 1).bit_length())
    if p.d * samples + term_bits * count_all_terms(p) > MAX_ENUMERATED_BITS:
        raise kv.TooLargeError(f"too many terms and samples to enumerate at d = {p.d}")
    law = count_term_masks(p.d, p.width)
    for terms in product(*(product(law, repeat=p.term_count(i)) for i in range(p.blocks))):
        ways = [law[term] for block in terms for term in block]
        yield terms, Fraction(prod(ways), law.total() ** len(ways))


def classify_point(p: Parameters, terms: TermMasks, x: int) -> PointClass:
    block = p.block_of(x.bit_count())
    if not 0 <= block < p.blocks:
        return (0 if block < 0 else p.r - 1), None
    satisfied = [j for j, term in enumerate(terms[block]) if term & x == term]
    cell = (block, satisfied[0]) if len(satisfied) == 1 else None
    return p.low_value(block) + (len(satisfied) > 1), cell


def compute_label_laws(points: Sequence[int], readings: Sequence[PointClass]) -> tuple[Law, Law]:
    """The labels' laws in units of 2^(−s). D_yes tosses a coin a cell, and D_no a coin a point."""

    def compute_law(owners: Sequence[Hashable]) -> Law:
        outcomes: Law = Counter()
        for coins in product((0, 1), repeat=len(points)):
            labels = (
                low + (coins[owners.index(owner)] if cell else 0)
                for (low, cell), owner in zip(readings, owners, strict=True)
            )
            outcomes[tuple(labels)] += 1
        return outcomes

    return compute_law([cell for _, cell in readings]), compute_law(points)


def has_collision(readings: Sequence[PointClass]) -> bool:
    cells = [cell for _, cell in readings if cell]
    return len(set(cells)) < len(cells)


def iterate_experiments(
    p: Parameters, s: int
) -> Iterator[tuple[tuple[int, ...], tuple[PointClass, ...], Fraction]]:
    """Every s samples with what the terms make of them, and the probability of both."""
    for terms, chance in iterate_term_draws(p, s):
        table, share = (
            [classify_point(p, terms, x) for x in range(1 << p.d)],
            chance / 2 ** (p.d * s),
        )
        for points in product(range(1 << p.d), repeat=s):
            yield points, tuple(table[x] for x in points), share


@kv.measurement
def compute_any_collision(p: Parameters, s: int) -> kv.Probability:
    """The probability that some two of s samples collide."""
    chances = (
        chance for _, readings, chance in iterate_experiments(p, s) if has_collision(readings)
    )
    return sum(chances, Fraction(0))


@kv.measurement
def compute_total_variation(p: Parameters, s: int) -> kv.Probability:
    """The distance between the laws of s labelled samples under D_yes and under D_no."""
    gaps: defaultdict[Hashable, Fraction] = defaultdict(Fraction)
    for points, readings, chance in iterate_experiments(p, s):
        yes, no = compute_label_laws(points, readings)
        for labels in yes.keys() | no.keys():
            if yes[labels] != no[labels]:
                gaps[points, labels] += chance * (yes[labels] - no[labels])
    return sum(map(abs, gaps.values()), Fraction(0)) / (2 << s)


@compute_total_variation.fast
def _compute_total_variation(p: Parameters, s: int) -> Fraction:
    """Two different points that collide agree under D_yes, and half of the time under D_no."""
    return (
        _sum_over_overlaps(p, different=True) / 2
        if s == 2
        else compute_total_variation.literal(p, s)
    )


def _iterate_cell_shares(p: Parameters) -> Iterator[tuple[Cell, Fraction, Fraction]]:
    """Each cell with its share μ of the cube in one draw, and the probability of that draw."""
    for terms, chance in iterate_term_draws(p):
        sizes = Counter(classify_point(p, terms, x)[1] for x in range(1 << p.d))
        yield from ((cell, Fraction(size, 2**p.d), chance) for cell, size in sizes.items() if cell)


@kv.measurement
def compute_pair_collision(p: Parameters) -> kv.Probability:
    """P[E_ab], the left side of (2)."""
    return compute_any_collision(p, 2)


@compute_pair_collision.fast
def _compute_pair_collision(p: Parameters) -> Fraction:
    return _sum_over_overlaps(p, different=False)


def _sum_over_overlaps(p: Parameters, *, different: bool) -> Fraction:
    if p.in_regime:
        raise kv.TooLargeError(f"too many overlaps to sum at d = {p.d}")
    chance = Fraction(0)
    for block in range(p.blocks):
        count, levels = p.term_count(block), range(p.edges[block], p.edges[block + 1])
        for a, b in product(levels, repeat=2):
            for both in range(max(0, a + b - p.d), min(a, b) + 1):
                if not (different and a == b == both):
                    share, shared, either = compute_overlap_probabilities(p, a, b, both)
                    chance += share * count * shared * (1 - either) ** (count - 1)  # type: ignore[assignment]
    return chance


def compute_overlap_probabilities(
    p: Parameters, a: int, b: int, both: int
) -> tuple[kv.Number, kv.Number, kv.Number]:
    """P[|x| = a, |y| = b, |x ∧ y| = both], then the chances that both or either satisfy a term."""
    pairs = kv.binomial(p.d, a) * kv.binomial(a, both) * kv.binomial(p.d - a, b - both)
    first, second, shared = (kv.power(kv.ratio(level, p.d), p.width) for level in (a, b, both))
    return kv.ratio(pairs, kv.power(4, p.d)), shared, first + second - shared


def compute_collision_lower_bound(p: Parameters, level: int, both: int) -> kv.Number:
    """At most one summand of P[E_ab], by (1 − q)^(N−1) ≥ exp(−Nq/(1 − q))."""
    count = get_term_count(p, p.block_of(level))
    share, shared, either = compute_overlap_probabilities(p, level, level, both)
    return share * count * shared * kv.exp(-kv.ratio(count * either, 1 - either))


@kv.measurement
def sum_mean_squared_shares(p: Parameters) -> kv.Probability:
    """Σ E[μ²] over the cells."""
    return sum((chance * share**2 for _, share, chance in _iterate_cell_shares(p)), Fraction(0))


@kv.measurement
def sum_squared_mean_shares(p: Parameters) -> kv.Probability:
    """Σ (E μ)² over the cells, the right side of (2)."""
    means: defaultdict[Cell, Fraction] = defaultdict(Fraction)
    for cell, share, chance in _iterate_cell_shares(p):
        means[cell] += chance * share
    return sum((mean**2 for mean in means.values()), Fraction(0))


def compute_squared_means_bound(p: Parameters) -> kv.Number:
    """At least Σ (E μ)²: no point of a block satisfies a term more often than its top level."""
    tops = (kv.power(kv.ratio(edge - 1, p.d), 2 * p.width) for edge in p.edges[1:])
    return sum(get_term_count(p, block) * top for block, top in enumerate(tops))


@kv.measurement
def compute_shared_term_probability(d: int, width: int) -> kv.Probability:
    """E[4^(−|t|)], the chance that two uniform points satisfy one random term."""
    ways = [1] + [0] * width  # by the number of different coordinates drawn so far
    for _ in range(width):
        ways = [n * ways[n] + (n and (d - n + 1) * ways[n - 1]) for n in range(width + 1)]
    return Fraction(sum(w * 4 ** (width - n) for n, w in enumerate(ways)), (4 * d) ** width)


def compute_shared_term_bound(d: kv.Number, width: kv.Number, slope: kv.Number = 3) -> kv.Number:
    return kv.power(4, -width) * kv.power(1 + kv.ratio(slope * width, d), width)


def compute_pair_bound(p: Parameters) -> kv.Number:
    """The repaired (2)'s bound on P[E_ab]."""
    return count_all_terms(p) * compute_shared_term_bound(p.d, p.width)


def compute_birthday_bound(p: Parameters, s: kv.Number) -> kv.Number:
    return kv.ratio(s * (s - 1), 2) * compute_pair_bound(p)
