"""JSON lines to and from a subprocess, which may hang, exit or print anything."""

import json
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

import psutil

from kmono_verify.conformance.role import Message
from kmono_verify.errors import InputError
from kmono_verify.language.printing import shortened

_MAX_LINE = 1 << 28


class ChannelLost(Exception):
    """The process cannot be talked to any longer. The message says why."""


class TimedOut(ChannelLost):
    pass


class Channel:
    def __init__(self, command: Sequence[str]) -> None:
        self._noise = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._noise
            )
        except OSError as error:
            self._noise.close()
            raise InputError(f"cannot start {command[0]}: {error.strerror}") from None
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._relay, daemon=True).start()

    def _relay(self) -> None:
        """Writing can block as well as reading, so both happen away from the clock."""
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None
        assert stdout is not None
        with suppress(OSError), stdin, stdout:
            while line := self._outgoing.get():
                stdin.write(line)
                stdin.flush()
                self._incoming.put(stdout.readline(_MAX_LINE))
        self._incoming.put(b"")

    def exchange(self, message: Message, timeout: float) -> Message:
        self._outgoing.put(json.dumps(message).encode() + b"\n")
        try:
            line = self._incoming.get(timeout=timeout)
        except Empty:
            raise TimedOut("gave no answer in time") from None
        if not line:
            raise ChannelLost(self._last_words())
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        text = shortened(line[:400].decode(errors="replace").strip())
        raise ChannelLost(f"printed {text!r} where a JSON object was due; log to stderr instead")

    def _last_words(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._noise.seek(max(0, self._noise.seek(0, 2) - 200))
        last = self._noise.read().decode(errors="replace").strip().rpartition("\n")[2]
        status = self._process.returncode
        ending = "closed its output" if status is None else f"exited with status {status}"
        return f"{ending} after printing {last!r}" if last else ending

    def close(self) -> None:
        with suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                child.kill()
        self._process.kill()
        self._process.wait()
        self._outgoing.put(b"")
        self._noise.close()
