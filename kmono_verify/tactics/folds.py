"""Derived laws of sums and products."""

from collections.abc import Sequence
from functools import cache

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term, abstract_variable, build, build_empty
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.lemmas import (
    LEMMA_VARIABLES,
    ONE,
    apply_premises,
    get_left,
    get_right,
    instantiate_lemma,
    join_equations,
    parse_lemma,
    replace_argument,
    reverse_equation,
    solve_by,
    solve_in_isolation,
)
from kmono_verify.tactics.polynomials import build_product, build_total
from kmono_verify.tactics.quantifiers import restrict_universal

FOLD_OPERATORS = ("sum", "product")


def build_fold(operator: str, domain: Term, variable: Term, body: Term) -> Term:
    return build(operator, domain, abstract_variable(variable, body))


def _prove_for_members(domain: Term, variable: Term, body: Term, *facts: Theorem) -> Theorem:
    guarded = solve_in_isolation(build("implies", build("member", variable, domain), body), *facts)
    return restrict_universal(rules.generalize(variable, guarded), variable, domain, body)


@cache
def prove_empty_interval() -> Theorem:
    """b < a → interval(a, b) == empty."""
    condition, interval = parse_lemma("b < a"), parse_lemma("interval(a, b)")
    index = LEMMA_VARIABLES["k"]
    empty = build_empty(index.sort)
    facts = (
        rules.assume(condition),
        rules.get_axiom("member_interval"),
        instantiate_axiom("member_empty", x=index),
    )
    inclusions = (
        _prove_for_members(source, index, build("member", index, target), *facts)
        for source, target in ((interval, empty), (empty, interval))
    )
    extensionality = instantiate_axiom("set_extensionality", S=interval, T=empty)
    return rules.discharge(condition, apply_premises(extensionality, rules.conjoin(*inclusions)))


def prove_empty_interval_law(fold: Term) -> Theorem:
    """high < low → `fold`, which is over interval(low, high), equals its neutral element."""
    low, high = fold.arguments[0].arguments
    law = instantiate_lemma(prove_empty_interval(), a=low, b=high)
    is_empty = apply_premises(law, rules.assume(get_left(law)))
    neutral = instantiate_axiom(f"{fold.operator}_empty", f=fold.arguments[1])
    equation = join_equations(replace_argument(fold, 0, is_empty), neutral)
    return rules.discharge(get_left(law), equation)


def split_last_term(fold: Term, previous: Term) -> Theorem:
    """The successor law for `fold`, with `previous` for the upper end minus 1."""
    (low, high), function = fold.arguments[0].arguments, fold.arguments[1]
    law = instantiate_axiom(f"{fold.operator}_successor", m=low, n=high, w=function)
    shorter = build(fold.operator, build("interval", low, previous), function)
    whole = get_right(law).arguments[1]
    tidy = solve_by("linear", build("==", whole.arguments[0], shorter))
    equation = apply_premises(law, rules.assume(get_left(law)))
    equation = join_equations(equation, replace_argument(whole, 0, tidy))
    return rules.discharge(get_left(law), equation)


def convert_size_to_sum(domain: Term) -> Theorem:
    """size(domain) == the sum of 1 over `domain`."""
    constant = instantiate_axiom("sum_constant", S=domain, c=ONE)
    return solve_by("linear", build("==", build("size", domain), get_left(constant)), constant)


def build_combination(entries: Sequence[tuple[Term, Term]]) -> Term:
    """The sum of coefficient * term over `entries`."""
    return build_total(map(build_product, entries))


def distribute_sum(domain: Term, variable: Term, entries: Sequence[tuple[Term, Term]]) -> Theorem:
    """Linearity for the sum of `build_combination(entries)`, whose coefficients are constant.

    The right side has coefficient * the sum of each term, and size(domain) for the sum of 1.
    """
    laws = []
    summands = []
    for index, (coefficient, term) in enumerate(entries):
        function = abstract_variable(variable, term)
        if term is ONE:
            laws.append(instantiate_axiom("sum_constant", S=domain, c=coefficient))
        elif coefficient is not ONE:
            laws.append(instantiate_axiom("sum_scale", S=domain, c=coefficient, f=function))
        if index:
            earlier = abstract_variable(variable, build_combination(entries[:index]))
            last = abstract_variable(variable, build_product(entries[index]))
            laws.append(instantiate_axiom("sum_combine", S=domain, f=earlier, g=last))
        total = build("size", domain) if term is ONE else build("sum", domain, function)
        summands.append((coefficient, total))
    left = build_fold("sum", domain, variable, build_combination(entries))
    if not entries:
        laws.append(instantiate_axiom("sum_constant", S=domain, c=build_combination(entries)))
    return solve_by("linear", build("==", left, build_combination(summands)), *laws)


def move_factor_into_sum(factor: Term, total: Term) -> Theorem:
    """factor * the sum of f == the sum of factor * f."""
    domain, function = total.arguments
    return reverse_equation(instantiate_axiom("sum_scale", S=domain, c=factor, f=function))
