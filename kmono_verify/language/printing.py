"""Values and arguments as text for a reader. Nothing here decides anything."""

import re
from collections.abc import Mapping, Set
from fractions import Fraction

from kmono_verify.evaluation.sets import get_order_key, get_size
from kmono_verify.language.expressions import Expression, Number, Real, unwrap_number
from kmono_verify.logic.terms import Term
from kmono_verify.notation.numbers import describe_number
from kmono_verify.notation.terms import format_decimal

_MAX_LENGTH = 200


def decimal(value: Number) -> str:
    """Seven significant digits, at any magnitude."""
    return format_decimal(unwrap_number(value))


def describe(value: object) -> str:
    """Any value, briefly. An irrational number comes with its decimal value."""
    if isinstance(value, Expression) and (value.is_symbolic or not isinstance(value, Real)):
        return value.format_text()
    if isinstance(value, bool | str):
        return shortened(str(value))
    if isinstance(value, int | Fraction | Real | Term):
        return describe_number(value if isinstance(value, Term) else unwrap_number(value))
    if isinstance(value, tuple | list):
        return shortened(f"({', '.join(map(describe, value[:_MAX_LENGTH]))})")
    if isinstance(value, Set):
        if get_size(value) > _MAX_LENGTH:
            return f"a set of {describe(get_size(value))} members"
        return shortened(f"{{{', '.join(map(describe, _sort_values(value)))}}}")
    if isinstance(value, Mapping):
        entries = (f"{describe(key)}: {describe(value[key])}" for key in _sort_values(value.keys()))
        return shortened(f"{{{', '.join(entries)}}}")
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    try:
        text = str(value)
    except ValueError:  # it holds an integer past the interpreter's limit of 4,300 digits
        return f"<a {type(value).__name__} too large to print>"
    return shortened(re.sub(r" at 0x[0-9a-f]+", "", text))  # addresses vary from run to run


def _sort_values(values: Set[object]) -> list[object]:
    try:
        return sorted(values, key=get_order_key)
    except TypeError:  # they have no order
        return sorted(values, key=describe)


def describe_arguments(arguments: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {describe(value)}" for name, value in arguments.items())


def shortened(text: str) -> str:
    return text if len(text) <= _MAX_LENGTH else text[: _MAX_LENGTH - 1] + "…"
