"""The state of one proof, and the facts that are in scope at one goal."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

from kmono_verify.logic import rules
from kmono_verify.logic.definitions import Definition
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import Sort
from kmono_verify.logic.terms import Term, build, build_variable
from kmono_verify.tactics.arithmetic.prover import ArithmeticProver
from kmono_verify.tactics.lemmas import split_conjunction
from kmono_verify.tactics.quantifiers import (
    build_witness_hypothesis,
    eliminate_witness,
    restrict_universal,
)


class SkolemWitness(NamedTuple):
    quantified: Term
    variable: Term
    hypothesis: Term


@dataclass(eq=False)
class Session:
    """One proof's caches. `prove` and `prove_quickly` are the automatic tactic, which the tactics
    that it is made of call for their subgoals."""

    prove: Callable[[Context, Term], Theorem]
    prove_quickly: Callable[[Context, Term], Theorem | None]
    arithmetic: ArithmeticProver = field(default_factory=ArithmeticProver)
    witnesses: dict[Term, SkolemWitness] = field(default_factory=dict)  # by quantified formula
    witness_hypotheses: set[Term] = field(default_factory=set)
    witness_names: set[str] = field(default_factory=set)
    used_names: set[str] = field(default_factory=set)
    definitions: dict[Definition, Definition] = field(default_factory=dict)  # by their predicates
    proved: dict[Term, list[Theorem]] = field(default_factory=dict)
    cache: dict[Hashable, Any] = field(default_factory=dict)
    depth: int = 0  # of nested side conditions

    def memoize[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self.cache:
            self.cache[key] = compute()
        return self.cache[key]  # type: ignore[no-any-return]

    def get_witness(self, quantified: Term, name: str = "w") -> SkolemWitness:
        """The Skolem witness of a quantified formula. Its hypothesis may be assumed anywhere."""
        if quantified not in self.witnesses:
            name = _find_unused_name(name, self.used_names, quantified)
            self.used_names.add(name)
            self.witness_names.add(name)
            variable = build_variable(name, quantified.arguments[-1].sort.arguments[0])
            hypothesis = build_witness_hypothesis(quantified, variable)
            self.witnesses[quantified] = SkolemWitness(quantified, variable, hypothesis)
            self.witness_hypotheses.add(hypothesis)
        return self.witnesses[quantified]

    def eliminate_witnesses(self, theorem: Theorem, variable: Term | None = None) -> Theorem:
        """Remove the witness hypotheses that depend on `variable`, or by default all of them."""
        if self.witness_hypotheses.isdisjoint(theorem.hypotheses):
            return theorem
        dependent, selected = {variable}, []
        for witness in self.witnesses.values():
            if variable is None or not dependent.isdisjoint(witness.quantified.variables):
                dependent.add(witness.variable)
                selected.append(witness)
        for witness in reversed(selected):
            if witness.hypothesis in theorem.hypotheses:
                theorem = eliminate_witness(*witness, theorem)
        return theorem

    def generalize(self, variable: Term, theorem: Theorem, domain: Term | None = None) -> Theorem:
        """Quantify over `variable`: over its sort, or over `domain`, discharging its membership."""
        if domain is None:
            return rules.generalize(variable, self.eliminate_witnesses(theorem, variable))
        guarded = rules.discharge(build("member", variable, domain), theorem)
        universal = self.generalize(variable, guarded)
        return restrict_universal(universal, variable, domain, theorem.conclusion)


@dataclass(frozen=True, eq=False)
class Context:
    """`facts` are tried first, and then together with `background`.

    Each rests only on `hypotheses`, on witness hypotheses and on links that failed.
    """

    session: Session
    variables: tuple[Term, ...] = ()
    hypotheses: tuple[Term, ...] = ()
    facts: tuple[Theorem, ...] = ()
    background: tuple[Theorem, ...] = ()
    induction_variables: tuple[Term, ...] = ()  # of the inductions that the goal is within
    restart_count: int = 0  # of the automatic tactic, on goals that it unfolded itself

    @property
    def all_facts(self) -> tuple[Theorem, ...]:
        return self.facts + self.background

    def add_facts(self, theorems: Iterable[Theorem]) -> Context:
        return replace(self, facts=_extend_facts(self.facts, theorems))

    def add_background(self, theorems: Iterable[Theorem]) -> Context:
        return replace(self, background=_extend_facts(self.background, theorems))

    def assume(self, formula: Term) -> Context:
        assumed = replace(self, hypotheses=(*self.hypotheses, formula))
        return assumed.add_facts([rules.assume(formula)])

    def add_variable(self, variable: Term) -> Context:
        self.session.used_names.add(variable.data)
        return replace(self, variables=(*self.variables, variable))

    def fix(self, name: str, sort: Sort, *terms: Term) -> tuple[Context, Term]:
        """Add a variable that is fresh for this context and for `terms`."""
        used = self.session.witness_names.union(each.data for each in self.variables)
        variable = build_variable(_find_unused_name(name, used, *terms), sort)
        return self.add_variable(variable), variable

    def fix_member(self, name: str, domain: Term, *terms: Term) -> tuple[Context, Term]:
        context, variable = self.fix(name, domain.sort.arguments[0], domain, *terms)
        return context.assume(build("member", variable, domain)), variable

    def find_proof(self, goal: Term) -> Theorem | None:
        """A fact that is `goal`, or an earlier proof of it whose hypotheses are in scope."""
        for fact in self.all_facts:
            if fact.conclusion is goal:
                return fact
        return self.find_earlier_proof(goal)

    def find_earlier_proof(self, goal: Term) -> Theorem | None:
        return next(filter(self.is_in_scope, self.session.proved.get(goal, ())), None)

    def is_in_scope(self, theorem: Theorem) -> bool:
        remaining = theorem.hypotheses.difference(self.hypotheses)
        return remaining <= self.session.witness_hypotheses

    def prove(self, goal: Term) -> Theorem:
        """The full automatic tactic. Raises a `TacticError`."""
        return self.session.prove(self, goal)

    def prove_quickly(self, goal: Term) -> Theorem | None:
        return self.session.prove_quickly(self, goal)


def _extend_facts(facts: tuple[Theorem, ...], theorems: Iterable[Theorem]) -> tuple[Theorem, ...]:
    extended = {fact.conclusion: fact for fact in facts}
    for theorem in theorems:
        for part in split_conjunction(theorem):
            extended.setdefault(part.conclusion, part)
    return tuple(extended.values())


def _find_unused_name(name: str, used: set[str], *terms: Term) -> str:
    free = {variable.data for term in terms for variable in term.variables}
    candidates = (f"{name}_{index}" if index else name for index in count())
    return next(each for each in candidates if each not in used and each not in free)
