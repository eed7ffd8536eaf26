"""One round of k-means: assign, update, and measure the cost."""

from sympy import Expr, Matrix, sqrt

from mlexam.problems.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    arithmetic,
    calc,
    calc_array,
    labels,
    letters,
    listed,
    nonnegative,
    plots,
    require,
    sum_of,
    table,
    tex,
    tidy,
    wide_table,
)
from mlexam.records.figures import Figure, Points
from mlexam.solvers import kmeans, knn
from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import Rows, rows, total
from mlexam.solvers.statistics import centroid

SUMMED = Slip("not-averaged", "Those are the sums. Divide each by the size of its cluster.")
OLD_INCLUDED = Slip("old-centre-averaged", "Average the points alone. The old centre is not data.")
OLD_CENTRES = Slip("old-centres", "That is the cost before the update. Measure to the new centres.")
UNSQUARED = Slip("unsquared", "You added distances. The cost adds their squares.")

STORIES = (
    "A shop groups its customers by their visits and purchases in a month.",
    "A courier groups delivery addresses on a street grid, to site two depots.",
    "A botanist groups leaves by their length and width.",
    "A streaming service groups users by their hours of films and of series.",
)


class Given(Givens, frozen=True):
    story: str
    points: list[tuple[int, int]]
    centres: list[tuple[int, int]]


def draw(rng: Rng) -> Given:
    size = rng.integer(2, 4)
    anchors = rng.shuffled([(2, rng.integer(2, 7)), (7, rng.integer(2, 7))])
    if rng.chance(50):
        anchors = [(y, x) for x, y in anchors]
    points = [*blob(rng, anchors[0], size), *blob(rng, anchors[1], 6 - size)]
    centres = [(x + rng.integer(-2, 2), y + rng.integer(-2, 2)) for x, y in anchors]
    require(len({*points, *centres}) == 8, "points and centres that do not overlap")
    return Given(rng.choice(STORIES), rng.shuffled(points), centres)


def blob(rng: Rng, anchor: tuple[int, int], size: int) -> list[tuple[int, int]]:
    """Points whose mean is the anchor, so that the update comes out whole."""
    x, y = (rng.summing_to_zero(size, 2) for _ in anchor)
    return [(anchor[0] + dx, anchor[1] + dy) for dx, dy in zip(x, y, strict=True)]


def pose(q: Question, given: Given) -> None:
    points, old, names = given.points, given.centres, letters(given.points)
    k = len(old)
    starts = listed([f"$c_{j} = {tex(centre)}$" for j, centre in enumerate(old, 1)])
    q.show(
        f"{given.story} Do one round of $k$-means with Euclidean distance, "
        f"from the centres {starts}.",
        table({"Point": names, "$(x_1, x_2)$": points}),
        plots.figure(
            "The points of the table and the starting centres.",
            plots.plane(plots.scatter(points, names=names), crosses(old, "starting centre")),
        ),
    )

    clusters = q.ask(
        "assignments",
        "Assign each point to a cluster.",
        kmeans.assign(points, old),
        kind=labels(names, range(k), [str(j + 1) for j in range(k)]),
        points=2,
        hint="Compare each point's distances to the centres. Squared distances will do.",
        work=lambda key: assigning(given, key),
    )

    groups = [kmeans.members(points, clusters, j) for j in range(k)]
    means = kmeans.update(points, clusters, k)
    q.require(tidy(Matrix(means), 2) and min(map(len, groups)) > 1, "tidy means of several points")
    centres = q.ask(
        "centres",
        "Find the new centres. Give $c_1$ as the first row and $c_2$ as the second.",
        Matrix(means),
        points=2,
        hint="A centre moves to the middle of the points that were assigned to it.",
        slips={
            SUMMED: Matrix([[len(g) * x for x in m] for g, m in zip(groups, means, strict=True)]),
            OLD_INCLUDED: Matrix([centroid([*g, c]) for g, c in zip(groups, old, strict=True)]),
        },
        work=lambda key: [
            "Each centre moves to the mean of its points, one coordinate at a time.",
            calc_array(
                r"\begin{bmatrix} c_1 \\ c_2 \end{bmatrix}",
                key,
                [
                    Terms("{} / {}", sum_of("{}", xs), len(g))
                    for g in groups
                    for xs in zip(*g, strict=True)
                ],
            ),
            clustered(given, clusters, key),
        ],
    )

    errors = kmeans.errors(points, clusters, centres)
    q.ask(
        "cost",
        "The cost is the sum of the squared distances from each point to the centre of its "
        "cluster. Find it for the new centres, keeping the assignments from (a).",
        total(errors),
        points=2,
        hint="Work out one squared distance per point, then add them.",
        slips={
            OLD_CENTRES: kmeans.cost(points, clusters, old),
            UNSQUARED: total(map(sqrt, errors)),
        },
        possible=nonnegative,
        work=lambda key: costing(given, clusters, centres, key),
    )


def assigning(given: Given, clusters: list[int]) -> Work:
    distances = {
        rf"$\lVert x - c_{j} \rVert^2$": knn.distances(given.points, centre, squared_euclidean)
        for j, centre in enumerate(given.centres, 1)
    }
    return [
        "Each point joins its nearest centre. Squared distances rank the centres just as well.",
        wide_table({"Point": letters(clusters), **distances, "Cluster": [j + 1 for j in clusters]}),
    ]


def costing(given: Given, clusters: list[int], centres: Matrix, cost: Expr) -> Work:
    errors = kmeans.errors(given.points, clusters, centres)
    sums = [
        arithmetic(error, "{}", sum_of("({} - {})^2", point, rows(centres)[j]), decimals=True)
        for error, point, j in zip(errors, given.points, clusters, strict=True)
    ]
    before = kmeans.cost(given.points, clusters, given.centres)
    return [
        table({"Point": letters(sums), "Squared distance to its new centre": sums}),
        calc(r"\text{cost}", cost, "{}", sum_of("{}", errors), decimals=True),
        f"With the old centres the cost was ${tex(before)}$. An update never raises it.",
    ]


def crosses(centres: Rows, legend: str) -> Points:
    return plots.scatter(rows(centres), "cross", ["c₁", "c₂"], legend)


def clustered(given: Given, clusters: list[int], centres: Matrix) -> Figure:
    points = plots.by_class(given.points, clusters, ["cluster 1", "cluster 2"], letters(clusters))
    moves = [plots.arrow(a, b, "thin") for a, b in zip(given.centres, rows(centres), strict=True)]
    return plots.figure(
        "The two clusters, with an arrow from each old centre to its new one.",
        plots.plane(*moves, *points, crosses(centres, "new centre")),
    )


FAMILY = Family(
    id="kmeans-step",
    title="A round of k-means",
    topic="clustering",
    courses=("applied",),
    minutes=6,
    level=1,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
