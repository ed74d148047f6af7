"""The partial sums of the exponential series."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv


def _compute_term(x: kv.Number, k: Any) -> kv.Number:
    return kv.ratio(kv.power(x, k), kv.factorial(k))


def _compute_partial_sum(x: kv.Number, m: Any) -> kv.Number:
    return kv.total(lambda k: _compute_term(x, k), 0, m)


@kv.claim("classical/exponential-series/term")
def term_grows_slowly(x: kv.NonNegative, y: kv.Positive, k: kv.Natural) -> kv.Statement:
    r"""$(y^{k+1} - x^{k+1})/(k+1)! \le (y - x) y^k/k!$."""
    return kv.at_most(
        _compute_term(y, k + 1) - _compute_term(x, k + 1), (y - x) * _compute_term(y, k)
    )


def apply_bernoulli(x: Any, y: Any, k: Any) -> kv.Reasons:
    return [
        kv.chain(_compute_term(x, k + 1))
        .equals(
            _compute_term(y, k + 1) * kv.power(x / y, k + 1),
            by=kv.cite_axiom("power_of_product", a=y, b=x / y, p=k + 1),
        )
        .at_least(
            _compute_term(y, k + 1) * (1 + (k + 1) * (x / y - 1)),
            by=kv.cite_axiom("bernoulli", a=x / y, p=k + 1),
        )
        .equals(_compute_term(y, k + 1) - (y - x) * _compute_term(y, k))
    ]


term_grows_slowly.check(kv.Proof(apply_bernoulli))


@kv.claim("classical/exponential-series/increment", uses=[term_grows_slowly])
def partial_sum_grows_slowly(x: kv.NonNegative, y: kv.Positive, m: kv.Natural) -> kv.Statement:
    r"""The partial sums $S_m$ have $S_m(y) - S_m(x) \le (y - x) S_{m-1}(y)$."""
    return kv.at_most(
        _compute_partial_sum(y, m) - _compute_partial_sum(x, m),
        (y - x) * (_compute_partial_sum(y, m) - _compute_term(y, m)),
    )


partial_sum_grows_slowly.check(
    kv.Proof(lambda x, y, m: kv.induction(m, step=term_grows_slowly.at(x, y, m)))
)


@kv.claim("classical/exponential-series/grid", uses=[partial_sum_grows_slowly])
def partial_sum_is_small_on_grid(h: kv.OpenUnit, j: kv.Natural, m: kv.Natural) -> kv.Statement:
    r"""For $0 < h < 1$, $S_m(jh) \le \exp(jh/(1 - h))$."""
    return kv.at_most(_compute_partial_sum(j * h, m), kv.exp(j * h / (1 - h)))


def advance_along_grid(h: Any, j: Any, m: Any) -> kv.Reasons:
    x, y = j * h, (j + 1) * h
    at_zero = (kv.equal(_compute_partial_sum(0, m), 1)).because(kv.induction(m))
    step = [
        ((1 - h) * _compute_partial_sum(y, m) <= _compute_partial_sum(x, m)).because(
            partial_sum_grows_slowly.at(x, y, m), _compute_term(y, m) >= 0
        ),
        kv.chain(_compute_partial_sum(y, m))
        .at_most(kv.exp(x / (1 - h)) * (1 + h / (1 - h)))
        .at_most(
            kv.exp(x / (1 - h)) * kv.exp(h / (1 - h)), by=1 + h / (1 - h) <= kv.exp(h / (1 - h))
        )
        .equals(kv.exp(y / (1 - h))),
    ]
    return [kv.induction(j, base=[at_zero, kv.rewrite_goal(0 * h == 0)], step=step)]


partial_sum_is_small_on_grid.check(kv.Proof(advance_along_grid))


@kv.claim("classical/exponential-series", uses=[partial_sum_is_small_on_grid])
def exponential_series(x: Fraction, m: kv.Natural) -> kv.Statement:
    r"""For $x \ge 0$, every partial sum $\sum_{k=0}^m x^k/k!$ is at most $e^x$."""
    return kv.given(not_negative=x >= 0).then(_compute_partial_sum(x, m) <= kv.exp(x))


def refine_grid(x: Any, m: Any) -> kv.Reasons:
    """If the sum were exp(L) with L > x, then a fine grid would bound it by less."""
    total = _compute_partial_sum(x, m)
    L = kv.log(total)

    def use_grid(n: Any) -> kv.Reasons:
        h = x / n
        return [
            n > x,
            (kv.at_most(total, kv.exp(n * h / (1 - h)))).because(
                kv.rewrite_goal(total == _compute_partial_sum(n * h, m)),
                partial_sum_is_small_on_grid.at(h, n, m),
            ),
            n * h / (1 - h) < L,
            n * h / (1 - h) >= L,
        ]

    bound = x * L / (L - x)
    return kv.cases(
        x > 0,
        [
            kv.assume_negation(),
            total > 0,
            x < L,
            kv.obtain_witness(
                kv.exists(kv.PositiveInt, lambda n: n * (L - x) > x * L).because(
                    kv.use_witness(kv.ceil(bound) + 1)
                ),
                use_grid,
            ),
        ],
        [
            (kv.equal(_compute_partial_sum(0, m), 1)).because(kv.induction(m)),
            kv.rewrite_goal(x == 0),
        ],
    )


exponential_series.check(
    kv.Proof(refine_grid),
    kv.Exhaustive(x=[-1, 0, Fraction(1, 2), 6], m=range(5)),
    kv.FailsWithout("not_negative"),
)
