"""The values that an argument takes from its type alone, with the boundaries among them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import cycle, islice
from typing import Any

lazy from hypothesis import strategies as st

from kmono_verify.claims.evidence.axes import Described, needs, values_of
from kmono_verify.errors import InputError
from kmono_verify.language.annotations import CyclicFunction, Type, parse_annotation
from kmono_verify.language.arguments import Examples, Range

_INTEGER_STEPS = (0, 1, 2, 3, 4, 5, 7)
_RANDOM_INTEGER_SPAN = 64  # statements loop to their integers, and raise things to them
_FURTHER_INTEGER_STEPS = (99, 100, 127, 128)
_RATIONAL_STEPS = tuple(map(Fraction, ("0", "1/1000", "1/10", "1/2", "1", "2", "1000")))
_MEMBERS = range(4)  # what a type variable stands for
_MAX_RANDOM_SIZE = 5


def examples_for(
    parameters: Mapping[str, Any], names: Iterable[str] | None = None
) -> dict[str, Examples]:
    """The examples of the named arguments, or of all. Several functions share their domain."""
    types = {name: parse_annotation(annotation) for name, annotation in parameters.items()}
    related = [
        name for name, each in types.items() if getattr(_get_noted_examples(each), "beside", None)
    ]
    found = {}
    for name in parameters if names is None else names:
        if (own := _find_examples(types[name])) is None:
            raise InputError(
                f"the type of {name} has no default cases: use int, Fraction, bool, a tuple or set "
                "of them, or a "
                f"kind of function such as SignFunction, or give {name} an axis in .check(...)"
            )
        if own.beside is not None and len(related) > 1:
            own = own.beside(None if name == related[0] else related[0])
        found[name] = own
    return found


def has_examples(annotation: Any) -> bool:
    return _find_examples(parse_annotation(annotation)) is not None


def _get_noted_examples(value_type: Type) -> Examples | None:
    return next((note for note in reversed(value_type.notes) if isinstance(note, Examples)), None)


def _find_examples(value_type: Type) -> Examples | None:
    if noted := _get_noted_examples(value_type):
        return noted
    if value_type.kind in ("bool", "variable"):
        values = [False, True] if value_type.kind == "bool" else _MEMBERS
        return Examples(values, values)
    if value_type.kind in ("integer", "real"):
        return _build_number_examples(value_type)
    part_types = value_type.parts[-1:] if value_type.kind == "function" else value_type.parts
    parts = [
        each
        for each in map(_find_examples, part_types)
        if each is not None and not needs(each.listed)
    ]
    return (
        _build_container_examples(value_type, parts)
        if parts and len(parts) == len(part_types)
        else None
    )


def _build_number_examples(value_type: Type) -> Examples:
    kind: Callable[[Any], Any] = int if value_type.kind == "integer" else Fraction
    ranges = [rule for rule in value_type.restrictions if isinstance(rule, Range)]
    low = max((e for r in ranges for e in (r.at_least, r.above) if e is not None), default=None)
    high = min((e for r in ranges for e in (r.at_most, r.below) if e is not None), default=None)
    is_allowed = _build_predicate(value_type)
    steps: Sequence[Any] = _INTEGER_STEPS if kind is int else _RATIONAL_STEPS
    ends = [end for end in (low, high) if end is not None] or [0]
    near = {kind(end + sign * step) for end in ends for sign in (1, -1) for step in steps}
    listed = sorted(filter(is_allowed, near), key=lambda value: (abs(value), value < 0))

    def build_strategy() -> Any:
        if kind is Fraction:
            scattered: Any = st.fractions(low, high, max_denominator=10**6)
        else:
            first = int(low if low is not None else (high or 0) - _RANDOM_INTEGER_SPAN)
            last = int(high if high is not None else ends[0] + _RANDOM_INTEGER_SPAN)
            further = [
                end + sign * step
                for end in ends
                for sign in (1, -1)
                for step in _FURTHER_INTEGER_STEPS
            ]
            scattered = st.integers(first, last) | st.sampled_from(
                [*listed, *filter(is_allowed, map(int, further))]
            )
        return scattered.filter(is_allowed) | st.sampled_from(listed)

    words = " and ".join(r.description for r in ranges)
    noun = "integers" if kind is int else "fractions"
    return Examples(listed, Described(f"random {noun} {words}".strip(), build_strategy))


def _build_predicate(value_type: Type) -> Callable[[Any], bool]:
    def is_allowed(value: Any) -> bool:  # Hypothesis would print a partial with all its arguments
        return value_type.find_violation(value) is None

    return is_allowed


def _build_container_examples(value_type: Type, parts: list[Examples]) -> Examples:
    """Sets, tuples, maps, pairs and functions, from the examples of their parts."""
    kind, is_allowed = value_type.kind, _build_predicate(value_type)
    construct: Callable[[list[tuple[Any, ...]]], Any] = {
        "set": lambda rows: frozenset(row[0] for row in rows),
        "tuple": lambda rows: tuple(row[0] for row in rows),
        "function": lambda rows: CyclicFunction(tuple(row[0] for row in rows)),
        "map": frozendict,
        "pair": lambda rows: rows[0],
    }[kind]  # type: ignore[assignment]
    min_size = int(kind in ("function", "pair"))

    def list_values() -> list[Any]:
        """Each size from the least, on values that start further along each time."""
        columns = [list(islice(values_of(each.listed, {}), 16)) for each in parts]
        rows = list(islice(zip(*map(cycle, columns), strict=False), 64))
        containers = (
            construct(rows[start : start + size])
            for start, size in ((0, min_size), (1, 1), (1, 2), (0, 3), (3, 4), (6, 3))
        )
        return list(dict.fromkeys(filter(is_allowed, containers)))

    def build_strategy() -> Any:
        drawn = (values_of(each.random, {}) for each in parts)
        row = st.tuples(
            *(x if isinstance(x, st.SearchStrategy) else st.sampled_from(list(x)) for x in drawn)
        )
        return (
            st.lists(row, min_size=min_size, max_size=_MAX_RANDOM_SIZE)
            .map(construct)
            .filter(is_allowed)
        )

    return Examples(
        Described(f"a few small {kind}s", list_values),
        Described(f"random small {kind}s", build_strategy),
    )
