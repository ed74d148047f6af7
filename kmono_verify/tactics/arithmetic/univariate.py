"""Goals in one variable: subdivision where the range is bounded, and the tails separately."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    compare,
    list_atoms,
    list_subterms,
    replace_subterms,
)
from kmono_verify.tactics.arithmetic.reductions import Problem
from kmono_verify.tactics.arithmetic.subdivision import Subdivision

_TAIL_SCALES = (4, 64)


def prove_on_bounded_range(problem: Problem, forms: Sequence[Term]) -> Theorem | None:
    (atom,) = list_atoms(problem.goal)
    low, high = problem.context.find_range(atom)
    if low is None or high is None or low >= high:
        return None
    for form in sorted(forms, key=lambda each: len(list_subterms(each)))[:3]:
        subdivision = Subdivision(problem, form, atom)
        if not (subdivision.is_defined_at(low) and subdivision.is_defined_at(high)):
            continue
        if theorem := subdivision.prove([low, *subdivision.find_zeros(low, high), high]):
            inside = problem.search.prove(theorem.conclusion.arguments[0], problem.facts, 0)
            return inside and problem.conclude_from(rules.modus_ponens(theorem, inside))
    return None


def iterate_tail_conditions(problem: Problem, atom: Term) -> Iterator[Term]:
    """Conditions that cut off an infinite or a singular end, unless that has been done."""
    low, high = problem.context.find_range(atom)
    subdivision = Subdivision(problem, problem.difference, atom)
    is_low_open = low is None or not subdivision.is_defined_at(low)
    is_high_open = high is None or not subdivision.is_defined_at(high)
    for scale in _TAIL_SCALES:
        if high is None:
            if low is None or low < scale:
                yield compare(atom, ">=", scale)
        elif low is None:
            if high > -scale:
                yield compare(atom, "<=", -scale)
        elif high - low > Fraction(1, scale) and (is_low_open or is_high_open):
            offset = Fraction(1, scale)
            yield (
                compare(atom, "<=", low + offset)
                if is_low_open
                else compare(atom, ">=", high - offset)
            )


def prove_by_substitution(
    problem: Problem, term: Term, inverse: tuple[Term, Term] | None
) -> Theorem | None:
    """Name `term` by a fresh variable. `inverse` is an atom, and its value in terms of `term`."""
    search = problem.search
    variable = problem.build_fresh_variable("t")
    low, high = (
        problem.context.bounds.bound_polynomial(problem.context.normalize(term), sign)
        for sign in (1, -1)
    )
    assumptions = [
        compare(variable, operator + "=" * (not bound.is_strict), sign * bound.value)
        for bound, sign, operator in ((low, 1, ">"), (high, -1, "<"))
        if bound
    ]
    if inverse is None:
        goal = replace_subterms(problem.goal, {term: variable})
        facts = [
            each for each in problem.facts if each.conclusion.variables.isdisjoint(term.variables)
        ]
    else:
        atom, value = inverse[0], replace_subterms(inverse[1], {term: variable})
        facts = [each for each in problem.facts if atom not in list_subterms(each.conclusion)]
        context = search.session.build_context([*facts, *map(rules.assume, assumptions)])
        context.load()
        polynomial = context.normalize(replace_subterms(problem.difference, {atom: value}))
        goal = compare(context.algebra.to_term(polynomial), problem.operator, ZERO)
    theorem = search.prove(goal, [*facts, *map(rules.assume, assumptions)], problem.depth - 1)
    if theorem is None:
        return None
    for assumption in assumptions:
        theorem = rules.discharge(assumption, theorem)
    theorem = rules.instantiate(theorem, (variable,), (term,))
    for _ in assumptions:
        if (premise := search.prove(theorem.conclusion.arguments[0], problem.facts, 0)) is None:
            return None
        theorem = rules.modus_ponens(theorem, premise)
    return problem.conclude_from(theorem)


def find_repeated_subterm(goal: Term) -> Term | None:
    """The smallest compound subterm through which alone the goal depends on several atoms."""
    marker = build("pi")
    for term in list_subterms(goal)[:-1]:
        atoms = list_atoms(term)
        is_candidate = len(atoms) > 1 and term.sort is marker.sort and term not in goal.arguments
        if is_candidate and set(atoms).isdisjoint(
            list_atoms(replace_subterms(goal, {term: marker}))
        ):
            return term
    return None
