"""Certificates that two terms with the same normal form are equal.

The encoder expands products but knows no law of division, powers or logarithms. So the difference
is written as a sum of multiples of known equations, and each multiple becomes a premise of a
`linear` step. Polynomials here are over the encoder's atoms, with natural exponents.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.terms import Term, build, build_number
from kmono_verify.tactics.arithmetic.algebra import Algebra
from kmono_verify.tactics.arithmetic.expressions import (
    ONE,
    add,
    build_product,
    build_sum,
    compare,
    divide,
    is_expanded_exponent,
    multiply,
    power,
)
from kmono_verify.tactics.arithmetic.laws import instantiate_law
from kmono_verify.tactics.arithmetic.lemmas import Deferred, Premise, defer
from kmono_verify.tactics.arithmetic.polynomials import (
    Monomial,
    Polynomial,
    accumulate,
    add_polynomials,
    build_constant,
    get_constant,
    invert_monomial,
    list_variables,
    multiply_monomials,
    multiply_polynomials,
    scale,
)

type Multiplication = Callable[[Polynomial, Polynomial], Polynomial]

_MAX_REWRITE_COUNT = 30_000


@dataclass(frozen=True, slots=True, eq=False)
class Equation:
    left: Term
    right: Term
    proof: Deferred


def expand_ring_operation(
    term: Term, expand: Callable[[Term], Polynomial], multiply_parts: Multiplication
) -> Polynomial | None:
    """The polynomial of `term` from those of its operands, or None if the encoder sees an atom."""
    match term.operator, term.arguments:
        case "number", _:
            return build_constant(term.data)
        case "require", (_, value):
            return expand(value)
        case "add" | "subtract", (left, right):
            return add_polynomials(expand(left), expand(right), 1 if term.operator == "add" else -1)
        case "negate", (value,):
            return scale(expand(value), -1)
        case "multiply", (left, right):
            return multiply_parts(expand(left), expand(right))
        case "divide", (left, Term("number", data=divisor)) if divisor:
            return scale(expand(left), 1 / Fraction(divisor))
        case "divide", (left, right) if left is not ONE:
            return multiply_parts(expand(left), expand(divide(1, right)))
        case "power", (base, exponent) if is_expanded_exponent(exponent):
            return reduce(multiply_parts, [expand(base)] * exponent.data, build_constant(1))
    return None


def add_exponents(base: Term, first: Rational, second: Rational) -> list[Premise]:
    """Premises for base^first * base^second == base^(first + second), but for the base's sign."""
    return [
        instantiate_law("power_add", a=base, p=first, q=second),
        instantiate_law("exponent_congruence", a=base, p=add(first, second), q=first + second),
    ]


class Certifier:
    """`find_rewrite` gives the equation that replaces an atom of the encoder, if there is one."""

    def __init__(self, algebra: Algebra, find_rewrite: Callable[[Term], Equation | None]) -> None:
        self._algebra, self._find_rewrite = algebra, find_rewrite
        self._atoms: list[Term] = []
        self._expansions: dict[Term, Polynomial] = {}
        self._equations: dict[tuple[Term, ...], Equation] = {}

    def equate(self, left: Term, right: Term) -> Deferred:
        return Deferred(lambda: compare(left, "==", right), lambda: self._certify(left, right))

    def _expand(self, term: Term) -> Polynomial:
        if term not in self._expansions:
            polynomial = expand_ring_operation(term, self._expand, multiply_polynomials)
            if polynomial is None:
                polynomial = {((len(self._atoms), 1),): 1}
                self._atoms.append(term)
            self._expansions[term] = polynomial
        return self._expansions[term]

    def _certify(self, left: Term, right: Term) -> Iterator[Premise]:
        cofactors: dict[Equation, Polynomial] = {}
        common: Monomial = ()  # the inverses that have been factored out of `remainder`

        def record(equation: Equation, monomial: Monomial, coefficient: Rational) -> None:
            cofactor = cofactors.setdefault(equation, {})
            accumulate(cofactor, multiply_monomials(monomial, common), coefficient)

        remainder = add_polynomials(self._expand(left), self._expand(right), -1)
        while remainder := self._reduce(remainder, record):
            inverse_power, remainder = self._clear_denominator(remainder, record)
            common = multiply_monomials(common, inverse_power)
        for equation, cofactor in cofactors.items():
            if cofactor:
                yield equation.proof
            if get_constant(cofactor) is None:
                factor = self._to_term(cofactor)
                yield instantiate_law("scale_equation", a=equation.left, b=equation.right, c=factor)

    def _reduce(
        self, polynomial: Polynomial, record: Callable[[Equation, Monomial, Rational], None]
    ) -> Polynomial:
        result: Polynomial = {}
        rewrite_count = 0
        while polynomial:
            pending: Polynomial = {}
            self._algebra.budget.spend_units(10 * len(polynomial))
            if (rewrite_count := rewrite_count + len(polynomial)) > _MAX_REWRITE_COUNT:
                raise LogicError("the certificate of an identity is too large")
            for monomial, coefficient in polynomial.items():
                if (equation := self._find_equation(monomial)) is None:
                    accumulate(result, monomial, coefficient)
                    continue
                (divisor,) = self._expand(equation.left)
                quotient = multiply_monomials(monomial, invert_monomial(divisor))
                record(equation, quotient, coefficient)
                for each, value in self._expand(equation.right).items():
                    accumulate(pending, multiply_monomials(each, quotient), value * coefficient)
            polynomial = pending
        return result

    def _find_equation(self, monomial: Monomial) -> Equation | None:
        """An equation whose left side divides `monomial`."""
        base_powers, bases = self._algebra.base_powers, self._algebra.bases
        for variable, _ in monomial:
            atom = self._atoms[variable]
            if atom not in base_powers and (equation := self._find_rewrite(atom)):
                return equation
        earlier: dict[tuple[int, bool], Term] = {}
        for variable, count in monomial:
            atom = self._atoms[variable]
            if atom in base_powers:
                index, exponent = base_powers[atom]
                is_mergeable = bases[index].kind == "exp" or exponent.denominator > 1
                other = earlier.setdefault((index, is_mergeable), atom)
                if is_mergeable and (other is not atom or count > 1):
                    return self._merge_powers(other, atom)
                if other is not atom:
                    return self._cancel_inverse(index)
        return None

    def _merge_powers(self, first: Term, second: Term) -> Equation:
        if (first, second) not in self._equations:
            algebra = self._algebra
            (index, p), (_, q) = algebra.base_powers[first], algebra.base_powers[second]
            base = algebra.bases[index]
            merged = algebra.to_monomial_term(((index, p + q),)) if p + q else ONE

            def get_premises() -> Iterator[Premise]:
                if base.kind == "exp":
                    yield instantiate_law("exp_add", a=first.arguments[0], b=second.arguments[0])
                    yield instantiate_law("exp_tangent", a=0)
                else:
                    yield from filter(None, [base.nonnegative])
                    yield from add_exponents(base.term, p, q)
                    if p + q > 1:
                        yield from add_exponents(base.term, p + q - 1, 1)

            self._store((first, second), multiply(first, second), merged, get_premises)
        return self._equations[first, second]

    def _cancel_inverse(self, index: int) -> Equation:
        base = self._algebra.bases[index]
        if (base.term,) not in self._equations:
            self._store(
                (base.term,),
                multiply(base.term, divide(1, base.term)),
                ONE,
                lambda: filter(None, [base.nonzero, instantiate_law("inverse", a=base.term)]),
            )
        return self._equations[base.term,]

    def _store(
        self,
        key: tuple[Term, ...],
        left: Term,
        right: Term,
        get_premises: Callable[[], Iterator[Premise]],
    ) -> None:
        self._equations[key] = Equation(left, right, defer(build("==", left, right), get_premises))

    def _clear_denominator(
        self, polynomial: Polynomial, record: Callable[[Equation, Monomial, Rational], None]
    ) -> tuple[Monomial, Polynomial]:
        """Write `polynomial` as (1/q)^k times a polynomial without 1/q, for some sum q."""
        for variable in list_variables(polynomial):
            index, exponent = self._algebra.base_powers.get(self._atoms[variable], (0, 0))
            if exponent == -1 and self._algebra.bases[index].kind == "sum":
                break
        else:
            raise LogicError("the two terms have different normal forms")
        equation = self._cancel_inverse(index)
        denominator = self._expand(self._algebra.bases[index].term)
        by_degree: dict[Rational, Polynomial] = {}
        for monomial, coefficient in polynomial.items():
            rest = tuple(each for each in monomial if each[0] != variable)
            by_degree.setdefault(dict(monomial).get(variable, 0), {})[rest] = coefficient
        degree = int(max(by_degree))
        numerator: Polynomial = {}
        for count in range(degree):  # Horner's rule, with (1/q)^count = q (1/q)^(count + 1)
            numerator = add_polynomials(numerator, by_degree.get(count, {}))
            inverse_power = ((variable, count),) if count else ()
            for monomial, coefficient in numerator.items():
                record(equation, multiply_monomials(monomial, inverse_power), -coefficient)
            numerator = multiply_polynomials(numerator, denominator)
        return ((variable, degree),), add_polynomials(numerator, by_degree[degree])

    def _to_term(self, polynomial: Polynomial) -> Term:
        def build_factors(monomial: Monomial) -> Iterator[Term]:
            for variable, count in monomial:
                atom = self._atoms[variable]
                if count > 1 and is_expanded_exponent(build_number(count)):
                    yield power(atom, count)
                else:
                    yield from [atom] * int(count)

        return build_sum(
            build_product([build_number(coefficient), *build_factors(monomial)])
            for monomial, coefficient in polynomial.items()
        )
