"""The steps from Lemmas 3.3 to 3.5 to Theorem 1.1, which the paper leaves to the reader."""

from fractions import Fraction

import kmono_verify as kv
from kmono_verify.objects import (
    CubeFunction,
    Function,
    alternation,
    boolean_functions,
    distance,
    random_cube_functions,
)
from kmono_verify.reference.talagrand import REGIME_CONSTANT

from ...classical.distributions import chance_at_least, success_rate
from ...classical.probability import binomial_hoeffding
from ...common import HALF, THIRD, AtLeastTwo

FAR_PROBABILITY = Fraction(1, 92)  # Lemma 3.4
RUN_COUNT, MAJORITY_ERROR, GAP = 95, Fraction(1, 186), Fraction(1, 184)
DIMENSION_FACTOR = 2 * REGIME_CONSTANT  # rounding √d down can halve it


@kv.claim("black/theorem-1.1/majority", uses=[binomial_hoeffding])
def a_majority_rarely_errs(error: kv.Probability, *, runs: int = RUN_COUNT) -> kv.Statement:
    r"""If a tester errs with probability at most $1/3$, the majority of 95 runs errs with
    probability at most $e^{-95/18} \le 1/186$."""
    margin = HALF - error
    return kv.given(valid=kv.at_most(error, THIRD)).then(
        lambda: (
            kv.chain(chance_at_least(success_rate(runs, error), error + margin))
            .at_most(
                kv.exp(-2 * runs * margin * margin), by=binomial_hoeffding.at(runs, error, margin)
            )
            .at_most(kv.exp(-kv.ratio(runs, 18)), by=kv.at_least(margin * margin, Fraction(1, 36)))
            .at_most(MAJORITY_ERROR)
        )
    )


a_majority_rarely_errs.check(
    kv.Proof(),
    kv.Exhaustive(error=[0, Fraction(1, 4), THIRD, Fraction(2, 5)]),
    kv.FailsWith(runs=RUN_COUNT - 1),
)


@kv.claim("black/theorem-1.1/amplification", uses=[a_majority_rarely_errs])
def a_reliable_tester_distinguishes(
    far: kv.Probability,
    rejects_far: kv.Probability,
    rejects_yes: kv.Probability,
    *,
    error: Fraction = MAJORITY_ERROR,
) -> kv.Statement:
    r"""Let $\mathcal D_{no}$ be far with probability at least $1/92$. A tester that errs with
    probability at most $1/186$ rejects $\mathcal D_{no}$ more often than $\mathcal D_{yes}$ by at
    least $1/184$."""
    return kv.given(
        often_far=kv.at_least(far, FAR_PROBABILITY),
        sound=kv.at_least(rejects_far, 1 - error),
        complete=kv.at_most(rejects_yes, error),
    ).then(kv.at_least(far * rejects_far - rejects_yes, GAP))


a_reliable_tester_distinguishes.check(
    kv.Proof(),
    kv.Exhaustive(
        far=[0, FAR_PROBABILITY, 1],
        rejects_far=[1 - THIRD, 1 - MAJORITY_ERROR, 1],
        rejects_yes=[THIRD, MAJORITY_ERROR, 0],
    ),
    kv.FailsWith(error=THIRD),
    kv.FailsWithout("often_far"),
)


@kv.claim("black/theorem-1.1/distinguishing")
def a_tester_distinguishes(
    far: kv.Probability, rejects_far: kv.Probability, rejects_yes: kv.Probability
) -> kv.Statement:
    r"""Let $\mathcal D_{no}$ be far with probability at least $1/92$. Then the guarantees of a
    tester, which errs with probability at most $1/3$, make it reject $\mathcal D_{no}$ more often
    than $\mathcal D_{yes}$."""
    return kv.given(
        often_far=far >= FAR_PROBABILITY,
        sound=rejects_far >= 1 - THIRD,
        complete=rejects_yes <= THIRD,
    ).then(far * rejects_far > rejects_yes)


a_tester_distinguishes.check(
    kv.Exhaustive(far=[FAR_PROBABILITY], rejects_far=[1], rejects_yes=[THIRD])
).erratum(
    "gap",
    """Lemma 3.4 makes a function of D_no far with probability 1/92 only. A tester may reject D_yes
    with probability 1/3, so indistinguishable samples contradict nothing.""",
    survives="The theorem's bound, divided by 95: take the majority of 95 runs of the tester.",
    repair=a_reliable_tester_distinguishes,
)


@kv.claim("black/theorem-1.1/divisibility")
def rounding_costs_a_factor_four(
    root: kv.Positive, ideal: kv.Positive, q: kv.Natural, n: kv.Natural, *, loss: int = 4
) -> kv.Statement:
    r"""Let $u$ be the number of blocks over $\varepsilon$, with $1 \le u \le \sqrt d/2$. Round it
    down to an integer $q$, and $\sqrt d$ down to a multiple $2qn$ of $2q$. Each keeps at least half
    its size, so the exponent, which is proportional to their product, keeps a quarter."""
    return kv.given(
        in_range=[kv.at_least(ideal, 1), kv.at_most(2 * ideal, root)],
        q_is_the_floor=[kv.at_most(q, ideal), kv.less_than(ideal, q + 1)],
        n_is_the_floor=[kv.at_most(2 * q * n, root), kv.less_than(root, 2 * q * (n + 1))],
    ).then(
        [
            kv.at_least(2 * q, ideal),
            kv.at_least(4 * q * n, root),
            kv.at_least(loss * q * 2 * q * n, ideal * root).because(
                [
                    kv.at_least(2 * q, ideal),
                    kv.at_least(4 * q * n, root),
                    kv.at_least(2 * q * 4 * q * n, 2 * q * root),
                ]
            ),
        ]
    )


rounding_costs_a_factor_four.check(
    kv.Proof(),
    kv.Exhaustive(
        root=[2, Fraction(399, 100), 12],
        ideal=[HALF, 1, Fraction(199, 100), 3],
        q=range(4),
        n=range(7),
    ),
    kv.FailsWith(loss=3),
    kv.FailsWithout("in_range"),
)


@kv.claim("black/theorem-1.1/whole-levels")
def the_levels_and_the_width_are_whole(
    root: kv.PositiveInt, k: kv.PositiveInt, r: AtLeastTwo, eps: kv.Positive
) -> kv.Statement:
    r"""Let $rk \le \varepsilon\sqrt d/24300$, and let the integer $k(r-1)/\varepsilon$ divide the
    integer $\sqrt d$. Then the first level $d/2$ and the width $w$ are integers, as the blocks and
    Definition 3.1 require."""
    step = kv.ratio(k * (r - 1), eps)

    def state_integrality(*numbers: kv.Number) -> kv.Conclusion:
        return [kv.equal(number, kv.floor(number)) for number in numbers]

    return kv.given(
        large_dimension=kv.at_most(REGIME_CONSTANT * r * k, eps * root),
        divides=state_integrality(step, kv.ratio(root, step)),
    ).then(state_integrality(kv.ratio(root * root, 2), kv.ratio(step * root, 2)))


the_levels_and_the_width_are_whole.check(
    kv.Exhaustive(root=[486000, 486005], k=[1], r=[2], eps=[Fraction(1, 5)])
).erratum(
    "remark",
    """The standing assumptions allow an odd √d. Then no level has the weight d/2 + ℓ, so every
    block is empty, and w may be half an integer.""",
    survives="""Take √d even, as the claims of Section 3 do here. Rounding it down costs only a
    constant in the exponent.""",
    repair=rounding_costs_a_factor_four,
)


@kv.claim("black/theorem-1.1/padding", uses=["black/definition-2.2"])
def an_ignored_coordinate_changes_nothing(
    f: CubeFunction, k: kv.PositiveInt, *, shift: int = 0
) -> kv.Statement:
    r"""Adding a coordinate that $f$ ignores keeps its alternation and its distance from
    $k$-monotone. So a lower bound in one dimension holds in every larger one."""
    padded = Function(f.values + tuple(value + shift for value in f.values))
    return [
        kv.equal(alternation(padded), alternation(f)),
        kv.equal(distance(padded, k), distance(f, k)),
    ]


an_ignored_coordinate_changes_nothing.check(
    kv.Exhaustive(f=boolean_functions(max_d=3), k=[1, 2]),
    kv.Search(f=random_cube_functions(min_d=3, max_d=7, values=range(4)), k=range(1, 5), cases=25),
    kv.FailsWith(shift=1),
)


@kv.claim("black/theorem-1.1/rescaling")
def rescaling_reaches_both_branches(
    root: kv.Positive, rk: kv.Positive, eps: kv.Positive, c: kv.Positive, scale: kv.Positive
) -> kv.Statement:
    r"""Lemma 3.4 gives distance $c\varepsilon'$ from the construction at $\varepsilon' \le 1$. Let
    $\varepsilon \le c$ and $rk \le \sqrt d/48600$, and take $\varepsilon' =
    \max\{\varepsilon/c, 48600rk/\sqrt d\}$. Then $\varepsilon' \le 1$, the distance is at least
    $\varepsilon$, $rk \le \varepsilon'\sqrt d/48600$, and $rk\sqrt d/\varepsilon' =
    \min\{c\,rk\sqrt d/\varepsilon, d/48600\}$. So the branch $d$ of the minimum is reached."""
    return kv.given(
        tiny=kv.at_most(eps, c),
        few_blocks=kv.at_most(DIMENSION_FACTOR * rk, root),
        rescaled=kv.equal(
            scale, kv.maximum(kv.ratio(eps, c), kv.ratio(DIMENSION_FACTOR * rk, root))
        ),
    ).then(
        [
            kv.at_most(scale, 1),
            kv.at_least(c * scale, eps),
            kv.at_most(DIMENSION_FACTOR * rk, scale * root),
            kv.equal(
                kv.ratio(rk * root, scale),
                kv.minimum(kv.ratio(c * rk * root, eps), kv.ratio(root * root, DIMENSION_FACTOR)),
            ),
        ]
    )


rescaling_reaches_both_branches.check(
    kv.Proof(),
    kv.Exhaustive(
        root=[2 * DIMENSION_FACTOR, 10**9],
        rk=[2, 3, 1000],
        c=[Fraction(1, 10**9)],
        eps=[Fraction(1, 10**digits) for digits in (8, 9, 10, 20)],
        scale=lambda root, rk, c, eps: [max(eps / c, Fraction(DIMENSION_FACTOR * rk, root))],
    ),
    kv.FailsWithout("tiny"),
    kv.FailsWithout("few_blocks"),
)


@kv.claim("black/theorem-1.1/branch-d")
def the_assumption_covers_the_branch_d(
    d: kv.PositiveInt, r: AtLeastTwo, k: kv.PositiveInt, eps: kv.OpenUnit
) -> kv.Statement:
    r"""Where $\min\{rk\sqrt d/\varepsilon, d\}$ is $d$, the assumption $rk \le \varepsilon\sqrt
    d/24300$ of Section 3 holds, at least if $rk \le \sqrt d/48600$."""
    return kv.given(
        few_blocks=DIMENSION_FACTOR * r * k <= kv.sqrt(d), branch_d=r * k * kv.sqrt(d) / eps >= d
    ).then(REGIME_CONSTANT * r * k <= eps * kv.sqrt(d))


the_assumption_covers_the_branch_d.check(
    kv.Exhaustive(d=[10**24], r=[2], k=[1], eps=[Fraction(1, 10**12)])
).erratum(
    "gap",
    """The assumption of Section 3 forces rk√d/ε ≤ d/24300. It therefore fails at every case in
    which the minimum is d, and that branch is never argued.""",
    survives="The branch d for rk ≤ √d/48600, by running the construction at a larger ε.",
    repair=rescaling_reaches_both_branches,
)


@kv.claim("black/theorem-1.1/blocks")
def half_the_groups_keep_a_quarter(
    r: AtLeastTwo, k: kv.PositiveInt, groups: kv.PositiveInt, *, loss: int = 4
) -> kv.Statement:
    r"""For $r \ge 2$, at least $k/2$ groups of $r-1$ blocks make at least $rk/4$ blocks."""
    return kv.given(half=kv.at_least(2 * groups, k)).then(
        kv.at_least(loss * groups * (r - 1), r * k)
    )


half_the_groups_keep_a_quarter.check(
    kv.Proof(), kv.Exhaustive(r=[2, 3], k=range(1, 5), groups=[1, 2]), kv.FailsWith(loss=3)
)
