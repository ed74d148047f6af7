"""Axes: the values that evidence gives to each argument of a statement.

An axis is a collection, a `by_effort` choice of axes, or a function of earlier axes, whose
parameters are matched by name: `n=range(1, 9), d=lambda n: range(1, n + 1)`.
"""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from kmono_verify.claims.verdicts import Effort
from kmono_verify.errors import InputError
from kmono_verify.language.printing import describe, shortened


@dataclass(frozen=True)
class ByEffort:
    choices: Mapping[Effort, Any]


def by_effort(quick: Any, thorough: Any, deep: Any = None) -> ByEffort:
    """An axis or a budget that grows with the effort. Deep defaults to thorough."""
    return ByEffort(
        dict(zip(Effort, (quick, thorough, thorough if deep is None else deep), strict=True))
    )


def at_effort(value: Any, effort: Effort) -> Any:
    return value.choices[effort] if isinstance(value, ByEffort) else value


@dataclass(frozen=True)
class Described:
    """An axis computed on demand, with the words in which the report names it."""

    description: str
    values: Callable[..., Any]


def described(description: str, values: Callable[..., Any]) -> Described:
    return Described(description, values)


def depending_on(name: str, description: str, values: Callable[[Any], Any]) -> Described:
    """An axis computed from one earlier axis, whose name is known only at run time."""

    def function(**earlier: Any) -> Any:
        return values(earlier[name])

    parameter = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY)
    function.__signature__ = inspect.Signature([parameter])  # type: ignore[attr-defined]
    return Described(description, function)


def unit_fractions() -> list[Fraction]:
    """Points of (0, 1), with both ends approached."""
    inner = [Fraction(1, 10), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(9, 10)]
    return [Fraction(1, 1000), *inner, Fraction(999, 1000)]


def require_reusable(axes: Mapping[str, Any]) -> None:
    for name, axis in axes.items():
        if isinstance(axis, ByEffort):
            for choice in axis.choices.values():
                require_reusable({name: choice})
        if isinstance(axis, Iterator):
            raise InputError(f"the axis {name} is an iterator, which runs only once; give a list")
        if isinstance(axis, int | Fraction | float | str):
            raise InputError(f"the axis {name} must list its values, as in {name}=[{axis!r}]")


@cache
def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    parameters = inspect.signature(function).parameters.values()
    return tuple(each.name for each in parameters if each.default is each.empty)


def needs(axis: Any) -> tuple[str, ...]:
    """The earlier axes on which this one depends."""
    function = axis.values if isinstance(axis, Described) else axis
    return _parameters(function) if callable(function) else ()


def values_of(axis: Any, earlier: Mapping[str, Any]) -> Any:
    function = axis.values if isinstance(axis, Described) else axis
    if not callable(function):
        return _in_fixed_order(axis)
    if unknown := [name for name in _parameters(function) if name not in earlier]:
        raise InputError(f"an axis depends on {', '.join(unknown)}, which must come before it")
    return _in_fixed_order(function(**{name: earlier[name] for name in _parameters(function)}))


def _in_fixed_order(values: Any) -> Any:
    """A set's order differs between processes, so shards dealt from it would miss cases."""
    return sorted(values, key=repr) if isinstance(values, set | frozenset) else values


def combinations(axes: Mapping[str, Any], earlier: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Every choice of one value an axis, the last axis changing fastest."""
    if not axes:
        yield dict(earlier)
        return
    (name, axis), *later = axes.items()
    for value in values_of(axis, earlier):
        yield from combinations(dict(later), {**earlier, name: value})


def describe_axes(axes: Mapping[str, Any]) -> str:
    return (
        "; ".join(f"{name}: {_describe_axis(axis)}" for name, axis in axes.items())
        or "no arguments"
    )


def _describe_axis(axis: Any) -> str:
    if hasattr(axis, "description"):
        return str(axis.description)
    if isinstance(axis, range) and len(axis) > 3:
        step = f" in steps of {describe(axis.step)}" if axis.step != 1 else ""
        return f"{describe(axis[0])} to {describe(axis[-1])}{step}"
    if callable(axis):
        return _describe_function(axis)
    if isinstance(axis, Sequence) and len(axis) > 8:
        return shortened(f"{len(axis):,} values from {describe(axis[0])} to {describe(axis[-1])}")
    if isinstance(axis, Collection):
        return shortened(", ".join(map(describe, _in_fixed_order(axis))))
    return shortened(repr(axis))


def _describe_function(function: Callable[..., Any]) -> str:
    if summary := inspect.getdoc(function):
        first = summary.partition("\n\n")[0].replace("\n", " ").rstrip(".")
        return first[0].lower() + first[1:]
    names = _parameters(function)
    return f"depending on {', '.join(names)}" if names else "computed"
