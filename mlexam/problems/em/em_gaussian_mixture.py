"""One round of EM for a mixture of two Gaussians on a line."""

from sympy import Expr, Rational, exp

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
    maybe,
    positive,
    sum_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.em._slips import hardened
from mlexam.problems.patterns import gaussian, mixture_table
from mlexam.solvers import gaussian_mixture, linalg, probability
from mlexam.solvers.exact import Vec, total
from mlexam.solvers.gaussian_mixture import Mixture
from mlexam.solvers.statistics import mean, weighted_mean, weighted_variance

NO_WEIGHTS = Slip(
    "no-mixing-weights", "Multiply each density by its mixing weight, then normalise."
)
UNNORMALISED = Slip("unnormalised", "Divide each weighted density by the total of both components.")
OTHER_COMPONENT = Slip("other-component", "Those are the responsibilities of component 2.")
NOT_A_SHARE = Slip("not-a-share", "That is the component's soft count. Divide it by $n$.")
DIVIDED_BY_N = Slip("divided-by-n", "Divide by the component's total responsibility, not by $n$.")
HARD = Slip("hard-assignment", "You gave each point wholly to one component. EM shares it out.")
OLD_MEAN = Slip("old-mean", "Measure the spread about the new mean, not the old one.")

STORIES = (
    "Waiting times at a clinic come from two kinds of visit.",
    "The lengths of fish in a catch come from two species.",
    "The loudness of short recordings comes from two speakers.",
    "The weights of parcels come from two warehouses.",
)


class Given(Givens, frozen=True):
    story: str
    x: Numbers
    weight: Rational
    means: tuple[Number, Number]
    variance: Number

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x", 2, 9)
        need.varied("x")
        need.probability("weight")
        need.positive("variance")


def draw(rng: Rng) -> Given:
    # Components about one standard deviation apart leave every point in some doubt.
    gap, variance = rng.choice([(1, 1), (2, 2), (2, 4), (3, 4), (3, 5), (3, 9), (4, 8), (4, 9)])
    low = rng.integer(2, 4)
    x = sorted(rng.sample(range(max(1, low - 2), low + gap + 3), 3))
    weight = Rational(rng.choice([20, 25, 30, 40, 60, 70, 75, 80]), 100)
    return Given(rng.choice(STORIES), x, weight, (low, low + gap), variance)


def pose(q: Question, given: Given) -> None:
    x, n = given.x, len(given.x)
    model = gaussian_mixture.mixture(
        [given.weight, 1 - given.weight], given.means, [given.variance] * 2
    )
    q.show(
        f"{given.story} A mixture of two Gaussians is being fitted to the data "
        f"$x = {tex(x)}$ by EM, and now has these parameters.",
        mixture_table(model),
        "Do one round of EM, in which the M-step updates the weights, the means and the variances. "
        f"The Gaussian density is ${gaussian()}$.",
    )

    densities = [gaussian_mixture.densities(value, model) for value in x]
    first, second = linalg.columns(gaussian_mixture.e_step(x, model))
    q.require(all(0.04 < share < 0.96 for share in first), "no point is nearly certain")
    r = q.ask(
        "responsibilities",
        "E-step: find the responsibility $r_i$ of component 1 for each point.",
        first,
        kind=vector([f"$r_{i}$" for i in range(1, n + 1)]),
        points=3,
        hint="Use Bayes' rule at each point, with the mixing weights as the priors.",
        slips={
            NO_WEIGHTS: [probability.normalise(pair)[0] for pair in densities],
            UNNORMALISED: [given.weight * pair[0] for pair in densities],
            OTHER_COMPONENT: second,
        },
        possible=between_0_and_1,
        work=lambda key: e_step(x, model, key),
    )
    hard = hardened(r)

    q.ask(
        "weight",
        r"M-step: find the new weight $\pi_1$.",
        mean(r),
        hint="A responsibility is the fraction of a point that belongs to the component.",
        slips={NOT_A_SHARE: total(r), HARD: mean(hard)},
        work=lambda key: [
            "The responsibilities add up to the expected number of points from the component.",
            calc("N_1", total(r), "{}", sum_of("{}", r)),
            calc(r"\pi_1 = \frac{N_1}{n}", key, "{} / {}", total(r), n),
        ],
        standalone=True,
    )

    centre = q.ask(
        "mean",
        r"Find the new mean $\mu_1$.",
        weighted_mean(x, r),
        points=2,
        hint="Take an average in which each point counts as much as its responsibility.",
        slips={DIVIDED_BY_N: linalg.dot(r, x) / n, HARD: maybe(lambda: weighted_mean(x, hard))},
        work=lambda key: [
            "Each point pulls the mean in proportion to its responsibility.",
            calc(
                r"\mu_1 = \frac{\sum r_i x_i}{N_1}",
                key,
                "{} / {}",
                sum_of("{} * {}", r, x),
                total(r),
            ),
        ],
    )

    variance = weighted_variance(x, r, about=centre)
    # The mean square less the squared mean is as good a route, but magnifies rounding errors.
    by_moments = weighted_variance(x, r, about=0) - centre**2
    q.require(10 * variance > centre**2, "a variance that survives the subtraction of squares")
    about_old_mean = weighted_variance(x, r, about=given.means[0])
    q.require(25 * about_old_mean > 26 * variance, "a slip that those errors cannot reach")
    q.ask(
        "variance",
        r"Find the new variance $\sigma_1^2$.",
        variance,
        points=2,
        hint="Average the squared distances from the mean, with the same weights.",
        also=[by_moments] if positive(by_moments) else [],
        slips={
            DIVIDED_BY_N: variance * mean(r),
            OLD_MEAN: about_old_mean,
        },
        work=lambda key: spreading(x, r, centre, key),
    )


def e_step(x: Numbers, model: Mixture, r: Vec) -> Work:
    def scored(value: Number, weight: Expr, mu: Expr, variance: Expr) -> str:
        score = weight * exp(-((value - mu) ** 2) / (2 * variance))
        term = "{} * exp(-({} - {})^2 / {})"
        return arithmetic(score, term, weight, value, mu, 2 * variance, decimals=True)

    rows = {
        f"${tex(value)}$": [
            *(scored(value, *part) for part in zip(*model, strict=True)),
            f"${tex(share)}$",
        ]
        for value, share in zip(x, r, strict=True)
    }
    return [
        "A responsibility is a posterior: the component's share of weight times density. "
        r"The variances are equal, so the factor $1/\sqrt{2\pi\sigma^2}$ cancels.",
        grid(
            ["$x_i$", "Component 1, $a_i$", "Component 2, $b_i$", "$r_i = a_i / (a_i + b_i)$"], rows
        ),
    ]


def spreading(x: Numbers, r: Vec, centre: Expr, variance: Expr) -> Work:
    squares = sum_of("{} * ({} - {})^2", r, x, [centre] * len(x))
    return [
        "The variance is the weighted mean of the squared distances from the new mean.",
        r"$$\sigma_1^2 = \frac{1}{N_1} \sum r_i (x_i - \mu_1)^2$$",
        calc(r"\sigma_1^2", variance, "{} / {}", squares, total(r)),
    ]


FAMILY = Family(
    id="em-gaussian-mixture",
    title="EM for a Gaussian mixture",
    topic="em",
    courses=("applied",),
    minutes=9,
    level=3,
    calculator=True,
    given=Given,
    draw=draw,
    pose=pose,
)
