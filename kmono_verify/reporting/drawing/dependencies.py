"""What rests on what: the whole report, and the surroundings of one claim."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

lazy import networkx as nx

from kmono_verify.claims.papers import item_of
from kmono_verify.claims.verdicts import Verdict
from kmono_verify.reporting.drawing import svg
from kmono_verify.reporting.drawing.layers import Arc, compute_layout
from kmono_verify.reporting.model import ClaimResult, PaperSummary, Report
from kmono_verify.reporting.phrases import MARKS, format_count
from kmono_verify.reporting.summary import get_display_name

Href = Callable[[str], str]

_HEIGHT = 52
_PITCH = 86
_MARGIN = 8
_GAP = 12
_COLUMN_WIDTH = 720


@dataclass
class _Block:
    markup: str
    width: float
    height: float


def draw_dependency_graph(report: Report, href: Href) -> str:
    """A panel for each paper, with an item's steps folded into it, and one for all other claims."""
    stated = _index_claims(report)
    papers = {paper.prefix: paper for paper in report.papers}
    panels: dict[str, dict[str, list[ClaimResult]]] = {key: {} for key in (*papers, "")}
    for claim in report.claims:
        prefix = claim.id.split("/")[0]
        panel = panels[prefix if prefix in papers else ""]
        item = item_of(claim.id)
        panel.setdefault(item if prefix in papers or item in stated else claim.id, []).append(claim)
    drawn = [
        (papers.get(key), list(_draw_components(items, stated, papers.get(key), href)))
        for key, items in panels.items()
        if items
    ]
    width = max([_COLUMN_WIDTH, *(block.width for _, blocks in drawn for block in blocks)])
    parts, y = list(_draw_legend()), 66.0
    for paper, blocks in drawn:
        if paper or len(drawn) > 1:
            heading = f"{paper.authors} ({paper.published})" if paper else "Outside the papers"
            parts.append(
                svg.create_element(
                    "path", d=f"M0 {y:.0f}h{width:.0f}", style=svg.format_stroke("line", 1)
                )
            )
            parts.append(svg.create_text(heading, 0, y + 22, size=15, bold=True))
            y += 48
        panel_block = _pack_rows(blocks, width)
        parts.append(svg.translate_group(panel_block.markup, 0, y))
        y += panel_block.height + 28
    name = f"What rests on what, among {format_count(len(report.claims), 'claim')}"
    return _create_padded_svg(name, "".join(parts), width, y - 28)


def draw_neighbourhood(report: Report, id: str, href: Href) -> str:
    """One claim, below the claims that rest on it and above those that it rests on."""
    stated = _index_claims(report)
    claim = stated[id]
    names = {claim.id, *claim.covers}
    users = [other.id for other in report.claims if names.intersection(other.uses)]
    used = list(dict.fromkeys(stated[each].id if each in stated else each for each in claim.uses))

    def box(other: str) -> _Block:
        if other not in stated:
            return _draw_box(other, [("not in this report", "muted")], None, tooltip=other)
        found, own = stated[other], other == claim.id
        notes = [(_get_status(found), "muted"), (f"standing: {found.standing}", "muted")]
        return _draw_box(
            other, notes, found.verdict, tooltip=other, url=None if own else href(other), bold=own
        )

    boxes = [list(map(box, ids)) for ids in (users, [claim.id], used)]
    width = max([_COLUMN_WIDTH - 2 * _GAP, *(each.width for row in boxes for each in row)])
    width = min(width, max(sum(each.width + _GAP for each in row) for row in boxes))
    rows = [_pack_rows(row, width, gap=8) for row in boxes]
    parts: list[str] = []
    middle, y = width / 2 + _GAP, 0.0
    for row in filter(lambda row: row.markup, rows):
        if parts:
            parts.append(svg.create_arrow([(middle, y + 30), (middle, y + 1)]))
            parts.append(svg.create_text("supports", middle + 9, y + 16, size=11, colour="muted"))
            y += 30
        pad = 0 if row is rows[1] else 10
        if pad:
            size = {"width": row.width + 2 * pad, "height": row.height + 2 * pad}
            style = svg.format_stroke("line", 1)
            left = middle - row.width / 2 - pad
            parts.append(svg.create_element("rect", "", x=left, y=y, rx=10, style=style, **size))
        parts.append(svg.translate_group(row.markup, _GAP, y + pad))
        y += row.height + 2 * pad
    name = f"{id} rests on {format_count(len(used), 'claim')}, and supports {len(users)}"
    return _create_padded_svg(name, "".join(parts), 2 * middle, y)


def _index_claims(report: Report) -> dict[str, ClaimResult]:
    covering = {item: claim for claim in report.claims for item in claim.covers}
    return covering | {claim.id: claim for claim in report.claims}


def _create_padded_svg(name: str, markup: str, width: float, height: float) -> str:
    content = [svg.translate_group(markup, _MARGIN, _MARGIN)]
    return svg.create_svg(name, content, width + 2 * _MARGIN, height + 2 * _MARGIN, has_links=True)


def _draw_legend() -> Iterator[str]:
    x = 0.0
    for verdict, mark in MARKS.items():
        yield svg.create_text(f"{mark} {verdict}", x, 8, colour=verdict, bold=True)
        x += svg.estimate_text_width(verdict) + 36
    for y, note in (
        (
            29,
            "An arrow means “supports the item or a step of it”. A dashed one closes a cycle.",
        ),
        (
            46,
            "A heavy box is a main result. Implied arrows and those between panels are omitted.",
        ),
    ):
        yield svg.create_text(note, 0, y, colour="muted")


def _draw_components(
    items: Mapping[str, list[ClaimResult]],
    stated: Mapping[str, ClaimResult],
    paper: PaperSummary | None,
    href: Href,
) -> Iterator[_Block]:
    """The connected parts of a panel, the largest first."""
    folded_into = {claim.id: item for item, claims in items.items() for claim in claims}
    weights: Counter[Arc] = Counter()
    for item, claims in items.items():
        for claim in claims:
            for used in (folded_into.get(stated[id].id) for id in claim.uses if id in stated):
                if used not in (None, item):
                    # Where folding makes a cycle, what the item itself uses outweighs its steps.
                    weights[item, str(used)] += len(folded_into) if claim.id == item else 1
    graph, backward = nx.DiGraph(), []
    graph.add_nodes_from(items)
    for (user, used), _ in weights.most_common():
        if nx.has_path(graph, used, user):
            backward.append((used, user))
        else:
            graph.add_edge(user, used)
    direct = set(nx.transitive_reduction(graph).edges)
    arcs = sorted({*direct, *backward})
    for part in sorted(nx.weakly_connected_components(graph), key=len, reverse=True):
        boxes = {item: _draw_item(item, items[item], paper, href) for item in items if item in part}
        yield _draw_layers(boxes, [arc for arc in arcs if arc[0] in part], direct, set(backward))


def _draw_layers(
    boxes: Mapping[str, _Block], arcs: Sequence[Arc], direct: set[Arc], backward: set[Arc]
) -> _Block:
    layout = compute_layout({item: box.width for item, box in boxes.items()}, arcs)
    routes = {arc: [layout.x[arc[0]], *layout.bends[arc], layout.x[arc[1]]] for arc in arcs}

    def get_port_x(arc: Arc, end: int) -> float:
        """Arcs fan out along a box's edge, in the order of where they go."""
        fan = sorted((routes[a][-2 if end else 1], a) for a in arcs if a[end] == arc[end])
        offset = [other for _, other in fan].index(arc) - (len(fan) - 1) / 2
        return layout.x[arc[end]] + offset * min(14, 0.8 * boxes[arc[end]].width / len(fan))

    parts = []
    for arc in arcs:
        top = layout.layer[arc[0]] * _PITCH
        points = [(get_port_x(arc, 0), top + _HEIGHT)]
        for i, x in enumerate(layout.bends[arc], start=1):
            points += [(x, top + i * _PITCH), (x, top + i * _PITCH + _HEIGHT)]
        points.append((get_port_x(arc, 1), layout.layer[arc[1]] * _PITCH))
        if arc in direct:
            parts.append(svg.create_arrow(points[::-1]))
        if arc in backward:
            parts.append(svg.create_arrow([(x + 6, y) for x, y in points], dashed=True))
    for item, box in boxes.items():
        parts.append(
            svg.translate_group(
                box.markup, layout.x[item] - box.width / 2, layout.layer[item] * _PITCH
            )
        )
    return _Block("".join(parts), layout.width, max(layout.layer.values()) * _PITCH + _HEIGHT)


def _draw_item(
    item: str, claims: list[ClaimResult], paper: PaperSummary | None, href: Href
) -> _Block:
    own = next((claim for claim in claims if claim.id == item), None)
    steps = Counter(claim.verdict for claim in claims if claim is not own)
    failing_verdicts = (Verdict.ERROR, Verdict.REFUTED, Verdict.UNDECIDED)
    worst = next((verdict for verdict in failing_verdicts if steps[verdict]), None)
    notes = [(_get_status(own), "muted")] if own else []
    if worst:
        notes.append(
            (f"{MARKS[worst]} {steps[worst]} of {format_count(steps.total(), 'step')}", worst)
        )
    elif steps:
        notes.append(
            (f"{format_count(steps.total(), 'step')} hold{'s' * (steps.total() == 1)}", "muted")
        )
    name = item.partition("/")[2] if paper else item
    return _draw_box(
        get_display_name(item).replace("Equation", "Eq.") if paper else name,
        notes,
        own.verdict if own else None,
        tooltip="\n".join(
            f"{MARKS[claim.verdict]} {claim.id}: {claim.verdict}" for claim in claims
        ),
        url=href((own or claims[0]).id),
        bold=paper is not None and not {name, item}.isdisjoint(paper.main_results),
    )


def _get_status(claim: ClaimResult) -> str:
    """A slip at a boundary must not look like a false theorem."""
    if claim.verdict is Verdict.REFUTED and claim.erratum:
        return claim.erratum.grade
    return claim.verdict


def _draw_box(
    label: str,
    notes: Sequence[tuple[str, str]],  # the text and colour of each
    verdict: Verdict | None,
    *,
    tooltip: str,
    url: str | None = None,
    bold: bool = False,
) -> _Block:
    label = f"{MARKS[verdict]} {label}" if verdict else label
    widths = (svg.estimate_text_width(note, 10.5) for note, _ in notes)
    width = 14 + max(svg.estimate_text_width(label) * (1.1 if bold else 1), *widths)
    top = _HEIGHT / 2 - 6.5 * len(notes) - 1
    colour = verdict or "muted"
    opacity = 0.14 if verdict is Verdict.REFUTED else 0.07
    style = svg.format_stroke(colour, 2.6 if bold else 1.1, fill=svg.get_colour(colour))
    style += f";fill-opacity:{opacity}"
    markup = (
        svg.create_title(tooltip)
        + svg.create_element("rect", width=width, height=_HEIGHT, rx=6, style=style)
        + svg.create_text(label, width / 2, top, anchor="middle", bold=bold)
        + "".join(
            svg.create_text(
                note, width / 2, top + 1.5 + 13 * i, size=10.5, colour=note_colour, anchor="middle"
            )
            for i, (note, note_colour) in enumerate(notes, start=1)
        )
    )
    markup = (
        svg.create_element("g", markup)
        if url is None
        else svg.create_element("a", markup, href=url)
    )
    return _Block(markup, width, _HEIGHT)


def _pack_rows(blocks: Iterable[_Block], width: float, *, gap: float = 22) -> _Block:
    """The blocks in rows, each row centred within `width`."""
    rows: list[list[_Block]] = []
    for block in blocks:
        if not rows or sum(each.width + gap for each in rows[-1]) + block.width > width:
            rows.append([])
        rows[-1].append(block)
    parts, y, widest = [], 0.0, 0.0
    for row in rows:
        row_width = sum(block.width + gap for block in row) - gap
        x, widest = (width - row_width) / 2, max(widest, row_width)
        for block in row:
            parts.append(svg.translate_group(block.markup, x, y))
            x += block.width + gap
        y += max(block.height for block in row) + gap
    return _Block("".join(parts), widest, y - gap)
