"""Bounds the work of one evaluation. It counts members of sets, so load changes no result."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from kmono_verify.logic.errors import UndecidableError

MAX_MEMBER_COUNT = 1 << 24

_remaining: ContextVar[list[int] | None] = ContextVar("remaining members", default=None)


class UnevaluableError(UndecidableError):
    """A quantifier ranges over a whole type, or the sets are too large to enumerate."""


@contextmanager
def limit_member_count(member_count: int) -> Iterator[None]:
    """Within the block, binders may enumerate this many members in all."""
    token = _remaining.set([member_count])
    try:
        yield
    finally:
        _remaining.reset(token)


def spend_budget(member_count: int) -> None:
    remaining = _remaining.get() or [MAX_MEMBER_COUNT]
    remaining[0] -= member_count
    if remaining[0] < 0:
        raise UnevaluableError("its sets have too many members to enumerate")
