"""The failure of a tactic."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction

from kmono_verify.logic.terms import Term


class TacticError(Exception):
    """`goal` was not proved. `reason` is prose, with a `{}` for each of `terms`.

    `point`, if any, gives values to the atoms of the goal, at which the facts hold and it is false.
    """

    def __init__(
        self,
        goal: Term,
        reason: str,
        terms: Sequence[Term] = (),
        point: Mapping[Term, int | Fraction] | None = None,
    ) -> None:
        super().__init__(reason.format(*terms))
        self.goal, self.reason, self.terms, self.point = goal, reason, terms, point


@contextmanager
def describe_failure(description: str) -> Iterator[None]:
    """Say in a `TacticError` which subgoal it comes from. It keeps the innermost goal."""
    try:
        yield
    except TacticError as error:
        prefix = description.replace("{", "{{").replace("}", "}}")
        reason = f"{prefix} is not shown: {error.reason}"
        raise TacticError(error.goal, reason, error.terms, error.point) from None
