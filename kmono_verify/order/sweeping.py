"""Upward sweeps that turn any numbers on the points of a domain into monotone ones."""

import numpy as np
from numpy.typing import NDArray

from kmono_verify.compiling import kernel
from kmono_verify.errors import InputError
from kmono_verify.order.domains import Domain, Grid, Poset


def point_count(domain: Domain) -> int:
    """Return the number of distinct points, or raise if `domain` is not a domain."""
    if not isinstance(domain, Domain):
        raise InputError(f"domain must be a Cube, Grid or Poset, not a {type(domain).__name__}")
    return domain.points


def on_rows[Scalar: np.generic](domain: Domain, by_point: NDArray[Scalar]) -> NDArray[Scalar]:
    """Turn values indexed by point, along the last axis, into tables in the domain's own order."""
    return by_point.take(domain.point_of, axis=-1) if isinstance(domain, Poset) else by_point


def heaviest_chains(domain: Domain, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Replace each weight, in place, by the total of the heaviest chain that ends at its point."""
    return _sweep(domain, weights, add=True)


def running_maxima(domain: Domain, heights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Replace each non-negative number, in place, by the largest one at or below its point."""
    return _sweep(domain, heights, add=False)


def height(domain: Domain) -> int:
    """Return the number of points on a longest chain, which bounds every alternation."""
    if isinstance(domain, Grid):
        return domain.d * (domain.n - 1) + 1
    return int(heaviest_chains(domain, np.ones(domain.points)).max())


def _sweep(domain: Domain, numbers: NDArray[np.float64], *, add: bool) -> NDArray[np.float64]:
    if isinstance(domain, Grid) and domain.n == 2:  # its arcs would far outweigh the table
        _sweep_cube(numbers, add)
    else:
        _sweep_arcs(*domain.arcs(), numbers, add)
    return numbers


@kernel
def _sweep_cube(numbers: NDArray[np.float64], add: bool) -> None:
    for point in range(numbers.size):
        best = 0.0
        bits = point
        while bits:
            best = max(best, numbers[point ^ (bits & -bits)])
            bits &= bits - 1
        numbers[point] = numbers[point] + best if add else max(numbers[point], best)


@kernel
def _sweep_arcs(
    starts: NDArray[np.integer], lower: NDArray[np.integer], numbers: NDArray[np.float64], add: bool
) -> None:
    for point in range(numbers.size):
        best = 0.0
        for arc in range(starts[point], starts[point + 1]):
            best = max(best, numbers[lower[arc]])
        numbers[point] = numbers[point] + best if add else max(numbers[point], best)
