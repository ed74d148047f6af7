import math
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, strategies

import kmono_verify as kv
from kmono_verify import PI, E, at_most, equal, exp, log, power, ratio, sqrt
from kmono_verify.logic.errors import UndefinedError

POSITIVE = strategies.fractions(Fraction(1, 50), 20, max_denominator=50)


@given(POSITIVE, POSITIVE)
def test_expressions_agree_with_mpmath_to_sixty_places(a, b):
    with mpmath.workdps(150):
        x, y = (mpmath.mpf(each.numerator) / each.denominator for each in (a, b))
        pairs = [
            (power(a, b) + PI, x**y + mpmath.pi),
            (log(a) - exp(b), mpmath.log(x) - mpmath.exp(y)),
            (power(1 - exp(-a), b), (1 - mpmath.exp(-x)) ** y),
            (ratio(kv.log2(a), E), mpmath.log(x, 2) / mpmath.e),
            (kv.minimum(sqrt(a), b) * E, min(mpmath.sqrt(x), y) * mpmath.e),
        ]
        for ours, theirs in pairs:
            digits = int(mpmath.floor(theirs * 10**60))
            assert Fraction(digits - 1, 10**60) < ours < Fraction(digits + 2, 10**60)


@given(strategies.integers(1, 10**40), strategies.integers(-1, 1))
def test_floor_and_ceiling_beside_a_square(root, offset):
    n = root * root + offset
    assert kv.floor(sqrt(n)) == math.isqrt(n)
    assert kv.ceil(sqrt(n)) == root + (offset > 0) - (n == 0)


@pytest.mark.parametrize(
    ("left", "right"),
    [(sqrt(2) * sqrt(2), 2), (sqrt(8), 2 * sqrt(2)), (log(6), log(2) + log(3)), (exp(log(3)), 3)],
)
def test_ties_are_equal_and_near_ties_are_not(left, right):
    assert at_most(left, right)
    assert not kv.less_than(left, right)
    assert left < right + Fraction(1, 10**300)
    assert kv.floor(left - right) == kv.ceil(left - right) == 0


def test_enormous_numbers_are_compared_without_being_written_out():
    n = power(2, 10**6)
    assert Fraction(36, 100) < power(1 - ratio(1, n), n) < Fraction(37, 100)


@pytest.mark.parametrize(
    "undefined",
    [
        ratio(1, 0),
        kv.floor(log(0)),
        log(0),
        sqrt(-1),
        1 / (sqrt(2) * sqrt(2) - 2),
        0 * log(-1),
        kv.minimum(log(-1), 0),
    ],
)
def test_an_undefined_number_decides_nothing(undefined):
    for other in (0, undefined):
        with pytest.raises(UndefinedError):
            bool(at_most(undefined, other))


@pytest.mark.parametrize(
    "use",
    [
        sqrt,
        exp,
        log,
        kv.floor,
        lambda x: at_most(x, 1),
        lambda x: ratio(1, x),
        lambda x: E + x,
        lambda x: x < E,
        lambda x: kv.maximum(1, x),
        lambda x: equal(1, x),
        lambda x: equal([(1, x)], [(1, 1)]),
    ],
)
def test_floats_are_refused(use):
    with pytest.raises(TypeError, match="exact numbers"):
        use(1.0)


@pytest.mark.parametrize("truthy", [lambda: False, iter([False]), [False]])
def test_holds_refuses_what_is_true_only_by_being_an_object(truthy):
    with pytest.raises(TypeError, match="one truth value"):
        kv.holds(truthy, "it")


def test_a_premise_discards_a_case_whose_conclusion_is_undefined():
    @kv.claim("test/logarithm")
    def logarithm_is_small(n: kv.Natural):
        return kv.given(positive=len(range(n)) > 0).then(at_most(log(n), n))

    assert kv.check(logarithm_is_small.check(kv.Exhaustive(n=range(3)))).verdict == "verified"
