"""Equation (6): from many long alternating sub-chains to a distance."""

import kmono_verify as kv
from kmono_verify import objects
from kmono_verify.objects import CubeFunction

from ..s2_preliminaries.claim_2_3 import (
    count_covered_points,
    count_members,
    state_disjoint_alternating,
)
from ..s2_preliminaries.claim_2_3_cases import (
    Chains,
    draw_cube_chains,
    draw_cube_function,
    iterate_chain_collections,
)
from .claim_3_6 import disjoint_chains_force_distance_on_the_cube

DENOMINATOR = 201_228_300


@kv.claim("black/eq-6", uses=[disjoint_chains_force_distance_on_the_cube, "black/eq-6/arithmetic"])
def the_kept_chains_force_distance(
    f: CubeFunction,
    k: kv.PositiveInt,
    span: kv.Positive,
    length: kv.PositiveInt,
    chains: Chains,
    count: kv.Natural,
    *,
    denominator: int = DENOMINATOR,
) -> kv.Statement:
    r"""Let $k'' \ge 24300k$, and let $\mathcal C'$ hold at least $|\mathcal C|/8281$ disjoint
    alternating chains of $f$, each of $k''/8100$ points, rounded up if that is not whole. Then the
    distance from $f$ to $k$-monotonicity is at least $|\bigcup \mathcal C'|/(3 \cdot 2^d) \ge
    |\mathcal C'|(k''/8100)/(3 \cdot 2^d) \ge k''|\mathcal C|/(201{,}228{,}300 \cdot 2^d)$."""
    kept = count_members(chains)
    return kv.given(
        wide=span >= 24300 * k,
        long=length >= kv.ratio(span, 8100),
        many=kept >= kv.ratio(count, 8281),
        **state_disjoint_alternating(f, length, chains),
    ).then(
        lambda: (
            kv.chain(objects.distance(f, k))
            .at_least(kv.ratio(count_covered_points(f, chains), 3 * f.size))
            .at_least(kv.ratio(kept * kv.ratio(span, 8100), 3 * f.size))
            .at_least(kv.ratio(span * count, denominator * f.size))
        ),
        trivial=kept == 0,
    )


@kv.claim("black/eq-6/arithmetic")
def the_constants_multiply(
    size: kv.PositiveInt,
    span: kv.Positive,
    length: kv.PositiveInt,
    count: kv.Natural,
    kept: kv.Natural,
    *,
    denominator: int = DENOMINATOR,
) -> kv.Statement:
    r"""In a domain of $M$ points, $|\mathcal C'| \ge |\mathcal C|/8281$ chains of
    $k' \ge k''/8100$ points give $k'|\mathcal C'|/(3M) \ge |\mathcal C'|(k''/8100)/(3M) \ge
    k''|\mathcal C|/(201{,}228{,}300\,M)$."""
    return kv.given(
        long=kv.at_least(length, kv.ratio(span, 8100)),
        many=kv.at_least(kept, kv.ratio(count, 8281)),
    ).then(
        kv.chain(kv.ratio(length * kept, 3 * size))
        .at_least(kv.ratio(kept * kv.ratio(span, 8100), 3 * size))
        .at_least(kv.ratio(span * count, denominator * size))
    )


the_constants_multiply.check(
    kv.Proof(),
    kv.Exhaustive(
        size=[1, 8], span=[24300, 24301], length=[3, 4], count=[0, 8281, 8282], kept=[0, 1, 2]
    ),
    kv.FailsWith(denominator=DENOMINATOR - 1),
)


the_kept_chains_force_distance.check(
    kv.Proof(
        lambda f, k, span, length, chains, count: [
            disjoint_chains_force_distance_on_the_cube.at(f, k, length, chains),
            the_constants_multiply.at(f.size, span, length, count, count_members(chains)),
        ],
        uses=[the_constants_multiply],
    ),
    kv.Exhaustive(
        f=objects.boolean_functions(max_d=3),
        k=[1],
        span=[24300],
        length=[3],
        chains=iterate_chain_collections,
        count=[8281, 2 * 8281],
    ),
    kv.Search(
        k=[1, 2],
        span=lambda k: [24300 * k, 24300 * k + 1],
        length=lambda span: [-(-span // 8100)],
        chains=draw_cube_chains,
        f=draw_cube_function,
        count=lambda chains: [8281 * len(chains)],
        cases=30,
    ),
    kv.FailsWith(denominator=DENOMINATOR - 1),
)
