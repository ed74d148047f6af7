"""Markov's and Chebyshev's inequalities on a finite set."""

from collections.abc import Callable, Set
from typing import Any

import kmono_verify as kv

from .cases import FUNCTIONS, SPACES, WEIGHTS
from .expectation import is_weight


@kv.claim("classical/markov")
def markov[X](
    space: Set[X], w: Callable[[X], kv.Number], f: Callable[[X], kv.Number], t: kv.Positive
) -> kv.Statement:
    r"""If $f \ge 0$ and $t > 0$, then $P[f \ge t] \le E[f]/t$."""
    return kv.given(
        weight=is_weight(space, w), non_negative=kv.for_all(space, lambda x: f(x) >= 0)
    ).then(
        lambda: kv.at_most(
            kv.probability_over(space, lambda x: f(x) >= t, weight=w),
            kv.mean_over(space, f, weight=w) / t,
        )
    )


markov.check(
    kv.Proof(lambda: kv.termwise()),
    kv.Exhaustive(space=SPACES, w=WEIGHTS, f=FUNCTIONS, t=[1, 2]),
    kv.FailsIfStrict(),
    kv.FailsWithout("non_negative"),
)


@kv.claim("classical/markov/uniform")
def uniform_markov[X](space: Set[X], f: Callable[[X], kv.Number], t: kv.Positive) -> kv.Statement:
    r"""If $f \ge 0$ and $t > 0$, then $P[f \ge t] \le E[f]/t$ under the uniform distribution."""
    return kv.given(
        not_empty=kv.size_of(space) > 0, non_negative=kv.for_all(space, lambda x: f(x) >= 0)
    ).then(lambda: kv.probability_over(space, lambda x: f(x) >= t) <= kv.mean_over(space, f) / t)


uniform_markov.check(
    kv.Proof(lambda: kv.termwise()),
    kv.Exhaustive(space=SPACES, f=FUNCTIONS, t=[1, 3]),
    kv.FailsWithout("non_negative"),
)


def _state_chebyshev(space: Set[Any], w: Any, f: Any, t: Any) -> kv.Formula:
    mean = kv.mean_over(space, f, weight=w)
    variance = kv.mean_over(space, lambda x: (f(x) - mean) ** 2, weight=w)
    tail: kv.Number = kv.probability_over(space, lambda x: abs(f(x) - mean) >= t, weight=w)
    return kv.at_most(tail, variance / t**2)


def square_deviation(space: Set[Any], f: Any, t: Any, w: Any = None) -> kv.Reasons:
    mean = kv.mean_over(space, f, weight=w)
    return kv.termwise(
        lambda x: kv.if_then_else(abs(f(x) - mean) >= t, 1, 0) <= (f(x) - mean) ** 2 / t**2
    )


@kv.claim("classical/chebyshev")
def chebyshev[X](
    space: Set[X], w: Callable[[X], kv.Number], f: Callable[[X], kv.Number], t: kv.Positive
) -> kv.Statement:
    r"""For $t > 0$, $P[|f - E[f]| \ge t] \le \mathrm{Var}[f]/t^2$."""
    return kv.given(weight=is_weight(space, w)).then(lambda: _state_chebyshev(space, w, f, t))


chebyshev.check(
    kv.Proof(square_deviation),
    kv.Exhaustive(space=SPACES, w=WEIGHTS, f=FUNCTIONS, t=[1, 2]),
    kv.FailsIfStrict(),
)


@kv.claim("classical/chebyshev/uniform")
def uniform_chebyshev[X](
    space: Set[X], f: Callable[[X], kv.Number], t: kv.Positive
) -> kv.Statement:
    r"""For $t > 0$, $P[|f - E[f]| \ge t] \le \mathrm{Var}[f]/t^2$."""
    return kv.given(not_empty=kv.size_of(space) > 0).then(
        lambda: _state_chebyshev(space, None, f, t)
    )


uniform_chebyshev.check(kv.Proof(lambda space, f, t: square_deviation(space, f, t)))
