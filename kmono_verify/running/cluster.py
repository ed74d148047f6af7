"""Runs tasks on a dask.distributed cluster. Each dask worker runs them in a child process."""

import multiprocessing
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

lazy from distributed import Client, KilledWorker, as_completed

from kmono_verify.claims.verdicts import Verdict
from kmono_verify.errors import InputError
from kmono_verify.running.executors import Executor, Requests, Responses
from kmono_verify.running.inputs import Input
from kmono_verify.running.outcomes import Aborted
from kmono_verify.running.shards import PlanTask, Task
from kmono_verify.running.sources import SourceBundle, compute_installation_digest
from kmono_verify.running.workers import Worker, WorkerConfig

_CONNECT_TIMEOUT = 10
_WORKER_TIMEOUT = 60


class ClusterExecutor(Executor):
    def __init__(self, config: WorkerConfig, bundles: tuple[SourceBundle, ...], address: str):
        self.settings, self._address = config.settings, address
        self._job = _Job(uuid.uuid4(), compute_installation_digest(), bundles, config)
        try:
            self._client = Client(address, timeout=_CONNECT_TIMEOUT, set_as_default=False)
        except ImportError:
            raise InputError(
                '--scheduler needs dask: run pip install ".[cluster]" in a clone'
            ) from None
        except (OSError, ValueError) as error:
            raise InputError(f"no dask scheduler answers at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_TIMEOUT)
        except TimeoutError:
            self.close()
            raise InputError(f"the scheduler at {address} has no worker") from None

    def run_tasks[T: Task | PlanTask](self, requests: Requests[T]) -> Responses[T]:
        running: dict[Any, T] = {}
        completed = as_completed(loop=self._client.loop)
        suspects: list[T] = []
        while True:
            for _, task in islice(requests, max(0, self._get_capacity() - len(running))):
                running[future := self._submit(Worker.run_task, task)] = task
                completed.add(future)
            if not running:
                break
            for future in completed.next_batch():
                task = running.pop(future)
                try:
                    yield task, self._get_result(future)
                except KilledWorker:  # dask blames every task that the worker had been assigned
                    suspects.append(task)
        for task in suspects:
            try:
                yield task, self._get_result(self._submit(Worker.run_task, task))
            except KilledWorker:
                reason = "every worker that ran it died, perhaps out of memory"
                yield task, Aborted(Verdict.ERROR, reason)

    def find_changed_inputs(self, inputs: frozenset[Input]) -> frozenset[Input]:
        try:
            return frozenset(self._get_result(self._submit(Worker.find_changed_inputs, inputs)))
        except KilledWorker:
            return inputs

    def close(self) -> None:
        self._client.close()

    def _get_capacity(self) -> int:
        """Two tasks a worker, so that none idles. Workers may join during a run."""
        try:
            return 2 * max(1, len(self._client.nthreads()))
        except OSError:
            raise self._create_disconnect_error() from None

    def _submit(self, method: Callable[..., Any], argument: object) -> Any:
        # Not pure: dask would otherwise return the stored result of an equal call.
        return self._client.submit(self._job, method, argument, pure=False)

    def _get_result(self, future: Any) -> Any:
        try:
            return future.result()
        except CancelledError:
            raise self._create_disconnect_error() from None
        except ImportError as error:
            raise InputError(f"a worker lacks kmono-verify or a library: {error}") from None

    def _create_disconnect_error(self) -> InputError:
        return InputError(f"the scheduler at {self._address} was lost; use --resume")


# The rest runs in a dask worker. It keeps the child process of its latest run only, so that no run
# sees the modules or the data that another has loaded.

_lock = threading.Lock()
_workers: dict[uuid.UUID, Worker] = {}
_resources = ExitStack()


@dataclass(frozen=True)
class _Job:
    run_id: uuid.UUID
    installation_digest: str
    bundles: tuple[SourceBundle, ...]
    config: WorkerConfig

    def __call__(self, method: Callable[..., Any], argument: object) -> Any:
        with _lock:
            if self.run_id not in _workers:
                _workers.clear()
                _resources.close()
                _workers[self.run_id] = self._create_worker()
            return method(_workers[self.run_id], argument)

    def _create_worker(self) -> Worker:
        compute_installation_digest.cache_clear()  # the child imports what is on disk now
        if compute_installation_digest() != self.installation_digest:
            raise InputError("a worker has another version of kmono-verify or of its libraries")
        multiprocessing.current_process().daemon = False  # a daemon may not start a process
        directory = Path(_resources.enter_context(TemporaryDirectory(prefix="kmono-"))).resolve()
        files = [
            file
            for index, bundle in enumerate(self.bundles)
            for file in bundle.unpack(directory / str(index))
        ]
        worker = Worker(replace(self.config, files=tuple(files), bundle_directory=directory))
        _resources.callback(worker.close)
        return worker
