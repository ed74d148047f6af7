"""Moves a negation inward, past quantifiers and connectives."""

from functools import cache

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.lemmas import (
    LEMMA_VARIABLES,
    apply_lemma,
    get_right,
    instantiate_lemma,
    join_equations,
    parse_lemma,
    solve_by,
    solve_in_isolation,
)
from kmono_verify.tactics.quantifiers import (
    QUANTIFIERS,
    build_witness_hypothesis,
    eliminate_witness,
    get_lemma_values,
    instantiate_quantifier,
)
from kmono_verify.tactics.rewriting import rewrite_arguments

_DUALS = {"forall": "exists", "exists": "forall", "all": "any", "any": "all"}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@cache
def _prove_duality(operator: str) -> Theorem:
    domain = "S, " if operator in ("all", "any") else ""
    original = parse_lemma(f"{operator}({domain}P)")
    dual = parse_lemma(f"{_DUALS[operator]}({domain}lambda x: not P(x))")
    witnesses = [
        (quantified, witness, build_witness_hypothesis(quantified, witness))
        for quantified, witness in ((original, LEMMA_VARIABLES["r"]), (dual, LEMMA_VARIABLES["o"]))
    ]
    facts = [rules.assume(hypothesis) for _, _, hypothesis in witnesses]
    facts += [instantiate_quantifier(q, w) for q in (original, dual) for _, w, _ in witnesses]
    theorem = solve_in_isolation(build("==", build("not", original), dual), *facts)
    for witness in witnesses:
        theorem = eliminate_witness(*witness, theorem)
    return theorem


def push_negation(context: Context, formula: Term) -> Theorem | None:
    """Rewrite `formula`, if it is a negation. A conjunction becomes an implication, whose
    antecedent is all but its last part."""
    if formula.operator != "not":
        return None
    (negated,) = formula.arguments
    operator, parts = negated.operator, negated.arguments
    if operator == "not":
        return apply_lemma("(not (not X)) == X", X=parts[0])
    if operator in QUANTIFIERS:
        equation = instantiate_lemma(_prove_duality(operator), **get_lemma_values(negated))
        inner = rewrite_arguments(context, get_right(equation), push_negation)
        return join_equations(equation, inner)
    if operator in _OPPOSITES:
        result = build(_OPPOSITES[operator], *parts)
    elif operator in ("and", "or") and len(parts) == 1:
        result = build("not", parts[0])
    elif operator == "and" and parts:
        result = build("implies", build("and", *parts[:-1]), build("not", parts[-1]))
    elif operator == "or":
        result = build("and", *(build("not", each) for each in parts))
    elif operator == "implies":
        result = build("and", parts[0], build("not", parts[1]))
    else:
        return None
    equation = solve_by("equality", build("==", formula, result))
    if result.operator == "not":
        return join_equations(equation, push_negation(context, result))
    is_connective = result.operator in ("and", "implies")
    inner = rewrite_arguments(context, result, push_negation) if is_connective else None
    return join_equations(equation, inner)
