"""Sparse polynomials with rational coefficients and rational exponents, over numbered variables."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm

lazy from flint import fmpq_mpoly_ctx, fmpz

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.numbers import Rational

type Monomial = tuple[tuple[int, Rational], ...]  # (variable, exponent), sorted by variable
type Polynomial = dict[Monomial, Rational]
type FrozenPolynomial = tuple[tuple[Monomial, Rational], ...]

_MAX_PRODUCT_SIZE = 20_000
_MAX_FACTORED_DEGREE, _MAX_FACTORED_SIZE = 48, 600
_TRIAL_DIVISION_LIMIT = 200


def simplify_rational(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


def get_magnitude(value: Rational) -> Rational:
    return value if value >= 0 else -value


def build_constant(value: Rational) -> Polynomial:
    return {(): value} if value else {}


def get_constant(polynomial: Polynomial) -> Rational | None:
    """The value of a constant polynomial, or None."""
    return polynomial.get((), 0) if len(polynomial) == (() in polynomial) else None


def drop_constant(polynomial: Polynomial) -> Polynomial:
    return {monomial: value for monomial, value in polynomial.items() if monomial}


def freeze(polynomial: Polynomial) -> FrozenPolynomial:
    return tuple(sorted(polynomial.items()))


def scale(polynomial: Polynomial, factor: Rational) -> Polynomial:
    if factor == 1:
        return polynomial
    if not factor:
        return {}
    return {monomial: simplify_rational(value * factor) for monomial, value in polynomial.items()}


def accumulate(total: Polynomial, monomial: Monomial, coefficient: Rational) -> None:
    if value := total.get(monomial, 0) + coefficient:
        total[monomial] = value
    else:
        total.pop(monomial, None)


def add_polynomials(left: Polynomial, right: Polynomial, factor: Rational = 1) -> Polynomial:
    """`left + factor * right`."""
    total = dict(left)
    for monomial, coefficient in right.items():
        accumulate(total, monomial, coefficient * factor)
    return total


def multiply_monomials(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right or left[-1][0] < right[0][0]:
        return left + right
    exponents = dict(left)
    for variable, exponent in right:
        if variable not in exponents:
            exponents[variable] = exponent
        elif total := exponents[variable] + exponent:
            exponents[variable] = simplify_rational(total)
        else:
            del exponents[variable]
    return tuple(sorted(exponents.items()))


def invert_monomial(monomial: Monomial) -> Monomial:
    return tuple([(variable, -exponent) for variable, exponent in monomial])


def multiply_polynomials(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _MAX_PRODUCT_SIZE:
        raise LogicError(f"a product has more than {_MAX_PRODUCT_SIZE:,} monomials")
    product: Polynomial = {}
    for first, first_coefficient in left.items():
        for second, second_coefficient in right.items():
            monomial = multiply_monomials(first, second)
            accumulate(product, monomial, first_coefficient * second_coefficient)
    return product


def list_variables(monomials: Iterable[Monomial]) -> list[int]:
    return sorted({variable for monomial in monomials for variable, _ in monomial})


def compute_content(coefficients: Iterable[Rational]) -> Rational:
    """The positive rational that divides `coefficients` into coprime integers."""
    numerator, denominator = 0, 1
    for value in coefficients:
        numerator, denominator = (
            gcd(numerator, value.numerator),
            lcm(denominator, value.denominator),
        )
    return numerator or 1 if denominator == 1 else Fraction(numerator, denominator)


def count_coefficient_bits(polynomial: Polynomial) -> int:
    """The length of the longest coefficient, once they are coprime integers."""
    return max((int(each).bit_length() for each in make_primitive(polynomial).values()), default=0)


def make_primitive(polynomial: Polynomial) -> Polynomial:
    """The positive multiple of `polynomial` with coprime integer coefficients."""
    content = compute_content(polynomial.values())
    return {monomial: value // content for monomial, value in polynomial.items()}


def split_content(polynomial: Polynomial) -> tuple[Rational, Polynomial]:
    """`polynomial` as a rational times a primitive one with a positive leading coefficient."""
    content = compute_content(polynomial.values())
    if polynomial and polynomial[get_leading_monomial(polynomial)] < 0:
        content = -content
    return content, {monomial: value // content for monomial, value in polynomial.items()}


def get_leading_monomial(polynomial: Polynomial) -> Monomial:
    """The largest monomial in the lexicographic order in which later variables are larger."""
    return max(polynomial, key=lambda monomial: monomial[::-1])


def compute_common_monomial(polynomial: Polynomial) -> Monomial:
    """The least exponent of each variable over all monomials."""
    tables = list(map(dict, polynomial))
    pairs = ((each, min(row.get(each, 0) for row in tables)) for each in list_variables(polynomial))
    return tuple(pair for pair in pairs if pair[1])


@lru_cache(maxsize=1 << 12)
def factor_primitive(frozen: FrozenPolynomial) -> tuple[tuple[FrozenPolynomial, int], ...]:
    """The irreducible factors and their multiplicities, for a result of `split_content` with no
    negative exponent. A polynomial that is too large is its own only factor."""
    polynomial = dict(frozen)
    variables = list_variables(polynomial)
    steps = dict.fromkeys(variables, 1)
    for monomial in polynomial:
        for variable, exponent in monomial:
            steps[variable] = lcm(steps[variable], exponent.denominator)
    rows = {
        tuple(int(dict(monomial).get(each, 0) * steps[each]) for each in variables): coefficient
        for monomial, coefficient in frozen
    }
    if not 1 < max(map(sum, rows)) <= _MAX_FACTORED_DEGREE or len(rows) > _MAX_FACTORED_SIZE:
        return ((frozen, 1),)
    _, factors = fmpq_mpoly_ctx.get(("x", len(variables)), "lex").from_dict(rows).factor()

    def read_monomial(row: tuple[int, ...]) -> Monomial:
        return tuple(
            (variable, simplify_rational(Fraction(int(exponent), steps[variable])))
            for variable, exponent in zip(variables, row, strict=True)
            if exponent
        )

    return tuple(
        (
            freeze(
                split_content(
                    {read_monomial(row): Fraction(int(c.p), int(c.q)) for row, c in each.terms()}
                )[1]
            ),
            int(n),
        )
        for each, n in factors
    )


@lru_cache(maxsize=1 << 10)
def factor_integer(value: int) -> tuple[tuple[int, int], ...]:
    """Coprime factors and their multiplicities. A factor above 2^64 may be composite."""
    factors = []
    for divisor in range(2, _TRIAL_DIVISION_LIMIT):
        if value.bit_length() <= 64:
            break
        multiplicity = 0
        while value % divisor == 0:
            value, multiplicity = value // divisor, multiplicity + 1
        factors += [(divisor, multiplicity)] * (multiplicity > 0)
    if value.bit_length() > 64:
        return (*factors, (value, 1))
    return (*factors, *((int(prime), int(count)) for prime, count in fmpz(value).factor()))
