"""Two false variants of Theorem 2. No point refutes either, so their negations are proved."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.cube import (
    CubeMap,
    Point,
    Subset,
    character_has_mean_zero,
    character_is_sign,
    compute_character,
    compute_coefficient,
    distance_to_polynomial,
    get_cube,
    get_indices,
    get_subsets,
)
from ..definitions import (
    Learner,
    Points,
    compute_bh_exponent,
    compute_squared_error,
    compute_success_probability,
    compute_thresholding_error,
    estimate_coefficient,
    get_samples,
    is_bounded,
    is_target,
    label_points,
    predict_by_thresholding,
    threshold_coefficient,
)

HALF = Fraction(1, 2)


@kv.claim("ei/theorem-2/mutants/odd-sum")
def odd_sum_of_signs_is_not_zero(m: kv.Natural, g: Callable[[int], Fraction]) -> kv.Statement:
    r"""A sum of $2m + 1$ signs has absolute value at least 1."""
    indices = get_indices(2 * m + 1)
    return kv.given(signs=kv.for_all(indices, lambda j: abs(g(j)) == 1)).then(
        abs(kv.sum_over(indices, g)) >= 1
    )


def count_positive_signs(m: int, g: Callable[[int], Fraction]) -> kv.Reasons:
    indices = get_indices(2 * m + 1)
    count = kv.count_where(indices, lambda j: g(j) == 1)
    return [
        kv.equal(kv.sum_over(indices, g), 2 * count - kv.size_of(indices)).because(kv.termwise()),
        kv.size_of(indices) == 2 * m + 1,
        kv.is_integer(count),
    ]


odd_sum_of_signs_is_not_zero.check(
    kv.Proof(count_positive_signs),
    kv.Exhaustive(m=[0, 1, 2], g=[kv.CyclicFunction((1, -1)), kv.CyclicFunction((0,))]),
    kv.FailsWithout("signs"),
)


def get_one(x: Point) -> Any:
    return 1


@kv.claim("ei/theorem-2/mutants/constant-target", uses=[character_has_mean_zero])
def constant_is_a_target(n: kv.Natural) -> kv.Statement:
    r"""The constant 1 has degree at most 1, and satisfies (5) with $B = 1$."""
    return is_target(n, 1, 1, get_one)


def evaluate_coefficients(n: int) -> kv.Reasons:
    def evaluate(S: Subset) -> kv.Formula:
        return kv.equal(
            compute_coefficient(n, get_one, S), kv.if_then_else(kv.size_of(S) == 0, 1, 0)
        ).because(character_has_mean_zero.at(n, S))

    total = kv.sum_over(
        get_subsets(n),
        lambda S: kv.power(abs(compute_coefficient(n, get_one, S)), compute_bh_exponent(1)),
    )
    return [
        kv.for_all(get_subsets(n), evaluate),
        kv.chain(total)
        .equals(
            kv.size_of(kv.filter_set(get_subsets(n), lambda S: kv.size_of(S) == 0)),
            by=kv.termwise(),
        )
        .equals(
            1,
            by=[
                kv.cite_axiom("size_subsets", S=get_indices(n), k=0),
                kv.size_of(get_indices(n)) == n,
            ],
        ),
    ]


constant_is_a_target.check(kv.Proof(evaluate_coefficients))


@kv.claim(
    "ei/theorem-2/mutants/every-estimate-kept",
    uses=[
        character_has_mean_zero,
        character_is_sign,
        distance_to_polynomial,
        odd_sum_of_signs_is_not_zero,
    ],
)
def noise_adds_up(n: kv.Natural, m: kv.Natural, X: Points) -> kv.Statement:
    r"""With the threshold 0 and $d = 1$, every sample of the constant 1 of odd size $N = 2m + 1$
    gives a squared error of at least $n/N^2$."""
    N = 2 * m + 1
    return kv.given(points=kv.is_member(X, get_samples(n, N))).then(
        lambda: compute_thresholding_error(n, 1, N, 0, get_one, X) >= kv.ratio(n, N**2)
    )


def sum_over_singletons(n: int, m: int, X: Points) -> kv.Reasons:
    N = 2 * m + 1
    sample = label_points(N, get_one, X)
    singletons = kv.filter_set(get_subsets(n), lambda S: kv.size_of(S) == 1)

    def get_output(S: Subset) -> Fraction:
        return threshold_coefficient(1, N, 0, sample, S)

    def bound_term(S: Subset) -> kv.Reasons:
        def get_sign(j: int) -> kv.Number:
            return compute_character(S, X[j])

        total = kv.sum_over(get_indices(N), get_sign)
        return kv.cases(
            kv.size_of(S) == 1,
            [
                kv.equal(compute_coefficient(n, get_one, S), 0).because(
                    character_has_mean_zero.at(n, S)
                ),
                kv.at_least(abs(total), 1).because(
                    kv.for_all(
                        get_indices(N),
                        lambda j: kv.equal(abs(get_sign(j)), 1).because(
                            character_is_sign.at(n, S, X[j])
                        ),
                    ),
                    odd_sum_of_signs_is_not_zero.at(m, get_sign),
                ),
                kv.equal(get_output(S), kv.ratio(total, N)).because(
                    kv.size_of(get_indices(N)) == N,
                    kv.unfold_definitions(
                        threshold_coefficient, estimate_coefficient, label_points
                    ),
                ),
                get_output(S) ** 2 >= kv.ratio(1, N**2),
            ],
        )

    return [
        kv.equal(kv.size_of(singletons), n).because(
            kv.cite_axiom("size_subsets", S=get_indices(n), k=1), kv.size_of(get_indices(n)) == n
        ),
        kv.chain(compute_thresholding_error(n, 1, N, 0, get_one, X))
        .equals(
            kv.sum_over(
                get_subsets(n), lambda S: (get_output(S) - compute_coefficient(n, get_one, S)) ** 2
            ),
            by=[
                distance_to_polynomial.at(n, get_one, get_output),
                kv.unfold_definitions(predict_by_thresholding),
            ],
        )
        .at_least(kv.ratio(kv.size_of(singletons), N**2), by=kv.termwise(bound_term)),
    ]


noise_adds_up.check(
    kv.Proof(sum_over_singletons),
    kv.Exhaustive(n=[1, 2], m=[0, 1], X=lambda n, m: list(get_samples(n, 2 * m + 1))),
)


def keep_every_estimate(d: int, b: kv.Number) -> kv.Number:
    return 0


def refute_zero_threshold() -> kv.Reasons:
    n, m = 10**12, 200_000
    N, samples = 2 * m + 1, get_samples(n, 2 * m + 1)
    return [
        kv.use_witness(n, 1, HALF, HALF, 1, N, get_one),
        constant_is_a_target.at(n),
        kv.equal(
            kv.count_where(
                samples, lambda X: compute_thresholding_error(n, 1, N, 0, get_one, X) < HALF
            ),
            0,
        ).because(kv.termwise(lambda X: noise_adds_up.at(n, m, X))),
    ]


ZERO_THRESHOLD = kv.FailsWith(threshold=keep_every_estimate).refuted_by(
    kv.Disproof(refute_zero_threshold, uses=[constant_is_a_target, noise_adds_up])
)


@kv.claim("ei/theorem-2/mutants/two-targets")
def one_of_two_targets_is_missed(
    n: kv.Natural,
    N: kv.Natural,
    coin_count: kv.PositiveInt,
    learner: Learner,
    f: CubeMap,
    g: CubeMap,
    y: Point,
    eps: kv.Positive,
) -> kv.Statement:
    r"""If $f(y) = g(y)$ and $\|f - g\|_2^2 \ge 4\varepsilon$, then no learner succeeds on both when
    every example is $y$. So its two probabilities of success add up to at most $2 - 2^{-nN}$."""
    return kv.given(
        point=kv.is_member(y, get_cube(n)),
        agree=f(y) == g(y),
        far=compute_squared_error(n, f, g) >= 4 * eps,
    ).then(
        sum(compute_success_probability(n, N, coin_count, learner, each, eps) for each in (f, g))
        <= 2 - kv.ratio(1, kv.size_of(get_samples(n, N)))
    )


def repeat_one_point(
    n: int,
    N: int,
    coin_count: int,
    learner: Learner,
    f: CubeMap,
    g: CubeMap,
    y: Point,
    eps: kv.Number,
) -> kv.Reasons:
    samples, coins = get_samples(n, N), get_indices(coin_count)
    repeated = kv.build_map(get_indices(N), lambda j: y)

    def compute_error(X: Points, coin: kv.Number, target: CubeMap, labels: CubeMap) -> Any:
        sample = label_points(N, labels, X)
        return compute_squared_error(n, lambda x: learner(sample, coin, x), target)

    def compute_chance(X: Points, h: CubeMap) -> Any:
        return kv.probability_over(coins, lambda coin: compute_error(X, coin, h, h) < eps)

    def bound_sample(X: Points) -> kv.Reasons:
        both = compute_chance(X, f) + compute_chance(X, g)
        same_labels = kv.all_of(label_points(N, g, X) == label_points(N, f, X))

        def add_errors(coin: kv.Number) -> kv.Reasons:
            return [
                kv.equal(compute_error(X, coin, g, g), compute_error(X, coin, g, f)).because(
                    kv.rewrite_goal(same_labels)
                ),
                kv.at_least(
                    2 * compute_error(X, coin, f, f) + 2 * compute_error(X, coin, g, f),
                    compute_squared_error(n, f, g),
                ).because(kv.termwise()),
            ]

        return kv.cases(
            repeated == X,
            [
                same_labels.because(kv.unfold_definitions(label_points), kv.termwise()),
                kv.at_most(both, 1).because(kv.termwise(add_errors)),
            ],
            kv.at_most(both, 2).because(kv.termwise()),
        )

    is_repeated = kv.probability_over(samples, lambda X: repeated == X)
    return [
        kv.is_member(repeated, samples),
        is_repeated == kv.ratio(1, kv.size_of(samples)),
        kv.at_most(
            sum(
                compute_success_probability(n, N, coin_count, learner, each, eps) for each in (f, g)
            ),
            2 - is_repeated,
        ).because(kv.termwise(bound_sample)),
    ]


one_of_two_targets_is_missed.check(
    kv.Proof(repeat_one_point),
    kv.Exhaustive(
        n=[1],
        N=[0, 2],
        coin_count=[2],
        learner=[kv.CyclicFunction((0,))],
        f=[kv.CyclicFunction((0,))],
        g=[kv.CyclicFunction((0, 0, 0)), kv.CyclicFunction((1, 0, 1))],
        y=[(1,)],
        eps=[Fraction(1, 8)],
    ),
    kv.FailsWithout("far"),
)


@kv.claim("ei/theorem-2/mutants/one-variable-target", uses=[character_is_sign])
def bounded_function_is_a_target(f: CubeMap) -> kv.Statement:
    r"""A function of one variable into $[-1, 1]$ has degree at most 1, and satisfies (5) with
    $B = 2$."""
    return kv.given(bounded=is_bounded(1, f)).then(is_target(1, 1, 2, f))


def bound_coefficients(f: CubeMap) -> kv.Reasons:
    def bound(S: Subset) -> kv.Reasons:
        def bound_term(x: Point) -> kv.Reasons:
            return [character_is_sign.at(1, S, x), abs(f(x) * compute_character(S, x)) <= 1]

        return [
            kv.at_most(compute_coefficient(1, f, S), 1).because(kv.termwise(bound_term)),
            kv.at_least(compute_coefficient(1, f, S), -1).because(kv.termwise(bound_term)),
        ]

    total = kv.sum_over(get_subsets(1), lambda S: kv.power(abs(compute_coefficient(1, f, S)), 1))
    return kv.chain(total).at_most(kv.size_of(get_subsets(1)), by=kv.termwise(bound)).equals(2)


bounded_function_is_a_target.check(kv.Proof(bound_coefficients))


def drop_other_factors(n: int, d: int, eps: kv.Number, delta: kv.Number, B: kv.Number) -> kv.Number:
    return kv.ratio(kv.exp(8), eps)


def refute_constant_sample_size() -> kv.Reasons:
    N = 6000
    y = kv.choose_from(get_cube(1))

    def build_target(sign: int) -> CubeMap:
        return lambda x: kv.if_then_else(x == y, 0, sign)

    f, g, delta = build_target(1), build_target(-1), kv.power(2, -N - 2)

    def choose_target(coin_count: int, learner: Learner) -> kv.Reasons:
        return [
            one_of_two_targets_is_missed.at(1, N, coin_count, learner, f, g, y, HALF),
            kv.cases(
                compute_success_probability(1, N, coin_count, learner, f, HALF) < 1 - delta,
                [kv.use_witness(f), bounded_function_is_a_target.at(f)],
                [kv.use_witness(g), bounded_function_is_a_target.at(g)],
            ),
        ]

    return [
        kv.size_of(get_cube(1)) == 2,
        kv.is_member(y, get_cube(1)),
        kv.size_of(get_samples(1, N)) == kv.power(2, N),
        kv.chain(compute_squared_error(1, f, g))
        .equals(4 * kv.probability_over(get_cube(1), lambda x: x != y), by=kv.termwise())
        .equals(2),
        kv.use_witness(1, 1, HALF, delta, 2, N),
        kv.fix_variables(choose_target),
    ]


CONSTANT_SAMPLE_SIZE = kv.FailsWith(sample_bound=drop_other_factors).refuted_by(
    kv.Disproof(
        refute_constant_sample_size,
        uses=[one_of_two_targets_is_missed, bounded_function_is_a_target],
    )
)
