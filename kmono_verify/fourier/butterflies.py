"""The one butterfly network, for every machine type.

Stage i replaces each pair (a, b) of entries that differ in bit i by (a + b, b - a). All d stages
turn a table into its Walsh sums. LLVM's loop vectoriser does not find the stages that pair two
lanes of one register, so the innermost step is written in LLVM's portable vector types.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from kmono_verify.compiling import inlined, kernel

VECTOR_BYTES = 64
_HUGE_PAGE_BYTES = 1 << 21
# Two vectors of a 64-bit type: a butterfly needs a pair.
SMALLEST_SIZE = 16
# Eight rows a pass. More, at a stride that is a power of two, evict each other from the L1 cache.
_STAGES_PER_PASS = 3
# A stretch of this many entries stays in the L1 cache through all its remaining stages.
_CACHED_SIZE = 1 << 11
# A block of int32 sums stays in the L1 cache, and a part of int16 sums in the L2 cache.
BLOCK_SIZE = 1 << 12
_PART_SIZE = 1 << 15


class _Vectors:
    """Emits arithmetic on vectors of one element type."""

    def __init__(self, context: Any, builder: Any, dtype: Any) -> None:
        self.context, self.builder = context, builder
        self.lanes = VECTOR_BYTES * 8 // dtype.bitwidth
        self.type = ir.VectorType(context.get_data_type(dtype), self.lanes)
        self.floating = isinstance(dtype, types.Float)

    def apply(self, operation: str, left: Any, right: Any) -> Any:
        if self.floating:
            return getattr(self.builder, "f" + operation)(left, right, flags=["contract"])
        return getattr(self.builder, operation)(left, right)

    def shuffle(self, vector: Any, order: list[int]) -> Any:
        indices = ir.Constant(ir.VectorType(ir.IntType(32), self.lanes), order)
        return self.builder.shuffle_vector(vector, vector, indices)

    def address(self, array_type: Any, array: Any, index: Any) -> Any:
        data = self.context.make_array(array_type)(self.context, self.builder, array).data
        vector = ir.VectorType(self.context.get_data_type(array_type.dtype), self.lanes)
        return self.builder.bitcast(self.builder.gep(data, [index]), vector.as_pointer())

    def load(self, array_type: Any, array: Any, index: Any, scale: Any) -> Any:
        """A vector of floats or signed integers, converted, and scaled if it becomes floats."""
        vector = self.builder.load(self.address(array_type, array, index), align=1)
        if not self.floating:
            widens = vector.type.element.width < self.type.element.width
            return (self.builder.sext if widens else self.builder.trunc)(vector, self.type)
        if vector.type != self.type:
            vector = self.builder.sitofp(vector, self.type)
        first = self.builder.insert_element(self.type(None), scale, ir.IntType(32)(0))
        return self.apply("mul", vector, self.shuffle(first, [0] * self.lanes))

    def across(self, rows: list[Any]) -> list[Any]:
        """Every stage that pairs two rows."""
        if len(rows) == 1:
            return rows
        half = len(rows) // 2
        pairs = list(zip(self.across(rows[:half]), self.across(rows[half:]), strict=True))
        sums = [self.apply("add", a, b) for a, b in pairs]
        return sums + [self.apply("sub", b, a) for a, b in pairs]

    def within(self, row: Any) -> Any:
        """Every stage that pairs two lanes."""
        for bit in range(self.lanes.bit_length() - 1):
            partners = self.shuffle(row, [lane ^ (1 << bit) for lane in range(self.lanes)])
            signs = self.type([-1 if lane >> bit & 1 else 1 for lane in range(self.lanes)])
            row = self.apply("add", row, self.apply("mul", partners, signs))
        return row


@intrinsic  # type: ignore[untyped-decorator]
def _butterfly(
    _: Any, source: Any, target: Any, start: Any, stride: Any, stages: Any, within: Any, scale: Any
) -> Any:
    """Run `stages` stages on 2^stages vectors, `stride` apart; with `within`, on the lanes too."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source_type, target_type = signature.args[:2]
        source, target, start, stride, stages, within, scale = arguments
        vectors = _Vectors(context, builder, target_type.dtype)
        for count in range(1, _STAGES_PER_PASS + 1):
            with builder.if_then(builder.icmp_signed("==", stages, stages.type(count))):
                at = [
                    builder.add(start, builder.mul(stride, stride.type(row)))
                    for row in range(1 << count)
                ]
                rows = vectors.across([vectors.load(source_type, source, i, scale) for i in at])
                with builder.if_else(within) as branches:
                    for branch, is_within in zip(branches, (True, False), strict=True):
                        with branch:
                            for row, i in zip(rows, at, strict=True):
                                address = vectors.address(target_type, target, i)
                                result = vectors.within(row) if is_within else row
                                builder.store(result, address, align=1)

    index = types.intp
    return types.void(source, target, index, index, index, types.boolean, types.float64), emit


@inlined
def _run_pass(
    source: NDArray[Any],
    target: NDArray[Any],
    start: int,
    stop: int,
    span: int,
    finest: int,
    scale: float,
) -> int:
    """Run the top stages of each `span` entries of a stretch. Returns the span still to do."""
    lanes = VECTOR_BYTES // target.itemsize
    stride, stages = span, 0
    while stages < _STAGES_PER_PASS and stride > max(finest, lanes):
        stride, stages = stride >> 1, stages + 1
    within = stride == lanes and finest == 1
    while start < stop:
        for offset in range(0, stride, lanes):
            _butterfly(source, target, start + offset, stride, stages, within, scale)
        start += span
    return stride


@kernel
def run_stages(source: NDArray[Any], target: NDArray[Any], finest: int, scale: float) -> None:
    """Run every stage that pairs entries at least `finest` apart, in the type of `target`.

    The arrays are contiguous, of one size, and may be the same. `finest` is 1, or a power of two
    that is at least a vector and less than the size. `scale` multiplies a float `target` only; it
    is applied first, so that no partial sum overflows.
    """
    size = target.size
    first_span = _run_pass(source, target, 0, size, size, finest, scale)
    last_span = max(finest, VECTOR_BYTES // target.itemsize)
    step = min(size, max(_CACHED_SIZE, last_span))
    # Depth first: a stretch is finished while it is still in the cache.
    for start in range(0, size, step):
        span = first_span
        while span > last_span:
            stop = start + max(span, step) if start & (span - 1) == 0 else start
            span = _run_pass(target, target, start, stop, span, finest, 1.0)


def last_eighth(target: NDArray[np.float64]) -> NDArray[np.int8]:
    """Room for a byte an entry, each of which `run_narrow_stages` reads before it overwrites it."""
    return target.view(np.int8)[7 * target.size :]


def run_narrow_stages(
    source: NDArray[np.int8], target: NDArray[np.float64], largest: int, scale: float
) -> None:
    """Run all stages on small integers, widening them only when their sums could overflow.

    The size is more than `BLOCK_SIZE`. `largest` bounds the absolute values; it is below 2^7, and
    its product with the size is below 2^31.
    """
    size, bits = source.size, largest.bit_length()
    part_size = max(min(size, _PART_SIZE), size >> (7 - bits))
    block_size = max(BLOCK_SIZE, size >> (15 - bits))
    if part_size < size:
        between_parts = last_eighth(target)
        run_stages(source, between_parts, part_size, 1.0)
        source = between_parts
    part, block = aligned_empty(part_size, np.int16), aligned_empty(block_size, np.int32)
    _finish_parts(source, part, block, target, scale)


@kernel
def _finish_parts(
    source: NDArray[np.int8],
    part: NDArray[np.int16],
    block: NDArray[np.int32],
    target: NDArray[np.float64],
    scale: float,
) -> None:
    for first in range(0, source.size, part.size):
        run_stages(source[first : first + part.size], part, block.size, 1.0)
        for start in range(0, part.size, block.size):
            run_stages(part[start : start + block.size], block, np.intp(1), 1.0)  # type: ignore[arg-type]
            finished = target[first + start :]
            for i in range(block.size):
                finished[i] = block[i] * scale


@kernel
def _address(array: NDArray[np.uint8]) -> int:
    return array.ctypes.data  # several times quicker here than in Python


def aligned_empty(size: int, dtype: type[np.generic]) -> NDArray[Any]:
    """An array in which no vector straddles two cache lines. A long one starts on a huge page."""
    length = size * np.dtype(dtype).itemsize
    boundary = _HUGE_PAGE_BYTES if length >= 2 * _HUGE_PAGE_BYTES else VECTOR_BYTES
    # numpy allocates, not numba, because it asks the system for huge pages.
    padded = np.empty(length + boundary, np.uint8)
    return np.ndarray(size, dtype, padded, -_address(padded) % boundary)
