"""Fact 5.1: the monotone functions shatter every antichain."""

from collections.abc import Set
from itertools import product
from typing import Annotated, Any

import kmono_verify as kv
from kmono_verify.objects import Function, is_k_monotone

from .. import definitions as black
from ..definitions import Point, Table
from .fact_5_1_proof import antichain_labels_extend, is_antichain
from .probabilities import (
    Points,
    is_submask,
    iterate_antichains_and_pairs,
)
from .probabilities import is_antichain as is_mask_antichain


@kv.claim("black/fact-5.1", uses=["black/definition-2.2"])
def fact_5_1(d: kv.PositiveInt, points: Set[Point], labels: Table[Point]) -> kv.Statement:
    r"""Let $A \subset \{0,1\}^d$ be an antichain and $\ell\colon A \to \{0,1\}$ a labelling. Some
    monotone $f\colon \{0,1\}^d \to \{0,1\}$ has $f(x) = \ell(x)$ for all $x \in A$."""
    cube = black.build_cube(d)
    return kv.given(
        in_cube=kv.is_subset(points, cube),
        labelling=kv.is_member(labels, black.build_functions(points, 2)),
        antichain=lambda: is_antichain(points),
    ).then(
        lambda: kv.exists(
            black.build_k_monotone_class(cube, 2, 1),
            lambda f: kv.for_all(points, lambda x: f[x] == labels[x]),
        ),
        trivial=kv.size_of(points) == 0,
    )


fact_5_1.check(
    kv.Proof(
        lambda d, points, labels: antichain_labels_extend.at(d, 2, 1, points, labels),
        uses=[antichain_labels_extend],
    ),
    kv.Exhaustive(
        d=[1, 2],
        points=kv.described(
            "every subset", lambda d: [frozenset(each) for each in kv.PowerSet(black.build_cube(d))]
        ),
        labels=kv.described(
            "every labelling", lambda points: list(black.build_functions(points, 2))
        ),
    ),
    kv.FailsWithout("antichain"),
)

Labels = tuple[bool, ...]


def draw_antichains(d: int) -> Any:
    """The maximal points of a random set."""
    from hypothesis import strategies as st

    return st.sets(st.integers(0, (1 << d) - 1), min_size=1, max_size=12).map(
        lambda xs: tuple(x for x in sorted(xs) if not any(is_submask(x, y) for y in xs - {x}))
    )


def list_labellings(points: Points) -> list[Labels]:
    """Every labelling."""
    return list(product((False, True), repeat=len(points)))


@kv.claim("black/fact-5.1/least-extension", uses=["black/definition-2.2"])
def antichains_are_shattered(
    d: Annotated[int, kv.Range(at_least=1, at_most=20)], points: Points, labels: Labels
) -> kv.Statement:
    r"""For a labelled antichain of bit masks, the function that is 1 exactly on and above the
    points labelled 1 is monotone, and has the given labels."""

    def extends() -> kv.Conclusion:
        # Every monotone extension lies above this one, so if any fits the labels, this one does.
        ones = [x for x, label in zip(points, labels, strict=True) if label]
        least = Function.of(any(is_submask(x, y) for x in ones) for y in range(1 << d))
        return [is_k_monotone(least), kv.equal(tuple(least.values[x] for x in points), labels)]

    return kv.given(
        labelled_points=len(labels) == len(points) and all(x < 1 << d for x in points),
        antichain=is_mask_antichain(points),
    ).then(extends, trivial=not points)


antichains_are_shattered.check(
    kv.Exhaustive(
        d=kv.by_effort(range(1, 5), range(1, 6)),
        points=iterate_antichains_and_pairs,
        labels=list_labellings,
        shards=kv.by_effort(1, 4),
    ),
    kv.Search(d=range(5, 10), points=draw_antichains, labels=list_labellings, cases=40),
    kv.FailsWithout("antichain"),
)
