"""Collects the quantifier-free facts that bear on a goal.

A quantified formula is an atom. Where it may be true it gets instances, and where it may be false
a Skolem witness; dually for an existential. Each other term gets the laws of its operator.
"""

from collections import deque
from contextlib import suppress
from functools import partial
from itertools import islice

from kmono_verify.logic import rules
from kmono_verify.logic.definitions import Definition, Symbol
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import BOOL, REAL
from kmono_verify.logic.terms import Term, apply_function, build, iterate_subterms
from kmono_verify.tactics import laws
from kmono_verify.tactics.context import Context
from kmono_verify.tactics.definedness import find_result_type_law, find_totality_law
from kmono_verify.tactics.folds import FOLD_OPERATORS, prove_empty_interval_law, split_last_term
from kmono_verify.tactics.instances import instantiate_axiom
from kmono_verify.tactics.lemmas import (
    apply_premises,
    convert_forward,
    get_left,
    get_right,
    replace_argument,
    reverse_equation,
    split_conjunction,
    try_solving,
)
from kmono_verify.tactics.matching import (
    Schema,
    TermIndex,
    build_schemas,
    build_schematic_variable,
    find_instance_values,
)
from kmono_verify.tactics.polynomials import find_constant_difference
from kmono_verify.tactics.quantifiers import (
    QUANTIFIERS,
    UNIVERSAL_OPERATORS,
    instantiate_quantifier,
)

_ROUND_COUNT = 4
_MAX_FACT_COUNT = 300
_MAX_INSTANCE_COUNT = 16  # of one schema in one round
_MAX_GENERATION = 2  # an instance at a term that instances of this depth introduced is not made
_DESTRUCTOR_POSITIONS = {"member": 1, "size": 0, "lookup": 0, "domain": 0, "first": 0, "second": 0}
_OPAQUE_SETS = ("variable", "filter", "image", "union", "apply")
_ORDER_RELATIONS = ("<", "<=", ">", ">=")


def is_numeric_atom(formula: Term) -> bool:
    is_equation = formula.operator in ("==", "!=") and formula.arguments[0].sort is REAL
    return is_equation or formula.operator in (*_ORDER_RELATIONS, "is_integer")


class FactPool:
    """Only the active terms call for laws and instances: those of the goal, and of what they led
    to. With `is_wide`, the terms of the context's facts are active too."""

    def __init__(self, context: Context, goal: Term, *, is_wide: bool) -> None:
        self.context, self.session = context, context.session
        self.goal, self.is_wide = goal, is_wide
        self.facts = {fact.conclusion: fact for fact in context.all_facts}
        self.terms: dict[Term, int] = {}  # the active ones, with the generation of each
        self._pending_facts: list[Theorem] = []  # derived implications whose antecedent is open
        self._visited: set[tuple[Term, bool, bool]] = set()
        self._queue: deque[Term] = deque()
        self._index: TermIndex = {}
        self._aliases: dict[Term, dict[Term, None]] = {}
        self._passive_memberships: dict[Term, list[Term]] = {}  # by the term that activates them
        self._schemas: dict[Schema, Term] = {}  # with the quantified formula of each
        self._type_schemas: set[Schema] = set()  # those that a membership law gave
        self._instances: set[tuple[Schema, tuple[Term, ...]]] = set()
        self._generation = 0
        for fact in context.all_facts:
            self._scan_formula(fact.conclusion, True, is_active=is_wide)
        self._scan_formula(goal, False)
        self._saturate()

    def _saturate(self) -> None:
        for _ in range(_ROUND_COUNT):
            self._process_terms()
            size = len(self.facts), len(self.terms)
            for schema, source in list(self._schemas.items()):
                self._instantiate_schema(schema, source)
            if size == (len(self.facts), len(self.terms)):
                break
        self._process_terms()

    def get_numeric_facts(self) -> list[Theorem]:
        """What the arithmetic prover can use: the literals, and the formulas about numbers."""
        return [
            fact
            for formula, fact in self.facts.items()
            if mentions_numbers(formula) or not _is_compound(formula) or self._is_given(formula)
        ]

    def _is_given(self, formula: Term) -> bool:
        return any(fact.conclusion is formula for fact in self.context.all_facts)

    def add_ranges(self) -> bool:
        """Assume the declared range of each call of a symbol. False if none has one."""
        calls = [each for each in self.terms if isinstance(each.data, Symbol) and each.data.range]
        for call in calls:
            self._add_law(rules.assume_range(call))
        if calls:
            self._saturate()
        return bool(calls)

    def add_fold_properties(self) -> bool:
        """Add the signs and integrality of sums and products. False if that adds nothing."""
        if not self.is_wide and not mentions_numbers(self.goal):
            return False
        size = len(self.facts)
        needs_integer = any(each.operator == "is_integer" for each in iterate_subterms(self.goal))
        for fold in [each for each in self.terms if each.operator in FOLD_OPERATORS]:
            for fact in laws.find_fold_properties(self.context, fold, needs_integer=needs_integer):
                self._add_law(fact)
        self._process_terms()
        return len(self.facts) > size

    def resolve_conditions(self) -> None:
        """Replace each derived implication about numbers by its consequent, where that is quick."""
        unresolved: list[Theorem] = []
        while self._pending_facts:
            fact = self._pending_facts.pop(0)
            condition, consequent = fact.conclusion.arguments
            if consequent in self.facts or not any(map(_is_about_numbers, _list_atoms(consequent))):
                continue
            if not (premise := self._find_premise(condition) or self._prove_condition(condition)):
                unresolved.append(fact)
                continue
            self.facts.pop(fact.conclusion, None)
            self._add_fact(premise)
            self._add_fact(apply_premises(fact, premise))
            ready = [each for each in unresolved if self._find_premise(get_left(each))]
            self._pending_facts += ready
            unresolved = [each for each in unresolved if each not in ready]

    def _prove_condition(self, condition: Term) -> Theorem | None:
        """Many goals in one context lead to the same condition, so a failure is cached too."""
        key = ("open condition", condition, self.is_wide, self.context.hypotheses)
        if self.session.cache.get(key) == (fact_count := len(self.context.all_facts)):
            return None
        theorem = None
        if not all(map(is_numeric_atom, _list_atoms(condition))):
            theorem = try_solving("linear", condition, self.facts.values())
        if theorem is None and any(map(_is_about_numbers, _list_atoms(condition))):
            theorem = self.session.arithmetic.prove_quickly(condition, self.get_numeric_facts())
        if theorem is None:
            self.session.cache[key] = fact_count
        else:
            self.session.proved.setdefault(condition, []).append(theorem)
        return theorem

    def _find_premise(self, condition: Term) -> Theorem | None:
        known = self.facts.get(condition) or self.context.find_earlier_proof(condition)
        if known is not None or condition.operator != "and":
            return known
        parts = []
        for each in condition.arguments:
            if (part := self._find_premise(each)) is None:
                return None
            parts.append(part)
        return rules.conjoin(*parts)

    def _add_fact(self, theorem: Theorem, *, is_pending: bool = True) -> None:
        for fact in split_conjunction(theorem):
            is_implication = fact.conclusion.operator == "implies"
            if is_implication and (premise := self._find_premise(get_left(fact))):
                self._add_fact(apply_premises(fact, premise), is_pending=is_pending)
            elif fact.conclusion not in self.facts:
                self.facts[fact.conclusion] = fact
                if is_implication and is_pending:
                    self._pending_facts.append(fact)
                elif (fact.conclusion, True, True) in self._visited:
                    self._expand_membership(fact)

    def _expand_membership(self, fact: Theorem) -> None:
        """State what a membership means, if it became a fact after it was scanned."""
        if fact.conclusion.operator == "member" and (law := self._find_meaning(fact.conclusion)):
            self._add_fact(convert_forward(law, fact))

    def _add_law(self, theorem: Theorem, skipped: Term | None = None) -> None:
        self._add_fact(theorem)
        self._scan_formula(theorem.conclusion, True, skipped)

    def _scan_formula(
        self, formula: Term, is_positive: bool, skipped: Term | None = None, is_active: bool = True
    ) -> None:
        """`is_positive`: the formula may have to be used, rather than to be shown."""
        if formula is skipped or (key := (formula, is_positive, is_active)) in self._visited:
            return
        if skipped is None or not _is_compound(formula):
            self._visited.add(key)
        if _is_compound(formula):
            for part, keeps_sign in _list_signed_parts(formula):
                self._scan_formula(part, is_positive == keeps_sign, skipped, is_active)
        elif formula.operator in QUANTIFIERS:
            self._scan_quantifier(formula, is_positive, is_active)
        elif not is_numeric_atom(formula):
            self._scan_atom(formula, is_positive, is_active)
        elif is_active:
            for each in formula.arguments:
                self._add_term(each)

    def _scan_atom(self, atom: Term, is_positive: bool, is_active: bool) -> None:
        if is_active:
            self._add_term(atom)
        elif atom.operator == "member":
            if is_positive:
                for trigger in (atom.arguments[0], build("size", atom.arguments[1])):
                    self._passive_memberships.setdefault(trigger, []).append(atom)
            return
        if atom.operator == "==":
            self._add_alias(*atom.arguments)
            is_goal = not is_positive and self.is_wide and atom in iterate_subterms(self.goal)
            if is_goal and (law := laws.find_extensionality_law(atom)):
                self._add_law(law, atom)
        elif atom.data in self.session.definitions:
            if not is_positive and is_active:
                self._scan_definedness(atom)
        elif equation := self._find_meaning(atom):
            known, schemas = self.facts.get(atom), set(self._schemas)
            self._add_fact(convert_forward(equation, known) if known else equation)
            self._scan_formula(get_right(equation), is_positive, None, is_active)
            if atom.operator == "member" and is_positive:
                self._type_schemas |= self._schemas.keys() - schemas

    def _scan_definedness(self, atom: Term) -> None:
        if law := find_totality_law(self.session, atom):
            self._add_law(law, atom)
        elif equation := self._find_meaning(atom):
            self._add_fact(equation)
            self._scan_formula(get_right(equation), False)

    def _find_meaning(self, atom: Term) -> Theorem | None:
        """The equation that expands a membership, or a call of a predicate."""
        if atom.operator == "member":
            return self.session.memoize(("member", atom), partial(laws.find_membership_law, atom))
        if isinstance(atom.data, Definition) and atom.data.measure is None:
            return self.session.memoize(("unfold", atom), partial(rules.unfold, atom))
        return None

    def _scan_quantifier(self, formula: Term, is_positive: bool, is_active: bool) -> None:
        if (formula.operator in UNIVERSAL_OPERATORS) == is_positive:
            fact = self.facts.get(formula) if is_positive else None
            key = ("schemas", formula, fact and fact.hypotheses)
            for schema in self.session.memoize(key, partial(_open, formula, fact)):
                self._schemas[schema] = formula
        elif is_active and len(self.facts) < _MAX_FACT_COUNT:
            self._add_law(rules.assume(self.session.get_witness(formula).hypothesis), formula)

    def _add_term(self, term: Term) -> None:
        if term in self.terms or term.operator == "number":
            return
        if term.operator == "lambda":
            holes = partial(_find_holes, term)
            for hole in self.session.memoize(("holes", term), holes) if self.is_wide else ():
                self._add_term(hole)
            return
        self.terms[term] = self._generation
        self._index.setdefault((term.operator, term.data), []).append(term)
        self._queue.append(term)
        for argument in term.arguments:
            if argument.sort is not BOOL:
                self._add_term(argument)
            elif term.operator != "require":
                self._scan_formula(argument, True)
                self._scan_formula(argument, False)

    def _add_alias(self, term: Term, other: Term) -> None:
        """Record that the terms may be equal, so that a destructor of one is applied to both."""
        if term.sort in (REAL, BOOL) or other in self._aliases.setdefault(term, {}):
            return
        self._aliases[term][other] = None
        if term.operator in ("variable", "apply") or other.operator in (
            "variable",
            "apply",
            "call",
        ):
            self._aliases.setdefault(other, {})[term] = None
        self._queue += [
            each
            for operator, position in _DESTRUCTOR_POSITIONS.items()
            for each in self._index.get((operator, None), ())
            if each.arguments[position] in (term, other)
        ]

    def _process_terms(self) -> None:
        while self._queue and len(self.facts) < _MAX_FACT_COUNT:
            term = self._queue.popleft()
            self._generation = self.terms[term]
            for membership in self._passive_memberships.pop(term, ()):
                self._scan_formula(membership, True)
            for law in self.session.memoize(("laws", term), partial(self._find_laws, term)):
                self._add_law(law)
            if (position := _DESTRUCTOR_POSITIONS.get(term.operator)) is not None:
                self._unfold_structure(term.arguments[position])
                self._apply_to_aliases(term, position)
            if term.operator == "if":
                self._add_alias(term, term.arguments[1])
                self._add_alias(term, term.arguments[2])
            if term.operator in ("member", "size"):
                self._add_size_laws(term)
            elif self.is_wide and term.operator in FOLD_OPERATORS:
                self._add_interval_laws(term)
            elif self.is_wide or (term.operator == "==" and term in iterate_subterms(self.goal)):
                for side in term.arguments if term.operator == "==" else [term]:
                    self._unfold_structure(side)

    def _unfold_structure(self, term: Term) -> None:
        """Unfold a call that gives a set, a map or a pair."""
        if term.sort not in (REAL, BOOL) and (equation := self._find_meaning(term)):
            self._add_fact(equation)
            self._add_alias(term, get_right(equation))

    def _apply_to_aliases(self, term: Term, position: int) -> None:
        for alias in list(self._aliases.get(term.arguments[position], ())):
            arguments = (*term.arguments[:position], alias, *term.arguments[position + 1 :])
            other = build(term.operator, *arguments)
            if other.sort is not BOOL:
                self._add_term(other)
                self._add_alias(term, other)
                continue
            if term in self.facts and other not in self.facts:
                self._transfer_membership(term, other)
            for sign in (True, False):
                if (term, sign, True) in self._visited:
                    self._scan_formula(other, sign)

    def _transfer_membership(self, membership: Term, other: Term) -> None:
        """Derive `other` from the fact `membership`, if their sets are known to be equal."""
        sets = membership.arguments[1], other.arguments[1]
        if equation := self.facts.get(build("==", *sets)):
            moved = replace_argument(membership, 1, equation)
        elif equation := self.facts.get(build("==", *sets[::-1])):
            moved = replace_argument(membership, 1, reverse_equation(equation))
        else:
            return
        self._add_fact(convert_forward(moved, self.facts[membership]))

    def _find_laws(self, term: Term) -> list[Theorem]:
        if not isinstance(term.data, Definition):
            return laws.find_term_laws(self.session, term)
        result_type = find_result_type_law(self.session, term)
        return [] if result_type is None else [result_type]

    def _add_size_laws(self, term: Term) -> None:
        """Connect the size of a set with its members."""
        domain = term.arguments[-1]
        if (size := build("size", domain)) not in self.terms:
            return
        for each in list(self._index.get(("member", None), ())):
            if each.arguments[1] is domain and term in (each, size):
                law = instantiate_axiom("size_member", x=each.arguments[0], S=domain)
                self._add_fact(law, is_pending=False)
            is_subset = each.arguments[0] is domain and each.arguments[1].operator == "power_set"
            if self.is_wide and term is size and is_subset:
                self._add_law(laws.bound_subset_size(self.session, each))
        if self.is_wide and term is size and domain.operator in _OPAQUE_SETS:
            for law in laws.find_emptiness_laws(domain):
                self._add_fact(law, is_pending=False)
                self._scan_formula(law.conclusion, True)

    def _add_interval_laws(self, fold: Term) -> None:
        """Split off the last term where another fold ends one earlier."""
        if fold.arguments[0].operator != "interval":
            return
        law = self.session.memoize(("empty", fold), partial(prove_empty_interval_law, fold))
        self._add_fact(law, is_pending=False)
        for other in list(self._index[fold.operator, None]):
            for longer, shorter in ((fold, other), (other, fold)):
                if other.arguments[0].operator == "interval":
                    previous = shorter.arguments[0].arguments[1]
                    if find_constant_difference(longer.arguments[0].arguments[1], previous) == 1:
                        split = partial(split_last_term, longer, previous)
                        self._add_law(self.session.memoize(("last", longer, previous), split))

    def _instantiate_schema(self, schema: Schema, source: Term) -> None:
        may_guess = not schema.triggers or (self.is_wide and schema not in self._type_schemas)
        candidates = find_instance_values(schema, self._index, may_guess=may_guess)
        new = (each for each in candidates if (schema, each) not in self._instances)
        for values in list(islice(new, _MAX_INSTANCE_COUNT)):
            generation = max((self.terms.get(each, 0) for each in values), default=0)
            if len(self.facts) >= _MAX_FACT_COUNT or generation >= _MAX_GENERATION:
                continue
            self._instances.add((schema, values))
            self._generation = generation + 1
            with suppress(LogicError):  # the values disagree on a sort
                instantiate = partial(schema.instantiate, values)
                self._add_law(self.session.memoize((schema, values), instantiate), source)


def _open(formula: Term, fact: Theorem | None) -> list[Schema]:
    """The schemas of a universal, which is a condition unless `fact` proves it, or the one schema
    of an existential."""
    if fact is not None:
        return list(build_schemas(fact))
    if formula.operator in UNIVERSAL_OPERATORS:
        return [
            Schema(
                each.variables,
                each.conditions,
                each.conclusion,
                rules.discharge(formula, each.theorem),
            )
            for each in build_schemas(rules.assume(formula))
        ]
    variable = build_schematic_variable(0, formula.arguments[-1].sort.arguments[0])
    membership = [build("member", variable, domain) for domain in formula.arguments[:-1]]
    body = apply_function(formula.arguments[-1], variable)
    return [Schema((variable,), (*membership,), body, instantiate_quantifier(formula, variable))]


def _find_holes(term: Term) -> list[Term]:
    """The largest subterms of a lambda that mention no bound variable and are not formulas."""
    if not term.loose and term.operator != "lambda":
        return [] if term.sort is BOOL else [term]
    return list(dict.fromkeys(hole for each in term.arguments for hole in _find_holes(each)))


def _is_compound(formula: Term) -> bool:
    if formula.operator in ("==", "!="):
        return formula.arguments[0].sort is BOOL
    return formula.operator in ("and", "or", "not", "implies", "if")


def _list_signed_parts(formula: Term) -> list[tuple[Term, bool]]:
    """Each part of a compound formula, with whether it has the polarity of the whole."""
    match formula.operator, formula.arguments:
        case "not" | "implies", (first, *others):
            return [(first, False), *((each, True) for each in others)]
        case "if", (test, *_):
            return [(test, False), *((each, True) for each in formula.arguments)]
        case "==" | "!=", sides:
            return [(each, sign) for each in sides for sign in (True, False)]
    return [(each, True) for each in formula.arguments]


def _list_atoms(formula: Term) -> list[Term]:
    if not _is_compound(formula):
        return [formula]
    return [atom for each in formula.arguments for atom in _list_atoms(each)]


def _is_about_numbers(atom: Term) -> bool:
    """Whether `atom` may lead to a fact that the arithmetic prover can use."""
    is_number = atom.operator == "member" and atom.arguments[0].sort is REAL
    return is_number or atom.operator == "call" or is_numeric_atom(atom)


def mentions_numbers(formula: Term) -> bool:
    return any(map(is_numeric_atom, _list_atoms(formula)))
