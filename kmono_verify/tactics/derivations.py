"""Applies the reasons of a derivation to a goal.

Reasons apply in order. A fact is proved and then assumed. A method reduces the goal to others, to
each of which the remaining reasons apply. The automatic tactic closes what is left.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import (
    FALSE,
    Term,
    abstract_variable,
    build,
    iterate_subterms,
)
from kmono_verify.tactics import reasons as kinds
from kmono_verify.tactics.automatic import fix_variable, introduce_connectives, prove_with_induction
from kmono_verify.tactics.citations import (
    detach_premises,
    prove_axiom_instance,
    prove_citation,
    select_quantified_part,
    specialize_fact,
    unfold_predicate,
)
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.equations import rewrite_with_fact
from kmono_verify.tactics.errors import TacticError, describe_failure
from kmono_verify.tactics.folds import FOLD_OPERATORS
from kmono_verify.tactics.induction import (
    Tactic,
    prove_by_natural_induction,
    prove_by_set_induction,
)
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.laws import find_extensionality_law
from kmono_verify.tactics.lemmas import (
    apply_lemma,
    apply_premises,
    convert_backward,
    get_left,
    get_result,
    get_right,
    join_cases,
    join_equations,
    replace_argument,
    reverse_equation,
    solve_by,
)
from kmono_verify.tactics.quantifiers import (
    EXISTENTIAL_OPERATORS,
    UNIVERSAL_OPERATORS,
    instantiate_quantifier,
)
from kmono_verify.tactics.reasons import Reason
from kmono_verify.tactics.rewriting import rewrite_fact
from kmono_verify.tactics.simplification import simplify_term
from kmono_verify.tactics.termwise import is_comparison_of_binders, prove_termwise

FACT_REASONS = (
    kinds.Step,
    kinds.Citation,
    kinds.AxiomInstance,
    kinds.MeanValue,
    kinds.Specialization,
)
# The facts that directly follow one of these methods are proved before it, for the whole goal.
_LATE_METHODS = (kinds.Induction, kinds.SetInduction, kinds.Termwise, kinds.Cases, kinds.Unfold)
_DESCRIPTIONS = {
    kinds.Termwise: "term by term",
    kinds.Cases: "by cases",
    kinds.Witness: "by a witness",
    kinds.Unfold: "by definition",
    kinds.Rewrite: "by rewriting",
    kinds.Reindex: "by a bijection",
    kinds.Contradiction: "by contradiction",
    kinds.Extensionality: "by extensionality",
    kinds.MeanValue: "by the mean value theorem",
}


def describe_reasons(reasons: Sequence[Reason]) -> str:
    """A few words on how a link is proved."""
    words = []
    for reason in reasons:
        if isinstance(reason, kinds.Induction | kinds.SetInduction):
            words.append(f"induction on {reason.variable}")
        elif isinstance(reason, kinds.Citation | kinds.AxiomInstance):
            words.append(f"by {reason.name}")
        elif type(reason) in _DESCRIPTIONS:
            words.append(_DESCRIPTIONS[type(reason)])
    return ", ".join(dict.fromkeys(words)) or ("from its steps" if reasons else "automatically")


class Derivation:
    """`facts` collects every fact that a reason gave, for the proof of definedness."""

    def __init__(self) -> None:
        self.facts: list[Theorem] = []

    def prove_fact(self, context: Context, reason: Reason) -> Theorem:
        match reason:
            case kinds.Step(formula, reasons):
                theorem = self.prove_goal(context, formula, reasons)
            case kinds.Citation():
                theorem = prove_citation(context, reason)
            case kinds.AxiomInstance():
                theorem = prove_axiom_instance(context, reason)
            case kinds.MeanValue(function, low, high):
                with describe_failure("a condition of the mean value theorem"):
                    law = rules.apply_mean_value_theorem(function, low, high)
                    theorem = detach_premises(context, law)
            case kinds.Specialization(fact, get_values):
                theorem = specialize_fact(context, self.prove_fact(context, fact), get_values)
            case _:
                raise TacticError(FALSE, f"{type(reason).__name__} is a method, not a fact")
        self.facts.append(theorem)
        return theorem

    def prove_goal(self, context: Context, goal: Term, reasons: Sequence[Reason]) -> Theorem:
        facts, rest = _split_facts(reasons)
        if rest and isinstance(rest[0], _LATE_METHODS):
            following, later = _split_facts(rest[1:])
            facts, rest = [*facts, *following], [rest[0], *later]
        established: list[Theorem] = []
        for reason in facts:
            established.append(self.prove_fact(context.add_background(established), reason))
        context = context.add_facts(established)
        if not rest:
            return prove_with_induction(context, goal)
        return self._apply_method(context, goal, rest[0], rest[1:])

    def _bind_reasons(self, *groups: Sequence[Reason]) -> Tactic:
        reasons = [reason for group in groups for reason in group]
        return lambda context, goal: self.prove_goal(context, goal, reasons)

    def _apply_method(
        self, context: Context, goal: Term, method: Reason, rest: Sequence[Reason]
    ) -> Theorem:
        def bind(reasons: Sequence[Reason] = ()) -> Tactic:
            return self._bind_reasons(reasons, rest)

        match method:
            case kinds.Induction(variable, start, base, step):
                tactics = bind(base), bind(step)
                return prove_by_natural_induction(context, goal, variable, start, tactics)
            case kinds.SetInduction(variable, base=base):
                return prove_by_set_induction(
                    context, goal, variable, lambda *v: bind(method.get_reasons(*v) if v else base)
                )
            case kinds.Cases(condition, then, otherwise):
                branches = [
                    rules.discharge(case, bind(reasons)(context.assume(case), goal))
                    for case, reasons in ((condition, then), (build("not", condition), otherwise))
                ]
                return join_cases(condition, *branches)
            case kinds.Termwise():
                return _compare_terms(context, goal, lambda x: bind(method.get_reasons(x)))
            case kinds.Fix(names, get_reasons):
                return _fix_variables(context, goal, names, lambda *v: bind(get_reasons(*v)))
            case kinds.Witness():
                return _prove_existential(context, goal, method, bind())
            case kinds.Obtain(fact, names, get_reasons):
                theorem, values = self.prove_fact(context, fact), []
                for name in names:
                    theorem, value = _obtain_witness(context, theorem, name)
                    context = context.add_facts([theorem])
                    values.append(value)
                return bind(get_reasons(*values))(context, goal)
            case kinds.Unfold(definitions):
                return _unfold_definitions(context, goal, set(definitions), bind())
            case kinds.Rewrite(fact, is_reversed):
                theorem = self.prove_fact(context, fact)
                equation = rewrite_with_fact(context, goal, theorem, is_reversed=is_reversed)
                return convert_backward(equation, bind()(context, get_right(equation)))
            case kinds.Reindex():
                return _reindex(context, goal, method, bind([kinds.Termwise(method.get_reasons)]))
            case kinds.Contradiction():
                negation = build("not", goal)
                absurd = rules.discharge(negation, bind()(context.assume(negation), FALSE))
                text = "implies(implies(not X, Y), implies(not Y, X))"
                is_false = solve_by("equality", build("not", FALSE))
                return apply_lemma(text, absurd, is_false, X=goal, Y=FALSE)
            case kinds.Extensionality():
                return _prove_extensionally(context, goal, lambda x: bind(method.get_reasons(x)))
        raise TacticError(goal, f"{type(method).__name__} is not a reason")


def _split_facts(reasons: Sequence[Reason]) -> tuple[list[Reason], list[Reason]]:
    facts = list(takewhile(lambda each: isinstance(each, FACT_REASONS), reasons))
    return facts, list(reasons[len(facts) :])


def _compare_terms(context: Context, goal: Term, get_tactic: Callable[[Term], Tactic]) -> Theorem:
    """In a compound goal, a part with no sum and no call is left to the automatic tactic."""

    def compare(inner: Context, part: Term) -> Theorem:
        if part is not goal and not is_comparison_of_binders(part):
            with suppress(TacticError):
                return inner.prove(part)
        return prove_termwise(inner, part, lambda fixed, x, term: get_tactic(x)(fixed, term))

    return introduce_connectives(context, goal, compare)


def _has_operator(goal: Term, operators: Sequence[str]) -> bool:
    """Whether one of `operators` is reached through conjunctions, consequents and predicates."""
    if equation := unfold_predicate(goal):
        return _has_operator(get_right(equation), operators)
    parts = {"and": goal.arguments, "implies": goal.arguments[1:]}.get(goal.operator, ())
    return goal.operator in operators or any(_has_operator(each, operators) for each in parts)


def _descend_to(context: Context, goal: Term, operators: Sequence[str], tactic: Tactic) -> Theorem:
    """Apply `tactic` to the last part of `goal` with one of `operators`. Others are automatic."""
    if goal.operator in operators:
        return tactic(context, goal)
    if not _has_operator(goal, operators):
        raise TacticError(goal, f"the goal has no `{operators[0]}` for this reason to apply to")
    if goal.operator == "implies":
        premise, conclusion = goal.arguments
        inner = context.assume(premise)
        return rules.discharge(premise, _descend_to(inner, conclusion, operators, tactic))
    if equation := unfold_predicate(goal):
        return convert_backward(
            equation, _descend_to(context, get_right(equation), operators, tactic)
        )
    target = [each for each in goal.arguments if _has_operator(each, operators)][-1]
    theorem = _descend_to(context, target, operators, tactic)
    return rules.conjoin(*(theorem if e is target else context.prove(e) for e in goal.arguments))


def _fix_variables(
    context: Context, goal: Term, names: Sequence[str], get_tactic: Callable[..., Tactic]
) -> Theorem:
    def fix_next(inner: Context, subgoal: Term, values: tuple[Term, ...]) -> Theorem:
        if len(values) < len(names):
            fix = partial(
                fix_variable,
                name=names[len(values)],
                tactic=lambda fixed, value, body: fix_next(fixed, body, (*values, value)),
            )
            return _descend_to(inner, subgoal, UNIVERSAL_OPERATORS, fix)
        if subgoal.operator == "and" and len(subgoal.arguments) == 1:
            return rules.conjoin(fix_next(inner, subgoal.arguments[0], values))
        if subgoal.operator != "implies":
            return get_tactic(*values)(inner, subgoal)
        premise, conclusion = subgoal.arguments
        return rules.discharge(premise, fix_next(inner.assume(premise), conclusion, values))

    return fix_next(context, goal, ())


def _prove_existential(
    context: Context, goal: Term, witness: kinds.Witness, tactic: Tactic
) -> Theorem:
    def apply_witness(inner: Context, existential: Term) -> Theorem:
        value = witness.get_value(existential.arguments[-1].sort.arguments[0])
        law = instantiate_quantifier(existential, value)
        if existential.operator == "any":
            with describe_failure("that the witness is in the set"):
                law = apply_premises(law, inner.prove(get_left(law)))
        return apply_premises(law, tactic(inner, get_left(law)))

    return _descend_to(context, goal, EXISTENTIAL_OPERATORS, apply_witness)


def _obtain_witness(context: Context, fact: Theorem, name: str) -> tuple[Theorem, Term]:
    existential = select_quantified_part(context, fact, EXISTENTIAL_OPERATORS)
    witness = context.session.get_witness(existential.conclusion, name)
    return apply_premises(rules.assume(witness.hypothesis), existential), witness.variable


def _unfold_definitions(
    context: Context, goal: Term, definitions: set[object], tactic: Tactic
) -> Theorem:
    """Unfold until no call of `definitions` is left, but a recursive one only once."""

    def unfold(inner: Context, term: Term) -> Theorem | None:
        equation = simplify_term(inner, term, definitions.__contains__)
        while equation and (
            step := simplify_term(
                inner, get_right(equation), lambda each: each in definitions and not each.measure
            )
        ):
            equation = join_equations(equation, step)
        return equation

    def unfold_facts(facts: Sequence[Theorem]) -> list[Theorem]:
        return [
            rewrite_fact(context, fact, unfold)
            for fact in facts
            if any(each.data in definitions for each in iterate_subterms(fact.conclusion))
        ]

    equation = unfold(context, goal)
    inner = context.add_facts(unfold_facts(context.facts))
    inner = inner.add_background(unfold_facts(context.background))
    return convert_backward(equation, tactic(inner, get_result(equation, goal)))


def _reindex(context: Context, goal: Term, method: kinds.Reindex, tactic: Tactic) -> Theorem:
    """Move the right side's sum or product to the set of the left side's."""
    left, right = (
        next(
            (e for e in iterate_subterms(side) if e.operator in FOLD_OPERATORS and not e.loose),
            None,
        )
        for side in (*goal.arguments, goal, goal)[:2]
    )
    if left is None or right is None:
        raise TacticError(goal, "reindex needs a sum or a product on each side")
    source, target = left.arguments[0], right.arguments[0]
    functions = []
    for function, start, end in (
        (method.forward, source, target),
        (method.backward, target, source),
    ):
        _, variable = context.fix("x", start.sort.arguments[0], goal)
        functions.append(abstract_variable(variable, function(variable, end.sort.arguments[0])))
    law = instantiate_axiom(
        f"{right.operator}_reindex",
        S=source,
        U=target,
        h=functions[0],
        j=functions[1],
        e=right.arguments[1],
    )
    with describe_failure("that the two maps are inverse bijections"):
        moved = reverse_equation(detach_premises(context, law))
    side = rewrite_with_fact(context, goal.arguments[1], moved)
    equation = replace_argument(goal, 1, side)
    return convert_backward(equation, tactic(context, get_right(equation)))


def _prove_extensionally(
    context: Context, goal: Term, get_tactic: Callable[[Term], Tactic]
) -> Theorem:
    law = find_extensionality_law(goal) if goal.operator == "==" else None
    if law is None:
        raise TacticError(goal, "extensionality needs an equation of sets, maps or pairs")
    parts: list[Theorem] = []
    for part in get_left(law).arguments:
        inner = context.add_facts(each for each in parts if each.conclusion.operator == "==")
        if part.operator == "all":
            parts.append(fix_variable(inner, part, "x", lambda c, x, body: get_tactic(x)(c, body)))
        else:
            parts.append(inner.prove(part))
    return apply_premises(law, rules.conjoin(*parts))
