"""Symbolic sets, maps, pairs, functions and objects, and the conversion of values to terms."""

import inspect
from annotationlib import Format, get_annotations
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, reduce
from types import BuiltinFunctionType, FunctionType
from typing import Any, ClassVar, cast

from kmono_verify.evaluation.sets import get_order_key, get_size
from kmono_verify.implementations import IMPLEMENTATIONS, RECORDS
from kmono_verify.language.annotations import OBJECT_CLASSES, RECORD_CLASSES, get_object_sort
from kmono_verify.language.expressions import (
    Expression,
    Formula,
    Real,
    is_bool,
    to_formula,
    to_number,
    unwrap_number,
    wrap_real_term,
)
from kmono_verify.language.printing import describe
from kmono_verify.language.tracing import create_bound_variable, get_trace, refuse
from kmono_verify.language.values import from_value
from kmono_verify.logic import numbers
from kmono_verify.logic.definitions import Symbol
from kmono_verify.logic.sorts import REAL, Sort
from kmono_verify.logic.terms import (
    Term,
    abstract_variable,
    build,
    build_call,
    build_empty,
    build_number,
    build_undefined,
)
from kmono_verify.notation.names import get_shape

_MAX_LITERAL_SIZE = 128

_is_repeating = ContextVar("is repeating", default=False)


class ComparableExpression(Expression):
    def __init__(self, term: Term) -> None:
        if _has_custom_equality(term.sort):
            refuse(f"a {term.sort} holds objects whose == may ignore what a measurement reads")
        super().__init__(term)

    def _compare(self, operator: str, other: object) -> Formula:
        if isinstance(other, list | range):
            refuse(f"a {type(other).__name__} equals no tuple or set in Python; convert it")
        return Formula(build(operator, self.term, to_term(other, self.term.sort)))

    def __eq__(self, other: object) -> Formula:  # type: ignore[override]
        return self._compare("==", other)

    def __ne__(self, other: object) -> Formula:  # type: ignore[override]
        return self._compare("!=", other)

    __hash__ = Expression.__hash__


@cache
def _has_custom_equality(sort: Sort) -> bool:
    """In the logic, equal values are interchangeable."""
    if (cls := OBJECT_CLASSES.get(sort)) is None or not isinstance(cls, type):
        return any(map(_has_custom_equality, sort.arguments))
    if is_dataclass(cls) and not all(each.compare for each in fields(cls)):
        return True
    return inspect.isfunction(cls.__eq__) and cls.__eq__.__code__.co_filename != "<string>"


class MapExpression(ComparableExpression):
    def __getitem__(self, key: object) -> Any:
        return wrap_term(build("lookup", self.term, to_term(key, self.term.sort.arguments[0])))


class PairExpression(ComparableExpression):
    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        return (wrap_term(build(part, self.term)) for part in ("first", "second"))

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]

    def __len__(self) -> int:  # type: ignore[override]
        return 2


class FunctionExpression(Expression):
    def __call__(self, *arguments: object) -> Any:
        term = self.term
        for argument in arguments:
            if term.sort.kind != "function":
                refuse(f"{self.format_text():.80} is given too many arguments")
            term = build("apply", term, to_term(argument, term.sort.arguments[0]))
        return wrap_term(term)


class ObjectExpression(Expression):
    """An arbitrary object. Each of its typed attributes is a measurement of it."""

    # Set by `measurements.py`, which needs this module: from a class and a name to a measurement.
    find_attribute: ClassVar[Callable[[Any, str], Callable[[Any], Any] | None]]

    def __init__(self, term: Term) -> None:
        cls = OBJECT_CLASSES.get(term.sort)
        for name in ("term", "is_symbolic", "format_text"):
            if hasattr(cls, name) or _is_annotated(cls, name):
                refuse(f"a symbol cannot stand for a {term.sort}, which has the attribute {name}")
        vars(self)["term"] = term

    def __setattr__(self, name: str, value: object) -> None:
        refuse(f"it assigns to .{name} of {self.format_text():.80}, which is immutable")

    def __getattr__(self, name: str) -> Any:
        attribute = (
            None
            if name == "term"
            else ObjectExpression.find_attribute(OBJECT_CLASSES[self.term.sort], name)
        )
        return super().__getattr__(name) if attribute is None else attribute(self)


def _is_annotated(cls: Any, name: str) -> bool:
    bases = getattr(cls, "__mro__", ())
    return any(name in get_annotations(each, format=Format.FORWARDREF) for each in bases)


def wrap_term(term: Term) -> Any:
    """The expression through which Python code reads a term."""
    if term.sort is REAL:
        return Real(term) if term.variables else wrap_real_term(term)
    for record in RECORD_CLASSES.values():
        if record.sort is term.sort:
            return record.proxy(term)
    classes = {
        "bool": Formula,
        "map": MapExpression,
        "pair": PairExpression,
        "function": FunctionExpression,
        "object": ObjectExpression,
    }
    return classes.get(term.sort.kind, ComparableExpression)(term)


def get_parameter_names(function: Callable[..., Any], count: int) -> Sequence[str]:
    """The names of a Python function's first parameters, or empty strings."""
    while inspect.isfunction(function) and hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    if inspect.isfunction(function) and function.__code__.co_argcount >= count:
        return function.__code__.co_varnames[:count]
    return [""] * count


def _trace_pure_call(get_term: Callable[[], Term]) -> Term:
    """One call stands for the calls at all members, so a second must give the same term.

    The binders within the second call run once, which keeps the cost quadratic in their depth.
    """
    term = get_term()
    if not _is_repeating.get():
        token = _is_repeating.set(True)
        try:
            if get_term() is not term:
                refuse("a function gives different results for one argument; it must have no state")
        finally:
            _is_repeating.reset(token)
    return term


def trace_function(
    function: Callable[..., Any], *sorts: Sort, convert: Callable[[Any], Term] | None = None
) -> Term:
    """The curried lambda that a Python function is, on arguments of these sorts."""
    labels = get_parameter_names(function, len(sorts))
    variables = [
        create_bound_variable(label or "x", sort) for label, sort in zip(labels, sorts, strict=True)
    ]
    term = _trace_pure_call(lambda: (convert or to_term)(function(*map(wrap_term, variables))))
    for label, variable in zip(reversed(labels), reversed(variables), strict=True):
        term = abstract_variable(variable, term)
        if label.strip("_") and (trace := get_trace()) is not None:
            trace.names.setdefault(get_shape(term), label)
    return term


def to_term(value: Any, sort: Sort | None = None) -> Term:
    """The term for a value. `sort`, which may hold sort variables, settles what the value leaves
    open, such as whether a tuple of two is a pair or a map."""
    kind = sort.kind if sort is not None else "variable"
    parts: Sequence[Sort | None] = sort.arguments if sort and sort.arguments else (None, None)
    if kind == "real" or (
        kind == "variable" and not is_bool(value) and isinstance(value, int | Fraction | float)
    ):
        return numbers.to_term(unwrap_number(to_number(value)))
    if isinstance(value, Expression):
        return value.term
    if kind == "bool" or (is_bool(value) and kind != "object"):
        return to_formula(value).term
    if sort is not None and kind == "function" and callable(value):
        return _quote_function(value, sort)
    if record := RECORD_CLASSES.get(type(value)):
        return _quote_record(value, record.sort)
    if kind != "object":
        if isinstance(value, Set | range):
            return _quote_set(frozenset(value) if isinstance(value, range) else value, parts[0])
        if isinstance(value, tuple | list) and len(value) == 2 and kind != "map":
            return build("pair", *map(to_term, value, parts, strict=True))
        if isinstance(value, tuple | list | Mapping):
            return _quote_map(value, parts[0], parts[1])
    return _quote_object(value, sort if kind == "object" else None)


def _quote_function(function: Callable[..., Any], sort: Sort) -> Term:
    parameter_sorts = []
    while sort.kind == "function":
        parameter_sort, sort = sort.arguments
        parameter_sorts.append(parameter_sort)
    return trace_function(function, *parameter_sorts, convert=lambda result: to_term(result, sort))


def _quote_record(value: Any, sort: Sort) -> Term:
    first, *others = RECORDS[sort].fields
    head, tail = sort.arguments
    rest = _quote_record(value, tail) if others[1:] else to_term(getattr(value, others[0]), tail)
    return build("pair", to_term(getattr(value, first), head), rest)


def _require_literal_size(size: int) -> None:
    if size > _MAX_LITERAL_SIZE:
        refuse(
            f"a formula lists at most {_MAX_LITERAL_SIZE} members of a constant, not "
            f"{describe(size)}"
        )


def _quote_set(members: Set[Any], member_sort: Sort | None) -> Term:
    _require_literal_size(get_size(members))
    return build_set_term(
        [to_term(each, member_sort) for each in sorted(members, key=get_order_key)], member_sort
    )


def build_set_term(members: Sequence[Term], member_sort: Sort | None = None) -> Term:
    empty = build_empty(members[0].sort if members else member_sort or REAL)
    return reduce(lambda rest, member: build("insert", member, rest), reversed(members), empty)


def _quote_map(table: Any, key_sort: Sort | None, value_sort: Sort | None) -> Term:
    _require_literal_size(len(table))
    if isinstance(table, Mapping):
        keys: Sequence[Any] = sorted(table, key=get_order_key)
        domain = _quote_set(frozenset(keys), key_sort)
    else:
        keys = range(len(table))
        domain = build("interval", build_number(0), build_number(len(table) - 1))
    variable = create_bound_variable("i", domain.sort.arguments[0])
    body = to_term(table[keys[-1]], value_sort) if keys else build_undefined(value_sort or REAL)
    for key in reversed(keys[:-1]):
        test = build("==", variable, to_term(key, variable.sort))
        body = build("if", test, to_term(table[key], body.sort), body)
    return build("tabulate", domain, abstract_variable(variable, body))


def _quote_object(value: Any, sort: Sort | None) -> Term:
    """An uninterpreted constant, or an uninterpreted constructor of symbolic parts."""
    sort = sort or get_object_sort(type(value))
    if (key := _build_immutable_key(value)) is not None:
        return build_call(_get_constant(key, sort, value))
    if type(value) is tuple or _is_frozen_dataclass(value):
        arguments = [to_term(each) for each in _get_parts(value)]
        signature = (*(each.sort for each in arguments), sort)
        return build_call(_get_constructor(cast(Any, type(value)), signature), *arguments)
    refuse(
        f"a {type(value).__name__} may change, so a formula cannot hold it; use a tuple or a "
        "frozen dataclass"
    )


def _is_frozen_dataclass(value: Any) -> bool:
    return is_dataclass(value) and not isinstance(value, type) and value.__dataclass_params__.frozen  # type: ignore[attr-defined]


def _get_parts(value: Any) -> Sequence[Any]:
    return (
        value
        if type(value) is tuple
        else [getattr(value, each.name) for each in fields(value) if each.init]
    )


def _build_immutable_key(value: Any) -> Any:
    """A key that two values share only if no code can tell them apart; None if one may change."""
    if isinstance(value, Expression):
        return None
    if value is None or isinstance(
        value, int | Fraction | str | bytes | Enum | type | BuiltinFunctionType
    ):
        return type(value), value
    if isinstance(value, FunctionType):  # its closure or its defaults may hold a symbol
        return None if value.__closure__ or value.__defaults__ or value.__kwdefaults__ else value
    if type(value) in (tuple, frozenset) or _is_frozen_dataclass(value):
        keys = [
            _build_immutable_key(each)
            for each in (value if type(value) is frozenset else _get_parts(value))
        ]
        return (
            None
            if None in keys
            else (type(value), (frozenset if type(value) is frozenset else tuple)(keys))
        )
    return None


_constants: dict[tuple[Any, Sort], Symbol] = {}


def _get_constant(key: Any, sort: Sort, value: Any) -> Symbol:
    if (key, sort) not in _constants:
        symbol = _constants[key, sort] = Symbol(describe(value)[:40], (sort,))
        IMPLEMENTATIONS[symbol] = lambda: value
    return _constants[key, sort]


@cache
def _get_constructor(cls: type, signature: tuple[Sort, ...]) -> Symbol:
    symbol = Symbol(cls.__name__, signature)
    IMPLEMENTATIONS[symbol] = lambda *values: (
        tuple(map(from_value, values)) if cls is tuple else cls(*map(from_value, values))
    )
    return symbol
