import json
import subprocess
import sys

import pytest

from kmono_verify.cli import main

CLAIMS = '''
import os
from kmono_verify import Exhaustive, FailsIfStrict, FailsWith, MonteCarlo, Natural, Search
from kmono_verify import at_most, claim, given, probability, ratio
from kmono_verify.objects import BooleanFunction, Function, alternation, mean

@claim("t/small")
def small(n: Natural, *, most=100):
    """Numbers are small."""
    return given(even=n % 2 == 0).then(at_most(n, most))

small.check(Exhaustive(n=range(101), shards=3), Search(n=range(101)), FailsIfStrict())
tiny = small.variant("tiny", "They are tiny.", most=4).check(Exhaustive(n=range(9), shards=2))
tiny.erratum("step", "Six is not.", survives="They are small.", repair=small)

@claim("t/coin")
def coin():
    return at_most(probability("heads", count=lambda rng, n: rng.binomial(n, 0.5)), ratio(1, 4))

coin.check(MonteCarlo()).erratum("theorem", "It is fair.", survives="Nothing.", repair=None)

@claim("t/monotone")
def monotone(f: BooleanFunction):
    return at_most(alternation(f), 1)

monotone.undecided("It is left to certificates.")
'''
POINT = {"format": 2, "claim": "t/small/tiny", "kind": "point", "witness": {"n": 6}}


def about_function(**f):
    return {**POINT, "claim": "t/monotone", "witness": {"f": f}}


@pytest.fixture
def kmono(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, more=""):
        (tmp_path / "mine.py").write_text(CLAIMS + more)
        monkeypatch.setattr(sys, "argv", ["kmono", *arguments, f"--claims={tmp_path / 'mine.py'}"])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, "".join(capsys.readouterr())

    return run


def test_one_job_and_two_write_the_same_report(kmono, tmp_path):
    def written(jobs):
        assert kmono("verify", "--jobs", jobs, "--out", jobs)[0] == 0
        return {file.name: file.read_text() for file in (tmp_path / jobs).rglob("*.*")}

    files = written("1")
    assert files == written("2")
    assert json.loads(files["t.small.tiny.json"]) == POINT
    claims = {each["id"]: each for each in json.loads(files["report.json"])["claims"]}
    assert claims["t/small/tiny"]["standing"] == "repaired"
    assert kmono("recheck", "1/" + claims["t/small/tiny"]["certificate"])[0] == 0


def test_a_dying_worker_is_an_error_of_its_claim_alone(kmono, tmp_path):
    fatal = '@claim("u/fatal")\ndef fatal():\n    os._exit(1)\nfatal.check(Exhaustive())\n'
    fine = 'fine = small.variant("fine", "So.").check(Exhaustive(n=[2]))\n'
    status, text = kmono("verify", "u/fatal", "t/small/fine", "--jobs", "2", more=fatal + fine)
    assert status == 1
    assert "died twice" in text
    assert "1 verified, 1 error" in text


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("small.check(Exhaustive(n=[102]))", "newly refuted at n = 102"),
        ("small.check(FailsWith(most=200))", "survived"),
        ("small.erratum('typo', 'a', survives='b', repair=None)", "no longer reproduces"),
        ("small.check(Exhaustive(n=[1]))", "undecided"),
        ("small.check(Exhaustive(m=[1]))", "no argument named m"),
        ("again = small.variant('tiny', 'Twice.')", "two claims have the id"),
    ],
)
def test_a_surprise_exits_with_1(kmono, more, cause):
    status, text = kmono("verify", "t/small", "--jobs", "1", more=more)
    assert status == 1
    assert cause in text


def test_bad_usage_exits_with_2(kmono, tmp_path):
    (tmp_path / "report.md").write_text("mine")
    assert kmono("verify", "--out", ".")[0] == 2
    assert (tmp_path / "report.md").read_text() == "mine"
    assert kmono("verify", "no-such-claim")[0] == 2
    assert kmono("verify", "--jobs", "0")[0] == 2
    assert kmono("recheck", "absent.json")[0] == 2


def test_show_prints_the_counterexample(kmono):
    status, text = kmono("show", "t/small/tiny")
    assert status == 0
    assert "claimed, but false: 6 ≤ 4" in text


@pytest.mark.parametrize(
    ("certificate", "status"),
    [
        (POINT, 0),
        ({**POINT, "format": 1}, 0),
        *(({**POINT, "witness": {"n": n}}, 1) for n in (4, 7, -2, 6.0, "6", True, None)),
        ({**POINT, "witness": {"n": 2, "most": 0}}, 1),
        ({**POINT, "witness": {}}, 1),
        ({**POINT, "claim": "t/small"}, 1),
        ({**POINT, "kind": "statistical"}, 1),
        ({**POINT, "kind": "derivation"}, 1),
        (about_function(values=[1, 0]), 0),
        (about_function(values=[2, 0]), 1),
        (about_function(values=[1, 0, 0]), 1),
        (about_function(values=[0, 1], arcs=[[1, 0]]), 1),
        ({**POINT, "claim": "os:getcwd"}, 2),
        ({**POINT, "format": 3}, 2),
        ({"name": "another tool's file"}, 2),
        (json.dumps(POINT)[:-5], 2),
        ("", 2),
    ],
)
def test_recheck(kmono, tmp_path, certificate, status):
    text = certificate if isinstance(certificate, str) else json.dumps(certificate)
    (tmp_path / "c.json").write_text(text)
    found, output = kmono("recheck", "c.json")
    assert (found, "ACCEPTED" in output) == (status, status == 0)


def test_a_statistical_certificate_is_rerun(kmono, tmp_path):
    kmono("verify", "t/coin", "--jobs", "1")
    file = tmp_path / "reports/latest/certificates/t.coin.json"
    original = json.loads(file.read_text())
    assert kmono("recheck", str(file))[0] == 0
    for change in ({"count": 1000}, {"trials": 10}, {"error_bound": 1e-300}, {"seed": -1}):
        file.write_text(json.dumps({**original, "witness": original["witness"] | change}))
        assert kmono("recheck", str(file))[0] == 1


def test_list_and_recheck_load_nothing_heavy(tmp_path):
    (tmp_path / "mine.py").write_text(CLAIMS)
    (tmp_path / "c.json").write_text(json.dumps(about_function(values=[1, 0])))
    script = """
import sys
from kmono_verify.cli import app
assert not app(["list"], standalone_mode=False)
assert not app(["recheck", "c.json", "--claims", "mine.py"], standalone_mode=False)
print({"numba", "scipy", "sympy", "networkx", "hypothesis", "sklearn"} & sys.modules.keys())
"""
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, text=True, timeout=300
    )
    assert "ACCEPTED" in output
    assert output.splitlines()[-1] == "set()"
