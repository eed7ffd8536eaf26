"""The rules of linkage, a random table of distances, and the shape of a dendrogram."""

from itertools import combinations
from typing import Literal

from sympy import Expr

import mlexam.authoring as ml
from mlexam.solvers.exact import exact
from mlexam.solvers.linkage import Cluster, Merge

Rule = Literal["single", "complete", "average"]
RULES: dict[Rule, str] = {"single": "smallest", "complete": "largest", "average": "mean"}


def draw_distances(rng: ml.Rng, values: range) -> list[list[int]]:
    """Between five items, with no two alike."""
    D = [[0] * 5 for _ in range(5)]
    for (i, j), d in zip(combinations(range(5), 2), rng.sample(values, 10), strict=True):
        D[i][j] = D[j][i] = d
    return D


def leaf_order(merges: list[Merge]) -> list[int]:
    """The items from left to right, so that no brackets cross."""
    leaves: dict[Cluster, list[int]] = {(i,): [i] for i in merges[-1].members}
    for merge in merges:
        leaves[merge.members] = leaves[merge.left] + leaves[merge.right]
    return leaves[merges[-1].members]


def brackets(merges: list[Merge], first: int) -> list[ml.Layer]:
    """One for each merge, over leaves that stand one apart from x = `first`."""
    tops: dict[Cluster, tuple[Expr, Expr]] = {
        (i,): (exact(x), exact(0)) for x, i in enumerate(leaf_order(merges), first)
    }
    drawn: list[ml.Layer] = []
    for merge in merges:
        left, right, height = tops[merge.left], tops[merge.right], merge.height
        drawn.append(ml.plots.path([left, (left[0], height), (right[0], height), right]))
        tops[merge.members] = (left[0] + right[0]) / 2, height
    return drawn
