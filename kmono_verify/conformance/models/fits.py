"""One fit of the target, and the search of its predictions for a violating pair."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.conformance.targets import Target, TargetFailure
from kmono_verify.errors import InputError
from kmono_verify.language.printing import shortened
from kmono_verify.language.relations import holds
from kmono_verify.language.statements import Statement, given

Floats = NDArray[np.float64]
Points = tuple[tuple[float, ...], ...]

# A fall counts above this share of the largest label, or of the two predictions if they are larger.
ROUNDING = 16 * float(np.finfo(np.float32).eps)
_METHODS = ("predict", "predict_proba", "decision_function")


@dataclass(frozen=True)
class Case:
    """Training rows with their labels, and the points at which predictions are compared."""

    X: Points
    y: tuple[float, ...]
    queries: Points

    def __post_init__(self) -> None:
        points = (*self.X, *self.queries)
        if not self.X or not self.queries or len(self.X) != len(self.y):
            raise InputError("a case needs rows, one label a row, and queries")
        if len(set(map(len, points))) != 1 or not points[0]:
            raise InputError("all rows and queries need the same features, and at least one")
        if not (np.isfinite(points).all() and np.isfinite(self.y).all()):
            raise InputError("features and labels must be finite")

    @classmethod
    def of(cls, X: Floats, y: Floats, queries: Floats) -> Case:
        rows, points = (tuple(map(tuple, each.tolist())) for each in (X, queries))
        return cls(rows, tuple(y.tolist()), points)

    def __str__(self) -> str:
        return f"X {_written(self.X)}, y {_written(self.y)}, queries {_written(self.queries)}"


@dataclass(frozen=True)
class Observation:
    classifier: bool = False
    refusal: str | None = None
    constant: bool = False
    fault: str | None = None  # the promise that was broken, and how
    pair: tuple[int, int] | None = None  # the violating queries, the lower first

    def statement(self) -> Statement:
        return given(fitted=self.refusal is None).then(
            holds(self.fault is None, self.fault or "no prediction falls"), trivial=self.constant
        )


def observe(target: Target, case: Case) -> Observation:
    labels = [int(label) if float(label).is_integer() else label for label in case.y]
    request = {
        "n_features": len(case.X[0]),
        "X": list(map(list, case.X)),
        "y": labels,
        "queries": list(map(list, case.queries)),
    }
    try:
        answer = target.ask(request)
        if not isinstance(answer, dict) or not answer.keys() & {"predict", "refused"}:
            raise TargetFailure(f'returned {shortened(str(answer))}, with no "predict"')
        classifier = answer.get("classifier") is True
        if "refused" in answer:
            return Observation(classifier, refusal=shortened(str(answer["refused"])))
        outputs = {name: _numbers(name, answer[name], case) for name in _METHODS if name in answer}
    except TargetFailure as failure:
        return Observation(fault=f"the target answers (it {failure})")
    for name, values in outputs.items():
        if pair := violating_pair(np.array(case.queries), values, max(map(abs, case.y))):
            low, high = (f"{name}{_written(case.queries[i])} = {values[i]:.9g}" for i in pair)
            data = f"X = {_written(case.X)}, y = {_written(case.y)}"
            return Observation(classifier, fault=f"{low} ≤ {high}, fitted on {data}", pair=pair)
    return Observation(classifier, constant=not any(map(np.ptp, outputs.values())))


def violating_pair(points: Floats, values: Floats, scale: float) -> tuple[int, int] | None:
    """Two ordered points whose values fall by more than rounding; the plainest such pair.

    Distant points are compared too, so a slow fall cannot hide in steps the size of rounding.
    """
    noise = ROUNDING * np.maximum(np.abs(values), scale)
    falls = values[:, None] - values > np.maximum.outer(noise, noise)
    for column in points.T:
        falls &= column[:, None] <= column
    low, high = np.nonzero(falls)
    if not len(low):
        return None
    moved = (points[low] != points[high]).sum(axis=1)
    fractions = (points % 1 != 0).sum(axis=1)
    size = np.abs(points).sum(axis=1)
    best = np.lexsort((size[low] + size[high], fractions[low] + fractions[high], moved))[0]
    return int(low[best]), int(high[best])


def _numbers(name: str, values: Any, case: Case) -> Floats:
    if not isinstance(values, list) or len(values) != len(case.queries):
        raise TargetFailure(f"returned {shortened(str(values))} from {name}, not a number a query")
    for value, query in zip(values, case.queries, strict=True):
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise TargetFailure(f"returned {shortened(repr(value))} from {name}{_written(query)}")
    return np.array(values, float)


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_written, value))})"
    return repr(value).removesuffix(".0")
