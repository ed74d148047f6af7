"""Random low-degree polynomials with values in [−1, 1], hidden among n variables.

Each is exact, has sup norm exactly 1, and is a function of its arguments and seed alone.
"""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
lazy from scipy.optimize import linprog

from kmono_verify.errors import InputError, TooLargeError, require_integer
from kmono_verify.fourier.polynomials import TERM_BYTES, Coordinates, WalshPolynomial
from kmono_verify.fourier.subsets import count_sets
from kmono_verify.memory import require_memory

_LARGEST_PROGRAMME = 1 << 19  # entries of the matrix of constraints
_LARGEST_DENOMINATOR = 1 << 20
_FINE_GRID = 1 << 40


def random_decision_tree(n: int, degree: int, *, seed: int) -> WalshPolynomial:
    """A full tree of depth `degree` with values ±1, in which sibling leaves differ.

    No path asks a variable twice. If n ≥ 2^degree − 1 no two nodes do, and the weight is then
    spread evenly over 4^(degree−1) terms, the most that a ±1 function of this degree can have.

    >>> len(random_decision_tree(1000, 3, seed=0).terms)
    16
    """
    n, degree, rng = _read(n, degree, seed)
    _require_tree(degree)
    nodes = 2**degree - 1
    fresh = iter(rng.choice(n, nodes, replace=False).tolist() if nodes <= n else ())

    def grow(path: Coordinates) -> WalshPolynomial:
        variable = next(fresh, None)
        while variable is None or variable in path:
            variable = int(rng.integers(n))
        if len(path) == degree - 1:
            return _random_literal(n, variable, rng)
        return _branch(variable, grow((*path, variable)), grow((*path, variable)))

    return grow(())


def random_address(n: int, degree: int, *, seed: int) -> WalshPolynomial:
    """degree − 1 variables pick one of 2^(degree−1) others, which is returned with a random sign.

    Its Bohnenblust–Hille ratio is 2^((degree−1)/degree), the largest of any ±1 function.

    >>> random_address(1000, 2, seed=0).coefficient_norm(1)
    2.0
    """
    n, degree, rng = _read(n, degree, seed)
    _require_tree(degree)
    bits = degree - 1
    chosen = _choose(n, bits + 2**bits, rng)
    layer = [_random_literal(n, variable, rng) for variable in chosen[bits:]]
    for variable in chosen[:bits]:
        layer = [_branch(variable, *pair) for pair in zip(layer[::2], layer[1::2], strict=True)]
    return layer[0]


def random_chebyshev(
    n: int, degree: int, *, seed: int, variables: int | None = None
) -> WalshPolynomial:
    """T_degree of the mean of `variables` random coordinates, by default min(n, 4·degree).

    The coefficients are many and small. As `variables` grows, the Rademacher projections approach
    Markov's bound.

    >>> random_chebyshev(16, 2, seed=0, variables=16).rademacher_projection(2).sup_norm()
    Fraction(15, 8)
    """
    n, degree, rng = _read(n, degree, seed)
    count = _read_variables(variables, min(n, 4 * degree), degree)
    sizes = range(degree % 2, degree + 1, 2)
    terms = sum(math.comb(count, size) for size in sizes[:64])
    require_memory(terms * TERM_BYTES, f"a polynomial of degree {degree} in {count} variables")
    chosen, by_level = _choose(n, count, rng), _chebyshev_levels(count, degree)
    return WalshPolynomial(n, {S: by_level[k] for k in sizes for S in combinations(chosen, k)})


def random_vertex(
    n: int, degree: int, *, seed: int, variables: int | None = None
) -> WalshPolynomial:
    """A vertex of the polytope of functions into [−1, 1] that have at most this degree.

    It maximises a Gaussian objective over `variables` coordinates, by default min(n, degree + 4).
    The solver's answer is rounded to rationals and divided by its exact sup norm, so the bound is
    exact, while the vertex is only as accurate as the solver.

    >>> random_vertex(1000, 2, seed=0).sup_norm()
    Fraction(1, 1)
    """
    n, degree, rng = _read(n, degree, seed)
    count = _read_variables(variables, min(n, degree + 4), degree)
    if count > 20 or count_sets(count, degree) << count > _LARGEST_PROGRAMME:
        raise TooLargeError(f"the programme for degree {degree} in {count} variables is too large")
    chosen = _choose(n, count, rng)
    sets = [S for size in range(degree + 1) for S in combinations(range(count), size)]
    characters = np.column_stack([WalshPolynomial(count, {S: 1}).to_table() for S in sets])
    solution = linprog(
        rng.standard_normal(len(sets)),
        A_ub=np.vstack([characters, -characters]),
        b_ub=np.ones(2 << count),
        bounds=(None, None),
        method="highs-ds",  # the simplex method ends at a vertex
    )
    if not solution.success:
        raise RuntimeError(f"the linear programme was not solved: {solution.message}")
    vertex = WalshPolynomial(count, dict(zip(sets, _rationals(solution.x.tolist()), strict=True)))
    return (vertex * (1 / vertex.sup_norm())).placed(n, chosen)


def _rationals(values: list[float]) -> list[Fraction]:
    """Simple fractions if they share a small denominator, as at most small vertices they do."""
    simple = [Fraction(value).limit_denominator(_LARGEST_DENOMINATOR) for value in values]
    if math.lcm(*(value.denominator for value in simple)) <= _LARGEST_DENOMINATOR:
        return simple
    return [Fraction(round(value * _FINE_GRID), _FINE_GRID) for value in values]


def _chebyshev_levels(count: int, degree: int) -> list[Fraction]:
    """The coefficient of a set of each size, by the recurrence T_{j+1} = 2·mean·T_j − T_{j−1}."""
    before, current = [Fraction(0)] * (degree + 2), [Fraction(0)] * (degree + 2)
    before[0], current[1] = Fraction(1), Fraction(1, count)
    for _ in range(degree - 1):
        # Times one variable, a set of size k comes from k smaller sets and count − k larger ones.
        following = [
            2 * (k * current[k - 1] + (count - k) * current[k + 1]) / count - before[k]
            for k in range(degree + 1)
        ]
        before, current = current, [*following, Fraction(0)]
    return current


def _branch(variable: int, low: WalshPolynomial, high: WalshPolynomial) -> WalshPolynomial:
    """`high` where the variable is 1 and `low` where it is −1. Neither may depend on it."""
    slope = {(*S, variable): c for S, c in (high - low).terms.items()}
    return (high + low + WalshPolynomial(low.n, slope)) * Fraction(1, 2)


def _random_literal(n: int, variable: int, rng: np.random.Generator) -> WalshPolynomial:
    return WalshPolynomial(n, {(variable,): 2 * int(rng.integers(2)) - 1})


def _choose(n: int, count: int, rng: np.random.Generator) -> list[int]:
    if count > n:
        raise InputError(f"the function needs {count} variables, and n is {n}")
    return [int(i) for i in rng.choice(n, count, replace=False)]


def _require_tree(depth: int) -> None:
    require_memory(TERM_BYTES * 4 ** min(depth, 64), f"a tree of depth {depth}")


def _read_variables(variables: int | None, default: int, degree: int) -> int:
    return default if variables is None else require_integer("variables", variables, degree)


def _read(n: int, degree: int, seed: int) -> tuple[int, int, np.random.Generator]:
    degree = require_integer("degree", degree, 1)
    rng = np.random.default_rng(require_integer("seed", seed, 0))
    return require_integer("n", n, degree), degree, rng
