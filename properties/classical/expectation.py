"""Means and probabilities on a finite set: linearity, monotonicity and the union bound.

A claim holds for any weights `w`, and `ID/uniform` is its form with no weights.
"""

from collections.abc import Callable, Set
from typing import Any

import kmono_verify as kv

from .cases import EVENTS, FUNCTIONS, INDEX_SETS, SPACES, WEIGHTS


def is_weight[X](space: Set[X], w: Callable[[X], kv.Number]) -> kv.Formula:
    """`w` is proportional to a probability distribution on `space`."""
    return kv.all_of(kv.for_all(space, lambda x: w(x) >= 0), kv.sum_over(space, w) > 0)


@kv.claim("classical/constant-weight")
def constant_weight_is_uniform[X](
    space: Set[X], f: Callable[[X], kv.Number], c: kv.Positive
) -> kv.Statement:
    """The mean under a constant weight is the uniform mean."""
    return kv.given(not_empty=kv.size_of(space) > 0).then(
        lambda: kv.mean_over(space, f, weight=lambda x: c) == kv.mean_over(space, f)
    )


constant_weight_is_uniform.check(kv.Proof())


@kv.claim("classical/linearity")
def mean_is_linear[X, I](
    space: Set[X],
    w: Callable[[X], kv.Number],
    indices: Set[I],
    c: Callable[[I], kv.Number],
    f: Callable[[I, X], kv.Number],
) -> kv.Statement:
    r"""$E[\sum_i c_i f_i] = \sum_i c_i E[f_i]$."""
    return kv.given(weight=is_weight(space, w)).then(
        lambda: (
            kv.mean_over(space, lambda x: kv.sum_over(indices, lambda i: c(i) * f(i, x)), weight=w)
            == kv.sum_over(
                indices, lambda i: c(i) * kv.mean_over(space, lambda x: f(i, x), weight=w)
            )
        )
    )


mean_is_linear.check(
    kv.Proof(),
    kv.Exhaustive(space=SPACES, w=WEIGHTS, f=FUNCTIONS, indices=INDEX_SETS, c=FUNCTIONS[2:]),
)


@kv.claim("classical/monotonicity")
def mean_is_monotone[X](
    space: Set[X],
    w: Callable[[X], kv.Number],
    f: Callable[[X], kv.Number],
    g: Callable[[X], kv.Number],
) -> kv.Statement:
    r"""If $f \le g$, then $E[f] \le E[g]$."""
    return kv.given(
        weight=is_weight(space, w), ordered=kv.for_all(space, lambda x: f(x) <= g(x))
    ).then(lambda: kv.mean_over(space, f, weight=w) <= kv.mean_over(space, g, weight=w))


mean_is_monotone.check(
    kv.Proof(lambda: kv.termwise()),
    kv.Exhaustive(space=SPACES, w=WEIGHTS, f=FUNCTIONS, g=FUNCTIONS),
    kv.FailsWithout("ordered"),
)


@kv.claim("classical/probabilistic-method")
def some_member_reaches_mean[X](
    space: Set[X], w: Callable[[X], kv.Number], f: Callable[[X], kv.Number]
) -> kv.Statement:
    r"""Some $x$ has $f(x) \ge E[f]$."""
    return kv.given(weight=is_weight(space, w)).then(
        lambda: kv.exists(space, lambda x: f(x) >= kv.mean_over(space, f, weight=w))
    )


def choose_maximum(space: Set[Any], w: Any, f: Any) -> kv.Reasons:
    return [
        (kv.greater_than(kv.size_of(space), 0)).because(
            kv.cite_axiom("size_zero", S=space), kv.cite_axiom("sum_empty", f=w)
        ),
        (kv.mean_over(space, f, weight=w) <= kv.max_over(space, f)).because(kv.termwise()),
        kv.obtain_witness(
            kv.cite_axiom("maximum_attained", S=space, f=f), lambda y: kv.use_witness(y)
        ),
    ]


some_member_reaches_mean.check(
    kv.Proof(choose_maximum), kv.Exhaustive(space=SPACES, w=WEIGHTS, f=FUNCTIONS)
)


def _state_union_bound(space: Set[Any], w: Any, indices: Set[Any], event: Any) -> kv.Formula:
    union: kv.Number = kv.probability_over(
        space, lambda x: kv.exists(indices, lambda i: event(i, x)), weight=w
    )
    return kv.at_most(
        union,
        kv.sum_over(indices, lambda i: kv.probability_over(space, lambda x: event(i, x), weight=w)),
    )


def count_events(space: Set[Any], indices: Set[Any], event: Any, w: Any = None) -> kv.Reasons:
    def occurs(x: Any) -> kv.Formula:
        return kv.exists(indices, lambda i: event(i, x))

    def count(x: Any) -> Any:
        return kv.count_where(indices, lambda i: event(i, x))

    def bound_indicator(x: Any) -> kv.Reasons:
        indicator: kv.Number = kv.if_then_else(occurs(x), 1, 0)
        return (kv.at_most(indicator, count(x))).because(
            kv.cite_axiom("sum_member", S=indices, f=lambda i: kv.if_then_else(event(i, x), 1, 0))
        )

    return (
        kv.chain(kv.probability_over(space, occurs, weight=w))
        .at_most(kv.mean_over(space, count, weight=w), by=kv.termwise(bound_indicator))
        .equals(
            kv.sum_over(
                indices, lambda i: kv.probability_over(space, lambda x: event(i, x), weight=w)
            )
        )
    )


@kv.claim("classical/union-bound")
def union_bound[X, I](
    space: Set[X], w: Callable[[X], kv.Number], indices: Set[I], event: Callable[[I, X], bool]
) -> kv.Statement:
    r"""$P[\bigcup_i A_i] \le \sum_i P[A_i]$."""
    return kv.given(weight=is_weight(space, w)).then(
        lambda: _state_union_bound(space, w, indices, event)
    )


union_bound.check(
    kv.Proof(count_events),
    kv.Exhaustive(space=SPACES, w=WEIGHTS, indices=INDEX_SETS, event=EVENTS),
    kv.FailsIfStrict(),
)


@kv.claim("classical/union-bound/uniform")
def uniform_union_bound[X, I](
    space: Set[X], indices: Set[I], event: Callable[[I, X], bool]
) -> kv.Statement:
    r"""$P[\bigcup_i A_i] \le \sum_i P[A_i]$."""
    return kv.given(not_empty=kv.size_of(space) > 0).then(
        lambda: _state_union_bound(space, None, indices, event)
    )


uniform_union_bound.check(
    kv.Proof(lambda space, indices, event: count_events(space, indices, event))
)
