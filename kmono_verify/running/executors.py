"""Runs tasks in this process, or in worker processes on this machine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from queue import LifoQueue
from typing import Any, Self

from kmono_verify.claims.claim import Claim
from kmono_verify.running.outcomes import Finished, Outcome
from kmono_verify.running.shards import PlanTask, Settings, Task, run_task
from kmono_verify.running.workers import Worker, WorkerConfig
lazy from kmono_verify.running.inputs import Input

type Requests[AnyTask] = Iterator[tuple[Claim, AnyTask]]
type Responses[AnyTask] = Iterator[tuple[AnyTask, Outcome[Any]]]


class Executor(ABC):
    settings: Settings

    @abstractmethod
    def run_tasks[T: Task | PlanTask](self, requests: Requests[T]) -> Responses[T]:
        """Yield each task as it ends. A request is taken only when it is about to run."""

    def find_changed_inputs(self, inputs: frozenset[Input]) -> frozenset[Input]:
        """Those of `inputs` that a task would now read differently."""
        return inputs

    def close(self) -> None:  # noqa: B027
        """Stop the tasks in progress, and the worker processes."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class InProcessExecutor(Executor):
    """For claims that a worker cannot import. There is no timeout."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def run_tasks[T: Task | PlanTask](self, requests: Requests[T]) -> Responses[T]:
        for claim, task in requests:
            yield task, Finished(run_task(task, claim, self.settings))


class LocalExecutor(Executor):
    """Up to `worker_count` processes, each started when it is first needed and then reused."""

    def __init__(self, config: WorkerConfig, worker_count: int = 1) -> None:
        self.settings = config.settings
        self._workers = [Worker(config) for _ in range(worker_count)]
        self._idle_workers: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle_workers.put(worker)
        self._threads = ThreadPoolExecutor(worker_count)

    def run_tasks[T: Task | PlanTask](self, requests: Requests[T]) -> Responses[T]:
        running: dict[Future[Outcome[Any]], T] = {}
        while True:
            for _, task in islice(requests, len(self._workers) - len(running)):
                running[self._threads.submit(self._run_on_idle_worker, task)] = task
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def _run_on_idle_worker(self, task: Task | PlanTask) -> Outcome[Any]:
        worker = self._idle_workers.get()
        try:
            return worker.run_task(task)
        finally:
            self._idle_workers.put(worker)

    def find_changed_inputs(self, inputs: frozenset[Input]) -> frozenset[Input]:
        return self._workers[-1].find_changed_inputs(inputs)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)
