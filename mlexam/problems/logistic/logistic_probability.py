"""From a score to a probability, its odds and a decision at a threshold."""

from sympy import Rational, exp, log

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Question,
    Rng,
    Slip,
    calc,
    exactly,
    label,
    maybe,
    positive,
    require,
    strictly_between_0_and_1,
    tex,
)
from mlexam.problems import needs
from mlexam.problems.logistic import _linear
from mlexam.problems.logistic._linear import NO_INTERCEPT, SIGN_FLIPPED
from mlexam.records.topics import Course
from mlexam.solvers import logistic
from mlexam.solvers.exact import divide, precise

NO_ONE = Slip("exponential-only", "That is $e^z$. The sigmoid is $1 / (1 + e^{-z})$.")
INVERTED = Slip("inverted", "Those are the odds of class 0. Put class 1 on top.")
LOG_ODDS = Slip("log-odds", "That is the score, which is the logarithm of the odds.")
MISCOMPARED = Slip("miscompared", "Compare $p$ with the given threshold. Do not use $z$, or 0.5.")
NO_LOG = Slip("no-log", "Those are the odds at the threshold. The score is their logarithm.")
BASE_TEN = Slip("base-ten", "The sigmoid uses $e$, so undo it with the natural logarithm.")
FORWARDS = Slip("sigmoid-again", "You applied the sigmoid to the threshold. Its inverse is needed.")


class Given(Givens, frozen=True):
    story: str
    course: Course
    theta: list[Rational]
    x: tuple[Number, ...]
    threshold: Rational

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x", 1, 4)
        need(len(self.theta) == len(self.x) + 1, "theta has an intercept, then a weight for each x")
        need.probability("threshold")
        score = logistic.score(self.theta, self.x)
        need(
            abs(score) <= _linear.MAX_SCORE,
            f"theta gives a score within ±{_linear.MAX_SCORE}, so that p does not round to 0 or 1",
        )


def draw(rng: Rng, course: Course) -> Given:
    x1, x2 = rng.sample(range(1, 6), 2)
    u, v = (rng.choice([-15, -10, -8, -5, -4, -2, 2, 4, 5, 8, 10, 15]) for _ in range(2))
    z = rng.choice([-1, 1]) * rng.integer(3, 22)  # in tenths, like the weights
    b = z - u * x1 - v * x2
    require(0 < abs(b) <= 60, "a modest intercept")
    threshold = Rational(rng.choice([20, 25, 30, 40, 60, 70, 75, 80]), 100)
    theta = [Rational(tenths, 10) for tenths in (b, u, v)]
    return Given(rng.choice(_linear.STORIES), course, theta, (x1, x2), threshold)


def pose(q: Question, given: Given) -> None:
    theta, x, threshold = given.theta, given.x, given.threshold
    cut, features = exactly(threshold), ", ".join(f"x_{j}" for j in range(1, len(x) + 1))
    case = f"({features}) = {tex(x)}" if len(x) > 1 else f"{features} = {tex(x[0])}"
    q.show(
        f"{given.story} Its logistic regression has {_linear.model(given.course, theta)}. "
        r"The classes are 0 and 1, and class 1 has probability $\sigma(z) = 1 / (1 + e^{-z})$. "
        f"A new case has ${case}$."
    )

    z = q.ask(
        "score",
        "Find its score $z$.",
        logistic.score(theta, x),
        hint="Multiply each feature by its weight, and add the intercept.",
        slips={NO_INTERCEPT: logistic.score([0, *theta[1:]], x)},
        work=lambda key: [
            "The score is the intercept plus each feature times its weight.",
            calc("z", key, "{}", _linear.score_terms(theta, x), decimals=True),
        ],
    )

    chance, ratio = logistic.sigmoid(z), precise(exp(z))
    q.require(abs(chance - threshold) > 0.02, "a probability clear of the threshold")
    p = q.ask(
        "probability",
        r"Find $p = P(y = 1 \mid x)$.",
        chance,
        hint="Put the score into the sigmoid. Watch the sign of the exponent.",
        slips={SIGN_FLIPPED: 1 - chance, NO_ONE: ratio},
        possible=strictly_between_0_and_1,
        work=lambda key: [
            "The sigmoid squeezes any score into the range from 0 to 1.",
            calc(r"p = \sigma(z)", key, "1 / (1 + exp({}))", -z, decimals=True),
        ],
    )

    q.ask(
        "odds",
        r"Find the odds of class 1, $P(y = 1 \mid x) / P(y = 0 \mid x)$.",
        logistic.odds(p),
        hint="The two probabilities add up to 1.",
        slips={INVERTED: maybe(lambda: divide(1 - p, p)), LOG_ODDS: z},
        also=[ratio],
        possible=positive,
        work=lambda key: [
            calc(r"\frac{p}{1 - p}", key, "{} / (1 - {})", p, p),
            "This is also $e^z$: the score of a logistic regression is the log of the odds.",
        ],
        standalone=True,
    )

    # One slip for both wrong comparisons: with two classes, the answer cannot tell them apart.
    decision = logistic.decide(p, threshold)
    misled = {bool(z > threshold), bool(p > 0.5)} != {decision}
    q.ask(
        "class",
        f"Class 1 is predicted when $p > {cut}$. Which class is predicted for this case?",
        decision,
        kind=label([0, 1]),
        hint="The threshold is a probability.",
        slips={MISCOMPARED: 1 - decision if misled else None},
        work=lambda key: [
            rf"Here $p \approx {tex(p)}$ is {'above' if key else 'below'} ${cut}$, "
            f"so the prediction is class {key}."
        ],
        standalone=True,
    )

    q.ask(
        "score-threshold",
        f"For every case, the rule $p > {cut}$ is the same as $z > t$. Find the number $t$.",
        precise(logistic.logit(threshold)),
        points=2,
        hint=r"Solve for the score at which $\sigma(z)$ equals the threshold.",
        slips={
            NO_LOG: logistic.odds(threshold),
            BASE_TEN: precise(logistic.logit(threshold) / log(10)),
            FORWARDS: logistic.sigmoid(threshold),
        },
        work=lambda key: [
            rf"The sigmoid only rises, so $t$ is the score with $\sigma(t) = {cut}$. "
            "That is the log of the odds at the threshold.",
            calc("t", key, "ln({} / (1 - {}))", threshold, threshold, decimals=True),
            moral(threshold, len(x)),
        ],
    )


def moral(threshold: Rational, features: int) -> str:
    if 2 * threshold == 1:
        return "So this is the usual boundary, $z = 0$. Any other threshold would move it."
    shape = {1: "a single point", 2: "a straight line"}.get(features, "flat")
    return f"So a new threshold moves the boundary, which stays {shape}."


FAMILY = Family(
    id="logistic-probability",
    title="A logistic prediction",
    topic="logistic",
    courses=("foundations", "applied"),
    minutes=5,
    level=1,
    calculator=True,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
