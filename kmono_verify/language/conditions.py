"""A type as formulas: what it says of a symbolic value."""

from collections.abc import Callable
from functools import cache
from typing import Any

from kmono_verify.implementations import IMPLEMENTATIONS
from kmono_verify.language.annotations import RECORD_CLASSES, Type
from kmono_verify.language.arguments import Range, Requires
from kmono_verify.language.expressions import to_formula
from kmono_verify.language.reflection import references_symbol
from kmono_verify.language.symbols import wrap_term
from kmono_verify.language.tracing import Trace, create_bound_variable, get_trace, refuse, use_trace
from kmono_verify.language.values import from_value
from kmono_verify.logic.definitions import Symbol
from kmono_verify.logic.sorts import BOOL, Sort
from kmono_verify.logic.terms import (
    Term,
    abstract_variable,
    apply_function,
    build,
    build_call,
    build_number,
)


def conjoin_terms(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else build("and", *parts)


def build_type_conditions(value_type: Type, term: Term) -> list[Term]:
    """Formulas that all hold exactly where `term` has the type."""
    for note in value_type.notes:  # pydantic would apply it to a witness, and a proof would not
        if type(note).__module__.startswith(("pydantic", "annotated_types")):
            refuse(f"a formula cannot hold {type(note).__name__}; write Range or Requires")
    conditions = _build_kind_conditions(value_type, term)
    for restriction in value_type.restrictions:
        if isinstance(restriction, Range):
            conditions += [relation.term for relation in restriction.relations(wrap_term(term))]
        else:
            conditions.append(_trace_requirement(restriction, term))
    return conditions


def _build_kind_conditions(value_type: Type, term: Term) -> list[Term]:
    parts = value_type.parts
    match value_type.kind:
        case "integer":
            return [build("is_integer", term)]
        case "record":
            return [to_formula(RECORD_CLASSES[value_type.base].is_valid(wrap_term(term))).term]
        case "pair":
            first, second = build("first", term), build("second", term)
            return build_type_conditions(parts[0], first) + build_type_conditions(parts[1], second)
        case "set":
            return _build_member_conditions(term, parts[0], lambda member: member)
        case "tuple" | "map":
            domain = build("domain", term)
            values = _build_member_conditions(
                domain, parts[-1], lambda key: build("lookup", term, key)
            )
            if value_type.kind == "map":
                return _build_member_conditions(domain, parts[0], lambda key: key) + values
            last = build("subtract", build("size", domain), build_number(1))
            return [build("==", domain, build("interval", build_number(0), last)), *values]
        case "function":
            return _build_result_conditions(parts, term)
    return []


def _build_member_conditions(
    members: Term, value_type: Type, select: Callable[[Term], Term]
) -> list[Term]:
    variable = create_bound_variable("x", members.sort.arguments[0])
    if conditions := build_type_conditions(value_type, select(variable)):
        return [build("all", members, abstract_variable(variable, conjoin_terms(conditions)))]
    return []


def _build_result_conditions(parts: tuple[Type, ...], function: Term) -> list[Term]:
    """A function is total on the sorts of its parameters, so their restrictions are not read."""
    if len(parts) == 1:
        return build_type_conditions(parts[0], function)
    variable = create_bound_variable("x", function.sort.arguments[0])
    if conditions := _build_result_conditions(parts[1:], apply_function(function, variable)):
        return [build("forall", abstract_variable(variable, conjoin_terms(conditions)))]
    return []


def _trace_requirement(restriction: Requires, term: Term) -> Term:
    """A test that is opaque Python is an uninterpreted predicate."""
    try:
        with use_trace(Trace((get_trace() or Trace()).names)):
            return to_formula(restriction.test(wrap_term(term))).term
    except Exception:
        if references_symbol(restriction.test):
            refuse(f"the test of {restriction.description!r} is opaque Python that reads a symbol")
        return build_call(_get_predicate(restriction, term.sort), term)


@cache
def _get_predicate(restriction: Requires, sort: Sort) -> Symbol:
    def evaluate(value: Any) -> bool:
        return bool(restriction.test(from_value(value, sort)))

    symbol = Symbol(f"is {restriction.description}", (sort, BOOL))
    IMPLEMENTATIONS[symbol] = evaluate
    return symbol
