"""Classify a new example with naive Bayes, from a table of binary features."""

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Work,
    between_0_and_1,
    calc,
    grid,
    product_of,
    strictly_between_0_and_1,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.bayes._binary import (
    ALL_ROWS,
    STORIES,
    WHOLE_ROWS,
    Story,
    check_table,
    describe,
    draw_table,
)
from mlexam.problems.bayes._posterior import OTHER_CLASS, ask_class, ask_posterior
from mlexam.solvers import naive_bayes
from mlexam.solvers.exact import Vec, divide, product


class Given(Givens, frozen=True):
    story: Story
    X: list[list[int]]
    y: list[int]
    query: list[int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("query", 1, 6)
        check_table(need, self.story, len(self.query))


def draw(rng: Rng, features: int) -> Given:
    # Equal priors would hide a dropped prior, and a zero count is the lesson of another family.
    sizes = rng.shuffled(rng.choice([(3, 4), (3, 5), (4, 5), (4, 6), (3, 6)]))
    X, y = draw_table(rng, sizes, [rng.integers(features, 1, size - 1) for size in sizes])
    return Given(rng.choice(STORIES), X, y, rng.integers(features, 0, 1))


def pose(q: Question, given: Given) -> None:
    X, y, query = given.X, given.y, given.query
    q.show(
        *describe(given.story, X, y),
        f"Use naive Bayes, with probabilities estimated by counting and no smoothing, "
        f"to classify the new example $x = {tex(query)}$.",
    )

    negative, positive = naive_bayes.priors(y)
    prior = q.ask(
        "prior",
        "Estimate the prior $P(y = 1)$.",
        positive,
        hint="The prior ignores the features: look at $y$ alone.",
        slips={OTHER_CLASS: negative},
        possible=strictly_between_0_and_1,
        work=lambda key: [
            f"Of the {len(y)} examples, {sum(y)} have $y = 1$.",
            calc("P(y = 1)", key, "{} / {}", sum(y), len(y)),
        ],
    )
    priors = [1 - prior, prior]

    groups = [naive_bayes.members(X, y, c) for c in (0, 1)]
    counts = [[sum(row[j] == v for row in group) for j, v in enumerate(query)] for group in groups]
    likelihoods = q.ask(
        "likelihoods",
        "Find the likelihood of $x$ under each class.",
        naive_bayes.likelihoods(X, y, query),
        kind=vector([r"$P(x \mid y = 0)$", r"$P(x \mid y = 1)$"]),
        points=2,
        hint="Within one class, find how often each feature has the value that it has in $x$.",
        slips={
            WHOLE_ROWS: [divide(group.count(query), len(group)) for group in groups],
            ALL_ROWS: [product(divide(count, len(y)) for count in row) for row in counts],
        },
        possible=between_0_and_1,
        work=lambda key: counting(query, counts, [len(group) for group in groups], key),
    )

    ask_class(q, ask_posterior(q, priors, [likelihoods]), priors, likelihoods)


def counting(query: list[int], counts: list[list[int]], sizes: list[int], key: Vec) -> Work:
    return [
        "Naive Bayes treats the features as independent within a class. "
        "So count each feature's matches separately, and multiply their shares.",
        grid(
            ["", "Examples", *(f"With $x_{j} = {value}$" for j, value in enumerate(query, 1))],
            {f"$y = {c}$": [sizes[c], *counts[c]] for c in (0, 1)},
        ),
        *(
            calc(rf"P(x \mid y = {c})", key[c], "{}", product_of(f"{{}} / {sizes[c]}", counts[c]))
            for c in (0, 1)
        ),
    ]


FAMILY = Family(
    id="naive-bayes-posterior",
    title="Classifying with naive Bayes",
    topic="bayes",
    courses=("foundations", "applied"),
    minutes=6,
    level=2,
    calculator=False,
    options={"features": (2, 3)},
    given=Given,
    draw=draw,
    pose=pose,
)
