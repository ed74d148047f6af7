"""Converts between the values that Python code sees and those of the evaluator."""

from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from functools import partial
from typing import Any

from kmono_verify.evaluation.operations import require_comparable
from kmono_verify.evaluation.sets import LazySet, build_map_value
from kmono_verify.language.expressions import Formula, Real, to_number, unwrap_number, wrap_number
from kmono_verify.logic.sorts import Sort
from kmono_verify.logic.terms import Term

_PLAIN_TYPES = {int, Fraction, bool}


class MeasurementProxy:
    """Takes an object's place in a statement, and answers the measurements made of it."""

    def measure(self, measurement: Any, arguments: tuple[Any, ...]) -> Any:
        raise NotImplementedError


def to_value(value: Any, sort: Sort) -> Any:
    if sort.kind == "real":
        return value if type(value) is int else unwrap_number(to_number(value))
    if sort.kind == "bool":
        return bool(value)
    if sort.kind == "function":
        return partial(_call_python, value, sort, ())
    if sort.kind == "object" or isinstance(value, MeasurementProxy):
        return value
    return normalize_value(value)


def normalize_value(value: Any) -> Any:
    """Lists become tuples, sets frozen, and maps canonical. Other objects stay as they are."""
    if type(value) in _PLAIN_TYPES or isinstance(value, LazySet):
        return value
    if isinstance(value, int | Real):
        return unwrap_number(value)
    if isinstance(value, Formula):
        return bool(value)
    if isinstance(value, tuple | list | range):
        is_plain = _PLAIN_TYPES.issuperset(map(type, value))
        return tuple(value if is_plain else map(normalize_value, value))
    if isinstance(value, Set):
        if type(value) is frozenset and _PLAIN_TYPES.issuperset(map(type, value)):
            return value
        return frozenset(require_comparable(normalize_value(each)) for each in value)
    if isinstance(value, Mapping):
        return build_map_value((normalize_value(k), normalize_value(v)) for k, v in value.items())
    return value


def from_value(value: Any, sort: Sort | None = None) -> Any:
    if sort is not None and sort.kind == "function":
        return partial(_call_evaluator, value, sort)
    if isinstance(value, Term):
        return wrap_number(value)
    if type(value) is tuple and not _PLAIN_TYPES.issuperset(map(type, value)):
        return tuple(map(from_value, value))
    if type(value) is frozendict:
        return frozendict({key: from_value(each) for key, each in value.items()})
    return value


def _call_python(
    function: Callable[..., Any], sort: Sort, earlier: tuple[Any, ...], value: Any
) -> Any:
    """The evaluator's functions are curried."""
    parameter_sort, result_sort = sort.arguments
    arguments = (*earlier, from_value(value, parameter_sort))
    if result_sort.kind == "function":
        return partial(_call_python, function, result_sort, arguments)
    return to_value(function(*arguments), result_sort)


def _call_evaluator(function: Any, sort: Sort, *arguments: Any) -> Any:
    for argument in arguments:
        parameter_sort, sort = sort.arguments
        function = function(to_value(argument, parameter_sort))
    return from_value(function, sort)
