"""Seeded inputs for Hypothesis's `fuzz_one_input`, biased towards boundary values.

Hypothesis's own generator mixes in the literals of all loaded modules, and has no setting to stop
that. `fuzz_one_input` decodes a case from a buffer and nothing else.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, Self

_BUFFER_SIZE = 1 << 15
_REUSE_PROBABILITIES = (0.0, 0.0, 0.1, 0.5)
_BOUNDARY_PROBABILITY = 0.05


class FuzzInput(bytes):
    """Random bytes that record each slice read from them, and bias it according to its width.

    Hypothesis reads one slice for each choice, as a big-endian offset from the lower bound, and
    reads again if it exceeds the upper bound. Uniform slices would make every unbounded integer
    about 2⁶⁴ or more. The first reads return `prefix`. Only the distribution of the cases depends
    on this encoding: any buffer gives a valid case or none.
    """

    reads: list[bytes]
    _prefix: Sequence[bytes]
    _random: Random
    _reuse_probability: float

    def __new__(cls, seed: int, prefix: Sequence[bytes] = ()) -> Self:
        random = Random(seed)
        self = super().__new__(cls, random.randbytes(_BUFFER_SIZE))
        self.reads, self._prefix, self._random = [], prefix, random
        self._reuse_probability = random.choice(_REUSE_PROBABILITIES)
        return self

    def __getitem__(self, index: Any) -> Any:
        uniform = super().__getitem__(index)
        if not isinstance(uniform, bytes):
            return uniform
        position = len(self.reads)
        if position < len(self._prefix) and len(self._prefix[position]) == len(uniform):
            self.reads.append(self._prefix[position])
        else:
            self.reads.append(self._bias_slice(uniform))
        return self.reads[-1]

    def _bias_slice(self, uniform: bytes) -> bytes:
        random, width = self._random, len(uniform)
        if random.random() < self._reuse_probability:  # equal values, and the least value
            recent = [read for read in self.reads[-8:] if len(read) == width]
            return random.choice([bytes(width), *recent])
        if width == 1 or random.random() < (0.5 if width <= 8 else 0.1):
            return uniform
        # The finite end of a half-bounded range, or zero in an unbounded one, is at one of these.
        size = 1 << 8 * width
        anchor = random.choice((0, size >> 8, size >> 1)) if width > 8 else 0
        offset = random.getrandbits(min(int(random.expovariate(1 / 8)) + 1, 8 * width))
        return ((anchor + random.choice((offset, -offset))) % size).to_bytes(width)


def generate_inputs(seed: int, decode: Callable[[FuzzInput], object]) -> Iterator[FuzzInput]:
    """Yield buffers without end. `decode` returns the key of a buffer's case, unevaluated."""
    random = Random(seed)
    while True:
        buffer = FuzzInput(random.getrandbits(64))
        yield buffer
        wide = [index for index, read in enumerate(buffer.reads) if 1 < len(read) <= 8]
        if wide and random.random() < _BOUNDARY_PROBABILITY:
            index = random.choice(wide)
            greatest = _find_greatest_offset(buffer.reads, index, decode)
            # The upper bound, or near the midpoint, which is zero in a symmetric range.
            for offset in (greatest, max(0, greatest // 2 + random.randint(-2, 2))):
                yield FuzzInput(0, _replace_read(buffer.reads, index, offset))


def _find_greatest_offset(
    reads: list[bytes], index: int, decode: Callable[[FuzzInput], object]
) -> int:
    """Bisect for the greatest value of `reads[index]` that causes no further read."""
    greatest = 0
    least_key = decode(FuzzInput(0, _replace_read(reads, index, 0)))
    for bit in reversed(range(8 * len(reads[index]))):
        probe = FuzzInput(0, _replace_read(reads, index, greatest | 1 << bit))
        is_masked = decode(probe) == least_key  # Hypothesis ignores the bits above the range
        if not is_masked and len(probe.reads) <= len(reads):
            greatest |= 1 << bit
    return greatest


def _replace_read(reads: list[bytes], index: int, value: int) -> list[bytes]:
    return [*reads[:index], value.to_bytes(len(reads[index])), *reads[index + 1 :]]
