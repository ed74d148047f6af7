"""A codec error handler that writes mathematical signs in ASCII."""

import re
import unicodedata

_SIGNS = {
    "≤": "<=", "≥": ">=", "≈": "~=", "≠": "!=", "√": "sqrt", "∎": "QED", "✓": "OK", "✗": "X",
    "−": "-", "–": "-", "—": "--", "±": "+/-", "·": "*", "×": "x", "…": "...", "→": "->", "←": "<-",
    "⇒": "=>", "⌊": "floor(", "⌋": ")", "⌈": "ceil(", "⌉": ")", "‖": "||", "∞": "inf", "∈": "in",
    "∪": "union", "∩": "intersect", "∧": "/\\", "∨": "\\/", "¬": "not ", "∀": "forall ",
    "∃": "exists ", "∑": "sum", "∏": "prod", "≺": "-<", "⪯": "-<=", "“": '"', "”": '"', "‘": "'",
    "’": "'", "′": "'", "″": "''", "\u0302": "_hat", "ł": "l", "━": "=",
}  # fmt: skip
_GREEK_LETTER_NAME = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_SCRIPT_PREFIXES = {"<super>": "^", "<sub>": "_"}


def transliterate_unencodable(error: UnicodeError) -> tuple[str, int]:
    """Replace the first character of the error's range. For `codecs.register_error`."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text, start = error.object, error.start
    prefix = _get_script_prefix(text[start])
    previous = text[start - 1 : start] if start else ""
    if previous and _get_script_prefix(previous) == prefix:
        prefix = ""  # 10⁻⁶ is 10^-6
    return prefix + _transliterate(text[start]), start + 1


def _get_script_prefix(character: str) -> str:
    return _SCRIPT_PREFIXES.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _transliterate(character: str) -> str:
    if character.isascii() or character in _SIGNS:
        return _SIGNS.get(character, character)
    if greek := _GREEK_LETTER_NAME.fullmatch(unicodedata.name(character, "")):
        name = greek[2].replace("LAMDA", "LAMBDA")
        return name.lower() if greek[1] == "SMALL" else name.capitalize()
    if (decomposed := unicodedata.normalize("NFKD", character)) != character:
        # An accent is dropped from a letter. The stroke of a sign such as ∉ negates it.
        parts = (c for c in decomposed if not (character.isalpha() and unicodedata.combining(c)))
        if "\u0338" in decomposed:
            return "!" + _transliterate(decomposed[0])
        return "".join(map(_transliterate, parts))
    return ascii(character)[1:-1]
