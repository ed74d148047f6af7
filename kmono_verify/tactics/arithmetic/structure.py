"""Signs and integrality of a term from those of its operands, without normalizing it."""

from collections.abc import Callable, Iterable, Iterator

from kmono_verify.logic import rules
from kmono_verify.logic.terms import Term, build, build_number
from kmono_verify.tactics.arithmetic.expressions import (
    ONE,
    ZERO,
    apply,
    compare,
    divide,
    is_expanded_exponent,
    multiply,
    power,
)
from kmono_verify.tactics.arithmetic.laws import instantiate_law
from kmono_verify.tactics.arithmetic.lemmas import Deferred, Premise, defer

type Check = Callable[[Term], Deferred | None]
# Conditions, and the instances of laws by which the goal follows from them.
type Rule = tuple[list[Term], Callable[[], Iterable[Premise]]]


def apply_first_rule(goal: Term, candidates: Iterable[Rule], check: Check) -> Deferred | None:
    for conditions, get_laws in candidates:
        proofs = []
        for condition in conditions:
            if (proof := check(condition)) is None:
                break
            proofs.append(proof)
        else:
            return defer(goal, lambda: [*proofs, *get_laws()])  # noqa: B023
    return None


def _cite(name: str, **values: Term) -> Callable[[], list[Premise]]:
    return lambda: [instantiate_law(name, **values)]


def iterate_sign_rules(term: Term, operator: str) -> Iterator[Rule]:
    """The rules for `term` > 0, >= 0 or != 0."""

    def require(*operands: Term, relation: str = operator) -> list[Term]:
        return [compare(each, relation, ZERO) for each in operands]

    weak_operator = ">" if operator == "!=" else operator
    match term.operator, term.arguments:
        case "require", (_, value):
            yield require(value), list
        case "multiply", (a, b) if a is b:
            yield [] if operator == ">=" else require(a, relation="!="), _cite("square", a=a)
        case ("multiply", (Term("number", data=c), a)) | ("divide", (a, Term("number", data=c))):
            if c > 0:
                yield require(a), list
        case "multiply", (a, b):
            name = {">": "positive", ">=": "nonnegative", "!=": "zero"}[operator]
            yield require(a, b), _cite(f"multiply_{name}", a=a, b=b)
        case "divide", (a, b) if a is ONE:
            yield require(b, relation=operator.replace(">=", ">")), _cite("inverse_sign", a=b)
        case "divide", (a, b):
            yield require(multiply(a, divide(1, b))), list
        case "power", (a, p) if is_expanded_exponent(p) and p.data:
            half = a if p.data < 4 else power(a, p.data // 2)
            if p.data % 2:
                yield require(a if p is ONE else multiply(a, power(a, p.data - 1))), list
            else:
                yield require(multiply(half, half)), list
        case "power", (a, p):
            yield require(a, relation=">"), _cite("log_power", a=a, p=p)
            if operator == ">=":
                yield require(a, p), _cite("power_nonnegative", a=a, p=p)
        case "exp", (a,):
            yield [], _cite("exp_positive", a=a)
        case "log", (a,):
            low, high = (a, ONE) if operator == ">=" else (ONE, a)
            yield (
                [compare(a, weak_operator, ONE)],
                lambda: [
                    instantiate_law("log_monotone", a=low, b=high),
                    rules.evaluate(compare(apply("log", 1), "==", 0)),
                ],
            )
        case "abs", (a,):
            yield [] if operator == ">=" else require(a, relation="!="), list
        case "add", (a, b):
            yield require(a, relation=weak_operator) + require(b, relation=">="), list
            if operator != ">=":
                yield require(b, relation=">") + require(a, relation=">="), list
        case ("min", (a, b)) | ("if", (_, a, b)):
            yield require(a, b), list
        case "max", (a, b):
            yield require(a, relation=weak_operator), list
            yield require(b, relation=weak_operator), list
        case "ceil", (a,):
            yield require(a, relation=weak_operator), _cite("ceil", a=a)
        case "factorial", (n,):
            yield _require_natural(n), _cite("factorial_positive", n=n)
        case "binomial", (n, k):
            inside = [] if operator == ">=" else [compare(k, ">=", ZERO), compare(k, "<=", n)]
            yield (
                [*_require_natural(n), build("is_integer", k), *inside],
                _cite("binomial_sign", n=n, k=k),
            )
        case "size", (elements,) if operator == ">=":
            yield [], _cite("size_natural", S=elements)


def _require_natural(term: Term) -> list[Term]:
    return [build("is_integer", term), compare(term, ">=", ZERO)]


def iterate_integrality_rules(term: Term) -> Iterator[Rule]:
    def require(*operands: Term) -> list[Term]:
        return [build("is_integer", each) for each in operands]

    match term.operator, term.arguments:
        case "number", _ if term.data.denominator == 1:
            yield [], list
        case "require", (_, value):
            yield require(value), list
        case "add" | "subtract" | "multiply", (a, b):
            yield require(a, b), _cite("integer_closure", a=a, b=b)
        case "negate" | "abs", (a,):
            yield require(a), _cite("integer_closure", a=a, b=build_number(-1))
        case ("min" | "max", (a, b)) | ("if", (_, a, b)):
            yield (
                require(a, b),
                lambda: [instantiate_law("integer_congruence", a=each, b=term) for each in (a, b)],
            )
        case "power", (a, n):
            yield [*require(a), *_require_natural(n)], _cite("integer_power", a=a, n=n)
        case "floor" | "ceil", (a,):
            yield [], _cite(term.operator, a=a)
        case "factorial", (n,):
            yield _require_natural(n), _cite("factorial_positive", n=n)
        case "binomial", (n, k):
            yield [*_require_natural(n), *require(k)], _cite("binomial_sign", n=n, k=k)
        case "size", (elements,):
            yield [], _cite("size_natural", S=elements)
