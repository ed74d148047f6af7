"""The norm of a vector, as a measurement, and an estimate for binomial coefficients."""

from fractions import Fraction
from typing import Annotated

import kmono_verify as kv

Size = Annotated[kv.Number, kv.Range(at_least=0)]


@kv.measurement
def power_sum(x: tuple[Fraction, ...], p: kv.Number) -> Size:
    """The sum of |xᵢ| to the power p, over the entries that are not zero."""
    return sum(kv.power(abs(entry), p) for entry in x if entry)


def norm(x: tuple[Fraction, ...], p: kv.Number) -> kv.Number:
    return kv.power(power_sum(x, p), kv.ratio(1, p))


@kv.claim("classical/binomial-bound")
def binomial_bound(n: kv.Natural, k: kv.Natural, *, factor: Fraction = Fraction(1)) -> kv.Statement:
    r"""For $0 \le k \le n$, $\binom nk \le n^k/k!$."""
    bound = factor * kv.ratio(kv.power(n, k), kv.factorial(k))
    return kv.given(within=k <= n).then(
        kv.at_most(kv.binomial(n, k), bound).because(kv.induction(k))
    )


binomial_bound.check(
    kv.Proof(),
    kv.Exhaustive(n=kv.by_effort(range(20), range(100)), k=lambda n: range(n + 1)),
    kv.FailsWith(factor=Fraction(999, 1000)),
)
