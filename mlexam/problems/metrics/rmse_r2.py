"""Score a regression model by its RMSE and its R squared."""

from sympy import Expr, sqrt

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    letters,
    maybe,
    nonnegative,
    require,
    sum_of,
    table,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.patterns import mean_of
from mlexam.solvers import linalg, metrics
from mlexam.solvers.distances import cosine_similarity
from mlexam.solvers.statistics import deviations, mean

FLIPPED = Slip("flipped", "Here a residual is the prediction minus the true value.")
NOT_AVERAGED = Slip("not-averaged", "That is the sum of the squares. Divide it by their number.")
ABSOLUTE = Slip("mae", "That is the mean absolute error. Square the residuals.")
NO_ROOT = Slip("no-root", "That is still the MSE. Take its square root.")
RATIO_ONLY = Slip("ratio-only", "That is the ratio of the two squared errors. Subtract it from 1.")
CORRELATION = Slip(
    "squared-correlation",
    "That is the squared correlation, which is not $R^2$ on test data: it ignores bias and scale.",
)

STORIES = (
    "delivery times, in minutes",
    "the daily high temperature, in degrees",
    "the number of bicycles hired from a stand",
    "the prices of used books, in pounds",
)


class Given(Givens, frozen=True):
    story: str
    y: Numbers
    predictions: Numbers

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("y predictions", 2, needs.FITS_A_PAGE)
        need.varied("y")


def draw(rng: Rng) -> Given:
    n, centre = rng.integer(4, 5), rng.integer(10, 25)
    # Bunched targets and large errors make a model that is worse than the mean.
    spread, error = (3, 4) if rng.chance(30) else (6, 3)
    y = [centre + offset for offset in rng.summing_to_zero(n, spread)]
    require(len(set(y)) > 2, "varied targets")
    return Given(rng.choice(STORIES), y, [value + rng.integer(-error, error) for value in y])


def pose(q: Question, given: Given) -> None:
    y, predictions = given.y, given.predictions
    n, names = len(y), letters(y)
    q.show(
        f"A model predicts {given.story}. These are its results on a test set.",
        wide_table({"Example": names, "True value $y$": y, r"Prediction $\hat y$": predictions}),
    )

    residuals = q.ask(
        "residuals",
        r"Find each residual $\hat y_i - y_i$.",
        metrics.residuals(y, predictions),
        kind=vector(names),
        hint="A prediction that is too low has a negative residual.",
        slips={FLIPPED: linalg.subtract(y, predictions)},
        work=lambda key: [
            "Subtract each true value from its prediction.",
            table(
                {
                    "Example": names,
                    r"$\hat y_i - y_i$": [
                        arithmetic(r, "{} - {}", p, t)
                        for r, p, t in zip(key, predictions, y, strict=True)
                    ],
                }
            ),
        ],
    )

    sse, mae = linalg.squared_norm(residuals), mean(map(abs, residuals))
    mse = q.ask(
        "mse",
        "Find the mean squared error (MSE).",
        metrics.mean_square(residuals),
        hint="Squaring stops errors of opposite signs from cancelling.",
        slips={NOT_AVERAGED: sse, ABSOLUTE: mae},
        possible=nonnegative,
        work=lambda key: [
            "Square each residual, and take the mean.",
            calc(r"\text{MSE}", key, "{}", mean_of(residuals, "{}^2"), decimals=True),
        ],
    )

    q.ask(
        "rmse",
        "Find the root mean squared error (RMSE).",
        sqrt(mse),
        hint="The RMSE is in the same units as $y$, and the MSE is in their square.",
        slips={NO_ROOT: mse, ABSOLUTE: mae},
        work=lambda key: [
            "The root brings the error back to the units of $y$.",
            calc(r"\text{RMSE}", key, "sqrt({})", mse, decimals=True),
        ],
        standalone=True,
    )

    r2 = metrics.explained(y, sse)
    q.require(r2 > -2 and abs(r2) > 0.05, "an R squared that is neither absurd nor near zero")
    q.ask(
        "r2",
        "Find the coefficient of determination, $R^2$, which scores the model's squared error "
        "against that of always predicting the mean of these true values.",
        r2,
        points=2,
        hint="A perfect model scores 1, and one that is only as good as the mean scores 0.",
        also=[metrics.explained(y, n * mse)],
        slips={
            RATIO_ONLY: 1 - r2,
            CORRELATION: maybe(
                lambda: cosine_similarity(deviations(y), deviations(predictions)) ** 2
            ),
        },
        work=lambda key: comparing(y, sse, key),
    )


def comparing(y: Numbers, sse: Expr, r2: Expr) -> Work:
    spread = deviations(y)
    sst = linalg.squared_norm(spread)
    return [
        "$R^2$ is one minus the ratio of the model's squared error to the mean's.",
        calc(r"\bar y", mean(y), "{}", mean_of(y)),
        calc(r"\sum (y_i - \bar y)^2", sst, "{}", sum_of("{}^2", spread)),
        calc(
            r"R^2 = 1 - \frac{\sum (\hat y_i - y_i)^2}{\sum (y_i - \bar y)^2}",
            r2,
            "1 - {} / {}",
            sse,
            sst,
        ),
        "It is negative, so the model does worse here than the mean would."
        if r2 < 0
        else "The model removes that share of the mean's squared error.",
    ]


FAMILY = Family(
    id="rmse-r2",
    title="RMSE and R²",
    topic="metrics",
    courses=("applied",),
    minutes=5,
    level=1,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
