"""The tables that a target is asked about: all small ones, hard families, and random ones."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
lazy from hypothesis import strategies as st

from kmono_verify import families, order
from kmono_verify.conformance.tables.questions import Case, Question, Table

_EXHAUSTED = ((1, 4), (2, 2), (2, 3), (3, 2))  # d and r
_LARGEST_CHEAP_D = 8
# Values at which a narrow integer wraps round, or a half-precision float rounds.
_EDGES = (128, 256, 2049, 32768, 65536)


def all_small(question: Question) -> Iterator[Case]:
    """Each table once, with each k up to 4; the smallest first."""
    seen = set()
    for d, r in _EXHAUSTED:
        if d <= question.max_d:
            for values in product(range(min(r, question.max_r)), repeat=1 << d):
                if values not in seen:
                    seen.add(values)
                    yield from ((np.array(values), k) for k in range(1, min(question.max_k, 4) + 1))


def _shapes(question: Question, d: int) -> list[tuple[int, int]]:
    """The pairs of k and r that are tried in dimension d."""
    most = 3 if question.is_costly and d > _LARGEST_CHEAP_D else 9
    pairs = product(range(1, min(question.max_k, 5) + 1), range(2, min(question.max_r, 4) + 1))
    return [(k, r) for k, r in pairs if k * (r - 1) <= most]


def _dimensions(question: Question, least: int = 1) -> range:
    return range(least, question.max_d + 1)


def _member(d: int, k: int, r: int, rng: Generator) -> Table:
    return order.random_k_monotone(order.Cube(d), k, r, rng=rng)


def _with_noise(table: Table, count: int, r: int, rng: Generator) -> Table:
    noisy, points = table.copy(), rng.integers(len(table), size=count)
    noisy[points] = (table[points] + rng.integers(1, r, size=count)) % r
    return noisy


def every_size(question: Question, rng: Generator) -> Iterator[Case]:
    for d in _dimensions(question):
        shapes = _shapes(question, d)
        yield from ((np.full(1 << d, value), 1) for value in (0, 1))
        yield from ((table, 1) for table in (families.parity(d), 1 - families.majority(d)))
        for k, r in shapes:
            member = _member(d, k, r, rng)
            yield member, k
            yield _with_noise(member, 1 + len(member) // 8, r, rng), k
            if not question.is_costly or d <= _LARGEST_CHEAP_D:
                yield _member(d, k + 1, r, rng), k
                yield rng.integers(r, size=1 << d), k


def _by_level(d: int, switches: Any) -> Table:
    """A Boolean function of the weight, which starts at 0 and flips at each of these levels."""
    return np.searchsorted(np.sort(switches), families.weight(d), side="right") % 2


def distant_violations(question: Question, rng: Generator) -> Iterator[Case]:
    """For k ≥ 2, plateaus and lone spikes keep the steps of the forbidden chain apart."""
    for d in _dimensions(question, 3):
        for k in (k for k, r in _shapes(question, d) if k > 1 and r == 2):
            for count in (k, k + 1):
                yield _by_level(d, np.linspace(1, d, count).round()), k
            path = np.cumsum([0, *(1 << rng.permutation(d))])
            spikes = np.zeros(1 << d, np.int64)
            spikes[path[np.linspace(0, d, k // 2 + 1).astype(int)]] = 1
            yield spikes, k
            if question.max_r > 2 and (k == 2 or not question.is_costly):
                yield 1 + (families.weight(d) == 0) - spikes * (families.weight(d) > 0), k


def _one_bad_edge(d: int, k: int, point: int, i: int) -> Table:
    """k flips of the weight, with the two ends of one edge across the first flip exchanged."""
    low = point & ~(1 << i)
    level = low.bit_count()
    table = _by_level(d, [level + 1, *range(level + 3, level + k + 2)])
    table[low], table[low | 1 << i] = 1, 0
    return table


def one_wrong_point(question: Question, rng: Generator) -> Iterator[Case]:
    for d in _dimensions(question, 2):
        size, shapes = 1 << d, _shapes(question, d)
        for i in range(d):
            # The first and the last edge in each direction are where loops are off by one.
            points = [0, size - 1, int(rng.integers(size))]
            is_spared = question.is_costly and d > _LARGEST_CHEAP_D
            for point in [points[(d - i) % 3]] if is_spared else points:
                yield _one_bad_edge(d, 1, point, i), 1
        for k, r in shapes:
            if k > 1 and r == 2:
                yield _one_bad_edge(d, k, int(rng.integers(size)), int(rng.integers(d))), k
            yield _with_noise(_member(d, k, r, rng), 1, r, rng), k


def many_values(question: Question, rng: Generator) -> Iterator[Case]:
    top = question.max_r - 1
    for high in (*(edge for edge in _EDGES if edge < top), top):
        for pair in ((high - 1, high), (0, high)):
            yield from ((np.array(values), 1) for values in (pair, pair[::-1]))
    for d in range(3, min(question.max_d, 6) + 1):
        # 1, 0, 2, 1, 3, … by level: no one threshold sees all of this chain's steps.
        weights = families.weight(d)
        drifting = np.minimum(weights // 2 + 1 - weights % 2, top)
        yield from ((drifting, k) for k in range(1, min(question.max_k, d + 1) + 1))
    for d in range(2, min(question.max_d, 7 if question.is_costly else 12) + 1):
        size = 1 << d
        rising = np.arange(size) * min(top, size - 1) // (size - 1)
        for k in range(1, min(question.max_k, 1 if question.is_costly and d > 4 else 3) + 1):
            yield rising, k
            yield _with_noise(rising, k, rising[-1] + 1, rng), k
            yield rng.integers(rising[-1] + 1, size=size), k
            if d == 2 or not question.is_costly:
                yield np.sort(rng.integers(top + 1, size=size)), k


def large_k(question: Question, rng: Generator) -> Iterator[Case]:
    """Parity and its complement alternate the most: d and d + 1."""
    for d in range(1, min(question.max_d, _LARGEST_CHEAP_D if question.is_costly else 12) + 1):
        parity = families.parity(d)
        for k in sorted({d - 1, d, d + 1, d + 2, question.max_k}):
            if 1 <= k <= question.max_k:
                yield from ((table, k) for table in (parity, 1 - parity))


def moderate(question: Question, rng: Generator) -> Iterator[Case]:
    """Members of the class and near misses, for the laws, which may add a coordinate."""
    for d in range(1, min(question.max_d, 7) + 1):
        shapes = _shapes(question, d)
        for count in (0, 0, 1, 1, 2, d, 1 << d):
            k, r = shapes[rng.integers(len(shapes))]
            yield _with_noise(_member(d, k, r, rng), count, r, rng), k


def drawn(question: Question, k: int) -> Any:
    """A Hypothesis strategy for arbitrary small tables, and k-monotone ones with a few edits."""

    @st.composite
    def tables(draw: st.DrawFn) -> tuple[int, ...]:
        d = draw(st.integers(1, min(question.max_d, 6)))
        r = draw(st.integers(2, min(question.max_r, 6)))
        value = st.integers(0, r - 1)
        if d <= 4 and not draw(st.booleans()):
            return tuple(draw(st.lists(value, min_size=1 << d, max_size=1 << d)))
        table = _member(d, k, r, np.random.default_rng(draw(st.integers(0, 2**16))))
        edits = st.lists(st.tuples(st.integers(0, len(table) - 1), value), max_size=6)
        for point, new in draw(edits):
            table[point] = new
        return tuple(table.tolist())

    return tables()
