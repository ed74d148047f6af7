import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from kmono_verify import Cube, Grid, InputError, Poset, TooLargeError
from kmono_verify.algorithms import ExampleOracle, Mixture


def first(X):
    return X[:, 0]


def test_a_table_is_read_by_the_grids_index_and_sampled_uniformly():
    X, y = ExampleOracle.from_table(range(9), Grid(3, 2), seed=0).draw(9000)
    assert (y == X[:, 0] + 3 * X[:, 1]).all()
    assert stats.chisquare(np.bincount(y, minlength=9)).pvalue > 1e-6


def test_examples_are_counted_fresh_and_seeded():
    one, same, other = (ExampleOracle(first, Cube(300), seed=seed) for seed in (1, 1, 2))
    X = one.draw(4)[0]
    assert (same.draw(4)[0] == X).all()
    assert (other.draw(4)[0] != X).any()
    assert (one.draw(4)[0] != X).any()
    assert one.draw(0)[0].shape == (0, 300)
    assert (one.drawn, one.d, one.domain, one.measure) == (8, 300, Cube(300), None)


def test_a_function_that_works_in_place_leaves_the_points_alone():
    X, y = ExampleOracle(lambda X: np.negative(X, out=X)[:, 0], Cube(2), seed=0).draw(50)
    assert (X.max(), y.min()) == (1, -1)


@pytest.mark.parametrize("table", [[-1, 1], [0, 0.5, 7, 9]])
def test_noise_changes_labels_at_its_rate_and_no_points(table):
    X, y = ExampleOracle.from_table(table, seed=3).draw(20_000)
    same, noisy = ExampleOracle.from_table(table, seed=3, noise=0.2).draw(20_000)
    assert (same == X).all()
    assert set(noisy[y == table[0]]) == set(table)
    assert (noisy != y).mean() == pytest.approx(0.2, abs=0.015)


def test_a_product_measure_has_its_marginals():
    measure = [stats.norm(5), stats.poisson(2), Mixture([(0.3, -1), (0.7, stats.expon())]), 4]
    oracle = ExampleOracle(first, measure, seed=0)
    X, _ = oracle.draw(20_000)
    assert (oracle.d, oracle.domain, oracle.measure) == (4, None, tuple(measure))
    assert X.mean(axis=0) == pytest.approx([5, 2, 0.4, 4], abs=0.05)
    assert (X[:, 2] == -1).mean() == pytest.approx(0.3, abs=0.02)
    assert oracle.draw(1)[0].shape == (1, 4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ExampleOracle([0, 1], Cube(1), seed=0), "from_table"),
        (lambda: ExampleOracle(first, stats.norm(), seed=0), "one distribution a coordinate"),
        (lambda: ExampleOracle(first, ["normal"], seed=0), "marginal"),
        (lambda: ExampleOracle(first, Cube(1), seed=-1), "seed"),
        (lambda: ExampleOracle(first, Cube(1), seed=0, noise=0.1), "labels"),
        (lambda: ExampleOracle(first, Cube(1), seed=0, noise=2), "probability"),
        (lambda: ExampleOracle(first, Cube(1), seed=0, labels=(-1, 1)).draw(50), "not in labels"),
        (lambda: ExampleOracle(np.sum, Cube(2), seed=0).draw(3), "one value a row"),
        (lambda: ExampleOracle.from_table([0], Poset.from_arcs(1, []), seed=0), "Grid"),
        (lambda: Mixture([(0.5, 0)]), "add up to 1"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_refused_draw_is_not_counted():
    oracle = ExampleOracle(first, Cube(101), seed=0)
    with pytest.raises(TooLargeError):
        oracle.draw(10**14)
    assert oracle.drawn == 0


def test_drawing_from_a_table_loads_neither_scipy_nor_numba():
    code = (
        "import sys; from kmono_verify.algorithms import ExampleOracle;"
        "ExampleOracle.from_table([0, 1], seed=0).draw(1);"
        "assert not {'scipy', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)
