import pytest
import sympy as sp
from sympy import Eq, Ne, Or, Rational, exp, log, sqrt

from kmono_verify.proof import prove

x, y, z = sp.symbols("x y z")
n = sp.Symbol("n", integer=True, positive=True)


@pytest.mark.parametrize(
    ("goal", "givens", "point"),
    [
        (x**2 >= x, [x > 0], {x: Rational(1, 2)}),
        (exp(x) > 1 + x, [], {x: 0}),
        (2**n >= n**2, [], {n: 3}),
        (7 * x > 3, [x >= Rational(3, 7)], {x: Rational(3, 7)}),
        (Or(x < 2, x > 2), [], {x: 2}),
        (x < 100, [Eq(x, 101 * y), y >= 1], {x: 101, y: 1}),
        (Ne(n**3, 1234**3), [], {n: 1234}),
    ],
    ids=str,
)
def test_a_simple_point_is_preferred(goal, givens, point):
    assert prove(goal, givens).point == point


def test_huge_values_and_narrow_minima_are_found():
    assert prove(log(x) < 1000, x > 0).point[x] > exp(1000)
    assert abs(prove(exp(x) - 3 * x >= Rational(-2958, 10000)).point[x] - log(3)) < 0.01


def test_a_point_lies_exactly_on_a_quadric():
    sphere = x**2 + y**2 + z**2
    point = prove(x + 2 * y + 4 * z <= Rational(79, 10), Eq(sphere, 3)).point
    assert sphere.subs(point) == 3
    assert (x + 2 * y + 4 * z).subs(point) > Rational(79, 10)


@pytest.mark.parametrize("goal", [sqrt(x) >= 0, 1 / x**2 > 0, Eq(sqrt(x**2), abs(x))], ids=str)
def test_an_undefined_point_or_a_tie_refutes_nothing(goal):
    assert prove(goal).verdict != "refuted"


@pytest.mark.parametrize(
    ("goal", "givens"),
    [
        (x > 0, [sp.sin(x) > 2 + x]),
        (Ne(sp.Symbol("p", prime=True) ** 2, 16, evaluate=False), []),
        (Ne(sp.Symbol("t", irrational=True) ** 3, 1, evaluate=False), []),
    ],
    ids=str,
)
def test_a_point_must_satisfy_the_givens_that_the_prover_cannot_read(goal, givens):
    result = prove(goal, givens)
    assert result.verdict == "undecided"
    assert "unused" in result.reason
