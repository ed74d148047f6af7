"""Standard streams that tolerate any text, any encoding, and a reader that has exited."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from kmono_verify.reporting.transliteration import transliterate_unencodable
lazy from kmono_verify.reporting.sanitizing import escape_control_characters

_ERROR_HANDLER = "kmono-transliterate"


class GuardedStream:
    """Discards output once the pipe is closed, so that the command ends with its own status."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._discard_on_broken_pipe():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._discard_on_broken_pipe():
            self._stream.flush()

    @contextmanager
    def _discard_on_broken_pipe(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            with open(os.devnull, "wb") as null_device:
                os.dup2(null_device.fileno(), self._stream.fileno())


class EscapingStream(GuardedStream):
    """Escapes control characters too. A console writes its colour codes to `unescaped`."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self.unescaped = GuardedStream(stream)

    def write(self, text: str) -> int:
        super().write(escape_control_characters(text))
        return len(text)


@contextmanager
def guard_standard_streams() -> Iterator[None]:
    codecs.register_error(_ERROR_HANDLER, transliterate_unencodable)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors=_ERROR_HANDLER)  # type: ignore[union-attr]
    stdout, stderr = EscapingStream(sys.stdout), EscapingStream(sys.stderr)
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            yield
        finally:
            stdout.flush()
            stderr.flush()
