"""The plain data as which a certificate holds a set, a map or a function."""

from fractions import Fraction
from typing import Any

from kmono_verify.errors import InputError
from kmono_verify.language.annotations import CyclicFunction, Type
from kmono_verify.language.printing import describe


def needs_conversion(value_type: Type) -> bool:
    """Whether JSON cannot hold the type as it is annotated."""
    if value_type.kind == "map" and value_type.parts[0].kind not in ("integer", "object"):
        return True
    is_number_union = value_type.kind == "real" and value_type.base not in (
        Fraction,
        int | Fraction,
    )
    return (
        is_number_union
        or value_type.kind in ("function", "variable", "set")
        or any(map(needs_conversion, value_type.parts))
    )


def get_stored_annotation(value_type: Type) -> Any:
    if not value_type.parts:
        return {"variable": int, "real": Fraction}.get(value_type.kind, value_type.base)
    parts = tuple(map(get_stored_annotation, value_type.parts))
    if value_type.kind == "pair":
        return tuple[parts]  # type: ignore[valid-type]
    return tuple[tuple[parts] if value_type.kind == "map" else parts[-1], ...]  # type: ignore[misc, valid-type]


def convert_to_stored(value_type: Type, value: Any) -> Any:
    parts = value_type.parts
    match value_type.kind:
        case "function" if not isinstance(value, CyclicFunction):
            raise InputError(
                "a function in a counterexample must be a CyclicFunction, to be stored"
            )
        case "function" | "tuple" | "set":
            members = value.values if value_type.kind == "function" else value
            stored = [convert_to_stored(parts[-1], each) for each in members]
            return tuple(sorted(stored, key=describe) if value_type.kind == "set" else stored)
        case "pair":
            return tuple(map(convert_to_stored, parts, value, strict=True))
        case "map":
            items = enumerate(value) if isinstance(value, tuple) else value.items()
            return tuple(tuple(map(convert_to_stored, parts, item, strict=True)) for item in items)
    return value


def convert_from_stored(value_type: Type, stored: Any) -> Any:
    parts = value_type.parts
    match value_type.kind:
        case "function" | "tuple" | "set":
            construct: Any = {"function": CyclicFunction, "tuple": tuple, "set": frozenset}[
                value_type.kind
            ]
            return construct(tuple(convert_from_stored(parts[-1], each) for each in stored))
        case "pair":
            return tuple(map(convert_from_stored, parts, stored, strict=True))
        case "map":
            return frozendict(
                tuple(map(convert_from_stored, parts, item, strict=True)) for item in stored
            )
    return stored
