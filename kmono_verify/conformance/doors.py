"""The Python function and the pytest parametriser. The command line calls the first."""

import warnings
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

lazy import pytest

from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.conformance.baselines import Baseline
from kmono_verify.conformance.role import TIMEOUT, Options
from kmono_verify.conformance.suite import Suite
from kmono_verify.conformance.targets import Implementation
from kmono_verify.language.chance import TEST_FALSE_ALARM
from kmono_verify.reporting.model import Report
from kmono_verify.reporting.output_directory import OutputDirectory
from kmono_verify.reporting.sanitizing import escape_control_characters
from kmono_verify.reporting.saving import SavedReport, save_report
from kmono_verify.running.shards import Settings


def _suite(
    role: str,
    target: Implementation,
    *,
    max_d: int = Options.max_d,
    max_k: int = Options.max_k,
    max_r: int = Options.max_r,
    conventions: Iterable[str] = (),
    baseline: Baseline = None,
    effort: str = Effort.QUICK,
    seed: int = 0,
    timeout: float = TIMEOUT,
    out: str | Path | None = None,
) -> Suite:
    names = frozenset([conventions] if isinstance(conventions, str) else conventions)
    return Suite(
        role,
        target,
        Options(max_d, max_k, max_r, names),
        settings=Settings(Effort(effort), seed),
        timeout=timeout,
        baseline=baseline,
        output_directory=None if out is None else Path(out),
    )


def conform(role: str, target: Implementation, **options: Any) -> Report:
    """Run every check of a role against a function, a `"module:name"` or a `Command`.

    The options are those of `kmono conform`: `max_d`, `max_k`, `max_r`, `conventions`, `baseline`,
    `effort`, `seed`, `timeout` and `out`. With `out` the report is written there, and the failures
    saved there replay first. The target passes if the report is `as_expected`.

    >>> report = conform("recogniser", lambda values, k: True, max_d=2)
    >>> report.as_expected
    False
    """
    return run_conformance(role, target, **options)[0]


def run_conformance(
    role: str, target: Implementation, **options: Any
) -> tuple[Report, SavedReport | None]:
    """Return the report of `conform`, and its location if the option `out` is given."""
    suite = _suite(role, target, **options)
    directory = None if suite.output_directory is None else OutputDirectory(suite.output_directory)
    if directory is not None:
        directory.require_writable()
    with closing(suite.target):
        suite.target.start()
        results = list(map(suite.run, suite.claims))
        matching = suite.matching_conventions() if any(r.surprises for r in results) else None
    tests = sum(each.tally.statistical_tests for result in results for each in result.evidence)
    report = Report(
        effort=suite.settings.effort,
        seed=suite.settings.seed,
        false_alarm_bound=float(tests * TEST_FALSE_ALARM),
        papers=[],
        claims=results,
        problems=[suite.advice(matching)] if matching else [],
        command=suite.command(),
        warnings=suite.warnings,
    )
    return report, None if directory is None else save_report(report, directory, suite.selection)


def parametrize_with_checks(role: str, target: Implementation, **options: Any) -> Any:
    """Decorate a test that takes `check` and calls it. The options are those of `conform`.

    A failure in the baseline is xfailed, and a check that does not apply is skipped.
    """
    suite = _suite(role, target, **options)
    checks = [partial(_run_as_test, suite, id) for id in suite.claims]
    return pytest.mark.parametrize("check", checks, ids=list(suite.claims))


def _run_as_test(suite: Suite, id: str) -> None:
    with closing(suite.target):
        if suite.claims[id].evidence:
            suite.target.start()  # a target that cannot be loaded is an error, and no failure
        result = suite.run(id)
        is_first = id == next(iter(suite.claims))
        matching = suite.matching_conventions() if result.surprises and is_first else None
    while suite.warnings:
        warnings.warn(suite.warnings.pop(0), stacklevel=2)
    if result.surprises:
        lines = [*result.surprises, *(result.refutation.arithmetic if result.refutation else [])]
        lines += [suite.advice(matching)] if matching else []
        lines += ["To reproduce:", result.reproduction] if result.reproduction else []
        pytest.fail(escape_control_characters("\n".join(lines)), pytrace=False)
    if result.verdict is Verdict.REFUTED:
        pytest.xfail(result.reason or "")
    if result.verdict is Verdict.UNDECIDED:
        pytest.skip(result.reason or "")
