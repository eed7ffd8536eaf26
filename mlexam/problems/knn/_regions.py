"""Pictures of the decision regions of nearest neighbours, as square pixels."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

import mlexam.authoring as ml

Sample = tuple[tuple[ml.ReadOff, ml.ReadOff, int], ...]  # each point's coordinates and class
Map = NDArray[np.bool_]

SIDE, CELL = 60, 10
KS = (1, 3, 15, 35)


def draw_sample(rng: ml.Rng) -> Sample:
    """Two classes either side of a slanted line, with strays that tell the values in KS apart.

    Two lone points hold their ground only at k = 1, and a clump of three up to k = 3.
    """
    edge, inward = rng.choice([(0, 1), (5, 4)])
    clump = [(0, edge), (0, inward), (1, edge)]
    lone = [(rng.integer(4, 5), rng.integer(0, 1)), (rng.integer(4, 5), rng.integer(4, 5))]
    slant, mirror, turn, swap = rng.integer(-1, 1), rng.chance(50), rng.chance(50), rng.chance(50)
    cells = [(i, j) for i in range(6) for j in range(6)]
    cells.remove((rng.integer(2, 3), rng.integer(0, 5)))  # an odd count, so that no vote ties
    points = {}
    for i, j in cells:
        x, y = (CELL * index + rng.integer(3, 7) for index in (i, j))
        if (i, j) in clump:  # drawn tight, so that its points vote for each other
            x, y = 4 + 8 * i, {0: 4, 1: 12, 4: 47, 5: 55}[j]
        right = 5 * (x - 32) > slant * (y - 30)
        x = SIDE - 1 - x if mirror else x
        label = int(right ^ ((i, j) in clump + lone) ^ swap)
        points[i, j] = (y, x, label) if turn else (x, y, label)
    sample = tuple(sorted(points.values()))
    _, three, fifteen, _ = (set(strays(sample, k)) for k in KS)
    alone, together = ({points[cell] for cell in group} for group in (lone, clump))
    ml.require(alone <= three and not together & three, "a clump that survives at k = 3")
    ml.require(alone | together <= fifteen and len(three) < len(fifteen) < 9, "no island at k = 15")
    return sample


@lru_cache(maxsize=8)
def maps(sample: Sample) -> dict[int, Map]:
    """For each k, whether class 1 wins at each pixel [x, y]. A tied pixel may go either way."""
    x, y, label = np.array(sample, dtype=np.int32).T
    pixels = np.arange(SIDE, dtype=np.int32)[:, None]
    squares = ((pixels - x) ** 2)[:, None, :] + ((pixels - y) ** 2)[None, :, :]
    ranked = np.sort(2 * squares + label) & 1  # the class rides along in the last bit
    return {k: 2 * ranked[:, :, :k].sum(axis=2) > k for k in KS}


def strays(sample: Sample, k: int) -> list[tuple[int, int, int]]:
    """The points that lie in the other class's region."""
    return [(x, y, label) for x, y, label in sample if maps(sample)[k][x, y] != label]


@lru_cache(maxsize=8)
def panels(sample: Sample, ks: tuple[int, ...], classes: tuple[str, str]) -> ml.Figure:
    points = ml.plots.by_class([p[:2] for p in sample], [p[2] for p in sample], classes)
    axis = ml.plots.axis(-0.5, SIDE - 0.5, step=0)
    drawn, described = [], []
    for name, k in zip(ml.letters(ks), ks, strict=True):
        wins = maps(sample)[k]
        shaded = ml.plots.region(_rectangles(wins), "medium", f"predicted {classes[1]}")
        drawn.append(ml.plots.axes(axis, axis, shaded, *points, equal=True, title=f"Panel {name}"))
        described.append(
            f"In panel {name}, {len(strays(sample, k))} points lie in the other class's region"
            + ("." if wins.any() and not wins.all() else ", and one region fills the panel.")
        )
    alt = f"The same {len(sample)} points in each panel. {' '.join(described)}"
    return ml.plots.figure(alt, *drawn)


def _rectangles(wins: Map) -> Iterator[list[tuple[float, float]]]:
    left = -0.5
    for column, repeats in groupby(wins.tolist()):
        right, low = left + len(list(repeats)), -0.5
        for filled, run in groupby(column):
            high = low + len(list(run))
            if filled:
                yield [(left, low), (right, low), (right, high), (left, high)]
            low = high
        left = right
