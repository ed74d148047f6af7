"""Theorem 3.9 by maximum flow, on more and larger cases than its formula can enumerate."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import kmono_verify as kv
from kmono_verify import order
from kmono_verify.reference import routing as reference
from kmono_verify.reference.routing import CROSSING_PAIRS

# A bijection, as pairs of bit masks. Coordinates that no point has play no part.
Pairs = tuple[tuple[int, int], ...]
Points = tuple[int, ...]


def split_pairs(pairs: Pairs) -> tuple[Points, Points]:
    return tuple(sorted(x for x, _ in pairs)), tuple(sorted(y for _, y in pairs))


@kv.measurement
def can_route(sources: Points, targets: Points) -> bool:
    """Whether disjoint ascending paths join all the sources to the targets."""
    paths = reference.disjoint_paths(sources, targets, max(sources + targets).bit_length())
    return reference.routing_fault(sources, targets, paths=paths) is None


@can_route.fast
@cache
def _can_route(sources: Points, targets: Points) -> bool:
    found = order.route(sources, targets, max(sources + targets).bit_length())
    if fault := reference.routing_fault(sources, targets, **vars(found)):
        raise RuntimeError(fault)
    return found.paths is not None


def can_route_to_any_targets(pairs: Pairs) -> bool:
    return not pairs or can_route(*split_pairs(pairs))


def can_route_along_bijection(pairs: Pairs) -> bool:
    return reference.paths_along(pairs) is not None


@kv.claim("black/theorem-3.9/maximum-flow")
def maximum_flow_finds_disjoint_paths(
    a: kv.Natural,
    b: kv.Natural,
    pairs: Pairs,
    *,
    routed: Callable[[Pairs], bool] = can_route_to_any_targets,
) -> kv.Statement:
    r"""Under the premises of Theorem 3.9, a maximum flow finds the $m$ vertex-disjoint paths from
    $S$ to $T$. The paths ascend, and need not end where $\phi$ does."""
    return kv.given(
        ascending=a < b,
        on_the_levels=all(
            min(x, y) >= 0 and (x.bit_count(), y.bit_count()) == (a, b) for x, y in pairs
        ),
        bijection=all(len(set(side)) == len(pairs) for side in split_pairs(pairs)),
        each_below_its_image=all(reference.is_below(x, y) for x, y in pairs),
    ).then(
        lambda: kv.holds(routed(pairs), "the disjoint paths exist"),
        trivial=len(pairs) < 2 or b == a + 1,
    )


def list_injections(sources: Sequence[int], targets: Sequence[int], *, upward: bool) -> list[Pairs]:
    found: list[Pairs] = [()]
    for x in sources:
        images = [y for y in targets if not upward or reference.is_below(x, y)]
        found += [(*p, (x, y)) for p in found for y in images if all(y != z for _, z in p)]
    return found


def build_bijection_axis(d: int, *, upward: bool = True) -> Any:
    return kv.described(
        f"every {'upward ' * upward}bijection between parts of the two levels, at d = {d}",
        lambda a, b: list_injections(reference.level(d, a), reference.level(d, b), upward=upward),
    )


def draw_maximal_bijection(a: int, b: int) -> Any:
    """Random upward bijections that cannot be extended, in up to b + 3 dimensions."""
    from hypothesis import strategies as st

    def match_greedily(d: int, random: Any) -> Pairs:
        sources, free = reference.level(d, a), reference.level(d, b)
        pairs = []
        for x in random.sample(sources, len(sources)):
            if images := [y for y in free if reference.is_below(x, y)]:
                pairs.append((x, random.choice(images)))
                free.remove(pairs[-1][1])
        return tuple(pairs)

    return st.builds(match_greedily, st.integers(b + 1, b + 3), st.randoms(use_true_random=True))


maximum_flow_finds_disjoint_paths.check(
    kv.Exhaustive(a=[2], b=[4], pairs=[CROSSING_PAIRS]),
    kv.Exhaustive(a=[1], b=[3], pairs=build_bijection_axis(4, upward=False)),
    kv.Exhaustive(
        a=range(5),
        b=lambda a: range(a + 1, 6),
        pairs=kv.by_effort(build_bijection_axis(4), build_bijection_axis(5)),
    ),
    kv.Search(
        a=range(1, 5), b=lambda a: range(a + 2, a + 5), pairs=draw_maximal_bijection, cases=40
    ),
    kv.FailsWith(routed=can_route_along_bijection),
    kv.FailsWithout("each_below_its_image"),
)
