"""The templates of each operator, as plain text and as TeX."""

import re
from dataclasses import dataclass

# Precedences, the loosest first.
QUANTIFIER, IMPLICATION, DISJUNCTION, CONJUNCTION, RELATION, SUM, PRODUCT, POWER, ATOM = range(9)
ANY = QUANTIFIER


@dataclass(frozen=True)
class Template:
    """`operands` has the precedence that each operand needs to go without parentheses."""

    text: str
    tex: str
    precedence: int = ATOM
    operands: tuple[int, ...] = (ANY, ANY, ANY)


def _build_relation(text: str, tex: str) -> Template:
    return Template(f"{{0}} {text} {{1}}", f"{{0}} {tex} {{1}}", RELATION, (SUM, SUM))


def _build_fold(text: str, tex: str) -> Template:
    return Template(f"{text}[{{0}}] {{1}}", f"{tex}_{{{{{{0}}}}}} {{1}}", SUM, (ANY, PRODUCT))


# A binder's operands are its range, as in "x ∈ S", and its body.
TEMPLATES = {
    "<": _build_relation("<", "<"),
    "<=": _build_relation("≤", r"\le"),
    ">": _build_relation(">", ">"),
    ">=": _build_relation("≥", r"\ge"),
    "==": _build_relation("=", "="),
    "!=": _build_relation("≠", r"\ne"),
    "member": _build_relation("∈", r"\in"),
    "subset": _build_relation("⊆", r"\subseteq"),
    "is_integer": Template("{0} ∈ ℤ", r"{0} \in \mathbb{{Z}}", RELATION, (SUM,)),
    "true": Template("true", r"\top"),
    "false": Template("false", r"\bot"),
    "not": Template("¬{0}", r"\neg {0}", RELATION, (ATOM,)),
    "and": Template(" ∧ ", r" \wedge ", CONJUNCTION),
    "or": Template(" ∨ ", r" \vee ", DISJUNCTION),
    "implies": Template("{0} ⇒ {1}", r"{0} \Rightarrow {1}", IMPLICATION, (DISJUNCTION, ANY)),
    "iff": Template("{0} ⇔ {1}", r"{0} \Leftrightarrow {1}", IMPLICATION, (DISJUNCTION,) * 2),
    "if": Template(
        "({1} if {0} else {2})", r"\left({1} \text{{ if }} {0} \text{{, else }} {2}\right)"
    ),
    "indicator": Template("1[{0}]", r"\mathbf{{1}}\left[{0}\right]"),
    "forall": Template("∀{0}: {1}", r"\forall {0} :\; {1}", QUANTIFIER),
    "exists": Template("∃{0}: {1}", r"\exists {0} :\; {1}", QUANTIFIER),
    "lambda": Template("({0} ↦ {1})", r"\left({0} \mapsto {1}\right)"),
    "filter": Template("{{{0}: {1}}}", r"\left\{{{0} : {1}\right\}}"),
    "image": Template("{{{1}: {0}}}", r"\left\{{{1} : {0}\right\}}"),
    "count": Template("#{{{0}: {1}}}", r"\left|\left\{{{0} : {1}\right\}}\right|"),
    "probability": Template("P[{0}]({1})", r"\Pr_{{{0}}}\left[{1}\right]"),
    "mean": Template("E[{0}]({1})", r"\mathbb{{E}}_{{{0}}}\left[{1}\right]"),
    "sum": _build_fold("Σ", r"\sum"),
    "product": _build_fold("Π", r"\prod"),
    "maximum": _build_fold("max", r"\max"),
    "minimum": _build_fold("min", r"\min"),
    "add": Template("{0} + {1}", "{0} + {1}", SUM, (SUM, PRODUCT)),
    "subtract": Template("{0} - {1}", "{0} - {1}", SUM, (SUM, PRODUCT)),
    "negate": Template("-{0}", "-{0}", SUM, (PRODUCT,)),
    "multiply": Template("{0}·{1}", r"{0} \cdot {1}", PRODUCT, (PRODUCT, POWER)),
    "divide": Template("{0}/{1}", r"\frac{{{0}}}{{{1}}}", PRODUCT, (PRODUCT, POWER)),
    "power": Template("{0}^{1}", "{{{0}}}^{{{1}}}", POWER, (ATOM, ATOM)),
    "root": Template("√{0}", r"\sqrt{{{0}}}", POWER, (ATOM,)),
    "abs": Template("|{0}|", r"\left|{0}\right|"),
    "size": Template("|{0}|", r"\left|{0}\right|"),
    "exp": Template("exp({0})", r"\exp\left({0}\right)"),
    "log": Template("log({0})", r"\ln\left({0}\right)"),
    "floor": Template("floor({0})", r"\left\lfloor {0} \right\rfloor"),
    "ceil": Template("ceil({0})", r"\left\lceil {0} \right\rceil"),
    "min": Template("min({0}, {1})", r"\min\left({0}, {1}\right)"),
    "max": Template("max({0}, {1})", r"\max\left({0}, {1}\right)"),
    "factorial": Template("{0}!", "{0}!", POWER, (ATOM,)),
    "binomial": Template("binomial({0}, {1})", r"\binom{{{0}}}{{{1}}}"),
    "pi": Template("π", r"\pi"),
    "e": Template("e", "e"),
    "empty": Template("∅", r"\emptyset"),
    "literal": Template("{{{0}}}", r"\left\{{{0}\right\}}"),
    "insert": Template("{{{0}}} ∪ {1}", r"\{{{0}\}} \cup {1}", SUM, (ANY, PRODUCT)),
    "union": Template("{0} ∪ {1}", r"{0} \cup {1}", SUM, (SUM, PRODUCT)),
    "interval": Template("{{{0}..{1}}}", r"\{{{0}, \dots, {1}\}}"),
    "power_set": Template("subsets({0})", r"\mathcal{{P}}\left({0}\right)"),
    "cartesian_product": Template("{0} × {1}", r"{0} \times {1}", PRODUCT, (POWER, POWER)),
    "function_space": Template("{1}^{0}", "{{{1}}}^{{{0}}}", POWER, (ATOM, ATOM)),
    "lookup": Template("{0}[{1}]", r"{0}\left({1}\right)", ATOM, (ATOM, ANY)),
    "apply": Template("{0}({1})", r"{0}\left({1}\right)", ATOM, (ATOM, ANY)),
    "pair": Template("({0}, {1})", r"\left({0}, {1}\right)"),
    "parentheses": Template("({0})", r"\left({0}\right)"),
}
TEMPLATES |= {
    "all": TEMPLATES["forall"],
    "any": TEMPLATES["exists"],
    "tabulate": TEMPLATES["lambda"],
}
# The operands that TeX's own layout sets apart, so that they need no parentheses there.
TEX_GROUPED_OPERANDS = {"divide": (0, 1), "power": (1,), "root": (0,), "function_space": (0,)}

_GREEK_LETTERS = {
    **{
        name: f"\\{name}"
        for name in (
            *("alpha", "beta", "gamma", "delta", "eta", "theta", "kappa", "mu", "nu", "xi", "rho"),
            *("sigma", "tau", "phi", "chi", "psi", "omega", "zeta", "ell", "Omega", "Delta"),
        )
    },
    **dict.fromkeys(("eps", "epsilon"), r"\varepsilon"),
    "lam": r"\lambda",
}


def typeset_name(name: str) -> str:
    """
    >>> print(typeset_name("eps'"), typeset_name("x2"), typeset_name("sample_count"))
    \\varepsilon' x_{2} \\mathrm{sample\\_count}
    """
    stem, digits, primes = re.fullmatch(r"(.*?)_?(\d*)('*)", name, re.S).groups()  # type: ignore[union-attr]
    if stem in _GREEK_LETTERS:
        stem = _GREEK_LETTERS[stem]
    elif not (len(stem) == 1 and stem.isalpha()):
        stem = rf"\mathrm{{{re.sub(r'[\W_]', r'\\_', stem)}}}"
    return stem + (f"_{{{digits}}}" if digits else "") + primes
