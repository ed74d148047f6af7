"""The exponent 2d/(d+1) of (4) and (5) is the least that serves in every dimension."""

from fractions import Fraction
from itertools import pairwise, product

import kmono_verify as kv
from kmono_verify import fourier
from kmono_verify.objects import Function, coefficient_magnitudes, degree, sup_norm

from ..definitions import compute_bh_exponent


def build_hadamard_chain(d: int, m: int, base: int) -> Function:
    """Σ H(i₁, i₂)···H(i_{d−1}, i_d)·x(1, i₁)···x(d, i_d), where H(i, j) = base^|i ∩ j|."""
    coefficients = [0] * (1 << d * m)
    for path in product(range(m), repeat=d):
        mask = sum(1 << block * m + i for block, i in enumerate(path))
        coefficients[mask] = base ** sum((i & j).bit_count() for i, j in pairwise(path))
    return Function.of(map(int, fourier.inverse_fourier_transform(coefficients)))


@kv.claim("ei/eq-5/exponent/family")
def hadamard_chains_are_flat(
    d: kv.PositiveInt, bits: kv.Natural, *, base: int = -1
) -> kv.Statement:
    r"""With $m$ a power of two, the $d$-linear form on $d$ blocks of $m$ variables that joins
    successive blocks by a Hadamard matrix has $m^d$ coefficients $\pm1$ and sup norm at most
    $m^{(d+1)/2}$."""
    m = 1 << bits
    f = build_hadamard_chain(d, m, base)
    return [
        kv.equal(degree(f), d),
        coefficient_magnitudes(f) == (1,) * m**d,
        kv.at_most(sup_norm(f), kv.power(m, kv.ratio(d + 1, 2))),
    ]


hadamard_chains_are_flat.check(
    kv.Exhaustive(
        d=range(1, 5),
        bits=kv.by_effort(
            lambda d: [bits for bits in range(4) if d << bits <= 12],
            lambda d: [bits for bits in range(5) if d << bits <= 16],
        ),
    ),
    kv.FailsWith(base=1),
)


def compute_excess(d: kv.Number, p: kv.Number) -> kv.Number:
    return kv.ratio(d, p) - kv.ratio(d + 1, 2)


@kv.claim("ei/eq-5/exponent", uses=[hadamard_chains_are_flat])
def exponent_is_optimal(
    d: kv.PositiveInt, p: kv.Positive, bound: kv.Positive, m: kv.PositiveInt
) -> kv.Statement:
    r"""No $p < 2d/(d+1)$ serves in (4) or (5): once $m > C^{1/(d/p - (d+1)/2)}$, the Hadamard
    chain's $\ell_p$ norm $m^{d/p}$ exceeds $C$ times the bound on its sup norm, whatever $C$ is."""
    return kv.given(
        smaller=kv.less_than(p, compute_bh_exponent(d)),
        large=lambda: kv.greater_than(m, kv.power(bound, kv.ratio(1, compute_excess(d, p)))),
    ).then(kv.less_than(bound * kv.power(m, kv.ratio(d + 1, 2)), kv.power(m, kv.ratio(d, p))))


def raise_to_excess(d: kv.Number, p: kv.Number, bound: kv.Number, m: kv.Number) -> kv.Reasons:
    gap, sup = compute_excess(d, p), kv.power(m, kv.ratio(d + 1, 2))
    root = kv.power(bound, kv.ratio(1, gap))
    return [
        kv.greater_than(gap, 0),
        kv.chain(bound).equals(kv.power(root, gap)).less_than(kv.power(m, gap)),
        kv.chain(kv.power(m, gap) * sup).equals(kv.power(m, kv.ratio(d, p))),
    ]


exponent_is_optimal.as_reduction().check(
    kv.Proof(raise_to_excess),
    kv.Exhaustive(
        d=[1, 2, 3],
        p=[Fraction(4, 5), Fraction(5, 4), Fraction(7, 4)],
        bound=[Fraction(3), Fraction(100)],
        m=[2, 2**10, 2**100],
    ),
    kv.FailsWithout("smaller"),
    kv.FailsWithout("large"),
)
