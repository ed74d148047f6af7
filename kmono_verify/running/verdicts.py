"""Computes a claim's verdict from its tallies, and says where that is not as recorded."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from importlib.resources import files
from operator import add
from pathlib import Path

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.proof import Proof
from kmono_verify.claims.tally import Link, Refutation, Tally
from kmono_verify.claims.verdicts import BY_STRENGTH, Standing, Verdict
from kmono_verify.language.printing import describe
from kmono_verify.reporting.file_names import assign_certificate_paths, assign_proof_paths
from kmono_verify.reporting.model import ClaimResult, EvidenceResult, NeighbourResult, Neighbours
from kmono_verify.running.shards import EvidenceTask, NeighbourTask, Settings, TableTask, Task

Results = Callable[[str], ClaimResult]

_PRECEDENCE = (Verdict.ERROR, Verdict.REFUTED, Verdict.UNDECIDED, *BY_STRENGTH)


def compute_verdict(
    claim: Claim,
    formula: tuple[str, str] | None,
    tallies: Mapping[Task, Tally],
    settings: Settings,
    get_result: Results,
) -> ClaimResult:
    """`tallies` has every task of the claim, in the order in which they were planned."""
    evidence = [
        _judge_evidence(claim, index, tallies, settings, get_result)
        for index in range(len(claim.evidence))
    ]
    tables = [tallies[TableTask(claim.id, index)] for index in range(len(claim.tables))]
    neighbours = [
        _judge_neighbour(neighbour.description, tallies[NeighbourTask(claim.id, index)], get_result)
        for index, neighbour in enumerate(claim.neighbours)
    ]
    result = build_unchecked_result(claim, Verdict.UNDECIDED, "no evidence is attached")
    result.formula, result.formula_text = formula or (None, None)
    result.evidence = evidence
    if evidence:
        result.verdict, result.reason = _combine_evidence(
            claim, evidence, is_cited=bool(claim.source and formula)
        )
    if claim.is_reduction:
        _weaken_to_dependencies(result, map(get_result, claim.uses))
    if claim.undecided_because and result.verdict not in (Verdict.ERROR, Verdict.REFUTED):
        result.verdict, result.reason = Verdict.UNDECIDED, claim.undecided_because
    if broken := next((each for each in neighbours if each.error), None):
        result.verdict = Verdict.ERROR
        result.reason = f"the neighbour {broken.description} broke: {broken.error}"
    if error := next((tally.error for tally in tables if tally.error), None):
        result.verdict, result.reason = Verdict.ERROR, f"a table broke: {error}"
    result.tables = [tally.table for tally in tables if tally.table]
    result.neighbours = Neighbours(
        len(neighbours), sum(each.witness is not None for each in neighbours), neighbours
    )
    _attach_files(result)
    result.assumed_theorems = _list_assumed_theorems(claim, result, get_result)
    result.surprises = _list_surprises(claim, result)
    return result


def _combine_evidence(
    claim: Claim, evidence: Sequence[EvidenceResult], *, is_cited: bool
) -> tuple[Verdict, str | None]:
    """The strongest verdict, unless any evidence is broken, refutes the claim or is vacuous."""
    verdicts = {each.verdict for each in evidence}
    if {Verdict.PROVED, Verdict.REFUTED} <= verdicts:
        witness = next(each.tally.refutation for each in evidence if each.tally.refutation)
        return (
            Verdict.ERROR,
            f"the evidence contradicts itself: it is proved, and refuted at {witness.arguments}",
        )
    is_general = is_cited or Verdict.PROVED in verdicts
    counted = [
        found
        for found, attached in zip(evidence, claim.evidence, strict=True)
        if not (attached.is_attempt and _settles_nothing(found))
        and not (is_general and _is_past_evaluation(found))
    ]
    if is_cited and not counted and any(map(_is_past_evaluation, evidence)):
        return Verdict.CITED, None
    deciding = min(counted or evidence, key=lambda each: _PRECEDENCE.index(each.verdict))
    if deciding.verdict is Verdict.PROVED and not any(each.tally.case for each in evidence):
        return (
            Verdict.UNDECIDED,
            "it may be vacuous: no case is known to meet its premises; give one with Exhaustive",
        )
    if is_cited and deciding.verdict in (Verdict.VERIFIED, Verdict.TESTED):
        return Verdict.CITED, None
    return deciding.verdict, deciding.reason


def _is_past_evaluation(found: EvidenceResult) -> bool:
    return found.verdict is Verdict.UNDECIDED and found.reason == found.tally.unevaluated


def _attach_files(result: ClaimResult) -> None:
    """The proof that gives the verdict moves to a file, and every other one is dropped."""
    for found in result.evidence:
        proof, found.tally.proof = found.tally.proof, None
        is_negation = (
            found.tally.refutation is not None and found.tally.refutation.kind == "negation"
        )
        is_deciding = found.verdict is result.verdict and (
            is_negation or found.verdict is Verdict.PROVED
        )
        if proof is not None and is_deciding and result.proof is None:
            result.proof, result.proof_text = assign_proof_paths([result.id])[result.id], proof
    if (refutation := result.refutation) is not None:
        is_negation = refutation.kind == "negation"
        result.certificate = (
            result.proof if is_negation else assign_certificate_paths([result.id])[result.id]
        )


def _list_assumed_theorems(claim: Claim, result: ClaimResult, get_result: Results) -> list[str]:
    """Every unproved claim and declared range that its proofs rest on, however indirectly."""
    tallies = [each.tally for each in result.evidence]
    assumed = {f"range of {name}" for tally in tallies for name in tally.ranges}
    cited_ids = {
        id
        for tally in tallies
        for link in (*tally.links, Link("", Verdict.PROVED, "", tally.lemmas))
        for id in link.cites
    }
    for cited in map(get_result, sorted(cited_ids.union(claim.uses if claim.is_reduction else ()))):
        assumed.update(cited.assumed_theorems)
        if cited.verdict is not Verdict.PROVED:
            assumed.add(cited.id)
    return sorted(assumed)


def build_unchecked_result(claim: Claim, verdict: Verdict, reason: str) -> ClaimResult:
    erratum = claim.recorded_erratum
    return ClaimResult(
        id=claim.id,
        text=claim.text,
        verdict=verdict,
        standing=Standing.OPEN,
        reason=reason,
        covers=list(claim.covers),
        uses=list(claim.uses),
        constants={name: describe(value) for name, value in claim.constants.items()},
        source=claim.source,
        erratum=erratum,
        repair=erratum.repair if erratum else None,
        code=_get_source_code(claim),
        module=_get_module_path(claim),
        surprises=[reason],
    )


def _get_source_code(claim: Claim) -> str:
    try:
        return textwrap.dedent(inspect.getsource(claim.statement))
    except OSError, TypeError:  # typed at a prompt, or not a plain function
        return ""


def _get_module_path(claim: Claim) -> str:
    built_in = Path(str(files("kmono_verify.properties"))).resolve()
    if claim.file.is_relative_to(built_in):
        return f"kmono_verify/properties/{claim.file.relative_to(built_in).as_posix()}"
    return claim.file.name


def _judge_evidence(
    claim: Claim, index: int, tallies: Mapping[Task, Tally], settings: Settings, get_result: Results
) -> EvidenceResult:
    evidence = claim.evidence[index]
    shards = (
        tally
        for task, tally in tallies.items()
        if isinstance(task, EvidenceTask) and task.evidence == index
    )
    total = reduce(add, shards, Tally())
    if unlisted := sorted(set(total.lemmas).difference(*(link.cites for link in total.links))):
        total.links.append(Link("the statement is defined", Verdict.PROVED, "directly", unlisted))
    total.links = [_weaken_to_citations(link, get_result) for link in total.links]
    if reason := _find_unproved_lemma(total.refutation, get_result):
        total.refutation, total.unsettled = None, reason
    verdict, reason = evidence.judge(total, settings.effort)
    return EvidenceResult(evidence.method, evidence.scope(settings.effort), verdict, reason, total)


def _find_unproved_lemma(refutation: Refutation | None, get_result: Results) -> str | None:
    for lemma in map(get_result, refutation.lemmas if refutation else ()):
        if lemma.verdict not in (Verdict.PROVED, Verdict.CITED):
            return f"the refutation needs {lemma.id}, which is {lemma.verdict}"
    return None


def _settles_nothing(found: EvidenceResult) -> bool:
    return found.verdict is Verdict.UNDECIDED or (
        found.verdict is Verdict.ERROR and found.method == Proof.method
    )


def _weaken_to_citations(link: Link, get_result: Results) -> Link:
    """A link is no stronger than what it cites, unless that is a theorem of the literature."""
    for cited in map(get_result, link.cites):
        if cited.verdict is Verdict.CITED:
            link = replace(link, trusts=[*link.trusts, f"{cited.id} ({cited.source})"])
        elif cited.verdict is Verdict.PROVED:
            link = replace(link, trusts=[*link.trusts, *cited.trusts])
        elif link.verdict.holds:
            verdict = Verdict.TESTED if cited.verdict.holds else Verdict.UNDECIDED
            link = replace(link, verdict=verdict, how=f"{link.how}; {cited.id} is {cited.verdict}")
    return replace(link, trusts=list(dict.fromkeys(link.trusts)))


def _weaken_to_dependencies(result: ClaimResult, dependencies: Iterable[ClaimResult]) -> None:
    for used in dependencies:
        if not result.verdict.holds or (used.verdict.holds and used.source):
            continue
        if used.repair in result.uses:  # the repair stands in for it
            continue
        reason = f"it is a reduction to {used.id}, which is {used.verdict}"
        if not used.verdict.holds:
            result.verdict, result.reason = Verdict.UNDECIDED, reason
        elif BY_STRENGTH.index(used.verdict) > BY_STRENGTH.index(result.verdict):
            result.verdict, result.reason = used.verdict, reason


def _judge_neighbour(description: str, tally: Tally, get_result: Results) -> NeighbourResult:
    if reason := _find_unproved_lemma(tally.refutation, get_result):
        return NeighbourResult(description, None, reason)
    witness = None if tally.refutation is None else tally.refutation.arguments
    return NeighbourResult(description, witness, tally.error)


def _list_surprises(claim: Claim, result: ClaimResult) -> list[str]:
    if result.verdict is Verdict.ERROR:
        return [f"the check broke: {result.reason}"]
    if (refutation := result.refutation) is not None:
        return [] if claim.recorded_erratum else [f"newly refuted at {refutation.arguments}"]
    surprises = [
        f"the false neighbour {each.description} survived"
        for each in result.neighbours.results
        if each.witness is None
    ]
    links = (link for each in result.evidence for link in each.tally.links)
    if claim.undecided_because:
        surprises += [
            f"the proof is broken: {x.how}" for x in links if x.verdict is Verdict.REFUTED
        ]
    elif claim.recorded_erratum:
        surprises.append("its erratum no longer reproduces")
    if result.verdict is Verdict.UNDECIDED and not claim.undecided_because:
        surprises.append(f"undecided: {result.reason}")
    return surprises
