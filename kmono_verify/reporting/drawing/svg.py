"""The pieces of which every picture is made. All text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape

from kmono_verify.reporting.sanitizing import escape_control_characters

Point = tuple[float, float]

FONT = "system-ui,'Segoe UI','DejaVu Sans',sans-serif"
FALLBACK_COLOURS = {
    "fg": "#1f2328",
    "muted": "#59636e",
    "line": "#d1d9e0",
    "bg": "#ffffff",
    "proved": "#1a7f37",
    "cited": "#2b55a8",
    "verified": "#0969da",
    "tested": "#8250df",
    "refuted": "#cf222e",
    "undecided": "#9a6700",
    "error": "#bc4c00",
}


def get_colour(name: str) -> str:
    return f"var(--{name},{FALLBACK_COLOURS[name]})"


def create_element(tag: str, content: str = "", **attributes: str | float) -> str:
    """`content` is markup. An underscore in an attribute's name stands for a hyphen."""
    serialized = "".join(
        f' {name.replace("_", "-")}="{_format_attribute(value)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{serialized}>{content}</{tag}>"


def _format_attribute(value: str | float) -> str:
    return (
        escape(escape_control_characters(value))
        if isinstance(value, str)
        else f"{round(value, 1):g}"
    )


def create_title(label: str) -> str:
    return create_element("title", escape(escape_control_characters(label)))


def create_text(
    label: str,
    x: float,
    y: float,
    *,
    size: float = 12,
    colour: str = "fg",
    anchor: str = "start",
    bold: bool = False,
    halo: bool = False,
) -> str:
    """One line, with its middle at the height `y`. A halo keeps it legible over lines."""
    style = f"fill:{get_colour(colour)};font-size:{size}px" + ";font-weight:600" * bold
    style += f";stroke:{get_colour('bg')};stroke-width:4;paint-order:stroke" * halo
    content = escape(escape_control_characters(label))
    return create_element("text", content, x=x, y=y + 0.35 * size, text_anchor=anchor, style=style)


def estimate_text_width(label: str, size: float = 12) -> float:
    """An estimate, since the reader's browser chooses the font."""
    narrow = sum(letter in " .,:;/()-ijlrtf" for letter in label)
    return size * (0.66 * len(label) - 0.28 * narrow)


def format_stroke(colour: str, width: float, *, fill: str = "none") -> str:
    return f"fill:{fill};stroke:{get_colour(colour)};stroke-width:{width}"


def create_arrow(points: Sequence[Point], *, dashed: bool = False) -> str:
    """A smooth line that is vertical at each of the points, with a head at the last."""
    (x, y), head = points[0], 5 if points[-1][1] > points[0][1] else -5
    path = f"M{x:.0f} {y:.0f}"
    for next_x, next_y in (*points[1:-1], (points[-1][0], points[-1][1] - head)):
        middle = (y + next_y) / 2
        path += f"C{x:.0f} {middle:.0f} {next_x:.0f} {middle:.0f} {next_x:.0f} {next_y:.0f}"
        x, y = next_x, next_y
    style = format_stroke("muted", 1.1) + ";opacity:.7" + ";stroke-dasharray:4 3" * dashed
    tip = f"M{x - 3:.0f} {y:.0f}h6l-3 {head}z"
    return create_element("path", d=path, style=style) + create_element(
        "path", d=tip, style=f"fill:{get_colour('muted')}"
    )


def translate_group(content: str, x: float, y: float) -> str:
    return create_element("g", content, transform=f"translate({x:.0f} {y:.0f})")


def create_svg(
    name: str, parts: Iterable[str], width: float, height: float, *, has_links: bool = False
) -> str:
    return create_element(
        "svg",
        create_title(name) + "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        width=round(width),
        height=round(height),
        role="group" if has_links else "img",  # a screen reader does not look inside an image
        aria_label=name,
        font_family=FONT,
        # A graph scrolls, since shrinking it to a phone would leave nothing to read.
        style="height:auto" + ";max-width:100%" * (not has_links),
    )
