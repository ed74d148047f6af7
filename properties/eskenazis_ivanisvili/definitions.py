"""The paper's learning problem, and its thresholding learner (8), (11) and (14)."""

from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from typing import Annotated, Any, cast

import kmono_verify as kv

from ..classical.cube import (
    CubeMap,
    Point,
    Subset,
    compute_character,
    compute_coefficient,
    get_cube,
    get_indices,
    get_subsets,
)
from ..classical.cube import has_degree_at_most as has_degree_at_most

AtLeastOne = Annotated[Fraction, kv.Range(at_least=1)]
Points = Mapping[kv.Number, Point]  # by index, from 0 to N - 1
Sample = Mapping[kv.Number, tuple[Point, kv.Number]]  # each point with its label
# From a labelled sample, a coin and a point to the value of the hypothesis at that point.
Learner = Callable[[Sample, kv.Number, Point], Fraction]


def compute_bh_exponent(d: int) -> kv.Number:
    """The exponent of the Bohnenblust–Hille inequality (5)."""
    return kv.ratio(2 * d, d + 1)


@kv.definition(notation=r"\|#2\|_{\infty} \le 1")
def is_bounded(n: kv.Natural, f: CubeMap) -> kv.Formula:
    return kv.for_all(get_cube(n), lambda x: abs(f(x)) <= 1)


@kv.definition(notation=r"\|\hat{#2}\|_{2 #3/(#3+1)}")
def compute_bh_norm(n: kv.Natural, f: CubeMap, d: kv.PositiveInt) -> Fraction:
    """The left side of (5)."""
    p = compute_bh_exponent(d)
    total = kv.sum_over(get_subsets(n), lambda S: kv.power(abs(compute_coefficient(n, f, S)), p))
    return cast(Fraction, kv.power(total, kv.ratio(d + 1, 2 * d)))


def is_target(n: int, d: int, B: kv.Number, f: CubeMap) -> kv.Formula:
    """`f` is bounded by 1, has degree at most `d`, and satisfies (5) with the constant `B`."""
    return kv.all_of(is_bounded(n, f), has_degree_at_most(n, f, d), compute_bh_norm(n, f, d) <= B)


def compute_sample_bound(
    n: int, d: int, eps: kv.Number, delta: kv.Number, B: kv.Number
) -> kv.Number:
    """The right side of (6)."""
    factor = kv.ratio(kv.exp(8) * d**2, kv.power(eps, d + 1))
    return factor * kv.power(B, 2 * d) * kv.log(kv.ratio(n, delta))


def get_samples(n: int, N: int) -> Set[Any]:
    """Every sequence of `N` points. A uniform member is `N` independent uniform points."""
    return kv.CartesianPower(get_cube(n), N)


@kv.definition
def label_points(N: kv.Natural, f: CubeMap, X: Points) -> Sample:
    return cast(Sample, kv.build_map(get_indices(N), lambda j: (X[j], f(X[j]))))


def compute_squared_error(n: int, h: CubeMap, f: CubeMap) -> Any:
    return kv.mean_over(get_cube(n), lambda x: (h(x) - f(x)) ** 2)


def compute_success_probability(
    n: int, N: int, coin_count: int, learner: Learner, f: CubeMap, eps: kv.Number
) -> Any:
    """The probability of a squared error below `eps`, over `N` independent uniform points and a
    uniform coin. The learner sees `f` only through the labels."""

    def is_accurate(X: Points, coin: kv.Number) -> Any:
        sample = label_points(N, f, X)
        return compute_squared_error(n, lambda x: learner(sample, coin, x), f) < eps

    return kv.mean_over(
        get_samples(n, N),
        lambda X: kv.probability_over(get_indices(coin_count), lambda coin: is_accurate(X, coin)),
    )


def is_learnable(
    n: int, N: int, eps: kv.Number, delta: kv.Number, is_in_class: Callable[[CubeMap], kv.Formula]
) -> kv.Formula:
    """One learner, chosen before the target, reaches an error below `eps` with probability at least
    1 - `delta` on every function of the class."""

    def is_successful(coin_count: int, learner: Learner) -> kv.Formula:
        return kv.for_all(
            CubeMap,
            lambda f: kv.implies(
                is_in_class(f),
                compute_success_probability(n, N, coin_count, learner, f, eps) >= 1 - delta,
            ),
        )

    return kv.exists(
        kv.PositiveInt,
        lambda coin_count: kv.exists(Learner, lambda learner: is_successful(coin_count, learner)),
    )


@kv.definition(notation=r"\alpha_{#3}(#2)")
def estimate_coefficient(N: kv.PositiveInt, sample: Sample, S: Subset) -> Fraction:
    """The empirical Walsh coefficient (8)."""
    return cast(
        Fraction,
        kv.mean_over(get_indices(N), lambda j: sample[j][1] * compute_character(S, sample[j][0])),
    )


@kv.definition
def threshold_coefficient(
    d: kv.Natural, N: kv.PositiveInt, a: kv.Number, sample: Sample, S: Subset
) -> Fraction:
    """The estimate, if `S` is in the collection (11) of small sets with a large one, or else 0."""
    estimate = estimate_coefficient(N, sample, S)
    return cast(Fraction, kv.if_then_else([kv.size_of(S) <= d, abs(estimate) >= a], estimate, 0))


@kv.definition(notation=r"h_{#4}(#5)(#6)")
def predict_by_thresholding(
    n: kv.Natural, d: kv.Natural, N: kv.PositiveInt, a: kv.Number, sample: Sample, x: Point
) -> Fraction:
    """The hypothesis (14) at `x`."""
    return cast(
        Fraction,
        kv.sum_over(
            get_subsets(n),
            lambda S: threshold_coefficient(d, N, a, sample, S) * compute_character(S, x),
        ),
    )


def compute_squared_accuracy(d: int, eps: kv.Number, B: kv.Number) -> kv.Number:
    return kv.ratio(kv.power(eps, d + 1), kv.exp(5) * d * kv.power(B, 2 * d))


def compute_accuracy(d: int, eps: kv.Number, B: kv.Number) -> kv.Number:
    """The paper's b, to within which each coefficient is estimated."""
    return kv.sqrt(compute_squared_accuracy(d, eps, B))


def compute_threshold(d: int, b: kv.Number) -> kv.Number:
    """The paper's a."""
    return b * (1 + kv.sqrt(d + 1))


def compute_thresholding_error(n: int, d: int, N: int, a: kv.Number, f: CubeMap, X: Points) -> Any:
    sample = label_points(N, f, X)
    return compute_squared_error(n, lambda x: predict_by_thresholding(n, d, N, a, sample, x), f)


def get_small_sets(n: int, d: int) -> Set[Any]:
    return kv.filter_set(get_subsets(n), lambda S: kv.size_of(S) <= d)


def compute_deviation(n: int, N: int, f: CubeMap, X: Points, S: Subset) -> Fraction:
    return abs(estimate_coefficient(N, label_points(N, f, X), S) - compute_coefficient(n, f, S))


def is_good_event(n: int, d: int, N: int, b: kv.Number, f: CubeMap, X: Points) -> kv.Formula:
    """The event G_b of (10)."""
    return kv.for_all(get_small_sets(n, d), lambda S: compute_deviation(n, N, f, X, S) <= b)
