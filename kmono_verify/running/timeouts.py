"""The time that one task may take."""

from kmono_verify.claims.verdicts import Effort
from kmono_verify.errors import InputError

DEFAULT_TIMEOUTS = {Effort.QUICK: 120.0, Effort.THOROUGH: 1800.0, Effort.DEEP: 21_600.0}
TIMEOUT_HELP = "Seconds allowed for one shard; by default " + ", ".join(
    f"{seconds:g} at {effort}" for effort, seconds in DEFAULT_TIMEOUTS.items()
)


def resolve_timeout(timeout: float | None, effort: Effort) -> float:
    """`timeout` in seconds, or the default for `effort` if it is None."""
    if timeout is None:
        return DEFAULT_TIMEOUTS[effort]
    if not timeout > 0:
        raise InputError(f"the timeout must be positive, and is {timeout:g}")
    return timeout
