"""The obligation that a formula is defined: from left to right, and under each binder's set.

The logic gives every term some value. Where this obligation holds, no such value is read.

>>> from kmono_verify.logic.parsing import parse_term
>>> derive_definedness(parse_term("implies(a > 0, 1 / a > 0)"))
implies(>(a, 0), !=(a, 0))
"""

from functools import cache

from kmono_verify.logic.definitions import Definition, build_definition
from kmono_verify.logic.sorts import BOOL, build_function_sort
from kmono_verify.logic.terms import (
    BINDER_SIGNATURES,
    FALSE,
    TRUE,
    Term,
    abstract_variable,
    apply_function,
    build,
    build_call,
    build_fresh_variable,
    build_lambda,
    build_number,
    open_lambda,
)

_ZERO = build_number(0)


def build_goal(formula: Term) -> Term:
    """What a proof of `formula` must conclude: that it is defined, and true."""
    return build("and", derive_definedness(formula), formula)


def derive_definedness(term: Term, recursion: tuple[Definition, Term] | None = None) -> Term:
    """`recursion` is a definition, and the variable that stands for its own definedness."""

    @cache
    def visit(node: Term) -> Term:
        match node.operator, node.arguments:
            case "and" | "or", _:
                result = TRUE
                for part in reversed(node.arguments):
                    reached = part if node.operator == "and" else build("not", part)
                    result = _conjoin(visit(part), _guard(reached, result))
                return result
            case "implies", (premise, conclusion):
                return _conjoin(visit(premise), _guard(premise, visit(conclusion)))
            case "if", (test, then, otherwise):
                branches = _guard(test, visit(then)), _guard(build("not", test), visit(otherwise))
                return _conjoin(visit(test), *branches)
            case "lambda", _:
                return quantify("forall", node)
            case operator, (domain, function) if operator in BINDER_SIGNATURES:
                parts = [visit(domain), quantify("all", function, domain)]
            case _:
                parts = [visit(each) for each in node.arguments]
        if recursion is not None and node.data is recursion[0]:
            return _conjoin(*parts, apply_function(recursion[1], *node.arguments))
        return _conjoin(*parts, _derive_domain_condition(node))

    def quantify(operator: str, function: Term, *domain: Term) -> Term:
        variable, body = open_lambda(function, "x", *(recursion[1:] if recursion else ()))
        if (condition := visit(body)) is TRUE:
            return TRUE
        return build(operator, *domain, abstract_variable(variable, condition))

    return visit(term)


def _derive_domain_condition(term: Term) -> Term:
    match term.operator, term.arguments:
        case "divide", (_, divisor):
            return (
                TRUE
                if divisor.operator == "number" and divisor.data
                else build("!=", divisor, _ZERO)
            )
        case "log", (value,):
            return build(">", value, _ZERO)
        case "power", (base, exponent):
            return _derive_power_condition(base, exponent)
        case "factorial" | "binomial", (top, *_):
            integers = (build("is_integer", each) for each in term.arguments)
            return build("and", *integers, build(">=", top, _ZERO))
        case "maximum" | "minimum" | "choose", (domain, *_):
            return build(">", build("size", domain), _ZERO)
        case "lookup", (table, key):
            return build("member", key, build("domain", table))
        case "require", (condition, _):
            return condition
        case "undefined", _:
            return FALSE
        case "call", arguments if isinstance(term.data, Definition):
            predicate = derive_definedness_predicate(term.data)
            return TRUE if predicate.body is TRUE else build_call(predicate, *arguments)
    return TRUE


def _derive_power_condition(base: Term, exponent: Term) -> Term:
    """0^0 is 1, 0 has no negative power, and a negative base needs an integer exponent."""
    if base.operator == "number" and base.data > 0:
        return TRUE
    if exponent.operator == "number":
        if exponent.data.denominator == 1:
            return TRUE if exponent.data >= 0 else build("!=", base, _ZERO)
        return build(">=" if exponent.data > 0 else ">", base, _ZERO)
    return build(
        "or",
        build(">", base, _ZERO),
        build("and", build("==", base, _ZERO), build(">=", exponent, _ZERO)),
        build("and", build("<", base, _ZERO), build("is_integer", exponent)),
    )


@cache
def derive_definedness_predicate(definition: Definition) -> Definition:
    """The definition that holds of the arguments at which a call of `definition` is defined."""
    parameters = definition.parameters
    own = build_fresh_variable(
        "self", build_function_sort(*definition.signature[:-1], BOOL), *parameters
    )
    result = build_fresh_variable("result", definition.body.sort, *parameters)
    promise = apply_function(definition.postcondition, result)
    promise_predicate = abstract_variable(result, _conjoin(derive_definedness(promise), promise))
    body = _conjoin(
        derive_definedness(definition.precondition),
        definition.precondition,
        derive_definedness(definition.build_body(), (definition, own)),
        apply_function(promise_predicate, build_call(definition, *parameters)),
    )
    recursion = (own, definition.measure) if own in body.variables else (None, None)
    name = f"{definition.name} is defined"
    return build_definition(name, parameters, body, TRUE, build_lambda(BOOL, TRUE), *recursion)


def _conjoin(*conditions: Term) -> Term:
    flattened = (each.arguments if each.operator == "and" else (each,) for each in conditions)
    parts = list(dict.fromkeys(part for group in flattened for part in group))
    return parts[0] if len(parts) == 1 else build("and", *parts)


def _guard(premise: Term, condition: Term) -> Term:
    return (
        condition if condition is TRUE or premise is TRUE else build("implies", premise, condition)
    )
