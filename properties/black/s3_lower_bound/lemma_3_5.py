"""Lemma 3.5: few labelled samples cannot tell D_yes from D_no."""

from collections.abc import Sequence, Set
from fractions import Fraction
from functools import partial
from typing import Any

import kmono_verify as kv

from ..definitions import (
    Epsilon,
    ImageSize,
    Labels,
    Point,
    Table,
    build_cube,
    build_functions,
    get_labels,
)
from .construction import (
    compute_no_probability,
    compute_yes_probability,
    count_terms,
    is_in_regime,
    quantify_over_regime,
)
from .eq_2 import LEMMA_3_5_SURVIVES, compute_collision_probability


@kv.definition
def compute_label_distance(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, sample: Sequence[Point]
) -> kv.Number:
    """The total variation between the laws of the labels of `sample` under D_yes and D_no."""

    def compute_difference(labels: Labels) -> Any:
        def has_labels(f: Table[Point]) -> kv.Formula:
            return kv.all_of(get_labels(f, sample) == labels)

        return abs(
            compute_yes_probability(d, k, r, eps, has_labels)
            - compute_no_probability(d, k, r, eps, has_labels)
        )

    label_tuples: Set[Any] = build_functions(kv.domain_of(sample), r)
    return kv.ratio(kv.sum_over(label_tuples, compute_difference), 2)


@kv.definition(notation=r"d_{TV}(\mathcal{E}_{\mathrm{yes}}^{#5}, \mathcal{E}_{\mathrm{no}}^{#5})")
def compute_example_distance(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, s: kv.Natural
) -> kv.Number:
    """The total variation between E_yes and E_no, in both of which the s points are uniform."""
    return kv.mean_over(  # type: ignore[no-any-return]
        kv.CartesianPower(build_cube(d), s),
        lambda sample: compute_label_distance(d, k, r, eps, sample),
    )


@kv.claim("black/lemma-3.5", uses=["black/lemma-3.5/explicit"])
def labelled_samples_are_close() -> kv.Statement:
    r"""Under the assumptions of Section 3, if $s \le 2^{(r-1)k\sqrt d/(5\varepsilon)}$, then the
    total variation between $s$ labelled examples from $\mathcal D_{yes}$ and from $\mathcal D_{no}$
    is $o(1)$ as $d$ grows."""

    def state_bound(d: int, k: int, r: int, eps: Fraction, delta: Fraction) -> kv.Formula:
        max_samples = kv.power(2, kv.ratio((r - 1) * k * kv.sqrt(d), 5 * eps))
        return kv.for_all(
            kv.Natural,
            lambda s: kv.implies(
                s <= max_samples, compute_example_distance(d, k, r, eps, s) <= delta
            ),
        )

    return kv.for_all(
        kv.Positive,
        lambda delta: kv.exists(
            kv.PositiveInt,
            lambda d_0: quantify_over_regime(partial(state_bound, delta=delta), min_d=d_0),
        ),
    )


labelled_samples_are_close.undecided(
    """No draw can be enumerated at d ≥ 48600², and the formula is not proved. The bound 2^(−√d/12)
    is derived from the repair of equation (2) and a coupling, which are checked at small sizes."""
)


@kv.claim(
    "black/lemma-3.5/pair-bound",
    uses=["black/eq-2", "black/claim-3.2", "black/lemma-3.5/pair-bound/overlap"],
)
def collisions_are_as_rare_as_printed(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon
) -> kv.Statement:
    r"""Under the assumptions of Section 3, $P[E_{ab}] \le 9rk/N_{k(r-1)-1}$."""
    return kv.given(in_regime=is_in_regime(d, k, r, eps)).then(
        lambda: (
            compute_collision_probability(d, k, r, eps)
            <= kv.ratio(9 * r * k, count_terms(d, k, r, eps, k * (r - 1) - 1))
        )
    )


collisions_are_as_rare_as_printed.undecided(
    """Its negation is not proved. At k = 1, r = 2 and ε = 1/24 a lower bound on the left side,
    which is checked at small sizes, exceeds the right side."""
).erratum(
    "error",
    """The bound is drawn from (2), and the factor that (2) loses grows without limit as ε falls.
    At k = 1, r = 2 and ε = 1/24, samples collide more often than 9rk/N.""",
    survives=LEMMA_3_5_SURVIVES,
    repair="black/eq-2/repaired",
    same_fault_as="black/eq-2",
)
