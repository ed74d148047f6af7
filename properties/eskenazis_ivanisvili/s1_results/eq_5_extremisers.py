"""How large the constant of (5) is, from sweeps, vertices and a search."""

from fractions import Fraction
from functools import cache
from typing import Any

import kmono_verify as kv
from kmono_verify import families, fourier
from kmono_verify.objects import (
    Function,
    SignFunction,
    coefficient_magnitudes,
    degree,
    sign_functions,
    sup_norm,
)

from ...classical.analysis import norm
from ..definitions import compute_bh_exponent

ROUNDING = Fraction(1, 2 * 10**6)  # the figures below have six decimals

# By variables and degree.
MAXIMA = {(3, 2): "1.414214", (4, 2): "1.492690", (4, 3): "1.428369", (4, 4): "1.414214"}

# From DennisKoshta/c26a-bohnenblust-hille-cube-family (2026, unrefereed).
RECORDS = {2: "1.611855", 3: "1.829653", 4: "1.920932"}

# Variables, degree and rounds.
QUICK_SEARCHES = [(5, 2, 40)]
THOROUGH_SEARCHES = [*QUICK_SEARCHES, (8, 3, 60)]
DEEP_SEARCHES = [
    *THOROUGH_SEARCHES,
    (8, 2, 300),
    (9, 3, 100),
    (10, 3, 60),
    (11, 4, 250),
    (12, 4, 60),
]
SEARCHES = dict(zip(kv.Effort, (QUICK_SEARCHES, THOROUGH_SEARCHES, DEEP_SEARCHES), strict=True))


def compute_bh_ratio(f: Function, d: int) -> kv.Number:
    return kv.ratio(norm(coefficient_magnitudes(f), compute_bh_exponent(d)), sup_norm(f))


def compute_boolean_constant(d: int) -> kv.Number:
    return kv.power(2, kv.ratio(d - 1, d))


@kv.claim("ei/eq-5/boolean")
def boolean_valued_bound(
    f: SignFunction, d: kv.PositiveInt, *, factor: kv.Number = 1
) -> kv.Statement:
    r"""A function into $\{\pm1\}$ of degree at most $d$ satisfies (5) with the constant
    $2^{(d-1)/d}$, as Arunachalam, Dutt, Escudero Gutiérrez and Palazuelos show in
    arXiv:2405.10933."""
    return kv.given(low_degree=degree(f) <= d).then(
        lambda: kv.at_most(compute_bh_ratio(f, d), factor * compute_boolean_constant(d))
    )


boolean_valued_bound.check(
    kv.Exhaustive(
        f=kv.by_effort(sign_functions(max_d=4), sign_functions(max_d=5)),
        d=lambda f: range(1, f.d + 1),
    ),
    kv.Exhaustive(
        f=kv.by_effort(sign_functions(max_d=4, k=1), sign_functions(min_d=6, max_d=6, k=1)),
        d=lambda f: range(1, f.d + 1),
    ),
    kv.FailsIfStrict(),
    kv.FailsWithout("low_degree"),
)


@kv.claim("ei/eq-5/boolean/sharp", uses=[boolean_valued_bound])
def address_function_is_extremal(d: kv.PositiveInt, *, factor: kv.Number = 1) -> kv.Statement:
    r"""The address function with $d-1$ address bits has degree $d$ and ratio $2^{(d-1)/d}$."""
    f = Function.of(2 * int(value) - 1 for value in families.address(d - 1))
    return [
        kv.equal(degree(f), d),
        kv.equal(compute_bh_ratio(f, d), factor * compute_boolean_constant(d)),
    ]


address_function_is_extremal.check(
    kv.Exhaustive(d=kv.by_effort(range(1, 4), range(1, 5))),
    kv.FailsWith(factor=Fraction(999, 1000)),
)


@kv.claim("ei/eq-5/maxima")
def smallest_maxima(n: kv.PositiveInt, d: kv.PositiveInt, *, shift: kv.Number = 0) -> kv.Statement:
    r"""To six decimals, the largest ratio in (5) is 1.414214 at $(n, d) = (3, 2)$ and $(4, 4)$,
    1.492690 at $(4, 2)$ and 1.428369 at $(4, 3)$. It is convex, so only vertices are tried."""

    def error() -> kv.Number:
        vertices = map(Function, fourier.vertex_tables(n, d))
        gap = (
            kv.maximum(*(compute_bh_ratio(f, d) for f in vertices)) - Fraction(MAXIMA[n, d]) - shift
        )
        return kv.maximum(gap, -gap)

    return kv.given(listed=(n, d) in MAXIMA).then(lambda: kv.at_most(error(), ROUNDING))


smallest_maxima.check(kv.Exhaustive(n=[3, 4], d=[2, 3, 4]), kv.FailsWith(shift=2 * ROUNDING))


@cache
def find_extremiser(d: int, seed: int) -> Function:
    n, rounds = next((n, rounds) for n, each, rounds in THOROUGH_SEARCHES if each == d)
    return Function(fourier.search_extremiser(n, d, rounds=rounds, rng=seed).values)


@kv.claim("ei/eq-5/records")
def search_reaches_the_records(
    d: kv.PositiveInt, seed: kv.Natural, *, margin: kv.Number = 0
) -> kv.Statement:
    r"""To six decimals, $B_2 \ge 1.611855$ and (from the thorough effort on) $B_3 \ge 1.829653$:
    a search from scratch finds integer tables of that degree and ratio."""
    return kv.given(searched=d in (2, 3)).then(
        lambda: [
            kv.at_most(degree(find_extremiser(d, seed)), d),
            kv.at_least(
                compute_bh_ratio(find_extremiser(d, seed), d),
                Fraction(RECORDS[d]) - ROUNDING + margin,
            ),
        ]
    )


def measure_records(rng: Any, effort: kv.Effort) -> kv.Table:
    rows: list[list[Any]] = []
    for n, d, rounds in SEARCHES[effort]:
        best = fourier.search_extremiser(n, d, rounds=rounds, rng=rng)
        rows.append(
            [
                d,
                n,
                rounds,
                best.terms,
                best.lower,
                Fraction(RECORDS[d]),
                compute_boolean_constant(d),
            ]
        )
    return kv.Table(
        "Lower bounds on the Bohnenblust–Hille constant",
        """The best ratio that iterated linear programmes found from this run's seed, certified from
        an integer table. The public records are those of
        DennisKoshta/c26a-bohnenblust-hille-cube-family (2026, unrefereed).""",
        ["degree", "variables", "rounds", "terms", "found", "public record", "best into ±1"],
        rows,
    )


search_reaches_the_records.check(
    kv.Measured(measure_records),
    kv.Exhaustive(d=kv.by_effort([2], [2, 3]), seed=kv.by_effort([0], [0, 1])),
    kv.FailsWith(margin=2 * ROUNDING),
)


@kv.claim("ei/eq-5/growth/least-kappa", uses=[search_reaches_the_records])
def examples_force_kappa(
    seed: kv.Natural, *, kappa: kv.Number = Fraction(405, 1000)
) -> kv.Statement:
    r"""$B_d \le \exp(\kappa\sqrt{d\log d})$ needs $\kappa > 0.405$: the search finds a function of
    degree 2 whose ratio exceeds that bound."""
    f = find_extremiser(2, seed)
    return [
        kv.at_most(degree(f), 2),
        kv.greater_than(compute_bh_ratio(f, 2), kv.exp(kappa * kv.sqrt(2 * kv.log(2)))),
    ]


examples_force_kappa.check(kv.Exhaustive(seed=[0]), kv.FailsWith(kappa=Fraction(406, 1000)))
