"""A recogniser says whether a table on the cube is k-monotone."""

from typing import Any

import numpy as np

from kmono_verify import families, order
from kmono_verify.conformance.role import Role
from kmono_verify.conformance.tables import checks, questions
from kmono_verify.conformance.tables.questions import Question, Table, dimension, halves
from kmono_verify.conformance.targets import TargetFailure
from kmono_verify.language.printing import shortened


class Recognition(Question):
    role = "recogniser"
    asks = "whether a function is k-monotone"
    is_costly = False

    def _solve(self, table: Table, k: int) -> bool:
        if "unate" in self.conventions:
            sides = (halves(table, i) for i in range(dimension(table)))
            return all((low <= high).all() or (low >= high).all() for low, high in sides)
        if "value-changes" in self.conventions:
            return _most_changes(table) <= k
        starts = [table, -table] if "either-start" in self.conventions else [table]
        return all(order.is_k_monotone(each, k) for each in starts)

    def read(self, answer: Any, size: int) -> bool:
        if not isinstance(answer, bool):
            raise TargetFailure(f"returned {shortened(repr(answer))}, which is not a boolean")
        return answer


def _most_changes(table: Table) -> int:
    """The most changes of value along a chain. Some path from bottom to top has as many."""
    d = dimension(table)
    weights, most = families.weight(d), np.zeros(len(table), np.int64)
    for level in range(1, d + 1):
        points = np.flatnonzero(weights == level)[:, None]
        below = points & ~(1 << np.arange(d))
        most[points] = (most[below] + (table[below] != table[points])).max(axis=1, keepdims=True)
    return int(most[-1])


ROLE = Role(
    signature="(values, k) -> bool",
    checks=lambda target, options: checks.checks(Recognition(options), target),
    call=questions.call,
    reproduction=questions.reproduction,
    conventions=questions.CONVENTIONS,
    vectors=lambda options: checks.vectors(Recognition(options)),
)
