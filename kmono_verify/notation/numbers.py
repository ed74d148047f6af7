"""Exact numbers as text."""

from kmono_verify.logic.numbers import Exact
from kmono_verify.logic.terms import Term
from kmono_verify.notation.terms import MAX_EXACT_NUMBER, format_decimal, format_text

_MAX_EXPRESSION_LENGTH = 80


def describe_number(value: Exact) -> str:
    """An irrational number comes with its decimal value."""
    if not isinstance(value, Term):
        is_short = max(abs(value.numerator), value.denominator) < MAX_EXACT_NUMBER
        return str(value) if is_short else f"≈{format_decimal(value)}"
    text = format_text(value)
    if value.operator == "number":
        return text
    decimal = format_decimal(value)
    return f"{text} ≈ {decimal}" if len(text) <= _MAX_EXPRESSION_LENGTH else f"≈{decimal}"
