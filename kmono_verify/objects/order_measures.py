"""Measurements of how a function goes with its order."""

# The binders are typed loosely, and each definition's result is checked when it is evaluated.
# mypy: disable-error-code="no-any-return"

from collections.abc import Sequence
from typing import Any

from kmono_verify import order
from kmono_verify.claims.evidence.sweeping import Batch
from kmono_verify.language.arguments import Natural, PositiveInt
from kmono_verify.language.binders import count_where, exists, for_all, image_of, max_over, min_over
from kmono_verify.language.connectives import all_of, if_then_else, implies, logical_not
from kmono_verify.language.definitions import definition
from kmono_verify.language.expressions import Formula, Number, Relation
from kmono_verify.language.measurements import measurement
from kmono_verify.language.numbers import ratio
from kmono_verify.language.relations import at_most
from kmono_verify.language.sets import CartesianPower, FunctionSpace, IntegerInterval, domain_of
from kmono_verify.objects.functions import MAX_LITERAL_POINTS, Function
from kmono_verify.objects.points import PointIndex
from kmono_verify.objects.spaces import PERMUTING_COORDINATES
from kmono_verify.reference import cuts
from kmono_verify.reference import order as literal

# Trying every set of changes takes about a second at this many functions.
_BRUTE_FORCE_FUNCTIONS = 1 << 16


@measurement
def has_path(f: Function, x: int, y: int) -> bool:
    """Whether the arcs of a poset lead from `x` to `y`."""
    return x in f.order[y]


@definition
def precedes(f: Function, x: PointIndex, y: PointIndex) -> Formula:
    """Whether `x` is strictly below `y` in the domain of `f`."""

    def get_coordinate(point: int, i: int) -> Any:
        return point // f.side**i % f.side

    is_dominated = for_all(f.coordinate_set, lambda i: get_coordinate(x, i) <= get_coordinate(y, i))
    return if_then_else(f.is_on_grid, all_of(x != y, is_dominated), has_path(f, x, y))


def _has_alternating_chain(f: Function, values: Any, length: Any) -> Formula:
    """Definition 2.1 of Black, on the domain of `f`: the values fall first, and then alternate."""

    def is_step(x: int, y: int, index: int) -> Formula:
        changes_direction = if_then_else(
            index % 2 == 1, values[y] < values[x], values[y] > values[x]
        )
        return all_of(precedes(f, x, y), changes_direction)

    def is_alternating(chain: Any) -> Formula:
        indices = domain_of(chain)
        return for_all(
            indices,
            lambda i: for_all(
                indices, lambda j: implies(j == i + 1, is_step(chain[i], chain[j], j))
            ),
        )

    return exists(
        CartesianPower(f.point_set, length),
        is_alternating,
    )


@definition
def alternation(f: Function) -> PositiveInt:
    """The number of points on the longest alternating chain."""
    return max_over(
        IntegerInterval(1, f.size),
        lambda m: if_then_else(_has_alternating_chain(f, f.values, m), m, 1),
    )


@alternation.recheck_by
def _compute_alternation_literally(f: Function) -> int:
    return literal.alternation(f.values, f.order)


@alternation.fast
def _alternation(f: Function) -> int:
    return order.alternation(f.table, f.domain)


@alternation.batch(PERMUTING_COORDINATES)
def _alternations(batch: Batch) -> Any:
    return order.batch_alternation(batch.rows, batch.shared["domain"])


def is_k_monotone(f: Function, k: int = 1) -> Relation:
    return at_most(alternation(f), k)


@definition
def changes(f: Function, k: PositiveInt = 1) -> Natural:
    """The least number of values to change to make the function k-monotone.

    New values come from its own: rounding to them is monotone, so it makes no new alternation.
    """

    def suffices(count: int) -> Formula:
        return exists(
            FunctionSpace(f.point_set, image_of(f.point_set, f)),
            lambda g: all_of(
                count_where(f.point_set, lambda x: g[x] != f(x)) == count,
                logical_not(_has_alternating_chain(f, g, k + 1)),
            ),
        )

    return min_over(IntegerInterval(0, f.size), lambda c: if_then_else(suffices(c), c, f.size))


@changes.recheck_by
def _count_changes_literally(f: Function, k: int = 1) -> int:
    small = len(f.image) ** f.size <= _BRUTE_FORCE_FUNCTIONS
    return int((literal.distance if small else cuts.distance_by_cut)(f.values, k, f.order))


@changes.fast
def _changes(f: Function, k: int = 1) -> int:
    return int(order.distance(f.table, k, f.domain).changes)


@changes.batch(PERMUTING_COORDINATES)
def _all_changes(batch: Batch, k: int) -> Any:
    return order.batch_distance(batch.rows, k, batch.shared["domain"])


def distance(f: Function, k: int = 1) -> Number:
    """The share of the points at which the nearest k-monotone function differs."""
    return ratio(changes(f, k), f.size)


def is_alternating_chain(f: Function, chain: Sequence[int]) -> bool:
    if f.size <= MAX_LITERAL_POINTS or f.arcs is not None:
        return literal.is_alternating_chain(f.values, chain, f.order)
    # On a large grid, build only the order that the chain's own points induce.
    if len(set(chain)) < len(chain) or not all(0 <= x < f.size for x in chain):
        return False
    coordinates = [[x // f.side**i % f.side for i in range(f.d)] for x in chain]
    return literal.is_alternating_chain(
        [f.values[x] for x in chain], range(len(chain)), literal.order_from_points(coordinates)
    )
