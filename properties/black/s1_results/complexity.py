"""The exponents of the main results, and what it means that s examples suffice on the cube."""

from collections.abc import Callable, Sequence, Set

import kmono_verify as kv

from .. import definitions as black
from ..definitions import Learner, Measure, Point, Tester


@kv.definition(notation=r"\min\{#2 #3 \sqrt{#1}/#4, #1\}")
def compute_exponent(
    d: kv.PositiveInt, r: kv.PositiveInt, k: kv.PositiveInt, eps: black.PositiveNumber
) -> kv.Number:
    return kv.minimum(kv.ratio(r * k * kv.sqrt(d), eps), d)


@kv.definition(notation=r"\min\{#2 #3 \sqrt{#1} \operatorname{Log}(#1)/#4, #1\}")
def compute_cube_exponent(
    d: kv.PositiveInt, r: kv.PositiveInt, k: kv.PositiveInt, eps: black.PositiveNumber
) -> kv.Number:
    return kv.minimum(kv.ratio(r * k * kv.sqrt(d) * black.compute_clamped_log(d), eps), d)


@kv.definition
def has_far_function(
    points: Set[Point], r: kv.Natural, k: kv.Natural, eps: kv.Number
) -> kv.Formula:
    """Some function from `points` to [r] is `eps`-far from k-monotone."""
    concepts = black.build_k_monotone_class(points, r, k)
    return kv.exists(black.build_functions(points, r), lambda f: black.is_far(f, concepts, eps))


@kv.definition
def can_test(
    s: kv.Natural, points: Set[Point], r: kv.Natural, k: kv.Natural, eps: kv.Number
) -> kv.Formula:
    """Some tester of k-monotonicity, for functions from `points` to [r], uses s examples."""
    concepts = black.build_k_monotone_class(points, r, k)
    return kv.exists(
        Tester[Point], lambda tester: black.is_tester(tester, s, points, r, concepts, eps)
    )


@kv.definition
def can_test_one_sided(
    s: kv.Natural, points: Set[Point], r: kv.Natural, k: kv.Natural, eps: kv.Number
) -> kv.Formula:
    concepts = black.build_k_monotone_class(points, r, k)
    return kv.exists(
        Tester[Point], lambda tester: black.is_one_sided_tester(tester, s, points, r, concepts, eps)
    )


@kv.definition
def can_learn(
    s: kv.Natural,
    points: Set[Point],
    r: kv.Natural,
    k: kv.Natural,
    eps: kv.Number,
    delta: kv.Number,
) -> kv.Formula:
    """Some learner of the k-monotone functions from `points` to [r] uses s examples."""
    concepts = black.build_k_monotone_class(points, r, k)
    return kv.exists(
        Learner[Point],
        lambda learner: black.is_learner(learner, s, points, r, concepts, eps, delta),
    )


@kv.definition
def can_test_under(
    mu: Measure[Point], s: kv.Natural, r: kv.Natural, k: kv.Natural, eps: kv.Number
) -> kv.Formula:
    concepts = black.build_k_monotone_class(kv.domain_of(mu), r, k)
    return kv.exists(
        Tester[Point], lambda tester: black.is_tester_under(mu, tester, s, r, concepts, eps)
    )


@kv.definition
def can_learn_under(
    mu: Measure[Point],
    s: kv.Natural,
    r: kv.Natural,
    k: kv.Natural,
    eps: kv.Number,
    delta: kv.Number,
) -> kv.Formula:
    concepts = black.build_k_monotone_class(kv.domain_of(mu), r, k)
    return kv.exists(
        Learner[Point],
        lambda learner: black.is_learner_under(mu, learner, s, r, concepts, eps, delta),
    )


def quantify_parameters(state: Callable[..., kv.Formula]) -> kv.Formula:
    """`state(d, r, k, eps)` holds for all d, k ≥ 1, r ≥ 2 and 0 < eps ≤ 1."""
    return kv.for_all(
        kv.PositiveInt,
        lambda d: kv.for_all(
            black.ImageSize,
            lambda r: kv.for_all(
                kv.PositiveInt, lambda k: kv.for_all(black.Epsilon, lambda eps: state(d, r, k, eps))
            ),
        ),
    )


def quantify_product_measures(d: int, state: Callable[[Measure[Point]], kv.Formula]) -> kv.Formula:
    """`state(mu)` holds for every finitely supported product measure on d real coordinates."""
    return kv.for_all(
        Set[kv.Number],
        lambda atoms: kv.for_all(
            Sequence[Measure[kv.Number]],
            lambda marginals: kv.implies(
                black.is_marginal_family(marginals, atoms, d),
                lambda: state(black.build_product_measure(marginals, atoms)),
            ),
        ),
    )


def state_lower_bound(bound: kv.Number, suffices: Callable[[int], kv.Formula]) -> kv.Formula:
    """Every number of examples that suffices is at least `bound`."""
    return kv.for_all(kv.Natural, lambda s: kv.implies(suffices(s), s >= bound))


def state_upper_bound(bound: kv.Number, suffices: Callable[[int], kv.Formula]) -> kv.Formula:
    """Some number of examples that suffices is at most `bound`."""
    return kv.exists(kv.Natural, lambda s: kv.all_of(s <= bound, suffices(s)))
