"""Running the thresholding learner, and measuring its error exactly by Parseval's identity."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import log, sqrt
from typing import Any

from kmono_verify import algorithms, fourier
from kmono_verify.objects import Function, coefficients

# One bit selects one of two others. Its four coefficients are ±1/2.
SELECTOR = Function(tuple(2 * (x >> (1 + x % 2) & 1) - 1 for x in range(8)))

# The non-zero coefficients of a function, by the bit masks of their sets.
SparseSpectrum = Mapping[int, Fraction]


def encode_mask(coordinates: Iterable[int]) -> int:
    return sum(1 << int(i) for i in coordinates)


@lru_cache(32)
def compute_spectrum(f: Function) -> SparseSpectrum:
    return {mask: c for mask, c in enumerate(coefficients(f)) if c}


def compute_squared_distance(h: SparseSpectrum, f: SparseSpectrum) -> Fraction:
    return Fraction(sum((h.get(S, 0) - f.get(S, 0)) ** 2 for S in h.keys() | f.keys()))


def compute_tied_threshold(n: int, d: int, samples: int, delta: Fraction) -> float:
    """The proof's a = b(1 + √(d+1)), at the least b for which (7) asks no more than `samples`."""
    return (1 + sqrt(d + 1)) * sqrt(2 * log(2 * fourier.count_sets(n, d) / delta) / samples)


def get_hypothesis(learner: Any) -> SparseSpectrum:
    """A fitted learner's coefficients. Floats among them are read exactly."""
    return {encode_mask(S): Fraction(c) for S, c in learner.polynomial_.terms.items()}


def fit_thresholding(X: Any, y: Any, d: int, a: float) -> SparseSpectrum:
    """The hypothesis (14)."""
    return get_hypothesis(algorithms.ThresholdingRegressor(d, a=a).fit(X, y))


def decode_points(indices: Iterable[int], n: int) -> Any:
    """One row of ±1 for each index into a table."""
    import numpy as np

    return (2 * (np.asarray(indices)[:, None] >> np.arange(n) & 1) - 1).astype(np.int8)


def build_weighted_rows(f: Function, tallies: Any) -> tuple[Any, Any]:
    """One row a point, with the coefficients of a sample that met x `tallies[x]` times."""
    return decode_points(range(f.size), f.d), f.table.astype(float) * tallies * (
        f.size / tallies.sum()
    )


def draw_weighted_rows(f: Function, samples: int, rng: Any) -> tuple[Any, Any]:
    """Uniform examples, at a cost that does not grow with their number."""
    return build_weighted_rows(f, rng.multinomial(samples, [1 / f.size] * f.size))


def draw_examples(f: Function, n: int, samples: int, rng: Any) -> tuple[Any, Any]:
    """Uniform examples of n bits, of which f reads the first few."""
    import numpy as np

    X = rng.integers(2, size=(samples, n), dtype=np.int8)
    return X, f.table[X[:, : f.d] @ (1 << np.arange(f.d))]


def find_sample_size(
    is_successful: Callable[[int], bool], samples: int, runs: int, step: Fraction
) -> int:
    """Climbs from `samples` by the factor `step`, until `runs` runs in a row succeed."""
    while not all(is_successful(samples) for _ in range(runs)):
        samples = int(samples * step)
    return samples
