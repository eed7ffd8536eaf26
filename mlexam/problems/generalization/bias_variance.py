"""Split the expected squared error at one input into bias, variance and noise."""

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    calc,
    label,
    nonnegative,
    numeral,
    require,
    tex,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.patterns import mean_of
from mlexam.solvers import metrics, statistics
from mlexam.solvers.exact import argmin, exact

UNSQUARED = Slip("bias-unsquared", "That is the size of the bias. Square it.")
EACH_SQUARED = Slip("each-squared", "Average the predictions first, and square only that one gap.")
SAMPLE = Slip("n-minus-1", "This question divides by the number of predictions, not by one fewer.")
ABOUT_TRUTH = Slip(
    "about-truth", "Measure the spread about the mean prediction, not the true value."
)
NOT_AVERAGED = Slip("not-averaged", "That is the sum of the squares. Divide it by their number.")
NO_NOISE = Slip("noise-dropped", "Add the noise, which no model can predict.")
NOISE_UNSQUARED = Slip(
    "noise-unsquared", "The noise adds its variance, the square of its standard deviation."
)

STORIES = (
    "the minutes that a delivery takes",
    "the temperature of a greenhouse, in degrees",
    "the kilograms of fruit on a tree",
    "the price of a used bicycle, in tens",
)


class Given(Givens, frozen=True):
    """`noise` is a standard deviation, and `rival` the bias and variance of method B."""

    story: str
    predictions: Numbers
    truth: Number
    noise: Number
    rival: tuple[Number, Number]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("predictions", 2, needs.FITS_A_PAGE)
        need.within("noise", 0)
        need(self.rival[1] >= 0, "rival has a variance of at least 0")


def draw(rng: Rng) -> Given:
    n, truth, bias = rng.integer(4, 5), rng.integer(14, 30), rng.choice([-4, -3, -2, 2, 3, 4])
    offsets = rng.summing_to_zero(n, 4)
    squares = sum(offset**2 for offset in offsets)
    require(squares >= n, "predictions that vary")
    rival_bias = rng.choice([b for b in range(-4, 5) if abs(b) not in (0, abs(bias))])
    rival_variance = bias**2 + squares // n - rival_bias**2 + rng.choice([-3, -2, 2, 3])
    require(rival_variance > 0, "a close rival")
    predictions = [truth + bias + offset for offset in offsets]
    return Given(
        rng.choice(STORIES), predictions, truth, rng.integer(2, 3), (rival_bias, rival_variance)
    )


def pose(q: Question, given: Given) -> None:
    h, truth, noise, n = given.predictions, given.truth, given.noise, len(given.predictions)
    q.show(
        f"Method A predicts {given.story}. It is trained on {n} different training sets, and each "
        "fitted model predicts for the same input. Treat these as all its possible predictions, "
        "equally likely.",
        wide_table({"Training set": range(1, n + 1), "Prediction": h}),
        f"At this input the true function has the value {numeral(truth)}. An observed target is "
        f"that value plus independent noise with mean 0 and standard deviation {numeral(noise)}.",
    )
    mean = q.ask(
        "mean",
        "Find the mean prediction.",
        statistics.mean(h),
        hint="Average over the training sets.",
        work=lambda key: [
            "Bias and variance are both measured from this mean.",
            calc(r"\bar{h}", key, "{}", mean_of(h)),
        ],
    )

    about_truth = metrics.mse([truth] * n, h)
    squared_bias = q.ask(
        "squared-bias",
        "Find the squared bias.",
        (mean - truth) ** 2,
        hint="The bias is how far the method is from the true value on average.",
        slips={UNSQUARED: abs(mean - truth), EACH_SQUARED: about_truth},
        possible=nonnegative,
        work=lambda key: [
            "The bias is the mean prediction less the true value.",
            calc(r"\text{bias}^2", key, "({} - {})^2", mean, truth),
        ],
    )

    spread = metrics.mse([mean] * n, h)
    variance = q.ask(
        "variance",
        f"Find the variance of the predictions, dividing by {n}.",
        spread,
        hint="The variance is how much the prediction changes from one training set to another.",
        slips={SAMPLE: spread * n / (n - 1), ABOUT_TRUTH: about_truth, NOT_AVERAGED: spread * n},
        possible=nonnegative,
        work=lambda key: [
            "Average the squared distances from the mean prediction. The true value plays no part.",
            calc(r"\text{variance}", key, "{}", mean_of([value - mean for value in h], "{}^2")),
        ],
    )

    reducible = squared_bias + variance
    error = q.ask(
        "error",
        "Find the expected squared error against a newly observed target at this input.",
        reducible + noise**2,
        hint="It has three parts, and one of them does not depend on the method.",
        slips={NO_NOISE: reducible, NOISE_UNSQUARED: reducible + noise},
        possible=nonnegative,
        work=lambda key: [
            "Expected squared error is the squared bias, plus the variance, plus the irreducible "
            "error, which is the variance of the noise.",
            calc(r"\text{error}", key, "{} + {} + {}^2", squared_bias, variance, noise),
        ],
        standalone=True,
    )

    bias, rival_variance = given.rival
    rival = exact(bias**2 + rival_variance)
    q.ask(
        "better",
        f"At this input, method B has bias ${tex(bias)}$ and variance ${tex(rival_variance)}$. "
        "Which method has the lower expected squared error?",
        "AB"[argmin([reducible, rival])],
        kind=label(["A", "B"]),
        hint="Neither bias nor variance decides alone. Add up the same three parts for B.",
        work=lambda key: [
            "The noise is the same for both methods.",
            calc(
                r"\text{error of B}",
                rival + noise**2,
                "{}^2 + {} + {}^2",
                bias,
                rival_variance,
                noise,
            ),
            f"That is {'more' if key == 'A' else 'less'} than A's ${tex(error)}$.",
        ],
    )


FAMILY = Family(
    id="bias-variance",
    title="Bias, variance and noise",
    topic="generalization",
    courses=("applied",),
    minutes=5,
    level=2,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
