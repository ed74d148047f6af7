"""Interval arithmetic on polynomials, in which every bound has a deferred proof."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import NamedTuple

lazy from flint import arb, ctx

from kmono_verify.logic import rules
from kmono_verify.logic.numbers import Rational, enclose, fold_constants
from kmono_verify.logic.terms import Term, build_number
from kmono_verify.tactics.arithmetic.expressions import apply, compare, divide, power
from kmono_verify.tactics.arithmetic.laws import instantiate_law
from kmono_verify.tactics.arithmetic.lemmas import Constraint, Deferred, Lemma, Premise
from kmono_verify.tactics.arithmetic.normal_form import Normalizer
from kmono_verify.tactics.arithmetic.polynomials import (
    FrozenPolynomial,
    Monomial,
    Polynomial,
    compute_content,
    drop_constant,
    freeze,
    get_magnitude,
    scale,
    simplify_rational,
)

_PRECISION, _MANTISSA_BITS, _MAX_MAGNITUDE_BITS = 96, 30, 200


_MAX_PROPAGATED_SIZE = 12
_MAX_DENOMINATOR_BITS = 400


class Bound(NamedTuple):
    """A lower bound. Of two bounds, the one with the larger `strength` says more."""

    value: Rational
    is_strict: bool
    lemma: Lemma

    @property
    def strength(self) -> tuple[Rational, bool]:
        return self.value, self.is_strict


class Bounds:
    """An upper bound on a polynomial is a lower bound on its negation: `sign` is -1."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer, self._algebra = normalizer, normalizer.algebra
        self._recorded: dict[FrozenPolynomial, Bound] = {}
        self._derived: dict[tuple[Monomial, int], Bound | None] = {}

    def _build(
        self,
        polynomial: Polynomial,
        value: Rational,
        is_strict: bool,
        get_premises: Callable[[], Iterable[Premise]],
    ) -> Bound:
        if value.denominator.bit_length() > _MAX_DENOMINATOR_BITS:  # z3 does not count such work
            shift = _MAX_DENOMINATOR_BITS - 1
            value, is_strict = Fraction(floor(value * (1 << shift)), 1 << shift), True
        value = simplify_rational(value)
        difference = {**polynomial, (): -value} if value else polynomial
        constraint = Constraint(">" if is_strict else ">=", difference)
        proof = Deferred(lambda: self._algebra.to_formula(constraint), get_premises)
        return Bound(value, is_strict, Lemma(constraint, proof))

    def record(self, polynomial: Polynomial, is_strict: bool, proof: Deferred) -> None:
        """Use that `polynomial` is positive, or non-negative, to bound it and each monomial."""
        varying, constant = drop_constant(polynomial), polynomial.get((), 0)
        self._algebra.budget.spend_units(10 * len(varying))
        content = compute_content(varying.values())
        value = Fraction(-constant) / content
        self._store(scale(varying, 1 / Fraction(content)), value, is_strict, [proof])
        if len(varying) == 1:
            return
        uppers = [self.bound_monomial(each, -_get_sign(c)) for each, c in varying.items()]
        if uppers.count(None) > 1 or len(uppers) > _MAX_PROPAGATED_SIZE:
            return
        magnitudes = [get_magnitude(each) for each in varying.values()]
        for index, (monomial, coefficient) in enumerate(varying.items()):
            others = [(b, magnitudes[i]) for i, b in enumerate(uppers) if b and i != index]
            if len(others) == len(uppers) - 1:
                total = sum(bound.value * magnitude for bound, magnitude in others) - constant
                self._store(
                    {monomial: _get_sign(coefficient)},
                    Fraction(total) / get_magnitude(coefficient),
                    is_strict or any(bound.is_strict for bound, _ in others),
                    [proof, *(bound.lemma.proof for bound, _ in others)],
                )

    def _store(
        self, polynomial: Polynomial, value: Rational, is_strict: bool, premises: list[Premise]
    ) -> None:
        key = freeze(polynomial)
        known = self._recorded.get(key)
        if known is None or (value, is_strict) > known.strength:
            self._recorded[key] = bound = self._build(
                polynomial, value, is_strict, lambda: premises
            )
            if len(key) == 1:
                derived = self._derived.get(key[0])  # type: ignore[arg-type]
                if derived is None or bound.strength > derived.strength:
                    self._derived.clear()

    def bound_polynomial(self, polynomial: Polynomial, sign: int = 1) -> Bound | None:
        self._algebra.budget.spend_units(4 * len(polynomial))
        varying = scale(drop_constant(polynomial), sign)
        parts: list[tuple[Bound, Rational]] = []
        for monomial, coefficient in varying.items():
            if (bound := self.bound_monomial(monomial, _get_sign(coefficient))) is None:
                break
            parts.append((bound, get_magnitude(coefficient)))
        options = [parts] if len(parts) == len(varying) else []
        if len(varying) > 1:
            content = compute_content(varying.values())
            if recorded := self._recorded.get(freeze(scale(varying, 1 / Fraction(content)))):
                options.append([(recorded, content)])
        if not options:
            return None

        def compute_strength(option: list[tuple[Bound, Rational]]) -> tuple[Rational, bool]:
            total = sum(bound.value * weight for bound, weight in option)
            return total, any(bound.is_strict for bound, _ in option)

        (value, is_strict), best = max(
            ((compute_strength(each), each) for each in options), key=lambda pair: pair[0]
        )
        bound = self._build(varying, value, is_strict, lambda: [b.lemma.proof for b, _ in best])
        return Bound(value + sign * polynomial.get((), 0), is_strict, bound.lemma)

    def bound_monomial(self, monomial: Monomial, sign: int) -> Bound | None:
        if (monomial, sign) in self._derived:
            return self._derived[monomial, sign]
        self._algebra.budget.spend_units(8)
        recorded = self._derived[monomial, sign] = self._recorded.get(((monomial, sign),))
        if len(monomial) > 1:
            derived = self._bound_product(monomial, monomial[:-1], monomial[-1:], sign)
        else:
            derived = self._bound_power(*monomial[0], sign)
        best = self._derived[monomial, sign] = _select_stronger(recorded, derived)
        return best

    def _bound_product(
        self, product: Monomial, left: Monomial, right: Monomial, sign: int
    ) -> Bound | None:
        """Bounds `left * (sign * right)` by the products of the ends of their intervals."""
        first, second = self.bound_monomial(left, 1), self.bound_monomial(right, sign)
        zero_ends: list[Bound] = []
        if first and second and first.value >= 0 and second.value >= 0:
            pairs = [(first, second)]
            value, is_strict = _multiply_ends(first, second, 1)
        else:
            pairs, corners = [], []
            for first_sign in (1, -1):
                for second_sign in (1, -1):
                    first = self.bound_monomial(left, first_sign)
                    second = self.bound_monomial(right, sign * second_sign)
                    orientation = first_sign * second_sign
                    if first and second:
                        pairs.append((first, second))
                        corners.append(_multiply_ends(first, second, orientation))
                    elif finite := first or second:
                        if orientation * finite.value > 0:
                            return None
                        if finite.value == 0:
                            corners.append((0, finite.is_strict))
                            zero_ends.append(finite)
                    elif orientation < 0:
                        return None
            if not corners:
                return None
            value, is_strict = min(corners)

        def get_premises() -> Iterable[Premise]:
            for pair in pairs:
                yield from multiply_lemmas(self._normalizer, pair[0].lemma, pair[1].lemma)
            if not pairs:
                yield from (bound.lemma.proof for bound in zero_ends)
                a, b = map(self._algebra.to_monomial_term, (left, right))
                yield instantiate_law("multiply_zero", a=a, b=b)

        return self._build({product: sign}, value, is_strict, get_premises)

    def _bound_power(self, index: int, exponent: Rational, sign: int) -> Bound | None:
        algebra = self._algebra
        base, monomial = algebra.bases[index], ((index, exponent),)
        if base.kind == "exp":
            return self._bound_exponential(monomial, scale(base.polynomial, exponent), sign)
        if exponent < 0:
            return self._bound_inverse(index, -exponent, sign)
        if exponent.denominator > 1:
            return self._bound_root(index, exponent, sign)
        if exponent > 1:
            half = ((index, exponent // 2),)
            bound = self._bound_product(monomial, half, ((index, exponent - exponent // 2),), sign)
            if sign > 0 and exponent % 2 == 0:
                square = lambda: [instantiate_law("square", a=algebra.to_monomial_term(half))]  # noqa: E731
                return _select_stronger(bound, self._build({monomial: 1}, 0, False, square))
            return bound
        if base.kind != "atom":
            inner = self.bound_polynomial(base.polynomial, sign)
            return inner and self._build(
                {monomial: sign}, inner.value, inner.is_strict, lambda: [inner.lemma.proof]
            )
        if base.term.operator == "pi":
            return self._round(monomial, base.term, sign, False, list)
        if base.term.operator == "log":
            return self._bound_logarithm(monomial, base.term.arguments[0], sign)
        return None

    def _round(
        self,
        monomial: Monomial,
        end: Term,
        sign: int,
        is_strict: bool,
        get_premises: Callable[[], Iterable[Premise]],
    ) -> Bound | None:
        """A rational bound, where the premises bound `monomial` by the closed term `end`."""
        if (rounded := _round_outward(end, sign)) is None:
            return None
        value, is_exact = rounded
        operator = (">" if sign > 0 else "<") + "=" * is_exact
        return self._build(
            {monomial: sign},
            sign * value,
            is_strict or not is_exact,
            lambda: [rules.evaluate(compare(end, operator, value)), *get_premises()],
        )

    def _bound_exponential(
        self, monomial: Monomial, exponent: Polynomial, sign: int
    ) -> Bound | None:
        def get_argument() -> Term:
            return self._algebra.to_monomial_term(monomial).arguments[0]

        positive = None
        if sign > 0:
            get_premises = lambda: [instantiate_law("exp_positive", a=get_argument())]  # noqa: E731
            positive = self._build({monomial: 1}, 0, True, get_premises)
        if (inner := self.bound_polynomial(exponent, sign)) is None:
            return positive
        end = sign * inner.value
        rounded = self._round(
            monomial,
            apply("exp", end),
            sign,
            inner.is_strict,
            lambda: _apply_monotone_law("exp_monotone", get_argument(), inner, sign),
        )
        return _select_stronger(positive, rounded)

    def _bound_logarithm(self, monomial: Monomial, argument: Term, sign: int) -> Bound | None:
        polynomial = self._normalizer.normalize(argument)
        lower, inner = self.bound_polynomial(polynomial), self.bound_polynomial(polynomial, sign)
        if inner is None or sign * inner.value <= 0:
            return None
        if lower and lower.strength > (0, False):
            positive: Deferred | None = lower.lemma.proof
        else:
            base = self._algebra.bases[self._algebra.register_base(polynomial)]
            positive = (
                base.nonzero
                and base.nonnegative
                and Deferred(
                    lambda: compare(argument, ">", 0),
                    lambda: filter(None, [base.nonzero, base.nonnegative]),
                )
            )
        if positive is None:
            return None
        return self._round(
            monomial,
            apply("log", sign * inner.value),
            sign,
            inner.is_strict,
            lambda: [positive, *_apply_monotone_law("log_monotone", argument, inner, sign)],
        )

    def _bound_root(self, index: int, exponent: Rational, sign: int) -> Bound | None:
        algebra = self._algebra
        base, monomial = algebra.bases[index], ((index, exponent),)
        if (nonnegative := base.nonnegative) is None:
            return None
        inner = self.bound_polynomial(base.polynomial, sign)
        if sign > 0 and (inner is None or inner.strength <= (0, False)):
            signs = [nonnegative, *filter(None, [base.nonzero])]
            inner = self._build(base.polynomial, 0, base.nonzero is not None, lambda: signs)
        if inner is None or sign * inner.value < 0:
            return None
        return self._round(
            monomial,
            power(sign * inner.value, exponent),
            sign,
            inner.is_strict,
            lambda: [
                nonnegative,
                self._normalizer.equate(
                    power(base.term, exponent), algebra.to_monomial_term(monomial)
                ),
                *_apply_monotone_law("power_monotone", base.term, inner, sign, p=exponent),
            ],
        )

    def _bound_inverse(self, index: int, exponent: Rational, sign: int) -> Bound | None:
        algebra = self._algebra
        base, monomial, divisor = algebra.bases[index], ((index, -exponent),), ((index, exponent),)
        lower = self.bound_monomial(divisor, 1)
        if lower and lower.strength > (0, False):
            signs: list[Premise] = [lower.lemma.proof]
        elif base.nonzero and base.nonnegative and exponent == 1:
            signs = [base.nonzero, base.nonnegative]
        elif exponent.denominator == 1 and exponent > 1:
            return self._bound_product(monomial, ((index, 1 - exponent),), ((index, -1),), sign)
        else:
            return None
        inner = self.bound_monomial(divisor, -sign)
        if inner and sign * inner.value >= 0:
            inner = None
        if inner is None and sign < 0:
            return None

        def get_premises() -> Iterable[Premise]:
            term = algebra.to_monomial_term(divisor)
            yield from signs
            yield self._normalizer.equate(divide(1, term), algebra.to_monomial_term(monomial))
            if inner:
                yield from _apply_monotone_law("inverse_antitone", term, inner, -sign)
            else:
                yield instantiate_law("inverse_sign", a=term)

        value = -1 / Fraction(inner.value) if inner else 0
        return self._build({monomial: sign}, value, not inner or inner.is_strict, get_premises)


def multiply_lemmas(normalizer: Normalizer, first: Lemma, second: Lemma) -> list[Premise]:
    """Premises for the sign of the product of the terms of two inequalities or equations."""
    a, b = (normalizer.algebra.to_term(each.constraint.polynomial) for each in (first, second))
    operators = first.constraint.operator, second.constraint.operator
    if operators[0] == "==":
        return [first.proof, instantiate_law("scale_equation", a=a, b=0, c=b)]
    name = "multiply_positive" if operators == (">", ">") else "multiply_nonnegative"
    return [first.proof, second.proof, instantiate_law(name, a=a, b=b)]


def _apply_monotone_law(
    name: str, argument: Term, bound: Bound, sign: int, **values: Rational
) -> list[Premise]:
    """The law says that a < b if and only if the images are so ordered."""
    a, b = build_number(sign * bound.value), argument
    if (sign > 0) != bound.is_strict:
        a, b = b, a
    return [bound.lemma.proof, instantiate_law(name, a=a, b=b, **values)]


def _get_sign(value: Rational) -> int:
    return 1 if value > 0 else -1


def _select_stronger(first: Bound | None, second: Bound | None) -> Bound | None:
    return second if first is None or (second and second.strength > first.strength) else first


def _multiply_ends(first: Bound, second: Bound, orientation: int) -> tuple[Rational, bool]:
    is_strict = (first.is_strict and (second.is_strict or second.value != 0)) or (
        second.is_strict and first.value != 0
    )
    return orientation * first.value * second.value, is_strict


@lru_cache(maxsize=1 << 12)
def _round_outward(term: Term, sign: int) -> tuple[Rational, bool] | None:
    """A short rational below (`sign` 1) or above a closed term, and whether it is the value."""
    if not isinstance(value := fold_constants(term), Term):
        return value, True
    with ctx.workprec(_PRECISION):
        ball = sign * enclose(value)
        if not ball.is_finite():
            return None
        limit = arb(2) ** _MAX_MAGNITUDE_BITS
        if ball > limit:
            return sign << _MAX_MAGNITUDE_BITS, False
        if not ball > -limit:
            return None
        if abs(ball) < 1 / limit:
            return (0 if ball > 0 else Fraction(-sign, 1 << _MAX_MAGNITUDE_BITS)), False
        mantissa, exponent = map(int, ball.lower().man_exp())
    shift = mantissa.bit_length() - _MANTISSA_BITS
    short = (mantissa >> shift if shift > 0 else mantissa << -shift) - 1
    return simplify_rational(sign * short * Fraction(2) ** (exponent + shift)), False
