"""Reads back the reports and certificates that a run has written."""

from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from kmono_verify.claims.witnesses import describe_first_error
from kmono_verify.errors import InputError
from kmono_verify.reporting.model import FORMAT, Certificate, ProofFile, Report

_MAX_BYTES = 1 << 28


def read_report(path: Path) -> Report:
    """Read a `report.json`, or the one in a directory."""
    file = path / "report.json" if path.is_dir() else path
    return _validate(file, _read_text(file, "report")[0], Report)


def read_certificate(path: Path) -> Certificate:
    return _validate(path, _read_text(path, "certificate")[0], Certificate)


def read_certificate_or_proof(path: Path) -> Certificate | ProofFile:
    text, keys = _read_text(path, "certificate or a proof")
    if "steps" in keys:
        return replace(_validate(path, text, ProofFile), text=text)
    return _validate(path, text, Certificate)


def _read_text(path: Path, noun: str) -> tuple[str, set[str]]:
    """The text of a JSON object of a known format, and its keys. Format 2 only adds keys to 1."""
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(f"{path} is over {_MAX_BYTES >> 20} MB, too large for a {noun}")
    text = path.read_text("utf-8-sig", errors="replace")
    try:
        content = TypeAdapter(dict[str, object]).validate_json(text)
    except ValidationError as error:
        raise InputError(f"{path} is not a {noun}: {describe_first_error(error)}") from None
    if (version := content.get("format", FORMAT)) not in range(1, FORMAT + 1):
        raise InputError(f"{path} has format {version!r:.40}; this version reads 1 to {FORMAT}")
    return text, set(content)


def _validate[Stored](path: Path, text: str, kind: type[Stored]) -> Stored:
    try:
        return TypeAdapter(kind).validate_json(text, strict=True)
    except ValidationError as error:
        noun = "proof" if kind is ProofFile else kind.__name__.lower()
        raise InputError(f"{path} is not a {noun}: {describe_first_error(error)}") from None
