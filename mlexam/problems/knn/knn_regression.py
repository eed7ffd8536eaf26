"""Predict a number from the targets of the nearest neighbours, for two values of k."""

from collections.abc import Collection, Sequence

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    letters,
    listed,
    require,
    tex,
)
from mlexam.problems import needs
from mlexam.problems.knn._neighbours import MEASURES, MetricName, ask_neighbours, ranked
from mlexam.problems.patterns import mean_of, point_table
from mlexam.solvers.exact import smallest, total
from mlexam.solvers.statistics import mean, median

SUM = Slip("sum", "That is the sum of the targets. Divide it by $k$.")
MEDIAN = Slip("median", "That is the median of the targets. The usual prediction is their mean.")
DIVIDED_BY_N = Slip("divided-by-n", "Divide by the number of neighbours, not of training points.")

STORIES = (
    "flats by their rooms, $x_1$, and floor, $x_2$. The target $y$ is the rent, in hundreds",
    "plants by their hours of light, $x_1$, and doses of feed, $x_2$. The target $y$ is the height",
    "deliveries by their stops, $x_1$, and parcels, $x_2$. The target $y$ is the time, in minutes",
    "students by their hours of reading, $x_1$, and of practice, $x_2$. The target $y$ is the mark",
)


class Given(Givens, frozen=True):
    story: str
    points: Sequence[Point]
    y: Numbers
    query: Point
    ks: tuple[int, int]
    metric: MetricName

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y", 2, needs.FITS_A_PAGE)
        need.within("ks", 1, len(self.points))
        need.distinct("ks")


def draw(rng: Rng, course: str) -> Given:
    query = (rng.integer(2, 6), rng.integer(2, 6))
    points = [point for point in rng.points(7, 1, 7) if point != query][:6]
    a, b = rng.integers(2, 1, 3)
    y = [a * x1 + b * x2 + rng.integer(2, 9) for x1, x2 in points]
    ks = rng.choice([(3, 1), (3, 2), (3, 6), (4, 1), (4, 2), (4, 6)])
    metric: MetricName = "manhattan" if course == "applied" and rng.chance(55) else "euclidean"
    targets = sorted(y[i] for i in ranked(points, query, metric, ks)[: ks[0]])
    middle = targets[1] + targets[-2]
    require(abs(2 * sum(targets) - ks[0] * middle) > ks[0], "a mean well apart from the median")
    return Given(rng.choice(STORIES), points, y, query, ks, metric)


def pose(q: Question, given: Given) -> None:
    points, y, query, (k, other) = given.points, given.y, given.query, given.ks
    measure = MEASURES[given.metric]
    q.show(
        f"A data set describes {given.story}. Predict $y$ for the query $Q = {tex(query)}$ by "
        f"$k$-nearest-neighbour regression, with {measure.name} distance and equal weights.",
        point_table(points, {"$y$": y}),
    )

    distances, neighbours = ask_neighbours(q, points, query, given.metric, k)

    targets = sorted(y[i] for i in neighbours)
    q.ask(
        "prediction",
        f"What is predicted with $k = {k}$?",
        mean(targets),
        hint="The distances choose the neighbours, and only their targets enter the prediction.",
        slips={
            SUM: total(targets),
            MEDIAN: median(targets),
            DIVIDED_BY_N: total(targets) / len(y),
        },
        work=lambda key: averaging(y, neighbours, key),
        standalone=True,
    )

    nearest = smallest(distances, other)
    q.ask(
        "other-prediction",
        f"What is predicted with $k = {other}$?",
        mean(y[i] for i in nearest),
        hint="Go back to the distances, and take that many of the nearest points.",
        slips={SUM: total(y[i] for i in nearest) if other > 1 else None},
        work=lambda key: averaging(y, nearest, key),
    )


def averaging(y: Numbers, neighbours: Collection[int], prediction: Expr) -> Work:
    chosen = sorted(neighbours)
    names = listed([letters(y)[i] for i in chosen])
    if len(chosen) == 1:
        return [f"The nearest point is {names}, so its target, ${tex(prediction)}$, is copied."]
    return [
        "Every point is a neighbour, so any query gets the mean of all the targets."
        if len(chosen) == len(y)
        else f"The prediction is the mean target of the {len(chosen)} nearest points, {names}.",
        calc(r"\hat y", prediction, "{}", mean_of([y[i] for i in chosen])),
    ]


FAMILY = Family(
    id="knn-regression",
    title="Nearest-neighbour regression",
    topic="knn",
    courses=("foundations", "applied"),
    minutes=5,
    level=1,
    calculator=False,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
