"""`kmono conform`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kmono_verify.claims.verdicts import Effort
from kmono_verify.cli.options import EffortOption, Seed
from kmono_verify.conformance.role import ROLES, TIMEOUT, Options, role_named
from kmono_verify.errors import InputError
lazy from kmono_verify.conformance.doors import run_conformance
lazy from kmono_verify.conformance.targets import Command
lazy from kmono_verify.reporting.terminal import plain_console, print_location, print_report


def run(
    role: Annotated[str, typer.Argument(help=f"One of {', '.join(ROLES)}.")],
    target: Annotated[str | None, typer.Argument(help="module:name or file.py:name.")] = None,
    command: Annotated[
        str | None, typer.Option(help="In place of TARGET, a program that speaks JSON lines.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="In place of TARGET, write test vectors.")
    ] = None,
    max_d: Annotated[int, typer.Option(help="The largest dimension.")] = Options.max_d,
    max_k: Annotated[int, typer.Option(help="The largest k.")] = Options.max_k,
    max_r: Annotated[int, typer.Option(help="The most values.")] = Options.max_r,
    convention: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A convention that the target follows.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Expected failures, with their reasons.")
    ] = None,
    timeout: Annotated[float, typer.Option(help="Seconds allowed for one answer.")] = TIMEOUT,
    effort: EffortOption = Effort.QUICK,
    seed: Seed = 0,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path(
        "reports/latest"
    ),
) -> None:
    """Check your own implementation, and find a minimal input on which it fails."""
    if [target, command, export].count(None) != 2:
        raise InputError("give exactly one of TARGET, --command and --export")
    if export is not None:
        _export_vectors(role, Options(max_d, max_k, max_r, frozenset(convention or ())), export)
        return
    with plain_console(stderr=True).status(f"checking the {role}", spinner="line"):
        report, saved = run_conformance(
            role,
            target if target is not None else Command(command or ""),
            max_d=max_d,
            max_k=max_k,
            max_r=max_r,
            conventions=convention or (),
            baseline=baseline,
            effort=effort,
            seed=seed,
            timeout=timeout,
            out=out,
        )
    console = plain_console()
    print_report(console, report)
    if saved is not None:
        print_location(console, saved)
    raise typer.Exit(0 if report.as_expected else 1)


def _export_vectors(name: str, options: Options, file: Path) -> None:
    role = role_named(name, options)
    if role.vectors is None:
        raise InputError(f"a {name} has no single right answer to export; use --command")
    vectors = ",\n".join(map(json.dumps, role.vectors(options)))
    with file.open("x", encoding="utf-8") as stream:  # never over an existing file
        stream.write(f'{{"format": 1, "role": "{name}", "vectors": [\n{vectors}\n]}}\n')
    print(f"Wrote {file}")
