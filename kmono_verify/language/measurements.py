"""Measurements: how a statement reads its objects, by fast code, by literal code or in a sweep.

In a formula a measurement is an uninterpreted function, of which a proof may assume its declared
range. That range is checked at every evaluation.
"""

import functools
import inspect
from annotationlib import Format
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any, cast, get_type_hints

from kmono_verify.errors import TooLargeError
from kmono_verify.implementations import IMPLEMENTATIONS
from kmono_verify.language.annotations import Type, parse_annotation
from kmono_verify.language.conditions import build_type_conditions, conjoin_terms
from kmono_verify.language.expressions import Expression, wrap_number
from kmono_verify.language.integers import ExactInt
from kmono_verify.language.printing import describe
from kmono_verify.language.reflection import references_symbol
from kmono_verify.language.symbols import ObjectExpression, to_term, trace_function, wrap_term
from kmono_verify.language.tracing import get_trace, refuse, use_trace
from kmono_verify.language.values import MeasurementProxy, from_value, to_value
from kmono_verify.logic.definitions import Symbol
from kmono_verify.logic.sorts import Sort
from kmono_verify.logic.terms import TRUE, Term, build, build_call


class LiteralSizeError(TooLargeError):
    """An argument is too large for a literal definition, and a recheck may use the fast form."""


class Readings(list[str]):
    """The values that measurements returned, as text."""

    def __init__(self) -> None:
        self.fast_forms: dict[str, str] = {}  # by measurement, why its literal form was not used


_readings: ContextVar[Readings | None] = ContextVar("readings", default=None)


@contextmanager
def literally() -> Iterator[Readings]:
    """Use the literal definitions within the block, and list what they gave."""
    readings = Readings()
    token = _readings.set(readings)
    try:
        yield readings
    finally:
        _readings.reset(token)


_results: ContextVar[dict[Any, Any] | None] = ContextVar("results", default=None)


@contextmanager
def reuse_results(is_enabled: bool = True) -> Iterator[None]:
    """Within the block, each measurement is computed once for equal arguments."""
    token = _results.set({} if is_enabled else None)
    try:
        yield
    finally:
        _results.reset(token)


class Measurement[**Parameters, Value]:
    """A quantity with a literal definition, and perhaps a fast one and a batch kernel."""

    def __init__(self, literal: Callable[Parameters, Value]) -> None:
        functools.update_wrapper(self, literal)
        self.name = literal.__name__
        self.function = literal
        self.literal: Callable[..., Value] = literal
        self.fast_form: Callable[..., Value] | None = None
        self.kernel: Callable[..., Any] | None = None
        self.symmetries: frozenset[str] = frozenset()
        self.signature = inspect.signature(literal, annotation_format=Format.FORWARDREF)
        self._symbols: dict[tuple[Sort, ...], Symbol] = {}

    @property
    def quickest(self) -> Callable[..., Value]:
        return self.fast_form or self.literal

    def fast(self, function: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
        """Decorate the implementation that searches use."""
        self.fast_form = function
        return function

    def batch(self, *symmetries: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
        """Decorate a kernel that takes a `Batch` in place of the first argument.

        It returns an integer, or a row of them, for each member; members with equal rows must
        measure the same. Name the `symmetries` that leave the measurement unchanged.
        """

        def register(kernel: Callable[..., Any]) -> Callable[..., Any]:
            self.kernel, self.symmetries = kernel, frozenset(symmetries)
            return kernel

        return register

    @functools.cached_property
    def types(self) -> dict[str, Type]:
        """The declared type of each parameter that has one, and of "return"."""
        written = inspect.get_annotations(self.function, eval_str=True)
        return {name: parse_annotation(annotation) for name, annotation in written.items()}

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Value:
        arguments: tuple[Any, ...] = args
        if len(args) != len(self.signature.parameters) or kwargs:
            bound = self.signature.bind(*args, **kwargs)
            bound.apply_defaults()
            arguments = tuple(bound.arguments.values())
        if get_trace() is None:
            return self.evaluate(arguments)
        if references_symbol(self.function):
            refuse(f"{self.name} reads a symbol from its closure; pass it as an argument")
        if self._is_traced_at(arguments) or references_symbol(arguments):
            return wrap_term(self._build_call(arguments))  # type: ignore[no-any-return]
        with use_trace(None), reuse_results(False), literally():  # a proof rests on this value
            return self.evaluate(arguments)

    def evaluate(self, arguments: tuple[Any, ...]) -> Value:
        for argument in arguments:
            if isinstance(argument, MeasurementProxy):
                return self._measure_proxy(argument, arguments)
        if (results := _results.get()) is None:
            return self._evaluate_checked(arguments)
        try:
            is_known = (key := (self, arguments)) in results
        except TypeError:  # an argument is not hashable
            return self._evaluate_checked(arguments)
        if not is_known:
            with reuse_results(False):
                results[key] = self._evaluate_checked(arguments)
        return results[key]  # type: ignore[no-any-return]

    def _evaluate_checked(self, arguments: tuple[Any, ...]) -> Value:
        readings = _readings.get()
        value = self._compute(arguments, readings)
        if (result_type := self.types.get("return")) is not None:
            if result_type.kind in ("integer", "real") and isinstance(value, Integral):
                value = cast(Value, ExactInt(value))
            if expected := result_type.find_violation(value):
                self._reject_result(value, expected)
        if readings is not None:
            self._record_reading(readings, arguments, value)
        return value

    def _measure_proxy(self, proxy: MeasurementProxy, arguments: tuple[Any, ...]) -> Value:
        return proxy.measure(self, arguments)  # type: ignore[no-any-return]

    def _compute(self, arguments: tuple[Any, ...], readings: Readings | None) -> Value:
        if self.fast_form is None:
            return self._call(self.literal, arguments)
        if readings is not None:
            try:
                return self._call(self.literal, arguments)
            except LiteralSizeError as error:
                readings.fast_forms[self.name] = str(error)
        return self._call(self.fast_form, arguments)

    @functools.cached_property
    def _is_positional(self) -> bool:
        return all(
            each.kind <= each.POSITIONAL_OR_KEYWORD for each in self.signature.parameters.values()
        )

    def _call(self, function: Callable[..., Value], arguments: tuple[Any, ...]) -> Value:
        if self._is_positional:
            return function(*arguments)
        values = dict(zip(self.signature.parameters, arguments, strict=True))
        bound = inspect.BoundArguments(self.signature, values)
        return function(*bound.args, **bound.kwargs)

    def _reject_result(self, value: Any, expected: str) -> None:
        raise ValueError(f"{self.name} gave {describe(value)}, not {expected}")

    def _record_reading(self, readings: Readings, arguments: Sequence[Any], value: Any) -> None:
        shown = (
            describe(argument) if len(describe(argument)) <= 12 else name
            for name, argument in zip(self.signature.parameters, arguments, strict=True)
        )
        reading = f"{self.name}({', '.join(shown)}) = {describe(value)}"
        if reading not in readings[-50:]:
            readings.append(reading)

    def _is_traced_at(self, arguments: tuple[Any, ...]) -> bool:
        return holds_symbol(arguments)

    def _build_call(self, arguments: tuple[Any, ...]) -> Term:
        parameter_types = [self.types.get(name) for name in self.signature.parameters]
        terms = [
            to_term(argument, None if each is None or each.is_optional else each.sort)
            for argument, each in zip(arguments, parameter_types, strict=True)
        ]
        sorts = tuple(term.sort for term in terms)
        if sorts not in self._symbols:
            self._symbols[sorts] = self._create_symbol(sorts)
        call = build_call(self._symbols[sorts], *terms)
        conditions = [  # the declared range says nothing of a number outside its parameter's type
            condition
            for each, term in zip(parameter_types, terms, strict=True)
            if call.data.range and each and each.restrictions and each.kind in ("integer", "real")
            for condition in build_type_conditions(each, term)
        ]
        return build("require", conjoin_terms(conditions), call) if conditions else call

    def _create_symbol(self, sorts: tuple[Sort, ...]) -> Symbol:
        if (result_type := self.types.get("return")) is None:
            refuse(f"{self.name} needs a return annotation, as its result may be of any type")
        if result_type.is_optional:
            refuse(f"{self.name} may return None, which a formula cannot hold")
        declared_range = self._trace_range(result_type)
        is_trivial = declared_range.arguments[0] is TRUE
        symbol = Symbol(
            self.name, (*sorts, result_type.sort), None if is_trivial else declared_range
        )
        IMPLEMENTATIONS[symbol] = self._build_implementation(symbol.signature)
        return symbol

    @staticmethod
    def _trace_range(result_type: Type) -> Term:
        return trace_function(
            lambda result: conjoin_terms(build_type_conditions(result_type, result.term)),
            result_type.sort,
            convert=lambda term: term,
        )

    def _build_implementation(self, signature: tuple[Sort, ...]) -> Callable[..., Any]:
        """The evaluator keeps no Python type of a number, so each gets the one that is declared."""
        *sorts, result_sort = signature
        bases = [getattr(self.types.get(name), "base", None) for name in self.signature.parameters]

        def convert(value: Any, sort: Sort, base: Any) -> Any:
            if sort.kind != "real" or isinstance(value, Term):
                return from_value(value, sort)
            if base is int and value.denominator == 1:
                return int(value)
            return Fraction(value) if base is Fraction else wrap_number(value)

        def evaluate(*values: Any) -> Any:
            arguments = tuple(map(convert, values, sorts, bases, strict=True))
            return to_value(self.evaluate(arguments), result_sort)

        return evaluate


def holds_symbol(value: Any) -> bool:
    if isinstance(value, Expression):
        return value.is_symbolic
    if isinstance(value, tuple | list):
        return not {int, Fraction}.issuperset(map(type, value)) and any(map(holds_symbol, value))
    if isinstance(value, dict):
        return holds_symbol(list(value.values()))
    if is_dataclass(value) and not isinstance(value, type):
        return holds_symbol([getattr(value, each.name) for each in fields(value)])
    return inspect.isfunction(value) and bool(value.__closure__ or value.__defaults__)


def measurement[**Parameters, Value](
    literal: Callable[Parameters, Value],
) -> Measurement[Parameters, Value]:
    """Decorate the literal definition of a quantity. Rechecking uses it wherever it can."""
    return Measurement(literal)


@functools.cache
def _find_attribute(cls: Any, name: str) -> Measurement[..., Any] | None:
    if name.startswith("_") or not isinstance(cls, type):
        return None
    member = getattr(cls, name, None)
    getter = getattr(member, "fget", None) or getattr(member, "func", None)
    annotation = get_type_hints(getter or cls, include_extras=True).get(
        "return" if getter else name
    )
    if annotation is None:
        return None

    def read_attribute(instance: Any) -> Any:
        return getattr(instance, name)

    read_attribute.__name__ = name
    read_attribute.__annotations__ = {"instance": cls, "return": annotation}
    return Measurement(read_attribute)


ObjectExpression.find_attribute = _find_attribute
