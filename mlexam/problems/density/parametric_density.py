"""A density of a fixed form: fit a Gaussian or an exponential, or evaluate a mixture."""

from typing import Literal

from sympy import Rational, sqrt

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    calc,
    positive,
    require,
    series,
    sum_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.patterns import gaussian, mean_of, mixture_table, partition
from mlexam.solvers import density, gaussian_mixture, linalg, probability, statistics
from mlexam.solvers.exact import Scalar, precise, total

SUM = Slip("sum", "That is the sum. Divide it by the number of values.")
SAMPLE = Slip("n-minus-1", "The maximum-likelihood variance divides by $n$, not by $n - 1$.")
DEVIATION = Slip("deviation", r"That is $\sigma$. This part asks for its square.")
SPREAD = Slip("variance-for-deviation", r"The variance is $\sigma^2$ already. Do not square it.")
NO_FACTOR = Slip("no-factor", "Keep the factor in front of the exponential.")
NO_HALF = Slip("no-half", r"The exponent is divided by $2\sigma^2$, not by $\sigma^2$.")
MEAN_FOR_RATE = Slip("mean-for-rate", r"That is the mean, which is $1/\lambda$.")
COMPLEMENT = Slip("complement", "That is the probability of a smaller value.")
HEIGHT = Slip("height-for-area", "That is the density there. A probability is an area under it.")
WEIGHTED = Slip("weighted", "This part asks for the densities before they are weighted.")
NO_WEIGHTS = Slip("no-mixing-weights", "Multiply each density by its mixing weight, then add.")
EQUAL_WEIGHTS = Slip("equal-weights", "The components do not count equally. Use their weights.")
ALL_WEIGHTS = Slip("all-weights-free", "The weights add up to 1, so the last one is not free.")
UNCOUNTED = Slip("weights-uncounted", "The mixing weights are parameters too.")

Model = Literal["gaussian", "exponential", "mixture"]
STORIES = {
    "gaussian": (
        "The lengths of some fish, in centimetres",
        "The times of some bus rides, in minutes",
        "The masses of some lambs, in kilograms",
    ),
    "exponential": (
        "The gaps between calls to a help desk, in minutes",
        "The lifetimes of some light bulbs, in months",
        "The distances between potholes on a road, in kilometres",
    ),
    "mixture": (
        "The lengths of fish from two species",
        "The times of bus rides by day and by night",
        "The masses of lambs of two breeds",
    ),
}
GAUSSIAN = rf"$$N(x; \mu, \sigma^2) = {gaussian()}$$"


class Sample(Givens, frozen=True, tag="sample"):
    x: Numbers
    limit: Number = 0  # where an exponential's tail starts


class Components(Givens, frozen=True, tag="components"):
    weight: Rational
    means: tuple[Number, Number]
    variances: tuple[Number, Number]
    larger: int  # how many components the last part's mixture has


class Given(Givens, frozen=True):
    story: str
    model: Model
    data: Sample | Components
    query: Number

    def check(self) -> None:
        need = needs.Needs(self)
        is_mixture = self.model == "mixture"
        wanted = "components" if is_mixture else "sample"
        need(isinstance(self.data, Components) == is_mixture, f"data has the type {wanted}")
        if isinstance(self.data, Components):
            need.probability("data.weight")
            need.positive("data.variances")
            need.within("data.larger", 2)
            return
        need.length("data.x", 2, 20)
        need.varied("data.x")
        if self.model == "exponential":
            need.within("data.x data.limit query", 0)


def draw(rng: Rng, model: Model) -> Given:
    story = rng.choice(STORIES[model])
    if model == "exponential":
        mean = rng.choice([2, 4, 5, 8, 10])
        x = partition(rng, 5 * mean, 5)
        query, limit = rng.sample(range(1, 2 * mean + 2), 2)
        return Given(story, model, Sample(x, limit), query)
    query = rng.integer(10, 20)
    if model == "gaussian":
        offsets, centre = rng.summing_to_zero(rng.integer(4, 5), 4), query + rng.nonzero(-3, 3)
        squares, n = sum(d * d for d in offsets), len(offsets)
        require(squares > n and 2 * squares % n == 0, "a tidy variance above 1")
        require(n * (query - centre) ** 2 <= 5 * squares, "a point that is not far in the tail")
        return Given(story, model, Sample([centre + d for d in offsets]), query)
    first, second = rng.sample([1, 2, 3], 2)
    means = query - rng.integer(1, 2 * first), query + rng.integer(1, 2 * second)
    weight = Rational(rng.choice([2, 3, 4, 6, 7, 8]), 10)
    return Given(
        story, model, Components(weight, means, (first**2, second**2), rng.integer(3, 8)), query
    )


def pose(q: Question, given: Given) -> None:
    if isinstance(given.data, Components):
        mixture(q, given.story, given.data, given.query)
        return
    q.show(f"{given.story}, are ${series(given.data.x)}$.")
    if given.model == "gaussian":
        normal(q, given.data.x, given.query)
    else:
        exponential(q, given.data, given.query)


def normal(q: Question, x: Numbers, at: Number) -> None:
    n = len(x)
    q.show(
        "Fit a Gaussian to them by maximum likelihood, so that its variance divides by $n$.",
        GAUSSIAN,
    )
    mean = q.ask(
        "mean",
        r"Find $\mu$.",
        statistics.mean(x),
        hint="The best centre for a Gaussian is the average of the data.",
        slips={SUM: total(x)},
        possible=lambda value: min(x) <= value <= max(x),
        work=lambda key: [
            "The likelihood is greatest at the mean of the data.",
            calc(r"\mu", key, "{}", mean_of(x)),
        ],
    )
    spread = statistics.weighted_variance(x, [1] * n, about=mean)
    true = statistics.variance(x)
    shortcut = linalg.squared_norm(x) / n - mean**2  # differs only after a wrong mean
    variance = q.ask(
        "variance",
        r"Find $\sigma^2$.",
        spread,
        points=2,
        hint="Average the squared distances from the mean.",
        slips={SAMPLE: spread * n / (n - 1), DEVIATION: sqrt(spread), SUM: spread * n},
        also=[shortcut] if shortcut > 0 else [],
        possible=lambda value: 10 * value > 1 or 10 * value > true,
        work=lambda key: [
            "The variance is the mean of the squared deviations.",
            calc(r"\sigma^2", key, "{}", mean_of([v - mean for v in x], "{}^2")),
        ],
    )
    height = precise(probability.gaussian(at, mean, variance))
    factor = precise(probability.gaussian(0, 0, variance))
    q.ask(
        "density",
        f"Find the fitted density at $x = {tex(at)}$.",
        height,
        points=2,
        hint="Put the point, and the mean and variance that you found, into the formula.",
        slips={
            NO_FACTOR: height / factor,
            NO_HALF: height**2 / factor,
            SPREAD: precise(probability.gaussian(at, mean, variance**2)),
        },
        work=lambda key: [
            "The two fitted parameters now stand in for all the data.",
            calc(f"p({tex(at)})", key, "{}", bell(at, mean, variance), decimals=True),
        ],
    )


def exponential(q: Question, data: Sample, at: Number) -> None:
    x, limit = data.x, data.limit
    q.show(
        r"Model them by the exponential density $p(x) = \lambda e^{-\lambda x}$ for $x \ge 0$, "
        r"whose mean is $1/\lambda$."
    )
    rate = q.ask(
        "rate",
        r"Find the maximum-likelihood estimate of $\lambda$.",
        density.exponential_rate(x),
        points=2,
        hint="The likelihood is greatest when the model's mean equals the mean of the data.",
        slips={MEAN_FOR_RATE: statistics.mean(x)},
        possible=positive,
        work=lambda key: [
            r"The log-likelihood is $n \ln \lambda - \lambda \sum x_i$. Its derivative, "
            r"$n/\lambda - \sum x_i$, is zero when $\lambda$ is one over the mean.",
            calc(r"\lambda", key, "{} / {}", len(x), sum_of("{}", x)),
        ],
    )
    height = density.exponential(at, rate)
    q.ask(
        "density",
        f"Find the fitted density at $x = {tex(at)}$.",
        height,
        hint="Put the point and the rate that you found into the formula.",
        slips={NO_FACTOR: height / rate},
        work=lambda key: [
            "The one fitted parameter now stands in for all the data.",
            calc(f"p({tex(at)})", key, "{} * exp(-{} * {})", rate, rate, at, decimals=True),
        ],
        standalone=True,
    )
    tail = density.exponential_tail(limit, rate)
    q.ask(
        "tail",
        f"What probability does the fitted model give to $x > {tex(limit)}$?",
        tail,
        points=2,
        hint="Integrate the density from that value upwards.",
        slips={COMPLEMENT: 1 - tail, HEIGHT: rate * tail},
        work=lambda key: [
            "A probability is an area: "
            r"$\int_t^\infty \lambda e^{-\lambda x} \, dx = e^{-\lambda t}$.",
            calc(f"P(x > {tex(limit)})", key, "exp(-{} * {})", rate, limit, decimals=True),
        ],
    )


def mixture(q: Question, story: str, data: Components, at: Number) -> None:
    model = gaussian_mixture.mixture([data.weight, 1 - data.weight], data.means, data.variances)
    q.show(
        f"{story} are modelled by a mixture of two Gaussians.",
        mixture_table(model),
        GAUSSIAN,
    )
    own = gaussian_mixture.densities(at, model)
    heights = q.ask(
        "components",
        rf"Find each component's own density, $N(x; \mu_k, \sigma_k^2)$, at $x = {tex(at)}$.",
        own,
        kind=vector(["$k = 1$", "$k = 2$"]),
        points=3,
        hint="Use the formula once for each row of the table, and leave out the weights.",
        slips={
            WEIGHTED: linalg.elementwise(model.weights, own),
            SPREAD: gaussian_mixture.densities(
                at, model._replace(variances=[v**2 for v in model.variances])
            ),
        },
        possible=positive,
        work=lambda key: [
            "Each component is an ordinary Gaussian.",
            *(
                calc(f"N_{k + 1}", key[k], "{}", bell(at, data.means[k], data.variances[k]))
                for k in (0, 1)
            ),
        ],
    )
    q.ask(
        "density",
        f"Find the mixture's density at $x = {tex(at)}$.",
        linalg.dot(model.weights, heights),
        hint="Each component contributes in proportion to its weight.",
        slips={NO_WEIGHTS: total(heights), EQUAL_WEIGHTS: statistics.mean(heights)},
        work=lambda key: [
            "The mixture is the weighted average of its components.",
            calc(
                rf"p({tex(at)}) = \pi_1 N_1 + \pi_2 N_2",
                key,
                "{}",
                sum_of("{} * {}", model.weights, heights),
                decimals=True,
            ),
        ],
        standalone=True,
    )
    k = data.larger
    q.ask(
        "parameters",
        f"How many free parameters does a mixture of {k} Gaussians on a line have, each with its "
        "own weight, mean and variance? Do not count a parameter that the others fix.",
        3 * k - 1,
        hint="Count the means, the variances and the weights. What must the weights add up to?",
        slips={ALL_WEIGHTS: 3 * k, UNCOUNTED: 2 * k},
        work=lambda key: [
            f"There are {k} means and {k} variances. The weights add up to 1, so only {k - 1} are "
            f"free. That makes {key}, however many data there are."
        ],
    )


def bell(at: Number, mean: Scalar, variance: Scalar) -> Terms:
    return Terms(
        "(1 / sqrt(2 * pi * {})) * exp(-({} - {})^2 / (2 * {}))", variance, at, mean, variance
    )


FAMILY = Family(
    id="parametric-density",
    title="A density of a fixed form",
    topic="density",
    courses=("applied",),
    minutes=5,
    level=2,
    calculator=True,
    options={"model": tuple(STORIES)},
    given=Given,
    draw=draw,
    pose=pose,
)
