"""One step of gradient descent for logistic regression, by the chain rule."""

from itertools import combinations
from typing import Annotated

from sympy import Rational

import mlexam.authoring as ml
from mlexam.solvers import linalg, logistic, regression
from mlexam.solvers.exact import exact

from ._batch import BIAS_PENALISED, Batch, ask_probabilities, by_example, draw_batch, show_batch
from ._linear import notation_of


class Given(ml.Givens, frozen=True):
    batch: Batch
    rate: Annotated[Rational, ml.positive]
    penalty: Annotated[Rational, ml.nonnegative]

    def check(self) -> None:
        is_applied = self.batch.course == "applied"
        ml.require(is_applied or not self.penalty, "penalty is 0 in foundations")


def draw(rng: ml.Rng, course: ml.Course) -> Given:
    penalty = Rational(rng.choice([1, 2, 5]) if course == "applied" else 0, 10)
    return Given(draw_batch(rng, course), Rational(rng.choice([1, 2, 5]), 10), penalty)


@ml.family(
    "logistic-step",
    "A gradient step for logistic regression",
    draw,
    minutes=9,
    level=3,
    calculator=True,
)
def pose(q: ml.Question, given: Given) -> None:
    batch, rate, penalty = given.batch, given.rate, given.penalty
    theta, y, m = batch.theta, batch.y, len(batch.y)
    notation, averaged = notation_of(batch.course), batch.course == "foundations"
    penalised = r"$J = \sum_i c_i + \lambda (w_1^2 + w_2^2)$"
    penalised += rf", with $\lambda = {ml.tex(penalty, True)}$."
    show_batch(q, batch)
    q.show(
        rf"Their scores are $z = {ml.tex(batch.scores, True)}$, in order. An example's cost is "
        r"$c = -\ln P(y \mid x)$, where $y$ is its true label. Training minimises "
        + ("$J$, the mean of the costs." if averaged else penalised)
    )

    p = ask_probabilities(q, batch, batch.scores)

    prompt = (
        "For each example, find $dc/dz$, the derivative of its cost with respect to its score. The "
        r"sigmoid $\sigma(t) = 1 / (1 + e^{-t})$ has the derivative $\sigma(t)(1 - \sigma(t))$."
    )
    slopes = logistic.residuals(batch.of_class_one(p), y)
    slopes = q.ask("slopes", prompt, slopes, kind=ml.vector(ml.letters(p)), points=2)
    q.hint("Write the cost in terms of $p$, and use the chain rule.")
    advice = "The signs are reversed. That is the slope of the log-likelihood."
    q.slip("reversed", linalg.scale(-1, slopes), advice, execution=True)
    advice = "The factor $p(1 - p)$ cancels against the slope of the log."
    q.slip("extra-slope", linalg.elementwise(slopes, [v * (1 - v) for v in p]), advice)
    template = "{1} - {0}" if averaged else "{0} * ({1} - 1)"
    q.work(chaining(averaged), lambda: by_example({"$dc/dz$": ml.cells(slopes, template, y, p)}))

    summed = regression.moment([(1, *x) for x in batch.points], slopes)
    mean, shrink = linalg.scale(exact(1) / m, summed), linalg.scale(2 * penalty, theta)
    free, kind = [exact(0), *shrink[1:]], ml.vector(notation.entries)
    gradient = mean if averaged else linalg.add(summed, free)
    sizes = [abs(float(g)) for g in gradient]
    q.require(min(sizes) > 0.04, "no entry of the gradient nearly cancels")
    is_varied = all(abs(g - h) > 0.04 for g, h in combinations(sizes, 2))
    q.require(is_varied, "entries of the gradient that differ in size")
    prompt = f"Find the gradient of $J$ with respect to ${notation.together}$."
    gradient = q.ask("gradient", prompt, gradient, kind=kind, points=3)
    q.hint("The derivative of a score with respect to a weight is that weight's feature.")
    x1, x2 = zip(*batch.points, strict=True)
    sums = [ml.sum_of("{}", slopes), *(ml.sum_of("{} * {}", slopes, x) for x in (x1, x2))]
    if averaged:
        advice = "This objective takes the mean, so divide by the number of examples."
        q.slip("sum-for-mean", summed, advice, execution=True)
        entries = ml.each_of("{} / {}", sums, m)
    else:
        advice = "This objective adds the costs. Do not average them."
        q.slip("mean-for-sum", linalg.add(mean, free), advice, execution=True)
        q.slip("no-penalty", summed, "The penalty has a gradient too.")
        q.slip(BIAS_PENALISED, linalg.add(summed, shrink))
        advice = "The derivative of $w_j^2$ is $2 w_j$. Keep the 2."
        q.slip("no-two", linalg.add(summed, linalg.scale("1/2", free)), advice, execution=True)
        entries = [sums[0], *ml.each_of("{} + 2 * {} * {}", sums[1:], penalty, theta[1:])]
    q.work(summing(averaged))
    for name, entry, g in zip(notation.weights, entries, gradient, strict=True):
        q.calc(rf"\frac{{\partial J}}{{\partial {name}}}", entry, equals=g, decimals=True)

    move = linalg.scale(rate, gradient)
    moved = linalg.subtract(theta, move)
    q.require(all(abs(t) > 0.1 for t in moved), "no new weight nearly cancels")
    task = rf"Take one step of gradient descent with learning rate $\alpha = {ml.tex(rate, True)}$."
    q.ask("step", f"{task} Find the new ${notation.together}$.", moved, kind=kind)
    q.hint("The gradient points uphill.")
    advice = "You added the gradient, which climbs. Subtract it to descend."
    q.slip("ascent", linalg.add(theta, move), advice)
    advice = "Multiply the gradient by the learning rate before you subtract it."
    q.slip("no-rate", linalg.subtract(theta, gradient), advice, execution=True)
    q.work(r"The gradient points uphill, so subtract $\alpha$ times its entry from each weight.")
    column = ml.bmatrix([[name] for name in notation.weights])
    q.calc(column, ml.each_of("{} - {} * {}", theta, rate, gradient), decimals=True)


def chaining(averaged: bool) -> ml.Work:
    why = "The score changes the cost only through $p$, so use the chain rule."
    rule = r"\frac{dc}{dz} = \frac{dc}{dp} \cdot \frac{dp}{dz}"
    if averaged:
        yield (
            rf"{why} Here $p = \sigma(z)$, so $dp/dz = p(1 - p)$. If $y = 1$, the cost is $-\ln p$."
        )
        yield rf"$${rule} = -\frac{{1}}{{p}} \cdot p(1 - p) = p - 1$$"
        yield r"If $y = 0$, the cost is $-\ln(1 - p)$."
        yield rf"$${rule} = \frac{{1}}{{1 - p}} \cdot p(1 - p) = p$$"
        yield "Both cases are $dc/dz = p - y$."
    else:
        yield (
            rf"{why} The cost is $-\ln p$, so $dc/dp = -1/p$. And $p = \sigma(yz)$, so $dp/dz$ is "
            "the sigmoid's slope, $p(1 - p)$, times the slope of $yz$, which is $y$."
        )
        yield rf"$${rule} = -\frac{{1}}{{p}} \cdot y \, p(1 - p) = y(p - 1)$$"


def summing(averaged: bool) -> ml.Work:
    weight = r"\theta_j" if averaged else "w_j"
    yield (
        f"A weight changes a cost only through the score, and the slope of $z$ in ${weight}$ is "
        r"the feature $x_j$. So by the chain rule each example adds $dc/dz$ times $x_j$, where the "
        "intercept's feature is 1. "
        + ("Average over the $m$ examples." if averaged else "The penalty leaves $b$ alone.")
    )
    each = r"\sum_i \frac{dc_i}{dz_i} x_{ij}"
    whole = rf"\frac{{1}}{{m}} {each}" if averaged else rf"{each} + 2 \lambda w_j"
    yield rf"$$\frac{{\partial J}}{{\partial {weight}}} = {whole}$$"
