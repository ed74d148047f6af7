"""What a statement concludes. Both sides are kept, so that a report can show the slack."""

from collections.abc import Collection, Iterator
from numbers import Number as AnyNumber
from typing import Any, overload

from kmono_verify.language.chance import Chance, ChanceBound
from kmono_verify.language.expressions import (
    Fact,
    Formula,
    Number,
    Real,
    Relation,
    combine_formulas,
    is_bool,
    to_formula,
    to_number,
)
from kmono_verify.language.measurements import holds_symbol
from kmono_verify.language.printing import describe
from kmono_verify.language.tracing import refuse
from kmono_verify.logic.terms import build


def holds(truth: Any, text: str) -> Formula:
    """Conclude `truth`, which `text` puts in words for the report."""
    if isinstance(truth, Formula):
        return Fact(bool(truth), text) if isinstance(truth, Fact) else truth
    is_container = isinstance(truth, Iterator | Collection) and getattr(truth, "ndim", 1) > 0
    if not isinstance(truth, Real) and (callable(truth) or is_container):  # true, whatever it holds
        raise TypeError(
            f"holds() needs one truth value, not a {type(truth).__name__}; join several by all_of"
        )
    return Fact(bool(truth), text)


@overload
def at_most(left: Chance, right: Number) -> ChanceBound: ...
@overload
def at_most(left: Number, right: Number) -> Relation: ...
def at_most(left: Number | Chance, right: Number) -> Relation | ChanceBound:
    if isinstance(left, Chance):
        return ChanceBound(left, to_number(right), upper=True)
    return Relation(to_number(left), "<=", to_number(right))


@overload
def at_least(left: Chance, right: Number) -> ChanceBound: ...
@overload
def at_least(left: Number, right: Number) -> Relation: ...
def at_least(left: Number | Chance, right: Number) -> Relation | ChanceBound:
    if isinstance(left, Chance):
        return ChanceBound(left, to_number(right), upper=False)
    return Relation(to_number(left), ">=", to_number(right))


def less_than(left: Number, right: Number) -> Relation:
    return Relation(to_number(left), "<", to_number(right))


def greater_than(left: Number, right: Number) -> Relation:
    return Relation(to_number(left), ">", to_number(right))


class _Equality(Fact):
    """Two values that are not numbers. They are described only if the report shows them."""

    def __init__(self, left: object, right: object) -> None:
        super().__init__(bool(left == right))
        self._sides = left, right

    def format_text(self) -> str:
        return " = ".join(map(describe, self._sides))


def equal(left: Any, right: Any) -> Formula:
    """Of numbers, truth values, sets, maps, tuples or any other values."""
    sides = left, right
    if any(isinstance(side, AnyNumber | Real) and not is_bool(side) for side in sides):
        return Relation(to_number(left), "==", to_number(right))
    if any(isinstance(side, Formula) for side in sides):
        return combine_formulas("==", to_formula(left), to_formula(right))
    _refuse_floats(sides)
    if not holds_symbol(sides):
        return _Equality(left, right)
    if isinstance(left, tuple) and isinstance(right, tuple):
        parts = [equal(*pair).term for pair in zip(left, right, strict=False)]
        return Formula(build("and", *parts)) if len(left) == len(right) else Fact(False)
    if isinstance(left, list) or isinstance(right, list):
        refuse("a list equals no tuple in Python; write a tuple")
    return to_formula(left == right)


def _refuse_floats(value: object) -> None:
    if isinstance(value, tuple | list | set | frozenset):
        for part in value:
            _refuse_floats(part)
    elif isinstance(value, float):
        to_number(value)
