"""Observation 4.5: binary digits turn a function on a grid into one on a cube."""

from collections.abc import Callable

import kmono_verify as kv
from kmono_verify.objects import (
    Function,
    GridFunction,
    grid_functions,
    is_k_monotone,
    random_k_monotone_functions,
)

from .. import definitions
from ..definitions import Point, Table, build_cube, build_functions, build_grid
from .lemma_4_7 import SIGNS


@kv.definition
def decode_point(z: Point, d: kv.Natural, bits: kv.Natural) -> Point:
    """The point whose coordinate i has the digits z[i·bits], …, z[i·bits + bits − 1]."""
    return kv.build_map(  # type: ignore[no-any-return]
        kv.IntegerInterval(0, d - 1),
        lambda i: kv.sum_over(kv.IntegerInterval(0, bits - 1), lambda j: z[i * bits + j] * 2**j),
    )


@kv.claim("black/observation-4.5", uses=["black/definition-2.2"])
def binary_digits_keep_k_monotonicity(
    bits: kv.Natural, d: kv.PositiveInt, f: Table[Point], k: kv.PositiveInt
) -> kv.Statement:
    r"""Let $N$ be a power of two. If $f$ is $k$-monotone on $[N]^d$, then $f^{\mathsf{cube}}(z) =
    f(\boldsymbol b^{-1}(z))$ is $k$-monotone on the cube of dimension $d\log N$."""
    return kv.given(
        on_the_grid=kv.domain_of(f) == build_grid(2**bits, d),
        k_monotone=lambda: definitions.is_k_monotone(f, k),
    ).then(
        lambda: definitions.is_k_monotone(
            kv.build_map(build_cube(d * bits), lambda z: f[decode_point(z, d, bits)]), k
        ),
        trivial=k > d * bits,
    )


binary_digits_keep_k_monotonicity.check(
    kv.Exhaustive(
        bits=kv.by_effort([2], [2, 3]),
        d=[1],
        f=lambda bits, d: list(build_functions(build_grid(2**bits, d), 2)),
        k=[1, 2],
    ),
    kv.FailsWithout("k_monotone"),
)


def encode_binary(digit: int) -> int:
    return digit


def encode_gray(digit: int) -> int:
    return digit ^ digit >> 1


def map_to_cube(f: Function, code: Callable[[int], int]) -> Function:
    """The function whose value at the bits `code(x₁), code(x₂), …` is f(x)."""
    values = list(f.values)
    for x, value in enumerate(f.values):
        values[sum(code(x // f.side**i % f.side) * f.side**i for i in range(f.d))] = value
    return Function(tuple(values))


@kv.claim("black/observation-4.5/larger-grids", uses=["black/definition-2.2"])
def writing_in_binary_keeps_k_monotonicity(
    f: GridFunction, k: kv.PositiveInt, *, code: Callable[[int], int] = encode_binary
) -> kv.Statement:
    r"""Let $N$ be a power of two. Writing each coordinate in binary turns a $k$-monotone
    $f\colon [N]^d \to \{\pm1\}$ into a $k$-monotone function on the cube of dimension
    $d \log N$."""
    return kv.given(
        power_of_two=f.side.bit_count() == 1,
        k_monotone=is_k_monotone(f, k),
        into_signs=lambda: f.image <= set(SIGNS),
    ).then(
        lambda: is_k_monotone(map_to_cube(f, code), k),
        trivial=k > f.d * (f.side.bit_length() - 1),
    )


writing_in_binary_keeps_k_monotonicity.check(
    kv.Exhaustive(f=grid_functions(8, max_d=1, values=SIGNS), k=range(1, 5)),
    kv.Exhaustive(f=grid_functions(4, max_d=2, values=SIGNS, k=2), k=[1, 2]),
    kv.Search(
        k=range(1, 5), f=random_k_monotone_functions(side=8, max_d=3, values=SIGNS), cases=50
    ),
    kv.FailsWith(code=encode_gray),
    kv.FailsWithout("k_monotone"),
)
