"""The Fourier transform of a table, in the narrowest arithmetic that is exact for it."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.compiling import kernel
from kmono_verify.errors import InputError, TooLargeError
from kmono_verify.fourier.butterflies import (
    BLOCK_SIZE,
    SMALLEST_SIZE,
    aligned_empty,
    last_eighth,
    run_narrow_stages,
    run_stages,
)
from kmono_verify.memory import require_memory
from kmono_verify.order.tables import Values, read_shape, require_no_nan

EXACT_IN_FLOAT = 2**53
INT64_LIMIT = 2**63
# A pointer and a small Python integer, in each of the few arrays that are alive at once.
OBJECT_BYTES = 200


def fourier_transform(values: Values, *, exact: bool = False) -> NDArray[Any]:
    """The coefficients of a function on the cube, indexed by the set's bit mask.

    Bit i of a point's index is coordinate i, and x_i = 2 * bit - 1. The result is float64, and
    correctly rounded unless the values are floats. With `exact`, it holds Fractions.

    >>> fourier_transform([0, 0, 0, 1]).tolist()
    [0.25, 0.25, 0.25, 0.25]
    >>> fourier_transform([1, -1]).tolist()
    [0.0, -1.0]
    """
    table = read_cube_table(values)
    return _transform(table, table.size, exact)


def inverse_fourier_transform(coefficients: Values, *, exact: bool = False) -> NDArray[Any]:
    """The table of the function that has these coefficients: float64, or Fractions with `exact`.

    >>> inverse_fourier_transform([0, -1]).tolist()
    [1.0, -1.0]
    """
    table = read_cube_table(coefficients)
    require_no_nan(table, "coefficients")
    # Reversing both the rows and the columns of the matrix of characters transposes it.
    values = _transform(table[::-1], 1, exact)[::-1].copy()
    if table.dtype.kind == "f" and not np.isfinite(values).all():
        raise _not_finite(table)
    return values


def walsh_sums(values: Values) -> NDArray[Any]:
    """2^d times the coefficients of an integer table: int64, or objects if that could overflow.

    >>> walsh_sums([-1, -1, -1, 1]).tolist()
    [-2, 2, 2, 2]
    """
    integers, denominator = clear_denominators(read_cube_table(values))
    if denominator != 1:
        raise InputError("values must be integers, not fractions")
    return integer_sums(integers)


def read_cube_table(values: Values) -> NDArray[Any]:
    """A flat array of 2^d numbers, not yet searched for NaN, whose transform fits in memory."""
    table = read_shape(values, None)[0]
    # Eight bytes a result, and the narrow copies and masks beside it.
    require_memory(11 * table.size, "the transform")
    return table


def holds_floats(table: NDArray[Any]) -> bool:
    """Whether any entry is a float, and so perhaps rounded already."""
    if table.dtype.kind == "O":
        return any(isinstance(value, float | np.floating) for value in table)
    return table.dtype.kind == "f"


def clear_denominators(table: NDArray[Any]) -> tuple[NDArray[Any], int]:
    """Integers and one denominator whose quotients are the table, which must hold no floats."""
    if holds_floats(table):
        raise InputError("exact arithmetic needs integers, bools or Fractions, not floats")
    return _as_ratios(table) if table.dtype.kind == "O" else (table, 1)


def integer_sums(integers: NDArray[Any]) -> NDArray[Any]:
    """The Walsh sums of an array of machine or Python integers."""
    size, largest = integers.size, magnitude(integers)
    if largest * size < INT64_LIMIT:
        return _run_all_stages(integers, np.int64, 1.0)
    require_memory(size * (OBJECT_BYTES + largest.bit_length()), "an exact transform")
    # The transform is linear, so the high and the low digits can go through it separately.
    integers, shift = integers.astype(object), largest.bit_length() // 2
    high, low = integer_sums(integers >> shift), integer_sums(integers & ((1 << shift) - 1))
    sums: NDArray[Any] = (high.astype(object) << shift) + low.astype(object)
    return sums


def magnitude(integers: NDArray[Any]) -> int:
    """The largest absolute value in an array of integers; for bools, 1."""
    if integers.dtype.kind == "b":
        return 1
    if integers.dtype in (np.int8, np.int64):  # the usual types are worth a kernel each
        low, high = _extremes(integers)
    else:
        low, high = integers.min(), integers.max()
    return max(-int(low), int(high))


def as_fractions(numerators: NDArray[Any], denominator: int) -> NDArray[np.object_]:
    """The array of quotients, as Fractions of Python integers."""
    require_memory(numerators.size * OBJECT_BYTES, f"an array of {numerators.size} Fractions")
    return np.array([Fraction(top, denominator) for top in numerators.tolist()], object)


@kernel
def _extremes(integers: NDArray[Any]) -> tuple[int, int]:
    low = high = integers[0]
    for i in range(integers.size):
        low, high = min(low, integers[i]), max(high, integers[i])
    return low, high


def _transform(table: NDArray[Any], divisor: int, exact: bool) -> NDArray[Any]:
    """The Walsh sums over `divisor`, a power of two."""
    if exact:
        integers, denominator = clear_denominators(table)
        return as_fractions(integer_sums(integers), denominator * divisor)
    if table.dtype.kind == "f":
        result = _run_all_stages(table, np.float64, 1 / divisor)
        if not math.isfinite(result[0]):  # every value is a term of this sum
            raise _not_finite(table)
        return result
    if table.dtype.kind == "O":
        integers, denominator = _as_ratios(table)
        return _rounded(integer_sums(integers), denominator * divisor)
    return _transform_machine_integers(table, divisor)


def _transform_machine_integers(table: NDArray[Any], divisor: int) -> NDArray[np.float64]:
    size = table.size
    # Below 2^53 float arithmetic is exact, and a small table is not worth a look at its values.
    if size <= BLOCK_SIZE and table.itemsize <= 4:
        return _run_all_stages(table, np.float64, 1 / divisor)
    if size > BLOCK_SIZE:
        target = aligned_empty(size, np.float64)
        source, largest = _as_bytes(table, last_eighth(target))
        if largest < 2**7 and largest * size < 2**31:
            run_narrow_stages(source, target, largest, 1 / divisor)
            return target
        del source, target
    if magnitude(table) * size > EXACT_IN_FLOAT:
        return _rounded(integer_sums(table), divisor)
    return _run_all_stages(table, np.float64, 1 / divisor)


def _as_bytes(table: NDArray[Any], room: NDArray[np.int8]) -> tuple[NDArray[np.int8], int]:
    """The table in int8, and its magnitude. If that does not fit, only 2^7 or more is reported."""
    if table.itemsize == 1:
        return np.ascontiguousarray(table.view(np.int8)), magnitude(table)
    if table.dtype == np.int64:
        return room, _narrow(table, room)
    room[:] = table
    return room, magnitude(table)


@kernel
def _narrow(table: NDArray[np.int64], room: NDArray[np.int8]) -> int:
    """Copy and measure in one pass, as reading a wide table costs as much as its transform."""
    low = high = 0
    for i in range(table.size):
        room[i] = table[i]
        low, high = min(low, table[i]), max(high, table[i])
    return max(-max(low, -(2**7)), high)


def _run_all_stages(table: NDArray[Any], dtype: type[np.generic], scale: float) -> NDArray[Any]:
    size = table.size
    if size < SMALLEST_SIZE:
        # Zeros on the rest of a larger cube leave the sums of the first sets as they are.
        result = np.zeros(SMALLEST_SIZE, dtype)
        result[:size] = table
        run_stages(result, result, 1, scale)
        return result[:size]
    result = aligned_empty(size, dtype)
    if table.dtype != dtype or not table.flags.c_contiguous:
        result[:] = table
        table = result
    run_stages(table, result, 1, scale)
    return result


def _as_ratios(objects: NDArray[Any]) -> tuple[NDArray[Any], int]:
    try:
        ratios = [Fraction(value) for value in objects]
    except ValueError, OverflowError:
        raise _not_finite(objects) from None
    common = math.lcm(*{int(ratio.denominator) for ratio in ratios})
    require_memory(objects.size * (OBJECT_BYTES + common.bit_length()), "an exact transform")
    integers = [int(ratio.numerator) * (common // int(ratio.denominator)) for ratio in ratios]
    return np.array(integers, object), common


def _rounded(numerators: NDArray[Any], denominator: int) -> NDArray[np.float64]:
    """The floats nearest to the quotients."""
    if numerators.dtype.kind == "i" and denominator.bit_count() == 1 and denominator < INT64_LIMIT:
        return numerators.astype(np.float64) / denominator  # only the conversion rounds
    try:
        return np.array([top / denominator for top in numerators.tolist()])
    except OverflowError:
        raise TooLargeError("a result is too large for a float; pass exact=True") from None


def _not_finite(table: NDArray[Any]) -> InputError:
    require_no_nan(table)
    return InputError("values must be finite, and so must their transform in float64")
