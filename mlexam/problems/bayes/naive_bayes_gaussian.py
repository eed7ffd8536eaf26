"""Fit a Gaussian to one feature in each class, and classify with naive Bayes."""

from collections.abc import Sequence

from sympy import pi, sqrt

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    grid,
    numeral,
    positive,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.bayes._posterior import ask_class, ask_posterior
from mlexam.problems.patterns import gaussian, mean_of
from mlexam.solvers import gaussian_naive_bayes, linalg, naive_bayes, statistics
from mlexam.solvers.exact import Rows, Vec, divide, precise, product, total

ALL_ROWS = Slip("all-rows", "Divide each sum by the size of its class, not of the whole table.")
SAMPLE = Slip("n-minus-1", "This question divides by the class's size $n$, and you used $n - 1$.")
NOT_SQUARED = Slip("standard-deviation", "Those are standard deviations. Square them.")
SD_FOR_VARIANCE = Slip(
    "sd-for-variance", r"You put the standard deviation where the density has $\sigma^2$."
)
VARIANCE_FOR_SD = Slip("variance-for-sd", r"The variance is already $\sigma^2$. Do not square it.")
NO_FACTOR = Slip(
    "no-factor", r"Keep the factor $1/\sqrt{2\pi\sigma^2}$. It differs between the classes."
)

# The examples, their classes, their two features, and a typical value of each feature.
STORIES = (
    ("birds", ("finch", "thrush"), ("beak length in mm", "wing span in cm"), (13, 26)),
    ("parcels", ("on time", "late"), ("weight in kg", "hours in the depot"), (9, 14)),
    ("leaves", ("beech", "elm"), ("length in cm", "number of veins"), (9, 16)),
    ("machines", ("sound", "faulty"), ("vibration in mm/s", "temperature in °C"), (8, 50)),
)


class Given(Givens, frozen=True):
    """`samples` holds each class's values of x1. `means` and `variances` are those of x2."""

    examples: str
    classes: tuple[str, str]
    features: tuple[str, str]
    samples: Sequence[Numbers]
    means: Numbers
    variances: Numbers
    query: Numbers

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("samples means variances query", 2)
        need(all(len(set(xs)) > 1 for xs in self.samples), "samples vary within each class")
        need(max(map(len, self.samples)) <= 12, "samples has up to 12 values for each class")
        need.positive("variances")


def draw(rng: Rng) -> Given:
    examples, classes, features, (first, second) = rng.choice(STORIES)
    sizes = rng.shuffled(rng.choice([(3, 4), (3, 5), (4, 6), (3, 6)]))
    centres = [first + rng.integer(-1, 1), first + rng.integer(2, 4)]
    samples = [[mu + d for d in offsets(rng, n)] for mu, n in zip(centres, sizes, strict=True)]
    means = [second, second + rng.integer(1, 4)]
    near = [x for x in range(centres[0] - 1, centres[1] + 2) if x not in centres]
    query = [rng.choice(near), rng.integer(means[0] - 1, means[1] + 1)]
    return Given(examples, classes, features, samples, means, rng.sample([2, 4, 5, 9], 2), query)


def offsets(rng: Rng, n: int) -> list[int]:
    """Deviations from the mean whose variance is a whole number above 1."""
    while True:
        found = rng.summing_to_zero(n, 4)
        variance, remainder = divmod(sum(d * d for d in found), n)
        if variance > 1 and not remainder:
            return found


def pose(q: Question, given: Given) -> None:
    samples, query, sizes = given.samples, given.query, [len(xs) for xs in given.samples]
    q.show(
        f"Gaussian naive Bayes is trained on {sum(sizes)} {given.examples}, with the features "
        f"$x_1$ ({given.features[0]}) and $x_2$ ({given.features[1]}). The table gives $x_1$ for "
        "every example. The Gaussians for $x_2$ have been fitted already.",
        grid(
            ["Class", "Values of $x_1$", "Mean of $x_2$", "Variance of $x_2$"],
            {
                f"$y = {c}$ ({name})": [
                    ", ".join(map(numeral, samples[c])),
                    given.means[c],
                    given.variances[c],
                ]
                for c, name in enumerate(given.classes)
            },
        ),
        "The priors are the classes' shares of the examples. The Gaussian density is",
        f"$${gaussian()}$$",
    )

    means = q.ask(
        "means",
        "Find the mean of $x_1$ in each class.",
        [statistics.mean(xs) for xs in samples],
        kind=vector([r"$\mu_0$", r"$\mu_1$"]),
        hint="Each class is fitted to its own examples alone.",
        slips={ALL_ROWS: [divide(total(xs), sum(sizes)) for xs in samples]},
        work=lambda key: [
            "Average the values within each class.",
            *(calc(rf"\mu_{c}", key[c], "{}", mean_of(samples[c])) for c in (0, 1)),
        ],
    )

    spreads = [
        statistics.weighted_variance(xs, [1] * len(xs), about=mu)
        for xs, mu in zip(samples, means, strict=True)
    ]
    variances = q.ask(
        "variances",
        "Find the variance of $x_1$ in each class, dividing by the class's size $n$.",
        spreads,
        kind=vector([r"$\sigma_0^2$", r"$\sigma_1^2$"]),
        points=2,
        hint="Average the squared distances from the class's own mean.",
        slips={
            SAMPLE: [v * n / (n - 1) for v, n in zip(spreads, sizes, strict=True)],
            NOT_SQUARED: [sqrt(v) for v in spreads],
        },
        also=[
            [
                statistics.mean(x * x for x in xs) - mu**2
                for xs, mu in zip(samples, means, strict=True)
            ]
        ],
        possible=positive,
        work=lambda key: [
            "Take the class's mean from each value, and average the squares.",
            *(
                calc(rf"\sigma_{c}^2", key[c], "{}", mean_of(statistics.deviations(xs), "{}^2"))
                for c, xs in enumerate(samples)
            ),
        ],
    )

    priors = naive_bayes.frequencies(sizes)
    mu, v = linalg.columns([means, given.means]), linalg.columns([variances, given.variances])

    def densities(spread: Rows) -> Vec:
        return gaussian_naive_bayes.likelihoods(
            query, gaussian_naive_bayes.model(priors, mu, spread)
        )

    q.require(product(v[0]) != product(v[1]), "factors in front that do not cancel")
    true = densities(v)
    q.require(min(true) > 0.001, "a query that is not far out in either class")
    likelihoods = q.ask(
        "likelihoods",
        f"Find the likelihood of the new example $x = {tex(query)}$ under each class.",
        true,
        kind=vector([r"$p(x \mid y = 0)$", r"$p(x \mid y = 1)$"]),
        points=3,
        hint="Within a class, find each feature's density at its value in $x$, and multiply.",
        slips={
            SD_FOR_VARIANCE: densities([[precise(sqrt(s)) for s in row] for row in v]),
            VARIANCE_FOR_SD: densities([[s**2 for s in row] for row in v]),
            NO_FACTOR: [
                precise(p * 2 * pi * sqrt(product(row))) for p, row in zip(true, v, strict=True)
            ],
        },
        possible=positive,
        work=lambda key: multiplying(query, gaussian_naive_bayes.model(priors, mu, v), key),
    )

    posterior = ask_posterior(q, priors, [likelihoods])
    q.require(abs(2 * posterior - 1) > 0.08, "a clear winner")
    ask_class(q, posterior, priors, likelihoods)


def multiplying(query: Numbers, model: gaussian_naive_bayes.Model, key: Vec) -> Work:
    factors = gaussian_naive_bayes.factors(query, model)
    density = "1 / sqrt(2 * pi * {2}) * exp(-({0} - {1})^2 / (2 * {2}))"
    lines = ["Naive Bayes multiplies one density for each feature."]
    for c, row in enumerate(factors):
        lines += [
            calc(
                rf"p(x_{j + 1} \mid y = {c})",
                row[j],
                density,
                x,
                model.means[c][j],
                model.variances[c][j],
            )
            for j, x in enumerate(query)
        ]
        lines.append(calc(rf"p(x \mid y = {c})", key[c], "{} * {}", *row))
    return lines


FAMILY = Family(
    id="naive-bayes-gaussian",
    title="Gaussian naive Bayes",
    topic="bayes",
    courses=("applied",),
    minutes=9,
    level=3,
    calculator=True,
    given=Given,
    draw=draw,
    pose=pose,
)
