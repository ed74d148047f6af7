"""Unfolds definitions, reduces projections and lookups, and writes out short sums and products."""

from collections.abc import Callable

from kmono_verify.logic import rules
from kmono_verify.logic.definitions import Definition
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build, replace_arguments
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.folds import (
    FOLD_OPERATORS,
    convert_size_to_sum,
    prove_empty_interval_law,
    split_last_term,
)
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.lemmas import (
    ONE,
    apply_lemma,
    get_result,
    get_right,
    join_equations,
    join_optional,
    solve_by,
)
from kmono_verify.tactics.polynomials import (
    build_polynomial,
    expand_polynomial,
    find_constant_difference,
)
from kmono_verify.tactics.rewriting import build_subterm_test, prove_condition, rewrite_arguments

_MAX_WRITTEN_TERM_COUNT = 16
_MAX_LITERAL_MEASURE = 24  # a recursive call at a number up to this is unfolded completely
_REDUCIBLE_OPERATORS = ("first", "second", "domain", "lookup", "require", "size", *FOLD_OPERATORS)


def find_projection_law(term: Term) -> Theorem | None:
    """The equation for a projection of a pair or a table. A lookup's has a condition."""
    match term.operator, term.arguments:
        case "first" | "second", (Term("pair", (left, right)),):
            both = instantiate_axiom("pair_projections", x=left, u=right)
            return rules.select_conjunct(both, both.conclusion.arguments[term.operator == "second"])
        case "domain", (Term("tabulate", (domain, function)),):
            return instantiate_axiom("domain_tabulate", S=domain, h=function)
        case "lookup", (Term("tabulate", (domain, function)), key):
            return instantiate_axiom("lookup_tabulate", S=domain, h=function, x=key)
        case "require", (condition, value):
            return apply_lemma("require(X, x) == x", X=condition, x=value)
    return None


def simplify_term(
    context: Context, term: Term, should_unfold: Callable[[Definition], bool]
) -> Theorem | None:
    """Unfold the selected calls in `term` once, and reduce what that exposes."""

    def is_selected(node: Term) -> bool:
        return isinstance(node.data, Definition) and should_unfold(node.data)

    has_selected_call = build_subterm_test(is_selected)

    def convert(inner: Context, node: Term) -> Theorem | None:
        if not has_selected_call(node):
            return reduce_term(inner, node)
        equation = rewrite_arguments(inner, node, convert)
        result = get_result(equation, node)
        step = _unfold_call(inner, result) if is_selected(node) else _reduce_root(inner, result)
        return join_optional(equation, step)

    return convert(context, term)


def reduce_term(context: Context, term: Term) -> Theorem | None:
    """Simplify `term` without unfolding anything."""
    if not is_reducible(context, term):
        return None
    if term.operator == "if" and (branch := _select_branch(context, term)):
        return join_equations(branch, reduce_term(context, get_right(branch)))
    equation = rewrite_arguments(context, term, reduce_term)
    return join_optional(equation, _reduce_root(context, get_result(equation, term)))


def is_reducible(context: Context, term: Term) -> bool:
    return context.session.memoize("reducible", lambda: build_subterm_test(_is_redex))(term)


def _is_redex(term: Term) -> bool:
    if term.operator in _REDUCIBLE_OPERATORS:
        first = term.arguments[0]
        if first.operator == "interval":
            return _count_members(first) is not None
        return term.operator == "require" or first.operator in (
            ("pair", "tabulate", "insert", "empty")
        )
    return term.operator == "undefined" or (term.operator == "if" and _is_literal_test(term))


def _is_literal_test(conditional: Term) -> bool:
    return not conditional.arguments[0].variables and not conditional.arguments[0].loose


def _count_members(interval: Term) -> int | None:
    low, high = interval.arguments
    difference = find_constant_difference(high, low)
    is_short = difference is not None and difference < _MAX_WRITTEN_TERM_COUNT
    return max(int(difference // 1) + 1, 0) if difference is not None and is_short else None


def _unfold_call(context: Context, call: Term) -> Theorem:
    equation = rules.unfold(call)
    return join_equations(equation, reduce_term(context, get_right(equation)))


def _select_branch(context: Context, term: Term) -> Theorem | None:
    """Decide a test that has no variable, or that guards a recursive call."""
    test, then, otherwise = term.arguments
    has_cutoff = build_subterm_test(lambda node: node.operator == "undefined")
    if not (_is_literal_test(term) or has_cutoff(then) or has_cutoff(otherwise)):
        return None
    values = {"X": test, "x": then, "y": otherwise}
    if holds := context.prove_quickly(test):
        equation = apply_lemma("implies(X, (x if X else y) == x)", holds, **values)
        is_cutoff = otherwise.operator == "undefined" and isinstance(then.data, Definition)
        return join_equations(equation, _tidy_call(context, then) if is_cutoff else None)
    fails = context.prove_quickly(build("not", test))
    return fails and apply_lemma("implies(not X, (x if X else y) == y)", fails, **values)


def _tidy_call(context: Context, call: Term) -> Theorem | None:
    """Turn the recursive call f(n + 1 - 1) into f(n), and evaluate one at a small number."""
    if call.data.measure is None or call.data.measure.sort is not REAL:
        return None
    arguments = list(call.arguments)
    index = call.data.parameters.index(call.data.measure)
    measure = arguments[index] = build_polynomial(expand_polynomial(arguments[index]))
    result = replace_arguments(call, arguments)
    equation = None if result is call else solve_by("linear", build("==", call, result))
    is_small = measure.operator == "number" and measure.data <= _MAX_LITERAL_MEASURE
    return join_optional(equation, _unfold_call(context, result) if is_small else None)


def _reduce_root(context: Context, term: Term) -> Theorem | None:
    if term.operator == "size" and _is_redex(term):
        return _count_literal_set(context, term.arguments[0])
    law = _find_fold_law(term) if term.operator in FOLD_OPERATORS else find_projection_law(term)
    if law is not None and law.conclusion.operator == "implies":
        law = prove_condition(context, law)
    return law and join_equations(law, reduce_term(context, get_right(law)))


def _count_literal_set(context: Context, domain: Term) -> Theorem | None:
    as_sum = convert_size_to_sum(domain)
    if (written := _reduce_root(context, get_right(as_sum))) is None:
        return None
    count = build_polynomial(expand_polynomial(get_right(written)))
    if count.operator != "number":
        return None
    return solve_by("linear", build("==", build("size", domain), count), as_sum, written)


def _find_fold_law(fold: Term) -> Theorem | None:
    domain, function = fold.arguments
    match domain.operator, domain.arguments:
        case "empty", _:
            return instantiate_axiom(f"{fold.operator}_empty", f=function)
        case "insert", (member, others):
            return instantiate_axiom(f"{fold.operator}_insert", x=member, S=others, f=function)
        case "interval", (_, high) if (member_count := _count_members(domain)) is not None:
            if member_count == 0:
                return prove_empty_interval_law(fold)
            previous = build_polynomial(expand_polynomial(build("subtract", high, ONE)))
            return split_last_term(fold, previous)
    return None
