"""What a file holds, whatever its format."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.errors import InputError
from kmono_verify.memory import require_memory

Array = NDArray[Any]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Data:
    """Labelled rows, or a truth table, with what it takes to write them back.

    Arrays are int64 or float64, or hold Python numbers where those types would merge two values.
    """

    path: Path
    features: tuple[str, ...]
    label: str
    lines: Array
    """Each row's line in the file, from 1. In .npy its row; in a PLA, 0 if no term has it."""
    labels: Array | None
    """`y`, or None for a file without labels."""
    rows: Array | None = None
    """`X`, or None for a truth table."""
    weights: Array | None = None
    weight: str | None = None
    """The name of the column of weights."""
    decreasing: frozenset[str] = frozenset()
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    spellings: Mapping[Any, str] = field(default_factory=dict)
    """The text of each label, as the file first has it."""
    columns: tuple[str, ...] = ()
    """The names of all the columns, ignored ones too."""
    has_names: bool = True
    """Whether the file itself names the features."""
    notes: tuple[str, ...] = ()
    """What the reader passed over or assumed, to be shown to the user."""
    render: Callable[[Data, Array], bytes]
    """The file's content with other labels."""

    @property
    def is_truth_table(self) -> bool:
        """Whether `y` is a function on the cube, bit i of the index being coordinate i."""
        return self.rows is None

    @property
    def d(self) -> int:
        """The number of features."""
        return len(self.features)

    @property
    def y(self) -> Array:
        """The labels: numbers, or the ranks of categories."""
        if self.labels is None:
            raise InputError(f"{self.path} has no labels")
        return self.labels

    @cached_property
    def X(self) -> Array:
        """A row of features for each label: categories ranked, decreasing features negated.

        A truth table has 0 and 1, with the two exchanged for a decreasing feature.
        """
        if self.rows is not None:
            return self.rows
        require_memory((self.d + 12) << self.d, "listing the points of the truth table")
        indices = np.arange(1 << self.d, dtype="<u4").view(np.uint8).reshape(-1, 4)
        return np.unpackbits(indices, axis=1, count=self.d, bitorder="little").view(np.int8)

    def label_text(self, value: Any) -> str:
        """A label as the file spells it; one that the file lacks, as Python prints it."""
        return self.spellings.get(value, str(value))

    def __repr__(self) -> str:
        return f"<Data: {len(self.lines)} rows, {self.d} features, label {self.label!r}>"
