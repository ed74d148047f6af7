"""Definition 2.2: k-monotonicity, and the distance to it. See `definitions`."""

from fractions import Fraction
from typing import Annotated

import kmono_verify as kv
from kmono_verify import objects, order
from kmono_verify.objects import Function

from ..definitions import Epsilon, build_k_monotone_class, is_far, is_k_monotone
from .definition_2_1 import REAL_VALUES, embed_function, engine_finds_a_longest_alternating_chain


@kv.claim("black/definition-2.2", uses=["black/definition-2.1"])
def engine_follows_the_definition(
    f: Function, k: kv.PositiveInt, *, k_offset: int = 0
) -> kv.Statement:
    r"""A function is $k$-monotone when it has no $(k+1)$-alternating chain. The engine decides
    this property."""
    return kv.iff(is_k_monotone(embed_function(f), k), objects.is_k_monotone(f, k + k_offset))


engine_follows_the_definition.check(
    kv.Exhaustive(f=objects.boolean_functions(max_d=3), k=range(1, 4)), kv.FailsWith(k_offset=1)
)


@kv.claim("black/definition-2.2/far", uses=[engine_follows_the_definition])
def engine_distance_decides_farness(
    f: objects.BooleanFunction, k: kv.PositiveInt, eps: Epsilon, *, k_offset: int = 0
) -> kv.Statement:
    r"""A Boolean function is $\varepsilon$-far from $\mathcal M_{2,k}$ exactly when the engine's
    distance is at least $\varepsilon$."""
    table = embed_function(f)
    return kv.iff(
        is_far(table, build_k_monotone_class(kv.domain_of(table), 2, k), eps),
        objects.distance(f, k + k_offset) >= eps,
    )


engine_distance_decides_farness.check(
    kv.Exhaustive(
        f=objects.boolean_functions(max_d=2), k=[1, 2], eps=[Fraction(1, 4), Fraction(1, 2)]
    ),
    kv.FailsWith(k_offset=1),
)


@kv.claim("black/definition-2.2/engine", uses=[engine_finds_a_longest_alternating_chain])
def engine_recognises_k_monotone_functions(
    f: Function, k: kv.PositiveInt, *, extra_points: int = 1
) -> kv.Statement:
    r"""A function is $k$-monotone when it has no $(k+1)$-alternating chain. The engine accepts
    exactly these functions."""
    has_chain = objects.alternation.literal(f) >= k + extra_points
    return kv.equal(kv.is_k_monotone(f.table, k, f.domain), not has_chain)


engine_recognises_k_monotone_functions.check(
    kv.Exhaustive(
        f=kv.by_effort(objects.boolean_functions(max_d=3), objects.boolean_functions(max_d=4)),
        k=range(1, 6),
    ),
    kv.Search(
        f=objects.random_poset_functions(max_size=10, values=REAL_VALUES), k=range(1, 5), cases=60
    ),
    kv.FailsWith(extra_points=2),
)

# Boolean functions of d variables that are monotone (OEIS A000372) and 2-monotone (A369313).
PUBLISHED_COUNTS = {1: (3, 4), 2: (6, 13), 3: (20, 101), 4: (168, 3938), 5: (7581, 3257610)}


@kv.claim("black/definition-2.2/census", uses=[engine_recognises_k_monotone_functions])
def census_agrees_with_published_counts(
    d: Annotated[int, kv.Range(at_least=1, at_most=5)], *, extra_points: int = 1
) -> kv.Statement:
    r"""Classifying all $2^{2^d}$ Boolean functions by their longest alternating chain gives the
    published numbers of monotone and of 2-monotone functions."""
    census = [int(count) for count in order.count_by_alternation(d)]
    counts = tuple(sum(census[: k + extra_points]) for k in (1, 2))
    return [kv.equal(sum(census), 2**2**d), kv.equal(counts, PUBLISHED_COUNTS[d])]


census_agrees_with_published_counts.check(
    kv.Exhaustive(d=kv.by_effort(range(1, 5), range(1, 6))), kv.FailsWith(extra_points=2)
)


@kv.claim("black/definition-2.2/distance", uses=[engine_recognises_k_monotone_functions])
def engine_finds_the_distance(f: Function, k: kv.PositiveInt, *, k_offset: int = 0) -> kv.Statement:
    r"""The distance from $f$ to $k$-monotonicity is the least share of its values that must
    change. The engine's minimum cut gives what trying every set of changes does."""
    return kv.equal(objects.changes.quickest(f, k + k_offset), objects.changes.literal(f, k))


engine_finds_the_distance.check(
    kv.Exhaustive(f=objects.boolean_functions(max_d=3), k=range(1, 4)),
    kv.Search(
        f=objects.random_poset_functions(max_size=6, values=range(4)), k=range(1, 4), cases=50
    ),
    kv.FailsWith(k_offset=1),
)
