"""The steps of the proof of Claim 3.7, with explicit constants."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import isqrt
from typing import Any

import kmono_verify as kv
from kmono_verify import order
from kmono_verify.reference import routing as reference
from kmono_verify.reference.talagrand import REGIME_CONSTANT

from ...classical.entropy import binomial_by_entropy, entropy_loss, exponential_decays
from ..definitions import Epsilon, ImageSize
from .claim_3_8 import a_large_matching_exists, a_matching_covers_v
from .construction import has_whole_parameters
from .eq_3 import build_small_evidence

CHAIN_CONSTANT = Fraction(1, 11)
SMALLEST_D = (2 * REGIME_CONSTANT) ** 2
# The best constant tends to sqrt(2/π)/e² = 0.107982…, at ε = 1.
SHARP, PAST_SHARP = Fraction(10798, 100000), Fraction(108, 1000)


def compute_top_level(d: int, eps: Fraction) -> Any:
    """The level of V. It is whole under the standing assumptions; the floor tells a proof so."""
    return kv.floor(kv.ratio(d, 2) + eps * kv.sqrt(d) - 1)


def list_block_levels(d: int, k: int, r: int, eps: Fraction, a: int) -> list[range]:
    """The levels of X_a, block by block."""
    height = int(eps * isqrt(d) / (k * (r - 1)))
    starts = (d // 2 + (i * (r - 1) + a) * height for i in range(k))
    return [range(start, start + height) for start in starts]


@kv.claim("black/claim-3.7/degrees")
def the_degrees_suit_the_matching(
    half: kv.PositiveInt, t: kv.Natural, *, extra: int = 0
) -> kv.Statement:
    r"""Let $d$ be even and $t = \varepsilon\sqrt d - 1 \le d/2$. A point of level $d/2$ lies below
    $\Delta = \binom{d/2}{t} > 0$ points of level $d/2 + t$, and a point of that level lies above
    $\binom{d/2 + t}{t} \ge \Delta$ points of level $d/2$."""

    def state_conclusion() -> list[Any]:
        u, v = reference.level(2 * half, half), reference.level(2 * half, half + t)
        delta, above = kv.binomial(half + extra, t), kv.binomial(half + t, t)
        return [
            kv.equal({sum(reference.is_below(x, y) for y in v) for x in u}, {delta}),
            kv.equal({sum(reference.is_below(x, y) for x in u) for y in v}, {above}),
            kv.chain(above).at_least(delta).at_least(1),
        ]

    return kv.given(in_the_cube=kv.at_most(t, half)).then(state_conclusion)


the_degrees_suit_the_matching.check(
    kv.Exhaustive(half=kv.by_effort(range(1, 6), range(1, 7)), t=lambda half: range(half + 1)),
    kv.FailsWith(extra=1),
)


@kv.claim("black/claim-3.7/stirling", uses=[binomial_by_entropy, exponential_decays])
def the_top_level_is_large(
    d: kv.PositiveInt, j: kv.PositiveInt, *, constant: Fraction = CHAIN_CONSTANT
) -> kv.Statement:
    r"""If $d \ge 48600^2$ and $d/2 \le j \le d/2 + \sqrt d$, then
    $\binom dj \ge 2^d/(11\sqrt d)$. The level $V$ is such a level."""
    return kv.given(
        large=kv.at_least(d, SMALLEST_D),
        upper_half=kv.at_least(j, kv.ratio(d, 2)),
        near_the_middle=kv.at_most(j, kv.ratio(d, 2) + kv.sqrt(d)),
    ).then(lambda: kv.at_least(kv.binomial(d, j), kv.ratio(constant * kv.power(2, d), kv.sqrt(d))))


@kv.claim("black/claim-3.7/entropy")
def little_entropy_is_lost(x: Fraction, *, factor: Fraction = Fraction(101, 100)) -> kv.Statement:
    r"""For $0 \le x \le 1/10$, $(1 + x)\ln(1 + x) + (1 - x)\ln(1 - x) \le 1.01x^2$."""
    return kv.given(positive=kv.at_least(x, 0), small=kv.at_most(x, Fraction(1, 10))).then(
        lambda: kv.at_most(entropy_loss(x), factor * x * x)
    )


def derive_from_series(x: Fraction) -> kv.Reasons:
    upper, lower = x - x**2 / 2 + x**3 / 3, -x - x**2 / 2 - x**3 / 3
    return [
        kv.at_most((1 + x) * kv.log(1 + x), (1 + x) * upper).because(
            kv.at_most(kv.log(1 + x), upper)
        ),
        kv.at_most((1 - x) * kv.log(1 - x), (1 - x) * lower).because(
            kv.at_most(kv.log(1 - x), lower)
        ),
        kv.at_most((1 + x) * upper + (1 - x) * lower, Fraction(101, 100) * x * x),
    ]


little_entropy_is_lost.check(
    kv.Proof(derive_from_series),
    kv.Exhaustive(x=[Fraction(n, 100) for n in range(11)]),
    kv.FailsWith(factor=Fraction(1)),
)


def derive_from_entropy(d: int, j: int, constant: Fraction) -> kv.Chain:
    x = kv.ratio(2 * j, d) - 1
    loss, most = kv.ratio(d, 2) * entropy_loss(x), Fraction(202, 100)
    small_loss = (
        kv.chain(loss)
        .at_most(kv.ratio(d, 2) * Fraction(101, 100) * x * x, by=little_entropy_is_lost.at(x))
        .at_most(most)
    )
    decay: kv.Reasons = [small_loss, exponential_decays.at(loss, most)]
    return (
        kv.chain(kv.binomial(d, j))
        .at_least(
            kv.ratio(kv.power(2, d) * kv.exp(-loss), kv.sqrt(2 * d)),
            by=binomial_by_entropy.at(d, j),
        )
        .at_least(kv.ratio(kv.power(2, d) * kv.exp(-most), kv.sqrt(2 * d)), by=decay)
        .at_least(kv.ratio(constant * kv.power(2, d), kv.sqrt(d)))
    )


the_top_level_is_large.rest_on([little_entropy_is_lost]).check(
    kv.Proof(derive_from_entropy),
    kv.Exhaustive(
        d=[SMALLEST_D, 10**12, 10**16],
        j=lambda d: [d // 2 + quarters * isqrt(d) // 4 for quarters in range(6)],
    ),
    kv.FailsWith(constant=PAST_SHARP),
    kv.FailsWithout("near_the_middle"),
)


@kv.measurement
def count_max_chains(d: int, k: int, r: int, eps: Fraction, a: int) -> kv.Number:
    """The most disjoint chains of k'' points in X_a.

    Such a chain meets every level of X_a, and the cube splits into symmetric chains (de Bruijn,
    Tengbergen and Kruyswijk), so this is the size of the highest level.
    """
    return kv.binomial(d, list_block_levels(d, k, r, eps, a)[-1][-1])


def _find_literal_paths(d: int, low: int, high: int) -> Any:
    return reference.disjoint_paths(reference.level(d, low), reference.level(d, high), d)


@cache
def _find_valid_paths(router: Callable[[int, int, int], Any], d: int, high: int) -> list[list[int]]:
    paths = [list(map(int, path)) for path in router(d, d // 2, high)]
    ends = reference.level(d, d // 2), reference.level(d, high)
    if fault := reference.routing_fault(*ends, paths=paths):
        raise RuntimeError(fault)
    return paths


def _count_full_chains(router: Any, d: int, k: int, r: int, eps: Fraction, a: int) -> int:
    levels = set().union(*list_block_levels(d, k, r, eps, a))
    paths, length = (
        _find_valid_paths(router, d, compute_top_level(d, eps)),
        eps * isqrt(d) / (r - 1),
    )
    return sum(sum(x.bit_count() in levels for x in path) == length for path in paths)


@kv.measurement
def count_routed_chains(d: int, k: int, r: int, eps: Fraction, a: int) -> kv.Natural:
    """How many of a largest family of disjoint paths from U to V have k'' points in X_a."""
    return _count_full_chains(_find_literal_paths, d, k, r, eps, a)


@count_routed_chains.fast
def _count_routed_chains(d: int, k: int, r: int, eps: Fraction, a: int) -> int:
    return _count_full_chains(order.level_paths, d, k, r, eps, a)


@kv.claim(
    "black/claim-3.7/chains",
    uses=[
        "black/eq-3",
        the_degrees_suit_the_matching,
        a_large_matching_exists,
        a_matching_covers_v,
        "black/theorem-3.9",
    ],
)
def the_paths_leave_long_chains(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, a: kv.Natural
) -> kv.Statement:
    r"""There are $|V|$ disjoint paths from level $d/2$ to level $V$, at
    $d/2 + \varepsilon\sqrt d - 1$, and each leaves a chain of exactly $k''$ points in $X_a$.
    This needs the divisibility, but not a large $d$."""
    return kv.given(whole=has_whole_parameters(d, k, r, eps), a_set=kv.at_most(a, r - 2)).then(
        lambda: (
            kv.chain(count_max_chains(d, k, r, eps, a))
            .at_least(count_routed_chains(d, k, r, eps, a))
            .equals(kv.binomial(d, compute_top_level(d, eps)))
        )
    )


the_paths_leave_long_chains.check(build_small_evidence(4, 16), kv.FailsIfStrict())


@kv.claim("black/claim-3.7/explicit", uses=[the_paths_leave_long_chains, the_top_level_is_large])
def many_disjoint_chains_explicitly(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: ImageSize,
    eps: Epsilon,
    a: kv.Natural,
    *,
    constant: Fraction = CHAIN_CONSTANT,
) -> kv.Statement:
    r"""Under the assumptions of Section 3, each $X_a$ with $a \le r - 2$ holds
    $\Omega(2^d/\sqrt d)$ disjoint chains of $k'' = \varepsilon\sqrt d/(r - 1)$ points: at least
    $2^d/(11\sqrt d)$ of them."""
    return kv.given(
        large=kv.at_most(r * k, kv.ratio(eps * kv.sqrt(d), REGIME_CONSTANT)),
        whole=has_whole_parameters(d, k, r, eps),
        a_set=kv.at_most(a, r - 2),
    ).then(
        lambda: kv.at_least(
            count_max_chains(d, k, r, eps, a), kv.ratio(constant * kv.power(2, d), kv.sqrt(d))
        )
    )


def derive_from_routing(
    d: int, k: int, r: int, eps: Fraction, a: int, constant: Fraction
) -> kv.Chain:
    top = compute_top_level(d, eps)
    wide = kv.chain(kv.sqrt(d)).at_least(eps * kv.sqrt(d)).at_least(2 * REGIME_CONSTANT)
    return (
        kv.chain(count_max_chains(d, k, r, eps, a))
        .at_least(kv.binomial(d, top), by=the_paths_leave_long_chains.at(d, k, r, eps, a))
        .at_least(
            kv.ratio(constant * kv.power(2, d), kv.sqrt(d)),
            by=[wide, the_top_level_is_large.at(d, top)],
        )
    )


def list_regime_dimensions(k: int, r: int, eps: Fraction) -> list[int]:
    """Three dimensions in the regime, up to a million times the first."""
    return [int(scale * REGIME_CONSTANT * r * k * (r - 1) / eps) ** 2 for scale in (1, 2, 1000)]


def build_regime_evidence() -> kv.Exhaustive:
    return kv.Exhaustive(
        k=[1, 2, 5],
        r=[2, 3, 7],
        eps=[Fraction(1), Fraction(1, 2), Fraction(1, 1000)],
        d=list_regime_dimensions,
        a=lambda r: {0, r - 2},
    )


many_disjoint_chains_explicitly.check(
    kv.Proof(derive_from_routing), build_regime_evidence(), kv.FailsWith(constant=PAST_SHARP)
)

sharply_many_chains = many_disjoint_chains_explicitly.variant(
    "sharp",
    r"Each $X_a$ holds $0.10798 \cdot 2^d/\sqrt d$ such chains. At $\varepsilon = 1$ the best "
    r"constant tends to $\sqrt{2/\pi}/e^2 = 0.107982\ldots$",
    uses=[the_paths_leave_long_chains],
    constant=SHARP,
).check(build_regime_evidence(), kv.FailsWith(constant=PAST_SHARP))
