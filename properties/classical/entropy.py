"""Stirling's lower bound on a binomial coefficient, in terms of entropy."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv


def entropy_loss(x: kv.Number) -> kv.Number:
    """Twice the nats by which a coin of bias x falls short of a fair one."""
    return (1 + x) * kv.log(1 + x) + (1 - x) * kv.log(1 - x)


def _compute_log_ratio(j: Any, m: Any) -> kv.Number:
    """The logarithm of binomial(j + m, j) over its lower bound."""
    n = j + m
    binomial = kv.log(kv.factorial(n)) - kv.log(kv.factorial(j)) - kv.log(kv.factorial(m))
    entropy: kv.Number = n * kv.log(n) - j * kv.log(j) - m * kv.log(m)
    return binomial - entropy + kv.ratio(kv.log(2) + kv.log(n), 2)


def _split_factorial(k: Any) -> kv.Formula:
    return kv.equal(kv.log(kv.factorial(k + 1)), kv.log(k + 1) + kv.log(kv.factorial(k))).because(
        kv.cite_axiom("factorial_successor", n=k),
        kv.cite_axiom("log_multiply", a=k + 1, b=kv.factorial(k)),
    )


@kv.claim("classical/binomial-entropy/logarithm")
def logarithm_has_pade_bounds(x: kv.Positive) -> kv.Statement:
    r"""$2x/(2 + x) \le \ln(1 + x) \le x(6 + x)/(6 + 4x)$."""
    return kv.chain(2 * x / (2 + x)).at_most(kv.log(1 + x)).at_most(x * (6 + x) / (6 + 4 * x))


logarithm_has_pade_bounds.check(kv.Proof())


@kv.claim("classical/binomial-entropy/increment", uses=[logarithm_has_pade_bounds])
def increment_is_non_negative(m: kv.Positive, n: kv.PositiveInt) -> kv.Statement:
    r"""For $n \le 2m$, $(n - 1/2) \ln(1 + 1/n) \le m \ln(1 + 1/m)$."""
    return kv.given(close=n <= 2 * m).then(
        (n - Fraction(1, 2)) * (kv.log(n + 1) - kv.log(n)) <= m * (kv.log(m + 1) - kv.log(m))
    )


def compare_pade_bounds(m: Any, n: Any) -> kv.Reasons:
    x, y, factor = 1 / n, 1 / m, n - Fraction(1, 2)
    return (
        kv.chain(factor * (kv.log(n + 1) - kv.log(n)))
        .equals(factor * kv.log(1 + x))
        .at_most(factor * (x * (6 + x) / (6 + 4 * x)), by=logarithm_has_pade_bounds.at(x))
        .at_most(n / (n + 1))
        .at_most(m * (2 * y / (2 + y)))
        .at_most(m * kv.log(1 + y), by=logarithm_has_pade_bounds.at(y))
        .equals(m * (kv.log(m + 1) - kv.log(m)))
    )


increment_is_non_negative.check(kv.Proof(compare_pade_bounds))


@kv.claim("classical/binomial-entropy/central")
def central_binomial_is_large(j: kv.PositiveInt) -> kv.Statement:
    r"""$\binom{2j}{j} \ge 4^j/(2\sqrt j)$, in logarithms."""
    return _compute_central_ratio(j) >= 0


def _compute_central_ratio(j: kv.Number) -> kv.Number:
    binomial = kv.log(kv.factorial(2 * j)) - 2 * kv.log(kv.factorial(j))
    return binomial - (2 * j - 1) * kv.log(2) + kv.ratio(kv.log(j), 2)


def induct_on_center(j: Any) -> kv.Reasons:
    step = kv.at_least(_compute_central_ratio(j + 1), _compute_central_ratio(j)).because(
        [_split_factorial(k) for k in (j, 2 * j, 2 * j + 1)],
        kv.log(kv.factorial(2 * (j + 1))) == kv.log(kv.factorial(2 * j + 1 + 1)),
        kv.log(2 * j + 1 + 1) == kv.log(2) + kv.log(j + 1),
        2 * kv.log(2 * j + 1) >= 2 * kv.log(2) + kv.log(j) + kv.log(j + 1),
    )
    return kv.induction(j, start=1, step=step)


central_binomial_is_large.check(kv.Proof(induct_on_center))


@kv.claim(
    "classical/binomial-entropy/lower-half",
    uses=[central_binomial_is_large, increment_is_non_negative],
)
def bound_holds_in_lower_half(j: kv.PositiveInt, gap: kv.Natural) -> kv.Statement:
    r"""The bound for $\binom{2j + g}{j}$ with $g \ge 0$, in logarithms."""
    return _compute_log_ratio(j, j + gap) >= 0


def induct_on_gap(j: Any, gap: Any) -> kv.Reasons:
    m = j + gap
    base: kv.Reasons = [
        central_binomial_is_large.at(j),
        kv.equal(_compute_log_ratio(j, j + 0), _compute_central_ratio(j)),
    ]
    step = kv.at_least(_compute_log_ratio(j, j + (gap + 1)), _compute_log_ratio(j, m)).because(
        kv.rewrite_goal(j + (j + (gap + 1)) == j + m + 1),
        kv.rewrite_goal(j + (gap + 1) == m + 1),
        _split_factorial(m),
        _split_factorial(j + m),
        increment_is_non_negative.at(m, j + m),
    )
    return kv.induction(gap, base=base, step=step)


bound_holds_in_lower_half.check(kv.Proof(induct_on_gap))


@kv.claim("classical/binomial-entropy", uses=[bound_holds_in_lower_half])
def binomial_by_entropy(
    n: kv.PositiveInt, j: kv.PositiveInt, *, factor: Fraction = Fraction(1)
) -> kv.Statement:
    r"""For $0 < j < n$, $\binom nj \ge 2^{nH(j/n)}/\sqrt{2n}$, with $H$ the binary entropy."""
    return kv.given(inner=kv.less_than(j, n)).then(
        lambda: kv.at_least(
            kv.binomial(n, j),
            kv.ratio(factor * kv.power(2, n) * kv.exp(_compute_exponent(n, j)), kv.sqrt(2 * n)),
        )
    )


def _compute_exponent(n: int, j: int) -> kv.Number:
    return -kv.ratio(n, 2) * entropy_loss(kv.ratio(2 * j, n) - 1)


def take_logarithms(n: Any, j: Any) -> kv.Reasons:
    m, bias, binomial = n - j, kv.ratio(2 * j, n) - 1, kv.binomial(n, j)
    exponent = _compute_exponent(n, j)
    bound = n * kv.log(2) + exponent - (kv.log(2) + kv.log(n)) / 2
    by_symmetry = kv.cases(
        j <= m, bound_holds_in_lower_half.at(j, m - j), bound_holds_in_lower_half.at(m, j - m)
    )
    return [
        kv.at_least(kv.log(binomial), bound).because(
            kv.at_least(_compute_log_ratio(j, m), 0).because(by_symmetry),
            kv.equal(
                kv.log(binomial),
                kv.log(kv.factorial(n)) - kv.log(kv.factorial(j)) - kv.log(kv.factorial(m)),
            ).because(
                kv.rewrite_goal(kv.cite_axiom("binomial_factorials", n=n, k=j), reverse=True)
            ),
            kv.equal(exponent, n * (kv.log(n) - kv.log(2)) - j * kv.log(j) - m * kv.log(m)).because(
                kv.rewrite_goal(kv.log(1 + bias) == kv.log(2) + kv.log(j) - kv.log(n)),
                kv.rewrite_goal(kv.log(1 - bias) == kv.log(2) + kv.log(m) - kv.log(n)),
            ),
        ),
        kv.chain(binomial)
        .at_least(
            kv.exp(bound),
            by=(
                kv.cite_axiom("exp_log", a=binomial),
                kv.cite_axiom("exp_monotone", a=kv.log(binomial), b=bound),
            ),
        )
        .equals(kv.ratio(kv.power(2, n) * kv.exp(exponent), kv.sqrt(2 * n))),
    ]


binomial_by_entropy.check(
    kv.Proof(take_logarithms),
    kv.Exhaustive(n=range(2, 9), j=lambda n: range(1, n)),
    kv.FailsWith(factor=Fraction(101, 100)),
)


@kv.claim("classical/exponential-decay")
def exponential_decays(u: Fraction, v: Fraction) -> kv.Statement:
    r"""If $u \le v$, then $e^{-u} \ge e^{-v}$."""
    return kv.given(ordered=kv.at_most(u, v)).then(lambda: kv.at_least(kv.exp(-u), kv.exp(-v)))


exponential_decays.check(
    kv.Proof(), kv.Exhaustive(u=range(-2, 3), v=range(-2, 3)), kv.FailsWithout("ordered")
)
