"""Locality-sensitive hashing by hyperplanes through the origin.

A hash table is a list of the hyperplanes' normal vectors, one for each bit of its codes.
"""

from collections.abc import Iterable, Sequence

from sympy import Expr

from mlexam.solvers import knn
from mlexam.solvers.distances import Metric, euclidean
from mlexam.solvers.exact import Rows, Scalar, Undefined, Vector, exact, rows, vector
from mlexam.solvers.linalg import apply


def hash_code(table: Rows, x: Vector) -> str:
    """A bit for each normal w: 1 if w.x > 0, and 0 if w.x < 0. Undefined on a hyperplane.

    >>> hash_code([[1, 0], [0, 1], [1, 1]], [3, -2])
    '101'
    """
    normals, point = rows(table), vector(x)
    if any(len(w) != len(point) for w in normals):
        raise ValueError(f"each normal needs the point's {len(point)} entries")
    scores = apply(normals, point)
    if any(score.is_zero for score in scores):
        raise Undefined("a point on a hyperplane")
    return "".join("1" if score > 0 else "0" for score in scores)


def collisions(stored: Iterable[Sequence[str]], query: Sequence[str]) -> list[int]:
    """The indices of the points with the query's code in at least one table.

    Each point, like the query, is given as a list of its codes, one for each table.

    >>> collisions([["10", "00"], ["00", "11"], ["11", "01"]], ["10", "01"])
    [0, 2]
    """
    points = list(stored)
    if any(isinstance(codes, str) or len(codes) != len(query) for codes in (query, *points)):
        raise ValueError("the query and each point need a list of codes, one for each table")
    return [
        i
        for i, codes in enumerate(points)
        if any(a == b for a, b in zip(codes, query, strict=True))
    ]


def candidates(tables: Iterable[Rows], X: Rows, query: Vector) -> list[int]:
    """The indices of the rows of X that share the query's bucket in at least one table.

    >>> candidates([[[1, 0], [0, 1]]], [[5, 5], [-1, 1], [2, 7]], [1, 1])
    [0, 2]
    """
    normals = [rows(table) for table in tables]
    own, *stored = ([hash_code(table, x) for table in normals] for x in (vector(query), *rows(X)))
    return collisions(stored, own)


def search(tables: Iterable[Rows], X: Rows, query: Vector, metric: Metric = euclidean) -> int:
    """The index of the nearest candidate, which need not be the nearest row.

    Undefined if there is no candidate, or at a tie.

    >>> search([[[1, 0], [0, 1]]], [[5, 5], [-1, 1], [2, 7]], [1, 1])
    0
    """
    points, point = rows(X), vector(query)
    found = candidates(tables, points, point)
    if not found:
        raise Undefined("no point shares a bucket with the query")
    return found[knn.neighbours([points[i] for i in found], point, 1, metric)[0]]


def bit_agreement(degrees: Scalar) -> Expr:
    """The chance that a uniformly random hyperplane gives two vectors at this angle the same bit.

    >>> bit_agreement(60)
    2/3
    """
    angle = exact(degrees)
    if not 0 <= angle <= 180:
        raise ValueError(f"the angle must be from 0 to 180 degrees, not {angle}")
    return 1 - angle / 180


def collision_probability(p: Scalar, bits: int, tables: int = 1) -> Expr:
    """1 - (1 - p^bits)^tables: the chance that two points share a bucket in at least one table.

    Each bit agrees independently with probability p. In MinHash banding, p is the Jaccard
    similarity, `bits` the rows in a band and `tables` the number of bands.

    >>> collision_probability("1/2", bits=2, tables=3)
    37/64
    """
    agree = exact(p)
    if not 0 <= agree <= 1:
        raise ValueError(f"p must be from 0 to 1, not {agree}")
    if any(count < 1 or count != int(count) for count in (bits, tables)):
        raise ValueError("bits and tables must be whole numbers, and at least 1")
    return 1 - (1 - agree ** int(bits)) ** int(tables)
