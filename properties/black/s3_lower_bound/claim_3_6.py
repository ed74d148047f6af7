"""Claim 3.6: Claim 2.3 on the cube."""

from fractions import Fraction

import kmono_verify as kv
from kmono_verify.objects import CubeFunction

from ..s2_preliminaries.claim_2_3 import ON_SMALL_CUBES, disjoint_chains_force_distance
from ..s2_preliminaries.claim_2_3_cases import Chains, draw_cube_chains, draw_cube_function


@kv.claim("black/claim-3.6", uses=[disjoint_chains_force_distance])
def disjoint_chains_force_distance_on_the_cube(
    f: CubeFunction,
    k: kv.PositiveInt,
    length: kv.PositiveInt,
    chains: Chains,
    *,
    share: Fraction = Fraction(1, 3),
) -> kv.Statement:
    r"""Claim 2.3 for $f\colon \{0,1\}^d \to [r]$: disjoint $k'$-alternating chains with
    $k' \ge 3k$ that cover $m$ points put $f$ at distance at least $m/(3 \cdot 2^d)$."""
    return disjoint_chains_force_distance(f, k, length, chains, share=share)


disjoint_chains_force_distance_on_the_cube.check(
    kv.Proof(lambda f, k, length, chains: disjoint_chains_force_distance.at(f, k, length, chains)),
    ON_SMALL_CUBES,
    kv.Search(
        k=[1, 2],
        length=lambda k: range(3 * k, 3 * k + 2),
        chains=draw_cube_chains,
        f=draw_cube_function,
        cases=60,
    ),
    kv.FailsWith(share=Fraction(101, 300)),
)
