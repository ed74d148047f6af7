"""Guards against a proof of nothing: a proved claim must have a case that meets its premises."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from kmono_verify.claims.evidence.axes import at_effort, combinations
from kmono_verify.claims.evidence.base import Shard
from kmono_verify.claims.evidence.defaults import examples_for
from kmono_verify.claims.evidence.links import complete_point, get_finite_evidence
from kmono_verify.claims.formulas import StatementFormula
from kmono_verify.claims.interpreter import Arguments
from kmono_verify.claims.tally import Tally
from kmono_verify.claims.verdicts import Effort
from kmono_verify.errors import InputError
from kmono_verify.logic import rules
from kmono_verify.logic.terms import FALSE
from kmono_verify.tactics.errors import TacticError
lazy from kmono_verify.tactics.arithmetic.prover import ArithmeticProver

_MAX_CASE_COUNT = 500


def find_valid_case(shard: Shard, formula: StatementFormula) -> None:
    """Record a case in the tally, or why the proof does not count. Attached cases come first."""
    claim = shard.claim
    if any(not evidence.is_attempt for evidence in get_finite_evidence(claim)):
        return
    has_default_cases = False
    with suppress(InputError):
        axes = {
            name: at_effort(each.listed, Effort.QUICK)
            for name, each in examples_for(claim.parameters).items()
        }
        has_default_cases = True
    if has_default_cases and _try_cases(shard, islice(combinations(axes, {}), _MAX_CASE_COUNT)):
        return
    if not has_default_cases and not formula.premises:
        shard.tally.case = "any arguments"
        return
    try:
        ArithmeticProver().prove(FALSE, [rules.assume(each) for _, each in formula.named_premises])
    except TacticError as error:
        _try_cases(shard, complete_point(claim, formula, error.point) if error.point else ())
    else:
        shard.tally.unsettled = "it is vacuous: its premises contradict one another"


def _try_cases(shard: Shard, cases: Iterable[Arguments]) -> bool:
    trial = replace(shard, tally=Tally())
    trial.interpreter = shard.interpreter
    for case in cases:
        trial.try_case(case)
        if trial.tally.case is not None or trial.tally.error is not None:
            break
    found, tally = trial.tally, shard.tally
    tally.case, tally.refutation, tally.error = found.case, found.refutation, found.error
    return found.case is not None or found.error is not None
