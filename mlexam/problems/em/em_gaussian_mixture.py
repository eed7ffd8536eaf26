"""One round of EM for a mixture of two Gaussians on a line."""

from typing import Annotated

from sympy import Rational, exp

import mlexam.authoring as ml
from mlexam.solvers import gaussian_mixture, linalg, probability
from mlexam.solvers.exact import Vec, total
from mlexam.solvers.statistics import mean, weighted_mean, weighted_variance

from ._slips import hardened

BY_N = ml.Slip(
    "divided-by-n", "Divide by the component's total responsibility, not by $n$.", execution=True
)
HARD = ml.Slip("hard-assignment", "You gave each point wholly to one component. EM shares it out.")

STORIES = (
    "Waiting times at a clinic come from two kinds of visit.",
    "The lengths of fish in a catch come from two species.",
    "The loudness of short recordings comes from two speakers.",
    "The weights of parcels come from two warehouses.",
)


class Given(ml.Givens, frozen=True):
    story: str
    x: Annotated[ml.Numbers, ml.length(2, 9), ml.varied]
    weight: Annotated[Rational, ml.strictly_between_0_and_1]
    means: tuple[ml.Number, ml.Number]
    variance: Annotated[ml.Number, ml.positive]


def draw(rng: ml.Rng) -> Given:
    # Components about one standard deviation apart leave every point in some doubt.
    gap, variance = rng.choice([(1, 1), (2, 2), (2, 4), (3, 4), (3, 5), (3, 9), (4, 8), (4, 9)])
    low = rng.integer(2, 4)
    x = sorted(rng.sample(range(max(1, low - 2), low + gap + 3), 3))
    weight = Rational(rng.choice([20, 25, 30, 40, 60, 70, 75, 80]), 100)
    return Given(rng.choice(STORIES), x, weight, (low, low + gap), variance)


@ml.family(
    "em-gaussian-mixture", "EM for a Gaussian mixture", draw, minutes=9, level=3, calculator=True
)
def pose(q: ml.Question, given: Given) -> None:
    x, n, weight = given.x, len(given.x), given.weight
    model = gaussian_mixture.mixture([weight, 1 - weight], given.means, [given.variance] * 2)
    headings = (r"Weight $\pi_k$", r"Mean $\mu_k$", r"Variance $\sigma_k^2$")
    cells = ([f"${ml.exactly(value)}$" for value in column] for column in model)
    q.show(
        f"{given.story} A mixture of two Gaussians is being fitted to the data "
        f"$x = {ml.tex(x)}$ by EM, and now has these parameters.",
        ml.table({"Component $k$": [1, 2], **dict(zip(headings, cells, strict=True))}),
        "Do one round of EM, in which the M-step updates the weights, the means and the variances. "
        f"The Gaussian density is ${ml.gaussian()}$.",
    )

    densities = [gaussian_mixture.densities(value, model) for value in x]
    first, second = linalg.columns(gaussian_mixture.e_step(x, model))
    q.require(all(0.04 < share < 0.96 for share in first), "no point is nearly certain")
    prompt = "E-step: find the responsibility $r_i$ of component 1 for each point."
    kind = ml.vector([f"$r_{i}$" for i in range(1, n + 1)])
    r = q.ask("responsibilities", prompt, first, kind=kind, points=3, possible=ml.between_0_and_1)
    q.hint("Use Bayes' rule at each point, with the mixing weights as the priors.")
    advice = "Multiply each density by its mixing weight, then normalise."
    q.slip("no-mixing-weights", [probability.normalise(pair)[0] for pair in densities], advice)
    advice = "Divide each weighted density by the total of both components."
    q.slip("unnormalised", [weight * pair[0] for pair in densities], advice)
    q.slip(
        "other-component", second, "Those are the responsibilities of component 2.", execution=True
    )
    q.work(e_step(given, model, first))

    count, hard = total(r), hardened(r)
    q.ask("weight", r"M-step: find the new weight $\pi_1$.", mean(r), standalone=True)
    q.hint("A responsibility is the fraction of a point that belongs to the component.")
    q.slip(
        "not-a-share",
        count,
        "That is the component's soft count. Divide it by $n$.",
        execution=True,
    )
    q.slip(HARD, mean(hard))
    q.work("The responsibilities add up to the expected number of points from the component.")
    q.calc("N_1", ml.sum_of("{}", r), equals=count)
    q.calc(r"\pi_1 = \frac{N_1}{n}", "{} / {}", count, n)

    centre = q.ask("mean", r"Find the new mean $\mu_1$.", weighted_mean(x, r), points=2)
    q.hint("Take an average in which each point counts as much as its responsibility.")
    q.slip(BY_N, linalg.dot(r, x) / n)
    q.slip(HARD, lambda: weighted_mean(x, hard))
    q.work(
        "Each point counts as the fraction $r_i$ of a point. So the component holds $N_1$ points "
        "in all, and its mean divides by $N_1$, not by $n$."
    )
    q.calc(r"\mu_1 = \frac{\sum r_i x_i}{N_1}", "{} / {}", ml.sum_of("{} * {}", r, x), count)

    variance, old = (weighted_variance(x, r, about=mu) for mu in (centre, given.means[0]))
    # The mean square less the squared mean is as good a route, but magnifies rounding errors.
    square = centre * centre
    by_moments = weighted_variance(x, r, about=0) - square
    q.require(variance * 10 > square, "a variance that survives the subtraction of squares")
    q.require(old * 25 > variance * 26, "a slip that those errors cannot reach")
    also = [by_moments] if ml.positive(by_moments) else []
    q.ask("variance", r"Find the new variance $\sigma_1^2$.", variance, points=2, also=also)
    q.hint("Average the squared distances from the mean, with the same weights.")
    q.slip(BY_N, variance * mean(r))
    q.slip(HARD, lambda: weighted_variance(x, hard, about=centre))
    q.slip("old-mean", old, "Measure the spread about the new mean, not the old one.")
    q.work("The variance is the weighted mean of the squared distances from the new mean.")
    q.work(r"$$\sigma_1^2 = \frac{1}{N_1} \sum r_i (x_i - \mu_1)^2$$")
    q.calc(r"\sigma_1^2", "{} / {}", ml.sum_of("{} * ({} - {})^2", r, x, centre), count)


def e_step(given: Given, model: gaussian_mixture.Mixture, r: Vec) -> ml.Work:
    x, twice, term = given.x, 2 * model.variances[0], "{} * exp(-({} - {})^2 / {})"
    columns = []
    for weight, mu in zip(model.weights, model.means, strict=True):
        scores = [weight * exp(-((value - mu) ** 2) / twice) for value in x]
        columns.append(ml.cells(scores, term, weight, x, mu, twice, decimals=True))
    rows = {f"${ml.tex(v)}$": row for v, *row in zip(x, *columns, r, strict=True)}
    yield (
        "A responsibility is a posterior. By Bayes' rule, it is the component's share of weight "
        r"times density. The variances are equal, so the factor $1/\sqrt{2\pi\sigma^2}$ cancels, "
        r"which leaves $a_i = \pi_1 e^{-(x_i - \mu_1)^2 / (2\sigma^2)}$ for component 1, and the "
        r"same with $\pi_2$ and $\mu_2$ for $b_i$."
    )
    header = ["$x_i$", "Component 1, $a_i$", "Component 2, $b_i$", "$r_i = a_i / (a_i + b_i)$"]
    yield ml.grid(header, rows)
