"""A proof as JSON data, and its replay through the rules.

`sorts`, `terms` and `steps` are tables, whose entries refer to earlier ones by index. A step is
a rule's name and its inputs: "t3" is a term, "s3" a step, "=text" a string, and a list a tuple.
The file states neither the goal nor what it cites. Both come from the claims as they are now.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

lazy from flint import fmpz

from kmono_verify.logic import rules, solvers, terms
from kmono_verify.logic.definedness import build_goal
from kmono_verify.logic.definitions import Definition, Symbol, build_definition
from kmono_verify.logic.errors import LogicError, SolverError
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.sorts import Sort, build_sort
from kmono_verify.logic.terms import Term

MAX_ENTRY_COUNT = 2_000_000
MAX_DIGIT_COUNT = 100_000
_REPLAY_BUDGET = 200 * solvers.DEFAULT_BUDGET
_CVC5_MILLISECONDS = 10_000
_RULES: dict[str, Callable[..., Theorem]] = {
    rule.__name__: rule
    for rule in (
        *(rules.assume, rules.discharge, rules.modus_ponens, rules.conjoin, rules.select_conjunct),
        *(rules.generalize, rules.specialize, rules.instantiate, rules.get_axiom, rules.unfold),
        *(rules.assume_range, rules.evaluate, rules.enclose_on_box, rules.apply_mean_value_theorem),
    )
}


def require_proof_of(theorem: Theorem, formula: Term) -> None:
    """The one test for `proved`: the theorem says, with no hypothesis, that the closed `formula`
    is defined and true."""
    if type(theorem) is not Theorem or theorem.hypotheses or formula.variables:
        raise LogicError("the proof leaves a hypothesis or a variable open")
    if theorem.conclusion is not build_goal(formula):
        raise LogicError("the proof concludes another formula than the claim's")


def _get_parts(definition: Definition) -> list[Term]:
    recursion = [each for each in (definition.self_variable, definition.measure) if each]
    return [definition.body, definition.precondition, definition.postcondition, *recursion]


def find_symbols(formulas: Iterable[Term]) -> list[Symbol]:
    """The symbols on which the formulas depend, in the order by which a proof file numbers them."""
    found: dict[Definition | Symbol, None] = {}
    pending = list(formulas)
    for formula in pending:
        for term in terms.iterate_subterms(formula):
            if term.operator == "call" and term.data not in found:
                found[term.data] = None
                if isinstance(term.data, Definition):
                    pending += _get_parts(term.data)
                elif term.data.range is not None:
                    pending.append(term.data.range)
    return [each for each in found if isinstance(each, Symbol)]


def iterate_steps(theorem: Theorem) -> Iterator[Theorem]:
    """Each step of a proof once, after the steps that it uses."""
    visited: set[Theorem] = set()
    stack = [(theorem, False)]
    while stack:
        step, is_ready = stack.pop()
        if is_ready:
            yield step
        elif step not in visited:
            visited.add(step)
            inputs = step.inputs[1] if step.rule == "solve" else step.inputs
            stack.append((step, True))
            stack += [(each, False) for each in reversed(inputs) if isinstance(each, Theorem)]


def serialize_proof(theorem: Theorem, formula: Term) -> dict[str, Any]:
    require_proof_of(theorem, formula)
    cited = dict(sorted(theorem.citations, key=lambda citation: citation[0]))
    symbols = find_symbols([formula, *cited.values()])
    tables: dict[str, list[Any]] = {"sorts": [], "terms": [], "steps": []}
    indices: dict[object, int] = {}

    def add(table: str, key: object, entry: list[Any]) -> None:
        indices[key] = len(tables[table])
        tables[table].append(entry)

    def refer(node: Sort | Term | Definition | Symbol) -> int:
        if node in indices:
            return indices[node]
        if isinstance(node, Sort):
            add("sorts", node, [node.kind, node.name, *map(refer, node.arguments)])
        elif isinstance(node, Definition):
            parameters, parts = (
                list(map(refer, node.parameters)),
                list(map(refer, _get_parts(node))),
            )
            add("terms", node, ["definition", node.name, parameters, *parts])
        elif isinstance(node, Symbol):
            index = symbols.index(node) if node in symbols else None
            add("terms", node, ["symbol", node.name, index, *map(refer, node.signature)])
        else:
            add("terms", node, [node.operator, *describe(node), *map(refer, node.arguments)])
        return indices[node]

    def describe(term: Term) -> list[Any]:
        match term.operator:
            case "number":
                return [str(fmpz(part)) for part in term.data.as_integer_ratio()]
            case "variable" | "bound":
                return [term.data, refer(term.sort)]
            case "lambda" | "empty":
                return [refer(term.sort.arguments[0])]
            case "undefined":
                return [refer(term.sort)]
        return [refer(term.data)] if term.operator == "call" else []

    def encode(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(encode, value))
        if isinstance(value, str):
            return f"={value}"
        return f"s{indices[value]}" if isinstance(value, Theorem) else f"t{refer(value)}"

    step_indices: dict[str, int] = {}  # so that a step that was derived twice is stored once
    for step in iterate_steps(theorem):
        entry = [step.rule, *encode(step.inputs[:1] if step.rule == "cite" else step.inputs)]
        if (key := repr(entry)) not in step_indices:
            step_indices[key] = len(tables["steps"])
            tables["steps"].append(entry)
        indices[step] = step_indices[key]
    return {"cites": list(cited), **tables}


@dataclass
class Replay:
    theorem: Theorem
    step_count: int
    solver_step_count: int
    unconfirmed_steps: list[int]  # the indices of the solver steps on which cvc5 gave no answer


def replay_proof(
    data: Mapping[str, Any],
    formula: Term,
    get_formula: Callable[[str], Term],
    *,
    with_cvc5: bool = False,
) -> Replay:
    """Derive `formula` by the steps in `data`, or raise a `LogicError`.

    `get_formula` gives the formula of a claim that the proof may cite. `with_cvc5` sends each
    solver step to cvc5 as well as to z3, and rejects the proof if cvc5 contradicts one.
    """
    try:
        if sum(len(data[table]) for table in ("sorts", "terms", "steps")) > MAX_ENTRY_COUNT:
            raise LogicError(f"the proof has more than {MAX_ENTRY_COUNT:,} entries")
        cited = {name: get_formula(name) for name in data["cites"]}
        table = _read_terms(data, find_symbols([formula, *cited.values()]))
        replay = _replay_steps(data["steps"], table, cited, with_cvc5)
        require_proof_of(replay.theorem, formula)
    except RecursionError:
        raise LogicError("the proof is nested too deeply") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise LogicError(f"the proof is malformed: {type(error).__name__}: {error}") from None
    return replay


def _get_entry[Entry](table: list[Any], index: object, kind: type[Entry]) -> Entry:
    if type(index) is not int or not 0 <= index < len(table) or type(table[index]) is not kind:
        raise LogicError(f"{index!r:.20} is not the index of an earlier {kind.__name__}")
    return table[index]  # type: ignore[no-any-return]


def _read_terms(data: Mapping[str, Any], symbols: list[Symbol]) -> list[Any]:
    sorts: list[Sort] = []
    table: list[Any] = []

    def get_sort(index: object) -> Sort:
        return _get_entry(sorts, index, Sort)

    def get_term(index: object) -> Term:
        return _get_entry(table, index, Term)

    def read_entry(entry: Any) -> Term | Definition | Symbol:
        match entry:
            case ["number", str(top), str(bottom)] if len(top + bottom) <= MAX_DIGIT_COUNT:
                return terms.build_number(Fraction(int(fmpz(top)), int(fmpz(bottom))))
            case ["variable", str(name), sort]:
                return terms.build_variable(name, get_sort(sort))
            case ["bound", index, sort]:
                return terms.build_bound(index, get_sort(sort))
            case ["lambda", sort, body]:
                return terms.build_lambda(get_sort(sort), get_term(body))
            case ["empty", sort]:
                return terms.build_empty(get_sort(sort))
            case ["undefined", sort]:
                return terms.build_undefined(get_sort(sort))
            case ["symbol", str(name), None, *signature]:  # of no claim, so it has no range
                return Symbol(name, tuple(map(get_sort, signature)))
            case ["symbol", _, index, *_]:
                return _get_entry(symbols, index, Symbol)
            case ["definition", str(name), list(parameters), *parts]:
                arguments: list[Any] = [*map(get_term, parts), None, None][:5]
                return build_definition(name, tuple(map(get_term, parameters)), *arguments)
            case ["call", int(index), *arguments] if type(table[index]) in (Definition, Symbol):
                return terms.build_call(table[index], *map(get_term, arguments))
            case [str(operator), *arguments]:
                return terms.build(operator, *map(get_term, arguments))
        raise LogicError(f"entry {len(table)} is not a term")

    for kind, name, *arguments in data["sorts"]:
        sorts.append(build_sort(str(kind), *map(get_sort, arguments), name=str(name)))
    for entry in data["terms"]:
        table.append(read_entry(entry))
    return table


def _replay_steps(
    entries: list[Any], table: list[Any], cited: Mapping[str, Term], with_cvc5: bool
) -> Replay:
    steps: list[Theorem] = []
    unconfirmed: list[int] = []

    def decode(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(decode, value))
        if value[0] == "=":
            return value[1:]
        source, kind = {"s": (steps, Theorem), "t": (table, Term)}[value[0]]
        return _get_entry(source, int(value[1:]), kind)

    def replay_solver_step(goal: Term, premises: tuple[Theorem, ...], method: str) -> Theorem:
        if with_cvc5:
            formulas = [*(each.conclusion for each in premises), terms.build("not", goal)]
            try:
                solvers.check_with_cvc5(formulas, method, _CVC5_MILLISECONDS)
            except SolverError as error:
                if error.answer == "sat":
                    raise LogicError("cvc5 contradicts it") from None
                unconfirmed.append(len(steps))
        return rules.solve(goal, premises, method, _REPLAY_BUDGET, is_pruned=False)

    known: dict[str, Callable[..., Theorem]] = _RULES | {
        "cite": lambda name: rules.cite(name, cited[name]),
        "solve": replay_solver_step,
    }
    solvers.reset_solver()
    for rule, *inputs in entries:
        try:
            steps.append(known[rule](*decode(inputs)))
        except LogicError as error:
            raise LogicError(f"step {len(steps)} ({rule}) fails: {error}") from None
    solver_step_count = sum(step.rule == "solve" for step in steps)
    return Replay(steps[-1], len(steps), solver_step_count, unconfirmed)
