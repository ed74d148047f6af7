"""Turns the reasons that a user wrote into the data that the tactics read."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from kmono_verify.language.expressions import Expression, Formula, is_bool
from kmono_verify.language.symbols import wrap_term
from kmono_verify.language.tracing import get_trace, use_trace
from kmono_verify.logic.terms import Term
from kmono_verify.tactics.reasons import Reason, Step


class DeferredReason:
    """A reason that is converted only in a proof, so that a statement on values may hold it."""

    def __init__(self, convert: Callable[[], Reason]) -> None:
        self.convert = convert


type Reasons = Formula | DeferredReason | bool | Iterable[Reasons]


def convert_reasons(reasons: Any) -> list[Reason]:
    if isinstance(reasons, Formula):
        return [Step(reasons.term, convert_reasons(reasons.by))]
    if isinstance(reasons, DeferredReason):
        return [reasons.convert()]
    if isinstance(reasons, Reason):
        return [reasons]
    if is_bool(reasons):  # a comparison of plain numbers: nothing to add
        return []
    if isinstance(reasons, Iterable) and not isinstance(reasons, str | Expression):
        return [each for reason in reasons for each in convert_reasons(reason)]
    raise TypeError(f"{reasons!r} is no reason; cite a claim as claim.at(arguments)")


def convert_callback(get_reasons: Callable[..., Reasons]) -> Callable[..., Sequence[Reason]]:
    """A function from symbols to reasons, as a tactic calls it: later, and with terms."""
    trace = get_trace()

    def call(*terms: Term) -> Sequence[Reason]:
        with use_trace(trace):
            return convert_reasons(get_reasons(*map(wrap_term, terms)))

    return call
