"""Find the best possible classifier for a known distribution, and the error that it still makes."""

from sympy import Matrix, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Terms,
    arithmetic,
    between_0_and_1,
    calc,
    grid,
    labels,
    listed,
    maybe,
    require,
    sum_of,
)
from mlexam.problems import needs
from mlexam.problems.patterns import partition
from mlexam.solvers import bayes_classifier
from mlexam.solvers.exact import Vec, rows

NO_PRIORS = Slip("no-priors", r"That uses $P(x \mid y)$ alone. Weight each class by its prior.")
EQUAL_PRIORS = Slip("equal-priors", "That treats the classes as equally common. Use their priors.")
SWAPPED = Slip("priors-swapped", "Each row was multiplied by the other class's prior.")
ACCURACY = Slip("accuracy", "That is the probability of being right. Take it from one.")
WHOLE_ERROR = Slip(
    "whole-error", "That is the classifier's whole error. Take away the Bayes error."
)


class Story(Givens, frozen=True):
    text: str
    classes: tuple[str, str]
    values: tuple[str, ...]


STORIES = (
    Story(
        "A part's state $y$ is predicted from the shift $x$ that made it.",
        ("sound", "faulty"),
        ("day", "evening", "night"),
    ),
    Story(
        "A visitor's choice $y$ is predicted from their device $x$.",
        ("leave", "buy"),
        ("phone", "tablet", "laptop"),
    ),
    Story(
        "A berry's taste $y$ is predicted from its colour $x$.",
        ("sour", "sweet"),
        ("red", "blue", "black", "white"),
    ),
    Story(
        "A train's arrival $y$ is predicted from its line $x$.",
        ("punctual", "late"),
        ("north", "east", "south", "west"),
    ),
)


class Given(Givens, frozen=True):
    """`conditionals[c][j]` is P(x = value j | class c). `trained` is another classifier's rule."""

    story: Story
    priors: list[Rational]
    conditionals: list[list[Rational]]
    trained: list[int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("story.values trained", 2, 6)
        need.distinct("story.classes story.values")
        need.length("priors conditionals", 2)
        need.columns("conditionals", len(self.trained))
        need.probability("priors")
        need.distribution("priors conditionals")
        need.among("trained", (0, 1))


def draw(rng: Rng) -> Given:
    story, prior = rng.choice(STORIES), rng.choice([2, 3, 3, 4, 4, 6, 6, 7, 7, 8])
    K = len(story.values)
    first, second = partition(rng, 10, K), partition(rng, 10, K)
    gaps = [prior * b - (10 - prior) * a for a, b in zip(first, second, strict=True)]
    require(min(gaps) < 0 < max(gaps) and all(gaps), "a rule that uses both classes, with no tie")
    mistaken = rng.sample(range(K), rng.integer(1, 2))
    trained = [int((gap > 0) != (j in mistaken)) for j, gap in enumerate(gaps)]
    priors, *table = (
        [Rational(t, 10) for t in row] for row in ([10 - prior, prior], first, second)
    )
    return Given(story, priors, table, trained)


def pose(q: Question, given: Given) -> None:
    story, priors, table = given.story, given.priors, given.conditionals
    q.show(
        f"{story.text} The true distribution is known. The table gives each class's prior, "
        r"and then $P(x \mid y)$ for each value of $x$.",
        grid(
            ["Class $y$", "Prior $P(y)$", *story.values],
            {name: [p, *row] for name, p, row in zip(story.classes, priors, table, strict=True)},
            decimals=True,
        ),
    )

    cells = q.ask(
        "joint",
        "Find the table of $P(x, y)$, with a row for each class and a column for each value of "
        "$x$, in the order above.",
        Matrix(bayes_classifier.joint(priors, table)),
        points=2,
        hint="A joint probability is a marginal one times a conditional one.",
        slips={
            NO_PRIORS: Matrix(table),
            SWAPPED: Matrix(bayes_classifier.joint(priors[::-1], table)),
        },
        possible=between_0_and_1,
        work=lambda key: [
            r"Multiply each row by its class's prior, since $P(x, y) = P(y) P(x \mid y)$.",
            grid(
                ["$P(x, y)$", *story.values],
                {
                    name: [
                        arithmetic(key[c, j], "{} * {}", priors[c], p, decimals=True)
                        for j, p in enumerate(table[c])
                    ]
                    for c, name in enumerate(story.classes)
                },
            ),
        ],
    )
    joint = rows(cells)

    rule = q.ask(
        "rule",
        "Which class should be predicted at each $x$, to be wrong as rarely as possible?",
        bayes_classifier.best_rule(joint),
        kind=labels(story.values, [0, 1], story.classes),
        hint="At one $x$, the posteriors are in the same ratio as the joint probabilities.",
        slips={NO_PRIORS: maybe(lambda: bayes_classifier.best_rule(table))},
        work=lambda key: [
            "In each column, the class with the larger joint probability has the larger "
            f"posterior. So predict {described(story, key)}."
        ],
    )

    error = bayes_classifier.error(joint, rule)
    unweighted = bayes_classifier.bayes_error(table)
    least = q.ask(
        "error",
        "Find the probability that this best rule is wrong: the irreducible, or Bayes, error.",
        error,
        hint="Which cells of the joint table does the rule get wrong?",
        slips={ACCURACY: 1 - error, NO_PRIORS: unweighted, EQUAL_PRIORS: unweighted / 2},
        also=[bayes_classifier.bayes_error(joint)],
        possible=between_0_and_1,
        work=lambda key: [
            "The rule is wrong on the smaller cell of each column. Both classes occur at the same "
            "$x$, so no amount of training data removes this error.",
            calc(r"\text{Bayes error}", key, "{}", missed(joint, rule), decimals=True),
        ],
    )

    whole = bayes_classifier.error(joint, given.trained)
    q.show(f"A classifier trained on a small sample predicts {described(story, given.trained)}.")
    q.ask(
        "excess",
        "By how much does its probability of error exceed the Bayes error?",
        whole - least,
        hint="Find its error from the joint table in the same way.",
        slips={WHOLE_ERROR: whole},
        work=lambda key: [
            "Add the cells that it gets wrong. What lies above the Bayes error could be removed "
            "by a better model or more data.",
            calc(r"\text{error}", whole, "{}", missed(joint, given.trained), decimals=True),
            calc(r"\text{excess}", key, "{} - {}", whole, least, decimals=True),
        ],
    )


def described(story: Story, rule: list[int]) -> str:
    groups = [[v for v, pick in zip(story.values, rule, strict=True) if pick == c] for c in (0, 1)]
    pairs = zip(story.classes, groups, strict=True)
    return ", and ".join(f"**{name}** for {listed(group)}" for name, group in pairs if group)


def missed(joint: list[Vec], rule: list[int]) -> Terms:
    return sum_of("{}", [joint[1 - c][j] for j, c in enumerate(rule)])


FAMILY = Family(
    id="bayes-error",
    title="The irreducible error",
    topic="generalization",
    courses=("applied",),
    minutes=5,
    level=2,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
