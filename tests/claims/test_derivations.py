"""Proofs of claims: what must go through, and above all what must not."""

from fractions import Fraction
from typing import Annotated

import pytest

from kmono_verify import (
    Exhaustive,
    FailsWith,
    Natural,
    Positive,
    PositiveInt,
    Probability,
    Proof,
    Requires,
    UnprovableWith,
    at_least,
    at_most,
    cases,
    chain,
    check,
    claim,
    equal,
    exp,
    given,
    induction,
    less_than,
    log,
    measurement,
    power,
    ratio,
    sqrt,
    termwise,
    total,
)
from kmono_verify.objects import CubeFunction, SignFunction, mean_square, sign_functions

fixture_claim = claim  # under its own name, the pytest plugin would run these as items


def proof_of(statement, derivation=lambda: (), *, uses=(), also=()):
    return check(claim("t/claim", uses=uses)(statement).check(Proof(derivation), *also))


def links(result):
    return result.evidence[0].tally.links


@fixture_claim("t/square")
def square_dominates(x: Fraction):
    return given(large=x >= 1).then(at_least(x * x, x))


square_dominates.check(Proof())


def test_each_link_of_a_chain_is_proved_and_lists_its_trust():
    def statement(x: Positive):
        return chain(log(1 + x)).at_most(x).less_than(exp(x))

    result = proof_of(statement)
    assert (result.verdict, [link.verdict for link in links(result)]) == ("proved", ["proved"] * 2)
    assert result.trusts


def test_a_false_link_of_the_statement_refutes_it_with_a_point():
    def statement(n: Natural):
        return chain(n).at_most(n * n).at_most(power(2, n))

    assert proof_of(statement).refutation.witness == {"n": 3}


def test_a_false_link_of_a_derivation_does_not_refute_a_true_claim():
    def statement(n: Natural):
        return at_most(n, power(2, n))

    result = proof_of(statement, lambda n: chain(n).at_most(n * n).at_most(power(2, n)))
    assert result.verdict == "undecided"
    assert "link 2" in result.reason


def test_the_conclusion_must_follow_from_the_derivation():
    def statement(x: Positive):
        return at_most(x + 1, x)

    assert proof_of(statement, lambda x: chain(x).at_most(x + 1)).verdict == "refuted"


def test_a_citation_needs_its_premises():
    def statement(x: Positive):
        return at_least(x * x, x).because(square_dominates.at(x))

    assert proof_of(statement, uses=[square_dominates]).verdict == "refuted"


def test_a_citation_must_be_listed_in_uses():
    def statement(x: Positive):
        return at_least((x + 1) * (x + 1), x + 1).because(square_dominates.at(x + 1))

    assert proof_of(statement, uses=[square_dominates]).verdict == "proved"
    assert "must list in uses" in proof_of(statement).reason


@pytest.mark.parametrize(
    "kind", [int, Positive, Annotated[Fraction, Requires("large", lambda x: x >= 1)]]
)
def test_a_citation_needs_its_types(kind):
    def lemma(x: kind):
        return at_least(x * x * x * x, x * x * x) if kind is not Positive else at_least(x, 0)

    cited = claim("t/lemma")(lemma).check(Proof())

    def statement(x: Fraction):
        return lemma(x).because(cited.at(x))

    assert not proof_of(statement, uses=[cited]).verdict.holds


@fixture_claim("t/unit-norm")
def signs_have_unit_norm(f: SignFunction):
    return equal(mean_square(f), 1)


signs_have_unit_norm.check(Exhaustive(f=sign_functions(max_d=2)))


def test_a_proof_is_no_stronger_than_what_it_cites():
    def statement(f: SignFunction):
        return at_most(mean_square(f), 2).because(signs_have_unit_norm.at(f))

    assert proof_of(statement, uses=[signs_have_unit_norm]).verdict == "tested"


def test_a_published_theorem_is_trusted_and_listed_only_while_it_holds():
    def user_of(lemma):
        cited = claim("t/lemma")(lemma).published_as("a textbook")
        cited.check(Exhaustive(f=sign_functions(max_d=2)))

        def statement(f: SignFunction):
            return at_most(mean_square(f), 2).because(cited.at(f))

        return proof_of(statement, uses=[cited])

    def true(f: SignFunction):
        return at_most(mean_square(f), 1)

    def false(f: SignFunction):
        return at_most(mean_square(f), 0)

    assert user_of(true).verdict == "proved"
    assert "t/lemma (a textbook)" in user_of(true).trusts
    assert user_of(false).verdict == "undecided"


def test_a_citation_says_nothing_of_another_object_or_a_wider_type():
    def other_object(f: SignFunction, g: CubeFunction):
        return equal(mean_square(g), 1).because(signs_have_unit_norm.at(f))

    def wider_type(g: CubeFunction):
        return equal(mean_square(g), 1).because(signs_have_unit_norm.at(g))

    for statement in (other_object, wider_type):
        (link,) = links(proof_of(statement, uses=[signs_have_unit_norm]))
        assert "not proved" in link.how


def test_an_unproved_link_falls_to_search():
    @measurement
    def get_first(f: SignFunction) -> int:
        return f.values[0]

    def statement(f: SignFunction):
        return at_most(get_first(f), 1)

    (link,) = links(proof_of(statement, also=[Exhaustive(f=sign_functions(max_d=2))]))
    assert (link.verdict, link.how[-19:]) == ("tested", "it held on 20 cases")


def test_what_a_measurement_promises_is_used_and_enforced():
    @measurement
    def share(n: int) -> Probability:
        return Fraction(n, 3)

    def statement(n: Natural):
        return at_most(share(n), 1)

    assert proof_of(statement).verdict == "proved"
    assert proof_of(statement, also=[Exhaustive(n=[4])]).verdict == "error"


@pytest.mark.parametrize(
    "relation",
    [
        lambda x: equal(ratio(x, x), 1),
        lambda x: equal(exp(log(x)), x),
        lambda x: equal(power(sqrt(x), 2), x),
        lambda x: equal(power(x, -1) * x, 1),
    ],
)
def test_a_pole_that_sympy_cancels_still_blocks_the_proof(relation):
    def anywhere(x: Fraction):
        return relation(x)

    def where_defined(x: Positive):
        return relation(x)

    assert proof_of(anywhere).verdict != "proved"
    assert proof_of(where_defined).verdict == "proved"


def test_contradictory_premises_prove_nothing():
    def statement(x: Fraction):
        return given(small=x < 0, large=x > 1).then(at_most(x * x, -1))

    assert proof_of(statement).verdict == "undecided"


def test_branching_on_an_argument_is_not_a_proof():
    def statement(x: Fraction):
        return at_most(2 if x == 10**9 + 7 else 0, 1)

    assert proof_of(statement).verdict == "undecided"


@pytest.mark.parametrize(("offset", "verdict"), [(0, "proved"), (1, "refuted")])
def test_induction_needs_its_base(offset, verdict):
    def statement(n: Natural):
        return equal(total(lambda k: k, 1, n), ratio(n * (n + 1), 2) + offset).because(induction(n))

    assert proof_of(statement).verdict == verdict


def test_induction_cannot_step_over_values_that_a_premise_excludes():
    def statement(n: Natural):
        conclusion = at_least(total(lambda k: k, 1, n), 100 * n).because(induction(n))
        return given(not_one=n != 1, not_two=n * (n - 150) >= 0).then(conclusion)

    assert proof_of(statement).verdict != "proved"


def test_termwise_compares_summands_within_the_range():
    def holds(n: PositiveInt):
        return at_most(total(lambda k: k, 1, n), total(lambda k: n, 1, n)).because(termwise())

    def fails(n: PositiveInt):
        squares = total(lambda k: k * k, 1, n)
        return at_most(squares, total(lambda k: n, 1, n)).because(termwise())

    def strict_on_an_empty_range(n: Natural):
        ones = total(lambda k: 1, 1, n)
        return less_than(total(lambda k: -k, 1, n), ones).because(termwise())

    verdicts = [proof_of(each).verdict for each in (holds, fails, strict_on_an_empty_range)]
    assert verdicts == ["proved", "refuted", "refuted"]


def test_the_prover_refutes_a_false_neighbour():
    def statement(x: Fraction, *, c=1):
        return at_least(exp(x), c + x)

    result = proof_of(statement, also=[FailsWith(c=1 + Fraction(1, 10**9))])
    assert (result.verdict, result.neighbours.refuted) == ("proved", 1)


def test_each_case_has_its_own_reasons_and_both_must_hold():
    def statement(x: Fraction, *, shift=1):
        return at_least(x * x + shift, x).because(cases(x >= 1, square_dominates.at(x)))

    def without_the_shift(x: Fraction):
        return statement(x, shift=0)

    assert proof_of(statement, uses=[square_dominates]).verdict == "proved"
    assert proof_of(without_the_shift, uses=[square_dominates]).verdict == "refuted"


@pytest.mark.parametrize(("bound", "survives"), [(Fraction(1, 2), False), (3, True)])
def test_a_derivation_must_fail_for_an_unprovable_neighbour(bound, survives):
    def statement(f: SignFunction, *, c=2):
        return at_most(mean_square(f), c).because(signs_have_unit_norm.at(f))

    result = proof_of(statement, uses=[signs_have_unit_norm], also=[UnprovableWith(c=bound)])
    assert bool(result.surprises) == survives


def test_a_reduction_is_no_stronger_than_what_it_uses():
    def statement(x: Positive):
        return at_least(x, 0)

    def verdict(*uses):
        return check(claim("t/r", uses=uses)(statement).as_reduction().check(Proof())).verdict

    open_question = claim("t/open")(statement).undecided("nobody knows")
    assert verdict(square_dominates) == "proved"
    assert verdict(square_dominates, signs_have_unit_norm) == "verified"
    assert verdict(open_question, signs_have_unit_norm) == "undecided"
