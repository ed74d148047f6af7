"""Constants, types and helpers that many sections share. No claim is stated here."""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated

from kmono_verify import Range
from kmono_verify.objects import Function

HALF, THIRD, QUARTER, TENTH = Fraction(1, 2), Fraction(1, 3), Fraction(1, 4), Fraction(1, 10)

AtLeastTwo = Annotated[int, Range(at_least=2)]


def find_sample_size(
    is_failure: Callable[[int], bool], sample_size: int, run_count: int, delta: Fraction
) -> int:
    """Double `sample_size` until at most a fraction `delta` of `run_count` runs fail."""
    while sum(is_failure(sample_size) for _ in range(run_count)) > delta * run_count:
        sample_size *= 2
    return sample_size


def build_zigzag(d: int, k: int, r: int, *, start: int = 0) -> Function:
    """The function of the weight that sweeps through [r] k times, from the level `start`."""
    step_count, period = k * (r - 1), 2 * (r - 1)
    offsets = (min(max(x.bit_count() - start, 0), step_count) for x in range(2**d))
    return Function(tuple(min(offset % period, -offset % period) for offset in offsets))


def build_middle_zigzag(d: int, k: int, r: int) -> Function:
    """Unlike `families.middle_zigzag`, this loads no numpy, so evidence can name it at import."""
    return build_zigzag(d, k, r, start=(d - k * (r - 1)) // 2)
