"""The repair of equation (2), and bounds that separate its two sides inside the regime."""

from fractions import Fraction

import kmono_verify as kv
from kmono_verify.reference.talagrand import Parameters

from .construction import build_regime_labels
from .lemma_3_3_cases import build_regime_parameters
from .lemma_3_5_laws import (
    build_shaped_parameters,
    compute_collision_lower_bound,
    compute_pair_collision,
    compute_shared_term_bound,
    compute_shared_term_probability,
    compute_squared_means_bound,
    count_all_terms,
    get_term_count,
    sum_mean_squared_shares,
    sum_squared_mean_shares,
)

SMALLEST_PRINTED = Parameters.printed(4, k=1, r=2)  # the paper's formulas give w = 1 and N = 2
QUICK_SHAPES = [
    SMALLEST_PRINTED,
    build_shaped_parameters(2, 1, (0, 3), 1),
    build_shaped_parameters(3, 2, (1, 3), 2),
    build_shaped_parameters(3, 1, (1, 2, 4), 2, 1),
]
THOROUGH_SHAPES = [
    build_shaped_parameters(4, 2, (2, 4), 2),
    build_shaped_parameters(4, 1, (1, 3, 5), 2, 2, r=3),
    build_shaped_parameters(5, 1, (2, 5), 3),
]
COLLISION_CASES = kv.by_effort(QUICK_SHAPES, QUICK_SHAPES + THOROUGH_SHAPES)
CLOSED_FORM_SHAPES = [
    build_shaped_parameters(16, 4, (8, 12), 16),
    build_shaped_parameters(36, 6, (18, 21, 24), 64, 24),
]


@kv.claim("black/eq-2/sum-of-squares", uses=["black/eq-1"])
def collisions_are_mean_squares(p: Parameters, *, square_first: bool = True) -> kv.Statement:
    r"""The first two steps of (2) give $P[E_{ab}] = \sum_{i,j} E_t[\mu_{i,j}^2]$, where
    $\mu_{i,j}$ is the share of the cube in $U_{i,j}$. Enumerating all terms and samples gives the
    same as a sum in closed form over $|x|$, $|y|$ and $|x \wedge y|$."""
    squares = sum_mean_squared_shares if square_first else sum_squared_mean_shares
    return kv.given().then(
        lambda: (
            kv.chain(compute_pair_collision.literal(p))
            .equals(squares(p))
            .equals(compute_pair_collision(p))
        ),
        labels=build_regime_labels(p),
    )


collisions_are_mean_squares.check(
    kv.Exhaustive(p=COLLISION_CASES), kv.FailsWith(square_first=False)
)


def is_possible_overlap(p: Parameters, level: int, both: int) -> bool:
    return p.edges[0] <= level < min(p.edges[-1], p.d) and 0 <= 2 * level - both <= p.d


@kv.claim("black/eq-2/both-sides", uses=[collisions_are_mean_squares])
def both_sides_are_bounded(
    p: Parameters, level: kv.Natural, both: kv.Natural, *, factor: int = 1
) -> kv.Statement:
    r"""Let two points of one level of $B_i$ overlap in $h$ coordinates with probability $\pi$, and
    let $q < 1$ be the chance that either satisfies a term. The left side of (2) is at least
    $\pi N_i (h/d)^w e^{-N_i q/(1-q)}$. The right side is at most $\sum_i N_i (\ell_i/d)^{2w}$,
    where $\ell_i$ is the top level of $B_i$."""
    return kv.given(
        overlap=both <= level and is_possible_overlap(p, level, both),
        can_miss=lambda: 2 * level**p.width - both**p.width < p.d**p.width,
    ).then(
        lambda: [
            kv.at_least(
                compute_pair_collision(p), factor * compute_collision_lower_bound(p, level, both)
            ),
            kv.at_most(sum_squared_mean_shares(p), compute_squared_means_bound(p)),
        ],
        labels=build_regime_labels(p),
    )


both_sides_are_bounded.check(
    kv.Exhaustive(
        p=kv.by_effort(
            [*QUICK_SHAPES, build_shaped_parameters(3, 2, (1, 2), 1)],
            [*QUICK_SHAPES, *THOROUGH_SHAPES, build_shaped_parameters(3, 2, (1, 2), 1)],
        ),
        level=lambda p: range(p.edges[0], p.edges[-1]),
        both=lambda level: range(level + 1),
    ),
    kv.FailsWith(factor=2),
)


@kv.claim("black/eq-2/repaired/repeats", uses=["black/definition-3.1"])
def repeats_cost_little(
    d: kv.PositiveInt, width: kv.PositiveInt, *, slope: int = 3
) -> kv.Statement:
    r"""Two uniform points both satisfy a random term with probability
    $E[4^{-|t|}] \le 4^{-w}(1 + 3w/d)^w$: each of the $w$ coordinates repeats an earlier one with
    probability below $w/d$, and then saves a factor 4."""
    bound = compute_shared_term_bound(d, width, slope)
    return kv.given().then(
        kv.at_most(compute_shared_term_probability(d, width), bound), trivial=bound >= 1
    )


repeats_cost_little.check(
    kv.Exhaustive(
        d=[*range(1, 13), 100, 10**6, 48600**2], width=kv.by_effort(range(1, 17), range(1, 65))
    ),
    kv.FailsWith(slope=1),
)


@kv.claim("black/eq-2/repaired/sum-over-terms", uses=[collisions_are_mean_squares])
def a_collision_needs_a_shared_term(p: Parameters, *, factor: kv.Number = 1) -> kv.Statement:
    r"""Points that collide satisfy a common term, so $P[E_{ab}] \le \sum_i N_i\,E[4^{-|t|}]$."""
    bound = factor * count_all_terms(p) * compute_shared_term_probability(p.d, p.width)
    return kv.given().then(
        kv.at_most(compute_pair_collision(p), bound),
        trivial=bound >= 1,
        labels=build_regime_labels(p),
    )


a_collision_needs_a_shared_term.check(
    kv.Exhaustive(p=QUICK_SHAPES + THOROUGH_SHAPES + CLOSED_FORM_SHAPES),
    kv.FailsWith(factor=Fraction(999, 1000)),
)


@kv.claim("black/eq-2/repaired", uses=[a_collision_needs_a_shared_term, repeats_cost_little])
def collisions_are_rare(p: Parameters, *, slope: int = 3) -> kv.Statement:
    r"""For any width, blocks and numbers of terms, two uniform samples collide with probability
    $P[E_{ab}] \le \sum_i N_i \cdot 4^{-w}(1 + 3w/d)^w$."""
    bound = count_all_terms(p) * compute_shared_term_bound(p.d, p.width, slope)
    return kv.given(has_terms=[kv.at_least(p.d, 1), kv.at_least(p.width, 1)]).then(
        lambda: kv.at_most(compute_pair_collision(p), bound).because(
            [a_collision_needs_a_shared_term.at(p), repeats_cost_little.at(p.d, p.width)]
        ),
        trivial=bound >= 1,
        labels=build_regime_labels(p),
    )


collisions_are_rare.check(
    kv.Proof(),
    kv.Exhaustive(
        p=[
            *QUICK_SHAPES,
            *THOROUGH_SHAPES,
            *CLOSED_FORM_SHAPES,
            build_shaped_parameters(12, 4, (0, 13), 1),
        ]
    ),
    kv.FailsWith(slope=0),
)


def compute_printed_pair_bound(p: Parameters) -> kv.Number:
    return kv.ratio(9 * p.r * p.k, get_term_count(p, p.blocks - 1))


WITNESS = build_regime_parameters(1, 2, 1, Fraction(1, 24))
LIKELIEST_OVERLAP = (WITNESS.d + WITNESS.width) // 4  # of two points that share a term


@kv.claim("black/eq-2/overlap", uses=[both_sides_are_bounded])
def the_left_side_is_larger(*, overlap: int = LIKELIEST_OVERLAP) -> kv.Statement:
    r"""Take $k = 1$, $r = 2$, $\varepsilon = 1/24$ and the least $d$ of the regime. The lower bound
    on the left side of (2) from pairs of middle-level points that overlap in $(d + w)/4$
    coordinates exceeds the upper bound on its whole right side."""
    lower_bound = compute_collision_lower_bound(WITNESS, WITNESS.d // 2, overlap)
    return kv.greater_than(lower_bound, compute_squared_means_bound(WITNESS))


@kv.claim("black/lemma-3.5/pair-bound/overlap", uses=[both_sides_are_bounded])
def the_printed_bound_is_exceeded(*, overlap: int = LIKELIEST_OVERLAP) -> kv.Statement:
    r"""Take $k = 1$, $r = 2$, $\varepsilon = 1/24$ and the least $d$ of the regime. The lower bound
    on $P[E_{ab}]$ from pairs of middle-level points that overlap in $(d + w)/4$ coordinates exceeds
    $9rk/N_0$."""
    lower_bound = compute_collision_lower_bound(WITNESS, WITNESS.d // 2, overlap)
    return kv.greater_than(lower_bound, compute_printed_pair_bound(WITNESS))


the_left_side_is_larger.check(kv.Exhaustive(), kv.FailsWith(overlap=WITNESS.d // 4))
the_printed_bound_is_exceeded.check(kv.Exhaustive(), kv.FailsWith(overlap=WITNESS.d // 4))
