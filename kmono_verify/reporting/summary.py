"""What a run found, in sentences computed from its results."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from kmono_verify.claims.papers import item_of
from kmono_verify.claims.verdicts import Standing, Verdict
from kmono_verify.reporting.model import ClaimResult, PaperSummary, Report
from kmono_verify.reporting.phrases import format_count

GRADES = ("new", "error", "gap", "remark")  # the most serious first

_NUMBERED = re.compile(r"([a-z]+)-([A-Z]?[\d.]*\d)")
_STRENGTHS = {
    Verdict.PROVED: "proved for all parameters",
    Verdict.CITED: "cited from the literature",
    Verdict.VERIFIED: "verified on a finite range",
    Verdict.TESTED: "only tested",
}
# The outcomes of a main result, the worst first, each in the singular and the plural.
_OUTCOME_PHRASES = {
    "lost": ("is false, with no repair that stands", "are false, with no repair that stands"),
    "pending": (
        "is false, and its repair is not settled",
        "are false, and their repairs are not settled",
    ),
    "broken": ("rests on a false step", "rest on a false step"),
    "error": ("has a check that broke", "have checks that broke"),
    "corrected": (
        "is false as stated, and holds once corrected",
        "are false as stated, and hold once corrected",
    ),
    "remark": ("fails only in a degenerate case", "fail only in degenerate cases"),
    "recorded": (
        "has a recorded fault, whose proof is not checked yet",
        "have recorded faults, whose proofs are not checked yet",
    ),
    "repaired": (
        "holds as stated, with repairs to its proof",
        "hold as stated, with repairs to their proofs",
    ),
    "sound": ("holds as stated", "hold as stated"),
    "open": ("rests on something unsettled", "rest on something unsettled"),
    "undecided": ("is undecided", "are undecided"),
}


@dataclass(frozen=True)
class Summary:
    paper: PaperSummary | None  # None for the claims that belong to no paper
    claims: list[ClaimResult]
    headline: str
    findings: dict[str, str]  # sentences, by their topic


def summarize_report(report: Report) -> list[Summary]:
    """One summary for each paper, and then one for the claims of no paper, if there are any."""
    papers = {paper.prefix: paper for paper in report.papers}
    claims: dict[str | None, list[ClaimResult]] = defaultdict(list)
    for claim in report.claims:
        prefix = claim.id.split("/")[0]
        claims[prefix if prefix in papers else None].append(claim)
    found = [_summarize_paper(paper, claims[prefix]) for prefix, paper in papers.items()]
    return [*found, _summarize_paper(None, claims[None])] if claims[None] else found


def get_display_name(id: str) -> str:
    """
    >>> tuple(map(get_display_name, ["black/lemma-3.3/repaired", "ei/eq-2", "classical/hall"]))
    ('Lemma 3.3 / repaired', 'Equation (2)', 'classical/hall')
    """
    _, *parts = id.split("/")
    if not parts or not (numbered := _NUMBERED.fullmatch(parts[0])):
        return id
    kind, number = numbered.groups()
    item = f"Equation ({number})" if kind == "eq" else f"{kind.capitalize()} {number}"
    return " / ".join([item, *parts[1:]])


def get_grade(claim: ClaimResult) -> str:
    """Of a finding. One that no erratum records is "new"."""
    return claim.erratum.grade if claim.erratum else "new"


def group_by_fault(claims: Iterable[ClaimResult]) -> list[list[ClaimResult]]:
    """The findings, grouped by the fault that they share. The claim that counts it is first."""
    findings = {claim.id: claim for claim in claims if claim.is_finding}

    def get_main_id(claim: ClaimResult) -> str | None:
        return claim.erratum.same_fault_as if claim.erratum else None

    groups: dict[tuple[str, str], list[ClaimResult]] = defaultdict(list)
    for claim in findings.values():
        main = findings.get(get_main_id(claim) or "", claim)
        fault = main.erratum.fault if main.erratum else main.id
        groups[main.id.split("/")[0], get_grade(main) + fault].append(claim)
    return [
        sorted(group, key=lambda each: (get_main_id(each) is not None, each.id.count("/")))
        for group in groups.values()
    ]


def _summarize_paper(paper: PaperSummary | None, claims: list[ClaimResult]) -> Summary:
    main_ids = paper.main_results if paper else []
    main = [_apply_repair(claim, claims) for claim in claims if claim.id in main_ids]
    findings = {
        "Main results": _describe_main_results(main),
        "What fails": _describe_failures(claims),
        "Evidence": _describe_evidence(main, claims),
        "Not settled": _describe_unsettled(paper, claims),
    }
    return Summary(
        paper,
        claims,
        _format_fault_counts(claims) + _format_headline(main, len(main_ids))
        if main
        else _format_plain_headline(claims, bool(main_ids)),
        {topic: text for topic, sentences in findings.items() if (text := " ".join(sentences))},
    )


def _apply_repair(claim: ClaimResult, claims: list[ClaimResult]) -> ClaimResult:
    """A false result survives if its repair stands, whatever its printed proof leaves open."""
    repair = next((each for each in claims if each.id == claim.repair), None)
    if (
        claim.standing is Standing.OPEN
        and repair
        and repair.verdict.holds
        and _is_sound_or_repaired(repair)
    ):
        return replace(claim, standing=Standing.REPAIRED)
    return claim


def _join_with_and(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]


def _format_names(ids: Sequence[str]) -> str:
    names = list(map(get_display_name, ids))
    return _join_with_and(names if len(names) <= 9 else [*names[:8], f"{len(names) - 8} more"])


def _format_sentence(claims: Sequence[ClaimResult], singular: str, plural: str) -> str:
    names = _format_names([claim.id for claim in claims])
    return f"{names} {singular if len(claims) == 1 else plural}."


def _is_sound_or_repaired(claim: ClaimResult) -> bool:
    return claim.standing in (Standing.SOUND, Standing.REPAIRED)


def _get_outcome(claim: ClaimResult) -> str:
    if claim.verdict is not Verdict.REFUTED:
        if claim.is_finding:
            return "recorded"
        return claim.standing if claim.verdict.holds else claim.verdict
    if not _is_sound_or_repaired(claim):
        return "lost" if claim.standing is Standing.BROKEN else "pending"
    return "remark" if get_grade(claim) == "remark" else "corrected"


def _format_headline(main: list[ClaimResult], total_count: int) -> str:
    surviving = [claim for claim in main if _is_sound_or_repaired(claim)]
    scope = " in this run" if len(main) < total_count else ""
    if len(main) == 1:
        return f"The one main result{scope} {_OUTCOME_PHRASES[_get_outcome(main[0])][0]}."
    if not surviving and all(claim.standing is Standing.OPEN for claim in main):
        return f"None of the {len(main)} main results{scope} is settled."
    if len(surviving) == len(main):
        text = f"{'Both' if len(main) == 2 else f'All {len(main)}'} main results{scope} survive"
    else:
        verb = "survives" if len(surviving) == 1 else "survive"
        text = f"{len(surviving) or 'None'} of the {len(main)} main results{scope} {verb}"
    if corrected := sum(claim.verdict is Verdict.REFUTED for claim in surviving):
        text += f", {corrected} of them with a corrected statement"
    if unsettled := sum(claim.standing is Standing.OPEN for claim in main):
        text += f"; {unsettled} {'is' if unsettled == 1 else 'are'} not settled"
    return f"{text}."


def _format_plain_headline(claims: list[ClaimResult], has_main_results: bool) -> str:
    holding = sum(claim.verdict.holds for claim in claims)
    if len(claims) == 1:
        text = f"The one claim {'holds' if holding else 'is ' + _describe_verdict(claims[0])}."
    elif holding == len(claims):
        text = f"All {holding} claims hold."
    else:
        text = f"{holding or 'None'} of the {len(claims)} claims hold{'s' * (holding == 1)}."
    return f"{text} No main result is in this run." if has_main_results else text


def _describe_verdict(claim: ClaimResult) -> str:
    return "unchecked, since its check broke" if claim.verdict is Verdict.ERROR else claim.verdict


def _describe_main_results(main: list[ClaimResult]) -> Iterator[str]:
    for outcome, wording in _OUTCOME_PHRASES.items():
        if matching := [claim for claim in main if _get_outcome(claim) == outcome]:
            yield _format_sentence(matching, *wording)


def _describe_failures(claims: list[ClaimResult]) -> Iterator[str]:
    faults = [group[0] for group in group_by_fault(claims)]
    by_grade = {grade: [each for each in faults if get_grade(each) == grade] for grade in GRADES}
    if by_grade["new"]:
        yield _format_sentence(by_grade["new"], "is newly refuted", "are newly refuted")
    for grade in ("error", "gap"):
        if found := by_grade[grade]:
            names = _format_names([each.id for each in found])
            yield f"{format_count(len(found), grade)}: {names}."
    if by_grade["remark"]:
        yield f"The errata list {format_count(len(by_grade['remark']), 'remark')}."
    if pending := [each for each in faults if each.verdict is not Verdict.REFUTED]:
        yield _format_sentence(
            pending,
            "is recorded, and not yet refuted by machine",
            "are recorded, and not yet refuted by machine",
        )
    holding = {claim.id for claim in claims if claim.verdict.holds}
    if broken := [each for each in faults if each.standing is Standing.BROKEN]:
        yield _format_sentence(broken, "has no repair that stands", "have no repair that stands")
    if unsettled := [each for each in faults if each.repair not in holding and each not in broken]:
        yield _format_sentence(
            unsettled, "has a repair that is not settled", "have repairs that are not settled"
        )
    if faults and not broken and not unsettled:
        yield "Each has a repair that holds." if len(faults) > 1 else "Its repair holds."


def _format_fault_counts(claims: list[ClaimResult]) -> str:
    counts = Counter(get_grade(group[0]) for group in group_by_fault(claims))
    parts = [format_count(counts[grade], grade) for grade in ("error", "gap") if counts[grade]]
    return f"{_join_with_and(parts)}. " if parts else ""


def _format_strengths(claims: Iterable[ClaimResult], words: dict[Verdict, str]) -> str:
    counts = Counter(claim.verdict for claim in claims)
    return _join_with_and([f"{counts[v]} {word}" for v, word in words.items() if counts[v]])


def _describe_evidence(main: list[ClaimResult], claims: list[ClaimResult]) -> Iterator[str]:
    if holding := [claim for claim in claims if claim.verdict.holds]:
        yield f"Of the claims that hold: {_format_strengths(holding, _STRENGTHS)}."
    by_id = {claim.id: claim for claim in holding}
    forms = (c.id if c.verdict.holds else c.repair for c in main if _is_sound_or_repaired(c))
    if surviving := [by_id[id] for id in forms if id in by_id]:
        words = {verdict: str(verdict) for verdict in _STRENGTHS}
        yield f"Of the main results that survive: {_format_strengths(surviving, words)}."


def _describe_unsettled(paper: PaperSummary | None, claims: list[ClaimResult]) -> Iterator[str]:
    for verdict in (Verdict.ERROR, Verdict.UNDECIDED):
        if matching := [claim for claim in claims if claim.verdict is verdict]:
            yield _format_sentence(matching, *_OUTCOME_PHRASES[verdict])
    if paper:
        seen = {item_of(id) for claim in claims for id in (claim.id, *claim.covers)}
        omitted_count = len(paper.inventory.keys() - seen - set(paper.missing))
        items = format_count(len(paper.inventory), "numbered item")
        if paper.missing:
            yield f"No claim states {_format_names(paper.missing)}."
        if omitted_count:
            yield f"This run leaves out {omitted_count} of the {items}."
