"""The constant functions, on which the lower bounds of this section rest."""

from collections.abc import Set
from typing import Any

import kmono_verify as kv

from ..definitions import (
    Point,
    build_functions,
    build_k_monotone_class,
    is_alternating_chain,
    is_k_monotone,
)


def build_constant(points: Set[Any], value: kv.Number) -> Any:
    return kv.build_map(points, lambda x: value)


@kv.claim("black/lemma-4.4/constants")
def constants_are_k_monotone(
    points: Set[Point], k: kv.PositiveInt, value: kv.Natural
) -> kv.Statement:
    """A constant Boolean function is k-monotone."""
    return kv.given(bit=value <= 1).then(
        lambda: kv.is_member(build_constant(points, value), build_k_monotone_class(points, 2, k))
    )


def refute_first_step(points: Set[Point], k: int, value: int) -> kv.Reasons:
    f = build_constant(points, value)

    def refute_chain(chain: Any) -> kv.Formula:
        return kv.logical_not(is_alternating_chain(f, chain)).because(
            kv.is_member(chain[0], points),
            kv.is_member(chain[1], points),
            kv.is_member(0, kv.domain_of(chain)),
            kv.is_member(1, kv.domain_of(chain)),
            f[chain[1]] == f[chain[0]],
            kv.assume_negation(),
            kv.specialize_fact(is_alternating_chain(f, chain), 1),
        )

    return [
        kv.is_member(f, build_functions(points, 2)),
        kv.for_all(kv.CartesianPower(kv.domain_of(f), k + 1), refute_chain),
        is_k_monotone(f, k),
    ]


constants_are_k_monotone.check(
    kv.Proof(refute_first_step),
    kv.Exhaustive(points=[frozenset({(0,), (1,)})], k=[1, 2], value=[0, 1]),
)
