"""The evidence that a claim gets from its argument types."""

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.base import Evidence
from kmono_verify.claims.evidence.defaults import examples_for, has_examples
from kmono_verify.claims.evidence.exhaustive import Exhaustive
from kmono_verify.claims.evidence.links import get_finite_evidence
from kmono_verify.claims.evidence.proof import Proof
from kmono_verify.claims.evidence.search import Search


def complete(claim: Claim) -> Claim:
    """Add attempts to a claim with no evidence, and to a cited theorem, which proofs will trust."""
    if any(evidence.is_attempt or isinstance(evidence, Proof) for evidence in claim.evidence):
        return claim
    if claim.evidence and claim.source:
        attempts = _build_search_of_whole_type(claim)
    elif not claim.evidence and not claim.undecided_because:
        attempts = _build_default_evidence(claim)
    else:
        return claim
    kinds = {each.kind for each in claim.types.values()}
    if kinds <= {"integer", "real"} or (
        not claim.source and kinds.isdisjoint({"record", "object"})
    ):
        attempts.append(Proof())
    return claim.check(*(evidence.mark_as_attempt() for evidence in attempts))


def _build_default_evidence(claim: Claim) -> list[Evidence]:
    """Small cases and boundaries, and a search."""
    attempts: list[Evidence] = [Exhaustive()]
    for name, examples in examples_for(claim.parameters).items():
        if examples.swept is not None:
            attempts.append(Exhaustive(one_by_one=False, **{name: examples.swept}))
    if any(each.kind != "bool" for each in claim.types.values()):
        attempts.append(Search(cases=200))
    return attempts


def _build_search_of_whole_type(claim: Claim) -> list[Evidence]:
    """An argument whose type has no default cases keeps the axis that it was given."""
    given_axes = next((each.given_axes for each in get_finite_evidence(claim)), {})
    missing = [
        name for name, annotation in claim.parameters.items() if not has_examples(annotation)
    ]
    if len(missing) == len(claim.parameters) or not given_axes.keys() >= set(missing):
        return []
    return [Search(**{name: axis for name, axis in given_axes.items() if name in missing})]
