"""Cuts claims into tasks, and runs one. A task's result depends only on the task."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

lazy import numpy as np

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.automatic import complete
from kmono_verify.claims.evidence.base import Shard
from kmono_verify.claims.evidence.proof import Disproof, Proof
from kmono_verify.claims.formulas import Stated, StatementFormula
from kmono_verify.claims.neighbours import UnprovableWith
from kmono_verify.claims.tally import Link, Refutation, Tally
from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.reporting.model import FORMAT, Certificate
from kmono_verify.running.certificates import Rejected, TooLargeToRecheck, recheck
from kmono_verify.running.failures import explain
from kmono_verify.running.proof_cache import find_or_search


@dataclass(frozen=True)
class Settings:
    effort: Effort = Effort.QUICK
    seed: int = 0


@dataclass(frozen=True)
class EvidenceTask:
    claim: str
    evidence: int
    shard: int

    def run(self, claim: Claim, settings: Settings) -> Tally:
        run = partial(self.run_on, claim, claim, settings)
        is_derivation = isinstance(claim.evidence[self.evidence], Proof | Disproof)
        tally = (
            find_or_search((self, settings.effort), claim, claim, run) if is_derivation else run()
        )
        if (found := tally.refutation) is not None and found.kind != "negation":
            try:
                certificate = Certificate(FORMAT, claim.id, found.kind, found.witness)
                found.arithmetic = recheck(certificate, claim).arithmetic
            except TooLargeToRecheck as reason:
                message = f"the counterexample {found.arguments} is too large: {reason}"
                # An attempt that is undecided would be outvoted by evidence that passes.
                is_attempt = claim.evidence[self.evidence].is_attempt
                return Tally(error=message) if is_attempt else Tally(unsettled=message)
            except Rejected as reason:
                return Tally(error=f"the witness {found.arguments} fails its recheck: {reason}")
        return tally

    def run_on(self, claim: Claim, statement: Stated, settings: Settings) -> Tally:
        seed = _seed(settings.seed, self.claim, self.evidence, self.shard)
        shard = Shard(claim, statement, settings.effort, self.shard, seed, statement is not claim)
        claim.evidence[self.evidence].run_shard(shard)
        return shard.tally


@dataclass(frozen=True)
class NeighbourTask:
    """The claim's own shards, with their own seeds, until one refutes the neighbour."""

    claim: str
    neighbour: int

    def run(self, claim: Claim, settings: Settings) -> Tally:
        neighbour = claim.neighbours[self.neighbour]
        if isinstance(neighbour, UnprovableWith):
            return _newly_failing_link(claim, neighbour, settings)
        statement = neighbour.of(claim)
        if (disproof := neighbour.disproof) is not None:

            def search() -> Tally:
                shard = Shard(claim, statement, settings.effort, 0, 0, is_neighbour=True)
                disproof.run_shard(shard)
                return shard.tally

            found = find_or_search(self, claim, statement, search)
            return Tally(refutation=found.refutation, error=found.unsettled)
        total = Tally()
        # Every evidence gets its first shard before any gets its second, and the prover goes last.
        for task in sorted(
            _evidence_tasks(claim, settings),
            key=lambda task: (claim.evidence[task.evidence].strength is Verdict.PROVED, task.shard),
        ):
            if claim.evidence[task.evidence].strength is Verdict.UNDECIDED:
                continue  # a disproof is written for the claim's own statement
            total += task.run_on(claim, statement, settings)
            if total.refutation is not None:
                break
        return Tally(
            refutation=total.refutation,
            error=total.error,
            statistical_tests=total.statistical_tests,
        )


def _newly_failing_link(claim: Claim, neighbour: UnprovableWith, settings: Settings) -> Tally:
    def links(version: Claim) -> list[Link]:
        shard = Shard(version, version, settings.effort, 0, 0, is_neighbour=True)
        for evidence in claim.evidence:
            if evidence.strength is Verdict.PROVED:
                evidence.run(shard)
        return shard.tally.links

    changed = links(replace(claim, overrides={**claim.overrides, **neighbour.constant}))
    failed = next((link for link in changed if not link.verdict.holds), None)
    if failed is not None and all(link.verdict.holds for link in links(claim)):
        return Tally(refutation=Refutation("derivation", {}, f"the link {failed.relation}"))
    return Tally()


@dataclass(frozen=True)
class TableTask:
    claim: str
    table: int

    def run(self, claim: Claim, settings: Settings) -> Tally:
        rng = np.random.default_rng(_seed(settings.seed, self.claim, "table", self.table))
        return Tally(table=claim.tables[self.table].measure(claim, rng, settings.effort))


Task = EvidenceTask | NeighbourTask | TableTask


@dataclass(frozen=True)
class Plan:
    tasks: Sequence[Task] = ()
    attachments: Sequence[str] = ()
    formula: tuple[str, str] | None = None  # as TeX, and as plain text
    error: str | None = None


@dataclass(frozen=True)
class PlanTask:
    """Lists a claim's tasks. It is a task itself, since it runs the user's axis functions."""

    claim: str

    def run(self, claim: Claim, settings: Settings) -> Plan:
        for evidence in claim.evidence:
            evidence.scope(settings.effort)  # the parent process calls this with no timeout
        neighbours = (NeighbourTask(claim.id, index) for index in range(len(claim.neighbours)))
        tables = (TableTask(claim.id, index) for index in range(len(claim.tables)))
        tasks: list[Task] = [*_evidence_tasks(claim, settings), *neighbours, *tables]
        formula = claim.trace()
        if not isinstance(formula, StatementFormula) or formula.is_constant:
            return Plan(tasks, summarize_attachments(claim))
        return Plan(
            tasks, summarize_attachments(claim), (formula.format_tex(), formula.format_text())
        )


def summarize_attachments(claim: Claim) -> list[str]:
    """What the indices in the tasks refer to. A worker and its parent must agree on it."""
    attachments = (*complete(claim).evidence, *claim.neighbours, *claim.tables)
    return [type(attachment).__name__ for attachment in attachments]


def describe_task(task: Task | PlanTask) -> str:
    match task:
        case EvidenceTask():
            return f"shard {task.shard + 1} of evidence {task.evidence + 1}"
        case NeighbourTask():
            return f"false neighbour {task.neighbour + 1}"
        case TableTask():
            return f"table {task.table + 1}"
        case PlanTask():
            return "listing the values of its axes"


def _evidence_tasks(claim: Claim, settings: Settings) -> Iterator[EvidenceTask]:
    for index, evidence in enumerate(claim.evidence):
        for shard in range(evidence.shards(settings.effort)):
            yield EvidenceTask(claim.id, index, shard)


def _seed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:6])


def run_task(task: Task | PlanTask, claim: Claim, settings: Settings) -> Tally | Plan:
    try:
        return task.run(complete(claim), settings)
    except (Exception, SystemExit) as error:
        return (Plan if isinstance(task, PlanTask) else Tally)(error=explain(error))
