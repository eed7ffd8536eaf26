"""The Euclidean distance between vectors, and for the applied course L1 and cosine too."""

from collections.abc import Sequence

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    calc,
    label,
    letters,
    listed,
    nonnegative,
    positive,
    require,
    sum_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.knn._neighbours import of_whole_length
from mlexam.solvers import knn, linalg
from mlexam.solvers.distances import euclidean, manhattan, squared_euclidean
from mlexam.solvers.exact import argmin, divide, product, total

REVERSED = Slip("reversed", "That is $q - a$. Subtract in the order asked for.")
NO_ROOT = Slip("no-root", "That is the sum of the squares. Take its square root.")
SIZES_ADDED = Slip("sizes-added", "Square the gaps before you add them, and take the root last.")
SIGNS_KEPT = Slip("no-absolute-value", "Take the size of each gap, or opposite signs will cancel.")
DOT_ONLY = Slip("dot-only", "Divide the dot product by both lengths.")
SQUARED_LENGTHS = Slip("squared-lengths", "Divide by the lengths, not by their squares.")
SIMILARITY = Slip("similarity", "That is the similarity. Subtract it from 1.")

STORIES = (
    "A music service describes each song by a vector of features.",
    "A language model represents each word by a vector.",
    "A shop describes each customer by how their ratings differ from the average.",
    "A photo library describes each image by a vector of features.",
)
VECTORS = (of_whole_length(3, range(-4, 9)), of_whole_length(4, range(-2, 7)))
EITHER_FORM = "You may leave a square root in your answer."


class Given(Givens, frozen=True):
    story: str
    query: Numbers
    points: Sequence[Numbers]  # three to rank by Euclidean distance, or one to measure every way

    def check(self) -> None:
        need = needs.Needs(self)
        need(len(self.points) in (1, 3), "points has 1 or 3 rows")
        need.length("query", 1, 6)
        need.columns("points", len(self.query))


def draw(rng: Rng, course: str) -> Given:
    pool = rng.choice(VECTORS)
    query, first = rng.choice(pool), rng.choice(pool)
    points = [first]
    if course == "foundations":
        points = [[x + rng.nonzero(-5, 5) for x in query] for _ in range(3)]
    gaps = [a - b for a, b in zip(points[0], query, strict=True)]
    require(min(gaps) < 0 < max(gaps), "gaps of both signs")
    return Given(rng.choice(STORIES), query, points)


def pose(q: Question, given: Given) -> None:
    query, (a, *others) = given.query, given.points
    names = [name.lower() for name in letters(given.points)]
    stored = r", \quad ".join(f"{n} = {tex(x)}" for n, x in zip(names, given.points, strict=True))
    q.show(
        f"{given.story} A new example $q = {tex(query)}$ is compared with "
        f"{'three stored examples' if others else 'a stored example'}:",
        f"$${stored}$$",
    )

    gaps = q.ask(
        "difference",
        "Find the difference $a - q$.",
        linalg.subtract(a, query),
        hint="Subtract entry by entry.",
        slips={REVERSED: linalg.subtract(query, a)},
        work=lambda key: [
            "Each entry is the gap in one feature.",
            f"$$a - q = {tex(a)} - {tex(query)} = {tex(key)}$$",
        ],
    )
    l1 = total(map(abs, gaps))
    if not others:
        q.ask(
            "manhattan",
            "Find the $L_1$ (Manhattan) distance between $a$ and $q$.",
            l1,
            hint="Travel along one axis at a time.",
            slips={SIGNS_KEPT: total(gaps)},
            work=lambda key: [
                "Add the sizes of the gaps, whatever their signs.",
                calc(r"\|a - q\|_1", key, "{}", sum_of("abs({})", gaps)),
            ],
            standalone=True,
        )
    length = q.ask(
        "euclidean",
        f"Find the {'Euclidean' if others else '$L_2$ (Euclidean)'} distance between $a$ and $q$. "
        + EITHER_FORM,
        linalg.norm(gaps),
        hint="Use Pythagoras' theorem on the gaps.",
        slips={NO_ROOT: linalg.squared_norm(gaps), SIZES_ADDED: l1},
        possible=nonnegative,
        work=lambda key: [
            "Square the gaps, add them and take the root.",
            calc(r"\|a - q\|", key, "sqrt({})", sum_of("{}^2", gaps)),
        ],
        standalone=not others,
    )
    if others:
        ask_nearest(q, query, others, length)
    else:
        ask_cosine(q, query, a)


def ask_nearest(q: Question, query: Numbers, others: Sequence[Numbers], first: Expr) -> None:
    rest = q.ask(
        "others",
        f"Find the Euclidean distances from $q$ to $b$ and to $c$. {EITHER_FORM}",
        knn.distances(others, query, euclidean),
        kind=vector(["$b$", "$c$"]),
        points=2,
        hint="Find the gaps first, as you did for $a$.",
        slips={
            NO_ROOT: knn.distances(others, query, squared_euclidean),
            SIZES_ADDED: knn.distances(others, query, manhattan),
        },
        possible=nonnegative,
        work=lambda key: [
            "Take each difference from $q$, and find its length in the same way.",
            *(
                calc(rf"\|{n} - q\|", d, "sqrt({})", sum_of("{}^2", linalg.subtract(x, query)))
                for n, x, d in zip("bc", others, key, strict=True)
            ),
        ],
    )
    q.ask(
        "nearest",
        "Which stored example is the nearest neighbour of $q$?",
        "abc"[argmin([first, *rest])],
        kind=label("abc"),
        hint="To compare square roots, compare their squares.",
        work=lambda key: [
            "The squared distances to $a$, $b$ and $c$ are "
            f"{listed([f'${tex(d**2)}$' for d in (first, *rest)])}, so ${key}$ is the nearest."
        ],
    )


def ask_cosine(q: Question, query: Numbers, a: Numbers) -> None:
    lengths = q.ask(
        "lengths",
        "Find the Euclidean length of each vector.",
        [linalg.norm(a), linalg.norm(query)],
        kind=vector([r"$\|a\|$", r"$\|q\|$"]),
        hint="A vector's length is its distance from the origin.",
        slips={NO_ROOT: [linalg.squared_norm(a), linalg.squared_norm(query)]},
        possible=positive,
        work=lambda key: [
            "Square the entries, add them and take the root.",
            calc(r"\|a\|", key[0], "sqrt({})", sum_of("{}^2", a)),
            calc(r"\|q\|", key[1], "sqrt({})", sum_of("{}^2", query)),
        ],
    )
    dot = linalg.dot(a, query)
    similarity = divide(dot, product(lengths))
    q.ask(
        "cosine",
        "Find the cosine distance between $a$ and $q$, which is one minus their cosine similarity.",
        1 - similarity,
        hint="The similarity is the cosine of the angle between them. Start from the dot product.",
        slips={
            SIMILARITY: similarity,
            DOT_ONLY: 1 - dot,
            SQUARED_LENGTHS: 1 - similarity / product(lengths),
        },
        work=lambda key: [
            "The similarity is the dot product over both lengths, so only the directions matter.",
            calc(r"a \cdot q", dot, "{}", sum_of("{} * {}", a, query)),
            calc(r"1 - \frac{a \cdot q}{\|a\| \, \|q\|}", key, "1 - {} / ({} * {})", dot, *lengths),
        ],
    )


FAMILY = Family(
    id="distances",
    title="Distances between feature vectors",
    topic="knn",
    courses=("foundations", "applied"),
    minutes=5,
    level=1,
    calculator=False,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
