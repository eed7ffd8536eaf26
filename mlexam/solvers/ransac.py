"""RANSAC for a line y = a + bx, held as [intercept, slope]. Distances are vertical."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from sympy import Expr, log

from mlexam.solvers import linalg, regression
from mlexam.solvers._quick import comparable
from mlexam.solvers.exact import (
    DIGITS,
    Rows,
    Scalar,
    Undefined,
    Vec,
    Vector,
    exact,
    precise,
    rows,
    vector,
)


class Consensus(NamedTuple):
    """The indices of the most inliers that a trial found, and their least-squares line."""

    inliers: list[int]
    line: Vec


def line_through(first: Vector, second: Vector) -> Vec:
    """The line through two points. Undefined if they have the same x.

    >>> line_through([1, 3], [3, 4])
    [5/2, 1/2]
    """
    (x1, y1), (x2, y2) = _plane([first, second])
    if x1 == x2:
        raise Undefined("the two points have the same x")
    slope = (y2 - y1) / (x2 - x1)
    return [y1 - slope * x1, slope]


def residuals(points: Rows, line: Vector) -> Vec:
    """How far each point lies above the line.

    >>> residuals([(0, 1), (2, 0)], line=[0, 1])
    [1, -2]
    """
    intercept, slope = vector(line)
    weights = vector([1, -intercept, -slope])
    return [linalg.dot(weights, [y, 1, x]) for x, y in _plane(points)]


def inliers(points: Rows, line: Vector, threshold: Scalar) -> list[int]:
    """The indices of the points within `threshold` of the line, or exactly that far from it.

    >>> inliers([(0, 1), (2, 0), (3, 3)], line=[0, 1], threshold=1)
    [0, 2]
    """
    limit = exact(threshold)
    if limit < 0:
        raise ValueError(f"the threshold cannot be negative, and is {threshold}")
    most, *found = comparable([limit, *residuals(points, line)])
    return [i for i, residual in enumerate(found) if -most <= residual <= most]


def fit(
    points: Rows, threshold: Scalar, samples: Iterable[Sequence[int]] | None = None
) -> Consensus:
    """Try the line through each pair of indices, and fit again to the most inliers found.

    Nothing is random: without `samples`, every pair is tried. A pair with the same x is passed
    over. Undefined if two different sets of inliers tie for the most.

    >>> fit([(0, 0), (1, 1), (2, 9), (3, 3), (4, 4)], threshold=1)
    Consensus(inliers=[0, 1, 3, 4], line=[0, 1])
    """
    data, found = _plane(points), set()
    for pair in combinations(range(len(data)), 2) if samples is None else samples:
        if len(pair) != 2 or not all(0 <= i < len(data) for i in pair):
            raise ValueError(f"the sample {pair} is not two indices of the {len(data)} points")
        first, second = (data[i] for i in pair)
        if first[0] != second[0]:
            found.add(tuple(inliers(data, line_through(first, second), threshold)))
    if not found:
        raise Undefined("no sample gives a line")
    best = max(found, key=len)
    if sum(len(other) == len(best) for other in found) > 1:
        raise Undefined("a tie for the most inliers")
    x, y = zip(*(data[i] for i in best), strict=True)
    return Consensus(list(best), regression.least_squares(regression.design(x), y))


def success_probability(inlier_share: Scalar, sample_size: int, trials: int) -> Expr:
    """The chance that some trial samples only inliers, 1 - (1 - w^s)^N. Picks are independent.

    >>> success_probability("1/2", sample_size=2, trials=2)
    7/16
    """
    share = exact(inlier_share)
    if not 0 <= share <= 1:
        raise ValueError(f"the share of inliers must be between 0 and 1, not {inlier_share}")
    if sample_size < 1 or trials < 0:
        raise ValueError("the sample size must be positive, and the trials cannot be negative")
    return 1 - (1 - share**sample_size) ** trials


def trials_needed(inlier_share: Scalar, sample_size: int, confidence: Scalar) -> int:
    """The fewest trials whose `success_probability` is at least `confidence`.

    >>> trials_needed(0.5, sample_size=2, confidence=0.99)
    17
    """
    wanted, clean = exact(confidence), success_probability(inlier_share, sample_size, 1)
    if not 0 < wanted <= 1:
        raise ValueError(f"the confidence must be above 0 and at most 1, not {confidence}")
    if clean >= wanted:
        return 1
    if clean == 0 or wanted == 1:
        raise Undefined("no number of trials is enough")
    ratio = _log_of_rest(wanted) / _log_of_rest(clean)
    nearest = int(ratio + exact("1/2"))
    # Rounded logarithms cannot tell which side of a whole number the ratio is on. Powers can.
    if nearest < 10**5 and abs(ratio - nearest) * 10 ** (DIGITS - 10) < 1:
        return nearest + (not success_probability(inlier_share, sample_size, nearest) >= wanted)
    return int(ratio) + 1


@lru_cache(maxsize=256, typed=True)
def _log_of_rest(chance: Expr) -> Expr:
    return precise(log(1 - chance))


def _plane(points: Rows) -> list[Vec]:
    data = rows(points)
    if any(len(point) != 2 for point in data):
        raise ValueError("each point needs two coordinates, x and y")
    return data
