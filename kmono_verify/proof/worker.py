"""Runs `decide` in a child process, since no budget bounds every call of z3 or flint.

The process is started once and serves one request at a time. It ends when its input is closed, or
when a request outlasts its timeout.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build, build_number, build_variable
from kmono_verify.proof.decision import Decision, Statement, decide
from kmono_verify.tactics.arithmetic.expressions import iterate_arithmetic_subterms

type _Table = list[tuple[str, Any, list[int]]]

_COMMAND = "from kmono_verify.proof.worker import serve_requests; serve_requests()"


def _serialize(formulas: Sequence[Term]) -> tuple[_Table, list[int]]:
    indices = {term: index for index, term in enumerate(iterate_arithmetic_subterms(formulas))}
    table = [(term.operator, term.data, [indices[a] for a in term.arguments]) for term in indices]
    return table, [indices[each] for each in formulas]


def _deserialize(table: _Table, roots: list[int]) -> list[Term]:
    terms: list[Term] = []
    for operator, data, arguments in table:
        if operator in ("number", "variable"):
            terms.append(build_number(data) if operator == "number" else build_variable(data, REAL))
        else:
            terms.append(build(operator, *(terms[index] for index in arguments)))
    return [terms[index] for index in roots]


def _send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream)
    stream.flush()


def serve_requests() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    with open(os.devnull, "w") as sink, suppress(EOFError, KeyboardInterrupt, BrokenPipeError):
        while True:
            table, roots, condition_count, budget, timeout = pickle.load(sys.stdin.buffer)
            # This watchdog is a C thread, so it also ends a call that holds the interpreter lock.
            faulthandler.dump_traceback_later(timeout, exit=True, file=sink)
            goal, *others = _deserialize(table, roots)
            statement = Statement(goal, others[:condition_count], others[condition_count:])
            try:
                decision, _ = decide(statement, budget)
            except (LogicError, RecursionError, MemoryError) as error:
                decision = Decision("undecided", reason=f"the search was abandoned: {error!r}")
            faulthandler.cancel_dump_traceback_later()
            _send(replies, decision)


class Worker:
    def __init__(self) -> None:
        self._forget_process()
        atexit.register(self.stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget_process)

    def _forget_process(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()

    def decide(self, statement: Statement, budget: int, timeout: float) -> Decision:
        formulas = [statement.goal, *statement.conditions, *statement.givens]
        request = (*_serialize(formulas), len(statement.conditions), budget, timeout)
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _COMMAND],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ
                    | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                )
            assert self._process.stdin is not None
            assert self._process.stdout is not None
            try:
                _send(self._process.stdin, request)
                decision: Decision = pickle.load(self._process.stdout)
            except EOFError, OSError, pickle.UnpicklingError:
                self.stop()
                reason = f"the prover's process crashed, or reached the timeout of {timeout:g} s"
                return Decision("undecided", reason=reason)
            except BaseException:  # a later request must not read this one's reply
                self.stop()
                raise
        return decision
