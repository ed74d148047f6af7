"""Claim 3.7: each set X_a of equation (3) holds many long disjoint chains."""

from fractions import Fraction
from functools import partial

import kmono_verify as kv

from ..definitions import build_range
from .construction import quantify_over_regime
from .eq_3 import build_value_class
from .theorem_3_9 import are_vertex_disjoint, build_chains


@kv.claim("black/claim-3.7", uses=["black/claim-3.7/explicit"])
def many_disjoint_chains() -> kv.Statement:
    r"""Under the assumptions of Section 3, each $X_a$ with $a \le r - 2$ holds
    $\Omega(2^d/\sqrt d)$ vertex-disjoint chains of $k'' = \varepsilon\sqrt d/(r - 1)$ points."""

    def state_bound(d: int, k: int, r: int, eps: Fraction, c: Fraction) -> kv.Formula:
        length = kv.ratio(eps * kv.sqrt(d), r - 1)
        return kv.for_all(
            build_range(r - 1),
            lambda a: kv.exists(
                kv.PowerSet(build_chains(build_value_class(d, k, r, eps, a), length)),
                lambda chains: kv.all_of(
                    are_vertex_disjoint(chains),
                    kv.size_of(chains) >= kv.ratio(c * kv.power(2, d), kv.sqrt(d)),
                ),
            ),
        )

    return kv.exists(kv.Positive, lambda c: quantify_over_regime(partial(state_bound, c=c)))


many_disjoint_chains.undecided(
    """No chain can be listed at d ≥ 48600², and the formula is not proved. The size of the top
    level is proved, and the paths to it are routed at d ≤ 16."""
)
