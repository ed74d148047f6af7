"""Two distinguishers of D_no from D_yes, run against the bounds of Lemma 3.5.

Each says "no" only on seeing something that D_yes cannot produce, so its advantage is the
probability that it says so under D_no. One is told which term each sample satisfies.
"""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from math import inf
from typing import Annotated, Any, Literal

import kmono_verify as kv
from kmono_verify import families
from kmono_verify.reference.talagrand import Parameters

from .construction import build_regime_labels
from .eq_2_repair import collisions_are_rare
from .lemma_3_5_laws import (
    build_shaped_parameters,
    classify_point,
    compute_birthday_bound,
    compute_pair_bound,
    compute_pair_collision,
)
from .lemma_3_5_proof import only_collisions_tell, the_birthday_bound_holds

Kind = Literal["yes", "no"]
HalfWidth = Annotated[int, kv.Range(at_least=2, at_most=6)]

EXPLICIT = build_shaped_parameters(12, 4, (5, 9), 16)


def build_wide_shape(half_width: int) -> Parameters:
    """One block of N = 2^w terms on the levels within 2σ of the middle, at d = 1024."""
    return build_shaped_parameters(1024, 2 * half_width, (480, 544), 4**half_width)


def find_first_disagreement(labelled_cells: Iterable[tuple[Hashable, int]]) -> float:
    """How many samples it takes until two in one U_{i,j} differ in label; inf if none do."""
    seen: dict[Hashable, int] = {}
    for count, (cell, label) in enumerate(labelled_cells, 1):
        if cell is not None and seen.setdefault(cell, label) != label:
            return count
    return inf


def find_first_violation(p: Parameters, points: Any, labels: Any) -> float:
    """How many samples it takes until x ≺ y in one block have f(x) > f(y); inf if none do."""
    import numpy as np

    blocks = np.array([p.block_of(int(x).bit_count()) for x in points])
    below = (points[:, None] & ~points == 0) & (blocks[:, None] == blocks)
    pairs = np.argwhere(below & (labels[:, None] > labels))
    return int(pairs.max(axis=1).min()) + 1 if len(pairs) else inf


def run_on_table(p: Parameters, kind: Kind, s: int, rng: Any) -> tuple[float, float]:
    """When each distinguisher first says "no" on s samples: knowing the terms, then not."""
    draw = families.talagrand_yes if kind == "yes" else families.talagrand_no
    f = draw(p, seed=int(rng.integers(2**63)))
    terms = tuple(tuple(masks.tolist()) for masks in f.terms)
    points = rng.integers(1 << p.d, size=s)
    cells = (classify_point(p, terms, x)[1] for x in points.tolist())
    labels = f.table[points]
    return find_first_disagreement(zip(cells, labels, strict=True)), find_first_violation(
        p, points, labels
    )


def run_on_oracle(p: Parameters, kind: Kind, s: int, rng: Any) -> float:
    """When the distinguisher that knows the terms first says "no" on s samples."""
    f = families.TalagrandOracle(p, kind=kind, rng=rng)
    points = rng.integers(2, size=(s, p.d), dtype=bool)
    return find_first_disagreement((f.unique_term(x), f(x)) for x in points)


@kv.claim("black/eq-2/repaired/large-d", uses=[collisions_are_rare])
def oracle_collisions_are_rare(p: Parameters, *, divisor: int = 1) -> kv.Statement:
    r"""With a Poisson number of terms revealed lazily, two uniform samples collide with probability
    at most $\sum_i N_i \cdot 4^{-w}(1 + 3w/d)^w$."""

    def sample_collision(rng: Any) -> bool:
        f = families.TalagrandOracle(p, kind="no", rng=rng)
        first, second = map(f.unique_term, f.sample(2)[0])
        return first is not None and first == second

    return kv.given().then(
        kv.at_most(
            kv.probability("two samples collide", sample_collision),
            compute_pair_bound(p) / Fraction(divisor),
        ),
        labels=build_regime_labels(p),
    )


oracle_collisions_are_rare.check(
    kv.MonteCarlo(p=[build_shaped_parameters(10**4, 1, (0, 10**4), 1)], trials=300),
    kv.FailsWith(divisor=20),
)


@kv.claim("black/lemma-3.5/knowing-the-terms", uses=[the_birthday_bound_holds])
def knowing_the_terms_takes_root_n(half_width: HalfWidth, *, kind: Kind = "no") -> kv.Statement:
    r"""At $d = 1024$, take one block with a Poisson number of terms of mean $N = 2^w$, for $w$ from
    4 to 12. The distinguisher that knows the terms has advantage at least $3/4$ on $12\sqrt N$
    samples, and on $\sqrt N/2$ samples no more than the birthday bound."""
    p, root = build_wide_shape(half_width), 2**half_width

    def build_rejection_probability(s: int) -> Any:
        return kv.probability(
            f"{s} samples reject", lambda rng: run_on_oracle(p, kind, s, rng) <= s
        )

    return kv.given().then(
        [
            kv.at_least(build_rejection_probability(12 * root), Fraction(3, 4)),
            kv.at_most(
                build_rejection_probability(root // 2), compute_birthday_bound(p, root // 2)
            ),
        ],
        labels=build_regime_labels(p),
    )


def compute_rejection_rate(times: list[float], s: int) -> float:
    return sum(time <= s for time in times) / len(times)


def get_run_count(effort: kv.Effort, quick: int) -> int:
    return quick if effort is kv.Effort.QUICK else 12 * quick


def tabulate_advantage_by_size(rng: Any, effort: kv.Effort) -> kv.Table:
    runs, halves = get_run_count(effort, 20), (2, 4)
    times = [
        [run_on_oracle(build_wide_shape(h), "no", 16 << h, rng) for _ in range(runs)]
        for h in halves
    ]

    def build_row(multiple: float) -> list[Any]:
        sizes = [int(multiple * 2**h) for h in halves]
        bound = min(1, compute_birthday_bound(build_wide_shape(halves[-1]), sizes[-1]))
        return [multiple, *map(compute_rejection_rate, times, sizes, strict=False), bound]

    lines, bound = [f"N = {4**h}" for h in halves], f"repaired bound, N = {4 ** halves[-1]}"
    return kv.Table(
        "Advantage of the distinguisher that knows the terms",
        f"{runs} lazy draws of D_no for each N, at d = 1024, outside the regime.",
        ["samples/√N", *lines, bound],
        list(map(build_row, (0.5, 1, 2, 4, 8, 16))),
        kv.Plot("samples/√N", lines, "advantage", [bound], log_x=True),
    )


knowing_the_terms_takes_root_n.check(
    kv.MonteCarlo(
        half_width=kv.by_effort([2, 3], [2, 3, 4, 5, 6]), trials=kv.by_effort(20, 60, 600)
    ),
    kv.FailsWith(kind="yes"),
    kv.Measured(tabulate_advantage_by_size),
)


@kv.claim("black/lemma-3.5/samples-only", uses=[only_collisions_tell])
def samples_alone_take_longer(*, many: kv.PositiveInt = 256) -> kv.Statement:
    r"""At $d = 12$, take 16 terms of width 4 on the levels 5 to 8. The distinguisher that looks for
    a violated pair of samples has advantage at least $3/4$ on 256 samples, and at most $1/4$ on 24.
    Neither distinguisher ever rejects a function of $\mathcal D_{yes}$."""

    def build_rejection_probability(kind: Kind, s: int, who: Any) -> Any:
        return kv.probability(
            f"{s} samples of D_{kind} reject",
            lambda rng: who(run_on_table(EXPLICIT, kind, s, rng)) <= s,
        )

    def get_violation_index(times: tuple[float, float]) -> float:
        return times[1]

    return kv.given().then(
        [
            kv.at_least(
                build_rejection_probability("no", many, get_violation_index), Fraction(3, 4)
            ),
            kv.at_most(build_rejection_probability("no", 24, get_violation_index), Fraction(1, 4)),
            kv.at_most(build_rejection_probability("yes", many, min), 0),
        ],
        labels=build_regime_labels(EXPLICIT),
    )


def tabulate_both_advantages(rng: Any, effort: kv.Effort) -> kv.Table:
    runs, pair = get_run_count(effort, 120), compute_pair_collision(EXPLICIT)
    times = [run_on_table(EXPLICIT, "no", 256, rng) for _ in range(runs)]
    knowing, blind = map(list, zip(*times, strict=True))
    lines, bound = ["knows the terms", "sees only the samples"], "collision bound"
    return kv.Table(
        "Advantage of two distinguishers",
        f"""{runs} draws of D_no with 16 terms of width 4 at d = 12, outside the regime. The bound
        is s(s−1)/2 times the exact chance that two samples collide.""",
        ["samples", *lines, bound],
        [
            [
                s,
                compute_rejection_rate(knowing, s),
                compute_rejection_rate(blind, s),
                min(1.0, s * (s - 1) / 2 * float(pair)),
            ]
            for s in (2, 4, 8, 16, 32, 64, 128, 256)
        ],
        kv.Plot("samples", lines, "advantage", [bound], log_x=True),
    )


samples_alone_take_longer.check(
    kv.MonteCarlo(trials=40), kv.FailsWith(many=16), kv.Measured(tabulate_both_advantages)
)
