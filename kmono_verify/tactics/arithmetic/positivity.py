"""Non-negativity of a polynomial by successive difference substitution.

The polynomial is made homogeneous, by an equation among the facts or by a variable that stands for
1. For each order of its variables, it is rewritten in their differences, again and again, until no
coefficient is negative. Orders that give the same polynomial share one proof.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import lcm

lazy from flint import fmpz_mpoly_ctx

from kmono_verify.logic import rules
from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build, build_number, build_variable
from kmono_verify.tactics.arithmetic.budget import Budget
from kmono_verify.tactics.arithmetic.expressions import (
    ONE,
    ZERO,
    add,
    build_sum,
    compare,
    multiply,
    subtract,
)
from kmono_verify.tactics.arithmetic.laws import instantiate_law
from kmono_verify.tactics.arithmetic.lemmas import Premise
from kmono_verify.tactics.arithmetic.polynomials import (
    Monomial,
    Polynomial,
    get_constant,
    list_variables,
    make_primitive,
    scale,
)
from kmono_verify.tactics.arithmetic.reductions import Problem
from kmono_verify.tactics.arithmetic.session import derive

# A homogeneous polynomial: each row of exponents with its integer coefficient.
type Form = tuple[tuple[tuple[int, ...], int], ...]

_MAX_VARIABLE_COUNT, _MAX_DEGREE, _MAX_TERM_COUNT = 5, 48, 3000
_MAX_DEPTH, _MAX_FORM_COUNT = 6, 120


def _get_variables(count: int) -> tuple[Term, ...]:
    return tuple(build_variable(f"u{index}", REAL) for index in range(count))


def _build_horner(form: Form, values: Sequence[Term]) -> Term:
    """The nested form, which the encoder expands in far fewer products than a sum of monomials."""
    if not values:
        return build_number(form[0][1])
    groups: dict[int, list[tuple[tuple[int, ...], int]]] = {}
    for row, coefficient in form:
        groups.setdefault(row[0], []).append((row[1:], coefficient))
    degree = max(groups)
    term = _build_horner(tuple(groups[degree]), values[1:])
    for exponent in reversed(range(degree)):
        term = multiply(term, values[0])
        if exponent in groups:
            term = add(term, _build_horner(tuple(groups[exponent]), values[1:]))
    return term


def _list_differences(values: Sequence[Term]) -> list[Term]:
    """The barycentric coordinates of the cone in which `values` decrease."""
    following = [*values[1:], ZERO]
    return [
        multiply(i + 1, subtract(a, b))
        for i, (a, b) in enumerate(zip(values, following, strict=True))
    ]


class _DifferenceSubstitution:
    def __init__(self, variable_count: int, budget: Budget) -> None:
        self._variables, self._budget = _get_variables(variable_count), budget
        self._ring = fmpz_mpoly_ctx.get(("x", variable_count), "lex")
        self._orders = list(permutations(range(variable_count)))
        self._children: dict[Form, list[Form]] = {}
        self._signs = [rules.assume(compare(each, ">=", ZERO)) for each in self._variables]
        self.prove = cache(self._prove)
        self._prove_monomial = cache(self._derive_monomial_sign)

    def plan(self, form: Form, depth: int = _MAX_DEPTH) -> bool:
        if form in self._children or all(coefficient > 0 for _, coefficient in form):
            return True
        has_negative_corner = any(c < 0 and max(row) == sum(row) for row, c in form)
        if depth == 0 or has_negative_corner or sum(c for _, c in form) < 0:
            return False
        generators, polynomial = self._ring.gens(), self._ring.from_dict(dict(form))
        multiple = lcm(*range(1, len(generators) + 1))
        sums = [
            sum(multiple // (j + 1) * generators[j] for j in range(i, len(generators)))
            for i in range(len(generators))
        ]
        children = []
        for order in self._orders:
            composed = polynomial.compose(*(sums[order.index(i)] for i in range(len(order))))
            self._budget.spend_units(3 * len(composed) + 20)
            terms = composed.primitive()[1].terms()
            children.append(tuple((tuple(map(int, row)), int(c)) for row, c in terms))
            if len(composed) > _MAX_TERM_COUNT or not self.plan(children[-1], depth - 1):
                return False
        self._children[form] = children
        return len(self._children) <= _MAX_FORM_COUNT

    def instantiate(self, form: Form, values: Sequence[Term]) -> Theorem:
        """If `values` are non-negative, so is `form` at them."""
        self._budget.spend_units(len(form) * (20 + sum(form[0][0])))
        return rules.instantiate(self.prove(form), self._variables, tuple(values))

    def _prove(self, form: Form) -> Theorem:
        goal = compare(_build_horner(form, self._variables), ">=", ZERO)
        if form in self._children:
            cases = zip(self._orders, self._children[form], strict=True)
            premises = [
                self.instantiate(child, _list_differences([self._variables[i] for i in order]))
                for order, child in cases
            ]
        else:
            self._budget.spend_units(100 * len(form))
            premises = [theorem for row, _ in form for theorem in self._prove_monomial(row)[1]]
        theorem = derive(goal, [*self._signs, *dict.fromkeys(premises)])
        for sign in self._signs:
            theorem = rules.discharge(sign.conclusion, theorem)
        return theorem

    def _derive_monomial_sign(self, row: tuple[int, ...]) -> tuple[Term, list[Theorem]]:
        """The monomial, and a proof that it is non-negative."""
        index = next((i for i, exponent in enumerate(row) if exponent), None)
        if index is None:
            return ONE, []
        variable, sign = self._variables[index], self._signs[index]
        if sum(row) == 1:
            return variable, [sign]
        rest, proofs = self._prove_monomial((*row[:index], row[index] - 1, *row[index + 1 :]))
        law = instantiate_law("multiply_nonnegative", a=variable, b=rest)
        return multiply(variable, rest), [rules.modus_ponens(law, rules.conjoin(sign, *proofs))]


def _compute_degree(monomial: Monomial) -> Rational:
    return sum(exponent for _, exponent in monomial)


def _find_unit(problem: Problem, polynomial: Polynomial) -> tuple[Polynomial, Rational] | None:
    """A homogeneous polynomial in the variables of `polynomial` that equals 1, and its degree."""
    context = problem.context
    for lemma in context.lemmas:
        if lemma.constraint.operator == "==":
            equation = context.factor_by_sign(lemma.constraint.polynomial).rest
            degrees = sorted(set(map(_compute_degree, equation)))
            if len(degrees) == 2 and set(list_variables(equation)) <= set(
                list_variables(polynomial)
            ):
                low, high = (
                    {m: c for m, c in equation.items() if _compute_degree(m) == d} for d in degrees
                )
                if constant := get_constant(low):
                    return scale(high, -1 / Fraction(constant)), degrees[1]
    return None


def homogenize(problem: Problem) -> Theorem | None:
    """Multiply the terms of lower degree by powers of a term that the facts equate to 1."""
    context, algebra = problem.context, problem.context.algebra
    polynomial = problem.reduced_difference
    degrees = sorted(set(map(_compute_degree, polynomial)))
    is_polynomial = all(algebra.bases[index].kind == "atom" for index in list_variables(polynomial))
    if len(degrees) < 2 or not is_polynomial or not (found := _find_unit(problem, polynomial)):
        return None
    counts = [Fraction(degrees[-1] - degree) / found[1] for degree in degrees]
    root_index = lcm(*(each.denominator for each in counts))
    unit = algebra.to_term(found[0])
    if root_index > 1:
        unit = algebra.to_term(
            context.normalize(build("power", unit, build_number(Fraction(1, root_index))))
        )
    if (is_one := problem.search.prove(compare(unit, "==", ONE), problem.facts, 0)) is None:
        return None
    parts, cofactors = [], []
    for degree, count in zip(degrees, counts, strict=True):
        part = algebra.to_term(
            {m: c for m, c in polynomial.items() if _compute_degree(m) == degree}
        )
        for _ in range(int(count * root_index)):
            cofactors.append(part)
            part = multiply(part, unit)
        parts.append(part)
    inequalities = [each for each in problem.facts if each.conclusion.operator != "=="]
    homogeneous = compare(build_sum(parts), problem.operator, ZERO)
    if (theorem := problem.search.prove(homogeneous, inequalities, problem.depth - 1)) is None:
        return None
    law = instantiate_law("scale_equation", a=unit, b=ONE, c=build_sum(cofactors))
    original = compare(algebra.to_term(polynomial), problem.operator, ZERO)
    return problem.conclude_from(derive(original, [theorem, is_one, law]))


def prove_by_differences(problem: Problem) -> Theorem | None:
    context, algebra = problem.context, problem.context.algebra
    polynomial = make_primitive(problem.reduced_difference)
    indices = list_variables(polynomial)
    powers = [power for monomial in polynomial for power in monomial]
    if (
        problem.operator != ">="
        or not indices
        or any(e < 0 or algebra.bases[i].kind != "atom" for i, e in powers)
    ):
        return None
    root_index = lcm(*(exponent.denominator for _, exponent in powers))
    values = [
        algebra.to_monomial_term(((index, Fraction(1, root_index) if root_index > 1 else 1),))
        for index in indices
    ]
    rows = {
        tuple(int(dict(m).get(i, 0) * root_index) for i in indices): int(c)
        for m, c in polynomial.items()
    }
    degree = max(map(sum, rows))
    if min(map(sum, rows)) < degree:
        rows = {(*row, degree - sum(row)): coefficient for row, coefficient in rows.items()}
        values.append(ONE)
    if len(values) > _MAX_VARIABLE_COUNT or degree > _MAX_DEGREE:
        return None
    signs = [context.check(compare(each, ">=", ZERO)) for each in values]
    substitution = _DifferenceSubstitution(len(values), problem.search.session.budget)
    orthants = {}
    for flips in product(*((False,) if sign else (False, True) for sign in signs)):
        parities = {
            row: sum(e for e, is_flipped in zip(row, flips, strict=True) if is_flipped)
            for row in rows
        }
        orthants[flips] = tuple((row, c * (-1) ** parities[row]) for row, c in rows.items())
        if not substitution.plan(orthants[flips]):
            return None
    instances = [
        substitution.instantiate(
            form, [build("negate", v) if f else v for v, f in zip(values, flips, strict=True)]
        )
        for flips, form in orthants.items()
    ]
    term = algebra.to_term(polynomial)
    equation = context.equate(_build_horner(tuple(rows.items()), values), term)
    premises: list[Premise] = [*instances, equation, *filter(None, signs)]
    return problem.conclude_from(context.builder.prove(compare(term, ">=", ZERO), premises))
