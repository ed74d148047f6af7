"""Small claims on which a checker is tempted to give a wrong verdict."""

import math
from fractions import Fraction

import pytest

import kmono_verify as kv
from kmono_verify import Natural, PositiveInt, at_most, equal, given, holds, less_than, ratio
from kmono_verify.objects import (
    Function,
    MonotoneFunction,
    SignFunction,
    changes,
    distance,
    is_k_monotone,
    sign_functions,
)
from kmono_verify.reporting.model import Certificate
from kmono_verify.running.certificates import Rejected, recheck


def check_statement(statement, *attachments, **annotations):
    statement.__annotations__ = annotations or {"n": PositiveInt}
    return kv.check(kv.claim("test/claim")(statement).check(*attachments))


def get_witness(result):
    assert result.verdict == "refuted", result.reason
    return result.refutation.witness


# The symbolic and the concrete reading differ.


def test_an_empty_sum_is_zero():
    result = check_statement(
        lambda n: equal(kv.total(lambda k: ratio(1, n), 1, n), 1), kv.Proof(), n=Natural
    )
    assert get_witness(result) == {"n": 0}


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        (
            lambda n: given(small=n <= 5).then(n * n < 0) and given(large=n > 5).then(n * n > 25),
            "implies",
        ),
        (lambda n: all(given(big=k > 1).then(k < 0) for k in range(1, n + 1)), "implies"),
        (lambda n: [given(big=n > 1).then(n < 0)], "implies"),
        (lambda n: holds((n < 0, n < -1), "both"), "all_of"),
        (lambda n: holds({n < 0}, "a set"), "all_of"),
        (lambda n: n <= n + 0.5, "Fraction"),
        (lambda n: math.sqrt(n) ** 2 == n, "float"),
    ],
)
def test_a_statement_that_python_would_misread_is_refused(statement, advice):
    result = check_statement(statement)
    assert result.verdict == "error"
    assert advice in result.reason


def test_relations_compare_by_their_truth():
    assert 100 < get_witness(check_statement(lambda n: (n > 100) != (n < 200)))["n"] < 200
    result = check_statement(lambda f: is_k_monotone(f) == (changes(f) == 0), f=SignFunction)
    assert result.verdict == "verified"


def test_a_branch_on_a_bool_argument_is_not_guessed():
    result = check_statement(
        lambda n, strict: less_than(1, n) if strict == True else at_most(1, n),  # noqa: E712
        kv.Proof(),
        n=PositiveInt,
        strict=bool,
    )
    assert get_witness(result) == {"n": 1, "strict": True}


def catch_refusal(n):
    try:
        return n < 100 or None or False
    except TypeError:
        return True


def match_class(n):
    match ratio(n, 100):
        case int():
            return False
    return True


@pytest.mark.parametrize(
    "statement",
    [
        lambda n: at_most(len(str(n)), 2),
        lambda n: at_most(len(f"{n}"), 2),
        lambda n: at_most(len(repr([n])), 4),
        lambda n: holds(not isinstance(ratio(n, 100), int), "not whole"),
        lambda n: holds(type(ratio(n, 100)) is not type(ratio(1, 1)), "not whole"),
        lambda n: holds(list(map(type, [ratio(n, 100)])) != [type(ratio(1, 1))], "not whole"),
        lambda n: holds((n >= 100) is not True, "small"),
        lambda n: holds(getattr(ratio(n, 100), "denominator", 2) > 1, "not whole"),
        lambda n: holds(n not in {100}, "not 100"),
        catch_refusal,
        match_class,
    ],
)
def test_code_that_inspects_a_symbol_has_no_formula(statement):
    result = check_statement(statement)
    assert result.formula is None
    assert get_witness(result) == {"n": 100}


def test_measurements_from_one_factory_are_distinct():
    def build_measurement(index):
        @kv.measurement
        def get_value(f: Function) -> int:
            return f.values[index]

        return get_value

    first, second = build_measurement(0), build_measurement(1)
    result = check_statement(lambda f: equal(first(f), second(f)), kv.Proof(), f=SignFunction)
    assert result.verdict == "refuted"


def test_a_mutable_argument_of_a_measurement_is_not_one_constant():
    @kv.measurement
    def add_length(n: int, items: list) -> int:
        return n + len(items)

    def statement(n):
        items = []
        before = add_length(n, items)
        items.append(0)
        return equal(before, add_length(n, items))

    assert check_statement(statement, kv.Proof()).verdict == "refuted"


@pytest.mark.parametrize("cases", [[], [kv.Exhaustive(n=[1500, 2500])]])
def test_a_declared_range_is_checked_at_every_evaluation(cases):
    @kv.measurement
    def count_thousands(n: int) -> int:
        return Fraction(n, 1000)

    result = check_statement(
        lambda n: given(positive=count_thousands(n) > 0).then(count_thousands(n) >= 1),
        kv.Proof(),
        *cases,
    )
    assert result.verdict == "error"
    assert "not a whole number" in result.reason


def test_a_proof_lists_the_range_that_it_assumes():
    @kv.measurement
    def count_digits(n: int) -> PositiveInt:
        return len(str(n))

    result = check_statement(lambda n: count_digits(n) + n >= 2, kv.Proof())
    assert (result.verdict, result.assumed_theorems) == ("proved", ["range of count_digits"])


def test_balls_do_not_run_a_measurement_on_an_interval():
    @kv.measurement
    def jump(x: Fraction) -> Fraction:
        return x + 5 if isinstance(x, Fraction) and x.denominator == 3 else x

    result = check_statement(
        lambda x: at_most(jump(x), 2), kv.Balls(x=kv.Interval(0, 1)), x=Fraction
    )
    assert result.verdict == "error"
    assert "@definition" in result.reason


def test_a_statement_that_differs_from_its_formula_is_an_error():
    offsets = iter(range(1000))
    result = check_statement(lambda n: at_most(n, n + next(offsets)), kv.Proof())
    assert result.verdict == "error"
    assert "differ" in result.reason


# Floats or a computer algebra system would decide.

HUGE = 10**30
NEARLY_ONE = HUGE * kv.log(1 + Fraction(1, HUGE))


@pytest.mark.parametrize(
    ("statement", "annotations"),
    [
        (
            lambda n, k: given(within=k <= n).then(at_most(abs(kv.binomial(n - k, 3)), 0)),
            {"n": Natural, "k": Natural},
        ),
        (lambda n: equal(kv.ceil(n + kv.exp(kv.exp(-1000))), n + 1), {}),
        (
            lambda n: at_most(kv.maximum(NEARLY_ONE, Fraction(1, 2)), Fraction(1, 2) + n),
            {"n": Natural},
        ),
        (lambda n: at_most(abs(NEARLY_ONE - Fraction(1, 2)), n), {"n": Natural}),
    ],
)
def test_false_claims_about_constants_are_refuted(statement, annotations):
    assert check_statement(statement, kv.Proof(), **annotations).verdict == "refuted"


def test_division_of_arguments_is_exact():
    assert check_statement(lambda n: n * (1 / n) == 1).verdict == "proved"
    opaque = check_statement(lambda n: n * (1 / n) == 1 and len(str(n)) > 0)
    assert opaque.verdict == "error"
    assert "ratio(a, b)" in opaque.reason


def test_whole_results_stay_exact():
    assert ratio(4, 2) / 3 == Fraction(2, 3)
    assert list(range(ratio(4, 2))) == [0, 1]
    assert kv.floor(kv.sqrt(5)) ** -1 == Fraction(1, 2)
    result = check_statement(
        lambda f: equal(distance(f) / f.d, 0), kv.Exhaustive(), f=MonotoneFunction
    )
    assert result.verdict == "verified"


def test_close_constants_are_told_apart():
    assert 2**300 * kv.log(1 + Fraction(1, 2**300)) < 1
    assert kv.maximum(kv.log2(2**400 + 1), 400) > 400
    assert kv.floor(1 + kv.log2(2**400 - 1)) == 400
    assert float(kv.sqrt(2)) == math.sqrt(2)
    result = check_statement(lambda n: equal(kv.floor(n + kv.log2(2**400 - 1)), n + 399))
    assert result.verdict.holds


# Evidence is outvoted, or belongs to another claim.


def test_a_false_link_breaks_the_proof():
    @kv.measurement
    def count_bits(n: int) -> Natural:
        return n.bit_length()

    result = check_statement(
        lambda n: kv.chain(count_bits(n)).at_most(2 * n).at_most(n + 1000),
        kv.Proof(),
        kv.Search(cases=4, n=[1, 2, 3, 4]),
    )
    assert result.surprises
    assert not result.verdict.holds


def test_a_false_step_breaks_the_proof_of_a_true_claim():
    result = check_statement(
        lambda n: at_most(n, 3 * n),
        kv.Proof(lambda n: at_most(2 * n, n + 1000)),
        kv.Search(cases=4, n=[1, 2, 3, 4]),
    )
    assert result.verdict == "undecided"
    assert "it is false at n = " in result.surprises[0]


def test_a_proof_and_a_refutation_together_are_an_error():
    @kv.claim("test/cited")
    def cited(n: PositiveInt):
        return n <= 10**9

    @kv.claim("test/claim", uses=[cited])
    def contradicted(n: PositiveInt):
        return n > 5

    cited.published_as("nobody").check(kv.Exhaustive(n=[1]))
    contradicted.check(kv.Proof(lambda: cited.at(10**9 + 1)), kv.Exhaustive(n=[1]))
    cited.evidence[0].is_attempt = True  # so that no prover is tried on it
    result = kv.check(contradicted)
    assert result.verdict == "error"
    assert "contradicts itself" in result.reason


def test_words_refute_nothing():
    assert not hasattr(kv, "Argument")
    result = check_statement(lambda n: n <= n + 1, kv.Disproof(lambda: at_most(1, 2)))
    assert result.verdict == "undecided"


@pytest.mark.parametrize("bound", [10, 10**6])
def test_a_cited_theorem_is_searched_over_its_whole_type(bound):
    @kv.claim("test/cited")
    def cited(n: PositiveInt):
        return at_most(n, bound)

    @kv.claim("test/claim", uses=[cited])
    def consequence(n: PositiveInt):
        return at_most(n, bound + 1).because(cited.at(n))

    cited.published_as("nobody").check(kv.Exhaustive(n=[1, 2]))
    assert kv.check(cited).verdict == "refuted"
    assert not kv.check(consequence.check(kv.Proof())).verdict.holds


def test_a_wrong_batch_kernel_is_caught():
    @kv.measurement
    def get_last(f: Function) -> int:
        return f.values[-1]

    get_last.batch()(lambda batch: batch.rows[:, 0] * 0)
    result = check_statement(
        lambda f: at_most(get_last(f), 0), kv.Exhaustive(f=sign_functions(max_d=3)), f=SignFunction
    )
    assert result.verdict == "error"
    assert "batch kernel of get_last" in result.reason


@pytest.mark.parametrize("attachments", [[], [kv.Proof()]])
def test_contradictory_premises_are_vacuous(attachments):
    result = check_statement(lambda n: given(low=n < 3, high=n > 5).then(n > 5), *attachments)
    assert result.verdict == "undecided"
    assert "vacuous" in result.reason


def test_a_proof_finds_a_case_that_no_default_meets():
    result = check_statement(lambda n: given(large=n > 10**9).then(n * n > 10**18), kv.Proof())
    assert result.verdict == "proved"
    assert int(result.evidence[0].tally.case.removeprefix("n = ")) > 10**9


def test_a_witness_outside_a_nested_type_is_rejected():
    @kv.claim("test/claim")
    def sum_is_positive(xs: tuple[PositiveInt, ...]):
        return at_most(0, sum(xs))

    with pytest.raises(Rejected, match="members are at least 1"):
        recheck(Certificate(2, "test/claim", "point", {"xs": [-5]}), sum_is_positive)


def test_an_undefined_case_is_not_outvoted():
    result = check_statement(lambda n: ratio(n - 3, n - 3) == 1)
    assert result.verdict == "error"
    assert "undefined at n = 3" in result.reason
