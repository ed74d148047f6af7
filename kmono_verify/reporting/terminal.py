"""Results on a terminal. All text from claims is printed as text, never as markup."""

import sys
import textwrap
from collections.abc import Iterable, Iterator

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from kmono_verify.claims.verdicts import Verdict
from kmono_verify.reporting import phrases
from kmono_verify.reporting.model import ClaimResult, Report
from kmono_verify.reporting.sanitizing import escape_control_characters
lazy from kmono_verify.reporting.saving import SavedReport

_MAX_ROWS = 60
_COLOURS = {
    Verdict.PROVED: "bold green",
    Verdict.CITED: "blue",
    Verdict.VERIFIED: "green",
    Verdict.TESTED: "cyan",
    Verdict.REFUTED: "bold red",
    Verdict.UNDECIDED: "yellow",
    Verdict.ERROR: "bold magenta",
}


class _EscapingConsole(Console):
    """Escapes the control characters of all text, while its own styles still take effect."""

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterator[Segment]:
        for text, style, control in super().render(renderable, options):
            yield Segment(text if control else escape_control_characters(text), style, control)


def plain_console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    console = _EscapingConsole(
        file=getattr(stream, "unescaped", stream),  # see `streams.EscapingStream`
        markup=False,
        emoji=False,
        highlight=False,
        stderr=stderr,
    )
    if not console.is_terminal:
        console.width = 120
    return console


def _format_verdict(verdict: Verdict) -> Text:
    return Text(f"{phrases.MARKS[verdict]} {verdict}", _COLOURS[verdict])


def print_section(console: Console, title: str, lines: Iterable[str], indent: int = 0) -> None:
    if lines := list(lines):
        console.print(" " * indent + title, style="bold")
        margin = " " * (indent + 2)
        for line in lines:
            wrapped = textwrap.fill(
                line, console.width, initial_indent=margin, subsequent_indent=f"{margin}  "
            )
            console.print(wrapped, soft_wrap=True)


def _select_rows(report: Report) -> Iterator[tuple[ClaimResult, str]]:
    """A long report shows the papers' items and whatever is unexpected, and counts the steps."""
    items = {item for paper in report.papers for item in paper.inventory}
    if len(report.claims) <= _MAX_ROWS or not items:
        yield from ((claim, phrases.summarize_result(claim)) for claim in report.claims)
        return
    for claim in report.claims:
        if claim.id in items or claim.surprises:
            steps = [step for step in report.claims if step.id.startswith(f"{claim.id}/")]
            refuted = sum(step.verdict is Verdict.REFUTED for step in steps)
            step_summary = phrases.format_count(len(steps), "step") + f", {refuted} refuted" * (
                refuted > 0
            )
            is_plain = claim.verdict.holds and steps and not claim.assumed_theorems
            yield claim, step_summary if is_plain else phrases.summarize_result(claim)


def print_report(console: Console, report: Report) -> None:
    table = Table("claim", "verdict", "standing", "evidence", box=None, pad_edge=False)
    rows = list(_select_rows(report))
    summary_width = max(
        20, console.width - max((len(claim.id) for claim, _ in rows), default=0) - 27
    )
    for claim, summary in rows:
        summary = textwrap.shorten(summary, summary_width, placeholder="…")
        table.add_row(claim.id, _format_verdict(claim.verdict), claim.standing, summary)
    console.print(table)
    console.print()
    for claim in report.claims:
        if claim.surprises:
            arithmetic = claim.refutation.arithmetic if claim.refutation else []
            print_section(console, f"Unexpected: {claim.id}", [*claim.surprises, *arithmetic])
            if claim.reproduction:  # not indented or wrapped, so that it can be pasted
                console.print(f"  To reproduce:\n\n{claim.reproduction}\n", soft_wrap=True)
    print_section(console, "Warnings:", report.warnings)
    print_section(console, "Unexpected:", report.problems)
    console.print(f"{phrases.format_verdict_counts(report.claims)}.")
    for paper in report.papers:
        if paper.missing:
            console.print(f"Not stated yet: {', '.join(paper.missing)}.")
    if report.as_expected:
        console.print("Every verdict is as recorded.")


def print_location(console: Console, saved: SavedReport) -> None:
    for line in (*saved.notes, f"Report: {saved.index_page}"):
        console.print(line, soft_wrap=True)


def print_claim(console: Console, claim: ClaimResult, dependants: Iterable[str]) -> None:
    console.print(Text.assemble((claim.id, "bold"), "  ", _format_verdict(claim.verdict)))
    print_section(console, "Statement", [claim.text])
    print_section(console, "Formula", [claim.formula_text] if claim.formula_text else [])
    print_section(console, "Unexpected", claim.surprises)
    print_section(console, "Reason", [claim.reason] if claim.reason else [])
    print_section(console, "Constants", (f"{k} = {v}" for k, v in claim.constants.items()))
    if claim.erratum:
        repair = [f"Repair: {claim.repair}"] if claim.repair else []
        title = f"Erratum ({claim.erratum.grade})"
        print_section(console, title, [claim.erratum.fault, claim.erratum.survives, *repair])
    print_section(
        console, "Counterexample", claim.refutation.arithmetic if claim.refutation else []
    )
    for evidence in claim.evidence:
        facts = [evidence.scope, *phrases.describe_evidence(evidence)]
        print_section(console, f"Evidence: {evidence.method} ({evidence.verdict})", facts)
    print_section(
        console, "False neighbours", map(phrases.describe_mutant, claim.neighbours.results)
    )
    print_section(console, "Assumed theorems", claim.assumed_theorems)
    print_section(console, "The proof trusts", claim.trusts)
    for measured in claim.tables:
        print_section(console, measured.title, [measured.note])
        table = Table(*measured.columns, box=None)
        for row in phrases.format_table_cells(measured):
            table.add_row(*row)
        console.print(table)
    print_section(console, "Covers", claim.covers)
    print_section(console, "Rests on", claim.uses)
    print_section(console, "Supports", dependants)
