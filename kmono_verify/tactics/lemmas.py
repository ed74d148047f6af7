"""Derived rules for implication and equality. None of them calls the solver at the time of use."""

from collections.abc import Iterable
from functools import cache

from kmono_verify.logic import rules
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.parsing import VARIABLES, parse_term
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import BOOL, A
from kmono_verify.logic.terms import (
    Term,
    build_bound,
    build_lambda,
    build_number,
    build_variable,
    replace_arguments,
)
from kmono_verify.tactics.instances import instantiate_axiom

ZERO, ONE = build_number(0), build_number(1)
LEMMA_VARIABLES = {
    **VARIABLES,
    **{name: build_variable(name, BOOL) for name in ("X", "Y", "Z")},
    **{name: build_variable(name, A) for name in ("r", "o")},
}


def parse_lemma(text: str, /, **values: Term) -> Term:
    return parse_term(text, {**LEMMA_VARIABLES, **values})


def solve_in_isolation(goal: Term, *premises: Theorem) -> Theorem:
    """A solver step that neither reads nor changes the shared solver, so a process may cache it."""
    return rules.solve(goal, premises, "nonlinear")


def solve_by(method: str, goal: Term, *premises: Theorem | None) -> Theorem:
    return rules.solve(goal, tuple(each for each in premises if each is not None), method)


def try_solving(method: str, goal: Term, premises: Iterable[Theorem]) -> Theorem | None:
    try:
        return rules.solve(goal, tuple(premises), method)
    except LogicError:
        return None


@cache
def _prove_lemma(text: str) -> Theorem:
    return solve_in_isolation(parse_lemma(text))


def instantiate_lemma(theorem: Theorem, /, **values: Term) -> Theorem:
    variables = tuple(LEMMA_VARIABLES[name] for name in values)
    return rules.instantiate(theorem, variables, tuple(values.values()))


def apply_lemma(text: str, /, *premises: Theorem, **values: Term) -> Theorem:
    """Instantiate the tautology `text` at `values`, and apply it to `premises` in turn."""
    return apply_premises(instantiate_lemma(_prove_lemma(text), **values), *premises)


def apply_premises(theorem: Theorem, *premises: Theorem) -> Theorem:
    for premise in premises:
        theorem = rules.modus_ponens(theorem, premise)
    return theorem


def get_left(theorem: Theorem) -> Term:
    """The left side of an equation, or the antecedent of an implication."""
    return theorem.conclusion.arguments[0]


def get_right(theorem: Theorem) -> Term:
    return theorem.conclusion.arguments[1]


def get_result(equation: Theorem | None, term: Term) -> Term:
    """What `term` was rewritten to. None stands for the equation `term == term`."""
    return term if equation is None else get_right(equation)


def prove_reflexive(term: Term) -> Theorem:
    return apply_lemma("x == x", x=term)


def reverse_equation(equation: Theorem) -> Theorem:
    left, right = equation.conclusion.arguments
    return apply_lemma("implies(x == y, y == x)", equation, x=left, y=right)


def join_equations(first: Theorem, *others: Theorem | None) -> Theorem:
    """From a == b, b == c, ... to the equation between the ends."""
    for other in others:
        if other is not None:
            text = "implies(x == y, implies(y == r, x == r))"
            ends = {"x": get_left(first), "y": get_right(first), "r": get_right(other)}
            first = apply_lemma(text, first, other, **ends)
    return first


def join_optional(first: Theorem | None, second: Theorem | None) -> Theorem | None:
    return second if first is None else join_equations(first, second)


def convert_forward(equation: Theorem | None, theorem: Theorem) -> Theorem:
    """From p == q and p to q."""
    if equation is None:
        return theorem
    text = "implies(X == Y, implies(X, Y))"
    return apply_lemma(text, equation, theorem, X=get_left(equation), Y=get_right(equation))


def convert_backward(equation: Theorem | None, theorem: Theorem) -> Theorem:
    """From p == q and q to p."""
    if equation is None:
        return theorem
    text = "implies(X == Y, implies(Y, X))"
    return apply_lemma(text, equation, theorem, X=get_left(equation), Y=get_right(equation))


def replace_argument(term: Term, index: int, equation: Theorem) -> Theorem:
    """From a == b, where a is argument `index` of `term`, to `term` == the term with b there."""
    left, right = equation.conclusion.arguments
    arguments = list(term.arguments)
    arguments[index] = build_bound(0, left.sort)
    function = build_lambda(left.sort, replace_arguments(term, arguments))
    return apply_premises(instantiate_axiom("congruence", x=left, y=right, h=function), equation)


def join_cases(condition: Term, then: Theorem, otherwise: Theorem) -> Theorem:
    """From c → p and ¬c → p to p."""
    text = "implies(implies(X, Y), implies(implies(not X, Y), Y))"
    return apply_lemma(text, then, otherwise, X=condition, Y=get_right(then))


def split_conjunction(theorem: Theorem) -> list[Theorem]:
    """The conjuncts of `theorem`, at any depth."""
    if theorem.conclusion.operator != "and":
        return [theorem]
    parts = (rules.select_conjunct(theorem, each) for each in theorem.conclusion.arguments)
    return [leaf for part in parts for leaf in split_conjunction(part)]
