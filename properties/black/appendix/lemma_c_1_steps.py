"""The steps of Lemma C.1: the projection, the estimate of one distance, and the union bound."""

import math
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.distributions import (
    Value,
    chance_at_least,
    chance_at_most,
    chance_away,
    success_rate,
)
from ...classical.events import (
    Events,
    chance_of_any,
    event_count,
    families,
    greatest_chance,
    uniform_union_bound,
)
from ...classical.hamming import Labelling, apart, hamming_metric, labellings, on_one_domain
from ...classical.probability import binomial_hoeffding
from ...common import THIRD
from .claim_c_2_cases import (
    BOUNDARY_CASE,
    SIXTH,
    SMALL_CLASSES,
    Members,
    assume_learner,
    the_projection_is_as_sure_as_the_learner,
)

TRIPLES: dict[str, Any] = {
    "f": [(0, 0, 0, 0, 0), (0, 0, 1, 1, 2)],
    "h": kv.described("f with any last value", lambda f: [(*f[:4], last) for last in range(3)]),
    "g": kv.described("f with any last three", lambda f: [f[:2] + end for end in labellings(3, 3)]),
    "eps": [Fraction(1, 2), Fraction(4, 5)],
}


@kv.claim("black/lemma-C.1/nearest/repaired", uses=[hamming_metric])
def any_near_member_serves(
    f: Labelling,
    h: Labelling,
    g: Labelling,
    eps: kv.OpenUnit,
    *,
    fraction: Fraction = Fraction(1, 2),
) -> kv.Statement:
    r"""Let step 2 take any member $g$ within $\varepsilon/4$ of $h$, and reject if there is none.
    If $f$ is a member and $d(f, h) \le \varepsilon/4$, then $f$ itself qualifies, and every $g$
    that does has $d(f, g) \le \varepsilon/2$."""
    metric, radius = hamming_metric.at(f, g, h), kv.ratio(eps, 4)
    return kv.given(
        one_domain=on_one_domain(f, g, h),
        learnt=lambda: kv.at_most(apart(f, h), radius),
        near=lambda: kv.at_most(apart(h, g), radius),
    ).then(
        lambda: [
            kv.at_most(apart(h, f), radius).because(metric),
            kv.at_most(apart(f, g), fraction * eps).because(metric),
        ]
    )


any_near_member_serves.check(
    kv.Proof(),
    kv.Exhaustive(**TRIPLES),
    kv.FailsWith(fraction=Fraction(49, 100)),
    kv.FailsWithout("near"),
)


TWELFTH = Fraction(1, 12)
ERRORS = kv.by_effort(
    [Fraction(999, 1000), Fraction(1, 2)], [Fraction(i, 10) for i in range(2, 10)]
)


def count_fresh_samples(eps: Fraction) -> int:
    """The s' of step 3, rounded up."""
    return math.ceil(20 / eps**2)


@kv.claim("black/lemma-C.1/constant", uses=[binomial_hoeffding])
def twenty_over_eps_squared_samples_suffice(
    eps: kv.OpenUnit, n: kv.PositiveInt, p: kv.Probability, *, constant: Value = 20
) -> kv.Statement:
    r"""An estimate $\alpha$ of $p = d(f, g)$ from $s' \ge 20/\varepsilon^2$ samples has
    $P[|\alpha - p| \ge \varepsilon/4] \le 2\exp(-2(s'\varepsilon/4)^2/s') =
    2/e^{s'\varepsilon^2/8} \le 1/6$, since $20 \ge 8 \ln 12$."""
    margin, exponent = kv.ratio(eps, 4), kv.ratio(n * eps**2, 8)
    return kv.given(enough_samples=kv.at_least(n, kv.ratio(constant, eps**2))).then(
        lambda: [
            kv.chain(chance_away(success_rate(n, p), p, margin))
            .at_most(
                2 * kv.exp(kv.ratio(-2 * (n * margin) ** 2, n)),
                by=binomial_hoeffding.at(n, p, margin),
            )
            .equals(kv.ratio(2, kv.exp(exponent)))
            .at_most(Fraction(1, 6), by=kv.at_least(exponent, kv.ratio(constant, 8))),
            kv.at_least(constant, 8 * kv.log(12)),
        ]
    )


twenty_over_eps_squared_samples_suffice.check(
    kv.Proof(),
    kv.Exhaustive(
        eps=[Fraction(999, 1000), Fraction(1, 2), Fraction(3, 10)],
        n=lambda eps: [kv.ceil(kv.ratio(c, eps**2)) for c in (19, 20, 21)],
        p=kv.by_effort(
            [0, Fraction(1, 10), Fraction(1, 2), 1], [Fraction(i, 20) for i in range(21)]
        ),
    ),
    kv.FailsWith(constant=19),
    kv.FailsWithout("enough_samples"),
)


the_least_constant = twenty_over_eps_squared_samples_suffice.variant(
    "sharp",
    r"""The same steps hold with $19.88$ for $20$, and not with $19.87 < 8 \ln 12$.""",
    constant=Fraction(1988, 100),
).check(
    kv.Proof(),
    kv.Exhaustive(eps=ERRORS, n=lambda eps: [count_fresh_samples(eps)], p=[Fraction(1, 2)]),
    kv.FailsWith(constant=Fraction(1987, 100)),
)


def bound_tail(
    eps: kv.Number, n: int, p: Fraction, gap: kv.Number, tail: kv.Number
) -> kv.Conclusion:
    """Hoeffding's bound on one tail, for a mean that is `gap` from the threshold."""
    wide = kv.at_least(gap, kv.ratio(eps, 4))
    exponent = [wide, kv.at_least(gap * gap, kv.ratio(eps**2, 16)), kv.at_least(n * eps**2, 20)]
    return (
        kv.chain(tail)
        .at_most(kv.exp(-2 * n * gap * gap), by=binomial_hoeffding.at(n, p, gap))
        .at_most(
            kv.exp(Fraction(-5, 2)), by=[*exponent, kv.at_least(n * gap * gap, Fraction(5, 4))]
        )
        .at_most(TWELFTH)
    )


def bound_rejection(eps: Fraction, n: int, p: Fraction) -> kv.Number:
    """P[α ≥ 3ε/4], which counts a tie as a rejection."""
    return chance_at_least(success_rate(n, p), kv.ratio(3 * eps, 4))


def compute_estimate_acceptance(eps: Fraction, n: int, p: Value) -> Fraction:
    return chance_at_most(success_rate(n, p), kv.ratio(3 * eps, 4))


ESTIMATES: dict[str, Any] = {
    "eps": ERRORS,
    "n": kv.described("1 and s'", lambda eps: [1, count_fresh_samples(eps)]),
}
DISTANCES = kv.described("0, ε/2, 3ε/4, ε and 1", lambda eps: [0, eps / 2, 3 * eps / 4, eps, 1])


@kv.claim("black/lemma-C.1/close-case", uses=[binomial_hoeffding])
def a_close_projection_is_accepted(
    eps: kv.OpenUnit, n: kv.PositiveInt, p: kv.Probability
) -> kv.Statement:
    r"""If $p = d(f, g) \le \varepsilon/2$, then $\alpha \ge 3\varepsilon/4$ with probability at
    most $e^{-5/2} \le 1/12$. The paper allows $1/6$, but only one tail matters."""
    return kv.given(
        enough_samples=kv.at_least(n, kv.ratio(20, eps**2)), close=kv.at_most(p, kv.ratio(eps, 2))
    ).then(lambda: bound_tail(eps, n, p, kv.ratio(3 * eps, 4) - p, bound_rejection(eps, n, p)))


a_close_projection_is_accepted.check(
    kv.Proof(),
    kv.Exhaustive(**ESTIMATES, p=DISTANCES),
    kv.FailsWithout("close"),
    kv.FailsWithout("enough_samples"),
)


@kv.claim("black/lemma-C.1/far-case", uses=[binomial_hoeffding])
def a_far_function_is_rejected(
    eps: kv.OpenUnit, n: kv.PositiveInt, p: kv.Probability
) -> kv.Statement:
    r"""If $f$ is $\varepsilon$-far from the class, then $p = d(f, g) \ge \varepsilon$ whatever the
    learner did, and $\alpha \le 3\varepsilon/4$ with probability at most $e^{-5/2} \le 1/12$."""
    return kv.given(
        enough_samples=kv.at_least(n, kv.ratio(20, eps**2)), far=kv.at_least(p, eps)
    ).then(
        lambda: bound_tail(
            eps, n, p, p - kv.ratio(3 * eps, 4), compute_estimate_acceptance(eps, n, p)
        )
    )


a_far_function_is_rejected.check(
    kv.Proof(),
    kv.Exhaustive(**ESTIMATES, p=DISTANCES),
    kv.FailsWithout("far"),
    kv.FailsWithout("enough_samples"),
)


@kv.claim("black/lemma-C.1/union-bound", uses=[uniform_union_bound])
def neither_step_fails(events: Events, *, success: Fraction = 1 - THIRD) -> kv.Statement:
    r"""If the projection and the estimate each fail with probability at most $1/6$, then neither
    fails with probability at least $2/3$."""
    return kv.given(two=event_count(events) <= 2, rare=greatest_chance(events) <= SIXTH).then(
        kv.at_least(1 - chance_of_any(events), success).because(
            uniform_union_bound.at(events, 2, SIXTH)
        )
    )


neither_step_fails.check(
    kv.Proof(),
    kv.Exhaustive(events=[e for e in families(outcomes=6, most=2) if sum(map(sum, e)) <= 3]),
    kv.FailsWith(success=Fraction(67, 100)),
    kv.FailsWithout("rare"),
)


@kv.claim(
    "black/lemma-C.1/tester",
    uses=[
        the_projection_is_as_sure_as_the_learner,
        neither_step_fails,
        twenty_over_eps_squared_samples_suffice,
    ],
)
def the_printed_tester_accepts_members(
    members: Members,
    samples: kv.Natural,
    proper: bool,
    eps: kv.OpenUnit,
    *,
    delta: Fraction = THIRD,
) -> kv.Statement:
    r"""With a learner of the default $\delta = 1/3$, the tester $T$ accepts each
    $f \in \mathcal F$ with probability at least $2/3$."""
    n = count_fresh_samples(eps)
    return assume_learner(
        members,
        samples,
        proper,
        eps,
        delta,
        lambda law: kv.at_least(
            law.mean_of(lambda p: compute_estimate_acceptance(eps, n, p)), 1 - THIRD
        ),
    )


a_surer_learner_serves = the_printed_tester_accepts_members.variant(
    "repaired",
    r"""With a learner of $\delta = 1/6$, the tester $T$ accepts each $f \in \mathcal F$ with
    probability at least $2/3$.""",
    delta=SIXTH,
).check(kv.Exhaustive(**SMALL_CLASSES), kv.FailsWithout("learns"))


@kv.claim(
    "black/lemma-C.1/coin",
    uses=[
        any_near_member_serves,
        a_close_projection_is_accepted,
        a_far_function_is_rejected,
    ],
)
def a_coin_restores_the_confidence(
    eps: kv.OpenUnit,
    n: kv.PositiveInt,
    learnt: kv.Probability,
    close: kv.Probability,
    far: kv.Probability,
    *,
    coin: Fraction = Fraction(1, 5),
) -> kv.Statement:
    r"""Accept with probability $1/5$, and otherwise run $T$ with $s' \le 21/\varepsilon^2$. Let a
    member be learnt with probability at least $2/3$, and then have $d(f, g) \le \varepsilon/2$, and
    let a far function have $d(f, g) \ge \varepsilon$. Both answers are then right with probability
    at least $2/3$."""
    enough = kv.ratio(20, eps**2)
    return kv.given(
        rounded_up=[kv.at_least(n, enough), kv.at_most(n, enough + 1)],
        learns=kv.at_least(learnt, 1 - THIRD),
        close=kv.at_most(close, kv.ratio(eps, 2)),
        far=kv.at_least(far, eps),
    ).then(
        lambda: [
            kv.at_least(
                coin + (1 - coin) * learnt * (1 - bound_rejection(eps, n, close)), 1 - THIRD
            ).because(a_close_projection_is_accepted.at(eps, n, close)),
            kv.at_least(
                (1 - coin) * (1 - compute_estimate_acceptance(eps, n, far)), 1 - THIRD
            ).because(a_far_function_is_rejected.at(eps, n, far)),
            kv.at_most(n, kv.ratio(21, eps**2)),
        ]
    )


a_coin_restores_the_confidence.check(
    kv.Proof(),
    kv.Exhaustive(
        **ESTIMATES,
        learnt=[Fraction(1, 2), 1 - THIRD, 1],
        close=lambda eps: [0, eps / 2],
        far=lambda eps: [eps, 1],
    ),
    kv.FailsWith(coin=Fraction(0)),
    kv.FailsWith(coin=THIRD),
    kv.FailsWithout("learns"),
)


the_printed_tester_accepts_members.check(kv.Exhaustive(**BOUNDARY_CASE)).erratum(
    "remark",
    """A learner that fails one time in three leaves no probability for the estimate to fail. On
    three thresholds over twelve points, T accepts a member with probability just under 2/3.""",
    survives="T with a learner of δ = 1/6; or any learner, if T accepts outright one time in five.",
    repair=a_surer_learner_serves,
    same_fault_as="black/claim-C.2/as-printed",
)
