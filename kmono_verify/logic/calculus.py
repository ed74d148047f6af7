"""Derivatives, with the conditions under which the mean value theorem applies."""

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.terms import Term, build, build_number

_ZERO, _ONE = build_number(0), build_number(1)


def differentiate(term: Term, variable: Term) -> tuple[Term, Term, Term]:
    """The derivative of `term`, a condition for continuity, and one for differentiability.

    The term is continuous on an interval on which the first condition holds throughout. It has
    this derivative on an open interval on which both do.

    >>> from kmono_verify.logic.parsing import parse_term
    >>> differentiate(parse_term("log(a)"), parse_term("a"))
    (divide(1, a), and(>(a, 0)), and())
    """
    continuous: dict[Term, None] = {}
    smooth: dict[Term, None] = {}
    derivatives = {variable: _ONE}

    def visit(node: Term) -> Term:
        if variable not in node.variables:
            return _ZERO
        if node not in derivatives:
            derivatives[node] = apply_rule(node)
        return derivatives[node]

    def apply_rule(node: Term) -> Term:
        match node.operator, node.arguments:
            case "add" | "subtract" | "negate", operands:
                return build(node.operator, *map(visit, operands))
            case "multiply", (left, right):
                return _add(_multiply(visit(left), right), _multiply(left, visit(right)))
            case "divide", (top, bottom):
                continuous[build("!=", bottom, _ZERO)] = None
                return build(
                    "divide", build("subtract", visit(top), _multiply(node, visit(bottom))), bottom
                )
            case "exp", (inner,):
                return _multiply(visit(inner), node)
            case "log", (inner,):
                continuous[build(">", inner, _ZERO)] = None
                return build("divide", visit(inner), inner)
            case "power", (base, exponent) if variable in exponent.variables:
                continuous[build(">", base, _ZERO)] = None
                return _multiply(visit(build("multiply", exponent, build("log", base))), node)
            case "power", (base, Term("number", data=int(n)) as exponent) if n >= 1:
                return _multiply(
                    _multiply(exponent, build("power", base, build_number(n - 1))), visit(base)
                )
            case "power", (base, exponent):
                smooth[positive := build(">", base, _ZERO)] = None
                reaches_zero = build("and", build(">=", base, _ZERO), build(">", exponent, _ZERO))
                continuous[build("or", positive, reaches_zero)] = None
                return build("divide", _multiply(_multiply(exponent, node), visit(base)), base)
        raise LogicError(f"the core has no derivative for {node.operator}")

    return visit(term), build("and", *continuous), build("and", *smooth)


def _add(left: Term, right: Term) -> Term:
    return right if left is _ZERO else left if right is _ZERO else build("add", left, right)


def _multiply(left: Term, right: Term) -> Term:
    if _ZERO in (left, right):
        return _ZERO
    return right if left is _ONE else left if right is _ONE else build("multiply", left, right)
