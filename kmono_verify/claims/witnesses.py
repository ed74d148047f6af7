"""A statement's arguments as JSON. The statement's own types say how to read them back."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import SchemaSerializer, SchemaValidator

from kmono_verify.claims import large_numbers, storage
from kmono_verify.errors import InputError
from kmono_verify.language.annotations import parse_annotation


def encode(types: Mapping[str, Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    witness = {}
    for name, annotation in types.items():
        value = arguments[name]
        if storage.needs_conversion(value_type := parse_annotation(annotation)):
            annotation, value = (
                storage.get_stored_annotation(value_type),
                storage.convert_to_stored(value_type, value),
            )
        adapter = TypeAdapter(annotation)
        serializer = SchemaSerializer(large_numbers.add_hexadecimal_encoding(adapter.core_schema))
        witness[name] = serializer.to_python(adapter.validate_python(value), mode="json")
    return witness


def decode(types: Mapping[str, Any], witness: Mapping[str, Any]) -> dict[str, Any]:
    if witness.keys() != types.keys():
        raise InputError(
            f"the witness must give ({', '.join(types)}), and gives ({', '.join(witness)})"
        )
    has_hexadecimal_numbers = large_numbers.has_hexadecimal_numbers(list(witness.values()))
    arguments = {}
    for name, annotation in types.items():
        is_converted = storage.needs_conversion(value_type := parse_annotation(annotation))
        schema = TypeAdapter(
            storage.get_stored_annotation(value_type) if is_converted else annotation
        ).core_schema
        if has_hexadecimal_numbers:
            schema = large_numbers.add_hexadecimal_decoding(schema)
        try:
            text = json.dumps(witness[name])
            arguments[name] = SchemaValidator(schema).validate_json(text, strict=True)
        except ValidationError as error:
            cause = describe_first_error(error)
            raise InputError(f"the witness's {name} is not valid: {cause}") from None
        if is_converted:
            arguments[name] = storage.convert_from_stored(value_type, arguments[name])
    return arguments


def describe_first_error(error: ValidationError) -> str:
    first = error.errors()[0]
    location = ".".join(map(str, first["loc"]))
    return f"{location}: {first['msg']}" if location else first["msg"]
