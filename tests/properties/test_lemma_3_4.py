from fractions import Fraction

import numpy as np
import pytest
from kmono_verify.properties.black.s3_lower_bound import lemma_3_4_laws as laws
from kmono_verify.properties.black.s3_lower_bound import lemma_3_4_proof as lemma
from kmono_verify.properties.classical.distributions import chance_at_least, expectation, variance

from kmono_verify import Effort, Proof, claim, families, given
from kmono_verify.claims.evidence.base import Shard
from kmono_verify.objects import Function, alternation
from kmono_verify.reference.talagrand import Parameters


def assert_mean_fits(sample, law):
    error = (float(variance(law)) / len(sample)) ** 0.5
    assert abs(np.mean(sample) - float(expectation(law))) < 5 * error


def test_the_alternating_part_is_a_longest_one():
    for values in np.ndindex(*[2] * 6):
        part = laws.find_alternating_subchain(values, range(6), 0)
        assert len(part) == alternation.literal(Function(values, side=6))


def test_the_law_along_a_chain_fits_explicit_draws():
    p = laws.build_uniform_shape(8, 2, 2, 2, (3, 6, 9), 2)
    chain = [(1 << level) - 1 for level in range(3, 9)]
    tables = (families.talagrand_no(p, seed=seed).table.tolist() for seed in range(2000))
    lengths = [len(laws.find_alternating_subchain(table, chain, 0)) for table in tables]
    assert_mean_fits(lengths, laws.compute_alternation_law(p))


@pytest.mark.parametrize("p", [Parameters.printed(144, k=1, r=2), Parameters.printed(64, k=2, r=2)])
def test_poisson_arrivals_fit_the_exact_law(p):
    sample = laws.sample_alternations(p, 0, np.random.default_rng(0), 2000)
    assert_mean_fits(sample, laws.compute_alternation_law(p))


@pytest.mark.parametrize(
    ("odds", "distance_factor", "follows"), [(92, 1, True), (91, 1, False), (92, 3, False)]
)
def test_the_derivation_gives_no_more_than_the_lemma(odds, distance_factor, follows):
    @claim("test/lemma", uses=lemma.STEPS)
    def stated(p: Parameters):
        """Lemma 3.4 with other constants."""
        far = lemma.compute_distance_bound(p) * distance_factor
        return given(**lemma.state_standing_assumptions(p)).then(
            lambda: chance_at_least(laws.compute_distance_law(p), far) >= Fraction(1, odds)
        )

    shard = Shard(stated, stated, Effort.QUICK, 0, 0)
    Proof(lemma.derive_distance_bound).run(shard)
    assert all(link.verdict.holds for link in shard.tally.links) == follows
