"""Reads a Python annotation as a type: a sort of the logic, and restrictions on its values.

| annotation | kind |
|---|---|
| `bool`; `int`; `Fraction`, `Number` | `bool`; `integer`; `real` |
| `Set[T]`, `frozenset[T]` | `set` |
| `tuple[T, ...]`, `Sequence[T]`; `Mapping[K, V]` | `tuple`; `map` |
| `tuple[T, U]` | `pair` |
| `Callable[[T, U], V]` | `function` |
| a type variable | That of its bound, or `variable`, for which the evidence takes integers |
| a class given to `register_record` | `record` |
| anything else | `object`, which only its typed attributes and measurements read |
"""

from annotationlib import Format
from collections import abc
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import (
    Annotated,
    Any,
    Literal,
    NewType,
    TypeAliasType,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_protocol,
    is_typeddict,
)

from kmono_verify import implementations
from kmono_verify.evaluation.comparison import is_integer
from kmono_verify.language.arguments import Range, Requires
from kmono_verify.language.expressions import Formula, Real, is_bool, unwrap_number
from kmono_verify.language.printing import describe
from kmono_verify.logic.errors import UndecidableError
from kmono_verify.logic.sorts import BOOL, REAL, Sort, build_function_sort, build_sort


@dataclass(frozen=True)
class RecordClass:
    """`proxy` wraps a symbolic instance. `is_valid` says which nested pairs are instances."""

    sort: Sort
    proxy: Callable[..., Any]
    is_valid: Callable[[Any], Any]


_PLAIN_TYPES: dict[str, set[type]] = {"integer": {int}, "real": {int, Fraction}}
RECORD_CLASSES: dict[Any, RecordClass] = {}
OBJECT_CLASSES: dict[Sort, Any] = {}


@dataclass(frozen=True, eq=False)
class Type:
    kind: str
    base: Any  # the annotation without its notes
    parts: tuple[Type, ...] = ()
    notes: tuple[Any, ...] = ()

    @cached_property
    def restrictions(self) -> list[Range | Requires]:
        return [note for note in self.notes if isinstance(note, Range | Requires)]

    @cached_property
    def sort(self) -> Sort:
        sorts = [part.sort for part in self.parts]
        match self.kind:
            case "bool" | "integer" | "real":
                return BOOL if self.kind == "bool" else REAL
            case "tuple":
                return build_sort("map", REAL, *sorts)
            case "function":
                return build_function_sort(*sorts)
            case "variable":
                return build_sort("variable", name=self.base.__name__)
            case "record":
                return RECORD_CLASSES[self.base].sort
            case "object":
                return get_object_sort(self.base)
        return build_sort(self.kind, *sorts)

    @cached_property
    def is_optional(self) -> bool:
        """Whether None is among its values or its parts'. `is None` cannot be traced."""
        if self.kind != "object":
            return any(part.is_optional for part in self.parts)
        if get_origin(self.base) is Union:
            return any(each.is_optional for each in self._argument_types)
        return self._has_class_of(None)

    def _has_class_of(self, value: Any) -> bool:
        """False only if the annotation's class, or its literals, exclude `value`."""
        origin = get_origin(self.base) or self.base
        if origin is Literal:
            return value in get_args(self.base)
        try:
            return isinstance(value, origin)
        except TypeError:  # a protocol, or no class at all
            return value is not None or not is_protocol(origin)

    @cached_property
    def _argument_types(self) -> list[Type]:
        """Of a union or a container that a formula does not look into."""
        origin = get_origin(self.base)
        is_container = isinstance(origin, type) and issubclass(origin, abc.Collection)
        if self.kind != "object" or not (origin is Union or is_container):
            return []
        return list(map(parse_annotation, get_args(self.base)))

    @cached_property
    def _has_fields(self) -> bool:
        """Whether it is a dataclass, a `NamedTuple` or a `TypedDict`."""
        if self.kind != "object" or not isinstance(self.base, type):
            return False
        return is_dataclass(self.base) or is_typeddict(self.base) or issubclass(self.base, tuple)

    @cached_property
    def _field_types(self) -> dict[str, Type]:
        if not self._has_fields:
            return {}
        hints = get_type_hints(self.base, include_extras=True, format=Format.FORWARDREF)
        names = [each.name for each in fields(self.base)] if is_dataclass(self.base) else hints
        types = {name: parse_annotation(hints[name]) for name in names}
        return {name: each for name, each in types.items() if each._is_restricted}

    @cached_property
    def _is_restricted(self) -> bool:
        """A class may be recursive, so its fields are not read here."""
        parts = (*self.parts, *self._argument_types)
        return bool(self.restrictions) or self._has_fields or any(x._is_restricted for x in parts)

    def find_violation(self, value: Any) -> str | None:
        """What the value must be and is not, if it lies outside the type."""
        if (expected := self._find_kind_violation(value)) is not None:
            return expected
        for restriction in self.restrictions:
            if not restriction.test(value):
                return restriction.description
        return None

    def _find_kind_violation(self, value: Any) -> str | None:
        match self.kind:
            case "integer" | "real":
                # A float rounds, and a numpy integer wraps round.
                if not isinstance(value, int | Fraction | Real):
                    return "an int or a Fraction"
                is_whole = (
                    type(value) is int or self.kind == "real" or is_integer(unwrap_number(value))
                )
                return None if is_whole else "a whole number"
            case "bool":
                return None if is_bool(value) or isinstance(value, Formula) else "a bool"
            case "set" | "tuple" if isinstance(value, abc.Collection):
                return self.parts[0]._find_violation_among(value, "members")
            case "pair" if isinstance(value, abc.Sequence) and len(value) == 2:
                pairs = zip(self.parts, value, strict=True)
                return next(
                    filter(None, (part._find_violation_among([x], "parts") for part, x in pairs)),
                    None,
                )
            case "map" if isinstance(value, abc.Mapping | tuple):
                table = value if isinstance(value, abc.Mapping) else dict(enumerate(value))
                keys, values = self.parts
                return keys._find_violation_among(table, "keys") or values._find_violation_among(
                    table.values(), "values"
                )
            case "set" | "tuple" | "pair" | "map":
                return f"a {self.kind}"
            case "function" if isinstance(value, CyclicFunction):
                return self.parts[-1]._find_violation_among(value.values, "values")
            case "object" if get_origin(self.base) is Literal:
                return None if self._has_class_of(value) else f"one of {get_args(self.base)}"
            case "object" if self._argument_types and self._is_restricted:
                return self._find_argument_violation(value)
        for name, field_type in self._field_types.items():
            field = value[name] if is_typeddict(self.base) else getattr(value, name)
            if expected := field_type.find_violation(field):
                return f"such that .{name} is {expected}"
        return None

    def _find_argument_violation(self, value: Any) -> str | None:
        types, origin = self._argument_types, get_origin(self.base)
        if origin is Union:
            options = [x for x in types if x.kind != "object" or x._has_class_of(value)]
            expected = [each.find_violation(value) for each in options]
            return None if None in expected else " or ".join(filter(None, expected)) or None
        if not isinstance(value, abc.Collection):
            return f"a {origin.__name__}"
        groups: list[Any] = [value, value.values()] if isinstance(value, abc.Mapping) else [value]
        if origin is tuple:
            groups = [[each] for each in value]
        pairs = zip(types, groups, strict=False)
        return next(filter(None, (x._find_violation_among(y, "parts") for x, y in pairs)), None)

    def _find_violation_among(self, values: abc.Collection[Any], noun: str) -> str | None:
        plain_types = _PLAIN_TYPES.get(self.kind, set())
        if self.kind == "variable" or (
            not self.restrictions and plain_types.issuperset(map(type, values))
        ):
            return None
        expected = next(filter(None, map(self.find_violation, values)), None)
        return expected and f"such that its {noun} are {expected}"


@dataclass(frozen=True)
class CyclicFunction:
    """A total function as plain data: at an integer k it is `values[k % len(values)]`.

    Any other argument is first given an integer code.
    """

    values: tuple[Any, ...]

    def __call__(self, *arguments: Any) -> Any:
        return self.values[_encode_as_integer(arguments) % len(self.values)]

    def __str__(self) -> str:
        return f"k ↦ {describe(self.values)}[k mod {len(self.values)}]"


def _encode_as_integer(value: Any) -> int:
    if isinstance(value, abc.Mapping):
        value = frozenset(value.items())
    if isinstance(value, abc.Set):
        return sum(pow(2, _encode_as_integer(each), 1009) for each in value)
    if isinstance(value, tuple):
        return sum(_encode_as_integer(each) * 11**index for index, each in enumerate(value))
    if isinstance(value, Real):
        raise UndecidableError("an arbitrary function is applied to an irrational number")
    return int(value.numerator + 13 * (value.denominator - 1))


def parse_annotation(annotation: Any) -> Type:
    try:
        return _parse_cached(annotation)
    except TypeError:  # a note is not hashable
        return _parse(annotation)


def _parse(annotation: Any) -> Type:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if isinstance(annotation, TypeAliasType):
        return parse_annotation(annotation.__value__)
    if isinstance(origin, TypeAliasType):
        return parse_annotation(origin.__value__[arguments])
    if origin is Annotated:
        inner = parse_annotation(arguments[0])
        return replace(inner, notes=(*inner.notes, *arguments[1:]))
    if annotation is bool or (isinstance(annotation, type) and issubclass(annotation, Formula)):
        return Type("bool", annotation)
    if annotation in (int, Fraction, Real):
        return Type("integer" if annotation is int else "real", annotation)
    if isinstance(annotation, NewType):
        return parse_annotation(annotation.__supertype__)
    if isinstance(annotation, TypeVar):
        if (bound := parse_annotation(annotation.__bound__)).kind != "object":
            return bound
        return Type("variable", annotation)
    if origin is Union:
        options = [parse_annotation(each) for each in arguments]
        kinds = {each.kind for each in options}
        if (kinds == {"bool"} or kinds <= {"integer", "real"}) and not any(
            each.notes for each in options
        ):
            return Type("real" if "real" in kinds else options[0].kind, annotation)
    kind, parts = _classify_generic(origin, arguments)
    if annotation in RECORD_CLASSES:
        kind = "record"
    return Type(kind, annotation, tuple(map(parse_annotation, parts)))


_parse_cached = lru_cache(4096)(_parse)


def _classify_generic(origin: Any, arguments: tuple[Any, ...]) -> tuple[str, abc.Sequence[Any]]:
    match arguments:
        case (member,) if origin in (frozenset, abc.Set):
            return "set", [member]
        case (member,) if origin is abc.Sequence:
            return "tuple", [member]
        case (first, second) if origin is tuple:
            return ("tuple", [first]) if second is Ellipsis else ("pair", arguments)
        case (_, _) if origin in (frozendict, abc.Mapping):
            return "map", arguments
        case ([_, *_] as parameters, result) if origin is abc.Callable:
            return "function", [*parameters, result]
    return "object", []


def get_object_sort(annotation: Any) -> Sort:
    name = (
        getattr(annotation, "__qualname__", "")
        if isinstance(annotation, type)
        else repr(annotation)
    )
    while (
        OBJECT_CLASSES.setdefault(sort := build_sort("object", name=name), annotation) != annotation
    ):
        name += "'"
    return sort


def register_record(
    cls: type,
    field_sorts: dict[str, Sort],
    construct: Callable[..., Any],
    proxy: Callable[..., Any],
    is_valid: Callable[[Any], Any],
) -> None:
    """Let formulas look inside instances of `cls`, as nested pairs of these fields."""
    RECORD_CLASSES[cls] = RecordClass(
        implementations.register_record(field_sorts, construct), proxy, is_valid
    )
    _parse_cached.cache_clear()
