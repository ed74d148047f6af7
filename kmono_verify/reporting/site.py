"""The report as a static site, which works from a file and makes no request."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from kmono_verify.claims.papers import item_of
from kmono_verify.claims.verdicts import Standing, Verdict
from kmono_verify.reporting import phrases, pictures
from kmono_verify.reporting.file_names import assign_file_stems
from kmono_verify.reporting.model import ClaimResult, PaperSummary, Report
from kmono_verify.reporting.summary import (
    get_display_name,
    get_grade,
    group_by_fault,
    summarize_report,
)
from kmono_verify.reporting.typesetting import typeset

_VERDICT_DESCRIPTIONS = {
    Verdict.PROVED: "holds for all parameters, by a machine-checked derivation",
    Verdict.CITED: "a theorem of the literature, run where it can be and not proved here",
    Verdict.VERIFIED: "holds rigorously on a stated finite range",
    Verdict.TESTED: "survived a search or a statistical test, which is not a proof",
    Verdict.REFUTED: "false, with a certificate that can be rechecked",
    Verdict.UNDECIDED: "not settled, and not counted as checked",
    Verdict.ERROR: "the check itself broke",
}
_STANDING_DESCRIPTIONS = {
    Standing.SOUND: "it holds, and so does all that it rests on",
    Standing.REPAIRED: "it or something that it rests on is false, and the repair holds",
    Standing.OPEN: "it or something that it rests on is not settled",
    Standing.BROKEN: "it or something that it rests on is false, and no repair carries it",
}
# The sections of the errata, the most serious first.
_SECTIONS = {
    "new": ("Newly refuted", "No erratum records these, so their weight is not yet judged."),
    "error": ("Errors", "The statement is false in the range that its authors intend."),
    "gap": ("Gaps", "The printed proof does not show the statement."),
    "remark": ("Remarks", "Degenerate cases, roundings and typos."),
}


def render_site_files(report: Report) -> dict[str, str]:
    """The text of each file of the site, by its name relative to the report's directory."""
    stems = assign_file_stems(claim.id for claim in report.claims)
    pages = {id: f"{stem}.html" for id, stem in stems.items()}
    render = partial(_render_template, _create_environment(report, pages))
    assets = files(__package__) / "templates"
    graph = pictures.draw_dependency_graph(report, lambda id: f"claims/{pages[id]}")
    return {
        **{name: (assets / name).read_text("utf-8") for name in ("site.css", "site.js")},
        **{
            f"claims/{pages[claim.id]}": render(
                "claim.html",
                root="../",
                claim=claim,
                steps=[each for each in report.claims if each.id.startswith(f"{claim.id}/")],
                dependants=[each.id for each in report.claims if claim.id in each.uses],
                originals=[each.id for each in report.claims if each.repair == claim.id],
                neighbourhood=pictures.draw_neighbourhood(report, claim.id, pages.__getitem__),
            )
            for claim in report.claims
        },
        "errata.html": render("errata.html", errata=_group_errata(report)),
        "graph.html": render("graph.html", graph=graph),
        "index.html": render("index.html", summaries=summarize_report(report)),
    }


def _render_template(
    environment: Environment, template: str, root: str = "", **values: object
) -> str:
    return environment.get_template(template).render(root=root, page=template, **values)


def _create_environment(report: Report, pages: Mapping[str, str]) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    papers = {paper.prefix: paper for paper in report.papers}
    environment.filters.update(
        typeset=typeset,
        name=get_display_name,
        page=pages.__getitem__,
        linked=partial(_link_claim_names, pages),
        by_item=_group_by_item,
        paper=lambda id: papers.get(id.split("/")[0]),
        tally=lambda claims: Counter(claim.verdict for claim in claims),
    )
    environment.globals.update(
        report=report,
        claims={claim.id: claim for claim in report.claims},
        phrases=phrases,
        pictures=pictures,
        meanings=_VERDICT_DESCRIPTIONS,
        standings=_STANDING_DESCRIPTIONS,
        sections=_SECTIONS,
    )
    return environment


def _group_by_item(claims: Iterable[ClaimResult]) -> dict[str, list[ClaimResult]]:
    groups: dict[str, list[ClaimResult]] = defaultdict(list)
    for claim in claims:
        groups[item_of(claim.id)].append(claim)
    return {item: sorted(group, key=lambda c: c.id.split("/")) for item, group in groups.items()}


def _link_claim_names(
    pages: Mapping[str, str], sentences: str, paper: PaperSummary | None
) -> Markup:
    """The sentences, with the name of each claim of the paper as a link to its page."""
    named = {
        get_display_name(id): id for id in pages if not paper or id.startswith(f"{paper.prefix}/")
    }
    named = {name: id for name, id in named.items() if name in sentences and "/" in id}
    if not named:
        return escape(sentences)
    names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    link = Markup('<a href="claims/{}">{}</a>')
    parts = re.split(rf"({names})(?![\w/-]|\.\d)", sentences)
    return Markup().join(
        link.format(pages[named[part]], part) if index % 2 else part
        for index, part in enumerate(parts)
    )


def _group_errata(report: Report) -> dict[str, list[list[ClaimResult]]]:
    """By grade. Within one, main results come first, and numbered items before their steps."""
    main = {id for paper in report.papers for id in paper.main_results}
    groups = sorted(
        group_by_fault(report.claims),
        key=lambda g: (g[0].id not in main, g[0].id != item_of(g[0].id)),
    )
    sections = {name: [g for g in groups if get_grade(g[0]) == name] for name in _SECTIONS}
    return {name: entries for name, entries in sections.items() if entries}
