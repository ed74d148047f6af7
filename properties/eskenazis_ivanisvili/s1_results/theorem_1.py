"""Theorem 1: logarithmically many examples suffice, with a universal constant."""

from collections.abc import Callable
from fractions import Fraction

import kmono_verify as kv

from ..function_classes import are_polynomials_learnable
from .eq_5 import constants_grow_slowly, is_growth_constant
from .theorem_1_dictators import degree_one_bound_is_too_small
from .theorem_1_first_term import compute_clamped_log, compute_first_term, first_term_suffices
from .theorem_1_second_term import compute_second_term, second_term_suffices


@kv.claim("ei/theorem-1", covers=["ei/eq-3"])
def logarithmically_many_queries_suffice(
    *, logarithm: Callable[[kv.Number], kv.Number] = compute_clamped_log
) -> kv.Statement:
    r"""For some constant $C$, all $\varepsilon, \delta \in (0,1)$ and $1 \le d \le n$, any
    $N \ge \min\{\exp(Cd^{3/2}\sqrt{\log d})/\varepsilon^{d+1}, 4dn^d/\varepsilon\}\ln(n/\delta)$
    random queries learn each $f\colon \{-1,1\}^n \to [-1,1]$ of degree at most $d$ with error below
    $\varepsilon$ and confidence $1 - \delta$. Here $\log d = \max(1, \ln d)$."""

    def holds_at(C: kv.Number, n: int, d: int, eps: kv.Number, delta: kv.Number) -> kv.Formula:
        factor = kv.minimum(
            compute_first_term(d, eps, C, logarithm), compute_second_term(n, d, eps)
        )
        return kv.for_all(
            kv.PositiveInt,
            lambda N: kv.implies(
                [d <= n, factor * kv.log(kv.ratio(n, delta)) <= N],
                are_polynomials_learnable(n, d, N, eps, delta),
            ),
        )

    return kv.exists(
        kv.Positive,
        lambda C: kv.for_all(
            kv.PositiveInt,
            lambda n: kv.for_all(
                kv.PositiveInt,
                lambda d: kv.for_all(
                    kv.OpenUnit,
                    lambda eps: kv.for_all(
                        kv.OpenUnit, lambda delta: holds_at(C, n, d, eps, delta)
                    ),
                ),
            ),
        ),
    )


def choose_constant() -> kv.Reasons:
    def split_on_minimum(
        kappa: kv.Number, n: int, d: int, eps: kv.Number, delta: kv.Number, N: int
    ) -> kv.Reasons:
        return kv.cases(
            compute_first_term(d, eps, 2 * kappa + 8) <= compute_second_term(n, d, eps),
            [
                kv.specialize_fact(is_growth_constant(kappa), d, n),
                first_term_suffices.at(kappa, n, d, eps, delta, N),
            ],
            second_term_suffices.at(n, d, eps, delta, N),
        )

    return kv.obtain_witness(
        constants_grow_slowly.at(),
        lambda kappa: [
            kv.use_witness(2 * kappa + 8),
            kv.fix_variables(
                lambda n, d, eps, delta, N: split_on_minimum(kappa, n, d, eps, delta, N)
            ),
        ],
    )


logarithmically_many_queries_suffice.check(
    kv.Proof(
        choose_constant, uses=[constants_grow_slowly, first_term_suffices, second_term_suffices]
    )
)

logarithmically_many_queries_suffice.variant(
    "as-printed",
    r"Theorem 1 with the natural logarithm of $d$ in (3), which is 0 at $d = 1$.",
    uses=[degree_one_bound_is_too_small],
    logarithm=kv.log,
).undecided(
    """Its negation is not proved: the bound on every learner's success, which its witness needs,
    is checked only on small cases."""
).erratum(
    "remark",
    """At d = 1, log d = 0 removes the constant C from (3) and from the abstract. For n = 5,600,000,
    ε = 0.95 and δ = 1/2 the bound allows 18 queries, from which no learner succeeds on a random ±xᵢ
    with probability 0.445.""",
    survives="The theorem with max(1, ln d) for log d, which changes only C when d ≥ 2.",
    repair=logarithmically_many_queries_suffice,
)


@kv.claim("ei/theorem-1/case-split")
def small_errors_take_the_second_term(
    n: kv.PositiveInt, d: kv.PositiveInt, eps: kv.OpenUnit, c: kv.Positive
) -> kv.Statement:
    r"""If $\varepsilon < \exp(C\sqrt{d\ln d})/n$, the minimum in (3) is its second term, so that
    the Low-Degree Algorithm has the samples that it needs."""
    return kv.given(
        within=d <= n, small=eps < kv.ratio(kv.exp(c * kv.sqrt(d * kv.log(d))), n)
    ).then(compute_second_term(n, d, eps) <= compute_first_term(d, eps, c, kv.log))


small_errors_take_the_second_term.check(
    kv.Exhaustive(n=[10], d=[1, 2], eps=[Fraction(1, 1000), Fraction(1, 20)], c=[100])
).erratum(
    "remark",
    """At d = 1 the threshold is 1/n whatever C is, but the terms of (3) cross at ε = 1/(4n). In
    between, the minimum is the first term and the proof appeals to the second. For d ≥ 2 this
    interval is empty once the C of (3) is taken larger than that of the threshold.""",
    survives="The proof, split on which term of (3) is the smaller: each suffices for every ε.",
    repair=logarithmically_many_queries_suffice,
)


@kv.claim("ei/theorem-1/second-term")
def second_term_dominates(
    n: kv.PositiveInt, d: kv.PositiveInt, eps: kv.OpenUnit, delta: kv.OpenUnit
) -> kv.Statement:
    r"""For $d \le n$, the second term of (3), $(4dn^d/\varepsilon)\log(n/\delta)$, is at least the
    Low-Degree Algorithm's $(2n^d/\varepsilon)\log(2n^d/\delta)$."""
    return kv.given(within=d <= n).then(
        kv.ratio(2 * kv.power(n, d), eps) * kv.log(kv.ratio(2 * kv.power(n, d), delta))
        <= compute_second_term(n, d, eps) * kv.log(kv.ratio(n, delta))
    )


second_term_dominates.check(
    kv.Exhaustive(
        n=[1, 2, 1000], d=[1, 2], eps=[Fraction(1, 2)], delta=[Fraction(1, 2), Fraction(999, 1000)]
    )
).erratum(
    "remark",
    "At n = 1 it asks that log(2/δ) ≤ 2 log(1/δ), which fails for every δ > 1/2.",
    survives="The step for every n ≥ 2. At n = 1 a table of the labels needs no more.",
    repair=second_term_suffices,
)
