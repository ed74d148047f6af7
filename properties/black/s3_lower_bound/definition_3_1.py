"""Definition 3.1: the distribution of a term. The literal form is in `construction`."""

from typing import Any

import kmono_verify as kv
from kmono_verify import families
from kmono_verify.reference.talagrand import Parameters, Shape

from ..definitions import build_cube, is_below, is_strictly_below
from .construction import build_multisets, build_term, convert_mask, satisfies_term


@kv.claim("black/definition-3.1")
def terms_have_their_law(
    d: kv.PositiveInt, w: kv.PositiveInt, term: kv.Natural, *, extra_draws: int = 0
) -> kv.Statement:
    r"""A term is the indicator of $w$ independent uniform coordinates. The library draws each term
    with the probability that this gives it."""

    def count_draws(rng: Any, trials: int) -> int:
        p = Parameters.printed(d, k=1, r=2, shape=Shape(w + extra_draws, (0, d + 1), (trials,)))
        return int(
            (families.talagrand_yes(p, seed=int(rng.integers(2**62))).terms[0] == term).sum()
        )

    drawn = kv.probability("the term is drawn", count=count_draws)
    exact = kv.probability_over(
        build_multisets(d, w), lambda multiset: build_term(d, multiset) == convert_mask(term, d)
    )
    return [kv.at_most(drawn, exact), kv.at_least(drawn, exact)]


terms_have_their_law.check(
    kv.MonteCarlo(d=[3], w=[3], term=[0b001, 0b110, 0b111], trials=20_000),
    kv.FailsWith(extra_draws=1),
)


@kv.claim("black/definition-3.1/satisfaction")
def satisfying_points_lie_above_the_term(
    d: kv.PositiveInt, w: kv.PositiveInt, *, order: Any = is_below
) -> kv.Statement:
    r"""$t \preceq x$ exactly when $x$ has a 1 at each coordinate that was drawn for $t$."""
    return kv.for_all(
        build_multisets(d, w),
        lambda multiset: kv.for_all(
            build_cube(d),
            lambda x: kv.iff(order(build_term(d, multiset), x), satisfies_term(x, multiset)),
        ),
    )


satisfying_points_lie_above_the_term.check(
    kv.Exhaustive(d=range(1, 4), w=[1, 2]), kv.FailsWith(order=is_strictly_below)
)
