"""Evidence from random search with Hypothesis, which shrinks what it finds."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice
from typing import Any, cast
lazy from unittest import SkipTest

lazy import hypothesis
lazy from hypothesis import strategies
lazy from hypothesis.database import InMemoryExampleDatabase

from kmono_verify.claims.evidence.axes import ByEffort, at_effort, values_of
from kmono_verify.claims.evidence.base import Evidence, Shard
from kmono_verify.claims.evidence.fuzzing import generate_inputs
from kmono_verify.claims.interpreter import Arguments
from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.language.arguments import Examples

_SHARDS = {Effort.QUICK: 1, Effort.THOROUGH: 8, Effort.DEEP: 64}
_ATTEMPTS_PER_CASE = 10  # a draw may be filtered out, or repeat an earlier case


class _Counterexample(Exception):
    pass


class Search(Evidence):
    """Random cases. An axis may also be, or return, a Hypothesis strategy.

    Each shard tries `cases` of them, and greater efforts add shards. At least a tenth of one
    shard's budget must be valid and non-trivial, or the search counts for nothing.
    """

    method = "search"
    strength = Verdict.TESTED
    skips_large_cases = True

    def __init__(self, *, cases: int | ByEffort = 100, **axes: Any) -> None:
        super().__init__(axes)
        self._cases = cases

    def _default(self, examples: Examples) -> Any:
        return examples.random

    def shards(self, effort: Effort) -> int:
        return _SHARDS[effort]

    def required_cases(self, effort: Effort) -> int:
        return max(1, int(at_effort(self._cases, effort)) // 10)

    def run(self, shard: Shard) -> None:
        _ShardSearch(shard, self.axes(shard.effort)).run(at_effort(self._cases, shard.effort))


class _ShardSearch:
    """Tries the simplest case, fuzzes with seeded inputs, and shrinks the first failure.

    Hypothesis's generator depends on the loaded modules, so no counted case comes from it. Only
    the shrinker calls it, to complete a candidate that has too few choices.
    """

    def __init__(self, shard: Shard, axes: Mapping[str, Any]) -> None:
        self._shard, self._axes = shard, axes
        self._seen_keys: set[Hashable] = set()
        self._failure: Arguments | None = None
        self._repeat_count = 0  # since the last new case
        self._probed_keys: list[Hashable] | None = None  # a list while cases are only decoded

    def run(self, case_count: int) -> None:
        self._try_simplest_case()
        if self._failure is None:
            self._fuzz_and_shrink(case_count)
        if self._failure is not None:
            self._shard.refute(self._failure)  # Hypothesis replays the smallest one last

    def _try_simplest_case(self) -> None:
        """Hypothesis starts with it. If it is filtered out, the cases that follow are random."""
        attempts = count()

        @_build_settings(hypothesis.Phase.generate)
        @hypothesis.seed(self._shard.seed)
        @hypothesis.given(strategies.data())
        def test_case(data: strategies.DataObject) -> None:
            is_first = next(attempts) == 0
            case = data.draw(strategies.composite(_draw_case)(self._axes))
            if is_first:
                with suppress(_Counterexample):
                    self._evaluate_case(*case)

        with suppress(hypothesis.errors.Unsatisfiable):
            test_case()

    def _fuzz_and_shrink(self, case_count: int) -> None:
        # `seed` removes the database, so the settings are applied after it.
        @_build_settings(hypothesis.Phase.reuse, hypothesis.Phase.shrink)
        @hypothesis.seed(self._shard.seed)
        @hypothesis.given(strategies.composite(_draw_case)(self._axes))
        def test_case(case: tuple[Arguments, Hashable]) -> None:
            self._evaluate_case(*case)

        fuzz = cast(Any, test_case).hypothesis.fuzz_one_input

        def probe_buffer(buffer: bytes) -> list[Hashable]:
            keys: list[Hashable] = []
            self._probed_keys = keys
            fuzz(buffer)
            self._probed_keys = None
            return keys

        buffers = generate_inputs(self._shard.seed, probe_buffer)
        try:
            for buffer in islice(buffers, _ATTEMPTS_PER_CASE * case_count):
                seen_count = len(self._seen_keys)
                is_exhausted = self._repeat_count > _ATTEMPTS_PER_CASE * (seen_count + 10)
                if seen_count >= case_count or is_exhausted:
                    break
                fuzz(buffer)
        except _Counterexample:
            if not self._shard.is_neighbour:
                # SkipTest: `pytest --hypothesis-seed` disables every database.
                with suppress(_Counterexample, SkipTest):
                    test_case()  # shrinks the failure that `fuzz` stored in the database

    def _evaluate_case(self, arguments: Arguments, key: Hashable) -> None:
        is_shrinking = self._failure is not None
        if self._probed_keys is not None:
            self._probed_keys.append(key)
            return
        if not is_shrinking and key in self._seen_keys:
            self._repeat_count += 1
            return
        self._shard.claim.require_allowed(arguments)
        outcome = self._shard.evaluate(arguments)
        if not is_shrinking:  # shrinking would inflate the counts
            self._seen_keys.add(key)
            self._repeat_count = 0
            self._shard.count(arguments, outcome)
        if outcome.failed is not None:
            self._failure = arguments
            raise _Counterexample


def _draw_case(draw: strategies.DrawFn, axes: Mapping[str, Any]) -> tuple[Arguments, Hashable]:
    """Draw the arguments, and a key that is equal for repeated cases."""
    arguments: dict[str, Any] = {}
    keys: list[Hashable] = []
    for name, axis in axes.items():
        values = values_of(axis, arguments)
        if isinstance(values, strategies.SearchStrategy):
            arguments[name] = draw(values)
            keys.append(_make_hashable(arguments[name]))
        else:
            listed = values if isinstance(values, Sequence) else list(values)
            hypothesis.assume(len(listed) > 0)
            index = draw(strategies.integers(0, len(listed) - 1))
            arguments[name] = listed[index]
            keys.append(index)
    return arguments, tuple(keys)


def _make_hashable(value: object) -> Hashable:
    try:
        hash(value)
    except TypeError:
        return repr(value)
    return type(value), value


def _build_settings(*phases: hypothesis.Phase) -> hypothesis.settings:
    return hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=1,
        derandomize=False,
        database=InMemoryExampleDatabase(),
        deadline=None,
        phases=phases,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        print_blob=False,
        backend="hypothesis",
    )
