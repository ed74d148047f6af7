from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmono_verify import Effort, Plot, Table, Verdict
from kmono_verify.claims.claim import Erratum
from kmono_verify.claims.diagrams import Diagram
from kmono_verify.claims.tally import Refutation, Tally
from kmono_verify.claims.verdicts import Standing
from kmono_verify.reporting import pictures
from kmono_verify.reporting.drawing.layers import compute_layout
from kmono_verify.reporting.model import ClaimResult, EvidenceResult, PaperSummary, Report

SPECIAL_CHARACTERS = '<b>&"$x_{$\x01'


def result(id, *uses, verdict=Verdict.VERIFIED, **fields):
    blank = dict.fromkeys(("reason", "source", "erratum", "repair"))
    empty = {"covers": [], "constants": {}, "surprises": [], "text": ""}
    return ClaimResult(
        id=id, uses=list(uses), verdict=verdict, standing=Standing.SOUND, **blank | empty | fields
    )


def report(*claims):
    papers = [PaperSummary("p", SPECIAL_CHARACTERS, "Title", "2024", [], {}, [])]
    return Report(
        effort=Effort.QUICK, seed=0, false_alarm_bound=0, papers=papers, claims=claims, problems=[]
    )


def found(picture, tag):
    root = ElementTree.fromstring(picture)
    assert root[0].tag.endswith("title")
    assert not any("id" in node.attrib for node in root.iter())
    return root.findall(f".//{{*}}{tag}")


def get_labels(picture):
    return [node.text for node in found(picture, "text")]


def get_links(picture):
    return sorted(node.get("href") for node in found(picture, "a"))


def arrows(picture):
    return [node.get("style") for node in found(picture, "path") if "C" in node.get("d")]


def test_steps_fold_into_their_item():
    erratum = Erratum("boundary", "", "", None)
    claims = [
        result("p/lemma-1", verdict=Verdict.REFUTED, erratum=erratum),
        result("p/lemma-1/a", verdict=Verdict.REFUTED),
        result("p/lemma-1/b"),
    ]
    picture = pictures.draw_dependency_graph(report(*claims), lambda id: f'"{id}')
    assert get_links(picture) == ['"p/lemma-1']
    assert {"✗ Lemma 1", "remark", "✗ 1 of 2 steps"} <= set(get_labels(picture))


def test_implied_arrows_and_those_to_other_panels_are_omitted():
    claims = [result("p/a", "p/b", "p/c", "fact"), result("p/b", "p/c"), result("p/c", "absent")]
    picture = pictures.draw_dependency_graph(report(*claims, result("fact")), str)
    assert len(arrows(picture)) == 2
    assert get_links(picture) == ["fact", "p/a", "p/b", "p/c"]


def test_a_cycle_made_by_folding_is_dashed():
    claims = [result("p/a", "p/b"), result("p/b"), result("p/b/step", "p/a")]
    picture = pictures.draw_dependency_graph(report(*claims), str)
    assert ["dasharray" in style for style in arrows(picture)] == [False, True]


@pytest.mark.parametrize("ids", [[], ["mine"], ["mine", "my/own/other"]])
def test_claims_need_no_paper(ids):
    assert get_links(pictures.draw_dependency_graph(report(*map(result, ids)), str)) == ids


def test_a_neighbourhood_follows_covered_equations():
    claims = [result("a", "p/eq-1"), result("b", "c", "absent", covers=["p/eq-1"]), result("c")]
    picture = pictures.draw_neighbourhood(report(*claims, result("unrelated")), "b", str)
    assert get_links(picture) == ["a", "c"]
    assert "absent" in get_labels(picture)


@given(st.sets(st.sampled_from(list(combinations("abcdefghijkl", 2))), max_size=15))
def test_arcs_lead_down_and_boxes_never_overlap(arcs):
    layout = compute_layout(dict.fromkeys("abcdefghijkl", 50), sorted(arcs))
    assert all(layout.layer[u] + len(layout.bends[u, v]) + 1 == layout.layer[v] for u, v in arcs)
    places = sorted((layout.layer[node], x) for node, x in layout.x.items())
    assert all(i < j or x + 50 < y for (i, x), (j, y) in pairwise(places))


def test_a_diagram_marks_its_chain_and_becomes_the_cover():
    data = Diagram(SPECIAL_CHARACTERS, ["x", "y", "<z>"], ["1", "1", "0"], [(0, 1), (1, 2)], [0, 2])
    refutation = Refutation("point", {}, "", diagram=data)
    picture = pictures.draw_diagram(refutation)
    assert ["refuted" in line.get("style") for line in found(picture, "line")] == [0, 0, 1]
    assert "<z>" in get_labels(picture)
    evidence = EvidenceResult("", "", Verdict.REFUTED, None, Tally(refutation=refutation))
    refuted = result("mine", verdict=Verdict.REFUTED, evidence=[evidence])
    assert "counterexample to mine" in " ".join(
        get_labels(pictures.draw_cover_picture(report(refuted)))
    )
    assert pictures.draw_cover_picture(report(result("mine"))) is None
    assert pictures.draw_diagram(Refutation("point", {}, "")) is None


@pytest.mark.parametrize("xs", [[1, 10, 100, 1000], ["a", "b", SPECIAL_CHARACTERS, None]])
def test_a_plot_skips_cells_that_it_cannot_draw(xs):
    rows = list(zip(xs, [1, None, 0, 1e-9], [2, "1e999", 3, 4], strict=True))
    spec = Plot("n", [SPECIAL_CHARACTERS], "y", ["top"], log_x=True, log_y=True)
    table = Table(SPECIAL_CHARACTERS, "", ["n", SPECIAL_CHARACTERS, "top"], rows, spec)
    picture = pictures.draw_plot(table)
    assert picture == pictures.draw_plot(table)
    assert {SPECIAL_CHARACTERS[:-1] + r"\x01", "bound: top"} <= set(get_labels(picture))
    markers = [node for node in found(picture, "path") if node.get("transform")]
    assert sum("--verified" in node.get("style") for node in markers) == 3  # one is the legend's


@pytest.mark.parametrize("spec", [None, Plot("n", ["y"], "y")])
def test_nothing_to_plot(spec):
    assert pictures.draw_plot(Table("", "", ["n", "y"], [[1, None]], spec)) is None
