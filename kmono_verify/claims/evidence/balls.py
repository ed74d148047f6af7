"""Evidence over whole intervals of real parameters, by branch and bound in ball arithmetic."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from kmono_verify.claims.evidence.axes import combinations
from kmono_verify.claims.evidence.base import Evidence, Shard
from kmono_verify.claims.formulas import OpaqueStatement, trace_statement
from kmono_verify.claims.interpreter import Arguments
from kmono_verify.claims.verdicts import Verdict
from kmono_verify.errors import InputError
from kmono_verify.evaluation.boxes import decide_on_box, inline_definitions
from kmono_verify.language.printing import describe_arguments
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build, build_variable


@dataclass(frozen=True)
class Interval:
    """Every real number from `low` to `high`, both included."""

    low: int | Fraction
    high: int | Fraction

    def __post_init__(self) -> None:
        if not (isinstance(self.low + self.high, int | Fraction) and self.low <= self.high):
            raise InputError("an Interval needs ints or Fractions, with low <= high")

    @property
    def description(self) -> str:
        return f"all of [{self.low}, {self.high}]"

    def halves(self) -> tuple[Interval, Interval]:
        middle = Fraction(self.low + self.high, 2)
        if self.low > 0 and self.high > 16 * self.low:  # cross many scales in few steps
            middle = Fraction(self.low) * 2 ** (int(self.high / self.low).bit_length() // 2)
        return Interval(self.low, middle), Interval(middle, self.high)


Box = Mapping[str, Interval]


class Balls(Evidence):
    """Every point of the `Interval` axes, at every combination of the other axes.

    `boxes` limits the subdivisions for each combination. Sides that touch cannot be separated.
    """

    method = "ball arithmetic"
    strength = Verdict.VERIFIED

    def __init__(self, *, boxes: int = 20_000, **axes: Any) -> None:
        super().__init__(axes)
        self._boxes = boxes

    def run(self, shard: Shard) -> None:
        axes = self.axes(shard.effort)
        box = {name: axis for name, axis in axes.items() if isinstance(axis, Interval)}
        listed = {name: axis for name, axis in axes.items() if name not in box}
        for fixed in combinations(listed, {}):
            if not self._cover(shard, box, fixed):
                return

    def _cover(self, shard: Shard, whole: Box, fixed: Arguments) -> bool:
        for end in ("low", "high"):
            corner = {name: getattr(side, end) for name, side in whole.items()}
            if not shard.try_case({**fixed, **corner}):
                return False
        pending = deque([(whole, _trace_goals(shard, fixed), 0)])
        for _ in range(self._boxes):
            if not pending:
                return True
            box, goals, depth = pending.popleft()
            ends = {build_variable(name, REAL): (x.low, x.high) for name, x in box.items()}
            goals = [goal for goal in goals if not decide_on_box(goal, ends)]
            centre = {name: side.halves()[0].high for name, side in box.items()}
            if not shard.try_case({**fixed, **centre}):
                return False
            if goals and box:
                name = list(box)[depth % len(box)]
                pending += (({**box, name: half}, goals, depth + 1) for half in box[name].halves())
        if pending:
            near = describe_arguments({**fixed, **{n: s.low for n, s in pending[0][0].items()}})
            shard.tally.unsettled = f"{self._boxes:,} boxes did not separate the sides near {near}"
        return True


def _trace_goals(shard: Shard, fixed: Arguments) -> list[Term]:
    """Each conclusion under the premises, with the arguments that are not `fixed` as variables."""
    formula = trace_statement(shard.claim.types, shard.statement, fixed)
    if isinstance(formula, OpaqueStatement):
        raise InputError(f"Balls needs a formula, and the statement has none: {formula.reason}")
    premises = build("and", *formula.premises.values())
    try:
        return [
            inline_definitions(build("implies", premises, each.term))
            for each in formula.conclusions
        ]
    except LookupError as name:
        raise InputError(
            f"Balls cannot enclose {name} on an interval; make it a @definition that does not "
            "recurse"
        ) from None
