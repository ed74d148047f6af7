"""The random variables in the proof of Lemma 3.4: exact laws at tiny sizes, samples in the regime.

The chains are those of Claim 3.7: disjoint paths through all the blocks, each cut into its parts
in X_0, …, X_{r−2}.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from math import lcm, prod
from typing import Any

import kmono_verify as kv
from kmono_verify import objects, order
from kmono_verify.objects import Function
from kmono_verify.reference.talagrand import Parameters, Shape

from ...classical.distributions import Distribution
from .claim_3_2_runs import enclose_scaled_probability

MAX_ENUMERATED_D = 4
_VALUES = [(0,), (0, 1), (1,)]  # above the block's low value, with 0, 1 and more terms satisfied


def build_uniform_shape(
    d: int, k: int, r: int, width: int, edges: Sequence[int], count: int
) -> Parameters:
    blocks = len(edges) - 1
    return Parameters(d, k, r, blocks // (r - 1), shape=Shape(width, (*edges,), (count,) * blocks))


ENUMERABLE_SHAPES = [
    build_uniform_shape(3, 1, 2, 1, (1, 4), 1),
    build_uniform_shape(3, 1, 2, 2, (1, 4), 2),
    build_uniform_shape(4, 1, 2, 1, (1, 4), 2),
    build_uniform_shape(4, 1, 2, 2, (2, 5), 2),
    build_uniform_shape(4, 1, 3, 1, (1, 3, 5), 1),
    build_uniform_shape(3, 2, 2, 1, (1, 3, 4), 1),
]
# Too large to enumerate, but the law along one chain is still exact.
LONG_CHAINS = [
    build_uniform_shape(100, 1, 2, 1, (81, 101), 1),
    build_uniform_shape(100, 1, 2, 2, (50, 70), 3),
    build_uniform_shape(100, 2, 3, 2, (50, 58, 66, 74, 82), 2),
    build_uniform_shape(100, 6, 2, 2, range(50, 75, 4), 3),
]


def list_class_levels(p: Parameters, a: int) -> list[int]:
    """The levels of X_a, equation (3)."""
    return [
        level for level in range(p.edges[0], p.edges[-1]) if p.low_value(p.block_of(level)) == a
    ]


def list_class_chains(p: Parameters, a: int) -> list[list[int]]:
    low, steps = p.edges[0], list_class_levels(p, a)
    paths = order.level_paths(p.d, low, p.edges[-1] - 1)
    return [[int(path[level - low]) for level in steps] for path in paths]


def find_alternating_subchain(values: Sequence[int], chain: Sequence[int], a: int) -> list[int]:
    """A longest alternating sub-chain, where the values are a and a + 1: it starts at a + 1."""
    before = [a, *(values[x] for x in chain)]
    turns = [x for x, (old, new) in zip(chain, pairwise(before), strict=True) if old != new]
    return turns or [chain[0]]


def find_alternating_subchains(p: Parameters, values: Sequence[int]) -> list[list[int]]:
    return [find_alternating_subchain(values, chain, a) for a, chain in _list_chains(p)]


@lru_cache(8)
def _list_chains(p: Parameters) -> list[tuple[int, list[int]]]:
    return [(a, chain) for a in range(p.r - 1) for chain in list_class_chains(p, a)]


def _compute_block_law(p: Parameters, block: int) -> Counter[tuple[int, ...]]:
    """The weight of each table of the block's points, over all terms and all coins."""
    points = [x for x in range(1 << p.d) if p.block_of(x.bit_count()) == block]
    masks = Counter(sum({1 << i for i in drawn}) for drawn in product(range(p.d), repeat=p.width))
    satisfied = Counter({(0,) * len(points): 1})
    for _ in range(p.term_count(block)):
        before, satisfied = satisfied, Counter()
        for (counts, weight), (t, ways) in product(before.items(), masks.items()):
            after = (min(2, n + (t & x == t)) for n, x in zip(counts, points, strict=True))
            satisfied[tuple(after)] += weight * ways
    low = p.low_value(block)
    choices = [[low + value for value in values] for values in _VALUES]
    law: Counter[tuple[int, ...]] = Counter()
    for counts, weight in satisfied.items():
        for table in product(*(choices[n] for n in counts)):
            law[table] += weight << (len(points) - counts.count(1))
    return law


@lru_cache(16)
def _list_draws(p: Parameters) -> list[tuple[tuple[int, ...], int]]:
    if p.d > MAX_ENUMERATED_D:
        raise kv.TooLargeError(
            f"the draws of D_no are enumerated only up to d = {MAX_ENUMERATED_D}"
        )

    def join_tables(tables: Sequence[tuple[int, ...]]) -> Iterator[int]:
        unread = list(map(iter, tables))
        for x in range(1 << p.d):
            block = p.block_of(x.bit_count())
            yield 0 if block < 0 else p.r - 1 if block == p.blocks else next(unread[block])

    laws = [_compute_block_law(p, block).items() for block in range(p.blocks)]
    return [
        (tuple(join_tables([table for table, _ in draw])), prod(weight for _, weight in draw))
        for draw in product(*laws)
    ]


@lru_cache(16)
def _list_subchain_lengths(p: Parameters) -> list[tuple[list[int], int]]:
    return [([*map(len, find_alternating_subchains(p, f))], weight) for f, weight in _list_draws(p)]


@lru_cache(16)
def _compute_distance_law(p: Parameters) -> Distribution:
    atoms: list[Any] = [
        (objects.distance(Function(f), p.k), weight) for f, weight in _list_draws(p)
    ]
    return Distribution.of(atoms)


def _iterate_sign_change_law(p: Parameters, a: int) -> Iterator[tuple[int, Fraction]]:
    """The law of the number of turns up a chain of X_a, which is odd while the value is a + 1.

    The number of terms satisfied so far, counted up to 2, is a Markov chain along the levels.
    """
    law = {(0, 0): Fraction(1)}
    for level in list_class_levels(p, a):
        block = p.block_of(level)
        enters, n = level == p.edges[block], p.term_count(block)
        earlier = Fraction(0 if enters else level - 1, p.d) ** p.width
        stays = (1 - Fraction(level, p.d) ** p.width) / (1 - earlier)  # one term, unsatisfied
        none, one, no_more = stays**n, n * (1 - stays) * stays ** (n - 1), stays ** (n - 1)
        moves: list[list[Fraction | int]] = [
            [none, one, 1 - none - one],
            [0, no_more, 1 - no_more],
            [0, 0, 1],
        ]
        before, law = law, defaultdict(Fraction)
        for (satisfied, turns), chance in before.items():
            for now, move in enumerate(moves[0 if enters else satisfied]):
                for value in _VALUES[now] if move else ():
                    law[now, turns + (value != turns % 2)] += chance * move / len(_VALUES[now])
    return ((turns, chance) for (_, turns), chance in law.items())


@lru_cache(16)
def _compute_alternation_law(p: Parameters) -> Distribution:
    if p.in_regime:
        raise kv.TooLargeError("inside the regime the law along a chain can only be sampled")
    atoms = [atom for a in range(p.r - 1) for atom in _iterate_sign_change_law(p, a)]
    scale = lcm(*(chance.denominator for _, chance in atoms))
    return Distribution.of((max(1, turns), int(chance * scale)) for turns, chance in atoms)


@kv.measurement
def compute_distance_law(p: Parameters) -> Distribution:
    """Of the distance from a draw of D_no to k-monotonicity."""
    return _compute_distance_law(p)


@kv.measurement
def compute_alternation_law(p: Parameters) -> Distribution:
    """Of A(C), for a draw of D_no and one of the chains, chosen uniformly."""
    return _compute_alternation_law(p)


@kv.measurement
def compute_long_share_law(p: Parameters, t: kv.Number) -> Distribution:
    """Of Z/|𝒞|, the share of the chains with A(C) ≥ t."""
    return Distribution.of(
        (Fraction(sum(bool(n >= t) for n in lengths), len(lengths)), weight)
        for lengths, weight in _list_subchain_lengths(p)
    )


@kv.measurement
def count_chain_points(p: Parameters) -> kv.Positive:
    """k'', the number of points on a chain."""
    return Fraction(p.edges[-1] - p.edges[0], p.r - 1)


@kv.measurement
def has_equal_chains(p: Parameters) -> bool:
    sizes = [top - bottom for bottom, top in pairwise(p.edges)]
    return all(sum(sizes[a :: p.r - 1]) == count_chain_points(p) for a in range(p.r - 1))


@kv.measurement
def compute_covered_share(p: Parameters) -> kv.Number:
    """k''|𝒞|/2^d: there is a path for each point of the smaller of the two outer levels."""
    low, high = p.edges[0], p.edges[-1] - 1
    outer = max(low, high, key=lambda level: abs(2 * level - p.d))
    return kv.ratio((high - low + 1) * kv.binomial(p.d, outer), kv.power(2, p.d))


@kv.measurement
def compute_min_unique_probability(p: Parameters) -> kv.Number:
    """The least P[x ∈ Uᵢ] = Nq(1−q)^(N−1) in the blocks, rounded down where there is no shape.

    It rises and then falls with q = (|x|/d)^w, so in each block it is least at an end.
    """

    def compute_probability(block: int, level: int) -> Fraction:
        if not p.shape:
            return enclose_scaled_probability(p, level)[0]
        n, q = p.term_count(block), Fraction(level, p.d) ** p.width
        return n * q * (1 - q) ** (n - 1)

    blocks = enumerate(pairwise(p.edges))
    return min(
        compute_probability(i, level) for i, (bottom, top) in blocks for level in (bottom, top - 1)
    )


def sample_alternations(p: Parameters, a: int, rng: Any, trials: int) -> Any:
    """A(C) for one chain of X_a inside the regime, in independent draws of D_no.

    Up a chain, terms become satisfied one by one, and only the first two matter: between them the
    values are coins. The arrivals are taken as Poisson, within O(2^(−w/2)) in total variation,
    and the levels at which they happen are computed in floats.
    """
    import numpy as np

    turns = np.zeros(trials, np.int64)  # odd exactly when the last value was a + 1
    for block in range(a, p.blocks, p.r - 1):
        bottom, top = p.edges[block], p.edges[block + 1]
        arrivals = rng.exponential(size=(2, trials)).cumsum(axis=0)
        above_the_middle = p.d / 2 * np.expm1((np.log(arrivals) + block) / p.width)
        first, second = np.clip(np.ceil(above_the_middle).astype(np.int64) + p.d // 2, bottom, top)
        turns += (first > bottom) & (turns % 2 == 1)
        turns += rng.binomial(second - first, 0.5)
        turns += (second < top) & (turns % 2 == 0)
    return np.maximum(turns, 1)
