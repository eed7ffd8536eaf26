"""IsoMap: MDS on distances measured along a neighbour graph. Points count from 0.

It starts from a square table of distances, D, which `mds.pairwise` makes from coordinates.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

from sympy import Expr

from mlexam.solvers import mds
from mlexam.solvers._pairwise import distance_table, nearest
from mlexam.solvers.exact import Rows, Undefined, Vec, argmin, exact, precise, total

Graph: TypeAlias = Sequence[Mapping[int, Expr]]
"""For each point, the length of the edge to each point that it is joined to."""


def neighbours(D: Rows, k: int) -> list[list[int]]:
    """Each point's k nearest other points, nearest first. Undefined if a tie decides them.

    >>> neighbours([[0, 3, 5], [3, 0, 4], [5, 4, 0]], k=1)
    [[1], [0], [1]]
    """
    table = distance_table(D)
    return [nearest(table, i, k) for i in range(len(table))]


def neighbour_graph(D: Rows, k: int) -> Graph:
    """Two points are joined if either is among the other's k nearest.

    >>> neighbour_graph([[0, 3, 5], [3, 0, 4], [5, 4, 0]], k=1)
    [{1: 3}, {0: 3, 2: 4}, {1: 4}]
    """
    table = distance_table(D)
    near = [nearest(table, i, k) for i in range(len(table))]
    return [
        {j: d for j, d in enumerate(row) if j in near[i] or i in near[j]}
        for i, row in enumerate(table)
    ]


def geodesics(graph: Graph, start: int) -> Vec:
    """The length of the shortest path from `start` to each point, by Dijkstra's algorithm.

    Undefined if the graph is in pieces.

    >>> geodesics(neighbour_graph([[0, 3, 5], [3, 0, 4], [5, 4, 0]], k=1), start=0)
    [0, 3, 7]
    """
    _check_point(graph, start)
    settled: dict[int, Expr] = {}
    reached = {start: (exact(0), exact(0))}  # to 50 digits, which is quick to compare, and exactly
    while reached:
        i = min(reached, key=lambda j: reached[j][0])
        size, settled[i] = reached.pop(i)
        for j, edge in graph[i].items():
            if j not in settled:
                further = size + precise(exact(edge))
                if j not in reached or further < reached[j][0]:
                    reached[j] = (further, settled[i] + exact(edge))
    if len(settled) < len(graph):
        raise Undefined("the graph is not connected")
    return [settled[i] for i in range(len(graph))]


def shortest_path(graph: Graph, start: int, end: int) -> list[int]:
    """The points on the shortest path, with both ends. Undefined if two paths tie.

    >>> shortest_path(neighbour_graph([[0, 3, 5], [3, 0, 4], [5, 4, 0]], k=1), start=0, end=2)
    [0, 1, 2]
    """
    _check_point(graph, start)
    remaining, path = geodesics(graph, end), [start]
    while path[-1] != end:
        edges = graph[path[-1]]
        path.append(list(edges)[argmin(exact(d) + remaining[j] for j, d in edges.items())])
        if len(path) > len(graph):
            raise Undefined("a tie")  # only edges of length zero can lead round in a circle
    return path


def path_length(D: Rows, path: Sequence[int]) -> Expr:
    """The sum of the distances between successive points.

    >>> path_length([[0, 3, 5], [3, 0, 4], [5, 4, 0]], [0, 1, 2])
    7
    """
    table = distance_table(D)
    return total(table[i][j] for i, j in pairwise(path))


def fit(D: Rows, k: int, dims: int = 2) -> mds.Embedding:
    """Classical MDS on the geodesic distances of the k-nearest-neighbour graph.

    >>> found = fit(mds.pairwise([(0, 0), (0, 1), (2, 1)]), k=1, dims=1)
    >>> [round(x, 4) for (x,) in found.coordinates]
    [1.3333, 0.3333, -1.6667]
    """
    # Decimal edges add up to the same length both ways, and faster than roots do.
    graph = [{j: exact(float(d)) for j, d in edges.items()} for edges in neighbour_graph(D, k)]
    return mds.classical([geodesics(graph, i) for i in range(len(graph))], dims)


def _check_point(graph: Graph, i: int) -> None:
    if not 0 <= i < len(graph):
        raise ValueError(f"there is no point {i}: they count from 0 to {len(graph) - 1}")
