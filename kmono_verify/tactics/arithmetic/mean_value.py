"""The order of two values of a function, from the sign of its derivative."""

from collections.abc import Callable

from kmono_verify.logic import rules
from kmono_verify.logic.parsing import VARIABLES
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import (
    TRUE,
    Term,
    apply_function,
    build,
)
from kmono_verify.tactics.arithmetic.expressions import ZERO, compare
from kmono_verify.tactics.arithmetic.laws import instantiate_law

# Takes a goal about the intermediate point, and the two assumed bounds on that point.
type PointProver = Callable[[Term, list[Theorem]], Theorem | None]


def compare_end_values(
    function: Term,
    low: Term,
    high: Term,
    operator: str,
    point: Term,
    prove_condition: PointProver,
    prove_derivative: PointProver,
) -> Theorem | None:
    """low < high implies `function(high) operator function(low)`. `point` is a fresh variable."""
    theorem = rules.apply_mean_value_theorem(function, low, high)
    premise, existence = theorem.conclusion.arguments
    order, *universal_conditions = premise.arguments
    conditions = []
    for universal in universal_conditions:
        statement = apply_function(universal.arguments[0], point)
        inside, condition = statement.arguments
        bounds = list(map(rules.assume, inside.arguments))
        proof = rules.conjoin() if condition is TRUE else prove_condition(condition, bounds)
        if proof is None:
            return None
        conditions.append(rules.generalize(point, _discharge_bounds(statement, bounds, proof)))

    predicate = existence.arguments[0]
    witness = apply_function(predicate, point)
    derivative, width = witness.arguments[2].arguments[1].arguments
    bounds = list(map(rules.assume, witness.arguments[:2]))
    if (sign := prove_derivative(compare(derivative, operator, ZERO), bounds)) is None:
        return None
    values = compare(apply_function(function, high), operator, apply_function(function, low))
    implication = build("implies", build("and", *witness.arguments[:2]), sign.conclusion)
    premises = [
        _discharge_bounds(implication, bounds, sign),
        instantiate_law("cancel_factor", a=derivative, c=width),
    ]
    # The product stays uninterpreted, so a long derivative is never expanded.
    negation = rules.assume(build("not", values))
    no_witness = rules.solve(build("not", witness), (*premises, negation), "equality")
    absence = rules.discharge(negation.conclusion, rules.generalize(point, no_witness))
    duality = rules.instantiate(
        rules.get_axiom("exists_as_forall"), (VARIABLES["P"],), (predicate,)
    )
    goal = build("implies", order, values)
    return rules.solve(goal, (theorem, *conditions, absence, duality), "equality")


def _discharge_bounds(statement: Term, bounds: list[Theorem], proof: Theorem) -> Theorem:
    for bound in bounds:
        proof = rules.discharge(bound.conclusion, proof)
    return rules.solve(statement, (proof,), "equality")
