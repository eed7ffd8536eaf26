"""Classify a point with a kernel SVM whose multipliers are given."""

from collections.abc import Sequence
from typing import Literal

from sympy import Expr, Rational, exp

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    label,
    letters,
    positive,
    require,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.svm import _data
from mlexam.solvers import linalg, logistic, svm
from mlexam.solvers.distances import euclidean, squared_euclidean
from mlexam.solvers.exact import Vec, precise

NO_OFFSET = Slip("offset-dropped", "Add the constant to the dot product before you take the power.")
NO_POWER = Slip("power-dropped", "Raise the whole bracket to the power.")
UNSQUARED = Slip("unsquared", "The exponent holds the squared distance, not the distance.")
NO_GAMMA = Slip("gamma-dropped", r"Multiply the squared distance by $\gamma$.")
NO_LABELS = Slip("labels-dropped", "Multiply each term by its support vector's label too.")
NO_ALPHA = Slip("multipliers-dropped", r"Weight each term by its $\alpha$.")
NO_BIAS = Slip("no-bias", "Add $b$ to the sum.")


class Given(Givens, frozen=True):
    """A polynomial kernel has a degree and an offset, and an RBF kernel has `gamma`."""

    story: str
    points: Sequence[Point]
    y: list[int]
    alpha: list[Rational]
    b: Rational
    query: Point
    kernel: Literal["polynomial", "rbf"]
    degree: int
    offset: Number
    gamma: Rational

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y alpha", 2, 8)
        need.among("y", (-1, 1))
        need.positive("alpha gamma")
        need.within("degree", 1, 5)
        need.within("offset", 0)


def draw(rng: Rng, kernel: Literal["polynomial", "rbf"]) -> Given:
    query, *points = rng.points(4, -2, 2)
    degree, offset = rng.choice([(2, 1), (2, 1), (2, 2), (2, 3), (3, 1)])
    if kernel == "polynomial":
        bases = [x1 * query[0] + x2 * query[1] + offset for x1, x2 in points]
        require(
            len(set(bases)) == 3 and max(map(abs, bases)) ** degree <= 64, "small, varied values"
        )
    else:
        gaps = {(x1 - query[0]) ** 2 + (x2 - query[1]) ** 2 for x1, x2 in points}
        require(len(gaps) == 3 and max(gaps) <= 18, "different distances, and no tiny value")
    # As in any trained SVM with a bias, the multipliers of the two classes have equal sums.
    first, second, side = rng.integer(1, 4), rng.integer(1, 4), rng.choice([-1, 1])
    terms = rng.shuffled([(first, side), (second, side), (first + second, -side)])
    alpha = [Rational(a, 10 if kernel == "polynomial" else 2) for a, _ in terms]
    b, gamma = Rational(rng.nonzero(-5, 5), 5), Rational(1, rng.choice([4, 5, 10]))
    story, y = rng.choice(_data.STORIES), [sign for _, sign in terms]
    return Given(story, points, y, alpha, b, query, kernel, degree, offset, gamma)


def pose(q: Question, given: Given) -> None:
    X, y, alpha, b, query = given.points, given.y, given.alpha, given.b, given.query
    polynomial = given.kernel == "polynomial"
    if polynomial:
        kernel = svm.polynomial(given.degree, given.offset)
        written = rf"polynomial kernel $K(u, v) = (u^\top v + {tex(given.offset)})^{given.degree}$"
        wrong = {
            NO_OFFSET: svm.polynomial(given.degree, 0),
            NO_POWER: svm.polynomial(1, given.offset),
        }
    else:
        kernel = svm.rbf(given.gamma)
        written = (
            r"RBF kernel $K(u, v) = \exp(-\gamma \lVert u - v \rVert^2)$, "
            rf"where $\gamma = {tex(given.gamma, True)}$"
        )
        wrong = {UNSQUARED: lambda u, v: exp(-given.gamma * euclidean(u, v)), NO_GAMMA: svm.rbf(1)}
    q.show(
        f"{given.story} It is training an SVM with the {written}. The score is",
        r"$$f(x) = \sum_i y_i \alpha_i K(\hat{x}_i, x) + b.$$",
        # The multipliers are feasible but not optimal, so the SVM is not called trained.
        rf"So far it has $b = {tex(b, True)}$ and these support vectors $\hat{{x}}_i$. "
        f"A new case has $x = {tex(query)}$.",
        _data.listing(X, y, alpha),
    )

    values = q.ask(
        "kernel",
        r"Find $K(\hat{x}_i, x)$ for each support vector.",
        [precise(kernel(x, query)) for x in X],
        kind=vector(letters(X)),
        points=3,
        hint=f"Start with each one's {'dot product with' if polynomial else 'distance from'} $x$.",
        slips={slip: [precise(other(x, query)) for x in X] for slip, other in wrong.items()},
        possible=None if polynomial else positive,
        work=lambda key: comparing(given, key),
    )

    signed = linalg.elementwise(y, alpha)
    votes = linalg.dot(signed, values)
    q.require(abs(votes + b) > 0.15, "a score clear of 0")
    score = q.ask(
        "score",
        "Find the score $f(x)$.",
        votes + b,
        points=2,
        hint="Each support vector gives one term, with the sign of its label.",
        slips={
            NO_LABELS: linalg.dot(alpha, values) + b,
            NO_ALPHA: linalg.dot(y, values) + b,
            NO_BIAS: votes,
        },
        work=lambda key: [
            r"Each support vector votes for its own label, with weight $\alpha_i$ times its "
            r"kernel value. So multiply each kernel value by $y_i \alpha_i$.",
            calc("f(x)", key, "{} + {}", sum_of("{} * {}", signed, values), b, decimals=True),
        ],
    )

    q.ask(
        "class",
        "Which class is predicted?",
        1 if logistic.decide(score) else -1,
        kind=label([-1, 1], ["-1", "+1"]),
        hint="The boundary is where the score is 0.",
        work=lambda key: [
            f"The score is {'positive' if key > 0 else 'negative'}, so the class is ${key:+}$."
        ],
    )


def comparing(given: Given, values: Vec) -> Work:
    polynomial, query = given.kernel == "polynomial", given.query
    measure, term = (linalg.dot, "{} * {}") if polynomial else (squared_euclidean, "({} - {})^2")

    def finished(value: Expr, inner: Expr) -> str:
        if polynomial:
            return arithmetic(value, "({} + {})^{}", inner, given.offset, given.degree)
        return arithmetic(value, "exp({} * {})", -given.gamma, inner, decimals=True)

    inner = [measure(x, query) for x in given.points]
    heading = r"$\hat{x}_i^\top x$" if polynomial else r"$\lVert \hat{x}_i - x \rVert^2$"
    return [
        "The kernel is a dot product in a larger space of features, found without building them."
        if polynomial
        else "The kernel is a similarity: 1 at the same point, falling towards 0 with distance.",
        table(
            {
                "Point": letters(values),
                heading: [
                    arithmetic(t, "{}", sum_of(term, x, query))
                    for t, x in zip(inner, given.points, strict=True)
                ],
                r"$K(\hat{x}_i, x)$": map(finished, values, inner),
            }
        ),
    ]


FAMILY = Family(
    id="svm-kernel",
    title="A kernel SVM's prediction",
    topic="svm",
    courses=("applied",),
    minutes=6,
    level=2,
    calculator=True,
    options={"kernel": ("polynomial", "rbf")},
    given=Given,
    draw=draw,
    pose=pose,
)
