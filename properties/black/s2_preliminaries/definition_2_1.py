"""Definition 2.1: alternating chains. The literal form is `definitions.is_alternating_chain`."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import kmono_verify as kv
from kmono_verify import objects
from kmono_verify.objects import Function

from ..definitions import Point, Table, is_alternating_chain


@kv.measurement
def embed_function(f: Function) -> Table[Point]:
    """`f` on an isomorphic set of points: each element becomes the indicator of its down-set."""
    return frozendict(
        (tuple(int(y == x or y in below) for y in range(f.size)), f.values[x])
        for x, below in enumerate(f.order)
    )


@kv.claim("black/definition-2.1")
def alternation_is_the_longest_chain(
    f: Function, m: kv.PositiveInt, *, extra_points: int = 0
) -> kv.Statement:
    r"""A chain $x_1 \prec \dots \prec x_m$ is $m$-alternating when $f$ falls at its odd steps and
    rises at its even ones. There is one exactly when $m$ is at most the engine's alternation."""
    table = embed_function(f)
    sequences = kv.CartesianPower(kv.domain_of(table), m)
    return kv.iff(
        kv.exists(sequences, lambda chain: is_alternating_chain(table, chain)),
        m + extra_points <= objects.alternation(f),
    )


alternation_is_the_longest_chain.check(
    kv.Exhaustive(
        f=objects.cube_functions(max_d=2, values=range(3)), m=kv.by_effort([2, 3], range(1, 5))
    ),
    kv.FailsWith(extra_points=1),
)

REAL_VALUES = (-2, Fraction(-1, 3), 0, Fraction(1, 2), 7)


def find_longest_chain(f: Function) -> Sequence[int]:
    return list(map(int, kv.alternating_chain(f.table, f.domain)))


def find_rising_chain(f: Function) -> Sequence[int]:
    return list(map(int, kv.alternating_chain(-f.table, f.domain)))


@kv.claim("black/definition-2.1/engine")
def engine_finds_a_longest_alternating_chain(
    f: Function, *, finder: Callable[[Function], Sequence[int]] = find_longest_chain
) -> kv.Statement:
    r"""A chain $x_1 \prec \dots \prec x_m$ is $m$-alternating when $f$ falls at its odd steps and
    rises at its even ones. The engine's chain is of this kind, and none is longer."""
    chain = finder(f)
    return [
        kv.holds(objects.is_alternating_chain(f, chain), f"the chain {chain} alternates"),
        kv.equal(len(chain), objects.alternation.literal(f)),
    ]


engine_finds_a_longest_alternating_chain.check(
    kv.Exhaustive(
        f=kv.by_effort(
            objects.boolean_functions(max_d=3), objects.cube_functions(max_d=3, values=range(4))
        )
    ),
    kv.Search(f=objects.random_poset_functions(max_size=10, values=REAL_VALUES), cases=60),
    kv.Search(f=objects.random_grid_functions(max_side=4, max_d=3, values=REAL_VALUES), cases=40),
    kv.FailsWith(finder=find_rising_chain),
)
