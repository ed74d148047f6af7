"""The interface that the structural tactics and the evaluator use."""

from fractions import Fraction

import pytest

from kmono_verify.logic import rules, solvers
from kmono_verify.logic.parsing import parse_term as parse
from kmono_verify.logic.proof_files import iterate_steps
from kmono_verify.logic.terms import build
from kmono_verify.tactics.arithmetic.identities import are_identical
from kmono_verify.tactics.arithmetic.prover import ArithmeticProver
from kmono_verify.tactics.errors import TacticError

FACTS = ("n >= 1", "is_integer(n)", "is_integer(k)", "0 <= k <= n", "0 < p < 1", "a >= 0", "x in S")


def assume_all(texts):
    return [rules.assume(parse(text)) for text in texts]


def require_proof(theorem, goal, facts):
    assert theorem.conclusion is parse(goal)
    assert theorem.hypotheses <= set(map(parse, facts))


@pytest.mark.parametrize(
    "goal",
    [
        "n / p > 0",
        "2 * p * p != 0",
        "log(n / p) > 0",
        "k < n + 1",
        "is_integer(n * k + floor(p))",
        "binomial(n, k) != 0",
        "a > 0 or (a == 0 and p >= 0) or (a < 0 and is_integer(p))",
    ],
)
def test_side_conditions_are_proved_quickly(goal):
    require_proof(ArithmeticProver().prove_quickly(parse(goal), assume_all(FACTS)), goal, FACTS)


@pytest.mark.parametrize("goal", ["a > 0", "k < n", "is_integer(n / 2)", "x in T", "1 / a > 0"])
def test_a_false_side_condition_gives_none(goal):
    assert ArithmeticProver().prove_quickly(parse(goal), assume_all(FACTS)) is None


@pytest.mark.parametrize(
    ("goal", "facts"),
    [
        ("(n + 1) ** (-n / (n + 1)) == (n + 1) ** (1 / (n + 1)) / (n + 1)", ["n >= 1"]),
        (
            "a * a <= b ** (2 / (n + 1)) * a ** (2 * n / (n + 1))",
            ["0 <= a <= b", "b > 0", "n >= 1"],
        ),
        ("4 * n * q >= c", ["is_integer(n)", "n >= 0", "0 < 2 * q <= c", "c < 2 * q * (n + 1)"]),
        ("exp(f(x)) * p >= p * (1 + f(y))", ["x == y", "p > 0"]),
        ("log(1 + size(S)) <= size(S)", []),
        ("floor(min(1, a / b)) == 0", ["0 <= a < b"]),
        ("exp(a) >= 2", ["implies(b > 0, a >= b * b + 1)", "b * b * b > 0"]),
        ("exp(a) < 0", ["b * b < 0"]),
        ("(1 + a) * log(1 + a) + (1 - a) * log(1 - a) <= 101 / 100 * a * a", ["0 <= a <= 1 / 10"]),
    ],
)
def test_a_proof_assumes_only_the_facts_and_cvc5_confirms_its_steps(goal, facts):
    theorem = ArithmeticProver().prove(parse(goal), assume_all(facts))
    require_proof(theorem, goal, facts)
    for step in iterate_steps(theorem):
        if step.rule == "solve":
            conclusion, premises, method = step.inputs
            formulas = [*(each.conclusion for each in premises), build("not", conclusion)]
            solvers.check_with_cvc5(formulas, method, 20_000)


def test_a_cached_theorem_does_not_carry_the_facts_of_an_earlier_goal():
    prover, goal = ArithmeticProver(), "log(a * b) == log(a) + log(b)"
    for facts in (["a > 1", "b > 1"], ["a > 2", "b > 2"]):
        require_proof(prover.prove(parse(goal), assume_all(facts)), goal, facts)
    with pytest.raises(TacticError):
        prover.prove(parse(goal), [])


def test_a_counterexample_gives_values_to_the_atoms():
    with pytest.raises(TacticError) as raised:
        ArithmeticProver().prove(parse("f(x) ** 2 >= f(x)"), assume_all(["f(x) > 0"]))
    assert raised.value.point == {parse("f(x)"): Fraction(1, 2)}


def test_no_point_is_reported_against_a_related_fact_that_is_not_numeric():
    with pytest.raises(TacticError) as raised:
        ArithmeticProver().prove(parse("size(S) >= 1"), assume_all(["x in S"]))
    assert raised.value.point is None


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("2 ** (1 / 2) * 2 ** (1 / 2)", "2"),
        ("8 ** (1 / 2)", "2 * 2 ** (1 / 2)"),
        ("log(12)", "2 * log(2) + log(3)"),
        ("log(8) / log(4)", "3 / 2"),
        ("(2 ** (3 / 4)) ** (4 / 3)", "2"),
        ("(1 / 3) ** (1 / 2) * 3 ** (1 / 2)", "1"),
        ("((5 / 7) ** (4 / 3) + (5 / 7) ** (4 / 3)) ** (3 / 4)", "2 ** (3 / 4) * 5 / 7"),
        ("1 / (2 ** (1 / 2) - 1)", "2 ** (1 / 2) + 1"),
        ("(1 + 1 / 2 ** 300) ** 2 ** 300", "exp(2 ** 300 * log(1 + 1 / 2 ** 300))"),
    ],
)
def test_a_tie_is_identical_and_its_near_miss_is_not(left, right):
    assert are_identical(parse(left), parse(right))
    assert not are_identical(parse(left), parse(f"{right} + exp(-100000)"))
