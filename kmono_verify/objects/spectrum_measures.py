"""The sizes of a function's Fourier coefficients, apart from the sets that carry them."""

from fractions import Fraction
from typing import Any

from kmono_verify import fourier
from kmono_verify.claims.evidence.sweeping import Batch
from kmono_verify.language.measurements import measurement
from kmono_verify.objects.fourier_measures import coefficients
from kmono_verify.objects.functions import Function
from kmono_verify.objects.spaces import PERMUTING_COORDINATES


@measurement
def coefficient_magnitudes(f: Function) -> tuple[Fraction, ...]:
    """The absolute values of the coefficients that are not zero, the largest first."""
    return tuple(sorted((abs(entry) for entry in coefficients(f) if entry), reverse=True))


@coefficient_magnitudes.batch(PERMUTING_COORDINATES)
def _sorted_sums(batch: Batch) -> Any:
    sums = abs(fourier.batch_walsh_sums(batch.rows))
    sums.sort(axis=1)
    return sums
