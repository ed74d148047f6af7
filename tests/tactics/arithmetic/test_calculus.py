import pytest
import sympy as sp
from sympy import E, Rational, exp, log, sqrt

from kmono_verify.proof import prove

x, y = sp.symbols("x y")
n = sp.Symbol("n", integer=True)
m = x + 1
TINY = Rational(1, 10**30)
TIGHT = [
    (exp(x) - 1 - x, []),
    (x - 1 - log(x), [x > 0]),
    (log(1 + x) - x + x**2 / 2, [x >= 0]),
    (E - (1 + 1 / n) ** n, [n >= 1]),
    (1 - E * (1 - 1 / n) ** n, [n >= 1]),
    (1 + 3 * x / 2 - (1 + sqrt(2)) ** x, [x >= 0, x <= 1]),
    (1 + x - 2**x, [x >= 0, x <= 1]),
    (2**n - n**2, [n >= 4]),
    (sqrt(x) - x, [x >= 0, x <= 1]),
    ((E**4 * m) ** (1 / m) - m ** (-x / m) - (2 + sqrt(m)) ** (2 / m), [x >= 1]),
    (exp(x + y) - 1 - x - y, [x >= 0, x <= 1, y >= 0, y <= 2]),
]


@pytest.mark.parametrize(("term", "givens"), TIGHT, ids=str)
def test_a_tight_bound_is_proved_and_its_near_miss_is_refuted(term, givens):
    assert prove(term >= 0, givens).verdict == "proved"
    assert prove(term >= TINY, givens).verdict == "refuted"


@pytest.mark.parametrize(
    ("goal", "givens"),
    [
        (x * log(x) + Rational(1, 2) >= 0, [x > 0]),
        (exp(x) > x**3 / 6, [x >= 0]),
        (exp(x) > 1 + x, [x > 0, x <= 1]),
        (-log(1 - x) >= 0, [x >= 0, x < 1]),
        (2**n >= n, [n >= 10**15, n <= 10**15 + 1000]),
    ],
    ids=str,
)
def test_an_end_may_be_infinite_singular_or_a_zero(goal, givens):
    assert prove(goal, givens).verdict == "proved"


@pytest.mark.parametrize(
    ("goal", "givens"),
    [
        (-log(1 - x) >= 0, [x >= 0, x <= 1]),
        (sp.Ge(sp.Mul(x, 1 / x, evaluate=False), 0, evaluate=False), [x >= -1, x <= 1]),
        (1 / (x - y) ** 2 >= 0, [x >= 0, x <= 1, y >= 0, y <= 2]),
    ],
    ids=str,
)
def test_a_pole_in_the_range_is_reported(goal, givens):
    result = prove(goal, givens)
    assert result.verdict == "undecided"
    assert "undefined" in result.reason
