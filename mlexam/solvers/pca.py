"""Principal component analysis. A direction and its negative are the same component.

Covariances, scores and reconstructions are exact. So are the eigenvectors of a 2x2 matrix, and
`eigen` and `fit` find those of any size in floating point.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from sympy import Expr, Matrix, sqrt

from mlexam.solvers import linalg
from mlexam.solvers._pairwise import spectrum
from mlexam.solvers.exact import (
    Rows,
    Scalar,
    Undefined,
    Vec,
    Vector,
    divide,
    exact,
    precise,
    rows,
    total,
    vector,
)
from mlexam.solvers.statistics import centroid


class Components(NamedTuple):
    """Largest variance first. Each direction has unit length and a positive first nonzero entry."""

    mean: list[float]
    variances: list[float]
    directions: list[list[float]]
    scores: list[list[float]]


def centre(points: Rows, about: Vector) -> list[Vec]:
    """Each point less `about`.

    >>> centre([(1, 2), (3, 6)], about=(2, 4))
    [[-1, -2], [1, 2]]
    """
    origin = vector(about)
    return [linalg.subtract(x, origin) for x in rows(points)]


def covariance(points: Rows, ddof: int = 0, about: Vector | None = None) -> Matrix:
    """The covariance matrix, divided by n - ddof, about the mean unless another point is given.

    >>> covariance([(1, 2), (3, 6)]).tolist()
    [[1, 2], [2, 4]]
    """
    X = rows(points)
    if len({len(x) for x in X}) > 1:
        raise ValueError("the points have different numbers of coordinates")
    if len(X) <= ddof:
        raise Undefined("too few points")
    centred = centre(X, centroid(X) if about is None else about)
    return linalg.multiply(linalg.columns(centred), centred) / (len(X) - ddof)


def eigenvalues(C: Rows) -> tuple[Expr, Expr]:
    """The eigenvalues of a 2x2 matrix, larger first. Undefined if they are not real.

    >>> eigenvalues([[2, 1], [1, 2]])
    (3, 1)
    """
    (a, b), (c, d) = _two_by_two(C)
    discriminant = (a - d) ** 2 + 4 * b * c
    if discriminant < 0:
        raise Undefined("complex eigenvalues")
    return (a + d + sqrt(discriminant)) / 2, (a + d - sqrt(discriminant)) / 2


def eigenvectors_by_row(C: Rows, eigenvalue: Scalar) -> list[Vec]:
    """What each nonzero row of (C - eigenvalue I) v = 0 gives for v, for a 2x2 matrix.

    The results are parallel just when the eigenvalue is right. Undefined if every v would do.

    >>> eigenvectors_by_row([[5, 2], [2, 2]], 6)
    [[2, 1], [4, 2]]
    """
    (a, b), (c, d) = _two_by_two(C)
    value = exact(eigenvalue)
    found = [v for v in ([b, value - a], [value - d, c]) if not all(x.is_zero for x in v)]
    if not found:
        raise Undefined("every direction is an eigenvector")
    return found


def first_component(points: Rows) -> Vec:
    """The exact unit direction of greatest variance of points in the plane.

    >>> first_component([(0, 0), (3, 4), (6, 8)])
    [3/5, 4/5]
    """
    C = covariance(points)
    return linalg.unit(eigenvectors_by_row(C, eigenvalues(C)[0])[0])


def scores(x: Vector, directions: Rows, mean: Vector) -> Vec:
    """The coordinates of x - mean along each direction, once that is scaled to unit length.

    >>> scores([6, 11], directions=[[3, 4]], mean=[1, 1])
    [11]
    """
    return linalg.apply(_at_unit_length(directions), linalg.subtract(x, mean))


def reconstruct(z: Vector, directions: Rows, mean: Vector) -> Vec:
    """The point with scores z: the mean, plus each score times its unit direction.

    >>> reconstruct([10], directions=[[3, 4]], mean=[1, 1])
    [7, 9]
    """
    return linalg.add(mean, linalg.apply(linalg.columns(_at_unit_length(directions)), z))


def variance_kept(variances: Vector, k: int) -> Expr:
    """The k largest eigenvalues' share of the sum of them all.

    >>> variance_kept([1, 6, 3], k=2)
    9/10
    """
    values = sorted(vector(variances), key=precise, reverse=True)
    if not 0 <= k <= len(values):
        raise ValueError(f"cannot keep {k} of {len(values)} components")
    return divide(total(values[:k]), total(values))


def threshold_errors(z: Vector, labels: Iterable[Hashable]) -> int:
    """The fewest points of two classes that a threshold on their scores gets wrong.

    Either class may be the one above it. Zero means that the component keeps them apart.

    >>> threshold_errors([1, 2, 3, 4], "aabb"), threshold_errors([1, 2, 3, 4], "abab")
    (0, 1)
    """
    values, y = [precise(x) for x in vector(z)], list(labels)
    if len(set(y)) != 2 or len(y) != len(values):
        raise ValueError("there must be two classes, and a label for each score")
    ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
    cases = [(ranks[value], c == y[0]) for value, c in zip(values, y, strict=True)]
    wrong = (sum((rank >= cut) != first for rank, first in cases) for cut in range(len(ranks)))
    return min(min(count, len(y) - count) for count in wrong)


def eigen(C: Rows, k: int | None = None) -> tuple[list[float], list[list[float]]]:
    """The k largest eigenvalues of a symmetric matrix, and their unit eigenvectors.

    Each has its first nonzero entry positive. Without k, these are all of them, but for a
    repeated eigenvalue of zero. Undefined if any is repeated, since its direction is then
    arbitrary. Values within 1e-12 of each other, relative to the largest, count as equal.

    >>> values, directions = eigen([[1, 0, 0], [0, 34, 12], [0, 12, 41]], k=1)
    >>> round(values[0], 6), [round(x, 6) for x in directions[0]]
    (50.0, [0.0, 0.6, 0.8])
    """
    values, vectors = spectrum(C)
    if k is not None and not 0 < k <= len(values):
        raise ValueError(f"cannot find {k} of {len(values)} components")
    wanted = [i for i, value in enumerate(values[:k]) if k or value or values.count(0) == 1]
    if not wanted or any(values.count(values[i]) > 1 for i in wanted):
        raise Undefined("a repeated eigenvalue leaves its direction arbitrary")
    return [values[i] for i in wanted], [vectors[i] for i in wanted]


def fit(points: Rows, ddof: int = 0, k: int | None = None) -> Components:
    """The components that `eigen` finds, with variances over n - ddof, and each point's scores.

    >>> [round(v, 6) for v in fit([(0, 0), (2, 2), (4, 4), (1, 3), (3, 1)]).variances]
    [3.2, 0.8]
    """
    import numpy as np

    X = rows(points)
    variances, directions = eigen(covariance(X, ddof), k)
    mean = centroid(X)
    z = np.array(centre(X, mean), dtype=float) @ np.array(directions).T
    return Components([float(x) for x in mean], variances, directions, z.tolist())


def _two_by_two(C: Rows) -> list[Vec]:
    M = rows(C)
    if [len(row) for row in M] != [2, 2]:
        raise ValueError("this is for two dimensions; pca.eigen and pca.fit take any number")
    return M


def _at_unit_length(directions: Rows) -> list[Vec]:
    """Unlike `linalg.unit`, this keeps each direction's sign, and so the sign of its score."""
    return [linalg.scale(divide(1, linalg.norm(v)), v) for v in rows(directions)]
