"""A bool array may store True as any non-zero byte, as Pillow's do. No result depends on which."""

import dataclasses

import numpy as np
import pytest

import kmono_verify as kv
from kmono_verify import algorithms, files, fourier, order

RNG = np.random.default_rng(0)
TABLES = {
    "random": RNG.random(1 << 13) < 0.5,
    "short": RNG.random(16) < 0.5,
    "monotone": np.bitwise_count(np.arange(1 << 13)) > 6,
}
X = RNG.random((300, 5)) < 0.5
Y = X.sum(axis=1) > 2


@pytest.fixture(params=[[255], [1, 2, 128, 255]], ids=str)
def recode(request):
    """Returns an equal bool array whose True entries are stored as these bytes."""
    return lambda array: (array * np.resize(np.uint8(request.param), array.shape)).view(np.bool_)


def to_plain(result):
    if dataclasses.is_dataclass(result):
        return to_plain([getattr(result, field.name) for field in dataclasses.fields(result)])
    if isinstance(result, list | tuple):
        return [to_plain(item) for item in result]
    return result.tolist() if isinstance(result, np.ndarray) else result


@pytest.mark.parametrize("table_name", TABLES)
@pytest.mark.parametrize(
    "function",
    [
        kv.fourier_transform,
        kv.inverse_fourier_transform,
        fourier.walsh_sums,
        kv.degree,
        kv.influences,
        kv.total_influence,
        kv.weight_by_level,
        kv.alternation,
        kv.alternating_chain,
        kv.is_k_monotone,
        lambda table: kv.distance(table).changes,
        lambda table: kv.distance(TABLES["short"], weights=table[:16]).changes,
        lambda table: fourier.batch_walsh_sums(table.reshape(-1, 16)),
        lambda table: fourier.batch_total_influence(table.reshape(-1, 16)),
        lambda table: order.batch_alternation(table.reshape(-1, 16)),
        lambda table: order.batch_distance(table.reshape(-1, 16)),
        lambda table: kv.fourier_transform(table[::2]),
        lambda table: kv.fourier_transform(np.broadcast_to(table[table][:1], 1 << 13)),
    ],
)
def test_functions_of_a_table(function, table_name, recode):
    table = TABLES[table_name]
    recoded = recode(table)
    stored_bytes = recoded.tobytes()
    assert to_plain(function(recoded)) == to_plain(function(table))
    assert recoded.tobytes() == stored_bytes


@pytest.mark.parametrize(
    "function",
    [
        lambda X, y: kv.empirical_coefficients(np.where(X, 1, -1), y, 2),
        lambda X, y: fourier.WalshPolynomial.from_table(y[:32])(np.where(X, 1, -1)),
        lambda X, y: kv.distance(y, 1, kv.Poset.from_points(X)).changes,
        lambda X, y: bool(algorithms.one_sided_test_on(X, y)),
    ],
)
def test_functions_of_a_sample(function, recode):
    assert to_plain(function(recode(X), recode(Y))) == to_plain(function(X, Y))


@pytest.mark.parametrize("convert", [np.asarray, np.asfortranarray, memoryview])
@pytest.mark.parametrize(
    "estimator",
    [
        algorithms.CouponCollectingLearner(),
        algorithms.KMonotoneClassifier(),
        algorithms.KMonotoneRegressor(),
        algorithms.LowDegreeClassifier(degree=2),
        algorithms.LowDegreeRegressor(degree=2),
        algorithms.ThresholdingClassifier(degree=2),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_estimators(estimator, convert, recode):
    expected = estimator.fit(X, Y).predict(X).tolist()
    points = convert(recode(X))
    assert estimator.fit(points, recode(Y)).predict(points).tolist() == expected


def test_a_npy_file(tmp_path, recode):
    np.save(tmp_path / "table.npy", recode(TABLES["random"]))
    assert files.read_data(tmp_path / "table.npy").y.tolist() == TABLES["random"].tolist()
