"""Counts the work of a search, so that load changes no result."""

from collections.abc import Iterator
from contextlib import contextmanager

# A step is a few milliseconds of CPU, and a unit about one product of two monomials.
_UNITS_PER_STEP = 1000


class BudgetError(Exception):
    """The search has used all the steps that it may."""


class Budget:
    def __init__(self) -> None:
        self.overrun_count = 0
        self._used_units = 0
        self._limit: int | None = None

    def spend_units(self, unit_count: int) -> None:
        self._used_units += unit_count
        if self._limit is not None and self._used_units > self._limit:
            self.overrun_count += 1
            raise BudgetError

    def spend(self, step_count: int) -> None:
        self.spend_units(step_count * _UNITS_PER_STEP)

    @property
    def remaining_steps(self) -> int:
        return 0 if self._limit is None else (self._limit - self._used_units) // _UNITS_PER_STEP

    @contextmanager
    def limit_steps(self, step_count: int) -> Iterator[None]:
        """Allow at most `step_count` more steps, within any limit that is in force."""
        outer, limit = self._limit, self._used_units + step_count * _UNITS_PER_STEP
        self._limit = limit if outer is None else min(outer, limit)
        try:
            yield
        finally:
            self._limit = outer
