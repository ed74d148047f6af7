"""Answers statistical queries from noisy examples, after Kearns, "Efficient Noise-Tolerant Learning
from Statistical Queries". This is Theorem A.1 in Black's paper."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kmono_verify.algorithms.learner import Share
from kmono_verify.algorithms.noisy_labels import SignClassifier, answer_sample_size, read_noise
from kmono_verify.errors import InputError, require_integer, require_share
from kmono_verify.memory import require_memory
from kmono_verify.order.tables import Values, read_numbers

# Takes points and their signs. Returns values in [−1, 1]: one a row, or a column for each query.
type Query = Callable[[NDArray[Any], NDArray[Any]], Any]
# Takes points, and returns a score a row, positive for the label +1.
type Hypothesis = Callable[[NDArray[Any]], Any]


class StatisticalQueryOracle:
    """Estimates E[query(x, f(x))] from examples whose ±1 labels are wrong with chance `noise`.

    The examples are split among `rounds` calls of `ask`, so a query may depend on earlier answers.
    Queries that do not should share a call. `asked` counts the queries.

    >>> oracle = StatisticalQueryOracle([[0], [0], [0], [0]], [1, 1, 1, -1], noise=0.25)
    >>> float(oracle.ask(lambda X, y: y))
    1.0
    """

    def __init__(self, X: Any, y: Values, *, noise: float = 0, rounds: int = 1) -> None:
        self.noise, self.rounds = read_noise(noise), require_integer("rounds", rounds, 1)
        self._points, labels = read_numbers(X, "X"), read_numbers(y, "y")
        if self._points.ndim != 2 or labels.shape != self._points.shape[:1]:
            raise InputError("X must be a matrix, and y have one value a row")
        if not (np.abs(labels) == 1).all():
            raise InputError("y must hold only -1 and 1")
        if len(labels) < self.rounds:
            raise InputError(f"{len(labels)} samples are too few for {self.rounds} rounds")
        self._labels = labels.astype(np.int64)
        self.d = self._points.shape[1]
        self.asked = self._calls = 0

    @staticmethod
    def sample_size(
        queries: int, *, tolerance: Share, delta: Share = 1 / 3, noise: float = 0, rounds: int = 1
    ) -> int:
        """Examples enough for all answers to be within `tolerance`, except with chance `delta`."""
        return require_integer("rounds", rounds, 1) * answer_sample_size(
            require_integer("queries", queries, 1),
            Fraction(require_share("tolerance", tolerance)) ** 2,
            require_share("delta", delta),
            read_noise(noise),
        )

    def ask(self, query: Query) -> Any:
        """An unbiased estimate of the query's mean, or an array of them, one a column."""
        if self._calls == self.rounds:
            raise InputError(f"all {self.rounds} rounds of queries are used up")
        rows = slice(self._calls, None, self.rounds)
        self._calls += 1
        points, labels = self._points[rows], self._labels[rows]
        answer = _mean(query, points, labels)
        if self.noise:
            flipped = _mean(query, points, -labels)
            answer = ((1 - self.noise) * answer - self.noise * flipped) / (1 - 2 * self.noise)
        self.asked += answer.size
        return answer


class StatisticalQueryLearner(SignClassifier):
    """Runs a statistical-query algorithm on examples with an unknown noise rate up to `noise`.

    `algorithm` takes a `StatisticalQueryOracle` and returns a hypothesis: a function of X that is
    positive for the sign +1. It asks at most `queries` queries in `rounds` calls. It runs on half
    of the examples once for each of `noise_guesses_`, and the hypothesis with the fewest mistakes
    on the other half is kept. `sample_size` holds if answers within `tolerance` give the algorithm
    error at most eps/2.

    >>> def constant(oracle):
    ...     mean = oracle.ask(lambda X, y: y)
    ...     return lambda X: np.full(len(X), mean)
    >>> learner = StatisticalQueryLearner(constant, queries=1, tolerance=0.5, noise=0.3)
    >>> learner.fit([[0]] * 6, [1, 1, 0, 1, 1, 1]).predict([[0]]).tolist()
    [1]
    """

    def __init__(
        self,
        algorithm: Callable[[StatisticalQueryOracle], Hypothesis],
        *,
        queries: int,
        tolerance: Share,
        noise: float = 0,
        rounds: int = 1,
    ) -> None:
        self.algorithm = algorithm
        self.queries = queries
        self.tolerance = tolerance
        self.noise = noise
        self.rounds = rounds

    def fit(self, X: Any, y: Any) -> Self:
        """Try every guess. `noise_` is the one that won, which need not be near the true rate."""
        if not callable(self.algorithm):
            raise InputError("algorithm must be a function of a StatisticalQueryOracle")
        queries, guesses = require_integer("queries", self.queries, 1), self._guess_count()
        require_memory(24 * guesses, f"trying {guesses} noise rates")
        self.noise_guesses_ = (np.arange(guesses) + 0.5) * (float(self.noise) / guesses)
        points, labels = self._signed_training_data(X, y)
        split = len(labels) // 2 if guesses > 1 else len(labels)
        fewest = math.inf
        for guess in self.noise_guesses_.tolist():
            oracle = StatisticalQueryOracle(
                points[:split], labels[:split], noise=guess, rounds=self.rounds
            )
            hypothesis = self.algorithm(oracle)
            if oracle.asked > queries:
                raise InputError(f"the algorithm asked {oracle.asked} queries, over {queries}")
            mistakes = _mistakes(hypothesis, points[split:], labels[split:]) if guesses > 1 else 0
            if mistakes < fewest:
                fewest, self.hypothesis_, self.noise_ = mistakes, hypothesis, guess
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class that the chosen hypothesis gives each row."""
        points = self._query_points(X)
        return self._classes_of(_scores(self.hypothesis_, points))

    def _guess_count(self) -> int:
        """So many that the nearest guess moves an answer by at most half the tolerance."""
        noise, tolerance = read_noise(self.noise), require_share("tolerance", self.tolerance)
        return max(math.ceil(2 * noise / (tolerance * (1 - 2 * noise))), 1)

    def _prescribed(self, d: int, eps: float, delta: float) -> int:
        guesses = self._guess_count()
        answering = StatisticalQueryOracle.sample_size(
            self.queries,
            tolerance=self.tolerance / 2 if self.noise else self.tolerance,
            delta=delta / 2 if guesses > 1 else delta,
            noise=self.noise,
            rounds=self.rounds,
        )
        if guesses == 1:
            return answering
        # Each correlation with the target is needed to within eps/2, so each error to eps/4.
        choosing = answer_sample_size(guesses, Fraction(eps / 2) ** 2, delta / 2, float(self.noise))
        return 2 * max(answering, choosing)


def _mean(query: Query, points: NDArray[Any], labels: NDArray[Any]) -> Any:
    # On copies, so that a query may work in place.
    values = read_numbers(query(points.copy(), labels.copy()), "a query's values")
    if values.ndim not in (1, 2) or len(values) != len(points):
        raise InputError(f"a query must return one value or row a point, not shape {values.shape}")
    if not ((values >= -1) & (values <= 1)).all():
        raise InputError("a query's values must lie between -1 and 1")
    return values.mean(axis=0, dtype=np.float64)


def _scores(hypothesis: Hypothesis, points: NDArray[Any]) -> NDArray[Any]:
    scores = read_numbers(hypothesis(points.copy()), "a hypothesis's values")
    if scores.shape != (len(points),):
        raise InputError(f"a hypothesis must return one value a row, not shape {scores.shape}")
    return scores


def _mistakes(hypothesis: Hypothesis, points: NDArray[Any], labels: NDArray[Any]) -> int:
    return int(np.count_nonzero((_scores(hypothesis, points) > 0) != (labels > 0)))
