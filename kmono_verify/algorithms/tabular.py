"""The reference learners by name, on a table of numbers whose labels are any ordered values."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier

from kmono_verify.algorithms.coupon import CouponCollectingLearner
from kmono_verify.algorithms.learner import Learner
from kmono_verify.algorithms.low_degree import LowDegreeClassifier, LowDegreeRegressor
from kmono_verify.algorithms.product_spaces import ProductSpaceLearner
from kmono_verify.algorithms.proper import KMonotoneRegressor
from kmono_verify.algorithms.thresholding import ThresholdingClassifier, ThresholdingRegressor
from kmono_verify.errors import InputError, TooLargeError
from kmono_verify.fourier.subsets import count_sets

Array = NDArray[Any]
_MOST_COEFFICIENTS = 10**7  # every row pays for each of them
_ON_THE_CUBE = {
    "low-degree": (LowDegreeClassifier, LowDegreeRegressor),
    "thresholding": (ThresholdingClassifier, ThresholdingRegressor),
}


@dataclass(frozen=True)
class TableLearner:
    """A learner set up for one table. It always predicts one of that table's `labels`."""

    name: str
    model: Learner
    promise: str
    """What its theorem promises at error eps, and under which assumptions."""
    levels: list[Array]
    """The distinct values of each feature, in order."""
    labels: Array

    def sample_size(self, *, eps: float, delta: float) -> int | None:
        """The theorem's size, or None if it is too large to compute."""
        try:
            return self.model.sample_size(len(self.levels), eps=eps, delta=delta)
        except TooLargeError, OverflowError:
            return None

    def fit_predict(self, X: Array, y: Array, weights: Array | None, queries: Array) -> Array:
        """Fit on rows of the table, and label `queries`."""
        points, queries = self._encode(X), self._encode(queries)
        ranks = self.labels.searchsorted(y)
        if self.name == "proper":
            self.model.fit(points, ranks, weights)  # type: ignore[call-arg]
        elif weights is not None:
            raise InputError(
                f"the {self.name} learner needs unweighted draws from its theorem's distribution; "
                "only the proper learner takes weights"
            )
        elif is_classifier(self.model):
            self.model.fit(points, ranks)
        else:
            values = self.labels.astype(float)
            scaled = np.interp(values, values[[0, -1]], [-1, 1])
            guesses = self.model.fit(points, scaled[ranks]).predict(queries)
            return np.asarray(self.labels[((scaled[1:] + scaled[:-1]) / 2).searchsorted(guesses)])
        return np.asarray(self.labels[self.model.predict(queries).astype(np.intp)])

    def _encode(self, X: Array) -> Array:
        if self.name == "product":
            return X
        ranks = np.empty(X.shape, np.int32)
        for axis, (levels, column) in enumerate(zip(self.levels, X.T, strict=True)):
            if self.name != "proper" and not np.isin(column, levels).all():
                raise InputError(
                    f"feature {axis + 1} has a value that the training file lacks, and the "
                    f"{self.name} learner has no place for it; the proper learner takes any value"
                )
            ranks[:, axis] = levels.searchsorted(column, side="right") - 1
        return ranks


def table_learner(
    name: str, X: Array, y: Array, *, k: int, degree: int, eps: float, delta: float, seed: int
) -> TableLearner:
    """The learner `name`: proper, low-degree, thresholding, votes or product."""
    levels, labels = [np.unique(column) for column in X.T], np.unique(y)
    side, r = max(map(len, levels)), len(labels)
    model: Learner
    if name == "proper":
        model = KMonotoneRegressor(k, r=max(r, 2), n=side)
        promise = (
            f"an error within {eps:g} of the best {k}-monotone function's, under any distribution "
            f"on a grid of side {side} with at most {max(r, 2)} labels"
        )
    elif name in _ON_THE_CUBE:
        if side > 2:
            axis = max(range(len(levels)), key=lambda axis: len(levels[axis]))
            raise InputError(
                f"the {name} learner needs features of two values, and feature {axis + 1} has "
                f"{side}; the proper learner takes any"
            )
        if count_sets(len(levels), min(degree, 64)) > _MOST_COEFFICIENTS:
            raise TooLargeError(
                f"degree {degree} in {len(levels)} features has more than "
                f"{_MOST_COEFFICIENTS:,} coefficients; choose a lower degree"
            )
        model = _ON_THE_CUBE[name][r > 2](degree)
        error = "an error" if r <= 2 else "a mean squared error, before rounding and on [-1, 1],"
        target = f"Fourier weight at most {eps / 2:g} above degree {degree}"
        if name == "thresholding":
            model.set_params(delta=delta)
            target = f"degree at most {degree}"
        promise = f"{error} of at most {eps:g}, for uniform rows and a target of {target}"
    elif name == "votes":
        model = CouponCollectingLearner(side)
        promise = (
            f"an error of at most {eps:g}, for noiseless uniform rows of a grid of side {side}"
        )
    elif name == "product":
        model = ProductSpaceLearner(k, eps, delta=delta, random_state=seed % 2**32)
        promise = (
            f"an error of at most {eps:g}, for independent features and a {k}-monotone target of "
            "two labels"
        )
    else:
        raise InputError(f"there is no learner named {name!r}")
    if name in ("votes", "product") and r > max(20, len(y) // 2):
        raise InputError(
            f"the {name} learner counts votes for classes, and {len(y)} rows have {r} different "
            "labels; the proper learner takes real labels"
        )
    return TableLearner(name, model, promise, levels, labels)
