"""How k shapes the decision boundary: match regions to k, then find a boundary on a line."""

from itertools import pairwise

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    label,
    labels,
    letters,
    listed,
    numeral,
    require,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.knn._regions import KS, SIDE, Sample, draw_sample, panels, strays
from mlexam.solvers import knn
from mlexam.solvers.exact import Vec, exact

REVERSED = Slip("order-reversed", "A larger $k$ gives smoother regions, not more detailed ones.")
OTHER_END = Slip("other-end", "A small $k$ tends to overfit, and a large $k$ to underfit.")
AT_POINTS = Slip(
    "at-the-points", "The nearest point changes halfway between two points, not at one."
)
ADJACENT = Slip(
    "adjacent-midpoint",
    "That is a boundary for $k = 1$. With $k = 3$, see which neighbour leaves and which joins.",
)

STORIES = (
    ("seeds", ("rye", "wheat")),
    ("cells", ("healthy", "infected")),
    ("rocks", ("basalt", "granite")),
    ("coins", ("fake", "genuine")),
)
LOOKS = {
    1: "every training point lies in its own class's region, even a lone stray",
    3: "lone strays are outvoted, but a clump of three holds its ground",
    15: "each main group holds its side, but even the clump of three strays is outvoted",
    35: "every point votes on every query, so the larger class wins everywhere",
}
# Classes along a line that change three times for k = 1, and once for k = 3.
PATTERNS = ("0010111", "0001011", "0100111", "0001101", "0100011", "0011101")


class Given(Givens, frozen=True):
    story: str
    classes: tuple[str, str]
    sample: Sample
    ks: tuple[int, ...]
    overfit: bool
    x: Numbers
    y: list[int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("ks", 3)
        need.among("ks", KS)
        need.distinct("ks")
        need.length("sample", KS[-1])
        need.within("sample", 0, SIDE - 1)
        need({point[2] for point in self.sample} == {0, 1}, "sample has the classes 0 and 1")
        one, three, fifteen, _ = (set(strays(self.sample, k)) for k in KS)
        has_strays = not one and three and len(fifteen - three) >= 3 and len(fifteen) < 9
        need(has_strays, "sample has two main groups, lone strays and a clump of three")
        need.length("x y", 7)
        need.increasing("x")
        need.classes("y")
        need(len(knn.boundaries(self.x, self.y, 3)) == 1, "y gives just one boundary with k = 3")


def draw(rng: Rng) -> Given:
    ks, first = tuple(rng.sample(KS, 3)), rng.integer(0, 1)
    x, y = sorted(rng.sample(range(1, 21), 7)), [int(c) ^ first for c in rng.choice(PATTERNS)]
    require(knn.boundaries(x, y, 3)[0] not in knn.boundaries(x, y, 1), "a boundary that moves")
    return Given(*rng.choice(STORIES), draw_sample(rng), ks, rng.chance(50), x, y)


def pose(q: Question, given: Given) -> None:
    ks, names, ordered = list(given.ks), letters(given.ks), sorted(given.ks)
    q.show(
        f"Three $k$-nearest-neighbour classifiers are trained on the same {len(given.sample)} "
        f"{given.story}, with Euclidean distance and one vote per neighbour. They use "
        f"{listed([f'$k = {k}$' for k in ordered])}. Each panel is shaded where one of them "
        f"predicts {given.classes[1]}, and white where it predicts {given.classes[0]}.",
        panels(given.sample, given.ks, given.classes),
    )

    matched = q.ask(
        "panels",
        "Which $k$ does each panel show?",
        ks,
        kind=labels([f"Panel {name}" for name in names], ordered),
        points=2,
        hint="Look at the points that lie among the other class. Are they outvoted?",
        slips={REVERSED: [ordered[-1 - ordered.index(k)] for k in ks]},
        possible=lambda chosen: sorted(chosen) == ordered,
        work=lambda key: [
            "The more neighbours vote, the more points it takes to hold a region.",
            *(f"Panel {n} has $k = {k}$: {LOOKS[k]}." for n, k in zip(names, key, strict=True)),
        ],
    )
    smallest, largest = (names[matched.index(k)] for k in (ordered[0], ordered[-1]))
    q.ask(
        "fit",
        f"Which panel's classifier is the most prone to {'over' if given.overfit else 'under'}fit?",
        smallest if given.overfit else largest,
        kind=label(names),
        hint="Overfitting follows the accidents of a sample, and underfitting misses its pattern.",
        slips={OTHER_END: largest if given.overfit else smallest},
        work=lambda key: [
            f"Panel {key} has the smallest $k$, so a few noisy points can change its predictions."
            if given.overfit
            else f"Panel {key} has the largest $k$, so it averages away the most detail."
        ],
        standalone=True,
    )

    x, y = given.x, [given.classes[c] for c in given.y]
    q.show(
        f"A new classifier is trained on seven other {given.story}, with a single feature $x$.",
        wide_table({"$x$": x, "Class": y}),
    )
    changes = [pair for pair, (a, b) in zip(pairwise(x), pairwise(y), strict=True) if a != b]
    cuts = knn.boundaries(x, y, 1)
    q.ask(
        "boundaries",
        "With $k = 1$, at which values of $x$ does the predicted class change? "
        "List them in increasing order.",
        cuts,
        hint="Move a query along the line, and watch which point is nearest.",
        slips={AT_POINTS: [exact(right) for _, right in changes]},
        work=lambda key: halving(changes, key),
        standalone=True,
    )
    (cut,) = knn.boundaries(x, y, 3)
    q.ask(
        "boundary",
        "With $k = 3$, the predicted class changes at only one value of $x$. Find it.",
        cut,
        points=2,
        hint="The neighbours are a run of three points. Find where one run gives way to the next.",
        slips={ADJACENT: min(cuts, key=lambda c: abs(c - cut))},
        work=lambda key: sliding(x, y, key),
    )


def halving(pairs: list[tuple[Number, Number]], cuts: Vec) -> Work:
    sums = [
        arithmetic(cut, "({} + {}) / 2", *pair, decimals=True)
        for cut, pair in zip(cuts, pairs, strict=True)
    ]
    return [f"It changes halfway between adjacent points of different classes: {listed(sums)}."]


def sliding(x: Numbers, y: list[str], cut: Expr) -> Work:
    starts = range(len(x) - 2)
    votes = [knn.vote(y[i : i + 3]) for i in starts]
    last = votes.count(votes[0]) - 1
    leaves, joins = x[last], x[last + 3]
    return [
        "As the query moves to the right, its neighbours are each run of three points in turn.",
        wide_table({"Neighbours": [x[i : i + 3] for i in starts], "Vote": votes}),
        f"The vote changes when the point at {numeral(joins)} replaces the point at "
        f"{numeral(leaves)}, which happens where the two are equally far from the query.",
        calc("x", cut, "({} + {}) / 2", leaves, joins, decimals=True),
    ]


FAMILY = Family(
    id="knn-boundary",
    title="Decision boundaries and k",
    topic="knn",
    courses=("foundations", "applied"),
    minutes=6,
    level=2,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
