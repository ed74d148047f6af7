"""A claim: one statement as it is printed, and the evidence attached to it."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from kmono_verify.claims.citations import cite_claim
from kmono_verify.claims.declarations import declare
from kmono_verify.claims.diagrams import Diagram, first_diagram
from kmono_verify.claims.evidence.base import Evidence
from kmono_verify.claims.formulas import OpaqueStatement, Stated, StatementFormula, trace_statement
from kmono_verify.claims.interpreter import Interpreter
from kmono_verify.claims.neighbours import Neighbour
from kmono_verify.claims.tables import Measured
from kmono_verify.errors import InputError
from kmono_verify.language.annotations import Type, parse_annotation
from kmono_verify.language.printing import describe
from kmono_verify.language.reason_terms import DeferredReason
from kmono_verify.language.reflection import monitor_package_of
from kmono_verify.language.statements import Implication, Statement, as_implication

Grade = Literal["error", "gap", "remark"]
Severity = Literal["error", "gap", "remark", "theorem", "step", "boundary", "typo"]

_GRADES: dict[Severity, Grade] = {
    **dict.fromkeys(("error", "theorem"), "error"),
    **dict.fromkeys(("gap", "step"), "gap"),
    **dict.fromkeys(("remark", "boundary", "typo"), "remark"),
}

# Ids become file names, with a dot for each slash.
_ID = re.compile(r"[A-Za-z0-9][\w.-]*(/[A-Za-z0-9][\w.-]*)*", re.ASCII)


@dataclass(frozen=True)
class Erratum:
    severity: Severity
    fault: str
    survives: str
    repair: str | None
    same_fault_as: str | None = None  # the claim under which this fault is counted

    @property
    def grade(self) -> Grade:
        return _GRADES[self.severity]


@dataclass(eq=False, repr=False)
class Claim:
    id: str
    text: str
    statement: Callable[..., Statement]
    file: Path
    uses: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    overrides: Mapping[str, Any] = field(default_factory=dict)
    evidence: list[Evidence] = field(default_factory=list)
    neighbours: list[Neighbour] = field(default_factory=list)
    tables: list[Measured] = field(default_factory=list)
    dependencies: dict[str, Claim] = field(default_factory=dict)  # the uses given as objects
    draw: Callable[..., Diagram | None] = first_diagram
    source: str | None = None
    is_reduction: bool = False
    recorded_erratum: Erratum | None = None
    undecided_because: str | None = None
    opacity: str | None = None  # why the statement must never run on symbols

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not _ID.fullmatch(self.id):
            raise InputError(f"{self.id!r} is not a claim id; write one like 'paper/lemma-1.2'")
        if unknown := self.overrides.keys() - self._defaults.keys():
            raise InputError(f"{self.id} has no constant named {', '.join(sorted(unknown))}")
        monitor_package_of(self.statement)
        declare(self)

    def __repr__(self) -> str:
        return f"<claim {self.id}>"

    @property
    def _defaults(self) -> dict[str, Any]:
        return inspect.unwrap(self.statement).__kwdefaults__ or {}

    @property
    def constants(self) -> dict[str, Any]:
        """The statement's keyword-only parameters, which neighbours and variants may change."""
        return {**self._defaults, **self.overrides}

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The annotation of each argument that the statement quantifies over."""
        written = inspect.get_annotations(self.statement, eval_str=True)
        names = [n for n in inspect.signature(self.statement).parameters if n not in self._defaults]
        if missing := [name for name in names if name not in written]:
            raise InputError(f"{self.id}: give a type to the argument {', '.join(missing)}")
        return {name: written[name] for name in names}

    @cached_property
    def types(self) -> dict[str, Type]:
        return {name: parse_annotation(annotation) for name, annotation in self.parameters.items()}

    def require_allowed(self, arguments: Mapping[str, Any]) -> None:
        """Raise if a value lies outside what the statement quantifies over."""
        for name, value in arguments.items():
            if name not in self.parameters:
                raise InputError(f"{self.id} has no argument named {name}")
            if expected := self.types[name].find_violation(value):
                raise InputError(f"{name} must be {expected}, and is {describe(value)}")

    def trace(self, statement: Stated | None = None) -> StatementFormula | OpaqueStatement:
        """The formula of the statement, or of a false neighbour's, as it is now."""
        if self.opacity is not None:
            return OpaqueStatement(self.opacity)
        return trace_statement(self.types, statement or self)

    def build_interpreter(self, statement: Stated | None = None) -> Interpreter:
        # A false neighbour is not compared with Python: on values a binder or a bare `<=` gives its
        # truth alone, which cannot be made strict.
        return Interpreter(
            statement or self, self.trace(statement), is_compared=statement in (None, self)
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Implication:
        """The statement at these arguments."""
        return as_implication(self.statement(*args, **{**self.overrides, **kwargs}))

    def check(self, *attachments: Evidence | Neighbour | Measured) -> Claim:
        """Attach evidence, false neighbours that it must refute, and tables for the report."""
        for attachment in attachments:
            if isinstance(attachment, Evidence):
                self.evidence.append(attachment.attached_to(self))
            elif isinstance(attachment, Measured):
                self.tables.append(attachment)
            elif isinstance(attachment, Neighbour):
                self.neighbours.append(attachment)
                if attachment.disproof is not None:
                    attachment.disproof.attached_to(self)
            else:
                raise InputError(f"{self.id}: {attachment!r} is neither evidence nor a neighbour")
        return self

    def at(self, *args: Any, **kwargs: Any) -> DeferredReason:
        """Cite the claim at these arguments, as the reason for a link of another's proof.

        An argument that is left out stays quantified, and the prover instantiates it.
        """
        arguments = inspect.signature(self.statement).bind_partial(*args, **kwargs).arguments
        if not arguments.keys() <= self.parameters.keys():
            raise InputError(f"a citation of {self.id} cannot change its constants")
        return cite_claim(self, arguments)

    def rest_on(self, claims: Iterable[Claim | str]) -> Claim:
        """Add to what the claim uses."""
        claims = list(claims)
        self.uses = tuple(dict.fromkeys((*self.uses, *_ids(claims))))
        self.dependencies |= {each.id: each for each in claims if isinstance(each, Claim)}
        return self

    def drawn_as(self, draw: Callable[..., Diagram | None]) -> Claim:
        """Picture a witness by `draw(arguments by name)`, in place of its first small function."""
        self.draw = draw
        return self

    def published_as(self, source: str) -> Claim:
        """Mark a theorem of the literature. Proofs may cite it while no search refutes it."""
        self.source = _prose(source)
        return self

    def as_reduction(self) -> Claim:
        """Mark that the evidence only reduces the claim to those it uses, so it is no stronger."""
        self.is_reduction = True
        return self

    def erratum(
        self,
        severity: Severity,
        fault: str,
        *,
        survives: str,
        repair: Claim | str | None,
        same_fault_as: Claim | str | None = None,
    ) -> Claim:
        """Record that the claim is known to be false, so that a run expects to refute it again.

        `severity` is "error" if the statement is false in the range that its authors intend, "gap"
        if only the printed proof fails, and "remark" for a degenerate case, a rounding or a typo.
        A "theorem" is an error, a "step" a gap, and a "boundary" case or a "typo" a remark.
        """
        if severity not in get_args(Severity):
            raise InputError(f"{self.id}: severity must be one of {get_args(Severity)}")
        repair_id = None if repair is None else _ids([repair])[0]
        main_id = None if same_fault_as is None else _ids([same_fault_as])[0]
        self.recorded_erratum = Erratum(
            severity, _prose(fault), _prose(survives), repair_id, main_id
        )
        return self

    def undecided(self, reason: str) -> Claim:
        """Record why no evidence can settle the claim. Attached evidence may still refute it."""
        self.undecided_because = _prose(reason)
        return self

    def variant(
        self, name: str, text: str, *, uses: Iterable[Claim | str] | None = None, **constants: Any
    ) -> Claim:
        """The claim `ID/name`: the same statement with other constants, and no evidence yet."""
        overrides = {**self.overrides, **constants}
        variant = Claim(
            f"{self.id}/{name}", _prose(text), self.statement, _callers_file(), overrides=overrides
        )
        own = [self.dependencies.get(id, id) for id in self.uses]
        return variant.drawn_as(self.draw).rest_on(own if uses is None else uses)


def claim(
    id: str, *, uses: Iterable[Claim | str] = (), covers: Iterable[str] = ()
) -> Callable[[Callable[..., Statement]], Claim]:
    """Decorate a statement. Its docstring is the claim in words, with TeX between dollar signs.

    `uses` lists what its proof rests on; `covers` lists equations that it defines or restates.
    """
    if callable(id):
        raise InputError('@claim needs an id, as in @claim("paper/lemma-1")')

    def state(statement: Callable[..., Statement]) -> Claim:
        text = _prose(statement.__doc__ or "")
        return Claim(id, text, statement, _callers_file(), covers=tuple(covers)).rest_on(uses)

    return state


def _callers_file() -> Path:
    return _resolve_path(sys._getframe(2).f_code.co_filename)


@cache
def _resolve_path(file_name: str) -> Path:
    return Path(file_name).resolve()


def _ids(claims: Iterable[Claim | str]) -> tuple[str, ...]:
    return tuple(each.id if isinstance(each, Claim) else each for each in claims)


def _prose(text: str) -> str:
    return " ".join(text.split())
