"""Fit a line by the normal equations, and predict with it."""

from sympy import Matrix

from mlexam.problems import needs
from mlexam.problems.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    calc,
    calc_array,
    sum_of,
    symmetric_with_positive_diagonal,
    tex,
    tidy,
    vector,
    wide_table,
)
from mlexam.problems.regression._fitting import NO_INTERCEPT, caution, inverting, weight_symbol
from mlexam.solvers import linalg, regression
from mlexam.solvers.exact import divide

SQUARED_SUM = Slip("squared-sum", r"The last entry is $\sum x_i^2$: square first, then add.")
ONES_LAST = Slip("ones-last", "The column of ones comes first, so these entries are out of order.")
PRODUCT_OF_SUMS = Slip("product-of-sums", "Multiply each $x_i$ by its own $y_i$ before you add.")
NO_INVERSE = Slip("no-inverse", r"You multiplied by $X^\top X$, but its inverse is needed.")
NO_DETERMINANT = Slip("no-determinant", r"Divide by the determinant when you invert $X^\top X$.")
THROUGH_ORIGIN = Slip("through-origin", "That line goes through the origin. Fit the intercept too.")

STORIES = (
    "A café records the number of events nearby, $x$, and the cakes it sells, $y$, on four days.",
    "A grower gives four plants $x$ doses of feed and counts $y$ new leaves on each.",
    "A team notes the weeks since a release, $x$, and the bugs reported, $y$, for four products.",
    "Four runners train for $x$ extra hours a week and score $y$ points in a league.",
)


class Given(Givens, frozen=True):
    story: str
    weight: str
    x: Numbers
    y: Numbers
    query: Number

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x y", 2, needs.FITS_A_PAGE)


def draw(rng: Rng, course: str) -> Given:
    x = sorted(rng.sample(range(6), 4))
    slope, start = rng.nonzero(-2, 2), rng.integer(2, 5)
    lowest = min(slope * value for value in x)
    y = [start + slope * value - lowest + rng.integer(-2, 2) for value in x]
    weight = weight_symbol(course)
    return Given(
        rng.choice(STORIES), weight, x, y, rng.choice([v for v in range(2, 8) if v not in x])
    )


def pose(q: Question, given: Given) -> None:
    x, y, w = given.x, given.y, given.weight
    X = regression.design(x)
    q.show(
        given.story,
        wide_table({"$x$": x, "$y$": y}),
        f"Fit $h(x) = {w}_0 + {w}_1 x$ by least squares. "
        "The design matrix $X$ has one row $(1, x_i)$ for each example.",
    )

    n, sum_x, _, sum_xx = regression.gram(X)
    gram = q.ask(
        "gram",
        r"Find $X^\top X$.",
        regression.gram(X),
        points=2,
        hint="Each entry is the dot product of two columns of $X$.",
        slips={
            SQUARED_SUM: Matrix([[n, sum_x], [sum_x, sum_x**2]]),
            ONES_LAST: Matrix([[sum_xx, sum_x], [sum_x, n]]),
        },
        possible=symmetric_with_positive_diagonal,
        work=lambda key: [
            r"The columns of $X$ are the ones and the $x_i$, so their dot products are "
            r"$n$, $\sum x_i$ and $\sum x_i^2$.",
            calc_array(
                r"X^\top X",
                key,
                [Terms("{}", n), sum_of("{}", x), sum_of("{}", x), sum_of("{}^2", x)],
            ),
        ],
    )

    sum_y, sum_xy = regression.moment(X, y)
    moment = q.ask(
        "moment",
        r"Find $X^\top y$.",
        [sum_y, sum_xy],
        hint="Take the dot product of each column of $X$ with $y$.",
        slips={PRODUCT_OF_SUMS: [sum_y, sum_x * sum_y], ONES_LAST: [sum_xy, sum_y]},
        work=lambda key: [
            r"The two entries are $\sum y_i$ and $\sum x_i y_i$.",
            calc_array(r"X^\top y", key, [sum_of("{}", y), sum_of("{} * {}", x, y)]),
        ],
    )

    solution = linalg.solve(gram, moment)
    q.require(tidy(solution) and all(solution), "tidy weights that are not zero")
    theta = q.ask(
        "theta",
        f"Solve the normal equations for $({w}_0, {w}_1)$.{caution(gram, moment)}",
        solution,
        points=3,
        kind=vector([f"${w}_0$", f"${w}_1$"]),
        hint=rf"They are $X^\top X {w} = X^\top y$. Invert the matrix, or eliminate.",
        slips={
            NO_INVERSE: linalg.apply(gram, moment),
            NO_DETERMINANT: linalg.scale(linalg.determinant(gram), solution),
            THROUGH_ORIGIN: linalg.scale(divide(moment[1], gram[1, 1]), [0, 1]),
        },
        work=lambda key: [
            rf"The squared error is least where $X^\top X {w} = X^\top y$.",
            *inverting(w, r"X^\top X", gram, moment, key),
        ],
    )

    prediction = regression.predict(theta, given.query)
    q.require(prediction >= 0, "a prediction that makes sense")
    q.ask(
        "prediction",
        f"What does the fitted line predict at $x = {tex(given.query)}$?",
        prediction,
        hint="Put $x$ into $h$ with the weights that you found.",
        slips={NO_INTERCEPT: theta[1] * given.query},
        work=lambda key: [
            "Start from the intercept, and add the slope times $x$.",
            calc(f"h({tex(given.query)})", key, "{} + {} * {}", *theta, given.query),
        ],
    )


FAMILY = Family(
    id="normal-equations",
    title="The normal equations",
    topic="regression",
    courses=("foundations", "applied"),
    minutes=7,
    level=2,
    calculator=False,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
