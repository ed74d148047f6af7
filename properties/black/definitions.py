"""The definitions of Sections 1.1 and 2, on which the paper's statements are built.

A point is a tuple of numbers, ordered coordinatewise. A function is a finite map on a set of
points, and a measure is a finite map from points to their probabilities.

An algorithm reads a labelled sample as two tuples, the points and their labels, and reads nothing
else of the function. Its coins are averaged out: a tester gives the probability that it accepts,
and a learner the probability that it outputs each hypothesis.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from fractions import Fraction
from typing import Annotated, Any

import kmono_verify as kv

type Point = Sequence[kv.Number]
type Table[X] = Mapping[X, kv.Number]
type Measure[X] = Mapping[X, kv.Number]
type Labels = Sequence[kv.Number]
type Tester[X] = Callable[[Sequence[X], Labels], kv.Probability]
type Learner[X] = Callable[[Sequence[X], Labels, Table[X]], kv.Probability]

ImageSize = Annotated[int, kv.Range(at_least=2)]
Epsilon = Annotated[Fraction, kv.Range(above=0, at_most=1)]
Delta = Annotated[Fraction, kv.Range(above=0, at_most=Fraction(1, 2))]

PositiveNumber = Annotated[kv.Number, kv.Range(above=0)]

TWO_THIRDS = Fraction(2, 3)


@kv.definition(notation=r"\operatorname{Log}(#1)")
def compute_clamped_log(x: PositiveNumber) -> kv.Number:
    """The logarithm as it is read inside O, Ω and Θ."""
    return kv.maximum(1, kv.log(x))


# Domains and their order


@kv.definition(notation="[#1]")
def build_range(n: int) -> Set[kv.Number]:
    return kv.IntegerInterval(0, n - 1)


@kv.definition(notation=r"\{0,1\}^{#1}")
def build_cube(d: kv.Natural) -> Set[Point]:
    return kv.CartesianPower(kv.IntegerInterval(0, 1), d)


@kv.definition(notation="[#1]^{#2}")
def build_grid(n: kv.Natural, d: kv.Natural) -> Set[Point]:
    return kv.CartesianPower(kv.IntegerInterval(0, n - 1), d)


@kv.definition(notation="|#1|")
def compute_hamming_weight(x: Point) -> kv.Number:
    return kv.sum_over(kv.domain_of(x), lambda i: x[i])  # type: ignore[no-any-return]


@kv.definition(notation=r"#1 \preceq #2")
def is_below(x: Point, y: Point) -> kv.Formula:
    return kv.for_all(kv.domain_of(x), lambda i: x[i] <= y[i])


@kv.definition(notation=r"#1 \prec #2")
def is_strictly_below(x: Point, y: Point) -> kv.Formula:
    return kv.all_of(kv.domain_of(x) == kv.domain_of(y), is_below(x, y), x != y)


# k-monotonicity


@kv.definition
def is_alternating_chain(f: Table[Point], chain: Sequence[Point]) -> kv.Formula:
    """Definition 2.1. Step i leads from `chain[i - 1]` to `chain[i]`."""
    indices = kv.domain_of(chain)

    def is_step(i: int) -> kv.Formula:
        x, y = chain[i - 1], chain[i]
        return kv.all_of(
            kv.is_member(x, kv.domain_of(f)),
            kv.is_member(y, kv.domain_of(f)),
            is_strictly_below(x, y),
            kv.if_then_else(i % 2 == 1, f[y] < f[x], f[y] > f[x]),
        )

    return kv.for_all(indices, lambda i: kv.implies(kv.is_member(i - 1, indices), is_step(i)))


@kv.definition(notation=r"#1 \text{ is } #2\text{-monotone}")
def is_k_monotone(f: Table[Point], k: kv.Natural) -> kv.Formula:
    """Definition 2.2."""
    return kv.logical_not(
        kv.exists(
            kv.CartesianPower(kv.domain_of(f), k + 1), lambda chain: is_alternating_chain(f, chain)
        )
    )


@is_k_monotone.fast
def _check_chain_ends(f: Table[Point], k: int) -> Any:
    """After step i, `ends` holds the last points of the (i + 1)-alternating chains."""
    ends = list(f)
    for step in range(1, k + 1):
        sign = -1 if step % 2 else 1
        ends = [
            y
            for y in f
            if any(
                sign * (f[y] - f[x]) > 0 and all(a <= b for a, b in zip(x, y, strict=True))
                for x in ends
            )
        ]
        if not ends:
            break
    return not ends


@kv.definition(notation="[#2]^{#1}")
def build_functions[X](points: Set[X], r: kv.Natural) -> Set[Table[X]]:
    """Every function from `points` to [r]."""
    return kv.FunctionSpace(points, kv.IntegerInterval(0, r - 1))


@kv.definition(notation=r"\mathcal{M}_{#2,#3}(#1)")
def build_k_monotone_class(points: Set[Point], r: kv.Natural, k: kv.Natural) -> Set[Table[Point]]:
    return kv.filter_set(build_functions(points, r), lambda f: is_k_monotone(f, k))


# Measures and distance


@kv.definition
def is_probability_measure[X](mu: Measure[X]) -> kv.Formula:
    return kv.all_of(
        kv.for_all(kv.domain_of(mu), lambda x: mu[x] >= 0),
        kv.sum_over(kv.domain_of(mu), lambda x: mu[x]) == 1,
    )


@kv.definition(notation=r"\mathrm{unif}(#1)")
def build_uniform_measure[X](points: Set[X]) -> Measure[X]:
    return kv.build_map(points, lambda x: kv.ratio(1, kv.size_of(points)))  # type: ignore[no-any-return]


@kv.definition
def is_marginal_family(
    marginals: Sequence[Measure[kv.Number]], atoms: Set[kv.Number], d: kv.Natural
) -> kv.Formula:
    """`marginals` are d probability measures on `atoms`. An atom may have probability 0."""
    return kv.all_of(
        kv.domain_of(marginals) == kv.IntegerInterval(0, d - 1),
        kv.for_all(
            kv.domain_of(marginals),
            lambda i: kv.all_of(
                kv.domain_of(marginals[i]) == atoms, is_probability_measure(marginals[i])
            ),
        ),
    )


@kv.definition(notation=r"\bigotimes #1")
def build_product_measure(
    marginals: Sequence[Measure[kv.Number]], atoms: Set[kv.Number]
) -> Measure[Point]:
    coordinates = kv.domain_of(marginals)

    def get_mass(i: int, value: kv.Number) -> kv.Number:
        is_atom = kv.is_member(value, kv.domain_of(marginals[i]))
        return kv.if_then_else(is_atom, marginals[i][value], 0)  # type: ignore[no-any-return]

    return kv.build_map(  # type: ignore[no-any-return]
        kv.FunctionSpace(coordinates, atoms),
        lambda x: kv.product_over(coordinates, lambda i: get_mass(i, x[i])),
    )


@kv.definition(notation="d(#1, #2)")
def compute_distance[X](f: Table[X], g: Table[X]) -> kv.Number:
    """The Hamming distance under the uniform measure on the domain of `f`."""
    return kv.probability_over(kv.domain_of(f), lambda x: f[x] != g[x])  # type: ignore[no-any-return]


@kv.definition(notation="d_{#1}(#2, #3)")
def compute_distance_under[X](mu: Measure[X], f: Table[X], g: Table[X]) -> kv.Number:
    return kv.sum_over(kv.domain_of(mu), lambda x: kv.if_then_else(f[x] != g[x], mu[x], 0))  # type: ignore[no-any-return]


@kv.definition(notation=r"d(#1, #2) \ge #3")
def is_far[X](f: Table[X], concepts: Set[Table[X]], eps: kv.Number) -> kv.Formula:
    return kv.for_all(concepts, lambda g: compute_distance(f, g) >= eps)


@kv.definition(notation=r"d_{#1}(#2, #3) \ge #4")
def is_far_under[X](
    mu: Measure[X], f: Table[X], concepts: Set[Table[X]], eps: kv.Number
) -> kv.Formula:
    return kv.for_all(concepts, lambda g: compute_distance_under(mu, f, g) >= eps)


# Labelled samples


@kv.definition(notation=r"#1 \circ #2")
def get_labels[X](f: Table[X], sample: Sequence[X]) -> Labels:
    return kv.build_map(kv.domain_of(sample), lambda i: f[sample[i]])  # type: ignore[no-any-return]


@kv.definition(notation=r"#1^{\otimes}(#2)")
def compute_sample_probability[X](mu: Measure[X], sample: Sequence[X]) -> kv.Number:
    """The probability that independent draws from `mu` give `sample`."""
    return kv.product_over(kv.domain_of(sample), lambda i: mu[sample[i]])  # type: ignore[no-any-return]


# Testers. Each takes s examples of a function into [r], and tests for membership of `concepts`.


@kv.definition(notation=r"\Pr[#1 \text{ accepts } #3 \text{ on } #2 \text{ examples}]")
def compute_acceptance[X](tester: Tester[X], s: kv.Natural, f: Table[X]) -> kv.Number:
    return kv.mean_over(  # type: ignore[no-any-return]
        kv.CartesianPower(kv.domain_of(f), s), lambda sample: tester(sample, get_labels(f, sample))
    )


@kv.definition(notation=r"\Pr_{#1}[#2 \text{ accepts } #4 \text{ on } #3 \text{ examples}]")
def compute_acceptance_under[X](
    mu: Measure[X], tester: Tester[X], s: kv.Natural, f: Table[X]
) -> kv.Number:
    return kv.sum_over(  # type: ignore[no-any-return]
        kv.CartesianPower(kv.domain_of(mu), s),
        lambda sample: (
            compute_sample_probability(mu, sample) * tester(sample, get_labels(f, sample))
        ),
    )


@kv.definition
def is_tester[X](
    tester: Tester[X],
    s: kv.Natural,
    points: Set[X],
    r: kv.Natural,
    concepts: Set[Table[X]],
    eps: kv.Number,
) -> kv.Formula:
    """Under the uniform measure on `points`."""
    return kv.all_of(
        kv.for_all(concepts, lambda f: compute_acceptance(tester, s, f) >= TWO_THIRDS),
        kv.for_all(
            build_functions(points, r),
            lambda f: kv.implies(
                is_far(f, concepts, eps), 1 - compute_acceptance(tester, s, f) >= TWO_THIRDS
            ),
        ),
    )


@kv.definition
def is_one_sided_tester[X](
    tester: Tester[X],
    s: kv.Natural,
    points: Set[X],
    r: kv.Natural,
    concepts: Set[Table[X]],
    eps: kv.Number,
) -> kv.Formula:
    return kv.all_of(
        kv.for_all(concepts, lambda f: compute_acceptance(tester, s, f) == 1),
        is_tester(tester, s, points, r, concepts, eps),
    )


@kv.definition
def is_tester_under[X](
    mu: Measure[X],
    tester: Tester[X],
    s: kv.Natural,
    r: kv.Natural,
    concepts: Set[Table[X]],
    eps: kv.Number,
) -> kv.Formula:
    return kv.all_of(
        kv.for_all(concepts, lambda f: compute_acceptance_under(mu, tester, s, f) >= TWO_THIRDS),
        kv.for_all(
            build_functions(kv.domain_of(mu), r),
            lambda f: kv.implies(
                is_far_under(mu, f, concepts, eps),
                1 - compute_acceptance_under(mu, tester, s, f) >= TWO_THIRDS,
            ),
        ),
    )


# Learners. Each takes s examples of a member of `concepts`, and outputs any function into [r].


@kv.definition
def has_output_distribution[X](
    learner: Learner[X], s: kv.Natural, points: Set[X], r: kv.Natural
) -> kv.Formula:
    """On each labelled sample, the probabilities of the hypotheses sum to 1."""
    return kv.for_all(
        kv.CartesianPower(points, s),
        lambda sample: kv.for_all(
            kv.CartesianPower(kv.IntegerInterval(0, r - 1), s),
            lambda labels: (
                kv.sum_over(build_functions(points, r), lambda h: learner(sample, labels, h)) == 1
            ),
        ),
    )


@kv.definition(notation=r"\Pr_{h \sim #1^{#2}}[d(#4, h) \le #5]")
def compute_success[X](
    learner: Learner[X], s: kv.Natural, r: kv.Natural, f: Table[X], eps: kv.Number
) -> kv.Number:
    """The probability that the hypothesis is within `eps` of the target `f`."""
    return kv.mean_over(  # type: ignore[no-any-return]
        kv.CartesianPower(kv.domain_of(f), s),
        lambda sample: kv.sum_over(
            build_functions(kv.domain_of(f), r),
            lambda h: kv.if_then_else(
                compute_distance(f, h) <= eps, learner(sample, get_labels(f, sample), h), 0
            ),
        ),
    )


@kv.definition(notation=r"\Pr_{h \sim #2^{#3}}[d_{#1}(#5, h) \le #6]")
def compute_success_under[X](
    mu: Measure[X], learner: Learner[X], s: kv.Natural, r: kv.Natural, f: Table[X], eps: kv.Number
) -> kv.Number:
    return kv.sum_over(  # type: ignore[no-any-return]
        kv.CartesianPower(kv.domain_of(mu), s),
        lambda sample: (
            compute_sample_probability(mu, sample)
            * kv.sum_over(
                build_functions(kv.domain_of(mu), r),
                lambda h: kv.if_then_else(
                    compute_distance_under(mu, f, h) <= eps,
                    learner(sample, get_labels(f, sample), h),
                    0,
                ),
            )
        ),
    )


@kv.definition
def is_learner[X](
    learner: Learner[X],
    s: kv.Natural,
    points: Set[X],
    r: kv.Natural,
    concepts: Set[Table[X]],
    eps: kv.Number,
    delta: kv.Number,
) -> kv.Formula:
    """Under the uniform measure on `points`."""
    return kv.all_of(
        has_output_distribution(learner, s, points, r),
        kv.for_all(concepts, lambda f: compute_success(learner, s, r, f, eps) >= 1 - delta),
    )


@kv.definition
def is_learner_under[X](
    mu: Measure[X],
    learner: Learner[X],
    s: kv.Natural,
    r: kv.Natural,
    concepts: Set[Table[X]],
    eps: kv.Number,
    delta: kv.Number,
) -> kv.Formula:
    return kv.all_of(
        has_output_distribution(learner, s, kv.domain_of(mu), r),
        kv.for_all(
            concepts, lambda f: compute_success_under(mu, learner, s, r, f, eps) >= 1 - delta
        ),
    )
