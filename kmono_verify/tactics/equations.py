"""Rewrites a term with an equation that may be quantified and may have conditions."""

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.errors import TacticError, describe_failure
from kmono_verify.tactics.lemmas import (
    apply_premises,
    get_left,
    reverse_equation,
)
from kmono_verify.tactics.matching import Schema, build_schemas, match_pattern
from kmono_verify.tactics.rewriting import rewrite_top_down


def rewrite_with_fact(
    context: Context, term: Term, fact: Theorem, *, is_reversed: bool = False
) -> Theorem:
    """Replace each outermost instance of a left side of `fact` whose conditions can be shown."""
    schemas = [
        each
        for each in build_schemas(fact, splits_conjunctions=True)
        if each.conclusion.operator == "=="
    ]
    errors: list[TacticError] = []

    def apply_schemas(inner: Context, node: Term) -> Theorem | None:
        for schema in schemas:
            try:
                with describe_failure("a condition of the equation"):
                    if equation := _apply_schema(inner, node, schema, is_reversed=is_reversed):
                        return equation
            except TacticError as error:
                errors.append(error)
        return None

    if equation := rewrite_top_down(context, term, apply_schemas):
        return equation
    if errors:
        raise errors[0]
    raise TacticError(term, "no subterm is an instance of a side of {}", [fact.conclusion])


def _apply_schema(
    context: Context, term: Term, schema: Schema, *, is_reversed: bool
) -> Theorem | None:
    pattern = schema.conclusion.arguments[is_reversed]
    bindings = match_pattern(pattern, term, schema.variables, {})
    if bindings is None or len(values := schema.get_values(bindings)) < len(schema.variables):
        return None
    try:
        instance = schema.instantiate(values)
    except LogicError:  # the values disagree on a sort
        return None
    equation = instance.conclusion
    for _ in schema.conditions:
        equation = equation.arguments[1]
    if equation.arguments[is_reversed] is not term:
        return None
    for _ in schema.conditions:
        instance = apply_premises(instance, context.prove(get_left(instance)))
    return reverse_equation(instance) if is_reversed else instance
