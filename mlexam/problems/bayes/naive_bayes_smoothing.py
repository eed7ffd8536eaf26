"""See a zero count rule a class out, and mend it by smoothing."""

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Question,
    Rng,
    Slip,
    between_0_and_1,
    calc,
    grid,
    listed,
    product_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.bayes._binary import ADDED
from mlexam.problems.bayes._posterior import ask_posterior
from mlexam.problems.patterns import partition
from mlexam.solvers import linalg, naive_bayes
from mlexam.solvers.exact import Vec, divide

ZERO_SKIPPED = Slip(
    "zero-skipped", "A count of zero gives a factor of zero. It cannot be left out."
)
UNCHANGED = Slip("denominator-unchanged", "Smoothing adds to the denominator as well: $Kr$ in all.")
K_IS_CLASSES = Slip("k-is-classes", "$K$ counts the values of this feature, not the classes.")
K_DROPPED = Slip("k-dropped", "Each of the $K$ values gains $r$, so the denominator gains $Kr$.")


class Story(Givens, frozen=True):
    examples: str
    classes: tuple[str, ...]
    features: tuple[str, str]
    values: tuple[tuple[str, ...], tuple[str, ...]]


# The first feature never has as many values as there are classes, so that a wrong K shows.
YES_NO, LEVELS = ("no", "yes"), ("low", "medium", "high")
STORIES = (
    Story(
        "days",
        ("no match", "match played"),
        ("sky", "wind"),
        (("sun", "cloud", "rain"), ("calm", "strong")),
    ),
    Story("loans", ("unpaid", "repaid"), ("income", "home owner"), (LEVELS, YES_NO)),
    Story("orders", ("kept", "returned"), ("price", "size"), (LEVELS, ("S", "M", "L"))),
    Story("emails", ("work", "personal", "spam"), ("link", "attachment"), (YES_NO, YES_NO)),
    Story("patients", ("cold", "flu", "allergy"), ("fever", "cough"), (YES_NO, YES_NO)),
    Story("trips", ("bus", "bicycle", "car"), ("rain", "hurry"), (YES_NO, LEVELS)),
)


class Given(Givens, frozen=True):
    """`counts[j][c][v]` examples of class c have value v of feature j."""

    story: Story
    counts: list[list[list[int]]]
    query: list[int]
    r: Number

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("counts query", 2)
        need.length("story.classes", 2, 6)
        need.within("counts", 0)
        need.positive("r")
        for table, values, v in zip(self.counts, self.story.values, self.query, strict=True):
            shape = [len(values)] * len(self.story.classes)
            need([*map(len, table)] == shape, "counts has a number for each class and each value")
            need(
                0 <= v < len(values) <= 5,
                "query picks a value of each feature by its index, and a feature has up to 5 "
                "values",
            )
        first, second = ([sum(row) for row in table] for table in self.counts)
        need(
            first == second and all(first),
            "counts gives a class the same total, above 0, for both features",
        )
        seen = [row[v] for table, v in zip(self.counts, self.query, strict=True) for row in table]
        need(0 in seen, "query has a value that some class never has")


def draw(rng: Rng, classes: int) -> Given:
    story = rng.choice([story for story in STORIES if len(story.classes) == classes])
    sizes, query = (
        rng.sample(range(4, 11), classes),
        [rng.integer(0, len(v) - 1) for v in story.values],
    )
    counts = [[partition(rng, size, len(values)) for size in sizes] for values in story.values]
    j = rng.integer(0, 1)
    row = rng.choice(counts[j])
    row[query[j] - 1] += row[query[j]]
    row[query[j]] = 0
    return Given(story, counts, query, rng.choice([1, 1, 2]))


def pose(q: Question, given: Given) -> None:
    story, query, sizes = given.story, given.query, [sum(row) for row in given.counts[0]]
    events = [rf"x_{j + 1} = \text{{{story.values[j][v]}}}" for j, v in enumerate(query)]
    q.show(
        f"A naive Bayes classifier is trained on {sum(sizes)} {story.examples}, with the features "
        f"$x_1$ ({story.features[0]}) and $x_2$ ({story.features[1]}). The table counts the "
        "examples of each class that have each possible value.",
        grid(
            ["Class", "Total", *(f"$x_{j + 1}$: {v}" for j in (0, 1) for v in story.values[j])],
            {
                f"$y = {c}$ ({name})": [sizes[c], *given.counts[0][c], *given.counts[1][c]]
                for c, name in enumerate(story.classes)
            },
        ),
        f"A new example $x$ has {listed([f'${event}$' for event in events])}.",
    )

    counts = [[row[v] for row in table] for table, v in zip(given.counts, query, strict=True)]
    raw = [estimates(given, j, 0) for j in (0, 1)]
    likelihoods = linalg.elementwise(*raw)
    names = [rf"P(x \mid y = {c})" for c in range(len(sizes))]
    unseen = likelihoods.index(min(likelihoods))
    q.ask(
        "unsmoothed",
        "With no smoothing, find the likelihood of $x$ under each class.",
        likelihoods,
        kind=vector([f"${name}$" for name in names]),
        points=2,
        hint="Within one class, multiply the shares of the examples that have each value.",
        slips={
            ZERO_SKIPPED: [a * b or a + b for a, b in zip(*raw, strict=True)],
            ADDED: linalg.add(*raw),
        },
        work=lambda key: [
            "Within a class, multiply the shares of the two values.",
            *(
                calc(names[c], key[c], "{}", product_of(f"{{}} / {sizes[c]}", pair))
                for c, pair in enumerate(zip(*counts, strict=True))
            ),
            f"One zero count rules out $y = {unseen}$, whatever the other feature says.",
        ],
        standalone=True,
    )

    q.show(
        f"From here on, smooth with $r = {tex(given.r)}$. For a feature with $K$ values, estimate",
        r"$$P(x_j = v \mid y) = \frac{\text{count} + r}{\text{class total} + Kr}$$",
        "Do not smooth the priors, which are the classes' shares of the examples.",
    )
    smoothed = [ask_smoothed(q, given, j, events[j]) for j in (0, 1)]
    priors = naive_bayes.frequencies(sizes)
    ask_posterior(q, priors, smoothed, unseen)


def estimates(given: Given, j: int, r: Number) -> Vec:
    return [naive_bayes.frequencies(row, r)[given.query[j]] for row in given.counts[j]]


def ask_smoothed(q: Question, given: Given, j: int, event: str) -> Vec:
    table, v, r = given.counts[j], given.query[j], given.r
    K, names = len(table[0]), [rf"P({event} \mid y = {c})" for c in range(len(table))]

    def with_k(k: int) -> Vec | None:
        return None if k == K else [divide(row[v] + r, sum(row) + k * r) for row in table]

    return q.ask(
        f"feature-{j + 1}",
        rf"Find the smoothed $P({event} \mid y)$ for each class.",
        estimates(given, j, r),
        kind=vector([f"$y = {c}$" for c in range(len(table))]),
        hint="Add $r$ imaginary examples of every value of this feature to each class.",
        slips={UNCHANGED: with_k(0), K_DROPPED: with_k(1), K_IS_CLASSES: with_k(len(table))},
        possible=between_0_and_1,
        work=lambda key: [
            f"$x_{j + 1}$ has $K = {K}$ values. $K$ does not depend on the number of classes.",
            *(
                calc(name, p, "({0} + {1}) / ({2} + {3} * {1})", row[v], r, sum(row), K)
                for name, p, row in zip(names, key, table, strict=True)
            ),
        ],
    )


FAMILY = Family(
    id="naive-bayes-smoothing",
    title="Smoothing a zero count",
    topic="bayes",
    courses=("applied",),
    minutes=6,
    level=2,
    calculator=True,
    options={"classes": (2, 3)},
    given=Given,
    draw=draw,
    pose=pose,
)
