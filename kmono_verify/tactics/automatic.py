"""The automatic tactic: what closes a goal once its reasons have been applied.

It introduces quantifiers and connectives, and then tries each form of the remaining goal (as it
is, with sums in normal form, with definitions unfolded): all of them cheaply, then with the full
arithmetic search.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from kmono_verify.logic import rules
from kmono_verify.logic.definitions import Definition
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import BOOL, REAL
from kmono_verify.logic.terms import FALSE, Term, apply_function, build, iterate_subterms
from kmono_verify.tactics.context import Context, Session
from kmono_verify.tactics.definedness import find_dependencies, find_totality_law
from kmono_verify.tactics.errors import TacticError
from kmono_verify.tactics.folds import FOLD_OPERATORS
from kmono_verify.tactics.induction import Tactic, find_lower_bound, prove_by_natural_induction
from kmono_verify.tactics.laws import find_extensionality_law, find_membership_law, lift_conditional
from kmono_verify.tactics.lemmas import (
    apply_lemma,
    apply_premises,
    convert_backward,
    get_left,
    get_result,
    get_right,
    join_optional,
    prove_reflexive,
    replace_argument,
    try_solving,
)
from kmono_verify.tactics.normalization import is_fold, normalize_folds
from kmono_verify.tactics.quantifiers import UNIVERSAL_OPERATORS
from kmono_verify.tactics.rewriting import Conversion, rewrite_fact
from kmono_verify.tactics.saturation import FactPool, is_numeric_atom, mentions_numbers
from kmono_verify.tactics.simplification import is_reducible, reduce_term, simplify_term
from kmono_verify.tactics.termwise import is_comparison_of_binders, prove_termwise

_MAX_SIDE_CONDITION_DEPTH = 5
_MAX_UNFOLDING_DEPTH = 5
_MAX_RESTART_COUNT = 2
_MAX_SEARCH_COUNT = 4  # of full arithmetic searches for one goal


def start_session() -> Session:
    return Session(prove_automatically, prove_side_condition)


def introduce_connectives(context: Context, goal: Term, tactic: Tactic) -> Theorem:
    """Split conjunctions, assume antecedents and fix universal variables, then apply `tactic`."""
    if theorem := context.find_proof(goal):
        return theorem
    if goal.operator == "and":
        parts = (introduce_connectives(context, each, tactic) for each in goal.arguments)
        return rules.conjoin(*parts)
    if goal.operator == "implies":
        premise, conclusion = goal.arguments
        inner = context.assume(premise)
        return rules.discharge(premise, introduce_connectives(inner, conclusion, tactic))
    if goal.operator == "if":
        test, then, otherwise = goal.arguments
        cases = build("implies", test, then), build("implies", build("not", test), otherwise)
        proofs = [introduce_connectives(context, each, tactic) for each in cases]
        text = "implies(implies(X, Y), implies(implies(not X, Z), Y if X else Z))"
        return apply_lemma(text, *proofs, X=test, Y=then, Z=otherwise)
    if goal.operator == "is_integer" and (equation := lift_conditional(goal)):
        return convert_backward(
            equation, introduce_connectives(context, get_right(equation), tactic)
        )
    if goal.operator in UNIVERSAL_OPERATORS:
        theorem = fix_variable(
            context, goal, "x", lambda inner, _, body: introduce_connectives(inner, body, tactic)
        )
    else:
        theorem = tactic(context, goal)
    context.session.proved.setdefault(goal, []).append(theorem)
    return theorem


def fix_variable(
    context: Context, goal: Term, name: str, tactic: Callable[[Context, Term, Term], Theorem]
) -> Theorem:
    """Prove a universal `goal` by `tactic(context, variable, body)`."""
    function, domain = goal.arguments[-1], goal.arguments[0] if goal.operator == "all" else None
    if domain is None:
        inner, variable = context.fix(name, function.sort.arguments[0], goal)
    else:
        inner, variable = context.fix_member(name, domain, goal)
    theorem = tactic(inner, variable, apply_function(function, variable))
    return context.session.generalize(variable, theorem, domain)


def prove_side_condition(context: Context, goal: Term) -> Theorem | None:
    """A cheap attempt. It unfolds no definition of a number, and makes no arithmetic search."""
    session = context.session
    if session.depth >= _MAX_SIDE_CONDITION_DEPTH:
        return context.find_proof(goal)
    session.depth += 1
    try:
        return introduce_connectives(context, goal, _close_side_condition)
    except TacticError:
        return None
    finally:
        session.depth -= 1


def _close_side_condition(context: Context, goal: Term) -> Theorem:
    key = ("failure", goal, context.all_facts)
    if context.session.cache.get(key, _MAX_SIDE_CONDITION_DEPTH + 1) > context.session.depth:
        if theorem := _solve_pool(FactPool(context, goal, is_wide=False)):
            return theorem
        context.session.cache[key] = context.session.depth
    raise TacticError(goal, "it does not follow from its reasons")


def _solve_pool(pool: FactPool) -> Theorem | None:
    """Solve with the pool's facts, adding the costlier kinds only as the cheaper ones fail."""

    def solve() -> Theorem | None:
        if theorem := try_solving("linear", pool.goal, pool.facts.values()):
            return theorem
        pool.resolve_conditions()
        return pool.session.arithmetic.prove_quickly(pool.goal, pool.get_numeric_facts())

    theorem = solve()
    for extend in (pool.add_fold_properties, pool.add_ranges):
        if theorem is None and extend():
            theorem = solve()
    return theorem


def prove_automatically(context: Context, goal: Term) -> Theorem:
    return introduce_connectives(context, goal, close_goal)


def prove_with_induction(context: Context, goal: Term) -> Theorem:
    """The automatic tactic, which may also use induction on an integer variable."""
    return introduce_connectives(context, goal, _close_with_induction)


def _close_with_induction(context: Context, goal: Term) -> Theorem:
    """Induction comes last, unless the goal has a recursive call of which no fact speaks."""

    def try_induction() -> Theorem | None:
        for variable in _find_induction_variables(context, goal):
            if (start := find_lower_bound(context, variable)) is not None:
                with suppress(TacticError):
                    tactics = (prove_automatically, prove_automatically)
                    return prove_by_natural_induction(context, goal, variable, start, tactics)
        return None

    calls = (each for each in _list_opaque_numbers(goal) if each.operator == "call")
    is_first = any(each.data.measure for each in calls) and not _are_atoms_constrained(
        _Form(context, goal)
    )
    if is_first and (theorem := context.prove_quickly(goal) or try_induction()):
        return theorem
    try:
        return close_goal(context, goal)
    except TacticError:
        if not is_first and (theorem := try_induction()):
            return theorem
        raise


def _find_induction_variables(context: Context, goal: Term) -> list[Term]:
    """The integer variables in the upper end of a sum, or in the measure of a recursive call."""
    measures = []
    for term in iterate_subterms(goal):
        if term.operator in FOLD_OPERATORS and term.arguments[0].operator == "interval":
            measures.append(term.arguments[0].arguments[1])
        elif isinstance(term.data, Definition) and term.data.measure is not None:
            measures.append(term.arguments[term.data.parameters.index(term.data.measure)])
    return [
        each
        for each in context.variables
        if any(each in measure.variables for measure in measures)
        and each not in context.induction_variables
        and context.find_proof(build("is_integer", each))
    ]


@dataclass(frozen=True)
class _Form:
    """A goal that `equation` shows to be equivalent to the original, and the facts for it."""

    context: Context
    goal: Term
    equation: Theorem | None = None
    rewritten: frozenset[Term] = frozenset()  # the facts that have a later form
    is_normalized: bool = False


def close_goal(context: Context, goal: Term) -> Theorem:
    """Prove a goal that has no connective or quantifier to introduce."""
    if goal.operator == "==" and goal.arguments[0] is goal.arguments[1]:
        return prove_reflexive(goal.arguments[0])
    if isinstance(goal.data, Definition) and goal.data in context.session.definitions:
        return _prove_call_defined(context, goal)
    scopes = [replace(context, background=()), context] if context.background else [context]
    for scope in scopes:
        if theorem := try_solving("equality", goal, scope.all_facts):
            return theorem
    if theorem := context.prove_quickly(goal):
        return theorem
    if theorem := _reduce_goal(context, goal):
        return theorem
    return _search_forms(scopes, goal)


def _search_forms(scopes: list[Context], goal: Term) -> Theorem:
    """Try each form cheaply. The full search runs at once on a form whose sums and calls the facts
    speak of, and on the others last. Raises the error of the goal itself."""
    errors: list[TacticError] = []
    searched: set[tuple[Term, ...]] = set()

    def search(pool: FactPool) -> Theorem | None:
        key = (pool.goal, *(each.conclusion for each in pool.get_numeric_facts()))
        if key not in searched and len(searched) < _MAX_SEARCH_COUNT:
            searched.add(key)
            try:
                return _search_pool(pool)
            except TacticError as error:
                errors.append(error)
        return None

    attempts: list[tuple[_Form, FactPool]] = []
    for forms in _generate_forms(scopes, goal):
        for form in forms:
            if form.goal is not goal and (theorem := _introduce_after_unfolding(form, goal)):
                return convert_backward(form.equation, theorem)
            pool = FactPool(form.context, form.goal, is_wide=True)
            if theorem := _solve_pool(pool):
                return convert_backward(form.equation, theorem)
            attempts.append((form, pool))
        for form, pool in attempts[len(attempts) - len(forms) :]:
            is_reduced = form.goal is forms[-1].goal
            theorem = search(pool) if is_reduced and _are_atoms_constrained(form) else None
            if theorem is None and form is forms[-1]:
                theorem = _compare_termwise(form, _close_side_condition)
            if theorem is not None:
                return convert_backward(form.equation, theorem)
    for form, pool in (attempts[-1], attempts[len(scopes) - 1]):
        if theorem := search(pool):
            return convert_backward(form.equation, theorem)
    for form in {form.goal: form for form, _ in attempts if not form.is_normalized}.values():
        if theorem := _compare_termwise(form, close_goal):
            return convert_backward(form.equation, theorem)
    own = [each for each in errors if each.goal is goal]
    raise own[-1] if own else TacticError(goal, "it does not follow from its reasons")


def _introduce_after_unfolding(form: _Form, original: Term) -> Theorem | None:
    """Start again on a goal in which unfolding has exposed connectives."""
    if form.goal.operator == "is_integer":
        return form.context.prove_quickly(form.goal)
    if is_numeric_atom(form.goal) or form.goal.operator == original.operator:
        return None
    if form.context.restart_count < _MAX_RESTART_COUNT:
        with suppress(TacticError):
            return replace(form.context, restart_count=form.context.restart_count + 1).prove(
                form.goal
            )
    return None


def _list_opaque_numbers(term: Term) -> list[Term]:
    """The outermost sums, products and calls of definitions in `term`, with repetitions."""
    is_opaque = is_fold(term) or isinstance(term.data, Definition)
    if is_opaque or term.operator in ("lambda", "size"):
        return [term] if is_opaque and term.sort is REAL else []
    return [atom for each in term.arguments for atom in _list_opaque_numbers(each)]


def _are_atoms_constrained(form: _Form) -> bool:
    """Whether the goal is about numbers, and each of its sums and calls occurs twice in it or the
    facts."""
    if form.goal is not FALSE and not mentions_numbers(form.goal):
        return False
    formulas = [form.goal, *(each.conclusion for each in form.context.all_facts)]
    counts = Counter(atom for each in formulas for atom in _list_opaque_numbers(each))
    return all(counts[atom] > 1 for atom in _list_opaque_numbers(form.goal))


def _search_pool(pool: FactPool) -> Theorem:
    arithmetic, facts = pool.session.arithmetic, pool.get_numeric_facts()
    theorem = arithmetic.prove(pool.goal, facts)
    assumed = frozenset().union(*(each.symbols for each in pool.context.all_facts))
    if not theorem.symbols <= assumed:  # a declared range is listed only if the proof needs it
        with suppress(TacticError):
            return arithmetic.prove(pool.goal, [each for each in facts if each.symbols <= assumed])
    return theorem


def _compare_termwise(form: _Form, close: Tactic) -> Theorem | None:
    if not form.is_normalized and is_comparison_of_binders(form.goal):
        with suppress(TacticError):
            return prove_termwise(
                form.context,
                form.goal,
                lambda inner, _, goal: introduce_connectives(inner, goal, close),
            )
    return None


def _generate_forms(scopes: list[Context], goal: Term) -> Iterator[list[_Form]]:
    """Groups of forms, of which all are tried cheaply before any is searched."""
    form = _Form(scopes[-1], goal)
    forms = [_Form(scope, goal) for scope in scopes]
    if is_reducible(form.context, goal) and (reduced := _rewrite_form(form, reduce_term, "reduce")):
        forms = [*forms, form := reduced]
    yield forms
    for depth in range(_MAX_UNFOLDING_DEPTH + 1):
        selected = _select_definitions(form) if depth else frozenset()
        if depth and not selected:
            return
        simplify = partial(simplify_term, should_unfold=selected.__contains__)
        if rewritten := _rewrite_form(form, simplify, selected):
            yield [form := rewritten]
        if normalized := _rewrite_form(form, normalize_folds, "normalize"):
            yield [replace(normalized, is_normalized=True)]


def _select_definitions(form: _Form) -> frozenset[Definition]:
    """The definitions to unfold next: those of the facts that are built on the goal's, or else the
    goal's outermost, or else those of the facts."""
    context = form.context

    def find(*formulas: Term) -> set[Definition]:
        return {
            each.data
            for each in iterate_subterms(*formulas)
            if isinstance(each.data, Definition)
            and each.data not in context.session.definitions
            and each.data.body.operator not in ("function_space", "power_set")
        }

    own = find(form.goal)
    given = find(*(e.conclusion for e in context.all_facts if e.conclusion not in form.rewritten))
    if not own:
        return frozenset(each for each in given if each.body.sort is not BOOL)
    built_on = {each for each in given - own if own & find_dependencies(each)}
    inner = frozenset().union(*map(find_dependencies, own))
    return frozenset({each for each in built_on if each.body.sort is not BOOL} or own - inner)


def _rewrite_form(form: _Form, convert: Conversion, key: Hashable) -> _Form | None:
    """Rewrite the goal and the facts about numbers. The facts also stay as they were."""
    context, session = form.context, form.context.session
    equation = convert(context, form.goal)
    pool = FactPool(context, form.goal, is_wide=False)
    if equation is not None:
        pool.add_fold_properties()
        pool.resolve_conditions()
    known = {each.conclusion for each in context.all_facts}
    results = {}
    for formula, fact in pool.facts.items():
        if formula not in form.rewritten and (formula in known or is_numeric_atom(formula)):
            rewrite = partial(rewrite_fact, context, fact, convert)
            result = session.memoize(("rewritten", key, fact, context.hypotheses), rewrite)
            if result.conclusion not in known and result is not fact:
                results[formula] = result
    if equation is None and not results:
        return None
    return _Form(
        context.add_facts(results.values()),
        get_result(equation, form.goal),
        join_optional(form.equation, equation),
        form.rewritten.union(results),
    )


def _prove_call_defined(context: Context, goal: Term) -> Theorem:
    if law := find_totality_law(context.session, goal):
        return apply_premises(law, context.prove(get_left(law)))
    if goal.data.measure is not None and (theorem := context.prove_quickly(goal)):
        return theorem
    active = context.session.memoize("unfolded predicates", list[Definition])
    if active.count(goal.data) > _MAX_UNFOLDING_DEPTH or (
        goal.data in active and goal.variables and goal.data.measure is not None
    ):
        raise TacticError(goal, "the recursion is not shown to be defined")
    active.append(goal.data)
    try:
        equation = rules.unfold(goal)
        return convert_backward(equation, context.prove(get_right(equation)))
    finally:
        active.pop()


def _reduce_goal(context: Context, goal: Term) -> Theorem | None:
    """Replace a goal that is not about numbers by what it means. Its error is then the goal's."""
    equation = None
    if goal.operator == "member":
        equation = find_membership_law(goal)
        if isinstance(goal.arguments[1].data, Definition) and not goal.arguments[1].data.measure:
            equation = replace_argument(goal, 1, rules.unfold(goal.arguments[1]))
    elif isinstance(goal.data, Definition) and goal.data.measure is None:
        equation = rules.unfold(goal)
    elif goal.operator == "==" and goal.arguments[0].sort is BOOL:
        left, right = goal.arguments
        both = [context.prove(build("implies", *pair)) for pair in ((left, right), (right, left))]
        text = "implies(implies(X, Y), implies(implies(Y, X), X == Y))"
        return apply_lemma(text, *both, X=left, Y=right)
    elif goal.operator == "==" and goal.arguments[0].sort is not REAL:
        if all(each.operator in ("variable", "choose", "lookup") for each in goal.arguments):
            return None
        with suppress(TacticError):
            law = find_extensionality_law(goal)
            return law and apply_premises(law, context.prove(get_left(law)))
    return equation and convert_backward(equation, context.prove(get_right(equation)))
