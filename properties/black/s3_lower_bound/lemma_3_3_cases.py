"""Draws of D_yes for Section 3's claims: tiny ones, random small ones, and ones in the regime."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from typing import Any

import kmono_verify as kv
from kmono_verify.reference.talagrand import (
    REGIME_CONSTANT,
    Parameters,
    Runs,
    Shape,
    Term,
    YesFunction,
    runs_of,
)

Groups = Callable[[int], Iterable[int]]  # the numbers of groups to try for a given k


def build_regime_parameters(k: int, r: int, groups: int, eps: Fraction) -> Parameters:
    """Parameters that meet the standing assumptions, if 1/ε is whole."""
    return Parameters((REGIME_CONSTANT * r * k * groups * (r - 1) // eps) ** 2, k, r, groups, eps)


def build_prefix_point(count: int) -> Runs:
    return ((0, count),)


def build_single_coordinate_draw(p: Parameters) -> YesFunction:
    """All the terms of a block are one coordinate: the one numbered as its first level."""
    blocks = enumerate(p.edges[:-1])
    return YesFunction(
        p, tuple((Term(((edge, edge + 1),), p.low_value(i), None),) for i, edge in blocks)
    )


def list_alternating_chains(f: YesFunction) -> list[tuple[Runs, ...]]:
    """The chain that enters each group just before the coordinate of its terms, then adds it."""
    starts = f.parameters.edges[: -1 : f.parameters.r - 1]
    return [tuple(build_prefix_point(start + step) for start in starts for step in (0, 1))[1:]]


def list_edge_crossing_chains(f: YesFunction) -> list[tuple[Runs, ...]]:
    """The chain through the five levels around each edge of a block."""
    levels = (edge + step for edge in f.parameters.edges for step in range(-1, 4))
    return [tuple(map(build_prefix_point, levels))]


def build_support_axis(*sizes: tuple[int, int, int, int, int], groups: Groups) -> Any:
    """The whole support, up to the order of a block's terms, for each (d, k, r, w, N)."""

    def generate_draws() -> Iterator[YesFunction]:
        for d, k, r, width, count in sizes:
            sets = [runs_of(mask) for mask in range(1, 1 << d) if mask.bit_count() <= width]
            for number in groups(k):
                lows = [*range(r - 1)] * number
                terms = [[Term(runs, low + up) for runs in sets for up in (0, 1)] for low in lows]
                blocks = [list(combinations_with_replacement(each, count)) for each in terms]
                for edges in combinations(range(d + 2), len(lows) + 1):
                    p = Parameters(d, k, r, number, shape=Shape(width, edges, (count,) * len(lows)))
                    yield from (YesFunction(p, drawn) for drawn in product(*blocks))

    listed = ", ".join(map(str, sizes))
    return kv.described(
        f"every draw, with all block edges, at (d, k, r, w, N) = {listed}", generate_draws
    )


def build_small_draw_axis(*, max_d: int, max_k: int, groups: Groups) -> Any:
    def build_strategy() -> Any:
        from hypothesis import strategies as st

        @st.composite
        def generate_draws(draw: st.DrawFn) -> YesFunction:
            k = draw(st.integers(1, max_k))
            number = draw(st.sampled_from(list(groups(k))))
            r = draw(st.integers(2, min(4, max_d // number + 1)))
            lows = [*range(r - 1)] * number
            d = draw(st.integers(len(lows), max_d))
            edges = sorted(draw(st.permutations(range(d + 2)))[: len(lows) + 1])
            width = draw(st.integers(1, 4))
            samples = st.lists(st.integers(0, d - 1), min_size=width, max_size=width)
            sets = samples.map(lambda sampled: runs_of(sum({1 << i for i in sampled})))
            labelled = (st.builds(Term, sets, st.integers(low, low + 1)) for low in lows)
            terms = tuple(tuple(draw(st.lists(t, min_size=1, max_size=3))) for t in labelled)
            shape = Shape(width, tuple(edges), tuple(map(len, terms)))
            return YesFunction(Parameters(d, k, r, number, shape=shape), terms)

        return generate_draws()

    return kv.described(
        f"random draws of any shape with d ≤ {max_d}, k ≤ {max_k}, r ≤ 4", build_strategy
    )


def build_regime_draw_axis(*, max_k: int, groups: Groups) -> Any:
    """Terms end just past a block's edge, so that `across_every_edge` meets them one by one."""

    def build_strategy() -> Any:
        from hypothesis import strategies as st

        @st.composite
        def generate_draws(draw: st.DrawFn) -> YesFunction:
            k, r = draw(st.integers(1, max_k)), draw(st.integers(2, 4))
            number = draw(st.sampled_from(list(groups(k))))
            p = build_regime_parameters(k, r, number, Fraction(1, draw(st.integers(1, 4))))
            width = draw(st.integers(1, p.width))

            def draw_term(block: int, copies: int | None) -> Term:
                stop = p.edges[block] + draw(st.integers(0, 4))
                label = p.low_value(block) + draw(st.integers(0, 1))
                return Term(((stop - width, stop),), label, copies)

            return YesFunction(
                p,
                tuple(
                    (draw_term(i, 1), draw_term(i, 1), draw_term(i, None)) for i in range(p.blocks)
                ),
            )

        return generate_draws()

    return kv.described(f"random draws inside the regime with k ≤ {max_k}, r ≤ 4", build_strategy)
