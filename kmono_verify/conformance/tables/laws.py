"""Changes of a table whose effect on the answer is known without knowing the answer."""

from collections.abc import Iterator

import numpy as np

from kmono_verify.conformance.tables.questions import Question, Table, dimension, ranks


def permuted(question: Question, table: Table, k: int) -> Iterator[Table]:
    """A rotation of the coordinates and a swap of two, which generate all permutations."""
    if dimension(table) > 1:
        yield table.reshape(-1, 2).T.ravel()
        yield table.reshape(-1, 2, 2).swapaxes(1, 2).ravel()


def dual(question: Question, table: Table, k: int) -> Iterator[Table]:
    """Read backwards, the forbidden chain starts with a rise if k is odd, and a fall if even."""
    yield table.max() - table[::-1] if k % 2 else table[::-1]


def relabelled(question: Question, table: Table, k: int) -> Iterator[Table]:
    # Large values are left to another check: a right target may take time in proportion to them.
    ranked = ranks(table)
    highest = int(ranked.max())
    top = min(question.max_r - 1, 2 * highest + 2)
    yield ranked + top - highest
    yield ranked * top // max(highest, 1)


def with_dummy(question: Question, table: Table, k: int) -> Iterator[Table]:
    if dimension(table) < question.max_d:
        yield np.repeat(table, 2)
        yield np.tile(table, 2)
