"""A draw of D_yes restricted to a chain or to the whole cube, and its alternation there."""

import kmono_verify as kv
from kmono_verify import families, objects
from kmono_verify.objects import Function
from kmono_verify.reference.talagrand import Runs, YesFunction, is_chain, runs_of

# A function is k-monotone exactly when it is so on every chain. None stands for the whole cube.
Chain = tuple[Runs, ...] | None
WHOLE_CUBE = kv.described("the whole cube", lambda: [None])


@kv.measurement
def is_cube_chain(chain: tuple[Runs, ...], d: int) -> bool:
    return len(chain) > 0 and is_chain(chain, d)


@kv.measurement
def restrict_to_chain(f: YesFunction, chain: tuple[Runs, ...]) -> Function:
    """The values of `f` along `chain`, as a function on a line."""
    return Function(tuple(map(f.value, chain)), side=max(2, len(chain)))


@kv.measurement
def build_truth_table(f: YesFunction) -> Function:
    if f.parameters.d >= objects.MAX_LITERAL_POINTS.bit_length():
        raise kv.TooLargeError(f"the cube at d = {f.parameters.d} is too large; give a chain")
    return Function(tuple(f.value(runs_of(x)) for x in range(1 << f.parameters.d)))


@build_truth_table.fast
def _build_truth_table(f: YesFunction) -> Function:
    return Function.of(families.talagrand_table(f))


def restrict_draw(f: YesFunction, chain: Chain) -> Function:
    return build_truth_table(f) if chain is None else restrict_to_chain(f, chain)


def compute_alternation_on(f: YesFunction, chain: Chain) -> int:
    return objects.alternation(restrict_draw(f, chain))


def draw_witness(f: YesFunction, chain: Chain = None) -> objects.Diagram | None:
    p = f.parameters
    weights = (sum(end - start for start, end in point) for point in chain or ())
    return objects.hasse_diagram(
        restrict_draw(f, chain),
        f"a draw of D_yes with k = {p.k}, r = {p.r} and d = {p.d:,}",
        points=[f"|x| = {weight:,}" for weight in weights],
    )


def state_alternation_bound(
    f: YesFunction, chain: Chain, points: int, **premises: kv.Conclusion
) -> kv.Statement:
    p = f.parameters
    return kv.given(
        **premises,
        has_blocks=p.shape is not None or p.divides_evenly,
        in_support=lambda: f.in_support,
        chain=lambda: chain is None or is_cube_chain(chain, p.d),
    ).then(
        lambda: kv.at_most(compute_alternation_on(f, chain), points),
        trivial=points >= (p.d + 1 if chain is None else len(chain)),
        labels={"inside the regime": p.in_regime, "outside the regime": not p.in_regime},
    )


def list_printed_groups(k: int) -> list[int]:
    return [k]


def list_repaired_groups(k: int) -> list[int]:
    return [(k + 1) // 2]


def list_repaired_and_extra_groups(k: int) -> list[int]:
    return [(k + 1) // 2, (k + 1) // 2 + 1]
