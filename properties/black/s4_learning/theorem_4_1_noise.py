"""The proof of Theorem 4.1: the noise that downsampling makes, and why the learners tolerate it."""

from fractions import Fraction
from itertools import product
from typing import Annotated, Any, Literal

lazy import numpy as np

import kmono_verify as kv
from kmono_verify import algorithms

from ...classical.distributions import Distribution, chance_above, distributions, expectation, least
from ...classical.probability import markov_for_multiples
from ...common import QUARTER

Level = Annotated[int, kv.Range(at_least=0, at_most=20)]


@kv.claim("black/theorem-4.1/noise-model")
def downsampling_noise_is_uniform(
    level: Level, eps: kv.OpenUnit, threshold: kv.OpenUnit
) -> kv.Statement:
    r"""An example $(\mathsf{block}(x), f(x))$ is one of $EX^\eta(f^{\mathsf{block}},
    \mathsf{block}(\mu))$ for some $\eta \le \varepsilon$, so every block has the same noise rate.
    Here $d = k = 1$, $\mu$ is uniform on $[0, 1]$, $f$ is a threshold, and the $N$ equal blocks
    have their right ends as points."""
    n = 2**level
    # In the block that holds the threshold, the part before it is mislabelled.
    rates = [max(n * threshold - z, Fraction(0)) * (z + 1 >= n * threshold) for z in range(n)]
    return kv.given(
        side=[kv.at_least(n * eps, 8), kv.at_most(n * eps, 16)],
        item_2=kv.at_most(sum(rates), n * eps),
    ).then(kv.equal(max(rates), min(rates)))


downsampling_noise_is_uniform.check(
    kv.Exhaustive(level=[5], eps=[QUARTER], threshold=[Fraction(1, 2) + Fraction(9, 320)])
).erratum(
    "gap",
    r"""Item 2 bounds the mean of the noise, which lies on the blocks where $f$ changes. With $N =
    32$ and the threshold $1/2 + 9/320$, one block has the rate $9/10$ and the others 0. That is not
    the random classification noise for which Lemmas 4.3 and 4.4 are stated.""",
    survives=r"""The theorem: both learners tolerate any noise of small mean, at the price of a
    constant factor in $\varepsilon$.""",
    repair="black/theorem-4.1/noise-model/repaired",
)
SIDE, EXAMPLES = 64, 2000


@kv.claim("black/theorem-4.1/noise-model/majority", uses=[markov_for_multiples])
def few_blocks_are_noisy(rates: Distribution, eta: kv.OpenUnit, *, factor: int = 4) -> kv.Statement:
    r"""If the noise rates of the blocks have mean at most $\eta$, the blocks with a rate above
    $1/4$ have mass at most $4\eta$. On the others, the vote of Lemma 4.3 goes as for
    $\eta = 1/4$."""
    return kv.given(
        rates=kv.at_least(least(rates), 0), small=kv.at_most(expectation(rates), eta)
    ).then(
        lambda: kv.at_most(chance_above(rates, eta * (QUARTER / eta)), factor * eta).because(
            markov_for_multiples.at(rates, eta, QUARTER / eta)
        ),
        trivial=factor * eta >= 1,
    )


few_blocks_are_noisy.check(
    kv.Proof(),
    kv.Exhaustive(
        rates=distributions((0, Fraction(13, 50), 1), weights=(0, 1, 6)),
        eta=[Fraction(1, 26), Fraction(1, 7)],
    ),
    kv.FailsWith(factor=3),
    kv.FailsWithout("small"),
)
NoisyCube = Annotated[
    tuple[tuple[bool, kv.Probability], ...],
    kv.Requires(
        "a label and a noise rate at each point of a cube",
        lambda cells: len(cells).bit_count() == 1 and all(0 <= rate <= 1 for _, rate in cells),
    ),
]


def truncate_degree(values: list[Fraction], degree: int) -> list[Fraction]:
    """The part of a function on the cube that has at most this degree."""
    points = range(len(values))
    sets = [s for s in points if s.bit_count() <= degree]
    kernel = [sum((-1) ** (s & x).bit_count() for s in sets) for x in points]
    return [Fraction(sum(kernel[x ^ y] * values[y] for y in points), len(values)) for x in points]


@kv.claim("black/theorem-4.1/noise-model/low-degree", uses=["classical/parseval"])
def noise_moves_coefficients_little(
    cells: NoisyCube, degree: Level, *, factor: int = 4
) -> kv.Statement:
    r"""Flip the label at $z$ with chance $\eta(z)$, of mean $\eta$. The Low-Degree Algorithm then
    estimates $p = ((1 - 2\eta(z))f)^{\le\tau}$. The share of points with $fp \le 0$ is at most
    $\|f - p\|^2 \le \|f^{>\tau}\|^2 + 4\eta$."""
    f = [Fraction(2 * label - 1) for label, _ in cells]
    p = truncate_degree([(2 * label - 1) * (1 - 2 * rate) for label, rate in cells], degree)
    wrong = sum(a * b <= 0 for a, b in zip(f, p, strict=True))
    gap, tail = (
        sum((a - b) ** 2 for a, b in zip(f, g, strict=True))
        for g in (p, truncate_degree(f, degree))
    )
    bound = tail + factor * sum(rate for _, rate in cells)
    return kv.given().then(
        [kv.at_most(wrong, gap), kv.at_most(gap, bound)], trivial=bound >= len(cells)
    )


def list_noisy_squares(*rates: Fraction | int) -> list[tuple[tuple[bool, Fraction], ...]]:
    """Every function of two bits with f(0) = -1, under every pattern of these rates."""
    labels = [(False, *rest) for rest in product((False, True), repeat=3)]
    patterns = list(product(map(Fraction, rates), repeat=4))
    return [tuple(zip(f, pattern, strict=True)) for f in labels for pattern in patterns]


noise_moves_coefficients_little.check(
    kv.Exhaustive(
        cells=kv.by_effort(
            lambda: list_noisy_squares(0, Fraction(9, 10)),
            lambda: list_noisy_squares(0, QUARTER, Fraction(9, 10), 1),
        ),
        degree=[1, 2],
    ),
    kv.FailsWith(factor=3),
)


@kv.claim(
    "black/theorem-4.1/noise-model/prescribed",
    uses=[noise_moves_coefficients_little, "black/proposition-4.2/block-boundary"],
)
def the_sizes_for_uniform_noise_serve(
    e: kv.OpenUnit, mixed: kv.Probability, gamma: kv.Probability, *, loss: Fraction | int = 3
) -> kv.Statement:
    r"""`ProductSpaceLearner` takes its sizes from random classification noise, at $e =
    \varepsilon/3$. They serve because all the noise lies on the share $\eta \le e/8$ of blocks
    where $f$ is not constant. Elsewhere the vote is wrong only on unseen blocks, a share $e$. The
    Low-Degree Algorithm has a tail of $e/2$, and estimates to squared error $e/2$ coefficients that
    have moved by $4\eta$. What is derived is only the sum: with the mixed blocks, and a total
    variation $\gamma \le e/8$, either error is at most $3e$."""
    # The two shifts of the coefficients combine as (a + b)² ≤ 2a² + 2b².
    low_degree = kv.ratio(e, 2) + 2 * kv.ratio(e, 2) + 2 * 4 * mixed
    return kv.given(fine=kv.at_most(8 * mixed, e), close=kv.at_most(8 * gamma, e)).then(
        [kv.at_most(error + mixed + gamma, loss * e) for error in (e, low_degree)]
    )


the_sizes_for_uniform_noise_serve.as_reduction().check(
    kv.Proof(),
    kv.Exhaustive(e=[QUARTER], mixed=[0, QUARTER / 8, QUARTER], gamma=[0, QUARTER / 8]),
    kv.FailsWith(loss=Fraction(27, 10)),
    kv.FailsWithout("fine"),
)


@kv.claim(
    "black/theorem-4.1/noise-model/repaired",
    uses=[few_blocks_are_noisy, noise_moves_coefficients_little],
)
def both_learners_tolerate_small_noise(
    learner: Literal["coupon", "hypercube"],
    edge: Annotated[int, kv.Range(at_least=1, at_most=SIDE)],
    rate: kv.Probability,
    *,
    factor: int = 4,
) -> kv.Statement:
    r"""Noise of mean $\eta$, however it is spread, adds $O(\eta)$ to the error of either learner:
    $4\eta$ by the two lemmas, or $8\eta$ once coefficients are estimated. Here both are run on
    2,000 examples of a threshold on $[64]$, with all the noise on the two blocks at its edge. The
    error is at most $1/100 + 4\eta$ with probability $9/10$."""
    noisy = [z for z in (edge - 1, edge) if z < SIDE]
    allowed = Fraction(1, 100) + factor * rate * Fraction(len(noisy), SIDE)

    def fails(rng: Any) -> bool:
        model = (
            algorithms.CouponCollectingLearner(side=SIDE)
            if learner == "coupon"
            else algorithms.HypercubeMappingLearner(side=SIDE, k=1, eps=0.25)
        )
        z, grid = rng.integers(SIDE, size=EXAMPLES), np.arange(SIDE)
        flips = np.isin(z, noisy) & (rng.random(EXAMPLES) < float(rate))
        model.fit(z[:, None], (z >= edge) ^ flips)
        wrong = model.predict(grid[:, None]) != (grid >= edge)
        return Fraction(int(wrong.sum()), SIDE) > allowed

    return kv.at_most(kv.probability("the error is too large", fails), Fraction(1, 10))


both_learners_tolerate_small_noise.check(
    kv.MonteCarlo(learner=["coupon", "hypercube"], edge=[21], rate=[Fraction(9, 10)], trials=40),
    kv.FailsWith(factor=0),
)
