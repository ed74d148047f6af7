"""Lemma 3.3: the functions of D_yes are k-monotone. It is false for k ≥ 2.

The regime starts at d = 48600², where no table can be listed. A draw is therefore a `YesFunction`,
which stores points as runs of coordinates, and k-monotonicity is stated chain by chain.
"""

from fractions import Fraction

import kmono_verify as kv
from kmono_verify import objects
from kmono_verify.reference.talagrand import Parameters, Runs, YesFunction, is_chain

from ..definitions import ImageSize
from .construction import has_printed_formulas, has_whole_parameters
from .lemma_3_3_cases import (
    build_regime_draw_axis,
    build_regime_parameters,
    build_single_coordinate_draw,
    build_small_draw_axis,
    build_support_axis,
    list_alternating_chains,
    list_edge_crossing_chains,
)
from .lemma_3_3_chains import (
    WHOLE_CUBE,
    Chain,
    compute_alternation_on,
    draw_witness,
    is_cube_chain,
    list_printed_groups,
    list_repaired_and_extra_groups,
    list_repaired_groups,
    restrict_to_chain,
    state_alternation_bound,
)


@kv.claim("black/lemma-3.3", uses=["black/definition-2.2", "black/eq-1"])
def yes_functions_are_k_monotone(f: YesFunction, chain: tuple[Runs, ...]) -> kv.Statement:
    r"""Under the assumptions of Section 3, every function in the support of $\mathcal D_{yes}$ is
    $k$-monotone: its restriction to any chain of the cube is."""
    p = f.parameters
    return kv.given(
        k_groups=p.groups == p.k,
        printed_formulas=has_printed_formulas(p),
        large_dimension=p.r * p.k <= p.eps * kv.sqrt(p.d) / 24300,
        divides_evenly=lambda: has_whole_parameters(p.d, p.k, p.r, p.eps),
        in_support=lambda: f.in_support,
        chain=lambda: is_cube_chain(chain, p.d),
    ).then(lambda: objects.is_k_monotone(restrict_to_chain(f, chain), p.k))


FAULT = """The proof shows that f is monotone on each of k groups of blocks. A chain can fall from
    one group to the next and rise again within it, so it can alternate over 2k−1 points, which is
    more than k once k ≥ 2."""
SURVIVES = """The case k = 1 stands. With ⌈k/2⌉ groups the functions are k-monotone, and the width
    w, which sets the exponent of the lower bound, is about halved."""
REPAIR = "black/lemma-3.3/repaired"

yes_functions_are_k_monotone.check(
    kv.Exhaustive(
        f=[build_single_coordinate_draw(Parameters.printed(97200**2, k=2, r=2))],
        chain=list_alternating_chains,
    ),
    kv.Exhaustive(  # the fault does not need the extreme ε = 1
        f=[
            build_single_coordinate_draw(
                Parameters.printed(972000**2, k=2, r=2, eps=Fraction(1, 10))
            )
        ],
        chain=list_alternating_chains,
    ),
).erratum("error", FAULT, survives=SURVIVES, repair=REPAIR).drawn_as(draw_witness)


@kv.claim("black/lemma-3.3/small-scale", uses=["black/definition-2.2"])
def small_yes_functions_are_k_monotone(f: YesFunction) -> kv.Statement:
    r"""With any width, block edges and numbers of terms, $k$ groups of $r-1$ blocks give a
    $k$-monotone function. The printed proof uses none of the three."""
    p = f.parameters
    return state_alternation_bound(f, None, p.k, k_groups=kv.equal(p.groups, p.k))


small_yes_functions_are_k_monotone.check(
    kv.Search(f=build_small_draw_axis(max_d=6, max_k=3, groups=list_printed_groups), cases=300)
).erratum(
    "error", FAULT, survives=SURVIVES, repair=REPAIR, same_fault_as=yes_functions_are_k_monotone
).drawn_as(draw_witness)


@kv.claim("black/lemma-3.3/repaired", uses=["black/definition-2.2"])
def half_as_many_groups_are_k_monotone(
    f: YesFunction, chain: Chain, *, extra_groups: int = 0
) -> kv.Statement:
    r"""With $\lceil k/2\rceil$ groups of $r-1$ blocks, every function that $\mathcal D_{yes}$ can
    draw is $k$-monotone, inside the regime and for any other width, edges and numbers of terms."""
    p = f.parameters
    return state_alternation_bound(
        f, chain, p.k, half_the_groups=kv.equal(p.groups, (p.k + 1) // 2 + extra_groups)
    )


QUICK_SIZES = [(3, 1, 2, 2, 2), (3, 2, 3, 1, 1), (4, 3, 2, 1, 1)]
THOROUGH_SIZES = [
    (4, 1, 2, 4, 2),
    (3, 1, 3, 2, 2),
    (4, 3, 2, 4, 1),
    (5, 3, 2, 2, 1),
    (4, 4, 3, 1, 1),
]

half_as_many_groups_are_k_monotone.check(
    kv.Search(
        f=build_regime_draw_axis(max_k=6, groups=list_repaired_and_extra_groups),
        chain=list_edge_crossing_chains,
        cases=40,
    ),
    kv.Search(
        f=build_small_draw_axis(max_d=12, max_k=5, groups=list_repaired_and_extra_groups),
        chain=WHOLE_CUBE,
        cases=60,
    ),
    kv.Exhaustive(
        f=kv.by_effort(
            build_support_axis(*QUICK_SIZES, groups=list_repaired_groups),
            build_support_axis(*QUICK_SIZES, *THOROUGH_SIZES, groups=list_repaired_groups),
        ),
        chain=WHOLE_CUBE,
    ),
    kv.FailsWith(extra_groups=1),
)


@kv.claim("black/lemma-3.3/sharp", uses=["black/definition-2.2"])
def yes_functions_alternate_under_twice_k(
    f: YesFunction, chain: Chain, *, short_of_twice_k: int = 1
) -> kv.Statement:
    r"""With $k$ groups of $r-1$ blocks, as printed, every function that $\mathcal D_{yes}$ can
    draw is $(2k-1)$-monotone."""
    p = f.parameters
    return state_alternation_bound(
        f, chain, 2 * p.k - short_of_twice_k, k_groups=kv.equal(p.groups, p.k)
    )


yes_functions_alternate_under_twice_k.check(
    kv.Exhaustive(
        f=build_support_axis((4, 2, 2, 1, 1), groups=list_printed_groups), chain=WHOLE_CUBE
    ),
    kv.Search(
        f=build_regime_draw_axis(max_k=4, groups=list_printed_groups),
        chain=list_edge_crossing_chains,
        cases=30,
    ),
    kv.Search(
        f=build_small_draw_axis(max_d=12, max_k=4, groups=list_printed_groups),
        chain=WHOLE_CUBE,
        cases=40,
    ),
    kv.FailsWith(short_of_twice_k=2),
)


@kv.claim("black/lemma-3.3/sharp/attained", uses=["black/definition-2.2"])
def twice_k_less_one_is_attained(
    k: kv.PositiveInt,
    r: ImageSize,
    inverse_eps: kv.PositiveInt,
    *,
    short_of_twice_k: int = 1,
) -> kv.Statement:
    r"""For all $k$, $r$ and whole $1/\varepsilon$, some $d$ inside the regime has a function of
    the printed $\mathcal D_{yes}$ with an alternating chain of $2k-1$ points."""
    f = build_single_coordinate_draw(build_regime_parameters(k, r, k, Fraction(1, inverse_eps)))
    (chain,) = list_alternating_chains(f)
    return kv.given().then(
        [
            f.parameters.in_regime,
            f.in_support,
            is_chain(chain, f.parameters.d),
            kv.equal(compute_alternation_on(f, chain), 2 * k - short_of_twice_k),
        ],
        trivial=k == 1,
        labels={"inside the regime": f.parameters.in_regime},
    )


twice_k_less_one_is_attained.check(
    kv.Exhaustive(k=range(1, 9), r=range(2, 6), inverse_eps=[1, 2, 1000]),
    kv.FailsWith(short_of_twice_k=0),
)
