from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings, strategies

import kmono_verify
from kmono_verify import Exhaustive, InputError, Proof, check, claim, equal, objects
from kmono_verify.language.definitions import Definition
from kmono_verify.language.measurements import Measurement
from kmono_verify.objects import Function

OTHER_ARGUMENTS = {
    "changes": [(1,), (2,)],
    "projection_norm": [(0,), (1,), (2,), (5,)],
    "covariance": [],
    "fourier_coefficient": [(0,), (1,)],
    "precedes": [],
}
CALLS = [
    pytest.param(measure, others, id=f"{name}{others}")
    for name in objects.__all__
    if isinstance(measure := getattr(objects, name), Measurement) and "f" in measure.types
    for others in OTHER_ARGUMENTS.get(name, [()])
]
VALUES = strategies.sampled_from([0, 1, -1, Fraction(1, 3), Fraction(2), 2**62 - 1, -(2**70)])
FEW_VALUES = strategies.sampled_from([0, -1, Fraction(1, 3)])
CUBE_FUNCTIONS = strategies.integers(0, 2).flatmap(lambda d: strategies.tuples(*[VALUES] * 2**d))


@pytest.mark.parametrize(("measure", "others"), CALLS)
@settings(max_examples=25)
@given(CUBE_FUNCTIONS.map(Function))
def test_fast_is_literal(measure, others, f):
    assert measure.quickest(f, *others) == measure.literal(f, *others)


@pytest.mark.parametrize(("measure", "others"), [c for c in CALLS if c.values[0].kernel])
def test_equal_batch_rows_mean_equal_literal_values(measure, others):
    space = objects.cube_functions(min_d=0, max_d=2, values=(-127, 1, 127))
    for part in range(space.parts):
        for batch in space.batches(part):
            seen = {}
            for row, code in zip(batch.rows, measure.kernel(batch, *others), strict=True):
                value = measure.literal(batch.member(row), *others)
                assert seen.setdefault(code.tobytes(), value) == value


@pytest.mark.parametrize(("measure", "others"), [c for c in CALLS if c.values[0].symmetries])
def test_declared_symmetries_hold(measure, others):
    for f in objects.cube_functions(min_d=2, max_d=2, values=(0, 1, 2)):
        swapped = Function(tuple(f.values[x] for x in (0, 2, 1, 3)))
        assert measure.literal(f, *others) == measure.literal(swapped, *others)


@settings(max_examples=25)
@given(
    objects.random_poset_functions(max_size=5, values=(0, 1, 2)).values()
    | objects.random_grid_functions(max_side=3, max_d=2).values()
)
def test_order_measurements_agree_off_the_cube(f):
    for measure in (objects.alternation, objects.changes):
        assert measure.quickest(f) == measure.literal(f)


@pytest.mark.parametrize(
    ("measure", "others"), [c for c in CALLS if isinstance(c.values[0], Definition)]
)
@settings(max_examples=10)
@given(strategies.integers(0, 2).flatmap(lambda d: strategies.tuples(*[FEW_VALUES] * 2**d)))
def test_the_formula_that_proofs_unfold_is_the_fast_form(measure, others, values):
    f = Function(values)
    assert measure.evaluate_formula(f, *others) == measure.quickest(f, *others)


@settings(max_examples=15)
@given(
    objects.random_poset_functions(max_size=4, values=(0, 1)).values()
    | objects.random_grid_functions(max_side=4, max_d=1, values=(0, 1, 2)).values()
)
def test_the_order_formulas_agree_off_the_cube(f):
    assert objects.alternation.evaluate_formula(f) == objects.alternation(f)
    assert objects.changes.evaluate_formula(f, 1) == objects.changes(f)


def test_precedes_is_the_order_of_a_grid():
    f = Function((0,) * 9, side=3)
    assert [{x for x in f.point_set if objects.precedes(f, x, y)} for y in f.point_set] == list(
        f.order
    )


def test_the_covariance_is_its_formula():
    f, g = Function((0, 1, 3, Fraction(1, 2))), Function((2, -1, 0, 1))
    assert (
        objects.covariance.evaluate_formula(f, g) == objects.covariance(f, g) == Fraction(-11, 16)
    )


@pytest.mark.parametrize(
    "name", ["get_bit", "flip_bit", "xor_points", "is_below", "evaluate_character"]
)
def test_each_operation_on_points_is_its_formula(name):
    operation = getattr(objects, name)
    for x, y in product(range(12), repeat=2):
        assert operation.evaluate_formula(x, y) == operation(x, y)
        assert objects.hamming_weight.evaluate_formula(x) == objects.hamming_weight(x)


@pytest.mark.parametrize(("measure", "others"), CALLS)
def test_a_proof_shows_each_definition_to_be_defined(measure, others):
    @claim("test/defined")
    def is_defined(f: objects.SignFunction):
        return equal(measure(f, *others), measure(f, *others))

    result = check(is_defined.check(Proof(), Exhaustive(f=[Function((1, -1))])))
    assert (result.verdict, result.assumed_theorems) == ("proved", [])


def test_an_exported_measure_takes_a_table_or_a_function():
    parity = [0, 1, 1, 0, 1, 0, 0, 1]
    assert kmono_verify.alternation(parity) == kmono_verify.alternation(Function.of(parity)) == 3
    assert kmono_verify.distance(parity, k=1).changes == 3
    assert kmono_verify.distance(Function.of(parity), k=1) == Fraction(3, 8)


def test_a_cycle_is_not_an_order():
    with pytest.raises(ValueError, match="cycl"):
        objects.alternation.literal(Function((0, 1), arcs=((0, 1), (1, 0))))


def test_only_cubes_have_a_fourier_expansion():
    with pytest.raises(InputError, match="cube"):
        objects.degree(Function((0, 1, 2, 3), side=4))
