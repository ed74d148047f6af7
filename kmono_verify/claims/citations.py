"""A claim as the reason for a link of another's proof."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from kmono_verify.claims.formulas import OpaqueStatement
from kmono_verify.language.definitions import convert_arguments
from kmono_verify.language.reason_terms import DeferredReason
from kmono_verify.language.tracing import get_trace
from kmono_verify.tactics.reasons import Citation, Reason

if TYPE_CHECKING:
    from kmono_verify.claims.claim import Claim


def cite_claim(claim: Claim, arguments: Mapping[str, Any]) -> DeferredReason:
    """A parameter that has no argument stays quantified."""

    def convert() -> Reason:
        formula = claim.trace()
        if isinstance(formula, OpaqueStatement):
            raise UncitableError(f"{claim.id} has no formula to cite: {formula.reason}")
        sorts = [formula.variables[name].sort for name in arguments]
        terms = dict(
            zip(arguments, convert_arguments(list(arguments.values()), sorts), strict=True)
        )
        term, trace = formula.term, get_trace()
        if trace is not None:
            trace.names |= formula.trace.names | trace.names
            trace.cited_claims.append(claim)
        names = [f"{name} of {claim.id}" for name, _ in formula.named_premises]
        return Citation(claim.id, term, [terms.get(name) for name in formula.variables], names)

    return DeferredReason(convert)


class UncitableError(Exception):
    """The cited claim is opaque Python, so the proof shows nothing."""
