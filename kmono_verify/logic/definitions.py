"""What a `call` term applies: a definition, which can be unfolded, or an uninterpreted symbol."""

from dataclasses import dataclass
from functools import cache

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.sorts import BOOL, REAL, Sort, build_function_sort, find_sort_variables
from kmono_verify.logic.terms import (
    Term,
    abstract_variable,
    build,
    build_call,
    build_number,
    build_undefined,
    build_variable,
    iterate_subterms,
    substitute,
)


@dataclass(frozen=True, eq=False)
class Symbol:
    """A function of which only `range`, a predicate on its results, may be assumed."""

    name: str
    signature: tuple[Sort, ...]
    range: Term | None = None

    def __post_init__(self) -> None:
        if any(map(find_sort_variables, self.signature)):
            raise LogicError(f"the symbol {self.name} must have no sort variable")
        if self.range is not None:
            _require_closed(self.name, self.range, ())


@dataclass(frozen=True, eq=False)
class Definition:
    """`name(parameters) = body`. Two definitions are one object if all their fields are equal.

    A recursive `body` calls itself through the variable `self_variable`. Such a call is cut off,
    to an undefined value, unless `measure`, a parameter, falls to a smaller natural number. So
    every definition is conservative, whether or not it terminates.

    `precondition`, a formula, and `postcondition`, a predicate on the result, are the declared
    types. They only add to the obligation that a call is defined, and are never assumed.
    """

    name: str
    parameters: tuple[Term, ...]
    body: Term
    precondition: Term
    postcondition: Term
    self_variable: Term | None
    measure: Term | None
    signature: tuple[Sort, ...]

    def build_body(self) -> Term:
        """The body, with each recursive call in place."""
        if self.self_variable is None or self.measure is None:
            return self.body
        # The parameters are free in the replacement, so the lambdas bind other variables.
        padding = "'" * max(len(each.data) for each in self.parameters)
        arguments = [build_variable(each.data + padding, each.sort) for each in self.parameters]
        smaller = arguments[self.parameters.index(self.measure)]
        decreases = build(
            "and",
            build("is_integer", smaller),
            build("<=", build_number(0), smaller),
            build("<", smaller, self.measure),
        )
        call = build("if", decreases, build_call(self, *arguments), build_undefined(self.body.sort))
        for argument in reversed(arguments):
            call = abstract_variable(argument, call)
        return substitute(self.body, {self.self_variable: call})


@cache
def build_definition(
    name: str,
    parameters: tuple[Term, ...],
    body: Term,
    precondition: Term,
    postcondition: Term,
    self_variable: Term | None,
    measure: Term | None,
    /,
) -> Definition:
    signature = (*(each.sort for each in parameters), body.sort)
    variables = parameters if self_variable is None else (*parameters, self_variable)
    if any(each.operator != "variable" for each in variables):
        raise LogicError(f"the parameters of {name} must be variables")
    if len({each.data for each in variables}) < len(variables):
        raise LogicError(f"the parameters of {name} must have distinct names")
    if self_variable is not None and not (
        self_variable.sort is build_function_sort(*signature)
        and measure in parameters
        and measure.sort is REAL
    ):
        raise LogicError(f"{name} must recurse at its own sort, on a parameter that is a number")
    if precondition.sort is not BOOL or postcondition.sort is not build_function_sort(
        body.sort, BOOL
    ):
        raise LogicError(f"the conditions of {name} must be a formula and a predicate")
    _require_closed(name, body, parameters, *variables)
    _require_closed(name, precondition, parameters)
    _require_closed(name, postcondition, parameters)
    return Definition(
        name, parameters, body, precondition, postcondition, self_variable, measure, signature
    )


def _require_closed(name: str, term: Term, parameters: tuple[Term, ...], *others: Term) -> None:
    """A value must depend on the arguments alone: on no other variable, and on no other sort."""
    if term.loose or not term.variables <= {*parameters, *others}:
        raise LogicError(f"{name} depends on a variable that is not one of its parameters")
    allowed = set().union(*(find_sort_variables(each.sort) for each in parameters))
    if not all(find_sort_variables(each.sort) <= allowed for each in iterate_subterms(term)):
        raise LogicError(f"{name} depends on a sort variable that none of its parameters has")
