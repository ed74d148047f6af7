"""Lemma 4.3: runs of `CouponCollectingLearner`."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

lazy import numpy as np

import kmono_verify as kv
from kmono_verify import algorithms, order
from kmono_verify.objects import Function, GridFunction

from ...classical.probability import markov_for_multiples
from ...common import QUARTER, TENTH
from ..appendix.coupons import round_up
from .lemma_4_3 import a_point_is_rarely_wrong, compute_proof_size, the_votes_are_few
from .noise import NoiseRate
from .noisy_runs import list_points


def compute_error(learner: Any, f: Function) -> Fraction:
    """The exact share of the grid on which a fitted learner differs from f."""
    return Fraction(int((learner.predict(list_points(f)) != f.table).sum()), f.size)


def compute_printed_run_size(f: Function, eta: Fraction, eps: Fraction, delta: Fraction) -> int:
    return round_up(compute_proof_size(f.size, eta, eps, delta))


def compute_prescribed_size(f: Function, eta: Fraction, eps: Fraction, delta: Fraction) -> int:
    learner = algorithms.CouponCollectingLearner(f.side, float(eta))
    return learner.sample_size(f.d, eps=eps, delta=delta)


def keep_all_labels(X: Any, y: Any) -> tuple[Any, Any]:
    return X, y


def keep_first_labels(X: Any, y: Any) -> tuple[Any, Any]:
    first = np.unique(X @ (X.max() + 1) ** np.arange(X.shape[1]), return_index=True)[1]
    return X[first], y[first]


@kv.claim("black/lemma-4.3/runs", uses=[the_votes_are_few])
def the_vote_learns(
    f: GridFunction,
    eta: NoiseRate,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    *,
    size: Callable[..., int] = compute_printed_run_size,
    voters: Callable[[Any, Any], tuple[Any, Any]] = keep_all_labels,
) -> kv.Statement:
    r"""From $s = m\ln(2m/\delta)N^{2d}$ examples with noise $\eta$, rounded up, where
    $m = 2\ln(4/\varepsilon\delta)/(1-2\eta)^2$, the vote at each point learns
    $f\colon [N]^d \to \{\pm1\}$ to error $\varepsilon$, except with probability $\delta$. Every
    $f$ is $k$-monotone for some $k$, and $s$ does not depend on $k$."""
    samples = size(f, eta, eps, delta)

    def fails(rng: Any) -> bool:
        oracle = algorithms.ExampleOracle.from_table(
            f.table, order.Grid(f.side, f.d), seed=rng, noise=float(eta), labels=(-1, 1)
        )
        learner = algorithms.CouponCollectingLearner(f.side, float(eta))
        return compute_error(learner.fit(*voters(*oracle.draw(samples))), f) > eps

    return kv.given(into_signs=f.image <= {-1, 1}).then(
        kv.at_most(kv.probability("the error is above ε", fails), delta)
    )


def build_checkerboard(side: int, d: int) -> Function:
    """The zigzag of the weight that turns at every level."""
    weights = (sum(x // side**i % side for i in range(d)) for x in range(side**d))
    return Function(tuple((-1) ** (weight + 1) for weight in weights), side)


def build_run_evidence(*targets: Function) -> kv.MonteCarlo:
    return kv.MonteCarlo(f=targets, eta=[QUARTER], eps=[TENTH], delta=[TENTH], trials=40)


the_vote_learns.check(
    build_run_evidence(build_checkerboard(2, 3)), kv.FailsWith(voters=keep_first_labels)
)


@kv.claim("black/lemma-4.3/sharp", uses=[a_point_is_rarely_wrong, markov_for_multiples])
def the_vote_learns_from_fewer_examples(
    f: GridFunction,
    eta: NoiseRate,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    *,
    voters: Callable[[Any, Any], tuple[Any, Any]] = keep_all_labels,
) -> kv.Statement:
    r"""$2N^d\ln(1/\varepsilon\delta)/(1-2\eta)^2$ examples are enough, with no hidden logarithm.
    This is the `sample_size` of `CouponCollectingLearner`."""
    return the_vote_learns(f, eta, eps, delta, size=compute_prescribed_size, voters=voters)


the_vote_learns_from_fewer_examples.check(
    build_run_evidence(build_checkerboard(5, 2), build_checkerboard(2, 5)),
    kv.FailsWith(voters=keep_first_labels),
)
