"""Classify a point by the vote of its nearest neighbours, for two values of k."""

from collections.abc import Collection
from typing import Annotated

import mlexam.authoring as ml
from mlexam.solvers import knn
from mlexam.solvers.exact import smallest

from ._neighbours import MEASURES, MetricName, ask_neighbours, check_ks, ranked

STORIES = (
    ("fruits by their sweetness and firmness", ("apple", "pear")),
    ("emails by their counts of links and of images", ("spam", "ham")),
    ("songs by their tempo and loudness scores", ("folk", "rock")),
    ("birds by their beak and wing scores", ("finch", "robin")),
)


class Given(ml.Givens, frozen=True):
    story: str
    classes: tuple[str, str]
    points: Annotated[ml.Points, ml.length(2, ml.FITS_A_PAGE)]
    y: Annotated[list[int], ml.length("points"), ml.among(0, 1), ml.varied]
    query: ml.Point
    ks: Annotated[tuple[int, int], ml.distinct]
    metric: MetricName

    def check(self) -> None:
        check_ks(self.ks, len(self.points))


def draw(rng: ml.Rng, metric: MetricName) -> Given:
    query = (rng.integer(3, 6), rng.integer(3, 6))
    points = [point for point in rng.points(8, 1, 8) if point != query][:7]
    y = rng.shuffled([0, 0, 0, 1, 1, 1, rng.integer(0, 1)])
    ks = rng.choice([(3, 1), (5, 1), (5, 3)])
    voters = ranked(points, query, metric, ks)[: ks[0]]
    ml.require(len({y[i] for i in voters}) == 2, "a vote that is not unanimous")
    return Given(*rng.choice(STORIES), points, y, query, ks, metric)


@ml.family("knn-vote", "A nearest-neighbour vote", draw, minutes=5, level=1, style="figure")
def pose(q: ml.Question, given: Given) -> None:
    points, query, (k, other) = given.points, given.query, given.ks
    measure, names = MEASURES[given.metric], ml.letters(points)
    y = [given.classes[c] for c in given.y]
    q.show(
        f"A data set describes {given.story}. Classify the query $Q = {ml.tex(query)}$ by "
        f"$k$-nearest neighbours, with {measure.name} distance and one vote per neighbour.",
        ml.point_table(points, {"Class": y}),
        picture(given),
    )

    distances, neighbours = ask_neighbours(q, points, query, given.metric, k)
    q.work(lambda: picture(given, ringed=neighbours))

    def ask_vote(name: str, voters: Collection[int]) -> None:
        prompt = f"Which class is predicted with $k = {len(voters)}$?"
        winner = knn.vote(y[i] for i in voters)
        q.ask(name, prompt, winner, kind=ml.label(given.classes), standalone=True)
        q.hint("Count the classes among that many nearest points.")
        advice = "That is the class of the $k$-th neighbour alone. All $k$ have a vote."
        q.slip("kth-only", y[max(voters, key=distances.__getitem__)], advice)
        q.work(counting({names[i]: y[i] for i in sorted(voters)}, winner))

    ask_vote("vote", neighbours)
    ask_vote("smaller-vote", smallest(distances, other))


def counting(votes: dict[str, str], winner: str) -> str:
    if len(votes) == 1:
        return f"The nearest point, {min(votes)}, decides alone, and its class is {winner}."
    won = list(votes.values()).count(winner)
    return (
        f"Each of the {len(votes)} nearest points votes for its own class: "
        f"{ml.listed([f'{name} for {vote}' for name, vote in votes.items()])}. "
        f"So {winner} wins by {won} votes to {len(votes) - won}."
    )


def picture(given: Given, ringed: Collection[int] = ()) -> ml.Figure:
    plot = ml.plots.plane(
        *ml.plots.lettered_by_class(given.points, given.y, given.classes),
        ml.plots.scatter([given.query], "cross", ["Q"], "query"),
        *ml.plots.rings(given.points, ringed, "neighbour"),
    )
    rings = ", with its neighbours ringed" if ringed else ""
    return ml.plots.figure(f"The points of the table and the query Q{rings}.", plot)
