"""Reads the notation in which `axioms.py` is written: Python's syntax, with the operators' names.

No text is executed, and no proof file or claim passes through here.
"""

import ast
from collections.abc import Mapping
from functools import reduce
from itertools import pairwise

from kmono_verify.logic.sorts import BOOL, REAL, A, B, build_function_sort, build_sort
from kmono_verify.logic.terms import (
    BINDER_SIGNATURES,
    Term,
    abstract_variable,
    apply_function,
    build,
    build_empty,
    build_number,
    build_variable,
    open_lambda,
)

# A variable's name gives its sort.
VARIABLES = {
    name: build_variable(name, sort)
    for names, sort in {
        "a b c k m n p q": REAL,
        "x y": A,
        "u v": B,
        "S T": build_sort("set", A),
        "U V": build_sort("set", B),
        "s t": build_sort("map", A, B),
        "z": build_sort("pair", A, B),
        "f g": build_function_sort(A, REAL),
        "e": build_function_sort(B, REAL),
        "w": build_function_sort(REAL, REAL),
        "F": build_function_sort(A, B, REAL),
        "G": build_function_sort(build_sort("pair", A, B), REAL),
        "h i": build_function_sort(A, B),
        "j": build_function_sort(B, A),
        "P Q": build_function_sort(A, BOOL),
        "N": build_function_sort(REAL, BOOL),
        "R": build_function_sort(build_sort("set", A), BOOL),
    }.items()
    for name in names.split()
}
_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
    ast.USub: "negate",
    ast.Not: "not",
    ast.And: "and",
    ast.Or: "or",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "member",
}


def parse_term(text: str, names: Mapping[str, Term] = frozendict()) -> Term:
    """`names` adds to `VARIABLES`. A binder given a function `f` reads it as `lambda x: f(x)`.

    >>> parse_term("sum(S, f) <= 2 * a")
    <=(sum(S, lambda(apply(f, #0))), multiply(2, a))
    """
    scope = {**VARIABLES, "empty": build_empty(A), "pi": build("pi"), **names}

    def visit(node: ast.AST) -> Term:
        match node:
            case ast.Constant(int(value)):
                return build_number(value)
            case ast.Name(name):
                return scope[name]
            case ast.BinOp(left, operator, right):
                return build(_OPERATORS[type(operator)], visit(left), visit(right))
            case ast.UnaryOp(operator, operand):
                return build(_OPERATORS[type(operator)], visit(operand))
            case ast.BoolOp(operator, operands):
                return build(_OPERATORS[type(operator)], *map(visit, operands))
            case ast.Compare(first, operators, others):
                sides = zip(operators, pairwise(map(visit, [first, *others])), strict=True)
                links = [build(_OPERATORS[type(operator)], *pair) for operator, pair in sides]
                return links[0] if len(links) == 1 else build("and", *links)
            case ast.IfExp(test, then, otherwise):
                return build("if", visit(test), visit(then), visit(otherwise))
            case ast.Subscript(table, key):
                return build("lookup", visit(table), visit(key))
            case ast.Lambda(ast.arguments(args=parameters), body):
                variables = [scope[each.arg] for each in reversed(parameters)]
                return reduce(
                    lambda inner, each: abstract_variable(each, inner), variables, visit(body)
                )
            case ast.Call(ast.Name(name), operands) if name in scope:
                return apply_function(scope[name], *map(visit, operands))
            case ast.Call(ast.Name(name), operands):
                arguments = list(map(visit, operands))
                if name in BINDER_SIGNATURES or name in ("forall", "exists"):
                    arguments[-1] = abstract_variable(*open_lambda(arguments[-1], "x"))
                return build(name, *arguments)
        raise SyntaxError(f"{ast.unparse(node)} is not a term")

    return visit(ast.parse(f"({text})", mode="eval").body)
