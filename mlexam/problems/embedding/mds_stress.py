"""Compare two embeddings of four objects by their stress."""

from collections.abc import Sequence
from itertools import combinations
from math import isqrt
from typing import Literal

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    grid,
    label,
    letters,
    nonnegative,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.patterns import distance_grid
from mlexam.solvers import linalg, mds
from mlexam.solvers.distances import manhattan, squared_euclidean
from mlexam.solvers.exact import Vec, argmin

SQUARED = Slip("squared-distances", "Those are the squares of the distances.")
OTHER_METRIC = Slip("other-metric", "Those are Manhattan distances. Use Euclidean ones.")
TWICE = Slip("pairs-twice", "You counted each pair twice. The sum takes AB, but not BA as well.")
NOT_SQUARED = Slip("not-squared", "Square each difference before you add.")
ROOT = Slip("root", "This question's stress has no square root.")
LARGER = Slip("larger-stress", "Stress measures misfit, so MDS prefers the smaller value.")

# Four points of the plane whose six distances are all whole.
SHAPES = (
    ((0, 0), (3, 0), (0, 4), (3, 4)),
    ((0, 4), (3, 0), (6, 4), (3, 8)),
    ((0, 0), (3, 0), (6, 0), (3, 4)),
    ((0, 0), (4, 0), (8, 0), (4, 3)),
)
PAIRS = list(combinations(range(4), 2))
PAIR_NAMES = [a + b for a, b in combinations("ABCD", 2)]
STORIES = (
    "A tasting panel rates how different four cheeses are.",
    "Listeners rate how different four accents sound.",
    "A survey records how differently four parties vote.",
    "Shoppers rate how unlike each other four brands are.",
)


class Given(Givens, frozen=True):
    story: str
    D: Sequence[Numbers]
    P: Sequence[Numbers]
    Q: Sequence[Numbers]

    def check(self) -> None:
        need = needs.Needs(self)
        need.distances("D", 4)
        need.length("P Q", 4)
        need.columns("P Q", 1 if len(self.P[0]) == 1 else 2)


def draw(rng: Rng, dimensions: Literal[1, 2]) -> Given:
    P, Q = layout(rng, dimensions), layout(rng, dimensions)
    while not 0 < sum((p - q) ** 2 for p, q in zip(gaps(P), gaps(Q), strict=True)) <= 30:
        Q = layout(rng, dimensions)  # rivals must be alike, or the winner is plain to see
    D = [[0] * 4 for _ in range(4)]
    for (i, j), p, q in zip(PAIRS, gaps(P), gaps(Q), strict=True):
        D[i][j] = D[j][i] = max(1, rng.integer(min(p, q) - 1, max(p, q) + 1))
    return Given(rng.choice(STORIES), D, P, Q)


def layout(rng: Rng, dimensions: int) -> list[list[int]]:
    if dimensions == 1:
        return [[x] for x in rng.sample(range(10), 4)]
    (right, up), turn = rng.integers(2, 0, 2), rng.choice([1, -1])
    return [[x + right, y + up][::turn] for x, y in rng.shuffled(rng.choice(SHAPES))]


def gaps(points: list[list[int]]) -> list[int]:
    """Whole distances, for `draw`."""
    return [
        isqrt(sum((a - b) ** 2 for a, b in zip(points[i], points[j], strict=True)))
        for i, j in PAIRS
    ]


def pose(q: Question, given: Given) -> None:
    on_a_line, targets = len(given.P[0]) == 1, mds.pairs(given.D)
    places = {
        f"Embedding {name}": [point[0] if on_a_line else point for point in points]
        for name, points in (("P", given.P), ("Q", given.Q))
    }
    q.show(
        rf"{given.story} The table gives the dissimilarity $\delta_{{ij}}$ of each pair.",
        distance_grid(given.D),
        f"Two embeddings place the four {'on a line' if on_a_line else 'in the plane'}.",
        grid(["", *letters(given.D)], places),
        r"MDS judges an embedding by its stress, $S = \sum_{i < j} (d_{ij} - \delta_{ij})^2$, "
        "where $d_{ij}$ is the Euclidean distance in the embedding and each pair counts once.",
    )

    distances = q.ask(
        "distances",
        "Find the distance between each pair in embedding P.",
        mds.pairs(mds.pairwise(given.P)),
        kind=vector(PAIR_NAMES),
        points=2,
        hint="Use the positions in P alone. The dissimilarities play no part yet.",
        slips={
            SQUARED: mds.pairs(mds.pairwise(given.P, squared_euclidean)),
            OTHER_METRIC: None if on_a_line else mds.pairs(mds.pairwise(given.P, manhattan)),
        },
        possible=nonnegative,
        work=lambda key: measuring(given.P, key),
    )

    def ask_stress(name: str, embedded: Vec, points: int) -> Expr:
        stress = squared_euclidean(embedded, targets)
        q.require(stress > 2 and stress != manhattan(embedded, targets), "a gap of 2 or more")
        sizes, root = manhattan(embedded, targets), linalg.norm(linalg.subtract(embedded, targets))
        return q.ask(
            f"stress-{name.lower()}",
            f"Find the stress of embedding {name}.",
            stress,
            points=points,
            hint="Compare each pair's distance in the embedding with its dissimilarity.",
            slips={TWICE: 2 * stress, NOT_SQUARED: sizes, ROOT: root if root != sizes else None},
            possible=nonnegative,
            work=lambda key: straining(name, embedded, targets, key),
        )

    stresses = [ask_stress("P", distances, 1), ask_stress("Q", mds.pairs(mds.pairwise(given.Q)), 2)]
    best = argmin(stresses)
    q.ask(
        "better",
        "Which embedding does MDS prefer?",
        "PQ"[best],
        kind=label("PQ"),
        hint="Ask what a stress of zero would mean.",
        slips={LARGER: "QP"[best]},
        work=lambda key: [
            f"MDS tries to preserve the pairwise distances, so it prefers the smaller stress: "
            f"{key}, as ${tex(stresses[best])} < {tex(stresses[1 - best])}$."
        ],
    )


def measuring(points: Sequence[Numbers], distances: Vec) -> Work:
    on_a_line = len(points[0]) == 1
    outer, term = ("{}", "abs({} - {})") if on_a_line else ("sqrt({})", "({} - {})^2")
    sums = [
        arithmetic(d, outer, sum_of(term, points[i], points[j]))
        for (i, j), d in zip(PAIRS, distances, strict=True)
    ]
    return [
        "On a line, a distance is the size of the gap between two positions."
        if on_a_line
        else "Add the squared gaps in the two coordinates, and take the root.",
        table({"Pair": PAIR_NAMES, "Distance in P": sums}),
    ]


def straining(name: str, embedded: Vec, targets: Vec, stress: Expr) -> Work:
    misfits = linalg.subtract(embedded, targets)
    return [
        f"Set each distance in {name} against its dissimilarity, and add the squared differences.",
        grid(
            ["Pair", *PAIR_NAMES], {"$d$": embedded, r"$\delta$": targets, r"$d - \delta$": misfits}
        ),
        calc(f"S_{name}", stress, "{}", sum_of("{}^2", misfits)),
    ]


FAMILY = Family(
    id="mds-stress",
    title="Stress in multidimensional scaling",
    topic="embedding",
    courses=("applied",),
    minutes=6,
    level=1,
    calculator=False,
    options={"dimensions": (1, 2)},
    given=Given,
    draw=draw,
    pose=pose,
)
