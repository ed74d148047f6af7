"""Writes formulas as quantifier-free SMT-LIB. Every name in the text is generated.

Whatever the solver is not told about is an uninterpreted function, so a valid query is valid in the
logic. A lambda is one such function, keyed on its shape and applied to its largest subterms with no
bound variable. Division is multiplication by an uninterpreted inverse.

| method | a product of unknowns | other functions | integers |
|---|---|---|---|
| `equality` | is uninterpreted | have congruence | are not known |
| `linear` | is expanded into uninterpreted monomials | have congruence | are not known |
| `integer` | is expanded likewise | have congruence | are known |
| `nonlinear` | is interpreted | give unrelated constants | are not known |
| `mixed` | is interpreted | have congruence | are known |

Where integers are known, an atom is declared an integer if one of the formulas is `is_integer` of
it, and a polynomial in such atoms with integer coefficients is an integer.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm

lazy from flint import fmpz

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.sorts import BOOL, REAL, Sort
from kmono_verify.logic.terms import FALSE, TRUE, Term

# From each monomial, a sorted tuple of the names of its factors, to its non-zero coefficient.
type Polynomial = dict[tuple[str, ...], int | Fraction]

LOGICS = {
    "equality": "QF_UFLRA",
    "linear": "QF_UFLRA",
    "integer": "QF_UFLIRA",
    "nonlinear": "QF_NRA",
    "mixed": "QF_UFNIRA",
}
MAX_EXPANDED_EXPONENT = 32
_MAX_MONOMIAL_COUNT, _MAX_DEGREE, _MAX_COEFFICIENT_BITS = 20_000, 256, 1 << 20
_CONNECTIVES = {"and": "and", "or": "or", "not": "not", "implies": "=>", "if": "ite"}
_RELATIONS = {"==": "=", "!=": "distinct", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


class Query:
    """`text` declares all that `formulas` need, and `names` has an expression for each."""

    def __init__(self, formulas: Sequence[Term], method: str) -> None:
        if method not in LOGICS:
            raise LogicError(f"{method!r} is not one of the methods {', '.join(LOGICS)}")
        self.method = method
        self._lines: list[str] = []
        self._declared: dict[Hashable, str] = {}
        self._expressions: dict[Term, str] = {TRUE: "true", FALSE: "false"}
        self._polynomials: dict[Term, Polynomial] = {}
        self._integer_names: dict[str, str] = {}  # from a real expression to the Int it equals
        self.integer_indices = [  # the encoding itself assumes these formulas
            index
            for index, formula in enumerate(formulas)
            if formula.operator == "is_integer" and method in ("integer", "mixed")
        ]
        self._integer_terms = {formulas[index].arguments[0] for index in self.integer_indices}
        self.names = [self.encode(formula) for formula in formulas]

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    def encode(self, term: Term) -> str:
        if term not in self._expressions:
            if term.sort is REAL:
                self._expressions[term] = self._write_polynomial(self._to_polynomial(term))
            else:
                self._expressions[term] = self._encode_operator(term)
        return self._expressions[term]

    def _declare(self, key: Hashable, template: str) -> str:
        if key not in self._declared:
            self._declared[key] = f"x{len(self._declared)}"
            self._lines.append(template.format(self._declared[key]))
        return self._declared[key]

    def _encode_sort(self, sort: Sort) -> str:
        if sort is BOOL:
            return "Bool"
        if sort is REAL or self.method == "nonlinear":
            return "Real"  # the finitely many values of another sort embed in the reals
        return self._declare(sort, "(declare-sort {} 0)")

    def _define(self, sort: Sort, head: str, *operands: str) -> str:
        text = f"({head} {' '.join(operands)})"
        return self._declare(text, f"(define-fun {{}} () {self._encode_sort(sort)} {text})")

    def _apply(self, key: Hashable, sorts: Sequence[Sort], operands: Sequence[str]) -> str:
        """An uninterpreted function. `sorts` are those of the operands and then the result's."""
        *inputs, output = map(self._encode_sort, sorts)
        if self.method == "nonlinear" or not operands:
            return self._declare((key, *sorts, *operands), f"(declare-fun {{}} () {output})")
        name = self._declare((key, *sorts), f"(declare-fun {{}} ({' '.join(inputs)}) {output})")
        return self._define(sorts[-1], name, *operands)

    def _encode_operator(self, term: Term) -> str:
        operator, arguments = term.operator, term.arguments
        key: Hashable = (operator, term.data)
        if operator == "lambda":
            key, arguments = _split_lambda(term)
        elif operator == "require" or (operator in ("and", "or") and len(arguments) == 1):
            return self.encode(arguments[-1])
        elif operator in _RELATIONS and arguments[0].sort is REAL:
            return self._encode_comparison(_RELATIONS[operator], *arguments)
        operands = [self.encode(each) for each in arguments]
        if head := _CONNECTIVES.get(operator) or _RELATIONS.get(operator):
            return self._define(term.sort, head, *operands)
        if operator == "is_integer":
            if (value := _get_constant(self._to_polynomial(arguments[0]))) is not None:
                return "true" if value.denominator == 1 else "false"
            if self._is_integer(self._to_polynomial(arguments[0])):
                return "true"
        elif operator in ("abs", "min", "max"):
            left, right = operands[0], f"(- {operands[0]})" if operator == "abs" else operands[1]
            order = "<=" if operator == "min" else ">="
            return self._define(REAL, "ite", f"({order} {left} {right})", left, right)
        return self._apply(key, [*(each.sort for each in arguments), term.sort], operands)

    def _to_polynomial(self, term: Term) -> Polynomial:
        if term not in self._polynomials:
            self._polynomials[term] = self._expand(term)
        return self._polynomials[term]

    def _expand(self, term: Term) -> Polynomial:
        expand = self._to_polynomial
        match term.operator, term.arguments:
            case "number", _:
                return {(): term.data} if term.data else {}
            case "require", (_, value):
                return expand(value)
            case "add" | "subtract", (left, right):
                return _add(expand(left), expand(right), 1 if term.operator == "add" else -1)
            case "negate", (value,):
                return _add({}, expand(value), -1)
            case "multiply", (left, right):
                return self._multiply(expand(left), expand(right))
            case "divide", (left, right):
                if divisor := _get_constant(expand(right)):
                    return self._multiply(expand(left), {(): 1 / Fraction(divisor)})
                inverse = self._apply("inverse", (REAL, REAL), [self.encode(right)])
                return self._multiply(expand(left), {(inverse,): 1})
            case "power", (base, Term("number", data=int(n))) if 0 <= n <= MAX_EXPANDED_EXPONENT:
                return reduce(self._multiply, [expand(base)] * n, {(): 1})
        atom = self._encode_operator(term)
        return {(self._declare_integer(atom) if term in self._integer_terms else atom,): 1}

    def _declare_integer(self, expression: str) -> str:
        template = f"(declare-fun {{0}} () Int)(assert (= {expression} (to_real {{0}})))"
        self._integer_names[expression] = self._declare(("integer", expression), template)
        return expression

    def _is_integer(self, polynomial: Polynomial) -> bool:
        return all(
            coefficient.denominator == 1 and self._integer_names.keys() >= {*monomial}
            for monomial, coefficient in polynomial.items()
        )

    def _encode_comparison(self, head: str, left: Term, right: Term) -> str:
        """z3 rounds a bound to an integer only if the comparison has the sort Int."""
        difference = _add(self._to_polynomial(left), self._to_polynomial(right), -1)
        if not self._integer_names or not self._is_integer(dict.fromkeys(difference, 1)):
            return self._define(BOOL, head, self.encode(left), self.encode(right))
        scale = lcm(*(coefficient.denominator for coefficient in difference.values()))
        summands = []
        for monomial, coefficient in sorted(difference.items()):
            factor = self._integer_names[self._write_polynomial({monomial: 1})] if monomial else "1"
            summands.append(f"(* {_write_number(coefficient * scale).replace('.0', '')} {factor})")
        return self._define(BOOL, head, f"(+ 0 0 {' '.join(summands)})", "0")

    def _multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        has_constant_factor = _get_constant(left) is not None or _get_constant(right) is not None
        if not has_constant_factor and self.method not in ("linear", "integer"):
            factors = self._write_polynomial(left), self._write_polynomial(right)
            if self.method == "equality":
                return {(self._apply("product", (REAL,) * 3, factors),): 1}
            name = self._define(REAL, "*", *factors)
            if self._is_integer(left) and self._is_integer(right):
                self._declare_integer(name)
            return {(name,): 1}
        if len(left) * len(right) > _MAX_MONOMIAL_COUNT:
            raise LogicError(f"a product expands to over {_MAX_MONOMIAL_COUNT:,} monomials")
        product: Polynomial = {}
        for first, first_coefficient in left.items():
            for second, second_coefficient in right.items():
                monomial, share = (
                    tuple(sorted(first + second)),
                    first_coefficient * second_coefficient,
                )
                bit_count = share.numerator.bit_length() + share.denominator.bit_length()
                if len(monomial) > _MAX_DEGREE or bit_count > _MAX_COEFFICIENT_BITS:
                    raise LogicError("a product has too high a degree, or too long a coefficient")
                product[monomial] = product.get(monomial, 0) + share
        return {monomial: value for monomial, value in product.items() if value}

    def _write_polynomial(self, polynomial: Polynomial) -> str:
        summands = []
        for monomial, coefficient in sorted(polynomial.items()):
            if len(monomial) > 1:
                name = self._apply("product", (REAL,) * (len(monomial) + 1), monomial)
                is_integer = self._is_integer({monomial: 1})
                monomial = (self._declare_integer(name) if is_integer else name,)
            if not monomial:
                summands.append(_write_number(coefficient))
            elif coefficient == 1:
                summands.append(monomial[0])
            else:
                summands.append(f"(* {_write_number(coefficient)} {monomial[0]})")
        return self._define(REAL, "+", *summands) if summands[1:] else (*summands, "0.0")[0]


def _get_constant(polynomial: Polynomial) -> int | Fraction | None:
    return polynomial.get((), 0) if polynomial.keys() <= {()} else None


def _add(left: Polynomial, right: Polynomial, sign: int) -> Polynomial:
    total = dict(left)
    for monomial, coefficient in right.items():
        total[monomial] = total.get(monomial, 0) + sign * coefficient
    return {monomial: value for monomial, value in total.items() if value}


def _write_number(value: int | Fraction) -> str:
    # Python refuses to print an int of more than 4,300 digits, and flint does not.
    magnitude = f"{fmpz(abs(value.numerator))}.0"
    if value.denominator > 1:
        magnitude = f"(/ {magnitude} {fmpz(value.denominator)}.0)"
    return f"(- {magnitude})" if value < 0 else magnitude


def _split_lambda(function: Term) -> tuple[Hashable, tuple[Term, ...]]:
    """The shape of a lambda, and the subterms with no loose index that fill its holes."""
    shape: list[Hashable] = [function.sort]
    holes: list[Term] = []
    indices: dict[Term, int] = {}

    def visit(node: Term) -> None:
        if not node.loose:
            shape.append(None)
            holes.append(node)
        elif node in indices:
            shape.append(indices[node])
        else:
            indices[node] = len(shape)
            shape.append((node.operator, node.data, node.sort, len(node.arguments)))
            for argument in node.arguments:
                visit(argument)

    visit(function.arguments[0])
    return tuple(shape), tuple(holes)
