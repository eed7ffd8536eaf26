"""The stories, tables and markers that the SVM families share."""

from collections.abc import Sequence

import mlexam.authoring as ml
from mlexam.solvers.exact import Scalar

STORIES = (
    "A quarry sorts rocks into ore ($y = +1$) and waste ($y = -1$) by two sensor readings.",
    "A lab sorts cells into healthy ($y = +1$) and damaged ($y = -1$) by two measures of shape.",
    "A bank sorts payments into genuine ($y = +1$) and fraud ($y = -1$) by two measures of risk.",
    "A packer sorts melons into ripe ($y = +1$) and unripe ($y = -1$) by their sound and colour.",
)


def listing(points: ml.Points, y: Sequence[int], alpha: Sequence[Scalar] = ()) -> ml.Table:
    signs, multipliers = [f"${sign:+}$" for sign in y], [f"${ml.exactly(a)}$" for a in alpha]
    extra = {r"$\alpha$": multipliers} if alpha else {}
    return ml.point_table(points, {"$y$": signs, **extra}, wide=True)
