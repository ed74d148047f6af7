"""Theorem 1.1: the lower bound for sample-based testers."""

from fractions import Fraction

import kmono_verify as kv

from ..definitions import Epsilon, ImageSize, build_cube
from . import theorem_1_1_proof as proof
from .complexity import can_test, compute_exponent, quantify_parameters, state_lower_bound


@kv.claim(
    "black/theorem-1.1",
    uses=["black/lemma-3.3", "black/lemma-3.3/repaired", "black/lemma-3.4", "black/lemma-3.5"],
)
def theorem_1_1() -> kv.Statement:
    r"""There is a $c > 0$ such that for all $\varepsilon \le c$, every sample-based
    $k$-monotonicity tester for functions $f\colon \{0,1\}^d \to [r]$ under the uniform distribution
    has sample complexity $\exp(\Omega(\min\{rk\sqrt d/\varepsilon, d\}))$."""
    return kv.exists(
        kv.Positive,
        lambda c: kv.exists(
            kv.Positive,
            lambda a: kv.exists(
                kv.PositiveInt,
                lambda d0: quantify_parameters(
                    lambda d, r, k, eps: kv.implies(
                        kv.all_of(d >= d0, eps <= c),
                        state_lower_bound(
                            kv.exp(a * compute_exponent(d, r, k, eps)),
                            lambda s: can_test(s, build_cube(d), r, k, eps),
                        ),
                    )
                ),
            ),
        ),
    )


@kv.claim("black/theorem-1.1/repaired", uses=["black/theorem-1.1/hard-instance"])
def theorem_1_1_repaired(
    d: kv.PositiveInt, r: ImageSize, k: kv.PositiveInt, eps: Epsilon, s: kv.Natural
) -> kv.Statement:
    r"""Let $\varepsilon \le 1/172$ and $k \le \sqrt d/3$. Every $k$-monotonicity tester for
    functions $f\colon \{0,1\}^d \to [r]$ that uses $s$ uniform examples has
    $3s(s-1) \ge 2^{M/3700}$, where $M = \min\{rk\sqrt d/\varepsilon, d\}$."""
    return kv.given(
        small_eps=eps <= Fraction(1, 172),
        small_k=3 * k <= kv.sqrt(d),
        tester=lambda: can_test(s, build_cube(d), r, k, eps),
    ).then(3 * s * (s - 1) >= kv.power(2, kv.ratio(compute_exponent(d, r, k, eps), 3700)))


def refute_constants(c: Fraction, a: Fraction, d0: int) -> kv.Reasons:
    eps = kv.minimum(c, 1)
    return proof.choose_large_k(
        eps,
        d0,
        lambda d: [
            proof.no_example_is_needed.at(d, 2, d, eps),
            kv.exp(a * compute_exponent(d, 2, d, eps)) > 0,
            kv.use_witness(0),
        ],
    )


theorem_1_1.check(
    kv.Disproof(lambda: kv.fix_variables(refute_constants), uses=proof.LEMMAS)
).erratum(
    "error",
    """The proof assumes rk ≤ ε√d/24300, and the statement does not. Once k exceeds
    1 + √(2d·ln(2/ε)), no function is ε-far from k-monotone, and a tester needs no example.""",
    survives="""The paper's lemmas, once repaired, give both branches of the minimum for
    k ≤ √d/97200. The repair is stated for k ≤ √d/3; the exact threshold in k is not located.""",
    repair=theorem_1_1_repaired,
)
theorem_1_1_repaired.undecided(
    """It is about all testers, and is not proved yet. The reduction to Lemmas 3.3 to 3.5 is checked
    for k ≤ √d/97200, with smaller constants."""
)
