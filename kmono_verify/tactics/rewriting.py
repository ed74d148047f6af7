"""Rewrites subterms, under binders too. A result is an equation, or None for no change."""

from collections.abc import Callable

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import (
    BINDER_SIGNATURES,
    Term,
    abstract_variable,
    apply_function,
    build,
)
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.lemmas import (
    ZERO,
    apply_lemma,
    apply_premises,
    convert_forward,
    get_left,
    get_result,
    get_right,
    instantiate_lemma,
    join_optional,
    replace_argument,
)
from kmono_verify.tactics.quantifiers import prove_quantifier_congruence

type Conversion = Callable[[Context, Term], Theorem | None]

# The names of the two functions in each binder's congruence axiom; "fg" for the others.
_FUNCTION_NAMES = {
    **dict.fromkeys(("all", "any", "filter"), "PQ"),
    **dict.fromkeys(("image", "tabulate"), "hi"),
}
# For an argument that is read only under a condition on the first argument: the term with x in
# that position, and the condition.
_GUARDED_ARGUMENTS = {
    ("if", 1): ("({} if X else r)", "X"),
    ("if", 2): ("(r if X else {})", "not X"),
    ("implies", 1): ("implies(X, {})", "X"),
}


def rewrite_arguments(
    context: Context, term: Term, convert: Conversion, variable_name: str = "x"
) -> Theorem | None:
    """Apply `convert` to each argument of `term`, or to the body of its lambda."""
    equation = None
    for index, argument in enumerate(term.arguments):
        current = get_result(equation, term)
        if argument.operator == "lambda":
            step = _rewrite_body(context, current, convert, variable_name)
        elif (term.operator, index) in _GUARDED_ARGUMENTS:
            step = _rewrite_guarded_argument(context, current, index, convert)
        else:
            inner = convert(context, argument)
            step = inner and replace_argument(current, index, inner)
        equation = join_optional(equation, step)
        if get_result(equation, term).operator != term.operator:  # a beta reduction
            break
    return equation


def _rewrite_guarded_argument(
    context: Context, term: Term, index: int, convert: Conversion
) -> Theorem | None:
    form, guard_text = _GUARDED_ARGUMENTS[term.operator, index]
    test = term.arguments[0]
    guard = test if guard_text == "X" else build("not", test)
    if (inner := convert(context.assume(guard), term.arguments[index])) is None:
        return None
    if guard not in inner.hypotheses:
        return replace_argument(term, index, inner)
    left, right = "xy" if term.operator == "if" else "YZ"
    values = {"X": test, left: get_left(inner), right: get_right(inner)}
    if term.operator == "if":
        values["r"] = term.arguments[3 - index]
    equation = f"{form.format(left)} == {form.format(right)}"
    text = f"implies(implies({guard_text}, {left} == {right}), {equation})"
    return apply_lemma(text, rules.discharge(guard, inner), **values)


def _rewrite_body(context: Context, term: Term, convert: Conversion, name: str) -> Theorem | None:
    function = term.arguments[-1]
    if term.operator in BINDER_SIGNATURES:
        inner, variable = context.fix_member(name, term.arguments[0], term)
    elif term.operator in ("forall", "exists"):
        inner, variable = context.fix(name, function.sort.arguments[0], term)
    else:
        return None  # the logic has no extensionality for functions
    equation = convert(inner, apply_function(function, variable))
    return equation and lift_equation(context, term, variable, equation)


def lift_equation(
    context: Context, binder: Term, variable: Term, equation: Theorem
) -> Theorem | None:
    """From an equation for the body of `binder` at `variable` to one for `binder`.

    It is None only for a maximum or minimum over a set that may be empty.
    """
    left, right = (abstract_variable(variable, side) for side in equation.conclusion.arguments)
    if binder.operator not in BINDER_SIGNATURES:
        lemma = instantiate_lemma(prove_quantifier_congruence(binder.operator), P=left, Q=right)
        return apply_premises(lemma, context.session.generalize(variable, equation))
    domain = binder.arguments[0]
    premise = context.session.generalize(variable, equation, domain)
    if binder.operator in ("maximum", "minimum"):
        if not (is_inhabited := context.prove_quickly(build(">", build("size", domain), ZERO))):
            return None
        premise = rules.conjoin(is_inhabited, premise)
    functions = dict(zip(_FUNCTION_NAMES.get(binder.operator, "fg"), (left, right), strict=True))
    axiom = instantiate_axiom(f"{binder.operator}_congruence", S=domain, **functions)
    return apply_premises(axiom, premise)


def rewrite_top_down(context: Context, term: Term, rule: Conversion) -> Theorem | None:
    """Apply `rule` once to each outermost subterm that it changes."""

    def convert(inner: Context, node: Term) -> Theorem | None:
        return rule(inner, node) or rewrite_arguments(inner, node, convert)

    return convert(context, term)


def rewrite_fact(context: Context, fact: Theorem, convert: Conversion) -> Theorem:
    return convert_forward(convert(context, fact.conclusion), fact)


def build_subterm_test(predicate: Callable[[Term], bool]) -> Callable[[Term], bool]:
    """A memoized test of whether a term has a subterm that satisfies `predicate`."""
    results: dict[Term, bool] = {}

    def has_subterm(term: Term) -> bool:
        if term not in results:
            results[term] = predicate(term) or any(map(has_subterm, term.arguments))
        return results[term]

    return has_subterm


def prove_condition(context: Context, implication: Theorem) -> Theorem | None:
    """The consequent of `implication`, if its antecedent is a quick side condition."""
    premise = context.prove_quickly(get_left(implication))
    return premise and apply_premises(implication, premise)
