"""A normal form for nested sums and products.

Each sum becomes a combination of sums of monomials over unfiltered sets. Constant factors stand
outside, conditions are indicator factors, and nested sums are ordered by their sets. Two terms
that differ only by those laws are then equal polynomials in the same atoms.
"""

from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, abstract_variable, apply_function, build, build_number
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.folds import (
    FOLD_OPERATORS,
    build_combination,
    build_fold,
    convert_size_to_sum,
    distribute_sum,
    move_factor_into_sum,
)
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.lemmas import (
    ONE,
    ZERO,
    apply_lemma,
    get_left,
    get_result,
    get_right,
    join_equations,
    join_optional,
    replace_argument,
    solve_by,
)
from kmono_verify.tactics.polynomials import (
    Monomial,
    Polynomial,
    build_polynomial,
    build_product,
    expand_polynomial,
    get_order_key,
    is_ring_operation,
)
from kmono_verify.tactics.rewriting import build_subterm_test, lift_equation, rewrite_arguments
from kmono_verify.tactics.simplification import find_projection_law

# An opened bound variable is named by its depth, so that atoms are ordered alike wherever it is.
_INDEX_PREFIX = "%"


def normalize_folds(context: Context, term: Term) -> Theorem | None:
    """Rewrite each sum and product in `term` to its normal form."""
    has_fold = context.session.memoize("folds", lambda: build_subterm_test(is_fold))
    if not has_fold(term) and not _find_depth(term):
        return None
    if is_fold(term):
        return _normalize_with_cache(context, term)
    if is_ring_operation(term):
        return rewrite_arguments(context, term, normalize_folds)
    equation = rewrite_arguments(context, term, _normalize_argument, _name_index(term))
    result = get_result(equation, term)
    law = _find_indicator_law(result) if _find_depth(result) else None
    if law is None and result.operator in ("first", "second"):
        law = find_projection_law(result)
    return join_optional(equation, law and _continue_normalizing(context, law))


def is_fold(term: Term) -> bool:
    is_count = term.operator == "size" and term.arguments[0].operator == "filter"
    return is_count or term.operator in FOLD_OPERATORS


def _find_depth(term: Term) -> int:
    names = (each.data for each in term.variables if each.data.startswith(_INDEX_PREFIX))
    return max((int(name[1:3]) for name in names), default=0)


def _name_index(term: Term) -> str:
    return f"{_INDEX_PREFIX}{_find_depth(term) + 1:02}"


def _open_fold(context: Context, fold: Term) -> tuple[Context, Term, Term]:
    depth = sum(each.data.startswith(_INDEX_PREFIX) for each in context.variables)
    name = f"{_INDEX_PREFIX}{max(depth, _find_depth(fold)) + 1:02}"
    inner, index = context.fix_member(name, fold.arguments[0], fold)
    return inner, index, apply_function(fold.arguments[1], index)


def _continue_normalizing(context: Context, equation: Theorem) -> Theorem:
    return join_equations(equation, normalize_folds(context, get_right(equation)))


def _normalize_with_cache(context: Context, fold: Term) -> Theorem | None:
    cache, key = context.session.cache, ("normal form", fold)
    if key not in cache or (cache[key] is not None and not context.is_in_scope(cache[key])):
        equation = _normalize_fold(context, fold)
        cache[key] = None if get_result(equation, fold) is fold else equation
    return cache[key]  # type: ignore[no-any-return]


def _normalize_argument(context: Context, term: Term) -> Theorem | None:
    """The normal form of `term`, as a sorted polynomial if it is a number under a binder."""
    equation = normalize_folds(context, term)
    if term.sort is not REAL or (equation is None and not _find_depth(term)):
        return equation
    result = get_result(equation, term)
    polynomial, laws = _merge_indicators(expand_polynomial(result))
    return join_optional(equation, _prove_identity(result, build_polynomial(polynomial), *laws))


def _prove_identity(left: Term, right: Term, *laws: Theorem) -> Theorem | None:
    return None if left is right else solve_by("linear", build("==", left, right), *laws)


def _get_condition(term: Term) -> Term | None:
    """The condition of which `term` is the indicator."""
    is_indicator = term.operator == "if" and term.arguments[1:] == (ONE, ZERO)
    return term.arguments[0] if is_indicator else None


def _find_indicator_law(term: Term) -> Theorem | None:
    if term.operator != "if" or term.sort is not REAL:
        return None
    test, then, otherwise = term.arguments
    if _get_condition(term) is None:
        text = "(a if X else b) == (1 if X else 0) * (a - b) + b"
        return apply_lemma(text, X=test, a=then, b=otherwise)
    match test.operator, test.arguments:
        case "not", (negated,):
            return apply_lemma("(1 if not X else 0) == 1 - (1 if X else 0)", X=negated)
        case "!=", (left, right):
            return apply_lemma("(1 if x != y else 0) == 1 - (1 if x == y else 0)", x=left, y=right)
        case "and", (left, right):
            text = "(1 if X and Y else 0) == (1 if X else 0) * (1 if Y else 0)"
            return apply_lemma(text, X=left, Y=right)
        case "==", (left, right) if get_order_key(right) < get_order_key(left):
            return apply_lemma("(1 if x == y else 0) == (1 if y == x else 0)", x=left, y=right)
    return None


def _merge_indicators(polynomial: Polynomial) -> tuple[Polynomial, list[Theorem]]:
    """Remove repeated indicators from each monomial. The theorems justify that."""
    merged: Polynomial = {}
    laws = []
    for monomial, coefficient in polynomial.items():
        factors = list(monomial)
        for factor in monomial:
            if (condition := _get_condition(factor)) and factors.count(factor) > 1:
                factors.remove(factor)
                others = _remove_factor(tuple(factors), factor)
                text = "(1 if X else 0) * (1 if X else 0) * a == (1 if X else 0) * a"
                laws.append(apply_lemma(text, X=condition, a=others))
        merged[tuple(factors)] = merged.get(tuple(factors), 0) + coefficient
    return {monomial: value for monomial, value in merged.items() if value}, laws


def _remove_factor(monomial: Monomial, factor: Term) -> Term:
    position = monomial.index(factor)
    return build_product(monomial[:position] + monomial[position + 1 :])


def _normalize_fold(context: Context, fold: Term, *, may_commute: bool = True) -> Theorem | None:
    domain = fold.arguments[0]
    if fold.operator == "size":
        return _continue_normalizing(context, convert_size_to_sum(domain))
    if law := find_domain_law(fold):
        return _continue_normalizing(context, law)
    inner, index, body = _open_fold(context, fold)
    if fold.operator == "product":
        return _normalize_product(context, fold)
    pointwise = _normalize_argument(inner, body)
    result = get_result(pointwise, body)
    entries = _separate_constants(expand_polynomial(result), index)
    pointwise = join_optional(pointwise, _prove_identity(result, build_combination(entries)))
    equation = pointwise and lift_equation(context, fold, index, pointwise)
    if len(entries) != 1 or entries[0][0] is not ONE or entries[0][1] is ONE:
        equation = join_optional(equation, distribute_sum(domain, index, entries))
    totals = [build_fold("sum", domain, index, term) for _, term in entries]

    def convert(outer: Context, node: Term) -> Theorem | None:
        if node in totals:
            return _normalize_monomial_sum(outer, node, may_commute=may_commute)
        return rewrite_arguments(outer, node, convert) if is_ring_operation(node) else None

    return join_optional(equation, convert(context, get_result(equation, fold)))


def find_domain_law(fold: Term) -> Theorem | None:
    """The equation that replaces a filtered set, or a set of pairs, by its components."""
    domain, function = fold.arguments
    match domain.operator, domain.arguments:
        case "filter", (base, predicate):
            return instantiate_axiom(f"{fold.operator}_filter", S=base, P=predicate, f=function)
        case "cartesian_product", (rows, columns):
            name = f"{fold.operator}_cartesian_product"
            return instantiate_axiom(name, S=rows, U=columns, G=function)
    return None


def _separate_constants(polynomial: Polynomial, index: Term) -> list[tuple[Term, Term]]:
    """Each product of the atoms that mention `index`, with its coefficient."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in polynomial.items():
        dependent = tuple(each for each in monomial if index in each.variables)
        constant = tuple(each for each in monomial if index not in each.variables)
        groups.setdefault(dependent, {})[constant] = coefficient
    return [(build_polynomial(group), build_product(key)) for key, group in groups.items()]


def _normalize_monomial_sum(context: Context, total: Term, *, may_commute: bool) -> Theorem | None:
    """Collapse a sum with an indicator of one member, or move an inner sum outward."""
    domain = total.arguments[0]
    _, index, body = _open_fold(context, total)
    (monomial,) = expand_polynomial(body)
    for factor in monomial:
        condition = _get_condition(factor)
        if condition and condition.operator == "==" and index in condition.arguments:
            member = condition.arguments[condition.arguments[0] is index]
            if index not in member.variables:
                rest = _remove_factor(monomial, factor)
                return _collapse_sum(context, total, index, (factor, member, rest))
    movable = [
        each
        for each in monomial
        if each.operator == "sum" and index not in each.arguments[0].variables
    ]
    if not movable:
        return None
    chosen = min(movable, key=lambda each: get_order_key(each.arguments[0]))
    is_same_domain = chosen.arguments[0] is domain
    if get_order_key(chosen.arguments[0]) >= get_order_key(domain) and not (
        is_same_domain and may_commute
    ):
        return None
    swapped = _swap_sums(context, total, index, (_remove_factor(monomial, chosen), chosen))
    equation = join_equations(
        swapped, _normalize_fold(context, get_right(swapped), may_commute=not is_same_domain)
    )
    is_worse = is_same_domain and _rank(get_right(equation)) >= _rank(total)
    return None if is_worse else equation


def _rank(term: Term) -> tuple[object, ...]:
    return get_order_key(build_polynomial(expand_polynomial(term)))


def _collapse_sum(
    context: Context, total: Term, index: Term, parts: tuple[Term, Term, Term]
) -> Theorem:
    indicator, member, rest = parts
    domain, body = total.arguments[0], apply_function(total.arguments[1], index)
    test = "x == y" if indicator.arguments[0].arguments[0] is index else "y == x"
    text = f"(1 if {test} else 0) * a == (a if x == y else 0)"
    selection = apply_lemma(text, x=index, y=member, a=rest)
    pointwise = join_optional(_prove_identity(body, get_left(selection)), selection)
    law = instantiate_axiom("sum_single", S=domain, y=member, f=abstract_variable(index, rest))
    condition, value, _ = get_right(law).arguments
    if is_member := context.prove_quickly(condition):
        text = "implies(X, (a if X else 0) == a)"
        law = join_equations(law, apply_lemma(text, is_member, X=condition, a=value))
    equation = join_optional(pointwise and lift_equation(context, total, index, pointwise), law)
    return equation and _continue_normalizing(context, equation)  # type: ignore[return-value]


def _swap_sums(context: Context, total: Term, index: Term, parts: tuple[Term, Term]) -> Theorem:
    """From the sum over `index` of factor * an inner sum to the opposite nesting."""
    factor, inner_sum = parts
    body = apply_function(total.arguments[1], index)
    moved = move_factor_into_sum(factor, inner_sum)
    pointwise = join_optional(_prove_identity(body, get_left(moved)), moved)
    inner_domain, summand = get_right(moved).arguments
    function = abstract_variable(index, summand)
    law = instantiate_axiom("sum_swap", S=total.arguments[0], U=inner_domain, F=function)
    lifted = pointwise and lift_equation(context, total, index, pointwise)
    return join_equations(lifted, law) if lifted else law


def _normalize_product(context: Context, product: Term) -> Theorem | None:
    """Split a product of monomials into one product for each atom, and a power of the constant."""
    inner, index, body = _open_fold(context, product)
    domain = product.arguments[0]
    if index not in body.variables:
        return instantiate_axiom("product_constant", S=domain, c=body)
    pointwise = _normalize_argument(inner, body)
    result = get_result(pointwise, body)
    polynomial = expand_polynomial(result)
    if len(polynomial) == 1:
        ((monomial, coefficient),) = polynomial.items()
        constants = [build_number(coefficient), *(e for e in monomial if index not in e.variables)]
        factors = [build_product(constants), *(e for e in monomial if index in e.variables)]
        pointwise = join_optional(pointwise, _prove_identity(result, build_product(factors)))
    equation = pointwise and lift_equation(context, product, index, pointwise)
    if len(polynomial) != 1:
        return equation
    return join_optional(equation, _split_product(domain, index, get_result(pointwise, body)))


def _split_product(domain: Term, index: Term, body: Term) -> Theorem | None:
    if index not in body.variables:
        return instantiate_axiom("product_constant", S=domain, c=body)
    if body.operator != "multiply":
        return None
    left, right = (abstract_variable(index, each) for each in body.arguments)
    law = instantiate_axiom("product_combine", S=domain, f=left, g=right)
    rest = _split_product(domain, index, body.arguments[0])
    return join_equations(law, rest and replace_argument(get_right(law), 0, rest))
