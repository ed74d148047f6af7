"""The `kmono` command. Its modules use lazy imports, to keep --help quick."""

import sys
from typing import Annotated
lazy from importlib.metadata import version

import typer

from kmono_verify.cli import analyze, conform, diff, learn, listing, recheck, show, testing, verify
from kmono_verify.errors import InputError
from kmono_verify.reporting.streams import guard_standard_streams

app = typer.Typer(
    help="Machine-check claims about k-monotone and low-degree functions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("verify")(verify.run)
app.command("list")(listing.run)
app.command("show")(show.run)
app.command("recheck")(recheck.run)
app.command("diff")(diff.run)
app.command("conform")(conform.run)
app.command("analyze")(analyze.run)
app.command("learn")(learn.run)
app.command("test")(testing.run)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"kmono-verify {version('kmono-verify')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    with guard_standard_streams():
        try:
            app()
        except (InputError, OSError) as error:
            cause = str(error)
            if isinstance(error, OSError) and error.filename:
                cause = f"{error.filename}: {error.strerror}"
            print(f"kmono: {cause}", file=sys.stderr)
            sys.exit(2)
