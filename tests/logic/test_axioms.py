"""Every axiom is evaluated on small, empty and degenerate cases."""

import random
from fractions import Fraction
from functools import partial

import pytest

from kmono_verify.evaluation import comparison
from kmono_verify.evaluation.compiler import compile_term
from kmono_verify.evaluation.sets import build_map_value
from kmono_verify.logic.axioms import AXIOMS, get_axiom_formula
from kmono_verify.logic.definedness import derive_definedness
from kmono_verify.logic.errors import UndefinedError
from kmono_verify.logic.parsing import parse_term

NUMBERS = [0, 0, 1, 1, 2, 3, 4, -1, -2, Fraction(1, 2), Fraction(-1, 2), Fraction(5, 2)]
CASE_COUNT = 250


@pytest.fixture(autouse=True)
def _decide_ties_by_balls(monkeypatch):
    """The prover would use the axioms under test. Balls that overlap at 4,096 bits do not."""
    monkeypatch.setattr(comparison, "are_identical", lambda left, right: True)
    yield
    comparison._break_tie.cache_clear()


def draw_value(sort, carrier, rng):
    def draw_members(member_sort):
        return [draw_value(member_sort, carrier, rng) for _ in range(rng.choice([0, 1, 2, 3, 5]))]

    match sort.kind:
        case "bool":
            return rng.random() < 0.7
        case "real":
            return rng.choice(NUMBERS)
        case "variable":
            return rng.choice(carrier)
        case "set":
            return frozenset(draw_members(sort.arguments[0]))
        case "pair":
            return tuple(draw_value(each, carrier, rng) for each in sort.arguments)
        case "map":
            keys = draw_members(sort.arguments[0])
            return build_map_value(
                (key, draw_value(sort.arguments[1], carrier, rng)) for key in keys
            )
    table = {}

    def look_up(argument):
        if argument not in table:
            table[argument] = draw_value(sort.arguments[1], carrier, rng)
        return table[argument]

    return partial(look_up)


def run_cases(formula, case_count=CASE_COUNT):
    """The first case at which it is false or undefined, and how many met its premise."""
    rng, met_count = random.Random(0), 0
    premise = formula.arguments[0] if formula.operator == "implies" else formula
    variables = sorted(formula.variables, key=lambda each: each.data)
    for carrier in ([0], [0, 1], [0, 1, 2]):
        is_defined, holds, meets_premise = (
            compile_term(each, lambda _, carrier=carrier: carrier)
            for each in (derive_definedness(formula), formula, premise)
        )
        for _ in range(case_count):
            case = {each: draw_value(each.sort, carrier, rng) for each in variables}
            try:
                if not (is_defined(dict(case)) and holds(dict(case))):
                    return case, met_count
            except UndefinedError:
                return case, met_count
            met_count += meets_premise(dict(case))
    return None, met_count


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_is_defined_and_true(name):
    counterexample, met_count = run_cases(get_axiom_formula(name))
    assert counterexample is None
    assert met_count >= 10


@pytest.mark.slow
@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_holds_on_many_cases(name):
    assert run_cases(get_axiom_formula(name), 4000)[0] is None


@pytest.mark.parametrize(
    "text",
    [
        "a * (1 / a) == 1",
        "0 ** p == 0",
        "implies(a >= 0, a ** (p + q) == a ** p * a ** q)",
        "implies(a != 0, (a ** 2) ** (1 / 2) == a)",
        "size(function_space(S, U)) >= 1",
        "sum(insert(x, S), f) == f(x) + sum(S, f)",
        "implies(all(S, lambda x: f(x) < g(x)), sum(S, f) < sum(S, g))",
        "implies(all(S, lambda x: f(x) <= g(x)), product(S, f) <= product(S, g))",
        "implies(all(S, lambda x: h(x) in U and j(h(x)) == x), sum(S, lambda x: e(h(x))) == sum(U, "
        "e))",
        "implies(is_integer(a) and is_integer(b), size(interval(a, b)) == b - a + 1)",
        "any(S, lambda y: f(y) == maximum(S, f))",
        "implies(all(domain(s), lambda x: x in domain(t) and s[x] == t[x]), s == t)",
    ],
)
def test_the_cases_refute_a_law_that_lacks_its_guard(text):
    assert run_cases(parse_term(text))[0] is not None
