"""Removes square roots from a goal: by squaring, or by bounds that are tight at a point."""

from fractions import Fraction
from itertools import takewhile

from kmono_verify.logic.calculus import differentiate
from kmono_verify.logic.errors import UndecidableError
from kmono_verify.logic.numbers import Rational, compute
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term, build_number
from kmono_verify.tactics.arithmetic.equations import solve_for
from kmono_verify.tactics.arithmetic.evaluation import evaluate_exactly
from kmono_verify.tactics.arithmetic.expressions import (
    ONE,
    ZERO,
    build_sum,
    compare,
    divide,
    list_atoms,
    multiply,
    power,
    replace_subterms,
    subtract,
)
from kmono_verify.tactics.arithmetic.laws import instantiate_law
from kmono_verify.tactics.arithmetic.polynomials import Monomial, Polynomial, scale
from kmono_verify.tactics.arithmetic.reductions import Problem
from kmono_verify.tactics.arithmetic.session import derive

_MAX_SQUARED_CLASS_COUNT, _MAX_BOUNDED_CLASS_COUNT = 4, 6


def group_by_radical(problem: Problem, polynomial: Polynomial) -> dict[Monomial, Polynomial]:
    """The summands with each product of square roots. Empty with exp or log."""
    groups: dict[Monomial, Polynomial] = {}
    bases = problem.context.algebra.bases
    for monomial, coefficient in polynomial.items():
        if any(bases[i].kind == "exp" or bases[i].term.operator == "log" for i, e in monomial):
            return {}
        radical = tuple((index, 1) for index, exponent in monomial if exponent.denominator > 1)
        groups.setdefault(radical, {})[monomial] = coefficient
    return groups


def prove_by_squaring(problem: Problem) -> Theorem | None:
    """From a >= 0 and a^2 >= b^2 to a >= b, where the squares have fewer roots than a - b."""
    algebra = problem.context.algebra
    polynomial = problem.reduced_difference
    groups = list(group_by_radical(problem, polynomial).values())
    if not 2 <= len(groups) <= _MAX_SQUARED_CLASS_COUNT:
        return None
    for mask in range(1, 2 ** len(groups) - 1):
        left = {m: c for i, group in enumerate(groups) if mask >> i & 1 for m, c in group.items()}
        right = {m: -c for m, c in polynomial.items() if m not in left}
        a, b = algebra.to_term(left), algebra.to_term(right)
        squares = problem.context.normalize(subtract(multiply(a, a), multiply(b, b)))
        subgoals = [
            compare(a, ">=", ZERO),
            compare(multiply(a, a), problem.operator, multiply(b, b)),
        ]
        has_fewer_roots = len(group_by_radical(problem, squares)) < len(groups)
        if has_fewer_roots and (theorems := _prove_all(problem, subgoals)):
            law = instantiate_law("square_order", a=a, b=b)
            return problem.conclude_from(derive(compare(a, problem.operator, b), [*theorems, law]))
    return None


def _find_symmetric_point(problem: Problem, atoms: list[Term]) -> dict[Term, Rational]:
    """The point with equal coordinates that satisfies an equation among the facts, or all ones."""
    context, diagonal = problem.context, dict.fromkeys(atoms, atoms[0])
    for formula in context.formulas:
        if formula.operator == "==":
            equation = context.normalize(replace_subterms(subtract(*formula.arguments), diagonal))
            for root in solve_for(context, equation, atoms[0]):
                if (
                    not root.variables
                    and not isinstance(value := evaluate_exactly(root, {}), Term)
                    and value > 0
                ):
                    return dict.fromkeys(atoms, value)
    return dict.fromkeys(atoms, 1)


def _list_estimates(square: Term, point: dict[Term, Rational]) -> list[Term | None]:
    """Positive functions near the root of `square`, one of each kind or None.

    The first is the root's value at `point`. The next are quotients of linear forms that also have
    its gradient along the simplex. The last are shares x^r / (x^r + y^r + ...) of one variable.
    """
    value = evaluate_exactly(square, point)
    gradient = [evaluate_exactly(differentiate(square, atom)[0], point) for atom in point]
    slopes = [Fraction(g * point[atom], 2 * value) for g, atom in zip(gradient, point, strict=True)]
    mean = Fraction(sum(slopes), len(slopes))
    slopes = [each - mean for each in slopes]
    root = compute("power", value, Fraction(1, 2))
    estimates: list[Term | None] = [None] * 4
    if not isinstance(root, Term):
        estimates = [build_number(root)]
        for multiple, orientation in ((1, 1), (1, -1), (2, 1)):
            signed = [orientation * each for each in slopes]
            offset = -multiple * min(signed) or Fraction(1)
            varying = build_sum(multiply(offset + w, x) for w, x in zip(signed, point, strict=True))
            uniform = multiply(offset, build_sum(point))
            estimates.append(multiply(root, divide(*(varying, uniform)[::orientation])))
    slope, own = max(zip(slopes, point, strict=True), key=lambda pair: abs(pair[0]))
    for exponent in (slope * len(point) / (len(point) - 1), 1):
        total = build_sum(power(atom, exponent) for atom in point)
        estimates.append(divide(power(own, exponent), total) if exponent.denominator <= 4 else None)
    return estimates


def prove_by_rational_bounds(problem: Problem) -> Theorem | None:
    """Divide by the only summand of its sign, and compare each root with an estimate of it."""
    context, algebra = problem.context, problem.context.algebra
    groups = group_by_radical(problem, context.normalize(problem.difference))
    atoms = list_atoms(problem.goal)
    if not 3 <= len(groups) <= _MAX_BOUNDED_CLASS_COUNT or any(each.arguments for each in atoms):
        return None
    sides: dict[int, list[Term]] = {1: [], -1: []}
    for group in groups.values():
        sign = 1 if context.check(compare(algebra.to_term(group), ">", ZERO)) else -1
        sides[sign].append(algebra.to_term(scale(group, sign)))
    sign = 1 if len(sides[-1]) == 1 else -1
    if len(sides[-sign]) != 1 or not all(context.check(compare(t, ">", ZERO)) for t in sides[-1]):
        return None
    roots = [divide(each, sides[-sign][0]) for each in sides[sign]]
    squares = [algebra.to_term(context.normalize(multiply(each, each))) for each in roots]
    try:
        point = _find_symmetric_point(problem, atoms)
        table = [_list_estimates(each, point) for each in squares]
    except UndecidableError, ZeroDivisionError, TypeError:  # a value at the point is not rational
        return None
    operator = problem.operator if sign > 0 else problem.operator.replace(">", "<")
    rows = [list(filter(None, row)) for row in zip(*table, strict=True) if all(row)]
    for prove_bounds in (_bound_by_estimates, _bound_by_means):
        for estimates in rows:
            if theorems := prove_bounds(problem, operator, roots, squares, estimates):
                return problem.conclude_from(
                    derive(compare(build_sum(roots), operator, ONE), theorems)
                )
    return None


def _prove_all(problem: Problem, subgoals: list[Term]) -> list[Theorem] | None:
    search = problem.search
    if any(search.is_refuted(each, problem.facts) for each in subgoals):
        return None
    theorems = list(
        takewhile(bool, (search.prove(each, problem.facts, problem.depth - 1) for each in subgoals))
    )
    return list(filter(None, theorems)) if len(theorems) == len(subgoals) else None


def _bound_by_estimates(
    problem: Problem, operator: str, roots: list[Term], squares: list[Term], estimates: list[Term]
) -> list[Theorem] | None:
    """Each estimate is itself a bound on its root."""
    pairs = [
        (r, g) if operator[0] == ">" else (g, r) for r, g in zip(roots, estimates, strict=True)
    ]
    subgoals = [compare(multiply(a, a), ">=", multiply(b, b)) for a, b in pairs]
    subgoals += [
        compare(build_sum(estimates), operator, ONE),
        *(compare(a, ">=", ZERO) for a, _ in pairs),
    ]
    theorems = _prove_all(problem, subgoals)
    return theorems and [*theorems, *(instantiate_law("square_order", a=a, b=b) for a, b in pairs)]


def _bound_by_means(
    problem: Problem, operator: str, roots: list[Term], squares: list[Term], estimates: list[Term]
) -> list[Theorem] | None:
    """For a root r and any positive g, 2 r^2 g / (r^2 + g^2) <= r <= (r^2 / g + g) / 2."""
    is_lower = operator[0] == ">"
    laws = [
        instantiate_law("root_lower_bound" if is_lower else "root_upper_bound", a=r, b=s, c=g)
        for r, s, g in zip(roots, squares, estimates, strict=True)
    ]
    guards, conclusions = zip(*(law.conclusion.arguments for law in laws), strict=True)
    total = build_sum(each.arguments[0 if is_lower else 1] for each in conclusions)
    theorems = _prove_all(problem, [compare(total, operator, ONE), *guards])
    return theorems and [*theorems, *laws]
