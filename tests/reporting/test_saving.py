"""Where a run's report goes when the output directory already holds one."""

import json
import re
import shutil
from pathlib import Path

import pytest

from kmono_verify import Verdict
from kmono_verify.conformance import conform
from kmono_verify.reporting.output_directory import OutputDirectory
from kmono_verify.reporting.saving import save_report
from kmono_verify.reporting.selection import Selection
from kmono_verify.reporting.stored import read_report

FORMAT_1 = Path(__file__).parent / "format_1"
LIMITS = {"t/true": 100, "t/false": 3, "t/wrong": 5}
SMALL = {"max_d": 2, "max_k": 1, "max_r": 2}
SMALL_OPTIONS = ["--max-d=2", "--max-k=1", "--max-r=2"]


def accept_all(values, k):
    return True


def reject_all(values, k):
    return False


def get_report_directory(output):
    return Path(re.search(r"^Report: (.*)$", output, re.MULTILINE)[1]).parent.resolve()


def read_ids(directory):
    return {claim.id for claim in read_report(directory).claims}


@pytest.mark.parametrize("kind", ["one id", "other claims", "same ids", "built-in", "conform"])
def test_another_selection_leaves_the_report_unchanged(
    kind, run_kmono, write_claims, read_files, output_directory, tmp_path
):
    mine = write_claims(LIMITS)
    (tmp_path / "adapter.py").write_text("def check(values, k):\n    return True\n")
    arguments = {
        "one id": ["verify", mine, "t/false", "--seed=1"],
        "other claims": ["verify", write_claims({"u/false": 1}, name="other.py")],
        "same ids": ["verify", write_claims(dict.fromkeys(LIMITS, 1), name="same.py")],
        "built-in": ["verify", "black/eq-15"],
        "conform": ["conform", "recogniser", "adapter.py:check", *SMALL_OPTIONS],
    }[kind]
    run_kmono("verify", mine)
    before = read_files()
    directory = get_report_directory(run_kmono(*arguments)[1])
    assert before.items() <= read_files().items()
    assert directory.parent == output_directory / "runs"
    for claim in read_report(directory).claims:
        if claim.certificate:
            assert (directory / claim.certificate).is_file()
            assert (output_directory / claim.certificate).is_file()
    assert get_report_directory(run_kmono(*arguments)[1]) == directory

    after = read_files()
    assert get_report_directory(run_kmono("verify", mine)[1]) == output_directory
    assert read_files() == after


def test_a_conflicting_certificate_is_located_in_the_output(run_kmono, write_claims):
    run_kmono("verify", write_claims({"t/false": 3}))
    other = write_claims({"t/false": 7}, name="other.py")
    _, output = run_kmono("verify", other)
    certificate = re.search(r"\S*runs/\S*t\.false\.json", output)[0]
    assert run_kmono("recheck", other, certificate)[0] == 0


def test_a_wider_run_takes_the_top_level_and_keeps_the_earlier_report(
    run_kmono, write_claims, read_files, output_directory
):
    mine = write_claims(LIMITS)
    assert get_report_directory(run_kmono("verify", mine, "t/false")[1]) == output_directory
    before = read_files()
    assert get_report_directory(run_kmono("verify", mine)[1]) == output_directory
    assert read_ids(output_directory) == set(LIMITS)
    (moved,) = (output_directory / "runs").iterdir()
    assert {name: (moved / name).read_bytes() for name in before} == before


def test_one_conformance_target_keeps_the_saved_failures_of_another(output_directory):
    def get_failures(target):
        report = conform("recogniser", target, out=output_directory, **SMALL)
        return {
            c.id: (c.refutation.witness, c.evidence[0].method)
            for c in report.claims
            if c.refutation
        }

    first = get_failures(accept_all)
    assert get_failures(reject_all).keys() & first.keys()
    assert get_failures(accept_all) == {
        id: (witness, "replay") for id, (witness, _) in first.items()
    }


@pytest.fixture
def released_directory(output_directory):
    """The output of `kmono verify --claims mine.py` in version 0.1.0."""
    shutil.copytree(FORMAT_1 / "own_claims", output_directory)
    return output_directory


def test_a_directory_of_format_1_survives_a_partial_run(
    released_directory, run_kmono, write_claims, read_files
):
    before = read_files()
    assert run_kmono("verify", write_claims(LIMITS), "t/true")[0] == 0
    assert before.items() <= read_files().items()


def test_a_directory_of_format_1_is_replaced_by_the_same_selection(
    released_directory, run_kmono, write_claims, read_files
):
    assert run_kmono("verify", write_claims({"t/renamed": 100}))[0] == 0
    assert read_ids(released_directory) == {"t/renamed"}
    assert not [name for name in read_files() if name.startswith(("runs/", "certificates/"))]


def test_colliding_and_long_ids_get_distinct_valid_files(
    run_kmono, write_claims, read_files, output_directory
):
    ids = ["t/a/b", "t/a.b", "t/A/b", "con/x", "t/" + "x" * 250, "t/" + "x" * 600, "t/Plain.name"]
    mine = write_claims({id: index for index, id in enumerate(ids)})
    assert run_kmono("verify", mine)[0] == 1
    claims = read_report(output_directory).claims
    assert {claim.verdict for claim in claims} == {"refuted"}
    for directory in ("claims/", "certificates/"):
        names = {name.lower() for name in read_files() if name.startswith(directory)}
        assert len(names) == len(ids)
        assert not any(name.startswith(f"{directory}con.") for name in names)
    for claim in claims:
        assert json.loads(read_files()[claim.certificate])["claim"] == claim.id
    assert run_kmono("recheck", mine, *(output_directory / c.certificate for c in claims))[0] == 0
    assert {"certificates/t.a.b.json", "certificates/t.Plain.name.json"} <= read_files().keys()
    for page in output_directory.rglob("*.html"):
        for link in re.findall(r'href="(?!#|data:)([^"]*)"', page.read_text("utf-8")):
            assert (page.parent / link).is_file()

    partial = get_report_directory(run_kmono("verify", mine, "t/a.b")[1])
    assert read_report(partial).claims[0].certificate in {
        claim.certificate for claim in claims if claim.id == "t/a.b"
    }


def test_a_full_run_of_the_papers_always_takes_the_top_level(
    run_kmono, write_claims, read_files, output_directory
):
    run_kmono("verify", write_claims(LIMITS))
    before = read_files()
    selection = Selection.from_claims([], [], output_directory)
    save_report(read_report(FORMAT_1), OutputDirectory(output_directory), selection)
    assert read_ids(output_directory) == read_ids(FORMAT_1)
    (moved,) = (output_directory / "runs").iterdir()
    assert {name: (moved / name).read_bytes() for name in before} == before
    assert "certificates/t.false.json" in read_files()
    assert "claims/t.false.html" not in read_files()


def test_the_copy_of_a_certificate_goes_once_its_claim_holds(
    run_kmono, write_claims, read_files, output_directory, tmp_path
):
    run_kmono("verify", write_claims(LIMITS), "t/false")
    report = read_report(output_directory)
    report.claims[0].verdict, report.claims[0].certificate = Verdict.VERIFIED, None
    selection = Selection.from_claims([tmp_path / "mine.py"], [], output_directory)
    save_report(report, OutputDirectory(output_directory), selection)
    (certificate,) = (name for name in read_files() if name.endswith("t.false.json"))
    assert certificate.startswith("runs/")
