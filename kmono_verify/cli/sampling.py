"""What `kmono learn` and `kmono test` share."""

import json
import sys
import textwrap
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any

import typer

from kmono_verify.cli.data_options import DataFile
from kmono_verify.errors import require_integer, require_share
lazy from kmono_verify.files import Data

K = Annotated[int, typer.Option("--k", help="1 is monotone, 2 may rise and then fall, and so on.")]
Delta = Annotated[float, typer.Option(help="The chance of a wrong conclusion that you allow.")]
Seed = Annotated[int, typer.Option(help="Decides all randomness.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def checked_data(source: DataFile, *, k: int, seed: int, eps: float, delta: float) -> Data:
    """Check the options that both commands have, before the file is read."""
    require_integer("--k", k, 1)
    require_integer("--seed", seed, 0)
    require_share("--eps", eps)
    require_share("--delta", delta)
    return with_notes(source.read())


def with_notes(data: Data) -> Data:
    for note in data.notes:
        print(f"kmono: {data.path}: {note}", file=sys.stderr)
    return data


def count(number: int, noun: str) -> str:
    """Such as "1 row", "2,000 rows" or "3.1e+20 rows"."""
    digits = f"{number:,}" if number < 10**12 else f"{Decimal(number):.1e}"
    return f"{digits} {noun}{'' if number == 1 else 's'}"


def print_result(result: dict[str, Any], paragraphs: list[str], *, as_json: bool) -> None:
    """Print JSON, or else the paragraphs, of which those with line breaks are left as they are."""
    if as_json:
        print(json.dumps(result, indent=2))
        return
    wrapper = textwrap.TextWrapper(88, break_long_words=False, break_on_hyphens=False)
    print("\n\n".join(text if "\n" in text else wrapper.fill(text) for text in paragraphs))


def places(data: Data, rows: Iterable[int]) -> list[int]:
    """Where rows are in the file: their lines, or their indices in a truth table."""
    if not data.is_truth_table:
        return [int(data.lines[row]) for row in rows]
    flipped = sum(1 << axis for axis, name in enumerate(data.features) if name in data.decreasing)
    return [row ^ flipped for row in rows]
