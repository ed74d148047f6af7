"""Lemma C.1: a learner gives a tester."""

from collections.abc import Set
from fractions import Fraction

import kmono_verify as kv

from ...common import THIRD
from .. import definitions as black
from ..definitions import ImageSize, Learner, Measure, Table, Tester
from . import lemma_c_1_steps as steps


@kv.definition
def learning_gives_testing(r: kv.Natural, c: kv.Number) -> kv.Formula:
    """For every class of functions into [r] and every measure, on finitely many points: if s
    examples learn to error eps/4, then at most s + c/eps² examples test at distance eps."""

    def state_reduction(
        mu: Measure[int], concepts: Set[Table[int]], eps: Fraction, s: int
    ) -> kv.Formula:
        return kv.implies(
            kv.all_of(
                black.is_probability_measure(mu),
                kv.is_subset(concepts, black.build_functions(kv.domain_of(mu), r)),
                kv.exists(
                    Learner[int],
                    lambda learner: black.is_learner_under(
                        mu, learner, s, r, concepts, eps / 4, THIRD
                    ),
                ),
            ),
            kv.exists(
                kv.Natural,
                lambda n: kv.all_of(
                    n <= s + c / eps**2,
                    kv.exists(
                        Tester[int],
                        lambda tester: black.is_tester_under(mu, tester, n, r, concepts, eps),
                    ),
                ),
            ),
        )

    return kv.for_all(
        Measure[int],
        lambda mu: kv.for_all(
            Set[Table[int]],
            lambda concepts: kv.for_all(
                kv.OpenUnit,
                lambda eps: kv.for_all(kv.Natural, lambda s: state_reduction(mu, concepts, eps, s)),
            ),
        ),
    )


@kv.claim("black/lemma-C.1", uses=["black/claim-C.2", steps.a_coin_restores_the_confidence])
def lemma_c_1() -> kv.Statement:
    r"""Let $\mathcal F$ be a class of two-valued functions, and $\mu$ a measure on their domain. If
    $\mathcal F$ can be learnt under $\mu$ from $s(\varepsilon)$ samples, then for every
    $\varepsilon \in (0, 1)$ it has an $\varepsilon$-tester under $\mu$ with
    $s(\varepsilon/4) + O(1/\varepsilon^2)$ samples. Infinite domains are left out."""
    return kv.exists(kv.Positive, lambda c: learning_gives_testing(2, c))


@kv.claim(
    "black/lemma-C.1/many-values",
    uses=["black/claim-C.2/triangle", steps.a_coin_restores_the_confidence],
)
def lemma_c_1_for_many_values(r: ImageSize) -> kv.Statement:
    r"""Lemma C.1 holds for functions into $[r]$, with $s(\varepsilon/4) + 21/\varepsilon^2$
    samples."""
    return learning_gives_testing(r, 21)


for lemma in (lemma_c_1, lemma_c_1_for_many_values):
    lemma.undecided("It is about all classes and learners. Only its steps are proved so far.")


@kv.claim("black/lemma-C.1/two-values")
def the_class_has_two_values(d: kv.PositiveInt, r: ImageSize, k: kv.PositiveInt) -> kv.Statement:
    r"""The $k$-monotone functions $f\colon \{0,1\}^d \to [r]$, to which Corollaries 1.2 and 1.4
    apply Lemma C.1, have at most two values each, as the lemma assumes."""
    cube = black.build_cube(d)
    return kv.for_all(
        black.build_k_monotone_class(cube, r, k),
        lambda f: kv.size_of(kv.image_of(cube, lambda x: f[x])) <= 2,
    )


the_class_has_two_values.check(kv.Exhaustive(d=[2], r=[2, 3], k=[1])).erratum(
    "remark",
    "Lemma C.1 is stated for two values, and Corollaries 1.2, 1.4 and 1.7 apply it to r values.",
    survives="The corollaries: no step of the lemma's proof depends on the number of values.",
    repair=lemma_c_1_for_many_values,
)


@kv.claim("black/lemma-C.1/nearest")
def a_nearest_member_exists() -> kv.Statement:
    r"""Step 2, for the class of thresholds at the points $t \in (0, 1)$ under the uniform measure
    on $[0, 1]$: some member is nearest to the constant hypothesis $+1$, from which the threshold
    at $t$ has distance $t$."""
    return kv.exists(kv.OpenUnit, lambda t: kv.for_all(kv.OpenUnit, lambda u: t <= u))


a_nearest_member_exists.check(
    kv.Disproof(lambda: kv.fix_variables(lambda t: kv.use_witness(t / 2)))
).erratum(
    "remark",
    """The lemma allows any class, and in an infinite one the least distance need not be attained:
    no threshold at a point of (0, 1) is nearest to a constant.""",
    survives="The lemma and its constants, since any member within ε/4 of the hypothesis serves.",
    repair=steps.any_near_member_serves,
)
