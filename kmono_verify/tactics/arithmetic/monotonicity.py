"""Moves one variable to an anchor, by the sign of a derivative. The others are parameters.

The goal is first written in several forms, since a derivative has a plain sign in only some of
them. An anchor is a bound on the variable, a zero of the derivative, or a point at which the goal
may be tight. Sampled values select the combinations that are worth a proof.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from kmono_verify.logic import rules
from kmono_verify.logic.calculus import differentiate
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term, abstract_variable, build, build_number
from kmono_verify.tactics.arithmetic.context import Context
from kmono_verify.tactics.arithmetic.counterexamples import PointSearch
from kmono_verify.tactics.arithmetic.equations import (
    collect_by_power,
    solve_for,
)
from kmono_verify.tactics.arithmetic.evaluation import compile_to_floats
from kmono_verify.tactics.arithmetic.expressions import (
    ONE,
    ZERO,
    compare,
    divide,
    list_atoms,
    list_subterms,
    replace_subterms,
    subtract,
)
from kmono_verify.tactics.arithmetic.mean_value import compare_end_values
from kmono_verify.tactics.arithmetic.polynomials import (
    Polynomial,
    get_constant,
    get_magnitude,
    scale,
)
from kmono_verify.tactics.arithmetic.reductions import Problem, transfer_facts
from kmono_verify.tactics.instances import instantiate_axiom

UNPROMISING_COST = 60  # that of a term such as x^x, which differentiation only makes longer
_SAMPLE_COUNT = 40
_TOLERANCE = 1e-9
_MAX_FORM_SIZE = 250
_MAX_VARIABLE_COUNT = 5


@dataclass(frozen=True)
class Move:
    form: Term
    atom: Term
    anchor: Term
    cost: int


def list_forms(problem: Problem) -> list[Term]:
    """Terms with the sign of the goal's difference: factored, as logarithms, and with a
    transcendental factor isolated so that differentiation removes it."""
    context, algebra = problem.context, problem.context.algebra
    reduced = problem.reduced_difference
    polynomials = [reduced]
    positive = {key: value for key, value in reduced.items() if value > 0}
    negative = {key: -value for key, value in reduced.items() if value < 0}
    pairs: list[tuple[Term, ...]] = [
        problem.sides,
        (algebra.to_term(positive), algebra.to_term(negative)),
    ]
    for index in list_dependent_transcendentals(problem, reduced):
        groups = collect_by_power(reduced, index)
        leading = groups[max(groups, key=get_magnitude)]
        for sign in (1, -1):
            divisor = algebra.to_term(scale(leading, sign))
            if algebra.bases[index].kind != "exp" and algebra.bases[index].term.operator == "log":
                if context.check(compare(divisor, ">", ZERO)):
                    quotient = context.normalize(divide(algebra.to_term(reduced), divisor))
                    polynomials.append(algebra.reduce_fractions(quotient))
            elif len(groups) == 2:
                isolated = {
                    key: value
                    for key, value in reduced.items()
                    if dict(key).get(index, 0) == max(groups)
                }
                rest = {key: -value for key, value in reduced.items() if key not in isolated}
                pairs.append(
                    tuple(algebra.to_term(scale(each, sign)) for each in (isolated, rest)[::sign])
                )
    for pair in dict.fromkeys(pairs):
        if all(context.check(compare(side, ">", ZERO)) for side in pair):
            logarithms = context.normalize(subtract(*(build("log", side) for side in pair)))
            if not any(
                _is_nested_logarithm(each) for each in list_subterms(algebra.to_term(logarithms))
            ):
                polynomials.append(logarithms)
    forms = [*map(algebra.to_term, polynomials), problem.difference]
    return [each for each in dict.fromkeys(forms) if len(list_subterms(each)) <= _MAX_FORM_SIZE]


def _is_nested_logarithm(term: Term) -> bool:
    return (
        term.operator == "log"
        and any(
            each.operator == "log" and each.variables and each.arguments[0].operator != "variable"
            for each in list_subterms(term.arguments[0])
        )
        and not any(each.operator == "exp" for each in list_subterms(term))
    )


def list_dependent_transcendentals(problem: Problem, polynomial: Polynomial) -> list[int]:
    bases = problem.context.algebra.bases
    return sorted(
        {
            index
            for monomial in polynomial
            for index, exponent in monomial
            if bases[index].term.variables
            and (
                bases[index].kind == "exp"
                or bases[index].term.operator == "log"
                or exponent.denominator > 1
            )
        }
    )


def measure_complexity(problem: Problem, polynomial: Polynomial) -> int:
    """Mostly the number of monomials with a transcendental factor that keeps its sign open."""
    rest = problem.context.factor_by_sign(polynomial).rest
    indices = set(list_dependent_transcendentals(problem, rest))
    bases = problem.context.algebra.bases
    has_tower = any(
        bases[index].kind == "exp"
        and any(
            each.operator == "log"
            and each.variables
            and each.variables == bases[index].term.variables
            for each in list_subterms(bases[index].term)
        )
        for index in indices
    )
    return (
        UNPROMISING_COST * has_tower
        + len(rest)
        + 6 * len(indices)
        + sum(not indices.isdisjoint(dict(each)) for each in rest)
    )


def list_boundary_values(context: Context, atom: Term) -> list[Term]:
    """The values of `atom` at which a fact is tight."""
    constraints = [lemma.constraint for lemma in reversed(context.lemmas)]
    polynomials = [each.polynomial for each in constraints if each.operator in (">", ">=")]
    return list(
        dict.fromkeys(root for each in polynomials for root in solve_for(context, each, atom))
    )


def list_moves(problem: Problem, forms: Sequence[Term]) -> list[Move]:
    context = problem.context
    points = PointSearch(context, problem.goal)
    vectors = points.sample(_SAMPLE_COUNT)
    moves: list[Move] = []
    for form in forms:
        for atom in list_atoms(form)[:_MAX_VARIABLE_COUNT]:
            with suppress(LogicError):
                moves += _find_moves(problem, form, atom, points.atoms, vectors)
    return sorted(moves, key=lambda move: move.cost)


def _find_moves(
    problem: Problem, form: Term, atom: Term, atoms: list[Term], vectors: list[list[float]]
) -> Iterator[Move]:
    context = problem.context
    problem.search.session.budget.spend(1)
    point = problem.build_fresh_variable("c")
    derivative = differentiate(replace_subterms(form, {atom: point}), point)[0]
    derivative = replace_subterms(derivative, {point: atom})
    slope = context.normalize(derivative)
    boundaries = list_boundary_values(context, atom)
    anchors = [
        *solve_for(context, slope, atom),
        *boundaries,
        ZERO,
        ONE,
        build_number(Fraction(1, 2)),
    ]
    anchors += [each for each in list_atoms(form) if each is not atom]
    index = atoms.index(atom)
    compute_slope = compile_to_floats([compare(context.algebra.to_term(slope), ">", ZERO)], atoms)
    compute_margin = compile_to_floats([compare(form, ">", ZERO)], atoms)

    def is_plausible(anchor: Term) -> bool:
        compute_anchor = compile_to_floats([anchor], atoms)
        if not vectors:  # every value overflows a float
            return anchor in boundaries
        valid_count = 0
        for vector in vectors:
            if (end := compute_anchor(0.0, *vector)) is None:
                return False
            moved = list(vector)
            moved[index] = end[0]
            if (margin := compute_margin(1e-6, *moved)) is None:
                continue
            if margin[0] < -_TOLERANCE:
                return False
            valid_count += 1
            for fraction in (0.05, 0.5, 1.0):
                moved[index] = end[0] + fraction * (vector[index] - end[0])
                value = compute_slope(1e-6, *moved)
                if (
                    value
                    and value[0] * (1 if vector[index] > end[0] else -1) < -_TOLERANCE
                    and vector[index] != end[0]
                ):
                    return False
        return 2 * valid_count > len(vectors)

    for anchor in dict.fromkeys(anchors):
        if atom not in list_subterms(anchor) and is_plausible(anchor):
            remainder = context.normalize(replace_subterms(form, {atom: anchor}))
            cost = measure_complexity(problem, slope)
            if get_constant(remainder) is None and context.algebra.to_term(remainder).variables:
                cost += 2 + measure_complexity(problem, remainder)
            yield Move(form, atom, anchor, cost)


def apply_move(problem: Problem, move: Move) -> Theorem | None:
    search, facts, atom, anchor = problem.search, problem.facts, move.atom, move.anchor
    point = problem.build_fresh_variable("c")
    function = abstract_variable(point, replace_subterms(move.form, {atom: point}))
    end_value = replace_subterms(move.form, {atom: anchor})
    end_facts = transfer_facts(search.session, facts, atom, anchor)
    end_goal, strictness = compare(end_value, problem.operator, ZERO), "="
    if problem.operator == ">" and search.prove(compare(end_value, "<=", ZERO), facts, 0):
        end_goal, strictness = compare(end_value, ">=", ZERO), ""
    end = search.prove(end_goal, facts, 0) or search.prove(end_goal, end_facts, problem.depth - 1)
    if end is None:
        return None
    theorems = [end, instantiate_congruence(function, atom, anchor)]

    def prove_condition(goal: Term, bounds: list[Theorem]) -> Theorem | None:
        return search.prove(goal, [*facts, *bounds], 1)

    def prove_derivative(goal: Term, bounds: list[Theorem]) -> Theorem | None:
        known = [*facts, *bounds]
        transferred = transfer_facts(search.session, known, atom, point)
        if search.is_refuted(goal, transferred):
            return search.prove(goal, known, problem.depth - 1)
        return search.prove(goal, transferred, problem.depth - 1)

    for low, high, direction in ((anchor, atom, ">"), (atom, anchor, "<")):
        excluded = compare(high, "<=" if strictness else "<", low)
        theorem = (
            search.prove(excluded, facts, 0) if not search.is_refuted(excluded, facts) else None
        )
        theorem = theorem or compare_end_values(
            function, low, high, direction + strictness, point, prove_condition, prove_derivative
        )
        if theorem is None:
            return None
        theorems.append(theorem)
    return problem.conclude_from(
        rules.solve(compare(move.form, problem.operator, ZERO), (*theorems, *facts), "equality")
    )


def instantiate_congruence(function: Term, left: Term, right: Term) -> Theorem:
    return instantiate_axiom("congruence", h=function, x=left, y=right)
