"""`kmono list`."""

import shutil
import sys

import typer

from kmono_verify.cli.options import ClaimPaths, Patterns
lazy from kmono_verify.running.collection import load_registry


def run(patterns: Patterns = None, claims: ClaimPaths = None) -> None:
    """List the claims without running them, and the items of each paper that are missing."""
    registry = load_registry(tuple(claims or ()))
    rows = [(id, registry.claims[id].text) for id in registry.select_ids(patterns or [])]
    if not patterns:
        for paper in registry.user_papers if claims else registry.papers:
            rows += [(item, "MISSING") for item in registry.find_missing_items(paper)]
    id_width = max((len(id) for id, _ in rows), default=0)
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for id, text in rows:
        line = f"{id:<{id_width}}  {text}"
        print(line if len(line) <= columns else f"{line[: columns - 1]}…")
    for problem in registry.problems:
        print(f"kmono: {problem}", file=sys.stderr)
    raise typer.Exit(1 if registry.problems else 0)
