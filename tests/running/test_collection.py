"""Every claim and paper that a file creates is checked or reported."""

import gc
import time
import weakref

import pytest

from kmono_verify import Exhaustive, at_most, claim

FACTORY = """
import kmono_verify as kv

def make_claim(id):
    def statement(n: int, *, limit=0):
        return kv.at_most(n, limit)
    return kv.claim(id)(statement).check(kv.Exhaustive(n=[1]))
"""
FILES = {
    "factory.py": FACTORY,
    "reexport.py": "from factory import make_claim as build",
    "imported.py": "from reexport import build\nbuild('t/imported')",
    "relative.py": "from . import factory\n[factory.make_claim(f't/list-{i}') for i in (1, 2)]",
    "loop.py": "import factory\nfor i in (1, 2):\n    last = factory.make_claim(f't/loop-{i}')",
    "thread.py": """
        from concurrent.futures import ThreadPoolExecutor
        from factory import *
        ThreadPoolExecutor().submit(make_claim, "t/thread").result()
    """,
    "aliased.py": """
        from kmono_verify import Exhaustive, claim as theorem
        if True:
            @theorem("t/aliased")
            def statement(n: int):
                return n < 0
            statement.check(Exhaustive(n=[1]))
    """,
    "base.py": """
        import kmono_verify as kv
        @kv.claim("t/base")
        def base(n: int, *, limit=1):
            return kv.at_most(n, limit)
        base.check(kv.Exhaustive(n=[1]))
    """,
    "variant.py": """
        import kmono_verify as kv
        from base import base
        base.variant("unassigned", "False.", limit=0).check(kv.Exhaustive(n=[1]))
    """,
    "a_statement.py": "from factory import kv\n@kv.claim('t/attached')\ndef small(n: int):\n"
    "    return n < 10**6\nsmall.check(kv.Exhaustive(n=[1]))",
    "a_statement_proof.py": "import kmono_verify as kv\nfrom a_statement import small\n"
    "small.check(kv.Exhaustive(n=[10**6]))",
    "dotted.name.py": "from factory import make_claim\nmake_claim('t/dotted')",
    "dotted_name.py": "from factory import make_claim\nmake_claim('t/underscored')",
    "package/__init__.py": "from factory import make_claim\nshared = make_claim('t/package')",
    "package/user.py": "from . import shared\nfrom factory import kv\n"
    "shared.variant('user', 'False.').check(kv.Exhaustive(n=[1]))",
    "script.py": "from base import base\nimport kmono_verify as kv\nexit(kv.check(base))",
}
FALSE_CLAIMS = """
    imported list-1 list-2 loop-1 loop-2 thread aliased base/unassigned attached dotted underscored
    package package/user
""".split()  # noqa: SIM905


@pytest.fixture
def varied_project(project):
    for name, text in FILES.items():
        project.write_file(f"claims/{name}", text)
    return project


def test_verify_checks_claims_however_they_are_made(varied_project):
    assert varied_project.run_verify().returncode == 1
    assert varied_project.read_report()["problems"] == []
    expected = {f"t/{name}": "refuted" for name in FALSE_CLAIMS} | {"t/base": "verified"}
    assert varied_project.read_verdicts() == expected


def test_pytest_checks_claims_however_they_are_made(varied_project):
    output = varied_project.run_pytest().stdout
    assert f"claims: {len(FALSE_CLAIMS)} refuted, 1 verified\n" in output
    assert f"{len(FALSE_CLAIMS)} failed, 1 passed" in output


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("for _ in (1, 2):\n    kv.claim('t/a')(lambda: True)", "two claims have the id t/a"),
        ("kv.claim('t/a')(lambda: True)\nos._exit(0)", "mine.py, line 6: SystemExit"),
        (
            "kv.claim('t/a')(lambda: True)\nfor _ in (1, 2):\n"
            "    kv.Paper('p', authors='A', title='T', published='P', items='one')",
            "two papers have the prefix p",
        ),
    ],
)
def test_load_errors_fail_every_command(project, source, message):
    project.write_claims(source)
    for run in (project.run_verify(), project.run_kmono("show", "t/a"), project.run_pytest()):
        assert run.returncode == 1
        assert message in run.stdout + run.stderr


def test_an_unassigned_paper_is_registered(project):
    project.write_claims("""
        kv.Paper("p", authors="A", title="T", published="P", items="one two")
        kv.Paper("q", authors="A", title="T", published="P", items="three")
        kv.claim("p/one")(lambda: True)
        kv.claim("p/unlisted")(lambda: True)
    """)
    assert project.run_verify().returncode == 1
    assert project.read_verdicts() == {"p/one": "verified", "p/unlisted": "error"}
    missing = [paper["missing"] for paper in project.read_report()["papers"]]
    assert missing == [["p/two"], ["q/three"]]
    assert project.run_kmono("list").stdout.count("MISSING") == 2


def test_claims_that_the_package_creates_are_not_registered(project):
    project.write_claims("""
        from kmono_verify.conformance import parametrize_with_checks

        @kv.claim("t/outer")
        def outer(n: int, *, limit=1):
            kv.claim("t/inner")(lambda: False)
            return kv.at_most(n, limit)

        kv.check(outer.check(kv.Exhaustive(n=[1]), kv.UnprovableWith(limit=0)))
        outer(1)
        mark = parametrize_with_checks("fourier", "numpy:asarray")
    """)
    listing = project.run_kmono("list")
    assert (listing.returncode, listing.stdout.split()) == (0, ["t/outer"])


def test_a_claim_created_after_import_is_not_retained():
    def statement(n: int):
        return at_most(n, 1)

    reference = weakref.ref(claim("t/temporary")(statement).check(Exhaustive(n=[1])))
    gc.collect()
    assert reference() is None


def test_listing_time_is_linear_in_the_claim_count(project):
    def time_listing(claim_count):
        source = "@kv.claim('t/c{0}')\ndef c{0}(n: int):\n    return n < {0}\n"
        project.write_claims("".join(map(source.format, range(claim_count))))
        start = time.monotonic()
        assert len(project.run_kmono("list").stdout.splitlines()) == claim_count
        return time.monotonic() - start

    assert time_listing(5000) < 10 * time_listing(500)


def test_two_directories_keep_their_own_helpers_of_one_name(project):
    for name, limit in (("first", 100), ("second", 1)):
        project.write_file(f"claims/{name}/helper.py", f"LIMIT = {limit}")
        claim_text = f"""
            from helper import LIMIT
            @kv.claim("t/{name}")
            def is_small(n: kv.Natural):
                return kv.at_most(n, LIMIT)
            is_small.check(kv.Exhaustive(n=range(5)))
            """
        project.write_claims(claim_text, f"claims/{name}/mine.py")
    output = project.run_kmono("verify", "--claims", "claims", "--jobs", "1").stdout
    assert "1 verified, 1 refuted" in output
