"""The last line of Lemma 4.4's proof: the degree at which Lemma 4.7 is applied in Theorem 4.6."""

from fractions import Fraction
from math import comb
from typing import Annotated

import kmono_verify as kv
from kmono_verify.objects import (
    Function,
    SignFunction,
    alternation,
    is_k_monotone,
    weight_above,
    weight_by_level,
)

from .lemma_4_7 import fourier_tail_is_small

# A function of the Hamming weight, as its values at the weights 0..d.
Profile = Annotated[
    tuple[int, ...],
    kv.Requires("two or more signs", lambda signs: len(signs) > 1 and set(signs) <= {-1, 1}),
]


def list_zigzag_profiles(k: int, max_d: int) -> list[Profile]:
    """In each dimension, the profile that changes sign at each of the k middle levels."""
    return [
        tuple(1 if min(max(level - (d - k + 1) // 2, 0), k) % 2 else -1 for level in range(d + 1))
        for d in range(1, max_d + 1)
    ]


def build_chain_function(profile: Profile) -> Function:
    return Function(profile, side=len(profile))


def build_symmetric_function(profile: Profile) -> Function:
    return Function(tuple(profile[x.bit_count()] for x in range(2 ** (len(profile) - 1))))


def compute_level_weight(profile: Profile, size: int, sign: int = -1) -> Fraction:
    """The Fourier weight on the sets of one size, by Krawtchouk's sums."""
    d = len(profile) - 1
    correlation = sum(
        profile[inside + outside] * sign**inside * comb(size, inside) * comb(d - size, outside)
        for inside in range(size + 1)
        for outside in range(d - size + 1)
    )
    return comb(d, size) * Fraction(correlation, 2**d) ** 2


@kv.claim("black/lemma-4.4/tail/symmetric")
def profiles_stand_for_their_functions(profile: Profile, *, sign: int = -1) -> kv.Statement:
    r"""A function of the Hamming weight has the alternation of its profile, and Krawtchouk's sums
    give its Fourier weight at each level."""
    f, sizes = build_symmetric_function(profile), range(len(profile))
    return [
        kv.equal(alternation(f), alternation(build_chain_function(profile))),
        kv.equal(
            weight_by_level(f), tuple(compute_level_weight(profile, size, sign) for size in sizes)
        ),
    ]


profiles_stand_for_their_functions.check(
    kv.Exhaustive(
        profile=kv.by_effort(
            list_zigzag_profiles(2, 8) + list_zigzag_profiles(3, 13),
            list_zigzag_profiles(3, 16) + list_zigzag_profiles(4, 16),
        )
    ),
    kv.FailsWith(sign=1),
)


@kv.claim("black/lemma-4.4/tail/repaired", uses=[fourier_tail_is_small])
def twice_the_degree_is_enough(
    f: SignFunction, k: kv.PositiveInt, eps: kv.OpenUnit
) -> kv.Statement:
    r"""A $k$-monotone $f$ of $n$ bits has weight at most $\varepsilon/2$ above degree
    $2k\sqrt n/\varepsilon$."""
    cut = kv.ratio(k * kv.sqrt(f.d), kv.ratio(eps, 2))
    return kv.given(k_monotone=is_k_monotone(f, k)).then(
        lambda: kv.at_most(weight_above(f, cut), kv.ratio(eps, 2)), trivial=lambda: cut >= f.d
    )


twice_the_degree_is_enough.check(
    kv.Exhaustive(
        f=[
            build_symmetric_function(profile)
            for k in (1, 2, 9)
            for profile in list_zigzag_profiles(k, 9)
        ],
        k=[1],
        eps=[Fraction(7, 10), Fraction(99, 100)],
    ),
    kv.FailsWithout("k_monotone"),
)


@kv.claim("black/lemma-4.4/tail", uses=[fourier_tail_is_small, profiles_stand_for_their_functions])
def the_printed_degree_is_enough(
    k: kv.PositiveInt, profile: Profile, eps: kv.OpenUnit
) -> kv.Statement:
    r"""Theorem 4.6 applies at $\tau = k\sqrt n/\varepsilon$, with $n = d\log N$: a $k$-monotone
    function of $n$ bits has weight at most $\varepsilon/2$ above $\tau$. It is stated here for
    functions of the Hamming weight, at $N = 2$."""
    n = len(profile) - 1
    above = [size for size in range(n + 1) if size * eps > k * kv.sqrt(n)]
    return kv.given(k_monotone=is_k_monotone(build_chain_function(profile), k)).then(
        lambda: kv.at_most(
            sum(compute_level_weight(profile, size) for size in above), kv.ratio(eps, 2)
        ),
        trivial=not above,
    )


the_printed_degree_is_enough.check(
    kv.Exhaustive(
        k=[1, 2, 3], profile=lambda k: list_zigzag_profiles(k, 13), eps=[Fraction(99, 100)]
    )
).erratum(
    "remark",
    """At this τ, Lemma 4.7 bounds the tail by ε, and Theorem 4.6 asks for ε/2. A
    3-monotone zigzag of the weight on 13 bits has more than ε/2 there.""",
    survives="Lemma 4.4's exponent, since doubling τ only changes the constant in it.",
    repair=twice_the_degree_is_enough,
)
