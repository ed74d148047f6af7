"""Theorem 1.5: testing with one-sided error."""

from fractions import Fraction

import kmono_verify as kv

from ...common import HALF
from ..definitions import TWO_THIRDS, Epsilon, ImageSize, build_cube
from . import theorem_1_5_proof as proof
from .complexity import (
    can_test_one_sided,
    has_far_function,
    quantify_parameters,
    state_lower_bound,
    state_upper_bound,
)
from .theorem_1_1_proof import LEMMAS, choose_large_k, no_example_is_needed


@kv.claim(
    "black/theorem-1.5",
    uses=[
        "black/eq-14",
        "black/eq-15",
        "black/theorem-1.5/square-root",
        "black/theorem-1.5/reduction",
        "black/theorem-1.5/reduction/repaired",
        "black/theorem-1.5/coupons",
    ],
)
def theorem_1_5() -> kv.Statement:
    r"""For every $d$, $r$, $k$ and $\varepsilon > 0$, sample-based $k$-monotonicity testing of
    functions $f\colon \{0,1\}^d \to [r]$ with one-sided error requires $\exp(\Theta(d))$
    samples."""
    return kv.exists(
        kv.Positive,
        lambda a: kv.exists(
            kv.Positive,
            lambda b: kv.exists(
                kv.PositiveInt,
                lambda d0: quantify_parameters(
                    lambda d, r, k, eps: kv.implies(
                        d >= d0,
                        kv.all_of(
                            state_lower_bound(
                                kv.exp(a * d),
                                lambda s: can_test_one_sided(s, build_cube(d), r, k, eps),
                            ),
                            state_upper_bound(
                                kv.exp(b * d),
                                lambda s: can_test_one_sided(s, build_cube(d), r, k, eps),
                            ),
                        ),
                    )
                ),
            ),
        ),
    )


@kv.claim(
    "black/theorem-1.5/repaired",
    uses=["black/theorem-1.5/reduction/repaired", "black/theorem-1.5/best-tester"],
)
def theorem_1_5_repaired(
    d: kv.PositiveInt, r: ImageSize, k: kv.PositiveInt, eps: Epsilon, s: kv.Natural
) -> kv.Statement:
    r"""If some $f\colon \{0,1\}^d \to [r]$ is $\varepsilon$-far from $k$-monotone, then every
    one-sided tester with $s$ examples has $s(s-1) \ge (2/3)(4/3)^d$. There is a one-sided tester
    for every $s \ge 2^d\ln(3 \cdot 2^d)$."""
    cube = build_cube(d)
    return [
        kv.implies(
            kv.all_of(has_far_function(cube, r, k, eps), can_test_one_sided(s, cube, r, k, eps)),
            s * (s - 1) >= TWO_THIRDS * kv.power(kv.ratio(4, 3), d),
        ),
        kv.implies(s >= 2**d * kv.log(3 * 2**d), can_test_one_sided(s, cube, r, k, eps)),
    ]


def refute_constants(a: Fraction, b: Fraction, d0: int) -> kv.Reasons:
    def conclude(d: int) -> kv.Reasons:
        lower_bound = state_lower_bound(
            kv.exp(a * d), lambda s: can_test_one_sided(s, build_cube(d), 2, d, HALF)
        )
        return [
            no_example_is_needed.at(d, 2, d, HALF),
            kv.exp(a * d) > 0,
            kv.logical_not(lower_bound).because(
                kv.assume_negation(), kv.specialize_fact(lower_bound, 0)
            ),
        ]

    return choose_large_k(HALF, d0, conclude)


theorem_1_5.check(kv.Disproof(lambda: kv.fix_variables(refute_constants), uses=LEMMAS)).erratum(
    "error",
    """The proof needs a function that is ε-far from k-monotone. As in Theorem 1.1, there is none
    once k exceeds 1 + √(2d·ln(2/ε)), and a tester may then accept without an example.""",
    survives="""Both bounds hold whenever some function is ε-far, with the exponents d·ln(4/3)/2
    and d·ln 2 + O(log d).""",
    repair=theorem_1_5_repaired,
    same_fault_as="black/theorem-1.1",
)
theorem_1_5_repaired.check(
    kv.Proof(proof.derive_both_bounds, uses=proof.LEMMAS),
    kv.Exhaustive(d=[1], r=[2], k=[1], eps=[HALF], s=[4]),
)
