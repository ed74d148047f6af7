"""One role's checks against one target, on the runner that checks the papers."""

import json
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.base import Evidence, Shard
from kmono_verify.claims.tally import Refutation
from kmono_verify.claims.verdicts import Effort, Standing, Verdict
from kmono_verify.conformance.baselines import Baseline, read_baseline
from kmono_verify.conformance.role import Options, role_named
from kmono_verify.conformance.targets import Command, Implementation, Target
from kmono_verify.errors import InputError
from kmono_verify.reporting.file_names import assign_certificate_paths
from kmono_verify.reporting.model import FORMAT, Certificate, ClaimResult
from kmono_verify.reporting.saving import get_run_directory
from kmono_verify.reporting.selection import Selection
from kmono_verify.reporting.stored import read_certificate
from kmono_verify.running.certificates import Rejected, recheck
from kmono_verify.running.runner import check
from kmono_verify.running.shards import Settings

_MOST_CONVENTIONS = 3


class Replay(Evidence):
    """A saved failure that has just been seen to fail again."""

    method = "replay"
    strength = Verdict.UNDECIDED

    def __init__(self, certificate: Certificate) -> None:
        super().__init__({})
        self._certificate = certificate

    def scope(self, effort: Effort) -> str:
        return "the failure saved by an earlier run"

    def run(self, shard: Shard) -> None:
        saved = self._certificate
        shard.tally.refutation = Refutation(saved.kind, saved.witness, "the saved witness")


class Suite:
    def __init__(
        self,
        role: str,
        implementation: Implementation,
        options: Options,
        *,
        settings: Settings,
        timeout: float,
        baseline: Baseline,
        output_directory: Path | None,
    ) -> None:
        self.role = role_named(role, options)
        self.target = Target(role, implementation, timeout)
        self.options, self.settings, self.output_directory = options, settings, output_directory
        self.selection = Selection.from_target(role, _identify_target(implementation))
        self.claims = {claim.id: claim for claim in self._build_checks(options)}
        expected = read_baseline(baseline)
        self.expected = {id: why for id, why in expected.items() if id.startswith(f"{role}/")}
        self.warnings = [
            f"the baseline names {id}, which is not a check"
            for id in expected
            if id not in self.claims and (id in self.expected or "/" not in id)
        ]

    def _build_checks(self, options: Options) -> list[Claim]:
        claims = list(self.role.checks(self.target, options))
        for claim in claims:
            claim.opacity = "it calls a target in another process"
        return claims

    def run(self, id: str) -> ClaimResult:
        claim = self.claims[id]
        result = self._check(self._with_saved_failure(claim))
        result.standing = Standing.SOUND if result.verdict.holds else Standing.OPEN
        if (failure := result.refutation) is not None:
            result.standing = Standing.BROKEN
            result.reproduction = self._reproduction(claim, failure)
            result.surprises = [f"it fails at {failure.arguments}"]
            if id in self.expected:
                result.surprises, result.reason = [], f"expected: {self.expected[id]}"
        elif id in self.expected and result.verdict.holds:
            self.warnings.append(f"{id} passes, so its entry in the baseline is stale")
        return result

    def _check(self, claim: Claim) -> ClaimResult:
        self.target.begin_check()
        return check(claim, self.settings)

    def _with_saved_failure(self, claim: Claim) -> Claim:
        if self.output_directory is not None and claim.evidence:
            directory = get_run_directory(self.output_directory, self.selection)
            if not directory.is_dir():
                directory = self.output_directory
            with suppress(OSError, InputError, Rejected):
                self.target.begin_check()
                path = assign_certificate_paths(self.claims)[claim.id]
                saved = read_certificate(directory / path)
                recheck(saved, claim)
                return replace(claim, evidence=[Replay(saved)])
        return claim

    def _reproduction(self, claim: Claim, failure: Refutation) -> str:
        """The calls that the witness leads to, as Python or as a shell command."""
        self.target.requests = []
        with suppress(Rejected):
            recheck(Certificate(FORMAT, claim.id, failure.kind, failure.witness), claim)
        requests, implementation = self.target.requests, self.target.implementation
        requests = requests[-1:] if failure.kind == "statistical" else requests
        if isinstance(implementation, Command):
            quoted = shlex.join(map(json.dumps, requests))
            return f"printf '%s\\n' {quoted} | {shlex.join(implementation.words())}"
        calls = (line for each in requests for line in self.role.reproduction(each).splitlines())
        lines = [*_loading(implementation), *calls]
        imports = [line for line in lines if line.startswith(("import ", "from "))]
        return "\n".join([*dict.fromkeys(imports), *(x for x in lines if x not in imports)])

    def matching_conventions(self) -> tuple[str, ...] | None:
        """The fewest further conventions under which every check passes, if there are any."""
        settled = self.options.conventions | self.role.promises
        others = [name for name in self.role.conventions if name not in settled]
        for count in range(1, _MOST_CONVENTIONS + 1):
            for names in combinations(others, count):
                options = replace(self.options, conventions=self.options.conventions.union(names))
                try:
                    claims = self._build_checks(options)
                except InputError:  # these conventions contradict each other
                    continue
                if not any(self._check(claim).surprises for claim in claims):
                    return names
        return None

    def command(self) -> str:
        target, options = self.target.implementation, self.options
        words = ["kmono", "conform", self.target.role]
        if isinstance(target, Command):
            words += ["--command", shlex.join(target.words())]
        else:
            words.append(target if isinstance(target, str) else "MODULE:NAME")
        for name in ("max_d", "max_k", "max_r"):
            words += [f"--{name.replace('_', '-')}", str(getattr(options, name))]
        words += [f"--convention={name}" for name in sorted(options.conventions)]
        return shlex.join(
            [*words, f"--effort={self.settings.effort}", f"--seed={self.settings.seed}"]
        )

    def advice(self, names: Sequence[str]) -> str:
        meanings = "; ".join(self.role.conventions[name] for name in names)
        flags = " ".join(f"--convention {name}" for name in names)
        return (
            f"The target only follows another convention: {meanings}. "
            f"It passes with {flags} (in Python, conventions={list(names)})."
        )


def _identify_target(implementation: Implementation) -> list[str]:
    if isinstance(implementation, Command):
        return implementation.words()
    if isinstance(implementation, str):
        return [implementation]
    named = implementation if hasattr(implementation, "__qualname__") else type(implementation)
    return [f"{getattr(named, '__module__', '')}:{named.__qualname__}"]


def _loading(implementation: Callable[..., Any] | str) -> Iterator[str]:
    if not isinstance(implementation, str):
        name = getattr(implementation, "__name__", "")
        yield f"target = {name if name.isidentifier() else '...  # your function'}"
        return
    yield "from kmono_verify.conformance import load_target"
    yield f"target = load_target({implementation!r})"
