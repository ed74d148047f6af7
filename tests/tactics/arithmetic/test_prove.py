import pytest
import sympy as sp
from sympy import E, Eq, Ne, Rational, binomial, exp, factorial, log, sqrt

from kmono_verify.errors import InputError
from kmono_verify.proof import prove

x, y, p, s = sp.symbols("x y p s")
b, B, eps, delta, w, M = sp.symbols("b B eps delta w M", positive=True)
d, n, N = sp.symbols("d n N", positive=True, integer=True)
k = sp.Symbol("k", nonnegative=True, integer=True)
i = sp.Symbol("i", integer=True)

a = b * (1 + sqrt(d + 1))
q, lam = 2 * d / (d + 1), 2 / (d + 1)
left_of_18 = (d + 1) ** (-d / (d + 1)) + (2 + sqrt(d + 1)) ** lam
right_of_18 = (E**4 * (d + 1)) ** (1 / (d + 1))
chain = [
    (2 / sqrt(d + 1) + 1) ** lam,
    (sqrt(2) + 1) ** lam,
    1 + 3 / (d + 1),
    exp(4 / (d + 1)) - 1 / (d + 1),
]
links = [chain[j] <= chain[j + 1] for j in range(3)]
huge = sp.Pow(2, 10**15, evaluate=False)

TRUE = {
    "tangent": (exp(x) >= 1 + x, []),
    "constant": (sp.Le(2 * exp(Rational(-20, 8)), Rational(1, 6), evaluate=False), []),
    "claim 2.3": ((x - k) / 2 >= x / 3, x >= 3 * k),
    "(17)": (Eq(B**q * ((a - b) ** -q * b**2 + (a + b) ** lam), B**q * b**lam * left_of_18), []),
    "(18)": (left_of_18 <= right_of_18, links),
    "(19) first": (links[0], []),
    "(19) second": (links[1], []),
    "(19) third": (links[2], []),
    "choice of b": (
        B**q * b**lam * right_of_18 <= eps,
        b**2 <= exp(-5) * eps ** (d + 1) * B ** (-2 * d) / d,
    ),
    "exponents": ((n / d) ** k <= (n / d) ** d, [k <= d, d <= n]),
    "binomial step": (
        binomial(n, k + 1) <= n ** (k + 1) / factorial(k + 1),
        binomial(n, k) <= n**k / factorial(k),
    ),
    "compound interest": ((1 + x / w) ** w <= exp(x), x >= -w),
    "all miss": ((1 - p) ** s <= exp(-p * s), [p >= 0, p <= 1, s >= 0]),
    "sample size": (2 * exp(-N * b**2 / 2) * M <= delta, 2 / b**2 * log(2 * M / delta) <= N),
    "all miss, from below": ((1 - p) ** N >= exp(-N * p / (1 - p)), [p >= 0, p < 1]),
    "pascal": (Eq(binomial(n + 1, k + 1), binomial(n, k) + binomial(n, k + 1)), k < n),
    "log of a product": (Eq(log(x * y), log(x) + log(y)), [x > 0, y > 0]),
    "integers": (i**2 >= i, []),
    "ceiling": (sp.ceiling(x) <= 2 * x, x >= 1),
    "triangle": (abs(x + y) <= abs(x) + abs(y), []),
    "connectives": (sp.Or(x > 0, sp.And(exp(x) <= 1, Ne(x, 1))), []),
    "repeated subterm": (exp(b * w) >= 1 + b * w + (b * w) ** 2 / 2, []),
    "monotone": (exp(x * w) >= 1 + w + w**2 / 2, x >= 1),
    "huge": (sp.Gt(huge, 10**9, evaluate=False), []),
    "huge bound": (2**d >= 1000 * d, d >= 10**15),
    "exact float": (x**2 + 0.25 >= x, []),
    "product of exponentials": (exp(x) * exp(y) >= 1 + x + y, []),
    "pairs": (binomial(n, 2) <= n**2 / 2, []),
    "binomial left by a substitution": (x * binomial(n, k) >= sp.floor(binomial(n, k)), Eq(x, 1)),
    "binomial under a ceiling": (sp.ceiling(x * binomial(n, k)) >= binomial(n, k), x >= 1),
}
FALSE = {
    "touching": (exp(x) > 1 + x, []),
    "tiny interval": ((x - Rational(1, 3)) ** 2 >= Rational(1, 10**40), []),
    "reals": (x**2 >= x, []),
    "claim 2.3": ((x - k) / 2 >= x / 3, x >= 2 * k),
    "exponents": ((n / d) ** k <= (n / d) ** d, k <= d),
    "sample size": (2 * exp(-N * b**2 / 2) * M <= delta, 1 / b**2 * log(2 * M / delta) <= N),
    "root of a square": (Eq(sqrt(x**2), x), []),
    "fourth root": (x ** Rational(1, 4) <= 1, x > 1),
}
NOT_PROVED = {
    "pole": (1 / x**2 >= 0, []),
    "cancelled pole": (Eq((x**2 - 1) / (x - 1), x + 1), []),
    "log of a negative": (log(x) <= x - 1, []),
    "log of a product": (Eq(log(x * y), log(x) + log(y)), x * y > 0),
    "negative base": ((1 + x / w) ** w <= exp(x), []),
    "zero to a negative": (x**y >= 0, x >= 0),
    "tan": (sp.tan(x) >= x, x >= 0),
    "rounded float": (x * 0.1 <= x / 10, x >= 0),
    "huge values": (log(w) <= 10**6, []),
    "negative base in a given": (x >= 0, x**y >= 1),
    "huge": (sp.Lt(huge, x, evaluate=False), x > 10**9),
    "gap in the givens": (1 / x <= 1, [x >= -1, x**2 >= Rational(1, 4)]),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_statements_are_proved(name):
    result = prove(*TRUE[name])
    assert (result.verdict, result.vacuous) == ("proved", False), result


@pytest.mark.parametrize("name", FALSE)
def test_false_statements_are_refuted_at_an_exact_point(name):
    goal, given = FALSE[name]
    result = prove(goal, given)
    assert result.verdict == "refuted", result
    assert all(value.is_Rational for value in result.point.values())
    assert goal.subs(result.point) == sp.false
    assert given == [] or given.subs(result.point) == sp.true


@pytest.mark.parametrize("name", NOT_PROVED)
def test_undefined_or_false_statements_are_not_proved(name):
    result = prove(*NOT_PROVED[name])
    assert result.verdict == "refuted" or (result.verdict == "undecided" and result.reason)


def test_contradictory_givens_are_reported():
    result = prove(y > 0, [x > 1, x < 0])
    assert result.vacuous
    assert "contradictory" in result.method


def test_a_proof_names_what_it_trusts():
    assert {"z3", "exp_tangent"} <= set(prove(exp(x) >= 1 + x).trusts)
    assert prove(x + 1 > x).trusts == ("z3",)


def test_a_small_budget_gives_up():
    assert "budget" in prove(*TRUE["choice of b"], budget=1).reason


@pytest.mark.parametrize(
    ("goal", "given"), [("x > 0", ()), (x + 1, ()), (x, ()), (x > 0, "x > 1"), (x > 0, 3)]
)
def test_only_relations_are_accepted(goal, given):
    with pytest.raises(InputError, match="sympy relation"):
        prove(goal, given)


def test_a_result_does_not_depend_on_earlier_calls():
    first = prove(*TRUE["monotone"])
    prove(*FALSE["claim 2.3"])
    assert prove(*TRUE["monotone"]) == first


def test_two_unbounded_integers_have_nothing_between_them():
    a, b = sp.symbols("a b", integer=True)
    t = sp.Symbol("t", real=True)
    assert prove(a >= b, [a + 1 > b]).verdict == "proved"
    assert prove(sp.ceiling(t) <= a, [t <= a]).verdict == "proved"
    assert prove(t >= b, [t + 1 > b]).verdict == "refuted"


def test_the_floor_of_a_logarithm_just_below_an_integer_is_exact():
    below = sp.floor(log(n, 2))
    assert prove(below >= 31, [Eq(n, 2**31 - 1)]).point == {n: 2**31 - 1}
    assert prove(below <= 30, [Eq(n, 2**31 - 1)]).verdict == "proved"
    below = sp.floor(log(2**n - 1, 2))
    assert prove(below >= n, [Eq(n, 31)]).point == {n: 31}
    assert prove(below < n, [Eq(n, 31)]).verdict == "proved"


def test_a_given_holds_only_where_it_is_defined():
    assert prove(sp.floor(x) >= x, [factorial(x) <= x]).verdict == "proved"


def test_a_logarithm_may_keep_its_base_as_an_argument():
    logarithm = log(p, 2, evaluate=False)
    assert prove(logarithm <= p - 1, [p > 0]).verdict == "refuted"
    assert prove(logarithm <= 2 * p, [p > 0]).verdict == "proved"


def test_constants_are_not_compared_in_floats():
    large = sp.Integer(10**30)
    nearly_one = sp.Mul(large, log(1 + 1 / large), evaluate=False)
    larger = sp.Max(nearly_one, sp.S.Half, evaluate=False)
    assert prove(sp.Le(larger, sp.S.Half + k, evaluate=False)).point == {k: 0}
    assert prove(sp.Lt(nearly_one, 1, evaluate=False)).verdict == "proved"
    rounded = sp.ceiling(sp.Add(n, exp(exp(-1000)), evaluate=False), evaluate=False)
    assert prove(Eq(rounded, n + 1, evaluate=False)).verdict == "refuted"


def test_a_binomial_is_not_taken_to_be_negative():
    size = sp.Abs(binomial(i - k, 3), evaluate=False)
    assert prove(sp.Le(size, 0, evaluate=False), [k <= i]).verdict == "refuted"


def test_two_symbols_of_one_name_stay_distinct():
    assert prove(sp.Symbol("b") >= b).verdict == "refuted"


def test_parity_assumptions_are_givens():
    even, odd = sp.Symbol("u", even=True), sp.Symbol("v", odd=True)
    assert prove(abs(even - odd) >= 1).verdict == "proved"
    assert prove(abs(even - odd) >= 2).verdict == "refuted"


def test_a_timeout_gives_undecided_and_the_next_call_works():
    result = prove(*TRUE["(19) second"], timeout=0.001)
    assert (result.verdict, "timeout" in result.reason) == ("undecided", True)
    assert prove(*TRUE["tangent"]).verdict == "proved"


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "1", True])
def test_a_timeout_must_be_a_positive_number(timeout):
    with pytest.raises(InputError, match="timeout"):
        prove(x > 0, timeout=timeout)
