"""Measurements of a function on the cube through its Fourier expansion. All are exact."""

# The binders are typed loosely, and each definition's result is checked when it is evaluated.
# mypy: disable-error-code="no-any-return"

from collections.abc import Callable
from fractions import Fraction
from math import ceil, lcm
from typing import Annotated, Any

lazy import numpy as np

from kmono_verify import fourier
from kmono_verify.claims.evidence.sweeping import Batch
from kmono_verify.errors import InputError
from kmono_verify.language.arguments import Natural, Requires
from kmono_verify.language.binders import (
    build_map,
    filter_set,
    intersection_of,
    max_over,
    mean_over,
    min_over,
    sum_over,
)
from kmono_verify.language.connectives import all_of, if_then_else
from kmono_verify.language.definitions import definition
from kmono_verify.language.expressions import Number
from kmono_verify.language.numbers import floor, maximum, minimum
from kmono_verify.language.sets import IntegerInterval, is_member
from kmono_verify.objects.functions import Function, Value, limit_literal_size
from kmono_verify.objects.points import evaluate_character, flip_bit, hamming_weight
from kmono_verify.objects.spaces import PERMUTING_COORDINATES

_OnCube = Annotated[Function, Requires("on a cube", lambda f: all_of(f.is_on_grid, f.side == 2))]


def _average_with_character(f: Function, mask: int) -> Any:
    return mean_over(f.point_set, lambda x: f(x) * evaluate_character(mask, x))


def _sum_squares(f: Function, is_included: Callable[[int], Any]) -> Any:
    return sum_over(
        filter_set(f.point_set, is_included), lambda mask: _average_with_character(f, mask) ** 2
    )


def _compute_influence(f: Function, i: int) -> Any:
    """The filter keeps every point. It spares each proof a lemma on bits."""
    points = filter_set(f.point_set, lambda x: is_member(flip_bit(x, i), f.point_set))
    return sum_over(points, lambda x: ((f(x) - f(flip_bit(x, i))) / Fraction(2)) ** 2) / f.size


@definition(notation=r"\hat{#1}\left(#2\right)")
def fourier_coefficient(f: _OnCube, mask: Natural) -> Fraction:
    """The coefficient of the set of coordinates with this bit mask."""
    return _average_with_character(f, mask)


def _integer_table(f: Function) -> tuple[Any, int]:
    """A table of integers, and the number by which it must be divided."""
    scale = lcm(*(value.denominator for value in f.image))
    table = f.table if f.table.dtype != object else [int(value * scale) for value in f.values]
    return table, scale


@definition
def coefficients(f: _OnCube) -> tuple[Fraction, ...]:
    """Every Fourier coefficient, indexed by the set's bit mask."""
    return build_map(f.point_set, lambda mask: _average_with_character(f, mask))


@coefficients.fast
def _coefficients(f: Function) -> tuple[Fraction, ...]:
    table, scale = _integer_table(f)
    return tuple(Fraction(total, scale * f.size) for total in fourier.walsh_sums(table).tolist())


@definition
def weight_by_level(f: _OnCube) -> tuple[Fraction, ...]:
    """For each size 0..d, the sum of the squared coefficients of the sets of that size."""
    return build_map(
        IntegerInterval(0, f.d),
        lambda size: _sum_squares(f, lambda mask: hamming_weight(mask) == size),
    )


@weight_by_level.fast
def _weight_by_level(f: Function) -> tuple[Fraction, ...]:
    return tuple(fourier.weight_by_level(f.table, exact=True))


@weight_by_level.batch(PERMUTING_COORDINATES)
def _weights_by_level(batch: Batch) -> Any:
    return fourier.batch_weight_by_level(batch.rows)


def weight_above(f: Function, level: Number) -> Number:
    """The Fourier weight on sets of more than `level` elements."""
    return weight_from(f, maximum(0, minimum(floor(level), f.d) + 1))


@definition
def weight_from(f: _OnCube, size: Number) -> Number:
    """The Fourier weight on sets of at least `size` elements. Sweeps group by this sum alone."""
    return _sum_squares(f, lambda mask: hamming_weight(mask) >= size)


@weight_from.fast
def _weight_from(f: Function, size: Any) -> Number:
    return sum(weight_by_level(f)[max(ceil(size), 0) :])


@weight_from.batch(PERMUTING_COORDINATES)
def _weights_from(batch: Batch, size: Any) -> Any:
    return fourier.batch_weight_by_level(batch.rows)[:, max(ceil(size), 0) :].sum(axis=1)


@definition(notation=r"\deg #1")
def degree(f: _OnCube) -> Natural:
    return max_over(
        f.point_set,
        lambda mask: if_then_else(_average_with_character(f, mask) == 0, 0, hamming_weight(mask)),
    )


@degree.fast
def _degree(f: Function) -> int:
    return fourier.degree(f.table, exact=True)


@degree.batch(PERMUTING_COORDINATES)
def _degrees(batch: Batch) -> Any:
    weights = fourier.batch_weight_by_level(batch.rows)
    return ((weights > 0) * range(weights.shape[1])).max(axis=1)


@definition
def total_influence(f: _OnCube) -> Fraction:
    """For a function into ±1, the mean number of neighbours at which its value differs."""
    return sum_over(f.coordinate_set, lambda i: _compute_influence(f, i))


@total_influence.fast
def _total_influence(f: Function) -> Fraction:
    return fourier.total_influence(f.table, exact=True)


@total_influence.batch(PERMUTING_COORDINATES)
def _total_influences(batch: Batch) -> Any:
    return fourier.batch_total_influence(batch.rows)


@definition
def influences(f: _OnCube) -> tuple[Fraction, ...]:
    return build_map(f.coordinate_set, lambda i: _compute_influence(f, i))


@influences.fast
def _influences(f: Function) -> tuple[Fraction, ...]:
    return tuple(fourier.influences(f.table, exact=True))


@definition
def greatest_influence(f: _OnCube) -> Fraction:
    return if_then_else(f.d == 0, 0, max_over(f.coordinate_set, lambda i: _compute_influence(f, i)))


@greatest_influence.fast
@greatest_influence.recheck_by
def _greatest_influence(f: Function) -> Fraction:
    return max(influences(f), default=Fraction(0))


@greatest_influence.batch(PERMUTING_COORDINATES)
def _greatest_influences(batch: Batch) -> Any:
    return _scaled_influences(batch).max(axis=0)


@definition
def least_influence(f: _OnCube) -> Fraction:
    """It is 0 exactly when the function ignores a coordinate."""
    return if_then_else(f.d == 0, 0, min_over(f.coordinate_set, lambda i: _compute_influence(f, i)))


@least_influence.fast
@least_influence.recheck_by
def _least_influence(f: Function) -> Fraction:
    return min(influences(f), default=Fraction(0))


@least_influence.batch(PERMUTING_COORDINATES)
def _least_influences(batch: Batch) -> Any:
    return _scaled_influences(batch).min(axis=0)


def _scaled_influences(batch: Batch) -> Any:
    rows, d = batch.rows.astype(np.int32), batch.shared["d"]
    steps = (np.diff(rows.reshape(len(rows), -1, 2, 1 << i), axis=2) for i in range(d))
    return np.array([(step**2).sum(axis=(1, 2, 3)) for step in steps] or [rows[:, 0] * 0])


@definition
def covariance(f: Function, g: Function) -> Fraction:
    shared = intersection_of(f.point_set, g.point_set)  # the fast form refuses two domains
    return sum_over(shared, lambda x: f(x) * g(x)) / f.size - mean(f) * mean(g)


@covariance.fast
def _covariance(f: Function, g: Function) -> Fraction:
    if (f.size, f.side, f.arcs) != (g.size, g.side, g.arcs):
        raise InputError("a covariance needs two functions on the same domain")
    products = sum(a * b for a, b in zip(f.values, g.values, strict=True))
    return Fraction(products * f.size - sum(f.values) * sum(g.values), f.size**2)


@definition(notation=r"\mathbb{E}\left[#1\right]")
def mean(f: Function) -> Fraction:
    return mean_over(f.point_set, f)


@mean.fast
def _mean(f: Function) -> Fraction:
    return Fraction(sum(f.values), f.size)


@mean.batch(PERMUTING_COORDINATES)
def _sums(batch: Batch) -> Any:
    return batch.rows.sum(axis=1)


@definition(notation=r"\mathbb{E}\left[#1^2\right]")
def mean_square(f: Function) -> Fraction:
    return mean_over(f.point_set, lambda x: f(x) ** 2)


@mean_square.fast
def _mean_square(f: Function) -> Fraction:
    return Fraction(sum(value * value for value in f.values), f.size)


@mean_square.batch(PERMUTING_COORDINATES)
def _square_sums(batch: Batch) -> Any:
    return (batch.rows.astype("int16") ** 2).sum(axis=1)


def variance(f: Function) -> Fraction:
    return mean_square(f) - mean(f) ** 2


@definition(notation=r"\left\|#1\right\|_\infty")
def sup_norm(f: Function) -> Value:
    return max_over(f.point_set, lambda x: abs(f(x)))


@sup_norm.fast
def _sup_norm(f: Function) -> Value:
    return max(max(f.image), -min(f.image))


@sup_norm.batch(PERMUTING_COORDINATES)
def _sup_norms(batch: Batch) -> Any:
    return abs(batch.rows).max(axis=1)


@definition
def projection_norm(f: _OnCube, level: int) -> Fraction:
    """The sup norm of the Rademacher projection: the terms on sets of `level` elements."""

    def project(x: int) -> Any:
        masks = filter_set(f.point_set, lambda mask: hamming_weight(mask) == level)
        return sum_over(masks, lambda mask: coefficients(f)[mask] * evaluate_character(mask, x))

    return max_over(f.point_set, lambda x: abs(project(x)))


@projection_norm.fast
def _projection_norm(f: Function, level: int) -> Fraction:
    table, scale = _integer_table(f)
    largest = abs(fourier.level_parts(table)[level]).max() if 0 <= level <= f.d else 0
    return Fraction(int(largest), scale * f.size)


@projection_norm.batch(PERMUTING_COORDINATES)
def _projection_norms(batch: Batch, level: int) -> Any:
    return fourier.batch_projection_norms(batch.rows)[:, level : level + 1].sum(axis=1)


limit_literal_size(
    coefficients, weight_by_level, weight_from, degree, total_influence, influences, projection_norm
)
