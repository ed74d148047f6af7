"""Asks z3 or cvc5 whether formulas are jointly unsatisfiable.

Budgets count a solver's own steps, so load changes no answer. Neither solver keeps to them in
every case: callers run in a process that can be killed.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

lazy import cvc5
lazy import z3

from kmono_verify.logic.encoding import LOGICS, Query
from kmono_verify.logic.errors import SolverError
from kmono_verify.logic.terms import Term

DEFAULT_BUDGET = 200_000
_BACKSTOP_MILLISECONDS = 60_000


@cache
def _get_shared_context() -> Any:
    context = z3.Context()
    z3.Z3_eval_smtlib2_string(context.ref(), "(set-option :produce-unsat-cores true)")
    return context


def reset_solver() -> None:
    """Forget earlier queries, on which the choice among unsatisfiable cores may depend."""
    _get_shared_context.cache_clear()


def find_core_with_z3(formulas: Sequence[Term], method: str, budget: int) -> list[int]:
    """The indices of some of `formulas` that contradict one another, or a `SolverError`."""
    query = Query(formulas, method)
    if method in ("nonlinear", "mixed"):
        _check_nonlinear(query, budget)
        return list(range(len(formulas)))
    # One incremental context answers a small query ten times faster than a new one.
    context = _get_shared_context()
    labels = "".join(f"(assert (! {name} :named a{i}))" for i, name in enumerate(query.names))
    try:
        script = f"(push){query.text}{labels}(set-option :rlimit {budget})(check-sat)"
        answer = z3.Z3_eval_smtlib2_string(context.ref(), script).strip()
        core = "(get-unsat-core)" if answer == "unsat" else ""
        names = z3.Z3_eval_smtlib2_string(context.ref(), f"(set-option :rlimit 0){core}(pop)")
    except BaseException:  # an assertion that is left behind would be a premise of later queries
        reset_solver()
        raise
    if answer != "unsat":
        raise SolverError(answer)
    indices = {int(name[1:]) for name in names.strip("() \n").split()}
    return sorted(indices.union(query.integer_indices))


def _check_nonlinear(query: Query, budget: int) -> None:
    context = z3.Context()
    if query.method == "nonlinear":
        solver = z3.Tactic("qfnra-nlsat", context).solver()
    else:
        solver = z3.SimpleSolver(context)
        solver.set("arith.nl.nra", False)
        solver.set("arith.nl.grobner", False)  # it can ignore the budget
    solver.set("rlimit", budget)
    solver.set("timeout", _BACKSTOP_MILLISECONDS)
    solver.from_string(_write_assertions(query))
    if (answer := solver.check()) != z3.unsat:
        raise SolverError(str(answer))


def check_with_cvc5(formulas: Sequence[Term], method: str, milliseconds: int) -> None:
    """Raise a `SolverError` unless cvc5 finds that `formulas` contradict one another."""
    query = Query(formulas, method)
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(milliseconds))
    parser = cvc5.InputParser(solver)
    script = f"(set-logic {LOGICS[method]}){_write_assertions(query)}"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "step")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    if not (answer := solver.checkSat()).isUnsat():
        raise SolverError("sat" if answer.isSat() else "unknown")


def _write_assertions(query: Query) -> str:
    return query.text + "".join(f"(assert {name})" for name in query.names)
