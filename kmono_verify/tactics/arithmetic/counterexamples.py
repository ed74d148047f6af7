"""Looks for a rational point at which the facts hold and the goal is false.

Floats propose points. Only exact evaluation accepts one.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from random import Random

from kmono_verify.logic.errors import LogicError, UndecidableError
from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.arithmetic.context import Context
from kmono_verify.tactics.arithmetic.equations import solve_for
from kmono_verify.tactics.arithmetic.evaluation import (
    Point,
    compile_to_floats,
    evaluate_exactly,
    is_evaluable,
    to_float,
)
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    compare,
    is_comparison,
    list_atoms,
    subtract,
)
from kmono_verify.tactics.arithmetic.polynomials import simplify_rational

type Vector = list[float]

_TOLERANCE = 1e-11
_SIMPLE_VALUES = (0, 1, -1, 2, Fraction(1, 2), 3, -2, Fraction(-1, 2), 4, Fraction(1, 4), 5, 10)
_DENOMINATOR_LIMITS = (1, 2, 4, 10, 100, 10**4, 10**7)
_EXTREME_BIT_COUNTS = (8, 16, 32, 64, 128, 256, 512, 2048, 16384)
_MAX_BOUNDARY_COUNT = 12


@dataclass(frozen=True)
class _Solution:
    """The value of the atom `index` at which the comparison `formula` is tight."""

    index: int
    value: Term
    formula: Term
    function: Callable[..., tuple[float, ...] | None]


class PointSearch:
    """The points of the facts of `context`. Facts with a non-numeric atom are left out."""

    def __init__(self, context: Context, goal: Term) -> None:
        context.load()
        self._context, self._goal = context, goal
        self._facts = [each for each in context.formulas if is_evaluable(each)]
        self.is_complete = len(self._facts) == len(context.formulas)
        self.atoms = list_atoms(*self._facts, goal)
        for size in (each for each in self.atoms if each.operator == "size"):
            self._facts += [build("is_integer", size), compare(size, ">=", ZERO)]
        self._is_integer = [build("is_integer", each) in self._facts for each in self.atoms]
        self._ranges = list(map(context.find_range, self.atoms))
        self._compute_margins = compile_to_floats([goal, *self._facts], self.atoms)
        self._random = Random(0)
        self._rejected: set[tuple[Rational, ...]] = set()
        self._equations: list[_Solution] = []
        for formula in self._facts:
            if formula.operator == "==" and is_comparison(formula):
                self._add_equation(formula)

    def _solve(self, formula: Term) -> Iterator[_Solution]:
        for atom in reversed(list_atoms(formula)):
            left, right = formula.arguments
            values = [b for a, b in ((left, right), (right, left)) if a is atom]
            if not values or atom in list_atoms(*values):
                values = []
                with suppress(LogicError):
                    difference = self._context.normalize(subtract(left, right))
                    values = solve_for(self._context, difference, atom)
            for value in values:
                if set(list_atoms(value)) <= set(self.atoms):
                    function = compile_to_floats([value], self.atoms)
                    yield _Solution(self.atoms.index(atom), value, formula, function)

    def _add_equation(self, formula: Term) -> None:
        options = [
            each
            for each in self._solve(formula)
            if all(each.index != other.index for other in self._equations)
        ]
        if options:
            solution = min(options, key=lambda each: self._is_integer[each.index])
            atom = self.atoms[solution.index]
            is_needed = any(atom in list_atoms(each.value) for each in self._equations)
            self._equations.insert(0 if is_needed else len(self._equations), solution)

    @cached_property
    def _boundaries(self) -> list[_Solution]:
        formulas = [
            each
            for each in (self._goal, *reversed(self._facts))
            if is_comparison(each)
            and each.operator != "=="
            and (
                each is self._goal
                or len(list_atoms(each)) > 1
                or not any(map(_is_number, each.arguments))
            )
        ]
        solutions = (solution for each in formulas for solution in self._solve(each))
        return list(islice(solutions, _MAX_BOUNDARY_COUNT))

    def _complete(self, vector: Vector, boundary: _Solution | None = None, side: int = 0) -> bool:
        """Overwrite the coordinates that the equations, and `boundary`, determine."""
        for solution in ([boundary] if boundary else []) + self._equations:
            if (result := solution.function(0.0, *vector)) is None or not math.isfinite(result[0]):
                return False
            (value,) = result
            if solution is boundary:
                value += side * 1e-9 * abs(value)
                if self._is_integer[solution.index]:
                    value = float(math.ceil(value) if side > 0 else math.floor(value))
            vector[solution.index] = value
        return True

    def _score(self, vector: Vector, damping: float = 0.0) -> float:
        """The goal's margin, which is at most 1, or over 2 if a fact fails."""
        margins = self._compute_margins(damping, *vector)
        if margins is None or math.isnan(sum(margins)):
            return math.inf
        violation = -sum(each for each in margins[1:] if each < -_TOLERANCE)
        return 2 + violation if violation else margins[0]

    def _draw_value(self, index: int) -> float:
        random, (low, high) = self._random, self._ranges[index]
        magnitude = math.exp(random.gauss(0, random.choice((1, 1, 2, 4))))
        if low is not None and high is not None:
            fraction = random.choice((random.random(), magnitude / (1 + magnitude)))
            value = to_float(low) + to_float(high - low) * fraction
        elif low is not None or high is not None:
            end = to_float(low if low is not None else high or 0)
            value = end + (1 if low is not None else -1) * magnitude * max(
                1, abs(end) * random.random()
            )
        else:
            value = random.choice((1, -1)) * magnitude
        return float(round(value)) if self._is_integer[index] and math.isfinite(value) else value

    def _draw(self) -> tuple[Vector, _Solution | None, int]:
        vector = list(map(self._draw_value, range(len(self.atoms))))
        boundary = self._random.choice([None, self._random.choice(self._boundaries or [None])])
        return vector, boundary, self._random.choice((1, -1))

    def sample(self, count: int) -> list[Vector]:
        """Up to `count` random points at which the facts hold and the goal is defined."""
        vectors = []
        for _ in range(8 * count):
            vector, boundary, side = self._draw()
            if self._complete(vector, boundary, side) and self._score(vector) <= 1:
                vectors.append(vector)
                if len(vectors) == count:
                    break
        return vectors

    def _descend(self, step_count: int) -> tuple[float, Vector]:
        """A (1+1) evolution strategy from the best of a few random points."""
        random, damping = self._random, self._random.choice((0.0, 0.0, 1.0))
        vector: Vector = []
        best, boundary, side = math.inf, None, 0
        for _ in range(max(4, step_count // 8)):
            start = self._draw()
            if self._complete(*start) and (score := self._score(start[0], damping)) < best:
                best, (vector, boundary, side) = score, start
        step = 0.5
        for _ in range(step_count if vector else 0):
            if best < -1e-6:
                break
            candidate = list(vector)
            chosen = random.randrange(2 * len(vector))
            for index, value in enumerate(vector):
                if chosen in (index, *range(len(vector), 2 * len(vector))):
                    candidate[index] = self._perturb(index, value, step)
            score = (
                self._score(candidate, damping)
                if self._complete(candidate, boundary, side)
                else math.inf
            )
            if score < best:
                best, vector, step = score, candidate, min(3.0, 1.6 * step)
            else:
                step = 0.88 * step if step > 1e-8 else 1.0
        return best, vector

    def _perturb(self, index: int, value: float, step: float) -> float:
        random = self._random
        ends = [to_float(each) for each in self._ranges[index] if each is not None]
        origin = min(ends, key=lambda end: abs(end - value), default=0.0)
        noise = random.gauss(0, step)
        if random.random() < 0.25:
            value += noise * (abs(ends[1] - ends[0]) if len(ends) == 2 else 1)
        else:
            value = origin + (value - origin) * math.exp(noise)
        if self._is_integer[index] and math.isfinite(value):
            return float(round(value) + random.choice((-1, 0, 0, 1)))
        return value

    def confirm(self, values: Sequence[Rational]) -> Point | None:
        """The point with these free coordinates, if it is a counterexample."""
        if (key := tuple(values)) in self._rejected:
            return None
        self._rejected.add(key)
        point = dict(zip(self.atoms, values, strict=True))
        with suppress(UndecidableError):
            for solution in self._equations:
                value = evaluate_exactly(solution.value, point)
                if isinstance(value, Term):
                    point = self._intersect_quadric(solution.formula, point)
                else:
                    point[self.atoms[solution.index]] = value
            if all(evaluate_exactly(each, point) for each in self._facts):
                return None if evaluate_exactly(self._goal, point) else point
        return None

    def _intersect_quadric(self, equation: Term, near: Point) -> Point:
        """The second point of a quadric on the line from a small integer point of it to `near`."""
        atoms, difference = list_atoms(equation), subtract(*equation.arguments)
        for values in islice(product((-1, 1, 0, 2, -2), repeat=len(atoms)), 200):
            origin = near | dict(zip(atoms, values, strict=True))
            if evaluate_exactly(difference, origin) == 0:
                opposite = {atom: 2 * origin[atom] - near[atom] for atom in near}
                forward, backward = (
                    evaluate_exactly(difference, each) for each in (near, opposite)
                )
                if Term not in (type(forward), type(backward)) and forward + backward:
                    time = Fraction(backward - forward) / (backward + forward)
                    return {
                        atom: simplify_rational(origin[atom] + time * (near[atom] - origin[atom]))
                        for atom in near
                    }
        return near

    def _round_and_confirm(self, vector: Vector) -> Point | None:
        if not all(map(math.isfinite, vector)):
            return None
        exact = list(map(Fraction, vector))
        for limit in (*_DENOMINATOR_LIMITS, None):
            values = [simplify_rational(_round_value(each, limit)) for each in exact]
            rounded = list(map(to_float, values))
            is_promising = self._complete(rounded) and self._score(rounded) <= _TOLERANCE
            if is_promising and (point := self.confirm(values)):
                return point
        return None

    def _list_simple_values(self, index: int) -> list[Rational]:
        low, high = self._ranges[index]
        values: list[Rational] = [
            *_SIMPLE_VALUES[:2],
            *(each for each in (low, high) if each is not None),
            *_SIMPLE_VALUES[2:],
        ]
        if low is not None:
            values += [low + 1, low + 2] + ([] if high is None else [Fraction(low + high) / 2])
        values += [
            each.value.data
            for each in self._boundaries
            if each.index == index and _is_number(each.value)
        ]
        if any(each.index == index for each in self._equations):
            return [1]
        return [
            simplify_rational(value)
            for value in dict.fromkeys(values)
            if (low is None or value >= low)
            and (high is None or value <= high)
            and (value.denominator == 1 or not self._is_integer[index])
        ]

    def _try_simple_points(self, point_count: int, exact_count: int) -> Point | None:
        options = list(map(self._list_simple_values, range(len(self.atoms))))
        is_strict = self._goal.operator not in ("<=", ">=", "==")
        exact_count *= 1 + 3 * is_strict
        for values in islice(_enumerate_by_rank(options), point_count):
            vector = list(map(to_float, values))
            if not self._complete(vector):
                continue
            score = self._score(vector)
            if score < -_TOLERANCE or (
                (score <= _TOLERANCE or score == math.inf) and (exact_count := exact_count - 1) >= 0
            ):
                for each in self._equations:
                    values[each.index] = Fraction(vector[each.index]).limit_denominator(10**7)
                if (point := self.confirm(values)) is not None:
                    return point
        return None

    def _try_extreme_points(self) -> Point | None:
        """Huge values, and values very near an end of their range or near a simple point."""
        origins: list[list[Rational]] = [
            [_round_value(Fraction(x), 100) for x in each]
            for each in self.sample(2)
            if all(map(math.isfinite, each))
        ]
        origins += islice(
            _enumerate_by_rank(list(map(self._list_simple_values, range(len(self.atoms))))), 2
        )
        mixed = [
            [
                value
                for bit_count in (7, 20)
                for value in self._list_extreme_values(index, 1 << bit_count)[:2]
            ]
            for index in range(len(self.atoms))
        ]
        for combination in islice(product(*(each or [1] for each in mixed)), 64):
            if point := self.confirm(combination):
                return point
        for bit_count in _EXTREME_BIT_COUNTS:
            huge = 1 << bit_count
            moves = [self._list_extreme_values(index, huge) for index in range(len(self.atoms))]
            for origin in origins:
                for index, values in enumerate(moves[:6]):
                    for value in values:
                        if point := self.confirm([*origin[:index], value, *origin[index + 1 :]]):
                            return point
            for values_of_atoms in islice(product(*(each or [1] for each in moves)), 16):
                if point := self.confirm(values_of_atoms):
                    return point
        return None

    def _list_extreme_values(self, index: int, huge: int) -> list[Rational]:
        low, high = self._ranges[index]
        values: list[Rational] = [huge, -huge]
        if not self._is_integer[index]:
            for center in dict.fromkeys(each for each in (low, high, 0, 1) if each is not None):
                values += [center + Fraction(sign, huge) for sign in (1, -1)]
        return [
            each
            for each in values
            if (low is None or each >= low) and (high is None or each <= high)
        ]

    def _try_model(self) -> Point | None:
        formulas = [*self._facts, build("not", self._goal)]
        values = self._context.oracle.find_model(formulas, self.atoms, any(self._is_integer))
        return None if values is None else self.confirm(values)

    def find_quickly(self) -> Point | None:
        """A search of a few milliseconds, to discard false subgoals."""
        point = self._try_simple_points(60, 3)
        return point if point is not None or not self.atoms else self._try_descents(3, 60)

    def find(self, effort: int) -> Point | None:
        """The full search. A unit of `effort` is a few thousand evaluations in floats."""
        point = self._try_simple_points(1500, 12)
        if point is not None or not self.atoms:
            return point
        return (
            self._try_descents(8 * effort, 300) or self._try_model() or self._try_extreme_points()
        )

    def _try_descents(self, descent_count: int, step_count: int) -> Point | None:
        for _ in range(descent_count):
            score, vector = self._descend(step_count)
            is_near_tie = score < 1e-7 and step_count > 100
            if (score < -_TOLERANCE or is_near_tie) and (point := self._round_and_confirm(vector)):
                return point
        return None


def _is_number(term: Term) -> bool:
    return term.operator == "number"


def _round_value(value: Fraction, limit: int | None) -> Fraction:
    if limit is None:
        return value
    if 0 < abs(value) < Fraction(1, 8) and limit >= 10:
        return 1 / (1 / value).limit_denominator(limit // 10)
    return value.limit_denominator(limit)


def _enumerate_by_rank(options: Sequence[Sequence[Rational]]) -> Iterator[list[Rational]]:
    """The Cartesian product, in the order of the sum of the indices."""

    def visit(position: int, total: int) -> Iterator[list[Rational]]:
        if position == len(options):
            yield []
            return
        capacity = sum(len(each) - 1 for each in options[position + 1 :])
        for rank in range(max(0, total - capacity), min(total + 1, len(options[position]))):
            for rest in visit(position + 1, total - rank):
                yield [options[position][rank], *rest]

    for total in range(sum(len(each) - 1 for each in options) + 1 if all(options) else 0):
        yield from visit(0, total)
