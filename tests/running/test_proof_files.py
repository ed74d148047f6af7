"""A proof file replays against its own claim, and is rejected once anything in it changes."""

import copy
import json
import subprocess
import sys
from pathlib import Path

import pytest

import kmono_verify as kv
from kmono_verify.claims.evidence.proof import compute_proof_checksum
from kmono_verify.running import proof_cache
from kmono_verify.running.certificates import Rejected
from kmono_verify.running.proofs import replay_claim_proof

CLAIMS = '''
import kmono_verify as kv
from kmono_verify.claims.evidence.proof import compute_proof_checksum


@kv.measurement
def count_digits(n: int) -> kv.PositiveInt:
    return len(str(n))


@kv.claim("t/cited")
def cited(n: kv.PositiveInt):
    """A number is at least its length."""
    return kv.at_most(count_digits(n), n)


@kv.claim("t/lemma", uses=[cited])
def lemma(n: kv.PositiveInt):
    """With room to spare."""
    return kv.at_most(count_digits(n), kv.exp(n)).because(cited.at(n))


@kv.claim("t/theorem", uses=[lemma])
def theorem(n: kv.PositiveInt):
    """Its logarithm is at most the number."""
    return kv.at_most(kv.log(count_digits(n)), n).because(lemma.at(n))


@kv.claim("t/bounded")
def bounded():
    """The integers are bounded."""
    return kv.exists(kv.Positive, lambda c: kv.for_all(kv.Natural, lambda n: n <= c))


cited.published_as("folklore").check(kv.Exhaustive(n=[1, 10]))
lemma.check(kv.Proof())
theorem.check(kv.Proof())
bounded.check(kv.Disproof(lambda: kv.fix_variables(lambda c: kv.use_witness(kv.ceil(c) + 1))))
bounded.erratum("error", "They are not.", survives="Nothing.", repair=None)
'''


def run_kmono(directory, *arguments):
    command = [sys.executable, "-m", "kmono_verify", *map(str, arguments), "--claims=claims.py"]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=300)


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("proofs")
    (directory / "claims.py").write_text(CLAIMS)
    run = run_kmono(directory, "verify", "--out=.", "--jobs=1")
    assert run.returncode == 0, run.stdout + run.stderr
    return directory


def test_the_report_gives_formulas_proofs_and_what_they_assume(directory):
    report = json.loads((directory / "report.json").read_text("utf-8"))
    claims = {claim["id"]: claim for claim in report["claims"]}
    assert report["format"] == 2
    assert {id: (claim["verdict"], claim["proof"]) for id, claim in claims.items()} == {
        "t/cited": ("cited", None),
        "t/lemma": ("proved", "proofs/t.lemma.json"),
        "t/theorem": ("proved", "proofs/t.theorem.json"),
        "t/bounded": ("refuted", "proofs/t.bounded.json"),
    }
    assert claims["t/theorem"]["assumed_theorems"] == ["range of count_digits", "t/cited"]
    assert claims["t/bounded"]["formula"].startswith(r"\exists c")


def test_the_proofs_replay_on_both_solvers(directory):
    run = run_kmono(directory, "recheck", "--solver=cvc5", *(directory / "proofs").iterdir())
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.count("ACCEPTED") == run.stdout.count("contradicts none") == 3
    assert "t/bounded is false" in run.stdout
    assert "gave no answer" not in run.stdout


def test_a_file_that_is_not_a_proof_of_its_claim_is_refused(directory):
    proof = json.loads((directory / "proofs/t.lemma.json").read_text("utf-8"))
    # Doubling a product 60 times would expand to a polynomial of degree 2^60.
    squares = [["variable", "x", 0], *(["multiply", index, index] for index in range(60))]
    negations = [["and"], *(["not", index] for index in range(20_000))]
    bare = {**proof, "cites": [], "sorts": [["real", ""]]}
    changed = {
        "moved": {**proof, "claim": "t/theorem"},
        "negated": {**proof, "kind": "negation"},
        "circular": {**proof, "cites": ["t/lemma"]},
        "empty": {**proof, "steps": []},
        "mistyped": {**proof, "steps": {"a": None}},
        "power": {
            **bare,
            "terms": [*squares, ["==", 60, 0]],
            "steps": [["solve", "t61", [], "=linear"]],
        },
        "deep": {**bare, "terms": negations, "steps": [["solve", "t20000", [], "=linear"]]},
        "long": {**bare, "terms": [["number", "9" * 10**6, "1"]]},
    }
    for name, content in changed.items():
        (directory / f"{name}.json").write_text(json.dumps(content))
    run = run_kmono(directory, "recheck", *(f"{name}.json" for name in changed))
    assert (run.returncode, run.stdout.count("REJECTED"), run.stderr) == (1, len(changed), "")

    (directory / "nested.json").write_text('{"steps": ' + "[" * 10**5 + "]" * 10**5 + "}")
    run = run_kmono(directory, "recheck", "nested.json")
    assert run.returncode == 2
    assert "nested.json is not a" in run.stderr


def build_claim(bound):
    @kv.claim("t/sum")
    def sum_is_small(n: kv.PositiveInt):
        return kv.total(lambda k: kv.ratio(1, k * (k + 1)), 1, n) == bound - kv.ratio(1, n + 1)

    return sum_is_small.check(kv.Proof())


@pytest.fixture(scope="module")
def proof():
    return {"kind": "proof", **json.loads(kv.check(build_claim(1)).proof_text)}


def test_a_proof_does_not_outlive_a_change_to_its_claim(proof):
    assert replay_claim_proof(build_claim(1), proof).step_count == len(proof["steps"])
    with pytest.raises(Rejected, match="another formula"):
        replay_claim_proof(build_claim(2), proof)


def test_a_proof_with_any_step_removed_or_replaced_is_rejected(proof):
    claim = build_claim(1)
    for index in range(0, len(proof["steps"]), max(1, len(proof["steps"]) // 25)):
        for replacement in ([], [["conjoin"]]):
            changed = copy.copy(proof)
            changed["steps"] = [*proof["steps"][:index], *replacement, *proof["steps"][index + 1 :]]
            if changed != proof:
                with pytest.raises(Rejected):
                    replay_claim_proof(claim, changed)


def test_the_core_rejects_a_missing_step_whatever_the_checksum(proof):
    steps = proof["steps"]
    for index in range(0, len(steps), max(1, len(steps) // 25)):
        changed = {**proof, "steps": [*steps[:index], *steps[index + 1 :]]}
        changed["checksum"] = compute_proof_checksum(changed)
        with pytest.raises(Rejected):
            replay_claim_proof(build_claim(1), changed)


def test_a_cached_proof_counts_only_if_it_replays(tmp_path, monkeypatch):
    monkeypatch.setattr(proof_cache, "get_built_in_directory", lambda: Path(__file__).parent)
    monkeypatch.setattr(proof_cache, "get_cache_directory", lambda: tmp_path)
    searched = kv.check(build_claim(1))
    assert len(list(tmp_path.iterdir())) == 1
    assert kv.check(build_claim(2)).verdict == "refuted"  # the same key, and another formula

    monkeypatch.setattr(kv.Proof, "run", lambda *_: pytest.fail("the proof is searched again"))
    assert kv.check(build_claim(1)) == searched
