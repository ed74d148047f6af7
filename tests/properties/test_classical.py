"""A user's proof cites the classical library, and then assumes no theorem."""

from collections.abc import Callable, Set

import pytest
from kmono_verify.properties.classical.inequalities import cauchy_schwarz
from kmono_verify.properties.classical.sample_means import sample_mean_is_rarely_high

import kmono_verify as kv

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("rate", "is_proved"), [(2, True), (3, False)])
def test_hoeffding_bounds_a_fair_coin(rate, is_proved):
    bits = frozenset({0, 1})

    @kv.claim("draft/coin", uses=[sample_mean_is_rarely_high])
    def heads_are_rarely_frequent(N: kv.PositiveInt, t: kv.Positive):
        def is_far(tosses):
            frequency = kv.mean_over(kv.IntegerInterval(0, N - 1), lambda j: tosses[j])
            return frequency - kv.mean_over(bits, lambda bit: bit) >= t

        tail = kv.probability_over(kv.CartesianPower(bits, N), is_far)
        return tail <= kv.exp(-rate * N * t * t)

    result = kv.check(
        heads_are_rarely_frequent.check(
            kv.Proof(lambda N, t: sample_mean_is_rarely_high.at(bits, lambda bit: bit, 0, 1, N, t)),
            kv.Exhaustive(N=[1, 2], t=[kv.ratio(1, 2)]),
        )
    )
    assert result.verdict == ("proved" if is_proved else "refuted")
    assert not result.assumed_theorems


def test_cauchy_schwarz_bounds_an_inner_product_of_unit_vectors():
    @kv.claim("draft/unit-vectors", uses=[cauchy_schwarz])
    def inner_product_is_small[X](
        space: Set[X], f: Callable[[X], kv.Number], g: Callable[[X], kv.Number]
    ):
        return kv.given(
            first=kv.sum_over(space, lambda x: f(x) ** 2) <= 1,
            second=kv.sum_over(space, lambda x: g(x) ** 2) <= 1,
        ).then(kv.sum_over(space, lambda x: f(x) * g(x)) <= 1)

    result = kv.check(
        inner_product_is_small.check(kv.Proof(lambda space, f, g: cauchy_schwarz.at(space, f, g)))
    )
    assert result.verdict == "proved"
    assert not result.assumed_theorems
