"""Deferred proofs. The search derives many statements, and only those that it uses are proved."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from kmono_verify.logic import rules
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term
from kmono_verify.tactics.arithmetic.budget import Budget
from kmono_verify.tactics.arithmetic.polynomials import Polynomial

type Premise = Theorem | Deferred
type TheoremCache = dict[Term, list[Theorem]]

_MAX_INLINED_PREMISE_COUNT = 10
STEP_BUDGET = 2_000_000


@dataclass(slots=True, eq=False)
class Deferred:
    """A statement that follows from its premises by a `linear` solver step."""

    get_statement: Callable[[], Term]
    get_premises: Callable[[], Iterable[Premise]]
    theorems: tuple[Theorem, ...] | None = field(default=None, init=False)
    is_in_progress: bool = field(default=False, init=False)


def defer(statement: Term, get_premises: Callable[[], Iterable[Premise]]) -> Deferred:
    return Deferred(lambda: statement, get_premises)


@dataclass(slots=True, eq=False)
class Constraint:
    """A formula in negation normal form.

    | `operator` | meaning |
    |---|---|
    | `>`, `>=`, `==`, `!=` | `polynomial` compared with 0 |
    | `and`, `or` | the connective of `parts` |
    | `atom`, `not` | the uninterpreted formula `atom`, and its negation |
    """

    operator: str
    polynomial: Polynomial = field(default_factory=dict)
    parts: Sequence[Constraint] = ()
    atom: Term | None = None

    def list_comparisons(self) -> list[Constraint]:
        if self.polynomial:
            return [self]
        return [each for part in self.parts for each in part.list_comparisons()]


@dataclass(slots=True, eq=False)
class Lemma:
    constraint: Constraint
    proof: Deferred
    text: str = ""  # the SMT-LIB assertion, once the oracle has written it


class ProofBuilder:
    """Turns deferred proofs into theorems that assume no more than `facts` do."""

    def __init__(self, facts: Sequence[Theorem], cache: TheoremCache, budget: Budget) -> None:
        self._facts, self._cache, self._budget = facts, cache, budget
        self._assumptions: set[object] | None = None

    def prove(self, goal: Term, premises: Iterable[Premise]) -> Theorem:
        if theorem := self._find_cached(goal):
            return theorem
        return self._solve(goal, self._collect(premises))

    def force(self, deferred: Deferred) -> Theorem:
        return self.prove(deferred.get_statement(), [deferred])

    def _solve(self, goal: Term, theorems: tuple[Theorem, ...]) -> Theorem:
        for theorem in theorems:
            if theorem.conclusion is goal:
                return theorem
        self._budget.spend_units(100 + 50 * len(theorems))
        theorem = rules.solve(goal, theorems, "linear", STEP_BUDGET, is_pruned=False)
        self._cache.setdefault(goal, []).append(theorem)
        return theorem

    def _find_cached(self, goal: Term) -> Theorem | None:
        for theorem in self._cache.get(goal, ()):
            if self._assumptions is None:
                self._assumptions = set().union(*map(_get_assumptions, self._facts))
            if _get_assumptions(theorem) <= self._assumptions:
                return theorem
        return None

    def _collect(self, premises: Iterable[Premise]) -> tuple[Theorem, ...]:
        groups = (
            self._expand(each) if isinstance(each, Deferred) else (each,) for each in premises
        )
        return tuple(dict.fromkeys(theorem for group in groups for theorem in group))

    def _expand(self, deferred: Deferred) -> tuple[Theorem, ...]:
        """Theorems that imply the statement linearly. A few premises stand in for a solver step."""
        if deferred.theorems is None:
            if deferred.is_in_progress:
                raise LogicError("a deferred proof depends on itself")
            statement = deferred.get_statement()
            if theorem := self._find_cached(statement):
                return (theorem,)
            deferred.is_in_progress = True
            try:
                theorems = self._collect(deferred.get_premises())
            finally:
                deferred.is_in_progress = False
            if len(theorems) > _MAX_INLINED_PREMISE_COUNT:
                theorems = (self._solve(statement, theorems),)
            deferred.theorems = theorems
        return deferred.theorems


def _get_assumptions(theorem: Theorem) -> set[object]:
    return {*theorem.hypotheses, *theorem.citations, *theorem.symbols}
