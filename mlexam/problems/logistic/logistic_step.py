"""One step of gradient descent for logistic regression, by the chain rule."""

from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    arithmetic,
    calc,
    letters,
    sum_of,
    tex,
    vector,
)
from mlexam.authoring.notation import bmatrix
from mlexam.problems import needs
from mlexam.problems.logistic import _linear
from mlexam.problems.logistic._linear import BIAS_PENALISED, Batch, notation_of
from mlexam.problems.patterns import descending
from mlexam.records.topics import Course
from mlexam.solvers import linalg, logistic, regression
from mlexam.solvers.exact import Vec, exact

REVERSED = Slip("reversed", "The signs are reversed. That is the slope of the log-likelihood.")
EXTRA_SLOPE = Slip("extra-slope", "The factor $p(1 - p)$ cancels against the slope of the log.")
SUMMED = Slip("sum-for-mean", "This objective takes the mean, so divide by the number of examples.")
AVERAGED = Slip("mean-for-sum", "This objective adds the costs. Do not average them.")
NO_PENALTY = Slip("no-penalty", "The penalty has a gradient too.")
ASCENT = Slip("ascent", "You added the gradient, which climbs. Subtract it to descend.")
NO_RATE = Slip("no-rate", "Multiply the gradient by the learning rate before you subtract it.")


class Given(Givens, frozen=True):
    batch: Batch
    rate: Rational
    penalty: Rational

    def check(self) -> None:
        need = needs.Needs(self)
        _linear.check_batch(need, self.batch)
        need.positive("rate")
        need.within("penalty", 0)
        need(self.batch.course == "applied" or not self.penalty, "penalty is 0 in foundations")


def draw(rng: Rng, course: Course) -> Given:
    penalty = Rational(rng.choice([1, 2, 5]) if course == "applied" else 0, 10)
    return Given(_linear.draw_batch(rng, course), Rational(rng.choice([1, 2, 5]), 10), penalty)


def pose(q: Question, given: Given) -> None:
    batch, rate, theta, m = given.batch, given.rate, given.batch.theta, len(given.batch.y)
    notation, averaged = notation_of(batch.course), batch.course == "foundations"
    _linear.show_batch(q, batch)
    q.show(
        rf"Their scores are $z = {tex(batch.scores, True)}$, in order. An example's cost is "
        r"$c = -\ln P(y \mid x)$, where $y$ is its true label. Training minimises "
        + (
            "$J$, the mean of the costs."
            if averaged
            else rf"$J = \sum_i c_i + \lambda (w_1^2 + w_2^2)$, with "
            rf"$\lambda = {tex(given.penalty, True)}$."
        )
    )

    p = _linear.ask_probabilities(q, batch, batch.scores)

    residuals = logistic.residuals(_linear.of_class_one(batch, p), batch.y)
    slopes = q.ask(
        "slopes",
        "For each example, find $dc/dz$, the derivative of its cost with respect to its score. "
        r"The sigmoid $\sigma(t) = 1 / (1 + e^{-t})$ has the derivative "
        r"$\sigma(t)(1 - \sigma(t))$.",
        residuals,
        kind=vector(letters(p)),
        points=2,
        hint="Write the cost in terms of $p$, and use the chain rule.",
        slips={
            REVERSED: linalg.scale(-1, residuals),
            EXTRA_SLOPE: linalg.elementwise(residuals, [v * (1 - v) for v in p]),
        },
        work=lambda key: differentiating(batch, p, key),
    )

    summed = regression.moment(regression.design(batch.points), slopes)
    mean, shrink = linalg.scale(exact(1) / m, summed), linalg.scale(2 * given.penalty, theta)
    free = [exact(0), *shrink[1:]]
    true = mean if averaged else linalg.add(summed, free)
    q.require(all(abs(g) > 0.04 for g in true), "no entry of the gradient nearly cancels")
    gradient = q.ask(
        "gradient",
        f"Find the gradient of $J$ with respect to ${notation.together}$.",
        true,
        kind=vector(notation.entries),
        points=3,
        hint="The derivative of a score with respect to a weight is that weight's feature.",
        slips={SUMMED: summed}
        if averaged
        else {
            AVERAGED: linalg.add(mean, free),
            NO_PENALTY: summed,
            BIAS_PENALISED: linalg.add(summed, shrink),
        },
        work=lambda key: gathering(given, slopes, key),
    )

    move = linalg.scale(rate, gradient)
    moved = linalg.subtract(theta, move)
    q.require(all(abs(t) > 0.1 for t in moved), "no new weight nearly cancels")
    q.ask(
        "step",
        rf"Take one step of gradient descent with learning rate $\alpha = {tex(rate, True)}$. "
        f"Find the new ${notation.together}$.",
        moved,
        kind=vector(notation.entries),
        hint="The gradient points uphill.",
        slips={ASCENT: linalg.add(theta, move), NO_RATE: linalg.subtract(theta, gradient)},
        work=lambda key: [
            r"Each weight moves against its own entry of the gradient, scaled by $\alpha$.",
            descending(bmatrix([[name] for name in notation.weights]), theta, rate, gradient, key),
        ],
    )


def differentiating(batch: Batch, p: Vec, slopes: Vec) -> Work:
    if batch.course == "foundations":
        template = "{1} - {0}"
        idea = (
            r"The sigmoid has slope $p(1 - p)$. So $-\ln p$ has slope $p - 1$ and $-\ln(1 - p)$ "
            "has slope $p$. Both cases are $dc/dz = p - y$."
        )
    else:
        template = "{0} * ({1} - 1)"
        idea = (
            r"The cost is $-\ln p$, and $dp/dz = y p (1 - p)$. By the chain rule $p$ cancels, "
            "which leaves $dc/dz = y(p - 1)$."
        )
    cells = [arithmetic(s, template, y, v) for s, y, v in zip(slopes, batch.y, p, strict=True)]
    return [idea, _linear.by_example({"$dc/dz$": cells})]


def gathering(given: Given, slopes: Vec, gradient: Vec) -> Work:
    batch, averaged = given.batch, given.batch.course == "foundations"
    sums = [sum_of("{}", slopes)]
    sums += [sum_of("{} * {}", slopes, xs) for xs in zip(*batch.points, strict=True)]

    def entry(j: int, weight: Expr) -> Terms:
        if averaged:
            return Terms("{} / {}", sums[j], len(slopes))
        return Terms("{} + 2 * {} * {}", sums[j], given.penalty, weight) if j else sums[j]

    return [
        "By the chain rule, each example adds its $dc/dz$ times the weight's feature, which is 1 "
        "for the intercept. "
        + ("Then take the mean." if averaged else r"The penalty adds $2 \lambda w_j$ for $w_j$."),
        *(
            calc(
                rf"\frac{{\partial J}}{{\partial {name}}}",
                gradient[j],
                "{}",
                entry(j, batch.theta[j]),
                decimals=True,
            )
            for j, name in enumerate(notation_of(batch.course).weights)
        ),
    ]


FAMILY = Family(
    id="logistic-step",
    title="A gradient step for logistic regression",
    topic="logistic",
    courses=("foundations", "applied"),
    minutes=9,
    level=3,
    calculator=True,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
