"""A function on a finite order, as plain data that a certificate can hold."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from kmono_verify.errors import InputError, TooLargeError
from kmono_verify.language.annotations import get_object_sort, register_record
from kmono_verify.language.arguments import Natural, PositiveInt
from kmono_verify.language.connectives import all_of, if_then_else
from kmono_verify.language.definitions import Definition, definition
from kmono_verify.language.expressions import Expression, Formula, to_number
from kmono_verify.language.measurements import LiteralSizeError, measurement
from kmono_verify.language.numbers import is_integer, power
from kmono_verify.language.printing import describe
from kmono_verify.language.sets import IntegerInterval, domain_of
from kmono_verify.language.symbols import ComparableExpression, to_term, wrap_term
from kmono_verify.language.tracing import get_trace
from kmono_verify.language.values import from_value, normalize_value
from kmono_verify.logic.errors import UndefinedError
from kmono_verify.logic.sorts import REAL, build_sort
from kmono_verify.logic.terms import Term, build
from kmono_verify.reference import order as literal

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from kmono_verify.claims.diagrams import Diagram
    from kmono_verify.order import Domain

Value = int | Fraction
Arcs = tuple[tuple[int, int], ...]

MAX_LITERAL_POINTS = 1 << 12
_MAX_RECHECK_POINTS = 1 << 20  # on the fast forms


class _PointSets:
    @property
    def point_set(self: Any) -> Set[int]:
        """The indices of the table."""
        return IntegerInterval(0, self.size - 1)

    @property
    def coordinate_set(self: Any) -> Set[int]:
        return IntegerInterval(0, self.d - 1)


@dataclass(frozen=True)
class Function(_PointSets):
    """A table of exact values on the grid with this `side` (2 is the cube), or on a poset.

    With `arcs`, the points are 0..size−1, and each pair (u, v) means u < v.

    >>> Function.of([0, 0, 0, 1]).d
    2
    """

    values: tuple[Value, ...]
    side: int = 2
    arcs: Arcs | None = None

    def __post_init__(self) -> None:
        if not self.values:
            raise InputError("a function needs at least one value")
        if self.arcs is not None:
            if not all(0 <= point < self.size for arc in self.arcs for point in arc):
                raise InputError(f"arcs must join points in 0..{self.size - 1}")
        elif self.side < 2 or self.side**self.d != self.size:
            raise InputError(f"{self.size} values do not fill a grid of side {self.side}")

    @classmethod
    def of(cls, values: Iterable[Any], domain: Domain | None = None) -> Function:
        """Wrap a table of the engine's, on the cube by default. Floats are refused."""
        listed = tuple(values.tolist() if hasattr(values, "tolist") else values)
        if not set(map(type, listed)) <= {int, Fraction}:
            listed = tuple(from_value(normalize_value(to_number(each))) for each in listed)
        if domain is None:
            return cls(listed)
        from kmono_verify.order import Grid

        if isinstance(domain, Grid):
            return cls(listed, max(domain.n, 2))
        if domain.points != domain.size:
            raise InputError("the poset has equal rows; list each point once")
        (starts, lower), row = domain.arcs(), domain.row_of.tolist()
        arcs = (
            (row[below], row[point])
            for point in range(domain.size)
            for below in lower[starts[point] : starts[point + 1]]
        )
        return cls(listed, arcs=tuple(arcs))

    def __call__(self, x: int) -> Value:
        """The value at the point with the index `x`."""
        if get_trace() is not None and isinstance(x, Expression):
            return wrap_term(to_term(self))(x)  # type: ignore[no-any-return]
        if x not in self.point_set:
            raise UndefinedError(f"a function of {self.size} points has no point {describe(x)}")
        return self.values[int(x)]

    @property
    def size(self) -> PositiveInt:
        return len(self.values)

    @cached_property
    def d(self) -> Natural:
        """The dimension of the cube or grid."""
        if self.arcs is not None:
            raise InputError("a function on a poset has no dimension")
        return next(d for d in range(self.size + 1) if self.side**d >= self.size)

    @property
    def is_on_grid(self) -> bool:
        return self.arcs is None

    @property
    def dimension(self) -> int:
        """As `d`, and 0 on a poset."""
        return self.d if self.is_on_grid else 0

    @cached_property
    def image(self) -> frozenset[Value]:
        return frozenset(self.values)

    @cached_property
    def table(self) -> NDArray[Any]:
        """The values as the engine takes them."""
        import numpy as np

        small = all(type(value) is int and abs(value) < 1 << 62 for value in self.image)
        return np.array(self.values, np.int64 if small else object)

    @cached_property
    def domain(self) -> Domain:
        """The order as the engine takes it."""
        from kmono_verify.order import Grid, Poset

        if self.arcs is None:
            return Grid(self.side, self.d)
        return Poset.from_arcs(self.size, self.arcs)

    @property
    def order(self) -> literal.Order:
        """The order as the literal definitions take it."""
        require_literal_size(self)
        if self.arcs is None:
            return _grid_order(self.side, self.d)
        return _poset_order(self.size, self.arcs)

    def diagram(self, name: str) -> Diagram | None:
        """How the report draws it, when it is the argument `name` of a witness."""
        from kmono_verify.objects.diagrams import hasse_diagram

        return hasse_diagram(self, name)

    def __str__(self) -> str:
        if self.arcs is not None:
            return f"{describe(self.values)} on the poset with arcs {describe(self.arcs)}"
        grid = f"{{0,1}}^{self.d}" if self.side == 2 else f"[{self.side}]^{self.d}"
        shown = (
            describe(self.values) if self.size <= 32 else f"{describe(self.values[:16])[:-1]}, …)"
        )
        return f"{shown} on {grid}"


_grid_order = lru_cache(16)(literal.grid_order)
_poset_order = lru_cache(16)(literal.order_from_arcs)


def limit_literal_size(*definitions: Definition[..., Any]) -> None:
    """Make a recheck of each definition, whose first argument is a function, keep to the limit."""
    for each in definitions:

        def evaluate(f: Function, *others: Any, formula: Any = each.evaluate_formula) -> Any:
            require_literal_size(f)
            return formula(f, *others)

        each.recheck_by(evaluate)


def require_literal_size(f: Function) -> None:
    if f.size > _MAX_RECHECK_POINTS:
        raise TooLargeError(
            f"a recheck takes at most {_MAX_RECHECK_POINTS:,} points, not {f.size:,}"
        )
    if f.size > MAX_LITERAL_POINTS:
        raise LiteralSizeError(
            f"the literal definitions take at most {MAX_LITERAL_POINTS:,} points, not {f.size:,}"
        )


class _Arcs:
    """The sort of `Function.arcs`, of which a formula only asks whether it is None."""


class _Fields:
    """Any values of the fields of a function, whether or not they make one."""


_FIELD_SORTS = {
    "values": build_sort("map", REAL, REAL),
    **dict.fromkeys(("size", "side", "dimension"), REAL),
    "arcs": get_object_sort(_Arcs),
}


class SymbolicFunction(_PointSets, ComparableExpression):
    """An arbitrary `Function`, which the logic sees as nested pairs of its fields."""

    def _get_field(self, name: str) -> Any:
        term, index = self.term, list(_FIELD_SORTS).index(name)
        for _ in range(index):
            term = build("second", term)
        return wrap_term(term if name == "arcs" else build("first", term))

    values = property(lambda self: self._get_field("values"))
    size = property(lambda self: self._get_field("size"))
    side = property(lambda self: self._get_field("side"))

    @property
    def is_on_grid(self) -> Formula:
        return Formula(
            build("==", self._get_field("arcs").term, to_term(None, _FIELD_SORTS["arcs"]))
        )

    @property
    def d(self) -> Any:
        return wrap_term(build("require", self.is_on_grid.term, self._get_field("dimension").term))

    def __call__(self, x: Any) -> Any:
        return self.values[x]


def build_cube_function(d: Any, values: Any) -> Function:
    """`values` is a map from the 2^d points. Both may be symbols."""
    if get_trace() is None:
        return Function.of(values)
    term: Term = to_term(None, _FIELD_SORTS["arcs"])
    for field in (d, 2, power(2, d), values):
        term = build("pair", to_term(field), term)
    return wrap_term(build("require", all_of(is_integer(d), d >= 0).term, term))  # type: ignore[no-any-return]


@measurement
def is_poset_function(f: _Fields) -> bool:
    return True  # every value that reaches a measurement is a `Function`


@definition(notation=r"#1 \text{ is a function}")
def is_function(f: _Fields) -> bool:
    symbol: Any = f
    dimension = symbol._get_field("dimension")
    fills_grid = all_of(
        is_integer(symbol.side), symbol.side >= 2, symbol.size == power(symbol.side, dimension)
    )
    return all_of(  # type: ignore[return-value]
        *(is_integer(symbol.size), symbol.size >= 1, is_integer(dimension), dimension >= 0),
        domain_of(symbol.values) == symbol.point_set,
        if_then_else(symbol.is_on_grid, fills_grid, all_of(dimension == 0, is_poset_function(f))),
    )


is_function.fast(lambda f: True)


def _construct_function(values: Any, size: int, side: int, dimension: int, arcs: Any) -> Function:
    return Function(from_value(values), int(side), arcs)


register_record(_Fields, _FIELD_SORTS, _construct_function, SymbolicFunction, lambda f: True)
register_record(Function, _FIELD_SORTS, _construct_function, SymbolicFunction, is_function)
