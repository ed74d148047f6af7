"""What the learner and the tester share: one run on an oracle, and the sample budget."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from kmono_verify.claims.claim import Claim, claim
from kmono_verify.claims.evidence.axes import by_effort, described
from kmono_verify.claims.evidence.sequential import Sequential
from kmono_verify.claims.sequential import BrokenTrial
from kmono_verify.conformance.role import Callback, Message, Options
from kmono_verify.conformance.sampling import BadDraw, Oracle, Source
from kmono_verify.conformance.targets import Target, TargetFailure
from kmono_verify.language.arguments import OpenUnit, PositiveInt, Requires
from kmono_verify.language.chance import ChanceBound, Generator, probability
from kmono_verify.language.printing import shortened
from kmono_verify.language.relations import at_most
from kmono_verify.language.statements import Statement

ENCODINGS = {
    "sign-inputs": "its points have the coordinates −1 and 1",
    "sign-labels": "its labels are −1 and 1",
}
BUDGET = {"budget": "it declares the most examples that it draws, as budget(d, k, eps, delta)"}


@dataclass(frozen=True)
class Setting:
    """A Boolean function on the cube, and what the target is told."""

    name: str
    k: PositiveInt
    eps: OpenUnit
    delta: OpenUnit
    values: tuple[int, ...]

    @property
    def d(self) -> int:
        return len(self.values).bit_length() - 1


def _is_well_formed(case: Setting) -> bool:
    is_table = case.d >= 1 and len(case.values) == 1 << case.d and set(case.values) <= {0, 1}
    return is_table and case.k >= 1 and 0 < case.eps < 1 and 0 < case.delta < 1


Case = Annotated[
    Setting, Requires("a 0/1 table with k ≥ 1, and eps and delta in (0, 1)", _is_well_formed)
]


@dataclass(frozen=True)
class Level:
    d: int
    eps: Fraction
    delta: Fraction


# A small delta takes many trials, so it goes with a small cube.
_QUICK = (
    Level(2, Fraction(1, 5), Fraction(1, 50)),
    Level(3, Fraction(1, 10), Fraction(1, 10)),
    Level(5, Fraction(1, 20), Fraction(1, 5)),
    Level(8, Fraction(1, 8), Fraction(1, 4)),
)
_THOROUGH = (
    *_QUICK,
    Level(4, Fraction(1, 20), Fraction(1, 100)),
    Level(10, Fraction(1, 10), Fraction(1, 10)),
    Level(12, Fraction(1, 8), Fraction(1, 4)),
)


def over_levels(words: str, cases: Callable[[Level], Iterable[Setting]], max_d: int) -> Sequential:
    """Sequential tests on the cases of each level, by k and then level by level."""

    def axis(levels: Iterable[Level]) -> Any:
        fitted = [Level(min(each.d, max_d), each.eps, each.delta) for each in levels]
        return described(
            f"{words}, to d = {max(each.d for each in fitted)}",
            lambda: sorted((case for level in fitted for case in cases(level)), key=lambda c: c.k),
        )

    return Sequential(case=by_effort(axis(_QUICK), axis(_THOROUGH)))


class _Request(dict[str, Any]):
    """Only the items are sent. The attributes stay here, for a reproduction."""

    table: tuple[int, ...]
    source_seed: int


class Runner:
    def __init__(self, target: Target, options: Options) -> None:
        self._target = target
        self._encoding = sorted(options.conventions & ENCODINGS.keys())

    def run(self, case: Setting, rng: Generator) -> tuple[Any, int]:
        """The answer, and how many examples were drawn for it."""
        seed, source_seed = rng.integers(2**31, size=2).tolist()
        request = _Request(_parameters(case), seed=seed, conventions=self._encoding)
        request.table, request.source_seed = case.values, source_seed
        source = Source(case.values, source_seed)

        def reply(message: Message) -> Message:
            try:
                return source(message)
            except BadDraw as reason:
                raise TargetFailure(str(reason)) from None

        return self._ask(request, reply), source.drawn

    def budget(self, case: Setting) -> int:
        budget = self._ask({**_parameters(case), "budget": True}, None)
        if type(budget) is not int or budget < 0:
            raise invalid(budget, "a number of examples")
        return budget

    def _ask(self, request: Message, callback: Callback | None) -> Any:
        self._target.begin_check()  # a recheck must repeat the trials that came before a crash
        try:
            return self._target.ask(request, callback)
        except TargetFailure as failure:
            raise BrokenTrial(f"the target {failure}") from None


def _parameters(case: Setting) -> Message:
    return {"d": case.d, "k": case.k, "eps": float(case.eps), "delta": float(case.delta)}


def invalid(answer: Any, due: str) -> BrokenTrial:
    return BrokenTrial(f"the target returned {shortened(repr(answer))}, where {due} was due")


def rarely(event: str, trial: Callable[[Generator], bool], rate: Fraction | int) -> ChanceBound:
    return at_most(probability(event, trial), rate)


def if_declared(promise: str, options: Options, stated: Claim, evidence: Sequential) -> Claim:
    if promise in options.conventions:
        return stated.check(evidence)
    return stated.undecided(f"It does not apply: the convention {promise} is not declared.")


def budget_check(
    role: str, runner: Runner, options: Options, cases: Callable[[Level], list[Setting]]
) -> Claim:
    @claim(f"{role}/budget")
    def keeps_its_budget(case: Case) -> Statement:
        """The target never draws more examples than it declares."""

        def overdraws(rng: Generator) -> bool:
            return runner.budget(case) < runner.run(case, rng)[1]

        return rarely("it draws more than its budget", overdraws, 0)

    def ends(level: Level) -> list[Setting]:
        listed = cases(level)
        return listed[:1] + listed[1:][-1:]

    evidence = over_levels("two functions a level", ends, options.max_d)
    return if_declared("budget", options, keeps_its_budget, evidence)


def call_on_oracle(
    target: Any, request: Message, callback: Callback, read: Callable[[Any], Any] = lambda x: x
) -> Any:
    """In the target's process. `read` turns what the target returns into the answer."""
    d, k, eps, delta = (request[name] for name in ("d", "k", "eps", "delta"))
    if request.get("budget"):
        return target.budget(d, k, eps, delta)
    with closing(Oracle(d, callback, request["conventions"])) as oracle:
        return read(target(oracle, k, eps, delta, request["seed"]))


def reproduction(request: Message) -> str:
    told = f"{request['k']}, {request['eps']}, {request['delta']}"
    if not isinstance(request, _Request):
        return f"print(target.budget({request['d']}, {told}))"
    return (
        "from kmono_verify.conformance.sampling import Oracle, Source\n"
        f"values = {list(request.table)}\n"
        f"source = Source(values, seed={request.source_seed})\n"
        f"oracle = Oracle({request['d']}, source, {request['conventions']})\n"
        f"answer = target(oracle, {told}, {request['seed']})\n"
        "print(answer, oracle.drawn)"
    )
