"""The stories, notation and first steps that the logistic families share."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from sympy import Expr

from mlexam.authoring import (
    Givens,
    Numbers,
    Point,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    arithmetic,
    exactly,
    letters,
    listed,
    nonnegative,
    require,
    strictly_between_0_and_1,
    table,
    vector,
)
from mlexam.problems.needs import Needs
from mlexam.records.blocks import Table
from mlexam.records.topics import Course
from mlexam.solvers import logistic
from mlexam.solvers.exact import Scalar, Vec, exact

MAX_SCORE = 8  # beyond this, a probability is 0 or 1 to four figures

BIAS_PENALISED = Slip("bias-penalised", "The penalty covers $w_1$ and $w_2$, but not $b$.")
NO_INTERCEPT = Slip("no-intercept", "Add the intercept to the weighted features.")
SIGNS_LOST = Slip("signs-lost", "Keep the sign of each weight when you multiply.")
SIGN_FLIPPED = Slip("sign-flipped", "The exponent has the wrong sign, which gives the other class.")
OTHER_EVENT = Slip(
    "other-event", r"$P(y = 1 \mid x)$ and the probability of the true label are not the same."
)

STORIES = (
    "A bank predicts whether a loan will be repaid ($y = 1$) from two features of the borrower.",
    "A clinic predicts whether a patient has an infection ($y = 1$) from two blood markers.",
    "A mail server predicts whether a message is spam ($y = 1$) from two features of its text.",
    "A factory predicts whether a pump will fail ($y = 1$) from its heat and its vibration.",
    "A shop predicts whether a visitor will buy ($y = 1$) from two features of the visit.",
)


class Notation(NamedTuple):
    """`negative` is the label of the class that is not 1."""

    weights: tuple[str, ...]
    negative: int

    @property
    def score(self) -> str:
        intercept, *weights = self.weights
        return intercept + "".join(f" + {w} x_{j}" for j, w in enumerate(weights, 1))

    @property
    def together(self) -> str:
        return f"({', '.join(self.weights)})"

    @property
    def entries(self) -> list[str]:
        return [f"${name}$" for name in self.weights]


def notation_of(course: Course, features: int = 2) -> Notation:
    js = range(1, features + 1)
    if course == "foundations":
        return Notation((r"\theta_0", *(rf"\theta_{j}" for j in js)), 0)
    return Notation(("b", *(f"w_{j}" for j in js)), -1)


class Batch(Givens, frozen=True):
    """Three labelled examples, and a model whose weights are `halves` over 2."""

    story: str
    course: Course
    halves: Numbers
    points: Sequence[Point]
    y: list[int]

    @property
    def theta(self) -> Vec:
        return [exact(half) / 2 for half in self.halves]

    @property
    def scores(self) -> Vec:
        return [logistic.score(self.theta, x) for x in self.points]


def check_batch(need: Needs, batch: Batch) -> None:
    need.length("batch.halves", 3)
    need.length("batch.points batch.y", 2, 8)
    need.among("batch.y", (notation_of(batch.course).negative, 1))
    need(
        max(map(abs, batch.scores)) <= MAX_SCORE,
        f"batch gives scores within ±{MAX_SCORE}, so that no probability rounds to 0 or 1",
    )


def draw_batch(rng: Rng, course: Course) -> Batch:
    b, u, v = halves = [rng.nonzero(-2, 2), *rng.sample([-3, -2, -1, 1, 2, 3], 2)]
    by_size: dict[int, list[tuple[int, int]]] = {size: [] for size in range(1, 7)}
    for x1 in range(-2, 4):
        for x2 in range(-2, 4):
            if (size := abs(b + u * x1 + v * x2)) in by_size and (x1 or x2):
                by_size[size].append((x1, x2))
    # Scores of different sizes, since the sigmoids of z and -z would cancel in a sum.
    points = [rng.choice(xs) for xs in rng.sample([xs for xs in by_size.values() if xs], 3)]
    require(all(any(column) for column in zip(*points, strict=True)), "no feature is always 0")
    negative = notation_of(course).negative
    y = rng.shuffled([1, negative, rng.choice([1, negative])])
    return Batch(rng.choice(STORIES), course, halves, points, y)


def model(course: Course, theta: Sequence[Scalar]) -> str:
    notation = notation_of(course, len(theta) - 1)
    short = r"\theta \cdot x" if course == "foundations" else r"w^\top x + b"
    values = f"{notation.together} = {exactly(theta)}"
    return f"the score $z = {short} = {notation.score}$, where ${values}$"


def show_batch(q: Question, batch: Batch) -> None:
    link = (
        r"The labels are 0 and 1, and $h_\theta(x) = \sigma(z) = 1 / (1 + e^{-z})$ is the "
        "probability that $y = 1$."
        if batch.course == "foundations"
        else r"The labels are $-1$ and $1$, and $P(y \mid x) = 1 / (1 + e^{-yz})$."
    )
    q.show(
        f"{batch.story} Its logistic regression has {model(batch.course, batch.theta)}. {link}",
        table({"Example": letters(batch.y), "$(x_1, x_2)$": batch.points, "$y$": batch.y}),
    )


def score_terms(theta: Sequence[Scalar], x: Sequence[Scalar]) -> Terms:
    return Terms("{}" + " + {} * {}" * len(x), theta[0], *chain(*zip(theta[1:], x, strict=True)))


def ask_scores(q: Question, theta: Vec, points: Sequence[Point], marks: int) -> Vec:
    names = letters(points)
    return q.ask(
        "scores",
        f"Find the scores $z$ of {listed(names)}.",
        [logistic.score(theta, x) for x in points],
        kind=vector(names),
        points=marks,
        hint="Multiply each feature by its weight, and add the intercept.",
        slips={
            NO_INTERCEPT: [logistic.score([0, *theta[1:]], x) for x in points],
            SIGNS_LOST: None
            if nonnegative(theta[1:])
            else [logistic.score([theta[0], *map(abs, theta[1:])], x) for x in points],
        },
        work=lambda key: [
            "The score is the intercept plus each feature times its weight.",
            table({"": names, "Score $z$": scoring(theta, points)}),
        ],
    )


def scoring(theta: Vec, points: Sequence[Point]) -> list[str]:
    return [
        arithmetic(logistic.score(theta, x), "{}", score_terms(theta, x), decimals=True)
        for x in points
    ]


def events(batch: Batch) -> list[int]:
    """The label whose probability the course works with, for each example."""
    return batch.y if batch.course == "applied" else [1] * len(batch.y)


def of_class_one(batch: Batch, p: Vec) -> Vec:
    return [v if event == 1 else 1 - v for v, event in zip(p, events(batch), strict=True)]


def ask_probabilities(q: Question, batch: Batch, scores: Vec) -> Vec:
    exponents = [event * z for event, z in zip(events(batch), scores, strict=True)]
    p = [logistic.sigmoid(t) for t in exponents]
    return q.ask(
        "probabilities",
        r"For each example, find $p = P(y = 1 \mid x)$."
        if batch.course == "foundations"
        else r"For each example, find the probability $p = P(y \mid x)$ of its true label.",
        p,
        kind=vector(letters(p)),
        points=2,
        hint="Put each example's score into the formula, and watch the sign of the exponent.",
        slips={
            SIGN_FLIPPED: [1 - v for v in p],
            OTHER_EVENT: [v if y == 1 else 1 - v for v, y in zip(p, batch.y, strict=True)],
        },
        possible=strictly_between_0_and_1,
        work=lambda key: squashing(batch, exponents, key),
    )


def squashing(batch: Batch, exponents: Vec, p: Vec) -> Work:
    cells = [
        arithmetic(v, "1 / (1 + exp({}))", -t, decimals=True)
        for v, t in zip(p, exponents, strict=True)
    ]
    if batch.course == "foundations":
        return [
            "The sigmoid turns a score into the probability of class 1, whatever the true label.",
            by_example({"$z$": exponents, "$p$": cells}),
        ]
    return [
        "The product $yz$ is positive when the score is on the side of the true label.",
        by_example({"$z$": batch.scores, "$yz$": exponents, "$p$": cells}),
    ]


def by_example(columns: dict[str, Sequence[str | int | Expr]]) -> Table:
    return table({"Example": letters(next(iter(columns.values()))), **columns}, decimals=True)
