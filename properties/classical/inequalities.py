"""The inequalities of Cauchy–Schwarz, Young and Hölder, for sums over a finite set."""

from collections.abc import Callable, Set
from fractions import Fraction
from typing import Annotated, Any

import kmono_verify as kv

from .cases import FUNCTIONS, SPACES

AboveOne = Annotated[Fraction, kv.Range(above=1)]


@kv.claim("classical/cauchy-schwarz")
def cauchy_schwarz[X](
    space: Set[X], f: Callable[[X], kv.Number], g: Callable[[X], kv.Number]
) -> kv.Statement:
    r"""$(\sum_x f(x) g(x))^2 \le \sum_x f(x)^2 \cdot \sum_x g(x)^2$."""
    square: kv.Number = kv.sum_over(space, lambda x: f(x) * g(x)) ** 2
    return kv.at_most(
        square,
        kv.sum_over(space, lambda x: f(x) ** 2) * kv.sum_over(space, lambda x: g(x) ** 2),
    )


def apply_lagrange_identity(space: Set[Any], f: Any, g: Any) -> kv.Reasons:
    squares = kv.sum_over(
        space, lambda x: kv.sum_over(space, lambda y: (f(x) * g(y) - f(y) * g(x)) ** 2)
    )
    norms = kv.sum_over(space, lambda x: f(x) ** 2) * kv.sum_over(space, lambda x: g(x) ** 2)
    return [squares >= 0, squares == 2 * (norms - kv.sum_over(space, lambda x: f(x) * g(x)) ** 2)]


cauchy_schwarz.check(
    kv.Proof(apply_lagrange_identity),
    kv.Exhaustive(space=SPACES, f=FUNCTIONS, g=FUNCTIONS),
    kv.FailsIfStrict(),
)


@kv.claim("classical/cauchy-schwarz/counting", uses=[cauchy_schwarz])
def cauchy_schwarz_counting[X](space: Set[X], f: Callable[[X], kv.Number]) -> kv.Statement:
    r"""Any $m$ numbers have $(\sum_x f(x))^2 \le m \sum_x f(x)^2$."""
    square: kv.Number = kv.sum_over(space, f) ** 2
    return kv.at_most(square, kv.size_of(space) * kv.sum_over(space, lambda x: f(x) ** 2))


cauchy_schwarz_counting.check(kv.Proof(lambda space, f: cauchy_schwarz.at(space, f, lambda x: 1)))


@kv.claim("classical/young")
def young(a: kv.NonNegative, b: kv.NonNegative, p: AboveOne, q: AboveOne) -> kv.Statement:
    r"""For $a, b \ge 0$ and $1/p + 1/q = 1$, $ab \le a^p/p + b^q/q$."""
    return kv.given(conjugate=1 / p + 1 / q == 1).then(
        a * b <= kv.power(a, p) / p + kv.power(b, q) / q
    )


def use_tangent_of_exponential(a: Any, b: Any, p: Any, q: Any) -> kv.Reasons:
    mean = kv.log(a) + kv.log(b)

    def bound_power(base: Any, exponent: Any) -> kv.Reasons:
        excess = exponent * kv.log(base) - mean
        return (
            kv.chain(kv.power(base, exponent) / exponent)
            .equals(a * b * kv.exp(excess) / exponent)
            .at_least(a * b * (1 + excess) / exponent, by=kv.exp(excess) >= 1 + excess)
            .equals(a * b * (kv.log(base) + (1 - mean) * (1 / exponent)))
        )

    return kv.cases(kv.all_of(a > 0, b > 0), [bound_power(a, p), bound_power(b, q)], a * b == 0)


young.check(kv.Proof(use_tangent_of_exponential))


def compute_norm[X](space: Set[X], f: Callable[[X], Any], p: kv.Number) -> Any:
    """The ℓₚ norm of `f` on `space`, under the counting measure."""
    return kv.power(kv.sum_over(space, lambda x: kv.power(abs(f(x)), p)), kv.ratio(1, p))


@kv.claim("classical/holder/member")
def member_is_below_norm[X](
    space: Set[X], f: Callable[[X], kv.Number], p: kv.Positive, y: X
) -> kv.Statement:
    r"""$|f(y)| \le \|f\|_p$."""
    return kv.given(member=kv.is_member(y, space)).then(abs(f(y)) <= compute_norm(space, f, p))


def drop_other_terms(space: Set[Any], f: Any, p: Any, y: Any) -> kv.Reasons:
    return (kv.at_most(kv.power(abs(f(y)), p), kv.power(compute_norm(space, f, p), p))).because(
        kv.cite_axiom("sum_member", S=space, f=lambda x: kv.power(abs(f(x)), p), y=y)
    ), kv.cite_axiom("power_monotone", a=compute_norm(space, f, p), b=abs(f(y)), p=p)


member_is_below_norm.check(kv.Proof(drop_other_terms))


@kv.claim("classical/young/scaled", uses=[young])
def scaled_young(
    a: Fraction, b: Fraction, F: kv.Positive, G: kv.Positive, p: AboveOne, q: AboveOne
) -> kv.Statement:
    r"""For $1/p + 1/q = 1$, $|ab| \le F^{1/p} G^{1/q} (|a|^p/(pF) + |b|^q/(qG))$."""
    scale = kv.power(F, 1 / p) * kv.power(G, 1 / q)
    return kv.given(conjugate=1 / p + 1 / q == 1).then(
        abs(a * b) <= scale / (p * F) * kv.power(abs(a), p) + scale / (q * G) * kv.power(abs(b), q)
    )


def divide_by_roots(a: Any, b: Any, F: Any, G: Any, p: Any, q: Any) -> kv.Reasons:
    A, B = kv.power(F, 1 / p), kv.power(G, 1 / q)
    u, v = abs(a) / A, abs(b) / B

    def distribute_power(
        quotient: Any, root: Any, top: Any, total: Any, exponent: Any
    ) -> kv.Reasons:
        return (kv.equal(kv.power(quotient, exponent) * total, kv.power(top, exponent))).because(
            quotient * root == top,
            kv.power(root, exponent) == total,
            kv.cite_axiom("power_of_product", a=quotient, b=root, p=exponent),
        )

    return (
        kv.chain(abs(a * b))
        .equals(A * B * (u * v), by=abs(a * b) == abs(a) * abs(b))
        .at_most(A * B * (kv.power(u, p) / p + kv.power(v, q) / q), by=young.at(u, v, p, q))
        .equals(
            A * B / (p * F) * kv.power(abs(a), p) + A * B / (q * G) * kv.power(abs(b), q),
            by=(distribute_power(u, A, abs(a), F, p), distribute_power(v, B, abs(b), G, q)),
        )
    )


scaled_young.check(kv.Proof(divide_by_roots))


@kv.claim("classical/holder", uses=[scaled_young, member_is_below_norm])
def holder[X](
    space: Set[X],
    f: Callable[[X], kv.Number],
    g: Callable[[X], kv.Number],
    p: AboveOne,
    q: AboveOne,
) -> kv.Statement:
    r"""For $1/p + 1/q = 1$, $\sum_x |f(x) g(x)| \le \|f\|_p \|g\|_q$."""
    return kv.given(conjugate=1 / p + 1 / q == 1).then(
        kv.sum_over(space, lambda x: abs(f(x) * g(x)))
        <= compute_norm(space, f, p) * compute_norm(space, g, q)
    )


def normalize_both_functions(space: Set[Any], f: Any, g: Any, p: Any, q: Any) -> kv.Reasons:
    A, B = compute_norm(space, f, p), compute_norm(space, g, q)
    F, G = (
        kv.sum_over(space, lambda x: kv.power(abs(f(x)), p)),
        kv.sum_over(space, lambda x: kv.power(abs(g(x)), q)),
    )
    pairing = kv.sum_over(space, lambda x: abs(f(x) * g(x)))

    def apply_young(x: Any) -> kv.Reasons:
        return scaled_young.at(f(x), g(x), F, G, p, q)

    def bound_by_norms(x: Any) -> kv.Reasons:
        return [
            member_is_below_norm.at(space, f, p, x),
            member_is_below_norm.at(space, g, q, x),
            kv.any_of(f(x) == 0, g(x) == 0),
            kv.cases(f(x) == 0, kv.rewrite_goal(f(x) == 0), kv.rewrite_goal(g(x) == 0)),
        ]

    return [
        F >= 0,
        G >= 0,
        kv.cases(
            kv.all_of(F > 0, G > 0),
            kv.chain(pairing)
            .at_most(A * B / (p * F) * F + A * B / (q * G) * G, by=kv.termwise(apply_young))
            .equals(A * B * (1 / p + 1 / q)),
            [
                kv.any_of(A == 0, B == 0),
                (pairing <= kv.sum_over(space, lambda x: 0)).because(kv.termwise(bound_by_norms)),
            ],
        ),
    ]


holder.check(
    kv.Proof(normalize_both_functions),
    kv.Exhaustive(space=SPACES[1:], f=FUNCTIONS, g=FUNCTIONS[:2], p=[3], q=[Fraction(3, 2), 3]),
    kv.FailsWithout("conjugate"),
)


@kv.claim("classical/holder/counting", uses=[holder])
def holder_counting[X](space: Set[X], f: Callable[[X], kv.Number], p: Fraction) -> kv.Statement:
    r"""For $p \ge 1$, any $m$ numbers have $\|f\|_1 \le m^{1-1/p} \|f\|_p$."""
    return kv.given(at_least_one=p >= 1).then(
        lambda: kv.at_most(
            kv.sum_over(space, lambda x: abs(f(x))),
            kv.power(kv.size_of(space), 1 - 1 / p) * compute_norm(space, f, p),
        )
    )


def pair_with_constant(space: Set[Any], f: Any, p: Any) -> kv.Reasons:
    q = p / (p - 1)
    return kv.cases(
        p > 1,
        [
            kv.sum_over(space, lambda x: kv.power(abs(kv.ratio(1, 1)), q)) == kv.size_of(space),
            1 / q == 1 - 1 / p,
            kv.sum_over(space, lambda x: abs(f(x) * 1)) == kv.sum_over(space, lambda x: abs(f(x))),
            holder.at(space, f, lambda x: 1, p, q),
        ],
        kv.rewrite_goal(p == 1),
    )


holder_counting.check(
    kv.Proof(pair_with_constant),
    kv.Exhaustive(space=SPACES, f=FUNCTIONS, p=[1, 2]),
    kv.FailsIfStrict(),
)
