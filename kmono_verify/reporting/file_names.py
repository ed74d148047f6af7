"""The names of the files that belong to a claim: its page and its certificate."""

import hashlib
import ntpath
from collections.abc import Iterable

_MAX_STEM_LENGTH = 240  # with an extension, within the 255 bytes that file systems allow
_HASHED_PREFIX_LENGTH = 80


def assign_file_stems(ids: Iterable[str]) -> dict[str, str]:
    """Map each id to a file stem that is valid, and unique among `ids`, on every file system.

    The stem is the id with a dot for each slash. If that is too long, is reserved on Windows, or
    equals another id's stem apart from case, the stem ends in `~` and a hash of the id.

    >>> assign_file_stems(["t/a.b", "t/a/b"])
    {'t/a/b': 't.a.b', 't/a.b': 't_a_b~af3a77477d89ca17'}
    """
    stems: dict[str, str] = {}
    lowercase_stems = set()
    for id in sorted(set(ids), key=lambda id: (id != id.lower(), id.count("."), id)):
        stem = id.replace("/", ".")
        if (
            len(stem) > _MAX_STEM_LENGTH
            or ntpath.isreserved(f"{stem}.json")
            or stem.lower() in lowercase_stems
        ):
            digest = hashlib.sha256(id.encode()).hexdigest()[:16]
            stem = f"{stem[:_HASHED_PREFIX_LENGTH].replace('.', '_')}~{digest}"  # no id has a ~
        stems[id] = stem
        lowercase_stems.add(stem.lower())
    return stems


def assign_certificate_paths(ids: Iterable[str]) -> dict[str, str]:
    """Map each id to the path of its certificate, relative to the report's directory."""
    return {id: f"certificates/{stem}.json" for id, stem in assign_file_stems(ids).items()}


def assign_proof_paths(ids: Iterable[str]) -> dict[str, str]:
    """Map each id to the path of its proof file, relative to the report's directory."""
    return {id: f"proofs/{stem}.json" for id, stem in assign_file_stems(ids).items()}
