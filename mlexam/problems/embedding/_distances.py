"""For drawing: whole distances between points, and a search among them for edges to ask about."""

from collections.abc import Sequence
from itertools import permutations
from math import isqrt


def rounded_distances(points: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Euclidean distances to the nearest whole number, found without floats."""
    return [
        [(isqrt(4 * ((x - u) ** 2 + (y - v) ** 2)) + 1) // 2 for u, v in points] for x, y in points
    ]


def mutual_and_one_way(D: list[list[int]], k: int) -> list[tuple[int, int, int]]:
    """Each (a, b, c) with edges both ways between a and b, and from c to a but not back."""
    ranked = [sorted(row) for row in D]

    def weighed(i: int, j: int) -> bool:
        """Whether j is a neighbour of i, past the nearest and with no tie for the last place."""
        return ranked[i][1] < D[i][j] <= ranked[i][k] < ranked[i][k + 1]

    return [
        (a, b, c)
        for a, b, c in permutations(range(len(D)), 3)
        if weighed(a, b) and weighed(b, a) and weighed(c, a) and D[a][c] > ranked[a][k]
    ]
