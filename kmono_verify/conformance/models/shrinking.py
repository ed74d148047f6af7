"""Shrinks a failing data set. Each attempt costs a fit, so their number is bounded."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kmono_verify.conformance.models.data import queries_for, ranks
from kmono_verify.conformance.models.fits import Case, Floats, Observation, observe
from kmono_verify.conformance.targets import Target
from kmono_verify.logic.errors import UndecidableError

_MOST_FITS = 300


class Shrinker:
    def __init__(self, target: Target, case: Case, seen: Observation) -> None:
        self._target, self._case, self._seen = target, case, seen
        self._tried = {case}

    def smallest(self) -> Case:
        with suppress(UndecidableError):  # the target hung or exited, and is not asked again
            self._shrink_data()
            self._shrink_queries()
        return self._case

    def _accepts(self, case: Case) -> bool:
        """Move to the case if it fails in the same way: by a pair, or by giving no answer."""
        if case in self._tried:
            return False
        self._tried.add(case)
        seen = observe(self._target, case)
        if seen.fault is None or (seen.pair is None) != (self._seen.pair is None):
            return False
        self._case, self._seen = case, seen
        return True

    def _accepts_data(self, X: Floats, y: Floats) -> bool:
        if len(self._tried) > _MOST_FITS or (self._seen.classifier and not np.ptp(y)):
            return False
        return self._accepts(Case.of(X, y, queries_for(X)))

    def _shrink_data(self) -> None:
        before = None
        while before != self._case:
            before = self._case
            for simpler in (_fewer_features, _fewer_rows, _plainer_columns, _plainer_labels):
                while any(
                    self._accepts_data(X, y)
                    for X, y in simpler(np.array(self._case.X), np.array(self._case.y))
                ):
                    pass

    def _shrink_queries(self) -> None:
        if self._seen.pair and self._accepts(self._asking(np.array(self._seen.pair))):
            return
        # There is no pair, or its predictions depend on the rest of the batch.
        limit = len(self._tried) + _MOST_FITS // 6
        while any(
            len(self._tried) < limit and self._accepts(self._asking(kept))
            for kept in _without_blocks(len(self._case.queries))
        ):
            pass

    def _asking(self, kept: NDArray[np.int64]) -> Case:
        return replace(self._case, queries=tuple(self._case.queries[index] for index in kept))


def _without_blocks(count: int) -> Iterator[NDArray[np.int64]]:
    """All indices but a half, then all but a quarter, and so on down to all but one."""
    size = count // 2
    while size:
        for start in range(0, count, size):
            yield np.delete(np.arange(count), slice(start, start + size))
        size //= 2


def _fewer_features(X: Floats, y: Floats) -> Iterator[tuple[Floats, Floats]]:
    return ((X[:, kept], y) for kept in _without_blocks(X.shape[1]))


def _fewer_rows(X: Floats, y: Floats) -> Iterator[tuple[Floats, Floats]]:
    return ((X[kept], y[kept]) for kept in _without_blocks(len(y)))


def _plainer_columns(X: Floats, y: Floats) -> Iterator[tuple[Floats, Floats]]:
    yield np.column_stack([ranks(column) for column in X.T]), y
    order = np.lexsort(X.T[::-1])
    yield X[order], y[order]


def _plainer_labels(X: Floats, y: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each is nearer to small whole numbers, so that repeating them ends."""
    if (y % 1).any() or y.min() < 0 or y.max() > ranks(y).max():
        yield X, ranks(y)
    yield X, y.round() + 0.0
    yield X, np.trunc(y / 2) + 0.0
    for row in np.flatnonzero(y):
        yield X, np.where(np.arange(len(y)) == row, 0.0, y)
