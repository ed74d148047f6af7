"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from kmono_verify.claims.verdicts import Effort
from kmono_verify.running.timeouts import TIMEOUT_HELP

Patterns = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ID-OR-PREFIX]...", help="Such as black/lemma-3.3, lemma-3.3 or ei."),
]
ClaimPaths = Annotated[
    list[Path] | None,
    typer.Option("--claims", metavar="PATH", help="A file or directory of your own claims."),
]
EffortOption = Annotated[Effort, typer.Option(help="How far to search.")]
Seed = Annotated[int, typer.Option(help="Decides all randomness, whatever the number of jobs.")]
Timeout = Annotated[float | None, typer.Option(metavar="SECONDS", help=f"{TIMEOUT_HELP}.")]
