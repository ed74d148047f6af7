"""What is known of a call: when it is defined, and the result type that it then has."""

from functools import cache

from kmono_verify.logic import rules, solvers
from kmono_verify.logic.definedness import derive_definedness_predicate
from kmono_verify.logic.definitions import Definition
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import (
    TRUE,
    Term,
    abstract_variable,
    apply_function,
    build,
    build_call,
    iterate_subterms,
    substitute,
)
from kmono_verify.tactics.context import Context, Session
from kmono_verify.tactics.errors import TacticError
from kmono_verify.tactics.induction import prove_strong_induction
from kmono_verify.tactics.lemmas import (
    apply_premises,
    convert_backward,
    convert_forward,
    get_left,
    get_right,
    instantiate_lemma,
    solve_by,
)

_totality_laws: dict[Definition, Theorem | None] = {}


def register_definitions(session: Session, term: Term) -> None:
    """Record which definition each definedness predicate that `term` can lead to belongs to."""
    for definition in _find_called_definitions(term):
        predicate = derive_definedness_predicate(definition)
        if predicate not in session.definitions and definition not in session.definitions:
            session.definitions[predicate] = definition
            for part in (definition.body, definition.precondition, definition.postcondition):
                register_definitions(session, part)


@cache
def _find_called_definitions(term: Term) -> list[Definition]:
    return [each.data for each in iterate_subterms(term) if isinstance(each.data, Definition)]


@cache
def find_dependencies(definition: Definition) -> frozenset[Definition]:
    """The other definitions that the body of `definition` calls, however indirectly."""
    called = _find_called_definitions(definition.body)
    return frozenset(called).union(*map(find_dependencies, called))


def find_result_type_law(session: Session, call: Term) -> Theorem | None:
    """`call` is defined → it satisfies the postcondition of its definition."""
    definition = call.data
    if definition in session.definitions:
        return None
    arguments = dict(zip(definition.parameters, call.arguments, strict=True))
    promise = apply_function(substitute(definition.postcondition, arguments), call)
    if all(each.operator == "and" for each in iterate_subterms(promise)):
        return None
    register_definitions(session, call)
    is_defined = build_call(derive_definedness_predicate(definition), *call.arguments)
    unfolded = convert_forward(rules.unfold(is_defined), rules.assume(is_defined))
    return rules.discharge(is_defined, solve_by("equality", promise, unfolded))


def find_totality_law(session: Session, is_defined: Term) -> Theorem | None:
    """The precondition → `is_defined`, if its definition is defined wherever that holds."""
    definition, key = session.definitions[is_defined.data], ("totality", is_defined.data)
    if key not in session.cache:
        if definition not in _totality_laws:
            _totality_laws[definition] = None  # so that its own proof does not ask for it
            try:
                _totality_laws[definition] = _prove_in_new_session(session, definition)
            except BaseException:
                del _totality_laws[definition]
                raise
        solvers.reset_solver()  # so that later steps do not depend on whether it was cached
        session.cache[key] = _totality_laws[definition]
    law: Theorem | None = session.cache[key]
    return law and rules.instantiate(law, definition.parameters, is_defined.arguments)


def _prove_in_new_session(outer: Session, definition: Definition) -> Theorem | None:
    """The law then depends on the definition alone, so that every proof can share it."""
    solvers.reset_solver()
    session = Session(outer.prove, outer.prove_quickly)
    register_definitions(session, build_call(definition, *definition.parameters))
    try:
        return _prove_totality(session, definition)
    except TacticError:
        return None


def _prove_totality(session: Session, definition: Definition) -> Theorem:
    predicate = derive_definedness_predicate(definition)
    context, variables = Context(session), []
    for parameter in definition.parameters:
        context, variable = context.fix(parameter.data, parameter.sort)
        variables.append(variable)
    general = build(
        "implies", definition.precondition, build_call(predicate, *definition.parameters)
    )
    renaming = rules.instantiate(rules.assume(general), definition.parameters, tuple(variables))
    precondition, is_defined = renaming.conclusion.arguments

    def prove_case(outer: Context) -> Theorem:
        unfolded = rules.unfold(is_defined)
        inner = outer if precondition is TRUE else outer.assume(precondition)
        if definition.body.sort.kind == "map":  # its result type speaks of its domain
            inner = inner.add_facts([rules.unfold(build_call(definition, *variables))])
        theorem = convert_backward(unfolded, inner.prove(get_right(unfolded)))
        return rules.discharge(precondition, theorem)

    if predicate.measure is None:
        theorem = prove_case(context)
    else:
        measure = variables[definition.parameters.index(predicate.measure)]
        others = [each for each in variables if each is not measure]
        motive = renaming.conclusion
        for variable in reversed(others):
            motive = build("forall", abstract_variable(variable, motive))
        principle = instantiate_lemma(
            prove_strong_induction(), N=abstract_variable(measure, motive), n=measure
        )
        hypothesis = apply_function(get_left(principle).arguments[0], measure).arguments[0]
        theorem = prove_case(context.assume(hypothesis))
        for variable in reversed(others):
            theorem = session.generalize(variable, theorem)
        step = session.generalize(measure, rules.discharge(hypothesis, theorem))
        theorem = apply_premises(principle, step)
        for variable in others:
            theorem = rules.specialize(theorem, variable)
    theorem = session.eliminate_witnesses(theorem)
    return rules.instantiate(theorem, tuple(variables), definition.parameters)
