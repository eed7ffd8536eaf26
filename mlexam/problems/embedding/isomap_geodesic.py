"""Measure a distance along IsoMap's neighbour graph, and again with more neighbours."""

from itertools import pairwise
from typing import Annotated

from msgspec import Meta
from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    letters,
    listed,
    plots,
    require,
    subset,
    sum_of,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.embedding._distances import rounded_distances
from mlexam.problems.patterns import distance_grid, lettered
from mlexam.records.figures import Figure, Layer
from mlexam.solvers import isomap
from mlexam.solvers.exact import exact

OWN_ONLY = Slip("own-neighbours", "A point is also joined to those that count it as a neighbour.")
STRAIGHT = Slip("straight-line", "That is the straight-line distance. Follow the graph's edges.")
HOPS = Slip("hops", "That is the number of edges. Add up their lengths.")
SAME_GRAPH = Slip("same-graph", "That is the path for $k = 2$. The new edges give a shorter one.")

# Seven points along a curve, from one end to the other.
CURVES = (
    ((72, 68), (46, 76), (17, 62), (6, 39), (18, 12), (47, 4), (73, 10)),
    ((92, 62), (64, 76), (30, 71), (8, 46), (11, 20), (30, 5), (52, 9)),
    ((6, 72), (4, 48), (14, 17), (38, 4), (64, 14), (79, 42), (76, 69)),
    ((96, 66), (72, 78), (46, 68), (48, 40), (52, 14), (28, 4), (4, 18)),
)
STORIES = (
    "Seven photographs of a turning head lie along a curve in feature space.",
    "Seven frames from a film of a swinging arm lie along a curve in feature space.",
    "Seven samples from a ripening fruit lie along a curve in feature space.",
    "Seven images of a digit at different slants lie along a curve in feature space.",
)


Rounded = Annotated[
    int, Meta(description="D is rounded to whole units, so choose a unit that is small enough.")
]


class Given(Givens, frozen=True):
    story: str
    points: list[tuple[Rounded, Rounded]]
    D: list[list[Rounded]]
    asked: int
    ends: tuple[int, int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points", 7)
        need.distances("D", 7)
        need(
            rounded_distances(self.points) == self.D,
            "D has the distances between points, to the nearest whole number",
        )
        need.index("asked ends", 7)
        need.distinct("ends")


def draw(rng: Rng) -> Given:
    curve, order, flip = rng.choice(CURVES), rng.shuffled(range(7)), rng.chance(50)
    moved = [(x + rng.integer(-4, 4), y + rng.integer(-4, 4)) for x, y in curve]
    points = [(100 - moved[i][0] if flip else moved[i][0], moved[i][1]) for i in order]
    D = rounded_distances(points)
    require(all(len(set(sorted(row)[2:5])) == 3 for row in D), "no tie among the neighbours")
    first, last = rng.choice([(0, 6), (0, 6), (0, 5), (1, 6)])
    start, end = sorted([order.index(first), order.index(last)])
    # An edge between the ends is worth meeting, but lets the last answer be copied from the table.
    require(end not in isomap.neighbour_graph(D, 3)[start] or rng.chance(25), "no direct edge")
    return Given(
        rng.choice(STORIES), points, D, order.index(rng.choice([2, 2, 3, 4, 4])), (start, end)
    )


def pose(q: Question, given: Given) -> None:
    D, names, i, (start, end) = given.D, letters(given.D), given.asked, given.ends
    journey = f"from {names[start]} to {names[end]}"
    q.show(
        f"{given.story} The table gives the straight-line distances to use.",
        distance_grid(D),
        picture(given, "The seven points, whose distances are in the table."),
        "IsoMap joins two points by an edge if **either** is among the other's $k$ nearest "
        "neighbours. A point is not its own neighbour, and an edge is as long as the distance in "
        "the table. The geodesic distance between two points is the length of the shortest path "
        "along edges. Start with $k = 2$.",
    )

    graph = isomap.neighbour_graph(D, 2)
    own = set(isomap.neighbours(D, 2)[i])
    joined = q.ask(
        "joined",
        f"Which points are joined to {names[i]} by an edge?",
        set(graph[i]),
        kind=subset(names),
        points=2,
        hint="Find the two nearest neighbours of every point, and not only of this one.",
        slips={OWN_ONLY: own},
        possible=lambda chosen: i not in chosen and len(chosen) >= 2,
        work=lambda key: [
            "Each point picks the two nearest others in its row of the table.",
            *picking(given, 2),
            f"{names[i]} is joined to those that it picks and to those that pick it: "
            f"{listed([names[j] for j in sorted(key)])}.",
        ],
    )

    # The graph as the student has it.
    theirs = [{b: d for b, d in edges.items() if b != i} for edges in graph]
    theirs[i] = {j: exact(D[i][j]) for j in sorted(joined)}
    for j in joined:
        theirs[j][i] = exact(D[i][j])
    route = isomap.shortest_path(theirs, start, end)
    q.require(len(route) > 3, "ends are three or more edges apart with k = 2", pinned=True)
    stops = q.ask(
        "path",
        f"Which other points does the shortest path {journey} pass through?",
        set(route[1:-1]),
        kind=subset(names),
        hint="Draw every edge on the figure. An edge that skips a point can save distance.",
        also=[set(route), set(route[1:]), set(route[:-1])],
        possible=lambda chosen: bool(chosen - {start, end}),
        work=lambda _: [
            "Draw an edge for each pick. Where an edge skips a point, compare it with the two "
            "edges through that point.",
            *routing(given, graph, route),
        ],
    )

    from_start = isomap.geodesics(theirs, start)
    path = [start, *sorted(sorted(stops - {start, end}), key=from_start.__getitem__), end]
    length = isomap.path_length(D, path)
    q.ask(
        "geodesic",
        f"Find the geodesic distance {journey}.",
        length,
        hint="Walk along your path, and look up each edge in the table.",
        slips={STRAIGHT: exact(D[start][end]), HOPS: exact(len(path) - 1)},
        work=lambda key: [
            "Add the lengths of the path's edges.",
            adding(given, path, key),
            f"IsoMap gives this to MDS in place of the straight-line distance, ${D[start][end]}$, "
            "and so unrolls the curve.",
        ],
        standalone=True,
    )

    denser = isomap.neighbour_graph(D, 3)
    shortcut = isomap.shortest_path(denser, start, end)
    shorter, before = isomap.path_length(D, shortcut), isomap.geodesics(graph, start)[end]
    q.require(shorter < before, "ends have a shorter path with k = 3 than with k = 2", pinned=True)
    q.ask(
        "denser-geodesic",
        f"Find the geodesic distance {journey} with $k = 3$.",
        shorter,
        points=3,
        hint="Join each point to its third nearest neighbour too, and look for a short cut.",
        slips={
            SAME_GRAPH: before,
            HOPS: exact(len(shortcut) - 1),
            STRAIGHT: exact(D[start][end]) if len(shortcut) > 2 else None,
        },
        work=lambda key: [
            "Each point now picks three neighbours.",
            *picking(given, 3),
            *routing(given, denser, shortcut),
            adding(given, shortcut, key),
            "A larger $k$ lets paths cut across the curve, and so they approach the straight line.",
        ],
    )


def picking(given: Given, k: int) -> Work:
    names = letters(given.D)
    picks = [", ".join(names[j] for j in near) for near in isomap.neighbours(given.D, k)]
    return [wide_table({"Point": names, "Picks": picks})]


def routing(given: Given, graph: isomap.Graph, path: list[int]) -> Work:
    names, at = letters(given.D), given.points
    edges = [(a, b) for a, joined in enumerate(graph) for b in joined if a < b]
    return [
        f"The shortest path along the edges is {'–'.join(names[j] for j in path)}.",
        picture(
            given,
            f"The graph, with edges {listed([names[a] + names[b] for a, b in edges])}.",
            *(plots.path([at[a], at[b]], "dotted") for a, b in edges),
            plots.path([at[j] for j in path], legend="shortest path"),
        ),
    ]


def adding(given: Given, path: list[int], length: Expr) -> str:
    names = letters(given.D)
    edges = sum_of("{}", [given.D[a][b] for a, b in pairwise(path)])
    return calc(rf"g_{{\text{{{names[path[0]]}{names[path[-1]]}}}}}", length, "{}", edges)


def picture(given: Given, alt: str, *layers: Layer) -> Figure:
    across, up = (
        plots.axis(min(v) - 10, max(v) + 10, step=0) for v in zip(*given.points, strict=True)
    )
    marks = lettered(given.points)
    return plots.figure(alt, plots.axes(across, up, *layers, marks, equal=True))


FAMILY = Family(
    id="isomap-geodesic",
    title="Geodesic distance in IsoMap",
    topic="embedding",
    courses=("applied",),
    minutes=7,
    level=2,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
