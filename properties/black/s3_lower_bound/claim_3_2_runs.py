"""Claim 3.2 measured: enclosures inside the regime, and sampled terms outside it."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify import families
from kmono_verify.reference.talagrand import Parameters

from .claim_3_2_probability import unique_term_probability
from .claim_3_2_proof import closed_form_is_bounded
from .construction import build_regime_labels

SHARP_LOW, SHARP_HIGH = kv.exp(1 - kv.E), kv.exp(-1)


@kv.measurement
def enclose_scaled_probability(p: Parameters, level: int) -> tuple[Fraction, Fraction]:
    """Rationals on either side of Nᵢ·P[x ∈ U_ij], 2^(−60) or so apart."""
    scaled = families.talagrand_chances(p, level).unique * 2**60
    low, high = (int(end.unique_fmpz()) for end in (scaled.lower().floor(), scaled.upper().ceil()))
    return Fraction(low - 1, 2**60), Fraction(high + 1, 2**60)


@kv.claim("black/claim-3.2/sharp", uses=[unique_term_probability])
def sharp_unique_term_bounds(
    p: Parameters, level: kv.Natural, *, low: kv.Number = SHARP_LOW, high: kv.Number = SHARP_HIGH
) -> kv.Statement:
    r"""Inside the regime $e^{1-e} \le N_i P[x \in U_{i,j}] \le 1/e + 10^{-15}$: the range is
    $[0.179374, 0.367879]$ where the paper prints $[1/45, 3]$. The value $1/e$ itself is passed, by
    about $1/(2eN_0)$, at level $d/2$."""

    def bounds() -> list[Any]:
        below, above = enclose_scaled_probability(p, level)
        return [kv.at_least(below, low), kv.at_most(above, high + Fraction(1, 10**15))]

    return kv.given(
        in_regime=p.in_regime, in_a_block=lambda: 0 <= p.block_of(level) < p.blocks
    ).then(bounds, labels=build_regime_labels(p))


SHARP_CASES = [
    Parameters.printed(48600**2, k=1, r=2),
    Parameters.printed(972000**2, k=2, r=2, eps=Fraction(1, 10)),
    Parameters.repaired(874800**2, k=3, r=4),
    Parameters.printed(31_590_000**2, k=1, r=2),
    Parameters.printed(31_590_000**2, k=650, r=2),
]


def list_boundary_levels(p: Parameters) -> list[int]:
    """Five levels, both ends among them, of the first, a middle and the last block."""
    last = p.edges[1] - p.edges[0] - 1
    blocks = sorted({0, p.blocks // 2, p.blocks - 1})
    return [p.edges[i] + last * step // 4 for i in blocks for step in range(5)]


def list_grid_levels(p: Parameters) -> list[int]:
    """About 1,500 evenly spaced levels, and the ends of three blocks."""
    return [
        *range(p.edges[0], p.edges[-1], (p.edges[-1] - p.edges[0]) // 1499),
        *list_boundary_levels(p),
    ]


def tabulate_block_probabilities(rng: Any, effort: kv.Effort) -> kv.Table:
    p, constants = (
        Parameters.printed(145800**2, k=3, r=2),
        [SHARP_LOW, SHARP_HIGH, kv.ratio(1, 45), 3],
    )
    levels = [p.edges[i] + 48599 * step // 8 for i in range(p.blocks) for step in range(9)]
    columns = ["|x| − d/2", "block", "Nᵢ·P", "e^(1−e)", "1/e", "printed 1/45", "printed 3"]
    rows: list[Any] = [
        [x - p.d // 2, p.block_of(x), enclose_scaled_probability(p, x)[0], *constants]
        for x in levels
    ]
    return kv.Table(
        "The chance of satisfying exactly one term, across the blocks",
        """Inside the regime: d = 145800², k = 3, r = 2, ε = 1, by closed forms in Arb balls. In
        each block the mean number of satisfied terms climbs from 1 to e.""",
        columns,
        rows,
        kv.Plot(columns[0], columns[2:5], "Nᵢ·P[x ∈ Uᵢⱼ]", bounds=columns[5:], log_y=True),
    )


sharp_unique_term_bounds.check(
    kv.Exhaustive(p=SHARP_CASES, level=kv.by_effort(list_boundary_levels, list_grid_levels)),
    kv.FailsWith(low=Fraction(179_375, 10**6)),
    kv.FailsWith(high=Fraction(367_879, 10**6)),
)


@kv.claim("black/claim-3.2/small-scale", uses=["black/claim-3.2/product"])
def sampled_unique_terms(
    p: Parameters,
    level: kv.Natural,
    *,
    low: Fraction = Fraction(1, 45),
    high: Fraction = Fraction(2, 5),
) -> kv.Statement:
    r"""With the printed formulas at dimensions that can be sampled, a point of a block satisfies
    exactly one term with probability between $1/45$ and $2/5$. The lazy oracle draws the terms."""

    def count_successes(rng: Any, trials: int) -> int:
        x = bytearray([1] * level + [0] * (p.d - level))
        point = memoryview(x).cast("?")
        oracles = (families.TalagrandOracle(p, kind="yes", rng=rng) for _ in range(trials))
        return sum(f.unique_term(point) is not None for f in oracles)

    unique = kv.probability("x is in U_i", count=count_successes)
    return kv.given(in_a_block=0 <= p.block_of(level) < p.blocks).then(
        [kv.at_least(unique, low), kv.at_most(unique, high)], labels=build_regime_labels(p)
    )


sampled_unique_terms.check(
    kv.MonteCarlo(
        p=[Parameters.printed(100**2, k=2, r=2)],
        level=lambda p: [p.edges[0], p.edges[-1] - 1],
        trials=300,
    ),
    kv.MonteCarlo(
        p=[Parameters.repaired(10**6, k=3, r=3)],
        level=lambda p: [p.edges[-1] - 1],
        trials=kv.by_effort(60, 600),
    ),
    kv.FailsWith(low=Fraction(1, 2)),
)


closed_form_is_bounded.check(kv.Measured(tabulate_block_probabilities))
