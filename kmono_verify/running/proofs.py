"""Replays a proof file against its claim's present formula."""

import json
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.proof import compute_proof_checksum
from kmono_verify.claims.formulas import OpaqueStatement, Stated, StatementFormula
from kmono_verify.errors import InputError
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.proof_files import replay_proof
from kmono_verify.logic.terms import Term, build
from kmono_verify.running.certificates import Rejected
from kmono_verify.running.collection import load_registry
lazy from kmono_verify.running.processes import ChildProcess

_START_TIMEOUT = 120.0


@dataclass(frozen=True)
class ProofRecheck:
    formula: str
    step_count: int
    solver_step_count: int
    unconfirmed_steps: list[int]
    lemmas: list[str]  # the ids of the claims that it cites
    ranges: list[str]  # the names of the measurements whose declared ranges it assumes


def replay_claim_proof(
    claim: Claim, data: dict[str, Any], *, statement: Stated | None = None, with_cvc5: bool = False
) -> ProofRecheck:
    """Raises `Rejected` unless `data` proves the claim, or its negation if that is its kind."""

    def get_cited_formula(id: str) -> Term:
        if (cited := claim.dependencies.get(id)) is None:
            raise Rejected(f"it cites {id!r:.80}, which {claim.id} does not use")
        if cited.recorded_erratum is not None:
            raise Rejected(f"it cites {id}, which is recorded as false")
        return _trace_claim(cited).term

    formula = _trace_claim(claim, statement)
    goal = build("not", formula.term) if data["kind"] == "negation" else formula.term
    try:
        replay = replay_proof(data, goal, get_cited_formula, with_cvc5=with_cvc5)
    except LogicError as error:
        raise Rejected(f"{error!s:.300}") from None
    if data.get("checksum") != compute_proof_checksum(data):
        raise Rejected("it was edited: its checksum does not match its steps")
    return ProofRecheck(
        formula.format_text(),
        replay.step_count,
        replay.solver_step_count,
        replay.unconfirmed_steps,
        sorted(dict(replay.theorem.citations)),
        sorted({symbol.name for symbol in replay.theorem.symbols}),
    )


def _trace_claim(claim: Claim, statement: Stated | None = None) -> StatementFormula:
    if isinstance(formula := claim.trace(statement), OpaqueStatement):
        raise Rejected(f"{claim.id} has no formula: {formula.reason}")
    return formula


def list_trusted(claim: Claim, found: ProofRecheck) -> list[str]:
    lemmas = (claim.dependencies[id] for id in found.lemmas)
    return [
        *(f"{each.id} ({each.source or 'a claim with its own verdict'})" for each in lemmas),
        *(f"the declared range of {name}" for name in found.ranges),
        "the logic core with its axioms, z3 and Arb",
    ]


def _replay_in_child(paths: tuple[Path, ...], id: str, text: str, with_cvc5: bool) -> ProofRecheck:
    return replay_claim_proof(
        load_registry(paths).claims[id], json.loads(text), with_cvc5=with_cvc5
    )


def _load_claims(paths: tuple[Path, ...]) -> None:
    load_registry(paths)


class ProofReplayer:
    """Replays in a process that can be killed, since a solver may overrun its limits."""

    def __init__(self, paths: Iterable[Path], timeout: float, *, with_cvc5: bool) -> None:
        if with_cvc5 and find_spec("cvc5") is None:
            raise InputError('--solver cvc5 needs cvc5: run pip install ".[cvc5]" in a clone')
        self._paths, self._timeout, self._with_cvc5 = tuple(paths), timeout, with_cvc5
        self._process: ChildProcess | None = None

    def replay(self, id: str, text: str) -> ProofRecheck:
        try:
            if self._process is None:
                self._process = ChildProcess()
                self._process.call(_load_claims, self._paths, timeout=_START_TIMEOUT)
            return self._process.call(
                _replay_in_child, self._paths, id, text, self._with_cvc5, timeout=self._timeout
            )
        except TimeoutError:
            reason = f"its replay did not end within {self._timeout:g} s; --timeout allows more"
        except BrokenExecutor, MemoryError:
            reason = "its replay crashed, perhaps out of memory"
        self.close()
        raise Rejected(reason)

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
        self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
