"""What the goals of one proof share, and the attempts that need no search."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from kmono_verify.logic import rules
from kmono_verify.logic.errors import LogicError, SolverError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term
from kmono_verify.tactics.arithmetic.budget import Budget, BudgetError
from kmono_verify.tactics.arithmetic.context import Context, split_connective
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    compare,
    is_atom,
    is_comparison,
    list_subterms,
)
from kmono_verify.tactics.arithmetic.lemmas import STEP_BUDGET, TheoremCache
from kmono_verify.tactics.arithmetic.oracle import Oracle

_MAX_CONTEXT_COUNT = 64
_DIRECT_STEP_COUNT = 25


def derive(goal: Term, premises: Sequence[Theorem]) -> Theorem:
    """`goal` by a linear step that is expected to succeed."""
    return rules.solve(goal, tuple(premises), "linear", STEP_BUDGET)


def select_relevant_facts(goal: Term, facts: Sequence[Theorem]) -> list[Theorem]:
    """The facts that a chain of shared variables links to `goal`, and those with no variable."""
    variables = set(goal.variables)
    if not variables:
        return list(facts)
    unlinked = list(facts)
    while linked := [
        each for each in unlinked if not variables.isdisjoint(each.conclusion.variables)
    ]:
        unlinked = [each for each in unlinked if variables.isdisjoint(each.conclusion.variables)]
        variables.update(*(each.conclusion.variables for each in linked))
    return [each for each in facts if each.conclusion.variables <= variables]


class Session:
    def __init__(self) -> None:
        self.methods: dict[str, None] = {}  # the names of the methods that have succeeded
        self.budget = Budget()
        self._oracle = Oracle()
        self._theorems: TheoremCache = {}
        self._shallow_contexts: dict[tuple[Theorem, ...], Context] = {}

    def build_context(self, facts: Sequence[Theorem], *, is_shallow: bool = False) -> Context:
        return Context(facts, self._oracle, self._theorems, self.budget, is_shallow=is_shallow)

    def _get_shallow_context(self, facts: tuple[Theorem, ...]) -> Context:
        if facts not in self._shallow_contexts:
            if len(self._shallow_contexts) >= _MAX_CONTEXT_COUNT:
                self._shallow_contexts.clear()
            self._shallow_contexts[facts] = self.build_context(facts, is_shallow=True)
        return self._shallow_contexts[facts]

    def solve(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        """One solver step on the formulas as they are written."""
        facts = tuple(facts)
        self.budget.spend_units(100 + 10 * len(list_subterms(goal)) + 15 * len(facts))
        try:
            return rules.solve(goal, facts, "linear")
        except SolverError:
            subterms = list_subterms(goal)
            has_integers = any(
                each.conclusion.operator == "is_integer"
                and each.conclusion.arguments[0] in subterms
                for each in facts
            )
            has_equations = any(each.operator == "multiply" for each in subterms) and any(
                each.conclusion.operator == "==" for each in facts
            )
            methods = ["integer"] * has_integers + ["equality"] * has_equations
        except LogicError:  # the expansion is too large
            methods = ["equality"]
        for method in methods:
            with suppress(LogicError):
                return rules.solve(goal, facts, method)
        return None

    def prove_directly(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        """By a fact, evaluation, the signs of operands, intervals, or one solver step."""
        for fact in facts:
            if fact.conclusion is goal:
                return fact
        if is_comparison(goal) and not any(map(is_atom, list_subterms(goal))):
            with suppress(LogicError):
                return rules.evaluate(goal)
        relevant = tuple(select_relevant_facts(goal, facts))
        context = self._get_shallow_context(relevant)
        is_side_condition = goal.operator == "is_integer" or (
            is_comparison(goal) and ZERO in goal.arguments
        )
        if not is_side_condition and (theorem := self.solve(goal, relevant)):
            return theorem
        with suppress(LogicError), self._limit_shallow_work():
            is_cheap = is_side_condition or not is_comparison(goal) or len(list_subterms(goal)) < 16
            if is_cheap and (proof := context.check(goal)):
                return context.builder.prove(goal, [proof])
            if split_connective(goal) and (signs := self._prove_signs(goal, context)):
                return self.solve(goal, [*relevant, *signs])
        return self.solve(goal, relevant) if is_side_condition else None

    @contextmanager
    def _limit_shallow_work(self) -> Iterator[None]:
        try:
            with self.budget.limit_steps(_DIRECT_STEP_COUNT):
                yield
        except BudgetError:
            self._shallow_contexts.clear()  # one of them may be partly loaded

    def _prove_signs(self, goal: Term, context: Context) -> list[Theorem]:
        """What is known of the terms that `goal` compares with 0, or requires to be integers."""
        theorems = []
        for formula in list_subterms(goal):
            options = [formula] if formula.operator == "is_integer" else []
            if is_comparison(formula) and formula.arguments[1] is ZERO:
                options = [compare(formula.arguments[0], each, ZERO) for each in (">", ">=")]
            for option in options:
                if proof := context.check(option):
                    theorems.append(context.builder.prove(option, [proof]))
                    break
        return list(dict.fromkeys(theorems))
