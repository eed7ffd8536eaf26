"""Write naive Bayes with binary features as a linear rule, and apply it."""

from math import prod

from sympy import Expr, Rational, exp, log

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    grid,
    label,
    maybe,
    require,
    sum_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.bayes._binary import BASE_TEN, STORIES, Story, meanings
from mlexam.solvers import bernoulli_naive_bayes, linalg
from mlexam.solvers.bernoulli_naive_bayes import LinearRule, log_odds
from mlexam.solvers.exact import Vec, argmax, exact

NO_LOG = Slip("no-log", "That is the ratio itself. Take its natural log.")
INVERTED = Slip("inverted", "The ratio is upside down: $y = 1$ goes on top.")
NEGATED = Slip(
    "negated", r"$\theta_0$ is not $-\theta_1$. Take each probability from one, then divide."
)
NO_PRIOR = Slip("no-prior", "The priors are unequal, so their log-ratio $b$ belongs in the score.")
ONE_PRIOR = Slip("one-prior", "That is the log of one prior. The log-odds compares the two.")
ABSENT_SKIPPED = Slip(
    "absent-skipped", r"A feature that is 0 is evidence too: it adds its entry of $\theta_0$."
)


class Given(Givens, frozen=True):
    """`theta[c][j]` is the probability that feature j is 1 in class c."""

    story: Story
    prior: Rational
    theta: list[list[Rational]]
    query: list[int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("query", 1, 6)
        need.length("story.features", len(self.query), needs.FITS_A_PAGE)
        need.among("query", (0, 1))
        need.length("theta", 2)
        need.columns("theta", len(self.query))
        need.probability("prior theta")


def draw(rng: Rng) -> Given:
    prior, pairs = rng.choice([2, 3, 4, 6, 7, 8]), [rng.sample(range(1, 10), 2) for _ in range(3)]
    query = rng.shuffled([0, 1, rng.integer(0, 1)])
    no, yes = (
        prod(pair[c] if x else 10 - pair[c] for pair, x in zip(pairs, query, strict=True))
        for c in (0, 1)
    )
    require(no != yes, "features that favour one class")
    require(4 * abs(prior * yes - (10 - prior) * no) > prior * yes, "a score well away from zero")
    theta = [[Rational(pair[c], 10) for pair in pairs] for c in (0, 1)]
    return Given(rng.choice(STORIES), Rational(prior, 10), theta, query)


def pose(q: Question, given: Given) -> None:
    prior, query = given.prior, given.query
    model = bernoulli_naive_bayes.model([1 - prior, prior], given.theta)
    rule, js = bernoulli_naive_bayes.linear_rule(model), range(1, len(query) + 1)
    q.show(
        f"Naive Bayes classifies {given.story.examples} by binary features. For each example, "
        f"{meanings(given.story, len(query))}.",
        grid(
            ["", "$P(y)$", *(rf"$P(x_{j} = 1 \mid y)$" for j in js)],
            {f"$y = {c}$": [model.priors[c], *model.theta[c]] for c in (0, 1)},
            decimals=True,
        ),
        "The log-odds, in natural logs, is a linear score $s$ with a constant $b$:",
        r"$$s = \ln \frac{P(y = 1 \mid x)}{P(y = 0 \mid x)}"
        r" = \theta_1^\top x + \theta_0^\top (1 - x) + b,"
        r" \qquad \theta_{vj} = \ln \frac{P(x_j = v \mid y = 1)}{P(x_j = v \mid y = 0)}$$",
    )

    def ask_weights(name: str, v: int, key: Vec, negated: Vec | None = None) -> Vec:
        return q.ask(
            name,
            rf"Find $\theta_{v}$, the weights for features that are {v}.",
            key,
            kind=vector([rf"$\theta_{{{v}{j}}}$" for j in js]),
            points=2 - v,
            hint=f"Compare how likely the value {v} is under the two classes.",
            slips={
                NO_LOG: [exp(weight) for weight in key],
                BASE_TEN: linalg.scale(1 / log(10), key),
                INVERTED: linalg.scale(-1, key),
                NEGATED: negated,
            },
            work=lambda key: weighing(model.theta, v, key),
        )

    present = ask_weights("present", 1, rule.present)
    absent = ask_weights("absent", 0, rule.absent, linalg.scale(-1, present))

    bias = q.ask(
        "bias",
        "Find $b$.",
        rule.bias,
        hint="Write both posteriors by Bayes' rule. Which factors do not involve $x$?",
        slips={
            NO_PRIOR: exact(0),
            ONE_PRIOR: log(prior),
            INVERTED: -rule.bias,
            BASE_TEN: rule.bias / log(10),
        },
        work=lambda key: [
            "In the ratio of the posteriors $P(x)$ cancels, and the priors remain. "
            "The rule is sometimes written without $b$, but that holds only for equal priors.",
            calc(
                r"b = \ln \frac{P(y = 1)}{P(y = 0)}",
                key,
                "ln({} / {})",
                prior,
                1 - prior,
                decimals=True,
            ),
        ],
    )

    own = LinearRule(present, absent, bias)
    total = log_odds(query, own)
    score = q.ask(
        "score",
        f"Find the score $s$ for $x = {tex(query)}$.",
        total,
        hint="Every feature adds one weight, chosen by its value.",
        slips={NO_PRIOR: total - bias, ABSENT_SKIPPED: linalg.dot(present, query) + bias},
        work=lambda key: scoring(own, query, key),
    )

    q.ask(
        "class",
        "Which value of $y$ does the model predict for that $x$?",
        decision(score),
        kind=label([0, 1]),
        hint="What is the log-odds when the two classes are equally probable?",
        slips={NO_PRIOR: maybe(lambda: decision(total - bias))},
        work=lambda key: [
            f"The score is {'positive' if key else 'negative'}, so $y = {key}$ is more probable."
        ],
    )


def decision(score: Expr) -> int:
    # The odds are a fraction where the score is a sum of logs, so a tie is found exactly.
    return argmax([1, exp(score)])


def weighing(theta: list[Vec], v: int, key: Vec) -> Work:
    ratio = "ln({} / {})" if v else "ln((1 - {}) / (1 - {}))"
    return [
        "A weight is positive if that value is more common when $y = 1$."
        if v
        else r"A feature is 0 with probability $1 - P(x_j = 1 \mid y)$.",
        *(
            calc(rf"\theta_{{{v}{j}}}", weight, ratio, yes, no, decimals=True)
            for j, (weight, no, yes) in enumerate(zip(key, *theta, strict=True), 1)
        ),
    ]


def scoring(rule: LinearRule, query: list[int], key: Expr) -> Work:
    picked = [(rule.absent, rule.present)[x][j] for j, x in enumerate(query)]
    names = " + ".join(rf"\theta_{{{x}{j}}}" for j, x in enumerate(query, 1))
    return [
        r"Each feature adds its entry of $\theta_1$ if it is 1, and of $\theta_0$ if it is 0.",
        calc(f"s = {names} + b", key, "{}", sum_of("{}", [*picked, rule.bias])),
    ]


FAMILY = Family(
    id="naive-bayes-linear",
    title="Naive Bayes as a linear rule",
    topic="bayes",
    courses=("applied",),
    minutes=6,
    level=2,
    calculator=True,
    given=Given,
    draw=draw,
    pose=pose,
)
