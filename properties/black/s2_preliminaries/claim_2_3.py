"""Claim 2.3: disjoint alternating chains force a distance from k-monotonicity."""

from collections.abc import Sequence, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify import objects
from kmono_verify.objects import Function

from .claim_2_3_cases import (
    Chains,
    draw_poset_chains,
    draw_poset_function,
    iterate_chain_collections,
)


@kv.measurement
def is_alternating(f: Function, chain: tuple[int, ...]) -> bool:
    """Definition 2.1, for a sequence of indices into the table of `f`."""
    return objects.is_alternating_chain(f, chain)


@kv.definition(notation=r"\bigcup #2")
def build_union(points: Set[int], chains: Chains) -> Set[Fraction]:
    """The members of `points` that lie on one of `chains`."""
    return kv.filter_set(
        points,  # type: ignore[arg-type]
        lambda x: kv.exists(
            kv.domain_of(chains),
            lambda c: kv.exists(kv.domain_of(chains[c]), lambda i: chains[c][i] == x),
        ),
    )


@build_union.fast
def _build_union(points: Set[int], chains: Chains) -> Set[Any]:
    return frozenset(x for chain in chains for x in chain if x in points)


def count_members(sequence: Sequence[Any]) -> int:
    return kv.size_of(kv.domain_of(sequence))


def count_covered_points(f: Function, chains: Chains) -> int:
    return kv.size_of(build_union(f.point_set, chains))


def state_disjoint_alternating(f: Function, length: int, chains: Chains) -> dict[str, Any]:
    """Premises: `chains` are `length`-alternating for `f`, and no point is counted twice."""
    return {
        "alternating": kv.for_all(
            kv.domain_of(chains),
            lambda c: kv.all_of(count_members(chains[c]) == length, is_alternating(f, chains[c])),
        ),
        "disjoint": count_covered_points(f, chains) == length * count_members(chains),
    }


@kv.claim(
    "black/claim-2.3",
    uses=[
        "black/definition-2.2/distance",
        "black/claim-2.3/few-sign-changes",
        "black/claim-2.3/many-sign-changes",
        "black/claim-2.3/one-change",
        "black/claim-2.3/third",
    ],
)
def disjoint_chains_force_distance(
    f: Function,
    k: kv.PositiveInt,
    length: kv.PositiveInt,
    chains: Chains,
    *,
    share: Fraction = Fraction(1, 3),
) -> kv.Statement:
    r"""Let $k' \ge 3k$, and let $\mathcal C$ be a collection of disjoint $k'$-alternating chains of
    a function $f$ on a poset $\mathcal X$. Then the distance from $f$ to $k$-monotonicity is at
    least $|\bigcup \mathcal C|/(3|\mathcal X|)$."""
    return kv.given(long=length >= 3 * k, **state_disjoint_alternating(f, length, chains)).then(
        lambda: objects.distance(f, k) >= share * kv.ratio(count_covered_points(f, chains), f.size),
        trivial=count_members(chains) == 0,
    )


ON_SMALL_CUBES = kv.Exhaustive(
    f=kv.by_effort(
        objects.boolean_functions(max_d=3), objects.cube_functions(max_d=3, values=range(3))
    ),
    k=[1],
    length=range(1, 5),
    chains=iterate_chain_collections,
)
ON_POSETS = kv.Search(
    k=range(1, 4),
    length=lambda k: range(3 * k, 3 * k + 4),
    chains=draw_poset_chains,
    f=draw_poset_function,
    cases=60,
)


disjoint_chains_force_distance.check(
    ON_SMALL_CUBES,
    ON_POSETS,
    kv.FailsWith(share=Fraction(101, 300)),
    kv.FailsWithout("long"),
    kv.FailsWithout("disjoint"),
)


@kv.claim("black/claim-2.3/sharp", uses=["black/definition-2.2/distance"])
def each_chain_costs_half_its_excess(
    f: Function, k: kv.PositiveInt, length: kv.PositiveInt, chains: Chains
) -> kv.Statement:
    r"""Each of the disjoint chains forces $\lceil (k'-k)/2 \rceil$ changes, and no more in
    general. The printed third is this number at $k' = 3k$."""
    changes_per_chain = kv.ceil(kv.ratio(length - k, 2))
    return kv.given(long=length >= 3 * k, **state_disjoint_alternating(f, length, chains)).then(
        lambda: kv.at_least(objects.changes(f, k), changes_per_chain * count_members(chains)),
        trivial=kv.equal(count_members(chains), 0),
    )


each_chain_costs_half_its_excess.check(ON_SMALL_CUBES, ON_POSETS, kv.FailsIfStrict())
