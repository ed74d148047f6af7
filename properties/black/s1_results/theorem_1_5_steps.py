"""The steps of Theorem 1.5, on the exact rejection probability of the best one-sided tester."""

from fractions import Fraction
from typing import Annotated

import kmono_verify as kv
from kmono_verify.objects import CubeFunction, distance

from ...classical.entropy import exponential_decays
from ...classical.events import union_bound
from ...common import HALF, THIRD, AtLeastTwo
from ..definitions import TWO_THIRDS
from ..s5_one_sided.eq_14_cases import bound_rejection
from ..s5_one_sided.eq_15 import THREE_QUARTERS
from ..s5_one_sided.probabilities import (
    SMALL_FUNCTIONS,
    compute_best_rejection,
    compute_lower_bound,
    compute_miss_probability,
    compute_sample_complexity,
    measure_rejection_sizes,
)

SmallD = Annotated[int, kv.Range(at_least=1, at_most=3)]


@kv.claim("black/theorem-1.5/square-root")
def the_square_root(
    d: kv.Natural, s: kv.Natural, *, fraction: Fraction = TWO_THIRDS
) -> kv.Statement:
    r"""If $2/3 \le s^2 (3/4)^d$, then $s \ge \sqrt{(2/3)(4/3)^d}$, which is
    $\sqrt{2/3}\,e^{cd}$ for $c = \ln(4/3)/2 \approx 0.1438$."""
    return kv.given(rejects=kv.at_least(s * s * kv.power(THREE_QUARTERS, d), TWO_THIRDS)).then(
        kv.at_least(s, compute_lower_bound(d, fraction))
    )


the_square_root.check(
    kv.Proof(),
    kv.Exhaustive(
        d=range(41), s=lambda d: [kv.ceil(compute_lower_bound(d)) + step for step in (-1, 0)]
    ),
    kv.FailsWith(fraction=Fraction(67, 100)),
)


@kv.claim("black/theorem-1.5/reduction", uses=["black/eq-14"])
def the_boolean_monotone_case_suffices(
    d: SmallD, r: AtLeastTwo, k: kv.PositiveInt, eps: kv.Positive
) -> kv.Statement:
    r"""It suffices to treat $r = 2$ and $k = 1$: where that case needs $\sqrt{(2/3)(4/3)^d}$
    samples, so does one-sided testing for every $r$ and $k$."""
    return kv.given(
        hard=kv.at_least(compute_sample_complexity(d, 2, 1, eps), compute_lower_bound(d))
    ).then(lambda: kv.at_least(compute_sample_complexity(d, r, k, eps), compute_lower_bound(d)))


@kv.claim("black/theorem-1.5/reduction/repaired", uses=["black/eq-14"])
def the_argument_extends(
    f: CubeFunction, k: kv.PositiveInt, s: kv.Natural, *, base: Fraction = THREE_QUARTERS
) -> kv.Statement:
    r"""The two upper bounds of (14) hold for every $k$ and any values, because any labelling of an
    antichain extends to a monotone function, and that is $k$-monotone."""
    return kv.given().then(bound_rejection(f, k, s, base), trivial=kv.at_most(s, 1))


the_argument_extends.check(
    kv.Exhaustive(f=SMALL_FUNCTIONS, k=[1, 2, 3], s=[0, 1, 2, 3]), kv.FailsWith(base=THIRD)
)


the_boolean_monotone_case_suffices.check(kv.Exhaustive(d=[2], r=[2], k=[1, 2], eps=[HALF])).erratum(
    "error",
    """A tester for k-monotonicity need not test monotonicity, so the general case does not follow
    from the Boolean monotone one. At d = 2 and ε = 1/2, some Boolean function is ε-far from
    monotone, but none is ε-far from 2-monotone, and that test needs no example. The negation of
    Theorem 1.5 shows the same for all large d.""",
    survives="The antichain argument itself applies to every r and k.",
    repair=the_argument_extends,
    same_fault_as="black/theorem-1.1",
)


def compute_coupon_count(d: int) -> kv.Number:
    return kv.power(2, d) * kv.log(3 * kv.power(2, d))


@kv.claim("black/theorem-1.5/coupons", uses=[union_bound])
def samples_seldom_miss_a_point(d: kv.Natural, s: kv.Natural) -> kv.Statement:
    r"""With $N = 2^d$, some point is missed by $s$ samples with probability at most
    $N(1 - 1/N)^s$."""
    bound = kv.power(2, d) * kv.power(1 - kv.power(HALF, d), s)
    return kv.given().then(
        kv.at_most(compute_miss_probability(d, s), bound), trivial=kv.at_least(bound, 1)
    )


samples_seldom_miss_a_point.check(
    kv.Exhaustive(
        d=range(1, 8), s=lambda d: [d << d, kv.ceil(compute_coupon_count(d)), 4 * d << d]
    ),
    kv.FailsIfStrict(),
)


@kv.claim("black/theorem-1.5/coupon-count", uses=[exponential_decays])
def enough_coupons(
    n: Annotated[Fraction, kv.Range(above=1)], s: kv.Natural, *, odds: int = 3
) -> kv.Statement:
    r"""If $s \ge N \ln(3N)$, then $N(1 - 1/N)^s \le N e^{-s/N} \le 1/3$."""
    return kv.given(enough=kv.at_least(s, n * kv.log(3 * n))).then(
        kv.chain(n * kv.power(1 - kv.ratio(1, n), s))
        .equals(n * kv.exp(s * kv.log(1 - kv.ratio(1, n))))
        .at_most(
            n * kv.exp(-kv.ratio(s, n)), by=kv.at_most(kv.log(1 - kv.ratio(1, n)), -kv.ratio(1, n))
        )
        .equals(kv.ratio(kv.exp(kv.log(3 * n) - kv.ratio(s, n)), 3))
        .at_most(kv.ratio(1, odds), by=exponential_decays.at(0, kv.ratio(s, n) - kv.log(3 * n)))
    )


enough_coupons.check(
    kv.Proof(),
    kv.Exhaustive(n=[2, 16, 64], s=lambda n: [kv.ceil(n * kv.log(3 * n))]),
    kv.FailsWith(odds=4),
)


@kv.claim("black/theorem-1.5/whole-table")
def the_whole_table_settles_it(f: CubeFunction, k: kv.PositiveInt, s: kv.Natural) -> kv.Statement:
    r"""A function at a positive distance from $k$-monotone can be rejected once every point has
    been seen."""
    return kv.given(far=kv.less_than(0, distance(f, k))).then(
        kv.at_least(compute_best_rejection(f, k, s), 1 - compute_miss_probability(f.d, s))
    )


the_whole_table_settles_it.check(
    kv.Exhaustive(f=SMALL_FUNCTIONS, k=[1, 2], s=[4, 12]), kv.FailsWithout("far")
)


@kv.claim(
    "black/theorem-1.5/best-tester",
    uses=[
        the_argument_extends,
        the_square_root,
        the_whole_table_settles_it,
        samples_seldom_miss_a_point,
        enough_coupons,
    ],
)
def one_sided_testing_is_exponential(
    f: CubeFunction, k: kv.PositiveInt, eps: kv.Positive, few: kv.Natural, many: kv.Natural
) -> kv.Statement:
    r"""Suppose that some $f\colon\{0,1\}^d \to [r]$ is $\varepsilon$-far from $k$-monotone. With
    fewer than $\sqrt{(2/3)(4/3)^d}$ samples no one-sided tester rejects $f$ with probability
    $2/3$, and with $2^d \ln(3 \cdot 2^d)$ samples the best one does."""
    return kv.given(
        on_a_cube=kv.at_least(f.d, 1),
        far=kv.at_least(distance(f, k), eps),
        too_few=kv.less_than(few, compute_lower_bound(f.d)),
        enough=kv.at_least(many, compute_coupon_count(f.d)),
    ).then(
        lambda: [
            kv.less_than(compute_best_rejection(f, k, few), TWO_THIRDS),
            kv.at_least(compute_best_rejection(f, k, many), TWO_THIRDS),
        ]
    )


one_sided_testing_is_exponential.check(
    kv.Exhaustive(
        f=SMALL_FUNCTIONS,
        k=[1, 2],
        eps=[Fraction(1, 8)],
        few=[1, 6],
        many=lambda f: [2, kv.ceil(compute_coupon_count(f.d))],
    ),
    kv.FailsWithout("far"),
    kv.FailsWithout("too_few"),
    kv.FailsWithout("enough"),
    kv.Measured(measure_rejection_sizes),
)
