"""Both bounds of the repaired Theorem 1.5, for every randomised one-sided tester."""

from collections.abc import Sequence, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...common import HALF, THIRD
from .. import definitions as black
from ..definitions import TWO_THIRDS, Epsilon, ImageSize, Point, Table, Tester, build_cube
from ..s5_one_sided import eq_14_proof
from ..s5_one_sided.eq_14_proof import build_indicator, build_indices
from ..s5_one_sided.eq_15 import THREE_QUARTERS, eq_15
from .complexity import can_test_one_sided, has_far_function
from .theorem_1_5_steps import enough_coupons


def misses_a_point[X](space: Set[X], s: int, sample: Sequence[X]) -> kv.Formula:
    return kv.exists(space, lambda a: kv.for_all(build_indices(s), lambda i: sample[i] != a))


@kv.claim("black/theorem-1.5/all-points", uses=[enough_coupons])
def a_large_sample_shows_every_point[X](space: Set[X], s: kv.Natural) -> kv.Statement:
    r"""On $N \ge 2$ points, $s \ge N\ln(3N)$ uniform examples miss a point with probability at most
    $1/3$."""
    n, samples = kv.size_of(space), kv.CartesianPower(space, s)
    return kv.given(two_points=n >= 2, enough=lambda: s >= n * kv.log(3 * n)).then(
        lambda: kv.probability_over(samples, lambda x: misses_a_point(space, s, x)) <= THIRD
    )


def count_missed_points(space: Set[Any], s: int) -> kv.Reasons:
    n, indices, samples = kv.size_of(space), build_indices(s), kv.CartesianPower(space, s)

    def mark_different(u: Any, a: Any) -> Any:
        return 1 - build_indicator(u == a)

    def mark_missed(x: Sequence[Any], a: Any) -> Any:
        return kv.product_over(indices, lambda i: mark_different(x[i], a))

    def find_missed_point(x: Sequence[Any]) -> kv.Reasons:
        def bound_total(a: Any) -> kv.Reasons:
            return [
                kv.chain(mark_missed(x, a))
                .equals(kv.product_over(indices, lambda i: 1), by=kv.termwise())
                .equals(1),
                kv.cite_axiom("sum_member", S=space, f=lambda b: mark_missed(x, b), y=a),
            ]

        missed = misses_a_point(space, s, x)
        return [
            kv.for_all(space, lambda a: mark_missed(x, a) >= 0),
            kv.cases(missed, kv.obtain_witness(missed, bound_total)),
        ]

    def count_samples(a: Any) -> kv.Reasons:
        others = kv.sum_over(space, lambda u: mark_different(u, a))
        return [
            others == n - 1,
            kv.chain(kv.sum_over(samples, lambda x: mark_missed(x, a)))
            .equals(
                kv.product_over(indices, lambda i: others),
                by=kv.cite_axiom(
                    "product_of_sums", S=indices, U=space, F=lambda i, u: mark_different(u, a)
                ),
            )
            .equals(kv.power(n - 1, s)),
        ]

    survival = 1 - kv.ratio(1, n)
    return [
        kv.size_of(indices) == s,
        kv.size_of(samples) == kv.power(n, s),
        kv.chain(kv.count_where(samples, lambda x: misses_a_point(space, s, x)))
        .at_most(
            kv.sum_over(samples, lambda x: kv.sum_over(space, lambda a: mark_missed(x, a))),
            by=kv.termwise(find_missed_point),
        )
        .equals(kv.sum_over(space, lambda a: kv.sum_over(samples, lambda x: mark_missed(x, a))))
        .equals(kv.sum_over(space, lambda a: kv.power(n - 1, s)), by=kv.termwise(count_samples))
        .equals(n * kv.power(n - 1, s))
        .equals(
            n * kv.power(survival, s) * kv.power(n, s),
            by=[survival * n == n - 1, kv.cite_axiom("power_of_product", a=survival, b=n, p=s)],
        )
        .at_most(THIRD * kv.power(n, s), by=enough_coupons.at(n, s)),
    ]


a_large_sample_shows_every_point.check(
    kv.Proof(count_missed_points),
    kv.Exhaustive(space=[frozenset({0, 1})], s=[2, 4]),
    kv.FailsWithout("enough"),
)


@kv.claim("black/theorem-1.5/upper-bound", uses=[a_large_sample_shows_every_point])
def consistency_is_a_tester(
    d: kv.PositiveInt, r: ImageSize, k: kv.PositiveInt, eps: Epsilon, s: kv.Natural
) -> kv.Statement:
    r"""With $s \ge 2^d\ln(3 \cdot 2^d)$ examples, there is a one-sided tester."""
    return kv.given(enough=s >= 2**d * kv.log(3 * 2**d)).then(
        lambda: can_test_one_sided(s, build_cube(d), r, k, eps)
    )


def accept_consistent_samples(d: int, r: int, k: int, eps: Fraction, s: int) -> kv.Reasons:
    cube = build_cube(d)
    samples, concepts = kv.CartesianPower(cube, s), black.build_k_monotone_class(cube, r, k)
    functions = black.build_functions(cube, r)

    def is_consistent(x: Sequence[Point], labels: black.Labels) -> kv.Formula:
        return kv.exists(concepts, lambda g: black.get_labels(g, x) == labels)

    def accept(x: Sequence[Point], labels: black.Labels) -> Any:
        return build_indicator(is_consistent(x, labels))

    def expand_acceptance(f: Table[Point]) -> kv.Chain:
        mean = kv.mean_over(samples, lambda x: accept(x, black.get_labels(f, x)))
        return kv.chain(black.compute_acceptance(accept, s, f)).equals(
            mean,
            by=[
                kv.unfold_definitions(black.compute_acceptance),
                kv.rewrite_goal(kv.domain_of(f) == cube),
            ],
        )

    def accept_member(f: Table[Point]) -> kv.Formula:
        def cite_itself(x: Sequence[Point]) -> kv.Reasons:
            return is_consistent(x, black.get_labels(f, x)).because(kv.use_witness(f))

        return kv.equal(black.compute_acceptance(accept, s, f), 1).because(
            expand_acceptance(f)
            .equals(kv.mean_over(samples, lambda x: 1), by=kv.termwise(cite_itself))
            .equals(1, by=kv.cite_axiom("sum_constant", S=samples, c=1))
        )

    def reject_far(f: Table[Point]) -> kv.Formula:
        def find_missed_point(x: Sequence[Point]) -> kv.Reasons:
            def compare_with(g: Table[Point]) -> kv.Reasons:
                differs = kv.exists(cube, lambda a: f[a] != g[a]).because(
                    black.compute_distance(f, g) >= eps,
                    kv.assume_negation(),
                    kv.chain(kv.count_where(kv.domain_of(f), lambda a: f[a] != g[a]))
                    .equals(kv.sum_over(kv.domain_of(f), lambda a: 0), by=kv.termwise())
                    .equals(0, by=kv.cite_axiom("sum_constant", S=kv.domain_of(f), c=0)),
                    kv.unfold_definitions(black.compute_distance),
                )
                return [
                    kv.for_all(
                        build_indices(s),
                        lambda i: kv.all_of(g[x[i]] == f[x[i]]).because(
                            *(black.get_labels(h, x)[i] == h[x[i]] for h in (f, g))
                        ),
                    ),
                    kv.obtain_witness(
                        differs, lambda a: misses_a_point(cube, s, x).because(kv.use_witness(a))
                    ),
                ]

            consistent = is_consistent(x, black.get_labels(f, x))
            return kv.cases(consistent, kv.obtain_witness(consistent, compare_with))

        return kv.implies(
            black.is_far(f, concepts, eps),
            kv.at_least(1 - black.compute_acceptance(accept, s, f), TWO_THIRDS).because(
                kv.domain_of(f) == cube,
                expand_acceptance(f)
                .at_most(
                    kv.probability_over(samples, lambda x: misses_a_point(cube, s, x)),
                    by=kv.termwise(find_missed_point),
                )
                .at_most(THIRD),
            ),
        )

    return [
        kv.size_of(cube) == 2**d,
        kv.size_of(cube) >= 2,
        kv.size_of(samples) > 0,
        a_large_sample_shows_every_point.at(cube, s),
        kv.for_all(concepts, accept_member),
        kv.for_all(functions, reject_far),
        black.is_tester(accept, s, cube, r, concepts, eps).because(
            kv.unfold_definitions(black.is_tester)
        ),
        black.is_one_sided_tester(accept, s, cube, r, concepts, eps).because(
            kv.unfold_definitions(black.is_one_sided_tester)
        ),
        can_test_one_sided(s, cube, r, k, eps).because(
            kv.unfold_definitions(can_test_one_sided), kv.use_witness(accept)
        ),
    ]


consistency_is_a_tester.check(
    kv.Proof(accept_consistent_samples), kv.Exhaustive(d=[1], r=[2], k=[1], eps=[HALF], s=[4])
)

LEMMAS = [
    consistency_is_a_tester,
    eq_14_proof.antichains_are_accepted,
    eq_14_proof.few_examples_form_an_antichain,
    eq_15,
]


def derive_both_bounds(d: int, r: int, k: int, eps: Fraction, s: int) -> kv.Reasons:
    cube = build_cube(d)
    concepts = black.build_k_monotone_class(cube, r, k)
    far = kv.exists(black.build_functions(cube, r), lambda f: black.is_far(f, concepts, eps))
    tested = kv.exists(
        Tester[Point], lambda tester: black.is_one_sided_tester(tester, s, cube, r, concepts, eps)
    )
    growth, decay = kv.power(Fraction(4, 3), d), kv.power(THREE_QUARTERS, d)

    def bound_rejection(f: Table[Point], tester: Tester[Point]) -> kv.Reasons:
        return [
            1 - black.compute_acceptance(tester, s, f) >= TWO_THIRDS,
            eq_14_proof.antichains_are_accepted.at(d, r, k, s, tester, f),
            eq_14_proof.few_examples_form_an_antichain.at(d, s),
            eq_15.at(d),
        ]

    premise = kv.all_of(has_far_function(cube, r, k, eps), can_test_one_sided(s, cube, r, k, eps))
    return [
        growth * decay == 1,
        kv.implies(
            premise,
            kv.at_least(s * (s - 1) * decay, TWO_THIRDS).because(
                kv.obtain_witness(
                    far, lambda f: kv.obtain_witness(tested, lambda t: bound_rejection(f, t))
                )
            ),
        ),
        kv.implies(s * (s - 1) * decay >= TWO_THIRDS, s * (s - 1) >= TWO_THIRDS * growth),
        kv.implies(
            s >= 2**d * kv.log(3 * 2**d),
            can_test_one_sided(s, cube, r, k, eps).because(
                consistency_is_a_tester.at(d, r, k, eps, s)
            ),
        ),
    ]
