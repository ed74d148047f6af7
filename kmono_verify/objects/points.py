"""Points of the cube as indices into a table, whose bit i is coordinate i.

A set of coordinates is a bit mask too. An index x has no bit beyond x, which bounds each binder.
"""

from collections.abc import Callable
from typing import Annotated, Any, cast

from kmono_verify.language.arguments import Natural, Range
from kmono_verify.language.binders import build_map, count_where, for_all, product_over, sum_over
from kmono_verify.language.connectives import if_then_else
from kmono_verify.language.definitions import definition
from kmono_verify.language.expressions import Formula
from kmono_verify.language.numbers import power
from kmono_verify.language.sets import IntegerInterval
from kmono_verify.objects.functions import Function, build_cube_function

PointIndex = Natural
Bit = Annotated[int, Range(at_least=0, at_most=1)]


@definition(notation="#1_#2")
def get_bit(x: PointIndex, i: Natural) -> Bit:
    return cast(int, x // 2**i % 2)


@definition(notation=r"#1^{\oplus #2}")
def flip_bit(x: PointIndex, i: Natural) -> PointIndex:
    return cast(int, abs(x + (1 - 2 * get_bit(x, i)) * 2**i))


@definition(notation=r"\left|#1\right|")
def hamming_weight(x: PointIndex) -> Natural:
    return cast(int, count_where(IntegerInterval(0, x), lambda i: get_bit(x, i) == 1))


@definition(notation=r"\left(#1 \oplus #2\right)")
def xor_points(x: PointIndex, y: PointIndex) -> PointIndex:
    indices = IntegerInterval(0, x + y)
    return cast(
        int, sum_over(indices, lambda i: if_then_else(get_bit(x, i) == get_bit(y, i), 0, 2**i))
    )


@definition(notation=r"#1 \preceq #2")
def is_below(x: PointIndex, y: PointIndex) -> Formula:
    """Each coordinate of `x` is at most that of `y`."""
    return for_all(IntegerInterval(0, x), lambda i: get_bit(x, i) <= get_bit(y, i))


@definition(notation=r"\chi_#1\left(#2\right)")
def evaluate_character(mask: Natural, x: PointIndex) -> int:
    """The product of the signs 2·bit − 1 of the coordinates of `x` in the set `mask`."""
    return cast(
        int,
        product_over(
            IntegerInterval(0, mask),
            lambda i: if_then_else(get_bit(mask, i) == 1, 2 * get_bit(x, i) - 1, 1),
        ),
    )


get_bit.set_primitive(lambda x, i: x >> i & 1)
flip_bit.set_primitive(lambda x, i: x ^ 1 << i)
hamming_weight.set_primitive(int.bit_count)
xor_points.set_primitive(lambda x, y: x ^ y)
is_below.set_primitive(lambda x, y: x & y == x)
evaluate_character.set_primitive(lambda mask, x: -1 if (mask & ~x).bit_count() & 1 else 1)


def build_function(d: int, get_value: Callable[[PointIndex], Any]) -> Function:
    """The function on the cube of dimension `d` that has these values.

    >>> build_function(2, lambda x: get_bit(x, 0) * get_bit(x, 1)).values
    (0, 0, 0, 1)
    """
    return build_cube_function(d, build_map(IntegerInterval(0, power(2, d) - 1), get_value))


def restrict_function(f: Function, i: int, bit: int) -> Function:
    """The function of the other coordinates, in their order, with coordinate `i` set to `bit`.

    >>> restrict_function(Function((0, 1, 2, 3)), 0, 1).values
    (1, 3)
    """
    return build_function(f.d - 1, lambda x: f(x % 2**i + 2**i * (bit + 2 * (x // 2**i))))
