"""The files that make up a report."""

import json
from dataclasses import replace

from pydantic import TypeAdapter

from kmono_verify.claims.verdicts import Verdict
from kmono_verify.reporting.junit import to_junit
from kmono_verify.reporting.markdown import to_markdown
from kmono_verify.reporting.model import FORMAT, Certificate, ClaimResult, Report
from kmono_verify.reporting.pictures import draw_cover_picture
from kmono_verify.reporting.sanitizing import sanitize
from kmono_verify.reporting.site import render_site_files


def render_report_files(report: Report) -> dict[str, str]:
    """The text of each file, by its relative path. Only a certificate's witness is verbatim."""
    certificates = report.certificates()
    proofs = {
        claim.proof: _format_proof(claim)
        for claim in report.claims
        if claim.proof and claim.proof_text
    }
    report = sanitize(
        replace(report, claims=[replace(each, proof_text=None) for each in report.claims])
    )
    return {
        **proofs,
        **{name: _format_certificate(each) for name, each in certificates.items()},
        **({"picture.svg": cover + "\n"} if (cover := draw_cover_picture(report)) else {}),
        **render_site_files(report),
        "junit.xml": to_junit(report),
        "report.schema.json": json.dumps(TypeAdapter(Report).json_schema(), indent=1) + "\n",
        "report.md": to_markdown(report),
        "report.json": TypeAdapter(Report).dump_json(report, indent=1).decode() + "\n",
    }


def _format_proof(claim: ClaimResult) -> str:
    kind = "negation" if claim.verdict is Verdict.REFUTED else "proof"
    head = json.dumps({"format": FORMAT, "claim": claim.id, "kind": kind})
    return f"{head[:-1]},\n{(claim.proof_text or '')[1:]}\n"


def _format_certificate(certificate: Certificate) -> str:
    """One line an argument, so that a table of values does not take a line a value."""
    fields = {**vars(certificate)}
    witness = fields.pop("witness")
    head = "".join(f' "{name}": {json.dumps(value)},\n' for name, value in fields.items())
    body = ",\n".join(f"  {json.dumps(name)}: {json.dumps(part)}" for name, part in witness.items())
    return f'{{\n{head} "witness": {{\n{body}\n }}\n}}\n'
