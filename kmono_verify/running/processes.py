"""A child process that runs one call at a time, can be killed, and exits with its parent."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil
from loky import ProcessPoolExecutor

_PR_SET_PDEATHSIG = 1


class ChildProcess:
    """A loky executor with one worker, so that a crash or a kill affects one call only.

    On Linux the process is killed when the thread that made the first call ends.
    """

    def __init__(self) -> None:
        environment = {
            # The workers already fill the cores.
            **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
            **os.environ,
            # loky would take numba's code and our caches for a leak, and restart the process.
            "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
            # loky starts with `python -m`, and a user's `queue.py` must not shadow Python's.
            "PYTHONSAFEPATH": "1",
        }
        self._executor = ProcessPoolExecutor(
            1,
            initializer=_initialize_child,
            initargs=(os.getpid(), "PYTHONSAFEPATH" in os.environ),
            env=environment,
        )

    def call[Result](
        self, function: Callable[..., Result], *arguments: Any, timeout: float
    ) -> Result:
        """Raise `TimeoutError` after `timeout` seconds, or `BrokenExecutor` if the child dies."""
        future = self._executor.submit(function, *arguments)
        result: Result = future.result(min(timeout, threading.TIMEOUT_MAX))
        return result

    def kill(self) -> None:
        """Kill the process and its descendants. A call in progress raises `RuntimeError`."""
        self._executor.shutdown(kill_workers=True)


def _initialize_child(parent_id: int, has_safe_path: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    if not has_safe_path:
        del os.environ["PYTHONSAFEPATH"]
    if sys.platform == "linux":  # unlike the thread, this works while C code holds the GIL
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=_exit_with_parent, args=(parent_id,), daemon=True).start()


def _exit_with_parent(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent_id).wait()
    os._exit(1)
