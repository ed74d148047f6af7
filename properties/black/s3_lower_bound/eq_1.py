"""Equation (1): the sets U_{i,j}, and the functions built on them. See `construction`."""

from typing import Any

import kmono_verify as kv
from kmono_verify import families
from kmono_verify.reference.talagrand import Parameters, Shape

from .construction import (
    build_cell_union,
    build_cells,
    build_no_function,
    build_regime_labels,
    build_yes_function,
    convert_mask,
)


def convert_terms(p: Parameters, masks: Any) -> Any:
    """The library's terms as multisets. A term of fewer than w coordinates repeats them."""

    def convert_term(mask: int) -> tuple[int, ...]:
        return (tuple(a for a in range(p.d) if mask >> a & 1) * p.width)[: p.width]

    return tuple(tuple(map(convert_term, block.tolist())) for block in masks)


@kv.claim("black/eq-1", uses=["black/definition-3.1"])
def library_draws_follow_the_definitions(
    p: Parameters, seed: kv.Natural, *, seed_offset: int = 0
) -> kv.Statement:
    r"""$U_{i,j}$ holds the points of block $i$ that satisfy its term $j$ and no other. The
    library's draws of $\mathcal D_{yes}$ and $\mathcal D_{no}$ are $f_{t,\phi}$ and $f_{t,r}$ for
    their terms $t$, with $r$ defined on the union of the $U_{i,j}$."""
    parameters = (p.d, p.groups, p.r, p.eps)
    yes, no = families.talagrand_yes(p, seed=seed), families.talagrand_no(p, seed=seed)
    yes_table, no_table = (
        frozendict((convert_mask(x, p.d), value) for x, value in enumerate(f.table.tolist()))
        for f in (yes, no)
    )
    t = convert_terms(p, families.talagrand_yes(p, seed=seed + seed_offset).terms)
    phi: Any = frozendict(
        ((i, j), int(label) - p.low_value(i))
        for i, labels in enumerate(yes.labels or ())
        for j, label in enumerate(labels)
    )
    rho = frozendict(
        (x, no_table[x] - p.low_value(p.block_of(int(sum(x)))))
        for x in build_cell_union(p.d, build_cells(*parameters, t))
    )
    return [
        kv.holds(build_yes_function(*parameters, t, phi) == yes_table, "the draw of D_yes agrees"),
        kv.holds(build_no_function(*parameters, t, rho) == no_table, "the draw of D_no agrees"),
        kv.holds(set(rho.values()) <= {0, 1}, "each value of r is one of its block's two"),
    ]


library_draws_follow_the_definitions.check(
    kv.Exhaustive(
        p=[Parameters.printed(4, k=k, r=r) for k, r in ((1, 2), (2, 2), (1, 3))],
        seed=kv.by_effort(range(3), range(40)),
    ),
    kv.FailsWith(seed_offset=1),
)


def list_satisfied_indices(terms: Any, x: int) -> list[int]:
    return [j for j, term in enumerate(terms) if term & x == term]


@kv.claim("black/eq-1/any-shape", uses=["black/definition-3.1"])
def tables_follow_the_unique_terms(
    p: Parameters, seed: kv.Natural, *, most: int = 1
) -> kv.Statement:
    r"""$U_{i,j}$ holds the points of block $i$ that satisfy its term $j$ and no other. The
    library's $\mathcal D_{yes}$ gives them the label of $j$, and its $\mathcal D_{no}$ one of the
    block's two values. Elsewhere both take the values that Section 3.1 fixes."""
    yes, no = families.talagrand_yes(p, seed=seed), families.talagrand_no(p, seed=seed)

    def has_expected_values(x: int) -> bool:
        i = p.block_of(x.bit_count())
        if not 0 <= i < p.blocks:
            return bool(yes.table[x] == no.table[x] == (0 if i < 0 else p.r - 1))
        terms, low = list_satisfied_indices(yes.terms[i].tolist(), x), p.low_value(i)
        if yes.labels and 1 <= len(terms) <= most:
            return bool(yes.table[x] == yes.labels[i][terms[0]] and no.table[x] - low in (0, 1))
        return bool(yes.table[x] == no.table[x] == low + bool(terms))

    return kv.given().then(
        kv.equal(sum(map(has_expected_values, range(2**p.d))), 2**p.d),
        labels=build_regime_labels(p),
    )


tables_follow_the_unique_terms.check(
    kv.Exhaustive(
        p=[
            Parameters.printed(4, k=2, r=2),
            Parameters.printed(7, k=1, r=3, shape=Shape(3, (2, 4, 6), (12, 3))),
            Parameters.repaired(6, k=3, r=2, shape=Shape(2, (2, 4, 6), (4, 2))),
        ],
        seed=kv.by_effort(range(8), range(100)),
    ),
    kv.FailsWith(most=2),
)
