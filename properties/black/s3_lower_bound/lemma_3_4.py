"""Lemma 3.4: the functions of D_no are far from k-monotone."""

from fractions import Fraction
from functools import partial

import kmono_verify as kv
from kmono_verify.reference.talagrand import Parameters

from ..definitions import build_cube, build_k_monotone_class, is_far
from .construction import compute_no_probability, is_in_regime, quantify_over_regime


@kv.claim("black/lemma-3.4", uses=["black/lemma-3.4/explicit"])
def no_functions_are_far() -> kv.Statement:
    r"""Under the assumptions of Section 3, a draw of $\mathcal D_{no}$ is at distance
    $\Omega(\varepsilon)$ from $\mathcal M_{r,k}$ with probability $\Omega(1)$."""

    def state_bound(d: int, k: int, r: int, eps: Fraction, c: Fraction) -> kv.Formula:
        monotone_class = build_k_monotone_class(build_cube(d), r, k)
        return kv.at_least(
            compute_no_probability(d, k, r, eps, lambda f: is_far(f, monotone_class, c * eps)), c
        )

    return kv.exists(kv.Positive, lambda c: quantify_over_regime(partial(state_bound, c=c)))


no_functions_are_far.undecided(
    """No draw can be enumerated at d ≥ 48600², and the formula is not proved. The printed proof is
    followed with explicit constants, from steps that are checked at small sizes."""
)


SMALLEST_IN_REGIME = Parameters.printed(48600**2, k=1, r=2)


@kv.claim("black/lemma-3.4/sub-chain-length")
def the_sub_chains_have_a_whole_length(p: Parameters) -> kv.Statement:
    r"""Inside the regime $k''/8100$ is an integer, as the passage to $(k''/8100)$-alternating
    sub-chains and Claim 3.6 require."""
    length = kv.ratio(p.eps * kv.sqrt(p.d), p.r - 1)
    return kv.given(in_regime=is_in_regime(p.d, p.k, p.r, p.eps)).then(
        kv.is_integer(kv.ratio(length, 8100))
    )


@kv.claim("black/lemma-3.4/sub-chain-length/repaired")
def the_length_can_be_rounded_up(
    points: kv.Positive, k: kv.PositiveInt, longest: kv.Natural
) -> kv.Statement:
    r"""Let $k'' \ge 24300k$ and $A(C) \ge k''/8100$. Then $k' = \lceil k''/8100\rceil$ has
    $3k \le k' \le A(C)$, so $C$ has a $k'$-alternating sub-chain to which Claim 3.6 applies."""
    length = kv.ratio(points, 8100)
    return kv.given(wide=kv.at_least(points, 24300 * k), long=kv.at_least(longest, length)).then(
        [
            kv.at_most(3 * k, kv.ceil(length)),
            kv.at_most(kv.ceil(length), longest),
        ]
    )


the_length_can_be_rounded_up.check(
    kv.Proof(),
    kv.Exhaustive(points=[24300, 24301, 48600, 48602], k=[1, 2], longest=range(2, 9)),
    kv.FailsWithout("wide"),
    kv.FailsWithout("long"),
)

the_sub_chains_have_a_whole_length.check(
    kv.Exhaustive(p=[SMALLEST_IN_REGIME, Parameters.printed(48602**2, k=1, r=2)])
).erratum(
    "remark",
    """The standing assumptions make k'' an integer, but not k''/8100: at d = 48602², k = 1, r = 2
    and ε = 1 it is 6 + 1/4050.""",
    survives="Round the length up. Equation (6) and Lemma 3.4 keep their constants.",
    repair=the_length_can_be_rounded_up,
)
