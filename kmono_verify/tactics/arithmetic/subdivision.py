"""Branch and bound in Arb for a goal in one variable, on a bounded range.

A piece of the range is closed by an enclosure, or by the value at one end and the sign of the
derivative, which is shown in the same way. So a zero of any order at a rational point is no
obstacle. The plan is made in balls first, and only a complete one is turned into a proof.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import pairwise

from kmono_verify.logic import rules
from kmono_verify.logic.calculus import differentiate
from kmono_verify.logic.errors import LogicError, UndecidableError
from kmono_verify.logic.numbers import Rational, compare_numbers, holds_on_box
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term, abstract_variable, build, build_number
from kmono_verify.tactics.arithmetic.evaluation import evaluate_exactly
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    compare,
    list_subterms,
    replace_subterms,
)
from kmono_verify.tactics.arithmetic.mean_value import compare_end_values
from kmono_verify.tactics.arithmetic.reductions import Problem
from kmono_verify.tactics.instances import instantiate_axiom

_MAX_ORDER = 6
_MAX_DERIVATIVE_SIZE = 700
_MAX_SPLIT_DEPTH = 14
_MAX_EVALUATED_NODE_COUNT = 150_000


@dataclass(frozen=True)
class _Plan:
    """An enclosure, two `halves`, or a `derivative` of the sign `slope` (1 or -1)."""

    low: Rational
    high: Rational
    halves: Sequence[_Plan] = ()
    derivative: _Plan | None = None
    slope: int = 0


class _WorkLimitError(Exception):
    pass


class Subdivision:
    def __init__(self, problem: Problem, form: Term, atom: Term) -> None:
        self._problem, self._atom = problem, atom
        # The derivative of each order has its own variable, the intermediate point of its proof.
        self._variables = [
            problem.build_fresh_variable(f"c{order}") for order in range(_MAX_ORDER + 1)
        ]
        self._derivatives = [replace_subterms(form, {atom: self._variables[0]})]
        self._node_count = 0
        self._find_sign = cache(self._compute_sign)

    def _get_derivative(self, order: int) -> Term | None:
        while len(self._derivatives) <= order:
            last, variable = self._derivatives[-1], self._variables[len(self._derivatives) - 1]
            if (
                len(self._derivatives) > _MAX_ORDER
                or len(list_subterms(last)) > _MAX_DERIVATIVE_SIZE
            ):
                return None
            following = self._variables[len(self._derivatives)]
            try:
                self._derivatives.append(
                    differentiate(replace_subterms(last, {variable: following}), following)[0]
                )
            except LogicError:
                return None
        return self._derivatives[order]

    def _count_work(self, order: int) -> None:
        size = len(list_subterms(self._derivatives[order]))
        self._node_count += size
        self._problem.search.session.budget.spend_units(20 + 2 * size)
        if self._node_count > _MAX_EVALUATED_NODE_COUNT:
            raise _WorkLimitError

    def _compute_sign(self, order: int, value: Rational) -> int | None:
        """The sign of a derivative at a point. A tie counts as 0, which the proof must confirm."""
        self._count_work(order)
        try:
            result = evaluate_exactly(self._derivatives[order], {self._variables[order]: value})
        except UndecidableError:
            return None
        sign = compare_numbers(result, 0, (64, 512))
        if sign is None and compare_numbers(build("abs", result), 1, (512,)) == -1:
            return 0
        return sign

    def _build_goal(self, order: int, sign: int, is_strict: bool) -> Term:
        return compare(
            self._derivatives[order], (">" if sign > 0 else "<") + "=" * (not is_strict), ZERO
        )

    def _holds_on(self, goal: Term, order: int, low: Rational, high: Rational) -> bool:
        self._count_work(order)
        return holds_on_box(goal, {self._variables[order]: (low, high)})

    def _plan(
        self, order: int, sign: int, is_strict: bool, low: Rational, high: Rational, depth: int
    ) -> _Plan | None:
        if self._holds_on(self._build_goal(order, sign, is_strict), order, low, high):
            return _Plan(low, high)
        middle = Fraction(low + high) / 2
        signs = [self._find_sign(order, each) for each in (low, middle, high)]
        if any(each is None or each * sign < is_strict for each in signs):
            return None
        is_tight = 0 in (signs[0], signs[2])
        if (is_tight or order < 3) and self._get_derivative(order + 1):
            slope = self._find_sign(order + 1, middle)
            if slope and (
                plan := self._plan(
                    order + 1, slope, False, low, high, min(depth, 4) if is_tight else 0
                )
            ):
                return _Plan(low, high, derivative=plan, slope=slope)
        if depth == 0 or (is_tight and order > 0):
            return None
        first = self._plan(order, sign, is_strict, low, middle, depth - 1)
        second = first and self._plan(order, sign, is_strict, middle, high, depth - 1)
        return first and second and _Plan(low, high, (first, second))

    def prove(self, points: Sequence[Rational]) -> Theorem | None:
        """The sign of the form between the first and the last of `points`, split at the others."""
        is_strict = self._problem.operator == ">"
        plans = []
        try:
            for low, high in pairwise(points):
                if (plan := self._plan(0, 1, is_strict, low, high, _MAX_SPLIT_DEPTH)) is None:
                    return None
                plans.append(plan)
        except _WorkLimitError:
            return None
        theorem = self._prove_plan(_Plan(points[0], points[-1], plans), 0, 1, is_strict)
        return rules.instantiate(theorem, (self._variables[0],), (self._atom,))

    def _prove_plan(self, plan: _Plan, order: int, sign: int, is_strict: bool) -> Theorem:
        """low <= x <= high implies the sign of the derivative of this order at its variable x."""
        variable, goal = self._variables[order], self._build_goal(order, sign, is_strict)
        low, high = build_number(plan.low), build_number(plan.high)
        if not plan.halves and plan.derivative is None:
            return rules.enclose_on_box(goal, ((low, variable, high),))
        search = self._problem.search
        search.session.budget.spend(2)
        inside = [compare(low, "<=", variable), compare(variable, "<=", high)]
        statement = build("implies", build("and", *inside), goal)
        if plan.derivative is None:
            parts = (self._prove_plan(each, order, sign, is_strict) for each in plan.halves)
            return rules.solve(statement, tuple(parts), "equality")
        anchor = low if plan.slope == sign else high
        slope = self._prove_plan(plan.derivative, order + 1, plan.slope, False)
        assumptions = list(map(rules.assume, inside))
        function = abstract_variable(variable, self._derivatives[order])
        point = self._variables[order + 1]

        def prove_derivative(derivative: Term, bounds: list[Theorem]) -> Theorem:
            return rules.solve(derivative, (slope, *assumptions, *bounds), "equality")

        def prove_condition(condition: Term, bounds: list[Theorem]) -> Theorem | None:
            known = [*assumptions, *bounds]
            enclosures = [
                rules.enclose_on_box(each, ((low, point, high),))
                for each in list_subterms(condition)
                if each.operator in (">", "!=")
                and holds_on_box(each, {point: (plan.low, plan.high)})
            ]
            try:
                return rules.solve(condition, (*known, *enclosures), "equality")
            except LogicError:
                return search.prove(condition, known, 1)

        ends = (anchor, variable) if anchor is low else (variable, anchor)
        operator = ">=" if plan.slope > 0 else "<="
        monotone = compare_end_values(
            function, *ends, operator, point, prove_condition, prove_derivative
        )
        end = search.prove(replace_subterms(goal, {variable: anchor}), (), 0)
        if monotone is None or end is None:
            raise LogicError("a planned step of the subdivision has no proof")
        for each in inside:
            monotone = rules.discharge(each, monotone)
        congruence = instantiate_axiom("congruence", h=function, x=variable, y=anchor)
        return rules.solve(statement, (monotone, end, congruence), "equality")

    def find_zeros(self, low: Rational, high: Rational) -> list[Rational]:
        """The simple rationals strictly between the ends at which the form vanishes."""
        numbers = [
            each.data for each in list_subterms(self._derivatives[0]) if each.operator == "number"
        ]
        candidates: set[Rational] = {0, 1, Fraction(1, 2), 2, Fraction(1, 3), *numbers[:8]}
        values = sorted(candidates | {-each for each in candidates})
        return [each for each in values if low < each < high and self._find_sign(0, each) == 0]

    def is_defined_at(self, value: Rational) -> bool:
        sign = self._find_sign(0, value)
        return sign is not None and sign >= (self._problem.operator == ">")
