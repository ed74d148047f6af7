"""Solves a polynomial for an atom. The results are candidates, and nothing is proved of them."""

from fractions import Fraction

from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.arithmetic.context import Context
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    add,
    divide,
    list_subterms,
    multiply,
    power,
    subtract,
)
from kmono_verify.tactics.arithmetic.polynomials import (
    Polynomial,
    get_constant,
    get_magnitude,
    list_variables,
    scale,
)


def collect_by_power(polynomial: Polynomial, index: int) -> dict[Rational, Polynomial]:
    """The coefficient of each power of one base."""
    coefficients: dict[Rational, Polynomial] = {}
    for monomial, value in polynomial.items():
        rest = tuple(each for each in monomial if each[0] != index)
        coefficients.setdefault(dict(monomial).get(index, 0), {})[rest] = value
    return coefficients


def list_dependent_bases(context: Context, polynomial: Polynomial, atom: Term) -> list[int]:
    bases = context.algebra.bases
    return [each for each in list_variables(polynomial) if atom in list_subterms(bases[each].term)]


def solve_for(context: Context, polynomial: Polynomial, atom: Term) -> list[Term]:
    """Values of `atom` at which a factor of `polynomial` vanishes."""
    if not list_dependent_bases(context, polynomial, atom):
        return []
    factorization = context.algebra.factorize(polynomial)
    factors = [factor for factor, _ in factorization.factors]
    factors += [{((index, 1),): 1} for index, count in factorization.monomial if count > 0]
    return [root for each in factors for root in _solve_equation(context, each, ZERO, atom)]


def _solve_equation(context: Context, left: Polynomial, right: Term, atom: Term) -> list[Term]:
    algebra = context.algebra
    indices = list_dependent_bases(context, left, atom)
    if len(indices) != 1:
        return []
    base, coefficients = algebra.bases[indices[0]], collect_by_power(left, indices[0])
    constant = coefficients.pop(0, {})
    value = algebra.to_term(scale(constant, -1))
    if right is not ZERO:
        value = add(right, value) if constant else right
    exponent = min(coefficients, key=get_magnitude)
    if list(coefficients) == [exponent]:
        if (divisor := get_constant(coefficients[exponent])) is None:
            value = divide(value, algebra.to_term(coefficients[exponent]))
        elif right is ZERO:
            value = algebra.to_term(scale(constant, -1 / Fraction(divisor)))
        elif divisor != 1:
            value = divide(value, divisor)
    elif coefficients.keys() == {exponent, 2 * exponent}:
        a, b = algebra.to_term(coefficients[2 * exponent]), algebra.to_term(coefficients[exponent])
        root = power(add(multiply(b, b), multiply(multiply(4, a), value)), Fraction(1, 2))
        value = divide(subtract(root, b), multiply(2, a))
    else:
        return []
    if base.kind == "exp":
        if value is ZERO:
            return []
        return _solve_equation(context, scale(base.polynomial, exponent), build("log", value), atom)
    if exponent != 1 and value is not ZERO:
        value = power(value, 1 / Fraction(exponent))
    if base.term is atom:
        return [value]
    if base.term.operator == "log":
        inner = context.normalize(base.term.arguments[0])
        return _solve_equation(context, inner, build("exp", value), atom)
    return _solve_equation(context, base.polynomial, value, atom) if base.kind == "sum" else []
