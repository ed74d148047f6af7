"""Derivations as a paper writes them: chains of links, each with its own reasons."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from kmono_verify.language.connectives import to_condition
from kmono_verify.language.expressions import Number, Relation, to_number
from kmono_verify.language.reason_terms import (
    DeferredReason,
    Reasons,
    convert_callback,
    convert_reasons,
)
from kmono_verify.language.statements import Condition
from kmono_verify.language.symbols import to_term
from kmono_verify.tactics import reasons


def cases(split: Condition, then: Reasons = (), otherwise: Reasons = ()) -> DeferredReason:
    """A reason: the link holds where `split` does and where it does not, each for its reasons."""
    return DeferredReason(
        lambda: reasons.Cases(
            to_condition(split).term, convert_reasons(then), convert_reasons(otherwise)
        )
    )


def induction(
    variable: Any,
    *,
    start: Number = 0,
    base: Reasons = (),
    step: Reasons | Callable[[Any, Any], Reasons] = (),
) -> DeferredReason:
    """A reason: the link holds at `start`, and passes from each value of `variable` to the next.

    `base` has the reasons at `start`, and `step` those at `variable` + 1. For a set, the link holds
    of the empty set, and `step` may be a function of a new member and the subset that it joins.
    """

    def convert() -> reasons.Reason:
        term = to_term(variable)
        if term.sort.kind != "set":
            return reasons.Induction(
                term, to_term(start), convert_reasons(base), convert_reasons(step)
            )
        get_reasons = step if callable(step) else lambda member, subset: step
        return reasons.SetInduction(term, convert_callback(get_reasons), convert_reasons(base))

    return DeferredReason(convert)


def termwise(get_reasons: Callable[[Any], Reasons] = lambda index: ()) -> DeferredReason:
    """A reason: both sides are sums over one set, and the link holds for each member's terms."""
    return DeferredReason(lambda: reasons.Termwise(convert_callback(get_reasons)))


@dataclass(frozen=True, eq=False)
class Chain:
    """`a ≤ b = c < d`. As a conclusion, it says that every link holds.

    A link's `by` gives its reasons: citations, formulas to prove first, and methods.
    """

    last: Number
    links: tuple[Relation, ...] = ()

    def __iter__(self) -> Iterator[Relation]:
        return iter(self.links)

    def __bool__(self) -> bool:
        return all(self.links)

    def _extend(self, operator: str, right: Number, by: Reasons) -> Chain:
        link = Relation(
            self.last, operator, to_number(right), by if isinstance(by, tuple) else (by,)
        )
        return Chain(link.right, (*self.links, link))

    def at_most(self, right: Number, *, by: Reasons = ()) -> Chain:
        return self._extend("<=", right, by)

    def less_than(self, right: Number, *, by: Reasons = ()) -> Chain:
        return self._extend("<", right, by)

    def at_least(self, right: Number, *, by: Reasons = ()) -> Chain:
        return self._extend(">=", right, by)

    def greater_than(self, right: Number, *, by: Reasons = ()) -> Chain:
        return self._extend(">", right, by)

    def equals(self, right: Number, *, by: Reasons = ()) -> Chain:
        return self._extend("==", right, by)


def chain(first: Number) -> Chain:
    return Chain(to_number(first))
