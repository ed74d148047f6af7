"""The formula of a claim: what its statement gives when it runs on symbols."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kmono_verify.language.annotations import Type
from kmono_verify.language.conditions import build_type_conditions
from kmono_verify.language.connectives import list_formulas, to_condition
from kmono_verify.language.expressions import Formula
from kmono_verify.language.reflection import start_monitoring
from kmono_verify.language.statements import Condition, Implication
from kmono_verify.language.symbols import wrap_term
from kmono_verify.language.tracing import SymbolicValueError, Trace, refuse, use_trace
from kmono_verify.logic.definitions import Symbol
from kmono_verify.logic.sorts import BOOL
from kmono_verify.logic.terms import (
    FALSE,
    TRUE,
    Term,
    abstract_variable,
    build,
    build_call,
    build_variable,
)
from kmono_verify.notation.names import get_shape
from kmono_verify.notation.terms import format_tex, format_text

type Stated = Callable[..., Implication]


@dataclass(frozen=True)
class OpaqueStatement:
    """A statement that is Python code alone. It gets finite evidence, and no proof."""

    reason: str
    uses_floats: bool = False


@dataclass(frozen=True)
class StatementFormula:
    """∀ variables. and(types and premises) → and(conclusions).

    `trivial` and `labels` are no part of it, and are None where they are opaque Python.
    """

    variables: Mapping[str, Term]
    type_conditions: Mapping[str, list[Term]]
    premises: Mapping[str, Term]
    conclusions: list[Formula]
    trivial: Term | None
    labels: Mapping[str, Term | None]
    trace: Trace
    is_evaluable: bool  # if not, a part of it stands for Python code, which must run in its place

    @property
    def named_premises(self) -> list[tuple[str, Term]]:
        types = [
            (f"the type of {name}", each)
            for name, terms in self.type_conditions.items()
            for each in terms
        ]
        return types + [(f"the premise {name}", each) for name, each in self.premises.items()]

    @cached_property
    def term(self) -> Term:
        premises = build("and", *(each for _, each in self.named_premises))
        term = build("implies", premises, build("and", *(each.term for each in self.conclusions)))
        for name, variable in reversed(list(self.variables.items())):
            function = abstract_variable(variable, term)
            self.trace.names[get_shape(function)] = name
            term = build("forall", function)
        return term

    @property
    def is_constant(self) -> bool:
        """Whether Python alone decided the conclusion, so that the formula says nothing."""
        return all(each.term in (TRUE, FALSE) for each in self.conclusions)

    def build_symbols(self) -> dict[str, Any]:
        return {name: wrap_term(variable) for name, variable in self.variables.items()}

    def format_tex(self) -> str:
        return format_tex(self.term, self.trace.names)

    def format_text(self, term: Term | None = None) -> str:
        return format_text(term or self.term, self.trace.names)


def trace_statement(
    types: Mapping[str, Type], statement: Stated, fixed: Mapping[str, Any] = frozendict()
) -> StatementFormula | OpaqueStatement:
    """Run the statement on a symbol for each argument that has no `fixed` value."""
    start_monitoring()
    trace = Trace()
    try:
        with use_trace(trace):
            return _trace(
                {n: each for n, each in types.items() if n not in fixed}, statement, fixed, trace
            )
    except SymbolicValueError as error:
        return OpaqueStatement(str(error), trace.uses_floats)
    except Exception as error:  # if the statement is at fault, it raises on values too
        return OpaqueStatement(f"{type(error).__name__}: {error}", trace.uses_floats)


def _trace(
    types: Mapping[str, Type], statement: Stated, fixed: Mapping[str, Any], trace: Trace
) -> StatementFormula:
    if optional := [name for name, each in types.items() if each.is_optional]:
        refuse(f"the type of {optional[0]} admits None, which a formula cannot hold")
    variables = {name: build_variable(name, each.sort) for name, each in types.items()}
    stated = statement(**fixed, **{name: wrap_term(each) for name, each in variables.items()})
    conclusions = list_formulas(stated.conclusion)
    traced = {name: _trace_condition(each, trace) for name, each in stated.premises.items()}
    sorts = tuple(each.sort for each in variables.values())
    premises = {  # a premise in opaque Python is a predicate of which a proof knows nothing
        name: term or build_call(Symbol(name, (*sorts, BOOL)), *variables.values())
        for name, term in traced.items()
    }
    formula = StatementFormula(
        variables,
        {name: build_type_conditions(types[name], each) for name, each in variables.items()},
        premises,
        conclusions,
        _trace_condition(stated.trivial, trace),
        {name: _trace_condition(each, trace) for name, each in stated.labels.items()},
        trace,
        all(traced.values()),
    )
    if formula.term.variables:
        refuse("a bound variable is used outside its binder")
    return formula


def _trace_condition(condition: Condition, trace: Trace) -> Term | None:
    try:
        with use_trace(trace):
            return to_condition(condition).term
    except Exception:
        return None
