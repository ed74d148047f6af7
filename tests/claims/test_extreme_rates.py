"""Statistical tests end, and give no wrong verdict, at allowed rates near 0 or 1."""

from fractions import Fraction

import pytest
from flint import arb

from kmono_verify import (
    MonteCarlo,
    Sequential,
    at_least,
    at_most,
    check,
    claim,
    exp,
    log,
    power,
    probability,
    ratio,
)
from kmono_verify.claims import sequential
from kmono_verify.language.chance import BinomialTest

TINY_RATES = {
    "exp(-100)": exp(-100),
    "below float64": exp(-1000),
    "fraction": Fraction(1, 2**2000),
    "cancellation": 1 - power(1 - ratio(1, 2**200), 10**6),
    "beyond the precision": 1 - (1 - exp(-(10**6))),
}
EVIDENCE = pytest.mark.parametrize("evidence", [MonteCarlo, Sequential])
RATES = pytest.mark.parametrize("rate", TINY_RATES.values(), ids=TINY_RATES)


def check_bound(relation, true_rate, bound, evidence):
    def statement():
        return relation(probability("heads", lambda rng: rng.random() < true_rate), bound)

    return check(claim("demo/coin")(statement).check(evidence()))


@pytest.fixture
def low_trial_limit(monkeypatch):
    monkeypatch.setattr(sequential, "MAX_TRIALS", 1000)


@EVIDENCE
@RATES
def test_a_fair_coin_refutes_a_tiny_allowed_rate(rate, evidence):
    assert check_bound(at_most, 0.5, rate, evidence).verdict == "refuted"
    assert check_bound(at_least, 0.5, 1 - rate, evidence).verdict == "refuted"


@EVIDENCE
def test_a_fair_coin_refutes_a_power_near_1(evidence):
    bound = power(1 - ratio(1, 2**200), 10**6)
    assert check_bound(at_least, 0.5, bound, evidence).verdict == "refuted"


@pytest.mark.parametrize("name", [*TINY_RATES][:-1])
def test_a_fair_coin_passes_an_allowed_rate_near_1(name):
    assert check_bound(at_most, 0.5, 1 - TINY_RATES[name], Sequential).verdict == "tested"
    assert check_bound(at_least, 0.5, TINY_RATES[name], Sequential).verdict == "tested"


@pytest.mark.usefixtures("low_trial_limit")
@pytest.mark.parametrize(
    ("true_rate", "bound"), [(0, exp(-100)), (0, exp(-1000)), (1, 1 - exp(-100))]
)
def test_reaching_the_trial_limit_is_undecided(true_rate, bound):
    result = check_bound(at_most, true_rate, bound, Sequential)
    assert result.verdict == "undecided"
    assert "1,000 trials" in result.reason


@EVIDENCE
def test_a_rate_that_is_zero_only_by_identity(evidence):
    assert check_bound(at_most, 0, log(3) - log(3), evidence).verdict == "tested"
    assert check_bound(at_most, 0.5, log(3) - log(3), evidence).verdict == "refuted"


@pytest.mark.parametrize(
    ("evidence", "test_type"), [(MonteCarlo, BinomialTest), (Sequential, sequential.SequentialTest)]
)
def test_a_p_value_that_is_not_finite_is_undecided(evidence, test_type, monkeypatch):
    monkeypatch.setattr(test_type, "p_value", lambda _: arb.nan())
    result = check_bound(at_most, 0, Fraction(1, 2), evidence)
    assert result.verdict == "undecided"
    assert "not finite" in result.reason
