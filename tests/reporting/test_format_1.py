"""Files that version 0.1.0 wrote, or accepted, still open."""

import shutil
from pathlib import Path

import pytest

from kmono_verify.reporting.files import render_report_files
from kmono_verify.reporting.stored import read_report

SAMPLES = Path(__file__).parent / "format_1"
CONFORM = ["conform", "recogniser", "adapter.py:check", "--max-d=2", "--max-k=1", "--max-r=2"]


@pytest.mark.parametrize(
    ("directory", "id"),
    [
        (".", "black/lemma-3.3/small-scale"),
        ("own_claims", "t/coin"),
        ("conformance", "recogniser/search"),
    ],
)
def test_a_report_opens_and_renders(directory, id, run_kmono):
    assert id in render_report_files(read_report(SAMPLES / directory))["report.md"]
    assert run_kmono("diff", "--strict", SAMPLES / directory, SAMPLES / directory)[0] == 0


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("certificates/*.json")), ids=lambda x: x.stem)
def test_a_certificate_is_accepted_or_says_what_became_of_its_claim(file, run_kmono):
    status, output = run_kmono("recheck", file)[:2]
    assert (status, "ACCEPTED" in output) == (0, True) or (
        status,
        "What became of it" in output,
    ) == (1, True)


def test_a_statistical_certificate_is_accepted(run_kmono, tmp_path):
    claims = shutil.copy(SAMPLES / "own_claims.txt", tmp_path / "mine.py")
    certificate = SAMPLES / "own_claims/certificates/t.coin.json"
    assert run_kmono("recheck", f"--claims={claims}", certificate)[0] == 0


def test_saved_failures_replay_and_a_baseline_excuses_them(run_kmono, output_directory, tmp_path):
    shutil.copytree(SAMPLES / "conformance", output_directory)
    (tmp_path / "adapter.py").write_text("def check(values, k):\n    return True\n")
    assert run_kmono(*CONFORM, f"--baseline={SAMPLES / 'baseline.toml'}")[0] == 0
    report = read_report(output_directory)
    methods = [claim.evidence[0].method for claim in report.claims if claim.refutation]
    assert (methods, report.warnings) == (["replay"] * 5, [])
    assert not (output_directory / "runs").exists()
