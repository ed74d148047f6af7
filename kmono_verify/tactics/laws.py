"""The instances of axioms that the presence of a term calls for."""

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import (
    Term,
    abstract_variable,
    apply_function,
    build,
    build_fresh_variable,
    iterate_subterms,
    replace_arguments,
)
from kmono_verify.tactics.context import Context, Session
from kmono_verify.tactics.folds import (
    FOLD_OPERATORS,
    build_fold,
    convert_size_to_sum,
)
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.lemmas import (
    ONE,
    ZERO,
    apply_lemma,
    apply_premises,
    get_left,
    get_right,
    instantiate_lemma,
    join_equations,
    parse_lemma,
    solve_by,
)
from kmono_verify.tactics.quantifiers import QUANTIFIERS
from kmono_verify.tactics.rewriting import prove_condition
from kmono_verify.tactics.simplification import find_projection_law, reduce_term


def find_membership_law(formula: Term) -> Theorem | None:
    """The equation that says what it is to be a member of a constructed set."""
    member, domain = formula.arguments
    match domain.operator, domain.arguments:
        case "insert", _:
            return _list_alternatives(member, domain)
        case "union", (left, right):
            return instantiate_axiom("member_union", x=member, S=left, T=right)
        case "filter", (base, predicate):
            return instantiate_axiom("member_filter", x=member, S=base, P=predicate)
        case "image", (base, function):
            return instantiate_axiom("member_image", u=member, S=base, h=function)
        case "interval", (low, high):
            return instantiate_axiom("member_interval", k=member, a=low, b=high)
        case "power_set", (base,):
            return instantiate_axiom("member_power_set", T=member, S=base)
        case "cartesian_product", (rows, columns):
            return instantiate_axiom("member_cartesian_product", z=member, S=rows, U=columns)
        case "function_space", (keys, values):
            return instantiate_axiom("member_function_space", s=member, S=keys, U=values)
    return None


def _list_alternatives(member: Term, domain: Term) -> Theorem:
    """Membership in a listed set, as one disjunction."""
    laws, options, rest = [], [], domain
    while rest.operator == "insert":
        first, rest = rest.arguments
        laws.append(instantiate_axiom("member_insert", x=member, y=first, S=rest))
        options.append(build("==", member, first))
    if rest.operator == "empty":
        laws.append(instantiate_axiom("member_empty", x=member))
    else:
        options.append(build("member", member, rest))
    meaning = build("or", *options) if options[1:] else options[0]
    return solve_by("equality", build("==", build("member", member, domain), meaning), *laws)


def find_extensionality_law(equation: Term) -> Theorem | None:
    """The implication from equal members, entries or components to `equation`."""
    left, right = equation.arguments
    match left.sort.kind:
        case "set":
            return instantiate_axiom("set_extensionality", S=left, T=right)
        case "map":
            return instantiate_axiom("map_extensionality", s=left, t=right)
        case "pair":
            parts = (build("==", build(each, left), build(each, right)) for each in _PROJECTIONS)
            laws = (instantiate_axiom("pair_extensionality", z=each) for each in (left, right))
            return solve_by("equality", build("implies", build("and", *parts), equation), *laws)
    return None


_PROJECTIONS = ("first", "second")


def find_term_laws(session: Session, term: Term) -> list[Theorem]:
    """The laws that hold of `term` in every context."""
    match term.operator, term.arguments:
        case "member", (member, Term("empty")):
            return [instantiate_axiom("member_empty", x=member)]
        case "size", (domain,):
            return [instantiate_axiom("size_natural", S=domain), *_find_size_laws(session, domain)]
        case "choose", (domain,):
            return [instantiate_axiom("choose_member", S=domain)]
        case "maximum" | "minimum", (domain, function):
            member = build_fresh_variable("y", domain.sort.arguments[0], term)
            bound = instantiate_axiom(f"{term.operator}_bound", S=domain, f=function, y=member)
            attained = instantiate_axiom(f"{term.operator}_attained", S=domain, f=function)
            return [attained, rules.generalize(member, bound)]
        case "sum" | "product", (Term("insert", (member, others)), function):
            return [instantiate_axiom(f"{term.operator}_insert", x=member, S=others, f=function)]
        case "sum" | "product", (Term("empty"), function):
            return [instantiate_axiom(f"{term.operator}_empty", f=function)]
    law = find_projection_law(term)
    return [] if law is None else [law]


def _find_size_laws(session: Session, domain: Term) -> list[Theorem]:
    match domain.operator, domain.arguments:
        case "empty", _:
            return [instantiate_axiom("size_zero", S=domain)]
        case "insert", (member, others):
            return [instantiate_axiom("size_insert", x=member, S=others)]
        case "interval", (low, high):
            return [instantiate_axiom("size_interval", a=low, b=high)]
        case "power_set", (base,):
            law = instantiate_axiom("size_power_set", S=base)
            return [law, _prove_power_positive(law)]
        case "cartesian_product", (rows, columns):
            law = instantiate_axiom("size_cartesian_product", S=rows, U=columns)
            sizes = dict(zip("cab", (get_left(law), *get_right(law).arguments), strict=True))
            return [
                law,
                apply_lemma("implies(c == a * b, implies(a > 0 and b > 0, c > 0))", law, **sizes),
            ]
        case "function_space", (keys, values):
            law = instantiate_axiom("size_function_space", S=keys, U=values)
            law = join_equations(law, reduce_term(Context(session), get_right(law)))
            return [law, _prove_power_positive(law)]
        case "filter", (base, _):
            count = convert_count_to_sum(domain)
            bound = _bound_count(Context(session), get_right(count))
            goal = build("<=", build("size", domain), build("size", base))
            return [solve_by("linear", goal, count, bound)]
    return []


def _prove_power_positive(equation: Theorem) -> Theorem:
    """From size == a^p to a > 0 → size > 0."""
    size, power = equation.conclusion.arguments
    law = instantiate_axiom("log_power", a=power.arguments[0], p=power.arguments[1])
    values = {"a": size, "b": power, "X": get_left(law), "Y": get_right(law).arguments[1]}
    text = "implies(a == b, implies(implies(X, b > 0 and Y), implies(X, a > 0)))"
    return apply_lemma(text, equation, law, **values)


def lift_conditional(formula: Term) -> Theorem | None:
    """P(a if c else b) == (P(a) if c else P(b)), for the first conditional number in `formula`."""
    conditionals = (each for each in iterate_subterms(formula) if each.operator == "if")
    conditional = next(
        (each for each in conditionals if each.sort is REAL and not each.loose), None
    )
    if conditional is None:
        return None
    hole = build_fresh_variable("x", REAL, formula)

    def replace(term: Term) -> Term:
        if term is conditional or not term.arguments:
            return hole if term is conditional else term
        return replace_arguments(term, map(replace, term.arguments))

    predicate = abstract_variable(hole, replace(formula))
    test, *branches = conditional.arguments
    laws = [instantiate_axiom("congruence", x=conditional, y=e, h=predicate) for e in branches]
    lifted = build("if", test, *(apply_function(predicate, each) for each in branches))
    return solve_by("equality", build("==", formula, lifted), *laws)


def convert_count_to_sum(filtered: Term) -> Theorem:
    """The size of a filtered set is the sum of its indicator."""
    size = convert_size_to_sum(filtered)
    (base, predicate), function = filtered.arguments, get_right(size).arguments[1]
    return join_equations(size, instantiate_axiom("sum_filter", S=base, P=predicate, f=function))


def bound_subset_size(session: Session, membership: Term) -> Theorem:
    """T ∈ power_set(S) → size(T) <= size(S), for `membership` of that form."""

    def prove_lemma() -> Theorem:
        premise = parse_lemma("T in power_set(S)")
        equation = parse_lemma("filter(S, lambda x: x in T) == T")
        context = Context(session).assume(premise)
        law = instantiate_axiom(
            "set_extensionality", S=equation.arguments[0], T=equation.arguments[1]
        )
        is_equal = apply_premises(law, context.prove(get_left(law)))
        bounds = _find_size_laws(session, equation.arguments[0])
        bound = solve_by("linear", parse_lemma("size(T) <= size(S)"), is_equal, *bounds)
        return session.eliminate_witnesses(rules.discharge(premise, bound))

    subset, subsets = membership.arguments
    lemma = session.memoize("subset size", prove_lemma)
    return instantiate_lemma(lemma, T=subset, S=subsets.arguments[0])


def find_emptiness_laws(domain: Term) -> list[Theorem]:
    """The laws that connect a size of 0 with having no member."""
    laws = [instantiate_axiom(name, S=domain) for name in ("size_zero", "choose_member")]
    if domain.operator == "filter":
        member = build_fresh_variable("x", domain.sort.arguments[0], domain)
        meaning = instantiate_axiom(
            "member_filter", x=member, S=domain.arguments[0], P=domain.arguments[1]
        )
        size = instantiate_axiom("size_member", x=member, S=domain)
        is_member, holds = get_right(meaning).arguments
        law = build("implies", is_member, build("implies", holds, get_right(size)))
        laws.append(rules.generalize(member, solve_by("equality", law, meaning, size)))
    return laws


def _bound_count(context: Context, total: Term) -> Theorem | None:
    """A sum of numbers that are at most 1 is at most the size of its set."""
    domain, function = total.arguments
    size = convert_size_to_sum(domain)
    law = instantiate_axiom("sum_monotone", S=domain, f=function, g=get_right(size).arguments[1])
    bound = prove_condition(context, law)
    return bound and solve_by("linear", build("<=", total, get_left(size)), bound, size)


def find_fold_properties(context: Context, fold: Term, *, needs_integer: bool) -> list[Theorem]:
    """The sign and integrality of a sum or product, as far as its terms show them quickly."""
    relevant = (
        formula
        for formula in (each.conclusion for each in context.all_facts)
        if formula.variables <= fold.variables or formula.operator in (*QUANTIFIERS, "call")
    )
    cache, key = context.session.cache, ("properties", fold, needs_integer, frozenset(relevant))
    if key not in cache or not all(map(context.is_in_scope, cache[key])):
        cache[key] = []  # so that its own side conditions do not ask for it
        cache[key] = _prove_fold_properties(context, fold, needs_integer=needs_integer)
    return cache[key]  # type: ignore[no-any-return]


def _prove_fold_properties(context: Context, fold: Term, *, needs_integer: bool) -> list[Theorem]:
    domain, function = fold.arguments
    index = build_fresh_variable("x", domain.sort.arguments[0], fold)
    body = apply_function(function, index)
    values = {"S": domain, "f": function}
    facts = []
    if needs_integer or _is_plainly_integer(body, index if domain.operator == "interval" else None):
        law = instantiate_axiom(f"{fold.operator}_integer", **values)
        facts.append(prove_condition(context, law))
    if fold.operator == "product":
        sign = prove_condition(context, instantiate_axiom("product_positive", **values))
        law = instantiate_axiom("product_monotone", g=function, **values)
        facts.append(sign or prove_condition(context, law))
    else:
        zero = build_fold("sum", domain, index, ZERO).arguments[1]
        law = instantiate_axiom("sum_monotone", S=domain, f=zero, g=function)
        if sign := prove_condition(context, law):
            constant = instantiate_axiom("sum_constant", S=domain, c=ZERO)
            facts.append(solve_by("linear", build(">=", fold, ZERO), sign, constant))
            facts.append(_prove_positive_sum(context, fold, index))
        if body.operator == "if" and body.arguments[1:] == (ONE, ZERO):
            facts.append(_bound_count(context, fold))
    return [each for each in facts if each is not None]


def _prove_positive_sum(context: Context, total: Term, index: Term) -> Theorem | None:
    """The set is not empty → `total` > 0, if each of its terms is positive."""
    domain, function = total.arguments
    body = apply_function(function, index)
    if body.operator == "if" and ZERO in body.arguments:
        return None
    if not context.prove_quickly(build_fold("all", domain, index, build(">", body, ZERO))):
        return None
    return bound_sum_by_chosen_term(context, total, ">")


def bound_sum_by_chosen_term(context: Context, total: Term, operator: str) -> Theorem | None:
    """The set is not empty → `total` > 0, from the sign of the term at its chosen member."""
    domain, function = total.arguments
    chosen = instantiate_axiom("choose_member", S=domain)
    law = instantiate_axiom("sum_member", S=domain, f=function, y=build("choose", domain))
    is_member = get_right(chosen)
    signs = context.prove_quickly(get_left(law).arguments[0])
    is_positive = build(operator, get_right(law).arguments[0], ZERO)
    sign = signs and context.prove_quickly(build("implies", is_member, is_positive))
    goal = build("implies", get_left(chosen), build(operator, total, ZERO))
    return sign and solve_by("linear", goal, chosen, law, signs, sign)


def _is_plainly_integer(term: Term, index: Term | None) -> bool:
    """Whether the form of `term` suggests an integer. `index` is an integer variable."""
    if term.operator == "number":
        return bool(term.data.denominator == 1)
    if term.operator in (
        "add",
        "subtract",
        "multiply",
        "negate",
        "abs",
        "min",
        "max",
        "power",
        "if",
    ):
        operands = term.arguments[term.operator == "if" :]
        return all(_is_plainly_integer(each, index) for each in operands)
    if term.operator in FOLD_OPERATORS:
        return _is_plainly_integer(term.arguments[1].arguments[0], index)
    return term is index or term.operator in ("size", "floor", "ceil", "factorial", "binomial")
