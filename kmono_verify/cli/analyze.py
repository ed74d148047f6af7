"""`kmono analyze`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from kmono_verify.cli.data_options import DataFile, takes_data_file
from kmono_verify.errors import InputError
lazy from kmono_verify import files
lazy from kmono_verify.analysis import analyze
lazy from kmono_verify.cli.analysis_output import as_json, as_svg, as_text


@takes_data_file
def run(
    source: DataFile,
    k: Annotated[
        int | None,
        typer.Option("--k", metavar="K", min=1, help="Relabel for K, not 1; end the range there."),
    ] = None,
    print_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every row.")] = False,
    repaired: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the relabelled data to a new file.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the spectrum, or the distances, in a new .svg."),
    ] = None,
) -> None:
    """Measure how far your data is from k-monotone, and find the rows to relabel."""
    _require_new_files(repaired, plot)
    data = source.read()
    analysis = analyze(data, k)
    print(json.dumps(as_json(analysis)) if print_json else as_text(analysis), flush=True)
    if repaired is not None:
        files.write_labels(data, analysis.nearest, repaired)
        print(f"Wrote {repaired}", file=sys.stderr)
    if plot is not None:
        picture = as_svg(analysis)
        with plot.open("x", encoding="utf-8") as stream:
            stream.write(picture)
        print(f"Wrote {plot}", file=sys.stderr)


def _require_new_files(repaired: Path | None, plot: Path | None) -> None:
    """Refuse before the work, which may take a while, and not after it."""
    if plot is not None and plot.suffix.lower() != ".svg":
        raise InputError(f"the plot is SVG, so its name must end in .svg, unlike {plot}")
    if plot is not None and plot == repaired:
        raise InputError("--repaired and --plot must name different files")
    for path in filter(None, (repaired, plot)):
        if path.exists():
            raise InputError(f"{path} exists and is never overwritten: choose another name")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
