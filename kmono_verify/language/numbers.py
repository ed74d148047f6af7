"""Exact functions of numbers. A result is rational where that is cheap to see."""

from fractions import Fraction
from functools import partial, reduce
from typing import Any

from kmono_verify.evaluation import comparison
from kmono_verify.language.expressions import (
    Fact,
    Formula,
    Number,
    Real,
    apply_operator,
    is_symbolic,
    to_number,
    unwrap_number,
)
from kmono_verify.logic import numbers
from kmono_verify.logic.terms import build


def ratio(numerator: Number, denominator: Number) -> Number:
    """The exact quotient. Python's `/` would round two ints to a float."""
    return apply_operator("divide", numerator, denominator)


def power(base: Number, exponent: Number) -> Number:
    """The exact power, for any exponent. 0^0 is 1, and a negative base needs an integer."""
    return apply_operator("power", base, exponent)


def sqrt(value: Number) -> Number:
    return power(value, Fraction(1, 2))


def exp(value: Number) -> Number:
    return apply_operator("exp", value)


def log(value: Number) -> Number:
    """The natural logarithm."""
    return apply_operator("log", value)


def log2(value: Number) -> Number:
    return ratio(log(value), log(2))


def factorial(n: Number) -> Number:
    return apply_operator("factorial", n)


def binomial(n: Number, k: Number) -> Number:
    """n choose k for whole numbers n >= 0 and k; it is 0 when k is outside 0..n."""
    return apply_operator("binomial", n, k)


def floor(value: Number) -> Number:
    """An int, unless `value` is symbolic or has thousands of digits."""
    return apply_operator("floor", value)


def ceil(value: Number) -> Number:
    """An int, unless `value` is symbolic or has thousands of digits."""
    return apply_operator("ceil", value)


def minimum(*values: Number) -> Number:
    return to_number(reduce(partial(apply_operator, "min"), values))


def maximum(*values: Number) -> Number:
    return to_number(reduce(partial(apply_operator, "max"), values))


def is_integer(value: Number) -> Formula:
    number = to_number(value)
    if is_symbolic(number):
        return Formula(build("is_integer", numbers.to_term(unwrap_number(number))))
    return Fact(comparison.is_integer(unwrap_number(number)), "it is an integer")


def enclose(value: Number) -> Any:
    """An Arb ball around the number, at flint's current precision."""
    return numbers.enclose(unwrap_number(value))


E = exp(1)
PI = Real(build("pi"), is_symbolic=False)
