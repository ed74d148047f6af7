"""`kmono show`."""

from typing import Annotated

import typer

from kmono_verify.claims.verdicts import Effort
from kmono_verify.cli.options import ClaimPaths, EffortOption, Seed, Timeout
from kmono_verify.running.timeouts import resolve_timeout
lazy from kmono_verify.reporting.terminal import plain_console, print_claim, print_section
lazy from kmono_verify.running.collection import load_registry
lazy from kmono_verify.running.executors import LocalExecutor
lazy from kmono_verify.running.graph import DependencyGraph
lazy from kmono_verify.running.runner import Runner
lazy from kmono_verify.running.shards import Settings
lazy from kmono_verify.running.workers import WorkerConfig


def run(
    id: Annotated[str, typer.Argument(metavar="ID")],
    claims: ClaimPaths = None,
    effort: EffortOption = Effort.QUICK,
    seed: Seed = 0,
    timeout: Timeout = None,
) -> None:
    """Check one claim, and print its statement, its evidence and its dependencies."""
    timeout = resolve_timeout(timeout, effort)
    registry = load_registry(tuple(claims or ()))
    print_section(plain_console(stderr=True), "Not loaded:", registry.problems)
    claim = registry.find_claim(id)
    graph = DependencyGraph(registry)
    settings = Settings(effort, seed)
    config = WorkerConfig(tuple(registry.files), len(registry.problems), settings, timeout)
    with LocalExecutor(config) as executor:
        result = Runner(executor, registry).check_claim(claim)
    result.surprises += filter(None, [graph.find_id_error(claim)])
    print_claim(plain_console(), result, graph.list_dependants(claim.id))
    raise typer.Exit(1 if result.surprises or registry.problems else 0)
