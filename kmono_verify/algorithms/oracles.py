"""The example oracle EX(f, μ): labelled random points, and no other access to the function."""

import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmono_verify.errors import InputError, TooLargeError, require_integer
from kmono_verify.memory import require_memory
from kmono_verify.order.domains import Grid
from kmono_verify.order.tables import Values, read_numbers, read_table, require_no_nan

# Takes a matrix with one row a point, and returns one value a row.
type Target = Callable[[NDArray[Any]], Any]
# The law of one coordinate: a frozen scipy.stats distribution, a `Mixture`, or a constant.
type Marginal = Any
type Seed = int | np.random.Generator


class Mixture:
    """A law on the line, from pairs (probability, part). A part that is a number is an atom.

    >>> from scipy import stats
    >>> zero_inflated = Mixture([(0.3, 0), (0.7, stats.expon())])
    """

    def __init__(self, parts: Iterable[tuple[float, Marginal]]) -> None:
        try:
            pairs = [(float(weight), part) for weight, part in parts]
        except TypeError, ValueError:
            raise InputError("a mixture is a list of pairs (probability, part)") from None
        self.weights = tuple(weight for weight, _ in pairs)
        if not math.isclose(sum(self.weights), 1) or min(self.weights) < 0:
            raise InputError(f"weights must be at least 0 and add up to 1, not {self.weights}")
        self.parts = _read_marginals(part for _, part in pairs)

    def rvs(self, size: int, random_state: np.random.Generator) -> NDArray[Any]:
        """Draw `size` values, as a frozen scipy.stats distribution does."""
        chosen = random_state.choice(len(self.parts), size, p=self.weights)
        values = np.empty(size)
        for index, part in enumerate(self.parts):
            places = np.flatnonzero(chosen == index)
            values[places] = _draw_marginal(part, len(places), random_state)
        return values


class ExampleOracle:
    """Independent examples (x, f(x)) of a vectorised function, counted in `drawn`.

    `source` is a `Cube` or `Grid` of any dimension, under the uniform distribution, or a product
    measure as a list of d marginals. The oracle has a `domain` or a `measure`; the other is None.

    With probability `noise`, a label is replaced by another one of `labels`, chosen uniformly.
    The points that a seed gives do not depend on the noise.

    >>> from kmono_verify import Cube
    >>> oracle = ExampleOracle(lambda X: X.sum(axis=1) > 50, Cube(101), seed=0)
    >>> X, y = oracle.draw(5)
    >>> X.shape, y.shape, oracle.drawn
    ((5, 101), (5,), 5)
    """

    def __init__(
        self,
        function: Target,
        source: Grid | Iterable[Marginal],
        *,
        seed: Seed,
        noise: float = 0,
        labels: Values | None = None,
    ) -> None:
        if not callable(function):
            raise InputError("function must be callable; for a table, use ExampleOracle.from_table")
        self._function = function
        self.domain = source if isinstance(source, Grid) else None
        self.measure = None if isinstance(source, Grid) else _read_marginals(source)
        self.d = source.d if isinstance(source, Grid) else len(self.measure or ())
        if self.domain is not None and self.domain.n > 2**63:
            raise TooLargeError("the coordinates of a grid must fit in 64-bit integers")
        self._labels = None if labels is None else np.unique(read_numbers(labels, "labels"))
        self.noise = _read_noise(noise, self._labels)
        if not isinstance(seed, np.random.Generator):
            seed = require_integer("seed", seed, 0)
        entropy = np.random.default_rng(seed).integers(2**63, size=2)
        self._point_rng, self._noise_rng = np.random.default_rng(entropy).spawn(2)
        self._drawn = 0

    @classmethod
    def from_table(
        cls,
        values: Values,
        domain: Grid | None = None,
        *,
        seed: Seed,
        noise: float = 0,
        labels: Values | None = None,
    ) -> ExampleOracle:
        """The oracle of a table on a grid, by default the cube. `labels` defaults to its values.

        >>> X, y = ExampleOracle.from_table([0, 0, 0, 1], seed=0).draw(20)
        >>> bool((y == X.min(axis=1)).all())
        True
        """
        table, grid = read_table(values, domain)
        if not isinstance(grid, Grid):
            raise InputError("an oracle needs coordinates, so the domain must be a Cube or a Grid")
        table, strides = table.copy(), grid.n ** np.arange(grid.d)
        if labels is None and noise:
            labels = table
        return cls(lambda X: table[X @ strides], grid, seed=seed, noise=noise, labels=labels)

    @property
    def drawn(self) -> int:
        """How many examples have been handed out."""
        return self._drawn

    def draw(self, count: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Fresh examples (X, y). X has the shape (count, d); on a grid it holds 0..n−1 as int64."""
        count = require_integer("count", count, 0)
        require_memory(count * (16 * self.d + 40), f"drawing {count} examples")
        X = self._points(count)
        y = self._values(X) if count else np.empty(0, np.int64)
        if self._labels is not None:
            y = self._with_noise(y, self._labels)
        self._drawn += count
        return X, y

    def _points(self, count: int) -> NDArray[Any]:
        if self.domain is not None:
            return self._point_rng.integers(self.domain.n, size=(count, self.d))
        columns = [_draw_marginal(law, count, self._point_rng) for law in self.measure or ()]
        if any(column.shape != (count,) for column in columns):
            raise InputError("each marginal must be a distribution of one number")
        X = read_numbers(np.stack(columns, axis=1), "X")
        require_no_nan(X, "X")
        return X

    def _values(self, X: NDArray[Any]) -> NDArray[Any]:
        # On a copy, so that a function may work in place and may return a view.
        y = read_numbers(self._function(X.copy()), "the function's values")
        if y.shape != (len(X),):
            raise InputError(
                f"the function must return one value a row, so the shape {(len(X),)}, not {y.shape}"
            )
        require_no_nan(y, "y")
        return y.copy()

    def _with_noise(self, y: NDArray[Any], labels: NDArray[Any]) -> NDArray[Any]:
        if not (known := np.isin(y, labels)).all():
            raise InputError(f"the function took the value {y[~known][0]}, which is not in labels")
        if not self.noise:
            return y
        is_wrong = self._noise_rng.random(len(y)) < self.noise
        shifts = is_wrong * self._noise_rng.integers(1, len(labels), len(y))
        return np.asarray(labels[(labels.searchsorted(y) + shifts) % len(labels)])


def _read_noise(noise: Any, labels: NDArray[Any] | None) -> float:
    if not isinstance(noise, Real) or not 0 <= float(noise) <= 1:
        raise InputError(f"noise must be a probability, not {noise!r}")
    if noise and (labels is None or len(labels) < 2):
        raise InputError("noise needs at least two labels to choose from, as in labels=(0, 1)")
    return float(noise)


def _read_marginals(marginals: Any) -> tuple[Marginal, ...]:
    laws = tuple(marginals) if isinstance(marginals, Iterable) else ()
    if not laws:
        raise InputError("give a Cube, a Grid, or a list with one distribution a coordinate")
    for law in laws:
        if not (isinstance(law, Real) or hasattr(law, "rvs")):
            raise InputError(
                f"a marginal is a frozen scipy.stats distribution, a Mixture or a number: {law!r}"
            )
    return laws


def _draw_marginal(law: Marginal, count: int, rng: np.random.Generator) -> NDArray[Any]:
    if isinstance(law, Real):
        return np.full(count, float(law))
    return np.asarray(law.rvs(size=count, random_state=rng))
