"""Functions together with collections of alternating chains, as cases for Claims 2.3 and 3.6."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from kmono_verify import objects
from kmono_verify.objects import Function

Chains = tuple[tuple[int, ...], ...]

_CUBE_D = 8


def iterate_chain_collections(f: Function, length: int) -> Iterator[Chains]:
    """Every collection of up to two alternating chains, and all of them together."""
    # On the 3-cube, no three chains of three or more points are disjoint.
    chains: list[tuple[int, ...]] = [(x,) for x in range(f.size)]
    for _ in range(length - 1):
        longer = ((*chain, x) for chain in chains for x in range(chain[-1] + 1, f.size))
        chains = [chain for chain in longer if objects.is_alternating_chain(f, chain)]
    for count in (1, 2) if length >= 3 else (1,):
        yield from combinations(chains, count)
    yield tuple(chains)


def draw_poset_chains(length: int) -> Any:
    """One to four disjoint chains."""
    from hypothesis import strategies as st

    return st.integers(1, 4).map(
        lambda count: tuple(tuple(range(c, count * length, count)) for c in range(count))
    )


def draw_poset_function(chains: Chains) -> Any:
    """Random posets around the chains, with up to four values that alternate along them."""
    from hypothesis import strategies as st

    size = sum(map(len, chains)) + 2
    along = {arc for chain in chains for arc in pairwise(chain)}
    across = st.sets(st.sampled_from(list(combinations(range(size), 2))), max_size=6)
    return st.builds(
        lambda values, arcs: Function(values, arcs=tuple(sorted(along | arcs))),
        _draw_alternating_values(chains, size),
        across,
    )


def draw_cube_chains(length: int) -> Any:
    """Disjoint stretches of random ascending paths in the 8-cube."""
    from hypothesis import strategies as st

    def build_segment(coordinates: list[int], start: int) -> tuple[int, ...]:
        return tuple(sum(1 << i for i in coordinates[: start + step]) for step in range(length))

    def filter_disjoint(candidates: list[tuple[int, ...]]) -> Chains:
        kept: list[tuple[int, ...]] = []
        for chain in candidates:
            if all(set(chain).isdisjoint(other) for other in kept):
                kept.append(chain)
        return tuple(kept)

    starts = st.integers(0, _CUBE_D + 1 - length)
    paths = st.builds(build_segment, st.permutations(range(_CUBE_D)), starts)
    return st.lists(paths, min_size=1, max_size=6).map(filter_disjoint)


def draw_cube_function(chains: Chains) -> Any:
    """Up to four values that alternate along the chains, and 0 elsewhere."""
    return _draw_alternating_values(chains, 1 << _CUBE_D).map(Function)


def _draw_alternating_values(chains: Chains, size: int) -> Any:
    from hypothesis import strategies as st

    def fill_table(steps: bytes) -> tuple[int, ...]:
        values = [0] * size
        for c, chain in enumerate(chains):
            for step, x in enumerate(chain):
                choice = steps[c * len(chain) + step] % 4
                before = values[chain[step - 1]] if step else 0
                values[x] = choice % before if step % 2 else before + 1 + choice % (3 - before)
        return tuple(values)

    count = sum(map(len, chains))
    return st.binary(min_size=count, max_size=count).map(fill_table)
