"""Rewrites a term to a polynomial of `algebra.py`, and records the equations that justify it.

With a positive base, a power becomes an exponential, the logarithm of a product a sum, and the
exponential of a sum a product. A term whose side condition is not known stays an atom.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, floor
from typing import Protocol

lazy from flint import ctx

from kmono_verify.logic import rules
from kmono_verify.logic.encoding import MAX_EXPANDED_EXPONENT
from kmono_verify.logic.errors import UndefinedError
from kmono_verify.logic.numbers import Rational, enclose, fold_constants
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build, build_number, replace_arguments
from kmono_verify.tactics.arithmetic.algebra import Algebra
from kmono_verify.tactics.arithmetic.budget import Budget
from kmono_verify.tactics.arithmetic.certificates import (
    Certifier,
    Equation,
    add_exponents,
    expand_ring_operation,
)
from kmono_verify.tactics.arithmetic.expressions import (
    ONE,
    ZERO,
    add,
    apply,
    build_sum,
    compare,
    divide,
    multiply,
    negate_formula,
    power,
    subtract,
)
from kmono_verify.tactics.arithmetic.laws import instantiate_law
from kmono_verify.tactics.arithmetic.lemmas import Deferred, Premise, defer
from kmono_verify.tactics.arithmetic.polynomials import (
    Monomial,
    Polynomial,
    factor_integer,
    freeze,
    get_magnitude,
    invert_monomial,
    multiply_monomials,
    scale,
    split_content,
)

type Rewrite = tuple[Term, Callable[[], Iterable[Premise]]]

_MAX_CONSTANT_BITS = 1 << 13
_MAX_EXPANDED_POWER = 2 * MAX_EXPANDED_EXPONENT
_MAX_RECURRENCE_LENGTH = 12


class Facts(Protocol):
    def check(self, formula: Term) -> Deferred | None:
        """A proof of `formula`, if there is a cheap one."""

    def add_atom_laws(self, atom: Term) -> None:
        """Record what holds of a new atom."""


class Normalizer:
    def __init__(self, facts: Facts, budget: Budget) -> None:
        self.algebra = Algebra(budget)
        self.equate = Certifier(self.algebra, self._find_rewrite).equate
        self.substitutions: dict[Term, Rewrite] = {}
        self.open_conditions: dict[Term, None] = {}  # deciding one would allow a further rewrite
        self._facts = facts
        self._rewrites: dict[Term, Equation] = {}
        self._nested_terms: set[Term] = set()

    def normalize(self, term: Term) -> Polynomial:
        algebra = self.algebra
        if (polynomial := algebra.normal_forms.get(term)) is None:
            polynomial = expand_ring_operation(term, self.normalize, algebra.multiply)
            if polynomial is None:
                polynomial = self._normalize_atom(term)
            algebra.normal_forms[term] = polynomial
        return polynomial

    def _find_rewrite(self, atom: Term) -> Equation | None:
        if atom not in self._rewrites and atom not in self.algebra.base_powers:
            self._normalize_atom(atom)
        return self._rewrites.get(atom)

    def _normalize_atom(self, term: Term) -> Polynomial:
        algebra = self.algebra
        rewrite = None
        if term not in self._nested_terms:  # a side condition may mention the term itself
            self._nested_terms.add(term)
            try:
                rewrite = self.substitutions.get(term) or self._rewrite(term)
            finally:
                self._nested_terms.discard(term)
        if term in algebra.base_powers:
            return {(algebra.base_powers[term],): 1}
        if rewrite is None or rewrite[0] is term:
            polynomial = algebra.register_atom(term)
            self._facts.add_atom_laws(term)
            return polynomial
        replacement, get_premises = rewrite
        proof = defer(build("==", term, replacement), get_premises)
        self._rewrites[term] = Equation(term, replacement, proof)
        return self.normalize(replacement)

    def _rewrite(self, term: Term) -> Rewrite | None:
        arguments = term.arguments
        if not arguments:
            return None
        if term.operator == "divide":
            return self._rewrite_inverse(arguments[1]) or self._normalize_arguments(term)
        if term.operator == "if":
            for condition, value in ((arguments[0], 1), (negate_formula(arguments[0]), 2)):
                if proof := self._require(condition):
                    return arguments[value], lambda: [proof]
            return None
        if rewrite := self._split_operand(term) or self._normalize_arguments(term):
            return rewrite
        match term.operator:
            case "exp":
                return self._rewrite_exp(*arguments)
            case "log":
                return self._rewrite_log(*arguments)
            case "power":
                return _fold_constant(term) or self._rewrite_power(*arguments)
            case "abs" | "min" | "max":
                return self._rewrite_selection(term)
            case "floor" | "ceil":
                return _fold_constant(term) or self._rewrite_rounding(term)
            case "factorial":
                return _fold_constant(term) or self._rewrite_factorial(*arguments)
            case "binomial":
                return _fold_constant(term) or self._rewrite_binomial(*arguments)
        return None

    def _require(self, condition: Term) -> Deferred | None:
        if (proof := self._facts.check(condition)) is None:
            self.open_conditions[condition] = None
        return proof

    def _split_operand(self, term: Term) -> Rewrite | None:
        """Take apart the logarithm or the power of a product before expansion hides its factors."""
        operand, check = term.arguments[0], self._facts.check
        if term.operator not in ("log", "power") or operand.operator not in (
            "multiply",
            "divide",
            "power",
        ):
            return None
        if len(self.normalize(operand)) == 1 and not self.algebra.has_denominator(
            self.normalize(operand)
        ):
            return None
        a, b = operand.arguments
        conditions = [
            compare(each, ">", 0) for each in ((a,) if operand.operator == "power" else (a, b))
        ]
        if not (positive := check(build("and", *conditions))):
            return None
        if term.operator == "power":
            exponent, sign = term.arguments[1], check(compare(operand, ">", 0))
            if sign is None or (exponent.operator == "number" and exponent.data.denominator == 1):
                return None
            replacement = build("exp", multiply(exponent, build("log", operand)))
            return replacement, lambda: [
                sign,
                instantiate_law("power_as_exp", a=operand, p=exponent),
            ]
        if operand.operator == "power":
            return multiply(b, build("log", a)), lambda: [
                positive,
                instantiate_law("log_power", a=a, p=b),
            ]
        operation = "add" if operand.operator == "multiply" else "subtract"
        return build(operation, build("log", a), build("log", b)), lambda: [
            positive,
            instantiate_law(f"log_{operand.operator}", a=a, b=b),
        ]

    def _normalize_arguments(self, term: Term) -> Rewrite | None:
        algebra = self.algebra

        def normalize_argument(argument: Term) -> Term:
            if argument.sort is not REAL:
                return argument
            polynomial = self.normalize(argument)
            if algebra.has_denominator(polynomial):
                polynomial = algebra.reduce_fractions(polynomial)
            return algebra.to_term(polynomial)

        arguments = tuple(map(normalize_argument, term.arguments))
        if arguments == term.arguments:
            return None
        if term.operator in ("log", "power"):  # the sign of a term may be plainer before expansion
            self._facts.check(compare(term.arguments[0], ">", 0))

        def get_premises() -> Iterable[Premise]:
            pairs = zip(term.arguments, arguments, strict=True)
            yield from (self.equate(old, new) for old, new in pairs if old is not new)
            if term.operator == "power":  # the encoder may expand the new power
                (base, p), (new_base, q) = term.arguments, arguments
                yield instantiate_law("power_congruence", a=base, b=new_base, p=p, q=q)

        return replace_arguments(term, arguments), get_premises

    def _factor_with_signs(self, term: Term) -> tuple[Rational, Monomial]:
        """The coefficient of `term`, and its factors as bases. A negative factor is negated."""
        algebra = self.algebra
        factorization = algebra.factorize(self.normalize(term))
        coefficient, monomial = factorization.coefficient, factorization.monomial
        for factor, multiplicity in factorization.factors:
            opposite = scale(factor, -1)
            if not self._facts.check(compare(algebra.to_term(factor), ">", 0)) and (
                self._facts.check(compare(algebra.to_term(opposite), ">", 0))
            ):
                factor, coefficient = opposite, coefficient * (-1) ** multiplicity
            monomial = multiply_monomials(
                monomial, ((algebra.register_base(factor), multiplicity),)
            )
        return coefficient, monomial

    def check_base(self, index: int, operator: str) -> bool:
        """Whether a base is known to compare so with 0. The proof is stored in the base."""
        base = self.algebra.bases[index]
        if base.kind == "exp":
            return True
        if (operator == "!=" or base.nonnegative) and (operator == ">=" or base.nonzero):
            return True
        if proof := self._facts.check(compare(base.term, operator, 0)):
            if operator != "!=":
                base.nonnegative = base.nonnegative or proof
            if operator != ">=":
                base.nonzero = base.nonzero or proof
        return proof is not None

    def _rewrite_inverse(self, divisor: Term) -> Rewrite | None:
        algebra = self.algebra
        coefficient, monomial = self._factor_with_signs(divisor)
        if not coefficient:
            return None
        for index, _ in monomial:
            if not self.check_base(index, "!="):
                if not (nonzero := self._require(compare(divisor, "!=", 0))):
                    return None
                algebra.bases[index].nonzero = self._derive_nonzero_factor(divisor, nonzero, index)
        inverse = algebra.expand_bases({invert_monomial(monomial): 1 / Fraction(coefficient)})
        replacement = algebra.to_term(inverse)
        return replacement, lambda: [
            instantiate_law("inverse_unique", a=divisor, b=replacement),
            self.equate(multiply(divisor, replacement), ONE),
        ]

    def _derive_nonzero_factor(self, product: Term, nonzero: Deferred, index: int) -> Deferred:
        algebra = self.algebra
        coefficient, monomial = self._factor_with_signs(product)
        factor = ((index, min(1, dict(monomial)[index])),)
        cofactor = {multiply_monomials(monomial, invert_monomial(factor)): coefficient}
        left, right = (
            algebra.to_monomial_term(factor),
            algebra.to_term(algebra.expand_bases(cofactor)),
        )
        base, exponent = algebra.bases[index].term, factor[0][1]
        return defer(
            compare(base, "!=", 0),
            lambda: [
                nonzero,
                instantiate_law("multiply_zero", a=left, b=right),
                instantiate_law("power_of_zero", p=exponent),
                self.equate(product, multiply(left, right)),
            ],
        )

    def _rewrite_exp(self, argument: Term) -> Rewrite | None:
        algebra = self.algebra
        summands = sorted(self.normalize(argument).items())
        if not summands:
            return ONE, lambda: [instantiate_law("exp_tangent", a=0)]
        if len(summands) > 1:
            middle = len(summands) // 2
            a, b = (algebra.to_term(dict(half)) for half in (summands[:middle], summands[middle:]))
            product = multiply(build("exp", a), build("exp", b))
            return product, lambda: [instantiate_law("exp_add", a=a, b=b)]
        ((monomial, coefficient),) = summands
        logarithm = algebra.to_monomial_term(monomial)
        if logarithm.operator == "log":
            (base,) = logarithm.arguments
            is_expandable = self._is_small_power(base, coefficient)
            if is_expandable and (positive := self._facts.check(compare(base, ">", 0))):
                if 0 < coefficient < 1:
                    self._register_root(base, coefficient)
                law = "power_as_exp"
                return power(base, coefficient), lambda: [
                    positive,
                    instantiate_law(law, a=base, p=coefficient),
                ]
        index = algebra.register_exponential(monomial)
        return algebra.to_monomial_term(((index, coefficient),)), list

    def _is_small_power(self, base: Term, exponent: Rational) -> bool:
        if base.operator == "number":
            bit_count = max(each.bit_length() for each in base.data.as_integer_ratio())
            return (
                get_magnitude(exponent) <= 1
                or bit_count * get_magnitude(exponent) <= 4 * _MAX_CONSTANT_BITS
            )
        return get_magnitude(exponent) <= _MAX_EXPANDED_POWER / len(self.normalize(base)) ** 2 or (
            get_magnitude(exponent) <= 4
        )

    def _register_root(self, base: Term, exponent: Rational) -> Term:
        index = self.algebra.register_base(self.normalize(base))
        self.check_base(index, ">=")
        return self.algebra.to_monomial_term(((index, exponent),))

    def _rewrite_log(self, argument: Term) -> Rewrite | None:
        algebra = self.algebra
        coefficient, monomial = self._factor_with_signs(argument)
        if coefficient <= 0 or not all(self.check_base(index, ">") for index, _ in monomial):
            self._require(compare(argument, ">", 0))
            for index, _ in monomial:
                self._require(compare(algebra.bases[index].term, ">", 0))
            return None
        numerator, denominator = coefficient.as_integer_ratio()
        if max(numerator, denominator).bit_length() > _MAX_CONSTANT_BITS:
            return None
        powers: list[tuple[Term, Rational]] = [
            (build_number(prime), sign * count)
            for part, sign in ((numerator, 1), (denominator, -1))
            for prime, count in factor_integer(part)
        ]
        powers += [(algebra.bases[index].term, exponent) for index, exponent in monomial]
        if powers == [(argument, 1)] and argument.operator != "exp":
            return None
        summands = []
        for base, exponent in powers:
            if base.operator == "exp":
                summands.append(multiply(exponent, base.arguments[0]))
            elif self._is_small_power(base, exponent):
                logarithm = build("log", base)
                if logarithm not in algebra.normal_forms:
                    algebra.register_atom(logarithm)
                summands.append(multiply(exponent, logarithm))
            else:
                return None
        total = build_sum(summands)
        return total, lambda: [
            instantiate_law("log_exp", a=total),
            self.equate(argument, build("exp", total)),
        ]

    def _rewrite_power(self, base: Term, exponent: Term) -> Rewrite | None:
        check = self._facts.check
        positive = check(compare(base, ">", 0))
        is_rational = exponent.operator == "number"
        if is_rational and self._is_small_power(base, exponent.data):
            value = exponent.data
            sign = positive or check(compare(base, ">=" if value.denominator > 1 else "!=", 0))
            if value < 0 and sign and (positive or value.denominator == 1):
                inverse = power(base, -value)
                return divide(1, inverse), lambda: [
                    sign,
                    *add_exponents(base, value, -value),
                    instantiate_law("inverse_unique", a=inverse, b=power(base, value)),
                ]
            if value > 1 and (sign or value.denominator == 1):
                whole = floor(value) if value.denominator > 1 else MAX_EXPANDED_EXPONENT
                product = multiply(power(base, whole), power(base, value - whole))
                return product, lambda: filter(
                    None, [sign, *add_exponents(base, whole, value - whole)]
                )
            if 0 < value < 1 and sign and not check(compare(base, "<=", 0)):
                logarithm = positive and self.normalize(build("log", base))
                if not logarithm or self._is_atomic_logarithm(logarithm, base):
                    if not positive:
                        self.open_conditions[compare(base, ">", 0)] = None
                    return self._register_root(base, value), list
        if positive:
            replacement = build("exp", multiply(exponent, build("log", base)))
            return replacement, lambda: [
                positive,
                instantiate_law("power_as_exp", a=base, p=exponent),
            ]
        if zero := check(compare(base, "==", 0)):
            if exponent_sign := self._require(compare(exponent, ">", 0)):
                return ZERO, lambda: [
                    zero,
                    exponent_sign,
                    instantiate_law("power_of_zero", p=exponent),
                ]
        else:
            self.open_conditions[compare(base, ">", 0)] = None
        if zero_exponent := check(compare(exponent, "==", 0)):
            law = "exponent_congruence"
            return ONE, lambda: [zero_exponent, instantiate_law(law, a=base, p=exponent, q=0)]
        return self._lower_exponent(base, exponent)

    def _is_atomic_logarithm(self, logarithm: Polynomial, base: Term) -> bool:
        index = self.algebra.find_atom(logarithm)
        return index is not None and self.algebra.bases[index].term.arguments == (base,)

    def _lower_exponent(self, base: Term, exponent: Term) -> Rewrite | None:
        """a^(n + 1) is a^n a for a natural n, whatever the sign of a."""
        if exponent.operator == "number":
            return None
        if not 1 <= self.normalize(exponent).get((), 0) <= _MAX_RECURRENCE_LENGTH:
            return None
        smaller = subtract(exponent, 1)
        conditions = build("and", build("is_integer", smaller), compare(smaller, ">=", 0))
        if not (natural := self._facts.check(conditions)):
            return None
        return multiply(power(base, smaller), base), lambda: [
            natural,
            instantiate_law("power_successor", a=base, p=smaller),
        ]

    def _rewrite_selection(self, term: Term) -> Rewrite | None:
        """The encoder interprets `abs`, `min` and `max`, so an order of the operands suffices."""
        first = term.arguments[0]
        second = build("negate", first) if term.operator == "abs" else term.arguments[1]
        operator = "<=" if term.operator == "min" else ">="
        for selected, other in ((first, second), (second, first)):
            if order := self._facts.check(compare(selected, operator, other)):
                return selected, lambda: [order]
        if term.operator == "abs":
            content, primitive = split_content(self.normalize(first))
            if content != 1:
                return multiply(
                    get_magnitude(content), build("abs", self.algebra.to_term(primitive))
                ), list
        elif freeze(self.normalize(second)) < freeze(self.normalize(first)):
            return build(term.operator, second, first), list
        self.open_conditions[compare(first, operator, second)] = None
        return None

    def _rewrite_rounding(self, term: Term) -> Rewrite | None:
        """Move the integer summands out of a floor or a ceiling."""
        algebra, (argument,) = self.algebra, term.arguments
        polynomial = self.normalize(argument)
        whole = {
            monomial: coefficient
            for monomial, coefficient in polynomial.items()
            if monomial
            and self._facts.check(build("is_integer", algebra.to_term({monomial: coefficient})))
        }
        if constant := (floor if term.operator == "floor" else ceil)(polynomial.get((), 0)):
            whole[()] = constant
        shift = algebra.to_term(whole)
        if not whole or not (integer := self._facts.check(build("is_integer", shift))):
            return None
        rest = subtract(argument, shift)
        law = f"{term.operator}_shift"
        return add(build(term.operator, rest), shift), lambda: [
            integer,
            instantiate_law(law, a=rest, n=shift),
        ]

    def _rewrite_factorial(self, argument: Term) -> Rewrite | None:
        offset = self.normalize(argument).get((), 0)
        if not 1 <= get_magnitude(offset) <= _MAX_RECURRENCE_LENGTH:
            return None
        smaller = subtract(argument, 1) if offset > 0 else argument
        integer = self._facts.check(build("is_integer", smaller))
        if not integer or not (sign := self._require(compare(smaller, ">=", 0))):
            return None
        larger = add(smaller, 1)
        premises: list[Premise] = [integer, sign, instantiate_law("factorial_successor", n=smaller)]
        if offset > 0:
            return multiply(larger, build("factorial", smaller)), lambda: premises
        term, successor = build("factorial", smaller), build("factorial", larger)
        return divide(successor, larger), lambda: [
            *premises,
            instantiate_law("solve_product", a=term, b=larger, c=successor),
        ]

    def _rewrite_binomial(self, n: Term, k: Term) -> Rewrite | None:
        check = self._facts.check
        conditions = build("is_integer", n), build("is_integer", k), compare(n, ">=", 0)
        if not (defined := check(build("and", *conditions))):
            return None
        if k is ZERO:
            return ONE, lambda: [defined, instantiate_law("binomial_zero", n=n)]
        if k.operator == "number" and 0 < k.data <= _MAX_RECURRENCE_LENGTH:
            smaller = k.data - 1
            product = multiply(apply("binomial", n, smaller), subtract(n, smaller))
            law = "binomial_successor"
            return divide(product, k), lambda: [defined, instantiate_law(law, n=n, k=smaller)]
        if outside := check(build("or", compare(k, "<", 0), compare(k, ">", n))):
            return ZERO, lambda: [defined, outside, instantiate_law("binomial_sign", n=n, k=k)]
        lower, upper = self._require(compare(k, ">=", 0)), self._require(compare(k, "<=", n))
        if not lower or not upper:
            return None
        top, left, right = (build("factorial", each) for each in (n, k, subtract(n, k)))
        bottom = multiply(left, right)
        if not (nonzero := check(compare(bottom, "!=", 0))):
            return None
        return divide(top, bottom), lambda: [
            *(defined, lower, upper, nonzero),
            instantiate_law("binomial_factorials", n=n, k=k),
            instantiate_law("solve_product", a=build("binomial", n, k), b=bottom, c=top),
        ]


def _fold_constant(term: Term) -> Rewrite | None:
    if term.variables:
        return None
    try:
        value = fold_constants(term)
    except UndefinedError:
        return None
    if (number := find_integer_value(value) if isinstance(value, Term) else value) is None:
        return None
    return build_number(number), lambda: [rules.evaluate(compare(term, "==", number))]


def find_integer_value(term: Term) -> int | None:
    """The value of a closed floor or ceiling, if a ball determines it."""
    for precision in (128, 1024) if term.operator in ("floor", "ceil") else ():
        with ctx.workprec(precision):
            ball = enclose(term)
            if ball.is_integer() and abs(ball) < 1 << precision:
                return int(ball.unique_fmpz())
    return None
