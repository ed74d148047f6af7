"""The `router` role: vertex-disjoint ascending paths between two levels of the cube."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, product
from random import Random
from typing import Annotated, Any

lazy from hypothesis import strategies as st

from kmono_verify import order
from kmono_verify.claims.claim import Claim, claim
from kmono_verify.claims.evidence.axes import described
from kmono_verify.claims.evidence.exhaustive import Exhaustive
from kmono_verify.claims.evidence.search import Search
from kmono_verify.conformance.role import MAX_D, Callback, Message, Options, Role
from kmono_verify.conformance.targets import Target, TargetFailure, answering
from kmono_verify.language.arguments import Requires
from kmono_verify.language.printing import shortened
from kmono_verify.language.relations import holds
from kmono_verify.language.statements import Conclusion, Statement
from kmono_verify.reference.routing import CROSSING_PAIRS, level, routing_fault


@dataclass(frozen=True)
class Instance:
    d: int
    sources: tuple[int, ...]
    targets: tuple[int, ...]


def _is_well_formed(instance: Instance) -> bool:
    sides = (instance.sources, instance.targets)
    return (
        1 <= instance.d <= MAX_D
        and all(len(set(side)) == len(side) == len(instance.sources) for side in sides)
        and all(x >> instance.d == 0 for side in sides for x in side)
        and all(len({x.bit_count() for x in side}) == 1 for side in sides)
        and instance.sources[0].bit_count() <= instance.targets[0].bit_count()
    )


WellFormed = Annotated[
    Instance, Requires("as many sources as targets, on two levels in order", _is_well_formed)
]


def _judged(target: Target, instance: Instance) -> Conclusion:
    d, sources, targets = instance.d, instance.sources, instance.targets
    answer = target.ask({"sources": list(sources), "targets": list(targets), "d": d})
    returned = shortened(repr(answer))
    if answer is None:
        paths = order.route(sources, targets, d).paths
        if paths is None:
            return holds(True, "no bijection exists")
        found = shortened(str(paths.tolist()))
        return holds(False, f"the answer is paths such as {found} (the target returned None)")
    if not isinstance(answer, list) or not all(
        isinstance(path, list) and all(type(x) is int for x in path) for path in answer
    ):
        raise TargetFailure(f"returned {returned}, which is neither lists of integers nor None")
    if (fault := routing_fault(sources, targets, paths=answer)) is None:
        return holds(True, "the paths are valid")
    wanted = "None" if order.route(sources, targets, d).paths is None else "valid paths"
    return holds(False, f"the answer is {wanted} (the target returned {returned}: {fault})")


def _disguises(
    d: int, sources: Iterable[int], targets: Iterable[int], count: int
) -> Iterator[Instance]:
    """The instance, its mirror image, and both with the coordinates and the pairs shuffled."""
    pairs, random, full = list(zip(sources, targets, strict=True)), Random(d), (1 << d) - 1
    for _ in range(count):
        lower, upper = zip(*pairs, strict=True)
        yield Instance(d, lower, upper)
        yield Instance(d, tuple(full ^ y for y in upper), tuple(full ^ x for x in lower))
        places = list(enumerate(random.sample(range(d), d)))
        moved = {x: sum((x >> i & 1) << j for i, j in places) for x in lower + upper}
        pairs = [(moved[x], moved[y]) for x, y in random.sample(pairs, len(pairs))]


def _small(max_d: int) -> Iterator[Instance]:
    for d in range(1, min(max_d, 4) + 1):
        for size, (a, b) in product(range(1, 7), combinations_with_replacement(range(d + 1), 2)):
            sides = product(combinations(level(d, a), size), combinations(level(d, b), size))
            if a < b or d < 4:
                yield from (Instance(d, *pair) for pair in sides)


def _equal_levels(max_d: int) -> Iterator[Instance]:
    for d in range(2, max_d + 1):
        points = level(d, d // 2)
        yield from _disguises(d, points, points[::-1], 1)
        yield from _disguises(d, points[:-1], points[1:], 1)


def _adjacent_levels(max_d: int) -> Iterator[Instance]:
    for d in range(3, max_d + 1, 2):
        yield from _disguises(d, level(d, d // 2), level(d, d // 2 + 1), 2)


def _forced_choices(max_d: int) -> Iterator[Instance]:
    """A path of sources and targets with one bijection, which a wrong first choice rules out."""
    for d in range(3, max_d + 1):
        for extra in range(1, min(d - 1, 4)):
            m = d - extra
            shared = (1 << d) - (1 << m + 1)
            targets = [shared | 1 << m | 1, *(shared | 3 << i for i in range(m - 1))]
            yield from _disguises(d, [1 << i for i in range(m)], targets, 3)


def _crossing(max_d: int) -> Iterator[Instance]:
    sources, targets = zip(*CROSSING_PAIRS, strict=True)
    for d in range(max(targets).bit_length(), max_d + 1):
        yield from _disguises(d, sources, targets, 5)


def _hall_violators(max_d: int) -> Iterator[Instance]:
    """Two copies of a cube: one has too many sources, and the other too many targets."""
    for d, gap in product(range(max_d + 1), (1, 2)):
        if (half := (d - gap - 2) // 2) >= gap:
            one, other = 1 << d - 1, (1 << d - 1) - (1 << d - gap - 2)
            low, middle, high = (level(2 * half, half + step) for step in (-gap, 0, gap))
            sources = [x | one for x in middle] + [x | other for x in low]
            targets = [y | one for y in high] + [y | other for y in middle]
            yield from _disguises(d, sources, targets, 2)


def _every_size(max_d: int) -> Iterator[Instance]:
    for d in range(1, max_d + 1):
        yield Instance(d, (0,), ((1 << d) - 1,))
        for low in sorted({min(1, d // 2), (d - 1) // 2}):
            yield from _disguises(d, level(d, low), level(d, d - low), 1)


_FAMILIES: Mapping[str, tuple[str, Callable[[int], Iterator[Instance]]]] = {
    "small-instances": ("every instance to d = 3, and on two distinct levels at d = 4", _small),
    "equal-levels": ("a middle level and itself, whole or with one point changed", _equal_levels),
    "adjacent-levels": ("the two middle levels of an odd cube", _adjacent_levels),
    "forced-choices": ("chains of choices that a greedy router gets wrong", _forced_choices),
    "crossing": ("seven pairs whose paths cannot follow the pairing", _crossing),
    "hall-violators": ("no bijection, though every point has a partner", _hall_violators),
    "every-size": ("whole levels and their mirror images, in each dimension", _every_size),
}


def _instances(max_d: int) -> Any:
    @st.composite
    def instances(draw: st.DrawFn) -> Instance:
        d = draw(st.integers(1, max_d))
        a, b = sorted(draw(st.integers(d // 4, d - d // 4)) for _ in range(2))
        lower, upper = (draw(st.permutations(level(d, each))) for each in (a, b))
        size = draw(st.integers(1, min(len(lower), len(upper))))
        return Instance(d, tuple(lower[:size]), tuple(upper[:size]))

    return instances()


def _checks(target: Target, options: Options) -> list[Claim]:
    def routes(instance: WellFormed) -> Statement:
        """The answer is disjoint ascending paths from all the sources to the targets if some
        bijection puts each source below its image, and None otherwise."""
        return answering(lambda: _judged(target, instance))

    def family(name: str) -> Claim:
        words, members = _FAMILIES[name]
        stated = claim(f"router/{name}")(routes)
        if next(members(options.max_d), None) is None:
            return stated.undecided(f"no such instance fits in dimension {options.max_d}")
        scope = f"{words}; d at most {options.max_d}"
        return stated.check(Exhaustive(instance=described(scope, lambda: members(options.max_d))))

    first, *others = map(family, _FAMILIES)
    d = min(options.max_d, 6)
    drawn = described(f"parts of two levels in any order, to d = {d}", lambda: _instances(d))
    # A tenth of the cases must exist, and the smallest cubes have few instances.
    search = Search(instance=drawn, cases=min(200, 10 * d * d))
    return [first, claim("router/search")(routes).check(search), *others]


def _call(function: Any, request: Message, callback: Callback) -> Any:
    sources, targets = list(request["sources"]), list(request["targets"])
    answer = function(sources, targets, request["d"])
    if (sources, targets) != (request["sources"], request["targets"]):
        raise ValueError("it changed its input")
    return answer


def _reproduction(request: Message) -> str:
    return f"print(target({request['sources']}, {request['targets']}, {request['d']}))"


ROLE = Role("(sources, targets, d) -> paths or None", _checks, _call, _reproduction)
