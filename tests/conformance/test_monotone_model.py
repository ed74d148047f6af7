from pathlib import Path

import numpy as np
import pytest

from kmono_verify import InputError, Verdict
from kmono_verify.conformance import conform, load_target
from kmono_verify.conformance.models.fits import ROUNDING, Case, violating_pair

ZOO = Path(__file__).with_name("zoo_monotone_model.py")
BOOSTERS = Path(__file__).parents[2] / "examples" / "conformance" / "boosters.py"
QUICK = {"MeanBeyondTheData", "MarginFades"}


def run(name, file=ZOO, **options):
    return conform("monotone-model", f"{file}:{name}", **options)


def failures(report):
    return [result.refutation for result in report.claims if result.refutation]


def zoo(group):
    return [
        pytest.param(name, marks=() if name in QUICK else pytest.mark.slow)
        for name in (model.__name__ for model in group)
    ]


WRONG = load_target(f"{ZOO}:WRONG.copy")()
SOUND = load_target(f"{ZOO}:SOUND.copy")()


@pytest.mark.parametrize("name", zoo(WRONG))
def test_wrong_models_are_caught_for_the_right_reason(name):
    reason = {model.__name__: reason for model, reason in WRONG.items()}[name]
    found = failures(run(name))
    assert found
    assert all(reason in failure.arithmetic[-1] for failure in found)


@pytest.mark.parametrize("name", zoo(SOUND))
def test_sound_models_pass(name):
    assert [result.verdict for result in run(name).claims] == [Verdict.TESTED] * 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["KMonotoneRegressor", "KMonotoneClassifier"])
def test_our_own_models_pass(name):
    def target(n_features):
        from kmono_verify import algorithms

        return getattr(algorithms, name)()

    assert conform("monotone-model", target, timeout=120).as_expected


def test_the_witness_is_small_and_its_reproduction_shows_the_fall(capsys):
    result = run("AveragesTies", max_d=1).claims[0]
    case = result.refutation.witness["case"]
    assert len(case["X"]) <= 4
    low, high = case["queries"]
    assert low < high
    scope = {}
    exec(result.reproduction, scope)
    first, second = scope["model"].predict(scope["queries"])
    assert first > second
    assert "predict" in capsys.readouterr().out


def test_refusals_are_discarded():
    report = run("RefusesSmallData", max_d=1)
    assert report.as_expected
    assert report.claims[0].evidence[0].tally.discarded["fitted"] > 0
    assert report.claims[1].verdict is Verdict.UNDECIDED


def test_refusing_everything_is_no_pass():
    report = run("RefusesEverything", max_d=1)
    assert not report.as_expected
    assert "no licence" in report.claims[0].reason


def test_a_slow_fall_is_found_between_distant_points():
    steps = np.arange(10.0)
    values = 1 - steps * ROUNDING * 0.4
    assert violating_pair(steps[:, None], values, 1) == (0, 3)


def test_incomparable_points_are_no_violation():
    assert violating_pair(np.array([[1.0, 3], [2, 2]]), np.array([1.0, 0]), 1) is None


@pytest.mark.parametrize(
    "fields",
    [((), (), ((0,),)), (((0,),), (0,), ((0, 1),)), (((0,),), (float("nan"),), ((0,),))],
)
def test_malformed_cases_are_refused(fields):
    with pytest.raises(InputError):
        Case(*fields)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["sklearn_absolute_error", "lightgbm_path_smooth"])
def test_real_faults_are_found(name, seed):
    pytest.importorskip(name.partition("_")[0])
    found = failures(run(name, BOOSTERS, seed=seed))
    assert found
    assert all("fitted on" in failure.arithmetic[-1] for failure in found)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "sklearn_squared_error",
        "sklearn_tree",
        "sklearn_tree_classifier",
        "xgboost_squared_error",
        "xgboost_absolute_error",  # not monotone in xgboost 3.2.0
        "lightgbm_squared_error",
    ],
)
def test_sound_boosters_and_trees_pass(name):
    pytest.importorskip(name.partition("_")[0])
    assert run(name, BOOSTERS).as_expected
