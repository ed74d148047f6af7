"""A witness on its Hasse diagram."""

import textwrap
from dataclasses import replace
from itertools import pairwise

from kmono_verify.claims.diagrams import Diagram
from kmono_verify.claims.tally import Refutation
from kmono_verify.reporting.drawing import svg
from kmono_verify.reporting.model import Report

_RADIUS = 13


def draw_diagram(refutation: Refutation) -> str | None:
    """The witness with its chain in heavy lines, if the claim gave it a diagram."""
    return None if refutation.diagram is None else _draw_diagram(refutation.diagram)


def _draw_diagram(data: Diagram, background: str = "") -> str:
    rows = data.levels()
    half = max(_RADIUS, *(svg.estimate_text_width(value, 13) / 2 + 6 for value in data.values))
    names = max(svg.estimate_text_width(name, 11) for name in data.names)
    widest = max(map(len, rows))
    column = 2 * half + names + 26
    width = max(400, widest * column + 24)
    pitch = 60 if widest == 1 else 84
    positions = {
        point: (width / 2 + (i - (len(row) - 1) / 2) * column - names / 2, 24 + depth * pitch)
        for depth, row in enumerate(reversed(rows))
        for i, point in enumerate(row)
    }
    parts = [background]
    parts += [
        _draw_line(positions[u], positions[v], svg.format_stroke("muted", 1) + ";opacity:.45")
        for u, v in data.arcs
    ]
    for u, v in pairwise(data.chain):
        dashes = "" if (u, v) in data.arcs else ";stroke-dasharray:7 4"  # it skips a level
        parts.append(
            _draw_line(positions[u], positions[v], svg.format_stroke("refuted", 3.5) + dashes)
        )
    for point, (x, y) in positions.items():
        marked = point in data.chain
        fill = svg.get_colour("refuted" if marked else "bg")
        style = svg.format_stroke("refuted" if marked else "muted", 1.2, fill=fill)
        size = {"width": 2 * half, "height": 2 * _RADIUS, "rx": _RADIUS}
        colour = "bg" if marked else "fg"
        parts += [
            svg.create_element("rect", "", x=x - half, y=y - _RADIUS, style=style, **size),
            svg.create_text(
                data.values[point], x, y, size=13, colour=colour, anchor="middle", bold=marked
            ),
            svg.create_text(data.names[point], x + half + 5, y, size=11, colour="muted", halo=True),
        ]
    y = 24 + (len(rows) - 1) * pitch + 22
    for line in textwrap.wrap(data.caption.replace(" = ", "\u00a0=\u00a0"), int(width / 7)):
        y += 17
        parts.append(svg.create_text(line, width / 2, y, anchor="middle"))
    steps = ", ".join(f"{data.values[point]} at {data.names[point]}" for point in data.chain)
    return svg.create_svg(
        data.caption + (f" It takes {steps}." if steps else ""), parts, width, y + 16
    )


def draw_cover_picture(report: Report) -> str | None:
    """The largest witness with a marked chain, as a file that reads on any background."""
    drawn = [
        (len(found.diagram.names), claim.id, found.diagram)
        for claim in report.claims
        if (found := claim.refutation) and found.diagram and found.diagram.chain
    ]
    if not drawn:
        return None
    _, id, data = max(drawn, key=lambda each: each[0])
    background = svg.create_element(
        "rect", width="100%", height="100%", rx=8, style=f"fill:{svg.get_colour('bg')}"
    )
    return _draw_diagram(
        replace(data, caption=f"A counterexample to {id}. {data.caption}"), background
    )


def _draw_line(start: svg.Point, end: svg.Point, style: str) -> str:
    return svg.create_element("line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], style=style)
