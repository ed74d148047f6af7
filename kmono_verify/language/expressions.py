"""Terms as Python objects, with Python's operators: numbers and formulas.

An expression with no symbol has a value, such as √2 or 1 < √2. One with a symbol refuses every
question that has no single answer, so that traced code cannot act on a guess.
"""

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from numbers import Integral
from numbers import Number as AnyNumber
from typing import Any, NoReturn, Self

lazy from flint import ctx

from kmono_verify.evaluation.comparison import compare, compute_exactly
from kmono_verify.language.integers import ExactInt
from kmono_verify.language.tracing import get_trace, record_refusal, refuse
from kmono_verify.logic import numbers
from kmono_verify.logic.errors import UndecidableError
from kmono_verify.logic.terms import (
    ARITHMETIC_SIGNATURES,
    FALSE,
    TRUE,
    Term,
    build,
    build_number,
    iterate_subterms,
    replace_arguments,
)
from kmono_verify.notation.numbers import describe_number
from kmono_verify.notation.styles import TEMPLATES
from kmono_verify.notation.terms import format_text

_STRICT_OPERATORS = {"<=": "<", ">=": ">"}


def _build_refusal(usage: str, advice: str, *, is_float: bool = False) -> Callable[..., NoReturn]:
    def refuse_usage(self: Expression, *_: object) -> NoReturn:
        refuse(
            f"{usage} {self.format_text():.80}, which has no single value; {advice}",
            is_float=is_float,
        )

    return refuse_usage


_BRANCH_ADVICE = "write if_then_else, all_of, any_of, logical_not, minimum or maximum"
_LOOP_ADVICE = "write sum_over, for_all or another binder"
_MEASUREMENT_ADVICE = "read it through a @definition or a @measurement"


class Expression:
    term: Term
    is_symbolic = True
    __array_ufunc__ = None  # so that numpy's numbers defer to the reflected operators

    def __init__(self, term: Term) -> None:
        self.term = term

    def format_text(self) -> str:
        trace = get_trace()
        return format_text(self.term, trace.names if trace else None)

    def __repr__(self) -> str:
        if self.is_symbolic:
            record_refusal(f"it turns {self.format_text():.80} into text; {_MEASUREMENT_ADVICE}")
        return self.format_text()

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__") and name != "term" and self.is_symbolic:
            record_refusal(f"it reads .{name} of {self.format_text():.80}; {_MEASUREMENT_ADVICE}")
        raise AttributeError(f"a {type(self).__name__} has no attribute {name!r}")

    def __bool__(self) -> bool:
        refuse(
            f"it branches on {self.format_text():.80}, which has no single value; {_BRANCH_ADVICE}"
        )

    __len__ = _build_refusal("it takes the length of", "write size_of")
    __iter__ = __contains__ = _build_refusal("it loops over", _LOOP_ADVICE)
    __index__ = __int__ = __round__ = _build_refusal("it needs an int for", _LOOP_ADVICE)
    __float__ = _build_refusal("it needs a float for", "write sqrt, exp or log", is_float=True)
    __hash__: Any = _build_refusal("it hashes", _MEASUREMENT_ADVICE)
    __eq__ = __ne__ = _build_refusal("it compares", _MEASUREMENT_ADVICE)


def _build_operator(name: str) -> tuple[Callable[[Any, Any], Number], Callable[[Any, Any], Number]]:
    return (
        lambda self, other: apply_operator(name, self, other),
        lambda self, other: apply_operator(name, other, self),
    )


def _build_comparison(operator: str) -> Callable[[Any, Any], Relation]:
    return lambda self, other: Relation(self, operator, to_number(other))


class _Arithmetic(Expression):
    """A formula counts as 0 or 1, as a bool does."""

    __add__, __radd__ = _build_operator("add")
    __sub__, __rsub__ = _build_operator("subtract")
    __mul__, __rmul__ = _build_operator("multiply")
    __truediv__, __rtruediv__ = _build_operator("divide")
    __pow__, __rpow__ = _build_operator("power")

    def __neg__(self) -> Real:
        return apply_operator("negate", self)  # type: ignore[return-value]


class Real(_Arithmetic):
    """A number that is irrational, too long to write out, or symbolic."""

    def __init__(self, term: Term, *, is_symbolic: bool = True) -> None:
        self.term, self.is_symbolic = term, is_symbolic

    __lt__, __le__ = _build_comparison("<"), _build_comparison("<=")
    __gt__, __ge__ = _build_comparison(">"), _build_comparison(">=")
    __eq__, __ne__ = _build_comparison("=="), _build_comparison("!=")  # type: ignore[assignment]
    __hash__ = Expression.__hash__

    def __abs__(self) -> Real:
        return apply_operator("abs", self)  # type: ignore[return-value]

    def __floor__(self) -> Any:
        return apply_operator("floor", self)

    def __ceil__(self) -> Any:
        return apply_operator("ceil", self)

    def __floordiv__(self, other: Number) -> Any:
        return apply_operator("floor", self / other)

    def __rfloordiv__(self, other: Number) -> Any:
        return apply_operator("floor", other / self)

    def __mod__(self, other: Number) -> Any:
        return self - other * (self // other)

    def __rmod__(self, other: Number) -> Any:
        return other - self * (other // self)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __float__(self) -> float:  # type: ignore[override]
        if self.is_symbolic:
            super().__float__()
        with ctx.workprec(numbers.PRECISIONS[1]):
            return float(numbers.enclose(self.term))


Number = int | Fraction | Real


def to_number(value: object) -> Number:
    """Return `value` as an exact number. A float is refused: its rounding could decide a claim."""
    if type(value) is int or isinstance(value, Real | ExactInt | Fraction):
        return value
    if isinstance(value, Formula):
        if not value.is_symbolic:
            return int(bool(value))
        return Real(build("if", value.term, build_number(1), build_number(0)))
    if isinstance(value, Integral) or is_bool(value):
        return int(value)  # type: ignore[call-overload, no-any-return]
    if isinstance(value, Expression):
        refuse(f"{value.format_text():.80} is a {value.term.sort}, where a number is needed")
    message = (
        f"{value!r:.80} is a {type(value).__name__}, and claims need exact numbers: write "
        "Fraction, "
        "or ratio(a, b), power(a, b), sqrt, exp and log from kmono_verify"
    )
    refuse(message, is_float=isinstance(value, AnyNumber))


def is_bool(value: object) -> bool:
    return type(value).__name__ == "bool"  # numpy's too


def is_symbolic(value: object) -> bool:
    return isinstance(value, Expression) and value.is_symbolic


def unwrap_number(value: Number) -> numbers.Exact:
    return (
        value.term if isinstance(value, Real) else int(value) if type(value) is ExactInt else value
    )


def wrap_number(value: numbers.Exact) -> Number:
    """The number that an evaluation gave, for Python code."""
    if isinstance(value, Term):
        return Real(value, is_symbolic=False)
    return ExactInt(value.numerator) if value.denominator == 1 else value


def wrap_real_term(term: Term) -> Real:
    operators = {each.operator for each in iterate_subterms(term)}
    return Real(term, is_symbolic=not operators <= {"number", *ARITHMETIC_SIGNATURES})


def apply_operator(name: str, *operands: object) -> Number:
    exact = [to_number(each) for each in operands]
    values = [unwrap_number(each) for each in exact]
    has_symbol = any(map(is_symbolic, exact))
    if not has_symbol:
        # An undefined number raises only when it is compared: a premise may discard the case.
        with suppress(UndecidableError):
            return wrap_number(compute_exactly(name, *values))
    return Real(build(name, *map(numbers.to_term, values)), is_symbolic=has_symbol)


def _build_connective(name: str) -> Callable[[Formula, Any], Formula]:
    return lambda self, other: combine_formulas(name, self, to_formula(other))


class Formula(_Arithmetic):
    """A truth value. `by` holds the reasons from which a proof may derive it."""

    by: Any = ()

    def because(self, *reasons: Any) -> Self:
        """The same formula, with the reasons from which a proof may derive it."""
        annotated = copy.copy(self)
        annotated.by = (self.by, reasons)
        return annotated

    def make_strict(self) -> Formula:
        """With < for ≤ and > for ≥ in what it concludes."""
        return Formula(_make_strict(self.term)) if self.is_symbolic else self

    __eq__ = _build_connective("==")  # type: ignore[assignment]
    __ne__ = __xor__ = __rxor__ = _build_connective("!=")  # type: ignore[assignment]
    __hash__ = Expression.__hash__

    def __and__(self, other: Any) -> Formula:
        return combine_formulas("&", self, to_formula(other))

    def __or__(self, other: Any) -> Formula:
        return combine_formulas("|", self, to_formula(other))

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> NoReturn:
        refuse("~True is -2 in Python; write logical_not")


def _make_strict(term: Term) -> Term:
    if term.operator in _STRICT_OPERATORS:
        return build(_STRICT_OPERATORS[term.operator], *term.arguments)
    if term.operator == "and":
        return build("and", *map(_make_strict, term.arguments))
    if term.operator in ("implies", "all", "any", "forall", "exists", "lambda"):
        return replace_arguments(term, [*term.arguments[:-1], _make_strict(term.arguments[-1])])
    return term


class Fact(Formula):
    """A known truth value, which `text` puts in words."""

    is_symbolic = False

    def __init__(self, truth: bool, text: str = "") -> None:
        self.term, self.text = TRUE if truth else FALSE, text

    def __bool__(self) -> bool:
        return self.term is TRUE

    def format_text(self) -> str:
        return self.text or "the condition"


class Relation(Formula):
    """A comparison of two exact numbers. Its truth is decided rigorously or not at all."""

    def __init__(self, left: Number, operator: str, right: Number, by: Any = ()) -> None:
        self.left, self.operator, self.right, self.by = left, operator, right, by
        self.is_symbolic = is_symbolic(left) or is_symbolic(right)

    @property
    def term(self) -> Term:  # type: ignore[override]
        sides = (numbers.to_term(unwrap_number(side)) for side in (self.left, self.right))
        return build(self.operator, *sides)

    def __bool__(self) -> bool:
        if self.is_symbolic:
            return super().__bool__()
        sign = compare(unwrap_number(self.left), unwrap_number(self.right))
        return bool(numbers.COMPARISONS[self.operator](sign, 0))

    def format_text(self) -> str:
        if self.is_symbolic:
            return super().format_text()
        sides = (describe_number(unwrap_number(side)) for side in (self.left, self.right))
        return TEMPLATES[self.operator].text.format(*sides)

    def make_strict(self) -> Relation:
        operator = _STRICT_OPERATORS.get(self.operator, self.operator)
        return Relation(self.left, operator, self.right, self.by)

    def compute_slack(self) -> float | None:
        """The gap as a share of the larger side; None for an equation, and for 0 against 0."""
        if self.operator in ("==", "!="):
            return None
        left, right = unwrap_number(self.left), unwrap_number(self.right)
        if not isinstance(left, Term) and not isinstance(right, Term):
            larger = max(left, -left, right, -right)
            return abs(float((left - right) / larger)) if larger else None
        with ctx.workprec(128):
            low, high = numbers.enclose(left), numbers.enclose(right)
            share = abs(high - low) / abs(low).max(abs(high))
        return round(float(share), 15) if share.is_finite() else None


def to_formula(value: object) -> Formula:
    """One truth value. Python would take any object for one."""
    if isinstance(value, Formula):
        return value
    if is_bool(value) or (isinstance(value, int) and value in (0, 1)):
        return Fact(bool(value))
    shown = value.format_text() if isinstance(value, Expression) else f"a {type(value).__name__}"
    refuse(f"a relation or a bool is needed here, not {shown:.80}")


def combine_formulas(operator: str, left: Formula, right: Formula) -> Formula:
    """Python's `==`, `!=`, `&` and `|`, which evaluate both sides."""
    parts: Sequence[Formula] = left, right
    if any(map(is_symbolic, parts)):
        return Formula(
            build({"&": "and", "|": "or"}.get(operator, operator), left.term, right.term)
        )
    truths = [bool(each) for each in parts]
    results = {
        "==": truths[0] == truths[1],
        "!=": truths[0] != truths[1],
        "&": all(truths),
        "|": any(truths),
    }
    return Fact(results[operator], f"({left}) {operator} ({right})")
