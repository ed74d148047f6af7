"""Claim C.2: the member nearest to a good hypothesis is close to the target."""

from collections.abc import Mapping, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...common import HALF, THIRD
from .. import definitions as black
from ..definitions import Measure, Table
from .claim_c_2_cases import SIXTH


@kv.claim("black/claim-C.2/triangle")
def projection_doubles_the_error[X](
    mu: Measure[X], f: Table[X], h: Table[X], g: Table[X], *, factor: kv.Number = 2
) -> kv.Statement:
    r"""If $g$ is at least as near to $h$ as $f$ is, then
    $d(f, g) \le d(f, h) + d(h, g) \le 2d(f, h)$. The values need not be Boolean."""
    points = kv.domain_of(mu)

    def measure(first: Table[X], second: Table[X]) -> kv.Number:
        return black.compute_distance_under(mu, first, second)

    return kv.given(
        measure=black.is_probability_measure(mu),
        one_domain=[kv.domain_of(each) == points for each in (f, g, h)],
        nearer=lambda: measure(h, g) <= measure(h, f),
    ).then(
        lambda: (
            kv.chain(measure(f, g))
            .at_most(
                measure(f, h) + measure(h, g),
                by=[
                    kv.unfold_definitions(
                        black.compute_distance_under, black.is_probability_measure
                    ),
                    kv.termwise(),
                ],
            )
            .at_most(
                factor * measure(f, h),
                by=kv.equal(measure(h, f), measure(f, h)).because(
                    kv.unfold_definitions(black.compute_distance_under), kv.termwise()
                ),
            )
        )
    )


projection_doubles_the_error.check(
    kv.Proof(),
    kv.Exhaustive(
        mu=[(HALF, HALF), (THIRD, 1 - THIRD)],
        f=[(0, 0)],
        h=[(0, 0), (0, 1)],
        g=[(0, 2), (1, 1), (2, 2)],
    ),
    kv.FailsWith(factor=Fraction(199, 100)),
    kv.FailsWithout("nearer"),
)


@kv.claim("black/claim-C.2", uses=[projection_doubles_the_error])
def claim_c_2[X](
    mu: Measure[X],
    concepts: Set[Table[X]],
    f: Table[X],
    output: Measure[Table[X]],
    nearest: Mapping[Table[X], Table[X]],
    eps: kv.OpenUnit,
    *,
    delta: Fraction = SIXTH,
) -> kv.Statement:
    r"""Let $f \in \mathcal F$, and let a learner's hypothesis $h$ have any distribution with
    $P[d(f, h) \le \varepsilon/4] \ge 5/6$. If $g$ is a member of $\mathcal F$ nearest to $h$, then
    $P[d(f, g) \le \varepsilon/2] \ge 5/6$."""
    functions, hypotheses = black.build_functions(kv.domain_of(mu), 2), kv.domain_of(output)

    def measure(first: Table[X], second: Table[X]) -> kv.Number:
        return black.compute_distance_under(mu, first, second)

    def sum_outputs(event: Any) -> Any:
        return kv.sum_over(hypotheses, lambda h: kv.if_then_else(event(h), output[h], 0))

    def is_nearest(h: Table[X]) -> kv.Formula:
        return kv.all_of(
            kv.is_member(nearest[h], concepts),
            kv.for_all(concepts, lambda g: measure(h, nearest[h]) <= measure(h, g)),
        )

    def compute_learning() -> Any:
        return sum_outputs(lambda h: measure(f, h) <= eps / 4)

    def compute_closeness() -> Any:
        return sum_outputs(lambda h: measure(f, nearest[h]) <= eps / 2)

    return kv.given(
        measures=[black.is_probability_measure(mu), black.is_probability_measure(output)],
        boolean=[kv.is_subset(concepts, functions), kv.is_subset(hypotheses, functions)],
        member=kv.is_member(f, concepts),
        nearest=lambda: kv.all_of(
            kv.domain_of(nearest) == hypotheses, lambda: kv.for_all(hypotheses, is_nearest)
        ),
        learns=lambda: compute_learning() >= 1 - delta,
    ).then(
        lambda: kv.at_least(compute_closeness(), Fraction(5, 6)).because(
            kv.at_least(compute_closeness(), compute_learning()).because(
                kv.termwise(
                    lambda h: [
                        output[h] >= 0,
                        projection_doubles_the_error.at(mu, f, h, nearest[h]),
                    ]
                )
            )
        )
    )


ZERO, ONE, MIXED = (0, 0), (1, 1), (0, 1)

claim_c_2.check(
    kv.Proof(),
    kv.Exhaustive(
        mu=[(Fraction(9, 10), Fraction(1, 10))],
        concepts=[frozenset({ZERO, ONE})],
        f=[ZERO, ONE],
        output=[frozendict({MIXED: 1 - miss, ONE: miss}) for miss in (SIXTH, THIRD)],
        nearest=[frozendict({MIXED: g, ONE: ONE}) for g in (ZERO, ONE)],
        eps=[HALF],
    ),
    kv.FailsWith(delta=THIRD),
    kv.FailsWithout("nearest"),
)
