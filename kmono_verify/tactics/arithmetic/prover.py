"""Proves a quantifier-free goal from facts. Any subterm that is not arithmetic is an atom."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import FALSE, Term
from kmono_verify.tactics.arithmetic.budget import BudgetError
from kmono_verify.tactics.arithmetic.counterexamples import PointSearch
from kmono_verify.tactics.arithmetic.evaluation import Point, is_evaluable
from kmono_verify.tactics.arithmetic.search import MAX_DEPTH, Search
from kmono_verify.tactics.arithmetic.session import Session, derive, select_relevant_facts
from kmono_verify.tactics.errors import TacticError

DEFAULT_BUDGET = 400
_STEPS_PER_SEARCH_EFFORT = 400


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """A search allocates many short-lived cycles, which are cheaper to collect after it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class ArithmeticProver:
    """One instance serves one proof, and holds every cache that depends on a solver's answer."""

    def __init__(self) -> None:
        self._session = Session()

    @property
    def methods(self) -> list[str]:
        """The names of the methods that have proved a goal or a subgoal."""
        return list(self._session.methods)

    def prove_quickly(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        """A cheap attempt, for signs, integrality, linear goals and other side conditions."""
        return self._session.prove_directly(goal, facts)

    def prove(self, goal: Term, facts: Sequence[Theorem], budget: int = DEFAULT_BUDGET) -> Theorem:
        """The full search, in at most `budget` steps. Raises a `TacticError`."""
        search, meter = Search(self._session), self._session.budget
        overrun_count = meter.overrun_count
        with _pause_garbage_collection(), suppress(BudgetError), meter.limit_steps(budget):
            if theorem := search.prove(goal, facts, MAX_DEPTH):
                return theorem
            has_unused_facts = len(select_relevant_facts(goal, facts)) < len(facts)
            if has_unused_facts and (contradiction := search.prove(FALSE, facts, 0)):
                return derive(goal, [contradiction])
        if (
            point := self.find_counterexample(goal, facts, 1 + budget // _STEPS_PER_SEARCH_EFFORT)
        ) is not None:
            raise TacticError(goal, "it is false at a point at which the facts hold", point=point)
        methods = ", ".join(search.tried) or "nothing"
        if meter.overrun_count > overrun_count:
            raise TacticError(goal, f"the budget of {budget} steps ran out (tried: {methods})")
        if search.open_goal in (None, goal):
            raise TacticError(goal, f"no method applies (tried: {methods})")
        raise TacticError(
            goal, f"the subgoal {{}} stayed open (tried: {methods})", [search.open_goal]
        )

    def find_counterexample(
        self, goal: Term, facts: Sequence[Theorem], effort: int = 1
    ) -> Point | None:
        """Exact values of the atoms at which the facts hold and `goal` is false. Facts that are not
        about numbers must be unrelated to the goal, and are then disregarded."""
        relevant = set(select_relevant_facts(goal, facts))
        known = [each for each in facts if each in relevant or is_evaluable(each.conclusion)]
        with suppress(LogicError):
            if is_evaluable(goal):
                points = PointSearch(self._session.build_context(known), goal)
                if points.is_complete:
                    return points.find(effort)
        return None
