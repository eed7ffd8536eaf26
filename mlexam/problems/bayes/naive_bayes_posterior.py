"""Classify a new example with naive Bayes, from a table of binary features."""

from sympy import Expr

from mlexam.problems.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    between_0_and_1,
    calc,
    grid,
    label,
    maybe,
    product_of,
    tex,
    vector,
)
from mlexam.problems.bayes._binary import STORIES, Story, describe, draw_table
from mlexam.solvers import naive_bayes, probability
from mlexam.solvers.exact import Vec, argmax, divide, product

OTHER_CLASS = Slip("other-class", "That is the value for $y = 0$.")
WHOLE_ROWS = Slip(
    "whole-rows",
    "You counted examples that match on every feature. "
    "Naive Bayes counts each feature on its own, then multiplies.",
)
ALL_ROWS = Slip("all-rows", "Divide each count by the size of its class, not of the whole table.")
NO_PRIOR = Slip("no-prior", "Weight each likelihood by its class's prior before you normalise.")
UNNORMALISED = Slip("unnormalised", "That is the joint $P(x, y = 1)$. Divide it by $P(x)$.")
LIKELIHOOD_ONLY = Slip("likelihood-only", "That class has the larger likelihood, but priors count.")


class Given(Givens, frozen=True):
    story: Story
    X: list[list[int]]
    y: list[int]
    query: list[int]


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
        possible=lambda p: 0 < p < 1,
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

    joint = probability.joint(priors, likelihoods)
    posteriors = probability.normalise(joint)
    q.require(0.05 < posteriors[1] < 0.95, "neither class is nearly certain")
    posterior = q.ask(
        "posterior",
        r"Find the posterior $P(y = 1 \mid x)$.",
        posteriors[1],
        points=2,
        hint="Multiply each likelihood by its prior. The posteriors are in the same ratio.",
        slips={
            NO_PRIOR: probability.normalise(likelihoods)[1],
            UNNORMALISED: joint[1],
            OTHER_CLASS: posteriors[0],
        },
        possible=between_0_and_1,
        work=lambda key: normalising(priors, likelihoods, key),
    )

    q.ask(
        "class",
        "Which value of $y$ does the classifier predict?",
        argmax([1 - posterior, posterior]),
        kind=label([0, 1]),
        hint="The two posteriors sum to one.",
        slips={LIKELIHOOD_ONLY: maybe(lambda: argmax(likelihoods))},
        work=lambda key: [
            rf"The posteriors are ${tex(1 - posterior)}$ for $y = 0$ and ${tex(posterior)}$ for "
            f"$y = 1$. The classifier picks the larger, $y = {key}$."
        ],
    )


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


def normalising(priors: Vec, likelihoods: Vec, key: Expr) -> Work:
    joint = probability.joint(priors, likelihoods)
    return [
        "By Bayes' rule, a class's posterior is its share of the total of prior times likelihood.",
        *(calc(f"P(x, y = {c})", joint[c], "{} * {}", priors[c], likelihoods[c]) for c in (0, 1)),
        calc(r"P(y = 1 \mid x)", key, "{1} / ({0} + {1})", *joint),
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
