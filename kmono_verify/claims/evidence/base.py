"""What every kind of evidence provides, and the shard in which it runs."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

from kmono_verify.claims.evidence.axes import at_effort, describe_axes, needs, require_reusable
from kmono_verify.claims.evidence.defaults import examples_for
from kmono_verify.claims.interpreter import Arguments, Interpreter
from kmono_verify.claims.outcomes import Outcome, Sampler
from kmono_verify.claims.tally import Refutation, Tally, Tightest
from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.evaluation.budget import limit_member_count
from kmono_verify.language.arguments import Examples
from kmono_verify.language.expressions import Relation
from kmono_verify.language.printing import describe_arguments
from kmono_verify.language.statements import Implication

if TYPE_CHECKING:
    from kmono_verify.claims.claim import Claim

_MAX_MEMBER_COUNT, _MAX_MEMBER_COUNT_OF_ATTEMPT = 1 << 27, 1 << 17  # for one case


@dataclass
class Shard:
    """One seeded piece of one evidence, on a claim's statement or on a false neighbour's."""

    claim: Claim
    statement: Callable[..., Implication]
    effort: Effort
    index: int
    seed: int
    is_neighbour: bool = False
    tally: Tally = field(default_factory=Tally)
    counterexample: Arguments | None = None
    max_member_count: int = _MAX_MEMBER_COUNT_OF_ATTEMPT

    @cached_property
    def interpreter(self) -> Interpreter:
        return self.claim.build_interpreter(self.statement)

    def evaluate(self, arguments: Arguments, sampler: Sampler | None = None) -> Outcome:
        with limit_member_count(self.max_member_count):
            return self.interpreter.evaluate(arguments, sampler)

    def count(self, arguments: Arguments, outcome: Outcome, cases: int = 1) -> None:
        tally = self.tally
        tally.evaluations += 1
        if outcome.meets_premises and tally.case is None:
            tally.case = describe_arguments(arguments) or "no arguments"
        if outcome.unsettled is not None:
            reason = (
                f"at {describe_arguments(arguments)}: {outcome.unsettled}"
                if arguments
                else outcome.unsettled
            )
            if outcome.is_unevaluable:
                tally.unevaluated = tally.unevaluated or reason
            elif outcome.is_undefined and not self.is_neighbour:
                tally.error = tally.error or f"the statement is undefined {reason}"
            else:
                tally.unsettled = tally.unsettled or reason
        elif (premise := outcome.discarded_by) is not None:
            tally.discarded[premise] = tally.discarded.get(premise, 0) + cases
        else:
            tally.valid += cases
            tally.trivial += cases * outcome.trivial
            for label, applies in outcome.labels.items():
                tally.labels[label] = tally.labels.get(label, 0) + cases * applies
            if not (outcome.trivial or self.is_neighbour):
                self._keep_tightest(arguments, outcome)

    def _keep_tightest(self, arguments: Arguments, outcome: Outcome) -> None:
        for check in outcome.passed:
            slack = check.compute_slack() if isinstance(check, Relation) else None
            best = self.tally.tightest
            if slack is not None and (best is None or slack < best.slack):
                self.tally.tightest = Tightest(describe_arguments(arguments), str(check), slack)

    def refute(self, arguments: Arguments) -> None:
        self.counterexample = arguments
        diagram = None if self.is_neighbour else self.claim.draw(**arguments)
        self.tally.refutation = Refutation(
            "point", self.witness(arguments), describe_arguments(arguments), diagram=diagram
        )

    def witness(self, arguments: Arguments) -> dict[str, Any]:
        from kmono_verify.claims.witnesses import encode

        return {} if self.is_neighbour else encode(self.claim.parameters, arguments)

    def try_case(self, arguments: Arguments) -> bool:
        """Evaluate and count one case. False means that it refutes the statement."""
        self.claim.require_allowed(arguments)
        outcome = self.evaluate(arguments)
        self.count(arguments, outcome)
        if outcome.failed is not None:
            self.refute(arguments)
        return outcome.failed is None


class Evidence(ABC):
    method: ClassVar[str]
    strength: ClassVar[Verdict]
    skips_large_cases = False  # those whose sets take too long to enumerate
    is_attempt = False  # if so, and it settles nothing, other evidence may still decide

    def __init__(self, axes: Mapping[str, Any]) -> None:
        require_reusable(axes)
        self._axes = self.given_axes = axes

    def mark_as_attempt(self) -> Self:
        self.is_attempt = True
        return self

    def attached_to(self, claim: Claim) -> Evidence:
        """A copy for this claim, with an axis from its type for each argument that has none."""
        missing = [name for name in claim.parameters if name not in self._axes]
        defaults = {n: self._default(e) for n, e in examples_for(claim.parameters, missing).items()}
        attached = copy.copy(self)
        attached._axes = self._ordered(defaults)
        return attached

    def _default(self, examples: Examples) -> Any:
        return examples.listed

    def _ordered(self, defaults: Mapping[str, Any]) -> Mapping[str, Any]:
        """Defaults that depend on nothing come first, so that the given axes may use them."""
        free = {name: axis for name, axis in defaults.items() if not needs(axis)}
        return {**free, **self._axes, **defaults}

    def axes(self, effort: Effort) -> dict[str, Any]:
        return {name: at_effort(axis, effort) for name, axis in self._axes.items()}

    def scope(self, effort: Effort) -> str:
        """What is checked, in words."""
        return describe_axes(self.axes(effort))

    def shards(self, effort: Effort) -> int:
        """Into how many independent pieces the work is cut."""
        return 1

    def run_shard(self, shard: Shard) -> None:
        if (
            not self.is_attempt
            and self.strength is not Verdict.PROVED
            and not self.skips_large_cases
        ):
            shard.max_member_count = _MAX_MEMBER_COUNT
        self.run(shard)

    @abstractmethod
    def run(self, shard: Shard) -> None:
        """Fill in the shard's tally, stopping at the first refutation."""

    def required_cases(self, effort: Effort) -> int:
        """How many valid, non-trivial cases it takes to count as evidence."""
        return 1

    def judge(self, total: Tally, effort: Effort) -> tuple[Verdict, str | None]:
        """What all the shards together show, and why if that is less than it should be."""
        if total.refutation is not None:
            return Verdict.REFUTED, None
        if total.error is not None:
            return Verdict.ERROR, total.error
        if total.unsettled is not None:
            return Verdict.UNDECIDED, total.unsettled
        telling, required = total.valid - total.trivial, self.required_cases(effort)
        if total.unevaluated is not None and (telling < required or not self.skips_large_cases):
            return Verdict.UNDECIDED, total.unevaluated
        if telling < required:
            return Verdict.UNDECIDED, (
                f"{'it may be vacuous: ' * (not total.valid)}{self.method} met {telling:,} valid, "
                f"non-trivial cases in {total.cases:,}, "
                f"and needs {required:,}"
            )
        return self.strength, None
