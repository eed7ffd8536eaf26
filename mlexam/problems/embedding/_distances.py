"""Whole distances between points, for drawing."""

from collections.abc import Sequence
from math import isqrt


def rounded_distances(points: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Euclidean distances to the nearest whole number, found without floats."""
    return [
        [(isqrt(4 * ((x - u) ** 2 + (y - v) ** 2)) + 1) // 2 for u, v in points] for x, y in points
    ]
