"""Proposition 4.2: downsampling, and the parameters with which (8) and (9) give it."""

from fractions import Fraction
from functools import partial
from typing import Any

import kmono_verify as kv
from kmono_verify import algorithms

from ...common import HALF
from ..definitions import (
    Delta,
    compute_clamped_log,
)
from ..s1_results.complexity import state_upper_bound
from .downsampling import can_downsample
from .eq_9 import (
    blocks_are_even_once_ties_are_broken,
    compute_variation_from_uniform,
    sample_block_edges,
)
from .proposition_4_2_atoms import a_coin_defeats_every_procedure
from .proposition_4_2_parameters import (
    a_power_of_two_fits,
    beta_and_m_suffice,
    m_has_the_stated_order,
)
from .quantifiers import for_all_of


@kv.claim(
    "black/proposition-4.2",
    uses=[
        "black/eq-8",
        "black/eq-9",
        "black/eq-9/repaired",
        "black/proposition-4.2/block-boundary",
        "black/proposition-4.2/parameters",
        "black/proposition-4.2/sample-size",
    ],
)
def downsampling_works() -> kv.Statement:
    r"""Let $N$ be a power of two in $[8kd/\varepsilon, 16kd/\varepsilon]$. From $O(NQ^2d^2
    \log(Nd/\delta)/\min(\delta, \varepsilon)^2)$ samples of a product measure $\mu$, a procedure
    builds maps $\mathsf{block}$ and $\mathsf{blockpoint}$ such that, except with probability
    $\delta$, (1) $\mathsf{block}(\mu)$ is within $\delta/Q$ of uniform on $[N]^d$ in total
    variation, and (2) $P_\mu[f(x) \ne f^{\mathsf{block}}(\mathsf{block}(x))] \le \varepsilon$ for a
    $k$-monotone Boolean $f$. It is stated for measures of finite support."""

    def holds_at(
        c: Fraction, k: int, d: int, bits: int, q: int, eps: Fraction, delta: Fraction
    ) -> Any:
        n = 2**bits
        bound = (
            c
            * kv.ratio(n * q**2 * d**2, kv.minimum(delta, eps) ** 2)
            * compute_clamped_log(n * d / delta)
        )
        return kv.implies(
            kv.all_of(8 * k * d <= n * eps, n * eps <= 16 * k * d),
            state_upper_bound(bound, lambda m: can_downsample(m, k, d, n, q, eps, delta)),
        )

    return kv.exists(
        kv.Positive,
        lambda c: for_all_of(
            k=kv.PositiveInt,
            d=kv.PositiveInt,
            bits=kv.Natural,
            q=kv.PositiveInt,
            eps=kv.OpenUnit,
            delta=Delta,
        )(partial(holds_at, c)),
    )


downsampling_works.erratum(
    "error",
    """Item 1 fails for measures with atoms, which the section allows. A fair coin fills at most two
    of N = 16 blocks, so every map is at total variation at least 7/8 from uniform. A footnote,
    which the text that was checked lacks, may exclude atoms. The proofs of Theorems 4.1 and 1.6
    rest on this proposition, and so have a gap for such measures.""",
    survives="""Pair each coordinate with an independent uniform, and order the pairs
    lexicographically. The atoms vanish, f stays k-monotone, and the proof goes through.""",
    repair="black/proposition-4.2/repaired",
)


def choose_sixteen_blocks(c: Fraction) -> kv.Reasons:
    return [
        kv.use_witness(1, 1, 4, 1, HALF, HALF),
        kv.for_all(
            kv.Natural,
            lambda m: kv.logical_not(can_downsample(m, 1, 1, 16, 1, HALF, HALF)).because(
                a_coin_defeats_every_procedure.at(m)
            ),
        ),
    ]


downsampling_works.check(
    kv.Disproof(
        lambda: kv.fix_variables(choose_sixteen_blocks), uses=[a_coin_defeats_every_procedure]
    )
)


def compute_threshold_error(edges: Any, level: float) -> float:
    """The mass that the upper ends of the blocks mislabel, if f rises after the mass `level`."""
    return float(level - edges[edges <= level].max())


@kv.claim(
    "black/proposition-4.2/repaired",
    uses=[
        "black/eq-8",
        "black/proposition-4.2/block-boundary",
        beta_and_m_suffice,
        m_has_the_stated_order,
        a_power_of_two_fits,
        blocks_are_even_once_ties_are_broken,
    ],
)
def downsampling_with_ties_broken(
    n: kv.PositiveInt,
    q: kv.PositiveInt,
    eps: kv.OpenUnit,
    delta: kv.OpenUnit,
    atom: kv.Probability,
    level: kv.OpenUnit,
    *,
    break_ties: bool = True,
) -> kv.Statement:
    r"""Let $N \ge 8kd/\varepsilon$, and let $\mathsf{block}$ break ties by independent uniforms.
    Then both items of Proposition 4.2 hold for every product measure, except with probability
    $\delta$. The statement covers only what trials of `Downsampler` at the full $m$ can reach:
    $k = d = 1$, a threshold function, and a measure with one atom."""

    def fails(rng: Any) -> bool:
        m = algorithms.Downsampler(n).sample_size(1, eps=eps, delta=delta, examples=q)
        edges = sample_block_edges(rng, n, 1, m, atom, break_ties)
        return (
            compute_variation_from_uniform(edges) > delta / q
            or compute_threshold_error(edges[0], float(level)) > eps
        )

    return kv.given(
        fine=kv.at_least(n, kv.ratio(8, eps)), above_the_atom=kv.at_least(level, atom)
    ).then(kv.at_most(kv.probability("item 1 or item 2 fails", fails), delta))


downsampling_with_ties_broken.check(
    kv.MonteCarlo(
        n=[9],
        q=[1],
        eps=[Fraction(9, 10)],
        delta=[Fraction(2, 5)],
        atom=[Fraction(3, 4)],
        level=[Fraction(19, 20)],
        trials=26,
    ),
    kv.FailsWith(break_ties=False),
)
