"""Recognise the dendrogram of a table of distances, cut it, and read a merge's height from it."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from sympy import Expr, Rational

import mlexam.authoring as ml
from mlexam.solvers import linkage
from mlexam.solvers.exact import Undefined, Vec, exact, rows
from mlexam.solvers.linkage import Cluster, Merge

from ._linkage import RULES, Rule, brackets, draw_distances, leaf_order

STORIES = (
    "A historian scores how different some copies of a manuscript are.",
    "A biologist scores how different the songs of some species are.",
    "A critic scores how different the styles of some painters are.",
)


class Given(ml.Givens, frozen=True):
    """The cut is at `height`. The other trees use another linkage, or swap the items `swapped`."""

    story: str
    distances: Annotated[Sequence[ml.Numbers], ml.length(4, 7), ml.distance_table]
    linkage: Rule
    height: Annotated[ml.Number, ml.positive]
    pair: Annotated[tuple[int, int], ml.index("distances"), ml.distinct] = (0, 1)
    swapped: Annotated[tuple[int, int], ml.index("distances"), ml.distinct] = (0, 3)
    order: Annotated[tuple[int, ...], ml.order(4)] = (2, 0, 3, 1)


def draw(rng: ml.Rng, linkage: Rule) -> Given:
    D = draw_distances(rng, range(1, rng.integer(12, 19)))
    (a, b), (c, d) = rng.sample(range(5), 2), rng.sample(range(5), 2)
    height = Rational(5 * rng.integer(2, 5 if linkage == "single" else 9) + 4, 5)
    return Given(
        rng.choice(STORIES), D, linkage, height, (a, b), (c, d), (*rng.shuffled(range(4)),)
    )


@ml.family(
    "dendrogram", "A dendrogram", draw, minutes=7, level=2, style="figure", course="standard"
)
def pose(q: ml.Question, given: Given) -> None:
    D, rule = rows(given.distances), given.linkage
    names = [chr(ord("P") + i) for i in range(len(D))]  # the trees have the first letters
    q.show(
        given.story,
        ml.grid(["", *names], dict(zip(names, D, strict=True))),
        f"They are clustered agglomeratively with **{rule} linkage**: the distance between two "
        f"clusters is the {RULES[rule]} of the distances between an item of each.",
    )
    other: Rule = "complete" if rule == "single" else "single"
    swap = dict([given.swapped, given.swapped[::-1]])
    mixed = [[D[swap.get(i, i)][swap.get(j, j)] for j in range(len(D))] for i in range(len(D))]
    trees = [linkage.merges(D, rule), linkage.merges(mixed, rule)]
    trees += [ml.maybe(partial(linkage.merges, table, other)) or trees[0] for table in (D, mixed)]
    top = max(tree[-1].height for tree in trees)
    figures = [picture(tree, names, top) for tree in trees]
    offered = list(dict.fromkeys(figures[i] for i in given.order))
    is_clear = abs(trees[0][-1].height - trees[2][-1].height) >= 2
    q.require(len(offered) == 4 and is_clear, "four trees that differ clearly")
    q.need(len(offered) > 1, "swapped names two items whose places differ")

    chosen = q.ask(
        "tree", "Which is the dendrogram?", figures[0], kind=ml.choice(offered), points=3
    )
    q.hint("Merge the nearest two clusters each time, and note how far apart they were.")
    advice = f"That is {other} linkage, which takes the {RULES[other]} distance."
    q.slip("other-linkage", figures[2] if figures[2] != figures[0] else None, advice)
    q.work("Each bar joins the two nearest clusters, at the height of the distance between them.")
    q.work(lambda: merging(trees[0], D, names))

    tree, (a, b) = trees[figures.index(chosen)], given.pair
    if any(merge.height == given.height for merge in tree):
        raise Undefined("a cut at the height of a merge")
    below = [merge.members for merge in tree if merge.height < given.height and a in merge.members]
    members = set(below[-1] if below else [a])
    q.require(1 < len(members) < len(D), "a cut through the middle of the tree")
    prompt = (
        f"Cut the tree at the height ${ml.exactly(given.height)}$. Which items are in the cluster "
        f"of {names[a]}, itself included?"
    )
    q.ask("cut", prompt, members, kind=ml.subset(names), standalone=True)
    q.hint("Only the merges below the cut have happened.")
    within = {i for i, d in enumerate(D[a]) if d < given.height}
    advice = "That goes by the distances from one item. Go by the merges."
    q.slip("direct", within if within != members else None, advice)
    q.work(
        f"Follow the line up from {names[a]} to the cut, and take every item that hangs from it."
    )

    joined = next(merge for merge in tree if {a, b} <= {*merge.members})
    q.ask(
        "height",
        f"At what height do {names[a]} and {names[b]} come to be in one cluster?",
        joined.height,
    )
    q.hint("Find the lowest bar that has both below it.")
    q.slip(
        "direct",
        D[a][b] if D[a][b] != joined.height else None,
        "That is their own distance. Their clusters' distance is what counts.",
    )
    q.work(f"It is the merge of {label(joined.left, names)} with {label(joined.right, names)}.")


def label(cluster: Cluster, names: list[str]) -> str:
    return "".join(names[i] for i in cluster)


def merging(tree: list[Merge], D: list[Vec], names: list[str]) -> ml.Table:
    return ml.table(
        {
            "Merge": [f"{label(m.left, names)} and {label(m.right, names)}" for m in tree],
            "Distances between them": [
                f"${ml.series(D[i][j] for i in m.left for j in m.right)}$" for m in tree
            ],
            "Height": [m.height for m in tree],
        }
    )


def picture(tree: list[Merge], names: list[str], top: Expr) -> ml.Figure:
    said = (
        f"{label(m.left, names)} joins {label(m.right, names)} at {float(m.height):.4g}"
        for m in tree
    )
    across = ml.plots.named_axis([names[i] for i in leaf_order(tree)])
    plot = ml.plots.axes(across, ml.plots.axis(0, top * exact("11/10")), brackets(tree, first=1))
    return ml.plots.figure(f"A dendrogram: {', '.join(said)}.", plot)
