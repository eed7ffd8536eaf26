"""The hard-margin SVM of a few points: support vectors, boundary, weights and margin."""

from collections.abc import Sequence
from itertools import product
from typing import Literal

from mlexam.authoring import (
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    direction,
    letters,
    listed,
    plots,
    positive,
    require,
    subset,
    sum_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.patterns import rings
from mlexam.problems.svm import _data
from mlexam.solvers import linalg, svm
from mlexam.solvers.exact import Vec, divide

BIAS_SIGN = Slip("bias-sign", "The sign of $c$ is wrong. It changes as it crosses the equals sign.")
EDGE = Slip("edge-of-margin", "That is an edge of the margin. The boundary runs down its middle.")
SIDE_FLIPPED = Slip("side-flipped", "The signs are reversed. Class $+1$ must have positive scores.")
GAP_OF_ONE = Slip("gap-of-one", "The scores at the two edges are $+1$ and $-1$, which differ by 2.")
OTHER_WIDTH = Slip("other-width", r"The full width is $2 / \lVert w \rVert$. One side is half.")
NO_ROOT = Slip("no-root", r"Take the square root: divide by $\lVert w \rVert$, not by its square.")

GRID = list(product(range(9), range(9)))
# A direction for w, and how far apart the edges may lie in units of that direction's dot product.
BANDS = (((1, 1), (4, 6)), ((1, 2), (5, 6, 8, 10)), ((1, 0), (3,)))


class Given(Givens, frozen=True):
    story: str
    points: Sequence[Point]
    y: list[int]
    margin: Literal["full", "half"]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y", 2, 10)
        need.within("points", -needs.IN_A_FIGURE, needs.IN_A_FIGURE)
        need.distinct("points")
        need.classes("y", (-1, 1))


def draw(rng: Rng, margin: Literal["full", "half"]) -> Given:
    normal, gaps = BANDS[rng.choice([0, 0, 1, 1, 1, 2])]
    (u, v), gap = (rng.choice([-1, 1]) * n for n in rng.shuffled(normal)), rng.choice(gaps)
    low = 4 * (u + v) - gap // 2 + rng.integer(-1, 1)
    level = {(x1, x2): u * x1 + v * x2 - low for x1, x2 in GRID}
    lone = rng.choice([x for x in GRID if level[x] == 0 and 0 < min(x) <= max(x) < 8])
    along = {x: u * (x[1] - lone[1]) - v * (x[0] - lone[0]) for x in GRID if level[x] == gap}
    # The lone point faces one point squarely, or falls between two: either fixes the margin.
    facing = [x for x in along if along[x] == 0]
    before, after = ([x for x in along if 1 < way * along[x] <= 8] for way in (-1, 1))
    pair = facing and rng.chance(60)
    require(pair or (before and after), "room for the support vectors")
    edge = facing if pair else [rng.choice(before), rng.choice(after)]
    clear = u * u + v * v if 2 not in normal else 3  # at least a grid step beyond the edge
    near = [lone, *rng.sample([x for x in GRID if -3 * clear <= level[x] <= -clear], 2)]
    beyond = [x for x in GRID if clear <= level[x] - gap <= 3 * clear]
    far = [*edge, *rng.sample(beyond, rng.integer(3, 4) - len(edge))]
    side = rng.choice([-1, 1])
    labelled = rng.shuffled([*((x, -side) for x in near), *((x, side) for x in far)])
    points, y = [x for x, _ in labelled], [sign for _, sign in labelled]
    return Given(rng.choice(_data.STORIES), points, y, margin)


def pose(q: Question, given: Given) -> None:
    points, y, names = given.points, given.y, letters(given.y)
    q.show(
        rf"{given.story} A hard-margin linear SVM, with the score $w^\top x + b$, is trained on "
        "these points.",
        _data.listing(points, y),
        plots.figure("The points of the table.", plots.plane(*_data.markers(points, y))),
    )

    support = svm.support_vectors(points, y)
    chosen = q.ask(
        "support",
        "Which points are the support vectors?"
        + " Count every point that lies on an edge of the margin." * has_spare(given, support),
        set(support),
        kind=subset(names),
        points=2,
        hint="Find the widest empty band between the classes, and see which points touch it.",
        possible=lambda indices: len({y[i] for i in indices}) == 2,
        work=lambda key: banding(given, key),
    )

    X, signs = [points[i] for i in sorted(chosen)], [y[i] for i in sorted(chosen)]
    w, b = svm.fit(X, signs)
    simple = linalg.simplest([*w, b])
    q.require(b != 0, "a boundary that misses the origin")
    line = q.ask(
        "boundary",
        "Find three numbers $(a_1, a_2, c)$ such that the decision boundary is the line "
        "$a_1 x_1 + a_2 x_2 + c = 0$.",
        simple,
        kind=direction(["$a_1$", "$a_2$", "$c$"]),
        points=2,
        hint="The boundary runs midway between the support vectors of the two classes.",
        slips={
            BIAS_SIGN: linalg.simplest([*w, -b]),
            EDGE: linalg.simplest([*w, b + (1 if b > 0 else -1)]),
        },
        work=lambda key: bisecting(given, sorted(chosen), key),
    )

    # A wrong line need not be midway, and then each support vector gives it another scale.
    line = linalg.simplest(line)
    heights = svm.margins(line[:2], line[2], X, signs)
    scaled = [linalg.scale(1 / height, line) for height in heights if height != 0] or [[*w, b]]
    *weights, _ = q.ask(
        "weights",
        r"The SVM scales its weights so that $y(w^\top x + b) = 1$ at each support vector. "
        "Find $(w_1, w_2, b)$.",
        scaled[0],
        kind=vector(["$w_1$", "$w_2$", "$b$"]),
        points=2,
        hint="Put a support vector into your boundary, and rescale so that its score is its label.",
        slips={
            SIDE_FLIPPED: linalg.scale(-1, scaled[0]),
            GAP_OF_ONE: linalg.scale("1/2", scaled[0]),
        },
        also=[*scaled[1:], [*w, b]],
        work=lambda key: scaling(given, min(chosen), line, key),
    )

    top = 2 if given.margin == "full" else 1
    q.ask(
        "margin",
        "Find the full width of the margin, from one edge to the other."
        if given.margin == "full"
        else "Find the distance from the boundary to the nearest training point.",
        top * svm.width(weights) / 2,
        hint="The score changes by the length of $w$ for each unit of distance from the boundary.",
        slips={
            OTHER_WIDTH: svm.width(weights) / top,
            NO_ROOT: divide(top, linalg.squared_norm(weights)),
        },
        also=[top * svm.width(w) / 2],
        possible=positive,
        work=lambda key: [
            r"The score is 0 on the boundary and $\pm 1$ on the edges, so each edge is "
            r"$1 / \lVert w \rVert$ from the boundary.",
            calc(
                rf"\frac{{{top}}}{{\lVert w \rVert}}",
                key,
                "{} / sqrt({})",
                top,
                sum_of("{}^2", weights),
            ),
        ],
    )


def sides(given: Given, support: list[int]) -> list[list[int]]:
    """The support vectors of each class, the fewer first."""
    return sorted(([i for i in support if given.y[i] == s] for s in (1, -1)), key=len)


def has_spare(given: Given, support: list[int]) -> bool:
    """Whether the margin touches a point that it does not need, on which definitions differ."""
    if len(support) != 3:
        return len(support) > 3
    (lone,), (a, b) = ([given.points[i] for i in side] for side in sides(given, support))
    along = linalg.subtract(a, b)
    return any(linalg.dot(linalg.subtract(lone, end), along) == 0 for end in (a, b))


def banding(given: Given, support: set[int]) -> Work:
    (w, b), names = svm.fit(given.points, given.y), letters(given.y)
    return [
        "The SVM finds the widest empty band between the classes. Here it touches "
        f"{listed([names[i] for i in sorted(support)])}, and any turn would narrow it. "
        "The other points could be removed and nothing would change.",
        plots.figure(
            "The boundary and the two edges of the margin, with the support vectors ringed.",
            plots.plane(
                plots.line(w, b),
                *(plots.line(w, b + edge, "dashed") for edge in (-1, 1)),
                *_data.markers(given.points, given.y),
                *rings(given.points, support, "support vector"),
            ),
        ),
    ]


def bisecting(given: Given, support: list[int], line: Vec) -> Work:
    names, normal = letters(given.y), linalg.simplest(line[:2])
    lone, edge = sides(given, support)
    levels = [linalg.dot(normal, given.points[side[0]]) for side in (lone, edge)]
    reason = (
        f"The boundary is at right angles to the segment {names[lone[0]]}{names[edge[0]]}"
        if len(edge) == 1
        else f"The boundary is parallel to the edge through {listed([names[i] for i in edge])}"
    )
    return [
        f"{reason}, so take $(a_1, a_2) = {tex(normal)}$. Then $a_1 x_1 + a_2 x_2$ is "
        f"${tex(levels[0])}$ at {names[lone[0]]} and ${tex(levels[1])}$ at {names[edge[0]]}. "
        "The boundary lies midway.",
        calc("c", -(levels[0] + levels[1]) / 2, "-(({} + {}) / 2)", *levels),
        f"Any nonzero multiple gives the same line. In whole numbers it is ${tex(line)}$.",
    ]


def scaling(given: Given, i: int, line: Vec, weights: Vec) -> Work:
    x, sign = given.points[i], given.y[i]
    value = linalg.dot(line, [*x, 1])
    return [
        f"Put the support vector {letters(given.y)[i]} into the boundary ${tex(line)}$.",
        calc("a_1 x_1 + a_2 x_2 + c", value, "{} + {}", sum_of("{} * {}", line[:2], x), line[2]),
        f"Its score must be ${sign:+}$, so multiply all three numbers by ${tex(sign / value)}$.",
        f"$$(w_1, w_2, b) = {tex(weights)}$$",
    ]


FAMILY = Family(
    id="svm-margin",
    title="The maximum margin",
    topic="svm",
    courses=("applied",),
    minutes=8,
    level=2,
    calculator=False,
    style="figure",
    options={"margin": ("full", "half")},
    given=Given,
    draw=draw,
    pose=pose,
)
