"""A distance routine counts the values to change to make a table on the cube k-monotone."""

from fractions import Fraction
from typing import Any

import numpy as np

from kmono_verify import order
from kmono_verify.conformance.role import Callback, Message, Options, Role
from kmono_verify.conformance.tables import checks, questions
from kmono_verify.conformance.tables.questions import Question, Table
from kmono_verify.conformance.targets import TargetFailure
from kmono_verify.language.printing import shortened

_LARGEST_UNATE_D = 6  # each of the 2^d orientations takes a minimum cut
_ROUNDING = 0.01  # of one change, allowed in a fraction


class Changes(Question):
    role = "distance"
    asks = "the fewest changes that make a function k-monotone"
    is_costly = True

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        if "unate" in self.conventions:
            self.max_d = min(self.max_d, _LARGEST_UNATE_D)
        elif self.conventions & {"value-changes", "either-start"}:
            self.max_r = 2  # only then is the class a union of two that a cut can reach

    def _solve(self, table: Table, k: int) -> int:
        if "unate" in self.conventions:
            points = np.arange(len(table))
            return min(_changes(table[points ^ flipped], k) for flipped in points)
        if self.conventions & {"value-changes", "either-start"}:
            # A Boolean chain that alternates k times, whichever way it starts, has k changes.
            allowed = k if "value-changes" in self.conventions else k - 1
            return min(_changes(each, allowed) for each in (table, 1 - table))
        return _changes(table, k)

    def doubled(self, answer: int) -> int:
        return 2 * answer

    def written(self, answer: int, size: int) -> float:
        return answer / size if "fraction" in self.conventions else answer

    def read(self, answer: Any, size: int) -> int:
        if "fraction" not in self.conventions:
            if type(answer) is int:
                return answer
            raise TargetFailure(f"returned {shortened(repr(answer))}, which is not an integer")
        is_share = type(answer) in (int, float) and 0 <= answer <= 1
        if is_share and abs(answer * size - round(answer * size)) <= _ROUNDING:
            changes: int = round(answer * size)
            return changes
        raise TargetFailure(f"returned {shortened(repr(answer))}, not a share of {size} points")


def _changes(table: Table, k: int) -> int:
    """With k = 0, the distance to the zero function."""
    return int(order.distance(table, k).changes if k else np.count_nonzero(table))


def _call(target: Any, request: Message, callback: Callback) -> Any:
    answer = questions.call(target, request, callback)
    return float(answer) if isinstance(answer, Fraction) else answer


ROLE = Role(
    signature="(values, k) -> int",
    checks=lambda target, options: checks.checks(Changes(options), target),
    call=_call,
    reproduction=questions.reproduction,
    conventions={
        "fraction": "it returns the share of points to change, not their number",
        **questions.CONVENTIONS,
    },
    vectors=lambda options: checks.vectors(Changes(options)),
)
