"""The proof of Claim 3.2: the bounds on the closed form p(1 − p)^(N − 1)."""

from fractions import Fraction
from math import isqrt
from typing import Any

import kmono_verify as kv

from ...common import AtLeastTwo
from ..definitions import Epsilon, ImageSize
from .claim_3_2_arithmetic import (
    MAX_MEAN,
    MAX_TERM_PROBABILITY,
    MIN_MEAN,
    compute_growth,
    compute_unique_probability,
    one_term_alone,
    the_loss_persists,
    the_mean_is_constant,
    there_are_many_terms,
)
from .construction import build_block_levels, compute_block_height, compute_width, is_in_regime


def compute_rounded_count(w: kv.Number, i: kv.Number) -> kv.Number:
    """Nᵢ, rounded up."""
    return kv.ceil(kv.power(2, w) * kv.exp(-i))


def compute_term_probability(u: kv.Number, w: kv.Number) -> kv.Number:
    """(|x|/d)^w at the height u = 2w(|x| − d/2)/d."""
    return kv.ratio(compute_growth(u, w), kv.power(2, w))


@kv.claim("black/claim-3.2/height")
def the_height_gives_the_probability(
    share: kv.Positive, u: kv.NonNegative, w: kv.Positive, *, factor: int = 2
) -> kv.Statement:
    r"""If $u = w(2|x|/d - 1)$, then $(|x|/d)^w = 2^{-w}(1 + u/w)^w$."""
    return kv.given(height=u == w * (factor * share - 1)).then(
        kv.chain(kv.power(share, w))
        .equals(
            kv.power(kv.ratio(1 + kv.ratio(u, w), 2), w),
            by=share == kv.ratio(1 + kv.ratio(u, w), 2),
        )
        .equals(compute_term_probability(u, w))
    )


@kv.claim(
    "black/claim-3.2/rounding",
    uses=[the_mean_is_constant, there_are_many_terms],
)
def bounds_at_a_height(
    i: kv.Natural, u: Fraction, w: Fraction, *, divisor: int = 45
) -> kv.Statement:
    r"""Let $w \ge 12150(i+1)^2$, $i \le u \le i + 1$, $p = 2^{-w}(1 + u/w)^w$ and
    $N = \lceil 2^w e^{-i}\rceil$. Then $1/(45N) \le p(1-p)^{N-1} \le 3/N$."""
    return kv.given(
        in_block=[kv.at_least(u, i), kv.at_most(u, i + 1)],
        wide=kv.at_least(w, 12150 * (i + 1) * (i + 1)),
    ).then(lambda: state_probability_bounds(i, u, w, divisor))


def state_probability_bounds(i: kv.Number, u: kv.Number, w: kv.Number, divisor: int) -> list[Any]:
    n = compute_rounded_count(w, i)
    probability = compute_unique_probability(compute_term_probability(u, w), n)
    return [
        kv.at_least(probability, kv.ratio(1, divisor * n)),
        kv.at_most(probability, kv.ratio(3, n)),
    ]


@kv.claim("black/claim-3.2/rounding/any-number", uses=[one_term_alone])
def after_rounding(p: Fraction, m: Fraction, *, divisor: int = 45) -> kv.Statement:
    r"""If $M \ge 1000$, $0.99 \le Mp \le e$ and $N = \lceil M\rceil$, then
    $1/(45N) \le p(1-p)^{N-1} \le 3/N$."""
    n = kv.ceil(m)

    def state_bounds() -> list[Any]:
        by: kv.Reasons = [
            kv.at_most(p, MAX_TERM_PROBABILITY),
            kv.at_least(n * p, MIN_MEAN),
            kv.at_most(n * p, MAX_MEAN),
            one_term_alone.at(p, n),
        ]
        probability = compute_unique_probability(p, n)
        return [
            kv.at_least(probability, kv.ratio(1, divisor * n)).because(by),
            kv.at_most(probability, kv.ratio(3, n)).because(by),
        ]

    return kv.given(
        many=kv.at_least(m, 1000), mean=[kv.at_least(m * p, MIN_MEAN), kv.at_most(m * p, kv.E)]
    ).then(state_bounds)


@kv.claim("black/claim-3.2/parameters")
def the_width_is_large(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, *, factor: int = 12150
) -> kv.Statement:
    r"""Under the assumptions of Section 3, with $m = k(r-1)$ blocks of $h$ levels, $w$ is an
    integer, $w \ge 12150m^2$, and $2wh = d$."""
    m, w = k * (r - 1), compute_width(d, k, r, eps)
    return kv.given(in_regime=is_in_regime(d, k, r, eps)).then(
        [
            kv.is_integer(w),
            kv.at_least(w, factor * m * m),
            kv.equal(2 * w * compute_block_height(d, k, r, eps), d),
        ]
    )


def derive_width(d: int, k: int, r: int, eps: Fraction) -> kv.Reasons:
    m, root, w = k * (r - 1), kv.sqrt(d), compute_width(d, k, r, eps)
    step, half_root = kv.ratio(m, eps), kv.ratio(root, 2)
    return [
        kv.all_of(kv.is_integer(step), kv.is_integer(half_root), r * k <= eps * root / 24300),
        kv.equal(w, step * half_root),
        kv.cite_axiom("integer_closure", a=step, b=half_root),
        kv.chain(half_root).at_least(eps * half_root).at_least(12150 * m),
        kv.at_least(step, m),
        kv.chain(step * half_root).at_least(m * half_root).at_least(12150 * m * m),
    ]


@kv.claim(
    "black/claim-3.2/closed-form",
    uses=[bounds_at_a_height, the_height_gives_the_probability, the_width_is_large],
)
def closed_form_is_bounded(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: ImageSize,
    eps: Epsilon,
    i: kv.Natural,
    level: kv.NonNegative,
    *,
    divisor: int = 45,
) -> kv.Statement:
    r"""Under the assumptions of Section 3, a point $x$ of block $i$ has
    $1/(45N_i) \le p(1-p)^{N_i-1} \le 3/N_i$ for $p = (|x|/d)^w$."""
    w = compute_width(d, k, r, eps)

    def state_bounds() -> list[kv.Relation]:
        n, p = compute_rounded_count(w, i), kv.power(kv.ratio(level, d), w)
        probability = compute_unique_probability(p, n)
        return [
            kv.at_least(probability, kv.ratio(1, divisor * n)),
            kv.at_most(probability, kv.ratio(3, n)),
        ]

    return kv.given(
        in_regime=is_in_regime(d, k, r, eps),
        block=i < k * (r - 1),
        in_block=kv.is_member(level, build_block_levels(d, k, r, eps, i)),
    ).then(state_bounds)


def derive_from_height(d: int, k: int, r: int, eps: Fraction, i: int, level: Any) -> kv.Reasons:
    m, w, h = k * (r - 1), compute_width(d, k, r, eps), compute_block_height(d, k, r, eps)
    share, offset = kv.ratio(level, d), level - kv.ratio(d, 2)
    u = w * (2 * share - 1)
    return [
        the_width_is_large.at(d, k, r, eps),
        kv.at_most(i + 1, m).because(kv.is_integer(m)),
        kv.at_least(w, 12150 * (i + 1) * (i + 1)).because(kv.at_most((i + 1) * (i + 1), m * m)),
        kv.greater_than(h, 0),
        kv.all_of(i * h <= offset, offset <= (i + 1) * h).because(
            kv.unfold_definitions(build_block_levels)
        ),
        kv.equal(u * h, offset),
        kv.all_of(u >= i, u <= i + 1),
        kv.greater_than(share, 0),
        the_height_gives_the_probability.at(share, u, w),
        bounds_at_a_height.at(i, u, w),
    ]


def build_loss_witness(k: int) -> tuple[int, int, int]:
    """The dimension d = (48600k)², the last block, and that block's first level."""
    d = (48600 * k) ** 2
    return d, k - 1, 48600 * 24300 * k * k + 48600 * (k - 1)


@kv.claim(
    "black/claim-3.2/lower-term-bound/family",
    uses=[the_loss_persists, the_height_gives_the_probability],
)
def the_loss_persists_in_the_regime(
    k: AtLeastTwo, *, loss: Fraction = Fraction(1, 194_402)
) -> kv.Statement:
    r"""For each $k \ge 2$, the parameters $r = 2$, $\varepsilon = 1$ and $\sqrt d = 48600k$ meet
    the assumptions of Section 3, and block $i = k - 1$ has a level with
    $(|x|/d)^w \le e^{i - 1/194402}/2^w$."""
    d, i, level = build_loss_witness(k)
    w = compute_width(d, k, 2, Fraction(1))
    return [
        is_in_regime(d, k, 2, Fraction(1)),
        kv.is_member(level, build_block_levels(d, k, 2, Fraction(1), i)),
        kv.at_most(kv.power(kv.ratio(level, d), w), kv.ratio(kv.exp(i - loss), kv.power(2, w))),
    ]


def derive_loss(k: int, loss: Fraction) -> kv.Reasons:
    d, i, level = build_loss_witness(k)
    w = 24300 * k * k
    return [
        kv.equal(kv.sqrt(d), 48600 * k),
        kv.equal(compute_width(d, k, 2, Fraction(1)), w),
        kv.equal(compute_block_height(d, k, 2, Fraction(1)), 48600),
        kv.chain(compute_growth(i, w))
        .equals(kv.exp(w * kv.log(1 + kv.ratio(i, w))))
        .at_most(kv.exp(i - loss), by=the_loss_persists.at(k)),
        kv.chain(kv.power(kv.ratio(level, d), w))
        .equals(
            compute_term_probability(i, w),
            by=the_height_gives_the_probability.at(kv.ratio(level, d), i, w),
        )
        .at_most(
            kv.ratio(kv.exp(i - loss), kv.power(2, w)), by=compute_growth(i, w) <= kv.exp(i - loss)
        ),
    ]


the_loss_persists_in_the_regime.check(
    kv.Proof(derive_loss), kv.Exhaustive(k=[2, 650]), kv.FailsWith(loss=Fraction(1, 194_401))
)


def derive_from_mean(i: Any, u: Any, w: Any) -> kv.Reasons:
    p, m = compute_term_probability(u, w), kv.power(2, w) * kv.exp(-i)
    by = [
        there_are_many_terms.at(i, w),
        the_mean_is_constant.at(i, u, w),
        kv.equal(m * p, kv.exp(-i) * compute_growth(u, w)),
        after_rounding.at(p, m),
    ]
    return [each.because(by) for each in state_probability_bounds(i, u, w, 45)]


the_height_gives_the_probability.check(
    kv.Proof(),
    kv.Exhaustive(share=[Fraction(1, 2), Fraction(3, 4)], u=[0, 1, 2], w=[2, 4]),
    kv.FailsWith(factor=4),
)
the_width_is_large.check(
    kv.Proof(derive_width),
    kv.Exhaustive(d=[48600**2], k=[1], r=[2], eps=[1]),
    kv.FailsWith(factor=24301),
)
after_rounding.check(
    kv.Proof(),
    kv.Exhaustive(m=[1000, Fraction(2001, 2)], p=[Fraction(1, 1000), Fraction(271, 10**5)]),
    kv.FailsWith(divisor=5),
)
bounds_at_a_height.rest_on([after_rounding]).check(
    kv.Proof(derive_from_mean), kv.Exhaustive(i=[0], u=[1], w=[24301]), kv.FailsWith(divisor=5)
)
closed_form_is_bounded.check(
    kv.Proof(derive_from_height),
    kv.Exhaustive(
        d=[48600**2], k=[1], r=[2], eps=[1], i=[0], level=lambda d: [d // 2 + isqrt(d) - 1]
    ),
    kv.FailsWith(divisor=5),
)
