"""Predict a real y with naive Bayes, by setting the derivative of ln p(x, y) to zero."""

from fractions import Fraction
from functools import cache
from math import lcm
from operator import mul

from sympy import Expr, Rational, Symbol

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
    expression,
    grid,
    numeral,
    require,
    sum_of,
    tex,
)
from mlexam.problems import needs
from mlexam.problems.patterns import gaussian
from mlexam.solvers import calculus, linalg, maximum_likelihood, statistics
from mlexam.solvers.exact import divide, exact, total

SIGN = Slip("sign", "Check the sign. A log density rises as $y$ moves towards its peak.")
TWO_KEPT = Slip("two-kept", r"The 2 from the square cancels the 2 in $2\sigma^2$.")
NO_VARIANCE = Slip("no-variance", "Each term is divided by its own variance.")
INNER_DROPPED = Slip(
    "inner-dropped", "Where the mean is a multiple of $y$, the chain rule brings that multiple out."
)
PLAIN_MEAN = Slip("plain-mean", "A plain mean treats all sources alike. Their variances differ.")
BY_VARIANCE = Slip(
    "weighted-by-variance", "A noisy source should count for less: divide by its variance."
)
NO_PRIOR = Slip("no-prior", "That leaves out the prior. Add its derivative before you solve.")

y = Symbol("y")
STORIES = (
    "The depth $y$ of a river is predicted from the readings of two gauges.",
    "The weight $y$ of a parcel is predicted from the readings of two sensors.",
    "The age $y$ of a tree is predicted from two measurements of its trunk.",
    "The distance $y$ from a robot to a wall is predicted from two range readings.",
)


class Given(Givens, frozen=True):
    """Feature j has mean `slopes[j]` * y. `prior` is the mean and the variance of y."""

    story: str
    prior: tuple[Number, Number]
    slopes: Numbers
    variances: Numbers
    x: Numbers

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("slopes variances x", 2)
        need.positive("slopes variances")
        need(self.prior[1] > 0, "prior has a variance above 0")


def draw(rng: Rng) -> Given:
    slopes = rng.shuffled([1, rng.choice([1, 2, 2, 3])])
    scales = rng.choice([(1, 2, 4), (2, 3, 6), (2, 4, 8), (1, 3, 6)])
    variances, spread = rng.sample(scales, 2), rng.choice(scales[1:])
    precisions = [Fraction(a * a, v) for a, v in zip(slopes, variances, strict=True)]
    require(precisions[0] != precisions[1], "one feature is the more reliable")
    require(
        (sum(precisions) + Fraction(1, spread)) * lcm(*variances, spread) < 20, "small denominators"
    )
    # Each feature points to a whole y, and the three sources disagree.
    low = rng.integer(1, 6)
    mean, *pointed = rng.sample(range(low, low + 7), 3)
    flat = sum(map(mul, precisions, pointed)) / sum(precisions)
    shift = abs(mean - flat) / (1 + spread * sum(precisions))
    require(shift >= Fraction(1, 10), "a prior that moves the prediction")
    x = [a * value for a, value in zip(slopes, pointed, strict=True)]
    return Given(rng.choice(STORIES), (mean, spread), slopes, variances, x)


def pose(q: Question, given: Given) -> None:
    (mean, spread), slopes, variances, x = given.prior, given.slopes, given.variances, given.x
    means = [a * y for a in slopes]
    q.show(
        f"{given.story} Naive Bayes models them with three factors, each of which is a "
        "Gaussian density $g$ with the mean and the variance in the table.",
        r"$$p(x, y) = p(y) \, p(x_1 \mid y) \, p(x_2 \mid y), \qquad "
        f"g(t) = {gaussian('t')}$$",
        grid(
            ["Factor", "$p(y)$", r"$p(x_1 \mid y)$", r"$p(x_2 \mid y)$"],
            {
                r"Mean $\mu$": [
                    mean,
                    *(f"${tex(a * y)}$" if isinstance(a, int) else f"${tex(a)} y$" for a in slopes),
                ],
                r"Variance $\sigma^2$": [spread, *variances],
            },
        ),
        f"The features are $x_1 = {tex(x[0])}$ and $x_2 = {tex(x[1])}$. Put these numbers into "
        "your answers.",
    )

    slope = log_slope(y, mean, spread)
    prior = q.ask(
        "prior-slope",
        r"Find $\frac{d}{dy} \ln p(y)$.",
        slope,
        kind=expression(y),
        hint="Take the log first. The factor in front becomes a constant.",
        slips={SIGN: -slope, TWO_KEPT: slope / 2, NO_VARIANCE: slope * spread},
        work=lambda key: [
            r"The log of a Gaussian density is $-(t - \mu)^2 / (2\sigma^2)$ plus a constant.",
            calc(r"\frac{d}{dy} \ln p(y)", key, "-2 * (y - {}) / (2 * {})", mean, spread),
        ],
    )

    terms = [log_slope(*factor) for factor in zip(x, means, variances, strict=True)]
    likelihood = q.ask(
        "likelihood-slope",
        r"Find $\frac{d}{dy} \ln p(x_1, x_2 \mid y)$.",
        total(terms),
        kind=expression(y),
        points=2,
        hint="The log makes the product a sum. Differentiate each term by the chain rule.",
        slips={
            SIGN: -total(terms),
            TWO_KEPT: total(terms) / 2,
            NO_VARIANCE: linalg.dot(terms, variances),
            INNER_DROPPED: total(map(divide, terms, slopes)) if set(slopes) != {1} else None,
        },
        work=lambda key: [
            r"The logs add. A feature with mean $ay$ gives $-(x_j - ay)^2 / (2\sigma^2)$, whose "
            r"derivative is $a(x_j - ay) / \sigma^2$.",
            calc(
                r"\frac{d}{dy} \ln p(x_1, x_2 \mid y)",
                key,
                "{}",
                sum_of("{}", map(pull, slopes, x, variances)),
            ),
        ],
    )

    # Each source points to one y, with a variance of its own there.
    pointed = [exact(mean), *map(divide, x, slopes)]
    doubts = [exact(spread), *(divide(v, a * a) for v, a in zip(variances, slopes, strict=True))]
    flat = peak(likelihood)
    q.ask(
        "best",
        "Find the prediction $y^*$, which maximises $p(x, y)$.",
        peak(prior + likelihood),
        points=2,
        hint="The log has its maximum at the same $y$. What is its derivative there?",
        slips={
            PLAIN_MEAN: statistics.mean(pointed),
            BY_VARIANCE: statistics.weighted_mean(pointed, doubts),
            NO_PRIOR: flat,
        },
        work=lambda key: [
            r"The log keeps the maximum in place, and $\ln p(x, y)$ is a downward parabola. "
            "So add the two derivatives, and find where the sum is zero.",
            *solving(prior + likelihood, clearing(*variances, spread), key),
        ],
        standalone=True,
    )

    q.ask(
        "flat",
        "What would the prediction be with a flat prior, which favours no value of $y$?",
        flat,
        hint="What is the derivative of the log of a constant?",
        slips={
            PLAIN_MEAN: statistics.mean(pointed[1:]),
            BY_VARIANCE: statistics.weighted_mean(pointed[1:], doubts[1:]),
        },
        work=lambda key: [
            "A flat prior has derivative zero, so only the likelihood counts.",
            *solving(likelihood, clearing(*variances), key),
            f"The Gaussian prior pulled this estimate towards its own mean, {numeral(mean)}.",
        ],
    )


@cache  # differentiating is slow, and the same few factors recur
def log_slope(value: Expr | int, mean: Expr | int, variance: Number) -> Expr:
    density = maximum_likelihood.gaussian_log_likelihood([value], mean, variance)
    return calculus.derivative(density, y)


def peak(slope: Expr) -> Expr:
    return maximum_likelihood.stationary_point(slope, y)


def pull(a: Number, x: Number, variance: Number) -> Terms:
    if a == 1:
        return Terms("({} - y) / {}", x, variance)
    return Terms("{0} * ({1} - {0}y) / {2}", a, x, variance)


def clearing(*variances: Number) -> int:
    """A factor that clears these divisors."""
    return lcm(*(Rational(v).p for v in variances))


def solving(slope: Expr, scale: int, key: Expr) -> list[str]:
    constant, rate = calculus.value_at(slope, y, 0), -calculus.derivative(slope, y)
    return [
        rf"$${tex(slope)} = 0, \quad \text{{so}} \quad "
        f"{tex(scale * rate * y)} = {tex(scale * constant)}$$",
        calc("y^*", key, "{} / {}", scale * constant, scale * rate),
    ]


FAMILY = Family(
    id="naive-bayes-regression",
    title="Regression with naive Bayes",
    topic="bayes",
    courses=("applied",),
    minutes=6,
    level=3,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
