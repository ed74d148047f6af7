"""Decides what balls alone cannot: ties between exact numbers, and floors next to an integer."""

from functools import cache, lru_cache

lazy from flint import ctx

from kmono_verify.logic.errors import UndecidableError, UndefinedError
from kmono_verify.logic.numbers import (
    PRECISIONS,
    Exact,
    compare_numbers,
    compute,
    enclose,
    is_whole,
    to_term,
)
from kmono_verify.logic.terms import Term
from kmono_verify.notation.numbers import describe_number
lazy from kmono_verify.tactics.arithmetic.identities import are_identical

_MAX_FLOOR_BITS = 8192


def compare(left: Exact, right: Exact) -> int:
    """Return -1, 0 or 1 as `left` is below, equal to or above `right`."""
    sign = compare_numbers(left, right, PRECISIONS[:2])
    return _break_tie(to_term(left), to_term(right)) if sign is None else sign


@lru_cache(4096)
def _break_tie(left: Term, right: Term) -> int:
    """Balls that overlap at 512 bits most often hold equal numbers, which the core can prove."""
    with ctx.workprec(PRECISIONS[2]):
        difference = enclose(left) - enclose(right)
    if not difference.is_finite():
        _require_defined(left, right)
    is_narrow = difference.is_finite() and difference.rad() * 2 ** (PRECISIONS[2] // 2) < 1
    if is_narrow and difference.contains(0) and are_identical(left, right):
        return 0
    if (sign := compare_numbers(left, right, PRECISIONS[2:])) is not None:
        return sign
    if not is_narrow and difference.is_finite() and are_identical(left, right):
        return 0
    raise UndecidableError(
        f"{describe_number(left)} and {describe_number(right)} cannot be told apart"
    )


def _require_defined(*terms: Term) -> None:
    """Raise the `UndefinedError` of the first operation that is outside its domain."""

    @cache
    def visit(term: Term) -> Exact:
        if term.operator == "number":
            return term.data  # type: ignore[no-any-return]
        return compute_exactly(term.operator, *map(visit, term.arguments))

    for term in terms:
        visit(term)


def compute_exactly(operator: str, *operands: Exact) -> Exact:
    """As `compute`, and also decides domains, floors and ceilings of irrational operands."""
    if Term not in map(type, operands):
        return compute(operator, *operands)
    if operator in ("floor", "ceil"):
        sign = 1 if operator == "floor" else -1
        below = _compute_floor(operands[0] if sign == 1 else compute("negate", operands[0]))
        return compute(operator, *operands) if below is None else sign * below
    if operator == "divide" and compare(operands[1], 0) == 0:
        return compute(operator, 1, 0)
    if operator == "log" and compare(operands[0], 0) <= 0:
        return compute(operator, 0)
    if operator == "power" and (sign := compare(operands[0], 0)) <= 0:
        if sign == 0:
            return compute(operator, 0, compare(operands[1], 0))
        return compute(
            operator, operands[0], _require_integer(operands[1], "a negative base's exponent")
        )
    if operator in ("factorial", "binomial"):
        return compute(
            operator, *(_require_integer(each, f"an argument of {operator}") for each in operands)
        )
    return compute(operator, *operands)


def is_integer(value: Exact) -> bool:
    if not isinstance(value, Term):
        return value.denominator == 1
    if (below := _compute_floor(value)) is None and is_whole(value):
        return True
    if below is None:
        raise UndecidableError(f"{describe_number(value)} is too large to be shown an integer")
    return compare(value, below) == 0


def _require_integer(value: Exact, description: str) -> Exact:
    if not is_integer(value):
        raise UndefinedError(f"{description} must be an integer, not {describe_number(value)}")
    return compute_exactly("floor", value) if not is_whole(to_term(value)) else value


def _compute_floor(value: Exact) -> int | None:
    """None if the floor has too many digits to be worth writing out."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            ball = enclose(value)
            if abs(ball) > 1 << _MAX_FLOOR_BITS:
                return None
            if ball.is_finite() and 4 * ball.rad() < 1:
                above = int(ball.upper().floor().unique_fmpz())
                break
    else:
        _require_defined(to_term(value))
        return None
    return above if compare(value, above) >= 0 else above - 1
