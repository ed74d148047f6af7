"""Section 3.4: the proof of Lemma 3.4, with explicit constants.

No draw inside the regime can be tabulated. The bound is derived from three steps that hold for any
blocks, checked on exact laws at small sizes, and from sizes that are certified inside the regime.
"""

from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify.reference.talagrand import Parameters

from ...classical.distributions import chance_at_least, chance_below, expectation, greatest
from ...classical.probability import reflection
from .eq_4_to_5_laws import a_chain_often_alternates, many_chains_often_alternate
from .eq_6 import DENOMINATOR, the_kept_chains_force_distance
from .lemma_3_3_cases import build_regime_parameters
from .lemma_3_4_laws import (
    ENUMERABLE_SHAPES,
    LONG_CHAINS,
    build_uniform_shape,
    compute_alternation_law,
    compute_covered_share,
    compute_distance_law,
    compute_long_share_law,
    compute_min_unique_probability,
    count_chain_points,
    has_equal_chains,
    sample_alternations,
)

COVERED_SHARE = Fraction(1, 20)  # the printed matching keeps half of the 0.10798·2^d/√d chains


def list_regime_parameters(ks: list[int], rs: list[int], inverses: list[int]) -> list[Parameters]:
    """The printed construction and the one with half the groups."""
    return [
        build_regime_parameters(k, r, groups, Fraction(1, inverse))
        for k in ks
        for groups in sorted({k, (k + 1) // 2})
        for r in rs
        for inverse in inverses
    ]


REGIME_CASES = kv.by_effort(
    list_regime_parameters([1, 3], [2, 3], [1, 100]),
    list_regime_parameters([1, 2, 3, 8], [2, 3, 5], [1, 2, 100]),
)
SAMPLED_CASES = kv.by_effort(
    list_regime_parameters([1, 3], [2], [1]) + list_regime_parameters([2], [3], [10]),
    list_regime_parameters([1, 2, 5], [2, 4], [1, 9]),
)


def state_standing_assumptions(p: Parameters) -> dict[str, kv.Conclusion]:
    return {"in_regime": p.in_regime, "at_most_k_groups": kv.at_most(p.groups, p.k)}


@kv.claim("black/lemma-3.4/sizes", uses=["black/claim-3.2/sharp", "black/claim-3.7/explicit/sharp"])
def the_regime_has_many_long_chains(
    p: Parameters, *, chains: Fraction = COVERED_SHARE
) -> kv.Statement:
    r"""Inside the regime, with $k$ groups of blocks or fewer, each chain has $k'' \ge 24300k$
    points, and each of them is in $U_i$ with probability above $1/45$. Half of the chains, as many
    as the printed matching keeps, cover at least $\varepsilon/20$ of the cube."""
    return kv.given(**state_standing_assumptions(p)).then(
        lambda: [
            has_equal_chains(p),
            kv.at_least(count_chain_points(p), 24300 * p.k),
            kv.greater_than(compute_min_unique_probability(p), Fraction(1, 45)),
            kv.at_least(kv.ratio(compute_covered_share(p), 2), chains * p.eps),
            kv.greater_than(p.eps, 0),
        ],
        labels={"inside the regime": p.in_regime},
    )


the_regime_has_many_long_chains.check(
    kv.Exhaustive(p=REGIME_CASES), kv.FailsWith(chains=Fraction(1, 18))
)


@kv.claim("black/lemma-3.4/coins", uses=["black/eq-3"])
def each_coin_turns_half_the_time(
    p: Parameters, *, share: Fraction = Fraction(1, 2)
) -> kv.Statement:
    r"""For any blocks and terms, let each point be in $U_i$ with probability at least $u$. Then
    $E[A(C)] \ge uk''/2$. The count starts from a value $a$ put before the chain, since a first
    rise is no change of sign."""
    bound = share * compute_min_unique_probability(p) * count_chain_points(p)
    return kv.given().then(
        kv.at_least(expectation(compute_alternation_law(p)), bound), trivial=kv.at_most(bound, 1)
    )


each_coin_turns_half_the_time.check(
    kv.Exhaustive(p=LONG_CHAINS), kv.FailsWith(share=Fraction(3, 5))
)


@kv.claim("black/lemma-3.4/counting")
def long_chains_are_counted_linearly(p: Parameters, t: kv.Positive) -> kv.Statement:
    r"""For any blocks that give every chain $k''$ points, $A(C) \le k''$, $Z \le |\mathcal C|$,
    and $E[Z]/|\mathcal C|$ is the mean over the chains of $P[A(C) \ge t]$."""
    return kv.given(equal_chains=has_equal_chains(p)).then(
        lambda: [
            kv.at_most(greatest(compute_alternation_law(p)), count_chain_points(p)),
            kv.at_most(greatest(compute_long_share_law(p, t)), 1),
            kv.equal(
                expectation(compute_long_share_law(p, t)),
                chance_at_least(compute_alternation_law(p), t),
            ),
        ]
    )


long_chains_are_counted_linearly.check(
    kv.Exhaustive(
        p=[*ENUMERABLE_SHAPES, build_uniform_shape(4, 1, 3, 1, (1, 4, 5), 1)], t=[Fraction(3, 2), 3]
    ),
    kv.FailsWithout("equal_chains"),
)


@kv.claim(
    "black/lemma-3.4/far-when-many",
    uses=[
        the_kept_chains_force_distance,
        "black/lemma-3.4/sub-chain-length",
        "black/lemma-3.4/sub-chain-length/repaired",
    ],
)
def many_long_chains_make_a_draw_far(
    p: Parameters, t: kv.Positive, z: kv.Positive, far: Fraction, *, exponent: int = 1
) -> kv.Statement:
    r"""For any blocks and $t \ge 3k$, a draw is at distance at least $zt|\mathcal C|/(3 \cdot 2^d)$
    at least as often as a share $z$ of the chains has $A(C) \ge t$."""
    many = chance_at_least(compute_long_share_law(p, t), z)
    return kv.given(
        long=kv.at_least(t, 3 * p.k**exponent),
        forced=kv.at_most(3 * count_chain_points(p) * far, z * t * compute_covered_share(p)),
    ).then(
        lambda: kv.at_least(chance_at_least(compute_distance_law(p), far), many),
        trivial=kv.equal(many, 0),
    )


many_long_chains_make_a_draw_far.check(
    kv.Exhaustive(
        p=[*ENUMERABLE_SHAPES[:4], build_uniform_shape(3, 3, 2, 1, (1, 4), 1)],
        t=[1, 3],
        z=[Fraction(1, 4), Fraction(1, 2), 1],
        far=lambda p: [Fraction(changes, 2**p.d) for changes in range(1, 6)],
    ),
    kv.FailsWithout("long"),
    kv.FailsWithout("forced"),
    kv.FailsWith(exponent=0),
)


@kv.claim(
    "black/lemma-3.4/mean-alternation",
    uses=[the_regime_has_many_long_chains, each_coin_turns_half_the_time],
)
def chains_alternate_on_average(p: Parameters, *, one_in: int = 90) -> kv.Statement:
    r"""Inside the regime $E[A(C)] \ge k''/90$, and $E[k'' - A(C)] < k''(1 - 1/90)$. The strict
    inequality does not follow from the first, but it holds, as $1/45$ is never attained."""
    return kv.given(**state_standing_assumptions(p)).then(
        lambda: [
            kv.at_least(
                expectation(compute_alternation_law(p)), kv.ratio(count_chain_points(p), one_in)
            ),
            kv.less_than(
                count_chain_points(p) - expectation(compute_alternation_law(p)),
                count_chain_points(p) * Fraction(89, 90),
            ),
        ]
    )


@kv.claim("black/lemma-3.4/one-chain", uses=["black/claim-3.2"])
def sampled_chains_alternate(
    p: Parameters, a: kv.Natural, *, mean: Fraction = Fraction(1, 90)
) -> kv.Statement:
    r"""Inside the regime, for each chain in $X_a$, $E[A(C)] \ge k''/90$ and
    $P[A(C) < k''/8100] \le 1 - 1/91$. Here the law of $f$ along the chain is sampled."""

    def count_below_alternation(rng: Any, n: int) -> int:
        return int(
            (
                rng.integers(int(count_chain_points(p)), size=n) < sample_alternations(p, a, rng, n)
            ).sum()
        )

    def count_short_chains(rng: Any, n: int) -> int:
        return int((8100 * sample_alternations(p, a, rng, n) < int(count_chain_points(p))).sum())

    return kv.given(**state_standing_assumptions(p), a_value=a < p.r - 1).then(
        [
            kv.at_least(
                kv.probability(
                    "a uniform one of 1..k'' is at most A(C)", count=count_below_alternation
                ),
                mean,
            ),
            kv.at_most(
                kv.probability("A(C) < k''/8100", count=count_short_chains), Fraction(90, 91)
            ),
        ],
        labels={"inside the regime": p.in_regime},
    )


sampled_chains_alternate.check(
    kv.MonteCarlo(p=SAMPLED_CASES, a=lambda p: sorted({0, p.r - 2}), trials=10_000),
    kv.FailsWith(mean=Fraction(1, 5)),
)

chains_alternate_on_average.check(
    kv.Proof(
        lambda p: [the_regime_has_many_long_chains.at(p), each_coin_turns_half_the_time.at(p)]
    ),
    kv.UnprovableWith(one_in=89),
)

STEPS = [
    the_regime_has_many_long_chains,
    chains_alternate_on_average,
    a_chain_often_alternates,
    long_chains_are_counted_linearly,
    many_chains_often_alternate,
    many_long_chains_make_a_draw_far,
    reflection,
]


def state_often_far(p: Parameters, one_in: int, **groups: kv.Conclusion) -> kv.Statement:
    return kv.given(**state_standing_assumptions(p), **groups).then(
        lambda: kv.at_least(
            chance_at_least(compute_distance_law(p), compute_distance_bound(p)), Fraction(1, one_in)
        )
    )


def compute_distance_bound(p: Parameters) -> Any:
    return p.eps * (COVERED_SHARE / DENOMINATOR)


def derive_distance_bound(p: Parameters) -> kv.Reasons:
    t, z = kv.ratio(count_chain_points(p), 8100), Fraction(1, 8281)
    lengths, share = compute_alternation_law(p), compute_long_share_law(p, t)
    sizes = the_regime_has_many_long_chains.at(p)
    counting = [sizes, long_chains_are_counted_linearly.at(p, t)]
    first_markov = [
        *counting,
        chains_alternate_on_average.at(p),
        a_chain_often_alternates.at(lengths, count_chain_points(p)),
        reflection.at(lengths, count_chain_points(p), t),
    ]
    return (
        kv.chain(chance_at_least(compute_distance_law(p), compute_distance_bound(p)))
        .at_least(
            chance_at_least(share, z),
            by=[sizes, many_long_chains_make_a_draw_far.at(p, t, z, compute_distance_bound(p))],
        )
        .equals(1 - chance_below(share, z), by=reflection.at(share, 1, z))
        .at_least(Fraction(1, 92), by=[first_markov, many_chains_often_alternate.at(share, 1)])
    )


@kv.claim("black/lemma-3.4/explicit", uses=STEPS)
def no_functions_are_far_explicitly(p: Parameters, *, one_in: int = 92) -> kv.Statement:
    r"""Inside the regime, with probability at least $1/92$, a draw of $\mathcal D_{no}$ is at
    distance at least $\varepsilon/(20 \cdot 201{,}228{,}300)$ from $k$-monotonicity."""
    return state_often_far(p, one_in, k_groups=kv.equal(p.groups, p.k))


@kv.claim("black/lemma-3.4/half-the-groups", uses=STEPS)
def no_functions_with_half_the_groups_are_far(p: Parameters, *, one_in: int = 92) -> kv.Statement:
    r"""Lemma 3.4 holds with the same constants for $\lceil k/2\rceil$ groups of blocks: they are
    fewer but thicker, and a chain still has $k'' = \varepsilon\sqrt d/(r-1)$ points."""
    return state_often_far(
        p,
        one_in,
        half_the_groups=[kv.at_least(2 * p.groups, p.k), kv.at_most(2 * p.groups, p.k + 1)],
    )


no_functions_are_far_explicitly.check(kv.Proof(derive_distance_bound), kv.UnprovableWith(one_in=91))
no_functions_with_half_the_groups_are_far.check(
    kv.Proof(derive_distance_bound), kv.UnprovableWith(one_in=91)
)
