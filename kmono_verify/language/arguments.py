"""The types of a statement's arguments. They are its quantifiers: no case may lie outside them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from kmono_verify.language.expressions import Number, Relation, to_number


@dataclass(frozen=True)
class Range:
    """Bounds on a number, as in `Annotated[Fraction, Range(above=0, at_most=1)]`."""

    at_least: int | Fraction | None = None
    at_most: int | Fraction | None = None
    above: int | Fraction | None = None
    below: int | Fraction | None = None

    def relations(self, value: Number) -> Iterator[Relation]:
        ends = {">=": self.at_least, ">": self.above, "<=": self.at_most, "<": self.below}
        return (
            Relation(value, sign, to_number(end)) for sign, end in ends.items() if end is not None
        )

    def test(self, value: Any) -> bool:
        return bool(
            (self.at_least is None or value >= self.at_least)
            and (self.above is None or value > self.above)
            and (self.at_most is None or value <= self.at_most)
            and (self.below is None or value < self.below)
        )

    @property
    def description(self) -> str:
        ends = ((name, end) for name, end in vars(self).items() if end is not None)
        return " and ".join(f"{name.replace('_', ' ')} {end}" for name, end in ends)


@dataclass(frozen=True)
class Requires:
    """Any other restriction, as in `Annotated[Function, Requires("on a cube", is_on_cube)]`.

    A proof can use it if `test` gives a formula on a symbol.
    """

    description: str
    test: Callable[[Any], object]


@dataclass(frozen=True, eq=False)
class Examples:
    """The axes that evidence takes for an argument of this type, when it is given none."""

    listed: Any
    random: Any
    swept: Any = None  # larger spaces, for a statement that batch kernels can serve
    # When several arguments have this: the axes of the first (for None), or of one after it.
    beside: Callable[[str | None], Examples] | None = None


Natural = Annotated[int, Range(at_least=0)]
PositiveInt = Annotated[int, Range(at_least=1)]
NonNegative = Annotated[Fraction, Range(at_least=0)]
Positive = Annotated[Fraction, Range(above=0)]
OpenUnit = Annotated[Fraction, Range(above=0, below=1)]
Probability = Annotated[Fraction, Range(at_least=0, at_most=1)]
