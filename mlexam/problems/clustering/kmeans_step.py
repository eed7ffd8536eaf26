"""A round of k-means in detail, and then the rest of the run to convergence."""

from collections.abc import Sequence
from itertools import pairwise, product

from sympy import Expr, Matrix, sqrt

from mlexam.authoring import (
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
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
from mlexam.authoring.notation import bmatrix
from mlexam.problems import needs
from mlexam.problems.patterns import lettered, lettered_by_class, mean_of, point_table
from mlexam.records.blocks import Table
from mlexam.records.figures import Figure, Points
from mlexam.solvers import kmeans, knn
from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import Rows, rows, total
from mlexam.solvers.kmeans import Clustering
from mlexam.solvers.statistics import centroid

SUMMED = Slip("not-averaged", "Those are the sums. Divide each by the size of its cluster.")
OLD_INCLUDED = Slip("old-centre-averaged", "Average the points alone. The old centre is not data.")
OLD_CENTRES = Slip("old-centres", "That is the cost before the update. Measure to the new centres.")
UNSQUARED = Slip("unsquared", "You added distances. The cost adds their squares.")
STOPPED = Slip("stopped-early", "Those are the centres after one round. Assign the points again.")

Cell = tuple[int, int]

STORIES = (
    "A shop groups its customers by their visits and purchases in a month.",
    "A courier groups delivery addresses by their places on a map, to site two depots.",
    "A botanist groups leaves by scores for their shape and colour.",
    "A streaming service groups users by their hours of films and of series.",
)


class Given(Givens, frozen=True):
    story: str
    points: Sequence[Point]
    centres: Sequence[Point]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points", 3, needs.FITS_A_PAGE)
        need.length("centres", 2, len(plots.CLASS_MARKERS))


def draw(rng: Rng) -> Given:
    """Work backwards: the final clusters, then a first round that misplaces one point."""
    strays: list[Cell] = []
    while not strays:
        anchors = rng.shuffled([(2, rng.integer(2, 7)), (rng.integer(6, 7), rng.integer(2, 7))])
        if rng.chance(50):
            anchors = [(y, x) for x, y in anchors]
        size = rng.integer(3, 4)
        home, away = blob(rng, anchors[0], size), blob(rng, anchors[1], 6 - size)
        if len({*home, *away}) == 6:
            strays = [stray for stray in home if returns(stray, home, away)]
    first = split(rng.choice(strays), home, away)
    places = [[p for p in around(group) if p not in home + away] for group in first]
    starts = ([rng.choice(near) for near in places] for _ in range(30))
    centres = next((pair for pair in starts if separates(pair, *first)), [])
    require(centres, "starting centres that misplace that point")
    return Given(rng.choice(STORIES), rng.shuffled([*home, *away]), rng.shuffled(centres))


def blob(rng: Rng, anchor: Cell, size: int) -> list[Cell]:
    """Points whose mean is the anchor, so that the final centres come out whole."""
    x, y = (rng.summing_to_zero(size, 2) for _ in anchor)
    return [(anchor[0] + dx, anchor[1] + dy) for dx, dy in zip(x, y, strict=True)]


def split(stray: Cell, home: list[Cell], away: list[Cell]) -> list[list[Cell]]:
    return [[p for p in home if p != stray], [*away, stray]]


def middle(group: list[Cell]) -> tuple[float, float]:
    return sum(x for x, _ in group) / len(group), sum(y for _, y in group) / len(group)


def around(group: list[Cell]) -> list[Cell]:
    x, y = map(int, middle(group))
    return list(product(range(max(0, x - 3), x + 4), range(max(0, y - 3), y + 4)))


def returns(stray: Cell, home: list[Cell], away: list[Cell]) -> bool:
    """Whether the first means are halves, which floats hold exactly, and bring the stray home."""
    means = [middle(group) for group in split(stray, home, away)]
    return all(2 * x % 1 == 0 for mean in means for x in mean) and separates(means, home, away)


def separates(centres: Sequence[tuple[float, float]], one: list[Cell], two: list[Cell]) -> bool:
    """A quick test in plain numbers that the centres attract these two groups."""
    (a, b), (c, d) = centres
    return all(
        way * ((x - a) ** 2 + (y - b) ** 2 - (x - c) ** 2 - (y - d) ** 2) > 0
        for way, group in ((-1, one), (1, two))
        for x, y in group
    )


def pose(q: Question, given: Given) -> None:
    points, old, names = given.points, given.centres, letters(given.points)
    k = len(old)
    starts = listed([f"$c_{j} = {tex(centre)}$" for j, centre in enumerate(old, 1)])
    *most, last = (f"cluster {j + 1}" for j in range(k))
    q.show(
        f"{given.story} Run $k$-means with Euclidean distance from the centres {starts}. "
        "Parts (a) to (c) are about its first round.",
        point_table(points),
        plots.figure(
            "The points of the table and the starting centres.",
            plots.plane(lettered(points), crosses(old, "starting centre")),
        ),
    )

    clusters = q.ask(
        "assignments",
        f"Assign each point to {', '.join(most)} or {last}.",
        kmeans.assign(points, old),
        kind=labels(names, range(k), [str(j + 1) for j in range(k)]),
        points=2,
        hint="Compare each point's distances to the centres. Squared distances will do.",
        work=lambda key: assigning(given, key),
    )

    groups = [kmeans.members(points, clusters, j) for j in range(k)]
    means = kmeans.update(points, clusters, k)
    centres = q.ask(
        "centres",
        "Find the new centres. Give $c_1$ as the first row"
        + (" and $c_2$ as the second." if k == 2 else ", $c_2$ as the second, and so on."),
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
                bmatrix([[f"c_{j + 1}"] for j in range(k)]),
                key,
                [mean_of(xs) for g in groups for xs in zip(*g, strict=True)],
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
        standalone=True,
    )

    later = kmeans.rounds(points, centres)
    final = Matrix(later[-1].centres)
    q.require(len(later) == 2 and tidy(final, 2), "one more move, to tidy centres")
    q.ask(
        "converged",
        "Carry on until no point changes cluster. Find the final centres, with $c_1$ as the first "
        "row.",
        final,
        points=3,
        hint="Assign the points to the new centres, update, and check whether anything would move.",
        slips={STOPPED: centres},
        work=lambda key: converging(given, clusters, centres, later),
    )


def assigning(given: Given, clusters: list[int]) -> Work:
    return [
        "Each point joins its nearest centre. Squared distances rank the centres just as well.",
        comparing(given, given.centres, clusters),
    ]


def comparing(given: Given, centres: Rows, clusters: list[int]) -> Table:
    distances = {
        rf"$\lVert x - c_{j} \rVert^2$": knn.distances(given.points, centre, squared_euclidean)
        for j, centre in enumerate(rows(centres), 1)
    }
    numbers = [j + 1 for j in clusters]
    return wide_table({"Point": letters(clusters), **distances, "Cluster": numbers}, decimals=True)


def converging(given: Given, before: list[int], centres: Matrix, later: list[Clustering]) -> Work:
    work: list[str | Table] = [
        "Round 2 assigns the points to the centres from (b).",
        comparing(given, centres, later[0].labels),
    ]
    for number, (done, then) in enumerate(pairwise(later), 3):
        moved = [
            name for name, a, b in zip(letters(before), before, done.labels, strict=True) if a != b
        ]
        means = listed([f"$c_{j} = {tex(c, True)}$" for j, c in enumerate(done.centres, 1)])
        work += [
            f"That moves {listed(moved)}, and the means become {means}. "
            f"Round {number} assigns them again.",
            comparing(given, done.centres, then.labels),
        ]
        before = done.labels
    cost = tex(later[-1].cost, True)
    return [*work, f"No point moves, so $k$-means has converged, with a cost of ${cost}$."]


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
    return plots.scatter(
        rows(centres), "cross", [f"c{j}" for j in "₁₂₃₄"[: len(rows(centres))]], legend
    )


def clustered(given: Given, clusters: list[int], centres: Matrix) -> Figure:
    legends = [f"cluster {j + 1}" for j in range(centres.rows)]
    points = lettered_by_class(given.points, clusters, legends)
    moves = [plots.arrow(a, b, "thin") for a, b in zip(given.centres, rows(centres), strict=True)]
    return plots.figure(
        f"The {('two', 'three', 'four')[centres.rows - 2]} clusters, with an arrow from each old "
        "centre to its new one.",
        plots.plane(*moves, *points, crosses(centres, "new centre")),
    )


FAMILY = Family(
    id="kmeans-step",
    title="Running k-means",
    topic="clustering",
    courses=("applied",),
    minutes=9,
    level=2,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
