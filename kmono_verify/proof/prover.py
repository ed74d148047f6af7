"""`prove`: a proof that the goal is defined and true, or an exact counterexample."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

import sympy
from sympy.core.assumptions import check_assumptions

from kmono_verify.errors import InputError, require_integer
from kmono_verify.proof.decision import Statement
from kmono_verify.proof.translation import Translator, UnsupportedError, require_relation
from kmono_verify.proof.worker import Worker

DEFAULT_BUDGET = 3000
_MAX_TIMEOUT = 10**6
_worker = Worker()


@dataclass(frozen=True)
class ProofResult:
    """The verdict (`proved`, `refuted` or `undecided`) and what stands behind it."""

    verdict: str
    point: dict[sympy.Symbol, sympy.Rational] | None = None
    method: str = ""
    trusts: tuple[str, ...] = ()
    reason: str = ""
    vacuous: bool = False


def translate_statement(
    translator: Translator, goal: sympy.Basic, givens: Iterable[sympy.Basic]
) -> tuple[Statement, str]:
    """The statement without its unsupported givens, and why one of those is unsupported."""
    formula, conditions = translator.read_goal(goal)
    premises, omission = [], ""
    for given in givens:
        try:
            premises.append(translator.read_given(given))
        except UnsupportedError as error:
            omission = str(error)
    return Statement(formula, conditions, [*translator.read_assumptions(), *premises]), omission


def prove(
    goal: sympy.Basic,
    given: sympy.Basic | Iterable[sympy.Basic] = (),
    *,
    budget: int = DEFAULT_BUDGET,
    timeout: float = 120,
) -> ProofResult:
    """Decide whether `goal` is defined, real and true wherever all of `given` holds.

    Symbols are real, and their sympy assumptions count as givens. `budget` counts steps of the
    search, so load changes no verdict. After `timeout` seconds the result is `undecided`.

    >>> from sympy import Symbol, exp
    >>> x = Symbol("x")
    >>> prove(exp(x) >= 1 + x).verdict
    'proved'
    >>> prove(exp(x) > 1 + x).point
    {x: 0}
    """
    budget = require_integer("budget", budget, 1)
    if (
        isinstance(timeout, bool)
        or not isinstance(timeout, Real)
        or not 0 < timeout <= _MAX_TIMEOUT
    ):
        raise InputError(f"timeout must be above 0 and at most {_MAX_TIMEOUT}, not {timeout!r}")
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    translator = Translator()
    try:
        goal, *givens = map(require_relation, (goal, *(given if is_many else [given])))
        statement, omission = translate_statement(translator, goal, givens)
        decision = _worker.decide(statement, budget, max(float(timeout), 1e-3))
    except UnsupportedError as error:
        return ProofResult("undecided", reason=str(error))
    except RecursionError:
        return ProofResult("undecided", reason="the statement is nested too deeply")
    point = None
    if decision.values is not None:
        if omission:
            return ProofResult("undecided", reason=f"a given is unused, because {omission}")
        point = {
            symbol: sympy.Rational(*decision.values[variable.data].as_integer_ratio())
            for symbol, variable in translator.variables.items()
        }
        for symbol, value in point.items():
            if not check_assumptions(value, symbol):
                return ProofResult("undecided", reason=f"an assumption on {symbol} is unused")
    return ProofResult(
        decision.verdict, point, decision.method, decision.trusts, decision.reason, decision.vacuous
    )
