"""Theorem 2 of Eskenazis and Ivanisvili is proved, and its two false variants are refuted."""

import pytest
from kmono_verify.properties.eskenazis_ivanisvili.s1_results import theorem_2_mutants as mutants
from kmono_verify.properties.eskenazis_ivanisvili.s1_results.theorem_2 import (
    logarithmic_sample_suffices,
)
from kmono_verify.properties.eskenazis_ivanisvili.s1_results.theorem_2_proof import (
    thresholding_succeeds,
)

import kmono_verify as kv

pytestmark = pytest.mark.slow


def test_theorem_assumes_no_theorem():
    result = kv.check(logarithmic_sample_suffices)
    assert result.verdict == "proved"
    assert not result.assumed_theorems


@pytest.mark.parametrize(
    ("claim", "constant", "derivation"),
    [
        (
            thresholding_succeeds,
            {"threshold": mutants.keep_every_estimate},
            mutants.refute_zero_threshold,
        ),
        (
            logarithmic_sample_suffices,
            {"sample_bound": mutants.drop_other_factors},
            mutants.refute_constant_sample_size,
        ),
    ],
    ids=["threshold 0", "constant sample size"],
)
def test_false_variant_is_refuted(claim, constant, derivation):
    variant = claim.variant("false", "A false variant.", **constant)
    assert kv.check(variant.check(kv.Disproof(derivation))).verdict == "refuted"
