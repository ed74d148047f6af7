"""Decides a statement that is given as terms. The core alone can make it `proved`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from kmono_verify.logic import rules, solvers
from kmono_verify.logic.definedness import derive_definedness
from kmono_verify.logic.errors import UndecidableError
from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.proof_files import iterate_steps, require_proof_of
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import FALSE, TRUE, Term, abstract_variable, build
from kmono_verify.tactics.arithmetic.context import flatten_formula
from kmono_verify.tactics.arithmetic.evaluation import evaluate_exactly
from kmono_verify.tactics.arithmetic.expressions import list_atoms
from kmono_verify.tactics.arithmetic.lemmas import STEP_BUDGET
from kmono_verify.tactics.arithmetic.prover import ArithmeticProver
from kmono_verify.tactics.errors import TacticError

_FIRST_BUDGET = 40  # for an attempt that precedes the first search for a counterexample


@dataclass(frozen=True)
class Statement:
    """Wherever `givens` hold, `conditions`, which make the goal defined, and `goal` do."""

    goal: Term
    conditions: Sequence[Term]
    givens: Sequence[Term]

    @property
    def body(self) -> Term:
        conclusion = build("and", *self.conditions, self.goal)
        return build("implies", build("and", *self.givens), conclusion)

    @property
    def formula(self) -> Term:
        """The universal closure of `body`."""
        return reduce(
            lambda inner, variable: build("forall", abstract_variable(variable, inner)),
            list_atoms(self.body),
            self.body,
        )


@dataclass(frozen=True)
class Decision:
    verdict: str
    values: dict[str, Rational] | None = None  # by the name of the variable
    method: str = ""
    trusts: tuple[str, ...] = ()
    reason: str = ""
    vacuous: bool = False


def decide(statement: Statement, budget: int) -> tuple[Decision, Theorem | None]:
    """The verdict, and for `proved` the theorem that `statement.formula` is defined and true."""
    solvers.reset_solver()
    prover = ArithmeticProver()
    hypothesis = rules.assume(statement.body.arguments[0])
    formulas = dict.fromkeys(flatten_formula(hypothesis.conclusion, "and"))
    facts = [_derive(each, [hypothesis]) for each in formulas]
    first_budget = min(budget, _FIRST_BUDGET)
    if facts and prover.find_counterexample(FALSE, facts) is None:
        with suppress(TacticError):
            theorem = _close(statement, [prover.prove(FALSE, facts, min(budget, 200))])
            method = "vacuous: the givens are contradictory"
            return Decision("proved", None, method, _list_trusted(theorem), vacuous=True), theorem
    theorems: list[Theorem] = []
    try:
        for condition in statement.conditions:
            theorems.append(prover.prove(condition, [*facts, *theorems], min(budget, 400)))
        try:
            theorems.append(prover.prove(statement.goal, [*facts, *theorems], first_budget))
        except TacticError as error:
            if error.point is not None or budget == first_budget:
                raise
            theorems.append(prover.prove(statement.goal, [*facts, *theorems], budget))
    except TacticError as error:
        point, reason = error.point, str(error)
        if len(theorems) < len(statement.conditions):
            defined = [*facts, *map(rules.assume, statement.conditions)]
            point = prover.find_counterexample(statement.goal, defined)
            reason = f"the goal may be undefined: {error.goal} is not shown"
        if point is not None and _is_counterexample(statement, point):
            values = {variable.data: value for variable, value in point.items()}
            return Decision("refuted", values, "counterexample", ("Arb",)), None
        return Decision("undecided", reason=reason), None
    theorem = _close(statement, theorems)
    method = ", ".join(prover.methods) or "signs and linear arithmetic"
    return Decision("proved", method=method, trusts=_list_trusted(theorem)), theorem


def _is_counterexample(statement: Statement, point: Mapping[Term, Rational]) -> bool:
    with suppress(UndecidableError):
        if set(list_atoms(statement.body)) <= point.keys():
            premises = build("and", *statement.givens, *statement.conditions)
            return evaluate_exactly(premises, point) and not evaluate_exactly(statement.goal, point)
    return False


def _derive(goal: Term, premises: Sequence[Theorem]) -> Theorem:
    return rules.solve(goal, tuple(premises), "equality", STEP_BUDGET)


def _close(statement: Statement, theorems: Sequence[Theorem]) -> Theorem:
    body = statement.body
    premise, conclusion = body.arguments
    truth = rules.discharge(premise, _derive(conclusion, theorems))
    condition = derive_definedness(body)
    definedness = rules.conjoin() if condition is TRUE else _derive(condition, ())
    for variable in list_atoms(body):
        truth = rules.generalize(variable, truth)
        if condition is not TRUE:
            definedness = rules.generalize(variable, definedness)
    theorem = rules.conjoin(definedness, truth)
    require_proof_of(theorem, statement.formula)
    return theorem


def _list_trusted(theorem: Theorem) -> tuple[str, ...]:
    """The libraries that the proof calls, and then the names of the axioms that it uses."""
    steps = list(iterate_steps(theorem))
    uses_arb = any(step.rule in ("evaluate", "enclose_on_box") for step in steps)
    axioms = {step.inputs[0] for step in steps if step.rule == "get_axiom"}
    return ("z3", *["Arb"] * uses_arb, *sorted(axioms))
