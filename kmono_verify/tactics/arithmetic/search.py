"""The strategy: reduces a goal to comparisons, and tries the methods on each in order of cost."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from kmono_verify.logic import rules
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term
from kmono_verify.tactics.arithmetic import (
    cases,
    monotonicity,
    positivity,
    radicals,
    recurrence,
    univariate,
)
from kmono_verify.tactics.arithmetic.budget import BudgetError
from kmono_verify.tactics.arithmetic.context import flatten_formula
from kmono_verify.tactics.arithmetic.counterexamples import PointSearch
from kmono_verify.tactics.arithmetic.evaluation import is_evaluable
from kmono_verify.tactics.arithmetic.expressions import (
    compare,
    divide,
    is_comparison,
    list_atoms,
)
from kmono_verify.tactics.arithmetic.reductions import Problem
from kmono_verify.tactics.arithmetic.refutation import Refutation
from kmono_verify.tactics.arithmetic.session import Session, derive, select_relevant_facts

type Method = tuple[str, Callable[[], Theorem | None]]  # a name, and the attempt

_MAX_ATOM_COUNT = 5
MAX_DEPTH = 7
_MAX_MOVE_COUNT = 4


class Search:
    """`depth` is the number of nested reductions that a goal may still use."""

    def __init__(self, session: Session) -> None:
        self.session, self._budget = session, session.budget
        self.tried: dict[str, None] = {}
        self.open_goal: Term | None = None  # the first goal on which a full search failed
        self._failures: dict[tuple[Term, tuple[Term, ...]], int] = {}

    def is_refuted(self, goal: Term, facts: Sequence[Theorem]) -> bool:
        self._budget.spend(1)
        context = self.session.build_context(select_relevant_facts(goal, facts))
        return is_evaluable(goal) and PointSearch(context, goal).find_quickly() is not None

    def prove(self, goal: Term, facts: Sequence[Theorem], depth: int) -> Theorem | None:
        depth = max(depth, 0)
        key = goal, tuple(each.conclusion for each in facts)
        if self._failures.get(key, -1) >= depth:
            return None
        theorem = self.session.prove_directly(goal, facts) or self._decompose(goal, facts, depth)
        if theorem is None:
            self._failures[key] = depth
        return theorem

    def _decompose(self, goal: Term, facts: Sequence[Theorem], depth: int) -> Theorem | None:
        parts = flatten_formula(goal, "and")
        if len(parts) == 1 and parts[0].operator == "==" and is_comparison(parts[0]):
            left, right = parts[0].arguments
            if theorem := self.prove_by_methods(goal, facts, -1):
                return theorem
            parts = [compare(left, "<=", right), compare(left, ">=", right)]
        elif len(parts) == 1 and not (
            parts[0].operator == "implies" and is_comparison(parts[0].arguments[1])
        ):
            return self.prove_by_methods(goal, facts, depth)
        elif len(parts) == 1:
            premise, conclusion = parts[0].arguments
            theorem = self.prove(conclusion, [*facts, rules.assume(premise)], depth)
            return theorem and derive(goal, [rules.discharge(premise, theorem)])
        theorems = []
        for part in parts:
            if (theorem := self.prove(part, facts, depth)) is None:
                return None
            theorems.append(theorem)
        return derive(goal, theorems)

    def prove_by_methods(self, goal: Term, facts: Sequence[Theorem], depth: int) -> Theorem | None:
        """With a negative `depth`, only normal forms are compared."""
        facts = select_relevant_facts(goal, facts)
        with suppress(LogicError):
            for name, attempt in self._iterate_methods(goal, facts, depth):
                self._budget.spend_units(50)
                self.tried[name] = None
                if theorem := self._attempt(attempt):
                    self.session.methods[name] = None
                    return theorem
        if depth > 0:
            self.open_goal = self.open_goal or goal
        return None

    def _attempt(self, attempt: Callable[[], Theorem | None]) -> Theorem | None:
        """One method may use three quarters of the steps that are left."""
        try:
            with self._budget.limit_steps(1 + 3 * self._budget.remaining_steps // 4):
                return attempt()
        except BudgetError, LogicError:
            return None

    def _iterate_methods(
        self, goal: Term, facts: Sequence[Theorem], depth: int
    ) -> Iterator[Method]:
        refutation = Refutation(self.session, goal, facts)
        yield "normal forms", refutation.solve_linear
        yield "cancelling factors", refutation.cancel_factors
        if depth < 0:
            return
        conditions = cases.list_open_conditions(refutation.context)
        yield "taking logarithms", refutation.take_logarithms
        yield "products of facts", partial(refutation.multiply_lemmas, 25)
        yield "laws of exp and log", refutation.apply_function_laws
        yield "products of facts", partial(refutation.multiply_lemmas, 80)
        if depth == 0:
            return
        if congruences := cases.find_congruences(refutation.context, self.session):
            yield "congruence", partial(self.prove, goal, [*facts, *congruences], depth - 1)
            return
        if self.is_refuted(goal, facts):
            return
        problem = Problem.build(self, goal, facts, depth)
        is_inequality = is_comparison(goal) and goal.operator not in ("==", "!=")
        is_small = is_inequality and len(list_atoms(goal)) <= _MAX_ATOM_COUNT
        yield "enumeration", partial(cases.enumerate_values, problem, 2)
        is_analytic = is_small and problem.has_transcendental_terms()
        is_algebraic = is_small and bool(
            radicals.group_by_radical(problem, problem.reduced_difference)
        )
        side_conditions = partial(cases.decide_conditions, problem, refutation, conditions)
        if conditions:
            yield "side conditions", side_conditions
        if is_algebraic:
            yield "homogenization", partial(positivity.homogenize, problem)
            yield "difference substitution", partial(positivity.prove_by_differences, problem)
            yield "bounds on roots", partial(radicals.prove_by_rational_bounds, problem)
            yield "squaring", partial(radicals.prove_by_squaring, problem)
        if not conditions:
            yield "side conditions", side_conditions
        if not is_algebraic:
            yield "tangent lines", refutation.apply_ratio_tangents
        if is_analytic and not conditions:
            yield from self._iterate_analytic_methods(problem)
        yield "polynomial arithmetic", partial(refutation.solve_nonlinear, 25)
        yield "products of facts", partial(refutation.multiply_lemmas, 200, with_pairs=True)
        for condition in conditions[:1]:
            yield "cases", partial(cases.split_cases, problem, condition)
        if is_analytic and conditions:
            yield from self._iterate_analytic_methods(problem)
        yield "enumeration", partial(cases.enumerate_values, problem, 64)
        if depth == MAX_DEPTH:
            yield (
                "polynomial arithmetic",
                lambda: refutation.solve_nonlinear(self._budget.remaining_steps),
            )

    def _iterate_analytic_methods(self, problem: Problem) -> Iterator[Method]:
        if term := univariate.find_repeated_subterm(problem.goal):
            yield "substitution", partial(univariate.prove_by_substitution, problem, term, None)
        forms = monotonicity.list_forms(problem)
        atoms = list_atoms(problem.goal)
        if len(atoms) == 1:
            yield "subdivision", partial(univariate.prove_on_bounded_range, problem, forms)
        moves = monotonicity.list_moves(problem, forms)[:_MAX_MOVE_COUNT]
        promising = [each for each in moves if each.cost < monotonicity.UNPROMISING_COST]
        for move in promising[:1]:
            yield "monotonicity", partial(monotonicity.apply_move, problem, move)
        for move in recurrence.list_inductions(problem, forms)[:2]:
            yield "induction", partial(recurrence.apply_induction, problem, move)
        for move in promising[1:]:
            yield "monotonicity", partial(monotonicity.apply_move, problem, move)
        if len(atoms) == 1:
            for condition in univariate.iterate_tail_conditions(problem, atoms[0]):
                yield "cases", partial(cases.split_cases, problem, condition)
            low, high = problem.context.find_range(atoms[0])
            if high is None and low is not None and low > 0:
                inverse = divide(1, atoms[0])
                substitution = atoms[0], divide(1, inverse)
                yield (
                    "substitution",
                    partial(univariate.prove_by_substitution, problem, inverse, substitution),
                )
        for move in moves[len(promising) :]:
            yield "monotonicity", partial(monotonicity.apply_move, problem, move)
