"""Distance as a minimum cut, and the check of a flow that certifies a distance.

Rank the values 0..r−1, and let Z(0), …, Z(k(r−1)) walk up, down, up, … through the ranks. The
k-monotone functions into the ranks are the Z(h(x)) with h monotone. Let node (l, x) say h(x) ≥ l,
and gain the weight that x saves by rising from l − 1 to l. A function then costs what the constant
0 does, less the gains of its nodes, and these are closed under the arcs from (l, x) to (m, y) with
m ≤ l and x ⪯ y.

Values and weights are given by row. Row i lies at the point `point_of[i]` of the order, and by
default at point i.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any

lazy import networkx as nx

from .order import Order, is_k_monotone


def _read_weights(weights: Sequence[Any] | None, rows: int) -> list[Fraction]:
    costs = [Fraction(1)] * rows if weights is None else [Fraction(str(w)) for w in weights]
    if len(costs) != rows or min(costs) < 0:
        raise ValueError("each row needs one weight, which is not negative")
    return costs


def _gains(
    values: Sequence[Any], k: int, costs: Sequence[int], point_of: Sequence[int]
) -> tuple[int, Counter[tuple[int, int]]]:
    """The cost of the least constant function, and the gain of each node (layer, point)."""
    rank_of = {value: rank for rank, value in enumerate(sorted(set(values)))}
    top = len(rank_of) - 1
    constant = 0
    gains: Counter[tuple[int, int]] = Counter()
    for value, cost, point in zip(values, costs, point_of, strict=True):
        rank = rank_of[value]
        constant += cost if rank else 0
        for height in {leg * top + (top - rank if leg % 2 else rank) for leg in range(k)}:
            if height > 0:
                gains[height, point] += cost
            if height < k * top:
                gains[height + 1, point] -= cost
    return constant, gains


def distance_by_cut(
    values: Sequence[Any], k: int, order: Order, weights: Sequence[Any] | None = None
) -> int | Fraction:
    """The distance to k-monotonicity, by networkx's maximum flow in integers."""
    if k < 1 or len(values) != len(order):
        raise ValueError("k must be at least 1, and each point needs one value")
    k = min(k, len(order))  # no chain is longer
    costs = _read_weights(weights, len(values))
    scale = lcm(*(cost.denominator for cost in costs))
    constant, gains = _gains(values, k, [int(cost * scale) for cost in costs], range(len(order)))
    network = nx.DiGraph()
    network.add_nodes_from(["source", "sink"])
    for y, below in enumerate(order):
        covered = below.difference(*(order[x] for x in below))
        for layer in range(1, k * (len(set(values)) - 1) + 1):
            network.add_edges_from(((layer, x), (layer, y)) for x in covered)  # unbounded
            if layer > 1:
                network.add_edge((layer, y), (layer - 1, y))
    for node, gain in gains.items():
        network.add_edge(*(("source", node) if gain > 0 else (node, "sink")), capacity=abs(gain))
    supply = sum(gain for gain in gains.values() if gain > 0)
    changes = Fraction(constant - supply + nx.maximum_flow_value(network, "source", "sink"), scale)
    return int(changes) if scale == 1 else changes


def lower_bound(
    values: Sequence[Any],
    k: int,
    order: Order,
    certificate: Sequence[Any],
    weights: Sequence[Any] | None = None,
    *,
    point_of: Sequence[int] | None = None,
) -> Fraction:
    """The distance that the flow (scale, arcs) proves necessary. A malformed one is a ValueError.

    No arc leaves a closed set, so moving gain along arcs never lowers the set's total. That total
    is therefore at most the sum of the gains that are positive after the moves.
    """
    scale, arcs = certificate
    rows = range(len(values))
    point_of = rows if point_of is None else point_of
    if type(scale) is not int or scale < 1:
        raise ValueError("the scale is not a positive integer")
    scaled = [cost * scale for cost in _read_weights(weights, len(rows))]
    if any(cost.denominator != 1 for cost in scaled):
        raise ValueError("the scale does not make the weights whole")
    costs = [int(cost) for cost in scaled]
    if not arcs:
        # Whatever k is, a point has one value, and its other rows change.
        kept: defaultdict[int, Counter[Any]] = defaultdict(Counter)
        for value, cost, point in zip(values, costs, point_of, strict=True):
            kept[point][value] += cost
        return Fraction(sum(costs) - sum(max(at.values()) for at in kept.values()), scale)
    constant, gains = _gains(values, k, costs, point_of)
    layers = k * (len(set(values)) - 1)
    for arc in arcs:
        if any(type(number) is not int for number in arc):
            raise ValueError(f"the arc {arc} is not made of integers")
        high, tail, low, head, amount = arc
        if not (1 <= low <= high <= layers and tail in rows and head in rows and amount >= 0):
            raise ValueError(f"the arc {arc} is out of range")
        x, y = point_of[tail], point_of[head]
        if x != y and x not in order[y]:
            raise ValueError(f"the arc {arc} does not follow the order")
        gains[high, x] -= amount
        gains[low, y] += amount
    return Fraction(constant - sum(gain for gain in gains.values() if gain > 0), scale)


def certified_distance(
    values: Sequence[Any],
    k: int,
    order: Order,
    nearest: Sequence[Any],
    certificate: Sequence[Any],
    weights: Sequence[Any] | None = None,
    *,
    point_of: Sequence[int] | None = None,
) -> Fraction:
    """The distance, if `nearest` is k-monotone and costs what the flow proves; else ValueError."""
    points = range(len(values)) if point_of is None else point_of
    function = dict(zip(points, nearest, strict=True))
    if set(function) != set(range(len(order))):
        raise ValueError("the rows do not lie at just the points of the order")
    if any(function[point] != value for point, value in zip(points, nearest, strict=True)):
        raise ValueError("the nearest table gives one point two values, or is NaN")
    if not is_k_monotone([function[point] for point in range(len(order))], k, order):
        raise ValueError(f"the nearest function is not {k}-monotone")
    costs = _read_weights(weights, len(values))
    cost = sum(cost for cost, old, new in zip(costs, values, nearest, strict=True) if old != new)
    bound = lower_bound(values, k, order, certificate, weights, point_of=point_of)
    if cost != bound:
        raise ValueError(f"the nearest function costs {cost}, but the flow proves only {bound}")
    return bound
