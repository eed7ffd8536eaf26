"""Classify a point by the vote of its nearest neighbours, for two values of k."""

from collections.abc import Collection, Sequence

from mlexam.authoring import (
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    label,
    letters,
    listed,
    plots,
    require,
    tex,
)
from mlexam.problems import needs
from mlexam.problems.knn._neighbours import MEASURES, MetricName, ask_neighbours, ranked
from mlexam.problems.patterns import lettered_by_class, point_table, rings
from mlexam.records.figures import Figure
from mlexam.solvers import knn
from mlexam.solvers.exact import smallest

KTH_ONLY = Slip("kth-only", "That is the class of the $k$-th neighbour alone. All $k$ have a vote.")

STORIES = (
    ("fruits by their sweetness and firmness", ("apple", "pear")),
    ("emails by their counts of links and of images", ("spam", "ham")),
    ("songs by their tempo and loudness scores", ("folk", "rock")),
    ("birds by their beak and wing scores", ("finch", "robin")),
)


class Given(Givens, frozen=True):
    story: str
    classes: tuple[str, str]
    points: Sequence[Point]
    y: list[int]
    query: Point
    ks: tuple[int, int]
    metric: MetricName

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y", 2, needs.FITS_A_PAGE)
        need.classes("y")
        need.within("ks", 1, len(self.points))
        need.distinct("ks")


def draw(rng: Rng, metric: MetricName) -> Given:
    query = (rng.integer(3, 6), rng.integer(3, 6))
    points = [point for point in rng.points(8, 1, 8) if point != query][:7]
    y = rng.shuffled([0, 0, 0, 1, 1, 1, rng.integer(0, 1)])
    ks = rng.choice([(3, 1), (5, 1), (5, 3)])
    voters = ranked(points, query, metric, ks)[: ks[0]]
    require(len({y[i] for i in voters}) == 2, "a vote that is not unanimous")
    return Given(*rng.choice(STORIES), points, y, query, ks, metric)


def pose(q: Question, given: Given) -> None:
    points, query, (k, other) = given.points, given.query, given.ks
    measure, names = MEASURES[given.metric], letters(points)
    y = [given.classes[c] for c in given.y]
    q.show(
        f"A data set describes {given.story}. Classify the query $Q = {tex(query)}$ by "
        f"$k$-nearest neighbours, with {measure.name} distance and one vote per neighbour.",
        point_table(points, {"Class": y}),
        picture(given),
    )

    distances, neighbours = ask_neighbours(
        q, points, query, given.metric, k, lambda key: picture(given, ringed=key)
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
            work=lambda key: counting({names[i]: y[i] for i in sorted(voters)}, key),
            standalone=True,
        )

    ask_vote("vote", neighbours)
    ask_vote("smaller-vote", smallest(distances, other))


def counting(votes: dict[str, str], winner: str) -> Work:
    if len(votes) == 1:
        return [f"The nearest point, {min(votes)}, decides alone, and its class is {winner}."]
    won = list(votes.values()).count(winner)
    return [
        f"Each of the {len(votes)} nearest points votes for its own class: "
        f"{listed([f'{name} for {vote}' for name, vote in votes.items()])}. "
        f"So {winner} wins by {won} votes to {len(votes) - won}."
    ]


def picture(given: Given, ringed: Collection[int] = ()) -> Figure:
    return plots.figure(
        "The points of the table and the query Q"
        + (", with its neighbours ringed." if ringed else "."),
        plots.plane(
            *lettered_by_class(given.points, given.y, given.classes),
            plots.scatter([given.query], "cross", ["Q"], "query"),
            *rings(given.points, ringed, "neighbour"),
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
