"""The facts of one goal in normal form, and the cheap queries about them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from kmono_verify.logic import rules
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.numbers import COMPARISONS, Rational
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import BOOL
from kmono_verify.logic.terms import Term, build
from kmono_verify.tactics.arithmetic.bounds import Bounds
from kmono_verify.tactics.arithmetic.budget import Budget
from kmono_verify.tactics.arithmetic.expressions import (
    ZERO,
    build_product,
    compare,
    is_atom,
    is_comparison,
    is_polynomial,
    list_atoms,
    list_subterms,
    multiply,
    negate_formula,
    power,
    subtract,
)
from kmono_verify.tactics.arithmetic.laws import instantiate_law
from kmono_verify.tactics.arithmetic.lemmas import (
    Constraint,
    Deferred,
    Lemma,
    Premise,
    ProofBuilder,
    TheoremCache,
    defer,
)
from kmono_verify.tactics.arithmetic.normal_form import Normalizer
from kmono_verify.tactics.arithmetic.oracle import Oracle
from kmono_verify.tactics.arithmetic.polynomials import (
    FrozenPolynomial,
    Monomial,
    Polynomial,
    add_polynomials,
    build_constant,
    compute_content,
    drop_constant,
    freeze,
    get_constant,
    get_magnitude,
    list_variables,
    make_primitive,
    scale,
    split_content,
)
from kmono_verify.tactics.arithmetic.structure import (
    apply_first_rule,
    iterate_integrality_rules,
    iterate_sign_rules,
)

_MAX_FACTORING_DEPTH = 2
_MAX_BOUND = 1 << 420
_BRANCH_COUNTS = (4, 2, 1)  # the lemmas to try as the first, second and third to subtract
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


@dataclass
class SignedFactors:
    """A polynomial as `rest` times the terms `positive` and the terms `nonnegative`."""

    rest: Polynomial
    positive: list[Term]
    nonnegative: list[Term]


def split_connective(formula: Term) -> tuple[str, Sequence[Term]] | None:
    """`formula` as a conjunction or a disjunction of formulas, or None for a literal."""
    match formula.operator, formula.arguments:
        case "and" | "or", parts:
            return formula.operator, parts
        case "implies", (premise, conclusion):
            return "or", (negate_formula(premise), conclusion)
        case "if", (test, then, otherwise):
            return "and", (build("implies", test, then), build("or", test, otherwise))
        case "==" | "!=", (left, right) if left.sort is BOOL:
            right = right if formula.operator == "==" else negate_formula(right)
            return "and", (build("implies", left, right), build("implies", right, left))
        case "require", (_, value):
            return "and", (value,)
        case "not", (inner,) if inner.operator == "not" or is_comparison(inner):
            return "and", (negate_formula(inner),)
        case "not", (inner,) if split := split_connective(inner):
            return "or" if split[0] == "and" else "and", list(map(negate_formula, split[1]))
    return None


def flatten_formula(formula: Term, connective: str) -> list[Term]:
    split = split_connective(formula)
    if split is None or (split[0] != connective and len(split[1]) != 1):
        return [formula]
    return [each for part in split[1] for each in flatten_formula(part, connective)]


class Context:
    """`formulas` are the conjuncts of the facts, and `lemmas` what is known in normal form.

    With `is_shallow`, a fact that is not polynomial is only matched literally.
    """

    def __init__(
        self,
        facts: Sequence[Theorem],
        oracle: Oracle,
        cache: TheoremCache,
        budget: Budget,
        *,
        is_shallow: bool = False,
    ) -> None:
        self.facts, self.oracle = facts, oracle
        self.builder = ProofBuilder(facts, cache, budget)
        self.normalizer = Normalizer(self, budget)
        self.algebra = self.normalizer.algebra
        self.normalize, self.equate = self.normalizer.normalize, self.normalizer.equate
        self.bounds = Bounds(self.normalizer)
        self.lemmas: list[Lemma] = []
        self.formulas: dict[Term, Deferred] = {}
        self.fact_lemmas: dict[Term, list[Lemma]] = {}
        self._is_shallow, self._is_loaded, self._is_fully_loaded = is_shallow, False, False
        self._proofs: dict[Term, Deferred] = {}
        self._factoring_depth = 0
        self._failures: set[Term] = set()
        self._pending: set[Term] = set()
        self._keys: dict[tuple[str, FrozenPolynomial], Lemma] = {}
        # The lemmas of several monomials in which a monomial has a coefficient of a given sign.
        self._occurrences: dict[tuple[Monomial, int], list[Lemma]] = {}
        for fact in facts:
            for formula in flatten_formula(fact.conclusion, "and"):
                self._register_formula(formula, defer(formula, lambda fact=fact: [fact]))  # type: ignore[misc]

    def _register_formula(self, formula: Term, proof: Deferred) -> None:
        self.formulas.setdefault(formula, proof)
        self._proofs.setdefault(formula, proof)
        if is_comparison(formula):
            self._proofs.setdefault(_mirror(formula), proof)

    def load(self) -> None:
        """Normalize the facts, from the simplest, whose signs the later ones may need."""
        if self._is_loaded:
            return
        self._is_loaded = True
        formulas = [each for each in self.formulas if not self._is_shallow or is_polynomial(each)]
        formulas.sort(
            key=lambda each: (
                not is_comparison(each),
                not is_polynomial(each),
                len(list_subterms(each)),
            )
        )
        self._choose_substitutions(formulas)
        has_propagated = False
        for formula in formulas:
            if not has_propagated and not is_polynomial(formula):
                has_propagated = True
                self.propagate_bounds()
            with suppress(LogicError):  # a fact that is too large to normalize is not used
                self.fact_lemmas[formula] = self._add_simplified(formula, self.formulas[formula])
            self._failures.clear()
        self.propagate_bounds()
        self._is_fully_loaded = True

    def _choose_substitutions(self, formulas: Sequence[Term]) -> None:
        """Eliminate an atom that a fact equates to a term without it."""
        substitutions = self.normalizer.substitutions
        used: set[Term] = set()
        for formula in formulas:
            if formula.operator == "==" and is_comparison(formula):
                for atom, value in (formula.arguments, formula.arguments[::-1]):
                    atoms = list_atoms(value)
                    is_constant = (
                        value.operator == "number"
                        and not is_polynomial(atom)
                        and atom.operator in ("floor", "ceil", "binomial")
                    )
                    is_free = (
                        (is_atom(atom) or is_constant)
                        and atom not in substitutions
                        and atom not in used
                    )
                    if (
                        is_free
                        and atom not in value.variables
                        and all(
                            each is not atom
                            and not (each.arguments and atom.arguments and atom in each.arguments)
                            for each in atoms
                        )
                    ):
                        substitutions[atom] = value, lambda proof=self.formulas[formula]: [proof]  # type: ignore[misc]
                        used.update(atoms)
                        break

    def _add_simplified(self, formula: Term, proof: Deferred) -> list[Lemma]:
        """Record a formula. A disjunction with one case left becomes that case."""
        if formula.operator == "is_integer":
            self._proofs.setdefault(formula, proof)
            return []
        disjuncts = flatten_formula(formula, "or")
        if len(disjuncts) > 1:
            if any(each in self._proofs for each in disjuncts):
                return []
            refutations = {each: self._refute_cheaply(each) for each in disjuncts}
            remaining = [each for each in disjuncts if refutations[each] is None]
            if len(remaining) == 1:
                premises = [proof, *filter(None, refutations.values())]
                proof = defer(remaining[0], lambda: premises)
                parts = flatten_formula(remaining[0], "and")
                if formula in self.formulas:
                    for part in parts:
                        self._register_formula(part, proof)
                return [lemma for part in parts for lemma in self._add_simplified(part, proof)]
        return self.add_formula(formula, proof)

    def _refute_cheaply(self, formula: Term) -> Deferred | None:
        negation = negate_formula(formula)
        if not is_comparison(negation) or not self._is_fully_loaded:
            return self.check(negation)
        if proof := self._proofs.get(negation):
            return proof
        if negation.operator in (">=", "<=", "!="):
            left, right = negation.arguments
            orders = [(left, right)] * (negation.operator != "<=") + [(right, left)] * (
                negation.operator != ">="
            )
            return next(
                filter(None, (self._proofs.get(compare(b, "<", a)) for a, b in orders)), None
            )
        return None

    def read_formula(self, formula: Term, proof: Deferred) -> Lemma:
        """The lemma that says `formula` in normal form."""
        comparisons: list[tuple[Term, Term, Polynomial]] = []

        def read(node: Term) -> Constraint:
            if split := split_connective(node):
                return Constraint(split[0], parts=list(map(read, split[1])))
            if not is_comparison(node):
                is_negated = node.operator == "not"
                atom = node.arguments[0] if is_negated else node
                if atom.operator == "is_integer" and (integer := self.check(atom)):
                    premises.append(integer)
                    return Constraint("or" if is_negated else "and")
                return Constraint("not" if is_negated else "atom", atom=atom)
            left, operator, right = _orient(node)
            difference = add_polynomials(self.normalize(left), self.normalize(right), -1)
            comparisons.append((left, right, difference))
            return Constraint(operator, difference)

        premises: list[Premise] = [proof]
        return self.build_lemma(
            read(formula),
            lambda: [*premises, *(self._equate_difference(*each) for each in comparisons)],
        )

    def _equate_difference(self, left: Term, right: Term, difference: Polynomial) -> Deferred:
        return self.equate(subtract(left, right), self.algebra.to_term(difference))

    def build_lemma(
        self, constraint: Constraint, get_premises: Callable[[], Iterable[Premise]]
    ) -> Lemma:
        return Lemma(
            constraint, Deferred(lambda: self.algebra.to_formula(constraint), get_premises)
        )

    def add_formula(self, formula: Term, proof: Deferred) -> list[Lemma]:
        parts = flatten_formula(formula, "and")
        return [self.add_lemma(self.read_formula(each, proof)) for each in parts]

    def add_lemma(self, lemma: Lemma) -> Lemma:
        """Record a lemma. The result is the stored one, which may be stronger."""
        lemma = self._round_to_integers(lemma)
        operator, polynomial = lemma.constraint.operator, lemma.constraint.polynomial
        if polynomial:
            known = self._keys.setdefault((operator, freeze(make_primitive(polynomial))), lemma)
            if known is not lemma:
                return known
        self.lemmas.append(lemma)
        if len(varying := drop_constant(polynomial)) > 1 and operator != "!=":
            for monomial, value in varying.items():
                for sign in (1, -1) if operator == "==" else (1 if value > 0 else -1,):
                    self._occurrences.setdefault((monomial, sign), []).append(lemma)
        self._record_bounds(lemma)
        return lemma

    def _record_bounds(self, lemma: Lemma) -> None:
        operator, polynomial = lemma.constraint.operator, lemma.constraint.polynomial
        if operator != "!=" and get_constant(polynomial) is None:
            self.bounds.record(polynomial, operator == ">", lemma.proof)
            if operator == "==":
                self.bounds.record(scale(polynomial, -1), False, lemma.proof)

    def propagate_bounds(self) -> None:
        for lemma in self.lemmas:
            if len(drop_constant(lemma.constraint.polynomial)) > 1:
                self._record_bounds(lemma)
        self._failures.clear()

    def _round_to_integers(self, lemma: Lemma) -> Lemma:
        operator, polynomial = lemma.constraint.operator, lemma.constraint.polynomial
        varying = drop_constant(polynomial)
        if operator not in (">", ">=") or not varying:
            return lemma
        limit = Fraction(-polynomial.get((), 0)) / compute_content(varying.values())
        least = floor(limit) + 1 if operator == ">" else ceil(limit)
        if least == limit or not self._has_integer_monomials(varying):
            return lemma
        varying = make_primitive(varying)
        term = self.algebra.to_term(varying)
        if not (integer := self.check(build("is_integer", term))):
            return lemma
        return self.build_lemma(
            Constraint(">=", add_polynomials(varying, build_constant(-least))),
            lambda: [lemma.proof, integer, instantiate_law("integer_gap", a=least - 1, b=term)],
        )

    def _has_integer_monomials(self, polynomial: Polynomial) -> bool:
        return all(
            exponent > 0 and exponent.denominator == 1
            for each in polynomial
            for _, exponent in each
        ) and all(
            self.check(build("is_integer", self.algebra.bases[index].term))
            for index in list_variables(polynomial)
        )

    def add_law(self, name: str, /, **values: Term) -> list[Lemma]:
        """Record an instance of a law, if its premise is known."""
        theorem = instantiate_law(name, **values)
        conclusion = theorem.conclusion
        premises: list[Premise] = [theorem]
        if conclusion.operator == "implies":
            if not (guard := self.check(conclusion.arguments[0])):
                return []
            conclusion, premises = conclusion.arguments[1], [theorem, guard]
        proof = defer(conclusion, lambda: premises)
        parts = flatten_formula(conclusion, "and")
        return [lemma for part in parts for lemma in self._add_simplified(part, proof)]

    def add_atom_laws(self, atom: Term) -> None:
        def add(formula: Term) -> None:
            self.add_formula(formula, defer(formula, list))

        match atom.operator, atom.arguments:
            case "floor" | "ceil", (a,):
                self.add_law(atom.operator, a=a)
            case "factorial", (n,):
                self.add_law("factorial_positive", n=n)
            case "binomial", (n, k):
                self.add_law("binomial_sign", n=n, k=k)
            case "size", (elements,):
                self.add_law("size_natural", S=elements)
            case "power", (a, p):
                self.add_law("power_nonnegative", a=a, p=p)
            case "if", (test, a, b):
                add(build("if", test, compare(atom, "==", a), compare(atom, "==", b)))
            case "abs" | "min" | "max", (a, *others):
                options = (a, *others) if others else (a, build("negate", a))
                operator = "<=" if atom.operator == "min" else ">="
                for option in options if others else (*options, ZERO):
                    add(compare(atom, operator, option))
                add(build("or", *(compare(option, operator, atom) for option in options)))
        if atom.operator in ("min", "max", "if"):
            for operator in (">", ">="):
                formula = compare(atom, operator, ZERO)
                if proof := apply_first_rule(
                    formula, iterate_sign_rules(atom, operator), self.check
                ):
                    self.add_formula(formula, proof)
                    break

    def check(self, formula: Term) -> Deferred | None:
        """A proof of `formula` by signs, intervals or linear arithmetic."""
        proof = self._proofs.get(formula)
        if proof is None and formula not in self._failures and formula not in self._pending:
            self.algebra.budget.spend_units(12)
            self._pending.add(formula)
            try:
                proof = self._check(formula)
            finally:
                self._pending.discard(formula)
            if proof is None:
                self._failures.add(formula)
            else:
                proof = self._proofs.setdefault(formula, proof)
                if is_comparison(formula):
                    self._proofs.setdefault(_mirror(formula), proof)
        return proof

    def _check(self, formula: Term) -> Deferred | None:
        if split := split_connective(formula):
            connective, parts = split
            groups = [list(parts)] if connective == "and" else [[each] for each in parts]
            return apply_first_rule(formula, ((each, list) for each in groups), self.check)
        if formula.operator == "is_integer":
            return self._check_integer(formula)
        if not is_comparison(formula):
            return None
        left, operator, right = _orient(formula)
        if left is ZERO and operator == "!=":
            left, right = right, left
        if left.operator == right.operator == "number":
            return defer(formula, list) if COMPARISONS[operator](left.data, right.data) else None
        if operator in (">=", "!=") and (strict := self._proofs.get(compare(left, ">", right))):
            return strict
        is_sign = right is ZERO and operator != "=="
        is_expanded_first = left.operator == "add" and is_polynomial(left)
        rules_of_sign = iterate_sign_rules(left, operator) if is_sign else iter(())
        if not is_expanded_first and (
            proof := apply_first_rule(formula, rules_of_sign, self.check)
        ):
            return proof
        if not self._is_loaded:
            pending, self._pending = self._pending, set()
            self.load()
            self._pending = pending
        difference = add_polynomials(self.normalize(left), self.normalize(right), -1)
        if proof := self.check_polynomial(difference, operator):
            return defer(formula, lambda: [proof, self._equate_difference(left, right, difference)])
        if is_expanded_first and _is_nonlinear(difference):
            return apply_first_rule(formula, rules_of_sign, self.check)
        return None

    def _check_integer(self, formula: Term) -> Deferred | None:
        (term,) = formula.arguments
        if proof := apply_first_rule(formula, iterate_integrality_rules(term), self.check):
            return proof
        if term.operator == "number" or (not term.arguments and not self.normalizer.substitutions):
            return None
        self.load()
        polynomial = self.normalize(term)
        candidates = [self.algebra.to_term(polynomial)] + [
            each.arguments[0]
            for each in list(self.formulas)
            if each.operator == "is_integer" and self.normalize(each.arguments[0]) == polynomial
        ]
        for other in candidates:
            if other is not term and (integer := self.check(build("is_integer", other))):
                law = instantiate_law("integer_congruence", a=other, b=term)
                premises: list[Premise] = [integer, law, self.equate(term, other)]
                return defer(formula, premises.copy)
        return None

    def check_polynomial(self, polynomial: Polynomial, operator: str) -> Deferred | None:
        """A proof that `polynomial` is >, >=, == or != 0."""
        algebra = self.algebra

        def conclude(get_premises: Callable[[], Iterable[Premise]]) -> Deferred:
            return self.build_lemma(Constraint(operator, polynomial), get_premises).proof

        if (constant := get_constant(polynomial)) is not None:
            return conclude(list) if COMPARISONS[operator](constant, 0) else None
        opposite = scale(polynomial, -1)
        if operator == "==":
            lower = self.check_polynomial(polynomial, ">=")
            upper = lower and self.check_polynomial(opposite, ">=")
            return lower and upper and conclude(lambda: [lower, upper])
        if operator == "!=":
            for each in (polynomial, opposite):
                if known := self._keys.get((operator, freeze(make_primitive(each)))):
                    return known.proof
            return self.check_polynomial(polynomial, ">") or self.check_polynomial(opposite, ">")
        bound = self.bounds.bound_polynomial(polynomial)
        if bound and bound.strength >= (0, operator == ">"):
            return bound.lemma.proof
        bound = self.bounds.bound_polynomial(opposite)
        if bound and bound.strength >= (0, operator == ">="):
            return None
        if not any(algebra.bases[index].term.variables for index in list_variables(polynomial)):
            with suppress(LogicError):
                theorem = rules.evaluate(compare(algebra.to_term(polynomial), operator, ZERO))
                return conclude(lambda: [theorem])
        if (
            len(polynomial) > 1
            and _is_nonlinear(polynomial)
            and self._factoring_depth < _MAX_FACTORING_DEPTH
        ):
            self._factoring_depth += 1
            try:
                factors = self.factor_by_sign(polynomial)
            finally:
                self._factoring_depth -= 1
            terms = factors.positive + factors.nonnegative
            constant = get_constant(factors.rest)
            if (
                constant is not None
                and constant >= (operator == ">") * get_magnitude(constant)
                and (constant or operator == ">=")
            ):
                product = build_product(terms)
                if sign := self.check(compare(product, operator, ZERO)):
                    term = algebra.to_term(polynomial)
                    return conclude(lambda: [sign, self.equate(term, multiply(constant, product))])
        premises = self._cancel_monomials(polynomial, operator == ">", ())
        return None if premises is None else conclude(lambda: premises)

    def _cancel_monomials(
        self, polynomial: Polynomial, is_strict: bool, used: tuple[Lemma, ...]
    ) -> list[Premise] | None:
        """Subtract a few lemmas from `polynomial`, until intervals show the sign of the rest."""
        keys = [
            (monomial, 1 if value > 0 else -1) for monomial, value in polynomial.items() if monomial
        ]
        unbounded = [key for key in keys if not self.bounds.bound_monomial(*key)]
        if used and not unbounded:
            bound = self.bounds.bound_polynomial(polynomial)
            if bound and bound.strength >= (0, is_strict):
                return [bound.lemma.proof, *(each.proof for each in used)]
        if len(used) == len(_BRANCH_COUNTS) or not all(
            key in self._occurrences for key in unbounded
        ):
            return None
        options = [
            (lemma, key[0])
            for key in unbounded[:1] or keys
            for lemma in self._occurrences.get(key, ())
            if lemma not in used
        ]
        options.sort(
            key=lambda option: len(
                option[0].constraint.polynomial.keys() - polynomial.keys() - {()}
            )
        )
        for lemma, monomial in options[: _BRANCH_COUNTS[len(used)]]:
            other = lemma.constraint.polynomial
            rest = add_polynomials(
                scale(polynomial, get_magnitude(other[monomial])),
                other,
                -polynomial[monomial] * (1 if other[monomial] > 0 else -1),
            )
            is_rest_strict = is_strict and lemma.constraint.operator != ">"
            if premises := self._cancel_monomials(rest, is_rest_strict, (*used, lemma)):
                return premises
        return None

    def factor_by_sign(self, polynomial: Polynomial) -> SignedFactors:
        algebra = self.algebra
        factorization = algebra.factorize(polynomial)
        result = SignedFactors(build_constant(factorization.coefficient), [], [])

        def add_factor(factor: Polynomial, term: Term) -> None:
            if factor != polynomial and split_content(polynomial)[1] != factor:
                for terms, operator in ((result.positive, ">"), (result.nonnegative, ">=")):
                    for sign, signed in ((1, term), (-1, build("negate", term))):
                        if self.check(compare(signed, operator, ZERO)):
                            terms.append(signed)
                            result.rest = scale(result.rest, sign)
                            return
            result.rest = algebra.multiply(result.rest, factor)

        for index, exponent in factorization.monomial:
            base = algebra.bases[index]
            is_odd = base.kind != "exp" and exponent.denominator == 1 and exponent % 2 == 1
            if is_odd and not self.normalizer.check_base(index, ">"):
                add_factor(base.polynomial, base.term)
                exponent -= 1
            if exponent:
                monomial = ((index, exponent),)
                add_factor(algebra.expand_bases({monomial: 1}), algebra.to_monomial_term(monomial))
        for factor, multiplicity in factorization.factors:
            term = algebra.to_term(factor)
            if multiplicity % 2:
                add_factor(factor, term)
            if even := multiplicity - multiplicity % 2:
                square = power(term, even)
                is_positive = self.check(compare(square, ">", ZERO))
                (result.positive if is_positive else result.nonnegative).append(square)
        return result

    def find_range(self, term: Term) -> tuple[Rational | None, Rational | None]:
        """The ends of an interval that contains `term`. An infinite end is None."""
        polynomial = self.normalize(term)
        low, high = (self.bounds.bound_polynomial(polynomial, sign) for sign in (1, -1))
        return low and low.value, high and -high.value

    def list_bound_lemmas(self, lemmas: Iterable[Lemma]) -> list[Lemma]:
        """The interval of each monomial of `lemmas`."""
        monomials = dict.fromkeys(
            monomial
            for lemma in lemmas
            for each in lemma.constraint.list_comparisons()
            for monomial in each.polynomial
            if monomial
        )
        bounds = (self.bounds.bound_monomial(each, sign) for each in monomials for sign in (1, -1))
        return [
            bound.lemma for bound in bounds if bound and get_magnitude(bound.value) < _MAX_BOUND
        ]

    def find_core(self, extra: Sequence[Lemma] = ()) -> list[Lemma] | None:
        """Lemmas that are linearly contradictory, from the context's, `extra` and the intervals."""
        lemmas = [*self.lemmas, *extra]
        lemmas += self.list_bound_lemmas(lemmas)
        self.algebra.budget.spend_units(len(lemmas) * (15 + len(lemmas) // 15))
        return self.oracle.find_linear_core(lemmas)


def _mirror(comparison: Term) -> Term:
    return build(_MIRRORED[comparison.operator], *reversed(comparison.arguments))


def _orient(comparison: Term) -> tuple[Term, str, Term]:
    left, right = comparison.arguments
    if comparison.operator in ("<", "<="):
        return right, _MIRRORED[comparison.operator], left
    return left, comparison.operator, right


def _is_nonlinear(polynomial: Polynomial) -> bool:
    return any(len(each) > 1 or (each and each[0][1] != 1) for each in polynomial)
