"""Lemma 4.7: a k-monotone function has little Fourier weight at high degrees."""

from fractions import Fraction
from typing import Any

import kmono_verify as kv
from kmono_verify import families, fourier, order
from kmono_verify.objects import (
    Function,
    SignFunction,
    is_k_monotone,
    random_k_monotone_functions,
    sign_functions,
    total_influence,
    weight_above,
)

from ...classical.distributions import chance_above
from ...classical.probability import markov_for_multiples
from ...classical.spectral_sample import spectral_sample, spectral_size

SIGNS = (-1, 1)
EVERY_FUNCTION = kv.by_effort(sign_functions(max_d=4), sign_functions(max_d=5))
EVERY_MONOTONE_FUNCTION = kv.by_effort(
    sign_functions(min_d=5, max_d=5, k=1), sign_functions(min_d=6, max_d=6, k=1)
)


@kv.claim("black/lemma-4.7", uses=[spectral_sample, markov_for_multiples])
def fourier_tail_is_small(f: SignFunction, k: kv.PositiveInt, eps: kv.Positive) -> kv.Statement:
    r"""A $k$-monotone $f\colon \{\pm1\}^d \to \{\pm1\}$ has Fourier weight at most $\varepsilon$
    above degree $k\sqrt d/\varepsilon$."""
    cut = kv.ratio(k * kv.sqrt(f.d), eps)
    return kv.given(k_monotone=is_k_monotone(f, k)).then(
        lambda: kv.at_most(weight_above(f, cut), eps), trivial=lambda: eps >= 1 or cut >= f.d
    )


@kv.claim("black/lemma-4.7/influence", uses=["black/definition-2.2"])
def influence_is_small(
    f: SignFunction, k: kv.PositiveInt, *, factor: Fraction = Fraction(1)
) -> kv.Statement:
    r"""A $k$-monotone $f\colon \{\pm1\}^d \to \{\pm1\}$ has total influence at most
    $k\sqrt d$."""
    return kv.given(k_monotone=is_k_monotone(f, k)).then(
        lambda: kv.at_most(total_influence(f), factor * k * kv.sqrt(f.d)),
        trivial=k * k > f.d,  # no function has an influence above d
    )


influence_is_small.check(
    kv.Exhaustive(f=EVERY_FUNCTION, k=lambda f: range(1, f.d + 2)),
    kv.Exhaustive(f=EVERY_MONOTONE_FUNCTION, k=[1]),
    kv.Search(
        k=range(1, 4), f=random_k_monotone_functions(min_d=6, max_d=14, values=SIGNS), cases=60
    ),
    kv.FailsWith(factor=Fraction(99, 100)),
    kv.FailsWithout("k_monotone"),
)


def derive_by_markov(f: Function, k: int, eps: Fraction) -> kv.Chain:
    size, mean = spectral_size(f), k * kv.sqrt(f.d)
    cut = kv.ratio(mean, eps)
    sample = spectral_sample.at(f, cut)
    markov = markov_for_multiples.at(size, mean, kv.ratio(1, eps))
    return (
        kv.chain(weight_above(f, cut))
        .equals(chance_above(size, cut), by=sample)
        .at_most(eps, by=[sample, influence_is_small.at(f, k), markov])
    )


def measure_tails(rng: Any, effort: kv.Effort) -> kv.Table:
    d, k = (16 if effort is kv.Effort.QUICK else 20), 2
    targets = {
        "zigzag of the weight": families.middle_zigzag(d, k),
        "random 2-monotone": order.random_k_monotone(order.Cube(d), k, rng=rng),
        "majority": families.majority(d),
    }
    weights = [fourier.weight_by_level(2.0 * table - 1) for table in targets.values()]
    return kv.Table(
        "Fourier tails against the bound",
        f"""The weight above each degree t, from the whole transform of 2-monotone functions of {d}
        bits. Lemma 4.7 bounds it by k√d/t, shown here capped at the total weight of 1.""",
        ["degree", *targets, "Lemma 4.7"],
        [
            [t, *(sum(levels[t + 1 :]) for levels in weights), min(1, k * d**0.5 / t)]
            for t in range(1, d)
        ],
        kv.Plot(
            "degree", list(targets), "weight above the degree", bounds=["Lemma 4.7"], log_y=True
        ),
    )


fourier_tail_is_small.check(
    kv.Measured(measure_tails),
    kv.Proof(derive_by_markov, uses=[influence_is_small]),
    kv.Exhaustive(f=EVERY_FUNCTION, k=[1, 2], eps=[*kv.unit_fractions(), Fraction(51, 100)]),
    kv.Exhaustive(f=EVERY_MONOTONE_FUNCTION, k=[1], eps=kv.unit_fractions()),
    kv.Search(
        k=range(1, 4),  # k is trivial until d > k²
        f=random_k_monotone_functions(min_d=10, max_d=15, values=SIGNS),
        eps=[Fraction(hundredths, 100) for hundredths in range(99, 25, -1)],
        cases=60,
    ),
    kv.FailsWithout("k_monotone"),
)
