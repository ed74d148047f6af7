"""Proves the formula of a claim, link by link."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from kmono_verify.logic import rules, solvers
from kmono_verify.logic.definedness import derive_definedness
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import TRUE, Term, build, iterate_subterms
from kmono_verify.tactics.automatic import close_goal, introduce_connectives, start_session
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.definedness import register_definitions
from kmono_verify.tactics.derivations import FACT_REASONS, Derivation, describe_reasons
from kmono_verify.tactics.errors import TacticError
from kmono_verify.tactics.lemmas import convert_backward, get_result
from kmono_verify.tactics.negation import push_negation
from kmono_verify.tactics.quantifiers import EXISTENTIAL_OPERATORS, UNIVERSAL_OPERATORS
from kmono_verify.tactics.reasons import Fix, Reason, Step, Witness


@dataclass(frozen=True)
class LinkResult:
    """One link: a step of the derivation, a part of the conclusion, or the claim's definedness.

    `formula` has no free variable but the claim's. Exactly one of `theorem` and `error` is set.
    """

    formula: Term
    theorem: Theorem | None
    error: TacticError | None
    method: str  # a few words for the report
    is_definedness: bool = False


@dataclass(frozen=True)
class ProofAttempt:
    """`theorem` concludes `build_goal` of the formula. It is None if a link failed."""

    theorem: Theorem | None
    links: list[LinkResult]


def prove_claim(
    variables: Sequence[Term],
    premises: Sequence[Term],
    steps: Sequence[Reason],
    conclusions: Sequence[Step],
) -> ProofAttempt:
    """Prove ∀ variables. and(premises) → and(conclusions), and that it is defined.

    A link that fails is assumed from there on, so that every other link is still checked. From the
    first method in `steps` on, they are the first reasons of each conclusion.
    """
    premise = build("and", *premises)
    body = build("implies", premise, build("and", *(each.formula for each in conclusions)))
    proof = _ClaimProof(body, variables)
    context = proof.root.assume(premise)
    facts = list(takewhile(lambda each: isinstance(each, FACT_REASONS), steps))
    established: list[Theorem] = []
    for reason in facts:
        established += proof.prove_step(context.add_background(established), reason)
    parts: list[Theorem] = []
    for conclusion in conclusions:
        shared = [each for each in steps[len(facts) :] if _is_applicable(each, conclusion.formula)]
        reasons = [*shared, *conclusion.reasons]
        inner = context.add_background(established) if reasons else context.add_facts(established)
        parts += proof.prove_step(inner.add_background(parts), Step(conclusion.formula, reasons))
    defined = proof.prove_defined(body)
    if defined is None or any(link.error for link in proof.links):
        return ProofAttempt(None, proof.links)
    truth = rules.discharge(premise, rules.conjoin(*parts))
    for variable in reversed(variables):
        truth = context.session.generalize(variable, truth)
        if defined.conclusion is not TRUE:
            defined = context.session.generalize(variable, defined)
    return proof.finish(defined, truth)


def prove_negation(formula: Term, reasons: Sequence[Reason]) -> ProofAttempt:
    """Prove not(formula) for a closed `formula`, and that it is defined.

    The reasons apply to the negation with `not` moved inward: a `Witness` gives each argument of
    a counterexample, and the goal is then the premises and the negated conclusion.
    """
    negation = build("not", formula)
    proof = _ClaimProof(negation, ())
    equation = push_negation(proof.root, negation)
    (truth,) = proof.prove_step(proof.root, Step(get_result(equation, negation), reasons))
    defined = proof.prove_defined(negation)
    if defined is None or any(link.error for link in proof.links):
        return ProofAttempt(None, proof.links)
    return proof.finish(defined, convert_backward(equation, truth))


def _is_applicable(reason: Reason, conclusion: Term) -> bool:
    """Whether a reason that all conclusions share can apply to this one."""
    operators = {each.operator for each in iterate_subterms(conclusion)}
    if isinstance(reason, Witness):
        return not operators.isdisjoint(EXISTENTIAL_OPERATORS)
    if isinstance(reason, Fix):
        return not operators.isdisjoint((*UNIVERSAL_OPERATORS, "implies", "call"))
    return True


class _ClaimProof:
    def __init__(self, formula: Term, variables: Sequence[Term]) -> None:
        solvers.reset_solver()
        self.root = Context(start_session())
        for variable in variables:
            self.root = self.root.add_variable(variable)
        register_definitions(self.root.session, formula)
        self.derivation = Derivation()
        self.links: list[LinkResult] = []

    def _run(self, formula: Term, tactic: Callable[[], Theorem], method: str) -> LinkResult:
        try:
            return LinkResult(formula, tactic(), None, method)
        except TacticError as error:
            return LinkResult(formula, None, error, method)
        except LogicError as error:  # such as a witness of the wrong sort
            reason = str(error).replace("{", "{{").replace("}", "}}")
        except RecursionError:
            reason = "the search is nested too deeply"
        return LinkResult(formula, None, TacticError(formula, reason), method)

    def prove_step(self, context: Context, reason: Reason) -> list[Theorem]:
        """Record the link for `reason`, and return what later links may use."""
        prove = partial(self.derivation.prove_fact, context, reason)
        if not isinstance(reason, Step):
            link = self._run(TRUE, prove, describe_reasons([reason]))
            if link.error is None:
                return [link.theorem] if link.theorem else []
            self.links.append(replace(link, formula=link.error.goal))
            return []
        self.links.append(self._run(reason.formula, prove, describe_reasons(reason.reasons)))
        if (theorem := self.links[-1].theorem) is None:
            return [rules.assume(reason.formula)]
        return [theorem]

    def prove_defined(self, formula: Term) -> Theorem | None:
        """Prove the obligation of `formula`. Only an obligation that fails is a link."""
        obligation = derive_definedness(formula)

        def close(context: Context, goal: Term) -> Theorem:
            facts = list(filter(context.is_in_scope, self.derivation.facts))
            return close_goal(context.add_background(facts), goal)

        def close_or_retry(context: Context, goal: Term) -> Theorem:
            return context.prove_quickly(goal) or close(context, goal)

        prove = partial(introduce_connectives, self.root, obligation, close_or_retry)
        link = self._run(obligation, prove, "definedness")
        if link.error is not None:
            self.links.append(replace(link, is_definedness=True))
        return link.theorem

    def finish(self, defined: Theorem, truth: Theorem) -> ProofAttempt:
        theorem = self.root.session.eliminate_witnesses(rules.conjoin(defined, truth))
        return ProofAttempt(theorem, self.links)
