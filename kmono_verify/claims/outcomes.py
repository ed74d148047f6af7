"""The outcome of a statement at one case."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kmono_verify.evaluation.budget import UnevaluableError
from kmono_verify.language.chance import BinomialTest, ChanceBound
from kmono_verify.language.expressions import Formula
from kmono_verify.language.statements import Check, Implication, checks, is_true
from kmono_verify.logic.errors import UndecidableError, UndefinedError

Sampler = Callable[[ChanceBound], BinomialTest]
Decided = Formula | BinomialTest


@dataclass
class Outcome:
    discarded_by: str | None = None
    premises: dict[str, list[Check]] = field(default_factory=dict)
    meets_premises: bool = False
    passed: list[Decided] = field(default_factory=list)
    failed: Decided | None = None
    trivial: bool = False
    labels: dict[str, bool] = field(default_factory=dict)
    unsettled: str | None = None
    is_undefined: bool = False  # why it is unsettled, if so
    is_unevaluable: bool = False


def evaluate(state: Callable[[], Implication], sampler: Sampler | None = None) -> Outcome:
    outcome = Outcome()
    try:
        _fill_outcome(outcome, state(), sampler)
    except UndecidableError as reason:
        return Outcome(
            meets_premises=outcome.meets_premises,
            unsettled=str(reason),
            is_undefined=isinstance(reason, UndefinedError),
            is_unevaluable=isinstance(reason, UnevaluableError),
        )
    return outcome


def _fill_outcome(outcome: Outcome, statement: Implication, sampler: Sampler | None) -> None:
    for name, premise in statement.premises.items():
        outcome.premises[name] = met = []
        for check in checks(premise):
            if not check:
                outcome.discarded_by = name
                return
            met.append(check)
    outcome.meets_premises = True
    outcome.labels = {name: is_true(label) for name, label in statement.labels.items()}
    for check in checks(statement.conclusion):
        decided: Decided
        if isinstance(check, ChanceBound):
            if check.allowed_rate >= 1:
                continue
            if sampler is None:
                raise TypeError("a probability() needs MonteCarlo evidence")
            decided = sampler(check)
        else:
            decided = check
        if not decided:
            outcome.failed = decided
            return
        outcome.passed.append(decided)
    outcome.trivial = not outcome.passed or is_true(statement.trivial)
