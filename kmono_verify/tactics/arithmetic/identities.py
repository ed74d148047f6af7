"""Decides ties between closed numbers that balls cannot separate."""

from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.arithmetic.prover import ArithmeticProver
from kmono_verify.tactics.errors import TacticError

_BUDGET = 40


def are_identical(left: Term, right: Term) -> bool:
    """Whether the core proves two closed, defined numeric terms equal. False means not shown."""
    try:
        ArithmeticProver().prove(build("==", left, right), (), _BUDGET)
    except TacticError:
        return False
    return True
