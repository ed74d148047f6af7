"""Tests k-monotonicity from samples with one-sided error: a rejection comes with its proof."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from flint import arb, ctx, fmpq

from kmono_verify import order
from kmono_verify.algorithms.oracles import ExampleOracle
from kmono_verify.errors import InputError, require_integer
from kmono_verify.order.domains import Grid, Poset
from kmono_verify.order.tables import Values, read_numbers


@dataclass(frozen=True, eq=False)
class OneSidedResult:
    """The violating chain from the bottom up, as k + 1 `rows` of the sample with their `points`
    and `values`. All three are empty if the sample was accepted."""

    samples: int
    rows: tuple[int, ...]
    points: NDArray[Any]
    values: NDArray[Any]

    @property
    def accepted(self) -> bool:
        return not self.rows

    def __bool__(self) -> bool:
        return self.accepted


def one_sided_test(oracle: ExampleOracle, k: int = 1, *, samples: int) -> OneSidedResult:
    """Draw examples, and reject exactly if they hold a chain of k + 1 that goes down, up, ….

    A k-monotone function is always accepted. `one_sided_sample_size` says how many `samples`
    catch a function that is far from k-monotone.

    >>> one_sided_test(ExampleOracle.from_table([1, 0], seed=0), samples=20).points.tolist()
    [[0], [1]]
    """
    k = require_integer("k", k, 1)
    if not isinstance(oracle, ExampleOracle):
        raise InputError("oracle must be an ExampleOracle; for X and y, use one_sided_test_on")
    if oracle.noise:
        raise InputError("one-sided error needs an oracle without noise")
    return one_sided_test_on(*oracle.draw(require_integer("samples", samples, 0)), k)


def one_sided_test_on(X: Any, y: Values, k: int = 1) -> OneSidedResult:
    """`one_sided_test` on given examples. Equal rows with different values raise an error.

    >>> result = one_sided_test_on([[2, 2], [0, 3], [1, 0]], [0.5, 9, 0.7])
    >>> result.accepted, result.rows, result.values.tolist()
    (False, (2, 0), [0.7, 0.5])
    """
    k = require_integer("k", k, 1)
    X, y = read_numbers(X, "X"), read_numbers(y, "y")
    if X.ndim != 2 or y.shape != X.shape[:1]:
        raise InputError(
            f"X must be a matrix and y have one value a row; the shapes are {X.shape} and {y.shape}"
        )
    chain: list[int] = []
    if len(X):
        points = X if X.shape[1] else np.zeros((len(X), 1))  # dimension 0 has one point
        chain = order.alternating_chain(y, Poset.from_points(points))
    rows = chain[: k + 1] if len(chain) > k else []
    return OneSidedResult(len(X), tuple(rows), X[rows], y[rows])


def one_sided_sample_size(
    domain: Grid, k: int = 1, *, eps: float | Fraction, delta: float | Fraction = Fraction(1, 3)
) -> int:
    """Uniform samples enough to reject any function eps-far from k-monotone, except with
    probability `delta`. It is 0 if the domain has no chain of k + 1 points.

    On N points it grows as N^(k/(k+1)). docs/testers.md has the proof.

    >>> one_sided_sample_size(Grid(2, 20), eps=0.1)
    9622
    """
    if not isinstance(domain, Grid):
        raise InputError(f"domain must be a Cube or a Grid, not a {type(domain).__name__}")
    length = require_integer("k", k, 1) + 1
    eps, delta = _read_share("eps", eps), _read_share("delta", delta)
    if length > domain.d * (domain.n - 1) + 1 or delta == 1:
        return 0
    size = domain.size
    chains = math.ceil(eps * size / length)
    with ctx.workprec(128):
        log_delta = arb(fmpq(*delta.as_integer_ratio())).log()
        chain_seen = -(log_delta / chains).expm1()
        point_seen = (chain_seen.log() / length).exp()
        some_chain = -size * (-point_seen).log1p()
        one_chain = size * (arb(length).log() - log_delta)
        sizes = [
            batches * int(batch.upper().ceil().unique_fmpz())
            for batches, batch in ((length, some_chain), (1, one_chain))
            if batch.is_finite()  # at a tiny delta, point_seen cannot be told from 1
        ]
    return min(sizes)


def _read_share(name: str, value: Any) -> Fraction:
    problem = f"{name} must be a number above 0 and at most 1, not {value!r}"
    try:
        share = Fraction(str(value))  # a float is the decimal that it prints as
    except ValueError:
        raise InputError(problem) from None
    if not 0 < share <= 1:
        raise InputError(problem)
    return share
