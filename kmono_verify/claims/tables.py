"""Measured figures that a claim declares for the report. They never decide a verdict."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from kmono_verify.claims.verdicts import Effort
from kmono_verify.errors import InputError
from kmono_verify.language.expressions import Real
from kmono_verify.language.printing import decimal

Cell = int | float | str | None


@dataclass(frozen=True)
class Plot:
    """Which columns to draw. The `bounds` are what a paper promises, and the `lines` what is so."""

    x: str
    lines: Sequence[str]
    y_label: str
    bounds: Sequence[str] = ()
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    note: str  # how the figures were got, and what they show
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    plot: Plot | None = None


class Measured:
    """Attaches the table that `function(rng, effort)` returns. Cells may be exact numbers."""

    def __init__(self, function: Callable[[Any, Effort], Table]) -> None:
        self.function = function

    def table(self, claim: Any, rng: Any, effort: Effort) -> Table:
        return self.function(rng, effort)

    def measure(self, claim: Any, rng: Any, effort: Effort) -> Table:
        table = self.table(claim, rng, effort)
        drawn = [table.plot.x, *table.plot.lines, *table.plot.bounds] if table.plot else []
        if not set(drawn) <= set(table.columns):
            raise InputError(f"the plot of {table.title!r} names a column that the table lacks")
        if any(len(row) != len(table.columns) for row in table.rows):
            raise InputError(f"each row of {table.title!r} needs {len(table.columns)} cells")
        return replace(
            table,
            note=" ".join(table.note.split()),
            rows=[list(map(_cell, row)) for row in table.rows],
        )


def _cell(value: Any) -> Cell:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Integral) and abs(int(value)) < 10**15:
        return int(value)
    # Seven digits, so that the last bits of a float do not make two machines' reports differ.
    text = decimal(value) if isinstance(value, Real | int) else f"{float(value):.7g}"
    return float(text) if math.isfinite(float(text)) else text
