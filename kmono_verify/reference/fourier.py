"""Fourier analysis on the cube, straight from the definitions, in rationals.

A function is a sequence of 2^d values. A point and a set are both bit masks, and coordinate i of a
point has the sign x_i = 2 * bit - 1. Where `objects` has the definition, its formula is evaluated.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import prod
from numbers import Integral
from typing import Any

lazy from kmono_verify import objects


def character(mask: int, point: int) -> int:
    """The product of x_i over the coordinates i in the set `mask`."""
    return int(objects.evaluate_character(int(mask), int(point)))


def coefficient(values: Sequence[Any], mask: int) -> Fraction:
    """The mean of the function times the character of `mask`."""
    return Fraction(objects.fourier_coefficient.evaluate_formula(_to_function(values), int(mask)))


def coefficients(values: Sequence[Any]) -> list[Fraction]:
    """Every coefficient, indexed by mask."""
    return list(map(Fraction, objects.coefficients.evaluate_formula(_to_function(values))))


def expansion(coefficients: Sequence[Any], point: int) -> Fraction:
    """The value at `point` of the function that has these coefficients."""
    terms = (c * character(mask, point) for mask, c in enumerate(_rationals(coefficients)))
    return sum(terms, Fraction(0))


def influence(values: Sequence[Any], i: int) -> Fraction:
    """The mean square of half the change that flipping coordinate i makes."""
    return Fraction(objects.influences.evaluate_formula(_to_function(values))[i])


def total_influence(values: Sequence[Any]) -> Fraction:
    """The sum of the influences of all coordinates."""
    return Fraction(objects.total_influence.evaluate_formula(_to_function(values)))


def degree(values: Sequence[Any]) -> int:
    """The size of the largest set with a non-zero coefficient; 0 for the zero function."""
    return int(objects.degree.evaluate_formula(_to_function(values)))


def weight_by_level(values: Sequence[Any]) -> list[Fraction]:
    """For each size 0..d, the sum of the squared coefficients of the sets of that size."""
    return list(map(Fraction, objects.weight_by_level.evaluate_formula(_to_function(values))))


def rademacher_projection(values: Sequence[Any], level: int) -> list[Fraction]:
    """The table of the function that keeps only the terms on sets of size `level`."""
    points = range(len(values))
    kept = [coefficient(values, mask) if mask.bit_count() == level else 0 for mask in points]
    return [expansion(kept, point) for point in points]


def empirical_coefficients(X: Sequence[Any], y: Sequence[Any], degree: int) -> list[Fraction]:
    """The mean of label times character over rows of ±1: by size, then as `combinations`."""
    examples = [(x, _rational(label)) for x, label in zip(X, y, strict=True)]
    return [
        _mean([label * prod(int(x[i]) for i in subset) for x, label in examples])
        for size in range(degree + 1)
        for subset in combinations(range(len(X[0])), size)
    ]


def _to_function(values: Sequence[Any]) -> objects.Function:
    return objects.Function(tuple(_rationals(values)))


def _dimension(values: Sequence[Any]) -> int:
    if len(values).bit_count() != 1:
        raise ValueError(f"a table on the cube has 2^d values, not {len(values)}")
    return len(values).bit_length() - 1


def _rationals(values: Sequence[Any]) -> list[Fraction]:
    _dimension(values)
    return [_rational(value) for value in values]


def _rational(value: Any) -> Fraction:
    # A Fraction would keep a fixed-width integer as its numerator, and overflow with it.
    return Fraction(int(value) if isinstance(value, Integral) else value)


def _mean(terms: list[Fraction]) -> Fraction:
    return sum(terms, Fraction(0)) / len(terms)
