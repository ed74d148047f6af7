"""Equations (8), (11) and (14): the library's learner agrees with the definitions of the proof."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import Annotated, Any

import kmono_verify as kv
from kmono_verify import algorithms, fourier
from kmono_verify.objects import CubeFunction, Function, random_cube_functions

from ...common import HALF
from ..definitions import estimate_coefficient, predict_by_thresholding, threshold_coefficient
from ..learner_runs import build_weighted_rows, decode_points, encode_mask, get_hypothesis

# Points of a cube, as indices into a table.
PointIndices = Annotated[tuple[kv.Natural, ...], kv.Requires("not empty", len)]
ROUNDING = Fraction(1, 2**48)


def build_labelled_sample(f: Function, sample: PointIndices) -> Any:
    points = map(tuple, decode_points(sample, f.d).tolist())
    return tuple(zip(points, (f.values[x] for x in sample), strict=True))


def list_small_sets(n: int, d: int) -> list[frozenset[int]]:
    """By size, then as `combinations`, which is the library's order."""
    return [frozenset(S) for size in range(d + 1) for S in combinations(range(n), size)]


def compute_literal_estimates(f: Function, sample: PointIndices, d: int) -> list[Any]:
    labelled = build_labelled_sample(f, sample)
    return [estimate_coefficient(len(sample), labelled, S) for S in list_small_sets(f.d, d)]


def compare_with_literal(fast: Any, literal: Sequence[Any]) -> kv.Relation:
    pairs = zip(fast.tolist(), literal, strict=True)
    return kv.at_most(max(abs(Fraction(a) - b) for a, b in pairs), ROUNDING)  # type: ignore[no-any-return]


def build_examples(f: Function, sample: PointIndices) -> tuple[Any, Any]:
    return decode_points(sample, f.d), [float(f.values[x]) for x in sample]


def is_bounded_on(f: Function, sample: PointIndices) -> bool:
    return all(0 <= x < f.size and -1 <= f.values[x] <= 1 for x in sample)


def list_short_samples(f: Function) -> list[PointIndices]:
    """Every sample of one to three points, up to order."""
    return [s for N in (1, 2, 3) for s in combinations_with_replacement(range(f.size), N)]


def draw_samples(f: Function) -> Any:
    from hypothesis import strategies

    def of_size(count: int) -> Any:
        return strategies.tuples(*[strategies.integers(0, f.size - 1)] * count)

    return strategies.sampled_from([1, 5, 64, 67]).flatmap(of_size)


TABLES = [Function((1, -1, -1, -1)), Function((-1, HALF, 0, Fraction(1, 4)))]
RANDOM = {
    "f": random_cube_functions(max_d=3, values=(-1, Fraction(-3, 8), 0, HALF, 1)),
    "sample": kv.described("1, 5, 64 or 67 points", draw_samples),
    "d": [1, 2, 3],
}


@kv.claim("ei/eq-8")
def empirical_coefficients_are_means(
    f: CubeFunction, sample: PointIndices, d: kv.PositiveInt, *, lost: int = 0
) -> kv.Statement:
    r"""For $|S| \le d$, `empirical_coefficients` gives $\alpha_S = N^{-1} \sum_j f(X_j) w_S(X_j)$,
    to within $2^{-48}$ for rounding."""
    return kv.given(within=d <= f.d, bounded=is_bounded_on(f, sample)).then(
        lambda: compare_with_literal(
            fourier.empirical_coefficients(*build_examples(f, sample), d),
            compute_literal_estimates(f, sample[lost:] or sample, d),
        )
    )


empirical_coefficients_are_means.check(
    kv.Exhaustive(f=TABLES, sample=list_short_samples, d=[2]),
    kv.Search(**RANDOM, cases=kv.by_effort(10, 60)),
    kv.FailsWith(lost=1),
)


@kv.claim("ei/eq-8/tallies", uses=[empirical_coefficients_are_means])
def tallies_stand_for_the_sample(
    f: CubeFunction, sample: PointIndices, d: kv.PositiveInt, *, lost: int = 0
) -> kv.Statement:
    r"""If $N$ examples meet each $x$ exactly $m_x$ times, the $2^n$ rows $(x, 2^n m_x f(x)/N)$
    have the same $\alpha_S$, to within $2^{-48}$ for rounding."""
    import numpy as np

    def from_tallies() -> Any:
        return fourier.empirical_coefficients(
            *build_weighted_rows(f, np.bincount(sample, None, f.size)), d
        )

    return kv.given(within=d <= f.d, bounded=is_bounded_on(f, sample)).then(
        lambda: compare_with_literal(
            from_tallies(), compute_literal_estimates(f, sample[lost:] or sample, d)
        )
    )


tallies_stand_for_the_sample.check(
    kv.Exhaustive(f=TABLES, sample=list_short_samples, d=[1, 2]), kv.FailsWith(lost=1)
)


@kv.claim("ei/eq-14", uses=[empirical_coefficients_are_means])
def hypothesis_keeps_the_large_terms(
    f: CubeFunction,
    sample: PointIndices,
    d: kv.PositiveInt,
    a: kv.Positive,
    *,
    shift: Fraction = Fraction(0),
) -> kv.Statement:
    r"""`ThresholdingRegressor` keeps exactly the sets with $|S| \le d$ and $|\alpha_S| \ge a$, and
    predicts $h_{a,b} = \sum \alpha_S w_S$ over them, to within $2^{-48}$ for rounding."""

    def compare_hypotheses() -> kv.Conclusion:
        N, labelled, points = (
            len(sample),
            build_labelled_sample(f, sample),
            decode_points(range(f.size), f.d),
        )
        kept = [
            encode_mask(S)
            for S in list_small_sets(f.d, f.d)
            if threshold_coefficient(d, N, a + shift, labelled, S) != 0
        ]
        values = [
            predict_by_thresholding(f.d, d, N, a + shift, labelled, dict(enumerate(x)))
            for x in points.tolist()
        ]
        learner = algorithms.ThresholdingRegressor(d, a=float(a)).fit(*build_examples(f, sample))
        return [
            kv.equal(tuple(sorted(get_hypothesis(learner))), tuple(sorted(kept))),
            compare_with_literal(learner.predict(points), values),
        ]

    return kv.given(within=d <= f.d, bounded=is_bounded_on(f, sample)).then(compare_hypotheses)


hypothesis_keeps_the_large_terms.check(
    kv.Exhaustive(f=TABLES, sample=list_short_samples, d=[2], a=[HALF]),
    kv.Search(
        **RANDOM, a=[Fraction(1, 16), Fraction(1, 4), Fraction(1)], cases=kv.by_effort(10, 60)
    ),
    kv.FailsWith(shift=Fraction(1, 1000)),
)
