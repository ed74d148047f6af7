"""Terms: immutable, sorted and hash-consed, with de Bruijn indices.

Equal terms are one object, up to the names of bound variables. Building a term simplifies nothing
but beta redexes.

>>> x = build_variable("x", REAL)
>>> square = abstract_variable(x, build("multiply", x, x))
>>> apply_function(square, build_number(3))
multiply(3, 3)
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.sorts import (
    BOOL,
    REAL,
    A,
    B,
    Sort,
    build_function_sort,
    build_sort,
    match_sort,
    substitute_sort,
)

_SET, _OTHER_SET = build_sort("set", A), build_sort("set", B)
_MAP, _PAIR = build_sort("map", A, B), build_sort("pair", A, B)
_PREDICATE, _FUNCTION = build_function_sort(A, BOOL), build_function_sort(A, B)

ARITHMETIC_SIGNATURES = {
    "pi": (REAL,),
    **dict.fromkeys(("negate", "abs", "exp", "log", "floor", "ceil", "factorial"), (REAL,) * 2),
    **dict.fromkeys(("add", "subtract", "multiply", "divide", "power"), (REAL,) * 3),
    **dict.fromkeys(("min", "max", "binomial"), (REAL,) * 3),
}
# A bounded binder takes a finite set and a lambda, and reads the lambda on that set alone.
BINDER_SIGNATURES = {
    **dict.fromkeys(("all", "any"), (_SET, _PREDICATE, BOOL)),
    **dict.fromkeys(
        ("sum", "product", "maximum", "minimum"), (_SET, build_function_sort(A, REAL), REAL)
    ),
    "filter": (_SET, _PREDICATE, _SET),
    "image": (_SET, _FUNCTION, _OTHER_SET),
    "tabulate": (_SET, _FUNCTION, _MAP),
}
# The sorts of each operator's arguments, and then of its result. `and` and `or` take any number.
SIGNATURES: dict[str, tuple[Sort, ...]] = {
    **ARITHMETIC_SIGNATURES,
    **BINDER_SIGNATURES,
    **dict.fromkeys(("forall", "exists"), (_PREDICATE, BOOL)),
    **dict.fromkeys(("==", "!="), (A, A, BOOL)),
    **dict.fromkeys(("<", "<=", ">", ">="), (REAL, REAL, BOOL)),
    "not": (BOOL, BOOL),
    "implies": (BOOL, BOOL, BOOL),
    "if": (BOOL, A, A, A),
    "require": (BOOL, A, A),  # its second argument, which is defined only where the first holds
    "is_integer": (REAL, BOOL),
    "apply": (_FUNCTION, A, B),
    "member": (A, _SET, BOOL),
    "size": (_SET, REAL),
    "choose": (_SET, A),  # a member that depends on the set alone
    "insert": (A, _SET, _SET),
    "union": (_SET, _SET, _SET),
    "interval": (REAL, REAL, build_sort("set", REAL)),  # the integers from one end to the other
    "power_set": (_SET, build_sort("set", _SET)),
    "cartesian_product": (_SET, _OTHER_SET, build_sort("set", _PAIR)),
    "function_space": (_SET, _OTHER_SET, build_sort("set", _MAP)),
    "domain": (_MAP, _SET),
    "lookup": (_MAP, A, B),
    "pair": (A, B, _PAIR),
    "first": (_PAIR, A),
    "second": (_PAIR, B),
}


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False, repr=False)
class Term:
    """An operator of `SIGNATURES` applied to `arguments`, or one of these:

    | operator | `data` |
    |---|---|
    | `number` | An int, or a Fraction that is not whole |
    | `variable`, `bound` | The name of a free variable; a de Bruijn index |
    | `call` | A `Definition` or a `Symbol` |
    | `lambda`, `and`, `or`, `empty`, `undefined` | None |
    """

    operator: str
    arguments: tuple[Term, ...]
    sort: Sort
    data: Any
    variables: frozenset[Term]  # the free variables
    loose: frozenset[tuple[int, Sort]]  # the indices that no lambda within the term binds

    def __repr__(self) -> str:
        if self.operator in ("number", "variable", "bound"):
            return f"{'#' * (self.operator == 'bound')}{self.data}"
        head = self.data.name if self.operator == "call" else self.operator
        return f"{head}({', '.join(map(repr, self.arguments))})"


_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_EMPTY: frozenset[Any] = frozenset()


def _intern(operator: str, arguments: tuple[Term, ...], sort: Sort, data: Any = None) -> Term:
    key = (operator, arguments, sort, data)
    if (term := _interned.get(key)) is not None:
        return term
    variables = loose = _EMPTY
    for argument in arguments:
        if not argument.variables <= variables:
            variables = variables | argument.variables if variables else argument.variables
        if argument.loose:
            loose |= argument.loose
    if operator == "bound":
        loose = frozenset({(data, sort)})
    elif operator == "lambda":
        if any(index == 0 and used is not sort.arguments[0] for index, used in loose):
            raise LogicError(f"a bound variable of the sort {sort.arguments[0]} has another sort")
        loose = frozenset((index - 1, used) for index, used in loose if index)
    term = _interned[key] = Term(operator, arguments, sort, data, variables, loose)
    if operator == "variable":
        object.__setattr__(term, "variables", frozenset({term}))
    return term


def build_number(value: int | Fraction) -> Term:
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        raise LogicError(f"a number must be an int or a Fraction, not a {type(value).__name__}")
    numerator, denominator = int(value.numerator), int(value.denominator)
    return _intern(
        "number", (), REAL, Fraction(numerator, denominator) if denominator > 1 else numerator
    )


def build_variable(name: str, sort: Sort) -> Term:
    return _intern("variable", (), sort, str(name))


def build_bound(index: int, sort: Sort) -> Term:
    if type(index) is not int or index < 0:
        raise LogicError(f"a de Bruijn index must be a natural number, not {index!r}")
    return _intern("bound", (), sort, index)


def build_lambda(parameter_sort: Sort, body: Term) -> Term:
    return _intern("lambda", (body,), build_function_sort(parameter_sort, body.sort))


def build_empty(element_sort: Sort) -> Term:
    return _intern("empty", (), build_sort("set", element_sort))


def build_undefined(sort: Sort) -> Term:
    """A fixed value of which nothing is known, and whose definedness is false."""
    return _intern("undefined", (), sort)


def build_call(function: Any, *arguments: Term) -> Term:
    """Apply a `Definition` or a `Symbol`."""
    sort = _infer_sort(function.name, function.signature, tuple(each.sort for each in arguments))
    return _intern("call", arguments, sort, function)


def build(operator: str, *arguments: Term) -> Term:
    """Apply an operator of `SIGNATURES`, `and` or `or`. With no arguments those are the truths."""
    sorts = tuple([argument.sort for argument in arguments])
    is_connective = operator in ("and", "or")
    signature = (BOOL,) * (len(sorts) + 1) if is_connective else SIGNATURES.get(operator, ())
    sort = _infer_sort(operator, signature, sorts)
    if operator == "apply" and arguments[0].operator == "lambda":
        return _replace_bound(arguments[0].arguments[0], arguments[1])
    is_binder = operator in BINDER_SIGNATURES or operator in ("forall", "exists")
    if is_binder and arguments[-1].operator != "lambda":
        raise LogicError(f"the last argument of {operator} must be a lambda")
    return _intern(operator, arguments, sort)


@cache
def _infer_sort(name: str, signature: tuple[Sort, ...], sorts: tuple[Sort, ...]) -> Sort:
    bindings: dict[Sort, Sort] = {}
    if len(signature) != len(sorts) + 1 or not all(
        match_sort(pattern, sort, bindings) for pattern, sort in zip(signature, sorts, strict=False)
    ):
        raise LogicError(f"{name} takes the sorts {list(signature[:-1])}, not {list(sorts)}")
    return substitute_sort(signature[-1], bindings)


TRUE, FALSE = build("and"), build("or")


def apply_function(function: Term, *arguments: Term) -> Term:
    for argument in arguments:
        function = build("apply", function, argument)
    return function


def replace_arguments(term: Term, arguments: Iterable[Term]) -> Term:
    """The operator of a compound `term` on other arguments."""
    if term.operator == "lambda":
        return build_lambda(term.sort.arguments[0], *arguments)
    if term.operator == "call":
        return build_call(term.data, *arguments)
    return build(term.operator, *arguments)


def _transform(term: Term, replace: Callable[[Term, int], Term | None]) -> Term:
    """Apply `replace(subterm, lambda depth)` from the root down, descending where it gives None."""
    results: dict[tuple[Term, int], Term] = {}

    def visit(node: Term, depth: int) -> Term:
        result = results.get((node, depth)) or replace(node, depth)
        if result is None:
            inner_depth = depth + (node.operator == "lambda")
            result = replace_arguments(node, [visit(each, inner_depth) for each in node.arguments])
        results[node, depth] = result
        return result

    return visit(term, 0)


def _replace_loose(term: Term, replace: Callable[[int, Sort, int], Term]) -> Term:
    def replace_node(node: Term, depth: int) -> Term | None:
        if not node.loose or max(index for index, _ in node.loose) < depth:
            return node
        return replace(node.data, node.sort, depth) if node.operator == "bound" else None

    return _transform(term, replace_node)


def _shift(term: Term, offset: int) -> Term:
    if not term.loose or not offset:
        return term
    return _replace_loose(term, lambda index, sort, depth: build_bound(index + offset, sort))


def _replace_bound(body: Term, value: Term) -> Term:
    def replace(index: int, sort: Sort, depth: int) -> Term:
        return _shift(value, depth) if index == depth else build_bound(index - 1, sort)

    return _replace_loose(body, replace)


def abstract_variable(variable: Term, body: Term) -> Term:
    """The lambda that binds `variable` in `body`."""
    if variable.operator != "variable" or body.loose:
        raise LogicError("a lambda binds a variable in a term with no loose index")

    def replace(node: Term, depth: int) -> Term | None:
        if variable not in node.variables:
            return node
        return build_bound(depth, node.sort) if node is variable else None

    return build_lambda(variable.sort, _transform(body, replace))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace variables simultaneously. Sort variables are instantiated as the `values` require."""
    sorts: dict[Sort, Sort] = {}
    for variable, value in values.items():
        if variable.operator != "variable" or value.loose:
            raise LogicError("a substitution maps variables to terms with no loose index")
        if not match_sort(variable.sort, value.sort, sorts):
            raise LogicError(f"{variable} has the sort {variable.sort}, not {value.sort}")
    if all(pattern is sort for pattern, sort in sorts.items()):
        return _transform(
            term, lambda node, _: node if node.variables.isdisjoint(values) else values.get(node)
        )
    results = dict(values)

    def visit(node: Term) -> Term:
        if node not in results:
            sort = substitute_sort(node.sort, sorts)
            if not node.arguments:
                results[node] = _intern(node.operator, (), sort, node.data)
            elif node.operator == "lambda":
                results[node] = build_lambda(sort.arguments[0], visit(node.arguments[0]))
            else:
                results[node] = replace_arguments(node, [visit(each) for each in node.arguments])
        return results[node]

    return visit(term)


def iterate_subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, in preorder. Those under a lambda may have loose indices."""
    visited: set[Term] = set()
    stack = list(reversed(terms))
    while stack:
        if (term := stack.pop()) not in visited:
            visited.add(term)
            yield term
            stack += reversed(term.arguments)


def build_fresh_variable(name: str, sort: Sort, *terms: Term) -> Term:
    """A variable whose name is that of no free variable of `terms`."""
    used_names = {variable.data for term in terms for variable in term.variables}
    while name in used_names:
        name += "'"
    return build_variable(name, sort)


def open_lambda(function: Term, name: str, *terms: Term) -> tuple[Term, Term]:
    """A variable that is fresh for `function` and `terms`, and the function's value at it."""
    variable = build_fresh_variable(name, function.sort.arguments[0], function, *terms)
    return variable, apply_function(function, variable)
