"""From a score to a probability, its odds and a decision at a threshold."""

from typing import Annotated

from sympy import Rational, exp, log

import mlexam.authoring as ml
from mlexam.solvers import logistic
from mlexam.solvers.exact import divide, precise

from ._linear import FLIPPED, MAX_SCORE, NO_INTERCEPT, STORIES, model, score_terms

EXPONENTIAL = ml.Slip(
    "exponential-only", "That uses $e^z$ as $p$. The sigmoid is $1 / (1 + e^{-z})$."
)


class Given(ml.Givens, frozen=True):
    story: str
    course: ml.Course
    theta: list[Rational]
    x: Annotated[tuple[ml.Number, ...], ml.length(1, 4)]
    threshold: Annotated[Rational, ml.strictly_between_0_and_1]

    def check(self) -> None:
        what = "theta has an intercept, then a weight for each x"
        ml.require(len(self.theta) == len(self.x) + 1, what)
        what = f"theta gives a score within ±{MAX_SCORE}, so that p does not round to 0 or 1"
        ml.require(abs(logistic.score(self.theta, self.x)) <= MAX_SCORE, what)


def draw(rng: ml.Rng, course: ml.Course) -> Given:
    x1, x2 = rng.sample(range(1, 6), 2)
    u, v = (rng.choice([-15, -10, -8, -5, -4, -2, 2, 4, 5, 8, 10, 15]) for _ in range(2))
    z = rng.choice([-1, 1]) * rng.integer(3, 22)  # in tenths, like the weights
    b = z - u * x1 - v * x2
    ml.require(0 < abs(b) <= 60, "a modest intercept")
    threshold = Rational(rng.choice([20, 25, 30, 40, 60, 70, 75, 80]), 100)
    theta = [Rational(tenths, 10) for tenths in (b, u, v)]
    return Given(rng.choice(STORIES), course, theta, (x1, x2), threshold)


@ml.family(
    "logistic-probability", "A logistic prediction", draw, minutes=5, level=1, calculator=True
)
def pose(q: ml.Question, given: Given) -> None:
    theta, x, threshold = given.theta, given.x, given.threshold
    cut, features = ml.exactly(threshold), ", ".join(f"x_{j}" for j in range(1, len(x) + 1))
    case = f"({features}) = {ml.tex(x)}" if len(x) > 1 else f"{features} = {ml.tex(x[0])}"
    q.show(
        f"{given.story} Its logistic regression has {model(given.course, theta)}. "
        r"The classes are 0 and 1, and class 1 has probability $\sigma(z) = 1 / (1 + e^{-z})$. "
        f"A new case has ${case}$."
    )

    z = q.ask("score", "Find its score $z$.", logistic.score(theta, x))
    q.hint("Multiply each feature by its weight, and add the intercept.")
    q.slip(NO_INTERCEPT, z - theta[0])
    q.work("The score is the intercept plus each feature times its weight.")
    q.calc("z", score_terms(theta, x), decimals=True)

    p, ratio = logistic.sigmoid(z), precise(exp(z))
    q.require(abs(p - threshold) * 50 > 1, "a probability clear of the threshold")
    prompt = r"Find $p = P(y = 1 \mid x)$."
    p = q.ask("probability", prompt, p, possible=ml.strictly_between_0_and_1)
    q.hint("Put the score into the sigmoid. Watch the sign of the exponent.")
    q.slip(FLIPPED, 1 - p)
    q.slip(EXPONENTIAL, ratio)
    q.work("The sigmoid squeezes any score into the range from 0 to 1.")
    q.calc(r"p = \sigma(z)", "1 / (1 + exp({}))", -z, decimals=True)

    prompt = r"Find the odds of class 1, $P(y = 1 \mid x) / P(y = 0 \mid x)$."
    q.ask("odds", prompt, logistic.odds(p), also=[ratio], possible=ml.positive, standalone=True)
    q.hint("The two probabilities add up to 1.")
    advice = "Those are the odds of class 0. Put class 1 on top."
    q.slip("inverted", lambda: divide(1 - p, p), advice, execution=True)
    q.slip("log-odds", z, "That is the score, which is the logarithm of the odds.")
    q.work("Class 0 has the rest of the probability, $1 - p$.")
    q.calc(r"\frac{p}{1 - p}", "{} / (1 - {})", p, p)
    q.work("This is also $e^z$: the score of a logistic regression is the log of the odds.")

    decision = logistic.decide(p, threshold)
    prompt = f"Class 1 is predicted when $p > {cut}$. Which class is predicted for this case?"
    q.ask("class", prompt, decision, kind=ml.label([0, 1]), standalone=True)
    q.hint("The threshold is a probability.")
    # One slip for both wrong comparisons: with two classes, the answer cannot tell them apart.
    differs = {bool(z > threshold), bool(p * 2 > 1)} != {decision}
    advice = "Compare $p$ with the given threshold. Do not use $z$, or 0.5."
    q.slip("miscompared", 1 - decision if differs else None, advice)
    q.work(
        lambda: (
            rf"Here $p \approx {ml.tex(p)}$ is {'above' if decision else 'below'} ${cut}$, "
            f"so the prediction is class {decision}."
        )
    )

    prompt = f"For every case, the rule $p > {cut}$ is the same as $z > t$. Find the number $t$."
    q.ask("score-threshold", prompt, precise(logistic.logit(threshold)), points=2)
    q.hint(r"Solve for the score at which $\sigma(z)$ equals the threshold.")
    advice = "Those are the odds at the threshold. The score is their logarithm."
    q.slip("no-log", logistic.odds(threshold), advice)
    advice = "The sigmoid uses $e$, so undo it with the natural logarithm."
    q.slip("base-ten", precise(logistic.logit(threshold) / log(10)), advice, execution=True)
    advice = "You applied the sigmoid to the threshold. Its inverse is needed."
    q.slip("sigmoid-again", logistic.sigmoid(threshold), advice)
    q.slip(FLIPPED, precise(-logistic.logit(threshold)))
    q.slip(EXPONENTIAL, precise(log(threshold)))
    q.work(
        rf"The sigmoid only rises, so $t$ is the score with $\sigma(t) = {cut}$. To undo the "
        "sigmoid, turn $p = 1 / (1 + e^{-t})$ into $e^{-t} = (1 - p) / p$, and take logarithms: "
        r"$t = \ln(p / (1 - p))$, the log of the odds."
    )
    q.calc("t", "ln({} / (1 - {}))", threshold, threshold, decimals=True)
    if 2 * threshold == 1:
        q.work("So this is the usual boundary, $z = 0$. Any other threshold would move it.")
    else:
        shape = {1: "a single point", 2: "a straight line"}.get(len(x), "flat")
        q.work(f"So a new threshold moves the boundary, which stays {shape}.")
