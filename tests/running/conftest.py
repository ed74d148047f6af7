import json
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

SUBPROCESS_TIMEOUT = 120

HEADER = """\
import os, time
from pathlib import Path
import kmono_verify as kv
HERE = Path(__file__).parent
"""


@dataclass
class Project:
    """A user's directory, in which the commands run as subprocesses."""

    root: Path

    def write_file(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(textwrap.dedent(text))

    def write_claims(self, text, name="claims/mine.py"):
        self.write_file(name, HEADER + textwrap.dedent(text))

    def run_module(self, *arguments, timeout=SUBPROCESS_TIMEOUT):
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(
            command, cwd=self.root, capture_output=True, text=True, timeout=timeout
        )

    def run_kmono(self, *arguments):
        return self.run_module("kmono_verify", *arguments, "--claims=claims")

    def run_verify(self, *options):
        return self.run_kmono("verify", "--out=out", *options)

    def run_pytest(self, *options):
        return self.run_module("pytest", "-q", "-p", "no:hypothesispytest", *options)

    def start_verify(self, *options):
        # A background job inherits SIGINT as ignored, and Python then installs no handler.
        script = (
            "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
            "from kmono_verify.cli import main; main()"
        )
        command = [sys.executable, "-c", script, "verify", "--claims=claims", "--out=out", *options]
        return subprocess.Popen(command, cwd=self.root, stderr=subprocess.PIPE, text=True)

    def read_report(self):
        return json.loads((self.root / "out/report.json").read_text("utf-8"))

    def read_results(self):
        return {claim["id"]: claim for claim in self.read_report()["claims"]}

    def read_verdicts(self):
        return {id: claim["verdict"] for id, claim in self.read_results().items()}

    def read_log(self):
        log = self.root / "log"
        return sorted(log.read_text().split()) if log.exists() else []


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def wait_until():
    def wait(predicate, timeout=60):
        deadline = time.monotonic() + timeout
        while not predicate():
            assert time.monotonic() < deadline, f"the predicate is false after {timeout} s"
            time.sleep(0.02)

    return wait
