"""Compares two linear combinations of sums over one set, or two products, term by term."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from kmono_verify.logic import rules
from kmono_verify.logic.definitions import Definition
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import (
    BINDER_SIGNATURES,
    Term,
    abstract_variable,
    apply_function,
    build,
    build_number,
    iterate_subterms,
)
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.errors import TacticError, describe_failure
from kmono_verify.tactics.folds import build_combination, convert_size_to_sum, distribute_sum
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.laws import bound_sum_by_chosen_term, convert_count_to_sum
from kmono_verify.tactics.lemmas import (
    ONE,
    ZERO,
    apply_lemma,
    apply_premises,
    convert_backward,
    get_left,
    get_right,
    replace_argument,
    solve_by,
)
from kmono_verify.tactics.normalization import find_domain_law
from kmono_verify.tactics.polynomials import build_product, is_ring_operation
from kmono_verify.tactics.rewriting import Conversion, lift_equation, rewrite_arguments

# Takes the context with the member fixed, the member, and the goal for that member.
type MemberTactic = Callable[[Context, Term, Term], Theorem]

_RELATIONS = ("==", "<=", ">=", "<", ">")
_MINUS_ONE = build_number(-1)
_MAX_PREPARATION_COUNT = 8


class _Summand(NamedTuple):
    factors: tuple[Term, ...]
    total: Term | None  # the sum that the factors multiply


def _split_summands(term: Term) -> list[_Summand]:
    def scale(side: Term, factor: Term) -> list[_Summand]:
        return [_Summand((*each.factors, factor), each.total) for each in _split_summands(side)]

    if term.operator == "sum":
        return [_Summand((), term)]
    if not _find_sums(term):
        return [] if term is ZERO else [_Summand((term,), None)]
    first, last = term.arguments[0], term.arguments[-1]
    match term.operator:
        case "add":
            return _split_summands(first) + _split_summands(last)
        case "subtract":
            return _split_summands(first) + scale(last, _MINUS_ONE)
        case "negate":
            return scale(last, _MINUS_ONE)
        case "multiply":
            return scale(last, first) if _find_sums(last) else scale(first, last)
        case "divide":
            return scale(first, build("divide", ONE, last))
    return _split_summands(last)


def _find_sums(term: Term) -> list[Term]:
    """The sums in which `term` is linear."""
    match term.operator:
        case "sum":
            return [term]
        case "add" | "subtract" | "negate":
            return [total for each in term.arguments for total in _find_sums(each)]
        case "multiply":
            return _find_sums(term.arguments[1]) or _find_sums(term.arguments[0])
        case "divide":
            return _find_sums(term.arguments[0])
    return _find_sums(term.arguments[1]) if term.operator == "require" else []


def is_comparison_of_binders(goal: Term) -> bool:
    """Whether `goal` has the form that `prove_termwise` takes, with no preparation."""
    if goal.operator not in _RELATIONS:
        return False
    left, right = goal.arguments
    is_same_binder = left.operator == right.operator and left.operator in BINDER_SIGNATURES
    return is_same_binder or bool(_find_sums(left) or _find_sums(right))


def prove_termwise(context: Context, goal: Term, tactic: MemberTactic, name: str = "x") -> Theorem:
    if goal.operator not in _RELATIONS:
        raise TacticError(goal, "termwise needs a comparison")
    equations: list[Theorem] = []
    for _ in range(_MAX_PREPARATION_COUNT):
        if (equation := _prepare_goal(context, goal)) is None:
            break
        equations.append(equation)
        goal = get_right(equation)
    left, right = goal.arguments
    sums = _find_sums(left) + _find_sums(right)
    if sums and all(each.arguments[0] is sums[0].arguments[0] for each in sums):
        theorem = _compare_sums(context, goal, tactic, name)
    elif not sums and is_comparison_of_binders(goal) and left.arguments[0] is right.arguments[0]:
        theorem = _compare_binders(context, goal, tactic, name)
    else:
        raise TacticError(goal, "termwise needs sums, or products, over one set")
    for equation in reversed(equations):
        theorem = convert_backward(equation, theorem)
    return theorem


def _prepare_goal(context: Context, goal: Term) -> Theorem | None:
    """One step towards sides whose sums are visible and range over the same set."""
    left, right = goal.arguments
    binders = _find_sums(left) + _find_sums(right)
    if not binders and is_comparison_of_binders(goal):
        binders = [left, right]
    domains = list(dict.fromkeys(each.arguments[0] for each in binders))

    divisors = [each.arguments[1] for each in iterate_subterms(goal) if each.operator == "divide"]

    def expose(_: Context, atom: Term) -> Theorem | None:
        if atom.operator == "size" and atom.arguments[0] in domains and atom not in divisors:
            return convert_size_to_sum(atom.arguments[0]) if binders[0].operator == "sum" else None
        if atom.operator == "size" and atom.arguments[0].operator == "filter":
            is_target = atom.arguments[0] not in domains
            return convert_count_to_sum(atom.arguments[0]) if is_target else None
        is_call = isinstance(atom.data, Definition) and atom.data.measure is None
        if is_call and (not binders or _unfolds_to_sum(atom, domains)):
            return rules.unfold(atom)
        return None

    def align(inner: Context, atom: Term) -> Theorem | None:
        if atom not in binders:
            return None
        domain = atom.arguments[0]
        if domain.operator == "filter" and atom.operator in ("sum", "product"):
            return find_domain_law(atom)
        if domain is domains[0] or domain.sort is not domains[0].sort:
            return None
        equation = inner.prove_quickly(build("==", domain, domains[0]))
        return equation and replace_argument(atom, 0, equation)

    def unfold_domain(_: Context, atom: Term) -> Theorem | None:
        is_call = atom in binders and isinstance(atom.arguments[0].data, Definition)
        return replace_argument(atom, 0, rules.unfold(atom.arguments[0])) if is_call else None

    for rule in (expose, align, unfold_domain) if domains[1:] else (expose,):
        if equation := _rewrite_linear_atoms(context, goal, rule):
            return equation
    return None


def _unfolds_to_sum(call: Term, domains: list[Term]) -> bool:
    """Whether the definition is a sum over one of `domains`."""
    body = get_right(rules.unfold(call))
    if isinstance(body.data, Definition) and body.data.measure is None:
        return _unfolds_to_sum(body, domains)
    return any(each.arguments[0] in domains for each in _find_sums(body))


def _rewrite_linear_atoms(context: Context, goal: Term, rule: Conversion) -> Theorem | None:
    def convert(inner: Context, term: Term) -> Theorem | None:
        if term.operator == "divide" or (term.operator == "multiply" and _find_sums(term)):
            index = int(term.operator == "multiply" and bool(_find_sums(term.arguments[1])))
            equation = convert(inner, term.arguments[index])
            return equation and replace_argument(term, index, equation)
        if term.sort is REAL and is_ring_operation(term) and term.operator != "power":
            return rewrite_arguments(inner, term, convert)
        return rule(inner, term)

    return rewrite_arguments(context, goal, convert)


def _compare_binders(context: Context, goal: Term, tactic: MemberTactic, name: str) -> Theorem:
    left, right = goal.arguments
    domain = left.arguments[0]
    inner, member = context.fix_member(name, domain, goal)
    bodies = [apply_function(side.arguments[1], member) for side in (left, right)]
    pointwise = tactic(inner, member, build(goal.operator, *bodies))
    if goal.operator == "==" and (equation := lift_equation(context, left, member, pointwise)):
        return equation
    facts = [context.session.generalize(member, pointwise, domain)]
    if left.operator == "product":
        smaller, larger = (left, right) if goal.operator in ("<", "<=") else (right, left)
        law = instantiate_axiom(
            "product_monotone", S=domain, f=smaller.arguments[1], g=larger.arguments[1]
        )
        with describe_failure("the sign of the factors"):
            facts = [apply_premises(law, context.add_facts(facts).prove(get_left(law)))]
    return context.add_facts(facts).prove(goal)


def _compare_sums(context: Context, goal: Term, tactic: MemberTactic, name: str) -> Theorem:
    """Each side is a common factor times one sum, whose terms are compared."""
    sides = [_split_summands(each) for each in goal.arguments]
    shared = Counter(sides[0]) & Counter(sides[1])
    if any(each.total for side in sides for each in Counter(side) - shared):
        sides = [list((Counter(side) - shared).elements()) for side in sides]
    domain = next(each.total for side in sides for each in side if each.total).arguments[0]
    inner, member = context.fix_member(name, domain, goal)
    constants = [each for side in sides for each in side if each.total is None]
    common, sign = _find_common_factors(context, goal, [*sides[0], *sides[1]], domain)
    laws: list[Theorem] = []
    weight, scale = ONE, ONE
    if constants:
        mass = common[0].arguments[1] if common else build("size", domain)
        weight = _find_weight(mass, domain, member) or ONE
        scale = ONE if common else build("divide", ONE, mass)
        inverse = instantiate_axiom("inverse", a=mass)
        with describe_failure("that the set is not empty"):
            inverse = apply_premises(inverse, context.prove(get_left(inverse)))
        for each in constants:  # constant * (mass * (1 / mass)) == constant * 1
            product = build("multiply", build_product(each.factors), get_left(inverse))
            laws.append(replace_argument(product, 1, inverse))

    def build_entry(summand: _Summand) -> tuple[Term, Term]:
        if summand.total is None:
            return build_product([*summand.factors, scale]), weight
        factors = (Counter(summand.factors) - Counter(common)).elements()
        return build_product(factors), apply_function(summand.total.arguments[1], member)

    entries = [list(map(build_entry, side)) for side in sides]
    totals = [distribute_sum(domain, member, each) for each in entries]
    pointwise = tactic(inner, member, build(goal.operator, *map(build_combination, entries)))
    compared = _sum_pointwise(context, member, pointwise, domain)
    compared = solve_by("linear", build(goal.operator, *map(get_right, totals)), compared, *totals)
    for side in sides:
        for each in side:  # the sum of 1 is written as a size
            if each.total is not None and apply_function(each.total.arguments[1], member) is ONE:
                law = instantiate_axiom("sum_constant", S=domain, c=ONE)
                laws.append(_scale_relation(law, build_product(each.factors), None))
    scaled = _scale_relation(compared, build_product(common), sign)
    return solve_by("linear", goal, scaled, *laws)


def _find_weight(mass: Term, domain: Term, member: Term) -> Term | None:
    """The function whose sum over `domain` is `mass`, at `member`."""
    while mass.operator == "require":
        mass = mass.arguments[1]
    if mass.operator not in ("size", "sum") or mass.arguments[0] is not domain:
        return None
    return ONE if mass.operator == "size" else apply_function(mass.arguments[1], member)


def _find_common_factors(
    context: Context, goal: Term, summands: list[_Summand], domain: Term
) -> tuple[list[Term], Theorem | None]:
    """The factors of every sum that can be cancelled, and the sign that permits it."""
    counts = [Counter(each.factors) for each in summands if each.total is not None]
    common = [each for each in counts[0] if all(each in count for count in counts)]
    member = build("choose", domain)
    masses = [
        each
        for each in common
        if each.operator == "divide"
        and each.arguments[0] is ONE
        and _find_weight(each.arguments[1], domain, member)
    ][:1]
    has_constant = any(each.total is None for each in summands)
    operator = ">" if goal.operator in ("<", ">") else ">="
    for factors in [masses] if has_constant else [common, masses]:
        if not factors or goal.operator == "==":
            return factors, None
        if factors is masses:
            with describe_failure("that the set is not empty"):
                positive = context.prove(build(">", masses[0].arguments[1], ZERO))
            inverse = instantiate_axiom("inverse", a=masses[0].arguments[1])
            text = f"implies(a > 0, implies(implies(a != 0, a * b == 1), b {operator} 0))"
            return masses, apply_lemma(text, positive, inverse, a=get_left(positive), b=masses[0])
        if factors != masses and (
            sign := context.prove_quickly(build(operator, build_product(factors), ZERO))
        ):
            return factors, sign
    return [], None


def _scale_relation(relation: Theorem, factor: Term, sign: Theorem | None) -> Theorem:
    if factor is ONE:
        return relation
    operator = relation.conclusion.operator
    values = {"a": get_left(relation), "b": get_right(relation), "c": factor}
    text = f"implies(a {operator} b, c * a {operator} c * b)"
    if sign is None:
        return apply_lemma(text, relation, **values)
    return apply_lemma(f"implies(c {sign.conclusion.operator} 0, {text})", sign, relation, **values)


def _sum_pointwise(context: Context, member: Term, pointwise: Theorem, domain: Term) -> Theorem:
    """From a relation between terms to one between their sums."""
    operator, sides = pointwise.conclusion.operator, pointwise.conclusion.arguments
    smaller, larger = sides[::-1] if operator in (">", ">=") else sides
    functions = {"f": abstract_variable(member, smaller), "g": abstract_variable(member, larger)}
    if operator in ("<", ">"):
        entries = [(ONE, larger), (_MINUS_ONE, smaller)]
        linearity = distribute_sum(domain, member, entries)
        positive = solve_by("linear", build(">", build_combination(entries), ZERO), pointwise)
        inner = context.add_facts([context.session.generalize(member, positive, domain)])
        law = bound_sum_by_chosen_term(inner, get_left(linearity), ">")
        with describe_failure("that the set is not empty"):
            is_inhabited = context.prove(build(">", build("size", domain), ZERO))
        goal = build("<", *(build("sum", domain, each) for each in functions.values()))
        ones = instantiate_axiom("sum_constant", S=domain, c=ONE)
        return solve_by("linear", goal, law, is_inhabited, linearity, ones)
    if operator == ">=":
        pointwise = apply_lemma("implies(a >= b, b <= a)", pointwise, a=larger, b=smaller)
    law = instantiate_axiom(
        "sum_congruence" if operator == "==" else "sum_monotone", S=domain, **functions
    )
    return apply_premises(law, context.session.generalize(member, pointwise, domain))
