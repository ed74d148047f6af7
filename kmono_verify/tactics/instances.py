"""Instances of axioms."""

from kmono_verify.logic import rules
from kmono_verify.logic.parsing import VARIABLES
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term


def instantiate_axiom(name: str, /, **values: Term) -> Theorem:
    """The axiom at these values, as in `instantiate_axiom("exp_add", a=s, b=t)`."""
    variables = tuple(VARIABLES[each] for each in values)
    return rules.instantiate(rules.get_axiom(name), variables, tuple(values.values()))
