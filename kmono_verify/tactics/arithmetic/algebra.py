"""The ring in which terms are normalized. Nothing here proves anything.

A variable of a polynomial is the index of a `Base`, and its exponent is rational:

| kind | `term` | exponents in a normal form |
|---|---|---|
| `atom` | a term that the ring does not interpret | any |
| `sum` | `polynomial`, which is usually irreducible | below 1 |
| `prime` | a natural number | between 0 and 1 |
| `exp` | the exponential of `polynomial`, which is a monomial | any |

A negative exponent needs `nonzero`, and a fractional one `nonnegative`, except on an `exp`.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import floor

from kmono_verify.logic.encoding import MAX_EXPANDED_EXPONENT
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.terms import Term, build, build_number
from kmono_verify.tactics.arithmetic.budget import Budget
from kmono_verify.tactics.arithmetic.expressions import (
    build_product,
    build_sum,
    compare,
    divide,
    multiply,
    power,
)
from kmono_verify.tactics.arithmetic.lemmas import Constraint, Deferred
from kmono_verify.tactics.arithmetic.polynomials import (
    FrozenPolynomial,
    Monomial,
    Polynomial,
    accumulate,
    add_polynomials,
    build_constant,
    compute_common_monomial,
    factor_primitive,
    freeze,
    get_constant,
    get_leading_monomial,
    invert_monomial,
    multiply_monomials,
    multiply_polynomials,
    scale,
    simplify_rational,
    split_content,
)

_MAX_DIVISION_STEP_COUNT = 500


@dataclass(slots=True, eq=False)
class Base:
    kind: str
    term: Term
    polynomial: Polynomial
    nonzero: Deferred | None = None
    nonnegative: Deferred | None = None


@dataclass(slots=True)
class Factorization:
    """`coefficient * monomial * product(factor ** multiplicity)`. The coefficient of 0 is 0."""

    coefficient: Rational
    monomial: Monomial
    factors: list[tuple[Polynomial, int]]


class Algebra:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.bases: list[Base] = []
        # The terms that the encoder sees as atoms in a normal form: each one's base and exponent.
        self.base_powers: dict[Term, tuple[int, Rational]] = {}
        self.normal_forms: dict[Term, Polynomial] = {}
        self._indices: dict[Term, int] = {}
        self._expandable: set[int] = set()
        self._monomial_terms: dict[Monomial, Term] = {}
        self._factorizations: dict[FrozenPolynomial, Factorization] = {}

    def _register(self, kind: str, term: Term, polynomial: Polynomial) -> int:
        if term not in self._indices:
            self._indices[term] = len(self.bases)
            if kind in ("sum", "prime"):
                self._expandable.add(len(self.bases))
            self.bases.append(Base(kind, term, polynomial))
        return self._indices[term]

    def register_atom(self, term: Term) -> Polynomial:
        index = self._register("atom", term, {})
        self.base_powers.setdefault(term, (index, 1))
        polynomial: Polynomial = {((index, 1),): 1}
        self.bases[index].polynomial = self.normal_forms[term] = polynomial
        return polynomial

    def register_base(self, polynomial: Polynomial) -> int:
        """The index of the base that equals `polynomial`."""
        if (index := self.find_atom(polynomial)) is not None:
            return index
        kind = "sum" if get_constant(polynomial) is None else "prime"
        return self._register(kind, self.to_term(polynomial), polynomial)

    def register_exponential(self, monomial: Monomial) -> int:
        return self._register("exp", build("exp", self.to_term({monomial: 1})), {monomial: 1})

    def find_atom(self, polynomial: Polynomial) -> int | None:
        match list(polynomial.items()):
            case [([(index, 1)], 1)] if self.bases[index].kind == "atom":
                return index
        return None

    def expand_bases(self, polynomial: Polynomial) -> Polynomial:
        """Multiply out the powers of sums and primes whose exponents are not normal."""
        if not self._expandable:
            return polynomial
        result: Polynomial = {}
        for monomial, coefficient in polynomial.items():
            for index, exponent in monomial:
                if index in self._expandable and (
                    exponent >= 1 or (exponent < 0 and self.bases[index].kind == "prime")
                ):
                    base, count = self.bases[index], floor(exponent)
                    rest = {multiply_monomials(monomial, ((index, -count),)): coefficient}
                    if base.kind == "prime":
                        factor = build_constant(
                            simplify_rational(Fraction(base.polynomial[()]) ** count)
                        )
                    else:
                        factor = self.raise_to(base.polynomial, count)
                    for each in self.multiply(rest, factor).items():
                        accumulate(result, *each)
                    break
            else:
                accumulate(result, monomial, coefficient)
        return result

    def multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        self.budget.spend_units(1 + len(left) * len(right))
        return self.expand_bases(multiply_polynomials(left, right))

    def raise_to(self, polynomial: Polynomial, exponent: int) -> Polynomial:
        result: Polynomial = {(): 1}
        for _ in range(exponent):
            result = self.multiply(result, polynomial)
        return result

    def has_denominator(self, polynomial: Polynomial) -> bool:
        """Whether a sum has a negative exponent. Then `polynomial` may be 0 and not be empty."""
        return any(
            exponent < 0 and index in self._expandable
            for monomial in polynomial
            for index, exponent in monomial
        )

    def reduce_fractions(self, polynomial: Polynomial) -> Polynomial:
        """Divide numerators by denominators with remainder: d/(d + 1) becomes 1 - 1/(d + 1)."""
        if not self.has_denominator(polynomial):
            return polynomial
        for _ in range(_MAX_DIVISION_STEP_COUNT):
            for monomial, coefficient in polynomial.items():
                if zero := self._find_vanishing_multiple(monomial):
                    polynomial = add_polynomials(polynomial, zero, -coefficient)
                    break
            else:
                break
        return polynomial

    def _find_vanishing_multiple(self, monomial: Monomial) -> Polynomial | None:
        """A polynomial that equals 0, and whose leading term is `monomial`."""
        exponents = dict(monomial)
        for index, exponent in monomial:
            if exponent < 0 and index in self._expandable:
                divisor = self.bases[index].polynomial
                leading = get_leading_monomial(divisor)
                if all(exponents.get(each, 0) >= count > 0 for each, count in leading):
                    quotient = multiply_monomials(monomial, invert_monomial(leading))
                    zero = add_polynomials(divisor, {((index, 1),): 1}, -1)
                    return self.multiply(zero, {quotient: 1 / Fraction(divisor[leading])})
        return None

    def factorize(self, polynomial: Polynomial) -> Factorization:
        key = freeze(polynomial)
        if key not in self._factorizations:
            self._factorizations[key] = self._compute_factorization(polynomial)
        return self._factorizations[key]

    def _compute_factorization(self, polynomial: Polynomial) -> Factorization:
        self.budget.spend_units(10 * len(polynomial))
        common: Monomial = ()
        while monomial := compute_common_monomial(polynomial):
            common = multiply_monomials(common, monomial)
            polynomial = self.multiply(polynomial, {invert_monomial(monomial): 1})
        if (constant := get_constant(polynomial)) is not None:
            return Factorization(constant, common, [])
        coefficient, primitive = split_content(polynomial)
        factors = []
        for frozen, multiplicity in factor_primitive(freeze(primitive)):
            factor = dict(frozen)
            for sign in (1, -1):
                index = self._indices.get(self.to_term(scale(factor, sign)))
                if index is not None and index in dict(common):
                    common = multiply_monomials(common, ((index, multiplicity),))
                    coefficient *= sign**multiplicity
                    break
            else:
                factors.append((factor, multiplicity))
        return Factorization(coefficient, common, factors)

    def to_term(self, polynomial: Polynomial) -> Term:
        self.budget.spend_units(3 * len(polynomial))
        summands = []
        for monomial, coefficient in sorted(polynomial.items()):
            if not monomial:
                summands.append(build_number(coefficient))
            else:
                term = self.to_monomial_term(monomial)
                summands.append(term if coefficient == 1 else multiply(coefficient, term))
        term = build_sum(summands)
        self.normal_forms.setdefault(term, polynomial)
        return term

    def to_monomial_term(self, monomial: Monomial) -> Term:
        if monomial not in self._monomial_terms:
            if len(monomial) == 1:
                term = self._build_base_power(*monomial[0])
            else:
                term = build_product(self.to_monomial_term((each,)) for each in monomial)
            self._monomial_terms[monomial] = term
        return self._monomial_terms[monomial]

    def _build_base_power(self, index: int, exponent: Rational) -> Term:
        base = self.bases[index]

        def register(term: Term, count: Rational) -> Term:
            self.base_powers[term] = index, count
            self.normal_forms.setdefault(term, {((index, count),): 1})
            return term

        if base.kind == "exp":
            return register(build("exp", self.to_term(scale(base.polynomial, exponent))), exponent)
        whole = floor(exponent)
        if abs(whole) > 8 * MAX_EXPANDED_EXPONENT:
            raise LogicError(f"the exponent {whole} is too large to expand")
        unit = base.term if whole >= 0 else register(divide(1, base.term), -1)
        full_count, remainder = divmod(abs(whole), MAX_EXPANDED_EXPONENT)
        counts = [MAX_EXPANDED_EXPONENT] * full_count + [remainder]
        factors = [unit if count == 1 else power(unit, count) for count in counts if count]
        if fraction := exponent - whole:
            factors.append(register(power(base.term, fraction), fraction))
        return build_product(factors)

    def to_formula(self, constraint: Constraint) -> Term:
        if constraint.atom is not None:
            return (
                constraint.atom if constraint.operator == "atom" else build("not", constraint.atom)
            )
        if constraint.operator in ("and", "or"):
            return build(constraint.operator, *map(self.to_formula, constraint.parts))
        return compare(self.to_term(constraint.polynomial), constraint.operator, 0)
