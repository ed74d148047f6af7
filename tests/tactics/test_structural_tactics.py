"""The structural tactics on terms. Every proof is serialized and replayed."""

import json

import pytest

from kmono_verify.logic.definitions import Symbol, build_definition
from kmono_verify.logic.parsing import VARIABLES, parse_term
from kmono_verify.logic.proof_files import replay_proof, serialize_proof
from kmono_verify.logic.sorts import REAL, A, build_function_sort, build_sort
from kmono_verify.logic.terms import (
    abstract_variable,
    build,
    build_call,
    build_empty,
    build_variable,
)
from kmono_verify.tactics import reasons as by
from kmono_verify.tactics.claims import prove_claim, prove_negation


def define(name, parameters, body, precondition="0 == 0", postcondition="a == a", measure=None):
    """A definition of a number, as a lambda for `parse`. `self` is its recursive call."""
    variables = tuple(VARIABLES[each] for each in parameters.split())
    own = build_variable("self", build_function_sort(*(each.sort for each in variables), REAL))
    definition = build_definition(
        name,
        variables,
        parse_term(body, {"self": own}),
        parse_term(precondition),
        parse_term(f"lambda a: {postcondition}"),
        own if measure else None,
        VARIABLES.get(measure),
    )
    return definition, bind(variables, build_call(definition, *variables))


def bind(variables, term, quantifier=None):
    for variable in reversed(variables):
        term = abstract_variable(variable, term)
        term = build(quantifier, term) if quantifier else term
    return term


NATURAL = "is_integer(n) and n >= 0"
TRIANGLE, triangle = define(
    "triangle", "n", "0 if n == 0 else n + self(n - 1)", NATURAL, "is_integer(a) and a >= 0", "n"
)
SQUARE, square = define("square", "b", "b * b", postcondition="a >= 0")
NAMES = {
    "signs": build_variable("signs", build_sort("map", A, REAL)),
    "no_numbers": build_empty(REAL),
    "triangle": triangle,
    "square": square,
    "inverse": define("inverse", "b", "1 / b")[1],
    "deficit": define("deficit", "n", "5 - n", NATURAL, "a >= 0")[1],
    "loop": define("loop", "n", "self(n) + 1", NATURAL, measure="n")[1],
    "share": bind(
        [VARIABLES["a"]],
        build_call(
            Symbol("share", (REAL, REAL), parse_term("lambda a: 0 <= a <= 1")), VARIABLES["a"]
        ),
    ),
}


def parse(text, **names):
    return parse_term(text, {**NAMES, **names})


def step(text, *reasons, **names):
    return by.Step(parse(text, **names), reasons)


def state(premises, conclusion):
    premises = [parse(each) for each in premises.split(";") if each]
    body = build("implies", build("and", *premises), build("and", parse(conclusion)))
    variables = [each for each in VARIABLES.values() if each in body.variables]
    return variables, premises, bind(variables, body, "forall")


def cite(premises, conclusion, **arguments):
    variables, parsed, formula = state(premises, conclusion)
    values = [parse(arguments[each.data]) if each.data in arguments else None for each in variables]
    return by.Citation("lemma", formula, values, [f"premise {i}" for i in range(len(parsed))])


def replay(attempt, formula):
    if attempt.theorem is not None:
        data = json.loads(json.dumps(serialize_proof(attempt.theorem, formula)))
        replay_proof(data, formula, dict(attempt.theorem.citations).__getitem__)
    return attempt


def attempt_proof(premises, conclusion, *reasons, steps=()):
    variables, parsed, formula = state(premises, conclusion)
    return replay(prove_claim(variables, parsed, steps, [step(conclusion, *reasons)]), formula)


def assert_proved(*arguments, **options):
    attempt = attempt_proof(*arguments, **options)
    assert attempt.theorem, [(link.error.goal, link.error) for link in attempt.links if link.error]
    return attempt.theorem


def get_error(*arguments, **options):
    attempt = attempt_proof(*arguments, **options)
    assert attempt.theorem is None
    return next(link.error for link in attempt.links if link.error)


NON_NEGATIVE = "all(S, lambda x: f(x) >= 0)"
MARKOV = "sum(S, lambda x: 1 if f(x) >= a else 0) / size(S) <= sum(S, f) / size(S) / a"
GAUSS = "sum(interval(1, n), lambda k: k) == n * (n + 1) / 2"
SIGNS = "function_space(S, insert(-1, insert(1, no_numbers)))"


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        ("a >= 1", "a * a >= a"),
        ("size(S) > 0", "maximum(S, f) >= sum(S, f) / size(S)"),
        ("size(S) > 0", "minimum(S, f) <= maximum(S, f)"),
        ("size(S) > 0;all(S, lambda x: f(x) <= c)", "maximum(S, f) <= c"),
        (f"size(S) > 0;a > 0;{NON_NEGATIVE}", MARKOV),
        (NATURAL, GAUSS),
        (NATURAL, "triangle(n) == n * (n + 1) / 2"),
        (NATURAL, "triangle(n) + square(a) >= 0"),
        ("", "triangle(4) == 10"),
        ("", "square(a + 1) == square(a) + 2 * a + 1"),
        ("a > 0", "inverse(a) > 0"),
        ("", "sum(interval(1, 4), lambda k: k * a) == 10 * a"),
        ("", "size(filter(S, P)) <= size(S)"),
        ("", "is_integer(sum(S, lambda x: 1 if P(x) else 0))"),
        (f"{NON_NEGATIVE};a >= sum(S, f)", "a + 1 > 0"),
        ("all(S, lambda x: f(x) > 0);y in S", "sum(S, f) / product(S, f) > 0"),
        ("", "sum(S, lambda x: a * f(x) - g(x) / 2) == a * sum(S, f) - sum(S, g) / 2"),
        ("", "sum(filter(S, P), f) + sum(filter(S, lambda x: not P(x)), f) == sum(S, f)"),
        ("", "sum(S, f) ** 2 == sum(S, lambda x: sum(S, lambda y: f(x) * f(y)))"),
        (
            "",
            "sum(S, lambda x: f(x) * sum(U, lambda u: e(u) * F(x, u)))"
            " == sum(U, lambda u: e(u) * sum(S, lambda x: F(x, u) * f(x)))",
        ),
        (
            "",
            "sum(S, lambda x: sum(S, lambda y: f(x) * w(f(x) + 2 * g(y))))"
            " == sum(S, lambda y: sum(S, lambda x: f(x) * w(f(x) + 2 * g(y))))",
        ),
        (
            "",
            "sum(cartesian_product(S, U), lambda z: f(first(z)) * e(second(z)))"
            " == sum(S, f) * sum(U, e)",
        ),
        (
            "",
            "sum(S, lambda x: sum(S, lambda y: f(x) * g(y) * (1 if x == y else 0)))"
            " == sum(S, lambda x: f(x) * g(x))",
        ),
        ("", "product(S, lambda x: f(x) * g(x)) == product(S, g) * product(S, f)"),
        ("", "sum(S, lambda x: tabulate(S, f)[x]) == sum(S, f)"),
        ("x in S", f"all({SIGNS}, lambda signs: signs[x] * signs[x] == 1)"),
        ("T in power_set(S);x in T", "x in S"),
        ("T in power_set(S)", "size(T) <= size(S)"),
        ("x in S;P(x)", "size(filter(S, P)) > 0"),
        ("", "filter(S, lambda x: x in T) == filter(T, lambda x: x in S)"),
        ("", "tabulate(domain(s), lambda x: s[x]) == s"),
        ("", "tabulate(S, h) in function_space(S, image(S, h))"),
        ("any(S, lambda x: all(U, lambda u: F(x, u) > 0));v in U", "any(S, lambda x: F(x, v) > 0)"),
        ("forall(lambda a: implies(a > 0, w(a) > a));b > 0", "w(w(b)) > b"),
        ("", "(not any(S, P)) == all(S, lambda x: not P(x))"),
    ],
)
def test_automatic_tactic_proves(premises, conclusion):
    assert_proved(premises, conclusion)


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        ("", "maximum(S, f) >= maximum(S, f)"),
        ("size(S) > 0", "maximum(S, f) > sum(S, f) / size(S)"),
        ("size(S) > 0;a > 0", MARKOV),
        (NATURAL, GAUSS + " + 1"),
        ("n >= 0", GAUSS),
        ("", "inverse(a) == inverse(a)"),
        (NATURAL, "deficit(n) >= 0"),
        (NATURAL, "loop(n) == loop(n)"),
        ("all(S, lambda x: f(x) > 0)", "sum(S, f) > 0"),
        ("", "sum(S, lambda x: f(x) * g(x)) == sum(S, f) * sum(S, g)"),
        (
            "all(U, lambda u: any(S, lambda x: F(x, u) > 0))",
            "any(S, lambda x: all(U, lambda u: F(x, u) > 0))",
        ),
    ],
)
def test_automatic_tactic_rejects(premises, conclusion):
    assert attempt_proof(premises, conclusion).theorem is None


def test_failed_obligation_is_a_definedness_link():
    (link,) = (each for each in attempt_proof("", "a / a == a / a").links if each.error)
    assert link.is_definedness
    assert link.error.goal is parse("a != 0")


def test_definedness_may_use_the_reasons_of_a_link():
    assert_proved("", "log(w(a)) == log(w(a))", cite("", "w(a) > 0", a="a", w="w"))


def test_range_of_a_symbol_is_assumed_only_if_needed():
    assert assert_proved("", "share(a) <= 2").symbols
    assert not assert_proved("share(a) <= 1", "share(a) <= 2").symbols


def test_citation_names_the_premise_that_fails():
    lemma = ("b > 0;a >= 1", "w(a) >= b")
    assert_proved("c > 0", "w(c + 1) >= c", cite(*lemma, a="c + 1", b="c", w="w"))
    error = get_error("c > 0", "w(c) >= c", cite(*lemma, a="c", b="c", w="w"))
    assert error.goal is parse("c >= 1")
    assert "premise 1" in error.reason


def test_partial_citation_is_instantiated_by_matching_at_any_sort():
    lemma = cite("", "sum(S, f) <= 7")
    assert_proved("", "sum(U, lambda u: 2 * e(u)) + sum(interval(a, b), w) <= 14", lemma)


def test_failed_step_is_assumed_by_later_links():
    attempt = attempt_proof("", "w(a) > 0", steps=[step("w(a) > 1")])
    assert attempt.theorem is None
    assert [link.error is None for link in attempt.links] == [False, True]


def test_induction_cannot_skip_values_that_a_premise_excludes():
    induction = by.Induction(parse("n"), parse("0"))
    assert_proved(NATURAL, GAUSS, induction)
    premises = f"{NATURAL};n != 1;n * (n - 150) >= 0"
    error = get_error(premises, "sum(interval(1, n), lambda k: k) >= 100 * n", induction)
    assert "induction step" in error.reason


def test_induction_over_a_set():
    conclusion = "abs(sum(S, f)) <= sum(S, lambda x: abs(f(x)))"
    assert_proved("", conclusion, by.SetInduction(parse("S"), lambda x, subset: ()))


@pytest.mark.parametrize(
    ("premises", "conclusion", "is_true"),
    [
        ("", "sum(S, lambda x: 2 * f(x)) <= size(S) * 0 + sum(S, lambda x: f(x) ** 2 + 1)", True),
        ("size(S) > 0", "sum(S, f) < sum(S, lambda x: f(x) + 1)", True),
        ("", "sum(S, f) < sum(S, lambda x: f(x) + 1)", False),
        (NON_NEGATIVE, "sum(filter(S, P), f) <= sum(S, f)", True),
        ("", "sum(filter(S, P), f) <= sum(S, f)", False),
        (NON_NEGATIVE, "product(S, f) <= product(S, lambda x: f(x) + 1)", True),
        ("", "product(S, f) <= product(S, lambda x: f(x) + 1)", False),
        (
            f"{NON_NEGATIVE};sum(S, f) > 0",
            "sum(S, lambda x: f(x) * (1 if P(x) else 0)) / require(a == a, sum(S, f)) <= 1",
            True,
        ),
    ],
)
def test_termwise(premises, conclusion, is_true):
    assert bool(attempt_proof(premises, conclusion, by.Termwise(lambda x: ())).theorem) == is_true


def test_fix_obtain_and_witness():
    premise = "forall(lambda a: exists(lambda b: w(b) > a))"

    def get_reasons(bound):
        fact = by.Specialization(step(premise), [lambda _: parse("c + 1", c=bound)])
        return [by.Obtain(fact, ["p"], lambda p: [by.Witness(lambda _: parse("p / 2", p=p))])]

    conclusion = "forall(lambda a: exists(lambda b: w(2 * b) > a + 1))"
    assert_proved(premise, conclusion, by.Fix(["c"], get_reasons))


def test_cases_need_both_branches():
    split = by.Cases(parse("a >= 1"), [cite("a >= 1", "w(a) > 0", a="a", w="w")], [])
    assert_proved("", "w(a) > 0 or a < 1", split)
    assert get_error("", "w(a) > 0", split).goal is parse("w(a) > 0")


def test_rewrite_under_a_binder_proves_conditions_from_membership():
    rewrite = by.Rewrite(cite("a >= 1", "w(a) == a", w="w"))
    assert_proved("", "sum(interval(1, n), w) == sum(interval(1, n), lambda k: k)", rewrite)
    error = get_error("", "sum(interval(0, n), w) == sum(interval(0, n), lambda k: k)", rewrite)
    assert "condition of the equation" in error.reason


def test_reindex_needs_a_bijection():
    def reflect(k, _):
        return parse("n - k", k=k)

    reindex = by.Reindex(reflect, reflect, lambda k: ())
    conclusion = "sum(interval({0}, n), lambda k: w(n - k)) == sum(interval({0}, n), w)"
    assert_proved(NATURAL, conclusion.format(0), reindex)
    assert "bijection" in get_error(NATURAL, conclusion.format(1), reindex).reason


def test_other_methods():
    assert_proved("", "square(a) == a * a", by.Unfold([SQUARE]))
    assert_proved("a * a < 1", "a < 1", by.Contradiction(), step("a * a >= 1"))
    assert_proved("", "union(S, T) == union(T, S)", by.Extensionality(lambda x: ()))
    axiom = by.AxiomInstance("exp_sum", {})
    assert_proved("", "exp(sum(U, e)) == product(U, lambda u: exp(e(u)))", axiom)
    mean_value = by.MeanValue(parse("lambda c: log(c)"), parse("1"), parse("a"))
    assert_proved("a > 1", "exists(lambda c: c > 1 and log(a) - log(1) == (a - 1) / c)", mean_value)


@pytest.mark.parametrize(("conclusion", "is_false"), [("a * a > a", True), ("a * a >= a", False)])
def test_negation(conclusion, is_false):
    formula = state("a >= 1", conclusion)[2]
    attempt = prove_negation(formula, [by.Witness(lambda _: parse("1"))])
    assert bool(replay(attempt, build("not", formula)).theorem) == is_false
