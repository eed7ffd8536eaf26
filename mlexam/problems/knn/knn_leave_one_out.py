"""The training error of nearest neighbours, against its leave-one-out error."""

from functools import lru_cache
from itertools import pairwise, product

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    labels,
    letters,
    listed,
    maybe,
    plots,
    require,
    subset,
    table,
    tex,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.patterns import lettered_by_class, point_table
from mlexam.solvers import knn, metrics
from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import divide

Points = tuple[Point, ...]

OWN_KEPT = Slip("own-neighbour-kept", "A point that is left out cannot be its own neighbour.")
OWN_DROPPED = Slip("own-neighbour-dropped", "For the training error, a point votes for itself too.")
ACCURACY = Slip("accuracy", "That is the fraction classified correctly. Subtract it from 1.")
RIGHT_ONES = Slip("correct-points", "Those are the points that are classified correctly.")

STORIES = (
    ("mushrooms by their cap and stem scores", ("edible", "toxic")),
    ("loans by their size and risk scores", ("repaid", "unpaid")),
    ("leaves by their length and width", ("elm", "oak")),
    ("machine parts by their wear and vibration scores", ("faulty", "sound")),
)
N = 7


class Given(Givens, frozen=True):
    story: str
    classes: tuple[str, str]
    points: Points
    y: list[int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y", 4, needs.FITS_A_PAGE)
        need.distinct("points")
        need.classes("y")
        nearest = maybe(lambda: knn.nearest_others(self.points, 1, squared_euclidean))
        need(nearest, "points have no tie for a nearest neighbour")


def draw(rng: Rng) -> Given:
    points: list[tuple[int, int]] = []
    for point in rng.sample(product(range(1, 10), range(1, 8)), 45):
        if len(points) < N and clear([*points, point]):
            points.append(point)
    require(len(points) == N, "room for every point")
    # The classes lie on two sides of a line, apart from one stray point.
    a, b = rng.nonzero(-2, 2), rng.integer(-1, 1)
    ranked, first = sorted(points, key=lambda p: a * p[0] + b * p[1]), rng.integer(0, 1)
    group = [*ranked[:3], rng.choice(ranked[3:])]
    points.sort()
    y = [first ^ (point in group) for point in points]
    return Given(*rng.choice(STORIES), tuple(points), y)


def clear(points: list[tuple[int, int]]) -> bool:
    """Whether each point's two nearest others can be told by eye, with little arithmetic."""
    for x, y in points:
        gaps = sorted((x - u) ** 2 + (y - v) ** 2 for u, v in points)[:4]
        if any(b - a < 2 for a, b in pairwise(gaps)):
            return False
    return True


@lru_cache(maxsize=16)  # every replay needs the same 42 distances
def two_nearest(points: Points) -> list[list[int]]:
    return knn.nearest_others(points, 2, squared_euclidean)


@lru_cache(maxsize=16)
def without_own_votes(points: Points, y: tuple[str, ...]) -> Expr | None:
    return maybe(lambda: metrics.error_rate(y, knn.leave_one_out(points, y, 3, squared_euclidean)))


def pose(q: Question, given: Given) -> None:
    points, names, n = given.points, letters(given.points), len(given.points)
    y, near = [given.classes[c] for c in given.y], two_nearest(points)
    q.show(
        f"A training set describes {given.story}. A $k$-nearest-neighbour classifier uses "
        "Euclidean distance and one vote per neighbour. Its error is the fraction of the points "
        "that it misclassifies.",
        point_table(points, {"Class": y}),
        plots.figure(
            "The points of the table.",
            plots.plane(*lettered_by_class(points, given.y, given.classes)),
        ),
        "For the **leave-one-out error**, each point is classified using only the other points.",
    )

    nearest = q.ask(
        "nearest",
        "Which other point is nearest to each point?",
        [first for first, _ in near],
        kind=labels(names, range(n), names),
        points=2,
        hint="Read them from the figure, and compare squared distances where it is close.",
        slips={OWN_KEPT: list(range(n))},
        possible=lambda chosen: all(i != j for i, j in enumerate(chosen)),
        work=lambda key: ranking(points),
    )
    missed = q.ask(
        "misclassified",
        "Which points does leave-one-out misclassify with $k = 1$?",
        {i for i, j in enumerate(nearest) if y[i] != y[j]},
        kind=subset(names),
        hint="Each point is given the class of the neighbour that you found for it.",
        slips={RIGHT_ONES: {i for i, j in enumerate(nearest) if y[i] == y[j]}},
        work=lambda key: [
            "A point is misclassified when its nearest other point is of the other class: "
            f"{listed([f'{names[i]} (by {names[nearest[i]]})' for i in sorted(key)])}."
        ],
    )
    q.require(0 < len(missed) < 5, "some mistakes, but not too many")
    q.require(missed, "y has a point that leave-one-out misclassifies", pinned=True)
    left_out = divide(len(missed), n)
    q.ask(
        "leave-one-out",
        "Find the leave-one-out error with $k = 1$.",
        left_out,
        hint="Every point is tested once.",
        slips={OWN_KEPT: divide(0, n), ACCURACY: 1 - left_out},
        work=lambda key: [
            f"That is {len(missed)} of the {n} points.",
            calc(r"\text{error}", key, "{} / {}", len(missed), n),
        ],
        standalone=True,
    )

    q.show("For the **training error**, each point is classified using the whole training set.")
    q.ask(
        "training",
        "Find the training error with $k = 1$.",
        metrics.error_rate(y, y),
        hint="Which point of the training set is nearest to a training point?",
        slips={OWN_DROPPED: left_out or None, ACCURACY: divide(n, n)},
        work=lambda key: [
            "Each point is its own nearest neighbour, at distance 0, so none is misclassified. "
            "This says nothing about new data, which is why the leave-one-out error is used."
        ],
        standalone=True,
    )

    # The student's own nearest point keeps its vote.
    near = [[j, a if a != j else b] for j, (a, b) in zip(nearest, near, strict=True)]
    votes = [knn.vote(y[j] for j in (i, *others)) for i, others in enumerate(near)]
    error = metrics.error_rate(y, votes)
    q.require(error, "y has a point that its two nearest others outvote", pinned=True)
    q.ask(
        "training-three",
        "Find the training error with $k = 3$.",
        error,
        points=2,
        hint="List each point's three voters in the whole training set, and count their classes.",
        slips={OWN_DROPPED: without_own_votes(points, tuple(y)), ACCURACY: 1 - error},
        work=lambda key: voting(y, near, votes, key),
    )


def ranking(points: Points) -> Work:
    names = letters(points)
    first, second = (
        [
            f"{names[j]} (${tex(squared_euclidean(p, points[j]))}$)"
            for p, j in zip(points, rank, strict=True)
        ]
        for rank in zip(*two_nearest(points), strict=True)
    )
    return [
        "The figure suggests the neighbours, and the squared distances in brackets confirm them.",
        wide_table({"Point": names, "Nearest": first, "Next": second}),
    ]


def voting(y: list[str], near: list[list[int]], votes: list[str], error: Expr) -> Work:
    names = letters(y)
    wrong = [name for name, true, vote in zip(names, y, votes, strict=True) if true != vote]
    voters = [", ".join(names[j] for j in (i, *others)) for i, others in enumerate(near)]
    return [
        "The voters are the point itself and its two nearest others. So a point is misclassified "
        f"only if both of those outvote it, which happens to {listed(wrong)}.",
        table({"Point": names, "Voters": voters, "Predicted": votes, "True": y}),
        calc(r"\text{error}", error, "{} / {}", len(wrong), len(y)),
    ]


FAMILY = Family(
    id="knn-leave-one-out",
    title="Training error and leave-one-out error",
    topic="knn",
    courses=("foundations", "applied"),
    minutes=7,
    level=2,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
