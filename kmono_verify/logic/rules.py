"""The rules of inference. Nothing else constructs a `Theorem`.

The examples use `p = parse_term`, and print a theorem as its hypotheses and conclusion.

>>> from kmono_verify.logic.parsing import parse_term as p
>>> positive = assume(p("a > 0"))
>>> step = solve(p("a + 1 > 1"), (positive,), "linear")
>>> general = generalize(p("a"), discharge(p("a > 0"), step))
>>> specialize(general, p("b"))
⊢ implies(>(b, 0), >(add(b, 1), 1))
>>> modus_ponens(specialize(general, p("2")), evaluate(p("2 > 0")))
⊢ >(add(2, 1), 1)
>>> select_conjunct(conjoin(positive, step), p("a > 0"))
>(a, 0) ⊢ >(a, 0)
"""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass
from typing import Any, final

from kmono_verify.logic import solvers
from kmono_verify.logic.axioms import get_axiom_formula
from kmono_verify.logic.calculus import differentiate
from kmono_verify.logic.definitions import Definition, Symbol
from kmono_verify.logic.errors import LogicError, SolverError, UndefinedError
from kmono_verify.logic.numbers import COMPARISONS, compare_numbers, fold_constants, holds_on_box
from kmono_verify.logic.parsing import parse_term
from kmono_verify.logic.sorts import BOOL, REAL
from kmono_verify.logic.terms import (
    Term,
    abstract_variable,
    apply_function,
    build,
    open_lambda,
    substitute,
)

_RULE_TOKEN = object()


@final
@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Theorem:
    """`conclusion` holds for all values of the free variables at which `hypotheses` do.

    That rests on `citations`, which are named closed formulas, and on the declared ranges of
    `symbols`. `rule` and `inputs` record the last step.
    """

    hypotheses: frozenset[Term]
    conclusion: Term
    citations: frozenset[tuple[str, Term]]
    symbols: frozenset[Symbol]
    rule: str
    inputs: tuple[Any, ...]
    token: InitVar[object]

    def __post_init__(self, token: object) -> None:
        if token is not _RULE_TOKEN:
            raise LogicError("only a rule constructs a Theorem")
        if self.conclusion.sort is not BOOL or self.conclusion.loose:
            raise LogicError(f"{self.rule} must conclude a formula with no loose index")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion}".strip()


def _derive(
    rule: str,
    inputs: tuple[Any, ...],
    conclusion: Term,
    *premises: Theorem,
    hypotheses: Iterable[Term] | None = None,
    citations: frozenset[tuple[str, Term]] = frozenset(),
    symbols: frozenset[Symbol] = frozenset(),
) -> Theorem:
    inherited: frozenset[Term] = frozenset()
    for premise in premises:
        if type(premise) is not Theorem:
            raise LogicError(f"a premise of {rule} is a {type(premise).__name__}, not a Theorem")
        inherited |= premise.hypotheses
        citations |= premise.citations
        symbols |= premise.symbols
    own = inherited if hypotheses is None else frozenset(hypotheses)
    return Theorem(own, conclusion, citations, symbols, rule, inputs, _RULE_TOKEN)


def _require(condition: object, message: str) -> None:
    if not condition:
        raise LogicError(message)


def assume(formula: Term) -> Theorem:
    """p ⊢ p."""
    return _derive("assume", (formula,), formula, hypotheses=[formula])


def discharge(formula: Term, theorem: Theorem) -> Theorem:
    """From Γ, p ⊢ q to Γ ⊢ p → q."""
    conclusion, remaining = (
        build("implies", formula, theorem.conclusion),
        theorem.hypotheses - {formula},
    )
    return _derive("discharge", (formula, theorem), conclusion, theorem, hypotheses=remaining)


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    """From p → q and p to q."""
    match implication.conclusion:
        case Term("implies", (expected, conclusion)) if expected is premise.conclusion:
            return _derive("modus_ponens", (implication, premise), conclusion, implication, premise)
    raise LogicError("modus_ponens needs an implication and a proof of its premise")


def conjoin(*parts: Theorem) -> Theorem:
    """From p, q, ... to their conjunction."""
    return _derive("conjoin", parts, build("and", *(each.conclusion for each in parts)), *parts)


def select_conjunct(theorem: Theorem, part: Term) -> Theorem:
    """From a conjunction to one of its parts."""
    whole = theorem.conclusion
    _require(whole.operator == "and" and part in whole.arguments, "that is not a conjunct")
    return _derive("select_conjunct", (theorem, part), part, theorem)


def generalize(variable: Term, theorem: Theorem) -> Theorem:
    """From p(x) to ∀x p(x), if no hypothesis mentions x."""
    is_free = any(variable in each.variables for each in theorem.hypotheses)
    _require(not is_free, f"a hypothesis mentions {variable.data}, so it is not arbitrary")
    conclusion = build("forall", abstract_variable(variable, theorem.conclusion))
    return _derive("generalize", (variable, theorem), conclusion, theorem)


def specialize(theorem: Theorem, value: Term) -> Theorem:
    """From ∀x p(x) to p(value)."""
    _require(theorem.conclusion.operator == "forall", "specialize needs a universal formula")
    conclusion = apply_function(theorem.conclusion.arguments[0], value)
    return _derive("specialize", (theorem, value), conclusion, theorem)


def instantiate(theorem: Theorem, variables: tuple[Term, ...], values: tuple[Term, ...]) -> Theorem:
    """Replace free variables, and the sort variables that they have, in the whole theorem.

    >>> instantiate(get_axiom("exp_positive"), (parse_term("a"),), (parse_term("1"),))
    ⊢ >(exp(1), 0)
    """
    _require(len(variables) == len(values), "instantiate needs one value for each variable")
    replacements = dict(zip(variables, values, strict=True))
    conclusion = substitute(theorem.conclusion, replacements)
    hypotheses = [substitute(each, replacements) for each in theorem.hypotheses]
    inputs = (theorem, tuple(variables), tuple(values))
    return _derive("instantiate", inputs, conclusion, theorem, hypotheses=hypotheses)


def get_axiom(name: str) -> Theorem:
    return _derive("get_axiom", (name,), get_axiom_formula(name))


def unfold(call: Term) -> Theorem:
    """A call of a definition equals its body at those arguments."""
    _require(isinstance(call.data, Definition), "unfold needs a call of a definition")
    arguments = dict(zip(call.data.parameters, call.arguments, strict=True))
    body = substitute(call.data.build_body(), arguments)
    return _derive("unfold", (call,), build("==", call, body))


def cite(name: str, formula: Term) -> Theorem:
    """Take a closed formula on trust. Every theorem that follows from it lists it."""
    _require(not formula.variables, f"the formula of {name} must have no free variable")
    return _derive("cite", (name, formula), formula, citations=frozenset({(name, formula)}))


def assume_range(call: Term) -> Theorem:
    """A call of a symbol lies in its declared range. What follows lists the symbol."""
    _require(isinstance(call.data, Symbol) and call.data.range, "that call has no declared range")
    conclusion = apply_function(call.data.range, call)
    return _derive("assume_range", (call,), conclusion, symbols=frozenset({call.data}))


def solve(
    goal: Term,
    premises: tuple[Theorem, ...],
    method: str,
    budget: int = solvers.DEFAULT_BUDGET,
    *,
    is_pruned: bool = True,
) -> Theorem:
    """A goal that z3 derives from `premises` by a method of `encoding.py`.

    If `is_pruned`, the result rests only on the premises in the solver's unsatisfiable core.
    """
    _require(not goal.loose, "a goal must have no loose index")
    premises = tuple(premises)
    formulas = [*(each.conclusion for each in premises), build("not", goal)]
    core = solvers.find_core_with_z3(formulas, method, budget)
    used = tuple(premises[i] for i in core if i < len(premises)) if is_pruned else premises
    if len(used) < len(premises) and method != "equality":
        # A monomial's factors are ordered by generated names, which the unused premises affect.
        # A replay sees `used` alone, so the solver must confirm that query too.
        try:
            reduced = [*(each.conclusion for each in used), formulas[-1]]
            solvers.find_core_with_z3(reduced, method, budget)
        except SolverError:
            used = premises
    return _derive("solve", (goal, used, method), goal, *used)


def evaluate(relation: Term) -> Theorem:
    """A true comparison of two closed numbers, by exact arithmetic or in Arb.

    >>> evaluate(parse_term("log(2) < 7 / 10"))
    ⊢ <(log(2), divide(7, 10))
    """
    _require_comparison(relation)
    try:
        left, right = map(fold_constants, relation.arguments)
        sign = compare_numbers(left, right)
    except UndefinedError as error:
        raise LogicError(str(error)) from None
    is_true = sign is not None and COMPARISONS[relation.operator](sign, 0)
    _require(is_true, "evaluation does not show the comparison")
    return _derive("evaluate", (relation,), relation)


def enclose_on_box(relation: Term, box: tuple[tuple[Term, Term, Term], ...]) -> Theorem:
    """A comparison that holds in Arb wherever each (low, x, high) of `box` has low ≤ x ≤ high.

    The ends are numbers, and x is any term.

    >>> enclose_on_box(parse_term("exp(a) < 3"), (tuple(map(parse_term, ("0", "a", "1"))),))
    ⊢ implies(and(<=(0, a), <=(a, 1)), <(exp(a), 3))
    """
    _require_comparison(relation)
    box = tuple((low, term, high) for low, term, high in box)
    is_rational = all(low.operator == high.operator == "number" for low, _, high in box)
    _require(is_rational, "the ends of a box must be numbers")
    ends = {term: (low.data, high.data) for low, term, high in box}
    _require(holds_on_box(relation, ends), "the enclosure does not show the comparison")
    bounds = (build("<=", *pair) for low, x, high in box for pair in ((low, x), (x, high)))
    conclusion = build("implies", build("and", *bounds), relation)
    return _derive("enclose_on_box", (relation, box), conclusion)


def _require_comparison(relation: Term) -> None:
    is_comparison = relation.operator in COMPARISONS and relation.arguments[0].sort is REAL
    _require(is_comparison, "the rule needs a comparison of two numbers")


def apply_mean_value_theorem(function: Term, low: Term, high: Term) -> Theorem:
    """The mean value theorem for a lambda of one real variable, with the core's own derivative.

    If low < high, and the conditions of `differentiate` hold on the closed and the open interval,
    then f(high) - f(low) = f'(c) (high - low) at some c strictly between the ends.
    """
    _require(function.sort.arguments == (REAL, REAL), "the function must map reals to reals")
    point, body = open_lambda(function, "c", low, high)
    derivative, continuous, smooth = differentiate(body, point)
    names = {"a": low, "b": high, "c": point, "w": function}
    conclusion = parse_term(
        "implies(a < b and forall(lambda c: implies(a <= c <= b, continuous))"
        " and forall(lambda c: implies(a < c < b, smooth)),"
        " exists(lambda c: a < c and c < b and w(b) - w(a) == derivative * (b - a)))",
        {**names, "continuous": continuous, "smooth": smooth, "derivative": derivative},
    )
    return _derive("apply_mean_value_theorem", (function, low, high), conclusion)
