"""What every learner shares: scikit-learn's conventions, a sample size, and use of an oracle."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from kmono_verify.algorithms.oracles import ExampleOracle
from kmono_verify.errors import InputError, require_integer, require_share
from kmono_verify.order.tables import normalize_bools, rank_values

Share = float | Fraction


class Learner(BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn estimator with a guarantee. `n_samples_seen_` counts what it was given."""

    @abstractmethod
    def fit(self, X: Any, y: Any) -> Self: ...

    @abstractmethod
    def predict(self, X: Any) -> NDArray[Any]: ...

    @abstractmethod
    def _prescribed(self, d: int, eps: float, delta: float) -> int:
        """`sample_size`, on arguments that have been checked."""

    def sample_size(self, d: int, *, eps: Share, delta: Share = 1 / 3) -> int:
        """How many examples of d features give error at most `eps`, except with chance `delta`."""
        d = require_integer("d", d, 1)
        return self._prescribed(d, require_share("eps", eps), require_share("delta", delta))

    def learn(
        self,
        oracle: ExampleOracle,
        *,
        eps: Share | None = None,
        delta: Share = 1 / 3,
        samples: int | None = None,
    ) -> Self:
        """Fit on fresh examples: as many as `eps` and `delta` call for, or exactly `samples`."""
        if samples is None and eps is not None:
            samples = self.sample_size(oracle.d, eps=eps, delta=delta)
        elif samples is None or eps is not None:
            raise InputError("give either eps or samples")
        return self.fit(*oracle.draw(require_integer("samples", samples, 1)))

    def _training_data(self, X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """A classifier's labels come back as their ranks in `classes_`."""
        classifies = isinstance(self, ClassifierMixin)  # `is_classifier` builds all the tags
        with as_input_error():
            if _is_plain(X, 2) and _is_plain(y, 1) and len(X) == len(y):
                points, labels = X, np.ascontiguousarray(y)
                self.n_features_in_ = X.shape[1]
                self.__dict__.pop("feature_names_in_", None)
            else:
                points, labels = validate_data(self, X, y, y_numeric=not classifies)
            points, labels = normalize_bools(points), normalize_bools(labels)
            if classifies:
                self.classes_, labels = _rank_classes(labels)
        self.n_samples_seen_ = len(labels)
        return points, labels

    def _query_points(self, X: Any) -> NDArray[Any]:
        if (
            _is_plain(X, 2)
            and X.shape[1] == getattr(self, "n_features_in_", None)
            and not hasattr(self, "feature_names_in_")
        ):
            return normalize_bools(X)
        check_is_fitted(self)
        with as_input_error():
            return normalize_bools(np.asarray(validate_data(self, X, reset=False)))


def _is_plain(array: Any, ndim: int) -> bool:
    """Whether scikit-learn would pass the array as it is. Its checks outlast a small fit."""
    if type(array) is not np.ndarray or array.ndim != ndim or not array.size:
        return False
    return array.dtype.kind in "biu" or (array.dtype.kind == "f" and bool(np.isfinite(array).all()))


def _rank_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted classes, and each label's place among them."""
    if labels.dtype.kind in "biu":
        ranks, classes = rank_values(labels)
        if 2 * len(classes) <= len(labels):  # with more, scikit-learn may have a warning to give
            return classes, ranks.astype(np.intp)
    check_classification_targets(labels)
    return np.unique(labels, return_inverse=True)


@contextmanager
def as_input_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None
