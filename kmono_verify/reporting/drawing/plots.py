"""Bounds against the truth. No other module imports matplotlib."""

import io
import math
import re
import warnings
from functools import partial
from html import escape
from itertools import cycle
from typing import Any
from xml.etree import ElementTree

lazy import matplotlib.style
lazy from matplotlib.figure import Figure
lazy from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from kmono_verify.claims.tables import Cell, Plot, Table
from kmono_verify.reporting.drawing import svg
from kmono_verify.reporting.sanitizing import escape_control_characters

_WIDTH, _AXES_HEIGHT, _LEFT, _TOP, _BELOW_AXES, _LEGEND_ROW = 640, 250, 72, 12, 46, 19
_LINE_COLOURS = ("verified", "proved", "tested", "undecided", "muted")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SETTINGS: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": svg.FALLBACK_COLOURS["line"],
    "grid.linewidth": 0.6,
    **dict.fromkeys(("text.color", "axes.labelcolor"), svg.FALLBACK_COLOURS["fg"]),
    **dict.fromkeys(
        ("axes.edgecolor", "xtick.color", "ytick.color"), svg.FALLBACK_COLOURS["muted"]
    ),
}


def draw_plot(table: Table) -> str | None:
    """Lines are solid, with markers, and bounds are dashed. A cell that is no number is a gap."""
    if (spec := table.plot) is None:
        return None
    columns = {name: [row[i] for row in table.rows] for i, name in enumerate(table.columns)}
    named_x = not any(isinstance(cell, int | float) for cell in columns[spec.x])
    xs = [
        i if named_x else _convert_cell(cell, spec.log_x) for i, cell in enumerate(columns[spec.x])
    ]
    series = {
        name: [_convert_cell(cell, spec.log_y) for cell in columns[name]]
        for name in (*spec.lines, *spec.bounds)
    }
    if all(math.isnan(x + y) for ys in series.values() for x, y in zip(xs, ys, strict=True)):
        return None
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        drawn, height = _draw_figure(spec, xs, series, columns[spec.x] if named_x else None)
    name = f"{table.title.replace('$', '')}: {spec.y_label} against {spec.x}"
    return svg.create_svg(name, [_apply_theme(drawn)], _WIDTH, height)


def _convert_cell(cell: Cell, on_log_axis: bool) -> float:
    return cell if isinstance(cell, int | float) and (cell > 0 or not on_log_axis) else math.nan


def _draw_figure(
    spec: Plot, xs: list[float], series: dict[str, list[float]], ticks: list[Cell] | None
) -> tuple[str, int]:
    labels = [
        "bound: " * (name in spec.bounds and "bound" not in name) + escape_control_characters(name)
        for name in series
    ]
    column_count = max(1, int((_WIDTH - _LEFT) // (max(map(svg.estimate_text_width, labels)) + 50)))
    height = (
        _TOP + _AXES_HEIGHT + _BELOW_AXES + _LEGEND_ROW * math.ceil(len(labels) / column_count) + 12
    )
    figure = Figure((_WIDTH / 72, height / 72))
    bottom = 1 - (_TOP + _AXES_HEIGHT) / height
    axes = figure.add_axes((_LEFT / _WIDTH, bottom, 0.97 - _LEFT / _WIDTH, _AXES_HEIGHT / height))
    lines = zip(cycle(_LINE_COLOURS), cycle("os^Dv<"))
    bounds = zip(cycle(("refuted", "fg", "error")), cycle(("--", ":", "-.", (0, (9, 3)))))
    for name, ys in series.items():
        line_style: dict[str, Any]
        if name in spec.bounds:
            colour, dashes = next(bounds)
            is_single_point = sum(not math.isnan(y) for y in ys) == 1
            line_style = {
                "linestyle": dashes,
                "marker": "x" if is_single_point else "",
                "linewidth": 1.8,
            }
        else:
            colour, marker = next(lines)
            line_style = {"marker": marker, "markersize": 4.5, "markevery": 1 + len(xs) // 40}
        axes.plot(xs, ys, color=svg.FALLBACK_COLOURS[colour], **line_style)
    axes.set(
        xlabel=escape_control_characters(spec.x), ylabel=escape_control_characters(spec.y_label)
    )
    axes.set(xscale="log" if spec.log_x and not ticks else "linear")
    axes.set(yscale="log" if spec.log_y else "linear")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_locator(NullLocator())
        # Powers of ten on a long logarithmic axis, and plain numbers wherever they fit.
        powers = axis.get_scale() == "log" and axis.get_view_interval()[1] >= 10**5
        axis.set_major_formatter(partial(_format_tick, plain_below=100 if powers else 10**6))
        _choose_ticks(axis, whole=axis is axes.xaxis and all(isinstance(x, int) for x in xs))
    if ticks:
        axes.set_xticks(xs, [escape_control_characters(str(cell or "")) for cell in ticks])
    corner = (_LEFT / _WIDTH, bottom - _BELOW_AXES / height)
    figure.legend(
        axes.lines,
        labels,
        loc="upper left",
        bbox_to_anchor=corner,
        ncols=column_count,
        frameon=False,
        borderpad=0,
        columnspacing=1.2,
        handlelength=2.4,
    )
    figure.savefig(drawn := io.StringIO(), format="svg", transparent=True)
    return drawn.getvalue(), height


def _choose_ticks(axis: Any, *, whole: bool) -> None:
    low, high = axis.get_view_interval()
    if axis.get_scale() == "linear" or high < 8 * low:
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=whole))
    elif high < 300 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))


def _format_tick(value: float, _: int, *, plain_below: int) -> str:
    if abs(value) < plain_below and (value == 0 or abs(value) >= 0.001):
        return f"{value:,g}".replace("-", "−")
    digits, _e, exponent = f"{value:.5e}".partition("e")
    factor = "" if float(digits) == 1 else f"{float(digits):g}·".replace("-", "−")
    return f"{factor}10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def _apply_theme(document: str) -> str:
    """Matplotlib's drawing in the page's colours and font, with markers copied in for their ids."""
    root = ElementTree.fromstring(document)
    by_id = {f"#{node.get('id')}": node for node in root.iter()}
    variables = {fallback: svg.get_colour(name) for name, fallback in svg.FALLBACK_COLOURS.items()}

    def serialize_node(node: ElementTree.Element) -> str:
        tag, source = node.tag.rpartition("}")[2], dict(node.attrib)
        if tag == "use":
            shape = by_id[source["{http://www.w3.org/1999/xlink}href"]].attrib["d"]
            transform = f"translate({float(source['x']):.1f} {float(source['y']):.1f})"
            tag, source = "path", {"d": shape, "transform": transform, "style": source["style"]}
        if tag not in ("path", "text"):
            content = "".join(map(serialize_node, node)) if tag in ("svg", "g") else ""
            has_transform = "transform" in source
            return (
                svg.create_element("g", content, transform=source["transform"])
                if has_transform
                else content
            )
        style = re.sub(
            r"#[0-9a-f]{6}", lambda m: variables.get(m[0], m[0]), source.get("style", "")
        )
        source["style"] = re.sub(r"font-family:[^;]*;?", "", style)
        source["d"] = " ".join(re.sub(r"(\.\d\d)\d+", r"\1", source.get("d", "")).split())
        attributes = {
            key: source[key] for key in ("d", "x", "y", "transform", "style") if source.get(key)
        }
        return svg.create_element(tag, escape(node.text or ""), **attributes)

    return serialize_node(root)
