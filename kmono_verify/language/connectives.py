"""Connectives. In a formula they short-circuit from left to right.

Python evaluates arguments first, so in a statement that is opaque Python, pass a part that may be
undefined as a lambda with no parameter.
"""

import inspect
from collections.abc import Iterable
from typing import Any

from kmono_verify.language.expressions import Expression, Fact, Formula, is_bool
from kmono_verify.language.reason_terms import convert_callback
from kmono_verify.language.statements import Condition, checks, is_true
from kmono_verify.language.symbols import to_term, wrap_term
from kmono_verify.language.tracing import get_trace, refuse
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import build
from kmono_verify.tactics.reasons import Fix


def to_condition(condition: Condition) -> Formula:
    """A relation, a bool, or a list or lambda of them, as one formula."""
    if get_trace() is None:
        failed = next((check for check in checks(condition) if not check), None)
        return Fact(True) if failed is None else failed  # type: ignore[return-value]
    parts = list_formulas(condition)
    if len(parts) == 1:
        return parts[0]
    conjunction = Formula(build("and", *(part.term for part in parts)))
    return conjunction.because(parts) if any(part.by for part in parts) else conjunction


def list_formulas(condition: Condition) -> list[Formula]:
    """The checks of a traced condition. A sampled bound among them is refused."""
    return [
        each if isinstance(each, Formula) else refuse("a probability() is sampled by Python code")
        for each in checks(condition)
    ]


def all_of(*conditions: Condition) -> Formula:
    return to_condition(conditions)  # type: ignore[arg-type]


def any_of(*conditions: Condition) -> Formula:
    match conditions:
        case [Iterable() as only] if not isinstance(only, Expression):
            raise TypeError(
                "a list or a generator is the conjunction of its items; write any_of(*conditions)"
            )
    if get_trace() is None:
        return Fact(any(map(is_true, conditions)))
    return Formula(build("or", *(to_condition(each).term for each in conditions)))


def logical_not(condition: Condition) -> Formula:
    if get_trace() is None:
        return Fact(not is_true(condition))
    return Formula(build("not", to_condition(condition).term))


def implies(premise: Condition, conclusion: Condition) -> Formula:
    """The reasons of `conclusion` may use `premise`."""
    if get_trace() is None:
        return to_condition(conclusion) if is_true(premise) else Fact(True)
    antecedent, consequent = to_condition(premise), to_condition(conclusion)
    implication = Formula(build("implies", antecedent.term, consequent.term))
    return (
        implication.because(Fix((), convert_callback(lambda: consequent.by)))
        if consequent.by
        else implication
    )


def iff(left: Condition, right: Condition) -> Formula:
    return to_condition(left) == to_condition(right)


def if_then_else(condition: Condition, then: Any, otherwise: Any) -> Any:
    """Of two numbers, formulas, sets, maps or pairs."""
    if get_trace() is None:
        return _force(then if is_true(condition) else otherwise)
    test, branches = to_condition(condition), [_force(then), _force(otherwise)]
    if any(each is None for each in branches):
        refuse("a branch of if_then_else is None, which a formula cannot hold")
    sorts = [each.term.sort for each in branches if isinstance(each, Expression)]
    if any(isinstance(each, int) and not is_bool(each) for each in branches) or REAL in sorts:
        sorts = [REAL]
    return wrap_term(
        build("if", test.term, *(to_term(each, next(iter(sorts), None)) for each in branches))
    )


def _force(value: Any) -> Any:
    return value() if inspect.isfunction(value) and not value.__code__.co_argcount else value
