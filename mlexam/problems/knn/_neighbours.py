"""The steps that nearest-neighbour problems start with: measure, then pick the nearest."""

from collections.abc import Callable, Sequence
from itertools import product
from math import isqrt
from typing import Literal, NamedTuple

from mlexam.authoring import (
    Question,
    Slip,
    Work,
    arithmetic,
    letters,
    listed,
    maybe,
    nonnegative,
    require,
    subset,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.records.figures import Figure
from mlexam.solvers import knn
from mlexam.solvers.distances import Metric, euclidean, manhattan, squared_euclidean
from mlexam.solvers.exact import Vec, Vector, smallest

MetricName = Literal["euclidean", "manhattan"]

NOT_SQUARED = Slip(
    "not-squared", "Those are Euclidean distances. This part asks for their squares."
)


class Measure(NamedTuple):
    name: str
    asked: str
    idea: str
    term: str
    metric: Metric
    rival: Metric
    mixed_up: Slip


MEASURES = {
    "euclidean": Measure(
        "Euclidean",
        "squared Euclidean distance",
        "Add the squared gaps. The square root would not change the order, so it is not needed.",
        "({} - {})^2",
        squared_euclidean,
        manhattan,
        Slip("other-metric", "That uses Manhattan distance. Square the gaps before you add them."),
    ),
    "manhattan": Measure(
        "Manhattan ($L_1$)",
        "Manhattan distance",
        "Add the sizes of the gaps, whatever their signs.",
        "abs({} - {})",
        manhattan,
        squared_euclidean,
        Slip("other-metric", "That uses squared gaps. Manhattan distance adds their sizes."),
    ),
}


def ranked(
    points: Sequence[Sequence[int]], query: Sequence[int], metric: MetricName, ks: Sequence[int]
) -> list[int]:
    """In `draw`: the indices from nearest to farthest. Draws again if a tie decides any k."""
    power = 2 if metric == "euclidean" else 1
    gaps = [sum(abs(a - b) ** power for a, b in zip(x, query, strict=True)) for x in points]
    ordered = sorted(gaps)
    require(all(k == len(gaps) or ordered[k - 1] < ordered[k] for k in ks), "no tie in distance")
    return sorted(range(len(gaps)), key=gaps.__getitem__)


def of_whole_length(size: int, entries: range) -> list[list[int]]:
    """The vectors off the axes whose length is whole, so that their cosines are fractions."""
    squares = ((v, sum(x * x for x in v)) for v in product(entries, repeat=size))
    return [list(v) for v, square in squares if v.count(0) < 2 and isqrt(square) ** 2 == square]


def ask_distances(
    q: Question,
    points: Sequence[Vector],
    query: Vector,
    metric: MetricName,
    name: str = "distances",
    prompt: str = "",
    also: Sequence[Vec] = (),
) -> Vec:
    """Ask how far the query Q is from each point."""
    measure = MEASURES[metric]
    slips = {measure.mixed_up: knn.distances(points, query, measure.rival)}
    if metric == "euclidean":
        slips[NOT_SQUARED] = knn.distances(points, query, euclidean)
    return q.ask(
        name,
        prompt or f"Find the {measure.asked} from $Q$ to each point.",
        knn.distances(points, query, measure.metric),
        kind=vector(letters(points)),
        points=2,
        hint="Find the gap in each coordinate first, then combine the gaps.",
        slips=slips,
        also=also,
        possible=nonnegative,
        work=lambda key: _measuring(points, query, measure, key),
    )


def ask_neighbours(
    q: Question,
    points: Sequence[Vector],
    query: Vector,
    metric: MetricName,
    k: int,
    ringed: Callable[[set[int]], Figure] | None = None,
) -> tuple[Vec, set[int]]:
    """Ask for the distances from the query Q, and then which k points are nearest."""
    measure, distances = MEASURES[metric], ask_distances(q, points, query, metric)
    names, nearest = letters(distances), smallest(distances, k)
    return distances, q.ask(
        "neighbours",
        f"Which points are the {k} nearest neighbours of $Q$?"
        if k > 1
        else "Which point is the nearest neighbour of $Q$?",
        set(nearest),
        kind=subset(names),
        hint="Sort the points by the distances that you found.",
        slips={
            measure.mixed_up: maybe(lambda: set(knn.neighbours(points, query, k, measure.rival)))
        },
        possible=lambda chosen: len(chosen) == k,
        work=lambda key: [
            (f"The {k} smallest values are those of " if k > 1 else "The smallest is that of ")
            + f"{listed([f'{names[i]} (${tex(distances[i])}$)' for i in nearest])}.",
            *([ringed(key)] if ringed else []),
        ],
    )


def _measuring(points: Sequence[Vector], query: Vector, measure: Measure, distances: Vec) -> Work:
    sums = [
        arithmetic(d, "{}", sum_of(measure.term, point, query), decimals=True)
        for point, d in zip(points, distances, strict=True)
    ]
    return [measure.idea, table({"Point": letters(sums), f"The {measure.asked} to $Q$": sums})]
