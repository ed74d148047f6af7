"""Theorem 2: logarithmically many examples suffice to learn a bounded function of low degree."""

from collections.abc import Callable
from fractions import Fraction

import kmono_verify as kv

from ...classical.cube import CubeMap, get_cube
from ..definitions import (
    AtLeastOne,
    compute_bh_norm,
    compute_sample_bound,
    has_degree_at_most,
    is_bounded,
    is_learnable,
    is_target,
)
from .theorem_2_mutants import CONSTANT_SAMPLE_SIZE
from .theorem_2_one_variable import table_learner_succeeds
from .theorem_2_proof import choose_learner, thresholding_succeeds

TENTH = Fraction(1, 10)
# It meets the premises, with far fewer examples than the cube has points, or coefficients to learn.
CASE_OF_EQ_6 = kv.Exhaustive(n=[10**6], d=[2], eps=[TENTH], delta=[TENTH], B=[2], N=[4 * 10**9])


@kv.claim("ei/theorem-2", covers=["ei/eq-6"])
def logarithmic_sample_suffices(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    B: AtLeastOne,
    N: kv.PositiveInt,
    *,
    sample_bound: Callable[..., kv.Number] = compute_sample_bound,
) -> kv.Statement:
    r"""Let $d \le n$, $B \ge 1$ and $N \ge e^8 d^2 \varepsilon^{-d-1} B^{2d} \log(n/\delta)$. Some
    learner, which sees only $N$ independent uniform examples and its coin, outputs $h$ with
    $\|h-f\|_2^2 < \varepsilon$ with probability at least $1-\delta$, for every
    $f\colon \{-1,1\}^n \to [-1,1]$ of degree at most $d$ with $\|\hat f\|_{2d/(d+1)} \le B$. At
    $B = B_d$, by (5), that is every such $f$."""
    return kv.given(within=d <= n, eq_6=sample_bound(n, d, eps, delta, B) <= N).then(
        lambda: is_learnable(n, N, eps, delta, lambda f: is_target(n, d, B, f))
    )


logarithmic_sample_suffices.check(
    kv.Proof(choose_learner, uses=[thresholding_succeeds, table_learner_succeeds]),
    CASE_OF_EQ_6,
    CONSTANT_SAMPLE_SIZE,
)


def satisfies_bohnenblust_hille(n: int, d: int, B: kv.Number) -> kv.Formula:
    """(5) holds with the constant `B`, in `n` variables."""
    return kv.for_all(
        CubeMap,
        lambda f: kv.implies(
            has_degree_at_most(n, f, d),
            compute_bh_norm(n, f, d) <= B * kv.max_over(get_cube(n), lambda x: abs(f(x))),
        ),
    )


@kv.claim("ei/theorem-2/every-bounded-function", uses=[logarithmic_sample_suffices])
def every_bounded_function_is_learned(
    n: kv.PositiveInt,
    d: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    B: AtLeastOne,
    N: kv.PositiveInt,
) -> kv.Statement:
    r"""If (5) holds with the constant $B$, as it does with $B_d$, then the learner succeeds on
    every $f\colon \{-1,1\}^n \to [-1,1]$ of degree at most $d$."""
    return kv.given(within=d <= n, eq_6=compute_sample_bound(n, d, eps, delta, B) <= N).then(
        lambda: kv.implies(
            satisfies_bohnenblust_hille(n, d, B),
            is_learnable(
                n, N, eps, delta, lambda f: kv.all_of(is_bounded(n, f), has_degree_at_most(n, f, d))
            ),
        )
    )


def keep_learner(
    n: int, d: int, eps: kv.Number, delta: kv.Number, B: kv.Number, N: int
) -> kv.Reasons:
    def bound_norm(f: CubeMap) -> kv.Reasons:
        largest = kv.max_over(get_cube(n), lambda x: abs(f(x)))
        return [
            largest <= 1,
            kv.at_most(compute_bh_norm(n, f, d), B).because(
                compute_bh_norm(n, f, d) <= B * largest
            ),
        ]

    return kv.obtain_witness(
        logarithmic_sample_suffices.at(n, d, eps, delta, B, N),
        lambda coin_count, learner: [
            kv.use_witness(coin_count, learner),
            kv.fix_variables(bound_norm),
        ],
    )


every_bounded_function_is_learned.check(kv.Proof(keep_learner), CASE_OF_EQ_6)
