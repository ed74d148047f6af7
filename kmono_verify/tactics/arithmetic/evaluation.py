"""Formulas at a point: exactly, which decides, and in floats, which only guides a search."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kmono_verify.logic.errors import UndecidableError
from kmono_verify.logic.numbers import COMPARISONS, Exact, Rational, compare_numbers, compute
from kmono_verify.logic.sorts import BOOL, REAL
from kmono_verify.logic.terms import Term
from kmono_verify.tactics.arithmetic.context import split_connective
from kmono_verify.tactics.arithmetic.expressions import (
    is_comparison,
    list_atoms,
    negate_formula,
)
from kmono_verify.tactics.arithmetic.normal_form import find_integer_value

type Point = dict[Term, Rational]

_PRECISIONS = (64, 512, 4096)
_TEMPLATES = {
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "{} * {}",
    "divide": "{} / {}",
    "negate": "-{}",
    "power": "pow({}, {})",
    "require": "{1}",
    "if": "{1} if {0} > 0 else {2}",
    "pi": "pi",
}


def is_evaluable(formula: Term) -> bool:
    """Whether values of real atoms determine the truth of `formula`."""
    return all(atom.sort is REAL for atom in list_atoms(formula))


def evaluate_exactly(term: Term, point: Mapping[Term, Rational]) -> Any:
    """The exact number or the truth value. Raises an `UndecidableError` if it is undefined or
    cannot be determined. Connectives short-circuit from the left, as definedness does."""
    values: dict[Term, Exact] = dict(point)

    def visit(node: Term) -> Any:
        if node not in values:
            values[node] = compute_node(node)
        return values[node]

    def compute_node(node: Term) -> Any:
        match node.operator, node.arguments:
            case "number", _:
                return node.data
            case "and" | "or", parts:
                return (all if node.operator == "and" else any)(map(visit, parts))
            case "not", (part,):
                return not visit(part)
            case "implies", (premise, conclusion):
                return not visit(premise) or visit(conclusion)
            case "if", (test, then, otherwise):
                return visit(then if visit(test) else otherwise)
            case "require", (condition, value) if visit(condition):
                return visit(value)
            case "is_integer", (value,) if not isinstance(visit(value), Term):
                return visit(value).denominator == 1
            case "require" | "is_integer", _:
                raise UndecidableError(f"{node.operator} is not decided at the point")
            case operator, (left, right) if operator in COMPARISONS:
                if left.sort is BOOL:
                    return COMPARISONS[operator](visit(left), visit(right))
                if (sign := compare_numbers(visit(left), visit(right), _PRECISIONS)) is None:
                    raise UndecidableError("the balls of the two sides overlap")
                return COMPARISONS[operator](sign, 0)
        result = compute(node.operator, *map(visit, node.arguments))
        if isinstance(result, Term) and (integer := find_integer_value(result)) is not None:
            return integer
        return result

    return visit(term)


def to_float(value: Rational) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _compute_factorial(n: float) -> float:
    if n < 0 or n % 1:
        raise ValueError("the factorial needs a natural number")
    return math.gamma(n + 1)


def _compute_binomial(n: float, k: float) -> float:
    if n < 0 or n % 1 or k % 1:
        raise ValueError("the binomial needs a natural number and an integer")
    if not 0 <= k <= n:
        return 0.0
    if n < 1000:
        return float(math.comb(int(n), int(k)))
    return math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1))


_FLOAT_FUNCTIONS = {
    **{name: getattr(math, name) for name in ("exp", "log", "pow", "pi", "inf")},
    "floor": lambda value: float(math.floor(value)),
    "ceil": lambda value: float(math.ceil(value)),
    "factorial": _compute_factorial,
    "binomial": _compute_binomial,
}


def compile_to_floats(
    terms: Sequence[Term], atoms: Sequence[Term]
) -> Callable[..., tuple[float, ...] | None]:
    """A function of `damping` and the atoms' values, which gives None where a term is undefined.

    The value of a formula is its margin, which is positive if it holds. That of a comparison is the
    difference of its sides, divided by `damping` plus the magnitudes of their summands. The source
    that is executed consists of generated names and float literals.
    """
    names = {atom: f"x{index}" for index, atom in enumerate(atoms)}
    lines: list[str] = []

    def visit(node: Term) -> str:
        if node.operator == "number":
            return f"({to_float(node.data)!r})"
        if node not in names:
            expression = write(node)
            names[node] = f"t{len(lines)}"
            lines.append(f"        t{len(lines)} = {expression}\n")
        return names[node]

    def write_magnitude(node: Term) -> str:
        if node.operator in ("add", "subtract"):
            return " + ".join(map(write_magnitude, node.arguments))
        return f"abs({visit(node)})"

    def write(node: Term) -> str:
        if split := split_connective(node) if node.sort is BOOL else None:
            function, neutral = ("min", 1) if split[0] == "and" else ("max", -1)
            return f"{function}(({neutral}.0, {', '.join(map(visit, split[1]))}))"
        if is_comparison(node):
            left, right = node.arguments
            magnitude = f"{write_magnitude(left)} + {write_magnitude(right)}"
            margin = f"({visit(left)} - {visit(right)}) / (damping + 1e-300 + {magnitude})"
            template = {"<": "-{}", "<=": "-{}", "==": "-abs({})", "!=": "abs({})"}
            return template.get(node.operator, "{}").format(margin)
        if node.operator == "not":
            return f"-{visit(negate_formula(node))}"
        operands = list(map(visit, node.arguments))
        if node.operator == "is_integer":
            return f"1.0 if abs({operands[0]} - round({operands[0]})) < 1e-9 else -1.0"
        if node.operator in _TEMPLATES:
            return _TEMPLATES[node.operator].format(*operands)
        return f"{node.operator}({', '.join(operands)})"

    results = "".join(f"{visit(term)}, " for term in terms)
    source = (
        f"def function(damping, {', '.join(names[atom] for atom in atoms)}):\n    try:\n"
        f"{''.join(lines)}        return ({results})\n"
        "    except (ArithmeticError, ValueError):\n        return None\n"
    )
    scope: dict[str, Any] = dict(_FLOAT_FUNCTIONS)
    exec(source, scope)
    return scope.pop("function")  # type: ignore[no-any-return]
