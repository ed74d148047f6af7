"""What changed between two reports, and which of the changes are regressions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from kmono_verify.claims.verdicts import BY_STRENGTH, Standing, Verdict
from kmono_verify.reporting.model import ClaimResult, EvidenceResult, Report

_BEST_FIRST = (*BY_STRENGTH, Verdict.UNDECIDED, Verdict.ERROR)


@dataclass(frozen=True)
class Change:
    kind: Literal["verdict", "coverage", "range"]
    id: str
    text: str
    is_regression: bool


def find_changes(old: Report, new: Report) -> Iterator[Change]:
    before, after = ({claim.id: claim for claim in report.claims} for report in (old, new))
    for id, previous in before.items():
        if id in after:
            yield from _find_verdict_changes(previous, after[id])
            yield from _find_coverage_changes(previous, after[id])
        else:
            yield Change("coverage", id, f"was {previous.verdict}, and is gone", True)
    for id, claim in after.items():
        if id not in before:
            yield Change("coverage", id, f"is new, and {claim.verdict}", bool(claim.surprises))
    for problem in new.problems:
        if problem not in old.problems:
            yield Change("coverage", "the run", problem, True)


def _find_verdict_changes(old: ClaimResult, new: ClaimResult) -> Iterator[Change]:
    if old.verdict != new.verdict:
        yield Change("verdict", old.id, f"{old.verdict} → {new.verdict}", _is_worse(old, new))
    elif new.surprises and not old.surprises:
        yield Change("verdict", old.id, "; ".join(new.surprises), True)
    if old.standing != new.standing:
        is_weaker = list(Standing).index(new.standing) < list(Standing).index(old.standing)
        yield Change("verdict", old.id, f"standing {old.standing} → {new.standing}", is_weaker)


def _is_worse(old: ClaimResult, new: ClaimResult) -> bool:
    if new.verdict is Verdict.REFUTED:
        return old.verdict.holds or bool(new.surprises)
    if old.verdict is Verdict.REFUTED:
        return not new.verdict.holds or bool(new.surprises)
    return _BEST_FIRST.index(new.verdict) > _BEST_FIRST.index(old.verdict)


def _find_coverage_changes(old: ClaimResult, new: ClaimResult) -> Iterator[Change]:
    for item in old.covers:
        if item not in new.covers:
            yield Change("coverage", old.id, f"no longer covers {item}", True)
    if new.neighbours.tried < old.neighbours.tried:
        counts = f"{old.neighbours.tried} → {new.neighbours.tried}"
        yield Change("coverage", old.id, f"false neighbours {counts}", True)
    for method in dict.fromkeys(each.method for each in old.evidence):
        previous, current = (
            [e for e in claim.evidence if e.method == method] for claim in (old, new)
        )
        # Pair equal scopes first, so that adding or reordering evidence is not read as a loss.
        for evidence in [*previous]:
            if same := next((each for each in current if each.scope == evidence.scope), None):
                previous.remove(evidence)
                current.remove(same)
                yield from _find_range_changes(old.id, evidence, same)
        for evidence, successor in zip_longest(previous, current[: len(previous)]):
            if successor is None:
                yield Change("coverage", old.id, f"lost {method}: {evidence.scope}", True)
            else:
                yield from _find_range_changes(old.id, evidence, successor)


def _find_range_changes(id: str, old: EvidenceResult, new: EvidenceResult) -> Iterator[Change]:
    previous, current = old.tally, new.tally
    reduction = None
    if old.verdict is new.verdict is Verdict.VERIFIED and current.valid < previous.valid:
        reduction = f"{previous.valid:,} → {current.valid:,} valid cases"
    elif old.verdict is new.verdict is Verdict.TESTED:
        gaps = previous.detectable_violation or 0, current.detectable_violation or 0
        if (
            2 * current.cases <= previous.cases > 0
        ):  # a search's count varies somewhat with the seed
            reduction = f"{previous.cases:,} → {current.cases:,} cases"
        elif gaps[1] > 1.01 * gaps[0] > 0:
            reduction = f"detectable violation {gaps[0]:.2g} → {gaps[1]:.2g}"
    scopes = [f"“{old.scope}” → “{new.scope}”"] if old.scope != new.scope else []
    if reduction or scopes:
        text = "; ".join([*filter(None, [reduction]), *scopes])
        yield Change("range", id, f"{old.method}: {text}", reduction is not None)
