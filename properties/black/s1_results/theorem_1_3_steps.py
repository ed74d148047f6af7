"""Section 1.5: a function into [r] is reconstructed from its Boolean thresholds."""

import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

import kmono_verify as kv
from kmono_verify.objects import CubeFunction, Function, is_k_monotone, random_k_monotone_functions

from ...classical.events import (
    FAMILIES,
    Events,
    chance,
    chance_of_any,
    event_count,
    every_event,
    greatest_chance,
    uniform_union_bound,
)

Compare = Callable[[Any, Any], Any]


def apply_threshold(f: Function, t: int, compare: Compare = operator.ge) -> Function:
    return Function(tuple(int(compare(value, t)) for value in f.values))


def is_into(f: Function, r: int) -> bool:
    return all(value == int(value) and 0 <= value < r for value in f.image)


def find_highest_threshold(answers: tuple[int | Fraction, ...]) -> int:
    """The paper's argmax. Where no hypothesis says yes it is undefined, and 0 is taken."""
    return max((t for t, yes in enumerate(answers) if yes), default=0)


def list_functions(size: int, r: int) -> list[Function]:
    return [Function(values) for values in product(range(r), repeat=size)]


@kv.claim("black/theorem-1.3/thresholds", uses=["black/definition-2.2"])
def thresholds_are_k_monotone(
    f: CubeFunction, k: kv.PositiveInt, t: int, *, compare: Compare = operator.ge
) -> kv.Statement:
    r"""If $f$ is $k$-monotone, so is each $f_t = \mathbf 1(f \ge t)$. The proof uses this without
    saying so."""
    return kv.given(k_monotone=is_k_monotone(f, k)).then(
        lambda: is_k_monotone(apply_threshold(f, t, compare), k),
        trivial=lambda: k > f.d or not min(f.image) < t <= max(f.image),
    )


thresholds_are_k_monotone.check(
    kv.Exhaustive(
        f=kv.by_effort(list_functions(4, 3), list_functions(4, 4) + list_functions(8, 2)),
        k=[1, 2, 3],
        t=[1, 2],
    ),
    kv.Search(
        k=range(1, 5),
        f=random_k_monotone_functions(min_d=3, max_d=7, values=range(5)),
        t=range(1, 5),
        cases=30,
    ),
    kv.FailsWith(compare=operator.eq),
    kv.FailsWithout("k_monotone"),
)


@kv.claim("black/theorem-1.3/reconstruction")
def thresholds_give_the_function_back(
    f: CubeFunction, r: kv.PositiveInt, *, compare: Compare = operator.ge
) -> kv.Statement:
    r"""For $f$ into $[r]$, $f(x)$ is the greatest $t \in [r]$ with $f_t(x) = 1$."""
    answers = zip(*(apply_threshold(f, t, compare).values for t in range(r)), strict=True)
    return kv.given(into_range=is_into(f, r)).then(
        lambda: kv.equal(tuple(map(find_highest_threshold, answers)), f.values)
    )


thresholds_give_the_function_back.check(
    kv.Exhaustive(f=list_functions(2, 6), r=range(1, 7)),
    kv.FailsWith(compare=operator.gt),
    kv.FailsWithout("into_range"),
)


@kv.claim("black/theorem-1.3/all-runs-succeed", uses=[uniform_union_bound])
def all_runs_succeed(failures: Events, r: kv.PositiveInt) -> kv.Statement:
    r"""If each of $r$ runs fails with probability at most $1/3r$, then all succeed with probability
    at least $2/3$. They need not be independent, so they may share one sample."""
    risk = kv.ratio(1, 3 * r)
    return kv.given(few=event_count(failures) <= r, rare=greatest_chance(failures) <= risk).then(
        kv.at_most(chance_of_any(failures), Fraction(1, 3)).because(
            uniform_union_bound.at(failures, r, risk)
        )
    )


all_runs_succeed.check(
    kv.Proof(),
    kv.Exhaustive(failures=FAMILIES, r=[1, 2]),
    kv.FailsWithout("few"),
    kv.FailsWithout("rare"),
)


def get_function(f: Function, t: int) -> Function:
    return f


def list_disagreements(
    f: Function, hypotheses: Events, get_reference: Callable[..., Function]
) -> Events:
    return tuple(
        tuple(map(operator.ne, h, get_reference(f, t).values, strict=False))
        for t, h in enumerate(hypotheses)
    )


@kv.claim("black/theorem-1.3/union-bound", uses=[uniform_union_bound])
def hypotheses_rarely_disagree(
    f: CubeFunction,
    hypotheses: Events,
    eps: kv.OpenUnit,
    *,
    compared_with: Callable[..., Function] = get_function,
) -> kv.Statement:
    r"""If $d(h_t, f_t) \le \varepsilon/r$ for each $t \in [r]$, then
    $P_x[\exists t\colon h_t(x) \ne f(x)] \le \varepsilon$, and $h = \mathrm{argmax}_t\{h_t = 1\}$
    has $d(h, f) \le \varepsilon$."""
    r = len(hypotheses)
    h = map(find_highest_threshold, zip(*hypotheses, strict=True))
    return kv.given(
        into_range=is_into(f, r),
        on_the_same_cube=lambda: len(hypotheses[0]) == f.size,
        accurate=lambda: kv.at_most(
            r * greatest_chance(list_disagreements(f, hypotheses, apply_threshold)), eps
        ),
    ).then(
        lambda: [
            kv.at_most(chance_of_any(list_disagreements(f, hypotheses, compared_with)), eps),
            kv.at_most(chance(tuple(map(operator.ne, h, f.values, strict=False))), eps),
        ]
    )


def list_near_hypotheses(f: Function) -> list[Events]:
    """The three thresholds of f, each right or wrong at one point."""

    def near(t: int) -> list[tuple[bool, ...]]:
        exact = apply_threshold(f, t).values
        return [
            h for h in every_event(f.size) if sum(map(operator.ne, h, exact, strict=False)) <= 1
        ]

    return list(product(*map(near, range(3))))


HYPOTHESES = kv.Exhaustive(
    f=kv.by_effort([Function((0, 1, 1, 2)), Function((2, 0, 1, 0))], list_functions(4, 3)[::3]),
    hypotheses=list_near_hypotheses,
    eps=[Fraction(1, 2), Fraction(3, 4)],
)
hypotheses_rarely_leave_their_thresholds = hypotheses_rarely_disagree.variant(
    "repaired",
    r"""If $d(h_t, f_t) \le \varepsilon/r$ for each $t$, then $P_x[\exists t\colon h_t(x) \ne
    f_t(x)] \le \varepsilon$ and $d(h, f) \le \varepsilon$.""",
    uses=[uniform_union_bound, thresholds_give_the_function_back],
    compared_with=apply_threshold,
).check(HYPOTHESES, kv.FailsWithout("accurate"))


hypotheses_rarely_disagree.check(HYPOTHESES).erratum(
    "remark",
    r"""The Boolean $h_t$ is compared with $f$ where $f_t$ is meant. Even the exact thresholds
    differ from $f$ wherever $f = 0$, as $f_0 = 1$.""",
    survives=r"With $f_t$ the step holds, and so does $d(h, f) \le \varepsilon$.",
    repair=hypotheses_rarely_leave_their_thresholds,
)
