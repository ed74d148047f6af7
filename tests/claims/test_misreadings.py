"""Statements whose formula could differ in meaning from their Python code."""

import enum
import functools
import itertools
import operator
import sysconfig
from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple, NewType, TypedDict

import numpy as np
import pytest
from pydantic import Field

import kmono_verify as kv
from kmono_verify import Natural, PositiveInt
from kmono_verify.claims.formulas import OpaqueStatement
from kmono_verify.errors import InputError
from kmono_verify.objects import BooleanFunction, boolean_functions
from kmono_verify.objects.fourier_measures import weight_from

NEVER = kv.probability("never", lambda rng: False)
Count = NewType("Count", PositiveInt)
type MaybeInt = int | None


class Color(enum.Enum):
    RED = 1
    BLUE = 2


class Holder:
    def __init__(self, value):
        self.value = value


@dataclass
class Square:
    side: int


@dataclass(frozen=True)
class Loan:
    term: int


@dataclass(frozen=True)
class Node:
    weight: int = field(compare=False)


@dataclass(frozen=True)
class Inner:
    count: PositiveInt


@dataclass(frozen=True)
class Outer:
    inner: Inner


class CountTuple(NamedTuple):
    size: PositiveInt


class CountDict(TypedDict):
    size: PositiveInt


def build_claim(statement, **annotations):
    statement.__annotations__ = annotations or {"n": PositiveInt}
    return kv.claim("test/claim")(statement)


@kv.measurement
def get_color(n: int) -> Color:
    return Color.RED if n > 1000 else Color.BLUE


@kv.measurement
def find_divisor(n):
    return next((k for k in range(2, n) if n % k == 0), None)


@kv.measurement
def count_digits(holder: Holder) -> int:
    return len(str(holder.value))


@kv.measurement
def compute_area(square: Square) -> int:
    return square.side**2


@functools.singledispatch
def get_type_code(value):
    return 0


get_type_code.register(int, lambda value: 1)


def holds_int(holder):
    return isinstance(holder.value, int)


def has_no_inverse(get_value):
    try:
        return 1 / get_value() is None
    except ZeroDivisionError:
        return True


def resize_square(square):
    area = compute_area(square)
    square.side = 2 * square.side
    return compute_area(square) == area


def capture_in_definition(n):
    outer = n

    @kv.definition
    def subtract_outer(n: int) -> Fraction:
        return n - outer

    return subtract_outer(1) == 0


def capture_in_measurement(n):
    def get_sum(k):
        @kv.measurement
        def add_outer(j: int) -> int:
            return j + k

        return add_outer(n)

    return kv.sum_over(kv.IntegerInterval(1, n), get_sum) >= 0


def sum_counter(n):
    counter = itertools.count()
    return kv.sum_over(kv.IntegerInterval(1, n), lambda k: next(counter)) == 0


def share_generator(n):
    conditions = (n > bound for bound in (0, 9))
    return kv.for_all(kv.IntegerInterval(1, n), lambda k: conditions)


def capture_in_requirement(n):
    smaller = Annotated[int, kv.Requires("smaller", lambda k: 0 < k < n)]
    return kv.for_all(smaller, lambda k: k == k)


@pytest.mark.parametrize(
    ("statement", "annotations"),
    [
        (lambda color: color is not Color.RED, {"color": Color}),
        (lambda n: get_color(n) is not Color.RED, {}),
        (lambda n: find_divisor(n) is not None, {}),
        (lambda x: x is not None, {"x": Literal[1, None]}),
        (lambda x: x is not None, {"x": MaybeInt | str}),
        (lambda x: x is not None, {"x": Hashable}),
        (lambda x, n: kv.if_then_else(n > 9, None, x) is not None, {"x": Square, "n": int}),
        (lambda n: kv.implies(n > 9, kv.at_least(NEVER, Fraction(1, 2))), {}),
        (lambda n: count_digits(Holder(n)) == 1, {}),
        (lambda n: not holds_int(Holder(n)), {}),
        (lambda n: not has_no_inverse(lambda: n - 9), {}),
        (lambda n: get_type_code(n) == 0, {}),
        (lambda n: kv.any_of(n < 1000, not np.isscalar(n)), {}),
        (lambda n: operator.is_not(True, n > 1000), {}),
        (lambda loan: loan.term != 0, {"loan": Loan}),
        (resize_square, {"square": Square}),
        (capture_in_definition, {}),
        (capture_in_measurement, {}),
        (capture_in_requirement, {}),
        (sum_counter, {}),
        (lambda n: n > 0, {"n": Annotated[int, Field(gt=0)]}),
        (lambda square: "side" not in square.__dict__, {"square": Square}),
        (lambda xs: xs == [1, 2, 3], {"xs": tuple[int, ...]}),
        (lambda x: kv.for_all(kv.set_of(x), lambda y: y.weight == x.weight), {"x": Node}),
        (share_generator, {}),
    ],
)
def test_a_statement_that_symbols_cannot_follow_is_opaque(statement, annotations):
    assert isinstance(build_claim(statement, **annotations).trace(), OpaqueStatement)


def test_an_inlined_generator_keeps_its_formula():
    claim = build_claim(lambda n: kv.all_of(tuple(n + k > 0 for k in (1, 2))))
    assert not isinstance(claim.trace(), OpaqueStatement)


def test_an_installed_package_of_claims_is_monitored():
    path = f"{sysconfig.get_path('purelib')}/installed_claims.py"
    namespace = {"__name__": "installed_claims"}
    exec(compile("statement = lambda n: not isinstance(n, int)", path, "exec"), namespace)
    assert isinstance(build_claim(namespace["statement"]).trace(), OpaqueStatement)


def test_a_slice_of_a_pair_is_a_tuple():
    claim = build_claim(lambda p: p[:1] != (p[0],), p=tuple[int, int])
    assert kv.check(claim.check(kv.Proof(), kv.Exhaustive(p=[(1, 2)]))).verdict == "refuted"


@pytest.mark.parametrize("container", [list, iter])
def test_any_of_rejects_a_single_iterable(container):
    claim = build_claim(lambda n: kv.any_of(container([n > 1, n < 5])))
    result = kv.check(claim.check(kv.Exhaustive(n=[1])))
    assert result.verdict == "error"
    assert "any_of(*conditions)" in result.reason


@pytest.mark.parametrize(
    "statement",
    [
        lambda xs: xs[-1] / 49 * 49 == xs[-1],
        lambda xs: xs[0] / 49 * 49 == xs[0],
        lambda xs: sum(xs) / 49 * 49 == sum(xs),
    ],
)
def test_float_division_of_an_entry_refutes_nothing(statement):
    claim = build_claim(statement, xs=tuple[int, ...])
    assert kv.check(claim.check(kv.Exhaustive(xs=[(1,)]))).verdict != "refuted"


@pytest.mark.parametrize(
    ("annotation", "valid", "invalid"),
    [
        (tuple[PositiveInt, int, int], (1, 0, 0), (0, 0, 0)),
        (list[PositiveInt], [1], [0]),
        (dict[str, PositiveInt], {"a": 1}, {"a": 0}),
        (PositiveInt | None, None, 0),
        (Natural | tuple[int, ...], (-1,), -1),
        (Literal[1, 2], 2, 3),
        (Count, 1, 0),
        (CountTuple, CountTuple(1), CountTuple(0)),
        (CountDict, {"size": 1}, {"size": 0}),
        (Outer, Outer(Inner(1)), Outer(Inner(0))),
    ],
)
def test_a_nested_restriction_excludes_a_witness(annotation, valid, invalid):
    claim = build_claim(lambda x: True, x=annotation)
    claim.require_allowed({"x": valid})
    with pytest.raises(InputError):
        claim.require_allowed({"x": invalid})


def test_the_bound_of_a_type_variable_excludes_a_witness():
    @kv.claim("test/claim")
    def is_positive[N: PositiveInt](n: N):
        return n > 0

    with pytest.raises(InputError):
        is_positive.require_allowed({"n": 0})


def test_a_decorated_statement_keeps_its_constants():
    def statement(n: PositiveInt, *, c: int = 1):
        return n >= c

    wrapper = functools.wraps(statement)(lambda **arguments: statement(**arguments))
    assert list(kv.claim("test/claim")(wrapper).parameters) == ["n"]


def test_a_lemma_is_checked_again_when_its_formula_changes():
    bounds = [1]

    @kv.claim("test/lemma")
    def lemma(n: PositiveInt):
        return n >= bounds[-1]

    @kv.claim("test/corollary", uses=[lemma.check(kv.Proof())])
    def corollary(n: PositiveInt):
        return kv.exists(kv.Natural, lambda k: kv.all_of(k <= 1, k >= bounds[-1]))

    corollary.check(kv.Proof(lambda: [lemma.at(1), kv.use_witness(1)]))
    assert kv.check(corollary).verdict == "proved"
    bounds.append(2)
    assert kv.check(corollary).verdict != "proved"


def test_a_sweep_groups_by_the_weight_from_a_negative_size():
    claim = build_claim(lambda f: weight_from(f, -1) != Fraction(1, 2), f=BooleanFunction)
    assert kv.check(claim.check(kv.Exhaustive(f=boolean_functions(max_d=2)))).verdict == "refuted"


@pytest.mark.parametrize(("annotation", "is_proved"), [(PositiveInt, True), (int, False)])
def test_a_declared_range_holds_only_within_the_parameter_types(annotation, is_proved):
    @kv.measurement
    def invert(n: PositiveInt) -> kv.Positive:
        return Fraction(1, n)

    claim = build_claim(lambda n: invert(n) > 0, n=annotation)
    result = kv.check(claim.check(kv.Proof(), kv.Exhaustive(n=[1])))
    assert (result.verdict == "proved") is is_proved


def build_measurement(offset):
    @kv.measurement
    def shift(n: int) -> int:
        return n + offset

    return shift


def test_an_equivalence_in_a_conclusion_is_parenthesized():
    claim = build_claim(lambda a, b: kv.implies(a, kv.iff(a, b)), a=bool, b=bool)
    assert claim.trace().format_text() == "∀a, b: a ⇒ (a ⇔ b)"


def test_distinct_things_are_printed_with_distinct_names():
    first, second = build_measurement(1), build_measurement(2)
    text = build_claim(lambda n: first(n) < second(n), n=Fraction).trace().format_text()
    assert text == "∀n: shift(n) < shift'(n)"
    assert build_claim(lambda e: e <= kv.E, e=Fraction).trace().format_text() == "∀e: e ≤ exp(1)"
    claim = build_claim(lambda eps, epsilon: eps < epsilon, eps=Fraction, epsilon=Fraction)
    assert claim.trace().format_tex().endswith(r"\varepsilon < \varepsilon'")


def test_a_proof_reads_a_constant_by_the_literal_definition():
    @kv.measurement
    def compute_double(n: int) -> int:
        return 2 * n

    compute_double.fast(lambda n: 0)
    claim = build_claim(lambda n: kv.at_least(n + 5, compute_double(4))).check(kv.Proof())
    assert kv.check(claim).verdict == "error"  # the two forms differ
