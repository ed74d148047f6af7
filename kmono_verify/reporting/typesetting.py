"""Text with TeX between dollar signs, as HTML with MathML. Nothing in it can become markup."""

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

# As in Pandoc, no space follows the opening sign, so that "$5 or $6" is not mathematics.
_MATHEMATICS = re.compile(r"\$([^$\s](?:[^$]*[^$\s])?)\$")
_CODE = re.compile(r"`([^`]+)`")
# The converter passes \href, \style and the like through, so only layout is let out.
_TAGS = re.compile(
    "math|m(?:row|[ino]|text|space|style|frac|sqrt|root|su[bp]|subsup|under|over|underover"
    "|table|t[rd]|padded|phantom)"
)
_OPERANDS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}
_ATTRIBUTES = re.compile(
    "accent|displaystyle|fence|form|linethickness|[lr]space|m(?:in|ax)size|movablelimits"
    "|scriptlevel|stretchy|width"
)
# Browsers ignore `mathvariant`, and want the letter of that alphabet itself.
_ALPHABETS = {"bold": "BOLD", "script": "SCRIPT", "double-struck": "DOUBLE-STRUCK"}
_OPERATOR_NAME = re.compile("ln|log|exp|deg|min|max|sin|cos|tan|sup|inf|lim|Pr")
_UPRIGHT = set("/|‖ΓΔΘΛΞΠΣΦΨΩ")
_SIGN_MAY_FOLLOW = "([{,=<>≤≥∈→"


def typeset(text: str) -> Markup:
    """
    >>> print(typeset("<b> if $x$"))
    &lt;b&gt; if <math><mrow><mi>x</mi></mrow></math>
    """
    parts = _MATHEMATICS.split(text)
    return Markup().join(
        _typeset_formula(p) if i % 2 else _typeset_text(p) for i, p in enumerate(parts)
    )


def _typeset_text(text: str) -> Markup:
    parts = enumerate(_CODE.split(text))
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in parts)


@lru_cache(maxsize=4096)
def _typeset_formula(tex: str) -> Markup:
    try:
        (row,) = convert_to_element(tex.replace("{,}", r"\text{,}"))
        return Markup("<wbr>").join(map(_serialize_math, _split_formula(row)))
    except Exception:  # the converter's errors share no base class
        return Markup('<code class="tex">${}$</code>').format(tex)


def _split_formula(row: Element) -> list[list[Element]]:
    """A browser never breaks a line within <math>, so a long formula is cut at its operators."""
    pieces: list[list[Element]] = [[]]
    for element in row:
        is_long = sum(1 for each in pieces[-1] for _ in each.iter()) > 9
        if is_long and _get_text(element) in set("=<>≤≥+·∈") and not _is_unary(pieces[-1][-1]):
            pieces[-1] += [element, Element("mspace")]  # an operand, to keep it spaced as infix
            pieces.append([])
        else:
            pieces[-1].append(element)
    return pieces


def _serialize_math(elements: list[Element]) -> Markup:
    return Markup("<math><mrow>{}</mrow></math>").format(_serialize_children(elements))


def _get_text(element: Element) -> str:
    return html.unescape(element.text or "")


def _is_unary(previous: Element) -> bool:
    """Whether a sign after `previous` has no left operand."""
    return _get_text(previous) in set(_SIGN_MAY_FOLLOW)


def _is_operator_name(element: Element) -> bool:
    base = element[0] if element.tag in ("msub", "msup") else element
    return bool(_OPERATOR_NAME.fullmatch(_get_text(base)))


def _serialize_children(elements: list[Element], *, in_row: bool = True) -> Markup:
    """The elements, with the spacing of TeX where that of MathML differs."""
    thin = Markup('<mspace width="0.17em"></mspace>')
    serialized = []
    for previous, element in zip([None, *elements], elements, strict=False):
        text = _get_text(element)
        is_sign = text in ("−", "+", "±") and (previous is None or _is_unary(previous))
        if text in _UPRIGHT or is_sign or _OPERATOR_NAME.fullmatch(text):
            element.tag, element.attrib = "mi", {"mathvariant": "normal"}
        elif element.tag == "mi" and text == ":":
            element.tag, element.attrib = "mo", {"lspace": "0.1em", "rspace": "0.33em"}
        elif element.tag == "msup" and _get_text(element[1]) in set("′″"):
            element.tag = "mrow"  # the glyph of a prime is raised already
        if in_row and previous is not None:
            after_name = _is_operator_name(previous) and text not in ("(", "{", "[")
            if after_name or (_is_operator_name(element) and previous.tag != "mo"):
                serialized.append(thin)
        serialized.append(_serialize_element(element))
    return Markup().join(serialized)


def _serialize_element(element: Element) -> Markup:
    text = _get_text(element)
    if not _TAGS.fullmatch(element.tag) or (element.tag == "mi" and text.startswith("\\")):
        raise ValueError(f"cannot typeset {text or element.tag}")
    if element.tag == "msup" and [each.tag for each in element[:-1]] == ["mo", "mfrac", "mo"]:
        base = Element("mrow")  # the converter leaves a binomial loose under its exponent
        base.extend(element[:-1])
        element[:-1] = [base]
    if len(element) != _OPERANDS.get(element.tag, len(element)):
        raise ValueError(f"<{element.tag}> lacks an operand")
    attributes = {k: v for k, v in element.attrib.items() if _ATTRIBUTES.fullmatch(k)}
    variant = element.get("mathvariant", "")
    if variant == "normal":
        attributes["mathvariant"] = variant
    elif variant in _ALPHABETS:
        text = "".join(_convert_to_alphabet(letter, _ALPHABETS[variant]) for letter in text)
    if element.tag == "mo" and text in set("()[]{}⌈⌉⌊⌋") and "minsize" not in attributes:
        attributes.setdefault("stretchy", "true" if "fence" in attributes else "false")
    return Markup("<{0}{1}>{2}{3}</{0}>").format(
        element.tag,
        Markup().join(Markup(' {}="{}"').format(*each) for each in attributes.items()),
        text,
        _serialize_children(list(element), in_row=element.tag == "mrow"),
    )


def _convert_to_alphabet(letter: str, alphabet: str) -> str:
    name = re.sub("LATIN |LETTER ", "", unicodedata.name(letter, ""))
    for prefix in ("MATHEMATICAL ", ""):
        try:
            return unicodedata.lookup(f"{prefix}{alphabet} {name}")
        except KeyError:
            continue
    return letter
