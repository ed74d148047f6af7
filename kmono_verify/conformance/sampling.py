"""Both ends of the example oracle. The function stays with the kit, which does the counting."""

from base64 import b64decode, b64encode
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.conformance.role import Callback, Message
from kmono_verify.errors import require_integer
from kmono_verify.language.printing import shortened

MOST_EXAMPLES = 10**7
_SMALL_DRAW, _MOST_AHEAD = 64, 4096
_WORD = "<u4"  # a packed example: twice the index of the point, plus its label


class BadDraw(Exception):
    """The message continues "the target …"."""


class Source:
    """The kit's end: it replies to a target's messages with uniform examples of a 0/1 table."""

    def __init__(self, values: Sequence[int], seed: int) -> None:
        self._words = (2 * np.arange(len(values)) + values).astype(_WORD)
        self._rng = np.random.default_rng(seed)
        self._latest = 0
        self.drawn = 0

    def __call__(self, message: Message) -> Message:
        unused, count = message.get("unused"), message.get("draw")
        if type(unused) is int and 0 <= unused <= min(self._latest, _MOST_AHEAD):
            self.drawn, self._latest = self.drawn - unused, 0
            return {}
        if type(count) is not int or count < 0:
            raise BadDraw(f'sent {shortened(str(message))}, where "draw" and a count were due')
        self.drawn, self._latest = self.drawn + count, count
        if self.drawn > MOST_EXAMPLES:
            raise BadDraw(f"asked for more than {MOST_EXAMPLES:,} examples in one run")
        words = self._words[self._rng.integers(len(self._words), size=count)]
        if message.get("packed"):
            return {"packed": b64encode(words.tobytes()).decode()}
        return {"points": (words >> 1).tolist(), "labels": (words & 1).tolist()}


class Oracle:
    """What a Python target gets: uniform examples on the cube of dimension `d`, and nothing else.

    >>> oracle = Oracle(2, Source([0, 0, 0, 1], seed=0))
    >>> X, y = oracle.draw(5)
    >>> X.shape, bool((y == X.min(axis=1)).all()), oracle.drawn
    ((5, 2), True, 5)
    """

    def __init__(self, d: int, source: Callback, conventions: Collection[str] = ()) -> None:
        self.d, self.drawn = d, 0
        self._source = source
        self._points = cube_points(d, conventions)
        self._labels = np.array(labels_under(conventions))
        self._spare: NDArray[Any] = np.empty(0, _WORD)

    def draw(self, count: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Fresh examples (X, y), where X has the shape (count, d)."""
        count = require_integer("count", count, 0)
        if (missing := count - len(self._spare)) > 0:
            # Small draws fetch ahead, or each would cost a round trip between the processes.
            ahead = min(self.drawn, _MOST_AHEAD) if count < _SMALL_DRAW else 0
            reply = self._source({"draw": missing + ahead, "packed": True})
            self._spare = np.append(self._spare, np.frombuffer(b64decode(reply["packed"]), _WORD))
        words, self._spare = self._spare[:count], self._spare[count:]
        self.drawn += count
        return self._points[words >> 1], self._labels[words & 1]

    def close(self) -> None:
        """Take what was fetched ahead, and never handed out, off the kit's count."""
        if len(self._spare):
            self._source({"unused": len(self._spare)})
            self._spare = self._spare[:0]


def cube_points(d: int, conventions: Collection[str]) -> NDArray[np.int64]:
    bits = np.arange(1 << d)[:, None] >> np.arange(d) & 1
    return 2 * bits - 1 if "sign-inputs" in conventions else bits


def labels_under(conventions: Collection[str]) -> tuple[int, int]:
    return (-1, 1) if "sign-labels" in conventions else (0, 1)
