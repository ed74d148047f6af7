"""Sweeps: a huge space reduced to its distinct tuples of measurements.

The statement is run on one representative of each tuple. It sees the representative only through
measurements that the whole group shares; asking for another one splits the groups further.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

lazy import numpy as np

from kmono_verify.claims.evidence.axes import combinations
from kmono_verify.claims.evidence.base import Shard
from kmono_verify.errors import InputError, TooLargeError
from kmono_verify.language.expressions import Real
from kmono_verify.language.measurements import Measurement
from kmono_verify.language.printing import describe
from kmono_verify.language.values import MeasurementProxy

Key = tuple[Measurement[..., Any], tuple[Any, ...]]
Array = Any  # numpy is loaded only when a sweep runs

_MAX_ONE_BY_ONE = 1 << 17
_SPOT_CHECK_COUNT = 24


@dataclass(frozen=True)
class Batch:
    """Many members of a space, as the rows of an array that batch kernels read."""

    rows: Array
    member: Callable[[Array], Any]
    shared: Mapping[str, Any]  # attributes on which all members agree
    symmetry: str | None = None
    orbit_sizes: Array | None = None  # with a symmetry, how many members each row stands for

    @property
    def members(self) -> int:
        return len(self.rows) if self.orbit_sizes is None else int(self.orbit_sizes.sum())


class Space(ABC):
    """A finite set of objects that `Exhaustive` sweeps in batches."""

    description: str

    @property
    def parts(self) -> int:
        return 1

    @abstractmethod
    def size(self) -> int:
        """The number of members, found without listing the batches."""

    @abstractmethod
    def batches(self, part: int) -> Iterator[Batch]:
        """One share of the members, the simplest first."""

    def __iter__(self) -> Iterator[Any]:
        for part in range(self.parts):
            for batch in self.batches(part):
                if batch.symmetry is not None:
                    raise TooLargeError(f"{self.description} cannot be listed one by one")
                yield from map(batch.member, batch.rows)


class _Unshared(BaseException):
    """The statement read something on which a group may differ. No `except Exception` hides it."""

    def __init__(self, key: Key | None, what: str) -> None:
        self.key, self.what = key, what


class _Representative(MeasurementProxy):
    def __init__(self, sweep: Sweep, row: int, keys: tuple[Key, ...]) -> None:
        self._sweep, self._row, self._keys = sweep, row, keys

    def measure(self, measurement: Measurement[..., Any], arguments: tuple[Any, ...]) -> Any:
        others = arguments[1:]
        if measurement.kernel is None or any(
            isinstance(other, MeasurementProxy) for other in others
        ):
            raise _Unshared(None, f"{measurement.name}, which has no batch kernel")
        if any(isinstance(other, Real) for other in others):
            raise _Unshared(None, f"{measurement.name} at an irrational number")
        key = (measurement, others)
        if key not in self._keys:
            raise _Unshared(key, measurement.name)
        return self._sweep.value(self._row, key)

    def __getattr__(self, name: str) -> Any:
        if name not in self._sweep.batch.shared:
            raise _Unshared(None, f"its argument's {name}")
        return self._sweep.batch.shared[name]

    def _used_directly(self, *_: object) -> Any:
        raise _Unshared(None, "its argument directly")

    __call__ = __getitem__ = __iter__ = __len__ = __bool__ = _used_directly
    __eq__ = __hash__ = __str__ = __repr__ = _used_directly


class Sweep:
    def __init__(self, shard: Shard, name: str, batch: Batch, one_by_one: bool) -> None:
        self.shard, self.name, self.batch = shard, name, batch
        self._most_one_by_one = _MAX_ONE_BY_ONE if one_by_one and batch.symmetry is None else 0
        self._columns: dict[Key, Array] = {}
        self._groups: dict[tuple[Key, ...], list[tuple[int, int]]] = {}
        self._members: dict[int, Any] = {}
        self._values: dict[tuple[int, Key], Any] = {}

    def member(self, row: int) -> Any:
        if row not in self._members:
            self._members[row] = self.batch.member(self.batch.rows[row])
            self.shard.claim.require_allowed({self.name: self._members[row]})
        return self._members[row]

    def value(self, row: int, key: Key) -> Any:
        if (row, key) not in self._values:
            measurement, others = key
            self._values[row, key] = measurement(self.member(row), *others)
        return self._values[row, key]

    def run(self, axes: Mapping[str, Any]) -> bool:
        """Check every member at every combination of the other axes; False if it stopped."""
        try:
            cases = list(combinations(axes, {self.name: _Representative(self, 0, ())}))
        except _Unshared as unshared:
            return self._run_one_by_one(axes, f"an axis that reads {unshared.what}")
        if any(isinstance(case[name], MeasurementProxy) for case in cases for name in axes):
            return self._run_one_by_one(axes, "an axis that repeats its argument")
        return all(self._run_at({name: case[name] for name in axes}) for case in cases)

    def _run_at(self, others: Mapping[str, Any]) -> bool:
        self.shard.claim.require_allowed(others)
        keys: tuple[Key, ...] = ()
        while True:
            try:
                return self._run_groups(keys, others)
            except _Unshared as unshared:
                if unshared.key is None:
                    axes = {name: [value] for name, value in others.items()}
                    return self._run_one_by_one(axes, f"a statement that reads {unshared.what}")
                keys += (unshared.key,)

    def _run_groups(self, keys: tuple[Key, ...], others: Mapping[str, Any]) -> bool:
        outcomes = []
        for row, cases in self._grouped(keys):
            outcome = self.shard.evaluate({self.name: _Representative(self, row, keys), **others})
            outcomes.append(({self.name: self.member(row), **others}, outcome, cases))
            if outcome.failed is not None:
                break
        for arguments, outcome, cases in outcomes:
            self.shard.count(arguments, outcome, cases)
            if outcome.failed is not None:
                self.shard.refute(arguments)
                return False
        return True

    def _run_one_by_one(self, axes: Mapping[str, Any], cause: str) -> bool:
        rows = self.batch.rows
        if len(rows) > self._most_one_by_one:
            self.shard.tally.unsettled = f"the space is too large for {cause}"
            return False
        return all(
            self.shard.try_case(case)
            for row in rows
            for case in combinations(axes, {self.name: self.batch.member(row)})
        )

    def _grouped(self, keys: tuple[Key, ...]) -> list[tuple[int, int]]:
        """The first row of each group, and how many members the group has."""
        if keys not in self._groups:
            code = np.zeros(len(self.batch.rows), np.int64)
            for key in keys:
                code = _paired(code, self._column(key))
            code = _compact(code, 1 << 22)  # small enough to count in a table, with no sort
            first = np.full(int(code.max()) + 1, len(code))
            np.minimum.at(first, code, np.arange(len(code)))
            sizes = np.zeros_like(first)
            orbit_sizes = self.batch.orbit_sizes
            np.add.at(sizes, code, 1 if orbit_sizes is None else orbit_sizes)
            met = sizes > 0
            self._groups[keys] = sorted(zip(first[met].tolist(), sizes[met].tolist(), strict=True))
        return self._groups[keys]

    def _column(self, key: Key) -> Array:
        """One integer a row, equal exactly where the kernel's results are."""
        if key not in self._columns:
            measurement, others = key
            if self.batch.symmetry not in (None, *measurement.symmetries):
                raise InputError(
                    f"the space is reduced by {self.batch.symmetry}, "
                    f"under which {measurement.name} is not known to be invariant"
                )
            assert measurement.kernel is not None
            results = measurement.kernel(self.batch, *others).reshape(len(self.batch.rows), -1)
            code = np.zeros(len(results), np.int64)
            for column in results.T:
                code = _paired(code, column.astype(np.int64, casting="safe"))
            self._spot_check(key, code)
            self._columns[key] = code
        return self._columns[key]

    def _spot_check(self, key: Key, code: Array) -> None:
        """Members to which the kernel gives equal results must measure the same."""
        if self.shard.is_neighbour:
            return
        rng = np.random.default_rng(self.shard.seed)
        for row in rng.choice(len(code), min(len(code), _SPOT_CHECK_COUNT), replace=False).tolist():
            first = int(np.argmax(code == code[row]))
            if (value := self.value(row, key)) != (expected := self.value(first, key)):
                raise InputError(
                    f"the batch kernel of {key[0].name} gives one result for "
                    f"{describe(self.member(first))} "
                    f"and {describe(self.member(row))}, which measure {describe(expected)} and "
                    f"{describe(value)}"
                )


def _paired(first: Array, second: Array) -> Array:
    first, second = _compact(first, 1 << 31), _compact(second, 1 << 31)  # a pair fits 64 bits
    return first * (int(second.max()) + 1) + second


def _compact(code: Array, limit: int) -> Array:
    """The same partition, with codes from 0 that stay below `limit` or the number of rows."""
    low = int(code.min())
    return code - low if int(code.max()) - low < limit else np.unique_inverse(code)[1]
