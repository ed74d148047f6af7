"""Binders: each takes a finite set, and a function of one of its members.

>>> from kmono_verify import IntegerInterval
>>> dice = IntegerInterval(1, 6)
>>> mean_over(dice, lambda k: k), probability_over(dice, lambda k: k > 4, weight=lambda k: k)
(Fraction(7, 2), Fraction(11, 21))
"""

import functools
from collections.abc import Callable, Iterator, Set
from typing import Any

from kmono_verify.evaluation.budget import UnevaluableError
from kmono_verify.evaluation.operations import fold_numbers
from kmono_verify.evaluation.sets import build_map_value, get_size, iterate_members
from kmono_verify.language.annotations import parse_annotation
from kmono_verify.language.conditions import build_type_conditions, conjoin_terms
from kmono_verify.language.connectives import if_then_else, logical_not, to_condition
from kmono_verify.language.expressions import (
    Expression,
    Fact,
    Formula,
    Number,
    is_symbolic,
    to_number,
    unwrap_number,
    wrap_number,
)
from kmono_verify.language.integers import ExactInt
from kmono_verify.language.numbers import ratio
from kmono_verify.language.reason_terms import convert_callback
from kmono_verify.language.sets import (
    IntegerInterval,
    is_member,
    size_of,
    to_set_term,
    to_set_value,
)
from kmono_verify.language.statements import Condition, is_true
from kmono_verify.language.symbols import get_parameter_names, to_term, trace_function, wrap_term
from kmono_verify.language.tracing import get_trace, refuse, use_trace
from kmono_verify.language.values import from_value, normalize_value
from kmono_verify.logic.errors import UndefinedError
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.reasons import Fix

_MAX_UNROLLED_COUNT = 1024
_FOLDS = {
    "sum": ("add", [0]),
    "product": ("multiply", [1]),
    "maximum": ("max", []),
    "minimum": ("min", []),
}


def _iterate_values(members: Any) -> Iterator[Any]:
    return (
        ExactInt(each) if type(each) is int else each
        for each in iterate_members(to_set_value(members))
    )


def _trace_binder(
    operator: str, members: Any, function: Callable[[Any], Any], convert: Callable[[Any], Term]
) -> Any:
    domain = to_set_term(members)
    return wrap_term(
        build(operator, domain, trace_function(function, domain.sort.arguments[0], convert=convert))
    )


def _to_formula_term(condition: Condition) -> Term:
    return to_condition(condition).term


def _to_number_term(value: Any) -> Term:
    return to_term(value, REAL)


def _is_finite_set(domain: Any) -> bool:
    return isinstance(domain, Expression | Set | range | tuple | list)


def _quantify(is_universal: bool, domain: Any, predicate: Callable[[Any], Condition]) -> Formula:
    bodies: list[Formula] = []

    def convert(condition: Condition) -> Term:
        bodies.append(to_condition(condition))
        return bodies[-1].term

    if _is_finite_set(domain):
        formula: Formula = _trace_binder(
            "all" if is_universal else "any", domain, predicate, convert
        )
    else:
        formula = _quantify_over_type(is_universal, domain, predicate, convert)
    if not is_universal or not bodies[0].by:
        return formula
    name = get_parameter_names(predicate, 1)[0] or "x"
    return formula.because(
        Fix([name], convert_callback(lambda member: to_condition(predicate(member)).by))
    )


def _quantify_over_type(
    is_universal: bool,
    annotation: Any,
    predicate: Callable[[Any], Condition],
    convert: Callable[[Any], Term],
) -> Formula:
    value_type = parse_annotation(annotation)
    if value_type.is_optional or (
        value_type.kind == "object" and not isinstance(value_type.base, type)
    ):
        refuse(f"{annotation!r} is neither a finite set nor a type that a formula can range over")

    def restrict(value: Any) -> Term:
        conditions, body = build_type_conditions(value_type, value.term), convert(predicate(value))
        if not conditions:
            return body
        return (
            build("implies", conjoin_terms(conditions), body)
            if is_universal
            else build("and", *conditions, body)
        )

    function = trace_function(
        functools.wraps(predicate)(restrict), value_type.sort, convert=lambda term: term
    )
    return Formula(build("forall" if is_universal else "exists", function))


def for_all(domain: Any, predicate: Callable[[Any], Condition]) -> Formula:
    """`domain` is a finite set, or a type such as `PositiveInt`.

    In a proof, the reasons that `predicate` gives apply to an arbitrary member.
    """
    if get_trace() is not None:
        return _quantify(True, domain, predicate)
    return to_condition(to_condition(predicate(each)) for each in _iterate_domain(domain))


def exists(domain: Any, predicate: Callable[[Any], Condition]) -> Formula:
    """`domain` is a finite set, or a type such as `Positive`."""
    if get_trace() is not None:
        return _quantify(False, domain, predicate)
    return Fact(any(is_true(predicate(each)) for each in _iterate_domain(domain)))


def _iterate_domain(domain: Any) -> Iterator[Any]:
    if domain is bool:
        return iter((False, True))
    if not _is_finite_set(domain):
        raise UnevaluableError("it quantifies over a whole type")
    return _iterate_values(domain)


def _fold(operator: str, members: Any, function: Callable[[Any], Any]) -> Any:
    if get_trace() is not None:
        return _trace_binder(operator, members, function, _to_number_term)
    operation, when_empty = _FOLDS[operator]
    values = [unwrap_number(to_number(function(each))) for each in _iterate_values(members)]
    if not values and not when_empty:
        raise UndefinedError("the empty set has no maximum or minimum")
    return wrap_number(fold_numbers(operation, values or list(when_empty)))


def sum_over[Member](members: Set[Member], term: Callable[[Member], Any]) -> Any:
    return _fold("sum", members, term)


def product_over[Member](members: Set[Member], factor: Callable[[Member], Any]) -> Any:
    return _fold("product", members, factor)


def max_over[Member](members: Set[Member], value: Callable[[Member], Any]) -> Any:
    """It is not defined on the empty set."""
    return _fold("maximum", members, value)


def min_over[Member](members: Set[Member], value: Callable[[Member], Any]) -> Any:
    """It is not defined on the empty set."""
    return _fold("minimum", members, value)


def total(term: Callable[[Any], Any], low: Number, high: Number) -> Number:
    """The sum of `term(k)` for k from `low` to `high`."""
    if get_trace() is None or is_symbolic(low) or is_symbolic(high):
        return to_number(sum_over(IntegerInterval(low, high), term))
    with use_trace(None):
        indices = IntegerInterval(low, high)
    if not 0 < get_size(indices) <= _MAX_UNROLLED_COUNT:
        return to_number(sum_over(IntegerInterval(low, high), term))
    # Between constant limits it is written out, so `term` may use its index as an int.
    terms = [to_number(term(ExactInt(index))) for index in indices]
    while len(terms) > 1:
        terms = [sum(terms[i + 1 : i + 2], terms[i]) for i in range(0, len(terms), 2)]
    return terms[0]


def _build_indicator[Member](predicate: Callable[[Member], Condition]) -> Callable[[Member], Any]:
    return functools.wraps(predicate)(lambda member: if_then_else(predicate(member), 1, 0))


def count_where[Member](members: Set[Member], predicate: Callable[[Member], Condition]) -> Any:
    return sum_over(members, _build_indicator(predicate))


def mean_over[Member](
    members: Set[Member],
    value: Callable[[Member], Any],
    *,
    weight: Callable[[Member], Any] | None = None,
) -> Any:
    """The uniform mean, or that in proportion to `weight`, which must be at least 0."""
    if weight is None:
        return ratio(sum_over(members, value), size_of(members))
    weighted = sum_over(
        members, functools.wraps(value)(lambda member: to_number(weight(member)) * value(member))
    )
    is_measure = for_all(
        members, functools.wraps(weight)(lambda member: to_number(weight(member)) >= 0)
    )
    total_weight = sum_over(members, weight)
    if get_trace() is not None:
        return ratio(weighted, wrap_term(build("require", is_measure.term, total_weight.term)))
    if not is_measure:
        raise UndefinedError("a weight is negative")
    return ratio(weighted, total_weight)


def probability_over[Member](
    members: Set[Member],
    event: Callable[[Member], Condition],
    *,
    weight: Callable[[Member], Any] | None = None,
) -> Any:
    """The exact probability of `event` at a random member, as in `mean_over`."""
    return mean_over(members, _build_indicator(event), weight=weight)


def filter_set[Member](
    members: Set[Member], predicate: Callable[[Member], Condition]
) -> Set[Member]:
    if get_trace() is not None:
        return _trace_binder("filter", members, predicate, _to_formula_term)  # type: ignore[no-any-return]
    return frozenset(each for each in _iterate_values(members) if is_true(predicate(each)))


def image_of[Member, Value](
    members: Set[Member], function: Callable[[Member], Value]
) -> Set[Value]:
    if get_trace() is not None:
        return _trace_binder("image", members, function, to_term)  # type: ignore[no-any-return]
    return to_set_value([function(each) for each in _iterate_values(members)])


def build_map[Member](members: Set[Member], function: Callable[[Member], Any]) -> Any:
    """The map from each member to its value: a tuple if the members are 0..m-1."""
    if get_trace() is not None:
        return _trace_binder("tabulate", members, function, to_term)
    items = (
        (normalize_value(each), normalize_value(function(each)))
        for each in _iterate_values(members)
    )
    return from_value(build_map_value(items))


def is_subset[Member](part: Set[Member], whole: Set[Member]) -> Formula:
    return for_all(part, lambda x: is_member(x, whole))


def intersection_of[Member](first: Set[Member], second: Set[Member]) -> Set[Member]:
    return filter_set(first, lambda x: is_member(x, second))


def difference_of[Member](first: Set[Member], second: Set[Member]) -> Set[Member]:
    return filter_set(first, lambda x: logical_not(is_member(x, second)))
