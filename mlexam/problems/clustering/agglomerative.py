"""Agglomerative clustering of a few items from a table of dissimilarities."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations, permutations
from typing import Annotated, Any

import mlexam.authoring as ml
from mlexam.solvers import linkage, mds
from mlexam.solvers.exact import Vec, rows
from mlexam.solvers.linkage import Cluster, Merge

from ._linkage import RULES, Rule, brackets, draw_distances, leaf_order

OTHER_LINKAGE = {
    rule: ml.Slip(f"{rule}-linkage", f"That is {rule} linkage, which takes the {word} value.")
    for rule, word in RULES.items()
}
UNSIZED = ml.Slip("sizes-ignored", "Average over all pairs of items: a larger part counts more.")

STORIES = (
    "A linguist scores how different five dialects are.",
    "A gardener scores how different five varieties of rose are.",
    "A tasting panel scores how different five cheeses are.",
    "An editor scores how different five news stories are.",
)
NAMES = "ABCDEFG"


class Given(ml.Givens, frozen=True):
    story: str
    distances: Annotated[Sequence[ml.Numbers], ml.length(4, len(NAMES)), ml.distance_table]
    linkage: Rule

    def check(self) -> None:
        first, second, *_ = sorted(mds.pairs(self.distances))
        ml.require(first < second, "distances has no tie for the nearest pair")


def draw(rng: ml.Rng, linkage: Rule) -> Given:
    distances = draw_distances(rng, range(2, 21))
    return Given(rng.choice(STORIES), distances, linkage)


@ml.family("agglomerative", "Agglomerative clustering", draw, minutes=8, level=2)
def pose(q: ml.Question, given: Given) -> None:
    D, rule = rows(given.distances), given.linkage
    items, some = range(len(D)), ml.subset(ml.letters(D))
    q.show(
        given.story,
        ml.distance_grid(D),
        "Agglomerative clustering starts with each item alone, and keeps merging the two nearest "
        f"clusters. Use **{rule} linkage**: the distance between two clusters is the {RULES[rule]} "
        "of the table's values over all pairs with one item from each.",
    )

    nearest = min(combinations(items, 2), key=lambda pair: D[pair[0]][pair[1]])
    prompt = "Which two items merge first?"
    a, b = sorted(q.ask("first", prompt, set(nearest), kind=some, possible=lambda p: len(p) == 2))
    q.hint("At the start, the distances between clusters are those in the table.")
    least, pair = ml.tex(D[a][b]), f"{NAMES[a]} and {NAMES[b]}"
    q.work(f"The smallest value off the diagonal is ${least}$, between {pair}.")

    others, rivals = [i for i in items if i not in (a, b)], [r for r in RULES if r != rule]
    by = {r: [linkage.between(D, (a, b), (i,), r) for i in others] for r in RULES}
    prompt = "Find the distance from this cluster to each of the other items, "
    prompt += "in alphabetical order."
    updated = q.ask("distances", prompt, by[rule], points=2, possible=ml.positive)
    q.hint("Each other item has two values to combine: one for each member of the cluster.")
    for rival in rivals:
        q.slip(OTHER_LINKAGE[rival], by[rival])
    q.work(
        f"The pairs between this cluster and another item are that item with {NAMES[a]} and with "
        f"{NAMES[b]}. So take the {RULES[rule]} of those two values in its row."
    )
    cells = (combining(given, (a, b), (i,)) for i in others)
    q.work(lambda: ml.table({"Item": name(others), f"Distance to {name((a, b))}": cells}))

    # Both members take the cluster's distances, so that the later merges follow from that answer.
    merged = rows(D)
    for i, d in zip(others, updated, strict=True):
        merged[a][i] = merged[i][a] = merged[b][i] = merged[i][b] = d
    merged[a][b] = merged[b][a] = 0 * merged[a][b]
    then = linkage.merges(merged, rule)[1]
    second = q.ask(
        "second",
        "Which items are in the cluster that the second merge makes?",
        set(then.members),
        kind=some,
        possible=lambda found: (len(found), len(found & {a, b})) in ((2, 0), (3, 2)),
    )
    q.hint("Compare your new distances with those between the items that are still alone.")
    q.work(
        "Look for the smallest among the new distances and the table's values between the items "
        f"that are still alone. It is ${ml.tex(then.height, True)}$, between {name(then.left)} and "
        f"{name(then.right)}."
    )

    heights, part = finish(merged, {a, b}, second, rule)
    q.need(len(set(heights)) == len(heights), "distances give each merge a different height")
    # After a wrong (b), a student may still take the later distances from the printed table.
    afresh, other_part = ml.maybe(lambda: finish(D, {a, b}, second, rule)) or (heights, part)

    # The merges of a student who uses another method throughout.
    methods: dict[ml.Slip, linkage.Method] = {OTHER_LINKAGE[rival]: rival for rival in rivals}
    methods |= {UNSIZED: "weighted"} if rule == "average" else {}
    runs = {slip: ml.maybe(partial(linkage.merges, D, method)) for slip, method in methods.items()}

    numbers = [str(number) for number in range(2, len(D))]
    prompt = "A merge's height is the distance between the two clusters that it joins. "
    prompt += f"Find the heights of merges {ml.listed(numbers)}."
    kind, also = ml.vector([f"merge {n}" for n in numbers]), [[heights[0], *afresh[1:]], afresh]
    q.ask("heights", prompt, heights, kind=kind, points=3, also=also, standalone=True)
    q.hint("After each merge, find the new cluster's distance to each cluster that is left.")
    for slip, run in runs.items():
        found = [merge.height for merge in run[1:]] if run else None
        q.slip(slip, None if found == heights else found)
    q.work(merging(given))

    which = "the smaller one" if len(D) % 2 else "the one that holds A"
    prompt = f"Stop when two clusters are left. Which items are in {which}?"
    q.ask("cut", prompt, part, kind=some, also=[other_part])
    q.hint("Undo the last merge.")
    for slip, run in runs.items():
        q.slip(slip, cut(run[-1]) if run else None)
    q.work(f"Before the last merge, the clusters are {name(part)} and {name(set(items) - part)}.")


def finish(D: list[Vec], first: set[int], second: set[int], rule: Rule) -> tuple[Vec, set[int]]:
    """The heights from merge 2 on and a part of the last merge, whichever merges came first."""
    newcomer = max(second - first)
    height = linkage.between(D, second - {newcomer}, [newcomer], rule)
    # Shrinking the distances inside those two clusters forces their merges, and moves no other.
    forced, least = rows(D), min(d for row in D for d in row if d > 0)
    for cluster, distance in ((second, least / 2), (first, least / 4)):
        for i, j in permutations(cluster, 2):
            forced[i][j] = distance
    later = linkage.merges(forced, rule)[2:]
    return [height, *(merge.height for merge in later)], cut(later[-1])


def cut(last: Merge) -> set[int]:
    """The smaller part, unless an even number of items could leave two of one size."""
    part = min(last.left, last.right, key=len if len(last.members) % 2 else min)
    return set(part)


def name(cluster: Iterable[int]) -> str:
    return "".join(NAMES[i] for i in sorted(cluster))


def combining(given: Given, left: Cluster, right: Cluster) -> str:
    values = [given.distances[i][j] for i in left for j in right]
    slots = ["{}"] * len(values)
    template = {
        "single": f"min({', '.join(slots)})",
        "complete": f"max({', '.join(slots)})",
        "average": f"({' + '.join(slots)}) / {len(values)}",
    }[given.linkage]
    distance = linkage.between(given.distances, left, right, given.linkage)
    return ml.arithmetic(distance, template, *values, decimals=True)


def merging(given: Given) -> ml.Work:
    _, *later = merges = linkage.merges(given.distances, given.linkage)
    updates = [[f"{name(c)}: {combining(given, m.members, c)}" for c in m.distances] for m in later]
    columns: dict[str, Iterable[Any]] = {
        "Merge": range(2, len(merges) + 1),
        "Joins": [f"{name(m.left)} and {name(m.right)}" for m in later],
        "Height": [merge.height for merge in later],
        "New distances": map("; ".join, updates),
    }
    yield (
        "Merge the nearest pair, find the new cluster's distances, and repeat. Each is the "
        f"{RULES[given.linkage]} of the first table's values over all pairs with one item from "
        "each cluster."
    )
    yield ml.table(columns, decimals=True)
    yield dendrogram(merges)


def dendrogram(merges: list[Merge]) -> ml.Figure:
    n, top, order = len(merges) + 1, merges[-1].height, leaf_order(merges)
    across = ml.plots.axis(-0.5, n - 0.5, step=0)
    up = ml.plots.axis(0, int(top) + 2 if top >= 3 else top * 6 / 5, "height")
    items = ml.plots.lettered([(order.index(i), 0) for i in range(n)])
    alt = "The dendrogram, which joins the clusters at the heights of their merges."
    return ml.plots.figure(alt, ml.plots.axes(across, up, brackets(merges, first=0), items))
