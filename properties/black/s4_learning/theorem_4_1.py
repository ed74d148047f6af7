"""Theorem 4.1 and (7): learning Boolean k-monotone functions under a product measure."""

from fractions import Fraction

import kmono_verify as kv

from ..definitions import Delta, compute_clamped_log
from ..s1_results.complexity import can_learn_under, quantify_product_measures, state_upper_bound
from .quantifiers import for_all_of


@kv.definition
def compute_product_space_bound(
    c: kv.Positive, d: kv.PositiveInt, k: kv.PositiveInt, eps: kv.OpenUnit, delta: Delta
) -> kv.Number:
    """(7), with c for each constant."""
    side = d * k / eps
    dimension = d * compute_clamped_log(side)
    return (
        c
        * compute_clamped_log(1 / delta)
        * kv.minimum(
            kv.power(dimension, c * kv.ratio(k, eps) * kv.sqrt(dimension)), kv.power(side, c * d)
        )
    )


@kv.claim(
    "black/theorem-4.1",
    uses=[
        "black/proposition-4.2",
        "black/proposition-4.2/repaired",
        "black/lemma-4.3",
        "black/lemma-4.4",
        "black/lemma-4.4/repaired",
        "black/claim-4.8",
        "black/eq-10",
        "black/theorem-4.1/side-conditions",
        "black/theorem-4.1/noise-model",
        "black/theorem-4.1/noise-model/repaired",
        "black/theorem-4.1/cost-of-confidence",
        "black/theorem-4.1/cost-of-confidence/repaired",
    ],
    covers=["black/eq-7"],
)
def product_spaces_are_learnable() -> kv.Statement:
    r"""Under any product measure of finite support, the $k$-monotone Boolean functions can be
    learned to error $\varepsilon$, with probability $1 - \delta$, from $O(\log(1/\delta))
    \min\{(d\log(dk/\varepsilon))^{O(k\sqrt{d\log(dk/\varepsilon)}/\varepsilon)},
    (dk/\varepsilon)^{O(d)}\}$ examples. The paper also covers infinite supports, and the time."""

    return kv.exists(
        kv.Positive,
        lambda c: for_all_of(d=kv.PositiveInt, k=kv.PositiveInt, eps=kv.OpenUnit, delta=Delta)(
            lambda d, k, eps, delta: quantify_product_measures(
                d,
                lambda mu: state_upper_bound(
                    compute_product_space_bound(c, d, k, eps, delta),
                    lambda s: can_learn_under(mu, s, 2, k, eps, delta),
                ),
            )
        ),
    )


product_spaces_are_learnable.undecided(
    "It is not proved here, and no finite case decides a statement about some constant."
)


@kv.claim("black/theorem-4.1/side-conditions")
def side_conditions_hold(
    eps: kv.OpenUnit, delta: kv.OpenUnit, q: kv.PositiveInt, *, parts: Fraction | int = 3
) -> kv.Statement:
    r"""The proof ends with $3\varepsilon$ and $3\delta$, so it is run at $e = \varepsilon/3$ and
    $\delta/3$. Then the noise rate $e$ is below $1/2$. A learner with $Q \ge 1/e$ has
    $\gamma = \delta/3Q \le e$, so Claim 4.8 gives error $2e$, and the errors add up to
    $\varepsilon$."""
    e, gamma = kv.ratio(eps, parts), kv.ratio(delta, 3 * q)
    return kv.given(many=kv.at_least(q * e, 1)).then(
        [kv.less_than(e, Fraction(1, 2)), kv.chain(e + (e + gamma)).at_most(3 * e).at_most(eps)]
    )


side_conditions_hold.check(
    kv.Proof(),
    kv.Exhaustive(eps=kv.unit_fractions(), delta=kv.unit_fractions(), q=[1, 6, 3000]),
    kv.FailsWith(parts=Fraction(29, 10)),
    kv.FailsWithout("many"),
)
