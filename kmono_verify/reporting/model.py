"""The results of a run. `report.json` is this model, field for field."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from kmono_verify.claims.claim import Erratum
from kmono_verify.claims.papers import ItemKind
from kmono_verify.claims.tables import Table
from kmono_verify.claims.tally import CertificateKind, Refutation, Tally
from kmono_verify.claims.verdicts import Effort, Standing, Verdict

FORMAT = 2


@dataclass
class Certificate:
    format: int
    claim: str
    kind: CertificateKind
    witness: dict[str, Any]


@dataclass
class ProofFile:
    """The head of a proof file, and all its text. `logic/proof_files.py` reads the rest."""

    format: int
    claim: str
    kind: Literal["proof", "negation"]
    text: str = ""


@dataclass
class EvidenceResult:
    method: str
    scope: str
    verdict: Verdict
    reason: str | None
    tally: Tally


@dataclass
class NeighbourResult:
    description: str
    witness: str | None  # None if it survived
    error: str | None


@dataclass
class Neighbours:
    tried: int = 0
    refuted: int = 0
    results: list[NeighbourResult] = field(default_factory=list)


@dataclass(kw_only=True)
class ClaimResult:
    id: str
    text: str
    verdict: Verdict
    standing: Standing
    reason: str | None
    covers: list[str]
    uses: list[str]
    constants: dict[str, str]
    source: str | None  # where a theorem of the literature is published
    erratum: Erratum | None
    repair: str | None
    formula: str | None = None  # as TeX; None if the statement is opaque Python
    formula_text: str | None = None  # the same, for a terminal
    certificate: str | None = None
    proof: str | None = None  # the path of its proof file
    proof_text: Annotated[SkipJsonSchema[str | None], Field(exclude=True)] = field(
        default=None, repr=False
    )
    assumed_theorems: list[str] = field(default_factory=list)
    evidence: list[EvidenceResult] = field(default_factory=list)
    neighbours: Neighbours = field(default_factory=Neighbours)
    tables: list[Table] = field(default_factory=list)
    code: str = ""  # the source of the statement, if Python can find it
    module: str = ""  # a user's file by its name alone, or a path within the package
    reproduction: str | None = None  # of a failed conformance check
    surprises: list[str]  # each way in which the result is not what the claim records

    @property
    def trusts(self) -> list[str]:
        """What the claim's proofs take on trust."""
        links = (link for each in self.evidence for link in each.tally.links)
        return sorted({trusted for link in links for trusted in link.trusts})

    @property
    def is_finding(self) -> bool:
        """Whether it is refuted, or is recorded as false and waits for a proof of its negation."""
        is_recorded = self.erratum is not None and self.verdict is Verdict.UNDECIDED
        return is_recorded or self.verdict is Verdict.REFUTED

    @property
    def refutation(self) -> Refutation | None:
        found = (each.tally.refutation for each in self.evidence)
        return next(filter(None, found), None) if self.verdict is Verdict.REFUTED else None


@dataclass
class PaperSummary:
    prefix: str
    authors: str
    title: str
    published: str
    main_results: list[str]
    inventory: dict[str, ItemKind]
    missing: list[str]
    conventions: str = ""  # how its statements are read


@dataclass(kw_only=True)
class Report:
    format: int = FORMAT
    effort: Effort
    seed: int
    false_alarm_bound: float
    papers: list[PaperSummary]
    claims: list[ClaimResult]
    problems: list[str]
    command: str | None = None  # that reruns a conformance report
    warnings: list[str] = field(default_factory=list)

    @property
    def as_expected(self) -> bool:
        return not self.problems and not any(claim.surprises for claim in self.claims)

    def certificates(self) -> dict[str, Certificate]:
        return {
            claim.certificate: Certificate(FORMAT, claim.id, found.kind, found.witness)
            for claim in self.claims
            if claim.certificate and (found := claim.refutation) and found.kind != "negation"
        }
