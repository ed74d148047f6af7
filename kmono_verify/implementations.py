"""Ties the core's symbols, definitions and sorts to the Python objects that they stand for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from kmono_verify.logic.definitions import Definition, Symbol
from kmono_verify.logic.sorts import Sort, build_sort

# What evaluates a call, on values. A definition that is not here is evaluated by its body.
IMPLEMENTATIONS: WeakKeyDictionary[Definition | Symbol, Callable[..., Any]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Record:
    """A class whose instances the logic sees as nested pairs of the attributes `fields`.

    A value of the whole sort, or of a nested pair's, is the instance itself.
    """

    fields: Sequence[str]
    construct: Callable[..., Any] | None  # from the fields; None for a nested pair


RECORDS: dict[Sort, Record] = {}


def register_record(fields: dict[str, Sort], construct: Callable[..., Any]) -> Sort:
    """The last field must have a sort of its own, so that no other pair has the record's sort."""
    names = list(fields)
    sort = fields[names[-1]]
    for index in reversed(range(len(names) - 1)):
        sort = build_sort("pair", fields[names[index]], sort)
        RECORDS[sort] = Record(names[index:], None if index else construct)
    return sort
