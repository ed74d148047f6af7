"""The steps of the proof of Claim 2.3, which counts sign changes along a chain."""

from fractions import Fraction
from itertools import pairwise, product
from typing import Annotated, Any

import kmono_verify as kv
from kmono_verify import objects
from kmono_verify.objects import Function

from .definition_2_2 import engine_finds_the_distance, engine_recognises_k_monotone_functions

Values = tuple[int | Fraction, ...]
ChainValues = Annotated[Values, kv.Requires("at least two values", lambda values: len(values) >= 2)]


@kv.measurement
def count_sign_changes(values: Values, zeros_rise: bool = False) -> kv.Natural:
    """Of the sequence (1, second value − first, third − second, …), passing over its zeros."""
    rises = [True, *(b >= a for a, b in pairwise(values) if zeros_rise or a != b)]
    return sum(a != b for a, b in pairwise(rises))


def compute_sequence_alternation(values: Values) -> int:
    return objects.alternation(Function(values, side=len(values)))


def build_sequence_axis(longest: int, values: int) -> Any:
    return kv.described(
        f"every sequence of 2 to {longest} values from 0..{values - 1}",
        lambda: [s for n in range(2, longest + 1) for s in product(range(values), repeat=n)],
    )


SEQUENCES = kv.by_effort(build_sequence_axis(5, 3), build_sequence_axis(6, 4))


@kv.claim("black/claim-2.3/few-sign-changes", uses=[engine_recognises_k_monotone_functions])
def k_monotone_values_change_sign_rarely(
    g: ChainValues, k: kv.PositiveInt, *, zeros_rise: bool = False
) -> kv.Statement:
    r"""If $g$ is $k$-monotone along a chain, then $(1, g(x_2) - g(x_1), g(x_3) - g(x_2), \dots)$
    changes sign at most $k-1$ times. Zeros must be passed over: they may not count as rises."""
    return kv.given(k_monotone=compute_sequence_alternation(g) <= k).then(
        kv.at_most(count_sign_changes(g, zeros_rise), k - 1), trivial=k >= len(g)
    )


k_monotone_values_change_sign_rarely.check(
    kv.Exhaustive(g=SEQUENCES, k=lambda g: range(1, len(g))),
    kv.FailsWith(zeros_rise=True),
    kv.FailsWithout("k_monotone"),
)


@kv.claim("black/claim-2.3/many-sign-changes", uses=["black/definition-2.1"])
def alternating_values_change_sign_at_each_step(f: ChainValues) -> kv.Statement:
    r"""Along a $k'$-alternating chain of $f$, the sequence $(1, f(x_2) - f(x_1), \dots)$ changes
    sign exactly $k'-1$ times."""
    return kv.given(alternating=compute_sequence_alternation(f) == len(f)).then(
        kv.equal(count_sign_changes(f), len(f) - 1)
    )


alternating_values_change_sign_at_each_step.check(
    kv.Exhaustive(f=SEQUENCES), kv.FailsWithout("alternating")
)


@kv.claim("black/claim-2.3/one-change")
def one_change_removes_two_sign_changes(
    f: ChainValues, i: kv.Natural, value: Fraction, *, removed: int = 2
) -> kv.Statement:
    r"""Changing one value, in any sequence and to any number, removes at most 2 of the sign
    changes."""
    return kv.given(on_the_chain=i < len(f)).then(
        lambda: kv.at_most(
            count_sign_changes(f) - count_sign_changes((*f[:i], value, *f[i + 1 :])), removed
        ),
        trivial=count_sign_changes(f) <= removed,
    )


one_change_removes_two_sign_changes.check(
    kv.Exhaustive(
        f=kv.by_effort(build_sequence_axis(4, 3), build_sequence_axis(6, 3)),
        i=lambda f: range(len(f)),
        value=[Fraction(halves, 2) for halves in range(-1, 6)],  # at, between and beyond the values
    ),
    kv.FailsWith(removed=1),
)


@kv.claim("black/claim-2.3/third")
def half_the_excess_is_a_third(k: kv.PositiveInt, length: kv.PositiveInt) -> kv.Statement:
    r"""If $k' \ge 3k$, then $(k'-k)/2 \ge k'/3$."""
    return kv.given(long=length >= 3 * k).then(
        kv.at_least(kv.ratio(length - k, 2), kv.ratio(length, 3))
    )


half_the_excess_is_a_third.check(
    kv.Proof(),
    kv.Exhaustive(k=range(1, 6), length=range(1, 20)),
    kv.FailsWithout("long"),
    kv.FailsIfStrict(),
)


@kv.claim("black/claim-2.3/one-chain", uses=[engine_finds_the_distance])
def the_longest_chain_forces_changes(f: Function, k: kv.PositiveInt) -> kv.Statement:
    r"""A function with a $k'$-alternating chain differs from every $k$-monotone function in at
    least $(k'-k)/2$ points."""
    return kv.given(not_k_monotone=objects.alternation(f) > k).then(
        lambda: kv.at_least(objects.changes(f, k), kv.ratio(objects.alternation(f) - k, 2))
    )


the_longest_chain_forces_changes.check(
    kv.Exhaustive(
        f=kv.by_effort(objects.boolean_functions(max_d=4), objects.boolean_functions(max_d=5)),
        k=lambda f: range(1, f.d + 2) if f.d < 5 else [1, 2],  # at d = 5, no chain has 3·3 points
    ),
    kv.Exhaustive(f=objects.grid_functions(7, max_d=1, values=range(4)), k=range(1, 8)),
    kv.FailsIfStrict(),
)
