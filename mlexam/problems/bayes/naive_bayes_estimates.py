"""Estimate the prior and the conditionals of naive Bayes by counting in a table."""

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    between_0_and_1,
    calc,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.bayes._binary import (
    ADDED,
    ALL_ROWS,
    STORIES,
    WHOLE_ROWS,
    Story,
    check_table,
    describe,
    draw_table,
)
from mlexam.solvers import naive_bayes
from mlexam.solvers.exact import Vec, divide, product, total

EQUAL = Slip("equal-priors", "The classes are not equally common. Count the examples of each.")
SWAPPED = Slip("swapped", "Those are in the other order. Give the value for $y = 0$ first.")
REVERSED = Slip(
    "reversed", "That is the class given the feature. Start from the examples of one class."
)
OTHER_VALUE = Slip("other-value", "That is for the feature's other value.")
NO_PRIOR = Slip("no-prior", "That is the likelihood. Multiply it by the class's prior.")
OTHER_PRIOR = Slip("other-prior", "You used the prior of the other class.")


class Given(Givens, frozen=True):
    story: Story
    X: list[list[int]]
    y: list[int]
    query: list[int]
    c: int

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("query", 2)
        check_table(need, self.story, len(self.query))
        need.among("c", (0, 1))


def draw(rng: Rng) -> Given:
    sizes = rng.shuffled(rng.choice([(3, 5), (4, 5), (4, 6), (3, 7), (5, 6), (5, 7)]))
    X, y = draw_table(rng, sizes, [rng.integers(2, 1, size - 1) for size in sizes])
    return Given(rng.choice(STORIES), X, y, rng.integers(2, 0, 1), rng.integer(0, 1))


def pose(q: Question, given: Given) -> None:
    X, y, query, c = given.X, given.y, given.query, given.c
    q.show(
        *describe(given.story, X, y),
        "Fit a naive Bayes model by counting, with no smoothing.",
    )

    shares = naive_bayes.priors(y)
    priors = q.ask(
        "priors",
        "Estimate the prior of each class.",
        shares,
        kind=vector(["$P(y = 0)$", "$P(y = 1)$"]),
        hint="The prior ignores the features: look at $y$ alone.",
        slips={EQUAL: [divide(1, 2)] * 2, SWAPPED: shares[::-1]},
        possible=between_0_and_1,
        work=lambda key: [
            "A class's prior is its share of all the examples.",
            *(calc(f"P(y = {k})", key[k], "{} / {}", y.count(k), len(y)) for k in (0, 1)),
        ],
    )

    factors = [ask_conditionals(q, given, j)[c] for j in (0, 1)]
    event, group = f"x_1 = {query[0]}, x_2 = {query[1]}", naive_bayes.members(X, y, c)
    likelihood = q.ask(
        "likelihood",
        rf"What value does the model give to $P({event} \mid y = {c})$?",
        product(factors),
        hint="Recall what naive Bayes assumes about the features within one class.",
        slips={WHOLE_ROWS: divide(group.count(query), len(group)), ADDED: total(factors)},
        possible=between_0_and_1,
        work=lambda key: [
            "Naive Bayes treats the features as independent within a class, so their "
            "probabilities multiply. It never counts the examples that match on both at once.",
            calc(rf"P({event} \mid y = {c})", key, "{} * {}", *factors),
        ],
    )

    q.ask(
        "joint",
        f"What value does it give to $P({event}, y = {c})$?",
        priors[c] * likelihood,
        hint="A joint probability is a marginal one times a conditional one.",
        slips={NO_PRIOR: likelihood, OTHER_PRIOR: priors[1 - c] * likelihood},
        work=lambda key: [
            r"The class comes first, and then the features: $P(x, y) = P(y) P(x \mid y)$.",
            calc(f"P({event}, y = {c})", key, "{} * {}", priors[c], likelihood),
        ],
    )


def ask_conditionals(q: Question, given: Given, j: int) -> Vec:
    X, y, value = given.X, given.y, given.query[j]
    event = f"x_{j + 1} = {value}"
    names = [rf"P({event} \mid y = {c})" for c in (0, 1)]
    counts = [sum(row[j] == value for row in naive_bayes.members(X, y, c)) for c in (0, 1)]
    estimates = [naive_bayes.conditional(X, y, j, value, c) for c in (0, 1)]

    def counting(key: Vec) -> Work:
        return [
            f"Take one class at a time. ${event}$ holds in {counts[0]} of the {y.count(0)} "
            f"examples with $y = 0$, and in {counts[1]} of the {y.count(1)} with $y = 1$.",
            *(calc(names[c], key[c], "{} / {}", counts[c], y.count(c)) for c in (0, 1)),
        ]

    return q.ask(
        f"feature-{j + 1}",
        rf"Estimate $P({event} \mid y)$ for each class.",
        estimates,
        kind=vector(["$y = 0$", "$y = 1$"]),
        hint="Keep only the examples of one class, and find the share of them with that value.",
        slips={
            ALL_ROWS: [divide(count, len(y)) for count in counts],
            REVERSED: [divide(count, sum(counts)) for count in counts],
            OTHER_VALUE: [1 - p for p in estimates],
        },
        possible=between_0_and_1,
        work=counting,
    )


FAMILY = Family(
    id="naive-bayes-estimates",
    title="Fitting naive Bayes by counting",
    topic="bayes",
    courses=("foundations", "applied"),
    minutes=5,
    level=1,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
