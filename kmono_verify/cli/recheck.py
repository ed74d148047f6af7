"""`kmono recheck`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
lazy from rich.console import Console

from kmono_verify.cli.options import ClaimPaths
from kmono_verify.errors import InputError
lazy from kmono_verify.claims.claim import Claim
lazy from kmono_verify.reporting.model import Certificate, ProofFile
lazy from kmono_verify.reporting.stored import read_certificate_or_proof
lazy from kmono_verify.reporting.terminal import plain_console, print_section
lazy from kmono_verify.running.certificates import Rejected, recheck
lazy from kmono_verify.running.collection import load_registry
lazy from kmono_verify.running.proofs import ProofReplayer, list_trusted


class Solver(StrEnum):
    Z3 = "z3"
    CVC5 = "cvc5"


def run(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    claims: ClaimPaths = None,
    solver: Annotated[
        Solver, typer.Option(help="With cvc5, each solver step of a proof goes to it as well.")
    ] = Solver.Z3,
    timeout: Annotated[
        float, typer.Option(min=0.001, help="Seconds allowed for the replay of one proof.")
    ] = 120,
) -> None:
    """Redo the arithmetic of certificates, and replay proof files through the logic core."""
    registry = load_registry(tuple(claims or ()))
    console, errors = plain_console(), plain_console(stderr=True)
    print_section(errors, "Not loaded:", registry.problems)
    status = 0
    with ProofReplayer(registry.paths, timeout, with_cvc5=solver is Solver.CVC5) as replayer:
        for file in files:
            history = None  # what became of the claim, if it was restated or withdrawn
            try:
                stored = read_certificate_or_proof(file)
                history = next(
                    (
                        each.withdrawn[stored.claim]
                        for each in registry.papers
                        if stored.claim in each.withdrawn
                    ),
                    None,
                )
                if (claim := registry.claims.get(stored.claim)) is None:
                    if history is not None:
                        raise Rejected(f"{stored.claim} is no longer a claim")
                    raise InputError(
                        f"{file} is about {stored.claim!r}, which is not a known claim; "
                        "name your own with --claims"
                    )
                if isinstance(stored, ProofFile):
                    _recheck_proof(console, file, stored, claim, replayer, solver)
                else:
                    _recheck_certificate(console, file, stored, claim)
            except (InputError, OSError) as error:
                errors.print(f"kmono: {error}", soft_wrap=True)
                status = 2
            except Rejected as reason:
                console.print(f"REJECTED {file}: {reason}", style="bold red", soft_wrap=True)
                print_section(console, "What became of it", [history] if history else [], indent=2)
                status = max(status, 1)
    raise typer.Exit(status)


def _recheck_certificate(
    console: Console, file: Path, certificate: Certificate, claim: Claim
) -> None:
    found = recheck(certificate, claim)
    console.print(f"ACCEPTED {file}: {claim.id} is false", style="bold", soft_wrap=True)
    print_section(console, "Claim", [claim.text], indent=2)
    print_section(console, "Arithmetic", found.arithmetic, indent=2)
    print_section(console, "Trusted", found.trusts, indent=2)


def _recheck_proof(
    console: Console,
    file: Path,
    proof: ProofFile,
    claim: Claim,
    replayer: ProofReplayer,
    solver: Solver,
) -> None:
    found = replayer.replay(claim.id, proof.text)
    truth = "false" if proof.kind == "negation" else "true"
    console.print(
        f"ACCEPTED {file}: {claim.id} is {truth}, given what is trusted",
        style="bold",
        soft_wrap=True,
    )
    lines = [f"{found.step_count:,} steps, {found.solver_step_count:,} of them by the solver"]
    if solver is Solver.CVC5:
        confirmed_count = found.solver_step_count - len(found.unconfirmed_steps)
        lines.append(
            f"cvc5 confirms {confirmed_count:,} of {found.solver_step_count:,} solver steps, and "
            "contradicts none"
        )
        lines += [f"cvc5 gave no answer on step {index}" for index in found.unconfirmed_steps]
    print_section(console, "Claim", [claim.text], indent=2)
    print_section(console, "Formula", [found.formula], indent=2)
    print_section(console, "Proof", lines, indent=2)
    print_section(console, "Trusted", list_trusted(claim, found), indent=2)
