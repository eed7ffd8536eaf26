"""Find the first principal component of five points in the plane."""

from collections.abc import Sequence
from itertools import product
from typing import Literal

from sympy import Expr, Matrix

from mlexam.authoring import (
    DIRECTION,
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    calc,
    calc_array,
    letters,
    maybe,
    plots,
    positive,
    require,
    sum_of,
    symmetric_with_positive_diagonal,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.embedding._direction import SMALLEST, pointing
from mlexam.problems.patterns import lettered, mean_of, point_table
from mlexam.records.figures import Figure, Layer
from mlexam.solvers import linalg, pca
from mlexam.solvers.exact import Vec
from mlexam.solvers.statistics import centroid

SUMMED = Slip("not-averaged", "Those are the sums. Divide by the number of points.")
NOT_CENTRED = Slip("not-centred", "Subtract the mean from each point before you multiply.")
OTHER_DIVISOR = Slip(
    "other-divisor", "Check the divisor: the question says which of $n$ and $n - 1$."
)
NO_DIVISOR = Slip("no-divisor", "Those are sums of products. They have still to be divided.")
DIAGONAL = Slip("diagonal", "That is the variance along an axis. A tilted direction has more.")

STORIES = (
    "Five students have marks $x_1$ and $x_2$ in two tests.",
    "Two sensors give the readings $x_1$ and $x_2$ at five moments.",
    "Five wines are scored for acidity, $x_1$, and for body, $x_2$.",
    "Five small images are each reduced to two brightness values, $x_1$ and $x_2$.",
)


class Given(Givens, frozen=True):
    story: str
    points: Sequence[Point]
    divisor: Literal["n", "n - 1"]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points", 3, needs.FITS_A_PAGE)
        need(pca.covariance(self.points, 0)[0, 1] != 0, "points have features that are correlated")


def draw(rng: Rng, divisor: Literal["n", "n - 1"]) -> Given:
    # Uncorrelated scores along two perpendicular whole vectors make those the eigenvectors.
    a, b = rng.choice([(1, 1), (1, 2), (2, 1)])
    b *= rng.choice([1, -1])
    along = rng.summing_to_zero(5, 3 if a == abs(b) else 2)
    across = rng.choice([t for t in product((-1, 0, 1), repeat=5) if uncorrelated(along, t)])
    require(0 < linalg.squared_norm(across) < linalg.squared_norm(along), "a clear main axis")
    x, y = rng.integers(2, 5, 8)
    points = [(x + s * a - t * b, y + s * b + t * a) for s, t in zip(along, across, strict=True)]
    require(len(set(points)) == len(points), "different points")
    return Given(rng.choice(STORIES), points, divisor)


def uncorrelated(along: list[int], across: tuple[int, ...]) -> bool:
    return sum(across) == 0 == sum(s * t for s, t in zip(along, across, strict=True))


def pose(q: Question, given: Given) -> None:
    points, n = given.points, len(given.points)
    ddof = 0 if given.divisor == "n" else 1
    q.show(
        f"{given.story} PCA is to reduce them to one dimension.",
        point_table(points),
        picture(points, "The points of the table."),
    )

    mean = q.ask(
        "mean",
        r"Find the mean $\bar x$.",
        centroid(points),
        hint="Average each coordinate separately.",
        slips={SUMMED: linalg.scale(n, centroid(points))},
        work=lambda key: [
            "The mean of a set of points is the mean of each coordinate.",
            calc_array(r"\bar x", key, [mean_of(xs) for xs in linalg.columns(points)]),
        ],
    )

    covariance = pca.covariance(points, ddof, about=mean)
    C = q.ask(
        "covariance",
        rf"Find the covariance matrix $\Sigma$, dividing by ${given.divisor}$.",
        covariance,
        points=3,
        hint="Centre the points. Each entry then comes from the products of two coordinates.",
        slips={
            NOT_CENTRED: pca.covariance(points, ddof, about=[0, 0]),
            OTHER_DIVISOR: covariance * (n - ddof) / (n - 1 + ddof),
            NO_DIVISOR: covariance * (n - ddof),
        },
        possible=symmetric_with_positive_diagonal,
        work=lambda key: covarying(points, mean, n - ddof, key),
    )

    larger, smaller = pca.eigenvalues(C)
    eigenvalue = q.ask(
        "eigenvalue",
        r"Find the eigenvalue of $\Sigma$ that belongs to the first principal component.",
        larger,
        points=2,
        hint=r"Solve $\det(\Sigma - \lambda I) = 0$. Each root is the variance along a direction.",
        slips={SMALLEST: smaller, DIAGONAL: max(C[0, 0], C[1, 1])},
        possible=positive,
        work=lambda key: solving(C, key),
    )

    # After a wrong eigenvalue, the two rows of the equation lead different ways. Both are fair,
    # and so is the true eigenvector of the student's own matrix.
    by_first_row, *by_second_row = pca.eigenvectors_by_row(C, eigenvalue)
    own = maybe(lambda: pca.eigenvectors_by_row(C, larger)[:1]) or []
    q.ask(
        "direction",
        "Find the direction of the first principal component.",
        linalg.simplest(by_first_row),
        kind=DIRECTION,
        points=2,
        hint=r"Put your eigenvalue into $(\Sigma - \lambda I) v = 0$, and use either row.",
        also=[*by_second_row, *own],
        slips={SMALLEST: maybe(lambda: linalg.simplest(pca.eigenvectors_by_row(C, smaller)[0]))},
        work=lambda key: [*pointing(C, eigenvalue), arrow_along(points, key)],
    )


def covarying(points: Sequence[Point], mean: Vec, divisor: int, C: Matrix) -> Work:
    u, w = linalg.columns(pca.centre(points, mean))
    sums = [linalg.dot(a, b) for a in (u, w) for b in (u, w)]
    return [
        "Centre the points, then add up the products of their coordinates.",
        wide_table({"Point": letters(u), r"$u = x_1 - \bar x_1$": u, r"$w = x_2 - \bar x_2$": w}),
        calc(r"\sum u^2", sums[0], "{}", sum_of("{}^2", u)),
        calc(r"\sum uw", sums[1], "{}", sum_of("{} * {}", u, w)),
        calc(r"\sum w^2", sums[3], "{}", sum_of("{}^2", w)),
        calc_array(r"\Sigma", C, [Terms("{} / {}", s, divisor) for s in sums], decimals=True),
    ]


def solving(C: Matrix, eigenvalue: Expr) -> Work:
    a, b, _, d = C
    return [
        "The first component has the most variance, so it takes the larger eigenvalue. For a "
        r"matrix with diagonal $a, d$ and other entries $b$, the roots of "
        r"$(a - \lambda)(d - \lambda) = b^2$ are "
        r"$\frac{1}{2} \left(a + d \pm \sqrt{(a - d)^2 + 4b^2}\right)$.",
        calc(
            r"\lambda_1",
            eigenvalue,
            "({0} + {2} + sqrt(({0} - {2})^2 + 4 * {1}^2)) / 2",
            *(a, b, d),
            decimals=True,
        ),
    ]


def arrow_along(points: Sequence[Point], v: Vec) -> Figure:
    columns = linalg.columns(points)
    is_whole = all(x.is_Integer for xs in columns for x in xs)
    length = 3 if is_whole else max(max(xs) - min(xs) for xs in columns) / 2
    mean, step = centroid(points), linalg.scale(length, linalg.unit(v))
    return picture(
        points,
        "The points, with an arrow from their mean along their longest spread.",
        plots.arrow(mean, linalg.add(mean, step), label="v"),
    )


def picture(points: Sequence[Point], alt: str, *layers: Layer) -> Figure:
    return plots.figure(alt, plots.plane(*layers, lettered(points)))


FAMILY = Family(
    id="pca-components",
    title="The first principal component",
    topic="embedding",
    courses=("applied",),
    minutes=9,
    level=3,
    calculator=False,
    style="figure",
    options={"divisor": ("n", "n - 1")},
    given=Given,
    draw=draw,
    pose=pose,
)
