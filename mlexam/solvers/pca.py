"""Principal component analysis: exact in two dimensions, and in floating point in any number."""

from typing import NamedTuple

from sympy import Expr, Matrix, sqrt

from mlexam.solvers import linalg
from mlexam.solvers.exact import Rows, Scalar, Undefined, Vec, Vector, exact, rows, vector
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
    if len(X) <= ddof:
        raise Undefined("too few points")
    centred = centre(X, centroid(X) if about is None else about)
    return linalg.multiply(linalg.columns(centred), centred) / (len(X) - ddof)


def eigenvalues(C: Rows) -> tuple[Expr, Expr]:
    """The eigenvalues of a 2x2 matrix, larger first. Undefined if they are not real.

    >>> eigenvalues([[2, 1], [1, 2]])
    (3, 1)
    """
    (a, b), (c, d) = rows(C)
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
    (a, b), (c, d) = rows(C)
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


def fit(points: Rows, ddof: int = 0) -> Components:
    """Every component, with variances over n - ddof, and each point's score along each.

    >>> [round(v, 6) for v in fit([(0, 0), (2, 2), (4, 4), (1, 3), (3, 1)]).variances]
    [3.2, 0.8]
    """
    import numpy as np

    X = rows(points)
    data = np.array(X, dtype=float)
    variances, vectors = np.linalg.eigh(np.array(covariance(X, ddof).tolist(), dtype=float))
    directions = np.array([v * np.sign(v[abs(v) > 1e-12][0]) for v in vectors.T[::-1]])
    mean = data.mean(axis=0)
    scores = (data - mean) @ directions.T
    return Components(mean.tolist(), variances[::-1].tolist(), directions.tolist(), scores.tolist())
