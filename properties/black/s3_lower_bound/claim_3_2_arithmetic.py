"""The estimates in the proof of Claim 3.2, each for all parameters.

A point of level d/2 + ℓ has the height u = 2wℓ/d, so that block i is i ≤ u < i + 1 and the point
satisfies a term with probability 2^(−w)·(1 + u/w)^w.
"""

from fractions import Fraction

import kmono_verify as kv

from ..definitions import ImageSize

MIN_MEAN, MAX_MEAN, MAX_TERM_PROBABILITY = Fraction(99, 100), Fraction(11, 4), Fraction(1, 100)


def compute_growth(u: kv.Number, w: kv.Number) -> kv.Number:
    return kv.power(1 + kv.ratio(u, w), w)


def compute_unique_probability(p: kv.Number, n: kv.Number) -> kv.Number:
    """The chance that a given one of n independent events of chance p happens, and no other."""
    return p * kv.power(1 - p, n - 1)


@kv.claim("black/claim-3.2/logarithm")
def logarithm_near_one(x: kv.NonNegative, *, divisor: int = 2) -> kv.Statement:
    r"""For $x \ge 0$, $x - x^2/2 \le \ln(1 + x) \le x - x^2/(2 + 2x)$."""
    return [
        kv.at_least(kv.log(1 + x), x - kv.ratio(x * x, divisor)),
        kv.at_most(kv.log(1 + x), x - kv.ratio(x * x, 2 + 2 * x)),
    ]


@kv.claim("black/claim-3.2/upper-term-bound")
def growth_is_at_most_exponential(
    u: kv.NonNegative, w: kv.Positive, *, rate: kv.Number = 1
) -> kv.Statement:
    r"""$(1 + u/w)^w \le e^u$, so in block $i$, $(|x|/d)^w \le e^{i+1}/2^w$ with no error term."""
    return kv.at_most(compute_growth(u, w), kv.exp(rate * u))


@kv.claim("black/claim-3.2/lower-term-bound/repaired", uses=[logarithm_near_one])
def growth_is_nearly_exponential(
    u: kv.NonNegative, w: kv.Positive, *, divisor: int = 2
) -> kv.Statement:
    r"""$(1 + u/w)^w \ge e^{u - u^2/2w}$. In the regime the loss $u^2/2w$ is at most $1/24300$."""
    return (
        kv.chain(compute_growth(u, w))
        .equals(kv.exp(w * kv.log(1 + kv.ratio(u, w))))
        .at_least(
            kv.exp(u - kv.ratio(u * u, divisor * w)), by=logarithm_near_one.at(kv.ratio(u, w))
        )
    )


@kv.claim("black/claim-3.2/lower-term-bound/loss", uses=[logarithm_near_one])
def the_loss_persists(k: ImageSize, *, loss: Fraction = Fraction(1, 194_402)) -> kv.Statement:
    r"""Let $r = 2$, $\varepsilon = 1$ and $\sqrt d = 48600k$, which is inside the regime, with
    $w = 24300k^2$. For every $k \ge 2$, the first level of block $i = k - 1$ has
    $\ln(2^w (|x|/d)^w) \le i - 1/194402$."""
    i, w = k - 1, 24300 * k * k
    x = kv.ratio(i, w)
    return (
        kv.chain(w * kv.log(1 + x))
        .at_most(w * (x - kv.ratio(x * x, 2 + 2 * x)), by=logarithm_near_one.at(x))
        .equals(i - kv.ratio(i * i, 2 * (w + i)))
        .at_most(i - loss)
    )


@kv.claim("black/claim-3.2/number-of-terms")
def there_are_many_terms(i: kv.Natural, w: kv.Positive, *, least: int = 1000) -> kv.Statement:
    r"""If $w \ge 12150(i+1)^2$, as in the regime, then $2^w e^{-i} \ge e^{w/2} \ge 1000$."""
    in_logarithms = [
        kv.equal(kv.power(2, w) * kv.exp(-i), kv.exp(w * kv.log(2) - i)),
        kv.at_least(w * kv.log(2) - i, kv.ratio(w, 2)),
    ]
    return kv.given(wide=kv.at_least(w, 12150 * (i + 1) * (i + 1))).then(
        kv.chain(kv.power(2, w) * kv.exp(-i))
        .at_least(kv.exp(kv.ratio(w, 2)), by=in_logarithms)
        .at_least(least, by=kv.at_least(w, 12150))
    )


@kv.claim(
    "black/claim-3.2/mean", uses=[growth_is_at_most_exponential, growth_is_nearly_exponential]
)
def the_mean_is_constant(
    i: kv.Natural, u: kv.NonNegative, w: kv.Positive, *, most: kv.Number = kv.E
) -> kv.Statement:
    r"""If $i \le u \le i + 1$ and $w \ge 12150(i+1)^2$, then the mean number of satisfied terms
    before rounding, $e^{-i}(1 + u/w)^w$, lies between $0.99$ and $e$."""
    mean, loss = kv.exp(-i) * compute_growth(u, w), kv.ratio(u * u, 2 * w)
    return kv.given(
        in_block=[kv.at_least(u, i), kv.at_most(u, i + 1)],
        wide=kv.at_least(w, 12150 * (i + 1) * (i + 1)),
    ).then(
        [
            kv.chain(mean)
            .at_most(kv.exp(-i) * kv.exp(u), by=growth_is_at_most_exponential.at(u, w))
            .equals(kv.exp(u - i))
            .at_most(most),
            kv.chain(mean)
            .at_least(kv.exp(-i) * kv.exp(u - loss), by=growth_is_nearly_exponential.at(u, w))
            .equals(kv.exp(u - loss - i))
            .at_least(1 + u - loss - i)
            .at_least(MIN_MEAN),
        ]
    )


@kv.claim("black/claim-3.2/combination")
def one_term_alone(p: kv.OpenUnit, n: kv.Positive, *, divisor: int = 45) -> kv.Statement:
    r"""If $p \le 1/100$ and $0.99 \le Np \le 2.75$, then $p(1-p)^{N-1}$ is at most $3/N$, and at
    least $p\,e^{-Np/(1-p)} \ge p\,e^{-3} \ge 1/(45N)$."""
    return kv.given(
        rare=kv.at_most(p, MAX_TERM_PROBABILITY),
        mean=[kv.at_least(n * p, MIN_MEAN), kv.at_most(n * p, MAX_MEAN)],
    ).then(
        lambda: [
            kv.chain(compute_unique_probability(p, n))
            .at_most(p, by=kv.at_least(n, 1))
            .at_most(kv.ratio(3, n)),
            kv.chain(compute_unique_probability(p, n))
            .equals(p * kv.exp((n - 1) * kv.log(1 - p)))
            .at_least(
                p * kv.exp(-3),
                by=[
                    kv.at_least(n, 1),
                    kv.at_least(kv.log(1 - p), kv.ratio(-p, 1 - p)),
                    kv.at_least((n - 1) * kv.log(1 - p), -3),
                ],
            )
            .at_least(kv.ratio(1, divisor * n)),
        ]
    )


@kv.claim("black/claim-3.2/exponent")
def the_count_has_exponent_w(
    root: kv.Positive, blocks: kv.Positive, eps: kv.Positive, i: kv.Natural, *, slack: int = 3
) -> kv.Statement:
    r"""With $m$ blocks and $w = m\sqrt d/(2\varepsilon)$, every $i < m$ has
    $w \ge \log_2(2^w e^{-i}) \ge w(1 - 3\varepsilon/\sqrt d)$, so $N_i = 2^{w(1 - o(1))}$."""
    w = kv.ratio(blocks * root, 2 * eps)
    exponent = w - kv.ratio(i, kv.log(2))
    return kv.given(block=kv.at_most(i + 1, blocks)).then(
        [kv.at_most(exponent, w), kv.at_least(exponent, w * (1 - kv.ratio(slack * eps, root)))]
    )


@kv.claim("black/claim-3.2/last-constant")
def the_last_constant(*, divisor: int = 45) -> kv.Statement:
    r"""$e^{e+1} \le 45$."""
    return kv.at_most(kv.exp(kv.E + 1), divisor)


HEIGHTS, WIDTHS = [0, Fraction(1, 2), 1, 7], [1, 100, 1000]

logarithm_near_one.check(kv.Proof(), kv.Exhaustive(x=HEIGHTS), kv.FailsWith(divisor=3))
growth_is_at_most_exponential.check(
    kv.Proof(), kv.Exhaustive(u=HEIGHTS, w=WIDTHS), kv.FailsWith(rate=Fraction(999, 1000))
)
growth_is_nearly_exponential.check(
    kv.Proof(), kv.Exhaustive(u=HEIGHTS, w=WIDTHS), kv.FailsWith(divisor=3)
)
the_loss_persists.check(
    kv.Proof(), kv.Exhaustive(k=[2, 3, 650]), kv.FailsWith(loss=Fraction(1, 194_401))
)
there_are_many_terms.check(
    kv.Proof(), kv.Exhaustive(i=[0, 1], w=[12150, 48600]), kv.FailsWith(least=10**2700)
)
the_mean_is_constant.check(
    kv.Proof(),
    kv.Exhaustive(i=[0], u=[Fraction(1, 2), 1], w=[24300]),
    kv.FailsWith(most=Fraction(27, 10)),
)
one_term_alone.check(
    kv.Proof(), kv.Exhaustive(p=[MAX_TERM_PROBABILITY], n=[99, 275]), kv.FailsWith(divisor=20)
)
the_count_has_exponent_w.check(
    kv.Proof(), kv.Exhaustive(root=[486000], blocks=[10], eps=[1], i=[0, 9]), kv.FailsWith(slack=2)
)
the_last_constant.check(kv.Proof(), kv.FailsWith(divisor=41))
