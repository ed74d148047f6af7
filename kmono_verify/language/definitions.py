"""Definitions: measurements whose literal form is a formula, which a proof can unfold."""

import functools
import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, overload

from kmono_verify.errors import InputError
from kmono_verify.evaluation.budget import UnevaluableError
from kmono_verify.evaluation.compiler import compile_body
from kmono_verify.implementations import IMPLEMENTATIONS
from kmono_verify.language.conditions import build_type_conditions, conjoin_terms
from kmono_verify.language.connectives import to_condition
from kmono_verify.language.measurements import Measurement, Readings, holds_symbol
from kmono_verify.language.printing import describe
from kmono_verify.language.reflection import monitor_package_of, start_monitoring
from kmono_verify.language.symbols import to_term, wrap_term
from kmono_verify.language.tracing import SymbolicValueError, Trace, use_trace
from kmono_verify.language.values import MeasurementProxy, from_value, to_value
from kmono_verify.logic import definitions
from kmono_verify.logic.errors import LogicError, UndefinedError
from kmono_verify.logic.sorts import BOOL, Sort, build_function_sort, match_sort, substitute_sort
from kmono_verify.logic.terms import (
    Term,
    apply_function,
    build_call,
    build_variable,
    iterate_subterms,
)
from kmono_verify.notation.names import BinderNames
from kmono_verify.notation.terms import NOTATIONS

_RECURSION_LIMIT = 40_000

_being_traced: ContextVar[tuple[Definition[..., Any], ...]] = ContextVar("definitions", default=())
_recursive_results: ContextVar[dict[Any, Any] | None] = ContextVar("results", default=None)


class _ArgumentError(UndefinedError, InputError):
    """A caller's mistake at the prompt, and an undefined term in a statement."""


class Definition[**Parameters, Value](Measurement[Parameters, Value]):
    """The Python function runs once, on symbols. Values come from the formula that it gave."""

    def __init__(self, function: Callable[Parameters, Value], notation: str | None) -> None:
        super().__init__(function)
        monitor_package_of(function)
        self.notation = notation
        self.names: BinderNames = {}
        self.literal = self.evaluate_formula
        self._primitive: Callable[..., Any] | None = None

    def set_primitive(self, function: Callable[..., Any]) -> None:
        """For a definition of natural numbers: an operation of Python's own, such as a shift, which
        evaluation and rechecks alike use in place of the formula."""
        self.fast_form = self.literal = self._primitive = function

    def recheck_by(self, function: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
        """Decorate the literal code that rechecks use in place of a slow formula."""
        self.literal = function
        return function

    @functools.cached_property
    def _sorts(self) -> list[Sort]:
        """Of the parameters, and then of the result."""
        names = [*self.signature.parameters, "return"]
        if missing := [
            name for name in names if name not in self.types or self.types[name].is_optional
        ]:
            raise InputError(
                f"the definition {self.name} needs a type, without None, for {', '.join(missing)}"
            )
        return [self.types[name].sort for name in names]

    @property
    def _self_variable(self) -> Term:
        return build_variable("the definition", build_function_sort(*self._sorts))

    @functools.cached_property
    def logical(self) -> definitions.Definition:
        """The definition as the core sees it."""
        if self in _being_traced.get():
            raise InputError(f"the definition {self.name} recurses through another definition")
        parameters = tuple(
            map(build_variable, self.signature.parameters, self._sorts[:-1], strict=True)
        )
        start_monitoring()
        token = _being_traced.set((*_being_traced.get(), self))
        try:
            with use_trace(Trace(self.names)):
                logical = self._trace(parameters)
        except (SymbolicValueError, LogicError) as error:
            raise InputError(f"the definition {self.name} has no formula: {error}") from error
        finally:
            _being_traced.reset(token)
        if self.notation is not None:
            NOTATIONS[logical] = self.notation
        return logical

    def _trace(self, parameters: tuple[Term, ...]) -> definitions.Definition:
        result_sort = self._sorts[-1]
        result: Any = self._call(self.function, tuple(map(wrap_term, parameters)))
        body = to_condition(result).term if result_sort is BOOL else to_term(result, result_sort)
        if body.sort is not result_sort:
            raise LogicError(f"it returns a {body.sort}, and is declared to return a {result_sort}")
        conditions = [
            condition
            for each in parameters
            for condition in build_type_conditions(self.types[each.data], each)
        ]
        is_recursive = self._self_variable in body.variables
        return definitions.build_definition(
            self.name,
            parameters,
            body,
            conjoin_terms(conditions),
            self._trace_range(self.types["return"]),
            self._self_variable if is_recursive else None,
            self._find_measure(parameters, body) if is_recursive else None,
        )

    def _find_measure(self, parameters: Sequence[Term], body: Term) -> Term:
        """The integer parameter that every recursive call changes, and preferably lowers."""
        calls = []
        for term in iterate_subterms(body):
            arguments: list[Term] = []
            while term.operator == "apply":
                term, arguments = term.arguments[0], [term.arguments[1], *arguments]
            if term is self._self_variable and len(arguments) == len(parameters):
                calls.append(arguments)
        scores = {
            parameter: sum(call[index].operator in ("subtract", "floor") for call in calls)
            for index, parameter in enumerate(parameters)
            if self.types[parameter.data].kind == "integer"
            and all(call[index] is not parameter for call in calls)
        }
        if not scores:
            raise LogicError("each recursive call must lower one and the same natural number")
        return max(scores, key=scores.__getitem__)

    def _is_traced_at(self, arguments: tuple[Any, ...]) -> bool:
        """A measurement of a constant object, which may be large, is evaluated at once."""
        kinds = (self.types[name].kind for name in self.signature.parameters if name in self.types)
        return (
            holds_symbol(arguments)
            or {"record", "object"}.isdisjoint(kinds)
            or self in _being_traced.get()
        )

    def _build_call(self, arguments: tuple[Any, ...]) -> Term:
        terms = convert_arguments(arguments, self._sorts[:-1])
        if _being_traced.get()[-1:] == (self,):
            return apply_function(self._self_variable, *terms)
        # Equal definitions are one object in the core, and this one's fast form is the one meant.
        IMPLEMENTATIONS[self.logical] = self._implementation
        return build_call(self.logical, *terms)

    @functools.cached_property
    def _implementation(self) -> Callable[..., Any]:
        general, primitive = self._build_implementation(self.logical.signature), self._primitive
        if primitive is None:
            return general

        def evaluate(*values: Any) -> Any:
            for value in values:
                if type(value) is not int or value < 0:
                    return general(*values)
            return primitive(*values)

        return evaluate

    def _measure_proxy(self, proxy: MeasurementProxy, arguments: tuple[Any, ...]) -> Value:
        if self.kernel is None:  # its formula may read the member through others that have one
            return self.evaluate_formula(*arguments)
        return super()._measure_proxy(proxy, arguments)

    def _compute(self, arguments: tuple[Any, ...], readings: Readings | None) -> Value:
        for name, argument in zip(self.signature.parameters, arguments, strict=True):
            if name in self.types and (expected := self.types[name].find_violation(argument)):
                raise _ArgumentError(
                    f"{name} of {self.name} must be {expected}, and is {describe(argument)}"
                )
        if self._primitive is not None:
            return self._primitive(*map(int, arguments))  # type: ignore[no-any-return]
        return super()._compute(arguments, readings)

    def _reject_result(self, value: Any, expected: str) -> None:
        raise UndefinedError(f"{self.name} gave {describe(value)}, not {expected}")

    def _call(self, function: Callable[..., Value], arguments: tuple[Any, ...]) -> Value:
        return (
            function(*arguments) if function is self.literal else super()._call(function, arguments)
        )

    def evaluate_formula(self, *arguments: Any) -> Value:
        values = tuple(map(to_value, arguments, self._sorts[:-1], strict=True))
        if self.logical.self_variable is None:
            return from_value(compile_body(self.logical)(*values), self._sorts[-1])  # type: ignore[no-any-return]
        IMPLEMENTATIONS[self.logical] = self._implementation
        return from_value(self._evaluate_recursively(values), self._sorts[-1])  # type: ignore[no-any-return]

    def _evaluate_recursively(self, values: tuple[Any, ...]) -> Any:
        """Within one outermost call, each result is computed once."""
        if (results := _recursive_results.get()) is not None:
            if (key := (self, values)) not in results:
                results[key] = compile_body(self.logical)(*values)
            return results[key]
        limit, token = sys.getrecursionlimit(), _recursive_results.set({})
        sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
        try:
            return self._evaluate_recursively(values)
        except RecursionError:
            raise UnevaluableError(f"{self.name} recurses too deeply") from None
        finally:
            sys.setrecursionlimit(limit)
            _recursive_results.reset(token)


def convert_arguments(arguments: Sequence[Any], sorts: Sequence[Sort]) -> list[Term]:
    """Terms for parameters whose sorts may hold variables. Lambdas go last, once the other
    arguments have shown what those variables stand for."""
    bindings: dict[Sort, Sort] = {}
    terms: dict[int, Term] = {}
    for index in sorted(
        range(len(sorts)),
        key=lambda index: (sorts[index].kind == "function", not holds_symbol(arguments[index])),
    ):
        terms[index] = to_term(arguments[index], substitute_sort(sorts[index], bindings))
        match_sort(sorts[index], terms[index].sort, bindings)
    return [terms[index] for index in range(len(sorts))]


@overload
def definition[**Parameters, Value](
    function: Callable[Parameters, Value], /
) -> Definition[Parameters, Value]: ...
@overload
def definition[**Parameters, Value](
    *, notation: str
) -> Callable[[Callable[Parameters, Value]], Definition[Parameters, Value]]: ...
def definition(function: Any = None, /, *, notation: str | None = None) -> Any:
    r"""Decorate a function that is written in the language of formulas, with a type for each
    parameter and for its result. It may recurse on a natural number.

    `notation` is TeX for a call, with #1, #2, ... for the arguments, such as r"\hat{#1}(#2)".

    >>> from kmono_verify import Natural, if_then_else
    >>> @definition
    ... def fibonacci(n: Natural) -> Natural:
    ...     return if_then_else(n <= 1, n, fibonacci(n - 1) + fibonacci(n - 2))
    >>> fibonacci(80)
    23416728348467685
    """
    if function is None:
        return functools.partial(Definition, notation=notation)
    return Definition(function, notation)
