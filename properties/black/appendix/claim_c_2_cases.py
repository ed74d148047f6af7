"""Claim C.2 for two concrete learners, whose errors are enumerated exactly."""

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import permutations, product
from typing import Annotated, Any

import kmono_verify as kv

from ...classical.distributions import Distribution, chance_at_most
from ...classical.hamming import Labelling, apart
from ...common import THIRD

SIXTH = Fraction(1, 6)
Members = Annotated[
    tuple[tuple[int, ...], ...],
    kv.Requires("on one domain", lambda members: all(members) and len(set(map(len, members))) == 1),
    kv.Requires("into ±1", lambda members: all(set(f) <= {-1, 1} for f in members)),
]


def compute_error_laws(
    members: Members, samples: int, proper: bool
) -> list[tuple[Distribution, ...]]:
    """For each target f, the exact laws of d(f, h) and of d(f, g) after steps 1 and 2.

    The proper learner returns the first member that fits its samples. The other one repeats the
    labels that it saw, and says -1 elsewhere.
    """
    points = range(len(members[0]))
    draws = Counter(map(frozenset, product(points, repeat=samples)))

    def errors(f: Labelling, seen: frozenset[int]) -> tuple[Fraction, Fraction]:
        h = tuple(f[x] if x in seen else -1 for x in points)
        if proper:
            h = next(each for each in members if all(each[x] == f[x] for x in seen))
        return apart(f, h), apart(f, min(members, key=lambda each: apart(h, each)))

    return [
        tuple(
            Distribution.of(zip(column, draws.values(), strict=True))
            for column in zip(*(errors(f, seen) for seen in draws), strict=True)
        )
        for f in members
    ]


def assume_learner(
    members: Members,
    samples: int,
    proper: bool,
    eps: Fraction,
    delta: Fraction,
    guarantee: Callable[[Distribution], kv.Conclusion],
) -> kv.Statement:
    """If every member is learnt to eps/4, `promise` holds of the law of d(f, g) for each."""
    laws = compute_error_laws(members, samples, proper)
    return kv.given(
        learns=[
            kv.at_least(chance_at_most(learnt, kv.ratio(eps, 4)), 1 - delta) for learnt, _ in laws
        ]
    ).then(lambda: [guarantee(projected) for _, projected in laws])


def build_thresholds(points: int, cuts: Iterable[int]) -> Members:
    return tuple((-1,) * cut + (1,) * (points - cut) for cut in cuts)


SMALL_CLASSES: dict[str, Any] = {
    "members": kv.described(
        "every ordered pair of thresholds on three points",
        lambda: [build_thresholds(3, cuts) for cuts in permutations(range(4), 2)],
    ),
    "samples": kv.by_effort([0, 1, 2, 5], range(8)),
    "proper": [True, False],
    "eps": [Fraction(1, 2)],
}
# One sample finds the last member to within 1/12 exactly two times in three, and never exactly.
BOUNDARY_CASE: dict[str, Any] = {
    "members": [build_thresholds(12, [12, 3, 4])],
    "samples": [1],
    "proper": [True],
    "eps": [THIRD],
}


@kv.claim("black/claim-C.2/learners")
def the_projection_is_as_sure_as_the_learner(
    members: Members, samples: kv.Natural, proper: bool, eps: kv.OpenUnit, delta: kv.OpenUnit
) -> kv.Statement:
    r"""If $f \in \mathcal F$ and the learner fails with probability at most $\delta$, then
    $P[d(f, g) \le \varepsilon/2] \ge 1 - \delta$. The printed $5/6$ is the case
    $\delta = 1/6$."""
    return assume_learner(
        members,
        samples,
        proper,
        eps,
        delta,
        lambda law: kv.at_least(chance_at_most(law, kv.ratio(eps, 2)), 1 - delta),
    )


the_projection_is_as_sure_as_the_learner.check(
    kv.Exhaustive(**SMALL_CLASSES, delta=[SIXTH, THIRD]),
    kv.Exhaustive(**BOUNDARY_CASE, delta=[THIRD]),
    kv.FailsWithout("learns"),
    kv.FailsIfStrict(),
)


@kv.claim("black/claim-C.2/as-printed")
def the_projection_is_close(
    members: Members, samples: kv.Natural, proper: bool, eps: kv.OpenUnit
) -> kv.Statement:
    r"""Run a learner for $\mathcal F$ at error $\varepsilon/4$, with Section 1.1's default
    $\delta = 1/3$, and let $g$ be a member nearest to its hypothesis. If $f \in \mathcal F$, then
    $P[d(f, g) \le \varepsilon/2] \ge 5/6$."""
    return assume_learner(
        members,
        samples,
        proper,
        eps,
        THIRD,
        lambda law: kv.at_least(chance_at_most(law, kv.ratio(eps, 2)), 1 - SIXTH),
    )


the_projection_is_close.check(kv.Exhaustive(**SMALL_CLASSES)).erratum(
    "remark",
    """Lemma C.1 leaves δ unspecified, so it is 1/3 by Section 1.1, but the proof takes 1/6. Of two
    thresholds that differ on two thirds of the domain, one sample finds the right one only two
    times in three.""",
    survives="The claim for a learner of δ = 1/6, and Lemma C.1 with its number of samples.",
    repair="black/claim-C.2",
)
