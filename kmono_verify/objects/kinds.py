"""The kinds of function that a claim may quantify over, each with its default cases."""

from collections.abc import Sequence
from typing import Annotated, Any

from kmono_verify import families
from kmono_verify.claims.evidence.axes import Described, by_effort, depending_on
from kmono_verify.language.arguments import Examples, Requires
from kmono_verify.language.binders import for_all
from kmono_verify.language.connectives import any_of
from kmono_verify.language.definitions import definition
from kmono_verify.objects.draws import functions_on, random_grid_functions, random_poset_functions
from kmono_verify.objects.functions import Function
from kmono_verify.objects.order_measures import is_k_monotone
from kmono_verify.objects.spaces import cube_functions, grid_functions

_MAX_RANDOM_D = 9


def _on_cubes(values: Sequence[int], k: int | None = None) -> Examples:
    """Whole small cubes, and beyond them a mix in which order-theoretic premises often hold."""

    def every(min_d: int, max_d: int) -> Any:
        return cube_functions(min_d=min_d, max_d=max_d, values=values, k=k)

    def drawn(d: int) -> Any:
        from hypothesis import strategies as st

        cube = families.strategies.cubes(min_d=d, max_d=d)
        named = st.sampled_from([families.majority, families.and_function, families.dictator])
        ends = values[0], values[-1]
        return st.one_of(
            *(functions_on(cube, values, legs) for legs in ([k] if k else [None, 1, 2, 3])),
            named.map(lambda table: Function.of(ends[bit] for bit in table(d))),
        )

    def drawn_on_any_cube() -> Any:
        from hypothesis import strategies as st

        return st.integers(1, _MAX_RANDOM_D).flatmap(drawn)

    words = f"{'monotone ' * (k == 1)}functions into {{{', '.join(map(str, values))}}}"
    random = Described(f"random {words} with d = 1 to {_MAX_RANDOM_D}", drawn_on_any_cube)
    listed = 4 if k else 3 if len(values) == 2 else 2

    def beside(first: str | None) -> Examples:
        if first is None:
            return Examples(every(1, listed - 1), random)
        return Examples(
            depending_on(first, f"all {words} on the cube of {first}", lambda f: every(f.d, f.d)),
            depending_on(first, f"random {words} on the cube of {first}", lambda f: drawn(f.d)),
        )

    further = listed + 1 + (len(values) == 2)
    swept = by_effort(every(listed + 1, listed + 1), every(listed + 1, further))
    return Examples(every(1, listed), random, swept, beside)


@definition(notation=r"#1 \text{ is into } \{0, 1\}")
def is_boolean_valued(f: Function) -> bool:
    return for_all(f.point_set, lambda x: any_of(f(x) == 0, f(x) == 1))  # type: ignore[return-value]


@definition(notation=r"#1 \text{ is into } \{-1, 1\}")
def is_sign_valued(f: Function) -> bool:
    return for_all(f.point_set, lambda x: any_of(f(x) == -1, f(x) == 1))  # type: ignore[return-value]


is_boolean_valued.fast(lambda f: f.image <= {0, 1})
is_sign_valued.fast(lambda f: f.image <= {-1, 1})

GridFunction = Annotated[
    Function,
    Requires("on a grid", lambda f: f.is_on_grid),
    Examples(
        grid_functions(3, max_d=2), random_grid_functions(max_side=4, max_d=3, values=range(4))
    ),
]
PosetFunction = Annotated[
    Function,
    Examples(
        cube_functions(max_d=2, values=range(3)),
        random_poset_functions(max_size=9, values=range(4)),
    ),
]
CubeFunction = Annotated[
    GridFunction, Requires("on a cube", lambda f: f.side == 2), _on_cubes((-1, 0, 2))
]
BooleanFunction = Annotated[
    CubeFunction, Requires("into 0 and 1", is_boolean_valued), _on_cubes((0, 1))
]
SignFunction = Annotated[CubeFunction, Requires("into ±1", is_sign_valued), _on_cubes((-1, 1))]
MonotoneFunction = Annotated[
    SignFunction, Requires("monotone", is_k_monotone), _on_cubes((-1, 1), 1)
]
