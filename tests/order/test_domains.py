import pickle
import subprocess
import sys
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmono_verify import InputError, TooLargeError
from kmono_verify.order import Cube, Grid, Poset
from kmono_verify.reference import order as reference


def pairs(domain):
    starts, lower = domain.arcs()
    return np.stack([lower, np.repeat(np.arange(domain.points), np.diff(starts))], axis=1)


@pytest.mark.parametrize(("n", "d"), [(1, 0), (1, 3), (2, 0), (2, 4), (3, 3), (7, 1)])
def test_the_arcs_of_a_grid_generate_its_order(n, d):
    assert reference.order_from_arcs(n**d, pairs(Grid(n, d)).tolist()) == reference.grid_order(n, d)


def test_a_cube_is_a_grid_and_survives_pickling():
    assert {pickle.loads(pickle.dumps(Cube(3)))} == {Grid(2, 3)}


def test_a_huge_cube_costs_nothing_until_it_is_listed():
    assert Cube(101).size == 2**101
    with pytest.raises(TooLargeError, match="GB"):
        Cube(101).arcs()
    with pytest.raises(TooLargeError, match="too many"):
        Cube(10**12).arcs()


def test_domains_load_neither_numba_nor_networkx():
    code = (
        "import sys, kmono_verify.order.tables; assert not {'numba', 'networkx'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)


def test_rows_follow_the_nodes_of_a_graph():
    poset = Poset.from_graph(nx.MultiDiGraph([("b", "c"), ("a", "b"), ("a", "b")]))
    assert poset.point_of.tolist() == [1, 2, 0]
    assert pairs(poset).tolist() == [[0, 1], [1, 2]]


@given(
    st.integers(1, 4).flatmap(lambda d: st.lists(st.tuples(*[st.integers(-1, 2)] * d), min_size=1))
)
def test_points_are_ordered_coordinatewise(rows):
    poset = Poset.from_points(rows)
    points = [rows[row] for row in poset.row_of]
    assert [points[point] for point in poset.point_of] == rows
    closure = reference.order_from_arcs(poset.points, pairs(poset).tolist())
    assert closure == reference.order_from_points(points)


@pytest.mark.parametrize(("d", "levels"), [(2, 10**6), (2, 45), (5, 10**6), (8, 3)])
def test_points_in_many_blocks_get_exactly_their_covers(d, levels):
    rows = np.random.default_rng(d).integers(levels, size=(1300, d))
    poset = Poset.from_points(rows)
    points = rows[poset.row_of]
    less = (points[:, None] <= points).all(axis=2) & ~np.eye(len(points), dtype=bool)
    covers = less & (less.astype(np.float32) @ less.astype(np.float32) == 0)
    assert sorted(pairs(poset).tolist()) == np.argwhere(covers).tolist()


def test_one_column_is_a_chain():
    poset = Poset.from_points(np.random.default_rng(0).permutation(50_000)[:, None])
    assert (pairs(poset) == np.arange(49_999)[:, None] + [0, 1]).all()


def test_large_integers_stay_distinct():
    assert Poset.from_points([[2**53, 0.5], [2**53 + 1, 0.5]]).points == 2


def test_a_quadratic_cover_relation_is_refused(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**9))
    antichain = np.arange(50_000)[:, None] * [1, -1]
    with pytest.raises(TooLargeError, match=r"cover relation of 100000 points needs about \d\d"):
        Poset.from_points(np.concatenate([antichain, antichain + 10**6])).arcs()


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Cube(-1), "d must"),
        (lambda: Grid(0, 2), "n must"),
        (lambda: Grid(2.5, 2), "n must"),
        (lambda: Poset.from_graph(nx.DiGraph([("a", "b"), ("b", "a")])), "cycle.*'a' -> 'b'"),
        (lambda: Poset.from_graph(nx.path_graph(3)), "directed"),
        (lambda: Poset.from_graph(nx.DiGraph()), "no nodes"),
        (lambda: Poset.from_arcs(2, [(1, 1)]), "cycle"),
        (lambda: Poset.from_arcs(2, [(-1, 1)]), r"\(-1, 1\)"),
        (lambda: Poset.from_arcs(2, [(0, 0.5)]), "pairs of integers"),
        (lambda: Poset.from_points([1, 2]), "matrix"),
        (lambda: Poset.from_points(np.empty((0, 2))), "empty"),
        (lambda: Poset.from_points([[1, 2], [3]]), "ragged"),
        (lambda: Poset.from_points([[1, 2], [np.nan, 3]]), r"X\[1, 0\] is NaN"),
    ],
)
def test_errors_name_the_cause(build, cause):
    with pytest.raises(InputError, match=cause):
        build()
