"""Each rule refuses what would make it unsound."""

import copy
import dataclasses
from fractions import Fraction
from pathlib import Path

import pytest
from flint import ctx

from kmono_verify import logic
from kmono_verify.logic import rules
from kmono_verify.logic.calculus import differentiate
from kmono_verify.logic.definitions import build_definition
from kmono_verify.logic.encoding import LOGICS
from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.numbers import enclose
from kmono_verify.logic.parsing import parse_term as parse
from kmono_verify.logic.sorts import BOOL, REAL, A
from kmono_verify.logic.terms import (
    FALSE,
    TRUE,
    abstract_variable,
    build,
    build_bound,
    build_call,
    build_lambda,
    build_number,
    build_variable,
    substitute,
)


def define(parameters, body, *recursion):
    any_result = build_lambda(body.sort, TRUE)
    return build_definition("d", parameters, body, TRUE, any_result, *(recursion or (None, None)))


def test_the_core_stays_within_its_size():
    files = Path(logic.__file__).parent.glob("*.py")
    assert sum(len(file.read_text("utf-8").splitlines()) for file in files) <= 2500


def test_only_a_rule_constructs_a_theorem():
    theorem = rules.assume(FALSE)
    with pytest.raises(LogicError):
        rules.Theorem(frozenset(), FALSE, frozenset(), frozenset(), "assume", (), object())
    with pytest.raises(dataclasses.FrozenInstanceError):
        theorem.hypotheses = frozenset()
    with pytest.raises((TypeError, ValueError)):
        copy.replace(theorem, hypotheses=frozenset())


def test_terms_are_equal_up_to_bound_names_and_substitution_does_not_capture():
    assert parse("sum(S, lambda x: f(x))") is parse("sum(S, lambda y: f(y))")
    replaced = substitute(parse("exists(lambda b: b > a)"), {parse("a"): parse("b")})
    assert replaced is parse("exists(lambda c: c > b)")


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: build_number(True),
        lambda: build_number(0.5),
        lambda: build("add", TRUE, parse("a")),
        lambda: build_lambda(BOOL, build("add", build_bound(0, REAL), parse("a"))),
        lambda: rules.assume(build_bound(0, BOOL)),
        lambda: rules.generalize(parse("a"), rules.assume(parse("a > 0"))),
        lambda: rules.specialize(rules.assume(parse("exists(N)")), parse("0")),
        lambda: rules.modus_ponens(rules.assume(parse("implies(a > 0, b > 0)")), rules.conjoin()),
        lambda: rules.select_conjunct(rules.assume(parse("a > 0 or b > 0")), parse("a > 0")),
        lambda: rules.instantiate(rules.assume(parse("a > 0")), (parse("0"),), (parse("1"),)),
        lambda: rules.cite("open", parse("a > 0")),
        lambda: rules.evaluate(parse("1 / 0 == 1 / 0")),
        lambda: rules.evaluate(parse("log(0 - 1) ** 0 == 1")),
        lambda: rules.evaluate(parse("exp(1) != exp(1 / 2) ** 2")),
        lambda: rules.evaluate(parse("exp(0 - 10 ** 30) <= 0")),
        lambda: rules.enclose_on_box(parse("1 / a ** 2 > 0"), ((*map(parse, ["0", "a", "1"]),),)),
        lambda: rules.enclose_on_box(parse("a < 1"), ((*map(parse, ["0", "a", "1"]),),)),
        lambda: rules.apply_mean_value_theorem(parse("lambda c: abs(c)"), parse("a"), parse("b")),
        lambda: define((parse("a"),), parse("a + b")),
        lambda: define((parse("a"),), parse("forall(lambda x: forall(lambda y: x == y))")),
        lambda: define((parse("a"), parse("a")), parse("a")),
    ],
)
def test_a_misused_rule_is_refused(misuse):
    with pytest.raises(LogicError):
        misuse()


@pytest.mark.parametrize("method", LOGICS)
@pytest.mark.parametrize(
    "text",
    [
        "a / a == 1",
        "1 / 0 == 0",
        "is_integer(1 / 2)",
        "0 ** a == 0",
        "sum(S, lambda x: f(x) + a) == sum(S, lambda x: f(x) + b)",
        "sum(S, lambda x: sum(S, lambda y: f(x) * g(y) * f(y)))"
        " == sum(S, lambda x: sum(S, lambda y: f(y) * g(y) * f(x) * f(x)))",
        "all(S, lambda x: any(S, lambda y: h(x) == i(y))) == all(S, lambda x: any(S, lambda y: "
        "h(y) == i(x)))",
    ],
)
def test_the_solver_does_not_derive_what_is_not_valid(text, method):
    with pytest.raises(LogicError):
        rules.solve(parse(text), (), method)


def test_a_step_keeps_the_premise_that_made_an_atom_an_integer():
    premises = tuple(rules.assume(parse(each)) for each in ("is_integer(a)", "a > 0", "b > 0"))
    theorem = rules.solve(parse("a >= 1"), premises, "integer")
    assert theorem.hypotheses == {parse("is_integer(a)"), parse("a > 0")}


def test_instantiating_a_sort_changes_the_hypotheses_too():
    single = rules.assume(parse("forall(lambda x: forall(lambda y: x == y))"))
    theorem = rules.instantiate(single, (build_variable("x", A),), (parse("a"),))
    assert theorem.hypotheses == {parse("forall(lambda a: forall(lambda b: a == b))")}


def test_a_recursion_that_does_not_terminate_gives_no_contradiction():
    looping = define((parse("n"),), parse("w(n) + 1"), parse("w"), parse("n"))
    equation = rules.unfold(build_call(looping, parse("0")))
    for method in LOGICS:
        with pytest.raises(LogicError):
            rules.solve(FALSE, (equation,), method)


@pytest.mark.parametrize(
    "text",
    [
        "a ** 3 - 2 * a",
        "a / (1 + a * a)",
        "exp(-a) * log(a)",
        "a ** a",
        "(1 + a) ** (1 / 3)",
        "2 ** (1 / a)",
    ],
)
def test_a_derivative_matches_the_difference_quotient(text):
    variable, point, step = parse("a"), Fraction(7, 5), Fraction(1, 10**30)
    function = abstract_variable(variable, parse(text))
    derivative = substitute(
        differentiate(parse(text), variable)[0], {variable: build_number(point)}
    )
    with ctx.workprec(300):
        low, high = (
            enclose(build("apply", function, build_number(x))) for x in (point, point + step)
        )
        assert abs((high - low) / enclose(step) - enclose(derivative)) < 1e-25


def test_a_solver_step_replays_from_the_premises_that_it_records():
    # The first premise is not in the core, but it sets the order of the factors a, b and c.
    premises = tuple(rules.assume(parse(each)) for each in ("a + b > 0", "a + 0 * c == b"))
    theorem = rules.solve(parse("a * c == b * c"), premises, "linear")
    assert rules.solve(*theorem.inputs).conclusion is theorem.conclusion
