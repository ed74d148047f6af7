"""The best constant in (22) on n variables, by linear programming, tends to the printed one."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from math import comb
from typing import Any

import kmono_verify as kv
from kmono_verify import fourier

from ...classical.polynomials import chebyshev, levels, markov_constant
from .eq_22 import levels_obey_markovs_bound


@cache
def compute_optimum(n: int, d: int, level: int) -> fourier.LargestProjection:
    return fourier.largest_projection(n, degree=d, level=level)


@cache
def sum_characters(n: int, size: int, layer: int) -> int:
    """The sum of the characters of one size, at a point with `layer` coordinates equal to −1."""
    return sum((-1) ** i * comb(layer, i) * comb(n - layer, size - i) for i in range(size + 1))


@kv.claim("ei/eq-22/optimum")
def optimum_is_certified(
    n: kv.PositiveInt, d: kv.PositiveInt, level: kv.PositiveInt, *, extra_degree: int = 0
) -> kv.Statement:
    r"""The linear programme's value is the largest $\|\mathrm{Rad}_\ell f\|_\infty$ over all
    $f\colon \{-1,1\}^n \to [-1, 1]$ of degree at most $d$. A symmetric $f$ attains it. And for
    every $f$, $\mathrm{Rad}_\ell f(x)$ is a combination of the means of $f$ on spheres about $x$,
    with weights whose sizes add up to it."""

    def certificates() -> Iterator[kv.Conclusion]:
        best = compute_optimum(n, d, level)
        terms = list(enumerate(best.coefficients[: d + 1]))
        values = (sum(c * sum_characters(n, k, j) for k, c in terms) for j in range(n + 1))
        yield kv.at_most(max(abs(Fraction(value)) for value in values), 1)
        yield kv.equal(best.coefficients[level] * comb(n, level), best.value)
        yield kv.equal(sum(abs(weight) for _, weight in best.weights), best.value)
        for k in range(d + extra_degree + 1):
            kept = sum(weight * sum_characters(n, k, j) for j, weight in best.weights)
            yield kv.equal(kept, comb(n, k) * (k == level))

    return kv.given(ordered=level <= d <= n).then(certificates)


PROGRAMMES = kv.Exhaustive(
    n=kv.by_effort([1, 2, 3, 5, 16, 64], [*range(1, 17), 64, 256]),
    d=kv.by_effort(range(1, 6), range(1, 9)),
    level=levels,
)

optimum_is_certified.check(PROGRAMMES, kv.FailsWith(extra_degree=2))


@kv.claim("ei/eq-22/sharp", uses=[levels_obey_markovs_bound, optimum_is_certified])
def markovs_bound_is_approached(
    n: kv.PositiveInt, d: kv.PositiveInt, level: kv.PositiveInt, *, factor: Fraction = Fraction(1)
) -> kv.Statement:
    r"""The best constant in (22) on $n \ge d$ variables is at most the printed one, and short of
    it by at most $\frac1n \sum_m \binom m2 |t_m|$, where $t_m$ are the coefficients of $T$. So
    (22) is sharp as $n$ grows."""

    def both_sides() -> kv.Conclusion:
        # T of the mean loses only when one of its products of m coordinates repeats a coordinate.
        terms = enumerate(chebyshev(d - (d - level) % 2))
        gap, bound = (
            kv.ratio(sum(comb(m, 2) * abs(t) for m, t in terms), n),
            markov_constant(d, level),
        )
        return (
            kv.chain(bound - factor * gap)
            .at_most(compute_optimum(n, d, level).value)
            .at_most(bound)
        )

    return kv.given(ordered=level <= d <= n).then(both_sides)


def measure_optima(rng: Any, effort: kv.Effort) -> kv.Table:
    pairs = {f"d = {d}, ℓ = {k}": (d, k) for d, k in [(2, 2), (3, 1), (4, 2), (5, 3), (8, 4)]}
    sizes = [2**power for power in range(3, 11 if effort is kv.Effort.QUICK else 14)]
    bounds = ", ".join(str(markov_constant(*pair)) for pair in pairs.values())
    return kv.Table(
        "The largest level against Chebyshev's bound",
        f"""The exact optimum over all bounded functions of n variables and degree d, as a share of
        the bound in (22). The bounds are {bounds}, in the order of the columns.""",
        ["n", *pairs, "(22)"],
        [
            [
                n,
                *(
                    float(compute_optimum(n, *p).value / markov_constant(*p))
                    for p in pairs.values()
                ),
                1,
            ]
            for n in sizes
        ],
        kv.Plot("n", list(pairs), "share of the bound", bounds=["(22)"], log_x=True),
    )


markovs_bound_is_approached.check(
    PROGRAMMES, kv.Measured(measure_optima), kv.FailsWith(factor=Fraction(99, 100))
)
