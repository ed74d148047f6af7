"""Random statements mean the same to Python, to the evaluator and to the solver."""

import operator
import random
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

import kmono_verify as kv
from kmono_verify.claims.formulas import trace_statement
from kmono_verify.evaluation.compiler import compile_term
from kmono_verify.language.annotations import parse_annotation
from kmono_verify.language.integers import ExactInt
from kmono_verify.language.statements import as_implication, is_true
from kmono_verify.logic import rules
from kmono_verify.logic.definedness import derive_definedness
from kmono_verify.logic.encoding import LOGICS
from kmono_verify.logic.errors import LogicError, UndecidableError, UndefinedError
from kmono_verify.logic.terms import build, build_number, substitute
from kmono_verify.tactics.claims import prove_claim
from kmono_verify.tactics.reasons import Step

TYPES = {"n": parse_annotation(int), "x": parse_annotation(Fraction)}
POINTS = list(product([0, 1, -1, 2, 3], map(Fraction, ["0", "1", "-1", "1/2", "-3/2", "4"])))
CONSTANTS = [0, 1, 1, 2, 3, -1, Fraction(1, 2), Fraction(-2, 3)]
EXTREME_CONSTANTS = [10**40, Fraction(1, 10**40), 1 + Fraction(1, 2**200)]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


@kv.definition
def never_terminate(k: int) -> int:
    return never_terminate(k + 1) + 1


@kv.definition
def fall_through_zero(k: int) -> int:
    return fall_through_zero(k - 1) + 1


@kv.definition
def halve_until_zero(k: kv.Natural) -> kv.Natural:
    return kv.if_then_else(k == 0, 0, 1 + halve_until_zero(k // 2))


@kv.definition
def subtract_from_two(k: kv.Natural) -> kv.Natural:
    return 2 - k


class ProgramGenerator:
    """Builds functions from a list of variables to a number, a set or a truth value."""

    def __init__(self, seed, *, is_polynomial=False):
        self.rng, self.is_polynomial = random.Random(seed), is_polynomial

    def build_number(self, depth, variable_count):
        rng = self.rng
        if depth == 0:
            if rng.random() < 0.7:
                return operator.itemgetter(rng.randrange(variable_count))
            constant = rng.choice(EXTREME_CONSTANTS if rng.random() < 0.1 else CONSTANTS)
            return lambda values: kv.ratio(constant, 1)
        left, right = (self.build_number(rng.randrange(depth), variable_count) for _ in range(2))
        binary = [operator.add, operator.sub, operator.mul, kv.minimum, kv.maximum]
        unary = [abs, operator.neg, lambda value: value**2, lambda value: value / 3]
        if not self.is_polynomial:
            binary += [
                kv.ratio,
                kv.ratio,
                lambda a, b: kv.power(a, kv.minimum(kv.maximum(b, -3), 3)),
            ]
            unary += [kv.floor, kv.ceil, kv.sqrt, kv.log, lambda a: kv.exp(kv.minimum(a, 5))]
            unary += [lambda a: kv.factorial(kv.minimum(a, 5)), lambda a: kv.binomial(4, a)]
            recursive = [never_terminate, fall_through_zero, halve_until_zero, subtract_from_two]
            definition = rng.choice(recursive)
            unary += [lambda a: definition(kv.minimum(a, 6))]
        match rng.choice(
            ["binary", "binary", "unary", "if"] + ["binder"] * (not self.is_polynomial)
        ):
            case "binary":
                operation = rng.choice(binary)
                return lambda values: operation(left(values), right(values))
            case "unary":
                operation = rng.choice(unary)
                return lambda values: operation(left(values))
            case "if":
                test = self.build_formula(depth - 1, variable_count)
                return lambda values: kv.if_then_else(
                    test(values), lambda: left(values), lambda: right(values)
                )
        members = self.build_set(depth - 1, variable_count)
        body = self.build_number(depth - 1, variable_count + 1)
        fold = rng.choice([kv.sum_over, kv.product_over, kv.max_over, kv.min_over, kv.mean_over])
        return lambda values: fold(members(values), lambda k: body([*values, k]))

    def build_set(self, depth, variable_count):
        end = self.build_number(0, variable_count)
        kind = self.rng.choice(
            ["interval", "interval", "listed", "filter", "image"][: 3 + 2 * bool(depth)]
        )
        if kind == "interval":
            return lambda values: kv.IntegerInterval(1, kv.minimum(end(values), 3))
        if kind == "listed":
            return lambda values: kv.set_of(end(values), 1)
        base = self.build_set(depth - 1, variable_count)
        if kind == "image":
            return lambda values: kv.image_of(base(values), lambda k: k * end(values))
        test = self.build_formula(depth - 1, variable_count + 1)
        return lambda values: kv.filter_set(base(values), lambda k: test([*values, k]))

    def build_formula(self, depth, variable_count):
        rng = self.rng
        kind = rng.choice(
            ["compare"] * 3 + ["connect"] * 2 + ["quantify"] * (not self.is_polynomial)
        )
        if depth == 0 or kind == "compare":
            left, right = (
                self.build_number(rng.randint(0, depth), variable_count) for _ in range(2)
            )
            comparison = rng.choice(COMPARISONS)
            return lambda values: comparison(left(values), right(values))
        if kind == "quantify":
            members = self.build_set(depth - 1, variable_count)
            body = self.build_formula(depth - 1, variable_count + 1)
            quantify = rng.choice([kv.for_all, kv.exists])
            return lambda values: quantify(members(values), lambda k: body([*values, k]))
        left, right = (self.build_formula(depth - 1, variable_count) for _ in range(2))
        connect = rng.choice([kv.all_of, kv.any_of, kv.implies, kv.iff])
        return lambda values: connect(lambda: left(values), lambda: right(values))


def build_statement(seed, depth=3, **options):
    program = ProgramGenerator(seed, **options).build_formula(depth, 2)
    formula = trace_statement(TYPES, lambda n, x: as_implication(program([n, x])))
    return program, formula, formula.conclusions[0].term


def decide(function, *arguments):
    try:
        return function(*arguments)
    except UndefinedError:
        return "undefined"
    except UndecidableError:
        return "unknown"


def evaluate_at(term, formula, point):
    return decide(compile_term(term), dict(zip(formula.variables.values(), point, strict=True)))


def require_same_meaning(seed):
    program, formula, term = build_statement(seed)
    for n, x in random.Random(seed).sample(POINTS, 6):
        value = evaluate_at(term, formula, (n, x))
        python_value = decide(lambda n=n, x=x: is_true(program([ExactInt(n), x])))
        assert "unknown" in (value, python_value) or value == python_value, (seed, n, x)
        if value == "undefined":
            assert evaluate_at(derive_definedness(term), formula, (n, x)) is not True, (seed, n, x)


def require_sound_solver_steps(seed):
    """Returns whether a method confirmed the value that the formula has at the point."""
    _, formula, term = build_statement(seed, is_polynomial=seed % 2 == 0)
    point = random.Random(seed).choice(POINTS)
    if (truth := evaluate_at(term, formula, point)) not in (True, False):
        return False
    values = dict(zip(formula.variables.values(), map(build_number, point), strict=True))
    facts = [build("==", *pair) for pair in values.items()]
    premises = tuple(map(rules.assume, [*facts, build("is_integer", formula.variables["n"])]))
    true_form = term if truth else build("not", term)
    is_confirmed = False
    for method, goal in product(LOGICS, [true_form, substitute(true_form, values)]):
        with pytest.raises(LogicError):
            rules.solve(build("not", goal), premises, method)
        with suppress(LogicError):
            is_confirmed = is_confirmed or bool(rules.solve(goal, premises, method))
    return is_confirmed


def try_to_prove(seed):
    """Returns whether it was proved, and whether a point shows it false or undefined."""
    _, formula, term = build_statement(seed, depth=2)
    values = {evaluate_at(term, formula, point) for point in POINTS}
    premises = [each for _, each in formula.named_premises]
    attempt = prove_claim(list(formula.variables.values()), premises, [], [Step(term)])
    return attempt.theorem is not None, bool(values & {False, "undefined"})


def test_python_and_the_evaluator_agree():
    for seed in range(300):
        require_same_meaning(seed)


def test_the_solver_confirms_the_value_of_a_formula_and_never_its_opposite():
    is_confirmed = [require_sound_solver_steps(seed) for seed in range(40)]
    assert all(is_confirmed[::2])  # the polynomial ones


def test_a_formula_that_a_point_refutes_is_never_proved():
    results = [try_to_prove(seed) for seed in range(60)]
    assert (True, True) not in results
    assert results.count((True, False)) >= 5
    assert results.count((False, True)) >= 20


@pytest.mark.slow
@pytest.mark.parametrize("start", range(1000, 2000, 200))
def test_many_more_formulas(start):
    for seed in range(start, start + 200):
        require_same_meaning(seed)
        require_sound_solver_steps(seed)
        assert try_to_prove(seed) != (True, True), seed
