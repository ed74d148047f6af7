"""The `fourier` role: a transform from a table on the cube to its coefficients."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from numbers import Complex, Integral
from random import Random
from typing import Annotated, Any

import numpy as np
lazy from hypothesis import strategies as st

from kmono_verify import fourier
from kmono_verify.claims.claim import Claim, claim
from kmono_verify.claims.evidence.axes import described
from kmono_verify.claims.evidence.exhaustive import Exhaustive
from kmono_verify.claims.evidence.search import Search
from kmono_verify.conformance.role import Callback, Message, Options, Role
from kmono_verify.conformance.targets import Target, TargetFailure, answering
from kmono_verify.errors import InputError
from kmono_verify.language.arguments import Natural, Requires
from kmono_verify.language.printing import shortened
from kmono_verify.language.relations import holds
from kmono_verify.language.statements import Conclusion, Statement, given

Values = tuple[int, ...]
Table = Annotated[
    Values,
    Requires("a table of 2^d values, d ≥ 1", lambda f: len(f) > 1 and len(f).bit_count() == 1),
]

CONVENTIONS = {
    "sign": "a coordinate's sign is 1 - 2*bit",
    "reversed-bits": "the bits of a set's mask are in the opposite order to those of a point",
    "unnormalised": "the sums are not divided by 2^d",
    "orthonormal": "the sums are divided by 2^(d/2)",
    "zero-is-plus": "tables are Boolean, and 0, 1 are read as +1, -1",
    "zero-is-minus": "tables are Boolean, and 0, 1 are read as -1, +1",
    "float32": "the answers are good to single precision only",
}
_RIVALS = ({"unnormalised", "orthonormal"}, {"zero-is-plus", "zero-is-minus"})
# A coefficient may be off by 2^-bits of the mean of |f|, which is 8,192 roundings in double
# precision and 64 in single. A butterfly makes at most three roundings a coordinate.
_DOUBLE_BITS, _SINGLE_BITS = 40, 18


def _dimension(values: Sequence[object]) -> int:
    return len(values).bit_length() - 1


@dataclass(frozen=True)
class _Reading:
    """The transform as a target with these conventions means it."""

    conventions: frozenset[str]

    def __post_init__(self) -> None:
        for rivals in _RIVALS:
            if rivals <= self.conventions:
                raise InputError(f"the conventions {' and '.join(sorted(rivals))} contradict")

    def top(self, options: Options) -> int:
        """The largest value that the target is given."""
        return 1 if self.conventions & _RIVALS[1] else options.max_r - 1

    def _function(self, values: Values) -> Any:
        f = np.array(values, np.int64)
        if "zero-is-plus" in self.conventions:
            return 1 - 2 * f
        return 2 * f - 1 if "zero-is-minus" in self.conventions else f

    def reordered(self, entries: Sequence[Any]) -> list[Any]:
        """From our order of the masks to the target's, or back."""
        if "reversed-bits" not in self.conventions:
            return list(entries)
        return list(np.array(entries, object).reshape((2,) * _dimension(entries)).T.flat)

    def sums(self, values: Values) -> list[int]:
        f = self._function(values)
        # Reversing the table negates every coordinate.
        sums = fourier.walsh_sums(f[::-1] if "sign" in self.conventions else f)
        return self.reordered(sums.tolist())

    def scale(self, d: int) -> Fraction:
        if "orthonormal" in self.conventions:  # to 128 bits when d is odd
            return Fraction(math.isqrt(1 << d + 256), 1 << d + 128)
        return Fraction(1, 1 if "unnormalised" in self.conventions else 1 << d)

    def allowance(self, values: Values) -> Fraction:
        bits = _SINGLE_BITS if "float32" in self.conventions else _DOUBLE_BITS
        mass = int(np.abs(self._function(values)).sum())
        return self.scale(_dimension(values)) * mass / (1 << bits)


def _ask(target: Target, values: Values) -> list[float]:
    answer = target.ask({"values": list(values)})
    if not isinstance(answer, list) or len(answer) != len(values):
        raise TargetFailure(f"returned {shortened(repr(answer))}, not {len(values)} numbers")
    for mask, entry in enumerate(answer):
        if type(entry) not in (int, float) or not abs(entry) <= sys.float_info.max:  # NaN too
            raise TargetFailure(f"returned {shortened(repr(entry))} at mask {mask}")
    return answer


def _close(
    actual: Sequence[float], wanted: Sequence[float], scale: Fraction, allowance: Fraction
) -> Conclusion:
    """Each actual entry is within the allowance of `scale` times the wanted one."""
    pairs = list(zip(actual, wanted, strict=True))
    for pair in dict.fromkeys(pairs):  # a large spectrum has few distinct entries
        if abs(Fraction(pair[0]) - (expected := Fraction(pair[1]) * scale)) > allowance:
            return holds(
                False,
                f"the coefficient at mask {pairs.index(pair)} is within {float(allowance):.2g} of "
                f"{float(expected)!r} (the target returned {pair[0]!r})",
            )
    return holds(True, "every coefficient is within the rounding allowance")


def _small(max_d: int, top: int) -> Iterator[Values]:
    for d, largest in ((1, 3), (2, 3), (3, 1))[:max_d]:
        yield from product(range(min(largest, top) + 1), repeat=1 << d)


def _every_size(max_d: int, top: int) -> Iterator[Values]:
    for d in range(1, max_d + 1):
        for largest in sorted({1, top}):
            yield tuple(Random(d).choices(range(largest + 1), k=1 << d))


def _one_point(max_d: int, top: int) -> Iterator[Values]:
    for d in range(1, max_d + 1):
        n = 1 << d
        for point in sorted({0, n // 3, n // 2, n - 1}):
            for usual, odd in ((0, 1), (top, top - 1)):
                yield (usual,) * point + (odd,) + (usual,) * (n - point - 1)


def _structured(max_d: int, top: int) -> Iterator[Values]:
    for d in range(1, max_d + 1):
        points = range(1 << d)
        yield from ((value,) * len(points) for value in (0, top))
        yield tuple(top * (x.bit_count() % 2) for x in points)
        yield tuple(top * (2 * x.bit_count() > d) for x in points)
        yield tuple(top * (x >> d - 1) for x in points)
        yield tuple(top * ((x & x >> (d + 1) // 2).bit_count() % 2) for x in points)


def _many_values(max_d: int, top: int) -> Iterator[Values]:
    for d in range(1, max_d + 1):
        points = range(1 << d)
        yield tuple(x % (top + 1) for x in points)
        yield tuple(top - x % (top + 1) for x in points)
        yield tuple(Random(d).choices((top - 1, top), k=len(points)))


# The first is cheap, and tells the conventions apart.
_FAMILIES: Mapping[str, tuple[str, Callable[[int, int], Iterator[Values]]]] = {
    "small-tables": ("every table of up to four values to d = 2, and of two at d = 3", _small),
    "every-size": ("random tables in each dimension", _every_size),
    "one-point": ("tables that are constant but for one point", _one_point),
    "structured": ("constants, parities, majorities, dictators and inner products", _structured),
    "many-values": ("ramps through the values, and tables of the two largest", _many_values),
}


def _checks(target: Target, options: Options) -> list[Claim]:
    reading = _Reading(options.conventions)
    top = reading.top(options)
    tables = st.integers(1, min(options.max_d, 6)).flatmap(
        lambda d: st.lists(st.integers(0, top), min_size=1 << d, max_size=1 << d).map(tuple)
    )
    drawn = described(f"tables to d = {min(options.max_d, 6)}, of values to {top}", lambda: tables)
    coordinates = described("any coordinate", lambda values: range(_dimension(values)))

    def in_range(values: Values) -> bool:
        return min(values) >= 0 and max(values) <= top

    def is_transform(values: Table) -> Statement:
        """Each coefficient is the mean of the function times a character, up to rounding."""

        def compared() -> Conclusion:
            scale, allowance = reading.scale(_dimension(values)), reading.allowance(values)
            return _close(_ask(target, values), reading.sums(values), scale, allowance)

        return given(in_range=in_range(values)).then(lambda: answering(compared))

    def law(values: Values, i: int, move: Callable[[int], int], flips: bool) -> Statement:
        def compared() -> Conclusion:
            masks = range(len(values))
            old = reading.reordered(_ask(target, values))
            actual = _ask(target, tuple(values[move(x)] for x in masks))
            new = [(-1) ** (s >> i & 1) * old[s] if flips else old[move(s)] for s in masks]
            allowance = 2 * reading.allowance(values)  # both answers are rounded
            return _close(actual, reading.reordered(new), Fraction(1), allowance)

        return given(in_range=in_range(values), is_a_coordinate=i < _dimension(values)).then(
            lambda: answering(compared)
        )

    def flipping(values: Table, i: Natural) -> Statement:
        """Flipping coordinate $i$ negates the coefficients of the sets that hold it."""
        return law(values, i, lambda x: x ^ 1 << i, flips=True)

    def swapping(values: Table, i: Natural) -> Statement:
        """Swapping coordinates 0 and $i$ of the points swaps them in the sets."""
        return law(values, i, lambda x: x ^ ((x ^ x >> i) & 1) * (1 | 1 << i), flips=False)

    def family(name: str) -> Claim:
        words, members = _FAMILIES[name]
        stated = claim(f"fourier/{name}")(is_transform)
        if members is _many_values and top == 1:
            return stated.undecided("the target is given Boolean tables only")
        scope = f"{words}; d at most {options.max_d}, values at most {top}"
        return stated.check(
            Exhaustive(values=described(scope, lambda: members(options.max_d, top)))
        )

    # A tenth of the cases must be distinct, and d = 1 may have only four tables.
    cases = 50 if options.max_d > 1 else 10
    first, *others = map(family, _FAMILIES)
    return [
        first,
        claim("fourier/search")(is_transform).check(Search(values=drawn, cases=3 * cases)),
        *others,
        claim("fourier/flipping")(flipping).check(Search(values=drawn, i=coordinates, cases=cases)),
        claim("fourier/swapping")(swapping).check(Search(values=drawn, i=coordinates, cases=cases)),
    ]


def _call(function: Any, request: Message, callback: Callback) -> Any:
    values = np.array(request["values"], np.int64)
    answer = function(values)
    if values.tolist() != request["values"]:
        raise ValueError("it changed its input")
    if isinstance(answer, Mapping):
        for mask in answer:
            if not isinstance(mask, Integral) or not 0 <= int(mask) < values.size:
                raise TypeError(f"it returned the key {mask!r}, which is not a set's bit mask")
        answer = [answer.get(mask, 0) for mask in range(values.size)]
    elif hasattr(answer, "toarray") and values.size in answer.shape:
        answer = answer.toarray().ravel()
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    return list(map(_real, answer)) if isinstance(answer, list | tuple) else answer


def _real(entry: Any) -> Any:
    if type(entry) in (bool, int, float) or not isinstance(entry, Complex):
        return entry
    if complex(entry).imag != 0:
        raise TypeError(f"it returned {entry}, which is not real")
    return complex(entry).real


def _reproduction(request: Message) -> str:
    return f"import numpy as np\nprint(target(np.array({request['values']}, np.int64)))"


def _vectors(options: Options) -> list[Message]:
    reading = _Reading(options.conventions)
    top = reading.top(options)
    tables = (f for _, members in _FAMILIES.values() for f in members(options.max_d, top))

    def vector(values: Values) -> Message:
        scale = float(reading.scale(_dimension(values)))
        return {
            "request": {"values": list(values)},
            "expected": [total * scale for total in reading.sums(values)],
            "allowance": float(reading.allowance(values)),
        }

    return list(map(vector, dict.fromkeys(tables)))


ROLE = Role(
    "(values) -> coefficients", _checks, _call, _reproduction, CONVENTIONS, vectors=_vectors
)
