"""Evidence for all parameters: a derivation that the logic core checks, link by link."""

import hashlib
import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from kmono_verify.claims.citations import UncitableError
from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.base import Evidence, Shard
from kmono_verify.claims.evidence.links import (
    describe_failure,
    describe_link,
    search_link,
    search_statement,
)
from kmono_verify.claims.evidence.vacuity import find_valid_case
from kmono_verify.claims.formulas import OpaqueStatement, StatementFormula
from kmono_verify.claims.tally import Link, Refutation, Tally
from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.errors import InputError
from kmono_verify.language.reason_terms import Reasons, convert_reasons
from kmono_verify.language.tracing import use_trace
from kmono_verify.logic.proof_files import serialize_proof
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.reasons import Reason, Step
lazy from kmono_verify.tactics.claims import ProofAttempt, prove_claim, prove_negation


def compute_proof_checksum(data: Mapping[str, Any]) -> str:
    """It shows an edit that leaves the proof valid, as one to a redundant premise does."""
    tables = [data[name] for name in ("cites", "sorts", "terms", "steps")]
    return hashlib.sha256(json.dumps(tables).encode()).hexdigest()


class _Derivation(Evidence):
    def __init__(
        self, derivation: Callable[..., Reasons] = lambda: (), *, uses: Iterable[Claim] = ()
    ) -> None:
        super().__init__({})
        self._derivation, self._uses = derivation, list(uses)

    def attached_to(self, claim: Claim) -> Evidence:
        claim.rest_on(self._uses)
        return self

    def _convert_steps(
        self, formula: StatementFormula, arguments: dict[str, object]
    ) -> list[Reason]:
        expected = inspect.signature(self._derivation).parameters
        with use_trace(formula.trace):
            return convert_reasons(
                self._derivation(**{n: arguments[n] for n in expected if n in arguments})
            )


def _record_proof(
    shard: Shard, formula: StatementFormula, goal: Term, attempt: ProofAttempt
) -> None:
    """Serializing is where the core confirms that the theorem is the claim's."""
    for cited in formula.trace.cited_claims:
        if shard.claim.dependencies.get(cited.id) is not cited:
            raise InputError(
                f"the proof cites {cited.id}, which {shard.claim.id} must list in uses"
            )
    if attempt.theorem is not None:
        data = serialize_proof(attempt.theorem, goal)
        data["checksum"] = compute_proof_checksum(data)
        shard.tally.proof = json.dumps(data, separators=(",", ":"))
        whole = describe_link(formula, goal, attempt.theorem, "")
        shard.tally.lemmas, shard.tally.ranges = (
            whole.cites,
            sorted({each.name for each in attempt.theorem.symbols}),
        )


class Proof(_Derivation):
    """Proves that the statement's formula is defined and true for arbitrary arguments.

    `derivation` takes any of the statement's arguments and constants by name. It returns chains,
    formulas and citations, from which the conclusion must then follow; `uses` adds to the claims
    that it may cite. A link that cannot be proved is searched on the claim's other evidence, and
    makes the proof no more than `tested`.
    """

    method = "proof"
    strength = Verdict.PROVED

    def scope(self, effort: Effort) -> str:
        return "all arguments that meet the premises"

    def run(self, shard: Shard) -> None:
        formula = shard.interpreter.formula
        if isinstance(formula, OpaqueStatement):
            shard.tally.unsettled = f"the statement has no formula: {formula.reason}"
        elif self.is_attempt and formula.is_constant:
            shard.tally.unsettled = "Python alone decides the statement"
        else:
            try:
                self._check_links(shard, formula)
            except UncitableError as reason:
                shard.tally.unsettled = str(reason)
        if shard.tally.proof is None:
            search_statement(shard)
        elif not shard.is_neighbour and isinstance(formula, StatementFormula):
            find_valid_case(shard, formula)

    def _check_links(self, shard: Shard, formula: StatementFormula) -> None:
        is_own_statement = shard.statement is shard.claim
        arguments = {**shard.claim.constants, **formula.build_symbols()}
        steps = self._convert_steps(formula, arguments) if is_own_statement else []
        with use_trace(formula.trace):
            conclusions = [
                Step(each.term, convert_reasons(each.by)) for each in formula.conclusions
            ]
        premises = [each for _, each in formula.named_premises]
        attempt = prove_claim(list(formula.variables.values()), premises, steps, conclusions)
        _record_proof(shard, formula, formula.term, attempt)
        for result in attempt.links:
            if result.theorem is None:
                shard.tally.links.append(
                    search_link(shard, formula, result, is_attempt=self.is_attempt)
                )
            elif not result.is_definedness:
                shard.tally.links.append(
                    describe_link(formula, result.formula, result.theorem, result.method)
                )

    def judge(self, total: Tally, effort: Effort) -> tuple[Verdict, str | None]:
        if total.refutation or total.error or total.unsettled:
            return super().judge(total, effort)
        for number, link in enumerate(total.links, 1):
            if not link.verdict.holds:
                return (
                    Verdict.UNDECIDED,
                    f"link {number} of the proof, {link.relation}, is {link.verdict}: {link.how}",
                )
        if total.proof is not None and all(x.verdict is Verdict.PROVED for x in total.links):
            return Verdict.PROVED, None
        return (Verdict.TESTED, None) if total.links else (Verdict.UNDECIDED, "nothing was proved")


class Disproof(_Derivation):
    """Refutes a claim by proving its negation, where no point can: a statement about all learners
    or all constants. `derivation` takes the statement's constants by name, and returns the reasons
    for "there are arguments that meet the premises and not the conclusion"."""

    method = "proof of the negation"
    strength = Verdict.UNDECIDED  # a disproof that fails shows nothing

    def scope(self, effort: Effort) -> str:
        return "the negation of the statement"

    def run(self, shard: Shard) -> None:
        formula = shard.interpreter.formula
        if isinstance(formula, OpaqueStatement):
            raise InputError(f"the statement has no formula to disprove: {formula.reason}")
        attempt = prove_negation(formula.term, self._convert_steps(formula, shard.claim.constants))
        _record_proof(shard, formula, build("not", formula.term), attempt)
        shard.tally.links = _describe_links(formula, attempt)
        if attempt.theorem is None:
            failed = next(link for link in shard.tally.links if not link.verdict.holds)
            shard.tally.unsettled = f"the negation is {failed.how}"
        else:
            shard.tally.refutation = Refutation(
                "negation", {}, "a proof of its negation", lemmas=shard.tally.lemmas
            )


def _describe_links(formula: StatementFormula, attempt: ProofAttempt) -> list[Link]:
    return [
        Link(formula.format_text(each.formula), Verdict.UNDECIDED, describe_failure(formula, each))
        if each.theorem is None
        else describe_link(formula, each.formula, each.theorem, each.method)
        for each in attempt.links
        if each.theorem is None or not each.is_definedness
    ]
