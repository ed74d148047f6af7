"""The one list of checks behind the recogniser and the distance, and its test vectors."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Annotated

import numpy as np

from kmono_verify.claims.claim import Claim, claim
from kmono_verify.claims.evidence.axes import described
from kmono_verify.claims.evidence.base import Evidence
from kmono_verify.claims.evidence.search import Search
from kmono_verify.conformance.role import Message
from kmono_verify.conformance.tables import cases, laws
from kmono_verify.conformance.tables.questions import Case, Question, Table
from kmono_verify.conformance.tables.shrinking import Family, WholeFamily
from kmono_verify.conformance.targets import Target, TargetFailure, answering
from kmono_verify.language.arguments import PositiveInt, Requires
from kmono_verify.language.printing import describe
from kmono_verify.language.relations import holds
from kmono_verify.language.statements import Conclusion, Statement, given
from kmono_verify.logic.errors import UndecidableError

Values = Annotated[
    tuple[int, ...],
    Requires("2^d natural numbers", lambda v: len(v).bit_count() == 1 and min(v) >= 0),
]
Law = Callable[[Question, Table, int], Iterable[Table]]


@dataclass(frozen=True)
class Needs:
    """The least limits under which a check applies."""

    d: int = 1
    k: int = 1
    r: int = 2

    def unmet(self, question: Question) -> str | None:
        limits = {"d": question.max_d, "k": question.max_k, "r": question.max_r}
        unmet = [
            f"it needs {name} ≥ {least}, and the options allow {name} ≤ {limits[name]}"
            for name, least in vars(self).items()
            if limits[name] < least
        ]
        return f"it does not apply: {'; '.join(unmet)}" if unmet else None


_FAMILIES: dict[str, tuple[Callable[..., Iterable[Case]], str, Needs]] = {
    "every-size": (cases.every_size, "members and non-members of every dimension", Needs()),
    "one-wrong-point": (cases.one_wrong_point, "tables with one bad point or edge", Needs(d=2)),
    "distant-violations": (
        cases.distant_violations,
        "tables whose alternating chains join distant points",
        Needs(d=3, k=2),
    ),
    "many-values": (cases.many_values, "tables with many values, or large ones", Needs(r=3)),
    "large-k": (cases.large_k, "parities, with k near d and above it", Needs(k=2)),
}
_LAWS: dict[str, tuple[Law, str, Needs]] = {
    "permuted-coordinates": (laws.permuted, "Permuting coordinates keeps the answer.", Needs(d=2)),
    "duality": (
        laws.dual,
        "Reversing the order, and for odd k the values too, keeps the answer.",
        Needs(),
    ),
    "relabelled-values": (
        laws.relabelled,
        "An increasing relabelling of the values keeps the answer.",
        Needs(r=3),
    ),
    "dummy-variable": (
        laws.with_dummy,
        "A coordinate that is ignored keeps k-monotonicity, and doubles the changes needed.",
        Needs(d=2),
    ),
}


class _Statements:
    def __init__(self, question: Question, target: Target) -> None:
        self.question, self.target = question, target
        self._answers: dict[tuple[bytes, int], list[int]] = {}  # the distinct ones to a request

    def ask(self, table: Table, k: int) -> int:
        """A request with two answers fails from then on, so a witness always fails again."""
        seen = self._answers.setdefault((blake2b(table.tobytes()).digest(), k), [])
        try:
            reply = self.target.ask(self.question.request(table, k))
        except UndecidableError:
            if not seen:
                raise  # otherwise, a series of calls can still reach the one that ended the target
        else:
            if (answer := self.question.read(reply, len(table))) not in seen:
                seen.append(answer)
        if len(seen) > 1:
            first, later = (self.question.written(each, len(table)) for each in seen[:2])
            raise TargetFailure(
                f"gave {first} and later {later} to the same request, so it keeps state between "
                "calls or is random"
            )
        return seen[0]

    def gives(self, table: Table, k: int, expected: int, why: str = "") -> Conclusion:
        actual = self.ask(table, k)
        if actual == expected:
            return True
        right, wrong = (self.question.written(each, len(table)) for each in (expected, actual))
        return holds(False, f"the target answers {right}{why} (it answers {wrong})")

    def is_right(self, table: Table, k: int, why: str = "") -> Conclusion:
        return self.gives(table, k, self.question.expected(table, k), why)

    def agreement(self) -> Callable[..., Statement]:
        def answer_is_right(values: Values, k: PositiveInt) -> Statement:
            return answering(lambda: self.is_right(np.array(values), k))

        return answer_is_right

    def obeying(self, law: Law) -> Callable[..., Statement]:
        def obeys(table: Table, k: int, images: list[Table]) -> Conclusion:
            first = self.ask(table, k)
            return [
                self.gives(
                    image,
                    k,
                    first if len(image) == len(table) else self.question.doubled(first),
                    f" on {describe(image.tolist())}, to agree with its answer on the values",
                )
                for image in images
            ]

        def answers_obey_law(values: Values, k: PositiveInt) -> Statement:
            table = np.array(values)
            images = list(law(self.question, table, k))
            conclusion = partial(answering, lambda: obeys(table, k, images))
            return given(law_applies=bool(images)).then(conclusion)

        return answers_obey_law

    def repetition(self) -> Callable[..., Statement]:
        def in_turn(table: Table, k: int) -> Conclusion:
            nearby = table.copy()
            nearby[len(table) // 2] = not nearby[len(table) // 2]
            other_k = k % self.question.max_k + 1
            calls = [(table, k), (table, k), (table[::-1], k), (table, other_k), (nearby, k)]
            return [
                self.is_right(*call, f" in call {number} of a series")
                for number, call in enumerate([*calls, (table, k)], start=1)
            ]

        def calls_are_independent(values: Values, k: PositiveInt) -> Statement:
            return answering(lambda: in_turn(np.array(values), k))

        return calls_are_independent


def checks(question: Question, target: Target) -> Iterator[Claim]:
    statements = _Statements(question, target)

    def stated(
        name: str, text: str, statement: Callable[..., Statement], evidence: Evidence, needs: Needs
    ) -> Claim:
        statement.__doc__ = text
        check = claim(f"{question.role}/{name}")(statement)
        reason = needs.unmet(question)
        return check.undecided(reason) if reason else check.check(evidence)

    def right_on(name: str, words: str, evidence: Evidence, needs: Needs) -> Claim:
        text = f"The target tells {question.asks}, on {words}."
        return stated(name, text, statements.agreement(), evidence, needs)

    limits = f"within d ≤ {question.max_d}, k ≤ {question.max_k} and r ≤ {question.max_r}"
    small = f"all tables with (d, r) up to (1, 4), (2, 3) or (3, 2), and k ≤ 4, {limits}"
    whole = WholeFamily(small, lambda rng: cases.all_small(question))
    yield right_on("small-cases", "all small tables", whole, Needs())
    search = Search(
        cases=200,
        k=range(1, min(question.max_k, 5) + 1),
        values=described("tables of up to 64 points", lambda k: cases.drawn(question, k)),
    )
    yield right_on("search", "random tables", search, Needs())
    for name, (family, words, needs) in _FAMILIES.items():
        yield right_on(name, words, Family(f"{words}, {limits}", partial(family, question)), needs)
    moderate = Family(f"tables of up to 128 points, {limits}", partial(cases.moderate, question))
    for name, (law, text, needs) in _LAWS.items():
        yield stated(name, text, statements.obeying(law), moderate, needs)
    text = "An answer does not depend on the calls before it."
    yield stated("repeated-calls", text, statements.repetition(), moderate, Needs())


def vectors(question: Question) -> Iterator[Message]:
    """The small cases and the families, drawn from a fixed seed."""
    sources = {"small-cases": cases.all_small(question)} | {
        name: iter(family(question, np.random.default_rng(0)))
        for name, (family, _, needs) in _FAMILIES.items()
        if not needs.unmet(question)
    }
    for name, source in sources.items():
        for table, k in source:
            yield {
                "check": f"{question.role}/{name}",
                "request": question.request(table, k),
                "expected": question.written(question.expected(table, k), len(table)),
            }
