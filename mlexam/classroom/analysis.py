"""Item analysis: how hard each part was, how well it sorts students, and what went wrong."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlexam.records.marks import Marks
from mlexam.records.results import CommonSlip, PartStatistics, Statistics

Scores = NDArray[np.float64]

STEADY = 1e-9  # a standard deviation below this is rounding noise


def analyse(everyone: Sequence[Marks]) -> Statistics | None:
    """Dropped parts are left out. None if nobody was marked."""
    if not everyone:
        return None
    kept = [[part for part in marks.parts if part.max_score] for marks in everyone]
    scores = np.array([[float(part.score) for part in row] for row in kept])
    totals = np.array([float(marks.score) for marks in everyone])
    problems = np.array([part.problem for part in kept[0]])
    by_problem = np.array([scores[:, problems == n].sum(axis=1) for n in np.unique(problems)]).T
    parts = [
        PartStatistics(
            part.id,
            difficulty=float(column.mean() / float(part.max_score)),
            discrimination=correlation(column, scores.sum(axis=1) - column),
            blank=sum(row[index].verdict == "blank" for row in kept),
        )
        for index, (part, column) in enumerate(zip(kept[0], scores.T, strict=True))
    ]
    slipped = [part for row in kept for part in row if part.slip]
    advice = {(part.id, part.slip): part.message for part in slipped}
    counts = Counter((part.id, part.slip or "") for part in slipped)
    return Statistics(
        scores=sorted(totals.tolist()),
        mean=float(totals.mean()),
        median=float(np.median(totals)),
        sd=float(totals.std(ddof=1)) if len(totals) > 1 else None,
        alpha=cronbach_alpha(by_problem),
        alpha_by_part=cronbach_alpha(scores),
        parts=parts,
        slips=[CommonSlip(*slip, count, advice[slip]) for slip, count in counts.most_common()],
    )


def correlation(x: Scores, y: Scores) -> float | None:
    return float(np.corrcoef(x, y)[0, 1]) if min(x.std(), y.std()) > STEADY else None


def cronbach_alpha(scores: Scores) -> float | None:
    """For a row of item scores for each student."""
    items, totals = scores.shape[1], scores.sum(axis=1)
    if items < 2 or totals.std() <= STEADY:
        return None
    return float(items / (items - 1) * (1 - scores.var(axis=0).sum() / totals.var()))
