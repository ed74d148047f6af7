"""Products of lemmas, chosen so that a linear combination of them may be a contradiction.

A monomial of a lemma can be cancelled only by a lemma in which it has the opposite sign. The search
starts at the goal, supplies such lemmas by multiplying known ones by monomials, and prefers the
products that introduce the fewest new monomials.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations_with_replacement, count

from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.terms import TRUE
from kmono_verify.tactics.arithmetic.bounds import multiply_lemmas
from kmono_verify.tactics.arithmetic.context import Context
from kmono_verify.tactics.arithmetic.expressions import multiply
from kmono_verify.tactics.arithmetic.lemmas import Constraint, Lemma, Premise, defer
from kmono_verify.tactics.arithmetic.polynomials import (
    Monomial,
    count_coefficient_bits,
    get_constant,
    get_magnitude,
    invert_monomial,
    multiply_monomials,
)

_MAX_FACTOR_SIZE = 12
_MAX_PAIRED_LEMMA_COUNT = 45
_MAX_FACTOR_BITS = 64  # z3 does not count its work on long numbers
_FACT_COST = 2
_EXPONENT_MARGIN = 3  # by which a multiplier may exceed the exponents of the lemmas


class ProductSearch:
    def __init__(self, context: Context, goal_lemmas: Sequence[Lemma]) -> None:
        self._context = context
        self._factors: list[Lemma] = []
        self._occurrences: dict[tuple[int, bool], list[tuple[Lemma, Monomial]]] = {}
        self._known: set[Monomial] = {()}
        self._requested: set[tuple[Monomial, int]] = set()
        self._proposed: set[tuple[Lemma, Monomial]] = set()
        # Either a request (None, monomial, sign), or a product (lemma, multiplier, sign).
        self._queue: list[tuple[int, int, Lemma | None, Monomial, int]] = []
        self._counter = count()
        self._collect_factors()
        self._max_exponent = _EXPONENT_MARGIN + max(
            (get_magnitude(exponent) for monomial in self._known for _, exponent in monomial),
            default=0,
        )
        for lemmas, cost in ((goal_lemmas, 0), (context.lemmas, _FACT_COST)):
            for lemma in lemmas:
                for each in lemma.constraint.list_comparisons():
                    self._request_opposites(each, cost)

    def _collect_factors(self) -> None:
        context, algebra = self._context, self._context.algebra
        polynomials = [
            c.polynomial for each in context.lemmas for c in each.constraint.list_comparisons()
        ]
        self._known.update(monomial for each in polynomials for monomial in each)
        powers = dict.fromkeys(
            power for each in polynomials for monomial in each for power in monomial
        )
        units = dict.fromkeys(
            (
                index,
                exponent
                if exponent.denominator > 1 or algebra.bases[index].kind == "exp"
                else 1
                if exponent > 0
                else -1,
            )
            for index, exponent in powers
        )
        lemmas = list(context.lemmas)
        for index, exponent in units:
            monomial: Monomial = ((index, exponent),)
            bounds = (context.bounds.bound_monomial(monomial, sign) for sign in (1, -1))
            lemmas += [bound.lemma for bound in bounds if bound]
            if algebra.bases[index].kind == "sum":
                lemmas.append(self._define_sum(index, exponent))
        seen = set()
        for lemma in lemmas:
            operator, polynomial = lemma.constraint.operator, lemma.constraint.polynomial
            key = operator, frozenset(polynomial.items())
            if operator != "!=" and get_constant(polynomial) is None and key not in seen:
                seen.add(key)
                is_short = count_coefficient_bits(polynomial) <= _MAX_FACTOR_BITS
                if len(polynomial) <= _MAX_FACTOR_SIZE and is_short:
                    self._factors.append(lemma)
                    for monomial in polynomial if len(polynomial) > 1 else ():
                        for index, exponent in monomial:
                            self._occurrences.setdefault((index, exponent > 0), []).append(
                                (lemma, monomial)
                            )

    def _define_sum(self, index: int, exponent: Rational) -> Lemma:
        """q * q^(e - 1) == q^e, which the ring does not apply by itself."""
        context, algebra = self._context, self._context.algebra
        lower = ((index, exponent if exponent < 0 else exponent - 1),)
        if algebra.bases[index].nonzero is None:
            return Lemma(Constraint("==", {}), defer(TRUE, list))
        polynomial = dict(algebra.multiply(algebra.bases[index].polynomial, {lower: 1}))
        polynomial[multiply_monomials(lower, ((index, 1),))] = -1
        term = algebra.to_term(polynomial)
        return context.add_lemma(
            context.build_lemma(
                Constraint("==", polynomial), lambda: [context.equate(term, algebra.to_term({}))]
            )
        )

    def _request_opposites(self, constraint: Constraint, cost: int) -> None:
        is_directed = constraint.operator in (">", ">=")
        for monomial, coefficient in constraint.polynomial.items():
            for sign in (-1 if coefficient > 0 else 1,) if is_directed else (1, -1):
                if monomial and (monomial, sign) not in self._requested:
                    self._requested.add((monomial, sign))
                    heappush(self._queue, (cost, next(self._counter), None, monomial, sign))

    def _find_multiplier_sign(self, multiplier: Monomial) -> int | None:
        """The sign of a monomial, 0 if it is unknown, or None if the monomial is not defined."""
        context = self._context
        for index, exponent in multiplier:
            if exponent < 0 and not context.normalizer.check_base(index, "!="):
                return None
            if exponent.denominator > 1 and not context.normalizer.check_base(index, ">="):
                return None
        for sign in (1, -1):
            bound = context.bounds.bound_monomial(multiplier, sign)
            if bound and bound.value >= 0:
                return sign
        return 0

    def _propose(self, target: Monomial, sign: int, cost: int) -> None:
        for index, exponent in target:
            self._context.algebra.budget.spend_units(
                3 * len(self._occurrences.get((index, exponent > 0), ()))
            )
            for lemma, monomial in self._occurrences.get((index, exponent > 0), ()):
                multiplier = multiply_monomials(target, invert_monomial(monomial))
                if not multiplier or (lemma, multiplier) in self._proposed:
                    continue
                if any(get_magnitude(power) > self._max_exponent for _, power in multiplier):
                    continue
                polynomial = lemma.constraint.polynomial
                required = sign if polynomial[monomial] > 0 else -sign
                if (
                    lemma.constraint.operator != "=="
                    and required < 0
                    and not self._has_negative_base(multiplier)
                ):
                    continue
                self._proposed.add((lemma, multiplier))
                new_count = sum(
                    multiply_monomials(each, multiplier) not in self._known for each in polynomial
                )
                exponents = dict(target)
                foreign_count = sum(
                    exponents.get(each, 0) * power <= 0 for each, power in multiplier
                )
                total = cost + 1 + new_count + (foreign_count if new_count else 0)
                heappush(self._queue, (total, next(self._counter), lemma, multiplier, required))

    def _has_negative_base(self, multiplier: Monomial) -> bool:
        bounds = (self._context.bounds.bound_monomial(((index, 1),), -1) for index, _ in multiplier)
        return any(bound and bound.value >= 0 for bound in bounds)

    def generate(self) -> Iterator[Lemma]:
        while self._queue:
            cost, _, lemma, monomial, sign = heappop(self._queue)
            if lemma is None:
                self._propose(monomial, sign, cost)
                continue
            actual = self._find_multiplier_sign(monomial)
            if actual is None or (actual != sign and lemma.constraint.operator != "=="):
                continue
            if lemma.constraint.operator == "==":
                factor = Lemma(Constraint(">=", {monomial: 1}), defer(TRUE, list))
            else:
                bound = self._context.bounds.bound_monomial(monomial, sign)
                assert bound is not None
                operator = ">" if bound.strength > (0, False) else ">="
                factor = Lemma(Constraint(operator, {monomial: sign}), bound.lemma.proof)
            product = self._multiply(lemma, factor)
            self._known.update(product.constraint.polynomial)
            self._request_opposites(product.constraint, cost)
            yield product

    def generate_pairs(self) -> Iterator[Lemma]:
        """Products of two lemmas, where nearly all the monomials occur already."""
        factors = [each for each in self._factors if 1 < len(each.constraint.polynomial) <= 4]
        for first, second in combinations_with_replacement(factors[:_MAX_PAIRED_LEMMA_COUNT], 2):
            if second.constraint.operator == "==":
                first, second = second, first
            left, right = first.constraint.polynomial, second.constraint.polynomial
            monomials = [multiply_monomials(a, b) for a in left if a for b in right if b]
            if 2 * sum(each in self._known for each in monomials) >= len(monomials):
                yield self._multiply(first, second)

    def _multiply(self, first: Lemma, second: Lemma) -> Lemma:
        context, algebra = self._context, self._context.algebra
        left, right = first.constraint, second.constraint
        polynomial = algebra.multiply(left.polynomial, right.polynomial)
        operator = left.operator if left.operator in ("==", right.operator) else ">="

        def get_premises() -> list[Premise]:
            product = multiply(algebra.to_term(left.polynomial), algebra.to_term(right.polynomial))
            equation = context.equate(product, algebra.to_term(polynomial))
            return [*multiply_lemmas(context.normalizer, first, second), equation]

        return context.build_lemma(Constraint(operator, polynomial), get_premises)
