"""Exact pivoting, which settles what floating point cannot: whether classes can be separated.

Tableaux hold whole numbers over one shared divisor, which is far quicker than fractions. A row is
its right-hand side, then the inverse of the basis, then the other columns.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from sympy import Expr, Rational

from mlexam.solvers.exact import precise

Row = Sequence[Fraction | int]
Tableau = list[list[int]]


def fraction(x: Expr) -> Fraction:
    """A rational as it is, and anything else to 50 digits."""
    return Fraction(x.p, x.q) if isinstance(x, Rational) else Fraction(str(precise(x)))


def semidefinite_rank(A: Sequence[Row]) -> int | None:
    """The rank of a symmetric matrix, or None if it is not positive semidefinite."""
    n, entries = len(A), _whole([x for row in A for x in row])
    rest, divisor, rank = [entries[i * n : (i + 1) * n] for i in range(n)], 1, 0
    while rest:
        if rest[0][0] < 0 or (rest[0][0] == 0 and any(rest[0])):
            return None
        if rest[0][0]:
            divisor, rank = _pivot(rest, 0, 0, divisor), rank + 1
        rest = [row[1:] for row in rest[1:]]
    return rank


def feasible(A: Sequence[Row], b: Row) -> bool:
    """Whether Ax = b for some x >= 0, by phase one of the simplex method."""
    m, divisor = len(A), 1
    signed = [[x if c >= 0 else -x for x in (c, *row)] for row, c in zip(A, b, strict=True)]
    tableau = _tableau(signed)
    tableau.append([sum(column) for column in zip(*tableau, strict=True)])
    while tableau[m][0]:
        column = max(range(m + 1, len(tableau[m])), key=tableau[m].__getitem__)
        if tableau[m][column] <= 0:
            return False
        row = _leaving(tableau, column, [i for i in range(m) if tableau[i][column] > 0])
        divisor = _pivot(tableau, row, column, divisor)
    return True


def complementary(M: Sequence[Row], q: Row) -> list[Fraction] | None:
    """A vertex z >= 0 with Mz + q >= 0 and z.(Mz + q) = 0, or None, by Lemke's algorithm.

    M must be positive semidefinite, though not symmetric, and q must have a negative entry.
    """
    n, divisor = len(q), 1
    negated = [[c, *(-x for x in row)] for row, c in zip(M, q, strict=True)]
    tableau = [[*row, -1] for row in _tableau(negated)]
    basis, artificial = list(range(1, n + 1)), 2 * n + 1
    column, candidates = artificial, list(range(n))
    while candidates:
        row = _leaving(tableau, column, candidates)
        divisor = _pivot(tableau, row, column, divisor)
        left, basis[row] = basis[row], column
        if left == artificial:
            values = {j: entries[0] for j, entries in zip(basis, tableau, strict=True)}
            return [Fraction(values.get(j, 0), divisor) for j in range(n + 1, artificial)]
        column = left + n if left <= n else left - n
        candidates = [i for i in range(n) if tableau[i][column] > 0]
    return None


def _whole(row: Row) -> list[int]:
    common = lcm(*(x.denominator for x in row))
    return [x.numerator * (common // x.denominator) for x in row]


def _tableau(system: Sequence[Row]) -> Tableau:
    n = len(system)
    return [
        [first, *(int(i == j) for j in range(n)), *rest]
        for i, (first, *rest) in enumerate(map(_whole, system))
    ]


def _leaving(tableau: Tableau, column: int, candidates: list[int]) -> int:
    """The ratio test. Ties go to the next column, which rules out cycling."""
    j = 0
    while len(candidates) > 1:
        ratios = {i: Fraction(tableau[i][j], abs(tableau[i][column])) for i in candidates}
        least = min(ratios.values())
        candidates, j = [i for i in candidates if ratios[i] == least], j + 1
    return candidates[0]


def _pivot(tableau: Tableau, row: int, column: int, divisor: int) -> int:
    """Clear a column in place, and return the new divisor. Each division is exact."""
    lead = tableau[row] if tableau[row][column] > 0 else [-x for x in tableau[row]]
    pivot = lead[column]
    for i, old in enumerate(tableau):
        pairs, factor = zip(old, lead, strict=True), old[column]
        tableau[i] = lead if i == row else [(a * pivot - b * factor) // divisor for a, b in pairs]
    return pivot
