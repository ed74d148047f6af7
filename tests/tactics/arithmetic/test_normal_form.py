"""Normal forms and interval bounds of random terms: each has a proof, and agrees with Arb."""

from fractions import Fraction
from random import Random

import pytest

from kmono_verify.logic import rules
from kmono_verify.logic.numbers import compare_numbers
from kmono_verify.logic.parsing import parse_term as parse
from kmono_verify.tactics.arithmetic.evaluation import evaluate_exactly
from kmono_verify.tactics.arithmetic.expressions import subtract
from kmono_verify.tactics.arithmetic.session import Session

FACTS = ("1 / 2 <= a <= 3", "b > 0", "-2 <= c <= 1")
POINTS = [
    dict(zip(map(parse, "abc"), values, strict=True))
    for values in ((Fraction(1, 2), Fraction(1, 50), -2), (3, 4, 1), (1, 1, Fraction(-1, 3)))
]
POSITIVE = [
    "a",
    "b",
    "2",
    "(3 / 4)",
    "(P + P)",
    "(P * P)",
    "(P / P)",
    "P ** (1 / 2)",
    "a ** R",
    "exp(R)",
]
REAL = ["c", "a", "1", "log(P)", "(R - R)", "(R * c)", "(R / P)", "abs(R)", "min(R, b)", "floor(R)"]


def draw_text(random, kind, depth):
    options = POSITIVE if kind == "P" else REAL
    template = random.choice(options[3:] if depth else options[:3])
    return "".join(
        draw_text(random, each, depth - 1) if each in "PR" else each for each in template
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_normal_form_and_its_bounds_are_proved_and_hold_at_points(seed):
    term = parse(draw_text(Random(seed), "PR"[seed % 2], 3 - seed % 3 // 2))
    context = Session().build_context([rules.assume(parse(each)) for each in FACTS])
    context.load()
    polynomial = context.normalize(term)
    normal = context.algebra.to_term(polynomial)
    equation = context.builder.force(context.equate(term, normal))
    assert equation.conclusion.arguments == (term, normal)
    for sign in (1, -1):
        if bound := context.bounds.bound_polynomial(polynomial, sign):
            context.builder.force(bound.lemma.proof)
    low, high = context.find_range(term)
    for point in POINTS:
        assert compare_numbers(evaluate_exactly(subtract(term, normal), point), 0, (256,)) in (
            0,
            None,
        )
        value = evaluate_exactly(term, point)
        assert low is None or compare_numbers(value, low, (256,)) != -1
        assert high is None or compare_numbers(value, high, (256,)) != 1


@pytest.mark.parametrize(
    ("text", "fact", "expected"),
    [
        ("exp(-a)", "a >= 0", (0, 1)),
        ("a ** 3", "a <= -2", (None, -8)),
        ("1 / a", "-1 <= a <= 2", (None, None)),
        ("2 ** a", "a >= 1000000000000000", (2**200, None)),
    ],
)
def test_unbounded_ranges_stay_sharp(text, fact, expected):
    context = Session().build_context([rules.assume(parse(fact))])
    context.load()
    assert context.find_range(parse(text)) == expected
