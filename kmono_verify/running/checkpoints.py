"""Finished shards on disk, a line each, so that an interrupted run can be resumed.

Each run appends a header and then its records. A record lists the inputs that no earlier record of
that run has, so it is valid while its own inputs and those of the records before it are unchanged.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from kmono_verify.claims.tally import Tally
from kmono_verify.errors import InputError
from kmono_verify.reporting.model import FORMAT
from kmono_verify.running.collection import ClaimRegistry
from kmono_verify.running.inputs import Input
from kmono_verify.running.outcomes import Aborted, Finished, Outcome
from kmono_verify.running.shards import PlanTask, Settings, Task
from kmono_verify.running.sources import (
    bundle_sources,
    compute_digest,
    compute_installation_digest,
)


@dataclass
class _Record:
    task: str
    tally: Tally
    seconds: float
    new_inputs: list[Input]


_RECORD = TypeAdapter(_Record)


class Checkpoint:
    """Runs that differ in their header have different files, so neither overwrites the other."""

    def __init__(
        self,
        output_directory: Path,
        registry: ClaimRegistry,
        ids: Sequence[str],
        settings: Settings,
    ) -> None:
        self._header = {
            "format": FORMAT,
            "claims": compute_digest(ids),
            "code": compute_digest([compute_installation_digest(), *bundle_sources(registry)]),
            "effort": str(settings.effort),
            "seed": settings.seed,
        }
        self._header_line = json.dumps(self._header).encode()
        self.file = output_directory / f"checkpoint-{compute_digest(self._header.items())}.jsonl"
        self._changed_inputs: frozenset[Input] = frozenset()
        self._has_unfinished_tasks = False
        self._tallies: dict[str, Tally] = {}
        self._written_inputs: set[Input] | None = None  # None until this run writes its header

    def restore(
        self, find_changed: Callable[[frozenset[Input]], frozenset[Input]], timeout: float
    ) -> None:
        """Load the shards that took at most `timeout` seconds, and whose inputs are unchanged."""
        if not self.file.exists():
            self._reject_other_checkpoints()
            return
        runs = list(map(_parse_records, self.file.read_bytes().split(self._header_line)))
        inputs = frozenset(each for run in runs for record in run for each in record.new_inputs)
        self._changed_inputs = find_changed(inputs) if inputs else inputs
        for run in runs:
            for record in run:
                if not self._changed_inputs.isdisjoint(record.new_inputs):
                    break
                if record.seconds <= timeout:
                    self._tallies[record.task] = record.tally

    def describe_restored(self) -> str:
        message = f"Resuming with {len(self._tallies):,} finished shards."
        if causes := sorted({each.name for each in self._changed_inputs}):
            message += f" Others run again, as they depend on: {', '.join(causes[:5])}."
        return message

    def _reject_other_checkpoints(self) -> None:
        others = self.file.parent.glob("checkpoint-*.jsonl")
        if (latest := max(others, key=lambda file: file.stat().st_mtime, default=None)) is None:
            return
        try:
            header = dict(json.loads(latest.read_bytes().lstrip().partition(b"\n")[0]))
        except ValueError, TypeError:
            header = {}
        keys = ", ".join(key for key, value in self._header.items() if header.get(key) != value)
        raise InputError(
            f"{latest} is from a run that differs in its {keys}; "
            "repeat that run, or leave out --resume"
        )

    def get_tally(self, task: Task) -> Tally | None:
        return self._tallies.get(repr(task))

    def record_outcome(self, task: Task | PlanTask, outcome: Outcome[Any]) -> None:
        """A timeout or an error is not stored, so that a resumed run retries the task."""
        if isinstance(outcome, Aborted) or outcome.value.error is not None:
            self._has_unfinished_tasks = True
        elif isinstance(outcome.value, Tally):
            self._append_record(task, outcome)

    def _append_record(self, task: Task | PlanTask, outcome: Finished[Tally]) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self.file.open("ab") as stream:
            if self._written_inputs is None:
                self._written_inputs = set()
                stream.write(b"\n" + self._header_line)
            new_inputs = sorted(outcome.inputs - self._written_inputs)
            record = _Record(repr(task), outcome.value, outcome.seconds, new_inputs)
            stream.write(b"\n" + _RECORD.dump_json(record))
            self._written_inputs.update(new_inputs)

    def delete_if_complete(self) -> None:
        """Keep the file if a task did not finish, so that --resume retries that task only."""
        if not self._has_unfinished_tasks:
            self.file.unlink(missing_ok=True)


def _parse_records(lines: bytes) -> list[_Record]:
    """The records before the first line that is truncated, as later ones depend on its inputs."""
    records = []
    with suppress(ValueError):
        for line in lines.strip().splitlines():
            records.append(_RECORD.validate_json(line))
    return records
