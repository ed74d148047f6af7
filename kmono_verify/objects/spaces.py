"""Spaces of functions for `Exhaustive` evidence."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from kmono_verify import order
from kmono_verify.claims.evidence.sweeping import Batch, Space
from kmono_verify.errors import InputError, TooLargeError, require_integer
from kmono_verify.language.sets import IntegerInterval
from kmono_verify.objects.functions import Function

PERMUTING_COORDINATES = "permuting the coordinates"

_ROWS_A_PART = 1 << 20
_MAX_ROWS = 1 << 32
_ORBIT_PARTS = 32


class Functions(Space):
    """Every function, or every k-monotone one, from some grids into a set of small integers."""

    def __init__(
        self, side: int, dimensions: Sequence[int], values: Iterable[int], k: int | None
    ) -> None:
        self.side, self.dimensions, self.k = side, dimensions, k
        self.values = sorted({require_integer("each value", value, -127) for value in values})
        if not self.dimensions or not self.values or self.values[-1] > 127:
            raise InputError("a space needs a dimension, and values between -127 and 127")
        kind = "" if k is None else "monotone " if k == 1 else f"{k}-monotone "
        grid = "{0,1}" if side == 2 else f"[{side}]"
        first, last = dimensions[0], dimensions[-1]
        self.description = (
            f"every {kind}function {grid}^d → {{{', '.join(map(str, self.values))}}} "
            f"with d = {last if first == last else f'{first} to {last}'}"
        )

    def _count(self, d: int) -> int:
        if self.k is not None:
            return order.count_k_monotone(order.Grid(self.side, d), self.k, len(self.values))
        if d > 32 or self.side**d > 32 or len(self.values) ** self.side**d > _MAX_ROWS:
            raise TooLargeError(f"a sweep takes at most 2^32 functions, not {self.description}")
        return int(len(self.values) ** self.side**d)

    def _by_orbits(self, d: int) -> bool:
        return self.k is None and (self.side, d, len(self.values)) == (2, 5, 2)

    def size(self) -> int:
        return sum(map(self._count, self.dimensions))

    @cached_property
    def _shares(self) -> list[tuple[int, int, int]]:
        """The dimension of each part, its number, and the number of parts of that dimension."""
        counts = {
            d: _ORBIT_PARTS if self._by_orbits(d) else -(-self._count(d) // _ROWS_A_PART)
            for d in self.dimensions
        }
        return [(d, part, parts) for d, parts in counts.items() for part in range(parts)]

    @property
    def parts(self) -> int:
        return len(self._shares)

    def batches(self, part: int) -> Iterator[Batch]:
        import numpy as np

        d, share, shares = self._shares[part]
        domain, r = order.Grid(self.side, d), len(self.values)
        sizes = None
        if self._by_orbits(d):
            tables, orbit_sizes = zip(
                *order.boolean_orbits(d, part=share, parts=shares), strict=True
            )
            sizes = np.concatenate(orbit_sizes)
        elif self.k is None:
            start = share * _ROWS_A_PART
            tables = (order.all_functions(domain, r, start, start + _ROWS_A_PART),)
        else:
            tables = tuple(order.k_monotone_functions(domain, self.k, r, part=share, parts=shares))
        if tables:
            yield Batch(
                np.array(self.values, np.int8)[np.concatenate(tables)],
                self._member,
                {
                    "d": d,
                    "dimension": d,
                    "is_on_grid": True,
                    "point_set": IntegerInterval(0, domain.size - 1),
                    "coordinate_set": IntegerInterval(0, d - 1),
                    "side": self.side,
                    "size": domain.size,
                    "arcs": None,
                    "domain": domain,
                },
                None if sizes is None else PERMUTING_COORDINATES,
                sizes,
            )

    def _member(self, row: Any) -> Function:
        return Function(tuple(row.tolist()), self.side)


def grid_functions(
    side: int, *, max_d: int, min_d: int = 1, values: Iterable[int] = (0, 1), k: int | None = None
) -> Functions:
    """Every function from [side]^d into `values`; with `k`, only the k-monotone ones."""
    require_integer("side", side, 2)
    return Functions(side, range(require_integer("min_d", min_d, 0), max_d + 1), values, k)


def cube_functions(
    *, max_d: int, min_d: int = 1, values: Iterable[int], k: int | None = None
) -> Functions:
    return grid_functions(2, max_d=max_d, min_d=min_d, values=values, k=k)


def boolean_functions(*, max_d: int, min_d: int = 1, k: int | None = None) -> Functions:
    """Functions into 0 and 1: all of them to d = 5, or the monotone ones (k = 1) to d = 6."""
    return cube_functions(max_d=max_d, min_d=min_d, values=(0, 1), k=k)


def sign_functions(*, max_d: int, min_d: int = 1, k: int | None = None) -> Functions:
    """As `boolean_functions`, into ±1."""
    return cube_functions(max_d=max_d, min_d=min_d, values=(-1, 1), k=k)
