from kmono_verify.running.collection import load_registry
from kmono_verify.running.importing import get_built_in_directory

CLAIMS = """
from kmono_verify import Exhaustive, FailsWith, at_most, claim

@claim("t/true")
def true(n: int, *, limit=1):
    return at_most(n, limit)

true.check(Exhaustive(n=[1]))
new = true.variant("new", "False.", limit=0).check(Exhaustive(n=[1]))
known = true.variant("known", "False.", limit=0).check(Exhaustive(n=[1]))
known.erratum("typo", "Wrong.", survives="Nothing.", repair=None)
doubt = true.variant("doubt", "Unknown.").undecided("Too hard.")
weak = true.variant("weak", "True.").check(Exhaustive(n=[1]), FailsWith(limit=2))
left = true.variant("deselected", "No evidence.")
"""


def test_each_claim_is_an_item_that_k_selects(project):
    project.write_file("mine.py", CLAIMS)
    project.write_file("broken.py", "1 / 0\n" + CLAIMS.partition("new =")[0].replace("t/", "u/"))
    project.write_file("script.py", "raise SystemExit('never imported')")
    run = project.run_pytest("-k", "not deselected")
    assert run.returncode == 1
    assert "3 failed, 2 passed, 1 skipped, 1 deselected, 1 xfailed" in run.stdout
    for cause in ("newly refuted at n = 1", "survived", "ZeroDivisionError"):
        assert cause in run.stdout


def test_another_claim_decorator_is_not_executed(project):
    project.write_file("app/__init__.py", "")
    project.write_file("app/insurance.py", "def claim(function):\n    return function")
    source = "from .insurance import claim\nopen('log', 'w').write('run')\n@claim\ndef pay(): ..."
    project.write_file("app/payments.py", source)
    project.write_file("app/analysis.py", f"from kmono_verify import alternation\n{source}")
    project.write_file("test_app.py", "def test_nothing(): ...")
    assert project.run_pytest().returncode == 0
    assert project.read_log() == []


def test_a_test_module_with_claims_is_imported_once_by_pytest(project):
    project.write_claims(
        """
        print(os.getpid(), file=open("log", "a"), flush=True)
        kv.claim("t/true")(lambda: True)

        def test_local_claim():
            assert kv.check(kv.claim("t/false")(lambda: False)).verdict == "refuted"
        """,
        "test_mine.py",
    )
    assert "2 passed" in project.run_pytest().stdout
    assert len(project.read_log()) == len(set(project.read_log()))


def test_kmono_ignore_leaves_out_the_claims_of_a_file(project):
    project.write_file("pytest.ini", "[pytest]\nkmono_ignore = tests/**")
    project.write_claims("kv.claim('t/true')(lambda: True)")
    source = "kv.claim('t/false')(lambda: False)\ndef test_nothing(): ..."
    project.write_claims(source, "tests/unit/test_mine.py")
    assert "2 passed in" in project.run_pytest().stdout


def test_every_built_in_claim_is_an_item(project):
    directory = get_built_in_directory()
    lines = project.run_pytest("--collect-only", str(directory)).stdout.splitlines()
    assert sorted(line.split("::")[1] for line in lines if "::" in line) == sorted(
        load_registry().claims
    )


def test_a_built_in_claim_is_checked_with_all_built_in_modules_loaded(project):
    project.write_file(
        "conftest.py",
        """
        import sys
        from kmono_verify.running.importing import get_built_in_directory

        def pytest_runtest_call():
            names = [name for name in sys.modules if name.startswith("kmono_verify.properties")]
            assert len(names) == len(list(get_built_in_directory().rglob("*.py")))
        """,
    )
    file = load_registry().claims["black/eq-15"].file
    run = project.run_module("pytest", "-p", "conftest", "-k", "black/eq-15", str(file))
    assert run.returncode == 0, run.stdout
