"""The cube {-1, 1}^n as a finite set, its characters, and the Fourier–Walsh expansion."""

from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from typing import Any, cast

import kmono_verify as kv

Point = Mapping[kv.Number, kv.Number]  # from the coordinates 0..n-1 to -1 and 1
Subset = Set[kv.Number]  # of the coordinates
CubeMap = Callable[[Point], Fraction]
Spectrum = Callable[[Subset], kv.Number]


def get_indices(count: kv.Number) -> Set[int]:
    return kv.IntegerInterval(0, count - 1)


def get_subsets(n: kv.Number) -> Set[Any]:
    return kv.PowerSet(get_indices(n))


@kv.definition(notation=r"\{-1, 1\}^{#1}")
def get_cube(n: kv.Natural) -> Set[Point]:
    return kv.FunctionSpace(get_indices(n), kv.set_of(-1, 1))


@kv.definition(notation=r"w_{#1}(#2)")
def compute_character(S: Subset, x: Point) -> Fraction:
    return cast(Fraction, kv.product_over(S, lambda i: x[i]))


@kv.definition(notation=r"\widehat{#2}(#3)")
def compute_coefficient(n: kv.Natural, f: CubeMap, S: Subset) -> Fraction:
    return cast(Fraction, kv.mean_over(get_cube(n), lambda x: f(x) * compute_character(S, x)))


@kv.definition(notation=r"\deg #2 \le #3")
def has_degree_at_most(n: kv.Natural, f: CubeMap, d: kv.Natural) -> kv.Formula:
    return kv.for_all(
        get_subsets(n), lambda S: kv.implies(kv.size_of(S) > d, compute_coefficient(n, f, S) == 0)
    )


def evaluate_polynomial(n: kv.Number, c: Spectrum, x: Point) -> Any:
    """The multilinear polynomial with the coefficients `c`, at `x`."""
    return kv.sum_over(get_subsets(n), lambda S: c(S) * compute_character(S, x))


@kv.claim("classical/cube/character-is-sign")
def character_is_sign(n: kv.Natural, S: Subset, x: Point) -> kv.Statement:
    r"""$|w_S(x)| = 1$ on the cube."""
    return kv.given(
        subset=kv.is_member(S, get_subsets(n)), point=kv.is_member(x, get_cube(n))
    ).then(lambda: abs(compute_character(S, x)) == 1)


def square_each_factor(S: Subset, x: Point) -> kv.Reasons:
    squares = kv.product_over(S, lambda i: x[i] * x[i])
    return (
        kv.chain(compute_character(S, x) ** 2)
        .equals(squares)
        .equals(kv.product_over(S, lambda i: 1), by=kv.termwise())
        .equals(1)
    )


character_is_sign.check(kv.Proof(square_each_factor))


@kv.claim("classical/cube/product-over-subset")
def product_over_subset[X](
    whole: Set[X], part: Set[X], g: Callable[[X], kv.Number]
) -> kv.Statement:
    """A product over a subset is the product over the whole set, with the factor 1 outside it."""
    padded = kv.product_over(whole, lambda i: kv.if_then_else(kv.is_member(i, part), g(i), 1))
    return kv.given(subset=kv.is_subset(part, whole)).then(kv.product_over(part, g) == padded)


def filter_whole_set(whole: Set[Any], part: Set[Any], g: Any) -> kv.Reasons:
    return [
        kv.intersection_of(whole, part) == part,
        kv.cite_axiom("product_filter", S=whole, P=lambda i: kv.is_member(i, part), f=g),
    ]


product_over_subset.check(kv.Proof(filter_whole_set), kv.FailsWithout("subset"))


@kv.claim("classical/cube/zero-factor")
def zero_factor_annihilates[X](members: Set[X], g: Callable[[X], kv.Number]) -> kv.Statement:
    """A product with a factor 0 is 0."""
    return kv.given(zero=kv.exists(members, lambda i: g(i) == 0)).then(
        kv.product_over(members, g) == 0
    )


def split_off_zero(members: Set[Any], g: Any) -> kv.Reasons:
    def split_off(y: Any) -> kv.Reasons:
        def get_mask(i: Any) -> Any:
            return kv.if_then_else(i == y, 0, 1)

        masked = kv.product_over(members, lambda i: g(i) * get_mask(i))
        return [
            (kv.product_over(members, g) == masked).because(kv.termwise()),
            kv.cite_axiom("product_combine", S=members, f=g, g=get_mask),
            (kv.product_over(members, get_mask) == 0).because(
                kv.cite_axiom("product_single", S=members, y=y, f=lambda i: 0)
            ),
        ]

    return kv.obtain_witness(kv.exists(members, lambda i: g(i) == 0), split_off)


zero_factor_annihilates.check(kv.Proof(split_off_zero), kv.FailsWithout("zero"))


def _evaluate_agreement(n: int, factor: Callable[[Any], Any], is_equal: Any) -> kv.Reasons:
    """The product of `factor`, which is 2 where two objects agree and 0 where they differ."""
    product = kv.product_over(get_indices(n), factor)
    constant = kv.product_over(get_indices(n), lambda i: 2)
    return kv.cases(
        is_equal,
        kv.chain(product).equals(constant, by=kv.termwise()).equals(kv.size_of(get_cube(n))),
        [
            kv.exists(get_indices(n), lambda i: factor(i) == 0).because(
                kv.assume_negation(), is_equal.because(kv.apply_extensionality())
            ),
            zero_factor_annihilates.at(get_indices(n), factor),
        ],
    )


@kv.claim("classical/cube/orthonormality", uses=[product_over_subset, zero_factor_annihilates])
def characters_are_orthonormal(n: kv.Natural, S: Subset, T: Subset) -> kv.Statement:
    r"""$E[w_S w_T]$ is 1 if $S = T$, and 0 otherwise."""
    return kv.given(subsets=[kv.is_member(each, get_subsets(n)) for each in (S, T)]).then(
        lambda: (
            kv.mean_over(get_cube(n), lambda x: compute_character(S, x) * compute_character(T, x))
            == kv.if_then_else(S == T, 1, 0)
        )
    )


def factor_over_coordinates(n: int, S: Subset, T: Subset) -> kv.Reasons:
    cube, coordinates = get_cube(n), get_indices(n)

    def select(U: Subset, i: Any, value: Any) -> Any:
        return kv.if_then_else(kv.is_member(i, U), value, 1)

    def get_factor(i: Any, value: Any) -> Any:
        return select(S, i, value) * select(T, i, value)

    def pad_characters(x: Point) -> kv.Reasons:
        return [
            *(product_over_subset.at(coordinates, U, lambda i: x[i]) for U in (S, T)),
            kv.cite_axiom(
                "product_combine",
                S=coordinates,
                f=lambda i: select(S, i, x[i]),
                g=lambda i: select(T, i, x[i]),
            ),
            kv.unfold_definitions(compute_character),
        ]

    def get_agreement(i: Any) -> Any:
        return kv.if_then_else(kv.iff(kv.is_member(i, S), kv.is_member(i, T)), 2, 0)

    signs = kv.set_of(-1, 1)
    return [
        kv.chain(kv.sum_over(cube, lambda x: compute_character(S, x) * compute_character(T, x)))
        .equals(
            kv.sum_over(
                cube, lambda x: kv.product_over(coordinates, lambda i: get_factor(i, x[i]))
            ),
            by=kv.termwise(pad_characters),
        )
        .equals(
            kv.product_over(coordinates, lambda i: kv.sum_over(signs, lambda u: get_factor(i, u))),
            by=kv.cite_axiom("product_of_sums", S=coordinates, U=signs, F=get_factor),
        )
        .equals(
            kv.product_over(coordinates, get_agreement),
            by=kv.termwise(lambda i: [kv.cases(kv.is_member(i, U)) for U in (S, T)]),
        ),
        _evaluate_agreement(n, get_agreement, S == T),
    ]


characters_are_orthonormal.check(kv.Proof(factor_over_coordinates))


@kv.claim("classical/cube/character-mean", uses=[characters_are_orthonormal])
def character_has_mean_zero(n: kv.Natural, S: Subset) -> kv.Statement:
    r"""$E[w_S]$ is 1 if $S$ is empty, and 0 otherwise."""
    return kv.given(subset=kv.is_member(S, get_subsets(n))).then(
        lambda: (
            kv.mean_over(get_cube(n), lambda x: compute_character(S, x))
            == kv.if_then_else(kv.size_of(S) == 0, 1, 0)
        )
    )


character_has_mean_zero.check(
    kv.Proof(lambda n, S: characters_are_orthonormal.at(n, S, kv.set_of()))
)


@kv.claim("classical/cube/completeness", uses=[product_over_subset, zero_factor_annihilates])
def characters_are_complete(n: kv.Natural, x: Point, y: Point) -> kv.Statement:
    r"""$\sum_S w_S(x) w_S(y)$ is $2^n$ if $x = y$, and 0 otherwise."""
    return kv.given(points=[kv.is_member(each, get_cube(n)) for each in (x, y)]).then(
        lambda: (
            evaluate_polynomial(n, lambda S: compute_character(S, x), y)
            == kv.if_then_else(x == y, kv.size_of(get_cube(n)), 0)
        )
    )


def expand_binomials(n: int, x: Point, y: Point) -> kv.Reasons:
    coordinates = get_indices(n)

    def multiply(i: Any) -> Any:
        return x[i] * y[i]

    def pad(S: Subset) -> Any:
        return kv.product_over(
            coordinates, lambda i: kv.if_then_else(kv.is_member(i, S), multiply(i), 1)
        )

    def get_agreement(i: Any) -> Any:
        return kv.if_then_else(x[i] == y[i], 2, 0)

    return [
        kv.chain(
            kv.sum_over(get_subsets(n), lambda S: compute_character(S, x) * compute_character(S, y))
        )
        .equals(kv.sum_over(get_subsets(n), lambda S: kv.product_over(S, multiply)))
        .equals(
            kv.sum_over(get_subsets(n), pad),
            by=kv.termwise(lambda S: product_over_subset.at(coordinates, S, multiply)),
        )
        .equals(
            kv.product_over(coordinates, lambda i: multiply(i) + 1),
            by=kv.cite_axiom("product_of_binomials", S=coordinates, f=multiply, g=lambda i: 1),
        )
        .equals(kv.product_over(coordinates, get_agreement), by=kv.termwise()),
        _evaluate_agreement(n, get_agreement, x == y),
    ]


characters_are_complete.check(kv.Proof(expand_binomials))


@kv.claim("classical/cube/expansion", uses=[characters_are_complete])
def function_equals_its_expansion(n: kv.Natural, f: CubeMap, x: Point) -> kv.Statement:
    r"""$f(x) = \sum_S \hat f(S) w_S(x)$ on the cube."""
    return kv.given(point=kv.is_member(x, get_cube(n))).then(
        lambda: f(x) == evaluate_polynomial(n, lambda S: compute_coefficient(n, f, S), x)
    )


def sum_over_characters_first(n: int, f: CubeMap, x: Point) -> kv.Reasons:
    cube = get_cube(n)
    return (
        kv.chain(evaluate_polynomial(n, lambda S: compute_coefficient(n, f, S), x))
        .equals(
            kv.mean_over(
                cube, lambda y: f(y) * evaluate_polynomial(n, lambda S: compute_character(S, y), x)
            ),
            by=kv.unfold_definitions(compute_coefficient),
        )
        .equals(
            kv.mean_over(cube, lambda y: f(y) * kv.if_then_else(y == x, kv.size_of(cube), 0)),
            by=kv.termwise(lambda y: characters_are_complete.at(n, y, x)),
        )
        .equals(f(x))
    )


function_equals_its_expansion.check(kv.Proof(sum_over_characters_first))


@kv.claim("classical/cube/plancherel", uses=[characters_are_orthonormal])
def polynomial_has_norm_of_coefficients(n: kv.Natural, c: Spectrum) -> kv.Statement:
    r"""$E\big[(\sum_S c_S w_S)^2\big] = \sum_S c_S^2$."""
    mean_square = kv.mean_over(get_cube(n), lambda x: evaluate_polynomial(n, c, x) ** 2)
    return kv.equal(mean_square, kv.sum_over(get_subsets(n), lambda S: c(S) ** 2))


def expand_square(n: int, c: Spectrum) -> kv.Reasons:
    def sum_over_pairs(weight: Callable[[Subset, Subset], Any]) -> Any:
        subsets = get_subsets(n)
        return kv.sum_over(
            subsets, lambda S: kv.sum_over(subsets, lambda T: c(S) * c(T) * weight(S, T))
        )

    def correlate(S: Subset, T: Subset) -> Any:
        return kv.mean_over(
            get_cube(n), lambda x: compute_character(S, x) * compute_character(T, x)
        )

    return (
        kv.chain(kv.mean_over(get_cube(n), lambda x: evaluate_polynomial(n, c, x) ** 2))
        .equals(sum_over_pairs(correlate))
        .equals(
            sum_over_pairs(lambda S, T: kv.if_then_else(S == T, 1, 0)),
            by=kv.rewrite_goal(characters_are_orthonormal.at(n)),
        )
        .equals(kv.sum_over(get_subsets(n), lambda S: c(S) ** 2))
    )


polynomial_has_norm_of_coefficients.check(kv.Proof(expand_square))


@kv.claim(
    "classical/cube/parseval",
    uses=[function_equals_its_expansion, polynomial_has_norm_of_coefficients],
)
def distance_to_polynomial(n: kv.Natural, f: CubeMap, c: Spectrum) -> kv.Statement:
    r"""Parseval's identity: $\|\sum_S c_S w_S - f\|_2^2 = \sum_S (c_S - \hat f(S))^2$."""
    distance = kv.mean_over(get_cube(n), lambda x: (evaluate_polynomial(n, c, x) - f(x)) ** 2)
    return kv.equal(
        distance, kv.sum_over(get_subsets(n), lambda S: (c(S) - compute_coefficient(n, f, S)) ** 2)
    )


def subtract_expansions(n: int, f: CubeMap, c: Spectrum) -> kv.Reasons:
    def subtract(S: Subset) -> Any:
        return c(S) - compute_coefficient(n, f, S)

    def expand(x: Point) -> kv.Reasons:
        difference = evaluate_polynomial(n, c, x) - f(x) == evaluate_polynomial(n, subtract, x)
        return kv.rewrite_goal(difference.because(function_equals_its_expansion.at(n, f, x)))

    return (
        kv.chain(kv.mean_over(get_cube(n), lambda x: (evaluate_polynomial(n, c, x) - f(x)) ** 2))
        .equals(
            kv.mean_over(get_cube(n), lambda x: evaluate_polynomial(n, subtract, x) ** 2),
            by=kv.termwise(expand),
        )
        .equals(
            kv.sum_over(get_subsets(n), lambda S: subtract(S) ** 2),
            by=polynomial_has_norm_of_coefficients.at(n, subtract),
        )
    )


distance_to_polynomial.check(kv.Proof(subtract_expansions))
