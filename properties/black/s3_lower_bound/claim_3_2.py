"""Claim 3.2: a point of a block satisfies exactly one term with constant probability."""

from collections.abc import Set
from fractions import Fraction
from functools import partial
from typing import Any

import kmono_verify as kv

from ..definitions import Epsilon, ImageSize, Point, build_cube, compute_hamming_weight
from .claim_3_2_arithmetic import growth_is_nearly_exponential
from .claim_3_2_probability import disjoint_events_add, state_disjoint, unique_term_probability
from .claim_3_2_proof import (
    build_loss_witness,
    closed_form_is_bounded,
    compute_rounded_count,
    the_loss_persists_in_the_regime,
    the_width_is_large,
)
from .construction import (
    Dnf,
    build_block,
    build_block_dnfs,
    build_block_levels,
    build_cell,
    build_multisets,
    compute_width,
    count_terms,
    is_in_regime,
    quantify_over_regime,
    satisfies_only_term,
)


@kv.claim(
    "black/claim-3.2",
    uses=[unique_term_probability, the_width_is_large, closed_form_is_bounded],
)
def unique_term_bounds(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, i: kv.Natural
) -> kv.Statement:
    r"""Under the assumptions of Section 3, every $i \in [k(r-1)]$, $j \in [N_i]$ and $x \in B_i$
    have $1/(45N_i) \le P_t[x \in U_{i,j}] \le 3/N_i$."""
    n = count_terms(d, k, r, eps, i)

    def state_bounds(j: int, x: Point) -> kv.Formula:
        probability = kv.probability_over(
            build_block_dnfs(d, k, r, eps, i),
            lambda dnf: kv.is_member(x, build_cell(d, k, r, eps, i, j, dnf)),
        )
        return kv.all_of(kv.ratio(1, 45 * n) <= probability, probability <= kv.ratio(3, n))

    return kv.given(in_regime=is_in_regime(d, k, r, eps), block=i < k * (r - 1)).then(
        lambda: kv.for_all(
            kv.IntegerInterval(0, n - 1),
            lambda j: kv.for_all(build_block(d, k, r, eps, i), lambda x: state_bounds(j, x)),
        )
    )


def derive_bounds(d: int, k: int, r: int, eps: Fraction, i: int) -> kv.Reasons:
    w: Any = compute_width(d, k, r, eps)
    n: Any = count_terms(d, k, r, eps, i)
    dnfs, coordinates = build_block_dnfs(d, k, r, eps, i), kv.IntegerInterval(0, d - 1)

    def derive_at_point(j: int, x: Point) -> kv.Reasons:
        level = compute_hamming_weight(x)
        return [
            kv.all_of(
                kv.is_member(x, build_cube(d)),
                kv.is_member(level, build_block_levels(d, k, r, eps, i)),
            ).because(kv.unfold_definitions(build_block)),
            kv.equal(
                kv.count_where(
                    dnfs, lambda dnf: kv.is_member(x, build_cell(d, k, r, eps, i, j, dnf))
                ),
                kv.count_where(dnfs, lambda dnf: satisfies_only_term(x, dnf, j)),
            ).because(kv.termwise(lambda dnf: kv.unfold_definitions(build_cell))),
            kv.all_of(kv.domain_of(x) == coordinates).because(kv.unfold_definitions(build_cube)),
            kv.equal(kv.size_of(kv.domain_of(x)), d).because(
                kv.cite_axiom("size_interval", a=0, b=d - 1)
            ),
            unique_term_probability.at(d, w, n, j, x),
            closed_form_is_bounded.at(d, k, r, eps, i, level),
        ]

    return [derive_sizes(d, k, r, eps, i), kv.fix_variables(derive_at_point)]


def derive_sizes(d: int, k: int, r: int, eps: Fraction, i: int) -> kv.Reasons:
    w, n = compute_width(d, k, r, eps), count_terms(d, k, r, eps, i)
    dnfs: Set[Any] = build_block_dnfs(d, k, r, eps, i)
    return [
        the_width_is_large.at(d, k, r, eps),
        kv.at_least(w, 1).because(kv.at_least(k * (r - 1), 1)),
        kv.equal(n, compute_rounded_count(w, i)).because(kv.unfold_definitions(count_terms)),
        kv.all_of(kv.is_integer(n), n >= 1).because(kv.unfold_definitions(count_terms)),
        kv.all_of(dnfs == kv.CartesianPower(build_multisets(d, w), n)),
        kv.greater_than(kv.size_of(dnfs), 0).because(kv.size_of(build_multisets(d, w)) > 0),
    ]


unique_term_bounds.check(
    kv.Proof(derive_bounds), kv.Exhaustive(d=[48600**2], k=[1], r=[2], eps=[1], i=[0])
)


@kv.claim("black/claim-3.2/disjoint-cells", uses=[disjoint_events_add])
def cells_are_disjoint(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: ImageSize,
    eps: Epsilon,
    i: kv.Natural,
    dnf: Dnf,
    x: Point,
) -> kv.Statement:
    r"""A point lies in at most one of the sets $U_{i,j}$ of a block."""

    def is_in_cell(j: int) -> kv.Formula:
        return kv.is_member(x, build_cell(d, k, r, eps, i, j, dnf))

    def compare_indices(m: int, n: int) -> kv.Reasons:
        facts = [
            kv.all_of(satisfies_only_term(x, dnf, j)).because(kv.unfold_definitions(build_cell))
            for j in (m, n)
        ]
        return kv.equal(m, n).because([facts, kv.unfold_definitions(satisfies_only_term)])

    indices = kv.domain_of(dnf)
    bound: kv.Relation = kv.at_most(
        kv.count_where(indices, is_in_cell), kv.if_then_else(kv.exists(indices, is_in_cell), 1, 0)
    )
    return bound.because(
        [
            state_disjoint(indices, is_in_cell).because(kv.fix_variables(compare_indices)),
            disjoint_events_add.at(indices, is_in_cell),
        ]
    )


cells_are_disjoint.check(
    kv.Proof(),
    kv.Exhaustive(
        d=[4], k=[1], r=[2], eps=[1], i=[0], dnf=[((0,), (1,))], x=[(1, 0, 1, 0), (1, 1, 0, 0)]
    ),
)


@kv.claim("black/claim-3.2/corollary", uses=[unique_term_bounds])
def some_unique_term_is_likely(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, i: kv.Natural
) -> kv.Statement:
    r"""Under the same assumptions, every $x \in B_i$ has $P_t[x \in U_i] \ge 1/45$."""

    def compute_probability(x: Point) -> Any:
        return kv.probability_over(
            build_block_dnfs(d, k, r, eps, i),
            lambda dnf: kv.exists(
                kv.domain_of(dnf), lambda j: kv.is_member(x, build_cell(d, k, r, eps, i, j, dnf))
            ),
        )

    return kv.given(in_regime=is_in_regime(d, k, r, eps), block=i < k * (r - 1)).then(
        lambda: kv.for_all(
            build_block(d, k, r, eps, i), lambda x: compute_probability(x) >= Fraction(1, 45)
        )
    )


def sum_over_cells(d: int, k: int, r: int, eps: Fraction, i: int) -> kv.Reasons:
    n: Any = count_terms(d, k, r, eps, i)
    dnfs, indices = build_block_dnfs(d, k, r, eps, i), kv.IntegerInterval(0, n - 1)

    def derive_at_point(x: Point) -> kv.Reasons:
        def is_in_cell(j: int, dnf: Any) -> kv.Formula:
            return kv.is_member(x, build_cell(d, k, r, eps, i, j, dnf))

        def count_cells(dnf: Any) -> Any:
            return kv.count_where(indices, lambda j: is_in_cell(j, dnf))

        def is_in_some_cell(dnf: Any) -> kv.Formula:
            return kv.exists(kv.domain_of(dnf), lambda j: is_in_cell(j, dnf))

        def bound_count(dnf: Any) -> kv.Reasons:
            return [
                kv.all_of(kv.domain_of(dnf) == indices),
                cells_are_disjoint.at(d, k, r, eps, i, dnf, x),
            ]

        return (
            kv.chain(kv.probability_over(dnfs, is_in_some_cell))
            .at_least(kv.mean_over(dnfs, count_cells), by=kv.termwise(bound_count))
            .equals(
                kv.sum_over(indices, lambda j: kv.probability_over(dnfs, partial(is_in_cell, j)))
            )
            .at_least(
                kv.sum_over(indices, lambda j: kv.ratio(1, 45 * n)),
                by=kv.termwise(
                    lambda j: kv.specialize_fact(unique_term_bounds.at(d, k, r, eps, i), j, x)
                ),
            )
            .equals(
                Fraction(1, 45),
                by=[
                    kv.size_of(indices) == n,
                    kv.cite_axiom("sum_constant", S=indices, c=kv.ratio(1, 45 * n)),
                ],
            )
        )

    return [derive_sizes(d, k, r, eps, i), kv.fix_variables(derive_at_point)]


some_unique_term_is_likely.check(
    kv.Proof(sum_over_cells, uses=[cells_are_disjoint, the_width_is_large]),
    kv.Exhaustive(d=[48600**2], k=[1], r=[2], eps=[1], i=[0]),
)


@kv.claim("black/claim-3.2/lower-term-bound", uses=[the_loss_persists_in_the_regime])
def the_loss_vanishes() -> kv.Statement:
    r"""Under the assumptions of Section 3, a point of block $i$ has
    $(|x|/d)^w \ge e^{i - o(1)}/2^w$, where the error tends to 0 as $d$ grows."""

    def state_bound(d: int, k: int, r: int, eps: Fraction, loss: Fraction) -> kv.Formula:
        w = compute_width(d, k, r, eps)
        return kv.for_all(
            kv.IntegerInterval(0, k * (r - 1) - 1),
            lambda i: kv.for_all(
                build_block_levels(d, k, r, eps, i),
                lambda level: kv.implies(
                    level > 0,  # true in every block, and shows that the power is defined
                    kv.power(kv.ratio(level, d), w) >= kv.ratio(kv.exp(i - loss), kv.power(2, w)),
                ),
            ),
        )

    return kv.for_all(
        kv.Positive,
        lambda loss: kv.exists(
            kv.PositiveInt,
            lambda d_0: quantify_over_regime(partial(state_bound, loss=loss), min_d=d_0),
        ),
    )


def choose_large_k() -> kv.Reasons:
    loss = Fraction(1, 200_000)

    def choose_parameters(d_0: int) -> kv.Reasons:
        k = d_0 + 1
        d, i, level = build_loss_witness(k)
        scale = kv.power(2, compute_width(d, k, 2, Fraction(1)))
        return [
            the_loss_persists_in_the_regime.at(k),
            kv.less_than(
                kv.ratio(kv.exp(i - Fraction(1, 194_402)), scale), kv.ratio(kv.exp(i - loss), scale)
            ),
            kv.use_witness(d, k, 2, 1, i, level),
        ]

    return [kv.use_witness(loss), kv.fix_variables(choose_parameters)]


the_loss_vanishes.check(kv.Disproof(choose_large_k)).erratum(
    "remark",
    """In Section 3.2 the error is about i²/2w. It vanishes when rk = o(√d), but the standing
    assumption lets rk grow like √d, and then it tends to a positive constant: 1/48600 for r = 2 and
    ε = 1 at the largest k.""",
    survives="The error is at most 1/24300, which the constant 45 absorbs. Claim 3.2 stands.",
    repair=growth_is_nearly_exponential,
)
