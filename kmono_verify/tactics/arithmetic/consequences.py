"""Lemmas that follow from the facts: cancelled factors, logarithms, tangents and monotonicity."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.arithmetic.context import Context
from kmono_verify.tactics.arithmetic.equations import collect_by_power
from kmono_verify.tactics.arithmetic.expressions import (
    ONE,
    ZERO,
    build_product,
    compare,
    divide,
    is_comparison,
    is_expanded_exponent,
    iterate_arithmetic_subterms,
    multiply,
    power,
)
from kmono_verify.tactics.arithmetic.laws import instantiate_law
from kmono_verify.tactics.arithmetic.lemmas import Constraint, Deferred, Lemma, Premise, defer
from kmono_verify.tactics.arithmetic.polynomials import (
    FrozenPolynomial,
    Polynomial,
    add_polynomials,
    compute_content,
    freeze,
    get_constant,
    get_magnitude,
    list_variables,
    scale,
    split_content,
)

_MAX_PAIRED_TERM_COUNT = 9
_MAX_TANGENT_COUNT = 8


def cancel_factors(context: Context, lemma: Lemma) -> Lemma | None:
    """The lemma without its denominators and its factors of known sign, if it has any."""
    algebra = context.algebra
    operator, polynomial = lemma.constraint.operator, lemma.constraint.polynomial
    if len(polynomial) < 2 and not any(len(each) > 1 for each in polynomial):
        return None
    factors = context.factor_by_sign(polynomial)
    rest, terms = factors.rest, factors.positive
    if operator in (">", "!="):
        terms = terms + factors.nonnegative
    else:
        for each in factors.nonnegative:
            rest = algebra.multiply(rest, context.normalize(each))
    cofactor = build_product(terms)
    sign = context.check(compare(cofactor, ">" if terms is factors.positive else ">=", ZERO))
    if (rest and not terms) or not sign:
        return None

    def get_premises() -> list[Premise]:
        term = algebra.to_term(rest)
        return [
            *(lemma.proof, sign),
            context.equate(algebra.to_term(polynomial), multiply(term, cofactor)),
            instantiate_law("cancel_factor", a=term, c=cofactor),
            instantiate_law("multiply_zero", a=term, b=cofactor),
        ]

    return context.add_lemma(context.build_lemma(Constraint(operator, rest), get_premises))


def _apply_increasing(
    context: Context, function: str, left: Term, operator: str, right: Term, proofs: list[Deferred]
) -> list[Lemma]:
    """Apply `exp` or `log` to both sides of `left operator right`."""
    formula = compare(build(function, left), operator, build(function, right))
    orders = [(right, left)] * (operator != ">=") + [(left, right)] * (operator != ">")

    def get_premises() -> list[Premise]:
        return [*proofs, *(instantiate_law(f"{function}_monotone", a=a, b=b) for a, b in orders)]

    return context.add_formula(formula, defer(formula, get_premises))


def _take_logarithms(
    context: Context, left: Term, operator: str, right: Term, proof: Deferred
) -> list[Lemma]:
    if not (positive := context.check(compare(right, ">", ZERO))):
        if right is not ZERO and context.check(compare(right, ">=", ZERO)):
            context.normalizer.open_conditions[compare(right, ">", ZERO)] = None
        return []
    proofs = [proof, positive]
    if operator == "!=":
        if not (other := context.check(compare(left, ">", ZERO))):
            return []
        proofs.append(other)
    return _apply_increasing(context, "log", left, operator, right, proofs)


def take_logarithms(context: Context, lemma: Lemma) -> list[Lemma]:
    """Compare the logarithms of the positive and the negative part of a lemma."""
    polynomial = lemma.constraint.polynomial
    left = {monomial: value for monomial, value in polynomial.items() if value > 0}
    right = {monomial: -value for monomial, value in polynomial.items() if value < 0}
    if not left or not right or (len(left) > 1 and len(right) > 1):
        return []
    bases = [context.algebra.bases[index] for index in list_variables(polynomial)]
    if len(polynomial) > 2 and all(base.term.operator == "log" for base in bases):
        return []
    larger, smaller = context.algebra.to_term(left), context.algebra.to_term(right)
    return _take_logarithms(context, larger, lemma.constraint.operator, smaller, lemma.proof)


def take_logarithms_of_sides(context: Context, formula: Term) -> list[Lemma]:
    """The same for a fact as it is written, whose sides may be products of sums."""
    if not is_comparison(formula):
        return []
    left, right = formula.arguments
    operator = formula.operator.replace("<", ">")
    if operator != formula.operator:
        left, right = right, left
    if all(each.operator in ("add", "subtract") for each in (left, right)):
        return []
    return _take_logarithms(context, left, operator, right, context.formulas[formula])


def exponentiate(context: Context, lemma: Lemma) -> list[Lemma]:
    """From a linear inequality in logarithms to one in their arguments."""
    algebra, polynomial = context.algebra, lemma.constraint.polynomial
    coefficients = [
        value
        for monomial, value in polynomial.items()
        if algebra.to_monomial_term(monomial).operator == "log"
    ]
    if not coefficients:
        return []
    polynomial = scale(polynomial, 1 / Fraction(compute_content(coefficients)))
    if max(map(get_magnitude, coefficients)) > 8 * compute_content(coefficients):
        return []
    left = algebra.to_term({key: value for key, value in polynomial.items() if value > 0})
    right = algebra.to_term({key: -value for key, value in polynomial.items() if value < 0})
    return _apply_increasing(context, "exp", left, lemma.constraint.operator, right, [lemma.proof])


class TranscendentalTerms:
    """The exponents of the exponentials in some formulas, and the arguments of the logarithms."""

    def __init__(self, context: Context, formulas: Iterable[Term]) -> None:
        self._context = context
        self.exponents: list[Term] = []
        self.arguments: list[Term] = []
        self.powers: list[Term] = []
        self._seen: set[tuple[int, FrozenPolynomial]] = set()
        for term in iterate_arithmetic_subterms(formulas):
            with suppress(LogicError):
                self._classify(term)

    def _classify(self, term: Term) -> None:
        match term.operator, term.arguments:
            case "exp", (exponent,):
                self._append(self.exponents, exponent)
            case "log", (argument,) if self._context.check(compare(argument, ">", ZERO)):
                self._append(self.arguments, argument)
            case "power", (base, exponent) if not is_expanded_exponent(exponent):
                value = get_constant(self._context.normalize(exponent))
                if value is None or value.denominator > 1 or get_magnitude(value) > 32:
                    self.powers.append(term)
                    is_root = value is not None and get_magnitude(value) < 32
                    if not is_root and self._context.check(compare(base, ">", ZERO)):
                        self._append(self.arguments, base)
                        self._append(self.exponents, multiply(exponent, build("log", base)))

    def _append(self, terms: list[Term], term: Term) -> None:
        key = int(terms is self.exponents), freeze(self._context.normalize(term))
        if key not in self._seen:
            self._seen.add(key)
            terms.append(term)

    def add_tangents(self) -> list[Lemma]:
        context, lemmas = self._context, []
        for exponent in self.exponents:
            if get_constant(context.normalize(exponent)) is None:
                for each in (exponent, build("negate", exponent)):
                    lemmas += context.add_law("exp_above_tangent", a=each)
        for argument in self.arguments:
            if get_constant(context.normalize(argument)) is None:
                for each in (argument, divide(ONE, argument)):
                    lemmas += context.add_law("log_tangent", a=each)
        for term in self.powers:
            if term.variables:
                base, exponent = term.arguments
                lemmas += context.add_law("bernoulli_convex", a=base, p=exponent)
                lemmas += context.add_law("bernoulli_concave", a=base, p=exponent)
        return lemmas

    def add_monotonicity(self) -> list[Lemma]:
        """Order the images of each pair: outright if the order is known, else by a clause."""
        context, lemmas = self._context, []
        groups = [("exp", self.exponents, ZERO), ("log", self.arguments, ONE)]
        for function, terms, neutral in groups:
            for a, b in combinations([*terms[:_MAX_PAIRED_TERM_COUNT], neutral], 2):
                if a.variables or b.variables:
                    lemmas += self._order_images(f"{function}_monotone", a, b)
        for first, second in combinations(self.powers[:_MAX_PAIRED_TERM_COUNT], 2):
            (a, p), (b, q) = first.arguments, second.arguments
            if context.normalize(p) == context.normalize(q):
                lemmas += self._order_images("power_monotone", a, b, p=p)
                orders = compare(a, "<=", b), compare(b, "<=", a)
                context.normalizer.open_conditions |= dict.fromkeys(orders)
        for term in self.powers:
            base, exponent = term.arguments
            if not context.check(compare(base, ">", ZERO)):
                lemmas += self._order_images("power_monotone", base, ONE, p=exponent)
        factorials = [
            base.term for base in context.algebra.bases if base.term.operator == "factorial"
        ]
        for first, second in combinations(factorials[:_MAX_PAIRED_TERM_COUNT], 2):
            for m, n in ((first, second), (second, first)):
                lemmas += context.add_law("factorial_monotone", m=m.arguments[0], n=n.arguments[0])
        return lemmas

    def _order_images(self, law: str, a: Term, b: Term, **values: Term) -> list[Lemma]:
        context = self._context
        for small, large in ((a, b), (b, a)):
            if context.check(compare(small, "<=", large)):
                if context.check(compare(small, "<", large)):
                    return context.add_law(law, a=small, b=large, **values)
                return context.add_law(law, a=large, b=small, **values)
        return context.add_law(law, a=a, b=b, **values) + context.add_law(law, a=b, b=a, **values)


def add_ratio_tangents(context: Context, polynomials: Sequence[Polynomial]) -> None:
    """Tangents to the quotient of two exponentials of `polynomials`, and to the logarithm of a
    product of the arguments of their logarithms."""
    algebra = context.algebra
    exponents: dict[Term, None] = {}
    for polynomial in polynomials:
        parts = [
            {
                next(iter(algebra.bases[i].polynomial)): e
                for i, e in monomial
                if algebra.bases[i].kind == "exp"
            }
            for monomial in polynomial
        ]
        distinct = list({freeze(each): each for each in parts}.values())
        for first, second in permutations(distinct if len(distinct) <= 4 else (), 2):
            exponents[algebra.to_term(add_polynomials(first, second, -1))] = None
    arguments: dict[Term, None] = {}
    for polynomial in (*polynomials, *map(context.normalize, exponents)):
        arguments |= dict.fromkeys(_iterate_log_arguments(context, polynomial))
    for exponent in list(exponents)[:_MAX_TANGENT_COUNT]:
        if exponent.variables:
            context.add_law("exp_above_tangent", a=exponent)
    for argument in list(arguments)[:_MAX_TANGENT_COUNT]:
        context.add_law("log_tangent", a=argument)
        context.add_law("log_tangent", a=divide(1, argument))


def _iterate_log_arguments(context: Context, polynomial: Polynomial) -> Iterator[Term]:
    bases = context.algebra.bases
    # The logarithms that have proportional coefficients, as the powers of one argument.
    groups: dict[FrozenPolynomial, list[tuple[Term, Rational]]] = {}
    for index in list_variables(polynomial):
        if bases[index].term.operator == "log" and (
            coefficient := collect_by_power(polynomial, index).get(1)
        ):
            content, primitive = split_content(coefficient)
            groups.setdefault(freeze(primitive), []).append(
                (bases[index].term.arguments[0], content)
            )
    for group in groups.values():
        unit = max(get_magnitude(content) for _, content in group)
        product = build_product(power(base, content / Fraction(unit)) for base, content in group)
        if product.variables:
            yield product
    varying = [base for group in groups.values() for base, _ in group if base.variables]
    if len(varying) == 1:
        others = (base.term.arguments[0] for base in bases if base.term.operator == "log")
        varying += [
            each
            for each in others
            if each.variables and each.operator == "variable" and each not in varying
        ][:1]
    for first, second in combinations(varying[:4], 2):
        yield divide(first, second)
    if len(varying) == 2:
        yield from (
            divide(varying[0], multiply(factor, varying[1])) for factor in (2, Fraction(1, 2))
        )


def add_product_signs(context: Context, formulas: Sequence[Term]) -> None:
    """The signs of products and quotients of sums, which expansion hides."""
    for term in iterate_arithmetic_subterms(formulas):
        if term.operator not in ("multiply", "divide", "power"):
            continue
        operands = term.arguments[:1] if term.operator == "power" else term.arguments
        if len(context.normalize(term)) > 1 and all(each.operator != "number" for each in operands):
            for operator in (">", ">="):
                if proof := context.check(formula := compare(term, operator, ZERO)):
                    context.add_formula(formula, proof)
                    break
