"""The finite orders on which a function can be given: cubes, grids and arbitrary posets.

Every domain numbers its points so that a point comes after all those below it.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.errors import InputError, TooLargeError, require_integer
from kmono_verify.memory import require_memory
lazy from kmono_verify.order.dominance import dominance_order  # loads numba

# (starts, lower): the lower neighbours of point x are lower[starts[x]:starts[x + 1]].
type Arcs = tuple[NDArray[np.int64], NDArray[np.int32]]

MAX_POINTS = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Grid:
    """The points {0, …, n−1}^d, ordered coordinate-wise. Point x has the index Σ xᵢ·nⁱ.

    >>> Grid(3, 2).size
    9
    """

    n: int
    d: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", require_integer("n", self.n, 1))
        object.__setattr__(self, "d", require_integer("d", self.d, 0))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and (self.n, self.d) == (other.n, other.d)

    def __hash__(self) -> int:
        return hash((self.n, self.d))

    @property
    def size(self) -> int:
        """The length of a table of values."""
        if self.d * (self.n - 1).bit_length() > 1 << 16:  # even the number would be slow to form
            raise TooLargeError(f"{self} has {self.n}^{self.d} points, too many for any table")
        return int(self.n**self.d)

    @property
    def points(self) -> int:
        """The number of points, which on a grid is the size."""
        return self.size

    def arcs(self) -> Arcs:
        """The cover relation: x has the lower neighbours `lower[starts[x]:starts[x + 1]]`."""
        size = self.size
        count = self.d * (size - size // self.n)
        require_memory(4 * count + 48 * size, f"the cover relation of {self}")
        _require_few_points(size)
        index = np.arange(size, dtype=np.int32)
        strides = [self.n**axis for axis in range(self.d if self.n > 1 else 0)]
        starts = np.zeros(size + 1, np.int64)
        for stride in strides:
            starts[1:] += index // stride % self.n > 0
        np.cumsum(starts, out=starts)
        lower = np.empty(count, np.int32)
        free = starts[:-1].copy()
        for stride in strides:
            raised = index.reshape(-1, self.n, stride)[:, 1:].ravel()
            lower[free[raised]] = raised - stride
            free[raised] += 1
        return starts, lower


class Cube(Grid):
    """The Boolean cube {0, 1}^d. Bit i of a point's index is its coordinate i.

    >>> Cube(3) == Grid(2, 3)
    True
    """

    def __init__(self, d: int) -> None:
        super().__init__(2, d)

    def __repr__(self) -> str:
        return f"Cube(d={self.d})"


class Poset:
    """Any finite partial order. Build one with `from_graph`, `from_points` or `from_arcs`.

    A table has `size` values, one a row. Row i lies at the point `point_of[i]`, and the `points`
    distinct points are numbered in a linear extension. Only `from_points` lets rows share a point.
    """

    def __init__(self, point_of: NDArray[np.int64], arcs: Arcs) -> None:
        for array in (point_of, *arcs):  # kernels index with these, unchecked
            array.setflags(write=False)
        self.point_of = point_of
        self.size = len(point_of)
        self.points = len(arcs[0]) - 1
        self._arcs = arcs

    def __repr__(self) -> str:
        return f"<Poset: {self.size} rows, {self.points} points>"

    @cached_property
    def row_of(self) -> NDArray[np.int64]:
        """The first row at each point."""
        return np.unique(self.point_of, return_index=True)[1]

    def arcs(self) -> Arcs:
        """Arcs that generate the order: `lower[starts[x]:starts[x + 1]]` are below point x."""
        return self._arcs

    @classmethod
    def from_arcs(cls, size: int, arcs: Iterable[Sequence[int]] | NDArray[Any]) -> Poset:
        """The order on rows 0..size−1 that the pairs (u, v), meaning u < v, generate.

        >>> Poset.from_arcs(3, [(2, 0), (0, 1)]).point_of.tolist()
        [1, 2, 0]
        """
        size = require_integer("size", size, 1)
        _require_few_points(size)
        require_memory(32 * size, f"a poset of {size} points")
        return cls._from_pairs(_read_pairs(arcs, size), range(size))

    @classmethod
    def from_graph(cls, digraph: Any) -> Poset:
        """The order of a networkx DAG, where u -> v means u < v. Rows follow `digraph.nodes`."""
        if not (hasattr(digraph, "is_directed") and digraph.is_directed()):
            raise InputError(f"the graph must be a directed one, not a {type(digraph).__name__}")
        nodes = list(digraph.nodes)
        if not nodes:
            raise InputError("the graph has no nodes")
        row_of = {node: row for row, node in enumerate(nodes)}
        arcs = [(row_of[u], row_of[v]) for u, v in digraph.edges()]
        return cls._from_pairs(_read_pairs(arcs, len(nodes)), nodes)

    @classmethod
    def from_points(cls, X: Any) -> Poset:
        """The rows of the matrix `X`, ordered coordinate-wise. Equal rows are one point.

        >>> Poset.from_points([[1, 3], [2, 2], [2, 3], [1, 3]])
        <Poset: 4 rows, 3 points>
        """
        return dominance_order(X)

    @classmethod
    def _from_pairs(cls, pairs: NDArray[np.int64], names: Sequence[Hashable]) -> Poset:
        size = len(names)
        point_of = _linear_extension(pairs, names)
        # np.unique would hash, which is many times slower once its table leaves the cache.
        codes = np.sort(point_of[pairs[:, 1]] * size + point_of[pairs[:, 0]])
        codes = codes[np.diff(codes, prepend=-1) > 0]
        starts = np.searchsorted(codes, np.arange(size + 1) * size)
        return cls(point_of, (starts, (codes % size).astype(np.int32)))


Domain = Grid | Poset  # not a `type` statement, which isinstance rejects


def _require_few_points(size: int) -> None:
    if size > MAX_POINTS:
        raise TooLargeError(f"arcs can be listed for at most {MAX_POINTS} points")


def _read_pairs(arcs: Iterable[Sequence[int]] | NDArray[Any], size: int) -> NDArray[np.int64]:
    problem = f"arcs must be pairs of integers in 0..{size - 1}"
    try:
        pairs = np.asarray(arcs if isinstance(arcs, np.ndarray) else list(arcs))
    except TypeError, ValueError:
        raise InputError(problem) from None
    if pairs.shape[:1] == (0,):
        return np.empty((0, 2), np.int64)
    if pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu":
        raise InputError(problem)
    outside = ((pairs < 0) | (pairs >= size)).any(axis=1)
    if outside.any():
        raise InputError(f"{problem}, not {tuple(pairs[outside][0].tolist())}")
    return pairs.astype(np.int64)


def _linear_extension(pairs: NDArray[np.int64], names: Sequence[Hashable]) -> NDArray[np.int64]:
    """Each row's place in an order that all the arcs respect."""
    if (pairs[:, 0] < pairs[:, 1]).all():
        return np.arange(len(names))
    sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(range(len(names)), ()))
    for lower, upper in pairs.tolist():
        sorter.add(upper, lower)
    try:
        return np.argsort(list(sorter.static_order()))
    except CycleError as error:
        cycle = [repr(names[row]) for row in error.args[1]]
        shown = cycle if len(cycle) <= 10 else [*cycle[:8], "…", cycle[-1]]
        raise InputError(f"an order has no cycle, but here is one: {' -> '.join(shown)}") from None
