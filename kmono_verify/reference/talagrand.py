"""The random Talagrand DNFs of Section 3, straight from their definitions, in any dimension.

Numbers are those of Hadley Black, "Nearly Optimal Bounds for Sample-Based Testing and Learning of
k-Monotone Functions". Its regime starts at d = 48600², so nothing here is as long as d or as Nᵢ.

A point or a term is the set of its coordinates that are 1, written as runs: ((0, 2), (5, 6)) is
{0, 1, 5}. Runs rise and do not touch, so each set has one spelling.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from itertools import chain, count, groupby, pairwise
from math import ceil, isqrt

type Runs = tuple[tuple[int, int], ...]

REGIME_CONSTANT = 24300
_MAX_FORMED_WIDTH = 13_000  # 2^w then has fewer than 4,000 digits


def is_point(x: Runs, d: int) -> bool:
    ends = [-1, *chain.from_iterable(x), d + 1]
    return all(a < b for a, b in pairwise(ends))


def weight(x: Runs) -> int:
    return sum(stop - start for start, stop in x)


def is_below(x: Runs, y: Runs) -> bool:
    """Whether x ⪯ y, which for a term x means that y satisfies it."""
    return all(any(a <= start and stop <= b for a, b in y) for start, stop in x)


def is_chain(points: Sequence[Runs], d: int) -> bool:
    return all(is_point(x, d) for x in points) and all(
        x != y and is_below(x, y) for x, y in pairwise(points)
    )


def runs_of(index: int) -> Runs:
    """The point whose coordinate i is bit i of `index`.

    >>> runs_of(0b100011)
    ((0, 2), (5, 6))
    """
    stretches = groupby(range(index.bit_length()), lambda i: index >> i & 1)
    ones = (list(coordinates) for bit, coordinates in stretches if bit)
    return tuple((run[0], run[-1] + 1) for run in ones)


@dataclass(frozen=True)
class Shape:
    """Free choices of w, the blocks and the Nᵢ. Block i has the levels edges[i]..edges[i+1]−1."""

    width: int
    edges: tuple[int, ...]
    counts: tuple[int, ...]

    def __post_init__(self) -> None:
        if min((self.width, *self.counts)) < 1:
            raise ValueError("the width and each count of terms must be at least 1")
        if len(self.edges) != len(self.counts) + 1:
            raise ValueError(f"{len(self.counts)} blocks need {len(self.counts) + 1} edges")
        if not all(a < b for a, b in pairwise((-1, *self.edges))):
            raise ValueError(f"the edges must be rising levels, not {self.edges}")


@dataclass(frozen=True)
class Parameters:
    """The construction for k-monotone functions {0,1}^d → 0..r−1, with `groups` of r−1 blocks.

    The paper takes k groups, and its repair ⌈k/2⌉. The paper's formulas, with `groups` in place
    of k, give w, the blocks and the Nᵢ, unless a `shape` does.

    >>> p = Parameters.printed(97200**2, k=2, r=2)
    >>> p.in_regime, p.width, p.blocks
    (True, 97200, 2)
    """

    d: int
    k: int
    r: int
    groups: int
    eps: Fraction = Fraction(1)
    shape: Shape | None = None

    def __post_init__(self) -> None:
        for name, least in (("d", 1), ("k", 1), ("r", 2), ("groups", 1)):
            if type(value := getattr(self, name)) is not int or value < least:
                raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
        if not isinstance(self.eps, int | Fraction) or not 0 < self.eps <= 1:
            raise ValueError(f"eps must be a Fraction in (0, 1], not {self.eps!r}")
        if self.shape and len(self.shape.counts) != self.blocks:
            raise ValueError(f"the shape must have groups·(r−1) = {self.blocks} blocks")
        if self.shape and self.shape.edges[-1] > self.d + 1:
            raise ValueError(f"the blocks must end by level d = {self.d}")

    @classmethod
    def printed(
        cls, d: int, *, k: int, r: int, eps: Fraction = Fraction(1), shape: Shape | None = None
    ) -> Parameters:
        return cls(d, k, r, k, eps, shape)

    @classmethod
    def repaired(
        cls, d: int, *, k: int, r: int, eps: Fraction = Fraction(1), shape: Shape | None = None
    ) -> Parameters:
        return cls(d, k, r, (k + 1) // 2, eps, shape)

    @property
    def blocks(self) -> int:
        return self.groups * (self.r - 1)

    @property
    def has_large_dimension(self) -> bool:
        """The standing assumption rk ≤ ε√d/24300."""
        return (REGIME_CONSTANT * self.r * self.k) ** 2 <= self.eps**2 * self.d

    @property
    def divides_evenly(self) -> bool:
        """The standing assumption that blocks/ε is an integer that divides the integer √d.

        The blocks start at level d/2, so d is even too. That makes w an integer.
        """
        root, step = isqrt(self.d), Fraction(self.blocks, self.eps)
        return root**2 == self.d and root % 2 == 0 and step.denominator == 1 and root % step == 0

    @property
    def in_regime(self) -> bool:
        return self.shape is None and self.has_large_dimension and self.divides_evenly

    @property
    def _root(self) -> int:
        if not self.divides_evenly:
            raise ValueError(
                f"the paper's formulas need √d to be an even integer and a multiple of the integer "
                f"blocks/eps; d = {self.d}, blocks = {self.blocks}, eps = {self.eps} need a shape"
            )
        return isqrt(self.d)

    @property
    def width(self) -> int:
        """w = blocks·√d/(2ε)."""
        return self.shape.width if self.shape else self.blocks * self._root // (2 * self.eps)

    @property
    def edges(self) -> Sequence[int]:
        """The first level of each block, and then the first level above them all."""
        if self.shape:
            return self.shape.edges
        levels = self.eps * self._root // self.blocks
        return range(self.d // 2, self.d // 2 + self.blocks * levels + 1, levels)

    def block_of(self, level: int) -> int:
        """The block that has this level: −1 below them all, and `blocks` above."""
        return bisect_right(self.edges, level) - 1

    def low_value(self, block: int) -> int:
        """The block's two values are this one and the next."""
        return block % (self.r - 1)

    def term_count(self, block: int) -> int:
        """Nᵢ = ⌈2^w·e^(−i)⌉, exactly. Inside the regime use `has_more_terms_than`."""
        if self.shape:
            return self.shape.counts[block]
        if self.width > _MAX_FORMED_WIDTH:
            raise ValueError(f"about 2^{self.width} terms are too many to write as an integer")
        if block == 0:
            return 1 << self.width
        # Decimal's exp is correctly rounded, so its neighbours enclose the irrational e^(−i).
        contexts = (Context(prec=32 << doublings) for doublings in count())
        enclosures = ((c.next_minus(c.exp(-block)), c.next_plus(c.exp(-block))) for c in contexts)
        ceilings = ([ceil(Fraction(end) * 2**self.width) for end in ends] for ends in enclosures)
        return int(next(low for low, high in ceilings if low == high))

    def has_more_terms_than(self, block: int, number: int) -> bool:
        """Whether Nᵢ > number, without forming a huge Nᵢ."""
        if self.shape is None and number.bit_length() + 2 * block <= self.width:
            return True  # as e < 4, Nᵢ ≥ 2^(w−2i)
        return self.term_count(block) > number


@dataclass(frozen=True)
class Term:
    """Equal terms of one block, to which φ gives one label. None copies: all that remain of Nᵢ."""

    runs: Runs
    label: int
    copies: int | None = 1


@dataclass(frozen=True)
class YesFunction:
    """The function f_{t,φ}, given by each block's labelled terms. See `in_support`."""

    parameters: Parameters
    terms: tuple[tuple[Term, ...], ...]

    @property
    def in_support(self) -> bool:
        """Whether D_yes can draw these terms and labels."""
        return len(self.terms) == self.parameters.blocks and all(
            all(self._can_draw(block, term) for term in terms) and self._is_full(block)
            for block, terms in enumerate(self.terms)
        )

    def _can_draw(self, block: int, term: Term) -> bool:
        """Definition 3.1: w samples of a coordinate can give any set of 1 to w of them."""
        p = self.parameters
        return (
            is_point(term.runs, p.d)
            and 1 <= weight(term.runs) <= p.width
            and term.label - p.low_value(block) in (0, 1)
            and (term.copies is None or term.copies >= 1)
        )

    def _counted(self, block: int) -> int:
        return sum(term.copies or 0 for term in self.terms[block])

    def _is_full(self, block: int) -> bool:
        """Whether the copies add up to Nᵢ, with at least one left for a term that has the rest."""
        more_than, counted = self.parameters.has_more_terms_than, self._counted(block)
        if rests := sum(term.copies is None for term in self.terms[block]):
            return rests == 1 and more_than(block, counted)
        return more_than(block, counted - 1) and not more_than(block, counted)

    def is_repeated(self, block: int, term: Term) -> bool:
        """Whether the term stands for two copies or more."""
        if term.copies is None:
            return self.parameters.has_more_terms_than(block, self._counted(block) + 1)
        return term.copies > 1

    def value(self, x: Runs) -> int:
        p = self.parameters
        block = p.block_of(weight(x))
        if block < 0:
            return 0
        if block == p.blocks:
            return p.r - 1
        satisfied = [term for term in self.terms[block] if is_below(term.runs, x)]
        if not satisfied:
            return p.low_value(block)
        if len(satisfied) > 1 or self.is_repeated(block, satisfied[0]):
            return p.low_value(block) + 1
        return satisfied[0].label

    def __str__(self) -> str:
        p = self.parameters
        blocks = "; ".join(", ".join(map(_written, terms)) for terms in self.terms)
        edges = f", w = {p.shape.width}, edges {p.shape.edges}" if p.shape else f", ε = {p.eps}"
        return f"D_yes(d = {p.d}, k = {p.k}, r = {p.r}{edges}) with terms {blocks}"


def _written(term: Term) -> str:
    runs = "∪".join(f"[{start},{stop})" for start, stop in term.runs)
    return f"{runs}→{term.label} ×{'rest' if term.copies is None else term.copies}"
