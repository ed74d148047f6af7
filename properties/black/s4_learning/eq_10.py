"""(10): the error of Algorithm 1 splits into that of the blocks and that of the grid learner."""

from collections.abc import Callable, Set
from fractions import Fraction
from itertools import product
from typing import Any

import kmono_verify as kv


@kv.claim("black/eq-10")
def errors_add_up[X, Z](
    points: Set[X],
    mass: Callable[[X], kv.NonNegative],
    grid: Set[Z],
    block: Callable[[X], Z],
    f: Callable[[X], int],
    f_block: Callable[[Z], int],
    h_block: Callable[[Z], int],
    *,
    factor: kv.Number = 1,
) -> kv.Statement:
    r"""For $h = h^{\mathsf{block}} \circ \mathsf{block}$, $P_\mu[h \ne f] \le P_\mu[f \ne
    f^{\mathsf{block}} \circ \mathsf{block}] + P_\mu[f^{\mathsf{block}} \circ \mathsf{block} \ne
    h]$, and the last term is
    $P_{\mathsf{block}(\mu)}[f^{\mathsf{block}} \ne h^{\mathsf{block}}]$."""

    def compute_mass(event: Callable[[X], Any]) -> Any:
        return kv.sum_over(points, lambda x: kv.if_then_else(event(x), mass(x), 0))

    rounding_error = compute_mass(lambda x: f(x) != f_block(block(x)))
    point_error = compute_mass(lambda x: f_block(block(x)) != h_block(block(x)))
    grid_error = kv.sum_over(
        grid,
        lambda z: kv.if_then_else(
            f_block(z) != h_block(z), compute_mass(lambda x: block(x) == z), 0
        ),
    )
    return kv.given(into_the_grid=kv.for_all(points, lambda x: kv.is_member(block(x), grid))).then(
        kv.chain(compute_mass(lambda x: h_block(block(x)) != f(x)))
        .at_most(rounding_error + factor * point_error)
        .equals(rounding_error + factor * grid_error)
    )


def sum_over_blocks(
    points: Any, mass: Any, grid: Any, block: Any, f_block: Any, h_block: Any
) -> kv.Reasons:
    def get_error(x: Any, z: Any) -> Any:
        return kv.if_then_else(f_block(z) != h_block(z), mass(x), 0)

    def get_term(x: Any, z: Any) -> Any:
        return kv.if_then_else(z == block(x), get_error(x, z), 0)

    def get_block_error(z: Any) -> Any:
        block_mass = kv.sum_over(points, lambda x: kv.if_then_else(block(x) == z, mass(x), 0))
        return kv.if_then_else(f_block(z) != h_block(z), block_mass, 0)

    def split_block(z: Any) -> kv.Reasons:
        total = kv.sum_over(points, lambda x: get_term(x, z))
        block_mass = kv.sum_over(points, lambda x: kv.if_then_else(block(x) == z, mass(x), 0))
        return kv.cases(
            f_block(z) != h_block(z),
            kv.equal(total, block_mass).because(kv.termwise()),
            kv.equal(total, 0).because(kv.termwise()),
        )

    return (
        kv.chain(kv.sum_over(points, lambda x: get_error(x, block(x))))
        .equals(
            kv.sum_over(points, lambda x: kv.sum_over(grid, lambda z: get_term(x, z))),
            by=kv.termwise(
                lambda x: kv.cite_axiom(
                    "sum_single", S=grid, y=block(x), f=lambda z: get_error(x, z)
                )
            ),
        )
        .equals(
            kv.sum_over(grid, lambda z: kv.sum_over(points, lambda x: get_term(x, z))),
            by=kv.cite_axiom("sum_swap", S=points, U=grid, F=get_term),
        )
        .equals(kv.sum_over(grid, get_block_error), by=kv.termwise(split_block))
    )


def list_bit_functions(period: int) -> list[kv.CyclicFunction]:
    return [kv.CyclicFunction(values) for values in product((0, 1), repeat=period)]


errors_add_up.check(
    kv.Proof(sum_over_blocks),
    kv.Exhaustive(
        points=[frozenset(range(3))],
        mass=[kv.CyclicFunction((Fraction(1, 7), Fraction(2, 7), Fraction(4, 7)))],
        grid=[frozenset(range(2))],
        block=list_bit_functions(3)[:4],
        f=list_bit_functions(3)[:4],
        f_block=list_bit_functions(2),
        h_block=list_bit_functions(2),
    ),
    kv.FailsWith(factor=Fraction(99, 100)),
)
