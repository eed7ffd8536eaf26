"""The figure of one sample's kernel estimates at a narrow, a middling and a wide bandwidth."""

from functools import lru_cache
from itertools import pairwise
from statistics import NormalDist, fmean

import mlexam.authoring as ml

Floats = tuple[float, ...]
PANELS = "ABC"
SHAPES = ("a narrow spike at each value", "two humps", "one wide hump")


def check_shapes(sample: Floats, bandwidths: Floats) -> None:
    """The curves must have the shapes that the solution describes."""
    gaps, (narrow, middle, wide) = [b - a for a, b in pairwise(sample)], bandwidths
    apart = 4 <= gaps.pop(2) <= 5 and all(1 <= gap <= 1.5 for gap in gaps)
    ml.require(apart, "sample rises by 1 to 1.5 at each step, but by 4 to 5 at the third")
    suits = 0.2 <= narrow <= 0.3 and 1 <= middle <= 1.2 and 4 <= wide <= 5
    ml.require(suits, "bandwidths are 0.2 to 0.3, 1 to 1.2, and 4 to 5")


@lru_cache(maxsize=16)  # marking poses the same problem many times
def curves(sample: Floats, bandwidths: Floats, panels: tuple[int, ...]) -> ml.Figure:
    drawn, shapes, end = [], [], round(sample[-1]) + 3
    across, dots = ml.plots.axis(0, end, "x", 5), ml.plots.scatter((value, 0) for value in sample)
    for name, i in zip(PANELS, panels, strict=True):
        bumps = [NormalDist(value, bandwidths[i]) for value in sample]
        grid = [k / 10 for k in range(0, 10 * end + 1, (1, 3, 5)[i])]
        heights = [fmean([bump.pdf(t) for bump in bumps]) for t in grid]
        up = ml.plots.axis(-0.1 * max(heights), 1.1 * max(heights), step=0)
        curve = ml.plots.path(zip(grid, heights, strict=True))
        drawn.append(ml.plots.axes(across, up, curve, dots, title=name))
        shapes.append(f"Curve {name} has {SHAPES[i]}.")
    return ml.plots.figure(" ".join(shapes), *drawn)
