"""A baseline: the checks that are known to fail, each with its reason."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from kmono_verify.errors import InputError

type Baseline = Mapping[str, str] | str | Path | None


def read_baseline(baseline: Baseline) -> dict[str, str]:
    """A mapping from check to reason, or a TOML file of lines `"role/check" = "reason"`."""
    if isinstance(baseline, str | Path):
        try:
            baseline = tomllib.loads(Path(baseline).read_text("utf-8-sig", errors="replace"))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f'{baseline}: {error}; write lines "role/check" = "reason"') from None
    for check, reason in (baseline or {}).items():
        if not isinstance(reason, str) or not reason.strip():
            raise InputError(f"the baseline must give a reason, as text, for {check}")
    return dict(baseline or {})
