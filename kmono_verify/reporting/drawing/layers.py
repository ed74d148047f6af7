"""A layered layout of an acyclic graph, after Sugiyama, Tagawa and Toda."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean, median_high

Arc = tuple[str, str]
Slot = str | tuple[Arc, int]  # a node, or the place where a long arc passes through a layer
Neighbours = Mapping[Slot, list[Slot]]

_GAP = 12
_MAX_IN_LAYER = 8
_ORDERING_BUDGET = 12_000  # starts times slots


@dataclass
class Layout:
    layer: dict[str, int]
    x: dict[str, float]
    bends: dict[Arc, list[float]]  # an x for each layer strictly between the arc's ends
    width: float


def compute_layout(widths: Mapping[str, float], arcs: Sequence[Arc]) -> Layout:
    """Each arc leads from a lower-numbered layer to a higher one."""
    layer = _assign_layers(list(widths), arcs)
    rows: list[list[Slot]] = [[] for _ in range(max(layer.values()) + 1)]
    for node in widths:
        rows[layer[node]].append(node)
    passes = {arc: [(arc, i) for i in range(layer[arc[0]] + 1, layer[arc[1]])] for arc in arcs}
    for slots in passes.values():
        for slot in slots:
            rows[slot[1]].append(slot)
    above: dict[Slot, list[Slot]] = {slot: [] for row in rows for slot in row}
    below: dict[Slot, list[Slot]] = {slot: [] for slot in above}
    for arc, slots in passes.items():
        route: list[Slot] = [arc[0], *slots, arc[1]]
        for upper, lower in pairwise(route):
            below[upper].append(lower)
            above[lower].append(upper)
    size = {slot: widths[slot] if isinstance(slot, str) else 0 for slot in above}
    x = _compute_positions(
        _order_rows(rows, above, below), size, {s: above[s] + below[s] for s in size}
    )
    left = min(x[slot] - size[slot] / 2 for slot in x)
    return Layout(
        layer,
        {node: x[node] - left for node in widths},
        {arc: [x[slot] - left for slot in slots] for arc, slots in passes.items()},
        max(x[slot] + size[slot] / 2 for slot in x) - left,
    )


def _assign_layers(nodes: Sequence[str], arcs: Sequence[Arc]) -> dict[str, int]:
    """As high as there is room, and then wherever makes a node's arcs shortest."""
    above: dict[str, list[str]] = {node: [] for node in nodes}
    below: dict[str, list[str]] = {node: [] for node in nodes}
    for upper, lower in arcs:
        above[lower].append(upper)
        below[upper].append(lower)
    layer: dict[str, int] = {}
    filled: Counter[int] = Counter()
    for node in TopologicalSorter(above).static_order():
        layer[node] = max((layer[upper] + 1 for upper in above[node]), default=0)
        while filled[layer[node]] >= _MAX_IN_LAYER:
            layer[node] += 1
        filled[layer[node]] += 1
    for node in list(reversed(layer)) * 3:
        if below[node]:
            target_layer = median_high(layer[other] for other in above[node] + below[node])
            lowest = min(target_layer, *(layer[lower] - 1 for lower in below[node]))
            free = (i for i in range(lowest, layer[node], -1) if filled[i] < _MAX_IN_LAYER)
            filled[layer[node]] -= 1
            layer[node] = next(free, layer[node])
            filled[layer[node]] += 1
    used = sorted(set(layer.values()))
    return {node: used.index(layer[node]) for node in nodes}


def _order_rows(rows: list[list[Slot]], above: Neighbours, below: Neighbours) -> list[list[Slot]]:
    """The fewest crossings that sweeps by barycentre find, from several seeded starts."""
    rng, best, min_crossings = random.Random(0), rows, _count_crossings(rows, below)
    for _ in range(1 + _ORDERING_BUDGET // (len(above) + 100)):
        if not min_crossings:
            break
        rows = [rng.sample(row, len(row)) for row in rows]
        position = {slot: i / len(row) for row in rows for slot, i in _index_slots(row).items()}
        for sweep, fixed in [(rows, above), (rows[::-1], below)] * 4:
            for row in sweep:
                row.sort(
                    key={s: fmean([position[n] for n in fixed[s] or [s]]) for s in row}.__getitem__
                )
                position |= {slot: i / len(row) for i, slot in enumerate(row)}
        if (count := _count_crossings(rows, below)) < min_crossings:
            best, min_crossings = rows, count
    return best


def _index_slots(row: Sequence[Slot]) -> dict[Slot, int]:
    return {slot: i for i, slot in enumerate(row)}


def _count_crossings(rows: Sequence[Sequence[Slot]], below: Neighbours) -> int:
    count = 0
    for upper, lower in pairwise(rows):
        position = _index_slots(lower)
        ends = [end for slot in upper for end in sorted(position[each] for each in below[slot])]
        count += sum(earlier > end for i, end in enumerate(ends) for earlier in ends[:i])
    return count


def _compute_positions(
    rows: list[list[Slot]], size: Mapping[Slot, float], neighbours: Neighbours
) -> dict[Slot, float]:
    """Each slot as near the mean of its neighbours as the order of its row allows."""
    x = dict.fromkeys(size, 0.0)
    for row in (rows + rows[::-1]) * 12:
        gaps = ((size[a] + size[b]) / 2 + _GAP for a, b in pairwise(row))
        offsets = dict(zip(row, accumulate(gaps, initial=0.0), strict=True))
        # The pull towards the middle keeps the picture narrow.
        targets = [0.9 * fmean([x[n] for n in neighbours[s] or [s]]) - offsets[s] for s in row]
        for slot, fitted in zip(row, _fit_isotonic(targets), strict=True):
            x[slot] = fitted + offsets[slot]
    return x


def _fit_isotonic(values: Sequence[float]) -> list[float]:
    pools: list[list[float]] = []
    for value in values:
        pools.append([value])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [mean for pool in pools for mean in [fmean(pool)] * len(pool)]
