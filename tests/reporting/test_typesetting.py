import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmono_verify.reporting.typesetting import typeset
from kmono_verify.running.collection import load_registry

FRAGMENTS = r"""
    $ ` { } ^ _ x < > & &lt; &#60; <b> </math> \text{ \href{a} \style{color:red} \class{a}
    \color{red} \hspace{" \frac \left( \right) \unicode{3C} \mathbb
"""


def test_every_built_in_statement_typesets():
    claims = load_registry(()).claims.values()
    assert claims
    for claim in claims:
        erratum = claim.recorded_erratum
        texts = [claim.text, claim.undecided_because or ""]
        for text in [*texts, *([erratum.fault, erratum.survives] if erratum else [])]:
            assert not re.search(r"[$\\]", typeset(text)), claim.id


@given(st.lists(st.sampled_from(FRAGMENTS.split()), max_size=8))
def test_no_text_becomes_markup(fragments):
    page = ElementTree.fromstring(
        f"<p>{typeset('$' + ''.join(fragments) + '$')}</p>".replace("<wbr>", "")
    )
    for element in page.iter():
        assert element.tag in ("p", "code") or element.tag.startswith("m")
        assert not {"href", "style"} & element.attrib.keys()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"$\text{<b>}$", "<mtext>&lt;b&gt;</mtext>"),
        (r"$\frac{<$", r'<code class="tex">$\frac{&lt;$</code>'),
        (r"$\unheardof$", r'<code class="tex">$\unheardof$</code>'),
        (r"$\mathbb R \mathcal D \mathbf 1$", "<mi>ℝ</mi><mi>𝒟</mi><mn>𝟏</mn>"),
        ("costs $5 or $6", "costs $5 or $6"),
        ("runs `a<b`", "runs <code>a&lt;b</code>"),
    ],
)
def test_what_is_shown(text, shown):
    assert shown in typeset(text)


def test_a_link_in_tex_keeps_only_its_words():
    assert "elsewhere" not in typeset(r"$\href{elsewhere}{y}$")


def test_a_long_formula_can_break_and_loses_nothing():
    formula = "+".join("abcdefghijklmnop")
    written = str(typeset(f"${formula}$"))
    assert "<wbr>" in written
    assert re.sub("<.*?>", "", written) == formula
