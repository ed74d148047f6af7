"""Validates a table of values, and replaces the values by their ranks."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.errors import InputError
from kmono_verify.memory import require_memory
from kmono_verify.order.domains import Cube, Domain, Grid, Poset

# A flat sequence of real numbers: ints of any size, bools, floats, Fractions or Decimals.
type Values = Any

_CUBES = [Cube(d) for d in range(64)]
_EXACT_IN_FLOAT = 2**53
# Below this length a sort is quicker than the several passes that avoid one.
_SHORT = 256


def read_table(values: Values, domain: Domain | None = None) -> tuple[NDArray[Any], Domain]:
    """Return the values as a flat array without loss, and their domain (by default the cube).

    The array may be the caller's own, and must not be written to.
    """
    table, domain = read_shape(values, domain)
    require_no_nan(table)
    return table, domain


def read_shape(values: Values, domain: Domain | None) -> tuple[NDArray[Any], Domain]:
    """`read_table` without the pass that looks for NaN, for callers that find it themselves."""
    table = read_numbers(values)
    if table.ndim != 1:
        raise InputError(f"values must be a flat sequence, not of shape {table.shape}")
    return table, resolve_domain(len(table), domain)


def resolve_domain(length: int, domain: Domain | None) -> Domain:
    """The domain of a table of this length: the one given if it fits, or else the cube."""
    if domain is None:
        if length.bit_count() != 1:
            raise InputError(f"a table on a cube has a length that is a power of 2, not {length}")
        return _CUBES[length.bit_length() - 1]
    if not isinstance(domain, (Grid, Poset)):
        raise InputError(f"domain must be a Cube, Grid or Poset, not a {type(domain).__name__}")
    if length != domain.size:
        needed = f"{domain.n}^{domain.d}" if isinstance(domain, Grid) else domain.size
        raise InputError(f"a table on {domain} has length {needed}, not {length}")
    return domain


def read_numbers(numbers: Any, name: str = "values") -> NDArray[Any]:
    """An array of any shape that holds `numbers` exactly: as objects, if no machine type does."""
    if type(numbers) is np.ndarray:
        array = numbers
    else:
        if np.ma.is_masked(numbers):
            raise InputError(f"{name} must have no masked entries")
        try:
            array = np.asarray(numbers)
        except ValueError:
            raise InputError(f"{name} must be numbers in a regular shape, not ragged") from None
        if array.dtype.kind == "f" and (np.abs(array) >= np.float64(_EXACT_IN_FLOAT)).any():
            # numpy rounds large integers that share a list with floats, or with negative ones.
            exact = numbers.astype(object) if hasattr(numbers, "columns") else numbers
            array = np.asarray(exact, dtype=object)
    if array.dtype.kind in "biuf":
        return normalize_bools(array)
    if array.dtype.kind != "O":
        kind = "strings" if array.dtype.kind in "UST" else array.dtype
        raise InputError(f"{name} must be real numbers, not {kind}")
    return np.array([_real(item, name) for item in array.flat], object).reshape(array.shape)


def normalize_bools(array: NDArray[Any]) -> NDArray[Any]:
    """The array, or a copy that stores True as 1 if it is a bool array that uses another byte.

    Pillow stores True as 255. Kernels, views and numpy's sorts read the byte itself.
    """
    if array.dtype.kind != "b":
        return array
    stored = array.view(np.uint8)
    if 0 in array.strides:  # a broadcast array may have more entries than can be scanned
        stored = stored[tuple(slice(None if stride else 1) for stride in array.strides)]
    if stored.max(initial=0) <= 1:
        return array
    normalized = np.asarray(stored != 0)
    return normalized if stored.shape == array.shape else np.broadcast_to(normalized, array.shape)


def _real(item: Any, name: str) -> Any:
    # numpy's scalars round a large integer before they compare with it; Python's do not.
    number = item.item() if isinstance(item, np.number | np.bool_) else item
    if not isinstance(number, Real | Decimal):
        found = type(item).__name__
        if found == "Function":  # the engine and the measurements share names such as `degree`
            found += "; import the measurement from kmono_verify.objects, or pass its .table"
        raise InputError(f"{name} must be a sequence of real numbers, found {found}")
    return float("nan") if isinstance(number, Decimal) and number.is_nan() else number


def require_no_nan(array: NDArray[Any], name: str = "values") -> None:
    """Raise if the array holds a NaN, which has no place in an order."""
    if array.dtype.kind in "fO":
        missing = array != array
        if missing.any():
            place = ", ".join(map(str, np.unravel_index(missing.argmax(), array.shape)))
            raise InputError(f"{name} must be real numbers, but {name}[{place}] is NaN")


def rank_values(table: NDArray[Any]) -> tuple[NDArray[np.int32], NDArray[Any]]:
    """Return (ranks, levels): the sorted distinct values, and `levels[ranks] == table`.

    >>> ranks, levels = rank_values(np.array([0.5, -2.0, 0.5, 7.0]))
    >>> ranks.tolist(), levels.tolist()
    ([1, 0, 1, 2], [-2.0, 0.5, 7.0])
    """
    length = len(table)
    if length < _SHORT:
        ordered = np.sort(table)
        first = np.ones(length, np.bool_)
        first[1:] = ordered[1:] != ordered[:-1]
        levels = ordered[first]
        return levels.searchsorted(table).astype(np.int32), levels
    job = f"ranking {length} values"
    require_memory(6 * length, job)
    low, high = table.min(), table.max()
    if low == high:
        return np.zeros(length, np.int32), table[:1].copy()
    is_high = table == high
    if (is_high | (table == low)).all():
        return is_high.astype(np.int32), np.array([low, high], table.dtype)
    if table.dtype.kind in "iu" and int(high) - int(low) < length:
        require_memory(32 * length, job)
        # Both sides wrap alike in int64, so the small difference is right for uint64 too.
        offsets = np.subtract(table, low, dtype=np.int64, casting="unsafe")
        present = np.zeros(int(high) - int(low) + 1, np.bool_)
        present[offsets] = True
        levels = np.flatnonzero(present).astype(table.dtype) + low
        return (present.cumsum(dtype=np.int32) - 1)[offsets], levels
    require_memory(48 * length, job)
    levels, ranks = np.unique(table, return_inverse=True)
    return ranks.astype(np.int32), levels
