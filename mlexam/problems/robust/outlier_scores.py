"""Find an outlier as the least probable, the most isolated or the least compressible point."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

from sympy import exp, pi

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Point,
    Question,
    Rng,
    Slip,
    arithmetic,
    calc,
    label,
    letters,
    maybe,
    nonnegative,
    numeral,
    positive,
    series,
    sum_of,
    table,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.patterns import point_table
from mlexam.solvers import linalg, outliers, pca
from mlexam.solvers.distances import manhattan, squared_euclidean
from mlexam.solvers.exact import Vec, argmax, argmin, divide, precise
from mlexam.solvers.statistics import mean

UNSCALED = Slip("unscaled", "Divide each gap by that feature's standard deviation.")
SCALED_LATE = Slip("scaled-late", "Divide by the standard deviation before you square.")
NO_FACTOR = Slip("no-factor", "Keep the factor in front of the exponential.")
NO_HALF = Slip("no-half", "The exponent is $-S/2$, not $-S$.")
OWN_NEIGHBOUR = Slip("own-neighbour", "A point is not one of its own neighbours.")
KTH_ONLY = Slip("kth-only", "That is the distance to the last neighbour alone. Average them all.")
SUM = Slip("sum", "That is the sum of the distances. Divide it by the number of neighbours.")
NOT_INVERTED = Slip("not-inverted", "That is the mean distance. The density is its reciprocal.")
NOT_CENTRED = Slip("not-centred", "Subtract the mean before you project.")
NOT_SQUARED = Slip("not-squared", "Those are distances. The error here is their square.")
FROM_MEAN = Slip("from-mean", "Measure from each point's reconstruction, not from the mean.")
MOST_TYPICAL = Slip("most-typical", "That is the most typical point. Look for the least typical.")
FARTHEST = Slip("farthest", "That point is farthest from the mean. Go by the scores instead.")

Score = Literal["probability", "neighbours", "reconstruction"]
STORIES = (
    "A factory checks its pumps for faults",
    "A bank screens card payments for fraud",
    "A laboratory looks for spoiled samples",
    "A network team watches its servers for failures",
)


class Given(Givens, frozen=True):
    story: str
    score: Score
    points: Sequence[Numbers]
    mean: Point = (0, 0)
    deviations: tuple[Number, Number] = (1, 1)
    direction: Point = (3, 4)
    k: int = 2

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points", 3, 8)
        need.columns("points", 1 if self.score == "neighbours" else 2)
        need.within("k", 2, len(self.points) - 1)
        need.positive("deviations")
        need(any(self.direction), "direction is not zero")


def draw(rng: Rng, score: Score) -> Given:
    story = rng.choice(STORIES)
    if score == "neighbours":
        # The lone value may lie between two groups, where no test of size would find it.
        gaps, lone = rng.integers(5, 1, 3), rng.choice([0, 2, 3, 5])
        for i in (i for i in (lone - 1, lone) if 0 <= i < 5):
            gaps[i] = rng.integer(4, 8)
        x = rng.shuffled(list(accumulate(gaps, initial=rng.integer(1, 9))))
        return Given(story, score, [[value] for value in x])
    m1, m2 = rng.integers(2, 13, 20)
    if score == "probability":
        s1, s2 = rng.shuffled([rng.integer(1, 2), rng.integer(3, 4)])
        cells = [(a, b) for a in range(-3, 4) for b in range(-3, 4)]
        usual = [(a, b) for a, b in cells if 0 < a * a + b * b <= 5]
        # The outlier is never extreme in the wider feature, where it could be picked by eye.
        modest = [(a, b) for a, b in cells if max(abs(s1 * a), abs(s2 * b)) <= 8]
        rare = [(a, b) for a, b in modest if 8 <= a * a + b * b <= 10]
        z = rng.shuffled([*rng.sample(usual, 3), rng.choice(rare)])
        points = [[m1 + s1 * a, m2 + s2 * b] for a, b in z]
        return Given(story, score, points, (m1, m2), deviations=(s1, s2))
    u1, u2 = rng.choice([(3, 4), (4, 3), (3, -4), (4, -3)])
    side = range(-7, 8)
    whole = [(a, b) for a in side for b in side if (a * u1 + b * u2) % 5 == 0 and (a or b)]
    near = [(a, b) for a, b in whole if abs(b * u1 - a * u2) <= 10]
    far = [(a, b) for a, b in whole if 15 <= abs(b * u1 - a * u2) <= 25]
    offsets = rng.shuffled([*rng.sample(near, 2), rng.choice(far)])
    return Given(story, score, [[m1 + a, m2 + b] for a, b in offsets], (m1, m2), direction=(u1, u2))


def pose(q: Question, given: Given) -> None:
    {
        "probability": by_probability,
        "neighbours": by_neighbours,
        "reconstruction": by_reconstruction,
    }[given.score](q, given)


def by_probability(q: Question, given: Given) -> None:
    points, mu, (s1, s2), names = given.points, given.mean, given.deviations, letters(given.points)
    q.show(
        f"{given.story}, using two readings. In normal cases they are independent Gaussians with "
        rf"means $\mu = {tex(mu)}$ and standard deviations $\sigma = {tex([s1, s2])}$, so",
        r"$$p(x) = \frac{1}{2\pi\sigma_1\sigma_2} e^{-S/2}, \qquad "
        r"S = \left(\frac{x_1 - \mu_1}{\sigma_1}\right)^2 "
        r"+ \left(\frac{x_2 - \mu_2}{\sigma_2}\right)^2.$$",
        point_table(points, wide=True),
    )
    plain = [squared_euclidean(x, mu) for x in points]
    scores = q.ask(
        "distances",
        "Find $S$ for each point.",
        [outliers.standardised_distance(x, mu, given.deviations) for x in points],
        kind=vector(names),
        points=3,
        hint="Measure each gap from the mean in standard deviations, then square and add.",
        slips={
            UNSCALED: plain,
            SCALED_LATE: [
                divide((a - mu[0]) ** 2, s1) + divide((b - mu[1]) ** 2, s2) for a, b in points
            ],
        },
        possible=nonnegative,
        work=lambda key: [
            "A gap is surprising only in comparison with that feature's usual spread. "
            f"So divide the gaps by {numeral(s1)} and {numeral(s2)} before squaring.",
            table(
                {
                    "Point": names,
                    r"$x - \mu$": [linalg.subtract(x, mu) for x in points],
                    "$S$": [
                        arithmetic(
                            d, "{}", sum_of("{}^2", map(divide, linalg.subtract(x, mu), [s1, s2]))
                        )
                        for x, d in zip(points, key, strict=True)
                    ],
                }
            ),
        ],
    )
    worst = ask_outlier(
        q, scores, "has the lowest probability density", "The density falls as $S$ rises", plain
    )
    factor, size = precise(1 / (2 * pi * s1 * s2)), scores[worst]
    fall = precise(exp(-size / 2))
    q.ask(
        "density",
        "Find $p(x)$ at that point.",
        factor * fall,
        points=2,
        hint="Put that point's $S$ into the formula.",
        slips={NO_FACTOR: fall, NO_HALF: factor * fall**2},
        work=lambda key: [
            "A detector flags a point when this density is below a chosen threshold.",
            calc("p(x)", key, "(1 / (2 * pi * {} * {})) * exp(-{} / 2)", s1, s2, size),
        ],
    )


def by_neighbours(q: Question, given: Given) -> None:
    points, k, names = given.points, given.k, letters(given.points)
    q.show(
        f"{given.story}, using one reading $x$. Let $d$ be the mean distance from a point to the "
        f"{k} nearest other points, and take $1/d$ as the density around it.",
        wide_table({"Point": names, "$x$": [x for (x,) in points]}),
    )
    near = outliers.neighbour_distances(points, k, manhattan)
    scores = q.ask(
        "distances",
        "Find $d$ for each point.",
        outliers.neighbour_scores(points, k, manhattan),
        kind=vector(names),
        points=4,
        hint="Mark the points on a number line. Both neighbours may be on the same side.",
        slips={
            OWN_NEIGHBOUR: [mean([0, *row[:-1]]) for row in near],
            KTH_ONLY: [row[-1] for row in near],
            SUM: [k * mean(row) for row in near],
        },
        possible=positive,
        work=lambda key: [
            f"In order, the readings are ${series(sorted(x for (x,) in points))}$.",
            wide_table(
                {
                    "Point": names,
                    "Nearest distances": [", ".join(map(numeral, row)) for row in near],
                    "$d$": key,
                },
                decimals=True,
            ),
        ],
    )
    worst = ask_outlier(q, scores, "has the lowest density", "The density falls as $d$ rises")
    q.require(2 * scores[worst] > 2 * sorted(scores)[-2] + 1, "a clear outlier")
    q.ask(
        "density",
        "Find the density around that point.",
        divide(1, scores[worst]),
        hint="Use the definition of density at the top of the problem.",
        slips={NOT_INVERTED: scores[worst]},
        work=lambda key: [
            "A point whose neighbours are far away lies in a sparse region.",
            calc("1/d", key, "1 / {}", scores[worst], decimals=True),
        ],
    )


def by_reconstruction(q: Question, given: Given) -> None:
    points, mu, names = given.points, given.mean, letters(given.points)
    u = linalg.unit(given.direction)
    q.show(
        f"{given.story}, using two readings. PCA on normal cases gave the mean "
        rf"$\mu = {tex(mu)}$ and the first component $u = {tex(u, decimals=True)}$. A point $x$ is "
        r"compressed to $z = u^\top (x - \mu)$, and reconstructed as $\hat{x} = \mu + z u$.",
        point_table(points, wide=True),
    )
    offsets = [linalg.subtract(x, mu) for x in points]
    z = q.ask(
        "codes",
        "Find $z$ for each point.",
        linalg.apply(offsets, u),
        kind=vector(names),
        points=2,
        hint="Subtract the mean, then take the dot product with $u$.",
        slips={NOT_CENTRED: linalg.apply(points, u)},
        work=lambda key: [
            "The number $z$ says how far along the component a point lies.",
            table(
                {
                    "Point": names,
                    r"$x - \mu$": offsets,
                    "$z$": [
                        arithmetic(value, "{}", sum_of("{} * {}", u, d), decimals=True)
                        for d, value in zip(offsets, key, strict=True)
                    ],
                }
            ),
        ],
    )
    rebuilt = [pca.reconstruct([value], [u], mu) for value in z]
    gaps = [linalg.subtract(x, y) for x, y in zip(points, rebuilt, strict=True)]
    plain = [linalg.squared_norm(d) for d in offsets]
    errors = q.ask(
        "errors",
        r"Find the reconstruction error $\|x - \hat{x}\|^2$ of each point.",
        [linalg.squared_norm(gap) for gap in gaps],
        kind=vector(names),
        points=3,
        hint="Reconstruct each point, and find its squared distance from the original.",
        slips={NOT_SQUARED: [linalg.norm(gap) for gap in gaps], FROM_MEAN: plain},
        also=[[whole - value**2 for whole, value in zip(plain, z, strict=True)]],  # Pythagoras
        possible=nonnegative,
        work=lambda key: [
            "The error is the part of a point that one component cannot describe.",
            table(
                {
                    "Point": names,
                    r"$\hat{x}$": rebuilt,
                    "Error": [
                        arithmetic(e, "{}", sum_of("{}^2", gap), decimals=True)
                        for gap, e in zip(gaps, key, strict=True)
                    ],
                },
                decimals=True,
            ),
        ],
    )
    ask_outlier(
        q,
        errors,
        "compresses worst",
        "Normal cases lie near the component and have small errors",
        plain,
    )


def ask_outlier(
    q: Question, scores: Vec, test: str, idea: str, from_mean: Vec | None = None
) -> int:
    names = letters(scores)
    return q.ask(
        "outlier",
        f"Which point {test}, and so is the likeliest outlier?",
        argmax(scores),
        kind=label(range(len(names)), names),
        hint="Decide whether a large or a small value marks an unusual point.",
        slips={
            MOST_TYPICAL: maybe(lambda: argmin(scores)),
            FARTHEST: maybe(lambda: argmax(from_mean)) if from_mean else None,
        },
        work=lambda key: [
            f"{idea}. Point {names[key]} has the largest value, "
            f"${tex(scores[key], decimals=True)}$."
        ],
    )


FAMILY = Family(
    id="outlier-scores",
    title="Scoring outliers",
    topic="robust",
    courses=("applied",),
    minutes=6,
    level=2,
    calculator=True,
    options={"score": ("probability", "neighbours", "reconstruction")},
    given=Given,
    draw=draw,
    pose=pose,
)
