"""Predict with a fitted linear model, read its weights, and see where it extrapolates."""

from collections.abc import Sequence
from typing import NamedTuple

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    grid,
    letters,
    numeral,
    positive,
    require,
    subset,
    sum_of,
    table,
    tex,
)
from mlexam.problems import needs
from mlexam.problems.regression._fitting import NO_INTERCEPT, weight_symbol
from mlexam.solvers import linalg, regression
from mlexam.solvers.exact import divide, exact

SIGN_LOST = Slip("sign-lost", "A negative weight lowers the prediction, so keep its sign.")
ONE_UNIT = Slip("one-unit", "That is the change for a rise of one. Multiply by the actual change.")
NEW_VALUE = Slip("new-value", "That is the new prediction. This part asks how much it changes.")
RISE_ONLY = Slip("rise-only", "That is how far $x_1$ must rise. Add its present value.")
INSIDE = Slip("inside", "Those lie within every range, so the model does not extrapolate.")


class Feature(NamedTuple):
    name: str
    low: int
    high: int
    weights: tuple[int, int]


# What is predicted, what an example is, the range of the intercept, and the features. The first
# weight is positive and the last is negative.
STORIES = (
    (
        "the price of a house, in thousands",
        "house",
        (60, 120),
        (
            Feature("Rooms", 3, 9, (12, 25)),
            Feature("Garden (tens of m²)", 2, 12, (2, 6)),
            Feature("Age (years)", 5, 15, (-4, -2)),
        ),
    ),
    (
        "a courier's time for a round, in minutes",
        "round",
        (30, 50),
        (
            Feature("Distance (km)", 4, 14, (3, 6)),
            Feature("Parcels", 3, 12, (2, 5)),
            Feature("Years in the job", 2, 8, (-3, -2)),
        ),
    ),
    (
        "the drinks that a kiosk sells in a day",
        "day",
        (40, 90),
        (
            Feature("Hours open", 4, 10, (6, 12)),
            Feature("Hours of sun", 2, 9, (3, 8)),
            Feature("Price (coins)", 3, 8, (-7, -3)),
        ),
    ),
    (
        "the yield of a garden, in kilograms",
        "garden",
        (30, 70),
        (
            Feature("Plants", 6, 15, (3, 8)),
            Feature("Doses of feed", 2, 8, (2, 6)),
            Feature("Nights of frost", 2, 9, (-5, -2)),
        ),
    ),
)


class Given(Givens, frozen=True):
    target: str
    noun: str
    weight: str
    names: list[str]
    ranges: Sequence[tuple[Number, Number]]
    theta: Numbers
    x: Numbers
    changed: int
    change: Number
    goal: Number
    queries: Sequence[Numbers]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("names ranges x", 3)
        need(all(low < high for low, high in self.ranges), "ranges run from low to high")
        need.length("theta", 4)
        need(self.theta[1], "theta gives x1 a weight other than 0")
        need.index("changed", 3)
        need(self.change, "change is not 0")
        need.length("queries", 2, 8)
        need.columns("queries", 3)


def draw(rng: Rng, course: str) -> Given:
    target, noun, intercepts, features = rng.choice(STORIES)
    theta = [rng.integer(*intercepts), *(rng.integer(*f.weights) for f in features)]
    x, *queries = ([rng.integer(f.low + 1, f.high - 1) for f in features] for _ in range(5))
    for query in rng.sample(queries, rng.integer(1, 3)):
        j = rng.integer(0, 2)
        query[j] = features[j].high + rng.integer(1, 6) if rng.chance(60) else features[j].low - 1
    changed, change = rng.integer(1, 2), rng.choice([-3, -2, 2, 3, 4])
    require(x[changed] + change > 0, "a feature that stays positive")
    goal = int(regression.predict(theta, x)) + theta[1] * rng.integer(2, 4)
    names, ranges = [f.name for f in features], [(f.low, f.high) for f in features]
    return Given(
        target, noun, weight_symbol(course), names, ranges, theta, x, changed, change, goal, queries
    )


def pose(q: Question, given: Given) -> None:
    theta, x, w, noun = given.theta, given.x, given.weight, given.noun
    q.show(
        f"A linear model predicts {given.target}, as $h(x) = {w}_0 + {w}_1 x_1 + {w}_2 x_2 + "
        f"{w}_3 x_3$. Its fitted weights are $({w}_0, {w}_1, {w}_2, {w}_3) = {tex(theta)}$.",
        table(
            {
                "Feature": [f"$x_{j}$" for j in (1, 2, 3)],
                "Meaning": given.names,
                "Range in the training data": [
                    f"{numeral(low)} to {numeral(high)}" for low, high in given.ranges
                ],
            }
        ),
    )
    prediction = q.ask(
        "prediction",
        f"Find $h(x)$ for a {noun} with $(x_1, x_2, x_3) = {tex(x)}$.",
        regression.predict(theta, x),
        hint="Multiply each feature by its weight, and add the results to the intercept.",
        slips={
            NO_INTERCEPT: linalg.dot(theta[1:], x),
            SIGN_LOST: regression.predict([abs(exact(t)) for t in theta], x),
        },
        possible=positive,
        work=lambda key: [
            f"The prediction is the dot product of ${w}$ with $(1, x_1, x_2, x_3)$.",
            calc("h(x)", key, "{} + {}", theta[0], sum_of("{} * {}", theta[1:], x)),
        ],
    )

    j, change = given.changed + 1, given.change
    effect = exact(theta[j] * change)
    q.ask(
        "effect",
        f"By how much does $h(x)$ change if $x_{j}$ {'rises' if change > 0 else 'falls'} "
        f"by {numeral(abs(exact(change)))} and the other features stay as they are? Give a fall as "
        "negative.",
        effect,
        hint="A weight is the change in the prediction when its feature rises by one.",
        slips={ONE_UNIT: exact(theta[j]), NEW_VALUE: prediction + effect},
        work=lambda key: [
            f"Only the term ${w}_{j} x_{j}$ changes, by the weight times the change in $x_{j}$.",
            calc(r"\Delta h", key, "{} * {}", theta[j], change),
        ],
        standalone=True,
    )

    rise = divide(given.goal - prediction, theta[1])
    q.ask(
        "goal",
        f"With $x_2 = {tex(x[1])}$ and $x_3 = {tex(x[2])}$, what value of $x_1$ gives "
        f"$h(x) = {tex(given.goal)}$?",
        x[0] + rise,
        hint="Find how far your first prediction falls short, and what one unit of $x_1$ adds.",
        slips={RISE_ONLY: rise},
        work=lambda key: [
            f"At $x_1 = {tex(x[0])}$ the prediction is {numeral(prediction)}, and each further "
            f"unit adds {numeral(theta[1])}.",
            calc("x_1", key, "{} + ({} - {}) / {}", x[0], given.goal, prediction, theta[1]),
        ],
        standalone=True,
    )

    names = letters(given.queries)
    outside = {i for i, query in enumerate(given.queries) if strays(given, query)}
    q.show(
        "A prediction is an **extrapolation** if any feature lies outside its training range.",
        grid(
            ["", *names], {f"$x_{k + 1}$": [query[k] for query in given.queries] for k in range(3)}
        ),
    )
    q.ask(
        "extrapolation",
        f"For which of these {noun}s does the model extrapolate?",
        outside,
        kind=subset(names),
        hint="Hold each feature against its range in the first table.",
        slips={INSIDE: set(range(len(names))) - outside},
        work=lambda key: checking(given),
    )


def strays(given: Given, query: Numbers) -> list[int]:
    return [j for j, (low, high) in enumerate(given.ranges) if not low <= query[j] <= high]


def checking(given: Given) -> Work:
    found = [
        ", ".join(f"$x_{j + 1} = {tex(query[j])}$" for j in strays(given, query)) or "none"
        for query in given.queries
    ]
    return [
        "The formula gives a number for any input, but outside these ranges no data has shown "
        "that the trend goes on.",
        table({given.noun.capitalize(): letters(found), "Features out of range": found}),
    ]


FAMILY = Family(
    id="linear-prediction",
    title="Using a linear model",
    topic="regression",
    courses=("foundations", "applied"),
    minutes=4,
    level=1,
    calculator=False,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
