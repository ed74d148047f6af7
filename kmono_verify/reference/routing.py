"""Disjoint ascending paths in the cube by networkx, and the validator of any router's answer."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, pairwise
from typing import Any

lazy import networkx as nx

Path = Sequence[int]

# Each source lies below its target, but only six points lie between the members of the pairs.
CROSSING_PAIRS = ((3, 27), (10, 43), (18, 51), (34, 58), (36, 60), (40, 46), (48, 54))


def is_below(x: int, y: int) -> bool:
    return x & y == x


def level(d: int, size: int) -> list[int]:
    return sorted(sum(1 << i for i in chosen) for chosen in combinations(range(d), size))


def network(sources: Collection[int], targets: Collection[int], d: int) -> Any:
    """Unit arcs from "source" to "sink". A path uses x by going from (x, "in") to (x, "out")."""
    graph = nx.DiGraph()
    graph.add_nodes_from(["source", "sink"])
    graph.add_edges_from(("source", (x, "in")) for x in sources)
    graph.add_edges_from(((y, "out"), "sink") for y in targets)
    top = max((y.bit_count() for y in targets), default=0)
    layer = set(sources)
    while layer:
        graph.add_edges_from(((x, "in"), (x, "out")) for x in layer)
        steps = [
            (x, x | 1 << i)
            for x in layer
            if x.bit_count() < top
            for i in range(d)
            if not x >> i & 1
        ]
        graph.add_edges_from(((x, "out"), (y, "in")) for x, y in steps)
        layer = {y for _, y in steps}
    nx.set_edge_attributes(graph, 1, "capacity")
    return graph


def disjoint_paths(
    sources: Collection[int], targets: Collection[int], d: int, *, solver: Any = None
) -> list[Path]:
    """A largest family of disjoint ascending paths. `solver` is a flow function of networkx."""
    _, flow = nx.maximum_flow(network(sources, targets, d), "source", "sink", flow_func=solver)
    paths: list[Path] = []
    for x in sources:
        if flow["source"][x, "in"]:
            path = [x]
            while not flow[path[-1], "out"].get("sink"):
                path += [y for (y, _), amount in flow[path[-1], "out"].items() if amount]
            paths.append(path)
    return paths


def hall_violator(sources: Collection[int], targets: Collection[int]) -> list[int] | None:
    """Sources that lie below fewer targets than their number, if there are such."""
    graph = nx.DiGraph()
    graph.add_nodes_from(["source", "sink"])
    graph.add_edges_from((("source", (x, "low")) for x in sources), capacity=1)
    graph.add_edges_from((((y, "high"), "sink") for y in targets), capacity=1)
    graph.add_edges_from(
        ((x, "low"), (y, "high")) for x in sources for y in targets if is_below(x, y)
    )
    matched, (near, _) = nx.minimum_cut(graph, "source", "sink")
    return None if matched == len(sources) else [x for x in sources if (x, "low") in near]


def paths_along(pairs: Sequence[tuple[int, int]]) -> list[Path] | None:
    """Disjoint ascending paths from each x to its own y, by trying every choice."""

    def extend(rest: Sequence[tuple[int, int]], used: frozenset[int]) -> list[Path] | None:
        if not rest:
            return []
        for path in _ascents(*rest[0], used):
            if (others := extend(rest[1:], used.union(path))) is not None:
                return [path, *others]
        return None

    return extend(pairs, frozenset())


def _ascents(x: int, y: int, used: frozenset[int]) -> Iterable[Path]:
    if x in used or not is_below(x, y):
        return
    if x == y:
        yield [x]
    for i in range(y.bit_length()):
        if (y & ~x) >> i & 1:
            yield from ([x, *rest] for rest in _ascents(x | 1 << i, y, used))


def routing_fault(
    sources: Collection[int],
    targets: Collection[int],
    *,
    paths: Iterable[Iterable[int]] | None = None,
    violator: Iterable[int] | None = None,
) -> str | None:
    """What is wrong with an answer, or None. Paths must use up the smaller of the two sets."""
    starts, ends = set(map(int, sources)), set(map(int, targets))
    if paths is not None and violator is None:
        return _fault_of_paths(starts, ends, [list(map(int, path)) for path in paths])
    if violator is not None and paths is None:
        return _fault_of_violator(starts, ends, set(map(int, violator)))
    return "an answer has either paths or a violator"


def _fault_of_paths(sources: set[int], targets: set[int], paths: list[list[int]]) -> str | None:
    if len(paths) != (needed := min(len(sources), len(targets))):
        return f"there are {len(paths)} paths, not {needed}"
    used: set[int] = set()
    for path in paths:
        if not path or path[0] not in sources or path[-1] not in targets:
            return f"the path {path} does not go from a source to a target"
        for x, y in pairwise(path):
            if not is_below(x, y) or (x ^ y).bit_count() != 1:
                return f"the step from {x} to {y} is not an upward edge"
        if shared := used.intersection(path):
            return f"two paths share the point {min(shared)}"
        used.update(path)
    return None


def _fault_of_violator(sources: set[int], targets: set[int], violator: set[int]) -> str | None:
    if strangers := violator - sources:
        return f"the violator holds {min(strangers)}, which is not a source"
    above = sum(any(is_below(x, y) for x in violator) for y in targets)
    if above >= len(violator):
        return f"the violator's {len(violator)} points lie below {above} targets, which is enough"
    return None
