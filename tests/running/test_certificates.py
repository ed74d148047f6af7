"""Statistical certificates: accepted whole, rejected when altered."""

from dataclasses import replace
from fractions import Fraction

import pytest

from kmono_verify import (
    MonteCarlo,
    PositiveInt,
    at_most,
    beyond_evaluation,
    check,
    claim,
    probability,
)
from kmono_verify.reporting.model import FORMAT, Certificate
from kmono_verify.running.certificates import Rejected, recheck


@claim("t/coin")
def coin_is_rare(n: PositiveInt):
    heads = probability("heads", count=lambda rng, trials: rng.binomial(trials, 1 / n))
    return at_most(heads, Fraction(1, 10))


coin_is_rare.check(MonteCarlo(n=[2], trials=500))


def certificate_of(refuted):
    found = check(refuted).refutation
    return Certificate(FORMAT, refuted.id, found.kind, found.witness)


def test_a_certificate_cannot_move_to_another_claim_or_kind():
    @claim("t/theorem")
    def theorem():
        return beyond_evaluation("it is about all learners")

    for certificate, target in [
        (certificate_of(coin_is_rare), theorem),
        (Certificate(FORMAT, "t/theorem", "point", {}), theorem),
        (Certificate(FORMAT, "t/theorem", "negation", {}), theorem),
        (Certificate(1, "t/coin", "derivation", {"n": 2}), coin_is_rare),
    ]:
        with pytest.raises(Rejected):
            recheck(certificate, target)


def test_a_statistical_certificate_reruns_its_trials():
    certificate = certificate_of(coin_is_rare)
    seen = f"seen in {certificate.witness['count']} of 500 trials"
    assert any(seen in line for line in recheck(certificate, coin_is_rare).arithmetic)


@pytest.mark.parametrize(
    "change",
    [
        {"count": 500},
        {"trials": 5},
        {"error_bound": 1e-300},
        {"arguments": {"n": 20}},
        {"seed": -1},
    ],
)
def test_an_altered_statistical_certificate_is_rejected(change):
    certificate = certificate_of(coin_is_rare)
    with pytest.raises(Rejected):
        recheck(replace(certificate, witness=certificate.witness | change), coin_is_rare)
