"""Results in plain words, shared by every form of the report."""

from collections import Counter
from collections.abc import Iterable

from kmono_verify.claims.tables import Cell, Table
from kmono_verify.claims.tally import Link
from kmono_verify.claims.verdicts import Verdict
from kmono_verify.language.chance import POWER
from kmono_verify.reporting.model import ClaimResult, EvidenceResult, NeighbourResult

MARKS = {
    Verdict.PROVED: "∎",
    Verdict.CITED: "§",
    Verdict.VERIFIED: "✓",
    Verdict.TESTED: "~",
    Verdict.REFUTED: "✗",
    Verdict.UNDECIDED: "?",
    Verdict.ERROR: "!",
}
VERSION_CAVEAT = (
    "Items are located by their printed numbers. Another version of a paper may differ."
)


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_verdict_counts(claims: Iterable[ClaimResult]) -> str:
    counts = Counter(claim.verdict for claim in claims)
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    return format_count(counts.total(), "claim") + (f": {parts}" if parts else "")


def summarize_result(claim: ClaimResult) -> str:
    """The short text that a table shows beside the verdict."""
    if claim.verdict is Verdict.REFUTED and not claim.reason:
        if claim.erratum is None:
            return "new counterexample"
        return f"{claim.erratum.grade}; {'has a' if claim.repair else 'no'} repair"
    if claim.reason:
        grade = f"recorded {claim.erratum.grade}: " if claim.erratum and claim.is_finding else ""
        return grade + claim.reason
    if claim.verdict is Verdict.CITED:
        return claim.source or ""
    if claim.verdict is Verdict.PROVED and claim.assumed_theorems:
        return f"assuming {', '.join(claim.assumed_theorems)}"
    if links := [link for each in claim.evidence for link in each.tally.links]:
        proved = sum(link.verdict is Verdict.PROVED for link in links)
        return f"{proved} of {format_count(len(links), 'link')} proved"
    return format_count(sum(each.tally.valid for each in claim.evidence), "valid case")


def describe_evidence(evidence: EvidenceResult) -> list[str]:
    tally = evidence.tally
    if tally.links:
        case = [f"its premises hold at {tally.case}"] if tally.case else []
        return [*map(_describe_link, tally.links), *case]
    if tally.refutation is not None and tally.refutation.kind == "derivation":
        return [f"at {tally.refutation.arguments}, with {', '.join(tally.refutation.lemmas)}"]
    facts = [format_count(tally.valid, "valid case")]
    if tally.trivial:
        facts[0] += f", {tally.trivial:,} of them trivial"
    facts += [f"{count:,} discarded by {premise}" for premise, count in tally.discarded.items()]
    facts += [f"{label}: {count:,} of {tally.valid:,}" for label, count in tally.labels.items()]
    if tally.evaluations < tally.cases:
        facts.append(f"swept in {format_count(tally.evaluations, 'group')} that measure alike")
    if tally.detectable_violation is not None:
        facts.append(
            f"a violation of {tally.detectable_violation:.2g} would be caught with power {POWER}"
        )
    if tally.refutation is not None:
        facts.append(f"refuted at {tally.refutation.arguments}")
    elif (tightest := tally.tightest) is not None:
        facts.append(
            f"tightest, with slack {100 * tightest.slack:.3g}%: {tightest.relation}"
            + (f", at {tightest.arguments}" if tightest.arguments else "")
        )
    return [*facts, evidence.reason] if evidence.reason else facts


def _describe_link(link: Link) -> str:
    cites = f", citing {', '.join(link.cites)}" if link.cites else ""
    return f"{link.relation}  [{link.verdict}{cites}: {link.how}]"


def format_table_cells(table: Table) -> list[list[str]]:
    def format_cell(value: Cell) -> str:
        if isinstance(value, float):
            return f"{value:.4g}"
        return "–" if value is None else f"{value:,}" if isinstance(value, int) else value

    return [list(map(format_cell, row)) for row in table.rows]


def describe_mutant(mutant: NeighbourResult) -> str:
    if mutant.witness is None:
        return f"{mutant.description}: {mutant.error or 'SURVIVED'}"
    return f"{mutant.description}: fails{' at ' if mutant.witness else ''}{mutant.witness}"
