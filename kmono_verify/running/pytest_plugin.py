"""Runs claims as pytest items, one item a claim, through the runner that `kmono verify` uses.

pytest loads this module in every project, so the rest is imported lazily.
"""

import glob
from collections import Counter
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.errors import InputError
from kmono_verify.running.discovery import ClaimFileDetector
from kmono_verify.running.timeouts import TIMEOUT_HELP, resolve_timeout
lazy from kmono_verify.claims.claim import Claim
lazy from kmono_verify.reporting.sanitizing import escape_control_characters
lazy from kmono_verify.running.collection import ClaimRegistry
lazy from kmono_verify.running.executors import LocalExecutor
lazy from kmono_verify.running.importing import ClaimFile
lazy from kmono_verify.running.runner import Runner
lazy from kmono_verify.running.shards import Settings
lazy from kmono_verify.running.workers import WorkerConfig


class _SessionState:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._effort = Effort(config.getoption("kmono_effort"))
        self._timeout = resolve_timeout(config.getoption("kmono_timeout"), self._effort)
        self.detector = ClaimFileDetector(config.rootpath)
        self.plain_test_files: set[ClaimFile] = set()  # a worker has no need to import these

    @cached_property
    def registry(self) -> ClaimRegistry:
        return ClaimRegistry.from_files()

    @cached_property
    def runner(self) -> Runner:
        """First used after collection, when every file has attached its evidence."""
        files = tuple(file for file in self.registry.files if file not in self.plain_test_files)
        settings = Settings(self._effort, self._config.getoption("kmono_seed"))
        executor = LocalExecutor(
            WorkerConfig(files, len(self.registry.problems), settings, self._timeout)
        )
        self._config.add_cleanup(executor.close)
        return Runner(executor, self.registry)


_STATE = pytest.StashKey[_SessionState]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("kmono", "claims checked by kmono-verify")
    group.addoption("--kmono-effort", choices=list(map(str, Effort)), default="quick")
    group.addoption("--kmono-seed", type=int, default=0)
    group.addoption("--kmono-timeout", type=float, metavar="SECONDS", help=TIMEOUT_HELP)
    parser.addini("kmono_ignore", "Patterns of files whose claims are not items", type="args")


def pytest_configure(config: pytest.Config) -> None:
    try:
        config.stash[_STATE] = _SessionState(config)
    except InputError as error:
        raise pytest.UsageError(f"--kmono-timeout: {error}") from None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    config = parent.config
    root = Path(glob.escape(str(config.rootpath)))
    is_ignored = any(file_path.full_match(root / each) for each in config.getini("kmono_ignore"))
    if is_ignored or not config.stash[_STATE].detector.is_claim_file(file_path):
        return collectors
    collector = ClaimCollector.from_parent(parent, path=file_path)
    # pytest imports any file named on its command line as tests, where relative imports fail.
    return [*collectors, collector] if collector.is_test_file else [collector]


class ClaimCollector(pytest.File):
    @property
    def is_test_file(self) -> bool:
        return any(map(self.path.match, self.config.getini("python_files")))

    def collect(self) -> Iterator[pytest.Item]:
        state, path = self.config.stash[_STATE], self.path.resolve()
        root = path.parent
        while (root.parent / "__init__.py").exists():
            root = root.parent
        file, earlier_error_count = ClaimFile(path, root), len(state.registry.problems)
        claims = state.registry.add_file(file)
        if self.is_test_file and not claims:
            state.plain_test_files.add(file)
        # Items, since a collection error would stop every other claim from running.
        for number, error in enumerate(state.registry.problems[earlier_error_count:], 1):
            yield LoadErrorItem.from_parent(self, name=f"error-{number}", error=error)
        for claim in claims:
            yield ClaimItem.from_parent(self, name=claim.id, claim=claim)


class _Item(pytest.Item):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class LoadErrorItem(_Item):
    def __init__(self, *, error: str, **node: Any) -> None:
        super().__init__(**node)
        self.error = error

    def runtest(self) -> None:
        pytest.fail(escape_control_characters(self.error), pytrace=False)


class ClaimItem(_Item):
    def __init__(self, *, claim: Claim, **node: Any) -> None:
        super().__init__(**node)
        self.claim = claim

    def runtest(self) -> None:
        state = self.config.stash[_STATE]
        result = state.runner.check_claim(self.claim)
        self.user_properties.append(("verdict", str(result.verdict)))
        if result.surprises:
            arithmetic = result.refutation.arithmetic if result.refutation else []
            message = "\n  ".join([*result.surprises, *arithmetic])
            pytest.fail(escape_control_characters(message), pytrace=False)
        if result.erratum is not None and result.verdict is Verdict.REFUTED:
            pytest.xfail(escape_control_characters(f"refuted, as recorded: {result.erratum.fault}"))
        if result.verdict is Verdict.UNDECIDED:
            pytest.skip(escape_control_characters(f"undecided: {result.reason}"))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """The counts come from the test reports, so that they include those of xdist's workers."""
    reports = (report for group in terminalreporter.stats.values() for report in group)
    verdicts = Counter(
        value
        for report in reports
        if getattr(report, "when", None) == "call"
        for key, value in report.user_properties
        if key == "verdict"
    )
    if verdict_counts := verdicts.most_common():
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdict_counts)
        terminalreporter.write_line(f"claims: {counts}")
