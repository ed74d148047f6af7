"""Universal facts as schemas, and the matching of their patterns against terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from kmono_verify.logic import rules
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import Sort
from kmono_verify.logic.terms import (
    BINDER_SIGNATURES,
    Term,
    abstract_variable,
    apply_function,
    build_variable,
    iterate_subterms,
)
from kmono_verify.tactics.lemmas import ONE, ZERO, apply_premises, get_left
from kmono_verify.tactics.quantifiers import UNIVERSAL_OPERATORS, specialize_universal

# The name of a variable or of a sort variable that matching may replace starts with this.
SCHEMATIC_PREFIX = "?"
type TermIndex = dict[tuple[str, object], list[Term]]  # by operator and data
type Bindings = dict[Term | Sort, Term | Sort]

_INTERPRETED_OPERATORS = frozenset(
    {"and", "or", "not", "implies", "if", "require", "==", "!=", "<", "<=", ">", ">="}
    | {"add", "subtract", "negate", "multiply", "divide", "is_integer", "variable", "lambda"}
)
_SPECIFIC_OPERATORS = frozenset({"call", "apply", "lookup", "member", *BINDER_SIGNATURES})
_MAX_MATCH_COUNT = 256


@dataclass(frozen=True, eq=False)
class Schema:
    """`theorem` is c1 → c2 → ... → `conclusion`, for all values of `variables`."""

    variables: tuple[Term, ...]
    conditions: tuple[Term, ...]
    conclusion: Term
    theorem: Theorem

    @cached_property
    def triggers(self) -> list[Term]:
        """The patterns whose instances call for an instance of the schema, most specific first.

        A pattern such as size(S) matches too much, so it counts only where there is no other.
        """
        memberships = [each for each in self.conditions if self.is_bound_of_variable(each)]
        patterns = [
            term
            for term in iterate_subterms(self.conclusion, *self.conditions)
            if not term.loose
            and term.operator not in _INTERPRETED_OPERATORS
            and term not in memberships
            and not term.variables.isdisjoint(self.variables)
        ]
        specific = [each for each in patterns if each.operator in _SPECIFIC_OPERATORS]
        covered = {variable for each in specific for variable in each.variables}
        general = [each for each in patterns if each.variables & {*self.variables} - covered]
        return sorted([*specific, *general], key=lambda e: -len(e.variables & {*self.variables}))

    def is_bound_of_variable(self, condition: Term) -> bool:
        return condition.operator == "member" and condition.arguments[0] in self.variables

    def get_values(self, bindings: Bindings) -> tuple[Term, ...]:
        """The values of the variables that `bindings` has, in order."""
        values = (bindings.get(variable) for variable in self.variables)
        return tuple(value for value in values if isinstance(value, Term))

    def instantiate(self, values: tuple[Term, ...]) -> Theorem:
        return rules.instantiate(self.theorem, self.variables, values) if values else self.theorem


def build_schematic_variable(index: int, sort: Sort) -> Term:
    return build_variable(f"{SCHEMATIC_PREFIX}{index}", sort)


def build_schemas(
    theorem: Theorem,
    variables: tuple[Term, ...] = (),
    conditions: tuple[Term, ...] = (),
    *,
    splits_conjunctions: bool = False,
) -> Iterator[Schema]:
    """Open the universal quantifiers of `theorem`, under implications and conjunctions."""
    formula = theorem.conclusion
    parts: list[Theorem] = []
    if formula.operator in UNIVERSAL_OPERATORS:
        variable = build_schematic_variable(len(variables), formula.arguments[-1].sort.arguments[0])
        variables, parts = (*variables, variable), [specialize_universal(theorem, variable)]
    elif formula.operator == "implies":
        conditions = (*conditions, get_left(theorem))
        parts = [apply_premises(theorem, rules.assume(conditions[-1]))]
    elif formula.operator == "and" and (splits_conjunctions or _has_universal(formula)):
        parts = [rules.select_conjunct(theorem, each) for each in formula.arguments]
    else:
        for condition in reversed(conditions):
            theorem = rules.discharge(condition, theorem)
        yield Schema(variables, conditions, formula, theorem)
    for part in parts:
        yield from build_schemas(
            part, variables, conditions, splits_conjunctions=splits_conjunctions
        )


def _has_universal(formula: Term) -> bool:
    if formula.operator in ("and", "implies"):
        return any(map(_has_universal, formula.arguments))
    return formula.operator in UNIVERSAL_OPERATORS


def find_instance_values(
    schema: Schema, index: TermIndex, *, may_guess: bool
) -> Iterator[tuple[Term, ...]]:
    """The values at which triggers match terms of `index`. A variable that they leave open takes
    each candidate, provided that another one matched or `may_guess`."""

    def extend(bindings: Bindings, triggers: list[Term]) -> Iterator[Bindings]:
        unbound = [each for each in schema.variables if each not in bindings]
        if not unbound:
            yield bindings
            return
        is_matched = False
        for position, trigger in enumerate(triggers):
            if trigger.variables.isdisjoint(unbound):
                continue
            for term in index.get((trigger.operator, trigger.data), ()):
                wider = match_pattern(trigger, term, schema.variables, bindings)
                if wider and len(wider) > len(bindings):
                    is_matched = True
                    yield from extend(wider, triggers[position + 1 :])
            if is_matched and bindings:
                return
        if (bindings and not is_matched) or (not bindings and may_guess):
            for candidate in _find_candidates(schema, unbound[0], index, bindings):
                yield from extend({**bindings, unbound[0]: candidate}, schema.triggers)

    matches = islice(extend({}, schema.triggers), _MAX_MATCH_COUNT)
    return iter(dict.fromkeys(map(schema.get_values, matches)))


def _find_candidates(
    schema: Schema, variable: Term, index: TermIndex, bindings: Bindings
) -> list[Term]:
    """The known members of the variable's set, or for an unbounded one the free variables."""
    memberships = index.get(("member", None), [])
    bound = next(
        (e for e in schema.conditions if e.operator == "member" and e.arguments[0] is variable),
        None,
    )
    if bound is not None:
        exact = [e for e in memberships if match_pattern(bound, e, schema.variables, bindings)]
        candidates = [e.arguments[0] for e in (exact if exact or schema.triggers else memberships)]
    elif len(schema.variables) <= 2:
        terms = (term for key, group in index.items() if key[0] == "variable" for term in group)
        candidates = [*terms, *([ZERO, ONE] if len(schema.variables) == 1 else [])]
    else:
        candidates = []
    return [each for each in dict.fromkeys(candidates) if each.sort is variable.sort]


def match_pattern(
    pattern: Term, term: Term, variables: Sequence[Term], bindings: Bindings
) -> Bindings | None:
    """Extend `bindings` of `variables` so that `pattern` becomes `term`.

    A variable that is applied to bound variables matches any term, as a lambda. Applied to anything
    else it is checked only loosely, so the caller must compare the instance with `term`.
    """
    result = dict(bindings)

    def match_sorts(expected: Sort, sort: Sort) -> bool:
        if expected.name.startswith(SCHEMATIC_PREFIX):
            return result.setdefault(expected, sort) is sort
        return (expected.kind, expected.name) == (sort.kind, sort.name) and all(
            map(match_sorts, expected.arguments, sort.arguments, strict=True)
        )

    def bind(variable: Term, value: Term, scope: tuple[Term, ...]) -> bool:
        return (
            value.variables.isdisjoint(scope)
            and match_sorts(variable.sort, value.sort)
            and result.setdefault(variable, value) is value
        )

    def visit(node: Term, target: Term, scope: tuple[Term, ...]) -> bool:
        if node.operator == "bound":
            return scope[node.data] is target
        if node.operator == "variable":
            return bind(node, target, scope) if node in variables else node is target
        head, operands = _split_application(node)
        if operands and head in variables:
            if all(each.operator == "bound" for each in operands):
                for operand in reversed(operands):
                    target = abstract_variable(scope[operand.data], target)
                return bind(head, target, scope)
            if head in result and target.operator != "apply":
                return True
        if (node.operator, node.data) != (target.operator, target.data):
            return False
        if node.operator == "lambda":
            local = build_variable(f"#{len(scope)}", target.sort.arguments[0])
            return match_sorts(node.sort, target.sort) and visit(
                node.arguments[0], apply_function(target, local), (local, *scope)
            )
        return len(node.arguments) == len(target.arguments) and all(
            visit(*pair, scope) for pair in zip(node.arguments, target.arguments, strict=True)
        )

    return result if match_sorts(pattern.sort, term.sort) and visit(pattern, term, ()) else None


def _split_application(term: Term) -> tuple[Term, list[Term]]:
    operands: list[Term] = []
    while term.operator == "apply":
        term, operand = term.arguments
        operands.insert(0, operand)
    return term, operands
