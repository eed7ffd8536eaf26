"""Estimate a distribution's parameters by setting the log-likelihood's derivative to zero."""

from collections.abc import Mapping
from typing import Literal

from sympy import Expr, Symbol, exp, log, sqrt, together

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    calc,
    expression,
    numeral,
    require,
    sum_of,
    tex,
)
from mlexam.problems import needs
from mlexam.solvers import linalg, maximum_likelihood, statistics
from mlexam.solvers.calculus import derivative
from mlexam.solvers.exact import divide, total

NO_LOG = Slip("no-log", "That is the likelihood itself. Take its log.")
SWAPPED = Slip("swapped", "The ones go with $p$, and the zeros with $1 - p$.")
LOG_ONCE = Slip("log-counted-once", r"Every observation brings a $\ln \lambda$ of its own.")
MEAN_ONCE = Slip("mean-counted-once", r"Every observation brings a $-\mu$ of its own.")
SIGN = Slip("sign", "Check the signs: the chain rule brings out a minus.")
RECIPROCAL = Slip("reciprocal-sign", "Check the signs: the derivative of $-1/v$ is $+1/v^2$.")
CONSTANT = Slip("term-dropped", r"The term $-\lambda \sum x_i$ has a derivative too.")
ODDS = Slip("odds", "That is ones over zeros. A probability divides by all the observations.")
MEAN_FOR_RATE = Slip("mean-for-rate", "That is the mean. The rate is its reciprocal.")
TWO_KEPT = Slip("two-kept", "The 2 from the square cancels the 2 in $2v$.")
SUM = Slip("sum", "That is the sum. Divide it by the number of observations.")
NO_FACTOR = Slip("factor-dropped", r"The factor $1/\sqrt{2\pi v}$ depends on $v$ as well.")
SAMPLE = Slip("n-minus-1", "That divides by $n - 1$. The likelihood peaks at the divisor $n$.")
NOT_SQUARED = Slip("standard-deviation", "That is the standard deviation, and $v$ is its square.")

Distribution = Literal["bernoulli", "exponential", "gaussian"]
Slips = Mapping[Slip, Expr | None]
p, rate, mu, v = Symbol("p"), Symbol("lambda"), Symbol("mu"), Symbol("v")
NAMES = {p: "probability", rate: "rate", mu: "mean", v: "variance"}
STORIES = {
    "bernoulli": (
        "A bent coin is tossed, and 1 stands for heads.",
        "Visitors are shown an advert, and 1 stands for a click.",
        "Seeds are planted, and 1 stands for a seed that sprouts.",
    ),
    "exponential": (
        "A help desk records the minutes between its calls.",
        "A workshop records how many months its drill bits last.",
        "A server records the seconds between its requests.",
    ),
    "gaussian": (
        "A depot weighs some parcels, in kg.",
        "A gardener measures the heights of some seedlings, in cm.",
        "A weather station records some noon temperatures, in °C.",
    ),
}
MODELS = {
    "bernoulli": ("a Bernoulli distribution:", r"P(x = 1) = p, \qquad P(x = 0) = 1 - p"),
    "exponential": ("an exponential distribution, whose density is", r"\lambda e^{-\lambda x}"),
    "gaussian": (
        r"a Gaussian with mean $\mu$ and variance $v$, whose density is",
        r"\frac{1}{\sqrt{2\pi v}} e^{-(x - \mu)^2 / (2v)}",
    ),
}


class Given(Givens, frozen=True):
    story: str
    distribution: Distribution
    x: Numbers

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x", 2, 20)
        need.varied("x")
        if self.distribution == "bernoulli":
            need.among("x", (0, 1))
        elif self.distribution == "exponential":
            need.positive("x")


def draw(rng: Rng, distribution: Distribution) -> Given:
    if distribution == "bernoulli":
        ones, zeros = rng.sample(range(2, 9), 2)
        x = rng.shuffled([1] * ones + [0] * zeros)
    elif distribution == "exponential":
        x = rng.integers(rng.integer(3, 6), 1, 9)
    else:
        centre = rng.integer(6, 15)
        x = [centre + offset for offset in rng.summing_to_zero(rng.integer(3, 5), 4)]
    require(len(set(x)) > 1, "observations that differ")
    return Given(rng.choice(STORIES[distribution]), distribution, x)


def pose(q: Question, given: Given) -> None:
    model, law = MODELS[given.distribution]
    q.show(
        f"{given.story} The {len(given.x)} observations are",
        "$$" + r", \; ".join(map(tex, given.x)) + "$$",
        f"Model them as independent draws from {model}",
        f"$${law}$$",
        r"Let $\ell$ be the natural log of the likelihood of this sequence. "
        "Put the data's numbers into your answers.",
    )
    parts = {"bernoulli": bernoulli, "exponential": exponential, "gaussian": gaussian}
    parts[given.distribution](q, given.x)


def bernoulli(q: Question, x: Numbers) -> None:
    ones, zeros = x.count(1), x.count(0)
    ell = ask_log_likelihood(
        q,
        p,
        maximum_likelihood.bernoulli_log_likelihood(x, p),
        {NO_LOG: p**ones * (1 - p) ** zeros, SWAPPED: zeros * log(p) + ones * log(1 - p)},
        f"With {ones} ones and {zeros} zeros, the likelihood is "
        f"$p^{{{ones}}} (1 - p)^{{{zeros}}}$.",
        Terms("{} * ln(p) + {} * ln(1 - p)", ones, zeros),
    )
    slope = ask_slope(
        q,
        p,
        derivative(ell, p),
        {SIGN: ones / p + zeros / (1 - p)},
        r"The derivative of $\ln p$ is $1/p$, and that of $\ln(1 - p)$ is $-1/(1 - p)$.",
        Terms("{} / p - {} / (1 - p)", ones, zeros),
    )
    slips = {ODDS: divide(ones, zeros), SWAPPED: divide(zeros, len(x))}
    equation = f"${ones}(1 - p) = {zeros}p$. The estimate is the share of ones."
    ask_estimate(q, p, slope, slips, equation, Terms("{0} / ({0} + {1})", ones, zeros))


def exponential(q: Question, x: Numbers) -> None:
    n, time = len(x), sum(x)
    ell = ask_log_likelihood(
        q,
        rate,
        maximum_likelihood.exponential_log_likelihood(x, rate),
        {NO_LOG: rate**n * exp(-time * rate), LOG_ONCE: log(rate) - time * rate},
        f"The data sum to {numeral(time)}, so the likelihood is "
        rf"$\lambda^{{{n}}} e^{{-{tex(time)}\lambda}}$.",
        Terms("{} * ln(lambda) - {} * lambda", n, time),
    )
    idea = r"Differentiate term by term. The derivative of $\ln \lambda$ is $1/\lambda$."
    terms = Terms("{} / lambda - {}", n, time)
    slope = ask_slope(q, rate, derivative(ell, rate), {CONSTANT: n / rate}, idea, terms)
    slips = {MEAN_FOR_RATE: statistics.mean(x)}
    equation = rf"${tex(time)}\lambda = {n}$. The estimate is one over the mean."
    ask_estimate(q, rate, slope, slips, equation, Terms("{} / {}", n, time))


def gaussian(q: Question, x: Numbers) -> None:
    n = len(x)
    by_mean = together(derivative(maximum_likelihood.gaussian_log_likelihood(x, mu, v), mu))
    slope = ask_slope(
        q,
        mu,
        by_mean,
        {SIGN: -by_mean, TWO_KEPT: by_mean / 2, MEAN_ONCE: (sum(x) - mu) / v},
        f"The logs of the $n = {n}$ densities add up to "
        r"$\ell = -\frac{n}{2} \ln(2\pi v) - \frac{1}{2v} \sum (x_i - \mu)^2$. "
        rf"Each square gives $(x_i - \mu)/v$, and the data sum to {numeral(sum(x))}.",
        Terms("({} - {} * mu) / v", sum(x), n),
    )
    equation = rf"${n}\mu = {tex(sum(x))}$, whatever $v$ is. The estimate is the sample mean."
    centre = ask_estimate(q, mu, slope, {SUM: total(x)}, equation, Terms("{} / {}", sum(x), n))

    gaps = [value - centre for value in x]
    squares = linalg.squared_norm(gaps)
    q.show(r"Now fix $\mu$ at that estimate.")
    slope = ask_slope(
        q,
        v,
        derivative(maximum_likelihood.gaussian_log_likelihood(x, centre, v), v),
        {NO_FACTOR: squares / (2 * v**2), RECIPROCAL: -n / (2 * v) - squares / (2 * v**2)},
        r"Both terms of $\ell$ hold $v$. They give $-n/(2v)$ and $\sum (x_i - \mu)^2 / (2v^2)$.",
        Terms("-{} / (2v) + {} / (2v^2)", n, sum_of("{}^2", gaps)),
    )
    slips = {SAMPLE: squares / (n - 1), NOT_SQUARED: sqrt(squares / n) if squares != n else None}
    equation = f"${n}v = {tex(squares)}$. The estimate divides by $n$, not by $n - 1$."
    ask_estimate(q, v, slope, slips, equation, Terms("{} / {}", squares, n))


def ask_log_likelihood(
    q: Question, parameter: Symbol, ell: Expr, slips: Slips, likelihood: str, terms: Terms
) -> Expr:
    return q.ask(
        "log-likelihood",
        rf"Write $\ell$ as a function of ${tex(parameter)}$.",
        ell,
        kind=expression(parameter),
        points=2,
        hint="Independent observations multiply their likelihoods, so their logs add.",
        slips=slips,
        work=lambda key: [
            f"{likelihood} The log turns that product into a sum.",
            calc(r"\ell", key, "{}", terms),
        ],
    )


def ask_slope(
    q: Question, parameter: Symbol, slope: Expr, slips: Slips, idea: str, terms: Terms
) -> Expr:
    d = r"\partial" if parameter in (mu, v) else "d"
    symbol = rf"\frac{{{d} \ell}}{{{d} {tex(parameter)}}}"
    return q.ask(
        f"{NAMES[parameter]}-derivative",
        f"Find ${symbol}$.",
        slope,
        kind=expression(mu, v) if parameter == mu else expression(parameter),
        points=2,
        hint=r"Write $\ell$ as a sum, and differentiate one term at a time.",
        slips=slips,
        work=lambda key: [idea, calc(symbol, key, "{}", terms)],
    )


def ask_estimate(
    q: Question, parameter: Symbol, slope: Expr, slips: Slips, equation: str, terms: Terms
) -> Expr:
    return q.ask(
        NAMES[parameter],
        f"Find the maximum-likelihood estimate of ${tex(parameter)}$.",
        maximum_likelihood.stationary_point(slope, parameter),
        hint="What is the derivative at the maximum?",
        slips=slips,
        work=lambda key: [
            f"The derivative falls through zero at the maximum, where {equation}",
            calc(rf"\hat{{{tex(parameter)}}}", key, "{}", terms),
        ],
    )


FAMILY = Family(
    id="maximum-likelihood",
    title="Maximum likelihood",
    topic="bayes",
    courses=("applied",),
    minutes=6,
    level=2,
    calculator=False,
    options={"distribution": tuple(STORIES)},
    given=Given,
    draw=draw,
    pose=pose,
)
