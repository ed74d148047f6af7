"""What comes back from running a task: its value, or why it did not finish."""

from collections.abc import Sequence
from dataclasses import dataclass

from kmono_verify.claims.tally import Tally
from kmono_verify.claims.verdicts import Verdict
from kmono_verify.reporting.model import ClaimResult
from kmono_verify.running.shards import NeighbourTask, Task
lazy from kmono_verify.running.inputs import Input


@dataclass(frozen=True)
class Finished[Value]:
    value: Value
    seconds: float = 0.0
    inputs: frozenset[Input] = frozenset()  # all that the worker has read so far


@dataclass(frozen=True)
class Aborted:
    """A task that timed out or was skipped is `undecided`; one that crashed is an `error`."""

    verdict: Verdict
    reason: str

    def to_tally(self) -> Tally:
        if self.verdict is Verdict.ERROR:
            return Tally(error=self.reason)
        return Tally(unsettled=self.reason)


type Outcome[Value] = Finished[Value] | Aborted


def apply_aborted_tasks(result: ClaimResult, aborted: Sequence[tuple[Task, Aborted]]) -> None:
    """Make `result` a surprise and not a pass, whichever of its tasks are `aborted`.

    A refutation stands, as it comes from a shard that finished and its witness is rechecked.
    """
    if not aborted:
        return
    for task, outcome in aborted:
        if isinstance(task, NeighbourTask):
            result.neighbours.results[task.neighbour].error = outcome.reason
    crashes = (outcome for _, outcome in aborted if outcome.verdict is Verdict.ERROR)
    cause = next(crashes, aborted[0][1])
    if result.verdict not in (Verdict.REFUTED, Verdict.ERROR):
        result.verdict, result.reason = cause.verdict, cause.reason
        result.proof = result.proof_text = None
        result.surprises = []  # an unfinished neighbour did not survive, nor did an erratum vanish
    if not any(cause.reason in surprise for surprise in result.surprises):
        result.surprises.append(f"the check did not finish: {cause.reason}")
