"""Classify a point by the vote of its nearest neighbours, for two values of k."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from mlexam.problems.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    label,
    letters,
    listed,
    maybe,
    nonnegative,
    plots,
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
from mlexam.solvers.exact import Vec, smallest

OTHER_METRIC = Slip("other-metric", "That comes from another distance than the one asked for.")
NOT_SQUARED = Slip(
    "not-squared", "Those are Euclidean distances. This part asks for their squares."
)
KTH_ONLY = Slip("kth-only", "That is the class of the $k$-th neighbour alone. All $k$ have a vote.")


class Measure(NamedTuple):
    name: str
    asked: str
    term: str
    metric: Metric
    rival: Metric


MEASURES = {
    "euclidean": Measure(
        "Euclidean", "squared Euclidean distance", "({} - {})^2", squared_euclidean, manhattan
    ),
    "manhattan": Measure(
        "Manhattan ($L_1$)", "Manhattan distance", "abs({} - {})", manhattan, squared_euclidean
    ),
}
STORIES = (
    ("fruits by their sweetness and firmness", ("apple", "pear")),
    ("emails by their counts of links and of images", ("spam", "ham")),
    ("songs by their tempo and loudness", ("folk", "rock")),
    ("birds by their beak and wing scores", ("finch", "robin")),
)


class Given(Givens, frozen=True):
    story: str
    classes: tuple[str, str]
    points: list[tuple[int, int]]
    y: list[int]
    query: tuple[int, int]
    ks: tuple[int, int]
    metric: Literal["euclidean", "manhattan"]


def draw(rng: Rng, metric: Literal["euclidean", "manhattan"]) -> Given:
    query, points = (rng.integer(2, 5), rng.integer(2, 5)), rng.points(7, 0, 7)
    require(query not in points, "a query that is not a training point")
    y = rng.shuffled([0, 0, 0, 1, 1, 1, rng.integer(0, 1)])
    return Given(
        *rng.choice(STORIES), points, y, query, rng.choice([(3, 1), (5, 1), (5, 3)]), metric
    )


def pose(q: Question, given: Given) -> None:
    points, query, (k, fewer) = given.points, given.query, given.ks
    measure, names = MEASURES[given.metric], letters(points)
    y = [given.classes[c] for c in given.y]
    q.show(
        f"A data set describes {given.story}. Classify the query $Q = {tex(query)}$ by "
        f"$k$-nearest neighbours, with {measure.name} distance and one vote per neighbour.",
        table({"Point": names, "$(x_1, x_2)$": points, "Class": y}),
        picture(given),
    )

    rival = knn.distances(points, query, measure.rival)
    distances = q.ask(
        "distances",
        f"Find the {measure.asked} from $Q$ to each point.",
        knn.distances(points, query, measure.metric),
        kind=vector(names),
        points=2,
        hint="Find the gap in each coordinate first, then combine the two gaps.",
        slips={
            OTHER_METRIC: rival,
            NOT_SQUARED: knn.distances(points, query, euclidean)
            if measure.rival is manhattan
            else None,
        },
        possible=nonnegative,
        work=lambda key: measuring(given, key),
    )

    nearest = smallest(distances, k)
    q.require(len({y[i] for i in nearest}) == 2, "a vote that is not unanimous")
    neighbours = q.ask(
        "neighbours",
        f"Which points are the {k} nearest neighbours of $Q$?",
        set(nearest),
        kind=subset(names),
        hint="Sort the points by the distances that you found.",
        slips={OTHER_METRIC: maybe(lambda: set(smallest(rival, k)))},
        possible=lambda chosen: len(chosen) == k,
        work=lambda key: [
            f"The {k} smallest values are those of "
            f"{listed([f'{names[i]} (${tex(distances[i])}$)' for i in nearest])}.",
            picture(given, ringed=key),
        ],
    )

    def ask_vote(name: str, voters: Collection[int]) -> None:
        last = max(voters, key=distances.__getitem__)
        q.ask(
            name,
            f"Which class is predicted with $k = {len(voters)}$?",
            knn.vote(y[i] for i in voters),
            kind=label(given.classes),
            hint="Count the classes among that many nearest points.",
            slips={KTH_ONLY: y[last]},
            work=lambda key: [
                f"Each neighbour votes for its own class: "
                f"{listed([f'{names[i]} for {y[i]}' for i in sorted(voters)])}. So {key} wins."
            ],
            standalone=True,
        )

    ask_vote("vote", neighbours)
    ask_vote("smaller-vote", smallest(distances, fewer))


def measuring(given: Given, distances: Vec) -> Work:
    measure = MEASURES[given.metric]
    sums = [
        arithmetic(distance, "{}", sum_of(measure.term, point, given.query))
        for point, distance in zip(given.points, distances, strict=True)
    ]
    return [
        "Add the squared gaps. The square root would not change the order, so it is not needed."
        if given.metric == "euclidean"
        else "Add the sizes of the gaps, whatever their signs.",
        table({"Point": letters(sums), f"The {measure.asked} to $Q$": sums}),
    ]


def picture(given: Given, ringed: Collection[int] = ()) -> Figure:
    rings = [plots.scatter([given.points[i] for i in sorted(ringed)], "ring", legend="neighbour")]
    return plots.figure(
        "The points of the table and the query Q"
        + (", with its neighbours ringed." if ringed else "."),
        plots.plane(
            *plots.by_class(given.points, given.y, given.classes, letters(given.points)),
            plots.scatter([given.query], "cross", ["Q"], "query"),
            *(rings if ringed else []),
        ),
    )


FAMILY = Family(
    id="knn-vote",
    title="A nearest-neighbour vote",
    topic="knn",
    courses=("foundations", "applied"),
    minutes=5,
    level=1,
    calculator=False,
    style="figure",
    options={"metric": tuple(MEASURES)},
    given=Given,
    draw=draw,
    pose=pose,
)
