"""Adapters for the monotone constraints of scikit-learn, xgboost and LightGBM.

    kmono conform monotone-model examples/conformance/boosters.py:sklearn_absolute_error

Each takes the number of features and returns an unfitted model. They use one thread, which is
the fastest on data this small, and 20 rounds. docs/conformance-roles.md has the findings.
"""

from threadpoolctl import threadpool_limits
lazy from lightgbm import LGBMRegressor
lazy from sklearn.ensemble import HistGradientBoostingRegressor
lazy from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
lazy from xgboost import XGBRegressor


def sklearn_squared_error(n_features, **options):
    model = HistGradientBoostingRegressor(monotonic_cst=[1] * n_features, max_iter=20, **options)
    threadpool_limits(1)  # it affects only the libraries that are already loaded
    return model


def sklearn_absolute_error(n_features):
    return sklearn_squared_error(n_features, loss="absolute_error", min_samples_leaf=1)


def sklearn_tree(n_features):
    return DecisionTreeRegressor(monotonic_cst=[1] * n_features)


def sklearn_tree_classifier(n_features):
    return DecisionTreeClassifier(monotonic_cst=[1] * n_features)


def xgboost_squared_error(n_features, **options):
    rising = (1,) * n_features
    return XGBRegressor(monotone_constraints=rising, n_estimators=20, n_jobs=1, **options)


def xgboost_absolute_error(n_features):
    return xgboost_squared_error(n_features, objective="reg:absoluteerror")


def lightgbm_squared_error(n_features, **options):
    rising = [1] * n_features
    return LGBMRegressor(
        monotone_constraints=rising, n_estimators=20, n_jobs=1, verbose=-1, **options
    )


def lightgbm_path_smooth(n_features):
    small_leaves = {"min_child_samples": 2, "min_data_in_bin": 1}
    return lightgbm_squared_error(n_features, path_smooth=1, learning_rate=0.5, **small_leaves)
