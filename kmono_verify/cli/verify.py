"""`kmono verify`."""

import os
from pathlib import Path
from typing import Annotated
lazy import webbrowser

import typer
lazy from rich.progress import Progress

from kmono_verify.claims.verdicts import Effort
from kmono_verify.cli.options import ClaimPaths, EffortOption, Patterns, Seed, Timeout
from kmono_verify.running.timeouts import resolve_timeout
lazy from kmono_verify.reporting.output_directory import OutputDirectory
lazy from kmono_verify.reporting.saving import save_report
lazy from kmono_verify.reporting.selection import Selection
lazy from kmono_verify.reporting.terminal import plain_console, print_location, print_report
lazy from kmono_verify.running.checkpoints import Checkpoint
lazy from kmono_verify.running.cluster import ClusterExecutor
lazy from kmono_verify.running.collection import load_registry
lazy from kmono_verify.running.executors import LocalExecutor
lazy from kmono_verify.running.runner import verify
lazy from kmono_verify.running.shards import Settings
lazy from kmono_verify.running.sources import bundle_sources
lazy from kmono_verify.running.workers import WorkerConfig


def run(
    patterns: Patterns = None,
    effort: EffortOption = Effort.QUICK,
    seed: Seed = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Worker processes.  [default: all cores]")
    ] = None,
    timeout: Timeout = None,
    claims: ClaimPaths = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on a dask.distributed cluster.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep the shards that an interrupted run finished.")
    ] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path(
        "reports/latest"
    ),
    open_report: Annotated[
        bool, typer.Option("--open", help="Show the report in a browser.")
    ] = False,
) -> None:
    """Check claims, with all that they rest on, and write a report."""
    timeout = resolve_timeout(timeout, effort)
    registry = load_registry(tuple(claims or ()))
    ids = registry.select_ids(patterns or [])
    output_directory = OutputDirectory(out)
    output_directory.require_writable()
    selection = Selection.from_claims(claims or (), patterns or (), out)
    errors = plain_console(stderr=True)
    settings = Settings(effort, seed)
    checkpoint = Checkpoint(out, registry, ids, settings)
    # The built-in claims read nothing but the installed code, so they need no tracking.
    config = WorkerConfig(
        tuple(registry.files), len(registry.problems), settings, timeout, tracks_inputs=bool(claims)
    )
    try:
        with (
            LocalExecutor(config, jobs or os.process_cpu_count() or 1)
            if scheduler is None
            else ClusterExecutor(config, bundle_sources(registry), scheduler) as executor,
            Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar,
        ):
            task = bar.add_task("starting (the first run compiles the kernels)", total=None)
            if resume:
                checkpoint.restore(executor.find_changed_inputs, timeout)
                errors.print(checkpoint.describe_restored(), soft_wrap=True)
            report = verify(
                registry,
                ids,
                settings,
                executor=executor,
                checkpoint=checkpoint,
                on_progress=lambda done, total, id: bar.update(
                    task, completed=done, total=total, description=f"{id:<36.36}"
                ),
            )
    except KeyboardInterrupt:
        errors.print("Interrupted. Add --resume to the same command to go on.")
        raise typer.Exit(130) from None
    saved = save_report(report, output_directory, selection)
    checkpoint.delete_if_complete()
    console = plain_console()
    print_report(console, report)
    print_location(console, saved)
    if open_report and not webbrowser.open(saved.index_page.resolve().as_uri()):
        errors.print("No browser was found; open that file by hand.")
    raise typer.Exit(0 if report.as_expected else 1)
