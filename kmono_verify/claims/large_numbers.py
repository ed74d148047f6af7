"""JSON for numbers that are too long for decimal: `{"hex": "-1f"}`, `{"hex": "1/ff"}`.

Python and pydantic refuse more than 4,300 decimal digits, because the conversion takes quadratic
time. Hexadecimal takes linear time and has no such limit.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pydantic_core import CoreSchema, core_schema

from kmono_verify.errors import TooLargeError

MAX_HEXADECIMAL_BITS = 1 << 20  # in one witness; reducing a fraction takes quadratic time
_MAX_DECIMAL_BITS = 13_000  # 3,914 digits
_HEXADECIMAL_NUMBER = re.compile(r"(-?[0-9a-f]+)(?:/([1-9a-f][0-9a-f]*))?")


def has_hexadecimal_numbers(value: object) -> bool:
    """Whether the JSON `value` has any. Raise if they exceed `MAX_HEXADECIMAL_BITS` in total."""
    bit_count = 4 * _count_hexadecimal_digits(value)
    if bit_count > MAX_HEXADECIMAL_BITS:
        raise TooLargeError(
            f"the large numbers of a witness may have {MAX_HEXADECIMAL_BITS:,} bits in total, "
            f"not {bit_count:,}"
        )
    return bit_count > 0


def _count_hexadecimal_digits(value: object) -> int:
    match value:
        case {"hex": str(digits), **others} if not others:
            return len(digits)
        case dict():
            return sum(map(_count_hexadecimal_digits, value.values()))
        case list():
            return sum(map(_count_hexadecimal_digits, value))
    return 0


def add_hexadecimal_encoding(schema: CoreSchema) -> CoreSchema:
    serialization = core_schema.wrap_serializer_function_ser_schema(_encode_number)
    return _map_number_schemas(lambda number: {**number, "serialization": serialization}, schema)


def add_hexadecimal_decoding(schema: CoreSchema) -> CoreSchema:
    def extend(number: Any) -> CoreSchema:
        decode = _decode_integer if number["type"] == "int" else _decode_fraction
        decoder = core_schema.no_info_plain_validator_function(decode)
        checked = core_schema.chain_schema([decoder, number])  # `number` may have constraints
        return core_schema.union_schema([number, checked], mode="left_to_right")

    return _map_number_schemas(extend, schema)


def _map_number_schemas(function: Callable[[Any], Any], node: Any) -> CoreSchema:
    def visit(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(visit, node))
        if not isinstance(node, dict):
            return node
        if node.get("type") in ("int", "fraction"):
            return function(node)
        return {key: visit(child) for key, child in node.items()}

    result: CoreSchema = visit(node)
    return result


def _encode_number(value: object, encode_decimal: Callable[[object], object]) -> object:
    if isinstance(value, int | Fraction):
        numerator, denominator = value.as_integer_ratio()
        if max(numerator.bit_length(), denominator.bit_length()) > _MAX_DECIMAL_BITS:
            suffix = f"/{denominator:x}" if isinstance(value, Fraction) else ""
            return {"hex": f"{numerator:x}{suffix}"}
    return encode_decimal(value)


def _decode_integer(value: object) -> int:
    numerator, denominator = _parse_hexadecimal(value)
    if denominator is not None:
        raise ValueError("expected an integer, not a fraction")
    return int(numerator, 16)


def _decode_fraction(value: object) -> Fraction:
    numerator, denominator = _parse_hexadecimal(value)
    return Fraction(int(numerator, 16), int(denominator or "1", 16))


def _parse_hexadecimal(value: object) -> tuple[str, str | None]:
    match value:
        case {"hex": str(digits), **others} if not others:
            if number := _HEXADECIMAL_NUMBER.fullmatch(digits):
                return number[1], number[2]
    raise ValueError('expected {"hex": DIGITS} or {"hex": "DIGITS/DIGITS"}')
