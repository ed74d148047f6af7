"""Exact arithmetic: in rationals where that is cheap, and otherwise in Arb balls.

An exact number is an int, a Fraction, or a closed term of arithmetic operators.

>>> compute("power", 8, Fraction(2, 3)), compare_numbers(compute("log", 3), 1)
(4, 1)
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

lazy from flint import arb, ctx, fmpq, fmpz

from kmono_verify.logic.errors import UndefinedError
from kmono_verify.logic.terms import ARITHMETIC_SIGNATURES, Term, build, build_number

type Rational = int | Fraction
type Exact = int | Fraction | Term
type Ball = Any  # flint.arb

PRECISIONS = (64, 512, 4096, 32768)
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_MAX_EXACT_BITS = 1 << 18  # a larger power, factorial or binomial stays a term


def to_term(value: Exact) -> Term:
    return value if isinstance(value, Term) else build_number(value)


def compute(name: str, *operands: Exact) -> Exact:
    """Apply an arithmetic operator. Raises `UndefinedError` on rationals outside its domain."""
    if name != "pi" and Term not in map(type, operands):
        if (result := _RATIONAL_OPERATIONS[name](*operands)) is not None:
            return result.numerator if result.denominator == 1 else result
    elif name == "divide" and (exponent := _find_exact_logarithm(*operands)) is not None:
        return exponent
    return build(name, *map(to_term, operands))


def _require_domain(is_defined: bool, description: str) -> None:
    if not is_defined:
        raise UndefinedError(f"{description} is not defined")


def _divide(dividend: Rational, divisor: Rational) -> Rational:
    _require_domain(divisor != 0, "division by 0")
    return Fraction(dividend, divisor)


def _log(value: Rational) -> int | None:
    _require_domain(value > 0, "the logarithm of a number that is not positive")
    return 0 if value == 1 else None


def _power(base: Rational, exponent: Rational) -> Rational | None:
    _require_domain(base != 0 or exponent >= 0, "a negative power of 0")
    _require_domain(base >= 0 or exponent.denominator == 1, "a fractional power of a negative")
    if exponent == 0 or base in (0, 1):
        return 1 if exponent == 0 else base
    if base == -1:
        return -1 if exponent % 2 else 1
    bit_count = max(base.numerator.bit_length(), base.denominator.bit_length())
    if max(bit_count * max(exponent, -exponent), exponent.denominator) > _MAX_EXACT_BITS:
        return None
    root = Fraction(base)
    if (index := exponent.denominator) > 1:
        root = Fraction(*(int(fmpz(int(part)).root(index)) for part in root.as_integer_ratio()))
        if index > bit_count or root**index != base:
            return None
    return root**exponent.numerator


def _factorial(n: Rational) -> int | None:
    _require_domain(n.denominator == 1 and n >= 0, "the factorial of a number that is not natural")
    return math.factorial(int(n)) if n * int(n).bit_length() <= _MAX_EXACT_BITS else None


def _binomial(n: Rational, k: Rational) -> int | None:
    is_defined = n.denominator == k.denominator == 1 and n >= 0
    _require_domain(is_defined, "a binomial of other than a natural number and an integer")
    if not 0 <= k <= n:
        return 0
    is_small = min(n, min(k, n - k) * int(n).bit_length()) <= _MAX_EXACT_BITS
    return math.comb(int(n), int(k)) if is_small else None


def _find_exact_logarithm(dividend: Exact, divisor: Exact) -> int | None:
    """The integer log(a)/log(b), if the rational a is a power of the rational b."""
    match dividend, divisor:
        case Term("log", (Term("number", data=a),)), Term("log", (Term("number", data=b),)):
            if a > 0 and b > 0 and b != 1:
                heights = [math.log(max(each.as_integer_ratio())) for each in (a, b)]
                guess = round(heights[0] / heights[1])  # confirmed exactly below
                return next((each for each in (guess, -guess) if _power(b, each) == a), None)
    return None


_FIELD_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negate": operator.neg,
    "abs": abs,
}
_RATIONAL_OPERATIONS: dict[str, Callable[..., Rational | None]] = {
    **_FIELD_OPERATIONS,
    "divide": _divide,
    "power": _power,
    "exp": lambda value: 1 if value == 0 else None,
    "log": _log,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": min,
    "max": max,
    "factorial": _factorial,
    "binomial": _binomial,
}


def fold_constants(term: Term) -> Exact:
    """The term with each rational operation carried out. Other subterms are left as they are."""
    results: dict[Term, Exact] = {}

    def visit(node: Term) -> Exact:
        if node not in results:
            if node.operator in ARITHMETIC_SIGNATURES:
                results[node] = compute(node.operator, *[visit(each) for each in node.arguments])
            else:
                results[node] = node.data if node.operator == "number" else node
        return results[node]

    return visit(term)


def enclose(value: Exact, box: Mapping[Term, Ball] = frozendict()) -> Ball:
    """A ball around the values of `value` on `box`, at flint's current precision.

    The ball is finite only if every subterm is defined on the whole box.
    """
    balls = dict(box)

    def visit(node: Term) -> Ball:
        if node not in balls:
            if node.operator == "number":
                balls[node] = enclose(node.data)
            elif node.operator in ARITHMETIC_SIGNATURES:
                operands = [visit(each) for each in node.arguments]
                is_finite = all(each.is_finite() for each in operands)
                balls[node] = apply_operator(node, *operands) if is_finite else arb.nan()
            else:
                balls[node] = arb.nan()
        return balls[node]

    def enclose_log(node: Term) -> Ball:
        # In (1 - p)^N with p near 2^-w, forming 1 - p would take w bits.
        match node:
            case Term("add" | "subtract", (Term("number", data=1), small)):
                return (visit(small) if node.operator == "add" else -visit(small)).log1p()
            case Term("number") if 2 * node.data > 1:
                return enclose(node.data - 1).log1p()
        return visit(node).log()

    def apply_operator(node: Term, *operands: Ball) -> Ball:
        match node.operator, operands:
            case "log", _:
                return enclose_log(node.arguments[0])
            case "power", (base, exponent) if base > 0:
                return (exponent * enclose_log(node.arguments[0])).exp()
            case "power", (base, exponent):
                return _enclose_power(base, exponent)
            case "factorial" | "binomial", (n, *_):
                pairs = zip(node.arguments, operands, strict=True)
                if not (
                    n >= 0 and all(ball.is_integer() or is_whole(each) for each, ball in pairs)
                ):
                    return arb.nan()
                return (n + 1).gamma() if len(operands) == 1 else _enclose_binomial(*operands)
            case "pi" | "exp" | "floor" | "ceil" | "min" | "max", _:
                return getattr(arb, node.operator)(*operands)
        return _FIELD_OPERATIONS[node.operator](*operands)

    if isinstance(value, Term):
        return visit(value)
    return arb(fmpq(int(value.numerator), int(value.denominator)))


def _enclose_power(base: Ball, exponent: Ball) -> Ball:
    """The power of a base that may be 0 or negative."""
    if exponent.is_zero():
        return arb(1)
    if exponent.is_integer() and exponent > 0:  # x^n is monotone on each side of 0
        ends = (base.lower() ** exponent).union(base.upper() ** exponent)
        return ends.union(arb(0)) if base.contains(0) else ends
    if base >= 0 and exponent > 0:
        return arb(0) if base.is_zero() else (base.upper() ** exponent).union(arb(0))
    return base**exponent if exponent.is_integer() and base < 0 else arb.nan()


def _enclose_binomial(n: Ball, k: Ball) -> Ball:
    if k < 0 or k > n:
        return arb(0)
    if not (k >= 0 and n >= k):
        return arb.nan()
    return ((n + 1).lgamma() - (k + 1).lgamma() - (n - k + 1).lgamma()).exp()


def is_whole(term: Term) -> bool:
    """Whether the term's form shows that it is an integer, wherever it is defined."""
    match term.operator, term.arguments:
        case "number", _:
            return bool(term.data.denominator == 1)
        case "add" | "subtract" | "multiply" | "negate" | "abs" | "min" | "max", operands:
            return all(map(is_whole, operands))
        case "power", (base, exponent):
            return is_whole(base) and is_whole(exponent) and bool(enclose(exponent) >= 0)
    return term.operator in ("floor", "ceil", "factorial", "binomial")


def compare_numbers(
    left: Exact, right: Exact, precisions: tuple[int, ...] = PRECISIONS
) -> int | None:
    """-1, 0 or 1 as `left` is below, equal to or above `right`; None if balls do not show which."""
    if not isinstance(left, Term) and not isinstance(right, Term):
        return (left > right) - (left < right)
    for precision in precisions:
        with ctx.workprec(precision):
            difference = enclose(left) - enclose(right)
        if difference.is_finite():
            if difference.is_zero() or left is right:
                return 0
            if difference > 0 or difference < 0:
                return 1 if difference > 0 else -1
    return None


def holds_on_box(
    relation: Term, box: Mapping[Term, tuple[Rational, Rational]], precision: int = 192
) -> bool:
    """Whether balls show the comparison to be defined and true wherever each variable of `box`
    lies between its two ends."""
    with ctx.workprec(precision):
        balls = {key: enclose(low).union(enclose(high)) for key, (low, high) in box.items()}
        difference = enclose(build("subtract", *relation.arguments), balls)
    if relation.operator == "!=":
        return bool(difference.is_finite() and (difference > 0 or difference < 0))
    return bool(difference.is_finite() and COMPARISONS[relation.operator](difference, 0))
