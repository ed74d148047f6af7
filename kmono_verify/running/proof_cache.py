"""Keeps the proofs of the built-in claims on disk, so that a later run replays them unsearched.

The cache is not trusted. An entry counts only if the core replays it against the claim's present
formula. It is keyed on all the installed code, so a run gives what a fresh search would.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.formulas import Stated
from kmono_verify.claims.tally import Tally
from kmono_verify.running.certificates import Rejected
from kmono_verify.running.importing import get_built_in_directory
from kmono_verify.running.proofs import replay_claim_proof
from kmono_verify.running.sources import compute_digest, compute_installation_digest

_ENTRY = TypeAdapter(tuple[str, Tally])


def get_cache_directory() -> Path:
    return get_built_in_directory() / "__pycache__" / "proofs"


def find_or_search(
    key: object, claim: Claim, statement: Stated, search: Callable[[], Tally]
) -> Tally:
    """The tally of `search`, which proves or disproves `statement`, or an earlier one replayed."""
    if not claim.file.is_relative_to(get_built_in_directory()):
        return search()  # a user's derivation may depend on any file
    file, digest = (
        get_cache_directory() / f"{compute_digest([key])}.json",
        compute_installation_digest(),
    )
    with suppress(OSError, ValidationError, ValueError, Rejected):
        stored_digest, tally = _ENTRY.validate_json(file.read_bytes())
        if stored_digest == digest and _is_confirmed(tally, claim, statement):
            return tally
    tally = search()
    if _is_proof(tally):
        with suppress(OSError):  # the directory is not writable: each run searches for itself
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(_ENTRY.dump_json((digest, tally)))
            draft.replace(file)
    return tally


def _is_proof(tally: Tally) -> bool:
    has_point = tally.refutation is not None and tally.refutation.kind != "negation"
    return tally.proof is not None and not (has_point or tally.error or tally.unsettled)


def _is_confirmed(tally: Tally, claim: Claim, statement: Stated) -> bool:
    if not _is_proof(tally):
        return False
    data = {**json.loads(tally.proof or ""), "kind": "negation" if tally.refutation else "proof"}
    found = replay_claim_proof(claim, data, statement=statement)
    return (found.lemmas, found.ranges) == (tally.lemmas, tally.ranges)
