"""Instances of cited claims, of axioms and of universal facts."""

from collections.abc import Callable, Sequence

from kmono_verify.logic import rules
from kmono_verify.logic.definitions import Definition
from kmono_verify.logic.parsing import VARIABLES
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import (
    Sort,
    build_sort,
    find_sort_variables,
    match_sort,
    substitute_sort,
)
from kmono_verify.logic.terms import Term, build_variable, iterate_subterms
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.definedness import register_definitions
from kmono_verify.tactics.errors import TacticError, describe_failure
from kmono_verify.tactics.lemmas import apply_premises, convert_forward, get_left, split_conjunction
from kmono_verify.tactics.matching import SCHEMATIC_PREFIX
from kmono_verify.tactics.quantifiers import UNIVERSAL_OPERATORS, specialize_universal
from kmono_verify.tactics.reasons import AxiomInstance, Citation


def prove_citation(context: Context, citation: Citation) -> Theorem:
    theorem = rules.cite(citation.name, citation.formula)
    register_definitions(context.session, citation.formula)
    parameters = []
    for index in range(len(citation.arguments)):
        sort = theorem.conclusion.arguments[0].sort.arguments[0]
        parameters.append(build_variable(f"parameter {index}", sort))
        theorem = rules.specialize(theorem, parameters[-1])
    theorem = _instantiate_partially(theorem, parameters, citation.arguments, citation.name)
    if None in citation.arguments:
        return theorem
    premises = get_left(theorem).arguments
    proofs = []
    for index, premise in enumerate(premises):
        has_name = len(citation.premise_names) == len(premises)
        name = citation.premise_names[index] if has_name else f"a premise of {citation.name}"
        with describe_failure(name if citation.name in name else f"{name} of {citation.name}"):
            proofs.append(context.prove(premise))
    return apply_premises(theorem, rules.conjoin(*proofs))


def prove_axiom_instance(context: Context, instance: AxiomInstance) -> Theorem:
    theorem = rules.get_axiom(instance.name)
    variables = [each for each in VARIABLES.values() if each in theorem.conclusion.variables]
    if unknown := sorted(instance.values.keys() - {each.data for each in variables}):
        reason = f"the axiom {instance.name} has no variable {unknown[0]}"
        raise TacticError(theorem.conclusion, reason)
    values = [instance.values.get(each.data) for each in variables]
    theorem = _instantiate_partially(theorem, variables, values, instance.name)
    with describe_failure(f"the condition of the axiom {instance.name}"):
        return detach_premises(context, theorem)


def detach_premises(context: Context, theorem: Theorem) -> Theorem:
    """Prove each antecedent of `theorem`, and return its consequent."""
    while theorem.conclusion.operator == "implies":
        theorem = apply_premises(theorem, context.prove(get_left(theorem)))
    return theorem


def _instantiate_partially(
    theorem: Theorem, variables: Sequence[Term], values: Sequence[Term | None], name: str
) -> Theorem:
    """Quantify the variables that have no value. Matching determines the sorts that remain."""
    sorts: dict[Sort, Sort] = {}
    for index, (variable, value) in enumerate(zip(variables, values, strict=True)):
        if value is not None and not match_sort(variable.sort, value.sort, sorts):
            reason = (
                f"argument {index + 1} of {name} has the sort {value.sort}, not {variable.sort}"
            )
            raise TacticError(theorem.conclusion, reason)
    replacements, remaining = [], []
    for index, (variable, value) in enumerate(zip(variables, values, strict=True)):
        if value is None:
            for each in find_sort_variables(variable.sort):
                sorts.setdefault(each, build_sort("variable", name=SCHEMATIC_PREFIX + each.name))
            remaining.append(build_variable(f"open {index}", substitute_sort(variable.sort, sorts)))
        replacements.append(remaining[-1] if value is None else value)
    theorem = rules.instantiate(theorem, tuple(variables), tuple(replacements))
    for variable in reversed(remaining):
        theorem = rules.generalize(variable, theorem)
    return theorem


def select_quantified_part(context: Context, theorem: Theorem, operators: Sequence[str]) -> Theorem:
    """The first part of `theorem` that is one of these quantifiers, past premises and conjuncts."""
    for part in split_conjunction(theorem):
        if part.conclusion.operator in operators:
            return part
    for part in split_conjunction(theorem):
        if part.conclusion.operator == "implies" and any(
            each.operator in operators for each in iterate_subterms(part.conclusion.arguments[1])
        ):
            return select_quantified_part(context, detach_premises(context, part), operators)
    for part in split_conjunction(theorem):
        if equation := unfold_predicate(part.conclusion):
            return select_quantified_part(context, convert_forward(equation, part), operators)
    raise TacticError(theorem.conclusion, f"the fact has no quantifier `{operators[0]}`")


def unfold_predicate(formula: Term) -> Theorem | None:
    is_predicate = isinstance(formula.data, Definition) and formula.data.measure is None
    return rules.unfold(formula) if is_predicate else None


def specialize_fact(
    context: Context, theorem: Theorem, get_values: Sequence[Callable[[Sort], Term]]
) -> Theorem:
    for get_value in get_values:
        theorem = select_quantified_part(context, theorem, UNIVERSAL_OPERATORS)
        value = get_value(theorem.conclusion.arguments[-1].sort.arguments[0])
        theorem = specialize_universal(theorem, value)
    with describe_failure("a premise of the universal fact"):
        return detach_premises(context, theorem)
