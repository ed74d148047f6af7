"""A shard that loops or exits is never a pass, and its worker does not outlive the run."""

import psutil
import pytest

LOOPS = """
def loop(*arguments):
    while True:
        time.sleep(1)

def make_claim(name, *attachments):
    def statement(n: int, *, hook=abs):
        hook(n)
        if name in ("shards", "refuted", "recorded") and n > 1:
            loop()
        return kv.at_most(0, n)
    return kv.claim(f"t/{name}")(statement).check(*attachments)

ONE = kv.Exhaustive(n=[1])
make_claim("shards", kv.Exhaustive(n=range(200), shards=200))
make_claim("neighbour", ONE, kv.FailsWith(hook=loop))
make_claim("table", ONE, kv.Measured(loop))
make_claim("plan", kv.MonteCarlo(n=lambda: loop()))
make_claim("recorded", kv.Exhaustive(n=[2])).undecided("Too hard.")
make_claim("refuted", kv.Exhaustive(n=[-1, 2], shards=2)).erratum(
    "typo", "Wrong.", survives="Nothing.", repair=None
)
make_claim("true", ONE)
"""


def test_a_timeout_is_undecided_and_fails_the_run(project):
    project.write_claims(LOOPS)
    assert project.run_verify("--timeout=2").returncode == 1
    results = project.read_results()
    assert results.pop("t/true")["verdict"] == "verified"
    assert all("timed out after 2 s" in each["surprises"][-1] for each in results.values())
    assert results.pop("t/refuted")["verdict"] == "refuted"  # by the shard that finished
    assert {each["verdict"] for each in results.values()} == {"undecided"}
    assert "timed out" in results["t/neighbour"]["neighbours"]["results"][0]["error"]


@pytest.mark.parametrize(
    ("action", "verdict"), [("time.sleep(600)", "undecided"), ("os._exit(0)", "error")]
)
def test_default_evidence_does_not_hide_an_unfinished_shard(project, action, verdict):
    project.write_claims(f"""
        @kv.claim("t/attempt")
        def attempt(n: kv.Natural):
            if not isinstance(n, int):  # in the attempt at a proof only
                {action}
            return kv.at_least(n, 0)
    """)
    assert project.run_verify("--timeout=10").returncode == 1
    assert project.read_verdicts() == {"t/attempt": verdict}


@pytest.mark.parametrize(
    ("action", "message"),
    [("os._exit(0)", "died twice"), ("time.sleep(600)", "timed out after 2 s")],
)
def test_every_command_isolates_its_shards(project, action, message):
    project.write_claims(f"""
        kv.claim("t/fatal")(lambda: {action}).check(kv.Exhaustive())
        kv.claim("t/true")(lambda: True).check(kv.Exhaustive())
    """)
    runs = [
        project.run_verify("--jobs=1", "--timeout=2"),
        project.run_kmono("show", "t/fatal", "--timeout=2"),
        project.run_pytest("--kmono-timeout=2"),
    ]
    for run in runs:
        assert run.returncode == 1
        assert message in " ".join(run.stdout.split())
    assert project.read_verdicts()["t/true"] == "verified"
    assert "1 failed, 1 passed" in runs[-1].stdout


@pytest.mark.parametrize("timeout", ["0", "-1", "nan"])
def test_the_timeout_must_be_positive(project, timeout):
    project.write_claims("kv.claim('t/true')(lambda: True)")
    run = project.run_verify(f"--timeout={timeout}")
    assert run.returncode == 2
    assert "must be positive" in run.stderr


@pytest.mark.parametrize(
    "source",
    [
        "if IN_WORKER: true.check(kv.Exhaustive())",
        "if not IN_WORKER: true.check(kv.Exhaustive())",
        "assert not IN_WORKER",
    ],
)
def test_a_file_that_loads_differently_in_a_worker_is_an_error(project, source):
    project.write_claims(f"""
        IN_WORKER = os.getppid() != {psutil.Process().pid}
        true = kv.claim("t/true")(lambda: True).check(kv.Exhaustive())
        {source}
    """)
    assert project.run_verify().returncode == 1
    assert project.read_verdicts() == {"t/true": "error"}


def test_a_worker_that_holds_the_gil_dies_with_its_parent(project, wait_until):
    project.write_claims("""
        @kv.claim("t/busy")
        def busy():
            Path("log").write_text(str(os.getpid()))
            return sum(range(10**11)) > 0
    """)
    run = project.start_verify()
    try:
        wait_until(project.read_log)
        worker = psutil.Process(int(project.read_log()[0]))
        assert worker.pid != run.pid
    finally:
        run.kill()
        run.communicate(timeout=30)  # returns once the worker has closed its copy of stderr
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
