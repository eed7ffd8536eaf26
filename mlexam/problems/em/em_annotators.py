"""One round of EM that estimates true scores while it learns which annotators to trust."""

from collections.abc import Sequence
from functools import cache
from itertools import product

from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    between_0_and_1,
    calc,
    grid,
    letters,
    maybe,
    plots,
    positive,
    require,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.em._slips import HARD, NO_PRIOR, UNNORMALISED, hardened
from mlexam.problems.patterns import gaussian, mean_of
from mlexam.records.figures import Figure
from mlexam.solvers import annotators, linalg
from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import Vec, total
from mlexam.solvers.statistics import mean, weighted_mean

NO_CONSTANT = Slip("no-constant", r"Keep the factor $1 / \sqrt{2\pi\sigma^2}$ of each density.")
ONE_SCORE = Slip(
    "one-uniform-score", "A bad annotator has a density of $1/10$ for each score. Multiply them."
)
PLAIN_MEAN = Slip("plain-mean", "That trusts everyone equally. Weight each score by $w_a$.")
BY_ANNOTATORS = Slip(
    "divided-by-annotators", "Divide by the sum of the weights, not by the number of annotators."
)
NOT_A_SHARE = Slip(
    "not-a-share", "That is the expected number of good annotators. Make it a fraction."
)

WIDTH = 10
# By variance, the sums of squared misses that make an annotator likely good, unsure and likely bad.
BANDS = {
    1: ((1, 3), (5, 9), (10, 14)),
    2: ((1, 4), (6, 14), (17, 22)),
    4: ((1, 6), (9, 19), (22, 27)),
}
STORIES = (
    ("three photographs for their quality", "Photograph"),
    ("three essays for their clarity", "Essay"),
    ("three translations for their fluency", "Translation"),
    ("three reviews for their helpfulness", "Review"),
)


class Given(Givens, frozen=True):
    story: str
    item: str
    scores: Sequence[Numbers]
    means: Numbers
    variance: Number
    prior: Rational
    asked: int

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("scores means", 3)
        need.columns("scores", 3)
        need.within("scores means", 0, WIDTH)
        need.positive("variance")
        need.probability("prior")
        need.index("asked", 3)


def draw(rng: Rng) -> Given:
    variance, means = rng.choice([1, 2, 4]), rng.sample(range(3, 8), 3)
    misses = [rng.choice(missing_by(*band)) for band in rng.shuffled(BANDS[variance])]
    scores = [[mu + x for mu, x in zip(means, miss, strict=True)] for miss in misses]
    require(all(0 <= s <= WIDTH for row in scores for s in row), "scores within the scale")
    asked = max(
        range(3), key=lambda i: max(row[i] for row in scores) - min(row[i] for row in scores)
    )
    prior = Rational(rng.choice([4, 6, 7, 8]), 10)
    return Given(*rng.choice(STORIES), scores, means, variance, prior, asked)


@cache
def missing_by(low: int, high: int) -> list[tuple[int, ...]]:
    return [m for m in product(range(-4, 5), repeat=3) if low <= sum(x * x for x in m) <= high]


def pose(q: Question, given: Given) -> None:
    scores, names, prior, i = given.scores, letters(given.scores), given.prior, given.asked
    model = annotators.model(given.means, given.variance, prior, WIDTH)
    rows = {f"Annotator {name}": row for name, row in zip(names, scores, strict=True)}
    q.show(
        f"Three annotators score {given.story}, from 0 to {WIDTH}.",
        grid(
            [f"{given.item} $i$", "$1$", "$2$", "$3$"], {**rows, r"Estimate $\mu_i$": given.means}
        ),
        picture(given),
        "Each annotator is either good or bad, and draws each score independently. A bad one's "
        f"score has the uniform density $1/{WIDTH}$. A good one's score $s$ for "
        f"{given.item.lower()} $i$ has the Gaussian density",
        "$$" + gaussian("s", r"\mu_i") + "$$",
        rf"EM now has the estimates $\mu_i$ in the table, $\sigma^2 = {tex(given.variance)}$, and "
        "the "
        rf"prior $\beta = {tex(prior, True)}$ that an annotator is good. Do one round.",
    )

    likelihoods = annotators.likelihoods(scores, model)
    (peak,) = annotators.likelihoods([given.means], model)
    g = q.ask(
        "likelihoods",
        "For each annotator $a$, find the joint density $g_a$ of their three scores if they are "
        "good.",
        likelihoods,
        kind=vector(names),
        points=3,
        hint="Multiply three Gaussian densities. Their exponents add.",
        slips={NO_CONSTANT: linalg.scale(1 / peak, likelihoods)},
        possible=positive,
        work=lambda key: likely(given, peak, key),
    )

    even, one_score = model._replace(prior=Rational(1, 2)), model._replace(means=model.means[:1])
    w = q.ask(
        "good",
        "E-step: find the probability $w_a$ that each annotator is good, given their scores.",
        [annotators.chance_good(x, model) for x in g],
        kind=vector(names),
        points=2,
        hint="Find the joint density of three scores from a bad annotator, then use Bayes' rule.",
        slips={
            NO_PRIOR: [annotators.chance_good(x, even) for x in g],
            ONE_SCORE: [annotators.chance_good(x, one_score) for x in g],
            UNNORMALISED: linalg.scale(prior, g),
        },
        possible=between_0_and_1,
        work=lambda key: e_step(given, g, key),
    )

    item = [row[i] for row in scores]
    q.ask(
        "score",
        rf"M-step: find the new estimate $\mu_{i + 1}$ of the true score of "
        f"{given.item.lower()} {i + 1}.",
        weighted_mean(item, w),
        points=2,
        hint="A score counts as much as the chance that its annotator is good.",
        slips={
            PLAIN_MEAN: mean(item),
            BY_ANNOTATORS: linalg.dot(w, item) / len(w),
            HARD: maybe(lambda: weighted_mean(item, hardened(w))),
        },
        work=lambda key: [
            "A bad annotator's score says nothing of the truth, so weight each score by $w_a$.",
            calc(
                rf"\mu_{i + 1} = \frac{{\sum w_a s_a}}{{\sum w_a}}",
                key,
                "{} / {}",
                sum_of("{} * {}", w, item),
                total(w),
            ),
        ],
        standalone=True,
    )

    q.ask(
        "prior",
        r"Find the new prior $\beta$.",
        mean(w),
        hint="How many of the annotators do you now expect to be good?",
        slips={NOT_A_SHARE: total(w), HARD: mean(hardened(w))},
        work=lambda key: [
            "The new prior is the expected fraction of the annotators who are good.",
            calc(r"\beta", key, "{}", mean_of(w)),
        ],
    )


def likely(given: Given, peak: Expr, g: Vec) -> Work:
    squares = [squared_euclidean(row, given.means) for row in given.scores]
    misses = [linalg.subtract(row, given.means) for row in given.scores]
    sums = [arithmetic(s, "{}", sum_of("{}^2", m)) for s, m in zip(squares, misses, strict=True)]
    densities = [
        arithmetic(x, "{} * exp(-{} / {})", peak, s, 2 * given.variance)
        for x, s in zip(g, squares, strict=True)
    ]
    return [
        r"The three densities multiply to $g_a = c \, e^{-S_a / (2\sigma^2)}$, where $S_a$ is the "
        r"sum of the annotator's squared misses $(s - \mu_i)^2$, and $c$ is the product of the "
        "three constants.",
        calc("c", peak, "1 / sqrt(2 * pi * {})^3", given.variance),
        table({"$a$": letters(g), "$S_a$": sums, "$g_a$": densities}),
    ]


def e_step(given: Given, g: Vec, w: Vec) -> Work:
    bad, prior = Rational(1, WIDTH**3), given.prior
    return [
        f"Any three scores from a bad annotator have joint density $b = (1/{WIDTH})^3 = "
        rf"{tex(bad, True)}$. By Bayes' rule, $w_a = \beta g_a / (\beta g_a + (1 - \beta) b)$.",
        *(
            calc(
                f"w_{name}",
                key,
                "{0} * {1} / ({0} * {1} + {2} * {3})",
                prior,
                x,
                1 - prior,
                bad,
                decimals=True,
            )
            for name, x, key in zip(letters(g), g, w, strict=True)
        ),
    ]


def picture(given: Given) -> Figure:
    # Each annotator is set a little to one side, so that equal scores do not hide each other.
    marks = [
        plots.scatter([(i + (a - 1) / 8, s) for i, s in enumerate(row, 1)], marker, legend=name)
        for a, (row, name, marker) in enumerate(
            zip(given.scores, letters(given.scores), plots.CLASS_MARKERS, strict=False)
        )
    ]
    levels = [
        plots.path([(i - 0.3, mu), (i + 0.3, mu)], "dashed", legend="estimate" if i == 1 else "")
        for i, mu in enumerate(given.means, 1)
    ]
    across, up = plots.axis(0.5, 3.5, given.item, 1), plots.axis(-0.5, WIDTH + 0.5, "Score", 2)
    return plots.figure(
        "The scores and estimates of the table.", plots.axes(across, up, *levels, *marks)
    )


FAMILY = Family(
    id="em-annotators",
    title="EM for unreliable annotators",
    topic="em",
    courses=("applied",),
    minutes=9,
    level=3,
    calculator=True,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
