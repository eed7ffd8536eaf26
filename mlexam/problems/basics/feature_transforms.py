"""Find the feature that lets a threshold split two classes that no straight line can."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    choice,
    grid,
    label,
    letters,
    maybe,
    plots,
    require,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.patterns import lettered_by_class, point_table
from mlexam.solvers import exact, svm, thresholds
from mlexam.solvers.exact import Vec
from mlexam.solvers.statistics import mean

NEGATIVE_SQUARE = Slip("negative-square", "The square of a negative number is positive.")
SIGNS_DROPPED = Slip("signs-dropped", "Keep the sign of each coordinate when you put it in.")
CLASS_MEANS = Slip("class-means", "That is midway between the class means. Use the gap's ends.")


class Feature(NamedTuple):
    text: str
    template: str
    of: Callable[[Any, Any], Any]


FEATURES = {
    "radius": Feature("$z = x_1^2 + x_2^2$", "{0}^2 + {1}^2", lambda a, b: a * a + b * b),
    "product": Feature("$z = x_1 x_2$", "{0} * {1}", lambda a, b: a * b),
    "first": Feature("$z = x_1^2$", "{0}^2", lambda a, b: a * a),
    "second": Feature("$z = x_2^2$", "{1}^2", lambda a, b: b * b),
    "gap": Feature("$z = |x_1 - x_2|$", "abs({0} - {1})", lambda a, b: abs(a - b)),
    "sum": Feature("$z = |x_1 + x_2|$", "abs({0} + {1})", lambda a, b: abs(a + b)),
}
# For each feature, the largest value of the lower class and the smallest of the upper one.
GAPS = {
    "radius": ((2, 8), (4, 9), (5, 9)),
    "product": ((-1, 1), (-2, 1), (-1, 2)),
    "first": ((1, 4), (1, 9)),
    "second": ((1, 4), (1, 9)),
    "gap": ((1, 3), (2, 4)),
    "sum": ((1, 3), (2, 4)),
}
GRID = [(a, b) for a, b in product(range(-3, 4), repeat=2) if a or b]
STORIES = (
    ("parts by their errors in length and in width", ("cast", "forged")),
    ("radio signals by two voltage readings", ("voice", "data")),
    ("cells by two standardised measurements", ("healthy", "infected")),
    ("rocks by their positions east and north of a marker", ("chalk", "flint")),
)


class Given(Givens, frozen=True):
    story: str
    classes: tuple[str, str]
    points: Sequence[Point]
    y: list[int]
    offered: list[str]
    query: Point

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y", 3, needs.FITS_A_PAGE)
        need.within("points", -3, 3)
        need.classes("y")
        need.length("offered", 2, len(FEATURES))
        need.among("offered", FEATURES)
        need.distinct("offered")
        works = [thresholds.separable(values(name, self.points), self.y) for name in self.offered]
        need(sum(works) == 1, "offered has just one feature that separates the classes")
        line = maybe(lambda: svm.fit(self.points, [2 * c - 1 for c in self.y]))
        need(line is None, "no straight line separates the points")


def draw(rng: Rng) -> Given:
    name = rng.choice(list(FEATURES))
    f, (low, high) = FEATURES[name].of, rng.choice(GAPS[name])
    regions = rng.shuffled([[p for p in GRID if f(*p) <= low], [p for p in GRID if f(*p) >= high]])
    groups = []
    for region in regions:
        # Each class has a pair of opposite points, so no straight line can separate the two.
        a, b = rng.choice(region)
        pair = [(a, b), (-a, -b)]
        groups.append(pair + rng.sample([p for p in region if p not in pair], 2))
    samples = sorted((p, c) for c, group in enumerate(groups) for p in group)
    points, y = [p for p, _ in samples], [c for _, c in samples]
    failing = [n for n in FEATURES if not thresholds.separable(values(n, points), y)]
    require(len(failing) >= 3, "three features that fail")
    query = rng.choice([p for p in rng.choice(regions) if p not in points])
    offered = rng.shuffled([name, *rng.sample(failing, 3)])
    story, classes = rng.choice(STORIES)
    return Given(story, classes, points, y, offered, query)


def values(name: str, points: Sequence[Point]) -> Vec:
    return exact.vector(FEATURES[name].of(*p) for p in points)


def pose(q: Question, given: Given) -> None:
    points, names, y = given.points, letters(given.points), [given.classes[c] for c in given.y]
    q.show(
        f"A dataset describes {given.story}. No straight line separates its two classes, "
        "so each point is to be transformed into one new feature, $z$.",
        point_table(points, {"Class": y}),
        plots.figure(
            "The points of the table, marked by class.",
            plots.plane(*lettered_by_class(points, given.y, given.classes)),
        ),
    )

    offered = {FEATURES[name].text: name for name in given.offered}
    picked = q.ask(
        "feature",
        "With which feature can a single threshold on $z$ separate the classes?",
        next(t for t, n in offered.items() if thresholds.separable(values(n, points), y)),
        kind=choice(list(offered)),
        points=2,
        hint="Look for what one class has in common: closeness to the origin, to an axis or to a "
        "diagonal, or the signs of its coordinates.",
        work=lambda _: comparing(given),
    )

    name = offered[picked]
    feature, transformed = FEATURES[name], values(name, points)
    if "^2" in feature.template:
        slip = NEGATIVE_SQUARE
        wrong = [
            a * abs(a) * feature.of(1, 0) + b * abs(b) * feature.of(0, 1)
            for a, b in exact.rows(points)
        ]
    else:
        slip, wrong = SIGNS_DROPPED, [feature.of(abs(a), abs(b)) for a, b in points]
    z = q.ask(
        "values",
        "Find that feature's value for each point.",
        transformed,
        kind=vector(names),
        points=2,
        hint="Put brackets round a negative coordinate when you put it in.",
        slips={slip: exact.vector(wrong)},
        work=lambda key: [
            f"Put each point's coordinates into {picked}.",
            table(
                {
                    "Point": names,
                    "Class": y,
                    "$z$": [
                        arithmetic(value, feature.template, *p)
                        for value, p in zip(key, points, strict=True)
                    ],
                }
            ),
        ],
    )

    middle, between_means = thresholds.threshold(z, y), mean(z)  # the classes are the same size
    t = q.ask(
        "threshold",
        "Put the threshold in the middle of the gap between the classes' values. Where is it?",
        middle,
        hint="Sort the values of $z$, and find where the class changes.",
        slips={CLASS_MEANS: between_means if between_means != middle else None},
        work=lambda key: splitting(given, z, key),
    )

    at_query = feature.of(*given.query)
    q.ask(
        "class",
        f"Which class does this rule predict for the point ${tex(given.query)}$?",
        thresholds.classify(z, y, at_query, t),
        kind=label(given.classes),
        hint="Transform the new point in the same way as the others.",
        work=lambda key: [
            f"Its $z$ is {arithmetic(at_query, feature.template, *given.query)}, which is "
            f"{'above' if at_query > t else 'below'} the threshold, on the side of {key}."
        ],
    )


def comparing(given: Given) -> Work:
    rows = {}
    for name in given.offered:
        z = values(name, given.points)
        groups = [[v for v, c in zip(z, given.y, strict=True) if c == k] for k in (0, 1)]
        rows[FEATURES[name].text] = [
            *(f"${tex(min(group))}$ to ${tex(max(group))}$" for group in groups),
            "yes" if thresholds.separable(z, given.y) else "no",
        ]
    return [
        "A threshold works only if one class's values of $z$ all lie strictly below the other's.",
        grid(["Feature", *(f"Range for {c}" for c in given.classes), "Separated?"], rows),
    ]


def splitting(given: Given, z: Vec, t: Expr) -> Work:
    below, above = max(v for v in z if v < t), min(v for v in z if v > t)
    moved = [(p[0], value) for p, value in zip(given.points, z, strict=True)]
    return [
        f"The gap runs from ${tex(below)}$ to ${tex(above)}$. With $z$ as an axis, a straight line "
        "separates the classes." + (" Some points coincide." if len(set(moved)) < len(z) else ""),
        calc("t", t, "({} + {}) / 2", below, above),
        plots.figure(
            "The points with z plotted against x₁. A level line at the threshold splits them.",
            plots.axes(
                plots.axis(-4, 4, "x₁"),
                plots.axis(min(z) - 1, max(z) + 1, "z"),
                *plots.by_class(moved, given.y, given.classes),
                plots.path([(-4, t), (4, t)], "dashed", legend="threshold"),
            ),
        ),
    ]


FAMILY = Family(
    id="feature-transforms",
    title="Transforming features",
    topic="basics",
    courses=("applied",),
    minutes=7,
    level=2,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
