"""A worker: a child process that loads the claims once, and then runs tasks under a timeout."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from kmono_verify.claims.verdicts import Verdict
from kmono_verify.errors import InputError
from kmono_verify.reporting.streams import guard_standard_streams
from kmono_verify.running.collection import ClaimRegistry
from kmono_verify.running.failures import explain
from kmono_verify.running.importing import ClaimFile
from kmono_verify.running.outcomes import Aborted, Finished, Outcome
from kmono_verify.running.shards import PlanTask, Settings, Task, describe_task, run_task
lazy from kmono_verify.running.inputs import Input, InputTracker
lazy from kmono_verify.running.processes import ChildProcess

_MIN_STARTUP_TIMEOUT = 300.0


@dataclass(frozen=True)
class WorkerConfig:
    """Claims hold lambdas and cannot be sent, so each worker imports `files` for itself."""

    files: tuple[ClaimFile, ...]
    load_error_count: int  # in the parent process
    settings: Settings
    timeout: float
    tracks_inputs: bool = False
    bundle_directory: Path | None = None  # on a cluster, where `files` were unpacked


class Worker:
    """Starts its process on first use, and again after a timeout or a crash."""

    def __init__(self, config: WorkerConfig) -> None:
        self._config = config
        self._process: ChildProcess | None = None
        self._is_closed = False
        self._lock = threading.Lock()  # `close` is called from another thread

    def run_task(self, task: Task | PlanTask) -> Outcome[Any]:
        for _ in range(2):  # the first crash may be due to an earlier task, or to another process
            try:
                outcome: Outcome[Any] = self._call(_run_task, task, self._config.timeout)
            except TimeoutError:
                reason = f"{describe_task(task)} timed out after {self._config.timeout:g} s"
                return Aborted(Verdict.UNDECIDED, reason)
            except BrokenExecutor:
                continue
            return outcome
        return Aborted(Verdict.ERROR, "its worker process died twice, perhaps out of memory")

    def find_changed_inputs(self, inputs: frozenset[Input]) -> frozenset[Input]:
        try:
            changed: frozenset[Input] = self._call(_find_changed, inputs, _MIN_STARTUP_TIMEOUT)
        except TimeoutError, BrokenExecutor:
            return inputs
        return changed

    def close(self) -> None:
        self._is_closed = True
        self._kill_process()

    def _call(self, function: Callable[..., Any], argument: object, timeout: float) -> Any:
        try:
            return self._start_process().call(function, self._config, argument, timeout=timeout)
        except BaseException:
            self._kill_process()
            raise

    def _start_process(self) -> ChildProcess:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if self._process is not None:
                return self._process
            process = self._process = ChildProcess()
        timeout = max(self._config.timeout, _MIN_STARTUP_TIMEOUT)
        try:
            process.call(_load_claims, self._config, timeout=timeout)
        except TimeoutError:
            raise InputError(f"a worker did not load the claims within {timeout:g} s") from None
        return process

    def _kill_process(self) -> None:
        with self._lock:
            if self._process is not None:
                self._process.kill()
            self._process = None


# The rest runs in the child process.


@cache
def _get_state(config: WorkerConfig) -> tuple[ClaimRegistry, InputTracker | None]:
    tracker = InputTracker(config.bundle_directory) if config.tracks_inputs else None
    if tracker is not None:
        tracker.install()
    return ClaimRegistry.from_files(config.files), tracker


def _load_claims(config: WorkerConfig) -> None:
    _get_state(config)


def _run_task(config: WorkerConfig, task: Task | PlanTask) -> Outcome[Any]:
    registry, tracker = _get_state(config)
    if len(registry.problems) > config.load_error_count:
        errors = "; ".join(registry.problems)
        return Aborted(Verdict.ERROR, f"a worker process could not load the claims: {errors}")
    if task.claim not in registry.claims:
        return Aborted(Verdict.ERROR, "its file does not create this claim in a worker process")
    start = time.monotonic()
    try:
        with guard_standard_streams():  # which also flushes them, as the process ends by a kill
            value = run_task(task, registry.claims[task.claim], config.settings)
    except BaseException as error:  # such as KeyboardInterrupt or pytest.skip, raised by the claim
        return Aborted(Verdict.ERROR, explain(error))
    inputs = frozenset() if tracker is None else tracker.get_inputs()
    return Finished(value, time.monotonic() - start, inputs)


def _find_changed(config: WorkerConfig, inputs: frozenset[Input]) -> frozenset[Input]:
    _, tracker = _get_state(config)
    return inputs if tracker is None else tracker.find_changed(inputs)
