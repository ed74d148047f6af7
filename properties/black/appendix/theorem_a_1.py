"""Theorem A.1: statistical queries, answered from noisy examples."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated, Any

import kmono_verify as kv

from ...classical.entropy import exponential_decays
from ...classical.probability import binomial_hoeffding
from ...common import QUARTER
from ..definitions import Delta, Point, Table, build_cube, build_functions, compute_clamped_log
from ..s4_learning.noise import NoiseRate, is_learnable_with_noise
from ..s4_learning.quantifiers import for_all_of
from ..s4_learning.theorem_4_6_lower_bound import RATES, UNIT_VALUES

# A query reads the earlier answers, a point and its label. The output reads all the answers.
type Query = Callable[
    [Sequence[kv.Number], Point, kv.Number], Annotated[Fraction, kv.Range(at_least=-1, at_most=1)]
]
type Output = Callable[
    [Sequence[kv.Number], Point], Annotated[int, kv.Range(at_least=0, at_most=1)]
]


@kv.definition
def learns_from_queries(
    query: Query, output: Output, q: kv.Natural, alpha: kv.Number, f: Table[Point], eps: kv.Number
) -> kv.Formula:
    """Whichever answers within alpha its q queries get, the algorithm outputs f to error eps."""

    def is_accurate(answers: Sequence[kv.Number], i: int) -> Any:
        earlier = kv.build_map(kv.IntegerInterval(0, i - 1), lambda j: answers[j])
        return (
            abs(answers[i] - kv.mean_over(kv.domain_of(f), lambda x: query(earlier, x, f[x])))
            <= alpha
        )

    indices = kv.IntegerInterval(0, q - 1)
    return kv.for_all(
        Sequence[kv.Number],
        lambda answers: kv.implies(
            kv.all_of(
                kv.domain_of(answers) == indices,
                kv.for_all(indices, lambda i: is_accurate(answers, i)),
            ),
            kv.probability_over(kv.domain_of(f), lambda x: output(answers, x) != f[x]) <= eps,
        ),
    )


@kv.claim("black/theorem-A.1", uses=["black/theorem-A.1/runs"])
def query_learners_tolerate_noise() -> kv.Statement:
    r"""If a deterministic algorithm learns a class of Boolean functions on the cube to error
    $\varepsilon$ from $Q$ statistical queries of tolerance $\alpha$, then the class can be learned
    to error $\varepsilon$, except with probability $\delta$, from $O(\log(Q/\delta)/(\alpha
    (1-2\eta))^2 + \varepsilon^{-2}\log(1/(\delta\alpha(1-2\eta))))$ examples at noise rate
    $\eta$."""

    def holds_at(
        c: Fraction,
        d: int,
        q: int,
        alpha: Fraction,
        eps: Fraction,
        delta: Fraction,
        eta: Fraction,
        query: Any,
        output: Any,
    ) -> Any:
        cube, margin = build_cube(d), alpha * (1 - 2 * eta)
        bound = kv.ratio(compute_clamped_log(q / delta), margin**2) + kv.ratio(
            compute_clamped_log(1 / (delta * margin)), eps**2
        )
        # Every class that the algorithm learns is part of this one.
        concepts = kv.filter_set(
            build_functions(cube, 2), lambda f: learns_from_queries(query, output, q, alpha, f, eps)
        )
        return is_learnable_with_noise(cube, concepts, eta, eps, delta, c * bound)

    return kv.exists(
        kv.Positive,
        lambda c: for_all_of(
            d=kv.PositiveInt,
            q=kv.PositiveInt,
            alpha=kv.OpenUnit,
            eps=kv.OpenUnit,
            delta=Delta,
            eta=NoiseRate,
            query=Query,
            output=Output,
        )(partial(holds_at, c)),
    )


query_learners_tolerate_noise.undecided(
    """The paper paraphrases Kearns without proof, and no finite case decides a statement about some
    constant. The union bound that is checked here covers only queries that are fixed in advance, as
    those of the Low-Degree Algorithm are."""
)


def compute_query_sample_size(
    queries: kv.Number, alpha: kv.Number, eta: kv.Number, delta: kv.Number
) -> kv.Number:
    """Theorem A.1's first term, with the constants of Hoeffding's inequality."""
    return 2 * kv.log(kv.ratio(2 * queries, delta)) * kv.power(alpha * (1 - 2 * eta), -2)


@kv.claim(
    "black/theorem-A.1/hoeffding",
    uses=[binomial_hoeffding, "classical/union-bound/uniform", exponential_decays],
)
def the_union_bound_closes(
    queries: kv.PositiveInt,
    alpha: kv.Positive,
    eta: NoiseRate,
    delta: kv.OpenUnit,
    m: kv.PositiveInt,
    *,
    rate: kv.Number = Fraction(1, 2),
) -> kv.Statement:
    r"""Noise shrinks a correlation by $1-2\eta$. For a known $\eta$ and $Q$ queries fixed in
    advance, $m \ge 2\ln(2Q/\delta)/(\alpha(1-2\eta))^2$ examples bring the sum of Hoeffding's
    bounds, $2Q\exp(-m\alpha^2(1-2\eta)^2/2)$, down to $\delta$."""
    return kv.given(
        enough=kv.at_least(m, compute_query_sample_size(queries, alpha, eta, delta))
    ).then(kv.at_most(2 * queries * kv.exp(-rate * m * kv.power(alpha * (1 - 2 * eta), 2)), delta))


def derive_by_exponent(
    queries: kv.Number, alpha: kv.Number, eta: kv.Number, delta: kv.Number, m: kv.Number
) -> kv.Reasons:
    exponent, needed = (
        kv.ratio(m * kv.power(alpha * (1 - 2 * eta), 2), 2),
        kv.log(kv.ratio(2 * queries, delta)),
    )
    return (
        kv.chain(2 * queries * kv.exp(-exponent))
        .at_most(
            2 * queries * kv.exp(-needed),
            by=[kv.at_least(exponent, needed), exponential_decays.at(needed, exponent)],
        )
        .equals(delta)
    )


def list_sizes_near_bound(
    queries: int, alpha: Fraction, eta: Fraction, delta: Fraction
) -> list[kv.Number]:
    return [1, kv.ceil(compute_query_sample_size(queries, alpha, eta, delta))]


the_union_bound_closes.check(
    kv.Proof(derive_by_exponent),
    kv.Exhaustive(
        queries=[1, 50], alpha=[QUARTER], eta=RATES, delta=UNIT_VALUES, m=list_sizes_near_bound
    ),
    kv.FailsWith(rate=Fraction(499, 1000)),
    kv.FailsWithout("enough"),
)
