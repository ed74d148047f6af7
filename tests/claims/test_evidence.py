import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies

import kmono_verify as kv
from kmono_verify import Balls, Exhaustive, Interval, MonteCarlo, Search, at_most, given, ratio
from kmono_verify.claims.evidence.axes import combinations
from kmono_verify.language.chance import BinomialTest
from kmono_verify.language.numbers import enclose
from kmono_verify.objects import Function, alternation, boolean_functions, is_k_monotone, mean
from kmono_verify.objects.spaces import Functions
from kmono_verify.running.shards import Settings

THIRD = Fraction(1, 3)


def run(statement, *attachments, seed=0):
    return kv.check(kv.claim("t/claim")(statement).check(*attachments), Settings(seed=seed))


def tally(result):
    return result.evidence[0].tally


def evens_are_small(n: kv.Natural, *, most=10):
    return given(even=n % 2 == 0).then(at_most(n, most), trivial=n == 0)


@pytest.mark.parametrize("shards", [1, 3, 20])
def test_exhaustive_counts_each_case_once(shards):
    result = run(evens_are_small, Exhaustive(n=range(12), shards=shards))
    found = tally(result)
    assert result.verdict == "verified"
    assert (found.valid, found.trivial, found.discarded) == (6, 1, {"even": 6})
    assert (found.tightest.arguments, found.tightest.slack) == ("n = 10", 0)
    refuted = run(evens_are_small, Exhaustive(n=range(13), shards=shards))
    assert refuted.refutation.witness == {"n": 12}


@pytest.mark.parametrize("values", [[], [1, 3], [0]])
def test_vacuous_evidence_is_undecided(values):
    result = run(evens_are_small, Exhaustive(n=values))
    assert result.verdict == "undecided"
    assert result.surprises


@pytest.mark.parametrize("value", [-2, Fraction(1, 2), 2.0, np.int64(2)])
def test_a_value_outside_the_quantifier_is_an_error(value):
    assert "n must be" in run(evens_are_small, Exhaustive(n=[2, value])).reason


@pytest.mark.parametrize("axis", [iter([2]), kv.by_effort([2], iter([2])), 2])
def test_an_axis_must_be_reusable(axis):
    with pytest.raises(kv.InputError, match="axis n"):
        Exhaustive(n=axis)


def test_a_set_is_dealt_in_the_same_order_in_every_process():
    for axis in (set("abcdefghij"), lambda: set("abcdefghij")):
        assert "".join(case["s"] for case in combinations({"s": axis}, {})) == "abcdefghij"


def test_neighbours_are_refuted_or_reported():
    neighbours = kv.FailsWithout("even"), kv.FailsIfStrict(), kv.FailsWith(most=11)
    result = run(evens_are_small, Exhaustive(n=range(12)), *neighbours)
    assert [each.witness for each in result.neighbours.results] == ["n = 11", "n = 10", None]
    assert result.surprises == ["the false neighbour with most = 11 survived"]


def test_a_bare_comparison_can_be_made_strict():
    def statement(n: kv.Natural):
        return n <= n * n

    result = run(statement, Exhaustive(n=range(3)), kv.FailsIfStrict())
    assert (result.verdict, result.neighbours.refuted) == ("verified", 1)


@pytest.mark.parametrize("misspelt", [kv.FailsWithout("evn"), kv.FailsWith(mots=1)])
def test_a_neighbour_that_breaks_is_not_refuted(misspelt):
    result = run(evens_are_small, Exhaustive(n=range(12)), misspelt)
    assert (result.verdict, result.neighbours.refuted) == ("error", 0)


def test_a_sweep_counts_as_one_by_one_does():
    def statement(f: Function, k: int):
        return given(monotone=is_k_monotone(f, k)).then(
            lambda: at_most(mean(f), 1),
            trivial=lambda: mean(f) == 0,
            labels={"balanced": lambda: 2 * mean(f) == 1},
        )

    space, ks = boolean_functions(max_d=3), lambda f: range(1, f.d + 1)
    swept, listed = (tally(run(statement, Exhaustive(f=f, k=ks))) for f in (space, list(space)))
    for count in ("valid", "trivial", "discarded", "labels"):
        assert getattr(swept, count) == getattr(listed, count)
    assert swept.swept == 4 + 16 + 256
    assert swept.evaluations < listed.evaluations


def test_a_sweep_finds_a_member_that_no_measurement_singles_out():
    def statement(f: Function, g: Function):
        return [at_most(alternation(g), 9), f.values != (0, 1, 1, 0)]

    for g in ([Function((0, 1))], lambda f: [f]):
        result = run(statement, Exhaustive(f=boolean_functions(max_d=2), g=g))
        assert result.refutation.witness["f"]["values"] == [0, 1, 1, 0]


class Pairs(kv.Space):
    """The four pairs of bits, with (0, 1) standing for (1, 0) as well."""

    description = "pairs"

    def size(self):
        return 4

    def batches(self, part):
        rows = np.array([[0, 0], [0, 1], [1, 1]])
        yield kv.Batch(rows, lambda row: tuple(row.tolist()), {}, "swapping", np.array([1, 2, 1]))


def test_a_symmetry_is_used_only_by_measurements_that_have_it():
    descent, total = kv.measurement(lambda p: p[0] - p[1]), kv.measurement(lambda p: sum(p))
    descent.batch()(lambda batch: batch.rows[:, 0] - batch.rows[:, 1])
    total.batch("swapping")(lambda batch: batch.rows.sum(axis=1))

    def outcome(measure, most):
        def statement(p: tuple[int, int]):
            return at_most(measure(p), most)

        return run(statement, Exhaustive(p=Pairs()))

    assert tally(outcome(total, 2)).valid == 4
    assert "not known to be invariant" in outcome(descent, 0).reason
    assert outcome(lambda p: p[0] - p[1], 0).verdict == "undecided"


def test_a_sweep_that_misses_members_is_an_error(monkeypatch):
    def statement(f: Function):
        return at_most(mean(f), 1)

    monkeypatch.setattr(Functions, "size", lambda self: 5)
    result = run(statement, Exhaustive(f=boolean_functions(max_d=1)))
    assert (result.verdict, result.reason) == ("error", "swept 4 of the space's 5")


def test_a_wrong_fast_measurement_refutes_nothing():
    double = kv.measurement(lambda n: 2 * n)
    double.fast(lambda n: 3 * n)

    def statement(n: int):
        return kv.equal(double(n), n + n)

    assert "fails its recheck" in run(statement, Exhaustive(n=[1])).reason


def test_search_shrinks_and_freezes_its_counts():
    seen = []

    def statement(n: int):
        seen.append(int(n))  # which keeps the statement opaque Python
        return at_most(n, 1000)

    result = run(statement, Search(n=strategies.integers(0, 10**9)))
    assert result.refutation.witness == {"n": 1001}
    assert tally(result).valid == 1 + [n > 1000 for n in seen].index(True) < len(seen)


def test_search_needs_enough_valid_cases():
    assert run(evens_are_small, Search(n=range(12))).verdict == "undecided"


@pytest.mark.parametrize("relation", [at_most, kv.at_least])
@pytest.mark.parametrize("p", [Fraction(0), Fraction(1, 100), THIRD, Fraction(9, 10)])
def test_p_values_bound_the_exact_tail(relation, p):
    n, bound = 80, relation(kv.probability("heads", bool), p)
    masses = [math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(n + 1)]
    for count in range(n + 1):
        tail = sum(masses[count:] if bound.upper else masses[: count + 1])
        test = BinomialTest(bound, n, count)
        assert not test.p_value() < enclose(tail)
        assert bool(test) == (tail >= Fraction(1, 10**10))
        if 4 * tail < 1:
            assert float(test.p_value()) == pytest.approx(float(tail), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("most", "trials", "share", "verdict"),
    [
        (Fraction(1, 2), 1000, 1, "tested"),
        (THIRD, 1000, 1, "refuted"),
        (THIRD, 5, 1, "undecided"),
        (3, 1000, 1, "undecided"),
        (THIRD, 1000, 1000, "error"),  # a frequency given in place of a count
    ],
)
def test_monte_carlo(most, trials, share, verdict):
    def statement():
        heads = kv.probability("heads", count=lambda rng, n: rng.binomial(n, 0.5) / share)
        return at_most(heads, most)

    assert run(statement, MonteCarlo(trials=trials)).verdict == verdict


@pytest.mark.parametrize(
    ("at", "verdicts"),
    [
        (lambda x: at_most(x * (1 - x), Fraction(26, 100)), "verified"),
        (lambda x: kv.at_least((x - THIRD) ** 2, Fraction(1, 10**12)), "refuted"),
        (lambda x: kv.greater_than((x - THIRD) ** 2, 0), "undecided"),
        (lambda x: kv.at_least(ratio(1, (x - THIRD) ** 2), 0), "undecided"),
        (lambda x: at_most(kv.minimum(ratio(1, x - THIRD), 5), 6), "undecided"),
        (lambda x: at_most(kv.power(ratio(1, x - THIRD), 0), 2), "undecided"),
        (lambda x: given(small=x < THIRD).then(at_most(2 * x, 1)), "verified"),
        (lambda x: given(small=x < THIRD).then(at_most(4 * x, 1)), "refuted"),
        (lambda x: given(large=x > 2).then(at_most(x, -1)), "undecided"),
        (lambda x: given().then(at_most(x, 3), trivial=True), "undecided"),
        (lambda x: x != THIRD, "undecided"),
        (lambda x: False if x == THIRD else at_most(x, 2), "error"),
    ],
)
def test_balls(at, verdicts):
    def statement(x: Fraction):
        return at(x)

    assert run(statement, Balls(x=Interval(0, 1), boxes=100)).verdict == verdicts
