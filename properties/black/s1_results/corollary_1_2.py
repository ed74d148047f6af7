"""Corollary 1.2: the lower bound for learners."""

from collections import defaultdict
from fractions import Fraction
from itertools import product

import kmono_verify as kv

from ...common import HALF, THIRD
from .. import definitions as black
from .complexity import (
    can_learn,
    compute_exponent,
    has_far_function,
    quantify_parameters,
    state_lower_bound,
)
from .theorem_1_1_levels import compute_middle_mass, the_middle_levels_are_free
from .theorem_1_1_proof import choose_large_k, nothing_is_far


@kv.claim(
    "black/corollary-1.2",
    uses=[
        "black/theorem-1.1",
        "black/theorem-1.1/repaired",
        "black/lemma-C.1/many-values",
        "black/corollary-1.2/shattered-set",
    ],
)
def corollary_1_2() -> kv.Statement:
    r"""There is a $c > 0$ such that for every $\varepsilon \le c$, every sample-based
    uniform-distribution learning algorithm for $k$-monotone functions $f\colon \{0,1\}^d \to [r]$
    has sample complexity $\exp(\Omega(\min\{rk\sqrt d/\varepsilon, d\}))$."""
    return kv.exists(
        kv.Positive,
        lambda c: kv.exists(
            kv.Positive,
            lambda a: kv.exists(
                kv.PositiveInt,
                lambda d0: quantify_parameters(
                    lambda d, r, k, eps: kv.implies(
                        kv.all_of(d >= d0, eps <= c),
                        state_lower_bound(
                            kv.exp(a * compute_exponent(d, r, k, eps)),
                            lambda s: can_learn(s, black.build_cube(d), r, k, eps, THIRD),
                        ),
                    )
                ),
            ),
        ),
    )


corollary_1_2.undecided(
    "It is about all learners and an unspecified constant, and is not proved yet."
)


@kv.claim("black/corollary-1.2/reduction")
def some_function_is_far() -> kv.Statement:
    r"""For some $c > 0$, all $\varepsilon \le c$, all large $d$ and all $k \le d$, some
    $f\colon \{0,1\}^d \to [r]$ is $\varepsilon$-far from $k$-monotone. Without one, the
    testing-by-learning reduction gives no lower bound."""
    return kv.exists(
        kv.Positive,
        lambda c: kv.exists(
            kv.PositiveInt,
            lambda d0: quantify_parameters(
                lambda d, r, k, eps: kv.implies(
                    kv.all_of(d >= d0, eps <= c, k <= d),
                    has_far_function(black.build_cube(d), r, k, eps),
                )
            ),
        ),
    )


def refute_constants(c: Fraction, d0: int) -> kv.Reasons:
    return choose_large_k(kv.minimum(c, 1), d0, lambda d: ())


some_function_is_far.check(
    kv.Disproof(lambda: kv.fix_variables(refute_constants), uses=[nothing_is_far])
).erratum(
    "gap",
    """The corollary is derived from Theorem 1.1, which fails once k exceeds 1 + √(2d·ln(2/ε)).
    There no function is ε-far, and the reduction gives nothing.""",
    survives="""The corollary is not refuted. For large k the middle levels take arbitrary values
    and hold a constant fraction of the cube, so a learner must see many of their points. That
    argument is checked on small sets only, in black/corollary-1.2/shattered-set.""",
    repair="black/corollary-1.2",
    same_fault_as="black/theorem-1.1",
)


@kv.claim("black/corollary-1.2/middle-share")
def the_middle_levels_are_heavy(
    d: kv.PositiveInt, k: kv.PositiveInt, *, factor: Fraction = HALF
) -> kv.Statement:
    r"""The $k$ middle levels hold at least $\min\{k/\sqrt d, 1\}/2$ of the cube."""
    return kv.at_least(compute_middle_mass(d, k), factor * kv.minimum(kv.ratio(k, kv.sqrt(d)), 1))


the_middle_levels_are_heavy.check(
    kv.Exhaustive(d=kv.by_effort(range(1, 41), range(1, 121)), k=lambda d: range(1, d + 2)),
    kv.FailsWith(factor=Fraction(51, 100)),
)


@kv.measurement
def compute_best_success(points: int, samples: int, mistakes: int) -> Fraction:
    """The best learner's chance of at most `mistakes` errors on a uniformly labelled set."""
    labellings = range(1 << points)
    successes = 0
    for draw in product(range(points), repeat=samples):
        seen = sum(1 << x for x in set(draw))
        consistent = defaultdict(list)
        for f in labellings:
            consistent[f & seen].append(f)
        successes += sum(
            max(sum((f ^ h).bit_count() <= mistakes for f in targets) for h in labellings)
            for targets in consistent.values()
        )
    return Fraction(successes, points**samples << points)


@kv.claim(
    "black/corollary-1.2/shattered-set",
    uses=[the_middle_levels_are_free, the_middle_levels_are_heavy],
)
def unseen_labels_cannot_be_guessed(
    points: kv.PositiveInt, samples: kv.Natural, mistakes: kv.Natural, *, bound: Fraction = HALF
) -> kv.Statement:
    r"""Label $M$ points uniformly by 0 and 1, and let all $s$ samples fall among them. If
    $M - s > 2t$, then the best learner, found by trying every hypothesis on every labelled sample,
    makes at most $t$ errors with probability at most $1/2$. The $k$ middle levels are such a set
    for $k$-monotone functions."""
    return kv.given(mostly_unseen=kv.greater_than(points - samples, 2 * mistakes)).then(
        lambda: kv.at_most(compute_best_success(points, samples, mistakes), bound)
    )


unseen_labels_cannot_be_guessed.check(
    kv.Exhaustive(
        points=kv.by_effort(range(1, 5), range(1, 6)), samples=range(4), mistakes=range(3)
    ),
    kv.FailsWith(bound=Fraction(49, 100)),
    kv.FailsWithout("mostly_unseen"),
)
