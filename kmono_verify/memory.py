"""Refuses a request that cannot fit in memory, before anything is allocated."""

from decimal import Decimal

lazy import psutil

from kmono_verify.errors import TooLargeError

# Asking the system takes longer than a small job does.
_ALWAYS_FITS = 1 << 26


def require_memory(needed: int, job: str) -> None:
    """Raise if `job`, a noun phrase, needs more bytes than are free."""
    if needed <= _ALWAYS_FITS:
        return
    available = psutil.virtual_memory().available
    if needed > available:
        raise TooLargeError(
            f"{job} needs about {_gigabytes(needed)} of memory, "
            f"and {_gigabytes(available)} is available"
        )


def _gigabytes(size: int) -> str:
    return f"{Decimal(size) / 10**9:.3g} GB"
