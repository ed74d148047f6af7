"""The best value of a constant on a claim's evidence, and the case that forces it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.evidence.automatic import complete
from kmono_verify.claims.evidence.base import Shard
from kmono_verify.claims.tables import Measured, Table
from kmono_verify.claims.verdicts import Effort, Verdict
from kmono_verify.errors import InputError
from kmono_verify.language.printing import decimal, describe, describe_arguments

_DOUBLINGS = 24
_BITS = 80
_MOST_ROUNDS = 500


@dataclass(frozen=True)
class SharpConstant:
    """No better value holds at `extremiser`, and this one holds on all the evidence.

    That is a bound from examples and no proof: a case outside the evidence may need a worse value.
    """

    value: Fraction
    is_exact: bool  # otherwise within 2⁻⁸⁰ of it, in proportion, on the side that holds
    extremiser: Mapping[str, Any]

    def __str__(self) -> str:
        return str(self.value) if self.is_exact else f"≈{decimal(self.value)}"


def sharp_constant(
    claim: Claim, constant: str, *, effort: Effort | str = Effort.QUICK, seed: int = 0
) -> SharpConstant:
    """Move a positive constant, in which the claim is monotone, to the edge of what holds.

    Each counterexample that the evidence finds sets the constant to what that case needs.
    """
    printed = claim.constants.get(constant)
    if not isinstance(printed, int | Fraction) or printed <= 0:
        raise InputError(f"{claim.id} has no positive rational constant named {constant}")
    search = partial(_counterexample, complete(claim), constant, Effort(effort), seed)
    factors = (Fraction(2) ** (sign * power) for power in (0, 1, 4, _DOUBLINGS) for sign in (1, -1))
    trials = ((value, search(value)) for value in dict.fromkeys(printed * f for f in factors))
    value, case = next(((value, case) for value, case in trials if case is not None), (0, None))
    if case is None:
        raise InputError(
            f"the evidence of {claim.id} refutes no value of {constant} near {printed}"
        )
    for _ in range(_MOST_ROUNDS):
        sharp = _threshold(claim, constant, case, Fraction(value))
        value, case = sharp.value, search(sharp.value)
        if case is None:
            return sharp
    raise InputError(f"{constant} was still moving after {_MOST_ROUNDS} cases, at {sharp}")


def _counterexample(
    claim: Claim, constant: str, effort: Effort, seed: int, value: Fraction
) -> Mapping[str, Any] | None:
    for evidence in claim.evidence:
        if evidence.strength in (Verdict.VERIFIED, Verdict.TESTED):
            for index in range(evidence.shards(effort)):
                statement = partial(claim, **{constant: value})
                shard = Shard(claim, statement, effort, index, seed + index, is_neighbour=True)
                evidence.run_shard(shard)
                if shard.counterexample is not None:
                    return shard.counterexample
    return None


def _threshold(
    claim: Claim, constant: str, case: Mapping[str, Any], fails: Fraction
) -> SharpConstant:
    def holds(value: Fraction) -> bool:
        outcome = claim.build_interpreter(partial(claim, **{constant: value})).evaluate(case)
        return outcome.failed is None and outcome.unsettled is None

    others = (fails * 2 ** (2 * _DOUBLINGS), fails / 2 ** (2 * _DOUBLINGS))
    if (safe := next(filter(holds, others), None)) is None:
        raise InputError(f"no value of {constant} makes it hold at {describe_arguments(case)}")
    while abs(safe - fails) * 2**_BITS > min(safe, fails):
        middle = (safe + fails) / 2
        safe, fails = (middle, fails) if holds(middle) else (safe, middle)
    simple = safe.limit_denominator(2 ** (_BITS // 4))
    if min(safe, fails) <= simple <= max(safe, fails) and holds(simple):
        return SharpConstant(simple, True, case)
    return SharpConstant(safe, False, case)


class Sharpest(Measured):
    """Attaches `sharp_constant` to the report, beside the value that the claim states."""

    def __init__(self, constant: str) -> None:
        self.constant = constant

    def table(self, claim: Claim, rng: Any, effort: Effort) -> Table:
        sharp = sharp_constant(claim, self.constant, effort=effort, seed=int(rng.integers(2**48)))
        stated = describe(claim.constants[self.constant])
        return Table(
            f"The sharp value of {self.constant}",
            "The best value that holds on this claim's evidence. Other cases may need a worse one.",
            ["stated", "sharp", "extremiser"],
            [[stated, str(sharp), describe_arguments(sharp.extremiser)]],
        )
