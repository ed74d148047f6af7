"""Each reason of docs/proofs.md: where it applies, and where it must not."""

import re
import runpy
from collections.abc import Callable, Set
from fractions import Fraction
from pathlib import Path

import pytest

import kmono_verify as kv

Sequence = Callable[[int], Fraction]


def is_proved(statement, *, uses=()):
    result = kv.check(kv.claim("t/claim", uses=uses)(statement).check(kv.Proof()))
    assert result.verdict != "error", result.reason
    return result.verdict == "proved"


def test_manual_examples_run(tmp_path):
    page = (Path(__file__).parents[2] / "docs/proofs.md").read_text("utf-8")
    script = tmp_path / "examples.py"
    script.write_text("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), "utf-8")
    assert "squares_are_linear" in runpy.run_path(str(script))


@pytest.mark.parametrize("low", [0, 1])
def test_reindex_sum_needs_a_bijection(low):
    def statement(n: kv.Natural, f: Sequence):
        reflection = kv.reindex_sum(lambda k: n - k, lambda k: n - k)
        return (kv.total(lambda k: f(n - k), low, n) == kv.total(f, low, n)).because(reflection)

    assert is_proved(statement) == (low == 0)


@pytest.mark.parametrize("bound", [1, 2])
def test_induction_on_a_set_needs_its_base(bound):
    def statement[X](space: Set[X], f: Callable[[X], kv.NonNegative]):
        product = kv.product_over(space, lambda x: 1 + f(x))
        return (product >= bound + kv.sum_over(space, f)).because(
            kv.induction(space, step=lambda x, subset: f(x) * kv.sum_over(subset, f) >= 0)
        )

    assert is_proved(statement) == (bound == 1)


@pytest.mark.parametrize("offset", [1, 0])
def test_use_witness_needs_the_type_of_the_witness(offset):
    def statement(x: kv.NonNegative):
        return kv.exists(kv.Positive, lambda c: c >= x).because(kv.use_witness(x + offset))

    assert is_proved(statement) == (offset == 1)


@pytest.mark.parametrize("low", [1, 0])
def test_rewrite_goal_needs_the_premises_of_the_equation(low):
    def cancel(x: kv.Positive):
        return abs(x) / kv.maximum(x, 0) == 1

    lemma = kv.claim("t/lemma")(cancel).check(kv.Proof())

    def statement(n: kv.Natural):
        terms = kv.total(lambda k: abs(k) / kv.maximum(k, 0), low, n)
        return (terms >= n).because(kv.rewrite_goal(lemma.at()))

    result = kv.check(kv.claim("t/claim", uses=[lemma])(statement).check(kv.Proof()))
    assert (result.verdict == "proved") == (low == 1)


def test_facts_from_axioms_and_from_calculus():
    def by_axiom[X](space: Set[X], f: Callable[[X], Fraction]):
        product = kv.product_over(space, lambda x: kv.exp(f(x)))
        return (product == kv.exp(kv.sum_over(space, f))).because(kv.cite_axiom("exp_sum", f=f))

    def by_mean_value(x: kv.Positive):
        slope = kv.apply_mean_value_theorem(kv.exp, 0, x)
        return kv.exists(Fraction, lambda c: kv.exp(x) - 1 == x * kv.exp(c)).because(
            kv.obtain_witness(slope, lambda c: kv.use_witness(c))
        )

    def by_specializing(f: Sequence):
        premise = kv.for_all(kv.Natural, lambda n: f(2 * n) > 0)
        return kv.implies(premise, (f(6) > 0).because(kv.specialize_fact(premise, 3)))

    assert all(map(is_proved, (by_axiom, by_mean_value, by_specializing)))


def test_methods_for_definitions_sets_and_negations():
    @kv.definition
    def double(x: Fraction) -> Fraction:
        return 2 * x

    def statement(x: Fraction, first: Set[int], second: Set[int]):
        return [
            (double(x) == x + x).because(kv.unfold_definitions(double)),
            (kv.union_of(first, second) == kv.union_of(second, first)).because(
                kv.apply_extensionality()
            ),
            (x * x + 1 != 0).because(kv.assume_negation(), x * x < 0),
        ]

    assert is_proved(statement)


def test_bad_reasons_are_refused():
    with pytest.raises(kv.InputError, match="no axiom is named"):
        kv.cite_axiom("markov")
    with pytest.raises(kv.InputError, match="has the variables"):
        kv.cite_axiom("exp_sum", g=abs)
    with pytest.raises(kv.InputError, match="only a @definition"):
        kv.unfold_definitions(abs)
