"""False neighbours: a claim changed in one thing, which its own evidence must then refute."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, Self

from kmono_verify.claims.evidence.base import Evidence
from kmono_verify.claims.formulas import Stated
from kmono_verify.errors import InputError
from kmono_verify.language.connectives import logical_not
from kmono_verify.language.expressions import Formula
from kmono_verify.language.printing import describe_arguments
from kmono_verify.language.statements import Implication, checks


class Neighbour(ABC):
    description: str
    disproof: Evidence | None = None

    def refuted_by(self, disproof: Evidence) -> Self:
        """Refute the neighbour by this `Disproof`, where no point can."""
        self.disproof = disproof
        return self

    @abstractmethod
    def of(self, statement: Stated) -> Stated:
        """The changed statement."""


class FailsWithout(Neighbour):
    """The claim with one named premise dropped."""

    def __init__(self, premise: str) -> None:
        self.premise = premise
        self.description = f"without the premise {premise}"

    def of(self, statement: Stated) -> Stated:
        return lambda **arguments: statement(**arguments).without(self.premise)


class FailsWith(Neighbour):
    """The claim with one of its keyword-only constants changed: a number, or a broken step."""

    def __init__(self, **constant: Any) -> None:
        if len(constant) != 1:
            raise InputError("a false neighbour differs in exactly one constant")
        self.constant = constant
        self.description = f"with {describe_arguments(constant)}"

    def of(self, statement: Stated) -> Stated:
        return lambda **arguments: statement(**arguments, **self.constant)


class UnprovableWith(FailsWith):
    """For a claim that no point can evaluate: with one constant changed, its proof must fail."""

    def __init__(self, **constant: Any) -> None:
        super().__init__(**constant)
        self.description = f"derived {self.description}"


class FailsIfStrict(Neighbour):
    """The claim with < for ≤ and > for ≥. Its refutation shows that the bound is attained."""

    description = "with a strict inequality"

    def of(self, statement: Stated) -> Stated:
        def strict(**arguments: Any) -> Implication:
            stated = statement(**arguments)
            return replace(
                stated,
                # A trivial case attains no bound.
                premises={**stated.premises, "non_trivial": lambda: logical_not(stated.trivial)},
                conclusion=lambda: [
                    check.make_strict() if isinstance(check, Formula) else check
                    for check in checks(stated.conclusion)
                ],
            )

        return strict
