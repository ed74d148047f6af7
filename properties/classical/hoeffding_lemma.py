"""Hoeffding's lemma: the moment generating function of a bounded variable."""

from collections.abc import Callable, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from .cases import FUNCTIONS, SPACES, WEIGHTS
from .expectation import is_weight


def _compute_bernoulli_mgf(p: kv.Number, h: kv.Number) -> kv.Number:
    """E[exp(hX)] for a bit X with mean `p`."""
    return 1 - p + p * kv.exp(h)


@kv.claim("classical/hoeffding/lemma/tilted-mean")
def tilted_mean_grows_slowly(p: kv.Probability, h: kv.Positive) -> kv.Statement:
    r"""$pe^h/(1 - p + pe^h) \le p + h/4$."""
    return kv.at_most(kv.ratio(p * kv.exp(h), _compute_bernoulli_mgf(p, h)), p + h / 4)


def bound_tilted_variance(p: Any, h: Any) -> kv.Reasons:
    def get_mean(u: Any) -> Any:
        return p * kv.exp(u) / _compute_bernoulli_mgf(p, u)

    return kv.obtain_witness(
        kv.apply_mean_value_theorem(get_mean, 0, h),
        lambda u: [
            _compute_bernoulli_mgf(p, u) >= 1,
            get_mean(h) - p == h * (get_mean(u) * (1 - get_mean(u))),
            get_mean(u) * (1 - get_mean(u)) <= Fraction(1, 4),
        ],
    )


tilted_mean_grows_slowly.check(kv.Proof(bound_tilted_variance))


@kv.claim("classical/hoeffding/lemma/bernoulli", uses=[tilted_mean_grows_slowly])
def bernoulli_is_subgaussian(
    p: kv.Probability, h: kv.Positive, *, divisor: int = 8
) -> kv.Statement:
    r"""$1 - p + pe^h \le \exp(ph + h^2/8)$."""
    return kv.at_most(_compute_bernoulli_mgf(p, h), kv.exp(p * h + h**2 / divisor))


def integrate_tilted_mean(p: Fraction, h: Any) -> kv.Reasons:
    def get_excess(u: kv.Number) -> kv.Number:
        return kv.log(_compute_bernoulli_mgf(p, u)) - p * u - kv.ratio(u * u, 8)

    return (kv.at_most(get_excess(h), 0)).because(
        kv.obtain_witness(
            kv.apply_mean_value_theorem(get_excess, 0, h),
            lambda u: tilted_mean_grows_slowly.at(p, u),
        )
    )


bernoulli_is_subgaussian.check(
    kv.Proof(integrate_tilted_mean),
    kv.Exhaustive(p=[0, Fraction(1, 2), 1], h=[Fraction(1, 10), 3]),
    kv.FailsWith(divisor=9),
)


@kv.claim("classical/hoeffding/lemma/chord")
def exponential_is_below_chord(p: kv.Probability, h: Fraction) -> kv.Statement:
    r"""$e^{ph} \le 1 - p + pe^h$."""
    return kv.at_most(kv.exp(p * h), _compute_bernoulli_mgf(p, h))


exponential_is_below_chord.check(
    kv.Proof(
        lambda p, h: [
            kv.exp(p * h) == kv.power(kv.exp(h), p),
            kv.cite_axiom("bernoulli", a=kv.exp(h), p=p),
        ]
    )
)


@kv.claim("classical/hoeffding/lemma", uses=[bernoulli_is_subgaussian, exponential_is_below_chord])
def bounded_variable_is_subgaussian[X](
    space: Set[X],
    w: Callable[[X], kv.Number],
    f: Callable[[X], kv.Number],
    low: Fraction,
    high: Fraction,
    mean: Fraction,
    s: kv.Positive,
) -> kv.Statement:
    r"""For $f$ into $[a, b]$ and $s > 0$, $E[e^{s(f - E[f])}] \le \exp(s^2 (b-a)^2/8)$."""
    return kv.given(
        weight=is_weight(space, w),
        interval=low < high,
        bounded=kv.for_all(space, lambda x: [low <= f(x), f(x) <= high]),
        mean=lambda: mean == kv.mean_over(space, f, weight=w),
    ).then(
        lambda: (
            kv.mean_over(space, lambda x: kv.exp(s * (f(x) - mean)), weight=w)
            <= kv.exp(s**2 * (high - low) ** 2 / 8)
        )
    )


def compare_with_bernoulli(
    space: Set[Any], w: Any, f: Any, low: Any, high: Any, mean: Any, s: Any
) -> kv.Reasons:
    def rescale(value: Any) -> Any:
        return (value - low) / (high - low)

    h, p = s * (high - low), rescale(mean)
    shift = kv.exp(-p * h)
    average = kv.mean_over(space, f, weight=w)

    def apply_convexity(x: Any) -> kv.Reasons:
        return (
            kv.chain(kv.exp(s * (f(x) - mean)))
            .equals(shift * kv.exp(rescale(f(x)) * h))
            .at_most(
                shift * _compute_bernoulli_mgf(rescale(f(x)), h),
                by=exponential_is_below_chord.at(rescale(f(x)), h),
            )
        )

    return [
        (low <= average).because(kv.termwise()),
        (average <= high).because(kv.termwise()),
        kv.chain(kv.mean_over(space, lambda x: kv.exp(s * (f(x) - mean)), weight=w))
        .at_most(
            shift * (1 - rescale(0) + rescale(0) * kv.exp(h))
            + shift * (kv.exp(h) - 1) / (high - low) * average,
            by=kv.termwise(apply_convexity),
        )
        .equals(shift * _compute_bernoulli_mgf(p, h))
        .at_most(shift * kv.exp(p * h + h**2 / 8), by=bernoulli_is_subgaussian.at(p, h))
        .equals(kv.exp(s**2 * (high - low) ** 2 / 8)),
    ]


bounded_variable_is_subgaussian.check(
    kv.Proof(compare_with_bernoulli),
    kv.Exhaustive(
        space=SPACES[1:],
        w=WEIGHTS,
        f=FUNCTIONS,
        low=[-2],
        high=[3],
        mean=[-3, Fraction(2, 3), 1],
        s=[1],
    ),
    kv.FailsWithout("mean"),
)
