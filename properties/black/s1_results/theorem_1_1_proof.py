"""For large k no function is far from k-monotone, which refutes Theorems 1.1 and 1.5."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import kmono_verify as kv

from ...classical.sample_means import sample_mean_concentrates
from ...common import HALF
from .. import definitions as black
from ..definitions import Epsilon, ImageSize, Point, Table, build_cube
from ..definitions import compute_hamming_weight as compute_weight
from .complexity import can_test, can_test_one_sided, has_far_function

SQUARE = list(build_cube(2))
PARITY = frozendict({x: (1 + sum(x)) % 2 for x in SQUARE})


@kv.claim("black/theorem-1.1/weight-increases")
def weight_increases(d: kv.Natural, x: Point, y: Point, *, step: int = 1) -> kv.Statement:
    r"""On the cube, $x \prec y$ implies $|x| + 1 \le |y|$."""
    return kv.given(
        in_cube=[kv.is_member(each, build_cube(d)) for each in (x, y)],
        below=lambda: black.is_strictly_below(x, y),
    ).then(lambda: compute_weight(x) + step <= compute_weight(y))


def find_differing_coordinate(d: int, x: Point, y: Point) -> kv.Reasons:
    indices = kv.IntegerInterval(0, d - 1)
    differs = kv.exists(indices, lambda i: x[i] != y[i])
    return [
        kv.all_of(kv.domain_of(x) == indices, kv.domain_of(y) == indices),
        kv.for_all(indices, lambda i: x[i] <= y[i]),
        kv.for_all(indices, lambda i: [kv.is_integer(x[i]), kv.is_integer(y[i])]),
        (
            compute_weight(y) - compute_weight(x) == kv.sum_over(indices, lambda i: y[i] - x[i])
        ).because(
            kv.unfold_definitions(compute_weight),
            kv.rewrite_goal(kv.domain_of(x) == indices),
            kv.rewrite_goal(kv.domain_of(y) == indices),
        ),
        kv.obtain_witness(
            differs.because(
                kv.assume_negation(), kv.all_of(x == y).because(kv.apply_extensionality())
            ),
            lambda j: [
                x[j] + 1 <= y[j],
                kv.cite_axiom("sum_member", S=indices, f=lambda i: y[i] - x[i], y=j),
            ],
        ),
    ]


weight_increases.check(
    kv.Proof(find_differing_coordinate),
    kv.Exhaustive(d=[2], x=SQUARE, y=SQUARE),
    kv.FailsWith(step=2),
)


@kv.claim("black/theorem-1.1/chain-step", uses=[weight_increases])
def chain_step_changes_the_value(
    d: kv.Natural, k: kv.Natural, g: Table[Point], chain: Sequence[Point], j: kv.Natural
) -> kv.Statement:
    r"""In an alternating chain $x_0 \prec \dots \prec x_k$ of the cube, each step raises the weight
    and changes $g$, and the first one lowers $g$."""
    return kv.given(**state_chain(d, k, g, chain), index=j < k).then(
        lambda: [
            compute_weight(chain[j]) + 1 <= compute_weight(chain[j + 1]),
            g[chain[j + 1]] != g[chain[j]],
            kv.implies(j == 0, g[chain[j + 1]] < g[chain[j]]),
        ]
    )


def state_chain(d: int, k: int, g: Table[Point], chain: Sequence[Point]) -> dict[str, Any]:
    return {
        "on_cube": kv.domain_of(g) == build_cube(d),
        "in_cube": kv.is_member(chain, kv.CartesianPower(build_cube(d), k + 1)),
        "alternating": black.is_alternating_chain(g, chain),
    }


def read_step(d: int, k: int, g: Table[Point], chain: Sequence[Point], j: int) -> kv.Reasons:
    indices = kv.IntegerInterval(0, k + 1 - 1)
    x, y = chain[j], chain[j + 1]
    return [
        kv.domain_of(chain) == indices,
        kv.all_of(kv.is_member(j, indices), kv.is_member(j + 1, indices)),
        kv.all_of(kv.is_member(x, build_cube(d)), kv.is_member(y, build_cube(d))),
        kv.all_of(
            black.is_strictly_below(x, y),
            kv.if_then_else((j + 1) % 2 == 1, g[y] < g[x], g[y] > g[x]),
        ).because(j + 1 - 1 == j, kv.specialize_fact(black.is_alternating_chain(g, chain), j + 1)),
        weight_increases.at(d, x, y),
    ]


CHAINS: dict[str, Any] = {
    "d": [2],
    "k": [2],
    "g": [PARITY],
    "chain": [((0, 0), (0, 1), (1, 1)), ((0, 1), (1, 0), (1, 1))],
    "j": range(3),
}

chain_step_changes_the_value.check(
    kv.Proof(read_step), kv.Exhaustive(**CHAINS), kv.FailsWithout("alternating")
)


@kv.claim("black/theorem-1.1/chain-weight", uses=[chain_step_changes_the_value])
def chain_weight_increases(
    d: kv.Natural, k: kv.Natural, g: Table[Point], chain: Sequence[Point], j: kv.Natural
) -> kv.Statement:
    r"""An alternating chain $x_0 \prec \dots \prec x_k$ of the cube has $|x_j| \ge |x_0| + j$."""
    return kv.given(**state_chain(d, k, g, chain)).then(lambda: bound_weight(k, chain, j))


def bound_weight(k: int, chain: Sequence[Point], j: int) -> kv.Formula:
    return kv.implies(j <= k, lambda: compute_weight(chain[j]) >= compute_weight(chain[0]) + j)


def induct_on_index(d: int, k: int, g: Table[Point], chain: Sequence[Point], j: int) -> kv.Reasons:
    step = kv.cases(j < k, chain_step_changes_the_value.at(d, k, g, chain, j))
    return bound_weight(k, chain, j).because(kv.induction(j, step=step))


chain_weight_increases.check(
    kv.Proof(induct_on_index), kv.Exhaustive(**CHAINS), kv.FailsWithout("alternating")
)


def is_outside_band(d: int, t: kv.Number, x: Point) -> kv.Formula:
    deviation: Any = compute_weight(x) - kv.ratio(d, 2)
    return kv.all_of(abs(deviation) >= t)


@kv.claim("black/theorem-1.1/band", uses=[chain_step_changes_the_value, chain_weight_increases])
def band_functions_are_k_monotone(
    d: kv.Natural, r: ImageSize, k: kv.PositiveInt, t: kv.Positive, g: Table[Point]
) -> kv.Statement:
    r"""If $g\colon \{0,1\}^d \to [r]$ is 0 wherever $||x| - d/2| \ge t$, and $k \ge 2t + 1$, then
    $g$ is $k$-monotone."""
    cube = build_cube(d)
    return kv.given(
        function=kv.is_member(g, black.build_functions(cube, r)),
        zero=lambda: kv.for_all(cube, lambda x: kv.implies(is_outside_band(d, t, x), g[x] == 0)),
        large_k=k >= 2 * t + 1,
    ).then(lambda: black.is_k_monotone(g, k))


def bound_chain_ends(d: int, k: int, t: Fraction, g: Table[Point]) -> kv.Reasons:
    cube = build_cube(d)

    def refute_chain(chain: Sequence[Point]) -> kv.Reasons:
        def state_support(j: Any) -> kv.Formula:
            x = chain[j]
            return kv.all_of(g[x] >= 0, kv.implies(is_outside_band(d, t, x), g[x] == 0)).because(
                kv.is_member(j, kv.IntegerInterval(0, k + 1 - 1)), kv.is_member(x, cube)
            )

        return [
            kv.is_member(chain, kv.CartesianPower(cube, k + 1)),
            *(state_support(j) for j in (0, 1, k - 1, k)),
            *(chain_step_changes_the_value.at(d, k, g, chain, j) for j in (0, k - 1)),
            chain_weight_increases.at(d, k, g, chain, k - 1),
        ]

    has_chain = kv.exists(
        kv.CartesianPower(kv.domain_of(g), k + 1), lambda c: black.is_alternating_chain(g, c)
    )
    return [
        kv.domain_of(g) == cube,
        kv.for_all(cube, lambda x: g[x] >= 0),
        kv.logical_not(has_chain).because(
            kv.assume_negation(), kv.obtain_witness(has_chain, refute_chain)
        ),
    ]


band_functions_are_k_monotone.check(
    kv.Proof(bound_chain_ends),
    kv.Exhaustive(
        d=[2],
        r=[2],
        k=[1, 2],
        t=[HALF],
        g=[PARITY, frozendict({x: 1 - value for x, value in PARITY.items()})],
    ),
    kv.FailsWithout("zero"),
    kv.FailsWithout("large_k"),
)


@kv.claim("black/theorem-1.1/tail-mass", uses=[sample_mean_concentrates])
def the_tails_are_light(d: kv.PositiveInt, t: kv.Positive, *, rate: int = 2) -> kv.Statement:
    r"""A uniform point of the cube has $P[\,||x| - d/2| \ge t\,] \le 2e^{-2t^2/d}$."""
    tail = kv.probability_over(build_cube(d), lambda x: is_outside_band(d, t, x))
    return [kv.at_most(tail, 2 * kv.exp(-rate * t * t / d))]


def apply_hoeffding(d: int, t: Fraction) -> kv.Reasons:
    bits, indices = kv.IntegerInterval(0, 1), kv.IntegerInterval(0, d - 1)
    points, mean = kv.CartesianPower(bits, d), kv.mean_over(bits, lambda b: b)

    def compute_deviation(x: Any) -> Any:
        return abs(kv.mean_over(indices, lambda j: x[j]) - mean)

    def compare_events(x: Point) -> kv.Reasons:
        return [
            (compute_weight(x) == kv.sum_over(indices, lambda j: x[j])).because(
                kv.unfold_definitions(compute_weight), kv.rewrite_goal(kv.domain_of(x) == indices)
            ),
            compute_deviation(x) == abs(compute_weight(x) - kv.ratio(d, 2)) / d,
            kv.implies(is_outside_band(d, t, x), compute_deviation(x) >= t / d),
        ]

    return [
        mean == HALF,
        kv.size_of(indices) == d,
        kv.size_of(points) > 0,
        kv.chain(kv.probability_over(build_cube(d), lambda x: is_outside_band(d, t, x)))
        .equals(
            kv.probability_over(points, lambda x: is_outside_band(d, t, x)),
            by=kv.unfold_definitions(build_cube),
        )
        .at_most(
            kv.probability_over(points, lambda x: compute_deviation(x) >= t / d),
            by=kv.termwise(compare_events),
        )
        .at_most(
            2 * kv.exp(-2 * t * t / d),
            by=sample_mean_concentrates.at(bits, lambda b: b, 0, 1, d, t / d),
        ),
    ]


the_tails_are_light.check(
    kv.Proof(apply_hoeffding), kv.Exhaustive(d=[1, 2, 6], t=[HALF, 1, 3]), kv.FailsWith(rate=3)
)


@kv.claim(
    "black/theorem-1.1/nothing-is-far", uses=[band_functions_are_k_monotone, the_tails_are_light]
)
def nothing_is_far(
    d: kv.PositiveInt, r: ImageSize, k: kv.PositiveInt, eps: Epsilon
) -> kv.Statement:
    r"""If $k > 1 + \sqrt{2d\ln(2/\varepsilon)}$, then no $f\colon \{0,1\}^d \to [r]$ is
    $\varepsilon$-far from $k$-monotone."""
    return kv.given(large_k=(k - 1) ** 2 > 2 * d * kv.log(kv.ratio(2, eps))).then(
        lambda: kv.logical_not(has_far_function(build_cube(d), r, k, eps))
    )


def zero_the_tails(d: int, r: int, k: int, eps: Fraction) -> kv.Reasons:
    cube, t, threshold = build_cube(d), kv.ratio(k - 1, 2), kv.log(kv.ratio(2, eps))
    functions, concepts = black.build_functions(cube, r), black.build_k_monotone_class(cube, r, k)
    tail = kv.probability_over(cube, lambda x: is_outside_band(d, t, x))

    def truncate(f: Table[Point]) -> kv.Reasons:
        g = kv.build_map(cube, lambda x: kv.if_then_else(is_outside_band(d, t, x), 0, f[x]))
        return [
            kv.domain_of(f) == cube,
            kv.is_member(g, functions).because(kv.unfold_definitions(black.build_functions)),
            kv.is_member(g, concepts).because(band_functions_are_k_monotone.at(d, r, k, t, g)),
            (black.compute_distance(f, g) <= tail).because(
                kv.unfold_definitions(black.compute_distance),
                kv.rewrite_goal(kv.domain_of(f) == cube),
                kv.termwise(),
            ),
        ]

    return [
        threshold > 0,
        kv.greater_than(t, 0).because((k - 1) ** 2 > 0),
        kv.size_of(cube) > 0,
        kv.chain(tail)
        .at_most(2 * kv.exp(kv.ratio(-2 * t * t, d)), by=the_tails_are_light.at(d, t))
        .less_than(2 * kv.exp(-threshold), by=2 * t * t / d > threshold)
        .equals(eps),
        kv.for_all(
            functions,
            lambda f: kv.logical_not(black.is_far(f, concepts, eps)).because(truncate(f)),
        ),
    ]


nothing_is_far.check(
    kv.Proof(zero_the_tails),
    kv.Exhaustive(d=[1, 2], r=[2], k=[1, 4], eps=[HALF]),
    kv.FailsWithout("large_k"),
)


@kv.claim("black/theorem-1.1/no-examples")
def no_example_is_needed(
    d: kv.PositiveInt, r: ImageSize, k: kv.PositiveInt, eps: Epsilon
) -> kv.Statement:
    r"""If no function is $\varepsilon$-far, a tester with one-sided error needs no example."""
    cube = build_cube(d)
    return kv.given(none_far=kv.logical_not(has_far_function(cube, r, k, eps))).then(
        lambda: [can_test_one_sided(0, cube, r, k, eps), can_test(0, cube, r, k, eps)]
    )


def accept_always(d: int, r: int, k: int, eps: Fraction) -> kv.Reasons:
    cube = build_cube(d)
    concepts = black.build_k_monotone_class(cube, r, k)

    def accept(sample: Sequence[Point], labels: black.Labels) -> Any:
        return 1

    return [
        kv.for_all(
            concepts,
            lambda f: kv.equal(black.compute_acceptance(accept, 0, f), 1).because(
                kv.size_of(kv.CartesianPower(kv.domain_of(f), 0)) == 1
            ),
        ),
        kv.for_all(
            black.build_functions(cube, r), lambda f: kv.logical_not(black.is_far(f, concepts, eps))
        ),
        black.is_tester(accept, 0, cube, r, concepts, eps),
        can_test(0, cube, r, k, eps).because(
            kv.unfold_definitions(can_test), kv.use_witness(accept)
        ),
        can_test_one_sided(0, cube, r, k, eps).because(
            kv.unfold_definitions(can_test_one_sided), kv.use_witness(accept)
        ),
    ]


no_example_is_needed.check(kv.Proof(accept_always), kv.Exhaustive(d=[1], r=[2], k=[2], eps=[HALF]))

LEMMAS = [nothing_is_far, no_example_is_needed]


def choose_large_k(eps: kv.Number, d0: int, conclude: Callable[[Any], kv.Reasons]) -> kv.Reasons:
    """Witnesses d ≥ d0, r = 2, k = d and `eps`, at which nothing is far; then `conclude(d)`."""
    threshold = kv.log(kv.ratio(2, eps))
    d = d0 + kv.ceil(2 * threshold) + 2
    return [
        threshold > 0,
        d - 2 >= 2 * threshold,
        kv.chain((d - 1) ** 2).greater_than(d * (d - 2)).at_least(2 * d * threshold),
        nothing_is_far.at(d, 2, d, eps),
        kv.use_witness(d, 2, d, eps),
        conclude(d),
    ]
