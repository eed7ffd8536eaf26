"""Tables of distances between named points."""

from collections.abc import Sequence
from math import isqrt

from mlexam.problems.authoring import grid, letters
from mlexam.records.blocks import Table
from mlexam.solvers.exact import Scalar


def rounded_distances(points: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Euclidean distances to the nearest whole number, found without floats."""
    return [
        [(isqrt(4 * ((x - u) ** 2 + (y - v) ** 2)) + 1) // 2 for u, v in points] for x, y in points
    ]


def distance_grid(D: Sequence[Sequence[Scalar]]) -> Table:
    names = letters(D)
    return grid(["", *names], dict(zip(names, D, strict=True)))
