"""Finite sets as values. A structured set lists its members only when it is iterated.

Every set equals, and hashes as, the frozenset of its members. A map is a tuple if its domain is
0..m-1, and a frozendict otherwise.
"""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from itertools import chain, combinations, product
from typing import Any, cast

from kmono_verify.evaluation.budget import UnevaluableError, spend_budget

type Generator = Any  # numpy.random.Generator

_MAX_SIZE_BITS = 1 << 22


class LazySet[Member](Set[Member]):
    size: int

    def sample_member(self, rng: Generator) -> Member:
        raise NotImplementedError

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return self.size > 0

    def __hash__(self) -> int:
        return hash(frozenset(iterate_members(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return self.size == get_size(other) and all(each in other for each in iterate_members(self))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self.size <= 16 else "<a large set>"

    @classmethod
    def _from_iterable(cls, members: Iterable[Any]) -> frozenset[Any]:
        return frozenset(members)


def get_size(members: Set[Any]) -> int:
    return members.size if isinstance(members, LazySet) else len(members)


def iterate_members[Member](members: Set[Member]) -> Iterator[Member]:
    spend_budget(get_size(members))
    return iter(members)


def sample_member[Member](members: Set[Member], rng: Generator) -> Member:
    """A uniformly random member."""
    if isinstance(members, LazySet):
        return cast(Member, members.sample_member(rng))
    return sorted(members, key=get_order_key)[int(rng.integers(len(members)))]


def get_order_key(value: Any) -> Any:
    """A key that orders the values of one sort, and is the same for equal values."""
    if isinstance(value, Set):
        return sorted(map(get_order_key, value))
    if isinstance(value, tuple | frozendict):
        return sorted((get_order_key(key), get_order_key(value[key])) for key in get_domain(value))
    return value


def build_map_value(items: Iterable[tuple[Any, Any]]) -> Any:
    table = frozendict(items)
    keys = range(len(table))
    is_tuple = all(key in table for key in keys) and bool not in map(type, table)
    return tuple([table[key] for key in keys]) if is_tuple else table


def get_domain(table: Any) -> Set[Any]:
    return IntervalSet(0, len(table) - 1) if isinstance(table, tuple) else frozenset(table.keys())


def _compute_size(base: int, exponent: int) -> int:
    if base > 1 and base.bit_length() * exponent > _MAX_SIZE_BITS:
        raise UnevaluableError("the size of a set has too many digits")
    return int(base**exponent)


class IntervalSet(LazySet[int]):
    def __init__(self, low: int, high: int) -> None:
        self.members = range(low, high + 1)
        self.size = max(high - low + 1, 0)

    def __iter__(self) -> Iterator[int]:
        return iter(self.members)

    def __contains__(self, value: Any) -> bool:
        # The domain of an empty sequence is an interval, whatever the sort of `value`.
        return bool(self.size and value.denominator == 1 and int(value) in self.members)

    def __eq__(self, other: object) -> bool:
        return (
            self.members == other.members if type(other) is IntervalSet else super().__eq__(other)
        )

    __hash__ = LazySet.__hash__

    def sample_member(self, rng: Generator) -> int:
        bit_count = (self.size - 1).bit_length()
        while True:  # numpy draws no integer above 64 bits
            offset = int.from_bytes(rng.bytes(bit_count // 8 + 1)) & ((1 << bit_count) - 1)
            if offset < self.size:
                return self.members.start + offset


class SubsetSet[Member](LazySet[frozenset[Member]]):
    def __init__(self, base: Set[Member]) -> None:
        self.base = base
        self.size = _compute_size(2, get_size(base))

    def __iter__(self) -> Iterator[frozenset[Member]]:
        by_size = (combinations(self.base, size) for size in range(len(self.base) + 1))
        return map(frozenset, chain.from_iterable(by_size))

    def __contains__(self, value: Any) -> bool:
        return all(each in self.base for each in iterate_members(value))

    def sample_member(self, rng: Generator) -> frozenset[Member]:
        members = sorted(iterate_members(self.base), key=get_order_key)
        bits = rng.integers(2, size=len(members))
        return frozenset(each for each, bit in zip(members, bits, strict=True) if bit)


class ProductSet[First, Second](LazySet[tuple[First, Second]]):
    def __init__(self, first: Set[First], second: Set[Second]) -> None:
        self.first, self.second = first, second
        self.size = get_size(first) * get_size(second)

    def __iter__(self) -> Iterator[tuple[First, Second]]:
        return product(self.first, self.second) if self.size else iter(())

    def __contains__(self, value: Any) -> bool:
        return value[0] in self.first and value[1] in self.second

    def sample_member(self, rng: Generator) -> tuple[First, Second]:
        return sample_member(self.first, rng), sample_member(self.second, rng)


class MapSet(LazySet[Any]):
    def __init__(self, domain: Set[Any], codomain: Set[Any]) -> None:
        self.domain, self.codomain = domain, codomain
        self.size = _compute_size(get_size(codomain), get_size(domain))

    @cached_property
    def _keys(self) -> list[Any]:
        return sorted(iterate_members(self.domain), key=get_order_key)

    def __iter__(self) -> Iterator[Any]:
        rows = product(self.codomain if self._keys else (), repeat=len(self._keys))
        if isinstance(self._build_member(self._keys), tuple):
            return rows
        return map(self._build_member, rows)

    def _build_member(self, row: Iterable[Any]) -> Any:
        return build_map_value(zip(self._keys, row, strict=True))

    def __contains__(self, value: Any) -> bool:
        return get_domain(value) == self.domain and all(
            value[key] in self.codomain for key in self._keys
        )

    def sample_member(self, rng: Generator) -> Any:
        if get_size(self.codomain) > len(self._keys):
            return self._build_member([sample_member(self.codomain, rng) for _ in self._keys])
        members = sorted(self.codomain, key=get_order_key)
        indices = rng.integers(len(members), size=len(self._keys)).tolist() if members else ()
        return self._build_member([members[index] for index in indices])
