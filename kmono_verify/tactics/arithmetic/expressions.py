"""Constructors of arithmetic terms that also accept rational operands, and term traversals."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from kmono_verify.logic.encoding import MAX_EXPANDED_EXPONENT
from kmono_verify.logic.numbers import COMPARISONS, Exact, to_term
from kmono_verify.logic.sorts import BOOL, REAL
from kmono_verify.logic.terms import (
    ARITHMETIC_SIGNATURES,
    Term,
    build,
    build_number,
    replace_arguments,
)

ZERO, ONE = build_number(0), build_number(1)
NEGATED_COMPARISONS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_TRANSPARENT_OPERATORS = {*ARITHMETIC_SIGNATURES, "and", "or", "not", "implies", "if", "is_integer"}


def apply(operator: str, *operands: Exact) -> Term:
    return build(operator, *map(to_term, operands))


def add(left: Exact, right: Exact) -> Term:
    return apply("add", left, right)


def subtract(left: Exact, right: Exact) -> Term:
    return apply("subtract", left, right)


def multiply(left: Exact, right: Exact) -> Term:
    return apply("multiply", left, right)


def divide(left: Exact, right: Exact) -> Term:
    return apply("divide", left, right)


def power(base: Exact, exponent: Exact) -> Term:
    return apply("power", base, exponent)


def compare(left: Exact, operator: str, right: Exact) -> Term:
    return apply(operator, left, right)


def negate_formula(formula: Term) -> Term:
    if is_comparison(formula):
        return build(NEGATED_COMPARISONS[formula.operator], *formula.arguments)
    return formula.arguments[0] if formula.operator == "not" else build("not", formula)


def build_sum(terms: Iterable[Term]) -> Term:
    return _build_balanced("add", list(terms), ZERO)


def build_product(terms: Iterable[Term]) -> Term:
    return _build_balanced("multiply", list(terms), ONE)


def _build_balanced(operator: str, terms: list[Term], neutral: Term) -> Term:
    if len(terms) < 2:
        return terms[0] if terms else neutral
    middle = len(terms) // 2
    halves = (_build_balanced(operator, half, neutral) for half in (terms[:middle], terms[middle:]))
    return build(operator, *halves)


def is_comparison(formula: Term) -> bool:
    return formula.operator in COMPARISONS and formula.arguments[0].sort is REAL


def is_atom(term: Term) -> bool:
    """Whether `term` is neither a number nor built by an arithmetic or a Boolean operator."""
    if term.operator in COMPARISONS:
        return term.arguments[0].sort not in (REAL, BOOL)
    if term.operator in ("if", "require"):
        return term.sort not in (REAL, BOOL)
    return term.operator != "number" and term.operator not in _TRANSPARENT_OPERATORS


@lru_cache(maxsize=1 << 14)
def list_subterms(term: Term) -> tuple[Term, ...]:
    """The distinct subterms in postorder, without descending into atoms."""
    if is_atom(term):
        return (term,)
    return (*dict.fromkeys(each for part in term.arguments for each in list_subterms(part)), term)


def iterate_arithmetic_subterms(terms: Iterable[Term]) -> Iterator[Term]:
    return iter(dict.fromkeys(each for term in terms for each in list_subterms(term)))


def list_atoms(*terms: Term) -> list[Term]:
    return [each for each in iterate_arithmetic_subterms(terms) if is_atom(each)]


@lru_cache(maxsize=1 << 14)
def is_polynomial(term: Term) -> bool:
    """Whether all the arithmetic in `term` is by ring operations, in the encoder's sense."""
    if is_atom(term):
        return True
    if term.operator in ("divide", "power"):
        left, right = term.arguments
        if right.operator != "number":
            return False
        return (term.operator == "divide" or is_expanded_exponent(right)) and is_polynomial(left)
    if term.operator in ("exp", "log", "floor", "ceil", "factorial", "binomial", "pi"):
        return False
    return all(map(is_polynomial, term.arguments))


def is_expanded_exponent(exponent: Term) -> bool:
    """Whether the encoder writes a power with this exponent as a product."""
    return type(exponent.data) is int and 0 <= exponent.data <= MAX_EXPANDED_EXPONENT


def replace_subterms(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """`term` with the keys of `replacements` replaced, except inside atoms."""
    results = dict(replacements)
    for node in list_subterms(term):
        if node not in results:
            is_leaf = is_atom(node) or not node.arguments
            results[node] = (
                node
                if is_leaf
                else replace_arguments(node, map(results.__getitem__, node.arguments))
            )
    return results[term]
