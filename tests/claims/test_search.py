"""`Search` depends on its seed alone, reaches boundary values, and shrinks."""

import importlib
import random
import re
from pathlib import Path

import pytest
from hypothesis import strategies as st

from kmono_verify import Search, check, claim, holds
from kmono_verify.running.shards import Settings

CHECKOUT = Path(__file__).parents[2]


def run_search(strategy, is_counterexample, *, seed=0, case_count=100):
    """Return the result, and the values at which the statement was evaluated."""
    evaluated = []

    def statement(values: tuple[int, ...]):
        evaluated.append(tuple(values))  # this loop keeps the statement opaque Python
        return holds(not is_counterexample(*values), "no counterexample")

    evidence = Search(cases=case_count, values=strategy.map(tuple))
    return check(claim("demo/search")(statement).check(evidence), Settings(seed=seed)), evaluated


def test_no_private_module_of_hypothesis_is_imported():
    private_module = re.compile(r"\bhypothesis(\.\w+)*\.(internal|core|control|_[a-z])")
    for directory in ("kmono_verify", "properties", "tests", "examples", "benchmarks"):
        for file in (CHECKOUT / directory).rglob("*.py"):
            assert not private_module.search(file.read_text("utf-8")), file


@pytest.mark.parametrize("seed", range(3))
def test_loaded_modules_change_no_case_and_no_witness(seed, tmp_path, monkeypatch):
    def run_searches():
        strategy = st.lists(st.integers(0, 10**6).filter(bool), min_size=1, max_size=3)
        _, cases = run_search(strategy, lambda *_: False, seed=seed)
        result, _ = run_search(strategy, lambda *values: sum(values) % 7 == 3, seed=seed)
        return cases, result.refutation.witness

    expected = run_searches()
    literals = list(range(1000 + seed, 9000, 3))
    (tmp_path / f"literals_{seed}.py").write_text(f"VALUES = {literals}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module(f"literals_{seed}")
    assert run_searches() == expected


def test_the_seed_changes_the_cases():
    strategy = st.tuples(st.integers(0, 10**9))
    first, second = (run_search(strategy, lambda _: False, seed=seed)[1] for seed in (0, 1))
    assert first != second


def test_a_statement_sees_a_seeded_global_generator():
    def record_random_numbers():
        numbers = []
        run_search(st.tuples(st.integers()), lambda _: numbers.append(random.random()))
        return numbers

    expected = record_random_numbers()
    random.random()
    assert record_random_numbers() == expected


@pytest.mark.parametrize(
    ("integers", "is_counterexample", "expected"),
    [
        (st.integers(1, 10**9), lambda n: n == 10**9, 10**9),
        (st.integers(-1000, 10**9), lambda n: n == 0, 0),
        (st.integers(-(10**9), 10**9), lambda n: 0 < abs(n) < 3, 1),
        (st.integers(), lambda n: 0 < n < 20, 1),
        (st.integers(min_value=1), lambda n: 2 < n < 12, 3),
        (st.integers(max_value=0), lambda n: -12 < n < -2, -3),
    ],
)
def test_boundary_values_are_found_and_shrunk(integers, is_counterexample, expected):
    result, _ = run_search(st.tuples(integers), is_counterexample, case_count=200)
    assert result.refutation.witness == {"values": [expected]}


def test_equal_values_are_found_in_a_wide_range():
    result, _ = run_search(st.tuples(*[st.integers(0, 10**9)] * 2), lambda a, b: a == b > 5)
    assert result.refutation.witness == {"values": [6, 6]}


def test_a_repeated_case_is_counted_once():
    result, evaluated = run_search(st.tuples(st.integers(0, 4)), lambda _: False)
    assert sorted(evaluated) == [(n,) for n in range(5)]
    assert result.verdict == "undecided"
