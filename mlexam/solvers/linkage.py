"""Agglomerative clustering from a table of distances. Items count from 0.

The distance between two clusters is the least ("single"), greatest ("complete") or mean
("average") over all pairs of an item from each. With "weighted", a new cluster takes the plain
mean of its two parts' distances, whatever their sizes. These are SciPy's names.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product
from typing import Literal, NamedTuple, get_args

from sympy import Expr

from mlexam.solvers import mds
from mlexam.solvers._examples import Examples, examples
from mlexam.solvers._pairwise import distance_table
from mlexam.solvers.distances import Metric, euclidean
from mlexam.solvers.exact import Rows, Undefined, Vec, argmin, precise
from mlexam.solvers.statistics import mean

Method = Literal["single", "complete", "average", "weighted"]
Cluster = tuple[int, ...]


class Merge(NamedTuple):
    """Two clusters, the distance between them, and the new cluster's distance to each other one."""

    left: Cluster
    right: Cluster
    height: Expr
    distances: dict[Cluster, Expr]

    @property
    def members(self) -> Cluster:
        return tuple(sorted(self.left + self.right))


def pairwise(points: Examples, metric: Metric = euclidean) -> list[Vec]:
    """The table of distances between points.

    >>> pairwise([[0, 0], [3, 4]])
    [[0, 5], [5, 0]]
    """
    return mds.pairwise(examples(points), metric)


def between(distances: Rows, left: Iterable[int], right: Iterable[int], method: Method) -> Expr:
    """The distance between two clusters. "weighted" has none without the order of their merges.

    >>> between(pairwise([0, 1, 3, 7]), [0, 1], [2, 3], "complete")
    7
    """
    table, pairs = _table(distances, method), list(product(left, right))
    if method == "weighted":
        raise ValueError("a weighted distance depends on the order of the merges, so use merges")
    if not pairs or not all(0 <= i < len(table) for pair in pairs for i in pair):
        raise ValueError(f"each cluster needs some of the items 0 to {len(table) - 1}")
    values = [table[i][j] for i, j in pairs]
    if method == "average":
        return mean(values)
    return (min if method == "single" else max)(values, key=precise)


def merges(distances: Rows, method: Method) -> list[Merge]:
    """Merge the nearest two clusters until one is left.

    Undefined if the nearest pairs tie and share a cluster. Tied pairs that share none give the
    same tree in any order, and are listed by their first items.

    >>> [(m.members, m.height) for m in merges(pairwise([0, 1, 3, 7]), "average")]
    [((0, 1), 1), ((0, 1, 2), 5/2), ((0, 1, 2, 3), 17/3)]
    """
    return list(_merging(_table(distances, method), method, chains=False))


def cut(distances: Rows, method: Method, k: int) -> list[Cluster]:
    """The clusters when k are left, in order of their first items. Undefined if a tie can decide.

    >>> cut(pairwise([0, 1, 3, 7]), "complete", k=2)
    [(0, 1, 2), (3,)]
    """
    table = _table(distances, method)
    if not 1 <= k <= len(table):
        raise ValueError(f"{len(table)} items cannot make {k} clusters")
    if k == 1:
        return [tuple(range(len(table)))]
    # Single linkage joins a chain of tied pairs at one height, whichever goes first.
    done = list(islice(_merging(table, method, chains=method == "single"), len(table) - k))
    if done:
        following = next(islice(_merging(table, method, chains=True), len(done), None))
        if _tied(done[-1].height, following.height):
            raise Undefined("a tie between the last merge and the next")
    made = {*((i,) for i in range(len(table))), *(merge.members for merge in done)}
    return sorted(made - {part for merge in done for part in (merge.left, merge.right)})


def _merging(table: list[Vec], method: Method, chains: bool) -> Iterator[Merge]:
    gaps: dict[Cluster, dict[Cluster, Expr]] = {
        (i,): {(j,): d for j, d in enumerate(row) if j != i} for i, row in enumerate(table)
    }
    while len(gaps) > 1:
        sizes = {(a, b): precise(gaps[a][b]) for a, b in combinations(sorted(gaps), 2)}
        least = min(sizes.values())
        (a, b), *rivals = (pair for pair, size in sizes.items() if _tied(size, least))
        if not chains and any(a in pair or b in pair for pair in rivals):
            raise Undefined("a tie for the nearest pair of clusters")
        from_a, from_b = gaps.pop(a), gaps.pop(b)
        updated = {c: _joined(from_a[c], from_b[c], len(a), len(b), method) for c in sorted(gaps)}
        merge = Merge(a, b, from_a[b], updated)
        for c, distance in updated.items():
            gaps[c][merge.members] = distance
        gaps[merge.members] = dict(updated)
        yield merge


def _joined(u: Expr, v: Expr, m: int, n: int, method: Method) -> Expr:
    if method in ("single", "complete"):
        return (min if method == "single" else max)(u, v, key=precise)
    return (m * u + n * v) / (m + n) if method == "average" else (u + v) / 2


def _tied(u: Expr, v: Expr) -> bool:
    if u.is_Rational and v.is_Rational:
        return u == v
    try:
        argmin([u, v])
    except Undefined:
        return True
    return False


def _table(distances: Rows, method: Method) -> list[Vec]:
    if method not in get_args(Method):
        raise ValueError(f"the method must be one of {', '.join(get_args(Method))}")
    return distance_table(distances)
