"""Case distinctions, and the side conditions that would allow a simpler normal form."""

from collections.abc import Sequence
from itertools import combinations
from math import ceil, floor

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.arithmetic.context import Context, split_connective
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    compare,
    is_comparison,
    list_atoms,
    list_subterms,
    negate_formula,
)
from kmono_verify.tactics.arithmetic.reductions import Problem
from kmono_verify.tactics.arithmetic.refutation import Refutation
from kmono_verify.tactics.arithmetic.session import Session, derive

_MAX_CONGRUENCE_PAIR_COUNT = 20
_MAX_CONDITION_COUNT = 5


def list_open_conditions(context: Context) -> list[Term]:
    """The undecided conditions on which a normal form or a disjunction depends."""
    conditions = list(context.normalizer.open_conditions)
    for formula in context.formulas:
        if split_connective(formula) and any(
            each.constraint.parts for each in context.fact_lemmas.get(formula, ())
        ):
            conditions += filter(is_comparison, list_subterms(formula))
    return [
        each
        for each in dict.fromkeys(conditions)
        if each.variables
        and each not in context.formulas
        and not context.check(negate_formula(each))
    ]


def find_congruences(context: Context, session: Session) -> list[Theorem]:
    """Equations between applications of one function, which the normal form keeps apart."""
    atoms = [each for each in list_atoms(*context.formulas) if each.arguments and each.sort is REAL]
    equations = [
        build("==", a, b)
        for a, b in combinations(atoms, 2)
        if (a.operator, a.data) == (b.operator, b.data)
        and context.normalize(a) != context.normalize(b)
    ]
    unknown = [each for each in equations if each not in context.formulas]
    theorems = (
        session.solve(each, context.facts[:-1]) for each in unknown[:_MAX_CONGRUENCE_PAIR_COUNT]
    )
    return list(filter(None, theorems))


def decide_conditions(
    problem: Problem, refutation: Refutation, conditions: Sequence[Term]
) -> Theorem | None:
    """Prove signs that the cheap checks left open, and start again with them. The negated goal may
    be assumed for that."""
    context = refutation.context
    has_parameters = len(list_atoms(problem.goal)) > 1
    later = context.normalizer.open_conditions
    candidates = [
        *conditions,
        *(each for each in later if has_parameters or ZERO not in each.arguments),
    ]
    for formula in context.formulas:
        if formula.operator == "is_integer":
            positive = compare(formula.arguments[0], ">", ZERO)
            if context.check(compare(formula.arguments[0], ">=", ZERO)) and not context.check(
                positive
            ):
                candidates.append(positive)
    unknown = [
        each
        for each in dict.fromkeys(candidates)
        if each not in context.formulas and each.variables
    ]
    proved = []
    for condition in unknown[:_MAX_CONDITION_COUNT]:
        if proof := context.check(condition):
            proved.append(context.builder.prove(condition, [proof]))
        elif ZERO in condition.arguments and context.check(negate_formula(condition)):
            continue
        elif not problem.search.is_refuted(condition, problem.facts):
            proved += filter(
                None, [problem.search.prove(condition, problem.facts, min(1, problem.depth - 1))]
            )
        elif ZERO in condition.arguments:
            proved += filter(None, [problem.search.prove(condition, context.facts, 0)])
    if not proved:
        return None
    has_new_normal_form = any(each.conclusion in conditions for each in proved)
    depth = problem.depth - 1 if has_new_normal_form else 0
    theorem = problem.search.prove(problem.goal, [*problem.facts, *proved], depth)
    return theorem and refutation.conclude(theorem)


def _prove_cases(problem: Problem, conditions: Sequence[Term], depth: int) -> list[Theorem] | None:
    implications = []
    for condition in conditions:
        facts = [*problem.facts, rules.assume(condition)]
        if (theorem := problem.search.prove(problem.goal, facts, depth)) is None:
            return None
        implications.append(rules.discharge(condition, theorem))
    return implications


def split_cases(problem: Problem, condition: Term) -> Theorem | None:
    opposite = negate_formula(condition)
    premises = []
    if opposite.operator == "<=" and (
        lower := problem.context.check(compare(opposite.arguments[0], ">=", opposite.arguments[1]))
    ):
        premises.append(problem.context.builder.force(lower))
        opposite = build("==", *opposite.arguments)  # an equation eliminates an atom
    implications = _prove_cases(problem, [condition, opposite], problem.depth - 1)
    return (implications and derive(problem.goal, [*implications, *premises])) or None


def enumerate_values(problem: Problem, max_count: int) -> Theorem | None:
    """Try each value of an integer atom of the goal that has at most `max_count` of them."""
    context = problem.context
    for atom in list_atoms(problem.goal):
        low, high = context.find_range(atom)
        if (
            low is None
            or high is None
            or high - low >= max_count
            or not any(context.normalize(atom))
        ):
            continue
        limits = build("is_integer", atom), compare(atom, ">=", low), compare(atom, "<=", high)
        if not context.check(build("and", *limits)):
            continue
        equations = [compare(atom, "==", each) for each in range(ceil(low), floor(high) + 1)]
        if (implications := _prove_cases(problem, equations, problem.depth - 1)) is None:
            return None
        known = (
            context.builder.prove(each, filter(None, [context.check(each)])) for each in limits
        )
        return rules.solve(problem.goal, (*implications, *known), "integer")
    return None
