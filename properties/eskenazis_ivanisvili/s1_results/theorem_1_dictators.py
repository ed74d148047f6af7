"""How well any learner can do on the signed dictators ±x_i, which are bounded and linear.

A hypothesis is given by its coefficients on x_1, ..., x_n: any other coefficient adds the same
amount to its error on every dictator.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import kmono_verify as kv

from ...classical.cube import distance_to_polynomial
from ...common import HALF

Coefficients = tuple[Fraction, ...]
Dictator = tuple[int, int]  # a coordinate and a sign


def list_signed_dictators(n: int) -> list[Dictator]:
    return list(product(range(n), (1, -1)))


def compute_dictator_error(h: Coefficients, dictator: Dictator) -> Fraction:
    i, sign = dictator
    return sum(((c - sign * (j == i)) ** 2 for j, c in enumerate(h)), Fraction(0))


def average_dictators(n: int, dictators: Sequence[Dictator]) -> Coefficients:
    return tuple(
        Fraction(sum(sign for i, sign in dictators if i == j), len(dictators)) for j in range(n)
    )


@kv.claim("ei/theorem-1/counting/bessel", uses=[distance_to_polynomial])
def close_orthonormal_functions_are_few(
    m: kv.PositiveInt,
    c: Fraction,
    weight: kv.NonNegative,
    eps: kv.OpenUnit,
    *,
    bound: kv.Number = 1,
) -> kv.Statement:
    r"""Let $h$ have squared norm $W$ and error below $\varepsilon$ on $m$ signed dictators, and let
    $c$ be its least correlation with one of them, so that $W - 2c + 1 < \varepsilon$. Then
    $c > 0$, so no two of them are opposite. They are thus orthonormal, and $mc^2 \le W$ gives
    $m(1-\varepsilon) < 1$."""
    return kv.given(
        close=kv.less_than(weight - 2 * c + 1, eps), bessel=kv.at_most(m * c * c, weight)
    ).then([kv.less_than(0, c), kv.less_than(m * (1 - eps), bound)])


close_orthonormal_functions_are_few.check(
    kv.Proof(),
    kv.Exhaustive(
        m=[1, 2, 19],
        c=lambda m: [Fraction(1, m)],
        weight=lambda c: [c],
        eps=lambda c: [1 - c * Fraction(999, 1000)],
    ),
    kv.FailsWith(bound=Fraction(99, 100)),
)


@kv.measurement
def count_close_dictators(h: Coefficients, eps: Fraction) -> kv.Natural:
    return sum(compute_dictator_error(h, each) < eps for each in list_signed_dictators(len(h)))


def compute_max_close_count(eps: kv.Number) -> kv.Number:
    """The largest whole number below 1/(1 - eps)."""
    return kv.ceil(kv.ratio(1, 1 - eps)) - 1


@kv.claim("ei/theorem-1/counting", uses=[close_orthonormal_functions_are_few])
def one_hypothesis_serves_few(h: Coefficients, eps: kv.OpenUnit, *, fewer: int = 0) -> kv.Statement:
    r"""One hypothesis has error below $\varepsilon$ on fewer than $1/(1-\varepsilon)$ of the
    functions $\pm x_i$: on one at $\varepsilon = 1/2$, and on 19 at $\varepsilon = 0.95$."""
    return kv.at_most(count_close_dictators(h, eps), compute_max_close_count(eps) - fewer)


ACCURACIES = [HALF, Fraction(51, 100), Fraction(2, 3), Fraction(19, 20)]
ENTRIES = [Fraction(-1), -HALF, Fraction(0), Fraction(1, 3), HALF]

one_hypothesis_serves_few.check(
    kv.Exhaustive(
        h=kv.by_effort(list(product(ENTRIES, repeat=2)), list(product(ENTRIES, repeat=4))),
        eps=ACCURACIES,
    ),
    kv.Exhaustive(h=[(Fraction(1, m),) * m for m in (3, 19, 20)], eps=[Fraction(19, 20)]),
    kv.FailsWith(fewer=1),
)


@cache
def count_best_matches(n: int, consistent: tuple[Dictator, ...], eps: Fraction) -> int:
    """The mean of some dictators has the least worst error on them, so only means are tried."""
    means = (
        average_dictators(n, chosen)
        for size in range(1, len(consistent) + 1)
        for chosen in combinations(consistent, size)
    )
    return max(sum(compute_dictator_error(h, each) < eps for each in consistent) for h in means)


@kv.measurement
def compute_best_success(n: int, samples: int, eps: Fraction) -> kv.Probability:
    """The best learner's chance of error below eps on a uniformly random signed dictator.

    A randomised learner averages deterministic ones, and so does no better.
    """
    successes = 0
    for columns in product(product((1, -1), repeat=samples), repeat=n):
        by_labels = defaultdict(list)
        for i, sign in list_signed_dictators(n):
            by_labels[tuple(sign * x for x in columns[i])].append((i, sign))
        successes += sum(count_best_matches(n, tuple(each), eps) for each in by_labels.values())
    return Fraction(successes, 2 * n * 2 ** (n * samples))


def compute_counting_bound(n: kv.Number, samples: kv.Number, eps: kv.Number) -> kv.Number:
    return kv.ratio(compute_max_close_count(eps) * kv.power(2, samples), 2 * n)


@kv.claim("ei/theorem-1/counting/success", uses=[one_hypothesis_serves_few])
def few_labels_serve_few_targets(
    n: kv.PositiveInt, samples: kv.Natural, eps: kv.OpenUnit, *, factor: kv.Number = 1
) -> kv.Statement:
    r"""$N$ points can be labelled by signs in $2^N$ ways, and each way gets one hypothesis. If one
    hypothesis serves at most $m$ signed dictators, then no learner succeeds on a random one with
    probability above $m2^N/(2n)$."""
    bound = factor * compute_counting_bound(n, samples, eps)
    return kv.given().then(
        lambda: kv.at_most(compute_best_success(n, samples, eps), bound), trivial=bound >= 1
    )


few_labels_serve_few_targets.check(
    kv.Exhaustive(n=kv.by_effort(range(1, 4), range(1, 6)), samples=range(3), eps=ACCURACIES),
    kv.FailsWith(factor=Fraction(99, 100)),
)


@kv.claim("ei/theorem-1/counting/witness", uses=[few_labels_serve_few_targets])
def degree_one_bound_is_too_small(*, N: int = 18) -> kv.Statement:
    r"""At $d = 1$, $n = 5{,}600{,}000$, $\varepsilon = 0.95$ and $\delta = 1/2$, (3) with
    $\log d = 0$ allows $N = 18$, and the bound $m2^N/(2n)$ on any learner's success is below
    $1 - \delta$."""
    n, eps, delta = 5_600_000, Fraction(19, 20), HALF
    return [
        kv.at_least(N, kv.ratio(kv.log(kv.ratio(n, delta)), eps**2)),
        kv.less_than(compute_counting_bound(n, N, eps), 1 - delta),
    ]


degree_one_bound_is_too_small.check(kv.Exhaustive(), kv.FailsWith(N=17), kv.FailsWith(N=19))
