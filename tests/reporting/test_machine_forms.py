import json
from xml.etree import ElementTree

import jsonschema
import pytest

from kmono_verify import (
    Exhaustive,
    FailsWith,
    InputError,
    Natural,
    Search,
    at_most,
    claim,
)
from kmono_verify.reporting.changes import find_changes
from kmono_verify.reporting.files import render_report_files
from kmono_verify.reporting.markdown import escape_prose
from kmono_verify.reporting.stored import read_report
from kmono_verify.running.collection import ClaimRegistry
from kmono_verify.running.runner import verify
from kmono_verify.running.shards import Settings

HOSTILE = "<script>alert(1)</script> | [x](javascript:y) \x00 &"


def create_claim(*evidence, id="t/bound", limit=100):
    def statement(n: Natural, *, limit=limit):
        return at_most(n, limit)

    statement.__doc__ = HOSTILE
    return claim(id)(statement).check(*evidence)


def create_report(*claims):
    return verify(ClaimRegistry((), {c.id: c for c in claims}), [c.id for c in claims], Settings())


def find_regressions(old, new):
    return [
        (c.kind, c.text)
        for c in find_changes(create_report(*old), create_report(*new))
        if c.is_regression
    ]


TEN = Exhaustive(n=range(10))


def test_the_report_obeys_its_schema_and_reads_back_whole(tmp_path):
    report = create_report(create_claim(TEN), create_claim(TEN, id="t/false", limit=3))
    files = render_report_files(report)
    jsonschema.validate(json.loads(files["report.json"]), json.loads(files["report.schema.json"]))
    (tmp_path / "report.json").write_text(files["report.json"], "utf-8")
    assert render_report_files(read_report(tmp_path))["report.json"] == files["report.json"]


def test_junit_fails_only_what_is_not_as_recorded():
    known = create_claim(TEN, id="t/known", limit=3).erratum(
        "typo", HOSTILE, survives="", repair=None
    )
    report = create_report(create_claim(TEN), known, create_claim(TEN, id="t/new", limit=3))
    suite = ElementTree.fromstring(render_report_files(report)["junit.xml"])[0]
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert suite.find("testcase[failure]").get("name") == "t/new"


def test_junit_has_only_what_the_jenkins_schema_allows():
    allowed = {  # the children and attributes in junit-10.xsd, for the elements that are written
        "testsuites": ({"testsuite"}, set()),
        "testsuite": ({"testcase"}, {"name", "tests", "failures", "errors", "skipped"}),
        "testcase": ({"skipped", "error", "failure", "system-out"}, {"name", "classname"}),
        **dict.fromkeys(("skipped", "error", "failure"), (set(), {"message"})),
        "system-out": (set(), set()),
    }
    report = create_report(create_claim(TEN), create_claim(TEN, id="t/new", limit=3))
    report.problems.append(HOSTILE)
    root = ElementTree.fromstring(render_report_files(report)["junit.xml"])
    for element in root.iter():
        children, attributes = allowed[element.tag]
        assert {child.tag for child in element} <= children
        assert element.attrib.keys() <= attributes
    assert root.findtext(".//system-out") == "verdict: verified\nstanding: sound"


def test_prose_is_escaped_and_mathematics_is_not():
    assert escape_prose("a|<b> $x_1$") == r"a\|\<b\> $`x_1`$"


def test_markdown_keeps_text_as_text():
    markdown = render_report_files(create_report(create_claim(TEN, limit=3)))["report.md"]
    assert r"\<script\>alert(1)\</script\> \| \[x\](javascript:y)" in markdown


def test_growth_and_reordering_are_not_regressions():
    wider = create_claim(Exhaustive(n=[50]), TEN, Search(n=range(50)))
    assert find_regressions([create_claim(TEN)], [wider, create_claim(TEN, id="t/other")]) == []


@pytest.mark.parametrize(
    ("new", "kind", "text"),
    [
        ([create_claim(TEN, limit=3)], "verdict", "verified → refuted"),
        ([create_claim(Search(n=range(50)))], "verdict", "verified → tested"),
        ([create_claim(Search(n=range(50)))], "coverage", "lost exhaustive"),
        ([create_claim(TEN, id="t/other")], "coverage", "is gone"),
        ([create_claim(TEN)], "coverage", "false neighbours 1 → 0"),
        ([create_claim(Exhaustive(n=range(7)), FailsWith(limit=5))], "range", "10 → 7 valid cases"),
        ([create_claim(TEN, FailsWith(limit=50))], "verdict", "survived"),
    ],
)
def test_each_kind_of_regression_is_found(new, kind, text):
    found = find_regressions([create_claim(TEN, FailsWith(limit=5))], new)
    assert any(each == kind and text in words for each, words in found), found


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": 1, "cla', "Invalid JSON"), ("[]", "not a report"), ('{"format": 9}', "format 9")],
)
def test_a_foreign_file_is_named_as_such(tmp_path, text, cause):
    (tmp_path / "report.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_report(tmp_path)
