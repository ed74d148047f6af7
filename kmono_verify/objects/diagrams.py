"""A small function on its Hasse diagram."""

from collections.abc import Sequence

from kmono_verify.claims.diagrams import Diagram as Diagram
from kmono_verify.language.printing import describe
from kmono_verify.objects.functions import Function
from kmono_verify.reference.order import is_alternating_chain

MAX_DRAWN_POINTS = 32


def hasse_diagram(
    f: Function, name: str = "f", *, points: Sequence[str] | None = None
) -> Diagram | None:
    """The function with a longest alternating chain marked, or None if it is too large to draw.

    `points` names the points, in place of their coordinates.

    >>> hasse_diagram(Function((1, 0, 0, 1))).chain
    (0, 1, 3)
    """
    if f.size > MAX_DRAWN_POINTS:
        return None
    below = f.order
    covers = [
        (x, y)
        for y in range(f.size)
        for x in sorted(below[y].difference(*(below[between] for between in below[y])))
    ]
    chain = _longest_alternating_chain(f)
    marked = f"The marked chain alternates, so it is not {len(chain) - 1}-monotone."
    return Diagram(
        f"The values of {name}. {marked if len(chain) > 1 else 'It is monotone.'}",
        points or [_point_name(f, x) for x in range(f.size)],
        list(map(describe, f.values)),
        covers,
        chain if len(chain) > 1 else (),
    )


def _longest_alternating_chain(f: Function) -> tuple[int, ...]:
    # Not the engine's, which would load a kernel in a run that may need none.
    chains: list[tuple[int, ...]] = [(x,) for x in range(f.size)]
    while True:
        extended = ((*chain, y) for chain in reversed(chains) for y in range(f.size))
        by_end = {c[-1]: c for c in extended if is_alternating_chain(f.values, c, f.order)}
        if not by_end:
            return chains[0]
        chains = sorted(by_end.values())


def _point_name(f: Function, x: int) -> str:
    if f.arcs is not None or f.d <= 1:
        return str(x)
    return "".join(str(x // f.side**i % f.side) for i in range(f.d))
