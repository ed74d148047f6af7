"""Counterexamples past the interpreter's digit limit, and past the literal definitions."""

import json
import sys
import time
from itertools import product

import pytest

from kmono_verify.objects import Function, is_alternating_chain
from kmono_verify.reporting.stored import read_report

LARGE_CLAIM = """
from kmono_verify import Search, objects
from kmono_verify.objects import CubeFunction, Function

BIG = 10**5000

def parity(d):
    return Function(tuple(x.bit_count() % 2 for x in range(2**d)))

@claim("t/large")
def large(x: {annotation}):
    return {statement}

large.check(Exhaustive(x={values}))
"""


@pytest.fixture
def write_large_claim(write_claims):
    def write(annotation, statement, values):
        source = LARGE_CLAIM.format(annotation=annotation, statement=statement, values=values)
        return write_claims({}, source=source)

    return write


@pytest.mark.parametrize(
    ("annotation", "statement", "values"),
    [
        ("Natural", "at_most(x, BIG)", "range(BIG - 3, BIG + 3)"),
        ("Fraction", "holds(x != Fraction(-1, BIG), 'differs')", "[Fraction(-1, BIG)]"),
        ("int | Fraction", "holds(x != -BIG, 'differs')", "[-BIG]"),
        ("frozenset[int]", "holds(x != {1, BIG}, 'differs')", "[frozenset({1, BIG})]"),
        ("CubeFunction", "at_most(objects.mean(x), 1)", "[Function((BIG, Fraction(1, BIG)))]"),
        ("CubeFunction", "at_most(objects.degree(x), 12)", "[parity(13)]"),
        ("CubeFunction", "at_most(objects.alternation(x), 3)", "[parity(13)]"),
        (
            "CubeFunction",
            "holds(not objects.is_alternating_chain(x, (1, 3, 7)), 'no')",
            "[parity(13)]",
        ),
    ],
)
def test_a_large_counterexample_has_a_certificate(
    annotation, statement, values, run_kmono, write_large_claim, output_directory
):
    mine = write_large_claim(annotation, statement, values)
    assert run_kmono("verify", mine)[0] == 1
    (result,) = read_report(output_directory).claims
    assert result.verdict == "refuted", result.reason
    status, output = run_kmono("recheck", mine, output_directory / result.certificate)
    assert status == 0
    uses_fast_form = "parity" in values and "at_most" in statement
    assert ("the fast form of" in output.partition("Trusted")[2]) == uses_fast_form
    assert any("fast form" in line for line in result.refutation.arithmetic) == uses_fast_form
    assert sys.get_int_max_str_digits() == sys.int_info.default_max_str_digits


@pytest.mark.parametrize(
    ("annotation", "statement", "values"),
    [
        ("Natural", "at_most(x, 1)", "[2**2**20]"),
        ("CubeFunction", "at_most(objects.degree(x), 12)", "[parity(21)]"),
    ],
)
def test_past_the_limits_the_claim_is_undecided(
    annotation, statement, values, run_kmono, write_large_claim, output_directory
):
    assert run_kmono("verify", write_large_claim(annotation, statement, values))[0] == 1
    (result,) = read_report(output_directory).claims
    assert result.verdict == "undecided"
    assert "1,048,576" in result.reason


@pytest.mark.parametrize(
    "value",
    [
        "9" * 10**7,
        f'"{"9" * 10**7}/7"',
        '"1e1000000000"',
        json.dumps({"hex": f"{'f' * 10**7}/{'e' * 10**7}"}),
        ", ".join([json.dumps({"hex": f"{'f' * 10**5}/{'e' * 99_999}"})] * 100),
        '{"hex": "5/0"}',
        '{"hex": 5}',
        '{"hex": "five"}',
    ],
    ids=range(8),
)
def test_an_oversized_or_malformed_number_is_refused_quickly(
    value, run_kmono, write_large_claim, tmp_path
):
    mine = write_large_claim("tuple[Fraction, ...]", "holds(False, 'never')", "[()]")
    header = '"format": 1, "claim": "t/large", "kind": "point"'
    (tmp_path / "c.json").write_text(f'{{{header}, "witness": {{"x": [{value}]}}}}')
    run_kmono("list", mine)
    start = time.process_time()
    status, output = run_kmono("recheck", mine, "c.json")
    assert status in (1, 2)
    assert time.process_time() - start < 3
    assert len(output) < 1000


def test_an_unprintable_exception_is_an_error_of_its_claim(
    run_kmono, write_large_claim, output_directory
):
    assert run_kmono("verify", write_large_claim("Natural", "{}[x]", "[BIG]"))[0] == 1
    assert "KeyError" in read_report(output_directory).claims[0].reason


def test_a_chain_on_a_large_grid_is_checked_as_on_a_small_one():
    small = Function((1, 0, 0, 1, 0, 1, 1, 0))
    large = Function(small.values * 1024)
    for chain in product(range(-1, 8), repeat=3):
        assert is_alternating_chain(large, chain) == is_alternating_chain(small, chain)


def test_default_evidence_never_outvotes_an_unconfirmed_counterexample(
    run_kmono, write_claims, output_directory
):
    source = """
from kmono_verify import TooLargeError, measurement
from kmono_verify.objects import SignFunction

@measurement
def dimension(f) -> int:
    raise TooLargeError("f is too large")

dimension.fast(lambda f: f.d)

@claim("t/small")
def small(f: SignFunction):
    return at_most(dimension(f), 5)
"""
    assert run_kmono("verify", write_claims({}, source=source))[0] == 1
    assert "f is too large" in read_report(output_directory).claims[0].reason
