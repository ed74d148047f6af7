"""Introduction and elimination of the four quantifiers, and Skolem witnesses."""

from functools import cache

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term, abstract_variable, build
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.lemmas import (
    LEMMA_VARIABLES,
    apply_premises,
    convert_backward,
    instantiate_lemma,
    parse_lemma,
    solve_in_isolation,
)

UNIVERSAL_OPERATORS, EXISTENTIAL_OPERATORS = ("forall", "all"), ("exists", "any")
QUANTIFIERS = UNIVERSAL_OPERATORS + EXISTENTIAL_OPERATORS

# For each quantifier: the body of the `forall` that defines it, its instance at x, and the
# hypothesis that x is its Skolem witness.
_FORMS = {
    "forall": ("P(x)", "implies(forall(P), P(x))", "implies(P(x), forall(P))"),
    "all": (
        "implies(x in S, P(x))",
        "implies(all(S, P), implies(x in S, P(x)))",
        "implies(implies(x in S, P(x)), all(S, P))",
    ),
    "exists": ("not P(x)", "implies(P(x), exists(P))", "implies(exists(P), P(x))"),
    "any": (
        "not (x in S and P(x))",
        "implies(x in S, implies(P(x), any(S, P)))",
        "implies(any(S, P), x in S and P(x))",
    ),
}


def _get_defining_axioms(operator: str) -> list[Theorem]:
    if operator == "any":
        predicate = parse_lemma("lambda x: x in S and P(x)")
        unbounded = instantiate_axiom("exists_as_forall", P=predicate)
        return [rules.get_axiom("any_as_exists"), unbounded]
    return [] if operator == "forall" else [rules.get_axiom(f"{operator}_as_forall")]


@cache
def _prove_instance_lemma(operator: str) -> Theorem:
    body, instance, _ = _FORMS[operator]
    universal = parse_lemma(f"forall(lambda x: {body})")
    step = rules.specialize(rules.assume(universal), LEMMA_VARIABLES["x"])
    premises = [rules.discharge(universal, step), *_get_defining_axioms(operator)]
    return solve_in_isolation(parse_lemma(instance), *premises)


@cache
def _prove_witness_lemma(operator: str) -> Theorem:
    """What follows from "x is a witness", for every x, is true."""
    body, _, hypothesis = _FORMS[operator]
    variable, conclusion = LEMMA_VARIABLES["x"], LEMMA_VARIABLES["X"]
    premise = parse_lemma(f"forall(lambda x: implies({hypothesis}, X))")
    instance = rules.specialize(rules.assume(premise), variable)
    negation = build("not", conclusion)
    pointwise = solve_in_isolation(parse_lemma(body), instance, rules.assume(negation))
    universal = rules.discharge(negation, rules.generalize(variable, pointwise))
    theorem = solve_in_isolation(conclusion, universal, instance, *_get_defining_axioms(operator))
    return rules.discharge(premise, theorem)


def get_lemma_values(quantified: Term) -> dict[str, Term]:
    return dict(zip(("P", "S"), reversed(quantified.arguments), strict=False))


def instantiate_quantifier(quantified: Term, value: Term) -> Theorem:
    """The implication from a universal to its instance, or from an instance to an existential."""
    lemma = _prove_instance_lemma(quantified.operator)
    return instantiate_lemma(lemma, x=value, **get_lemma_values(quantified))


def specialize_universal(theorem: Theorem, value: Term) -> Theorem:
    """P(value) from a `forall`, and value ∈ S → P(value) from an `all`."""
    if theorem.conclusion.operator == "forall":
        return rules.specialize(theorem, value)
    return apply_premises(instantiate_quantifier(theorem.conclusion, value), theorem)


def build_witness_hypothesis(quantified: Term, witness: Term) -> Term:
    """The formula that `witness` decides `quantified`. Some value always satisfies it."""
    return parse_lemma(_FORMS[quantified.operator][2], x=witness, **get_lemma_values(quantified))


def eliminate_witness(quantified: Term, witness: Term, hypothesis: Term, proof: Theorem) -> Theorem:
    """Remove `hypothesis`, the only part of `proof` that mentions `witness`."""
    general = rules.generalize(witness, rules.discharge(hypothesis, proof))
    lemma = _prove_witness_lemma(quantified.operator)
    values = get_lemma_values(quantified)
    return apply_premises(instantiate_lemma(lemma, X=proof.conclusion, **values), general)


def restrict_universal(theorem: Theorem, variable: Term, domain: Term, body: Term) -> Theorem:
    """From ∀x. x ∈ `domain` → `body` to the bounded form."""
    predicate = abstract_variable(variable, body)
    return convert_backward(instantiate_axiom("all_as_forall", S=domain, P=predicate), theorem)


@cache
def prove_quantifier_congruence(operator: str) -> Theorem:
    """`forall` or `exists` takes equivalent predicates P and Q to equivalent formulas."""
    variable = LEMMA_VARIABLES["x"]
    premise = parse_lemma("forall(lambda x: P(x) == Q(x))")
    equation = rules.specialize(rules.assume(premise), variable)
    sign = "not " if operator == "exists" else ""
    facts = []
    for source, target in ("PQ", "QP"):
        universal = parse_lemma(f"forall(lambda x: {sign}{source}(x))")
        instance = rules.specialize(rules.assume(universal), variable)
        pointwise = solve_in_isolation(parse_lemma(f"{sign}{target}(x)"), instance, equation)
        facts.append(rules.discharge(universal, rules.generalize(variable, pointwise)))
        facts.append(instantiate_axiom("exists_as_forall", P=LEMMA_VARIABLES[source]))
    goal = parse_lemma(f"{operator}(P) == {operator}(Q)")
    return rules.discharge(premise, solve_in_isolation(goal, *facts))
