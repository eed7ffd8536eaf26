"""The soft-margin objective at given weights, and one subgradient step."""

from collections.abc import Sequence
from itertools import product

from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    arithmetic,
    calc,
    calc_array,
    letters,
    listed,
    nonnegative,
    require,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.authoring.notation import bmatrix
from mlexam.problems import needs
from mlexam.problems.patterns import descending
from mlexam.problems.svm import _data
from mlexam.solvers import linalg, svm
from mlexam.solvers.exact import Vec, total

NO_LABELS = Slip("labels-dropped", "Those are the scores. Multiply each by its label.")
NO_BIAS = Slip("no-bias", "Add $b$ to each score before you multiply by the label.")
ERRORS_ONLY = Slip("errors-only", "A point inside the margin counts, even if correctly classified.")
NOT_CLIPPED = Slip("not-clipped", "A slack is never negative. Beyond the margin it is 0.")
NO_HALF = Slip("no-half", "Halve the squared length of $w$.")
PENALTY_SCALED = Slip("penalty-scaled", r"Here $\lambda$ multiplies the slacks, not the penalty.")
BIAS_PENALISED = Slip("bias-penalised", "The penalty covers $w$, but not $b$.")
ALL_POINTS = Slip("all-points", "A point beyond the margin has no slack, so it adds nothing.")
NO_PENALTY = Slip("no-penalty", r"Add the gradient of $\frac{1}{2} \lVert w \rVert^2$.")
ASCENT = Slip("ascent", "You added the subgradient, which climbs. Subtract it to descend.")
NO_RATE = Slip("no-rate", "Multiply the subgradient by the learning rate before you subtract it.")

ENTRIES = ("$w_1$", "$w_2$", "$b$")
GRID = [x for x in product(range(-3, 4), range(-3, 4)) if any(x)]


class Given(Givens, frozen=True):
    story: str
    points: Sequence[Point]
    y: list[int]
    w: list[Rational]
    b: Rational
    strength: Rational
    rate: Rational

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y", 2, 8)
        need.among("y", (-1, 1))
        need.length("w", 2)
        need.positive("strength rate")
        margins = svm.margins(self.w, self.b, self.points, self.y)
        need(
            1 not in margins,
            "points avoid the edges of the margin: at y(w.x + b) = 1 there is no gradient",
        )
        need(
            sum(bool(m < 1) for m in margins) > 1,
            "points include two or more with slack, that is with y(w.x + b) below 1",
        )


def draw(rng: Rng) -> Given:
    # All in halves. One odd weight lets a point fall inside the margin.
    u, v = rng.shuffled([rng.choice([-3, -1, 1, 3]), rng.choice([-2, -1, 1, 2])])
    b, y = rng.nonzero(-3, 3), rng.shuffled([1, 1, -1, -1])
    inside, wrong, beyond = (1,), (-1, -2, -3, -4), (3, 4, 5, 6)
    places = rng.shuffled([inside, wrong, beyond, rng.choice([inside, wrong, beyond, beyond])])
    fitting = [
        [x for x in GRID if sign * (u * x[0] + v * x[1] + b) in place]
        for sign, place in zip(y, places, strict=True)
    ]
    require(all(fitting), "room for a point in each place")
    points = [rng.choice(xs) for xs in fitting]
    require(len(set(points)) == len(points), "different points")
    *w, bias, strength = (Rational(n, 2) for n in (u, v, b, rng.choice([1, 4, 6, 8])))
    rate = Rational(1, 10 if strength < 1 else rng.choice([20, 50]))
    return Given(rng.choice(_data.STORIES), points, y, w, bias, strength, rate)


def pose(q: Question, given: Given) -> None:
    X, y, w, b, C, names = given.points, given.y, given.w, given.b, given.strength, letters(given.y)
    q.show(
        f"{given.story} A soft-margin linear SVM minimises",
        r"$$J = \lambda \sum_i \xi_i + \frac{1}{2} \lVert w \rVert^2,$$",
        r"where each slack $\xi_i$ is the least value with $y_i (w^\top x_i + b) \geq 1 - \xi_i$ "
        rf"and $\xi_i \geq 0$. Here $\lambda = {tex(C, True)}$, and training has reached "
        f"$w = {tex(w, True)}$ and $b = {tex(b, True)}$.",
        _data.listing(X, y),
    )

    margins = q.ask(
        "margins",
        r"Find $y (w^\top x + b)$ for each point.",
        svm.margins(w, b, X, y),
        kind=vector(names),
        points=2,
        hint="Find the score first. The label can only change its sign.",
        slips={NO_LABELS: svm.margins(w, b, X, [1] * len(y)), NO_BIAS: svm.margins(w, 0, X, y)},
        work=lambda key: scoring(given, key),
    )

    hinges = [svm.hinge(m) for m in margins]
    errors_only = [s if m < 0 else 0 * s for s, m in zip(hinges, margins, strict=True)]
    slacks = q.ask(
        "slacks",
        r"Find the slack $\xi$ of each point.",
        hinges,
        kind=vector(names),
        hint="The slack is how far a value from (a) falls short of 1.",
        slips={ERRORS_ONLY: errors_only, NOT_CLIPPED: [1 - m for m in margins]},
        possible=nonnegative,
        work=lambda key: [
            "The least slack is the hinge loss. It is 0 once a point is confident enough.",
            table(
                {
                    "Point": names,
                    r"Slack $\xi$": [
                        arithmetic(s, "max(0, 1 - {})", m, decimals=True)
                        for s, m in zip(key, margins, strict=True)
                    ],
                    "Position": [position(m) for m in margins],
                }
            ),
        ],
    )

    q.ask(
        "objective",
        "Find $J$.",
        svm.objective(w, slacks, C),
        hint="Work out the two terms separately, and add them.",
        slips={
            NO_HALF: C * total(slacks) + linalg.squared_norm(w),
            PENALTY_SCALED: total(slacks) + C * linalg.squared_norm(w) / 2,
            BIAS_PENALISED: svm.objective([*w, b], slacks, C),
        },
        work=lambda key: [
            "The first term charges for slack, and the second for a narrow margin.",
            calc(
                "J",
                key,
                "{} * {} + {} / 2",
                C,
                sum_of("{}", slacks),
                sum_of("{}^2", w),
                decimals=True,
            ),
        ],
        standalone=True,
    )

    slope = svm.subgradient(w, X, y, slacks, C)
    # A student's wrong margin may be exactly 1, where the point may be counted or left out.
    counted = [1 if m == 1 else s for s, m in zip(slacks, margins, strict=True)]
    gradient = q.ask(
        "subgradient",
        "Find the subgradient of $J$ with respect to $(w_1, w_2, b)$. "
        "At these weights it is the ordinary gradient.",
        slope,
        kind=vector(ENTRIES),
        points=3,
        hint=r"Write each positive slack as $1 - y (w^\top x + b)$, and differentiate $J$.",
        slips={
            ERRORS_ONLY: svm.subgradient(w, X, y, errors_only, C),
            ALL_POINTS: svm.subgradient(w, X, y, [1] * len(y), C),
            NO_PENALTY: linalg.subtract(slope, [*w, 0]),
        },
        also=[svm.subgradient(w, X, y, counted, C)],
        work=lambda key: differentiating(given, slacks, key),
    )

    old, move = [*w, b], linalg.scale(given.rate, gradient)
    q.ask(
        "step",
        f"Take one step of subgradient descent with learning rate ${tex(given.rate, True)}$. "
        "Find the new $(w_1, w_2, b)$.",
        linalg.subtract(old, move),
        kind=vector(ENTRIES),
        hint="The subgradient points uphill.",
        slips={ASCENT: linalg.add(old, move), NO_RATE: linalg.subtract(old, gradient)},
        work=lambda key: [
            "Each weight moves against its own entry of the subgradient.",
            descending(bmatrix([["w_1"], ["w_2"], ["b"]]), old, given.rate, gradient, key),
        ],
    )


def position(margin: Expr) -> str:
    return "misclassified" if margin < 0 else f"{'inside' if margin < 1 else 'beyond'} the margin"


def scoring(given: Given, margins: Vec) -> Work:
    cells = [
        arithmetic(m, "{} * ({} + {})", y, sum_of("{} * {}", given.w, x), given.b, decimals=True)
        for m, x, y in zip(margins, given.points, given.y, strict=True)
    ]
    return [
        "The label times the score is positive when a point is on its own side of the boundary.",
        table({"Point": letters(cells), r"$y (w^\top x + b)$": cells}),
    ]


def differentiating(given: Given, slacks: Vec, gradient: Vec) -> Work:
    active = [i for i, slack in enumerate(slacks) if slack > 0]
    y, C = [given.y[i] for i in active], given.strength
    features = zip(*(given.points[i] for i in active), strict=True)
    entries = [
        Terms("{} - {} * {}", weight, C, sum_of("{} * {}", y, xs))
        for weight, xs in zip(given.w, features, strict=True)
    ]
    return [
        f"Only {listed([letters(slacks)[i] for i in active])} have slack. Each such slack is "
        r"$1 - y (w^\top x + b)$, so summing over those points gives $w - \lambda \sum y x$ "
        r"for $w$, and $-\lambda \sum y$ for $b$.",
        calc_array(r"\nabla J", gradient, [*entries, Terms("{} * {}", -C, sum_of("{}", y))], True),
    ]


FAMILY = Family(
    id="svm-hinge",
    title="Slack and the hinge loss",
    topic="svm",
    courses=("applied",),
    minutes=9,
    level=3,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
