"""Agglomerative clustering of a few items from a table of dissimilarities."""

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations
from typing import Literal

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    letters,
    listed,
    maybe,
    plots,
    positive,
    subset,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.patterns import distance_grid
from mlexam.records.figures import Figure
from mlexam.solvers import linkage, mds
from mlexam.solvers.exact import Vec, rows
from mlexam.solvers.linkage import Cluster, Merge

Rule = Literal["single", "complete", "average"]

RULES: dict[Rule, str] = {"single": "smallest", "complete": "largest", "average": "mean"}
OTHER_LINKAGE = {
    rule: Slip(f"{rule}-linkage", f"That is {rule} linkage, which takes the {word} value.")
    for rule, word in RULES.items()
}
SIZES_IGNORED = Slip("sizes-ignored", "Average over all pairs of items: a larger part counts more.")

STORIES = (
    "A linguist scores how different five dialects are.",
    "A gardener scores how different five varieties of rose are.",
    "A tasting panel scores how different five cheeses are.",
    "An editor scores how different five news stories are.",
)
MOST_ITEMS = 7
NAMES = letters(range(MOST_ITEMS))


class Given(Givens, frozen=True):
    story: str
    distances: Sequence[Numbers]
    linkage: Rule

    def check(self) -> None:
        need = needs.Needs(self)
        need.distances("distances", 4, MOST_ITEMS)
        first, second, *_ = sorted(mds.pairs(self.distances))
        need(first < second, "distances has no tie for the nearest pair")


def draw(rng: Rng, linkage: Rule) -> Given:
    distances = [[0] * 5 for _ in range(5)]
    for (i, j), d in zip(combinations(range(5), 2), rng.sample(range(2, 21), 10), strict=True):
        distances[i][j] = distances[j][i] = d
    return Given(rng.choice(STORIES), distances, linkage)


def pose(q: Question, given: Given) -> None:
    D, rule = rows(given.distances), given.linkage
    items, names = range(len(D)), letters(D)
    q.show(
        given.story,
        distance_grid(D),
        "Agglomerative clustering starts with each item alone, and keeps merging the two nearest "
        f"clusters. Use **{rule} linkage**: the distance between two clusters is the {RULES[rule]} "
        "of the table's values over all pairs with one item from each.",
    )

    nearest = min(combinations(items, 2), key=lambda pair: D[pair[0]][pair[1]])
    a, b = sorted(
        q.ask(
            "first",
            "Which two items merge first?",
            set(nearest),
            kind=subset(names),
            hint="At the start, the distances between clusters are those in the table.",
            possible=lambda pair: len(pair) == 2,
            work=lambda key: [
                f"The smallest value off the diagonal is ${tex(D[nearest[0]][nearest[1]])}$, "
                f"between {listed([NAMES[i] for i in nearest])}."
            ],
        )
    )

    others, rivals = [i for i in items if i not in (a, b)], [r for r in RULES if r != rule]

    def from_pair(method: Rule) -> Vec:
        return [linkage.between(D, (a, b), (i,), method) for i in others]

    updated = q.ask(
        "distances",
        "Find the distance from this cluster to each of the other items, in alphabetical order.",
        from_pair(rule),
        points=2,
        hint="Each other item has two values to combine: one for each member of the cluster.",
        slips={OTHER_LINKAGE[rival]: from_pair(rival) for rival in rivals},
        possible=positive,
        work=lambda key: updating(given, (a, b), others),
    )

    # Both members take the cluster's distances, so that the later merges follow from that answer.
    merged = rows(D)
    for i, d in zip(others, updated, strict=True):
        merged[a][i] = merged[i][a] = merged[b][i] = merged[i][b] = d
    merged[a][b] = merged[b][a] = 0 * merged[a][b]
    nearest_next = linkage.merges(merged, rule)[1]
    second = q.ask(
        "second",
        "Which items are in the cluster that the second merge makes?",
        set(nearest_next.members),
        kind=subset(names),
        hint="Compare your new distances with those between the items that are still alone.",
        possible=lambda found: (len(found), len(found & {a, b})) in ((2, 0), (3, 2)),
        work=lambda key: [
            f"The nearest clusters are now {name(nearest_next.left)} and "
            f"{name(nearest_next.right)}, at ${tex(nearest_next.height, True)}$. "
            "Every other pair is farther apart."
        ],
    )

    heights, part = finish(merged, {a, b}, second, rule)
    q.require(
        len(set(heights)) == len(heights),
        "distances give each merge a different height",
        pinned=True,
    )
    numbers = [str(number) for number in range(2, len(D))]
    # After a wrong (b), a student may still take the later distances from the printed table.
    afresh = maybe(lambda: finish(D, {a, b}, second, rule)) or (heights, part)

    def heights_by(method: linkage.Method) -> Vec | None:
        found = maybe(lambda: [merge.height for merge in linkage.merges(D, method)[1:]])
        return None if found == heights else found

    q.ask(
        "heights",
        "A merge's height is the distance between the two clusters that it joins. "
        f"Find the heights of merges {listed(numbers)}.",
        heights,
        kind=vector([f"merge {number}" for number in numbers]),
        points=3,
        hint="After each merge, find the new cluster's distance to each cluster that is left.",
        slips={
            **{OTHER_LINKAGE[rival]: heights_by(rival) for rival in rivals},
            SIZES_IGNORED: heights_by("weighted") if rule == "average" else None,
        },
        also=[[heights[0], *afresh[0][1:]], afresh[0]],
        work=lambda key: merging(given),
        standalone=True,
    )

    q.ask(
        "cut",
        "Stop when two clusters are left. Which items are in "
        + ("the smaller one?" if len(D) % 2 else "the one that holds A?"),
        part,
        kind=subset(names),
        hint="Undo the last merge.",
        also=[afresh[1]],
        work=lambda key: [
            f"Before the last merge, the clusters are {name(key)} and {name(set(items) - key)}."
        ],
    )


def finish(D: list[Vec], first: set[int], second: set[int], rule: Rule) -> tuple[Vec, set[int]]:
    """The heights from merge 2 on and a part of the last merge, whichever merges came first.

    That is the smaller part, unless an even number of items could leave two of one size.
    """
    newcomer = max(second - first)
    height = linkage.between(D, second - {newcomer}, [newcomer], rule)
    # Shrinking the distances inside those two clusters forces their merges, and moves no other.
    forced, least = rows(D), min(d for row in D for d in row if d > 0)
    for cluster, distance in ((second, least / 2), (first, least / 4)):
        for i, j in permutations(cluster, 2):
            forced[i][j] = distance
    later = linkage.merges(forced, rule)[2:]
    part = min(later[-1].left, later[-1].right, key=len if len(D) % 2 else min)
    return [height, *(merge.height for merge in later)], set(part)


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
    return arithmetic(distance, template, *values, decimals=True)


def updating(given: Given, pair: Cluster, others: list[int]) -> Work:
    cells = [combining(given, pair, (i,)) for i in others]
    return [
        f"Take the {RULES[given.linkage]} of each item's values with {listed(name(pair))}.",
        table({"Item": [NAMES[i] for i in others], f"Distance to {name(pair)}": cells}),
    ]


def merging(given: Given) -> Work:
    merges = linkage.merges(given.distances, given.linkage)
    updates = [
        "; ".join(f"{name(c)}: {combining(given, merge.members, c)}" for c in merge.distances)
        for merge in merges[1:]
    ]
    return [
        "Merge the nearest pair, find the new cluster's distances from the table, and repeat.",
        table(
            {
                "Merge": range(2, len(merges) + 1),
                "Joins": [f"{name(m.left)} and {name(m.right)}" for m in merges[1:]],
                "Height": [merge.height for merge in merges[1:]],
                "New distances": updates,
            },
            decimals=True,
        ),
        dendrogram(merges),
    ]


def dendrogram(merges: list[Merge]) -> Figure:
    n, top = len(merges) + 1, merges[-1].height
    leaves: dict[Cluster, list[int]] = {(i,): [i] for i in range(n)}
    for merge in merges:
        leaves[merge.members] = leaves[merge.left] + leaves[merge.right]
    order = leaves[merges[-1].members]
    tops: dict[Cluster, tuple[float, float]] = {(i,): (order.index(i), 0) for i in order}
    brackets = []
    for merge in merges:
        left, right, height = tops[merge.left], tops[merge.right], float(merge.height)
        brackets.append(plots.path([left, (left[0], height), (right[0], height), right]))
        tops[merge.members] = ((left[0] + right[0]) / 2, height)
    return plots.figure(
        "The dendrogram, which joins the clusters at the heights of their merges.",
        plots.axes(
            plots.axis(-0.5, n - 0.5, step=0),
            plots.axis(0, int(top) + 2 if top >= 3 else top * 6 / 5, "height"),
            *brackets,
            plots.scatter([tops[i,] for i in range(n)], names=NAMES[:n]),
        ),
    )


FAMILY = Family(
    id="agglomerative",
    title="Agglomerative clustering",
    topic="clustering",
    courses=("applied",),
    minutes=8,
    level=2,
    calculator=False,
    options={"linkage": tuple(RULES)},
    given=Given,
    draw=draw,
    pose=pose,
)
