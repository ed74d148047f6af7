"""Section 3.1: the blocks, the random Talagrand DNFs, and the distributions D_yes and D_no.

Each definition starts with the section's parameters d, k, r and ε. The paper leaves Nᵢ = 2^w·e^(−i)
irrational, and here it is rounded up. A random value is stored as a bit, to which the lower of the
block's two values is added.
"""

from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify.reference.talagrand import Parameters

from ..definitions import (
    Epsilon,
    ImageSize,
    Point,
    Table,
    build_cube,
    build_functions,
    build_range,
    compute_hamming_weight,
)

type Multiset = Mapping[kv.Number, kv.Number]  # the w coordinates that are drawn for one term
type Dnf = Mapping[kv.Number, Multiset]
type Dnfs = Mapping[kv.Number, Dnf]  # the paper's t: one DNF for each block
type Index = tuple[kv.Number, kv.Number]  # (i, j), for term j of block i
type Event = Callable[[Table[Point]], kv.Formula]

# Standing assumptions


@kv.definition
def has_whole_parameters(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon
) -> kv.Formula:
    """k(r − 1)/ε is an integer that divides the integer √d, which is even since d/2 is a level."""
    step, root = kv.ratio(k * (r - 1), eps), kv.sqrt(d)
    return kv.all_of(
        kv.is_integer(step), kv.is_integer(kv.ratio(root, 2)), kv.is_integer(kv.ratio(root, step))
    )


@kv.definition
def is_in_regime(d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon) -> kv.Formula:
    return kv.all_of(r * k <= eps * kv.sqrt(d) / 24300, has_whole_parameters(d, k, r, eps))


def quantify_over_regime(
    predicate: Callable[[int, int, int, Fraction], kv.Formula], *, min_d: int | None = None
) -> kv.Formula:
    """`predicate` holds at all d, k, r and ε that meet the standing assumptions and d ≥ `min_d`."""

    def state_implication(d: int, k: int, r: int, eps: Fraction) -> kv.Formula:
        premises: list[Any] = [is_in_regime(d, k, r, eps), *([] if min_d is None else [d >= min_d])]
        return kv.implies(premises, predicate(d, k, r, eps))

    return kv.for_all(
        kv.PositiveInt,
        lambda d: kv.for_all(
            kv.PositiveInt,
            lambda k: kv.for_all(
                ImageSize,
                lambda r: kv.for_all(Epsilon, lambda eps: state_implication(d, k, r, eps)),
            ),
        ),
    )


# Blocks


@kv.definition(notation="h")
def compute_block_height(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon
) -> kv.Number:
    return kv.ratio(eps * kv.sqrt(d), k * (r - 1))


@kv.definition(notation=r"\mathrm{levels}(B_{#5})")
def build_block_levels(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, i: int
) -> Set[kv.Number]:
    height = compute_block_height(d, k, r, eps)
    return kv.IntegerInterval(kv.ratio(d, 2) + i * height, kv.ratio(d, 2) + (i + 1) * height - 1)


@kv.definition(notation="B_{#5}")
def build_block(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, i: int
) -> Set[Point]:
    return kv.filter_set(
        build_cube(d),
        lambda x: kv.is_member(compute_hamming_weight(x), build_block_levels(d, k, r, eps, i)),
    )


# Terms


@kv.definition(notation="w")
def compute_width(d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon) -> kv.Number:
    return kv.ratio((r - 1) * k * kv.sqrt(d), 2 * eps)


@kv.definition(notation="N_{#5}")
def count_terms(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, i: int
) -> kv.Number:
    return kv.ceil(kv.power(2, compute_width(d, k, r, eps)) * kv.exp(-i))


@kv.definition(notation="[#1]^{#2}")
def build_multisets(d: kv.PositiveInt, w: kv.Number) -> Set[Multiset]:
    """Definition 3.1: a uniform member is w independent uniform coordinates."""
    return kv.CartesianPower(kv.IntegerInterval(0, d - 1), w)  # type: ignore[return-value]


@kv.definition(notation="t(#2)")
def build_term(d: kv.PositiveInt, multiset: Multiset) -> Point:
    """Definition 3.1: the indicator of `multiset`."""
    return kv.build_map(  # type: ignore[no-any-return]
        kv.IntegerInterval(0, d - 1),
        lambda a: kv.if_then_else(
            kv.exists(kv.domain_of(multiset), lambda n: multiset[n] == a), 1, 0
        ),
    )


@kv.definition(notation=r"#1 \succeq t(#2)")
def satisfies_term(x: Point, multiset: Multiset) -> kv.Formula:
    """`x` has a 1 at each coordinate in `multiset`."""
    bits: Any = x
    return kv.for_all(
        kv.domain_of(multiset),
        lambda n: kv.all_of(kv.is_member(multiset[n], kv.domain_of(x)), bits[multiset[n]] == 1),
    )


@kv.definition
def satisfies_only_term(x: Point, dnf: Dnf, j: kv.Number) -> kv.Formula:
    return kv.for_all(kv.domain_of(dnf), lambda n: kv.iff(satisfies_term(x, dnf[n]), n == j))


@kv.definition(notation=r"\mathcal{T}_{#5}")
def build_block_dnfs(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, i: int
) -> Set[Dnf]:
    """Every draw of the terms of block i."""
    return kv.CartesianPower(  # type: ignore[return-value]
        build_multisets(d, compute_width(d, k, r, eps)), count_terms(d, k, r, eps, i)
    )


@kv.definition(notation=r"\mathcal{I}")
def build_term_indices(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon
) -> Set[Index]:
    """The pairs (i, j) with i in [k(r − 1)] and j in [Nᵢ]. N₀ is the largest Nᵢ."""
    pairs: Set[Any] = kv.CartesianProduct(
        build_range(k * (r - 1)), kv.IntegerInterval(0, count_terms(d, k, r, eps, 0) - 1)
    )
    return kv.filter_set(pairs, lambda index: index[1] < count_terms(d, k, r, eps, index[0]))


@kv.definition(notation=r"\mathcal{T}")
def build_term_draws(d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon) -> Set[Dnfs]:
    """Every draw t of all the terms, arranged so that t[i][j] is term j of block i."""
    return kv.image_of(
        kv.FunctionSpace(
            build_term_indices(d, k, r, eps), build_multisets(d, compute_width(d, k, r, eps))
        ),
        lambda terms: kv.build_map(
            kv.IntegerInterval(0, k * (r - 1) - 1),
            lambda i: kv.build_map(
                kv.IntegerInterval(0, count_terms(d, k, r, eps, i) - 1), lambda j: terms[i, j]
            ),
        ),
    )


@kv.definition(notation="U_{#5,#6}(#7)")
def build_cell(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, i: int, j: kv.Number, dnf: Dnf
) -> Set[Point]:
    """Equation (1). `dnf` holds the terms of block i."""
    return kv.filter_set(build_block(d, k, r, eps, i), lambda x: satisfies_only_term(x, dnf, j))


@kv.definition(notation=r"\{U_{i,j}(#5)\}")
def build_cells(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, t: Dnfs
) -> Set[Set[Point]]:
    indices: Set[Any] = build_term_indices(d, k, r, eps)
    return kv.image_of(
        indices, lambda index: build_cell(d, k, r, eps, index[0], index[1], t[index[0]])
    )


@kv.definition(notation=r"\bigcup #2")
def build_cell_union(d: kv.PositiveInt, cells: Set[Set[Point]]) -> Set[Point]:
    return kv.filter_set(
        build_cube(d), lambda x: kv.exists(cells, lambda cell: kv.is_member(x, cell))
    )


# The two distributions


@kv.definition
def build_dnf_function(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: ImageSize,
    eps: Epsilon,
    t: Dnfs,
    get_bit: Callable[[kv.Number, kv.Number, Point], kv.Number],
) -> Table[Point]:
    """What D_yes and D_no share. At a point x of U_{i,j}, `get_bit(i, j, x)` picks the value."""

    def get_value(x: Point) -> Any:
        offset = compute_hamming_weight(x) - kv.ratio(d, 2)
        i: Any = kv.floor(kv.ratio(offset, compute_block_height(d, k, r, eps)))
        satisfied = kv.filter_set(kv.domain_of(t[i]), lambda j: satisfies_term(x, t[i][j]))
        bit = kv.if_then_else(
            kv.size_of(satisfied) == 1,
            get_bit(i, kv.choose_from(satisfied), x),
            kv.if_then_else(kv.size_of(satisfied) == 0, 0, 1),
        )
        return kv.if_then_else(
            offset < 0, 0, kv.if_then_else(offset >= eps * kv.sqrt(d), r - 1, i % (r - 1) + bit)
        )

    return kv.build_map(build_cube(d), get_value)  # type: ignore[no-any-return]


@kv.definition(notation="f_{#5,#6}")
def build_yes_function(
    d: kv.PositiveInt,
    k: kv.PositiveInt,
    r: ImageSize,
    eps: Epsilon,
    t: Dnfs,
    phi: Mapping[Index, kv.Number],
) -> Table[Point]:
    return build_dnf_function(d, k, r, eps, t, lambda i, j, x: phi[i, j])


@kv.definition(notation="f_{#5,#6}")
def build_no_function(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, t: Dnfs, rho: Table[Point]
) -> Table[Point]:
    """`rho` is the paper's r."""
    return build_dnf_function(d, k, r, eps, t, lambda i, j, x: rho[x])


@kv.definition(notation=r"\Pr_{\mathcal{D}_{\mathrm{yes}}}[#5]")
def compute_yes_probability(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, event: Event
) -> kv.Number:
    return kv.mean_over(  # type: ignore[no-any-return]
        build_term_draws(d, k, r, eps),
        lambda t: kv.probability_over(
            build_functions(build_term_indices(d, k, r, eps), 2),
            lambda phi: event(build_yes_function(d, k, r, eps, t, phi)),
        ),
    )


@kv.definition(notation=r"\Pr_{\mathcal{D}_{\mathrm{no}}}[#5]")
def compute_no_probability(
    d: kv.PositiveInt, k: kv.PositiveInt, r: ImageSize, eps: Epsilon, event: Event
) -> kv.Number:
    return kv.mean_over(  # type: ignore[no-any-return]
        build_term_draws(d, k, r, eps),
        lambda t: kv.probability_over(
            build_functions(build_cell_union(d, build_cells(d, k, r, eps, t)), 2),
            lambda rho: event(build_no_function(d, k, r, eps, t, rho)),
        ),
    )


# The library's parameters


@kv.measurement
def has_printed_formulas(p: Parameters) -> bool:
    """Whether w, the blocks and the Nᵢ follow the paper's formulas, and not a `Shape`."""
    return p.shape is None


def build_regime_labels(p: Parameters) -> dict[str, kv.Conclusion]:
    return {"inside the regime": p.in_regime, "outside the regime": kv.logical_not(p.in_regime)}


def convert_mask(mask: int, d: int) -> Point:
    """The point whose coordinate i is bit i of `mask`."""
    return tuple(mask >> i & 1 for i in range(d))
