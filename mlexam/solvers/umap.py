"""UMAP's weighted neighbour graph, as McInnes, Healy and Melville (2018) define it.

D is a square table of distances, which `mds.pairwise` makes from coordinates. The k neighbours of
a point do not include itself. Irrational results are good to 50 digits.
"""

import math

from sympy import Expr, exp

from mlexam.solvers import _pairwise
from mlexam.solvers.exact import (
    Rows,
    Scalar,
    Undefined,
    Vec,
    Vector,
    exact,
    precise,
    smallest,
    vector,
)


def weights(distances: Vector, k: int, sigma: Scalar) -> Vec:
    """The weights from a point to the others, given its distance to each and its bandwidth.

    Each of the k nearest gets exp(-max(0, d - ρ) / σ), where ρ is the least positive distance,
    and the rest get 0. Undefined if a tie decides the k nearest.

    >>> [round(float(w), 4) for w in weights([5, 3, 9], k=2, sigma=2)]
    [0.3679, 1.0, 0.0]
    """
    if exact(sigma) <= 0:
        raise Undefined("a bandwidth that is not positive")
    row = vector(distances)
    gaps = _gaps(row, k)
    return [
        precise(exp(-gaps[j] / exact(sigma))) if j in gaps else exact(0) for j in range(len(row))
    ]


def union(a: Scalar, b: Scalar) -> Expr:
    """An edge's weight from those of its two directions: a + b - ab.

    >>> union(0.5, 0.2)
    3/5
    """
    return 1 - (1 - exact(a)) * (1 - exact(b))


def bandwidths(D: Rows, k: int, total: Scalar | None = None) -> list[float]:
    """The σ at which each point's weights add up to `total`, by default log₂ k, in floating point.

    umap-learn counts a point among its own `n_neighbors`. To match it, take k = n_neighbors - 1
    and total = log₂ n_neighbors. Undefined if no σ gives the total, as for log₂ 2.

    >>> [round(s, 4) for s in bandwidths([[0, 1, 2], [1, 0, 3], [2, 3, 0]], k=2, total=1.5)]
    [1.4427, 2.8854, 1.4427]
    """

    def bandwidth(distances: Vec) -> float:
        gaps = [float(gap) for gap in _gaps(distances, k).values()]
        target = math.log2(k) if total is None else float(exact(total))
        return _pairwise.bandwidth_for(
            target, lambda sigma: sum(math.exp(-gap / sigma) for gap in gaps), max(gaps)
        )

    table = _pairwise.distance_table(D)
    return [bandwidth(_pairwise.others(row, i)) for i, row in enumerate(table)]


def directed_graph(D: Rows, k: int, sigmas: Vector) -> list[Vec]:
    """The table of weights from each row's point to each column's.

    >>> directed_graph([[0, 1, 2], [1, 0, 3], [2, 3, 0]], k=1, sigmas=[1, 1, 1])
    [[0, 1, 0], [1, 0, 0], [1, 0, 0]]
    """
    table = _pairwise.distance_table(D)
    return [
        _pairwise.with_own_zero(weights(_pairwise.others(table[i], i), k, sigma), i)
        for i, sigma in enumerate(_pairwise.one_each(sigmas, len(table), "bandwidths"))
    ]


def graph(D: Rows, k: int, sigmas: Vector) -> list[Vec]:
    """The symmetric table of edge weights: the `union` of each pair's two directions.

    >>> graph([[0, 1, 2], [1, 0, 3], [2, 3, 0]], k=1, sigmas=[1, 1, 1])
    [[0, 1, 1], [1, 0, 0], [1, 0, 0]]
    """
    W = directed_graph(D, k, sigmas)
    return [[union(w, W[j][i]) for j, w in enumerate(row)] for i, row in enumerate(W)]


def _gaps(distances: Vec, k: int) -> dict[int, Expr]:
    """How far beyond ρ each of the k nearest lies."""
    near = {j: distances[j] for j in smallest(distances, k)}
    if any(float(d) < 0 for d in near.values()):
        raise ValueError("a distance is negative")
    rho = next((d for d in near.values() if not d.is_zero), exact(0))
    return {j: d if d.is_zero else d - rho for j, d in near.items()}
