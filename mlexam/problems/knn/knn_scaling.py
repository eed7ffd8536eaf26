"""The nearest neighbour before and after a change of scale or of metric."""

from collections.abc import Sequence
from typing import Literal

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    arithmetic,
    calc_array,
    label,
    letters,
    require,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.knn._neighbours import ask_distances, of_whole_length
from mlexam.problems.patterns import point_table
from mlexam.solvers import knn, linalg
from mlexam.solvers.distances import cosine, cosine_similarity, manhattan, squared_euclidean
from mlexam.solvers.exact import Vec, argmin, divide

Change = Literal["scale", "manhattan", "cosine"]

NOT_SHIFTED = Slip("not-shifted", "Subtract the minimum before you divide by the range.")
OVER_MAXIMUM = Slip("over-maximum", "Divide by the range, not by the maximum.")
SIMILARITY = Slip("similarity", "Those are the similarities. Subtract each from 1.")
UNCHANGED = Slip("unchanged", "That was the class before the change. Use the new distances.")

STORIES = {
    "scale": (
        ("houses by their area in square metres and age in years", ("brick", "stone", "wood")),
        ("films by their length in minutes and size of cast", ("action", "comedy", "drama")),
        ("fish by their length in millimetres and age in months", ("carp", "perch", "trout")),
    ),
    "manhattan": (
        ("shops by their blocks east and north of the station", ("books", "food", "toys")),
        ("teas by their sweetness and strength scores", ("black", "green", "white")),
        ("songs by their tempo and loudness scores", ("folk", "jazz", "rock")),
    ),
    "cosine": (
        ("articles by their counts of three keywords", ("art", "sport", "travel")),
        ("emails by their counts of three keywords", ("home", "spam", "work")),
        ("reviews by their counts of three keywords", ("book", "film", "game")),
    ),
}
LESSONS = {
    "scale": "Before rescaling, $x_1$ counted for more only because its range is wider.",
    "manhattan": "Euclidean distance punishes one large gap more than Manhattan distance does.",
    "cosine": "Cosine distance compares the proportions of the counts, and ignores their size.",
}
COUNTS = of_whole_length(3, range(9))
# Pairs of gaps in which the first is the shorter in L2 and the second is the shorter in L1.
RIVALS = (((2, 2), (3, 0)), ((3, 2), (4, 0)), ((3, 3), (5, 0)), ((4, 2), (5, 0)), ((4, 3), (5, 1)))


class Given(Givens, frozen=True):
    story: str
    classes: tuple[str, str, str]
    points: Sequence[Numbers]
    y: list[int]
    query: Numbers
    change: Change

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y", 4)
        need.index("y", 3)
        need.length("query", 2, 2 if self.change == "scale" else 6)
        need.columns("points", len(self.query))
        first, second, *_ = (max(xs) - min(xs) for xs in zip(*self.points, strict=True))
        need(self.change != "scale" or first > second, "points have a wider range in x1 than in x2")


def draw(rng: Rng, change: Change) -> Given:
    if change == "scale":
        columns = []
        for low, step in (10 * rng.integer(4, 9), rng.choice([5, 10])), (rng.integer(2, 4), 1):
            inside, *tenths = [rng.integer(1, 9), 0, 10, *rng.sample(range(1, 10), 2)]
            columns.append([low + step * i for i in (inside, *rng.shuffled(tenths))])
        query, *points = map(list, zip(*columns, strict=True))
    elif change == "manhattan":
        query = rng.integers(2, 6, 9)
        far = [(rng.integer(4, 6), rng.integer(2, 5)) for _ in range(2)]
        near = rng.choice(RIVALS) if rng.chance(70) else rng.points(2, 1, 4)
        points = [
            [x + rng.nonzero(-1, 1) * gap for x, gap in zip(query, rng.shuffled(gaps), strict=True)]
            for gaps in rng.shuffled([*near, *far])
        ]
    else:
        query, *points = rng.sample(COUNTS, 5)
    require(len(set(map(tuple, [query, *points]))) == 5, "points that differ")
    y = rng.shuffled([0, 1, 2, rng.integer(0, 2)])
    given = Given(*rng.choice(STORIES[change]), points, y, query, change)
    # The class stays the same now and then, or it could be guessed that it changes.
    before = knn.classify(points, y, query, 1, squared_euclidean)
    require(y[argmin(changed(given))] != before or rng.chance(35), "mostly a change of class")
    return given


def changed(given: Given) -> Vec:
    if given.change == "scale":
        query, *points = knn.min_max_scale(given.points, [given.query, *given.points])
        return knn.distances(points, query, squared_euclidean)
    metric = cosine if given.change == "cosine" else manhattan
    return knn.distances(given.points, given.query, metric)


def pose(q: Question, given: Given) -> None:
    points, query, names = given.points, given.query, letters(given.points)
    y = [given.classes[c] for c in given.y]
    q.show(
        f"A data set describes {given.story}. The query $Q = {tex(query)}$ is given the class "
        "of its single nearest neighbour.",
        point_table(points, {"Class": y}),
    )

    def ask_class(name: str, prompt: str, distances: Vec, old: str | None, lesson: str) -> str:
        nearest = argmin(distances)
        return q.ask(
            name,
            prompt,
            y[nearest],
            kind=label(given.classes),
            hint="Find the smallest of those distances.",
            slips={UNCHANGED: old},
            work=lambda key: [
                f"The nearest point is {names[nearest]}, of class {key}. {lesson}".strip()
            ],
            standalone=True,
        )

    raw = ask_distances(q, points, query, "euclidean")
    ask_class("class", "Which class does Euclidean distance give?", raw, None, "")
    if given.change == "scale":
        new = ask_rescaled(q, points, query)
    elif given.change == "cosine":
        new = ask_cosine(q, points, query)
    else:
        prompt = (
            "Now change the metric. Find the Manhattan ($L_1$) distance from $Q$ to each point."
        )
        new = ask_distances(q, points, query, "manhattan", "new-distances", prompt)
    old, lesson = y[argmin(raw)], LESSONS[given.change]
    if y[argmin(new)] == old:
        lesson += " Here that does not change the class."
    ask_class("new-class", "Which class is predicted now?", new, old, lesson)


def ask_rescaled(q: Question, points: Sequence[Numbers], query: Numbers) -> Vec:
    ends = [(x, min(c), max(c)) for x, c in zip(query, zip(*points, strict=True), strict=True)]
    target, *scaled = knn.min_max_scale(points, [query, *points])
    wrong, *alike = (
        [divide(x - low, high) for x, (_, low, high) in zip(point, ends, strict=True)]
        for point in (query, *points)
    )
    q.show(
        r"Now rescale each feature by $x' = (x - \min) / (\max - \min)$, where the minimum and the "
        "maximum are those of that feature over the four training points."
    )
    moved = q.ask(
        "scaled-query",
        "Find the rescaled query.",
        target,
        hint="Each feature has its own minimum and its own range.",
        slips={
            NOT_SHIFTED: [divide(x, high - low) for x, low, high in ends],
            OVER_MAXIMUM: wrong,
        },
        work=lambda key: [
            "Each feature becomes its share of the way from the minimum to the maximum.",
            calc_array(
                "Q'",
                key,
                [Terms("({} - {}) / ({} - {})", x, a, b, a) for x, a, b in ends],
                decimals=True,
            ),
            "The training points are rescaled in the same way.",
            table({"Point": letters(scaled), "$(x_1', x_2')$": scaled}, decimals=True),
        ],
    )
    prompt = (
        "Find the squared Euclidean distance from $Q$ to each point, with all of them rescaled."
    )
    # Whoever divides the query by the maximum does the same to the training points.
    also = [knn.distances(alike, wrong, squared_euclidean)] if moved == wrong else []
    return ask_distances(q, scaled, moved, "euclidean", "new-distances", prompt, also)


def ask_cosine(q: Question, points: Sequence[Numbers], query: Numbers) -> Vec:
    similarities = knn.distances(points, query, cosine_similarity)
    return q.ask(
        "new-distances",
        "Now change the metric. Find the cosine distance, which is one minus the cosine "
        "similarity, from $Q$ to each point.",
        knn.distances(points, query, cosine),
        kind=vector(letters(points)),
        points=3,
        hint="The similarity is the dot product divided by both lengths.",
        slips={SIMILARITY: similarities},
        possible=lambda values: all(0 <= value <= 2 for value in values),
        work=lambda key: angles(points, query, key),
    )


def angles(points: Sequence[Numbers], query: Numbers, distances: Vec) -> Work:
    size = linalg.norm(query)
    rows = [(linalg.dot(x, query), linalg.norm(x), x) for x in points]
    return [
        r"The cosine distance is $1 - (x \cdot Q) / (\|x\| \, \|Q\|)$, and the length of $Q$ is "
        f"{arithmetic(size, 'sqrt({})', sum_of('{}^2', query))}.",
        table(
            {
                "Point": letters(points),
                r"$x \cdot Q$": [
                    arithmetic(dot, "{}", sum_of("{} * {}", x, query)) for dot, _, x in rows
                ],
                r"$\|x\|$": [length for _, length, _ in rows],
                "Cosine distance": [
                    arithmetic(d, "1 - {} / ({} * {})", dot, length, size)
                    for d, (dot, length, _) in zip(distances, rows, strict=True)
                ],
            }
        ),
    ]


FAMILY = Family(
    id="knn-scaling",
    title="Changing the scale or the metric",
    topic="knn",
    courses=("applied",),
    minutes=7,
    level=2,
    calculator=False,
    options={"change": tuple(STORIES)},
    given=Given,
    draw=draw,
    pose=pose,
)
