"""Evidence from repeated trials, judged by an exact binomial test."""

from itertools import islice
from typing import Any

from kmono_verify.claims.evidence.axes import (
    ByEffort,
    combinations,
)
from kmono_verify.claims.evidence.base import Evidence, Shard
from kmono_verify.claims.interpreter import Arguments
from kmono_verify.claims.outcomes import Sampler
from kmono_verify.claims.tally import Refutation
from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.language.chance import TEST_FALSE_ALARM, BinomialTest
from kmono_verify.language.printing import describe_arguments

_GROWTH = {Effort.QUICK: 1, Effort.THOROUGH: 8, Effort.DEEP: 64}


def sampler(seed: int, trials: int) -> Sampler:
    import numpy as np

    rng = np.random.default_rng(seed)
    return lambda bound: bound.sample(rng, trials)


class MonteCarlo(Evidence):
    """Sample each `probability` of the statement, at every combination of the axes.

    A plain number of `trials` is for the quick effort, and grows eightfold with each greater one.
    """

    method = "Monte Carlo"
    strength = Verdict.TESTED

    def __init__(self, *, trials: int | ByEffort = 1000, **axes: Any) -> None:
        super().__init__(axes)
        self._trials = trials

    def _trials_at(self, effort: Effort) -> int:
        if isinstance(self._trials, ByEffort):
            return int(self._trials.choices[effort])
        return self._trials * _GROWTH[effort]

    def scope(self, effort: Effort) -> str:
        return f"{super().scope(effort)}; {self._trials_at(effort):,} trials each"

    def shards(self, effort: Effort) -> int:
        return sum(1 for _ in combinations(self.axes(effort), {}))

    def run(self, shard: Shard) -> None:
        arguments = next(islice(combinations(self.axes(shard.effort), {}), shard.index, None))
        record_trials(
            shard, arguments, shard.seed, sampler(shard.seed, self._trials_at(shard.effort))
        )


def record_trials(
    shard: Shard, arguments: Arguments, seed: int, seeded: Sampler, **marks: bool
) -> None:
    """Sample one case and add it to the tally. `marks` go into its certificate."""
    tally = shard.tally
    shard.claim.require_allowed(arguments)
    outcome = shard.evaluate(arguments, seeded)
    tests = [test for test in outcome.passed if isinstance(test, BinomialTest)]
    gaps = [gap for test in tests if (gap := test.detectable()) is not None]
    if tests and not gaps:  # no count could have been rejected
        outcome.trivial = True
    shard.count(arguments, outcome)
    tally.statistical_tests += len(tests) + isinstance(outcome.failed, BinomialTest)
    if gaps:
        tally.detectable_violation = max(*gaps, tally.detectable_violation or 0)
    if isinstance(outcome.failed, BinomialTest):
        witness = {
            "arguments": shard.witness(arguments),
            "seed": seed,
            "trials": outcome.failed.trials,
            "count": outcome.failed.count,
            "error_bound": float(TEST_FALSE_ALARM),
            **marks,
        }
        tally.refutation = Refutation("statistical", witness, describe_arguments(arguments))
    elif outcome.failed is not None:
        shard.refute(arguments)
