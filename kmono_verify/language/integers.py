"""An int that stays exact under `/` and under a negative power."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from typing import Any


def _keep_exact(method: Callable[..., Any]) -> Callable[..., Any]:
    def operate(*operands: Any) -> Any:
        result = method(*operands)
        return ExactInt(result) if type(result) is int else result

    return operate


class ExactInt(int):
    """What the exact functions return for a whole number, so that `ratio(4, 2) / 3` is 2/3."""

    __slots__ = ()

    def __truediv__(self, other: Any) -> Any:
        return Fraction(self, other) if isinstance(other, int) else NotImplemented

    def __rtruediv__(self, other: Any) -> Any:
        return Fraction(other, self) if isinstance(other, int) else NotImplemented

    def __pow__(self, exponent: Any, modulus: Any = None) -> Any:
        if isinstance(exponent, int) and exponent < 0 and modulus is None:
            return Fraction(self) ** int(exponent)
        return _power(self, exponent, modulus)

    def __rpow__(self, base: Any, modulus: Any = None) -> Any:
        return ExactInt(base) ** self if isinstance(base, int) else NotImplemented

    __add__ = __radd__ = _keep_exact(int.__add__)
    __mul__ = __rmul__ = _keep_exact(int.__mul__)
    __sub__, __rsub__ = _keep_exact(int.__sub__), _keep_exact(int.__rsub__)
    __floordiv__, __mod__ = _keep_exact(int.__floordiv__), _keep_exact(int.__mod__)
    __neg__, __abs__ = _keep_exact(int.__neg__), _keep_exact(int.__abs__)


_power = _keep_exact(int.__pow__)


def convert_to_exact(value: Any) -> Any:
    """A copy of `value` with an `ExactInt` for each int, in containers and dataclasses too."""
    if type(value) is int:
        return ExactInt(value)
    if type(value) in (tuple, list, set, frozenset):
        return type(value)(map(convert_to_exact, value))
    if type(value) in (dict, frozendict):
        return type(value)(map(convert_to_exact, value.items()))
    if is_dataclass(value) and not isinstance(value, type):
        names = (each.name for each in fields(value) if each.init)
        changes = {name: convert_to_exact(getattr(value, name)) for name in names}
        return replace(value, **changes)
    return value
