"""Jensen's inequality on a finite set."""

from collections.abc import Callable, Set
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from .cases import FUNCTIONS, SPACES, WEIGHTS
from .expectation import is_weight


@kv.claim("classical/jensen/supporting-line")
def jensen_by_supporting_line[X](
    space: Set[X],
    w: Callable[[X], kv.Number],
    f: Callable[[X], kv.Number],
    phi: Callable[[kv.Number], kv.Number],
    slope: Fraction,
) -> kv.Statement:
    r"""If, at the values of $f$, $\varphi$ is above a line that meets it at $E[f]$, then
    $\varphi(E[f]) \le E[\varphi(f)]$."""

    def get_mean() -> Any:
        return kv.mean_over(space, f, weight=w)

    return kv.given(
        weight=is_weight(space, w),
        supported=lambda: kv.for_all(
            space, lambda x: phi(get_mean()) + slope * (f(x) - get_mean()) <= phi(f(x))
        ),
    ).then(lambda: phi(get_mean()) <= kv.mean_over(space, lambda x: phi(f(x)), weight=w))


def average_line(space: Set[Any], w: Any, f: Any, phi: Any, slope: Any) -> kv.Reasons:
    mean = kv.mean_over(space, f, weight=w)
    line = kv.mean_over(space, lambda x: phi(mean) + slope * (f(x) - mean), weight=w)
    return (
        kv.chain(phi(mean))
        .equals(line)
        .at_most(kv.mean_over(space, lambda x: phi(f(x)), weight=w), by=kv.termwise())
    )


jensen_by_supporting_line.check(
    kv.Proof(average_line),
    kv.Exhaustive(space=SPACES, w=WEIGHTS, f=FUNCTIONS, phi=FUNCTIONS[1:], slope=[0]),
    kv.FailsWithout("supported"),
)


def is_below_chord(phi: Callable[[Any], Any], u: Any, m: Any, v: Any) -> kv.Formula:
    """If `m` is between `u` and `v`, then `phi(m)` is at most the chord's value there."""
    return kv.implies([u < m, m < v], (v - u) * phi(m) <= (v - m) * phi(u) + (m - u) * phi(v))


@kv.claim("classical/jensen/slope")
def supporting_line_exists[X](
    space: Set[X], f: Callable[[X], kv.Number], phi: Callable[[kv.Number], kv.Number], m: Fraction
) -> kv.Statement:
    r"""If $\varphi(m)$ is below each chord between values of $f$, then at those values $\varphi$ is
    above some line that meets it at $m$."""
    return kv.given(
        convex=kv.for_all(
            space, lambda x: kv.for_all(space, lambda y: is_below_chord(phi, f(x), m, f(y)))
        )
    ).then(
        kv.exists(
            Fraction,
            lambda slope: kv.for_all(space, lambda x: phi(m) + slope * (f(x) - m) <= phi(f(x))),
        )
    )


def choose_extreme_secant(space: Set[Any], f: Any, phi: Any, m: Any) -> kv.Reasons:
    """The largest slope of a secant from the left, or else the least of all secants."""
    left = kv.filter_set(space, lambda x: f(x) < m)

    def get_slope(x: Any) -> Any:
        return kv.if_then_else(f(x) == m, 0, (phi(f(x)) - phi(m)) / (f(x) - m))

    def support_with(y: Any, extreme: Any) -> kv.Reasons:
        return [
            kv.use_witness(get_slope(y)),
            kv.fix_variables(lambda x: kv.cases(f(x) == m, phi(f(x)) == phi(m), extreme(x))),
        ]

    def use_maximum(y: Any) -> kv.Reasons:
        return [
            f(y) < m,
            support_with(
                y,
                lambda x: kv.cases(
                    f(x) < m,
                    kv.cite_axiom("maximum_bound", S=left, f=get_slope, y=x),
                    is_below_chord(phi, f(y), m, f(x)),
                ),
            ),
        ]

    def use_minimum(y: Any) -> kv.Reasons:
        return support_with(
            y, lambda x: [f(x) > m, kv.cite_axiom("minimum_bound", S=space, f=get_slope, y=x)]
        )

    return kv.cases(
        kv.size_of(left) > 0,
        kv.obtain_witness(kv.cite_axiom("maximum_attained", S=left, f=get_slope), use_maximum),
        kv.cases(
            kv.size_of(space) > 0,
            kv.obtain_witness(kv.cite_axiom("minimum_attained", S=space, f=get_slope), use_minimum),
            kv.use_witness(0),
        ),
    )


supporting_line_exists.check(kv.Proof(choose_extreme_secant))


@kv.claim("classical/jensen", uses=[supporting_line_exists, jensen_by_supporting_line])
def jensen[X](
    space: Set[X],
    w: Callable[[X], kv.Number],
    f: Callable[[X], kv.Number],
    phi: Callable[[kv.Number], kv.Number],
) -> kv.Statement:
    r"""A convex $\varphi$ has $\varphi(E[f]) \le E[\varphi(f)]$. Convexity is needed only at
    $E[f]$, for the chords between values of $f$."""

    def get_mean() -> Any:
        return kv.mean_over(space, f, weight=w)

    return kv.given(
        weight=is_weight(space, w),
        convex=lambda: kv.for_all(
            space,
            lambda x: kv.for_all(space, lambda y: is_below_chord(phi, f(x), get_mean(), f(y))),
        ),
    ).then(lambda: phi(get_mean()) <= kv.mean_over(space, lambda x: phi(f(x)), weight=w))


def choose_supporting_slope(space: Set[Any], w: Any, f: Any, phi: Any) -> kv.Reasons:
    mean = kv.mean_over(space, f, weight=w)
    return kv.obtain_witness(
        supporting_line_exists.at(space, f, phi, mean),
        lambda slope: jensen_by_supporting_line.at(space, w, f, phi, slope),
    )


jensen.check(
    kv.Proof(choose_supporting_slope),
    kv.Exhaustive(space=SPACES, w=WEIGHTS, f=FUNCTIONS, phi=FUNCTIONS),
    kv.FailsWithout("convex"),
)


@kv.claim("classical/jensen/square", uses=[jensen_by_supporting_line])
def square_of_mean_is_small[X](
    space: Set[X], w: Callable[[X], kv.Number], f: Callable[[X], kv.Number]
) -> kv.Statement:
    r"""$E[f]^2 \le E[f^2]$."""
    return kv.given(weight=is_weight(space, w)).then(
        lambda: (
            kv.mean_over(space, f, weight=w) ** 2
            <= kv.mean_over(space, lambda x: f(x) ** 2, weight=w)
        )
    )


square_of_mean_is_small.check(
    kv.Proof(
        lambda space, w, f: jensen_by_supporting_line.at(
            space, w, f, lambda u: u**2, 2 * kv.mean_over(space, f, weight=w)
        )
    )
)
