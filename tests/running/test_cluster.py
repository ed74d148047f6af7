"""A real scheduler with one worker process, on loopback."""

import json

import pytest
from typer.testing import CliRunner

from kmono_verify import InputError
from kmono_verify.cli import app

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

CLAIMS = """
from limits import LIMIT

@kv.claim("t/crashing")
def crashing(n: int):
    if n == 4 and CRASH.exists():
        CRASH.unlink()
        os._exit(1)
    return kv.at_most(n, 5)

@kv.claim("t/false")
def false(n: int):
    return kv.at_most(n, LIMIT)

@kv.claim("t/coin")
def coin(n: int):
    return kv.at_most(kv.probability("heads", lambda rng: rng.random() < 0.5), kv.ratio(1, n))

crashing.check(kv.Exhaustive(n=range(6), shards=6))
false.check(kv.Search(n=range(1000)))
coin.check(kv.MonteCarlo(n=[5], trials=300))
"""


@pytest.fixture(scope="module")
def scheduler():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            silence_logs=100,
        ) as cluster,
    ):
        yield f"--scheduler={cluster.scheduler_address}"


def test_the_cluster_gives_the_same_report_though_a_worker_is_killed(project, scheduler):
    project.write_claims(f"{CLAIMS}\nCRASH = Path({str(project.root / 'crash')!r})")
    project.write_file("claims/limits.py", "LIMIT = 700")
    project.run_verify("--jobs=1")
    expected = project.read_report()
    (project.root / "out/report.json").unlink()
    project.write_file("crash", "")
    assert project.run_verify(scheduler).returncode == 1
    assert not (project.root / "crash").exists()
    assert project.read_report() == expected
    project.write_file("claims/limits.py", "LIMIT = 1000")  # workers must not keep the old module
    assert project.run_verify(scheduler, "t/false").returncode == 0


@pytest.mark.parametrize(
    "crash",
    [
        "os._exit(0)",
        # The claim's parent process is this fixture's dask worker, as if it ran out of memory.
        "(os.kill(os.getppid(), 9) if 'distributed' not in sys.modules else 0, os._exit(1))",
    ],
)
def test_a_crash_is_an_error_of_its_claim_alone(project, scheduler, crash):
    project.write_claims(f"""
        import sys
        kv.claim("t/a-fatal")(lambda: {crash})
        for index in range(4):
            kv.claim(f"t/true-{{index}}")(lambda: True)
    """)
    assert project.run_verify(scheduler).returncode == 1
    assert list(project.read_verdicts().values()) == ["error", *["verified"] * 4]


def test_timeouts_and_resuming_work_on_the_cluster(project, scheduler):
    project.write_file("limit", "9")
    project.write_claims(f"""
        LIMIT = int(Path({str(project.root / "limit")!r}).read_text())
        kv.claim("t/limited")(lambda: kv.at_most(1, LIMIT)).check(kv.Exhaustive())
        kv.claim("t/looping")(lambda: time.sleep(600))
    """)
    assert project.run_verify(scheduler, "--timeout=2").returncode == 1
    assert project.read_verdicts() == {"t/limited": "verified", "t/looping": "undecided"}
    assert "with 1 finished" in project.run_verify(scheduler, "--timeout=2", "--resume").stderr
    project.write_file("limit", "0")
    project.run_verify(scheduler, "--timeout=2", "--resume")
    assert project.read_verdicts()["t/limited"] == "refuted"


def test_built_in_claims_run_on_the_cluster(tmp_path, scheduler):
    def run_verify(*options):
        arguments = ["verify", "black/eq-15", f"--out={tmp_path}/out", *options]
        assert CliRunner().invoke(app, arguments).exit_code == 0
        return json.loads((tmp_path / "out/report.json").read_text("utf-8"))

    assert run_verify(scheduler) == run_verify("--jobs=1")


def test_a_bad_address_is_a_clear_error(tmp_path):
    arguments = ["verify", "black/eq-15", f"--out={tmp_path}", "--scheduler=nonsense://127.0.0.1:1"]
    assert isinstance(CliRunner().invoke(app, arguments).exception, InputError)
