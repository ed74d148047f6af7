"""Sparse polynomials on the cube {−1, 1}^n, for n far past the reach of a table."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from numbers import Rational, Real
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.errors import InputError, TooLargeError, require_integer
from kmono_verify.fourier.empirical import read_signs
from kmono_verify.fourier.transform import (
    EXACT_IN_FLOAT,
    INT64_LIMIT,
    as_fractions,
    clear_denominators,
    fourier_transform,
    holds_floats,
    integer_sums,
    inverse_fourier_transform,
    magnitude,
    read_cube_table,
)
from kmono_verify.memory import require_memory
from kmono_verify.order.tables import Values, read_numbers

type Number = Fraction | float
type Coordinates = tuple[int, ...]

# A dictionary entry, its tuple and its Fraction, in each of the few copies that are alive at once.
TERM_BYTES = 600
_LARGEST_SEARCHED = 24
_LARGEST_TABULATED = 40
_BATCH_ENTRIES = 1 << 17


class WalshPolynomial:
    """The function Σ c_S·∏_{i∈S} x_i of n signs, from a mapping of tuples S to coefficients.

    Coordinates count from 0. If no coefficient is a float, the polynomial `is_exact` and holds
    Fractions; otherwise it holds floats. It is immutable.

    >>> f = WalshPolynomial(3, {(): Fraction(1, 2), (0, 2): -1})
    >>> f([[1, 1, 1], [-1, 1, 1]]).tolist(), f.sup_norm(), f.degree
    ([-0.5, 1.5], Fraction(3, 2), 2)
    """

    def __init__(self, n: int, terms: Mapping[Coordinates, Any]) -> None:
        self._n = require_integer("n", n, 0)
        if not isinstance(terms, Mapping):
            raise InputError("terms must map tuples of coordinates to coefficients")
        read = {_read_set(S, self._n): _read_coefficient(c) for S, c in terms.items()}
        if len(read) < len(terms):
            raise InputError("terms must not list one set twice, in different orders")
        self._is_exact = not any(isinstance(c, float) for c in read.values())
        # One order of terms, so that equal polynomials round alike.
        order = sorted((S for S in read if read[S]), key=lambda S: (len(S), S))
        self._terms = {S: read[S] if self._is_exact else float(read[S]) for S in order}

    @classmethod
    def from_table(cls, values: Values) -> WalshPolynomial:
        """The expansion of a table on the cube. It is exact unless the table holds floats.

        >>> WalshPolynomial.from_table([1, -1])
        WalshPolynomial(1, {(0,): Fraction(-1, 1)})
        """
        table = read_cube_table(values)
        n, exact = table.size.bit_length() - 1, not holds_floats(table)
        if exact:
            integers, denominator = clear_denominators(table)
            spectrum = integer_sums(integers)
        else:
            spectrum = fourier_transform(table)
        masks = np.flatnonzero(spectrum)
        require_memory(len(masks) * TERM_BYTES, f"a polynomial of {len(masks)} terms")
        kept = as_fractions(spectrum[masks], denominator << n) if exact else spectrum[masks]
        sets = (tuple(i for i in range(n) if mask >> i & 1) for mask in masks.tolist())
        return cls(n, dict(zip(sets, kept.tolist(), strict=True)))

    @property
    def n(self) -> int:
        """The number of variables, relevant or not."""
        return self._n

    @property
    def terms(self) -> Mapping[Coordinates, Number]:
        """The non-zero coefficients: by size of the set, then as `itertools.combinations`."""
        return MappingProxyType(self._terms)

    @property
    def is_exact(self) -> bool:
        """Whether the coefficients are Fractions."""
        return self._is_exact

    @property
    def degree(self) -> int:
        """The size of the largest set with a non-zero coefficient; 0 for the zero function."""
        return len(next(reversed(self._terms), ()))

    @property
    def relevant_variables(self) -> Coordinates:
        """The coordinates that the function depends on, in increasing order."""
        return tuple(sorted({i for S in self._terms for i in S}))

    def __call__(self, X: Any, *, exact: bool = False) -> NDArray[Any]:
        """The value at each row of ±1: float64, or Fractions with `exact`.

        A value does not depend on the other rows, and an exact polynomial's is correctly rounded.
        """
        signs = self._require_width(read_signs(X))
        return self._quotients(self._sums(signs, self._scaled[0]), exact)

    def harmonic_extension(self, X: Any, *, exact: bool = False) -> NDArray[Any]:
        """The multilinear polynomial at each row of real numbers, inside [−1, 1]^n or not."""
        points = self._require_width(read_numbers(X, "X"))
        if exact:
            self._require_exact()
            integers, denominator = clear_denominators(points.ravel().astype(object))
            points = as_fractions(integers, denominator).reshape(points.shape)
        elif not np.isfinite(points := points.astype(np.float64, copy=False)).all():
            raise InputError("X must be finite")
        sums = self._sums(points, np.array(list(self._terms.values()), points.dtype))
        return as_fractions(sums, 1) if exact else sums

    def to_table(self, *, exact: bool = False) -> NDArray[Any]:
        """All 2^n values, with bit i of the index as coordinate i: float64, or Fractions."""
        return self._quotients(self._scaled_table(range(self._n)), exact)

    def placed(self, n: int, coordinates: Iterable[int]) -> WalshPolynomial:
        """The same function on n variables, with variable i moved to `coordinates[i]`."""
        places = tuple(coordinates)
        if len(_read_set(places, require_integer("n", n, 0))) != self._n:
            raise InputError(f"coordinates must have {self._n} entries, not {len(places)}")
        return WalshPolynomial(n, {tuple(places[i] for i in S): c for S, c in self._terms.items()})

    def rademacher_projection(self, level: int) -> WalshPolynomial:
        """The terms whose sets have exactly `level` elements."""
        level = require_integer("level", level, 0)
        return self._with({S: c for S, c in self._terms.items() if len(S) == level})

    def squared_l2_norm(self) -> Number:
        """The mean of f², which is the sum of the squared coefficients."""
        return sum((c * c for c in self._terms.values()), self._zero)

    def l2_norm(self) -> float:
        """The root of the mean of f²."""
        return self.coefficient_norm(2)

    def coefficient_norm(self, p: Number) -> float:
        """The ℓ_p norm of the coefficients, for p from 1 to `math.inf`."""
        if not isinstance(p, Real) or not p >= 1:
            raise InputError(f"p must be a number of at least 1, not {p!r}")
        sizes = np.abs(np.array(list(self._terms.values()), np.float64))
        largest = sizes.max(initial=0)  # dividing by it keeps the powers within range
        return float(largest and largest * np.linalg.norm(sizes / largest, float(p)))

    def sup_norm(self) -> Number:
        """The largest |f(x)|, as a Fraction if the polynomial is exact.

        Above degree 1 it tries every setting of the relevant variables, and refuses more than 24.
        """
        if self.degree <= 1:
            return sum((max(c, -c) for c in self._terms.values()), self._zero)
        relevant = self.relevant_variables
        if len(relevant) > _LARGEST_SEARCHED:
            raise TooLargeError(
                f"a sup norm takes up to {_LARGEST_SEARCHED} relevant variables, "
                f"not {len(relevant)}"
            )
        table = self._scaled_table(relevant)
        if self._is_exact:
            return Fraction(magnitude(table), self._scaled[1])
        return float(np.abs(table).max())

    def __add__(self, other: WalshPolynomial) -> WalshPolynomial:
        if not isinstance(other, WalshPolynomial):
            return NotImplemented
        if other.n != self._n:
            raise InputError(f"the polynomials have {self._n} and {other.n} variables")
        sums = {S: c + self._terms.get(S, 0) for S, c in other.terms.items()}
        return self._with(self._terms | sums, other._zero)

    def __sub__(self, other: WalshPolynomial) -> WalshPolynomial:
        return self + -other if isinstance(other, WalshPolynomial) else NotImplemented

    def __neg__(self) -> WalshPolynomial:
        return self * -1

    def __mul__(self, factor: Number) -> WalshPolynomial:
        if not isinstance(factor, Real):
            return NotImplemented
        scale = _read_coefficient(factor)
        return self._with({S: c * scale for S, c in self._terms.items()})

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WalshPolynomial):
            return NotImplemented
        return self._n == other._n and self._terms == other._terms

    def __hash__(self) -> int:
        return hash((self._n, *self._terms.items()))

    def __repr__(self) -> str:
        return f"WalshPolynomial({self._n}, {self._terms})"

    @property
    def _zero(self) -> Number:
        return Fraction(0) if self._is_exact else 0.0

    def _with(self, terms: dict[Coordinates, Number], zero: Number = 0) -> WalshPolynomial:
        """New terms on the same variables. Adding the zeros keeps floats from turning exact."""
        return WalshPolynomial(self._n, terms | {(): terms.get((), 0) + self._zero + zero})

    @cached_property
    def _scaled(self) -> tuple[NDArray[Any], int]:
        """The coefficients over one denominator: floats, or integers whose sums cannot wrap."""
        if not self._is_exact:
            return np.array(list(self._terms.values()), np.float64), 1
        integers, denominator = clear_denominators(np.array(list(self._terms.values()), object))
        fits = sum(map(abs, integers)) < INT64_LIMIT
        return integers.astype(np.int64 if fits else object), denominator

    @cached_property
    def _levels(self) -> list[NDArray[np.intp]]:
        """For each size, the sets as the columns of a matrix."""
        by_size = (list(sets) for _, sets in groupby(self._terms, len))
        return [np.array(sets, np.intp).T.copy() for sets in by_size]

    def _sums(self, points: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
        sums = np.empty(len(points), weights.dtype)
        step = max(_BATCH_ENTRIES // max(len(weights), 1), 1)
        for start in range(0, len(points), step):
            batch, first = points[start : start + step], 0
            characters = np.ones((len(batch), len(weights)), points.dtype)
            for level in self._levels:
                for coordinates in level:
                    characters[:, first : first + len(coordinates)] *= batch.take(coordinates, 1)
                first += level.shape[1]
            # Not a matrix product, whose order of additions would depend on the size of the batch.
            sums[start : start + step] = (characters * weights).sum(axis=1)
        return sums

    def _scaled_table(self, variables: Sequence[int]) -> NDArray[Any]:
        count, weights = len(variables), self._scaled[0]
        if count > _LARGEST_TABULATED:
            raise TooLargeError(f"a table of {count} variables has 2^{count} values")
        require_memory(32 << count, f"a table of {count} variables")
        bits = {variable: 1 << place for place, variable in enumerate(variables)}
        spectrum = np.zeros(1 << count, weights.dtype)
        spectrum[[sum(bits[i] for i in S) for S in self._terms]] = weights
        if not self._is_exact:
            return inverse_fourier_transform(spectrum)
        # The inverse transform is the transform between two reversals.
        return integer_sums(spectrum[::-1].copy())[::-1].copy()

    def _quotients(self, sums: NDArray[Any], exact: bool) -> NDArray[Any]:
        denominator = self._scaled[1]
        if exact:
            self._require_exact()
            return as_fractions(sums, denominator)
        if self._is_exact and max(denominator, np.abs(sums).max(initial=0)) > EXACT_IN_FLOAT:
            sums = sums.astype(object)  # Python divides large integers with one rounding
        return np.asarray(sums / denominator, np.float64)

    def _require_exact(self) -> None:
        if not self._is_exact:
            raise InputError("exact values need integer or Fraction coefficients, not floats")

    def _require_width(self, points: NDArray[Any]) -> NDArray[Any]:
        if points.ndim != 2 or points.shape[1] != self._n:
            raise InputError(f"X must have the shape (N, {self._n}), not {points.shape}")
        return points


def _read_set(coordinates: Any, n: int) -> Coordinates:
    if not isinstance(coordinates, tuple | frozenset):
        raise InputError(f"a set must be a tuple of coordinates, not {coordinates!r}")
    members = sorted({require_integer("a coordinate", i, 0) for i in coordinates})
    if len(members) < len(coordinates) or (members and members[-1] >= n):
        raise InputError(f"coordinates must be distinct and below {n}, not {coordinates!r}")
    return tuple(members)


def _read_coefficient(value: Any) -> Number:
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"a coefficient must be a finite real number, not {value!r}")
    return float(value)
