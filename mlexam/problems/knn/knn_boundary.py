"""How k shapes the decision boundary: match regions to k, then find a boundary on a line."""

from itertools import pairwise
from typing import Annotated

from sympy import Expr

import mlexam.authoring as ml
from mlexam.solvers import knn
from mlexam.solvers.exact import vector

from ._regions import KS, SIDE, Sample, draw_sample, panels, strays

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


class Given(ml.Givens, frozen=True):
    story: str
    classes: tuple[str, str]
    sample: Annotated[Sample, ml.length(KS[-1]), ml.within(0, SIDE - 1)]
    ks: Annotated[tuple[int, ...], ml.length(3), ml.among(*KS), ml.distinct]
    overfit: bool
    x: Annotated[ml.Numbers, ml.length(7), ml.increasing]
    y: Annotated[list[int], ml.length("x"), ml.among(0, 1), ml.varied]

    def check(self) -> None:
        ml.require({point[2] for point in self.sample} == {0, 1}, "sample has the classes 0 and 1")
        one, three, fifteen, _ = (set(strays(self.sample, k)) for k in KS)
        has_strays = not one and three and len(fifteen - three) >= 3 and len(fifteen) < 9
        ml.require(has_strays, "sample has two main groups, lone strays and a clump of three")
        cuts = knn.boundaries(self.x, self.y, 3)
        ml.require(len(cuts) == 1, "y gives just one boundary with k = 3")


def draw(rng: ml.Rng) -> Given:
    ks, first = tuple(rng.sample(KS, 3)), rng.integer(0, 1)
    x, y = sorted(rng.sample(range(1, 21), 7)), [int(c) ^ first for c in rng.choice(PATTERNS)]
    ml.require(knn.boundaries(x, y, 3)[0] not in knn.boundaries(x, y, 1), "a boundary that moves")
    return Given(*rng.choice(STORIES), draw_sample(rng), ks, rng.chance(50), x, y)


@ml.family("knn-boundary", "Decision boundaries and k", draw, minutes=6, level=2, style="figure")
def pose(q: ml.Question, given: Given) -> None:
    ks, names, ordered = list(given.ks), ml.letters(given.ks), sorted(given.ks)
    q.show(
        f"Three $k$-nearest-neighbour classifiers are trained on the same {len(given.sample)} "
        f"{given.story}, with Euclidean distance and one vote per neighbour. They use "
        f"{ml.listed([f'$k = {k}$' for k in ordered])}. Each panel is shaded where one of them "
        f"predicts {given.classes[1]}, and unshaded where it predicts {given.classes[0]}.",
        panels(given.sample, given.ks, given.classes),
    )

    prompt = "Which $k$ does each panel show?"
    kind = ml.labels([f"Panel {name}" for name in names], ordered)
    shown = q.ask("panels", prompt, ks, kind=kind, points=2, possible=lambda s: set(s) == set(ks))
    q.hint("Look at the points that lie among the other class. Are they outvoted?")
    advice = "A larger $k$ gives smoother regions, not more detailed ones."
    q.slip("order-reversed", [ordered[-1 - ordered.index(k)] for k in ks], advice)
    q.work("The more neighbours vote, the more points it takes to hold a region.")
    q.work(*(f"Panel {name} has $k = {k}$: {LOOKS[k]}." for name, k in zip(names, ks, strict=True)))

    smallest, largest = (names[shown.index(k)] for k in (ordered[0], ordered[-1]))
    prone, other = (smallest, largest) if given.overfit else (largest, smallest)
    fault = "overfit" if given.overfit else "underfit"
    prompt = f"Which panel's classifier is the most prone to {fault}?"
    q.ask("fit", prompt, prone, kind=ml.label(names), standalone=True)
    q.hint("Overfitting follows the accidents of a sample, and underfitting misses its pattern.")
    q.slip("other-end", other, "A small $k$ tends to overfit, and a large $k$ to underfit.")
    q.work(
        f"Panel {prone} has the smallest $k$, so a few noisy points can change its predictions."
        if given.overfit
        else f"Panel {prone} has the largest $k$, so it averages away the most detail."
    )

    x, y = given.x, [given.classes[c] for c in given.y]
    q.show(f"A new classifier is trained on seven other {given.story}, with a single feature $x$.")
    q.show(ml.wide_table({"$x$": x, "Class": y}))
    changes = [i for i, (a, b) in enumerate(pairwise(y)) if a != b]
    left, right = [x[i] for i in changes], [x[i + 1] for i in changes]
    cuts = knn.boundaries(x, y, 1)
    prompt = "With $k = 1$, at which values of $x$ does the predicted class change?"
    q.ask("boundaries", f"{prompt} List them in increasing order.", cuts, standalone=True)
    q.hint("Move a query along the line, and watch which point is nearest.")
    advice = "The nearest point changes halfway between two points, not at one."
    q.slip("at-the-points", vector(right), advice)
    q.work(
        lambda: (
            "It changes halfway between adjacent points of different classes: "
            f"{ml.listed(ml.cells(cuts, '({} + {}) / 2', left, right, decimals=True))}."
        )
    )

    prompt = "With $k = 3$, the predicted class changes at only one value of $x$. Find it."
    (cut,) = knn.boundaries(x, y, 3)
    q.ask("boundary", prompt, cut, points=2)
    q.hint("The neighbours are a run of three points. Find where one run gives way to the next.")
    advice = (
        "That is a boundary for $k = 1$. With $k = 3$, see which neighbour leaves and which joins."
    )
    q.slip("adjacent-midpoint", min(cuts, key=lambda c: abs(c - cut)), advice)
    q.work(sliding(x, y, cut))


def sliding(x: ml.Numbers, y: list[str], cut: Expr) -> ml.Work:
    starts = range(len(x) - 2)
    votes = [knn.vote(y[i : i + 3]) for i in starts]
    last = votes.count(votes[0]) - 1
    leaves, joins = x[last], x[last + 3]
    yield "As the query moves to the right, its neighbours are each run of three points in turn."
    yield ml.wide_table({"Neighbours": [x[i : i + 3] for i in starts], "Vote": votes})
    yield (
        f"The vote changes when the point at {ml.numeral(joins)} replaces the point at "
        f"{ml.numeral(leaves)}, which happens where the two are equally far from the query."
    )
    yield ml.calc("x", cut, "({} + {}) / 2", leaves, joins, decimals=True)
