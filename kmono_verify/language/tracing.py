"""The state of a run of Python code on symbols."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NoReturn

from kmono_verify.logic.sorts import Sort
from kmono_verify.logic.terms import Term, build_variable
from kmono_verify.notation.names import BinderNames


class SymbolicValueError(TypeError):
    """Python code needed the value of a symbol, so it has no formula."""


@dataclass
class Trace:
    names: BinderNames = field(default_factory=dict)
    refusal: str | None = None  # kept here too, since the traced code may catch the exception
    cited_claims: list[Any] = field(default_factory=list)
    uses_floats: bool = False


_current_trace: ContextVar[Trace | None] = ContextVar("trace", default=None)
_variable_counter = count()


def get_trace() -> Trace | None:
    return _current_trace.get()


@contextmanager
def use_trace(trace: Trace | None) -> Iterator[None]:
    """Run the block under `trace`, or on values if that is None.

    Raises `SymbolicValueError` if the block was refused anything. The trace can be used again.
    """
    token = _current_trace.set(trace)
    earlier_refusal = trace.refusal if trace else None
    if trace is not None:
        trace.refusal = None
    try:
        yield
        if trace is not None and trace.refusal is not None:
            raise SymbolicValueError(trace.refusal)
    finally:
        if trace is not None:
            trace.refusal = earlier_refusal
        _current_trace.reset(token)


def record_refusal(reason: str) -> None:
    if (trace := get_trace()) is not None:
        trace.refusal = trace.refusal or reason


def refuse(reason: str, *, is_float: bool = False) -> NoReturn:
    record_refusal(reason)
    if is_float and (trace := get_trace()) is not None:
        trace.uses_floats = True
    raise SymbolicValueError(reason)


def create_bound_variable(name: str, sort: Sort) -> Term:
    """A variable that no other binder shares, so that one that escapes is never captured."""
    return build_variable(f"{name}#{next(_variable_counter)}", sort)
