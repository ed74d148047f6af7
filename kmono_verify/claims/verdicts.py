"""The words in which results are given."""

from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    CITED = "cited"
    VERIFIED = "verified"
    TESTED = "tested"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    ERROR = "error"

    @property
    def holds(self) -> bool:
        return self in BY_STRENGTH


BY_STRENGTH = (Verdict.PROVED, Verdict.CITED, Verdict.VERIFIED, Verdict.TESTED)


class Standing(StrEnum):
    """How a claim fares together with all that it rests on, the worst first."""

    BROKEN = "broken"
    OPEN = "open"
    REPAIRED = "repaired"
    SOUND = "sound"


class Effort(StrEnum):
    QUICK = "quick"
    THOROUGH = "thorough"
    DEEP = "deep"
