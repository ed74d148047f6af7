"""Writes a term as plain text or as TeX.

>>> from kmono_verify.logic.parsing import parse_term
>>> term = parse_term("sum(S, lambda x: f(x) ** 2) / size(S) <= a + 1")
>>> print(format_text(term))
E[x ∈ S](f(x)^2) ≤ a + 1
>>> print(format_tex(parse_term("a / (b + 1) > 0")))
\\frac{a}{b + 1} > 0
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from weakref import WeakKeyDictionary

lazy from flint import ctx

from kmono_verify.implementations import RECORDS
from kmono_verify.logic.definitions import Definition, Symbol
from kmono_verify.logic.numbers import Exact, enclose
from kmono_verify.logic.sorts import BOOL
from kmono_verify.logic.terms import BINDER_SIGNATURES, Term, build_number
from kmono_verify.notation import styles
from kmono_verify.notation.names import BinderNames, get_shape

MAX_EXACT_NUMBER = 10**18
_MAX_NODE_COUNT = 3000
_BINDERS = {*BINDER_SIGNATURES, "forall", "exists", "lambda", "count", "mean", "probability"}
_DEFAULT_NAMES = {"real": "kjimt", "set": "STUV", "function": "gh"}

# TeX for a call, with #1, #2, ... for its arguments.
NOTATIONS: WeakKeyDictionary[Definition | Symbol, str] = WeakKeyDictionary()

type Formatted = tuple[str, int]  # the text, and its precedence


def format_text(term: Term, names: BinderNames | None = None, scope: tuple[str, ...] = ()) -> str:
    """`scope` names the variables of the binders around `term`, the innermost last."""
    return _Formatter(term, names or {}, is_tex=False).format(term, scope)[0]


def format_tex(term: Term, names: BinderNames | None = None) -> str:
    return _Formatter(term, names or {}, is_tex=True).format(term, ())[0]


def format_decimal(value: Exact) -> str:
    """Seven significant digits, at any magnitude."""
    with ctx.workprec(256):
        text = str(enclose(value).mid().str(7, radius=False))
    digits, e, exponent = text.partition("e")
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits) + e + exponent


class _Formatter:
    def __init__(self, root: Term, names: BinderNames, *, is_tex: bool) -> None:
        self._names, self._is_tex = names, is_tex
        self._free_names = {variable.data.partition("#")[0] for variable in root.variables}
        self._node_count = 0
        self._function_names: dict[Definition | Symbol, str] = {}

    def format(self, term: Term, scope: tuple[str, ...]) -> Formatted:
        self._node_count += 1
        if self._node_count > _MAX_NODE_COUNT:  # shared subterms can make the text exponential
            return r"\dots" if self._is_tex else "…", styles.ATOM
        name, operands = recognize_term(term)
        if name == "number":
            return self._format_number(term.data)
        if name in ("variable", "bound"):
            label = term.data.partition("#")[0] if name == "variable" else scope[-1 - term.data]
            return self._format_name(label), styles.ATOM
        if name == "e" and "e" in (*scope, *self._free_names):
            name, operands = "exp", term.arguments
        if name == "require":
            return self.format(operands[1], scope)
        if name in _BINDERS:
            return self._format_binder(name, operands, scope)
        parts = [self.format(each, scope) for each in operands]
        if name in ("and", "or"):
            template = styles.TEMPLATES[name]
            separator = template.tex if self._is_tex else template.text
            texts = [self._enclose(each, template.precedence) for each in parts]
            return parts[0] if len(parts) == 1 else (separator.join(texts), template.precedence)
        if name == "implies" and recognize_term(operands[1])[0] == "iff":
            parts[1] = self._fill("parentheses", [parts[1]])
        if name == "literal":
            return self._fill(name, [_join(parts)])
        if name == "apply":
            return self._fill(name, [parts[0], _join(parts[1:])])
        if name in styles.TEMPLATES:
            return self._fill(name, parts)
        return self._format_call(term.data if name == "call" else name.lstrip("."), parts)

    def _format_call(
        self, function: Definition | Symbol | str, parts: list[Formatted]
    ) -> Formatted:
        if self._is_tex and not isinstance(function, str) and function in NOTATIONS:
            texts = [self._enclose(part, styles.POWER) for part in parts]
            text = re.sub(
                r"#(\d)", lambda match: f"{{{texts[int(match[1]) - 1]}}}", NOTATIONS[function]
            )
            return text, styles.POWER
        label = function if isinstance(function, str) else self._choose_function_name(function)
        head = self._format_name(label), styles.ATOM
        return self._fill("apply", [head, _join(parts)]) if parts else head

    def _choose_function_name(self, function: Definition | Symbol) -> str:
        if function not in self._function_names:
            label = function.name
            while label in self._function_names.values():
                label += "'"
            self._function_names[function] = label
        return self._function_names[function]

    def _format_binder(
        self, name: str, operands: Sequence[Term], scope: tuple[str, ...]
    ) -> Formatted:
        *domain, function = operands
        label = self._choose_name(function, scope)
        variable: Formatted = self._format_name(label), styles.ATOM
        if domain:
            variable = self._fill("member", [variable, self.format(domain[0], scope)])
        body, scope = function.arguments[0], (*scope, label)
        while name in ("forall", "exists") and body.operator == name:
            scope = (*scope, self._choose_name(body.arguments[0], scope))
            variable = _join([variable, (self._format_name(scope[-1]), styles.ATOM)])
            body = body.arguments[0].arguments[0]
        shown = body.arguments[0] if name in ("count", "probability") else body
        return self._fill(name, [variable, self.format(shown, scope)])

    def _choose_name(self, function: Term, scope: tuple[str, ...]) -> str:
        letters = _DEFAULT_NAMES.get(function.sort.arguments[0].kind, "xyzw")
        used = self._free_names.union(scope)
        label = self._names.get(get_shape(function)) or min(letters, key=used.__contains__)
        typeset = set(map(styles.typeset_name, used))  # `eps` and `epsilon` look alike in TeX
        while styles.typeset_name(label) in typeset:
            label += "'"
        return label

    def _format_name(self, name: str) -> str:
        return styles.typeset_name(name) if self._is_tex else name

    def _format_number(self, value: int | Fraction) -> Formatted:
        if max(abs(value.numerator), value.denominator) >= MAX_EXACT_NUMBER:
            return (r"{\approx}" if self._is_tex else "≈") + format_decimal(value), styles.SUM
        if value < 0:
            return self._fill("negate", [self._format_number(-value)])
        if value.denominator == 1:
            return str(value), styles.ATOM
        return self._fill("divide", [(str(part), styles.ATOM) for part in value.as_integer_ratio()])

    def _fill(self, name: str, parts: list[Formatted]) -> Formatted:
        template = styles.TEMPLATES[name]
        grouped = styles.TEX_GROUPED_OPERANDS.get(name, ()) if self._is_tex else ()
        texts = [
            part[0] if index in grouped else self._enclose(part, template.operands[index])
            for index, part in enumerate(parts)
        ]
        precedence = styles.POWER if self._is_tex and name == "divide" else template.precedence
        if name == "implies" and parts[1][1] == styles.QUANTIFIER:
            precedence = styles.QUANTIFIER
        return (template.tex if self._is_tex else template.text).format(*texts), precedence

    def _enclose(self, part: Formatted, precedence: int) -> str:
        return part[0] if part[1] >= precedence else self._fill("parentheses", [part])[0]


def _join(parts: Sequence[Formatted]) -> Formatted:
    return ", ".join(text for text, _ in parts), styles.ANY


_ZERO, _ONE, _HALF = build_number(0), build_number(1), build_number(Fraction(1, 2))


def _is_indicator(term: Term) -> bool:
    return term.operator == "if" and term.arguments[1:] == (_ONE, _ZERO)


def recognize_term(term: Term) -> tuple[str, Sequence[Term]]:
    """The template that reads best for the term, and its operands."""
    match term.operator, term.arguments:
        case "and" | "or", ():
            return "true" if term.operator == "and" else "false", ()
        case "implies", (Term("and", ()), conclusion):
            return "require", (term, conclusion)
        case "lambda", _:
            return "lambda", (term,)
        case "==", (left, _) if left.sort is BOOL:
            return "iff", term.arguments
        case "if", (test, _, _) if _is_indicator(term):
            return "indicator", (test,)
        case "power", (base, exponent) if exponent is _HALF:
            return "root", (base,)
        case "exp", (exponent,) if exponent is _ONE:
            return "e", ()
        case "multiply", (factor, value) if factor is _ONE:
            return "require", (factor, value)
        case "sum", (_, Term("lambda", (body,))) if _is_indicator(body):
            return "count", term.arguments
        case "divide", (Term("sum", (domain, function)), Term("size", (divisor,))) if (
            domain is divisor
        ):
            return "probability" if _is_indicator(function.arguments[0]) else "mean", (
                domain,
                function,
            )
        case "all", (domain, Term("lambda", (Term("member", (Term("bound", data=0), other)),))) if (
            not other.loose
        ):
            return "subset", (domain, other)
        case "apply", _:
            arguments: list[Term] = []
            while term.operator == "apply":
                term, arguments = term.arguments[0], [term.arguments[1], *arguments]
            return "apply", (term, *arguments)
        case "insert", _:
            members, rest = [], term
            while rest.operator == "insert":
                members.append(rest.arguments[0])
                rest = rest.arguments[1]
            if rest.operator == "empty":
                return "literal", members
        case "first" | "second", (pair,) if pair.sort in RECORDS:
            field = RECORDS[pair.sort].fields[term.operator == "second"]
            while pair.operator == "second" and RECORDS[pair.sort].construct is None:
                pair = pair.arguments[0]
            return f".{field}", (pair,)
    return term.operator, term.arguments
