"""The report as Markdown for a code host."""

import re
from collections.abc import Iterator

from kmono_verify.claims.verdicts import Verdict
from kmono_verify.reporting import phrases
from kmono_verify.reporting.model import ClaimResult, Report
from kmono_verify.reporting.summary import (
    GRADES,
    Summary,
    get_grade,
    group_by_fault,
    summarize_report,
)

_SPECIAL = re.compile(r"[\\`*_\[\]<>|&$~#!]")
_MATHEMATICS = re.compile(r"\$([^$`]+)\$")
_NORM, _DOUBLE_BAR = r"\|", r"\Vert "
_BAR = r"\vert "  # a bar would end a table's cell


def escape_text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def escape_prose(text: str) -> str:
    """Escaped text, with its TeX in the backtick form that no Markdown rule reaches into."""
    parts = _MATHEMATICS.split(" ".join(text.split()))
    return "".join(
        f"$`{part.replace(_NORM, _DOUBLE_BAR).replace('|', _BAR)}`$"
        if index % 2
        else _SPECIAL.sub(r"\\\g<0>", part)
        for index, part in enumerate(parts)
    )


def to_markdown(report: Report) -> str:
    return "\n".join(_generate_lines(report)) + "\n"


def _generate_lines(report: Report) -> Iterator[str]:
    yield from ("# Verification report", "")
    counts = phrases.format_verdict_counts(report.claims)
    yield f"{counts}. Effort {report.effort}, seed {report.seed}."
    yield f"The chance of any statistical false alarm is at most {report.false_alarm_bound:.2g}."
    if report.papers:
        yield phrases.VERSION_CAVEAT
    unexpected = [f"{c.id}: {surprise}" for c in report.claims for surprise in c.surprises]
    if notes := [*report.problems, *unexpected, *report.warnings]:
        yield from ("", "## Not as expected", "")
        yield from (f"- {escape_text(line)}" for line in notes)
    parts = summarize_report(report)
    for part in parts:
        yield from ("", f"## {_format_title(part)}", "", f"**{escape_text(part.headline)}**", "")
        yield from (f"- **{topic}.** {escape_text(text)}" for topic, text in part.findings.items())
        if part.paper and part.paper.conventions:
            yield f"- **Conventions.** {escape_prose(part.paper.conventions)}"
    if groups := group_by_fault(report.claims):
        yield from ("", "## Errata")
        for group in sorted(groups, key=lambda group: GRADES.index(get_grade(group[0]))):
            yield from _format_erratum(*group)
    yield from ("", "## Verdicts")
    for part in parts:
        yield from (
            "",
            f"### {_format_title(part)}",
            "",
            "| claim | verdict | standing | evidence |",
        )
        yield "|---|---|---|---|"
        yield from map(_format_row, part.claims)


def _format_title(part: Summary) -> str:
    if part.paper is None:
        return "Claims outside the papers"
    return f"{escape_text(part.paper.authors)}, *{escape_text(part.paper.title)}*"


def _format_erratum(claim: ClaimResult, *duplicates: ClaimResult) -> Iterator[str]:
    kind = claim.erratum.grade if claim.erratum else "newly refuted"
    yield from (
        "",
        f"### {escape_text(claim.id)} ({kind})",
        "",
        f"> {escape_prose(claim.text)}",
        "",
    )
    if claim.erratum:
        yield from (escape_prose(claim.erratum.fault), "")
    if claim.proof:
        yield f"Its negation is proved: `kmono verify` writes `{claim.proof}`."
    elif claim.verdict is not Verdict.REFUTED:
        yield f"Not yet refuted by machine. {escape_prose(claim.reason or '')}"
    elif claim.refutation:
        yield from (f"From the [certificate]({claim.certificate}):", "")
        yield from (f"- {escape_prose(line)}" for line in claim.refutation.arithmetic)
    if claim.reproduction:
        yield from ("", "To reproduce:", "")
        yield from (f"    {line}" for line in claim.reproduction.splitlines())
    if claim.erratum:
        yield from ("", f"**What survives.** {escape_prose(claim.erratum.survives)}")
    if claim.repair:
        yield f"The repair is {escape_text(claim.repair)}."
    if duplicates:
        yield f"The same fault is in {escape_text(', '.join(other.id for other in duplicates))}."


def _format_row(claim: ClaimResult) -> str:
    strongest = [each for each in claim.evidence if each.verdict is claim.verdict][:1]
    evidence = [f"{each.method} ({each.scope})" for each in strongest if not each.tally.links]
    cells = [
        escape_text(claim.id),
        f"{escape_text(phrases.MARKS[claim.verdict])} {claim.verdict}",
        claim.standing,
        "; ".join([escape_prose(phrases.summarize_result(claim)), *map(escape_text, evidence)]),
    ]
    return f"| {' | '.join(cells)} |"
