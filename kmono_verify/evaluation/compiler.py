"""Compiles a term to a Python closure that evaluates it exactly.

Evaluation runs from left to right and short-circuits as `logic/definedness.py` does, so it raises
`UndefinedError` only where that obligation fails.

>>> from kmono_verify.logic.parsing import parse_term
>>> compile_term(parse_term("sum(interval(1, n), lambda k: 1 / k)"))({parse_term("n"): 3})
Fraction(11, 6)
"""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from kmono_verify.evaluation.budget import UnevaluableError
from kmono_verify.evaluation.candidates import get_candidates
from kmono_verify.evaluation.operations import OPERATIONS, fold_numbers, require_comparable
from kmono_verify.evaluation.sets import build_map_value, iterate_members
from kmono_verify.implementations import IMPLEMENTATIONS, RECORDS
from kmono_verify.logic.definitions import Definition, Symbol
from kmono_verify.logic.errors import UndecidableError, UndefinedError
from kmono_verify.logic.numbers import COMPARISONS
from kmono_verify.logic.sorts import BOOL, REAL, Sort
from kmono_verify.logic.terms import (
    BINDER_SIGNATURES,
    Term,
    apply_function,
    build_variable,
    iterate_subterms,
)

# From each free variable, and each binder's depth, to its value. Cached results are kept here too.
type Environment = dict[Any, Any]
type Compiled = Callable[[Environment], Any]

_NATIVE_OPERATIONS: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
}


def compile_term(
    term: Term, get_carrier: Callable[[Sort], Sequence[Any]] | None = None
) -> Compiled:
    """With `get_carrier`, an unbounded quantifier ranges over exactly the values that it lists."""
    return Compiler([term], get_carrier).compile(term, 0)


def evaluate_term(term: Term) -> Any:
    return compile_term(term)({})


@cache
def compile_body(definition: Definition) -> Callable[..., Any]:
    """The definition's body as a function of values, with no check of its declared types."""
    body = compile_term(definition.build_body())
    return lambda *values: body(dict(zip(definition.parameters, values, strict=True)))


class Compiler:
    """Compiles parts of `roots`. In one environment, a shared subterm is evaluated once."""

    def __init__(
        self, roots: Sequence[Term], get_carrier: Callable[[Sort], Sequence[Any]] | None = None
    ) -> None:
        self._get_carrier = get_carrier
        self._use_counts = Counter(
            each for term in iterate_subterms(*roots) for each in term.arguments
        )
        self._use_counts.update(roots)
        self._compiled: dict[tuple[Term, int], Compiled] = {}

    def compile(self, term: Term, depth: int, parent: Term | None = None) -> Compiled:
        """A term is cached if it occurs twice, or does not change with its innermost binder."""
        if (term, depth) not in self._compiled:
            compiled = self._compile_operator(term, depth)
            is_invariant = (
                depth
                and not _reads_innermost(term)
                and (parent is None or _reads_innermost(parent))
            )
            if term.arguments and (self._use_counts[term] > 1 or is_invariant):
                compiled = _cache_last_value(
                    compiled, [depth - 1 - index for index, _ in term.loose]
                )
            self._compiled[term, depth] = compiled
        return self._compiled[term, depth]

    def _compile_operator(self, term: Term, depth: int) -> Compiled:
        name = term.operator
        if name == "number":
            return lambda environment, value=term.data: value  # type: ignore[misc]
        if name in ("variable", "bound"):
            return operator.itemgetter(term if name == "variable" else depth - 1 - term.data)
        if name == "lambda":
            body = self.compile(term.arguments[0], depth + 1)
            return lambda environment: partial(_call_closure, body, dict(environment), depth)
        if name in BINDER_SIGNATURES or name in ("forall", "exists"):
            return self._compile_binder(term, depth)
        parts = [self.compile(each, depth, term) for each in term.arguments]
        if compiled := _compile_control_flow(name, parts):
            return compiled
        if name in _NATIVE_OPERATIONS and term.arguments[0].sort is REAL:
            return _compile_native(_NATIVE_OPERATIONS[name], OPERATIONS[name], *parts)
        operation = _find_operation(term)
        match parts:
            case [first]:
                return lambda environment: operation(first(environment))
            case [first, second]:
                return lambda environment: operation(first(environment), second(environment))
        return lambda environment: operation(*[part(environment) for part in parts])

    def _compile_binder(self, term: Term, depth: int) -> Compiled:
        function = term.arguments[-1]
        body = self.compile(function.arguments[0], depth + 1)

        def iterate_results(environment: Environment, members: Any) -> Iterator[Any]:
            for environment[depth] in members:
                yield body(environment)

        if term.operator in BINDER_SIGNATURES:
            domain, fold = self.compile(term.arguments[0], depth, term), _FOLDS[term.operator]

            def evaluate_binder(environment: Environment) -> Any:
                members = domain(environment)
                return fold(iterate_results(environment, iterate_members(members)), members)

            return evaluate_binder
        sort, is_existential = function.sort.arguments[0], term.operator == "exists"
        if self._get_carrier is not None or sort is BOOL:
            carrier, decide = (
                (self._get_carrier or get_candidates)(sort),
                any if is_existential else all,
            )
            return lambda environment: decide(iterate_results(environment, carrier))

        is_searchable = sort not in RECORDS and _can_evaluate_to(
            function.arguments[0], is_existential
        )

        def search_witness(environment: Environment) -> bool:
            for environment[depth] in get_candidates(sort) if is_searchable else ():
                try:
                    if body(environment) == is_existential:
                        return is_existential
                except UndefinedError:
                    raise
                except UndecidableError:
                    continue
            raise UnevaluableError("it quantifies over a whole type")

        return search_witness


def _can_evaluate_to(formula: Term, value: bool) -> bool:
    """Candidates never confirm a `forall` over an infinite type, and never refute an `exists`."""
    if (
        formula.operator in ("forall", "exists")
        and formula.arguments[0].sort.arguments[0] is not BOOL
    ):
        return value == (formula.operator == "exists")
    if formula.operator == ("and" if value else "or"):
        return all(_can_evaluate_to(each, value) for each in formula.arguments)
    if formula.operator == "implies" and not value:
        return _can_evaluate_to(formula.arguments[1], value)
    return True


def _reads_innermost(term: Term) -> bool:
    return any(index == 0 for index, _ in term.loose)


def _call_closure(body: Compiled, environment: Environment, depth: int, value: Any) -> Any:
    return body({**environment, depth: value})


def _cache_last_value(compiled: Compiled, depths: list[int]) -> Compiled:
    def get_value(environment: Environment) -> Any:
        inputs = [environment[depth] for depth in depths]
        entry = environment.get(compiled)
        if entry is None or not all(map(operator.is_, inputs, entry[0], strict=True)):
            entry = environment[compiled] = inputs, compiled(environment)
        return entry[1]

    return get_value


def _compile_native(
    native: Callable[..., Any], general: Callable[..., Any], first: Compiled, second: Compiled
) -> Compiled:
    def evaluate(environment: Environment) -> Any:
        left, right = first(environment), second(environment)
        return (general if type(left) is Term or type(right) is Term else native)(left, right)

    return evaluate


def _compile_control_flow(name: str, parts: list[Compiled]) -> Compiled | None:
    match name, parts:
        case "and", _:
            return lambda environment: all(part(environment) for part in parts)
        case "or", _:
            return lambda environment: any(part(environment) for part in parts)
        case "implies", [premise, conclusion]:
            return lambda environment: not premise(environment) or conclusion(environment)
        case "if", [test, then, otherwise]:
            return lambda environment: (then if test(environment) else otherwise)(environment)
        case "require", [test, value]:
            return lambda environment: (
                value(environment)
                if test(environment)
                else _raise_undefined("a term's condition, such as a weight of at least 0, fails")
            )
        case "undefined", _:
            return lambda environment: _raise_undefined(
                "a recursive call does not reach a smaller natural number"
            )
    return None


def _raise_undefined(reason: str) -> Any:
    raise UndefinedError(reason)


def _find_operation(term: Term) -> Callable[..., Any]:
    if term.operator == "call":
        return IMPLEMENTATIONS.get(term.data) or partial(_call_unregistered, term.data)
    if term.operator in ("first", "second") and (record := RECORDS.get(term.arguments[0].sort)):
        index = term.operator == "second"
        name = record.fields[index]
        if index and len(record.fields) > 2:
            return lambda value: value[1] if type(value) is tuple else value
        return lambda value: value[index] if type(value) is tuple else getattr(value, name)
    if term.operator == "pair" and (record := RECORDS.get(term.sort)) and record.construct:
        return partial(_construct_record, record.construct, len(record.fields))
    return OPERATIONS[term.operator]


def _construct_record(construct: Callable[..., Any], field_count: int, *pair: Any) -> Any:
    fields = list(pair)
    while len(fields) < field_count:
        fields[-1:] = fields[-1]
    return construct(*fields)


def _call_unregistered(function: Definition | Symbol, *values: Any) -> Any:
    if isinstance(function, Symbol):
        raise UnevaluableError(f"{function.name} has no implementation")
    precondition, result_variable, postcondition = _compile_conditions(function)
    environment = dict(zip(function.parameters, values, strict=True))
    if not precondition(environment):
        raise UndefinedError(f"an argument of {function.name} is outside its type")
    result = compile_body(function)(*values)
    if not postcondition({**environment, result_variable: result}):
        raise UndefinedError(f"the result of {function.name} is outside its type")
    return result


@cache
def _compile_conditions(definition: Definition) -> tuple[Compiled, Term, Compiled]:
    result = build_variable("the result", definition.body.sort)
    postcondition = apply_function(definition.postcondition, result)
    return compile_term(definition.precondition), result, compile_term(postcondition)


def _fold_arithmetic(name: str, native: Callable[..., Any], results: Iterator[Any], _: Any) -> Any:
    values = list(results)
    if Term in map(type, values):
        return fold_numbers(name, values)
    if not values and name in ("min", "max"):
        raise UndefinedError("the empty set has no maximum or minimum")
    return native(values)


# Each takes the body's value at every member in turn, and the set.
_FOLDS: dict[str, Callable[[Iterator[Any], Any], Any]] = {
    "all": lambda results, _: all(results),
    "any": lambda results, _: any(results),
    "sum": partial(_fold_arithmetic, "add", sum),
    "product": partial(_fold_arithmetic, "multiply", math.prod),
    "maximum": partial(_fold_arithmetic, "max", max),
    "minimum": partial(_fold_arithmetic, "min", min),
    "filter": lambda results, members: frozenset(
        each for is_kept, each in zip(results, members, strict=True) if is_kept
    ),
    "image": lambda results, _: frozenset(map(require_comparable, results)),
    "tabulate": lambda results, members: build_map_value(
        (key, value) for value, key in zip(results, members, strict=True)
    ),
}
