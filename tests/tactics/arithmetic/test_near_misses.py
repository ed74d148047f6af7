"""No statement that fails, or is undefined, at a known point may be proved."""

import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kmono_verify.proof import prove

x, y = sp.symbols("x y")
n = sp.Symbol("n", integer=True)
UNARY = [sp.exp, sp.log, sp.sqrt, sp.Abs, sp.floor, lambda t: 1 / t, lambda t: t**2, lambda t: -t]
BINARY = [sp.Add, sp.Add, sp.Mul, sp.Mul, sp.Pow, sp.Max]
LEAVES = [x, y, n, x + 1, 1 - y, sp.S(2), sp.S.Half, sp.factorial(n), sp.binomial(n + 1, n - 1)]
VALUES = st.sampled_from([sp.Rational(top, 2) for top in (1, 2, 0, 3, 4, -1, -2, -4)])


@st.composite
def terms(draw, depth=2):
    kind = draw(st.integers(0, 4)) if depth else 0
    if kind == 0:
        return draw(st.sampled_from(LEAVES))
    parts = [draw(terms(depth - 1)) for _ in range(1 if kind < 3 else 2)]
    assume(not any(part.has(sp.I) for part in parts))
    return draw(st.sampled_from(UNARY if kind < 3 else BINARY))(*parts)


def value_at(term, point):
    """The real value, or None where some subterm has none."""
    for node in sp.postorder_traversal(term):
        value = node.xreplace(point)
        if not value.is_real:
            return None
    return value


def check_near_miss(left, right, premise, point, sides):
    gap, level = value_at(left - right, point), value_at(premise, point)
    assume(level is not None and not (left - right).has(sp.I, sp.zoo, sp.nan))
    # Every given is tight at the point, and the goal fails there by equality alone.
    bounds = zip((x, y, n, premise), (point[x], point[y], point[n], level), sides, strict=True)
    givens = [sp.Rel(term, value, op) for term, value, op in bounds if op]
    goal = sp.Gt(left - right, gap or 0, evaluate=False)
    assert prove(goal, givens).verdict != "proved"


CASES = (
    terms(),
    terms(),
    terms(1),
    st.fixed_dictionaries({x: VALUES, y: VALUES, n: st.integers(0, 3).map(sp.S)}),
    st.tuples(*[st.sampled_from([">=", "<=", "==", None])] * 4),
)


@settings(max_examples=8)
@given(*CASES)
def test_near_misses_are_not_proved(left, right, premise, point, sides):
    check_near_miss(left, right, premise, point, sides)


@pytest.mark.slow
@settings(max_examples=200)
@given(*CASES)
def test_many_near_misses_are_not_proved(left, right, premise, point, sides):
    check_near_miss(left, right, premise, point, sides)
