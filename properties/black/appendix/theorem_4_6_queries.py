"""The proof of Theorem 4.6: accurate low coefficients give an accurate hypothesis."""

from fractions import Fraction
from math import prod

import kmono_verify as kv
from kmono_verify.objects import Function, SignFunction, coefficients, sign_functions, weight_above

from .eq_17_to_18 import rounding_adds_no_error
from .eq_19 import error_splits_over_the_sets

Coefficients = tuple[Fraction, ...]  # indexed by the bit mask of a set


def compute_parity(s: int, x: int, d: int) -> int:
    """The product of the signs xᵢ over the set with bit mask `s`."""
    return prod(1 if x >> i & 1 else -1 for i in range(d) if s >> i & 1)


def evaluate_expansion(z: Coefficients, x: int, d: int) -> Fraction:
    return Fraction(sum(weight * compute_parity(s, x, d) for s, weight in enumerate(z)))


@kv.measurement
def compute_rounded_error(f: Function, z: Coefficients) -> Fraction:
    """The distance from f to the sign of the polynomial z, with each tie counted as a mistake."""
    wrong = sum(f.values[x] * evaluate_expansion(z, x, f.d) <= 0 for x in range(f.size))
    return Fraction(wrong, f.size)


@kv.claim(
    "black/theorem-4.6/statistical-queries",
    uses=[rounding_adds_no_error, error_splits_over_the_sets],
)
def accurate_answers_suffice(
    f: SignFunction, tau: kv.PositiveInt, eps: kv.OpenUnit, z: Coefficients
) -> kv.Statement:
    r"""Let $f$ have weight at most $\varepsilon/2$ above degree $\tau$, and let $Z_S$ be within
    $\sqrt{\varepsilon/(2|A|)}$ of $\hat f(S)$ on $A$, and 0 elsewhere. Then $d(f,h) \le
    \sum_S (\hat f(S) - Z_S)^2 = \sum_{S \in A} (\hat f(S) - Z_S)^2 + \sum_{S \notin A} \hat f(S)^2
    \le \varepsilon$."""
    gaps = [(c - estimate) ** 2 for c, estimate in zip(coefficients(f), z, strict=False)]
    low = [gap for s, gap in enumerate(gaps) if s.bit_count() <= tau]
    return kv.given(
        one_for_each_set=len(z) == f.size,
        zero_outside=all(s.bit_count() <= tau for s, estimate in enumerate(z) if estimate),
        concentrated=kv.at_most(weight_above(f, tau), kv.ratio(eps, 2)),
        accurate=lambda: kv.at_most(max(low), kv.ratio(eps, 2 * len(low))),
    ).then(
        lambda: (
            kv.chain(compute_rounded_error(f, z))
            .at_most(sum(gaps))
            .equals(sum(low) + weight_above(f, tau))
            .at_most(eps)
        )
    )


def list_shifted_answers(f: Function, tau: int) -> list[Coefficients]:
    """Every low coefficient moved by one amount. A third is the most that ε = 2/3 allows."""
    return [
        tuple((c + shift) * (s.bit_count() <= tau) for s, c in enumerate(coefficients(f)))
        for shift in (Fraction(-1, 3), Fraction(1, 5), Fraction(1, 2))
    ]


accurate_answers_suffice.check(
    kv.Exhaustive(
        f=kv.by_effort(sign_functions(max_d=2), sign_functions(max_d=3)),
        tau=[1, 2],
        eps=[Fraction(1, 2), Fraction(2, 3), Fraction(99, 100)],
        z=list_shifted_answers,
    ),
    kv.FailsWithout("concentrated"),
    kv.FailsWithout("accurate"),
)
