"""Evaluates a formula on a whole box of real parameters at once, in ball arithmetic."""

from collections.abc import Mapping
from functools import cache

from kmono_verify.evaluation.compiler import evaluate_term
from kmono_verify.logic.definitions import Definition
from kmono_verify.logic.errors import UndecidableError
from kmono_verify.logic.numbers import COMPARISONS, Rational, holds_on_box, to_term
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build, replace_arguments, substitute

_OPPOSITES = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


def inline_definitions(formula: Term) -> Term:
    """Leave only arithmetic on the variables, where definitions and constants allow that.

    Raises a `LookupError` with the name of a call that cannot be unfolded.
    """

    @cache
    def visit(term: Term) -> Term:
        if not term.variables and term.sort is REAL:
            try:
                return to_term(evaluate_term(term))
            except UndecidableError:
                return term
        if not term.variables or term.operator in ("variable", "lambda"):
            return term
        if term.operator != "call":
            return replace_arguments(term, map(visit, term.arguments))
        if not isinstance(term.data, Definition) or term.data.self_variable is not None:
            raise LookupError(term.data.name)
        arguments = dict(zip(term.data.parameters, term.arguments, strict=True))
        return visit(substitute(term.data.body, arguments))

    return visit(formula)


def decide_on_box(formula: Term, box: Mapping[Term, tuple[Rational, Rational]]) -> bool | None:
    """The formula's truth value if it is the same on the whole box, and balls show that."""
    if not formula.variables:
        return bool(evaluate_term(formula))
    match formula.operator, formula.arguments:
        case "not", (inner,):
            return None if (truth := decide_on_box(inner, box)) is None else not truth
        case "implies", (premise, conclusion):
            return decide_on_box(build("or", build("not", premise), conclusion), box)
        case "and" | "or", parts:
            decisive, is_open = formula.operator == "or", False
            for part in parts:
                if (truth := decide_on_box(part, box)) is decisive:
                    return decisive
                is_open |= truth is None
            return None if is_open else not decisive
        case operator, (left, right) if operator in COMPARISONS and left.sort is REAL:
            if holds_on_box(formula, box):
                return True
            return False if holds_on_box(build(_OPPOSITES[operator], left, right), box) else None
    return None
