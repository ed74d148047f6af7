"""What the methods that reduce a goal to subgoals share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build_fresh_variable
from kmono_verify.tactics.arithmetic.context import Context, flatten_formula
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    compare,
    is_expanded_exponent,
    list_subterms,
    replace_subterms,
    subtract,
)
from kmono_verify.tactics.arithmetic.polynomials import Polynomial
from kmono_verify.tactics.arithmetic.session import Session


class Subgoals(Protocol):
    session: Session

    def prove(self, goal: Term, facts: Sequence[Theorem], depth: int) -> Theorem | None:
        """`depth` bounds the nesting of further reductions."""

    def is_refuted(self, goal: Term, facts: Sequence[Theorem]) -> bool:
        """Whether a short search finds a counterexample."""


@dataclass(frozen=True)
class Problem:
    """The comparison `goal`, which says `difference operator 0` with > or >=, and its facts."""

    search: Subgoals
    goal: Term
    context: Context
    depth: int

    @classmethod
    def build(cls, search: Subgoals, goal: Term, facts: Sequence[Theorem], depth: int) -> Self:
        context = search.session.build_context(facts)
        context.load()
        return cls(search, goal, context, depth)

    @cached_property
    def reduced_difference(self) -> Polynomial:
        """The normal form of `difference`, without denominators and factors of known sign."""
        polynomial = self.context.normalize(self.difference)
        factors = self.context.factor_by_sign(polynomial)
        return factors.rest if self.operator == ">=" or not factors.nonnegative else polynomial

    @property
    def facts(self) -> Sequence[Theorem]:
        return self.context.facts

    @property
    def operator(self) -> str:
        return self.goal.operator.replace("<", ">")

    @property
    def sides(self) -> tuple[Term, Term]:
        """The larger side, and the smaller."""
        left, right = self.goal.arguments
        return (left, right) if self.operator == self.goal.operator else (right, left)

    @property
    def difference(self) -> Term:
        larger, smaller = self.sides
        return larger if smaller is ZERO else subtract(larger, smaller)

    def has_transcendental_terms(self) -> bool:
        term = self.context.algebra.to_term(self.context.normalize(self.difference))
        return any(
            each.variables
            and (
                each.operator in ("exp", "log", "factorial", "binomial")
                or (each.operator == "power" and not is_expanded_exponent(each.arguments[1]))
            )
            for each in list_subterms(term)
        )

    def build_fresh_variable(self, name: str, *terms: Term) -> Term:
        known = [each for fact in self.facts for each in (fact.conclusion, *fact.hypotheses)]
        return build_fresh_variable(name, REAL, self.goal, *known, *terms)

    def conclude_from(self, *theorems: Theorem) -> Theorem | None:
        """The goal, from theorems that imply it by a cheap argument."""
        return self.search.prove(self.goal, [*self.facts, *theorems], 0)


def transfer_facts(
    session: Session, facts: Sequence[Theorem], atom: Term, value: Term
) -> list[Theorem]:
    """The facts without `atom`, and those others that also hold with `value` in its place."""
    transferred = []
    for fact in facts:
        if atom not in list_subterms(fact.conclusion):
            transferred.append(fact)
            continue
        for formula in flatten_formula(fact.conclusion, "and"):
            moved = replace_subterms(formula, {atom: value})
            if moved.variables and moved.operator != "is_integer":
                options = [moved]
                if moved.operator in ("<", ">"):
                    options.append(
                        compare(moved.arguments[0], moved.operator + "=", moved.arguments[1])
                    )
                theorems = (session.prove_directly(each, facts) for each in options)
                if theorem := next(filter(None, theorems), None):
                    transferred.append(theorem)
    return list({each.conclusion: each for each in transferred}.values())
