"""`kmono diff`."""

from pathlib import Path
from typing import Annotated

import typer

lazy from kmono_verify.reporting.changes import find_changes
lazy from kmono_verify.reporting.phrases import format_count
lazy from kmono_verify.reporting.stored import read_report
lazy from kmono_verify.reporting.terminal import plain_console, print_section

_TITLES = {"verdict": "Verdicts", "coverage": "Coverage", "range": "Ranges"}


def run(
    old: Annotated[Path, typer.Argument(help="A report.json, or its directory.")],
    new: Path,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on any change of verdict or coverage.")
    ] = False,
) -> None:
    """List what changed between two reports. Exits 1 on a regression."""
    before, after = read_report(old), read_report(new)
    found, console = list(find_changes(before, after)), plain_console()
    if before.effort != after.effort:
        console.print(f"The efforts differ: {before.effort} and {after.effort}.")
    for kind, title in _TITLES.items():
        lines = (
            f"{'REGRESSION ' * change.is_regression}{change.id}: {change.text}"
            for change in found
            if change.kind == kind
        )
        print_section(console, title, lines)
    regressions = sum(change.is_regression for change in found)
    console.print(
        f"{format_count(len(found), 'change')}, {format_count(regressions, 'regression')}."
    )
    differs = strict and any(change.kind != "range" for change in found)
    raise typer.Exit(1 if regressions or differs else 0)
