"""The links of a proof as the report shows them, and the search on a link that is not proved."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Any

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.axes import at_effort, combinations
from kmono_verify.claims.evidence.base import Evidence, Shard
from kmono_verify.claims.evidence.defaults import examples_for
from kmono_verify.claims.evidence.exhaustive import Exhaustive
from kmono_verify.claims.evidence.search import Search
from kmono_verify.claims.formulas import StatementFormula
from kmono_verify.claims.interpreter import Arguments, Interpreter
from kmono_verify.claims.tally import Link, Tally
from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.errors import InputError
from kmono_verify.evaluation.compiler import compile_term
from kmono_verify.language.expressions import Formula
from kmono_verify.language.printing import describe_arguments, shortened
from kmono_verify.logic.axioms import SOURCES
from kmono_verify.logic.errors import UndecidableError
from kmono_verify.logic.proof_files import iterate_steps
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import FALSE, Term, build, iterate_subterms

if TYPE_CHECKING:
    from kmono_verify.tactics.claims import LinkResult

type Point = Mapping[Term, int | Fraction]

_MAX_COMPLETION_COUNT = 50
_TRUSTED_BY_RULE = {
    "solve": "z3",
    "evaluate": "Arb",
    "enclose_on_box": "Arb",
    "apply_mean_value_theorem": "the mean value theorem",
}
_AXIOM_SOURCES = {name: source for source, axioms in SOURCES.items() for name in axioms}


def describe_link(formula: StatementFormula, term: Term, theorem: Theorem, method: str) -> Link:
    trusts = {f"the declared range of {symbol.name}" for symbol in theorem.symbols}
    for step in iterate_steps(theorem):
        if step.rule == "get_axiom":
            trusts.add(f"axioms from {_AXIOM_SOURCES[step.inputs[0]]}")
        elif step.rule in _TRUSTED_BY_RULE:
            trusts.add(_TRUSTED_BY_RULE[step.rule])
    cites = sorted({name for name, _ in theorem.citations})
    return Link(formula.format_text(term), Verdict.PROVED, method, cites, sorted(trusts))


def describe_failure(formula: StatementFormula, result: LinkResult) -> str:
    error = result.error
    assert error is not None
    reason = error.reason.format(*(shortened(formula.format_text(each)) for each in error.terms))
    goal = (
        ""
        if error.goal is result.formula
        else f" (the goal is {formula.format_text(error.goal):.400})"
    )
    return (
        f"{'not shown to be defined' if result.is_definedness else 'not proved'}, as {reason}{goal}"
    )


def get_finite_evidence(claim: Claim) -> list[Evidence]:
    return [each for each in claim.evidence if each.strength in (Verdict.VERIFIED, Verdict.TESTED)]


def _build_default_evidence(claim: Claim) -> list[Evidence]:
    try:
        return [each.attached_to(claim).mark_as_attempt() for each in (Exhaustive(), Search())]
    except InputError:  # a type has no default cases
        return []


def search_statement(shard: Shard) -> None:
    """Look for a counterexample to a statement that is not proved, if nothing else will."""
    if get_finite_evidence(shard.claim) or shard.tally.refutation is not None:
        return
    for evidence in _build_default_evidence(shard.claim):
        for trial in _run_evidence(shard, evidence, shard.interpreter):
            shard.tally.refutation = shard.tally.refutation or trial.tally.refutation
            shard.tally.error = shard.tally.error or trial.tally.error
        if shard.tally.refutation is not None:
            return


def _run_evidence(
    shard: Shard, evidence: Evidence, interpreter: Interpreter, **changes: Any
) -> Iterator[Shard]:
    for index in range(evidence.shards(Effort.QUICK)):
        trial = replace(shard, effort=Effort.QUICK, index=index, tally=Tally(), **changes)
        trial.interpreter = interpreter
        evidence.run_shard(trial)
        yield trial


def complete_point(claim: Claim, formula: StatementFormula, point: Point) -> Iterator[Arguments]:
    """Cases with the point's values, and default ones for the arguments that it leaves open."""
    known = {}
    for name, variable in formula.variables.items():
        if variable in point:
            is_int = claim.types[name].kind == "integer" and point[variable].denominator == 1
            known[name] = (int if is_int else Fraction)(point[variable])
    with suppress(InputError):
        claim.require_allowed(known)
        examples = examples_for(claim.parameters, [n for n in claim.parameters if n not in known])
        axes = {name: at_effort(each.listed, Effort.QUICK) for name, each in examples.items()}
        yield from islice(combinations(axes, known), _MAX_COMPLETION_COUNT)


def search_link(
    shard: Shard, formula: StatementFormula, result: LinkResult, *, is_attempt: bool
) -> Link:
    """The prover's counterexample to the link may be one to the statement too."""
    assert result.error is not None
    point = result.error.point or {}
    if point and point.keys() <= set(formula.variables.values()) and shard.tally.refutation is None:
        for case in complete_point(shard.claim, formula, point):
            if shard.evaluate(case).failed is not None:
                shard.refute(case)
                break
    if shard.tally.refutation is not None or is_attempt or shard.is_neighbour:
        verdict, found = Verdict.UNDECIDED, "not searched"
    elif where := _confirm_point(formula, result.formula, point):
        verdict, found = Verdict.REFUTED, f"it is false at {where}"
    else:
        verdict, found = _search_evidence(shard, formula, result.formula)
    return Link(
        formula.format_text(result.formula),
        verdict,
        f"{describe_failure(formula, result)}; {found}",
    )


def _confirm_point(formula: StatementFormula, link: Term, point: Point) -> str | None:
    """The point in words, if the link is false there and the premises on its variables hold."""
    relevant = [
        each for _, each in formula.named_premises if not each.variables.isdisjoint(link.variables)
    ]
    instance = build("and", *relevant, build("not", link))
    if not instance.variables <= point.keys() or _has_call(instance):
        return None
    with suppress(UndecidableError):
        if compile_term(instance)(dict(point)):
            values = {
                name: point[each]
                for name, each in formula.variables.items()
                if each in instance.variables
            }
            return describe_arguments(values) or "every point"
    return None


def _has_call(term: Term) -> bool:
    return any(each.operator == "call" for each in iterate_subterms(term))


def _search_evidence(shard: Shard, formula: StatementFormula, link: Term) -> tuple[Verdict, str]:
    """Run the claim's other evidence, or a search over its types, on one link alone."""
    searches = get_finite_evidence(shard.claim)
    if not searches or not _has_call(link):  # a measurement may be too slow for default cases
        searches += _build_default_evidence(shard.claim)
    if (
        not searches
        or not formula.is_evaluable
        or not link.variables <= set(formula.variables.values())
    ):
        return Verdict.UNDECIDED, "it cannot be searched"
    alone = replace(formula, conclusions=[Formula(link)], trivial=FALSE, labels={})
    interpreter, case_count = Interpreter(shard.statement, alone, is_compared=False), 0
    for evidence in searches:
        for trial in _run_evidence(shard, evidence, interpreter, is_neighbour=True):
            if (found := trial.tally.refutation) is not None:
                return Verdict.REFUTED, f"it is false at {found.arguments}"
            if trial.tally.unsettled is not None:
                return Verdict.UNDECIDED, trial.tally.unsettled
            case_count += trial.tally.valid - trial.tally.trivial
    return Verdict.TESTED if case_count else Verdict.UNDECIDED, f"it held on {case_count:,} cases"
