"""Evidence from fitting the target on awkward data sets."""

from collections.abc import Iterator

import numpy as np

from kmono_verify.claims.evidence.base import Evidence, Shard
from kmono_verify.claims.outcomes import evaluate
from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.conformance.models.data import SIZES, awkward_data, queries_for
from kmono_verify.conformance.models.fits import Case, Observation, observe
from kmono_verify.conformance.models.shrinking import Shrinker
from kmono_verify.conformance.targets import Target
from kmono_verify.language.statements import as_implication
from kmono_verify.logic.errors import UndecidableError

_SHARDS = {Effort.QUICK: 1, Effort.THOROUGH: 8, Effort.DEEP: 64}


class AwkwardData(Evidence):
    """Random data sets of each size in turn. A tenth must give a model that is not constant."""

    method = "search"
    strength = Verdict.TESTED

    def __init__(self, target: Target, *, features: range, cases: int) -> None:
        super().__init__({"case": ()})
        self._target, self._features, self._cases = target, features, cases

    def scope(self, effort: Effort) -> str:
        return (
            f"data sets of {SIZES[0][0]} to {SIZES[-1][1]} rows with ties, duplicates, outliers "
            f"and constant columns; features: {', '.join(map(str, self._features))}"
        )

    def shards(self, effort: Effort) -> int:
        return _SHARDS[effort]

    def required_cases(self, effort: Effort) -> int:
        return self._cases // 10

    def run(self, shard: Shard) -> None:
        refusals = []
        try:
            for case, seen in self._observations(np.random.default_rng(shard.seed)):
                if seen.fault is not None:
                    if shard.try_case({"case": Shrinker(self._target, case, seen).smallest()}):
                        shard.tally.unsettled = f"false once, but not on a new fit: {seen.fault}"
                    return
                _count(shard, case, seen)
                refusals.append(seen.refusal)
        except UndecidableError as reason:
            shard.tally.unsettled = str(reason)
            return
        if None not in refusals:
            shard.tally.unsettled = f"the target refused every data set ({refusals[-1]})"

    def _observations(self, rng: np.random.Generator) -> Iterator[tuple[Case, Observation]]:
        binary = True  # suits any model, until its first answer tells which kind it is
        for index in range(self._cases):
            rows = int(rng.integers(*SIZES[index % len(SIZES)], endpoint=True))
            X, y = awkward_data(rng, rows, int(rng.choice(self._features)), binary=binary)
            case = Case.of(X, y, queries_for(X))
            seen = observe(self._target, case)
            binary = seen.classifier
            yield case, seen


def _count(shard: Shard, case: Case, seen: Observation) -> None:
    shard.count({"case": case}, evaluate(lambda: as_implication(seen.statement())))
