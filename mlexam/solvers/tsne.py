"""t-SNE's neighbour probabilities and cost, as van der Maaten and Hinton (2008) define them.

D is a square table of distances, not squared, which `mds.pairwise` makes from coordinates. A point
is never its own neighbour. Irrational results are good to 50 digits.
"""

import math

from sympy import Expr, exp, log

from mlexam.solvers import _pairwise, linalg, mds
from mlexam.solvers.distances import squared_euclidean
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
from mlexam.solvers.probability import normalise


def gaussian_weights(distances: Vector, variance: Scalar) -> Vec:
    """exp(-d² / 2σ²) for each distance d. The second argument is σ², not σ.

    >>> [round(float(w), 4) for w in gaussian_weights([0, 2], variance=2)]
    [1.0, 0.3679]
    """
    if exact(variance) <= 0:
        raise Undefined("a variance that is not positive")
    return [precise(exp(-(d**2) / (2 * exact(variance)))) for d in vector(distances)]


def conditional(distances: Vector, variance: Scalar) -> Vec:
    """p(j | i), from point i's distance to each other point j and its own σ².

    >>> [round(float(p), 4) for p in conditional([1, 2], variance=1)]
    [0.8176, 0.1824]
    """
    return normalise(gaussian_weights(distances, variance))


def joint(j_given_i: Scalar, i_given_j: Scalar, n: int) -> Expr:
    """p_ij = (p(j | i) + p(i | j)) / 2n, for n points in all.

    >>> joint(0.5, 0.3, n=4)
    1/10
    """
    return divide(total([j_given_i, i_given_j]), 2 * n)


def perplexity(probabilities: Vector) -> Expr:
    """2 to the power of the entropy in bits: an effective number of neighbours.

    >>> round(float(perplexity([0.5, 0.5, 0])), 6)
    2.0
    """
    return precise(exp(-total(p * precise(log(p)) for p in vector(probabilities) if not p.is_zero)))


def variances_for(D: Rows, perplexity: Scalar) -> list[float]:
    """The σ² that gives each point this perplexity, in floating point.

    Undefined unless it lies between the number of points tied for nearest and n - 1.

    >>> [round(v, 3) for v in variances_for([[0, 1, 2], [1, 0, 3], [2, 3, 0]], perplexity=1.5)]
    [0.827, 2.206, 1.379]
    """

    def variance_for(distances: Vec) -> float:
        squares = [float(d**2) for d in distances]
        closest = min(squares, default=0)
        gaps = [square - closest for square in squares]  # so that the nearest never underflows

        def reached(variance: float) -> float:
            powers = [gap / (2 * variance) for gap in gaps]
            size = sum(math.exp(-x) for x in powers)
            return size * math.exp(sum(x * math.exp(-x) for x in powers) / size)

        return _pairwise.bandwidth_for(float(exact(perplexity)), reached, max(gaps, default=0))

    table = _pairwise.distance_table(D)
    return [variance_for(_pairwise.others(row, i)) for i, row in enumerate(table)]


def affinities(D: Rows, variances: Vector) -> list[Vec]:
    """The table P of p_ij in the data, from each point's σ². All its entries add up to 1.

    >>> P = affinities([[0, 1, 2], [1, 0, 1], [2, 1, 0]], variances=[1, 1, 1])
    >>> [round(float(p), 4) for p in P[0]]
    [0.0, 0.2196, 0.0608]
    """
    table = _pairwise.distance_table(D)
    n = len(table)
    given = [
        _pairwise.with_own_zero(conditional(_pairwise.others(table[i], i), variance), i)
        for i, variance in enumerate(_pairwise.one_each(variances, n, "variances"))
    ]
    return [[joint(given[i][j], given[j][i], n) for j in range(n)] for i in range(n)]


def student_weights(embedding: Rows) -> list[Vec]:
    """The table of 1 / (1 + d²) between the points of the map, with a zero diagonal.

    >>> student_weights([[0], [2]])
    [[0, 1/5], [1/5, 0]]
    """
    return [
        [exact(0) if i == j else 1 / (1 + square) for j, square in enumerate(row)]
        for i, row in enumerate(mds.pairwise(embedding, squared_euclidean))
    ]


def map_affinities(embedding: Rows) -> list[Vec]:
    """The table Q of q_ij in the map: each weight's share of those of all ordered pairs.

    >>> map_affinities([[0], [1], [2]])[0]
    [0, 5/24, 1/12]
    """
    W = student_weights(embedding)
    share = divide(1, total(map(total, W)))
    return [linalg.scale(share, row) for row in W]


def cost(P: Rows, embedding: Rows) -> Expr:
    """KL(P ‖ Q): the sum of p_ij ln(p_ij / q_ij) over all ordered pairs.

    >>> round(float(cost([[0, 0.2, 0.1], [0.2, 0, 0.2], [0.1, 0.2, 0]], [[0], [1], [2]])), 4)
    0.0038
    """
    Y = rows(embedding)
    entries = zip(_matching(P, Y), map_affinities(Y), strict=True)
    return total(
        p * precise(log(divide(p, q)))
        for ps, qs in entries
        for p, q in zip(ps, qs, strict=True)
        if not p.is_zero
    )


def gradient(P: Rows, embedding: Rows) -> list[Vec]:
    """The cost's gradient at each point of the map: 4 Σ (p_ij - q_ij)(y_i - y_j) / (1 + d²).

    >>> gradient([[0, 0.2, 0.1], [0.2, 0, 0.2], [0.1, 0.2, 0]], [[0], [1], [2]])
    [[-1/100], [0], [1/100]]
    """
    Y = rows(embedding)
    found = []
    for y, p, q, w in zip(Y, _matching(P, Y), map_affinities(Y), student_weights(Y), strict=True):
        pulls = linalg.scale(4, linalg.elementwise(linalg.subtract(p, q), w))
        found.append(linalg.apply(linalg.columns([linalg.subtract(y, z) for z in Y]), pulls))
    return found


def _matching(P: Rows, Y: list[Vec]) -> list[Vec]:
    table = _pairwise.symmetric(P, "table of affinities")
    if len(table) != len(Y):
        raise ValueError(f"the table has {len(table)} points, and the map {len(Y)}")
    return table
