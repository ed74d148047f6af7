"""Reads sympy relations as terms, node by node. sympy evaluates nothing here."""

from fractions import Fraction
from functools import reduce
from itertools import islice

import sympy

from kmono_verify.errors import InputError
from kmono_verify.logic.definedness import derive_definedness
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import FALSE, TRUE, Term, build, build_number, build_variable
from kmono_verify.tactics.arithmetic.expressions import (
    build_product,
    build_sum,
    compare,
    divide,
    negate_formula,
    power,
    subtract,
)

_OPERATORS = {
    sympy.exp: "exp",
    sympy.log: "log",
    sympy.factorial: "factorial",
    sympy.binomial: "binomial",
    sympy.floor: "floor",
    sympy.ceiling: "ceil",
    sympy.Abs: "abs",
}


class UnsupportedError(Exception):
    """A term has no counterpart in the logic."""


def require_relation(value: object) -> sympy.Basic:
    """Return `value` as a sympy formula over real symbols, or raise. Text is never parsed."""
    if isinstance(value, bool):
        return sympy.true if value else sympy.false
    if isinstance(value, sympy.And | sympy.Or | sympy.Not | sympy.Implies):
        for part in value.args:
            require_relation(part)
    elif isinstance(value, sympy.Rel) and all(isinstance(side, sympy.Expr) for side in value.args):
        for symbol in value.free_symbols:
            if symbol.is_real is False:
                raise InputError(f"the symbol {symbol} is declared not to be real")
    elif value is not sympy.true and value is not sympy.false:
        raise InputError(
            f"expected a sympy relation such as x >= 0 or Eq(x, y), not a {type(value).__name__}"
        )
    return value


class Translator:
    def __init__(self) -> None:
        self.variables: dict[sympy.Symbol, Term] = {}
        self._terms: dict[sympy.Basic, Term] = {}

    def read_goal(self, relation: sympy.Basic) -> tuple[Term, list[Term]]:
        """The formula, and the conditions under which each of its subterms is defined."""
        conditions: list[Term] = []
        return self._read_formula(relation, True, conditions), list(dict.fromkeys(conditions))

    def read_given(self, relation: sympy.Basic) -> Term:
        """The formula, in which each comparison also says that its sides are defined."""
        return self._read_formula(relation, True, None)

    def _read_formula(
        self, relation: sympy.Basic, is_asserted: bool, conditions: list[Term] | None
    ) -> Term:
        if relation is sympy.true or relation is sympy.false:
            return TRUE if (relation is sympy.true) == is_asserted else FALSE
        if isinstance(relation, sympy.Not):
            return self._read_formula(relation.args[0], not is_asserted, conditions)
        if not isinstance(relation, sympy.Rel):
            parts = (
                self._read_formula(
                    part, is_asserted != (index == 0 and relation.func is sympy.Implies), conditions
                )
                for index, part in enumerate(relation.args)
            )
            return build("and" if (relation.func is sympy.And) == is_asserted else "or", *parts)
        comparison = build(relation.rel_op, *map(self._read_number, relation.args))
        comparison = comparison if is_asserted else negate_formula(comparison)
        condition = derive_definedness(comparison)
        own = condition.arguments if condition.operator == "and" else (condition,)
        if conditions is not None:
            conditions += own
        return build("and", *own, comparison) if own and conditions is None else comparison

    def _read_number(self, node: sympy.Basic) -> Term:
        if node.is_Float:  # two floats of different precisions may be equal keys
            if sympy.Rational(node) != sympy.Rational(str(node)):
                raise UnsupportedError(f"the float {node} is rounded; write it as a Rational")
            node = sympy.Rational(node)
        if node not in self._terms:
            self._terms[node] = self._read_node(node)
        return self._terms[node]

    def _read_node(self, node: sympy.Basic) -> Term:
        kind, read = type(node), self._read_number
        if isinstance(node, sympy.Rational):
            return build_number(Fraction(node.p, node.q))
        if isinstance(node, sympy.Symbol):
            name = node.name
            while any(each.data == name for each in self.variables.values()):
                name += "'"
            return self.variables.setdefault(node, build_variable(name, REAL))
        if node is sympy.E or node is sympy.pi:
            return build("exp", build_number(1)) if node is sympy.E else build("pi")
        if kind is sympy.Add or kind is sympy.Mul:
            return (build_sum if kind is sympy.Add else build_product)(map(read, node.args))
        if kind is sympy.Pow:
            base, exponent = map(read, node.args)
            if node.base is sympy.E:
                return build("exp", exponent)
            if exponent.operator == "number" and exponent.data < 0:
                return divide(1, base if exponent.data == -1 else power(base, -exponent.data))
            return power(base, exponent)
        if kind is sympy.Min or kind is sympy.Max:
            operator = kind.__name__.lower()
            return reduce(lambda left, right: build(operator, left, right), map(read, node.args))
        if kind is sympy.log and len(node.args) == 2:
            return divide(*(build("log", read(each)) for each in node.args))
        if kind in _OPERATORS:
            return build(_OPERATORS[kind], *map(read, node.args))
        raise UnsupportedError(f"the prover has no rules for {kind.__name__}")

    def read_assumptions(self) -> list[Term]:
        """What the sympy assumptions of the symbols that have been read say about them."""
        formulas: list[Term] = []
        for symbol, variable in self.variables.items():
            bounds = (
                (symbol.is_zero, "==", 0),
                (symbol.is_prime, ">=", 2),
                (symbol.is_positive, ">", 0),
                (symbol.is_negative, "<", 0),
                (symbol.is_nonnegative, ">=", 0),
                (symbol.is_nonpositive, "<=", 0),
                (symbol.is_zero is False, "!=", 0),
            )
            known = (compare(variable, sign, end) for holds, sign, end in bounds if holds)
            formulas += islice(known, 1)
            integers = (
                (symbol.is_integer, variable),
                (symbol.is_even, divide(variable, 2)),
                (symbol.is_odd, divide(subtract(variable, 1), 2)),
            )
            formulas += [build("is_integer", term) for holds, term in integers if holds]
        return formulas
