"""Derives a contradiction from a context, by lemmas of increasing cost."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import combinations, islice

from kmono_verify.logic import rules
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.numbers import Rational
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import FALSE, Term
from kmono_verify.tactics.arithmetic import consequences
from kmono_verify.tactics.arithmetic.context import Context, flatten_formula
from kmono_verify.tactics.arithmetic.expressions import (
    build_product,
    negate_formula,
)
from kmono_verify.tactics.arithmetic.lemmas import Deferred, Lemma
from kmono_verify.tactics.arithmetic.polynomials import (
    Monomial,
    get_magnitude,
    multiply_monomials,
    scale,
)
from kmono_verify.tactics.arithmetic.products import ProductSearch
from kmono_verify.tactics.arithmetic.session import Session, derive

type Power = tuple[int, Rational]  # the index of a base, and an exponent

_MAX_NONLINEAR_ATOM_COUNT = 10
_MAX_NONLINEAR_DEGREE = 14
_NLSAT_UNITS_PER_STEP = 4000
_OPPOSITES = {">": ">=", ">=": ">", "!=": "=="}


class Refutation:
    """Assumes that `goal` is false. Each stage adds lemmas, and gives `goal` if they conflict."""

    def __init__(self, session: Session, goal: Term, facts: Sequence[Theorem]) -> None:
        self._goal, negation = goal, negate_formula(goal)
        self.context = context = session.build_context([*facts, rules.assume(negation)])
        context.load()
        self._goal_formulas = flatten_formula(negation, "and")
        self._goal_lemmas = self._get_fact_lemmas(self._goal_formulas)
        self._products: list[Lemma] = []
        self._product_search: ProductSearch | None = None
        self._product_stream: Iterator[Lemma] = iter(())
        self._basic_lemmas = list(context.lemmas)
        self._algebraic_lemmas = self._basic_lemmas
        self._logarithm_lemmas: set[Lemma] = set()
        self._first_tangent_index = len(context.lemmas)

    def conclude(self, theorem: Theorem) -> Theorem:
        """The goal, from a proof of it or of a contradiction that assumes its negation."""
        return derive(self._goal, [rules.discharge(negate_formula(self._goal), theorem)])

    def _get_fact_lemmas(self, formulas: Iterable[Term]) -> list[Lemma]:
        return [lemma for each in formulas for lemma in self.context.fact_lemmas.get(each, ())]

    def _list_formulas(self) -> list[Term]:
        return list(dict.fromkeys([*self._goal_formulas, *reversed(self.context.formulas)]))

    def solve_linear(self) -> Theorem | None:
        for lemma in self._goal_lemmas:
            operator, polynomial = lemma.constraint.operator, lemma.constraint.polynomial
            if self._products or operator not in _OPPOSITES:
                continue
            if proof := self.context.check_polynomial(scale(polynomial, -1), _OPPOSITES[operator]):
                return self.conclude(self.context.builder.prove(FALSE, [lemma.proof, proof]))
        if (core := self.context.find_core(self._products)) is None:
            return None
        return self.conclude(self.context.builder.prove(FALSE, [each.proof for each in core]))

    def _derive_from_each(
        self, derive: Callable[[Context, Lemma], Iterable[Lemma]], lemmas: Iterable[Lemma]
    ) -> list[Lemma]:
        results = []
        for lemma in list(lemmas):
            if lemma.constraint.polynomial:
                with suppress(LogicError):
                    derived = list(derive(self.context, lemma))
                    results += derived
                    if lemma in self._goal_lemmas:
                        self._goal_lemmas += derived
        return results

    def _cancel_factors(self, lemmas: Iterable[Lemma]) -> list[Lemma]:
        return self._derive_from_each(
            lambda context, lemma: filter(None, [consequences.cancel_factors(context, lemma)]),
            lemmas,
        )

    def cancel_factors(self) -> Theorem | None:
        context, count = self.context, len(self.context.lemmas)
        self._cancel_factors(context.lemmas)
        consequences.add_product_signs(context, self._list_formulas())
        self._algebraic_lemmas = list(context.lemmas)
        return self._solve_if_grown(count)

    def _solve_if_grown(self, lemma_count: int) -> Theorem | None:
        if len(self.context.lemmas) == lemma_count:
            return None
        self.context.propagate_bounds()
        self._product_search = None
        return self.solve_linear()

    def has_transcendental_terms(self) -> bool:
        algebra = self.context.algebra
        return (
            any(
                base.kind == "exp" or base.term.operator in ("log", "power", "factorial")
                for base in algebra.bases
            )
            or any(exponent.denominator > 1 for _, exponent in algebra.base_powers.values())
            or any(
                exponent.denominator > 1
                for lemma in self._basic_lemmas
                for monomial in lemma.constraint.polynomial
                for _, exponent in monomial
            )
        )

    def take_logarithms(self) -> Theorem | None:
        context, count = self.context, len(self.context.lemmas)
        if not self.has_transcendental_terms():
            return None
        lemmas = self._derive_from_each(consequences.take_logarithms, self._algebraic_lemmas)
        for formula in list(context.formulas):
            if any(
                len(each.constraint.polynomial) > 2 for each in self._get_fact_lemmas([formula])
            ):
                with suppress(LogicError):
                    derived = consequences.take_logarithms_of_sides(context, formula)
                    lemmas += derived
                    self._goal_lemmas += derived * (formula in self._goal_formulas)
        self._cancel_factors(lemmas)
        self._logarithm_lemmas.update(context.lemmas[count:])
        return self._solve_if_grown(count)

    def apply_function_laws(self) -> Theorem | None:
        context, count = self.context, len(self.context.lemmas)
        if not self.has_transcendental_terms():
            return None
        self._first_tangent_index = count
        terms = consequences.TranscendentalTerms(context, self._list_formulas())
        with suppress(LogicError):
            terms.add_tangents()
            terms.add_monotonicity()
        self._cancel_factors(
            self._derive_from_each(consequences.exponentiate, self._algebraic_lemmas)
        )
        return self._solve_if_grown(count)

    def apply_ratio_tangents(self) -> Theorem | None:
        count = len(self.context.lemmas)
        goals = [each for each in self._algebraic_lemmas if each in self._goal_lemmas]
        goals += [each for each in self._goal_lemmas if each in self._logarithm_lemmas]
        consequences.add_ratio_tangents(
            self.context, [each.constraint.polynomial for each in goals]
        )
        if len(self.context.lemmas) == count:
            return None
        tangents = self.context.lemmas[self._first_tangent_index :]
        has_denominator = self.context.algebra.has_denominator
        self._cancel_factors(
            each for each in tangents if has_denominator(each.constraint.polynomial)
        )
        return self._solve_if_grown(count) or self.multiply_lemmas(120)

    def multiply_lemmas(self, product_count: int, *, with_pairs: bool = False) -> Theorem | None:
        if self._product_search is None:
            self._product_search = ProductSearch(self.context, self._goal_lemmas)
            self._product_stream, self._products = self._product_search.generate(), []
        count = len(self._products)
        if with_pairs:
            self._products += self._product_search.generate_pairs()
        with suppress(LogicError):
            self._products += islice(self._product_stream, product_count)
        return self.solve_linear() if len(self._products) > count else None

    def solve_nonlinear(self, step_count: int) -> Theorem | None:
        """Ask nlsat, with each function as an unknown, on the lemmas nearest to the goal."""
        context = self.context
        lemmas = self._select_nonlinear_lemmas()
        if not lemmas:
            return None
        powers = self._list_powers(lemmas)
        for power in powers:
            bounds = (context.bounds.bound_monomial((power,), sign) for sign in (1, -1))
            lemmas += [bound.lemma for bound in bounds if bound]
        proofs = [each.proof for each in lemmas] + self._relate_powers(powers)
        statements = {each.get_statement(): each for each in proofs}
        budget = step_count * _NLSAT_UNITS_PER_STEP
        if budget <= 0:
            return None
        core = context.oracle.find_nonlinear_core(list(statements), budget)
        if core is None:
            context.algebra.budget.spend(step_count // 2)
            return None
        selected = list(statements.items())
        premises = tuple(context.builder.prove(selected[i][0], [selected[i][1]]) for i in core)
        return self.conclude(rules.solve(FALSE, premises, "nonlinear", 4 * budget))

    def _list_powers(self, lemmas: Iterable[Lemma]) -> list[Power]:
        """The powers of bases that the encoder sees as atoms in `lemmas`."""
        algebra = self.context.algebra
        terms = [
            algebra.to_monomial_term((power,))
            for lemma in lemmas
            for each in lemma.constraint.list_comparisons()
            for monomial in each.polynomial
            for power in monomial
        ]
        powers: dict[Power, None] = {}
        while terms:
            term = terms.pop()
            if term in algebra.base_powers:
                index, exponent = power = algebra.base_powers[term]
                if power not in powers and algebra.bases[index].kind != "exp" and exponent != 1:
                    terms.append(algebra.bases[index].term)
                powers[power] = None
            else:
                terms += term.arguments
        return list(powers)

    def _select_nonlinear_lemmas(self) -> list[Lemma]:
        candidates = [each for each in self.context.lemmas if each not in self._logarithm_lemmas]
        powers = {each: set(self._list_powers([each])) for each in candidates}
        selected = [each for each in self._basic_lemmas if each in self._goal_lemmas]
        atoms = set().union(*(powers[each] for each in selected))
        basic = set(self._basic_lemmas)
        while len(atoms) <= _MAX_NONLINEAR_ATOM_COUNT:
            selected = [each for each in candidates if powers[each] <= atoms]
            extensions = [
                atoms | powers[each]
                for each in candidates
                if each in basic
                and not powers[each] <= atoms
                and (powers[each] & atoms or not atoms)
            ]
            if not extensions:
                break
            atoms = min(extensions, key=len)
        if len(self._list_powers(selected)) > _MAX_NONLINEAR_ATOM_COUNT:
            return []
        return [each for each in selected if self._compute_degree(each) <= _MAX_NONLINEAR_DEGREE]

    def _compute_degree(self, lemma: Lemma) -> Rational:
        bases = self.context.algebra.bases
        return max(
            (
                sum(
                    1 if bases[index].kind == "exp" else get_magnitude(exponent)
                    for index, exponent in monomial
                )
                for each in lemma.constraint.list_comparisons()
                for monomial in each.polynomial
            ),
            default=0,
        )

    def _relate_powers(self, powers: Sequence[Power]) -> list[Deferred]:
        """The equations among powers of one base: inverses, roots and products."""
        context, algebra = self.context, self.context.algebra
        equations = []

        def relate(*factors: Power) -> None:
            monomials: list[Monomial] = [(each,) for each in factors]
            monomial = reduce(multiply_monomials, monomials)
            left = build_product(map(algebra.to_monomial_term, monomials))
            equations.append(context.equate(left, algebra.to_monomial_term(monomial)))

        for index, exponent in powers:
            if algebra.bases[index].kind != "exp":
                if exponent == -1:
                    relate((index, 1), (index, -1))
                elif 1 < exponent.denominator <= 6:
                    relate(*[(index, exponent)] * exponent.denominator)
        for first, second in combinations(powers, 2):
            if first[0] == second[0] and algebra.bases[first[0]].kind == "exp":
                small, large = sorted((first, second), key=lambda power: get_magnitude(power[1]))
                ratio = Fraction(large[1]) / small[1]
                if ratio == int(ratio) and get_magnitude(ratio) <= 6:
                    relate(*[small] * abs(int(ratio)), *[large] * (ratio < 0))
                elif (first[0], first[1] + second[1]) in powers:
                    relate(first, second)
        return equations
