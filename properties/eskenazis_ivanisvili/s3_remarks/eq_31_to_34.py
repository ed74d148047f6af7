"""Equations (31) to (34): the printed proof of Proposition 4. Coordinates count from 0."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Annotated, Any

import kmono_verify as kv

from ...classical.cube import (
    CubeMap,
    Point,
    characters_are_orthonormal,
    compute_character,
    get_cube,
    get_indices,
)
from ...common import AtLeastTwo
from ..definitions import Points, compute_squared_error, get_samples
from ..tables import list_small_maps

Event = Callable[[Points], bool]
SQUARE = list(product((1, -1), repeat=2))


def compute_confidence(n: kv.Number) -> kv.Number:
    return 1 - kv.ratio(1, 2 * n)


def select_coordinate(i: int) -> Callable[[Point], Any]:
    """The target r_i."""
    return lambda x: x[i]


def is_ambiguous(N: int, X: Points) -> kv.Formula:
    """The event 𝒲 of (32)."""
    return kv.for_all(get_indices(N), lambda j: X[j][0] == X[j][1])


@kv.claim("ei/eq-32")
def two_coordinates_agree(n: AtLeastTwo, N: kv.Natural, *, base: int = 2) -> kv.Statement:
    r"""The event $\mathscr W$, that all $N$ queries have $x_1 = x_2$, has probability $2^{-N}$."""
    return kv.equal(
        kv.probability_over(get_samples(n, N), lambda X: is_ambiguous(N, X)),
        kv.ratio(1, kv.power(base, N)),
    )


def count_agreeing_points(n: int, N: int) -> kv.Reasons:
    samples, agreeing = get_samples(n, N), kv.filter_set(get_cube(n), lambda x: x[0] == x[1])
    ambiguous = kv.filter_set(samples, lambda X: is_ambiguous(N, X))
    return [
        kv.size_of(get_cube(n)) > 0,
        kv.chain(kv.size_of(agreeing))
        .equals(kv.count_where(get_cube(n), lambda x: x[0] == x[1]))
        .equals(
            kv.ratio(kv.size_of(get_cube(n)) + kv.sum_over(get_cube(n), lambda x: x[0] * x[1]), 2),
            by=kv.termwise(lambda x: get_sign_facts(x)),
        )
        .equals(kv.ratio(kv.size_of(get_cube(n)), 2), by=dictators_are_uncorrelated.at(n)),
        ambiguous == kv.CartesianPower(agreeing, N),
        kv.size_of(samples) == kv.power(kv.size_of(get_cube(n)), N),
        kv.chain(kv.count_where(samples, lambda X: is_ambiguous(N, X)))
        .equals(kv.size_of(ambiguous))
        .equals(kv.size_of(kv.CartesianPower(agreeing, N)))
        .equals(kv.power(kv.size_of(agreeing), N))
        .equals(
            kv.power(kv.ratio(kv.size_of(get_cube(n)), 2), N),
            by=kv.size_of(agreeing) == kv.ratio(kv.size_of(get_cube(n)), 2),
        )
        .equals(
            kv.ratio(kv.power(kv.size_of(get_cube(n)), N), kv.power(2, N)),
            by=kv.cite_axiom("power_of_product", a=kv.ratio(kv.size_of(get_cube(n)), 2), b=2, p=N),
        )
        .equals(
            kv.ratio(kv.size_of(samples), kv.power(2, N)),
            by=kv.size_of(samples) == kv.power(kv.size_of(get_cube(n)), N),
        ),
    ]


def get_sign_facts(x: Point) -> kv.Reasons:
    return [kv.any_of(x[i] == 1, x[i] == -1) for i in (0, 1)]


@kv.claim("ei/eq-32/uncorrelated", uses=[characters_are_orthonormal])
def dictators_are_uncorrelated(n: AtLeastTwo) -> kv.Statement:
    r"""$\sum_x x_1 x_2 = 0$ over the cube."""
    return kv.equal(kv.sum_over(get_cube(n), lambda x: x[0] * x[1]), 0)


dictators_are_uncorrelated.check(
    kv.Proof(
        lambda n: [
            kv.size_of(get_cube(n)) > 0,
            (kv.logical_not(kv.set_of(0) == kv.set_of(1))).because(
                kv.is_member(0, kv.set_of(0)), kv.logical_not(kv.is_member(0, kv.set_of(1)))
            ),
            (
                kv.sum_over(
                    get_cube(n),
                    lambda x: (
                        compute_character(kv.set_of(0), x) * compute_character(kv.set_of(1), x)
                    ),
                )
                == 0
            ).because(characters_are_orthonormal.at(n, kv.set_of(0), kv.set_of(1))),
            (
                kv.sum_over(get_cube(n), lambda x: x[0] * x[1])
                == kv.sum_over(
                    get_cube(n),
                    lambda x: (
                        compute_character(kv.set_of(0), x) * compute_character(kv.set_of(1), x)
                    ),
                )
            ).because(kv.termwise()),
        ]
    ),
    kv.Exhaustive(n=[2, 3]),
)
two_coordinates_agree.check(
    kv.Proof(count_agreeing_points, uses=[dictators_are_uncorrelated]),
    kv.Exhaustive(n=[2, 3], N=range(3)),
    kv.FailsWith(base=4),
)


@kv.claim("ei/eq-33", uses=[two_coordinates_agree])
def both_succeed_on_an_ambiguous_sample(
    n: AtLeastTwo, N: kv.Natural, first: Event, second: Event
) -> kv.Statement:
    r"""If $N \le \log_2 n$ and two events, such as $\Omega_{r_1}$ and $\Omega_{r_2}$, each have
    probability above $1 - 1/(2n)$, then their intersection has probability
    $> 1 - 1/n \ge 1 - 2^{-N} = 1 - P(\mathscr W)$, and so meets $\mathscr W$."""
    samples = get_samples(n, N)
    return kv.given(
        few=kv.power(2, N) <= n,
        confident=[
            kv.probability_over(samples, event) > compute_confidence(n) for event in (first, second)
        ],
    ).then(
        [
            kv.chain(kv.probability_over(samples, lambda X: [first(X), second(X)]))
            .greater_than(1 - kv.ratio(1, n))
            .at_least(1 - kv.ratio(1, kv.power(2, N)))
            .equals(
                1 - kv.probability_over(samples, lambda X: is_ambiguous(N, X)),
                by=two_coordinates_agree.at(n, N),
            ),
            kv.exists(samples, lambda X: [first(X), second(X), is_ambiguous(N, X)]),
        ]
    )


def apply_union_bound(n: int, N: int, first: Event, second: Event) -> kv.Reasons:
    samples = get_samples(n, N)
    both = kv.probability_over(samples, lambda X: [first(X), second(X)])
    is_met = kv.exists(samples, lambda X: [first(X), second(X), is_ambiguous(N, X)])
    return [
        kv.size_of(samples) > 0,
        (
            both >= kv.probability_over(samples, first) + kv.probability_over(samples, second) - 1
        ).because(kv.termwise()),
        both > 1 - kv.ratio(1, n),
        kv.ratio(1, n) <= kv.ratio(1, kv.power(2, N)),
        is_met.because(
            kv.assume_negation(),
            (both <= 1 - kv.probability_over(samples, lambda X: is_ambiguous(N, X))).because(
                kv.termwise()
            ),
            two_coordinates_agree.at(n, N),
        ),
    ]


EVENTS = [kv.CyclicFunction((True,)), kv.CyclicFunction((False,))]

both_succeed_on_an_ambiguous_sample.check(
    kv.Proof(apply_union_bound),
    kv.Exhaustive(n=[2], N=[1, 2], first=EVENTS, second=EVENTS),
    kv.FailsWithout("few"),
    kv.FailsWithout("confident"),
)


@kv.claim("ei/eq-34/triangle")
def distance_is_at_most_twice_the_errors(
    n: kv.Natural, f: CubeMap, g: CubeMap, h: CubeMap
) -> kv.Statement:
    r"""$E(f-g)^2 \le 2E(h-f)^2 + 2E(h-g)^2$."""
    distance: Fraction = compute_squared_error(n, f, g)
    errors: Fraction = compute_squared_error(n, h, f) + compute_squared_error(n, h, g)
    return distance <= 2 * errors


distance_is_at_most_twice_the_errors.check(kv.Proof(lambda: kv.termwise()))


@kv.claim(
    "ei/eq-34",
    uses=[dictators_are_uncorrelated, distance_is_at_most_twice_the_errors],
    covers=["ei/eq-31"],
)
def no_hypothesis_serves_both(n: AtLeastTwo, h: CubeMap, *, factor: kv.Number = 2) -> kv.Statement:
    r"""For $r_i(x) = x_i$ and any $h$, $2 = E(r_1-r_2)^2 \le 2E(h-r_1)^2 + 2E(h-r_2)^2$. So the two
    errors are not both below $1/2$, as they are on the events (31)."""
    errors = compute_squared_error(n, h, select_coordinate(0)) + compute_squared_error(
        n, h, select_coordinate(1)
    )
    return (
        kv.chain(2)
        .equals(compute_squared_error(n, select_coordinate(0), select_coordinate(1)))
        .at_most(
            factor * errors,
            by=distance_is_at_most_twice_the_errors.at(
                n, select_coordinate(0), select_coordinate(1), h
            ),
        )
    )


def expand_square(n: int) -> kv.Reasons:
    return [
        kv.size_of(get_cube(n)) > 0,
        dictators_are_uncorrelated.at(n),
        (
            kv.sum_over(get_cube(n), lambda x: (x[0] - x[1]) ** 2)
            == 2 * kv.size_of(get_cube(n)) - 2 * kv.sum_over(get_cube(n), lambda x: x[0] * x[1])
        ).because(kv.termwise(lambda x: get_sign_facts(x))),
    ]


no_hypothesis_serves_both.check(
    kv.Proof(expand_square),
    kv.Exhaustive(n=[2], h=list_small_maps),
    kv.FailsWith(factor=Fraction(199, 100)),
)


Guesses = Annotated[
    tuple[int, ...],
    kv.Requires("a coordinate for each of two points", lambda g: len(g) == 2 and set(g) <= {0, 1}),
]


@kv.measurement
def compute_one_query_success(guesses: tuple[int, ...], i: int) -> kv.Probability:
    """On x_i at n = 2, for a learner that names a consistent dictator; `guesses` breaks ties."""
    named = [guesses[x[0] > 0] if x[0] == x[1] else x.index(x[i]) for x in SQUARE]
    return Fraction(named.count(i), len(SQUARE))


@kv.claim("ei/eq-31/strict-confidence")
def confidence_becomes_strict(guesses: Guesses) -> kv.Statement:
    r"""The step before (31), on the two targets to which the proof applies it: a learner with
    confidence at least $1 - 1/(2n)$ on $r_1$ and $r_2$ has $P(\Omega_{r_i}) > 1 - 1/(2n)$. It is
    read at $n = 2$ and $N = 1$, for the learners that name a consistent dictator."""
    chances = [compute_one_query_success(guesses, i) for i in range(2)]
    return kv.given(confident=[kv.at_least(each, compute_confidence(2)) for each in chances]).then(
        [kv.greater_than(each, compute_confidence(2)) for each in chances]
    )


confidence_becomes_strict.check(kv.Exhaustive(guesses=list(product((0, 1), repeat=2)))).erratum(
    "remark",
    """The proposition assumes confidence at least 1 − 1/(2n), and the proof takes it to be strictly
    more. At n = 2, one query learns each of x₁ and x₂ with probability exactly 3/4, so these two
    targets alone cannot exclude N = log₂ n.""",
    survives="""The proposition. The printed argument gives N ≥ log₂ n, and counting over all the
    functions ±1 and ±xᵢ gives the strict inequality, for randomised learners and at n = 1 too.""",
    repair="ei/proposition-4",
)
