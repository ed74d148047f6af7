"""The three doors, the protocol, baselines and replays, through the recogniser role."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kmono_verify import InputError, is_k_monotone
from kmono_verify.cli import app
from kmono_verify.conformance import Command, conform, parametrize_with_checks

SMALL = {"max_d": 3, "max_k": 2, "max_r": 2}
SMALL_OPTIONS = ["--max-d=3", "--max-k=2", "--max-r=2"]
LITERAL_ADAPTER = """
from kmono_verify.reference import order

def check(values, k):
    return order.is_k_monotone(values.tolist(), k, order.cube_order(len(values).bit_length() - 1))
"""


def accept_everything(values, k):
    return True


def failures(report):
    return [result for result in report.claims if result.verdict == "refuted"]


@pytest.fixture(scope="module")
def compile_c(tmp_path_factory):
    if shutil.which("cc") is None:
        pytest.skip("needs a C compiler")

    def compiled(*flags):
        program = tmp_path_factory.mktemp("with a space") / "recogniser"
        source = Path(__file__).with_name("recogniser.c")
        subprocess.run(["cc", "-O2", *flags, "-o", program, source], check=True, timeout=300)
        return Command([str(program)])

    return compiled


def literal_recogniser(values, k):
    from kmono_verify.reference import order

    return order.is_k_monotone(values.tolist(), k, order.cube_order(len(values).bit_length() - 1))


@parametrize_with_checks("recogniser", literal_recogniser, **SMALL)
def test_the_parametriser(check):
    check()


def test_the_parametriser_fails_and_honours_a_baseline():
    def first_check(**options):
        mark = parametrize_with_checks("recogniser", accept_everything, **SMALL, **options)
        return mark.kwargs["ids"][0], mark.args[1][0]

    id, check = first_check()
    with pytest.raises(pytest.fail.Exception, match="To reproduce"):
        check()
    with pytest.raises(pytest.xfail.Exception, match="a stub"):
        first_check(baseline={id: "a stub"})[1]()


def test_a_c_program_passes(compile_c):
    assert conform("recogniser", compile_c(), max_d=7).as_expected


def test_a_wrong_c_program_fails_with_a_command_that_shows_it(compile_c):
    first = failures(conform("recogniser", compile_c("-DNEIGHBOURS_ONLY"), **SMALL))[0]
    shown = subprocess.run(
        first.reproduction, shell=True, capture_output=True, check=True, timeout=300
    )
    witness = first.refutation.witness
    values = witness["f"]["values"] if "f" in witness else witness["values"]
    assert json.loads(shown.stdout)["answer"] != is_k_monotone(values, witness["k"])


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("print('Welcome!')", "where a JSON object was due"),
        ("import sys; sys.exit('out of order')", "out of order"),
        ("import time; time.sleep(60)", "no answer in time"),
        ("print('{}')", 'no "answer"'),
    ],
)
def test_a_misbehaving_command_fails_clearly(program, words):
    report = conform("recogniser", Command([sys.executable, "-c", program]), timeout=0.4, **SMALL)
    assert words in " ".join(failures(report)[0].refutation.arithmetic)


def test_a_baseline_excuses_failures_and_warns_of_stale_entries(tmp_path):
    known = [result.id for result in failures(conform("recogniser", accept_everything, **SMALL))]
    baseline = tmp_path / "baseline.toml"
    baseline.write_text("".join(f'"{id}" = "a stub"\n' for id in [*known, "recogniser/gone"]))
    excused = conform("recogniser", accept_everything, baseline=baseline, **SMALL)
    assert excused.as_expected
    assert excused.warnings == ["the baseline names recogniser/gone, which is not a check"]
    mended = conform("recogniser", literal_recogniser, baseline=baseline, **SMALL)
    assert mended.as_expected
    assert sum("stale" in warning for warning in mended.warnings) == len(known)


def test_the_command_line_saves_replays_and_reproduces(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a report gives paths relative to the working directory
    adapter = tmp_path / "adapter.py"
    adapter.write_text("def check(values, k):\n    return True\n")
    arguments = ["conform", "recogniser", f"{adapter}:check", f"--out={tmp_path}/out"]

    def run():
        status = CliRunner().invoke(app, [*arguments, *SMALL_OPTIONS]).exit_code
        return status, json.loads((tmp_path / "out/report.json").read_text())["claims"][0]

    (status, first), (again, replayed) = run(), run()
    assert (status, again, replayed["evidence"][0]["method"]) == (1, 1, "replay")
    exec(first["reproduction"], {})
    assert "True" in capsys.readouterr().out
    adapter.write_text(LITERAL_ADAPTER)
    assert run()[0] == 0
    assert not list((tmp_path / "out").glob("certificates/*"))


def test_vectors_are_exported_and_never_over_a_file(tmp_path):
    file = tmp_path / "vectors.json"
    arguments = ["conform", "recogniser", f"--export={file}", *SMALL_OPTIONS]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    vectors = json.loads(file.read_text())["vectors"]
    assert {vector["expected"] for vector in vectors} == {True, False}
    assert all(is_k_monotone(**v["request"]) == v["expected"] for v in vectors)
    assert isinstance(CliRunner().invoke(app, arguments).exception, FileExistsError)


@pytest.mark.parametrize(
    ("role", "target", "options", "cause"),
    [
        ("sorter", "m:f", {}, "not a role"),
        ("recogniser", "no_colon", {}, "module:name"),
        ("recogniser", "no_such_module:f", {}, "No module named"),
        ("recogniser", "json:nothing", {}, "no attribute"),
        ("recogniser", Command("no-such-program"), {}, "cannot start"),
        ("recogniser", "m:f", {"max_d": 40}, "at most 20"),
        ("recogniser", "m:f", {"conventions": ["upside-down"]}, "no convention"),
    ],
)
def test_bad_usage_names_its_cause(role, target, options, cause):
    with pytest.raises(InputError, match=cause):
        conform(role, target, **options)


def test_a_target_in_a_script_may_use_a_lazy_import():
    script = f"""
lazy from kmono_verify import is_k_monotone
from kmono_verify.conformance import conform

def recognise(values, k):
    return is_k_monotone(values, k)

assert conform("recogniser", recognise, **{SMALL}).as_expected
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=300)
