"""Choose among three classes by adding logs, and turn the scores back into a posterior."""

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
    listed,
    maybe,
    require,
    sum_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.bayes._binary import BASE_TEN
from mlexam.solvers import bernoulli_naive_bayes, linalg, naive_bayes
from mlexam.solvers.exact import Vec, argmax, argmin, divide, precise, product, total

MULTIPLIED = Slip("logs-multiplied", "The log of a product is the sum of the logs. Add them.")
ABSENT_SKIPPED = Slip("absent-skipped", r"A feature that is 0 adds $\ln P(x_j = 0 \mid y)$ too.")
AS_PRESENT = Slip(
    "as-present", "The table is for $x_j = 1$. Where $x_j = 0$, take its entry from one."
)
PRIOR_EACH = Slip("prior-per-feature", "The log prior is added once, not once for each feature.")
PRIOR_UNLOGGED = Slip("prior-not-logged", "Take the log of the prior before you add it.")
NO_PRIOR = Slip("no-prior", "That leaves out the prior. Add its log to each log-likelihood.")
MOST_NEGATIVE = Slip("most-negative", "The largest score is the one nearest to zero.")
SHARE_OF_LOGS = Slip("share-of-logs", "Undo the logs with $e^s$ before you normalise.")
UNNORMALISED = Slip("unnormalised", "That is $P(x, y)$. Divide it by the total over the classes.")

STORIES = (
    ("news articles", ("sport", "politics", "business"), ("win", "vote", "market")),
    ("emails", ("work", "personal", "spam"), ("today", "free", "thanks")),
    ("reviews", ("book", "film", "game"), ("story", "long", "fun")),
    ("help requests", ("billing", "delivery", "repair"), ("order", "wrong", "again")),
)
PRIORS = ((1, 2, 7), (1, 3, 6), (1, 4, 5), (2, 3, 5))


class Given(Givens, frozen=True):
    """`theta[c][j]` is the probability that word j occurs in class c. `asked` is a class."""

    examples: str
    classes: tuple[str, ...]
    words: tuple[str, ...]
    priors: list[Rational]
    theta: list[list[Rational]]
    query: list[int]
    asked: int

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("words query", 3)
        need.among("query", (0, 1))
        need.length("classes priors theta", 2, 6)
        need.columns("theta", 3)
        need.probability("priors theta")
        need.distribution("priors")
        need.index("asked", len(self.classes))


def draw(rng: Rng) -> Given:
    priors, tenths = rng.shuffled(rng.choice(PRIORS)), [rng.integers(3, 1, 9) for _ in range(3)]
    query, asked = rng.shuffled([0, 1, 1]), rng.integer(0, 2)
    joint = [
        prior * prod(t if x else 10 - t for t, x in zip(row, query, strict=True))
        for prior, row in zip(priors, tenths, strict=True)
    ]
    require(4 * max(joint) > 5 * sorted(joint)[1], "a clear winner")
    require(sum(joint) < 20 * joint[asked] < 19 * sum(joint), "no class is nearly certain")
    shares, *theta = ([Rational(t, 10) for t in row] for row in [priors, *tenths])
    return Given(*rng.choice(STORIES), shares, theta, query, asked)


def pose(q: Question, given: Given) -> None:
    names, query, c = given.classes, given.query, given.asked
    model = bernoulli_naive_bayes.model(given.priors, given.theta)
    words = [f"$x_{j}$ for “{word}”" for j, word in enumerate(given.words, 1)]
    q.show(
        f"Naive Bayes sorts {given.examples} by three binary features, each of which is 1 if a "
        f"word occurs: {listed(words)}.",
        grid(
            ["Class $y$", "$P(y)$", *(rf"$P(x_{j} = 1 \mid y)$" for j in (1, 2, 3))],
            {
                name: [p, *row]
                for name, p, row in zip(names, model.priors, model.theta, strict=True)
            },
            decimals=True,
        ),
        f"Classify $x = {tex(query)}$, working with natural logs.",
    )

    factors = bernoulli_naive_bayes.factors(query, model)
    terms = [logs(row) for row in factors]
    sums = logs(bernoulli_naive_bayes.likelihoods(query, model))
    likelihoods = q.ask(
        "log-likelihoods",
        r"Find $\ln P(x \mid y)$ for each class.",
        sums,
        kind=vector(names),
        points=2,
        hint="Find the probability of each value in $x$. What does a log do to a product?",
        slips={
            MULTIPLIED: [product(row) for row in terms],
            BASE_TEN: linalg.scale(precise(1 / log(10)), sums),
            ABSENT_SKIPPED: [linalg.dot(row, query) for row in terms],
            AS_PRESENT: logs(bernoulli_naive_bayes.likelihoods([1, 1, 1], model)),
        },
        possible=negative,
        work=lambda key: [
            "The log turns the product over the features into a sum, which does not underflow. "
            r"Where $x_j = 0$, the factor is $1 - P(x_j = 1 \mid y)$.",
            *(
                calc(
                    rf"\ln P(x \mid \text{{{name}}})", s, "{}", sum_of("ln({})", row), decimals=True
                )
                for name, s, row in zip(names, key, factors, strict=True)
            ),
        ],
    )

    log_priors = logs(model.priors)
    scores = q.ask(
        "scores",
        r"Find the score $s = \ln P(x, y)$ of each class.",
        linalg.add(likelihoods, log_priors),
        kind=vector(names),
        hint=r"Take the log of $P(x, y) = P(x \mid y) P(y)$.",
        slips={
            PRIOR_EACH: linalg.add(likelihoods, linalg.scale(len(query), log_priors)),
            PRIOR_UNLOGGED: linalg.add(likelihoods, model.priors),
            NO_PRIOR: likelihoods,
        },
        possible=negative,
        work=lambda key: [
            "Add the log prior, once for each class.",
            *(
                calc(rf"s_\text{{{name}}}", s, "{} + ln({})", *pair, decimals=True)
                for name, s, *pair in zip(names, key, likelihoods, model.priors, strict=True)
            ),
        ],
    )

    q.ask(
        "class",
        "Which class is predicted?",
        names[argmax(scores)],
        kind=label(names),
        hint="The log is increasing, so it keeps the order of the probabilities.",
        slips={MOST_NEGATIVE: maybe(lambda: names[argmin(scores)])},
        work=lambda key: [
            f"The log keeps the order, so the largest score has the largest $P(x, y)$: {key}."
        ],
        standalone=True,
    )

    q.ask(
        "posterior",
        rf"Find the posterior $P(\text{{{names[c]}}} \mid x)$.",
        naive_bayes.posterior_from_logs(scores)[c],
        points=2,
        hint="Turn each score back into a joint probability first.",
        slips={SHARE_OF_LOGS: divide(scores[c], total(scores)), UNNORMALISED: exp(scores[c])},
        work=lambda key: normalising(names[c], scores[c], scores, key),
    )


def logs(probabilities: Vec) -> Vec:
    return [precise(x) for x in naive_bayes.logs(probabilities)]


def negative(values: Vec) -> bool:
    return all(x < 0 for x in values)


def normalising(name: str, score: Expr, scores: Vec, key: Expr) -> Work:
    return [
        "Each $e^s$ is a joint probability, and the posterior is the class's share of their total.",
        calc(rf"P(\text{{{name}}} \mid x)", key, "e^{} / {}", score, sum_of("e^{}", scores)),
    ]


FAMILY = Family(
    id="naive-bayes-logs",
    title="Naive Bayes with logs",
    topic="bayes",
    courses=("applied",),
    minutes=6,
    level=2,
    calculator=True,
    given=Given,
    draw=draw,
    pose=pose,
)
