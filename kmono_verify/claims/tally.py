"""What a shard of evidence found. It is plain data, so that it can be stored and added up."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from kmono_verify.claims.diagrams import Diagram
from kmono_verify.claims.tables import Table
from kmono_verify.claims.verdicts import Verdict

# Only format 1 has "derivation" certificates. A "negation" is stored as a proof file.
CertificateKind = Literal["point", "statistical", "negation", "derivation"]


@dataclass
class Tightest:
    arguments: str
    relation: str
    slack: float


@dataclass
class Refutation:
    kind: CertificateKind
    witness: dict[str, Any]
    arguments: str
    arithmetic: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    diagram: Diagram | None = None


@dataclass
class Link:
    """One step of a derivation."""

    relation: str
    verdict: Verdict
    how: str
    cites: list[str] = field(default_factory=list)
    trusts: list[str] = field(default_factory=list)


@dataclass
class Tally:
    valid: int = 0
    trivial: int = 0
    discarded: dict[str, int] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)
    evaluations: int = 0
    swept: int = 0
    space_size: int = 0
    tightest: Tightest | None = None
    statistical_tests: int = 0
    detectable_violation: float | None = None
    links: list[Link] = field(default_factory=list)
    table: Table | None = None
    refutation: Refutation | None = None
    case: str | None = None  # the first arguments that met the premises
    proof: str | None = None  # as JSON text, until the verdict moves it to a file of its own
    lemmas: list[str] = field(default_factory=list)  # the claims that the proof cites
    ranges: list[str] = field(default_factory=list)  # the measurements whose ranges it assumes
    unevaluated: str | None = None  # why a case was past evaluation
    unsettled: str | None = None
    error: str | None = None

    @property
    def cases(self) -> int:
        return self.valid + sum(self.discarded.values())

    def __add__(self, later: Tally) -> Tally:
        """Earlier shards win ties, so the sum does not depend on which finished first."""
        tight = [each for each in (self.tightest, later.tightest) if each is not None]
        gaps = [t.detectable_violation for t in (self, later) if t.detectable_violation is not None]
        return Tally(
            valid=self.valid + later.valid,
            trivial=self.trivial + later.trivial,
            discarded=_added(self.discarded, later.discarded),
            labels=_added(self.labels, later.labels),
            evaluations=self.evaluations + later.evaluations,
            swept=self.swept + later.swept,
            space_size=self.space_size + later.space_size,
            tightest=min(tight, key=lambda each: each.slack, default=None),
            statistical_tests=self.statistical_tests + later.statistical_tests,
            detectable_violation=max(gaps, default=None),
            links=self.links + later.links,
            table=self.table or later.table,
            refutation=self.refutation or later.refutation,
            case=self.case or later.case,
            proof=self.proof or later.proof,
            lemmas=self.lemmas + later.lemmas,
            ranges=self.ranges + later.ranges,
            unevaluated=self.unevaluated or later.unevaluated,
            unsettled=self.unsettled or later.unsettled,
            error=self.error or later.error,
        )


def _added(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    total = Counter(first)
    total.update(second)
    return dict(total)
