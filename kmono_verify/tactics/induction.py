"""Induction on an integer variable, and on a variable that is a finite set."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import ceil, floor

from kmono_verify.logic import rules
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import (
    Term,
    abstract_variable,
    apply_function,
    build,
    build_empty,
    build_number,
    substitute,
)
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.errors import TacticError, describe_failure
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.lemmas import (
    LEMMA_VARIABLES,
    ONE,
    ZERO,
    apply_premises,
    get_left,
    parse_lemma,
    solve_in_isolation,
)
from kmono_verify.tactics.quantifiers import restrict_universal

type Tactic = Callable[[Context, Term], Theorem]


class _Motive:
    """The statement "the hypotheses that mention `variable` imply `goal`", at any value."""

    def __init__(self, context: Context, goal: Term, variable: Term) -> None:
        if variable.operator != "variable":
            raise TacticError(goal, "induction needs a variable, not {}", [variable])
        self.goal, self.variable = goal, variable
        self.hypotheses = [each for each in context.hypotheses if variable in each.variables]
        self.premise = build("and", *self.hypotheses)
        self.predicate = abstract_variable(variable, build("implies", self.premise, goal))
        self._facts, independent_facts = self._partition(context, context.facts)
        self._background, independent_background = self._partition(context, context.background)
        self.context = replace(
            context,
            hypotheses=tuple(each for each in context.hypotheses if each not in self.hypotheses),
            induction_variables=(*context.induction_variables, variable),
            facts=tuple(independent_facts),
            background=tuple(independent_background),
        )

    def _partition(
        self, context: Context, facts: tuple[Theorem, ...]
    ) -> tuple[list[Theorem], list[Theorem]]:
        """The facts that depend on the variable, each as `premise` → fact, and the others."""
        dependent, independent = [], []
        for fact in facts:
            if not self._is_dependent(fact.conclusion, *fact.hypotheses):
                independent.append(fact)
                continue
            theorem = fact
            for hypothesis in self.hypotheses:
                part = rules.select_conjunct(rules.assume(self.premise), hypothesis)
                theorem = apply_premises(rules.discharge(hypothesis, theorem), part)
            theorem = rules.discharge(self.premise, theorem)
            try:
                theorem = context.session.eliminate_witnesses(theorem, self.variable)
            except LogicError:
                continue  # the fact is about a witness that depends on the variable
            if not self._is_dependent(*theorem.hypotheses):
                dependent.append(theorem)
        return dependent, independent

    def _is_dependent(self, *terms: Term) -> bool:
        return any(self.variable in term.variables for term in terms)

    def _add_facts_at(self, context: Context, value: Term, premise: Theorem) -> Context:
        def move(fact: Theorem) -> Theorem:
            return apply_premises(rules.instantiate(fact, (self.variable,), (value,)), premise)

        return context.add_facts(map(move, self._facts)).add_background(map(move, self._background))

    def prove_at(
        self, context: Context, value: Term, tactic: Tactic, previous: Term | None = None
    ) -> Theorem:
        """The statement at `value`. With `previous`, the implication from the statement there."""
        premise, goal = apply_function(self.predicate, value).arguments
        inner = self._add_facts_at(context.assume(premise), value, rules.assume(premise))
        if previous is None:
            with describe_failure("the base case"):
                return rules.discharge(premise, tactic(inner, goal))
        hypothesis = apply_function(self.predicate, previous)
        earlier_premise = inner.prove_quickly(hypothesis.arguments[0])
        if earlier_premise is None:
            inner = inner.assume(hypothesis)
        else:
            inner = replace(inner, hypotheses=(*inner.hypotheses, hypothesis))
            inner = inner.add_facts([apply_premises(rules.assume(hypothesis), earlier_premise)])
            inner = self._add_facts_at(inner, previous, earlier_premise)
        with describe_failure("the induction step"):
            return rules.discharge(hypothesis, rules.discharge(premise, tactic(inner, goal)))

    def conclude(self, theorem: Theorem) -> Theorem:
        return apply_premises(theorem, rules.conjoin(*map(rules.assume, self.hypotheses)))


def prove_by_natural_induction(
    context: Context, goal: Term, variable: Term, start: Term, tactics: tuple[Tactic, Tactic]
) -> Theorem:
    """`tactics` prove the goal at `start`, and at `variable` + 1 from the goal at `variable`."""
    motive = _Motive(context, goal, variable)
    if variable in start.variables:
        raise TacticError(goal, "the start {} of an induction mentions its variable", [start])
    axiom = instantiate_axiom("natural_induction", m=start, n=variable, N=motive.predicate)
    with describe_failure("the range of the induction"):
        conditions = [context.prove(each) for each in get_left(axiom).arguments[:3]]
    base = motive.prove_at(motive.context, start, tactics[0])
    in_range = build("and", build("is_integer", variable), build("<=", start, variable))
    successor = build("add", variable, ONE)
    step = motive.prove_at(motive.context.assume(in_range), successor, tactics[1], variable)
    general = context.session.generalize(variable, rules.discharge(in_range, step))
    steps = _restrict_to_interval(general, get_left(axiom).arguments[4])
    return motive.conclude(apply_premises(axiom, rules.conjoin(*conditions, base, steps)))


def _restrict_to_interval(theorem: Theorem, bounded: Term) -> Theorem:
    """From ∀k. k is an integer and low ≤ k → P(k) to `bounded`, P on interval(low, high)."""
    domain, predicate = bounded.arguments
    low, high = domain.arguments
    return apply_premises(
        rules.instantiate(
            _prove_interval_restriction(),
            tuple(LEMMA_VARIABLES[name] for name in "abN"),
            (low, high, predicate),
        ),
        theorem,
    )


@cache
def _prove_interval_restriction() -> Theorem:
    index, domain = LEMMA_VARIABLES["k"], parse_lemma("interval(a, b)")
    premise = parse_lemma("forall(lambda k: implies(is_integer(k) and a <= k, N(k)))")
    guarded = solve_in_isolation(
        parse_lemma("implies(k in interval(a, b), N(k))"),
        rules.specialize(rules.assume(premise), index),
        rules.get_axiom("member_interval"),
    )
    general = rules.generalize(index, guarded)
    return rules.discharge(premise, restrict_universal(general, index, domain, parse_lemma("N(k)")))


def prove_by_set_induction(
    context: Context, goal: Term, variable: Term, get_tactic: Callable[..., Tactic]
) -> Theorem:
    """`get_tactic()` proves the goal at the empty set. `get_tactic(member, subset)` proves it at
    the subset with that member added, from the goal at the subset."""
    motive = _Motive(context, goal, variable)
    base = motive.prove_at(motive.context, build_empty(variable.sort.arguments[0]), get_tactic())
    subsets = build("power_set", variable)
    inner, subset = motive.context.fix_member("T", subsets, goal)
    inner, member = inner.fix_member("x", variable, goal)
    is_new = build("not", build("member", member, subset))
    larger = build("insert", member, subset)
    step = motive.prove_at(inner.assume(is_new), larger, get_tactic(member, subset), subset)
    both = build("and", is_new, get_left(step))
    parts = [rules.select_conjunct(rules.assume(both), each) for each in both.arguments]
    step = rules.discharge(both, apply_premises(rules.discharge(is_new, step), *parts))
    step = context.session.generalize(member, step, variable)
    steps = context.session.generalize(subset, step, subsets)
    axiom = instantiate_axiom("set_induction", S=variable, R=motive.predicate)
    return motive.conclude(apply_premises(axiom, rules.conjoin(base, steps)))


def find_lower_bound(context: Context, variable: Term) -> Term | None:
    """The greatest integer that a fact compares with the integer `variable` from below."""
    bounds = []
    for fact in context.facts:
        match fact.conclusion.operator, fact.conclusion.arguments:
            case (">=" | ">", (other, bound)) | ("<=" | "<", (bound, other)):
                if other is variable and bound.operator == "number":
                    is_strict = fact.conclusion.operator in ("<", ">")
                    bounds.append(floor(bound.data) + 1 if is_strict else ceil(bound.data))
    return build_number(max(bounds)) if bounds else None


@cache
def prove_strong_induction() -> Theorem:
    """N(n) holds for every real n, if it follows from N at each smaller natural number."""
    k, m, n = (LEMMA_VARIABLES[name] for name in "kmn")
    below = parse_lemma("forall(lambda k: implies(is_integer(k) and 0 <= k and k < m, N(k)))")
    predicate = abstract_variable(m, below)
    premise = build("forall", abstract_variable(m, parse_lemma("implies(X, N(m))", X=below)))

    def prove_below(bound: Term, *facts: Theorem) -> Theorem:
        instance = apply_function(substitute(below, {m: bound}).arguments[0], k)
        return rules.generalize(k, solve_in_isolation(instance, *facts))

    # Between k and m no integer lies, so k < m + 1 gives k < m or k == m.
    is_natural = parse_lemma("is_integer(m) and 0 <= m")
    step = prove_below(
        build("add", m, ONE),
        rules.assume(is_natural),
        rules.specialize(rules.assume(below), k),
        apply_premises(rules.specialize(rules.assume(premise), m), rules.assume(below)),
        instantiate_axiom("integer_gap", a=m, b=k),
        instantiate_axiom("congruence", x=k, y=m, h=LEMMA_VARIABLES["N"]),
    )
    steps = rules.generalize(m, rules.discharge(is_natural, rules.discharge(below, step)))
    limit = parse_lemma("ceil(abs(n))")
    axiom = instantiate_axiom("natural_induction", m=ZERO, n=limit, N=predicate)
    at_limit = solve_in_isolation(
        apply_function(predicate, limit),
        axiom,
        instantiate_axiom("ceil", a=limit.arguments[0]),
        prove_below(ZERO),
        _restrict_to_interval(steps, get_left(axiom).arguments[4]),
    )
    at_n = prove_below(
        n, rules.specialize(at_limit, k), instantiate_axiom("ceil", a=limit.arguments[0])
    )
    return rules.discharge(
        premise, apply_premises(rules.specialize(rules.assume(premise), n), at_n)
    )
