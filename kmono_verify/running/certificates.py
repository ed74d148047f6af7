"""Certificates: a refutation as data, and its recheck on the literal definitions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from kmono_verify.claims import witnesses
from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.monte_carlo import sampler
from kmono_verify.claims.evidence.sequential import sequential_sampler
from kmono_verify.claims.formulas import OpaqueStatement
from kmono_verify.claims.interpreter import Interpreter
from kmono_verify.claims.outcomes import Outcome, evaluate
from kmono_verify.errors import InputError, TooLargeError
from kmono_verify.language.chance import BinomialTest
from kmono_verify.language.expressions import Relation
from kmono_verify.language.integers import convert_to_exact
from kmono_verify.language.measurements import Readings, literally
from kmono_verify.language.printing import describe
from kmono_verify.logic.errors import UndecidableError
from kmono_verify.reporting.model import Certificate
from kmono_verify.running.failures import explain

_MAX_TRIALS = 10**9

_ARITHMETIC = "Python's integers and fractions, and Arb balls for irrational numbers"


@dataclass
class Recheck:
    """The arithmetic that shows a claim false, and what it takes on trust."""

    arithmetic: list[str] = field(default_factory=list)
    trusts: list[str] = field(default_factory=list)


class Rejected(Exception):
    """The certificate is well formed, but does not refute its claim."""


class TooLargeToRecheck(Rejected):
    """The witness is past a size limit, so it is neither confirmed nor shown to be wrong."""


def recheck(certificate: Certificate, claim: Claim) -> Recheck:
    """Redo a refutation, or raise `Rejected`. The witness is only ever read as data."""
    try:
        return _BY_KIND[certificate.kind](claim, certificate.witness)
    except Rejected:
        raise
    except TooLargeError as error:
        raise TooLargeToRecheck(str(error)) from None
    except (InputError, UndecidableError) as error:
        raise Rejected(str(error)) from None
    except Exception as error:
        raise Rejected(f"the statement breaks at the witness: {explain(error)}") from None


def _recheck_point(claim: Claim, witness: Mapping[str, Any]) -> Recheck:
    with literally() as readings:
        arguments = _arguments(claim, witness)
        interpreter = claim.build_interpreter()
        outcome = interpreter.evaluate(arguments)
        _require_refutation(outcome)
        lines = _refuting_arithmetic(outcome)
        _require_exact_division(claim, arguments, interpreter)
    other = "other " if readings.fast_forms else ""
    definitions = [f"the literal definitions of the {other}measurements above"] if readings else []
    fast_forms = _describe_fast_forms(readings)
    return Recheck(
        [
            *_assignments(arguments),
            *_abridged(readings),
            *(f"using {x}" for x in fast_forms),
            *lines,
        ],
        [_statement_of(claim), *definitions, *fast_forms, _ARITHMETIC],
    )


@dataclass
class _Trials:
    arguments: dict[str, Any]
    seed: int
    trials: int
    count: int
    error_bound: float
    sequential: bool


def _recheck_statistical(claim: Claim, witness: Mapping[str, Any]) -> Recheck:
    run = _Trials(**witnesses.decode(_Trials.__annotations__, {"sequential": False, **witness}))
    if run.seed < 0 or not 0 < run.trials <= _MAX_TRIALS:
        raise Rejected(f"it needs a seed of at least 0, and 1 to {_MAX_TRIALS:,} trials")
    arguments = _arguments(claim, run.arguments)
    seeded = sequential_sampler(run.seed) if run.sequential else sampler(run.seed, run.trials)
    outcome = claim.build_interpreter().evaluate(arguments, seeded)
    _require_refutation(outcome)
    test = outcome.failed
    if not isinstance(test, BinomialTest) or (test.count, test.trials) != (run.count, run.trials):
        raise Rejected(
            f"it records a count of {run.count} in {run.trials}, but the trials give: {test}"
        )
    if not test.p_value() < run.error_bound:
        raise Rejected(f"the count does not support an error bound of {run.error_bound}")
    return Recheck(
        [
            *_assignments(arguments),
            *_refuting_arithmetic(outcome),
            f"were the bound true, such a count would have probability below {run.error_bound}",
        ],
        [
            _statement_of(claim),
            "the fast code that runs the trials",
            "numpy's generator, and that the seed was not picked from many",
            _ARITHMETIC,
        ],
    )


def _reject_derivation(claim: Claim, witness: Mapping[str, Any]) -> Recheck:
    raise Rejected(
        f"it holds the parameters of an argument in words, which refutes nothing; {claim.id} is "
        "refuted only "
        "by a counterexample, or by a proof file of its negation"
    )


_BY_KIND: dict[str, Callable[[Claim, Mapping[str, Any]], Recheck]] = {
    "point": _recheck_point,
    "derivation": _reject_derivation,
    "negation": _reject_derivation,
    "statistical": _recheck_statistical,
}


def _arguments(claim: Claim, witness: Mapping[str, Any]) -> dict[str, Any]:
    arguments = witnesses.decode(claim.parameters, witness)
    claim.require_allowed(arguments)
    return arguments


def _require_refutation(outcome: Outcome) -> None:
    if outcome.unsettled is not None:
        raise Rejected(outcome.unsettled)
    if outcome.discarded_by is not None:
        raise Rejected(f"the witness does not meet the premise {outcome.discarded_by}")
    if outcome.failed is None:
        raise Rejected("the statement holds at the witness")


def _require_exact_division(
    claim: Claim, arguments: Mapping[str, Any], interpreter: Interpreter
) -> None:
    """In opaque Python, `/` on the arguments' ints gives a float, which may refute a truth."""
    if not isinstance(interpreter.formula, OpaqueStatement) or claim.opacity is not None:
        return
    try:
        outcome = evaluate(lambda: claim(**convert_to_exact(dict(arguments))))
    except Exception:  # its code needs the floats
        return
    if outcome.unsettled is None and outcome.failed is None:
        raise Rejected("only the rounding of a float refutes it; write ratio(a, b) for a / b")


def _refuting_arithmetic(outcome: Outcome) -> list[str]:
    lines = []
    for name, premise in outcome.premises.items():
        relations = [str(check) for check in premise if isinstance(check, Relation)]
        lines.append(f"premise {name} holds{': ' if relations else ''}{'; '.join(relations[:4])}")
    return [*lines, f"claimed, but false: {outcome.failed}"]


def _describe_fast_forms(readings: Readings) -> list[str]:
    return [f"the fast form of {name}: {reason}" for name, reason in readings.fast_forms.items()]


def _assignments(arguments: Mapping[str, Any]) -> list[str]:
    return [f"{name} = {describe(value)}" for name, value in arguments.items()]


def _abridged(lines: list[str], most: int = 20) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 2], "…", lines[-1]]


def _statement_of(claim: Claim) -> str:
    return f"that {claim.statement.__name__}() says what {claim.id} says in words"
