"""A resumed run repeats no finished work, and gives the verdicts of a fresh run."""

import signal

import pytest

LOGGED = """
from limits import LIMIT

@kv.claim("t/logged")
def logged(n: int):
    n = int(n)  # ends the trace, so that the log holds cases alone
    with open("log", "a") as log:
        print(n, file=log)
    while n == 3 and Path("block").exists():
        time.sleep(0.02)
    return kv.at_most(n, LIMIT)

logged.check(kv.Exhaustive(n=range(6), shards=6))
kv.claim("t/other")(lambda: True)
"""


@pytest.fixture
def blocked_project(project):
    project.write_claims(LOGGED)
    project.write_file("claims/limits.py", "LIMIT = 700")
    project.write_file("block", "")
    return project


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes_with_no_work_lost(blocked_project, wait_until, signal_number):
    project = blocked_project
    run = project.start_verify("--jobs=1")
    try:
        wait_until(lambda: "3" in project.read_log())
        run.send_signal(signal_number)
        assert "Traceback" not in run.communicate(timeout=30)[1]
    finally:
        run.kill()
    (project.root / "block").unlink()
    (checkpoint,) = (project.root / "out").glob("checkpoint-*")
    with checkpoint.open("a") as stream:
        stream.write('\n{"task": "a truncated li')
    if signal_number == signal.SIGKILL:
        assert "differs in its seed;" in project.run_verify("--resume", "--seed=1").stderr
        assert "differs in its claims;" in project.run_verify("--resume", "t/other").stderr
        project.write_file("claims/limits.py", "LIMIT = 7")
        assert "differs in its code;" in project.run_verify("--resume").stderr
        project.write_file("claims/limits.py", "LIMIT = 700")
    assert project.run_verify("--resume", "--jobs=1").returncode == 0
    assert project.read_log() == ["0", "1", "2", "3", "3", "4", "5"]
    assert not checkpoint.exists()


def test_resume_retries_only_the_shard_that_timed_out(blocked_project):
    project = blocked_project
    assert project.run_verify("--timeout=2").returncode == 1
    (project.root / "block").unlink()
    assert project.run_verify("--resume").returncode == 0
    assert project.read_log() == ["0", "1", "2", "3", "3", "4", "5"]


def test_resume_does_not_keep_a_shard_that_exceeds_the_new_timeout(project):
    project.write_claims("""
        kv.claim("t/slow")(lambda: not time.sleep(2))
        kv.claim("t/z-error")(lambda: 1 / 0)
    """)
    project.run_verify()
    assert project.read_verdicts()["t/slow"] == "verified"
    project.run_verify("--resume", "--timeout=1")
    assert project.read_verdicts()["t/slow"] == "undecided"


READERS = {
    "import": ("LIMIT = int(Path('limit').read_text())", "LIMIT", "limit"),
    "cached": (
        "import functools\nread = functools.cache(lambda: int(Path('limit').read_text()))",
        "read()",
        "limit",
    ),
    "exists": ("", "0 if Path('new').exists() else 9", "new"),
    "open": (
        "def read():\n    try:\n        return int(open('new').read())\n"
        "    except OSError:\n        return 9",
        "read()",
        "new",
    ),
    "glob": ("", "0 if list(Path('data').glob('*.txt')) else 9", "data/new.txt"),
    "module": ("", "__import__('outside').LIMIT", "outside.py"),
    "new-module": (
        "try:\n    from optional import LIMIT\nexcept ImportError:\n    LIMIT = 9",
        "LIMIT",
        "optional.py",
    ),
    "environment": ("", "int(os.getenv('TEST_LIMIT', 9))", None),
    "subprocess": ("import subprocess", "int(subprocess.getoutput('cat limit'))", "limit"),
}


@pytest.mark.parametrize(("setup", "limit", "changed_file"), READERS.values(), ids=READERS)
def test_resume_reruns_shards_whose_inputs_changed(
    project, monkeypatch, setup, limit, changed_file
):
    project.write_file("limit", "9")
    project.write_file("data/other", "")
    project.write_file("outside.py", "LIMIT = 9 + 0")
    project.write_claims(
        f"{setup}\n"
        f"kv.claim('t/first')(lambda: kv.at_most(1, {limit}))\n"
        f"kv.claim('t/second')(lambda: kv.at_most(2, {limit}))\n"
        "kv.claim('t/z-error')(lambda: 1 / 0)  # so that the checkpoint is kept"
    )
    project.run_verify("--jobs=1")
    # A limit that is read under `try` has no formula, and is only verified.
    holding_verdict = "verified" if changed_file == "new" and "try" in setup else "proved"
    assert list(project.read_verdicts().values()) == [holding_verdict, holding_verdict, "error"]
    if changed_file is None:
        monkeypatch.setenv("TEST_LIMIT", "0")
    else:
        project.write_file(changed_file, "LIMIT = 0" if changed_file.endswith(".py") else "0")
    project.run_verify("--jobs=1", "--resume")
    assert list(project.read_verdicts().values()) == ["refuted", "refuted", "error"]


def test_what_libraries_read_does_not_invalidate_a_checkpoint(project, monkeypatch):
    project.write_claims("""
        from kmono_verify.objects import SignFunction, total_influence

        @kv.claim("t/kernels")
        def kernels(f: SignFunction):
            return kv.at_most(total_influence(f), f.d)

        @kv.claim("t/numbers")
        def numbers(n: kv.Natural):
            return kv.at_most(n, n * n)

        kv.claim("t/z-error")(lambda: 1 / 0)
    """)
    project.run_verify("--jobs=1")
    monkeypatch.setenv("UNRELATED", "1")
    results = project.read_results()
    shard_count = sum(len(results[id]["evidence"]) for id in ("t/kernels", "t/numbers"))
    resumed_count = int(project.run_verify("--resume").stderr.split("Resuming with ")[1].split()[0])
    assert resumed_count >= shard_count
