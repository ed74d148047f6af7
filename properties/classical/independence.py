"""Independent draws, as one random member of a function space."""

from collections.abc import Callable, Mapping, Set
from typing import Any

import kmono_verify as kv

from .cases import FUNCTIONS, INDEX_SETS, SPACES, WEIGHTS
from .expectation import is_weight


def build_product_weight[I, X](
    indices: Set[I], w: Callable[[I, X], kv.Number]
) -> Callable[[Mapping[I, X]], Any]:
    """The weight under which the entries `s[i]` are independent, each weighted by `w(i, x)`."""
    return lambda s: kv.product_over(indices, lambda i: w(i, s[i]))


def are_weights[I, X](indices: Set[I], space: Set[X], w: Callable[[I, X], kv.Number]) -> kv.Formula:
    return kv.for_all(indices, lambda i: is_weight(space, lambda x: w(i, x)))


@kv.claim("classical/independence/product-weight")
def product_is_weight[I, X](
    indices: Set[I], space: Set[X], w: Callable[[I, X], kv.Number]
) -> kv.Statement:
    """A product of weights is a weight on the function space."""
    return kv.given(weights=are_weights(indices, space, w)).then(
        is_weight(kv.FunctionSpace(indices, space), build_product_weight(indices, w))
    )


def factor_total_weight(indices: Set[Any], space: Set[Any], w: Any) -> kv.Reasons:
    return [
        kv.cite_axiom("product_of_sums", S=indices, U=space, F=w),
        kv.cite_axiom(
            "product_positive", S=indices, f=lambda i: kv.sum_over(space, lambda x: w(i, x))
        ),
    ]


product_is_weight.check(kv.Proof(factor_total_weight))


@kv.claim("classical/independence", uses=[product_is_weight])
def mean_of_product_factors[I, X](
    indices: Set[I], space: Set[X], w: Callable[[I, X], kv.Number], f: Callable[[I, X], kv.Number]
) -> kv.Statement:
    r"""For independent $x_i$, $E[\prod_i f_i(x_i)] = \prod_i E[f_i(x_i)]$."""
    return kv.given(weights=are_weights(indices, space, w)).then(
        lambda: (
            kv.mean_over(
                kv.FunctionSpace(indices, space),
                lambda s: kv.product_over(indices, lambda i: f(i, s[i])),
                weight=build_product_weight(indices, w),
            )
            == kv.product_over(
                indices, lambda i: kv.mean_over(space, lambda x: f(i, x), weight=lambda x: w(i, x))
            )
        )
    )


def expand_product_of_sums(indices: Set[Any], space: Set[Any], w: Any, f: Any) -> kv.Reasons:
    draws, weight = kv.FunctionSpace(indices, space), build_product_weight(indices, w)

    def get_mean(i: Any) -> Any:
        return kv.mean_over(space, lambda x: f(i, x), weight=lambda x: w(i, x))

    def get_total(i: Any) -> Any:
        return kv.sum_over(space, lambda x: w(i, x))

    def get_term(i: Any, x: Any) -> Any:
        return w(i, x) * f(i, x)

    return [
        product_is_weight.at(indices, space, w),
        kv.chain(kv.sum_over(draws, lambda s: weight(s) * build_product_weight(indices, f)(s)))
        .equals(
            kv.sum_over(draws, build_product_weight(indices, get_term)),
            by=kv.termwise(
                lambda s: kv.cite_axiom(
                    "product_combine", S=indices, f=lambda i: w(i, s[i]), g=lambda i: f(i, s[i])
                )
            ),
        )
        .equals(
            kv.product_over(indices, lambda i: kv.sum_over(space, lambda x: get_term(i, x))),
            by=kv.cite_axiom("product_of_sums", S=indices, U=space, F=get_term),
        )
        .equals(kv.product_over(indices, lambda i: get_mean(i) * get_total(i)), by=kv.termwise())
        .equals(
            kv.product_over(indices, get_mean) * kv.sum_over(draws, weight),
            by=(
                kv.cite_axiom("product_combine", S=indices, f=get_mean, g=get_total),
                kv.cite_axiom("product_of_sums", S=indices, U=space, F=w),
            ),
        ),
    ]


mean_of_product_factors.check(
    kv.Proof(expand_product_of_sums),
    kv.Exhaustive(indices=INDEX_SETS, space=SPACES, w=WEIGHTS, f=FUNCTIONS),
)


@kv.claim("classical/independence/uniform")
def uniform_mean_of_product_factors[I, X](
    indices: Set[I], space: Set[X], f: Callable[[I, X], kv.Number]
) -> kv.Statement:
    r"""For independent uniform $x_i$, $E[\prod_i f_i(x_i)] = \prod_i E[f_i(x_i)]$."""
    return kv.given(not_empty=kv.size_of(space) > 0).then(
        lambda: (
            kv.mean_over(
                kv.FunctionSpace(indices, space),
                lambda s: kv.product_over(indices, lambda i: f(i, s[i])),
            )
            == kv.product_over(indices, lambda i: kv.mean_over(space, lambda x: f(i, x)))
        )
    )


def expand_uniform_product(indices: Set[Any], space: Set[Any], f: Any) -> kv.Reasons:
    draws, size = kv.FunctionSpace(indices, space), kv.size_of(space)

    def get_mean(i: Any) -> Any:
        return kv.mean_over(space, lambda x: f(i, x))

    return (
        kv.chain(kv.sum_over(draws, build_product_weight(indices, f)))
        .equals(
            kv.product_over(indices, lambda i: kv.sum_over(space, lambda x: f(i, x))),
            by=kv.cite_axiom("product_of_sums", S=indices, U=space, F=f),
        )
        .equals(kv.product_over(indices, lambda i: get_mean(i) * size), by=kv.termwise())
        .equals(
            kv.product_over(indices, get_mean) * kv.size_of(draws),
            by=(
                kv.cite_axiom("product_combine", S=indices, f=get_mean, g=lambda i: size),
                kv.cite_axiom("product_constant", S=indices, c=size),
            ),
        )
    )


uniform_mean_of_product_factors.check(kv.Proof(expand_uniform_product))
