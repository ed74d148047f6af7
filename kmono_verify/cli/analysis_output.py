"""An analysis as text, as JSON and as a plot. Only `kmono analyze` imports this, when it runs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.analysis import Analysis, Spectrum
from kmono_verify.claims.tables import Plot, Table
from kmono_verify.files import Data
from kmono_verify.memory import require_memory
from kmono_verify.reporting import pictures

_MOST_SHOWN = 20
Rows = Sequence[int] | NDArray[Any]


def as_json(analysis: Analysis) -> dict[str, Any]:
    """Lists of rows go by column, since a truth table may have millions to relabel."""
    data, rows = analysis.data, analysis.relabelled
    require_memory(200 * len(rows), f"listing {len(rows)} rows")
    return {
        "format": 1,
        "rows": len(data.y),
        "points": analysis.points,
        "features": data.features,
        "label": data.label,
        "notes": data.notes,
        "conflicts": analysis.conflicts,
        "forced_changes": _number(analysis.forced),
        "alternation": analysis.alternation,
        "chain": _listed(data, analysis.chain),
        "k": analysis.k,
        "changes": _number(analysis.changes),
        "distances": [
            {"k": k, "changes": _number(cost), "exact": _exact(cost), "fraction": float(share)}
            for k, (cost, share) in analysis.distances.items()
        ],
        "skipped": analysis.skipped and asdict(analysis.skipped),
        "relabel": _listed(data, rows) | {"new_labels": _texts(data, analysis.nearest[rows])},
        "spectrum": analysis.spectrum and asdict(analysis.spectrum),
    }


def as_text(analysis: Analysis) -> str:
    """A control character from the file is shown as an escape, so no terminal obeys it."""
    return "\n".join(
        "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)
        for line in _lines(analysis)
    )


def as_svg(analysis: Analysis) -> str:
    """The spectrum of a truth table; for other data, the distance against k."""
    points: list[tuple[int, float]]
    if analysis.spectrum:
        x, y, points = "level", "Fourier weight", [*enumerate(analysis.spectrum.weight_by_level)]
    else:
        x, y = "k", "share to relabel"
        points = [(k, float(share)) for k, (_, share) in analysis.distances.items()]
    drawn = pictures.draw_plot(Table(analysis.data.path.name, "", [x, y], points, Plot(x, [y], y)))
    assert drawn is not None  # there is always a point to draw
    return drawn


def _number(cost: int | Fraction) -> int | float:
    return int(cost) if cost.denominator == 1 else float(cost)


def _exact(cost: int | Fraction) -> str:
    """Weights in a file are decimals, so a sum of them is one too."""
    digits = cost.numerator.bit_length() + cost.denominator.bit_length()
    return f"{Context(prec=digits).divide(Decimal(cost.numerator), cost.denominator):f}"


def _texts(data: Data, labels: NDArray[Any]) -> list[str]:
    return list(map(data.label_text, labels.tolist()))


def _places(data: Data, rows: Rows) -> list[int]:
    """Lines of the file, or a truth table's indices before any input was reversed."""
    if not data.is_truth_table:
        return list(data.lines[rows].tolist())
    reversed_bits = sum(1 << i for i, name in enumerate(data.features) if name in data.decreasing)
    return list((np.asarray(rows) ^ reversed_bits).tolist())


def _listed(data: Data, rows: Rows) -> dict[str, Any]:
    key = "indices" if data.is_truth_table else "lines"
    return {key: _places(data, rows), "labels": _texts(data, data.y[rows])}


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _cost(data: Data, cost: int | Fraction) -> str:
    if data.weights is None:
        return _count(int(cost), "change")
    return f"changes of weight {_exact(cost)}"


def _lines(analysis: Analysis) -> Iterator[str]:
    data, rows = analysis.data, analysis.relabelled
    yield (
        f"{data.path}: {_count(len(data.y), 'row')}, {_count(analysis.points, 'distinct point')}, "
        f"{_count(data.d, 'feature')}, label {data.label}"
    )
    yield from (f"Note: {note}" for note in data.notes)
    if analysis.conflicts:
        yield (
            f"Equal rows have different labels at {_count(analysis.conflicts, 'point')}. "
            f"They alone force {_cost(data, analysis.forced)}, whatever k."
        )
    yield ""
    rule = ", if each point takes its heaviest label (the lowest, in a tie)"
    yield f"Alternation: {analysis.alternation}{rule if analysis.conflicts else ''}"
    if analysis.alternation > 1:
        yield "Along this chain no feature moves backwards, and the label goes down, up, down, ..."
        yield from _row_lines(data, analysis.chain)
    yield ""
    yield from _distance_lines(analysis)
    if len(rows):
        yield ""
        yield f"Relabel {_count(len(rows), 'row')} for k = {analysis.k}:"
        yield from _row_lines(data, rows, analysis.nearest)
    if analysis.spectrum:
        yield ""
        yield from _spectrum_lines(data, analysis.spectrum)


def _row_lines(data: Data, rows: Rows, new: NDArray[Any] | None = None) -> Iterator[str]:
    shown = rows[:_MOST_SHOWN]
    for row, place in zip(shown, _places(data, shown), strict=True):
        where = f"index {place} ({place:0{data.d}b})" if data.is_truth_table else f"line {place}"
        labels = [table.item(row) for table in (data.y, new) if table is not None]
        yield f"  {where}: {' -> '.join(map(data.label_text, labels))}"
    if len(rows) > len(shown):
        yield f"  and {len(rows) - len(shown):,} more, which --json lists"


def _distance_lines(analysis: Analysis) -> Iterator[str]:
    yield "Exact distance to k-monotone:"
    for k, (cost, share) in analysis.distances.items():
        least = ", and no larger k needs fewer" if cost and cost == analysis.forced else ""
        yield f"  k = {k}: {_cost(analysis.data, cost)} ({float(100 * share):.4g}%){least}"
    if skipped := analysis.skipped:
        span = f" to {skipped.last}" * (skipped.last > skipped.first)
        yield f"  Skipped k = {skipped.first}{span}: {skipped.reason}. Ask for one with --k."


def _spectrum_lines(data: Data, spectrum: Spectrum) -> Iterator[str]:
    yield f"Degree: {spectrum.degree}"
    reading = ", with the labels read as -1 and 1" if spectrum.as_signs else ""
    yield f"Influences{reading} (total {sum(spectrum.influences):.6g}):"
    for name, influence in zip(data.features, spectrum.influences, strict=True):
        yield f"  {name}: {influence:.6g}"
    yield "Fourier weight by level:"
    for level, weight in enumerate(spectrum.weight_by_level[: spectrum.degree + 1]):
        yield f"  {level}: {weight:.6g}"
