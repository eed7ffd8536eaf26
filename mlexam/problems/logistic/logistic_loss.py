"""The negative log-likelihood of a logistic regression, and its penalised objective."""

from typing import Literal

from sympy import Expr, log

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    letters,
    positive,
    sum_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.logistic import _linear
from mlexam.problems.logistic._linear import BIAS_PENALISED, Batch
from mlexam.problems.patterns import mean_of
from mlexam.records.topics import Course
from mlexam.solvers import linalg, logistic
from mlexam.solvers.exact import Vec, argmax, exact, precise, total

WRONG_BRANCH = Slip("wrong-branch", "Take the log of the probability of each example's true label.")
BASE_TEN = Slip("base-ten", "Those are logarithms to base 10. Use the natural logarithm.")
NO_MINUS = Slip("no-minus", "Those are log-likelihoods. A cost is the negative of one.")
SUMMED = Slip("sum-for-mean", "That is the sum. This loss divides by the number of examples.")
AVERAGED = Slip("mean-for-sum", "That is the mean. This loss is the sum.")
OTHER_NORM = Slip("other-norm", "That uses another norm than the one in the objective.")
LOSS_SCALED = Slip("loss-scaled", r"Here $\lambda$ multiplies the penalty, not the loss.")

NORMS = {
    "l1": (r"(\lvert w_1 \rvert + \lvert w_2 \rvert)", "abs({})", 1),
    "squared": ("(w_1^2 + w_2^2)", "{}^2", 2),
}


class Given(Givens, frozen=True):
    """`tenths` is the strength of the penalty, which only the applied course asks about."""

    batch: Batch
    norm: Literal["l1", "squared"]
    tenths: Number

    def check(self) -> None:
        need = needs.Needs(self)
        _linear.check_batch(need, self.batch)
        need.within("tenths", 0)


def draw(rng: Rng, course: Course) -> Given:
    batch, tenths = _linear.draw_batch(rng, course), rng.choice([4, 5, 15, 20, 30])
    return Given(batch, "l1" if rng.chance(50) else "squared", tenths)


def pose(q: Question, given: Given) -> None:
    batch, y, m = given.batch, given.batch.y, len(given.batch.y)
    averaged = batch.course == "foundations"
    _linear.show_batch(q, batch)

    scores = _linear.ask_scores(q, batch.theta, batch.points, marks=1)
    p = _linear.ask_probabilities(q, batch, scores)

    ones = _linear.of_class_one(batch, p)
    each = logistic.costs(ones, y)
    costs = q.ask(
        "costs",
        "Find each example's cost: its negative log-likelihood, with natural logarithms.",
        each,
        kind=vector(letters(y)),
        points=2,
        hint="An example's likelihood is the probability that the model gives to its true label.",
        slips={
            WRONG_BRANCH: logistic.costs(ones, [1] * m),
            BASE_TEN: linalg.scale(precise(1 / log(10)), each),
            NO_MINUS: linalg.scale(-1, each),
        },
        also=[logistic.costs([logistic.sigmoid(z) for z in scores], y)],
        possible=positive,
        work=lambda key: costing(batch, p, key),
    )

    summed = total(costs)
    loss = q.ask(
        "loss",
        r"Find the loss $J(\theta)$, the mean of the costs."
        if averaged
        else "Find the loss $L$, the sum of the costs.",
        summed / m if averaged else summed,
        hint="Combine the costs that you found, in the way that the question says.",
        slips={SUMMED: summed} if averaged else {AVERAGED: summed / m},
        possible=positive,
        work=lambda key: [
            "The likelihoods of independent examples multiply, so their costs add.",
            calc(r"J(\theta)", key, "{}", mean_of(costs))
            if averaged
            else calc("L", key, "{}", sum_of("{}", costs)),
        ],
    )
    if not averaged:
        ask_objective(q, given, loss)


def ask_objective(q: Question, given: Given, loss: Expr) -> None:
    (b, *w), strength = given.batch.theta, exact(given.tenths) / 10
    written, term, power = NORMS[given.norm]
    size = total(abs(weight) ** power for weight in w)
    q.ask(
        "objective",
        rf"Training minimises $L + \lambda {written}$, with $\lambda = {tex(strength, True)}$. "
        "Find the value of this objective.",
        loss + strength * size,
        hint="Work out the penalty from the weights alone, and add it to your loss.",
        slips={
            BIAS_PENALISED: loss + strength * (size + abs(b) ** power),
            OTHER_NORM: loss + strength * total(abs(weight) ** (3 - power) for weight in w),
            LOSS_SCALED: strength * loss + size,
        },
        work=lambda key: [
            "The penalty charges for large weights, and leaves the bias $b$ free.",
            calc(
                r"\text{objective}",
                key,
                "{} + {} * {}",
                loss,
                strength,
                sum_of(term, w),
                decimals=True,
            ),
        ],
    )


def costing(batch: Batch, p: Vec, costs: Vec) -> Work:
    cells = [
        arithmetic(cost, "-ln({})" if y == event else "-ln(1 - {})", chance)
        for cost, chance, y, event in zip(costs, p, batch.y, _linear.events(batch), strict=True)
    ]
    return [
        r"The cost is $-\ln p$ if $y = 1$, and $-\ln(1 - p)$ if $y = 0$."
        if batch.course == "foundations"
        else r"Each $p$ is already the probability of the true label, so the cost is $-\ln p$.",
        _linear.by_example({"$y$": batch.y, "Cost": cells}),
        f"{letters(costs)[argmax(costs)]} costs the most: its true label is the least likely.",
    ]


FAMILY = Family(
    id="logistic-loss",
    title="The logistic loss",
    topic="logistic",
    courses=("foundations", "applied"),
    minutes=7,
    level=2,
    calculator=True,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
