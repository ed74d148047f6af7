"""Terms as polynomials in their atoms, expanded as the solver's `linear` method expands them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from kmono_verify.logic.encoding import MAX_EXPANDED_EXPONENT
from kmono_verify.logic.terms import Term, build, build_number
from kmono_verify.tactics.lemmas import ONE, ZERO

type Monomial = tuple[Term, ...]  # sorted by `get_order_key`
type Polynomial = dict[Monomial, Fraction]


@lru_cache(maxsize=1 << 16)
def get_order_key(term: Term) -> tuple[Any, ...]:
    """The key of a total order on terms that depends on their structure alone."""
    if term.operator == "number":
        return (term.operator, term.data)
    data = term.data.name if term.operator == "call" else str(term.data)
    return (term.operator, data, *map(get_order_key, term.arguments))


def is_ring_operation(term: Term) -> bool:
    match term.operator, term.arguments:
        case "power", (_, Term("number", data=int(exponent))):
            return 0 <= exponent <= MAX_EXPANDED_EXPONENT
    return term.operator in ("add", "subtract", "negate", "multiply", "divide", "require")


def expand_polynomial(term: Term) -> Polynomial:
    """The inverse of a divisor d is the atom 1/d."""
    if term.operator == "number":
        return {(): Fraction(term.data)} if term.data else {}
    if not is_ring_operation(term):
        return {(term,): Fraction(1)}
    first, last = term.arguments[0], expand_polynomial(term.arguments[-1])
    match term.operator:
        case "require":
            return last
        case "negate":
            return _multiply({(): Fraction(-1)}, last)
        case "add" | "subtract":
            sign = 1 if term.operator == "add" else -1
            signed = ((monomial, sign * value) for monomial, value in last.items())
            return _collect([*expand_polynomial(first).items(), *signed])
        case "power":
            factors = [expand_polynomial(first)] * term.arguments[1].data
            return reduce(_multiply, factors, {(): Fraction(1)})
        case "divide" if last.keys() == {()}:
            last = {(): 1 / last[()]}
        case "divide":
            last = {(build("divide", ONE, build_polynomial(last)),): Fraction(1)}
    return _multiply(expand_polynomial(first), last)


def _collect(entries: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in entries:
        total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: value for monomial, value in total.items() if value}


def _multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    return _collect(
        (tuple(sorted(first + second, key=get_order_key)), first_value * second_value)
        for first, first_value in left.items()
        for second, second_value in right.items()
    )


def find_constant_difference(left: Term, right: Term) -> Fraction | None:
    """`left` - `right`, if that expands to a number."""
    difference = expand_polynomial(build("subtract", left, right))
    return difference.get((), Fraction(0)) if difference.keys() <= {()} else None


def build_product(factors: Iterable[Term]) -> Term:
    remaining = [each for each in factors if each is not ONE] or [ONE]
    return reduce(lambda left, right: build("multiply", left, right), remaining)


def build_total(summands: Iterable[Term]) -> Term:
    return reduce(lambda left, right: build("add", left, right), list(summands) or [ZERO])


def build_polynomial(polynomial: Polynomial) -> Term:
    """Equal polynomials give the same term. The constant comes last."""
    monomials = sorted(polynomial, key=lambda each: (not each, *map(get_order_key, each)))
    return build_total(
        build_product([build_number(polynomial[monomial]), *monomial]) for monomial in monomials
    )
