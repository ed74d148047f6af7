"""The arithmetic of Lemma 3.5, proved for all parameters."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify.reference.talagrand import REGIME_CONSTANT

from .lemma_3_5_laws import compute_shared_term_bound

PRINTED_RATE, PRINTED_DECAY = Fraction(1, 5), Fraction(1, 6)


@kv.claim("black/lemma-3.5/sum-over-blocks")
def the_last_block_dominates(
    width: kv.PositiveInt, blocks: kv.PositiveInt, rk: kv.PositiveInt, *, last: int = 1
) -> kv.Statement:
    r"""The $N_i = 2^w e^{-i}$ fall, so $m \le rk$ blocks have
    $\sum_i 9/N_i \le 9rk/N_{m-1}$."""

    def compute_summand(block: kv.Number) -> kv.Number:
        return 9 * kv.exp(block) * kv.power(2, -width)

    return kv.given(few_blocks=kv.at_most(blocks, rk)).then(
        lambda: kv.at_most(
            kv.total(compute_summand, 0, blocks - 1), rk * compute_summand(blocks - last)
        )
    )


def derive_from_largest_summand(width: Any, blocks: Any, rk: Any) -> Any:
    scale = 9 * kv.power(2, -width)
    return (
        kv.chain(kv.total(lambda i: scale * kv.exp(i), 0, blocks - 1))
        .at_most(kv.total(lambda i: scale * kv.exp(blocks - 1), 0, blocks - 1), by=kv.termwise())
        .at_most(rk * scale * kv.exp(blocks - 1))
    )


the_last_block_dominates.check(
    kv.Proof(derive_from_largest_summand),
    kv.Exhaustive(width=[1, 24300], blocks=range(1, 5), rk=[2, 4]),
    kv.FailsWith(last=2),
)


@kv.claim("black/lemma-3.5/width")
def the_width_is_moderate(
    root: kv.Positive,
    rk: kv.PositiveInt,
    blocks: kv.PositiveInt,
    eps: kv.Positive,
    *,
    times: int = 48600,
) -> kv.Statement:
    r"""If $m \le rk \le \varepsilon\sqrt d/24300$ and $\varepsilon \le 1$, then
    $w = m\sqrt d/(2\varepsilon)$ has $\sqrt d/2 \le w \le d/48600$ and $w \ge 12150\,rk$."""
    width = kv.ratio(blocks * root, 2 * eps)
    return kv.given(
        few_blocks=kv.at_most(blocks, rk),
        at_most_one=kv.at_most(eps, 1),
        large_dimension=kv.at_most(REGIME_CONSTANT * rk, eps * root),
    ).then(
        [
            kv.at_most(times * width, root * root),
            kv.at_least(2 * width, root),
            kv.at_least(width, 12150 * rk),
        ]
    )


the_width_is_moderate.check(
    kv.Proof(),
    kv.Exhaustive(root=[48600], rk=[2], blocks=[1, 2], eps=[1]),
    kv.FailsWith(times=48601),
)


@kv.claim("black/lemma-3.5/last-block", uses=[the_width_is_moderate])
def the_last_block_has_many_terms(
    width: kv.Positive, rk: kv.PositiveInt, blocks: kv.PositiveInt, *, rate: Fraction = PRINTED_RATE
) -> kv.Statement:
    r"""$N_{m-1} = \omega(s^2 rk)$: for $s \le 2^{2w/5}$, $m \le rk$ and $w \ge 12150\,rk$, it is at
    least $2^{w/6} s^2 rk$. Both sides are compared by their logarithms."""
    return kv.given(few_blocks=kv.at_most(blocks, rk), wide=kv.at_least(width, 12150 * rk)).then(
        kv.at_least(
            width * kv.log(2) - (blocks - 1),
            (PRINTED_DECAY + 4 * rate) * width * kv.log(2) + kv.log(rk),
        ).because(kv.at_most(kv.log(rk), rk))
    )


the_last_block_has_many_terms.check(
    kv.Proof(),
    kv.Exhaustive(width=[24300, 10**9], rk=[2, 12], blocks=[1, 2]),
    kv.FailsWith(rate=Fraction(1, 4)),
)


@kv.claim("black/lemma-3.5/loss")
def the_repair_loses_little(
    d: kv.Positive, width: kv.Positive, *, divisor: int = 16200
) -> kv.Statement:
    r"""If $w \le d/48600$, then $(1 + 3w/d)^w \le e^{w/16200}$."""
    step = kv.ratio(3 * width, d)
    return kv.given(narrow=kv.at_most(48600 * width, d)).then(
        kv.at_most(kv.power(1 + step, width), kv.exp(kv.ratio(width, divisor))).because(
            [
                kv.at_most(step, Fraction(1, 16200)),
                kv.at_most(kv.log(1 + step), step),
                kv.at_most(width * kv.log(1 + step), kv.ratio(width, 16200)),
                kv.chain(kv.power(1 + step, width)).equals(kv.exp(width * kv.log(1 + step))),
            ]
        )
    )


the_repair_loses_little.check(
    kv.Proof(), kv.Exhaustive(d=[48600, 48600**2], width=[1, 24300]), kv.FailsWith(divisor=16201)
)


@kv.claim("black/lemma-3.5/product")
def bounds_multiply(
    s: kv.Positive,
    most: kv.Positive,
    terms: kv.NonNegative,
    size: kv.Positive,
    loss: kv.Positive,
    worst: kv.Positive,
) -> kv.Statement:
    r"""If $s \le S$, $T \le 2M$ and $L \le L'$, then $(s^2/2)\,T L \le S^2 M L'$."""
    return kv.given(
        few_samples=s <= most, few_terms=terms <= 2 * size, small_loss=loss <= worst
    ).then(kv.at_most(kv.ratio(s * s, 2) * terms * loss, most * most * size * worst))


bounds_multiply.check(
    kv.Proof(),
    kv.Exhaustive(s=[1, 2], most=[1], terms=[0, 2], size=[1], loss=[1], worst=[1]),
    kv.FailsWithout("few_samples"),
)


@kv.claim("black/lemma-3.5/arithmetic", uses=[the_repair_loses_little, bounds_multiply])
def the_birthday_bound_is_small(
    d: kv.Positive,
    width: kv.Positive,
    terms: kv.NonNegative,
    s: kv.Positive,
    rate: Fraction,
    decay: Fraction,
) -> kv.Statement:
    r"""If $w \le d/48600$, there are $T \le 2 \cdot 2^w$ terms, $s \le 2^{2cw}$ and
    $4c + \gamma \le 0.9999$, then $(s^2/2)\,T\,4^{-w}(1 + 3w/d)^w \le 2^{-\gamma w}$."""
    most, growth = kv.power(2, 2 * rate * width), kv.power(1 + kv.ratio(3 * width, d), width)
    size, loss, tiny = kv.power(2, width), kv.exp(kv.ratio(width, 16200)), kv.power(4, -width)
    exponent = (4 * rate - 1) * width * kv.log(2) + kv.ratio(width, 16200)
    product = [
        the_repair_loses_little.at(d, width),
        bounds_multiply.at(s, most, terms, size, tiny * growth, tiny * loss),
    ]
    return kv.given(
        narrow=kv.at_most(48600 * width, d),
        few_terms=kv.at_most(terms, 2 * size),
        few_samples=kv.at_most(s, most),
        room=kv.at_most(4 * rate + decay, Fraction(9999, 10000)),
    ).then(
        kv.chain(kv.ratio(s * s, 2) * terms * compute_shared_term_bound(d, width))
        .at_most(most * most * size * (tiny * loss), by=product)
        .at_most(
            kv.power(2, -decay * width),
            by=[
                kv.at_most(exponent, -decay * width * kv.log(2)),
                kv.chain(most * most * size * (tiny * loss))
                .equals(kv.exp(exponent))
                .at_most(kv.exp(-decay * width * kv.log(2)))
                .equals(kv.power(2, -decay * width)),
            ],
        )
    )


the_birthday_bound_is_small.check(
    kv.Proof(),
    kv.Exhaustive(
        d=[48600 * 200],
        width=[200],
        terms=[2**200],
        s=[2**79, 2**100],
        rate=[PRINTED_RATE, Fraction(1, 4)],
        decay=[PRINTED_DECAY],
    ),
    kv.FailsWithout("room"),
)
