"""Section 3.3: the proof of Lemma 3.5, with explicit constants and the repaired equation (2).

Nothing here depends on the number of groups of blocks, so the repair of Lemma 3.3 is covered too.
"""

from fractions import Fraction
from typing import Annotated, Any

import kmono_verify as kv
from kmono_verify.reference.talagrand import Parameters

from .construction import build_regime_labels
from .eq_2_repair import QUICK_SHAPES, SMALLEST_PRINTED, collisions_are_rare
from .lemma_3_3_cases import build_regime_parameters
from .lemma_3_5_arithmetic import (
    PRINTED_DECAY,
    PRINTED_RATE,
    the_birthday_bound_is_small,
    the_width_is_moderate,
)
from .lemma_3_5_laws import (
    build_shaped_parameters,
    compute_any_collision,
    compute_birthday_bound,
    compute_label_laws,
    compute_pair_bound,
    compute_pair_collision,
    compute_shared_term_bound,
    compute_total_variation,
    count_all_terms,
    get_term_count,
    has_collision,
    iterate_experiments,
)

SHARP_RATE, SHARP_DECAY = Fraction(2499, 10000), Fraction(1, 4000)

BIRTHDAY_CASES = [
    build_regime_parameters(k, r, groups, Fraction(1, inverse_eps))
    for k, r, inverse_eps in [(1, 2, 1), (1, 2, 100), (2, 2, 1), (3, 4, 2), (6, 3, 1)]
    for groups in sorted({k, (k + 1) // 2})
]
SMALL_SHAPES = [
    build_shaped_parameters(2, 1, (0, 3), 1),
    build_shaped_parameters(2, 2, (1, 3), 2),
    build_shaped_parameters(3, 1, (1, 2, 4), 1, 1, r=3),
]
SAMPLE_LAW_CASES = kv.by_effort(SMALL_SHAPES, SMALL_SHAPES + QUICK_SHAPES)
# So wide for its dimension that nearly every term is the top point: far outside the regime.
# No distance can be computed inside it, so the lemma's false neighbour is tried here.
TOO_WIDE = build_shaped_parameters(20, 600, (19, 21), 1)


def list_sample_sizes(p: Parameters) -> range:
    """Every number of samples that can be enumerated quickly."""
    return range(1, 4 if p.d < 4 else 3)


@kv.measurement
def count_differing_laws(p: Parameters, s: int, colliding: bool) -> kv.Natural:
    """The number of draws of terms and samples, with a collision or without, whose labels have
    different laws under D_yes and D_no."""
    draws = {(points, readings) for points, readings, _ in iterate_experiments(p, s)}
    laws = (compute_label_laws(*draw) for draw in draws if has_collision(draw[1]) == colliding)
    return sum(yes != no for yes, no in laws)


@kv.claim("black/lemma-3.5/no-collision", uses=["black/eq-1"])
def laws_agree_without_a_collision(
    p: Parameters, s: kv.PositiveInt, *, colliding: bool = False
) -> kv.Statement:
    r"""Fix the terms and the samples. If no two samples lie in one $U_{i,j}$, their labels have the
    same law under $\mathcal D_{yes}$ and $\mathcal D_{no}$."""
    return kv.given().then(
        kv.equal(count_differing_laws(p, s, colliding), 0), labels=build_regime_labels(p)
    )


laws_agree_without_a_collision.check(
    kv.Exhaustive(p=SAMPLE_LAW_CASES, s=list_sample_sizes), kv.FailsWith(colliding=True)
)


@kv.claim(
    "black/lemma-3.5/coupling", uses=[laws_agree_without_a_collision, "classical/union-bound"]
)
def only_collisions_tell(
    p: Parameters, s: kv.PositiveInt, *, factor: kv.Number = 1
) -> kv.Statement:
    r"""$d_{TV}(\mathcal E_{yes}, \mathcal E_{no}) \le P[\bigvee_{a<b} E_{ab}] \le
    \binom s2 P[E_{ab}]$."""
    return kv.given().then(
        lambda: (
            kv.chain(compute_total_variation(p, s))
            .at_most(compute_any_collision(p, s))
            .at_most(factor * kv.ratio(s * (s - 1), 2) * compute_pair_collision(p))
        ),
        trivial=kv.equal(s, 1),
        labels=build_regime_labels(p),
    )


def tabulate_exact_distances(rng: Any, effort: object) -> kv.Table:
    rows: list[Any] = [
        [
            p.d,
            p.width,
            count_all_terms(p),
            s,
            str(compute_total_variation(p, s)),
            str(compute_any_collision(p, s)),
        ]
        for p in [*SMALL_SHAPES, SMALLEST_PRINTED]
        for s in list_sample_sizes(p)[1:]
    ]
    return kv.Table(
        "Exact total variation between labelled samples",
        "Over all terms, samples and coins. Every row is outside the regime.",
        ["d", "w", "terms", "samples", "total variation", "P[collision]"],
        rows,
    )


only_collisions_tell.check(
    kv.Exhaustive(p=SAMPLE_LAW_CASES, s=list_sample_sizes),
    kv.FailsWith(factor=Fraction(999, 1000)),
    kv.Measured(tabulate_exact_distances),
)


@kv.claim("black/lemma-3.5/two-samples", uses=[laws_agree_without_a_collision])
def two_samples_in_closed_form(p: Parameters, *, factor: int = 1) -> kv.Statement:
    r"""For two samples, the total variation is half the chance that they differ and collide."""
    return kv.given().then(
        kv.equal(compute_total_variation.literal(p, 2), factor * compute_total_variation(p, 2)),
        labels=build_regime_labels(p),
    )


two_samples_in_closed_form.check(kv.Exhaustive(p=SAMPLE_LAW_CASES), kv.FailsWith(factor=2))


@kv.claim("black/lemma-3.5/parameters", uses=[the_width_is_moderate])
def the_regime_has_few_terms(p: Parameters, *, factor: Fraction = Fraction(2)) -> kv.Statement:
    r"""Inside the regime, with at most $k$ groups, $\sqrt d/2 \le w \le d/48600$, and all blocks
    together have $\sum_i \lceil 2^w e^{-i}\rceil \le 2 \cdot 2^w$ terms."""
    return kv.given(in_regime=p.in_regime, few_groups=kv.at_most(p.groups, p.k)).then(
        lambda: [
            kv.at_least(p.width, 1),
            kv.at_most(48600 * p.width, p.d),
            kv.at_most(p.d, 4 * p.width * p.width),
            kv.at_most(count_all_terms(p), factor * kv.power(2, p.width)),
        ],
        labels=build_regime_labels(p),
    )


the_regime_has_few_terms.check(kv.Exhaustive(p=BIRTHDAY_CASES), kv.FailsWith(factor=Fraction(3, 2)))


@kv.claim("black/lemma-3.5/birthday", uses=[only_collisions_tell, collisions_are_rare])
def the_birthday_bound_holds(p: Parameters, s: kv.PositiveInt, *, divisor: int = 1) -> kv.Statement:
    r"""For any width, blocks and numbers of terms, $d_{TV}(\mathcal E_{yes}, \mathcal E_{no}) \le
    \binom s2 \sum_i N_i \cdot 4^{-w}(1 + 3w/d)^w$."""
    bound = kv.ratio(compute_birthday_bound(p, s), divisor)
    return kv.given(has_terms=[kv.at_least(p.d, 1), kv.at_least(p.width, 1)]).then(
        lambda: kv.at_most(compute_total_variation(p, s), bound),
        trivial=bound >= 1,
        labels=build_regime_labels(p),
    )


def tabulate_regime_bounds(rng: Any, effort: object) -> kv.Table:
    def build_row(p: Parameters) -> list[Any]:
        s = kv.power(2, 2 * PRINTED_RATE * p.width)
        printed = kv.ratio(9 * s * s * p.r * p.k, get_term_count(p, p.blocks - 1))
        logs = [kv.log2(each) for each in (s, compute_birthday_bound(p, s), printed)]
        return [p.d, p.k, p.r, p.groups, str(p.eps), p.width, *logs]

    return kv.Table(
        "The collision bound at the largest sample size of Lemma 3.5",
        "In ball arithmetic. Every row is inside the regime.",
        ["d", "k", "r", "groups", "ε", "w", "log₂ s", "log₂ repaired bound", "log₂ printed bound"],
        list(map(build_row, BIRTHDAY_CASES)),
    )


def derive_birthday_bound(p: Any, s: Any) -> kv.Reasons:
    pair_count = kv.ratio(s * (s - 1), 2)
    return (
        kv.chain(compute_total_variation(p, s))
        .at_most(pair_count * compute_pair_collision(p), by=only_collisions_tell.at(p, s))
        .at_most(
            pair_count * compute_pair_bound(p), by=[pair_count >= 0, collisions_are_rare.at(p)]
        )
    )


the_birthday_bound_holds.check(
    kv.Proof(derive_birthday_bound),
    kv.Exhaustive(
        p=[
            *SMALL_SHAPES,
            build_shaped_parameters(12, 1, (0, 13), 1),
            build_shaped_parameters(16, 4, (8, 12), 16),
        ],
        s=[2],
    ),
    kv.FailsWith(divisor=3),
    kv.Measured(tabulate_regime_bounds),
)


def derive_small_bound(p: Any, s: Any, rate: Fraction, decay: Fraction) -> kv.Chain:
    regime = the_regime_has_few_terms.at(p)
    arithmetic = the_birthday_bound_is_small.at(p.d, p.width, count_all_terms(p), s, rate, decay)
    return (
        kv.chain(compute_birthday_bound(p, s))
        .at_most(
            kv.ratio(s * s, 2) * count_all_terms(p) * compute_shared_term_bound(p.d, p.width),
            by=regime,
        )
        .at_most(kv.power(2, -decay * p.width), by=[regime, arithmetic])
    )


STEPS = [the_birthday_bound_holds, the_regime_has_few_terms, the_birthday_bound_is_small]


@kv.claim("black/lemma-3.5/explicit", uses=["black/eq-2", collisions_are_rare, *STEPS])
def samples_are_close_explicitly(
    p: Annotated[Parameters, kv.Examples([TOO_WIDE], [TOO_WIDE])],
    s: Annotated[kv.PositiveInt, kv.Examples([2], [2])],
) -> kv.Statement:
    r"""Inside the regime, take $g \le k$ groups of blocks (the paper takes $g = k$), so that
    $w = (r-1)g\sqrt d/(2\varepsilon)$. If $s \le 2^{(r-1)g\sqrt d/(5\varepsilon)} = 2^{2w/5}$, then
    $s$ labelled samples from $\mathcal D_{yes}$ and from $\mathcal D_{no}$ are within total
    variation $2^{-w/6} \le 2^{-\sqrt d/12} = o(1)$."""
    return kv.given(
        in_regime=p.in_regime,
        few_groups=kv.at_most(p.groups, p.k),
        few_samples=kv.at_most(s, kv.power(2, 2 * PRINTED_RATE * p.width)),
    ).then(
        lambda: kv.at_most(compute_total_variation(p, s), kv.power(2, -PRINTED_DECAY * p.width)),
        labels=build_regime_labels(p),
    )


def derive_from_birthday_bound(p: Any, s: Any) -> kv.Reasons:
    reasons = [the_regime_has_few_terms.at(p), the_birthday_bound_holds.at(p, s)]
    return [
        kv.chain(compute_total_variation(p, s)).at_most(compute_birthday_bound(p, s), by=reasons),
        derive_small_bound(p, s, PRINTED_RATE, PRINTED_DECAY),
    ]


samples_are_close_explicitly.check(
    kv.Proof(derive_from_birthday_bound), kv.FailsWithout("in_regime")
)


@kv.claim("black/lemma-3.5/sharp", uses=[the_birthday_bound_holds])
def nearly_a_quarter_looks_alike(p: Parameters, *, rate: Fraction = SHARP_RATE) -> kv.Statement:
    r"""The exponent $1/5$ can be $0.2499$: inside the regime, the birthday bound on the total
    variation is then at most $2^{-w/4000}$. Counting collisions cannot reach $1/4$, where
    $s = \sqrt{N_0}$. That limits the argument; it does not show that a tester which sees only the
    samples succeeds there."""
    s = kv.power(2, 2 * rate * p.width)
    return kv.given(in_regime=p.in_regime, few_groups=kv.at_most(p.groups, p.k)).then(
        lambda: kv.at_most(compute_birthday_bound(p, s), kv.power(2, -SHARP_DECAY * p.width)),
        labels=build_regime_labels(p),
    )


nearly_a_quarter_looks_alike.check(
    kv.Exhaustive(p=BIRTHDAY_CASES),
    kv.FailsWith(rate=Fraction(1, 4)),
)
