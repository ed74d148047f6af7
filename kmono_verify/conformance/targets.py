"""The implementation under test. It runs in a process of its own, so nothing it does ends a run."""

import json
import os
import shlex
import sys
import time
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cloudpickle

from kmono_verify.conformance.channel import Channel, ChannelLost, TimedOut
from kmono_verify.conformance.role import TIMEOUT, Callback, Message
from kmono_verify.errors import InputError
from kmono_verify.language.printing import shortened
from kmono_verify.language.relations import holds
from kmono_verify.language.statements import Conclusion
from kmono_verify.logic.errors import UndecidableError

_STARTUP = 120.0  # importing a library, or compiling it
_MOST_HANGS = 2


@dataclass(frozen=True)
class Command:
    """A program that speaks the JSON-lines protocol. It is split into words, with no shell.

    Quotes in `line` group words. A backslash is an ordinary character, as Windows paths need.
    """

    line: str | Sequence[str]

    def words(self) -> list[str]:
        try:
            words = _split_command(self.line) if isinstance(self.line, str) else list(self.line)
        except ValueError as error:
            raise InputError(f"the command cannot be split into words: {error}") from None
        if not words:
            raise InputError("the command is empty")
        return words


def _split_command(line: str) -> list[str]:
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


type Implementation = Callable[..., Any] | str | Command


class TargetFailure(Exception):
    """The target gave no valid answer. The message continues "the target …"."""


class Target:
    def __init__(self, role: str, implementation: Implementation, timeout: float = TIMEOUT) -> None:
        if isinstance(implementation, str) and not all(implementation.rpartition(":")):
            raise InputError(f"a target is module:name or file.py:name, not {implementation!r}")
        if not timeout > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout}")
        self.role, self.implementation, self.timeout = role, implementation, min(timeout, 1e6)
        self.requests: list[Message] = []  # the latest few, for a reproduction
        self._channel: Channel | None = None
        self._fatal: dict[str, str] = {}  # requests that ended the process, and how
        self._lost_in_this_check = False
        self._hangs = 0

    def start(self) -> Channel:
        if self._channel is not None:
            return self._channel
        if isinstance(self.implementation, Command):
            self._channel = Channel(self.implementation.words())
            return self._channel
        setup: Message = {"role": self.role, "path": [os.getcwd(), *sys.path]}
        if isinstance(self.implementation, str):
            setup["spec"] = self.implementation
        else:
            setup["pickled"] = _pickled(self.implementation)
        self._channel = Channel([sys.executable, "-m", "kmono_verify.conformance.serving"])
        try:
            problem = self._channel.exchange(setup, _STARTUP).get("error")
        except ChannelLost as lost:
            problem = f"its process {lost}"
        if problem is not None:
            self.close()
            raise InputError(f"the target cannot be loaded: {problem}")
        return self._channel

    def close(self) -> None:
        if self._channel is not None:
            self._channel.close()
            self._channel = None

    def begin_check(self) -> None:
        self._lost_in_this_check = False

    def ask(self, request: Message, callback: Callback | None = None) -> Any:
        """The target's answer. `callback` replies to what it asks for meanwhile, and may raise
        `TargetFailure`. The timeout counts the target's own time over the whole request."""
        self.requests = [*self.requests[-7:], request]
        if self._fatal and (known := self._fatal.get(json.dumps(request))):
            raise TargetFailure(known)
        # Shrinking a hang or a crash would repeat it hundreds of times.
        if self._lost_in_this_check or self._hangs >= _MOST_HANGS:
            raise UndecidableError("it was not run, because the target had already hung or exited")
        channel, message, left = self.start(), request, self.timeout
        try:
            while True:
                began = time.monotonic()
                reply = channel.exchange(message, max(left, 0))
                left -= time.monotonic() - began
                if "answer" in reply or "error" in reply:
                    break
                if callback is None:
                    raise ChannelLost(f'sent {shortened(str(reply))}, with no "answer" or "error"')
                message = callback(reply)
        except (ChannelLost, TargetFailure) as lost:
            self.close()
            self._lost_in_this_check = True
            self._hangs += isinstance(lost, TimedOut)
            limit = f" ({self.timeout:g} s; see --timeout)" if isinstance(lost, TimedOut) else ""
            self._fatal[json.dumps(request)] = f"{lost}{limit}"
            raise TargetFailure(f"{lost}{limit}") from None
        if "error" in reply:
            raise TargetFailure(f"failed: {shortened(str(reply['error']))}")
        return reply["answer"]


def answering(conclusion: Callable[[], Conclusion]) -> Conclusion:
    """The conclusion, or a false one that says how the target failed to answer."""
    try:
        return conclusion()
    except TargetFailure as failure:
        return holds(False, f"the target answers (it {failure})")


def _pickled(function: Any) -> str:
    if not callable(function):
        raise InputError(f"a target is a callable, a Command or 'module:name', not {function!r}")
    # A test module may not be importable by its name, so its functions travel whole.
    module = sys.modules.get(getattr(function, "__module__", ""))
    name = getattr(module, "__name__", "").rpartition(".")[2]
    is_test = name.startswith("test_") or name.endswith("_test") or name == "conftest"
    is_local = name == "__main__" or "<" in getattr(function, "__qualname__", "")
    if module is not None and (is_test or is_local):
        for global_name in list(vars(module)):  # an unresolved lazy import cannot be pickled
            with suppress(ImportError):
                getattr(module, global_name)
    if is_test:
        cloudpickle.register_pickle_by_value(module)
    try:
        return b64encode(cloudpickle.dumps(function)).decode()
    except Exception as error:
        raise InputError(
            f"the target cannot be sent to its process ({error}); give it as 'module:name'"
        ) from None
    finally:
        if is_test:
            cloudpickle.unregister_pickle_by_value(module)
