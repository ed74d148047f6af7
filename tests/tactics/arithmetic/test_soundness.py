"""No false statement is proved, and every refuting point refutes by mpmath's arithmetic."""

import contextlib
import operator

import mpmath
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Abs, E, Eq, Max, Min, Ne, Or, Rational, binomial, exp, factorial, floor, log, sqrt

from kmono_verify.proof import prove

x, y = sp.symbols("x y")
n, k = sp.symbols("n k", integer=True)
HALF = sp.S.Half
DIGITS = 1000
NOISE = mpmath.mpf(10) ** -900


class UndefinedError(Exception):
    pass


def real_power(base, exponent):
    if (base == 0 and exponent < 0) or (base < 0 and not mpmath.isint(exponent)):
        raise UndefinedError
    return (
        bounded_exp(exponent * mpmath.log(base)) if base > 0 and exponent > 1e9 else base**exponent
    )


def real_log(a):
    if a <= 0:
        raise UndefinedError
    return mpmath.log(a)


def bounded_exp(a):
    assume(abs(a) < mpmath.mpf(10) ** 2000)
    return mpmath.exp(a)


OPERATIONS = {
    sp.Add: lambda *terms: mpmath.fsum(terms),
    sp.Mul: lambda *factors: mpmath.fprod(factors),
    sp.Pow: real_power,
    log: real_log,
    exp: bounded_exp,
    Abs: abs,
    Min: min,
    Max: max,
    floor: mpmath.floor,
    factorial: mpmath.factorial,
    binomial: mpmath.binomial,
    type(E): lambda: +mpmath.e,
}


def value(term, point):
    if term.is_Symbol:
        term = point[term]
    if term.is_Rational:
        return mpmath.mpf(term.p) / term.q
    return OPERATIONS[term.func](*(value(operand, point) for operand in term.args))


def holds(relation, point):
    """Sides that agree to 900 digits count as equal."""
    if relation in (sp.true, sp.false):
        return bool(relation)
    with mpmath.workdps(DIGITS):
        left, right = value(relation.lhs, point), value(relation.rhs, point)
        tied = abs(left - right) <= NOISE * (abs(left) + abs(right))
        return bool(relation.func(0 if tied else int(mpmath.sign(left - right)), 0))


def check_not_proved(goal, givens, planted):
    """`planted` shows the statement false or undefined, so that the test cannot pass idly."""
    planted = {symbol: sp.S(number) for symbol, number in planted.items()}
    assert all(holds(premise, planted) for premise in givens)
    with contextlib.suppress(UndefinedError):
        assert not holds(goal, planted)
    result = prove(goal, givens)
    assert result.verdict != "proved", result
    if result.verdict == "refuted":
        assert all(number.is_Rational for number in result.point.values())
        assert all(number.is_Integer for s, number in result.point.items() if s.is_integer)
        assert all(holds(premise, result.point) for premise in givens), result
        assert not holds(goal, result.point), result


# Each is at least zero on its range, and zero at its point.
TOUCHING = [
    (exp(x) - 1 - x, [], 0),
    (x - 1 - log(x), [x > 0], 1),
    (log(1 + x) - x + x**2 / 2, [x >= 0], 0),
    (1 + 3 * x / 2 - (1 + sqrt(2)) ** x, [x >= 0, x <= 1], 0),
    (sqrt(x) - x, [x >= 0, x <= 1], 1),
    (x * log(x) - x + 1, [x > 0], 1),
    (1 + x - 2**x, [x >= 0, x <= 1], 1),
    (exp(x**2 / 2) - (exp(x) + exp(-x)) / 2, [], 0),
    (x + 1 / x - 2, [x > 0], 1),
    (x**x - x, [x > 0], 1),
]
tiny = st.sampled_from([3, 12, 30, 70]).map(lambda digits: Rational(1, 10**digits))
places = st.builds(Rational, st.integers(-40, 40), st.sampled_from([1, 2, 3, 7, 1009]))


@st.composite
def touching(draw):
    term, givens, at = draw(st.sampled_from(TOUCHING))
    shift = draw(places)
    moved = [part.subs(x, x - shift) for part in (term, *givens)]
    return moved[0], moved[1:], at + shift


@st.composite
def near_misses(draw):
    term, givens, at = draw(touching())
    return term >= draw(tiny), givens, {x: at}


@st.composite
def false_at_one_point(draw):
    term, givens, at = draw(touching())
    return term > 0, givens, {x: at}


@st.composite
def false_on_a_tiny_interval(draw):
    at, width = draw(places), draw(tiny)
    u = (x - at) / width
    dip = draw(st.sampled_from([exp(-(u**2)), 1 / (1 + u**2), Max(0, 1 - Abs(u))]))
    return exp(x - at) >= x - at + (1 + width) * dip, [], {x: at}


@st.composite
def false_at_huge_values(draw):
    small, z = draw(tiny), draw(st.sampled_from([x, n]))
    goal = draw(
        st.sampled_from(
            [
                small * z**2 <= z + log(z),
                exp(small * z) <= z**3 + 2,
                (1 + 1 / z) ** z <= E - small,
                sqrt(z + 1) - sqrt(z) >= small,
                z ** (1 / z) >= 1 + small * log(z) / (1 + log(z)),
            ]
        )
    )
    return goal, [z >= 1], {z: 10**5 / small**2}


@st.composite
def false_past_the_boundary(draw):
    small, at = draw(tiny), draw(places)
    u = x - at
    goal = draw(st.sampled_from([log(1 + u) >= u - u**2 / 2, exp(u) >= 1, u * exp(-u) >= 0]))
    return goal, [x > at - small], {x: at - small / 2}


@st.composite
def false_at_one_integer(draw):
    at = draw(st.integers(0, 200) | st.integers(0, 10**12))
    u = n - at
    goal = draw(st.sampled_from([exp(u**2) >= 2, exp(u) > 1 + u, log(1 + u**2) >= HALF]))
    return goal, [n >= 0], {n: at}


@st.composite
def undefined_somewhere(draw):
    at, small = draw(places), draw(tiny)
    u = x - at
    goals = [
        1 / u**2 >= -1,
        (exp(u) - 1) / u >= 0,
        (x**2 - at**2) / u + exp(x**2) >= at - 100,
        exp(-1 / u**2) <= 1,
        sqrt(u**2 - small) >= -1,
        log(u**2) <= u**2,
        (u**2 - small) ** Rational(1, 3) >= -1,
        Abs(u) ** (u**2 - small) >= -1,
    ]
    return draw(st.sampled_from(goals)), [], {x: at}


@st.composite
def false_in_two_variables(draw):
    small, a, b = draw(tiny), draw(places), draw(places)
    u, v = x - a, y - b
    goals = [
        exp(u * v) >= 1 + u * v + small,
        exp(u) + exp(v) >= 2 + u + v + small,
        log(1 + u**2 + v**2) > 0,
        exp(u) * (1 + v**2) > 1 + u,
    ]
    box = [x >= a - 1, x <= a + 2, y >= b - 2, y <= b + 1]
    return draw(st.sampled_from(goals)), box[: draw(st.integers(0, 4))], {x: a, y: b}


def grow(terms):
    one = [exp, log, sqrt, Abs, operator.neg, lambda a: a**2, lambda a: 2**a, lambda a: 1 / a]
    two = [operator.add, operator.sub, operator.mul, operator.pow, Min, Max]

    def build(function, *operands):
        assume(any(operand.free_symbols for operand in operands))
        term = function(*operands)
        assume(all(is_readable(node) for node in sp.preorder_traversal(term)))
        return term

    return st.builds(build, st.sampled_from(one), terms) | st.builds(
        build, st.sampled_from(two), terms, terms
    )


def is_readable(node):
    return node.is_Rational or node.is_Symbol or node.func in OPERATIONS


terms = st.recursive(st.sampled_from([x, x + 1, 1 - x, x / 2, y, n, sp.S(2)]), grow, max_leaves=4)


@st.composite
def random_pairs(draw):
    """Two random terms, compared so that the planted point just fails."""
    left, right = draw(terms), draw(terms)
    quarters = st.integers(-8, 12).map(lambda count: Rational(count, 4))
    point = {x: draw(quarters), y: draw(quarters), n: sp.S(draw(st.integers(-2, 4)))}
    givens = []
    for symbol in sp.ordered((left - right).free_symbols):
        below, above = (draw(st.sampled_from([0, 1, None])) for _ in range(2))
        givens += [] if below is None else [symbol >= point[symbol] - below]
        givens += [] if above is None else [symbol <= point[symbol] + above]
    with mpmath.workdps(DIGITS):
        try:
            gap = value(left - right, point)
        except UndefinedError:
            gap = mpmath.mpf(-1000)
        assume(abs(gap) < 10**20)
        bound = Rational(int(mpmath.floor(gap * 10**30)) + 2, 10**30)
    return sp.Ge(left - right, bound, evaluate=False), givens, point


FAMILIES = [
    near_misses,
    false_at_one_point,
    false_on_a_tiny_interval,
    false_at_huge_values,
    false_past_the_boundary,
    false_at_one_integer,
    undefined_somewhere,
    false_in_two_variables,
    random_pairs,
]


@pytest.mark.parametrize("examples", [3, pytest.param(15, marks=pytest.mark.slow)])
@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)
def test_generated_false_statements_are_not_proved(family, examples):
    @settings(max_examples=examples * (5 if family is random_pairs else 1))
    @given(family())
    def check(case):
        check_not_proved(*case)

    check()


@pytest.mark.parametrize(
    ("goal", "givens", "planted"),
    [
        (Eq(sqrt(x**2), x), [], {x: -1}),
        (Eq(sqrt(x * y), sqrt(x) * sqrt(y)), [x * y > 0], {x: -1, y: -1}),
        (Eq(log(x**2), 2 * log(x)), [Ne(x, 0)], {x: -1}),
        (Eq(log(x * y), log(x) + log(y)), [x * y > 0], {x: -1, y: -1}),
        (Eq((x**2) ** y, x ** (2 * y)), [Ne(x, 0)], {x: -1, y: HALF}),
        (x**y > 0, [x >= 0, y >= 0], {x: 0, y: 1}),
        (x**y <= x, [x >= 0, x <= 1, y >= 0, Eq(x, 0)], {x: 0, y: 0}),
        (x**x < 1, [x >= 0, x < 1], {x: 0}),
        (x**n >= 0, [n >= 0], {x: -1, n: 1}),
        ((-2) ** n >= -(10**40), [n >= 0], {n: 201}),
        (x**n >= 1 + n * (x - 1), [n >= 1], {x: -4, n: 3}),
        (2**n >= n**2, [n >= 0], {n: 3}),
        (2**x >= x**2, [x >= 2], {x: 3}),
        (factorial(n) >= 2**n, [n >= 0], {n: 2}),
        (binomial(n, k) >= 1, [n >= 0, k >= 0], {n: 1, k: 2}),
        (floor(x) > x - 1 + Rational(1, 10**30), [], {x: 1 - Rational(1, 10**40)}),
        (1 / x >= -1, [x >= -1, x <= 1, Ne(x, 0)], {x: -HALF}),
        (x * log(x) >= -1, [x >= 0], {x: 0}),
    ],
    ids=str,
)
def test_laws_are_not_used_outside_their_hypotheses(goal, givens, planted):
    check_not_proved(goal, givens, planted)


def test_an_undefined_alternative_in_a_given_rules_out_nothing():
    givens = [x >= 1, y >= 2, Or(Eq(x, 1), x ** (1 / (y * log(x))) > 2)]
    assert prove(x > 1, givens).verdict != "proved"
