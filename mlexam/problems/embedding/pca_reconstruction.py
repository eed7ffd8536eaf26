"""Compress a point with fitted principal components, rebuild it, and measure what is lost."""

from math import isqrt
from typing import Annotated, Literal

from msgspec import Meta
from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    calc,
    calc_array,
    nonnegative,
    require,
    sum_of,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.solvers import linalg, pca
from mlexam.solvers.distances import euclidean, squared_euclidean
from mlexam.solvers.exact import Vec, total

NOT_CENTRED = Slip("not-centred", "Subtract the mean from the point before you project it.")
NOT_UNIT = Slip("not-unit", "Keep the fraction in front of each component: it gives unit length.")
NO_MEAN = Slip("no-mean", "That is the centred point's projection. Add the mean back.")
NOT_SQUARED = Slip("not-squared", "That is the distance. This part asks for its square.")
AVERAGED = Slip("averaged", "Add the squared gaps, and do not average them over the coordinates.")
DROPPED = Slip("dropped-share", "That is the share of the variance that is lost.")
KEPT = Slip("kept-variance", "That is the variance that is kept. The error is what is left out.")
AS_SHARE = Slip("as-a-share", "That is the share that is lost. The error is the variance itself.")

# Perpendicular whole vectors of one whole length, by the number of components kept.
THIRDS = ((1, 2, 2), (2, 1, -2), (2, -2, 1))
BASES = {
    1: (((3, 4), (4, -3)), THIRDS),
    2: (THIRDS, ((1, 1, 1, 1), (1, 1, -1, -1), (1, -1, 1, -1), (1, -1, -1, 1))),
}
STORIES = (
    "A weather station stores the readings of {} sensors in compressed form.",
    "Each small patch of an image is described by {} brightness values.",
    "A tailor records {} measurements of each customer.",
    "Each student in a class has marks in {} tests.",
)


Scaled = Annotated[int, Meta(description="Scale the direction up: give [0.6, 0.8] as [3, 4].")]


class Given(Givens, frozen=True):
    story: str
    mean: Numbers
    directions: list[list[Scaled]]
    variances: Numbers
    x: Numbers

    def check(self) -> None:
        need = needs.Needs(self)
        V, k = self.directions, len(self.directions)
        need.length("directions", 1, 2)
        need.length("x mean variances", k + 1, 6)
        need.columns("directions", len(self.x))
        square = sum(a * a for a in V[0])
        is_whole = 0 < square == isqrt(square) ** 2 == sum(a * a for a in V[-1])
        need(is_whole, "directions have the same length, which is a whole number")
        need(k == 1 or linalg.dot(V[0], V[1]) == 0, "directions are at right angles")
        need.within("variances", 0)
        need(
            self.variances == sorted(self.variances, reverse=True),
            "variances has the largest first",
        )


def draw(rng: Rng, components: Literal[1, 2]) -> Given:
    basis = rng.choice(BASES[components])
    d = len(basis)
    order, signs = rng.shuffled(range(d)), [rng.choice([1, -1]) for _ in basis]
    axes = [[v[j] * signs[j] for j in order] for v in rng.shuffled(basis)]
    axes = [v if v[0] > 0 else [-a for a in v] for v in axes]
    steps = [
        rng.nonzero(-3, 3) if i < components else rng.choice([-2, -1, -1, 1, 1, 2])
        for i in range(d)
    ]
    mean = rng.integers(d, 10, 20)
    x = [m + sum(s * v[j] for s, v in zip(steps, axes, strict=True)) for j, m in enumerate(mean)]
    require(min(x) > 0, "positive measurements")
    whole = rng.choice([50, 80, 100, 120] if components == 1 else [40, 50, 60, 80])
    rest = rng.sample(range(2, whole // 4), d - 1)
    variances = sorted([whole - sum(rest), *rest], reverse=True)
    return Given(rng.choice(STORIES).format(d), mean, axes[:components], variances, x)


def pose(q: Question, given: Given) -> None:
    x, mean, V, variances = given.x, given.mean, given.directions, given.variances
    k, origin, length = len(V), [0] * len(x), isqrt(sum(a * a for a in V[0]))
    components = (rf"v_{i} = \frac{{1}}{{{length}}} {tex(v)}" for i, v in enumerate(V, 1))
    q.show(
        f"{given.story} The training data have mean $\\mu = {tex(mean)}$, and their covariance "
        f"matrix (dividing by $n$) has eigenvalues ${tex(variances)}$. PCA keeps only the first "
        + ("component, the unit vector" if k == 1 else "two components, the unit vectors"),
        "$$" + r", \qquad ".join(components) + "$$",
    )

    scores = pca.scores(x, V, mean)
    slips = {NOT_CENTRED: pca.scores(x, V, origin), NOT_UNIT: linalg.scale(length, scores)}
    answer = q.ask(
        "scores",
        f"The point $x = {tex(x)}$ is compressed. Find its "
        + (
            "score $z_1$: its coordinate along $v_1$, measured from the mean."
            if k == 1
            else "scores: its coordinates along $v_1$ and $v_2$, measured from the mean."
        ),
        scores[0] if k == 1 else scores,
        kind=None if k == 1 else vector(["$z_1$", "$z_2$"]),
        points=k,
        hint="Centre the point, then take its dot product with each component that is kept.",
        slips={slip: z[0] if k == 1 else z for slip, z in slips.items()},
        work=lambda _: projecting(given, length, scores),
    )
    z = answer if isinstance(answer, list) else linalg.scale(1, [answer])

    rebuilt = q.ask(
        "reconstruction",
        r"Find its reconstruction $\hat x$ in the original coordinates.",
        pca.reconstruct(z, V, mean),
        points=2,
        hint="Undo the two steps of the projection, in reverse order.",
        slips={NO_MEAN: pca.reconstruct(z, V, origin)},
        work=lambda key: rebuilding(given, length, z, key),
    )

    error = squared_euclidean(x, rebuilt)
    by_pythagoras = squared_euclidean(x, mean) - linalg.squared_norm(z)
    q.ask(
        "error",
        r"Find the squared reconstruction error $\|x - \hat x\|^2$.",
        error,
        hint="Compare the point with its reconstruction, coordinate by coordinate.",
        also=[by_pythagoras] if nonnegative(by_pythagoras) else [],
        slips={
            NOT_SQUARED: euclidean(x, rebuilt),
            AVERAGED: error / len(x) if error != len(x) ** 2 else None,
        },
        work=lambda key: [
            r"The error is the part of $x - \mu$ that is perpendicular to what is kept.",
            calc(r"\|x - \hat x\|^2", key, "{}", sum_of("({} - {})^2", x, rebuilt)),
        ],
        standalone=True,
    )

    share = pca.variance_kept(variances, k)
    q.ask(
        "variance-kept",
        "What fraction of the training data's variance is kept?",
        share,
        hint="Each eigenvalue is the variance along one component.",
        slips={DROPPED: 1 - share},
        work=lambda key: [
            "Each eigenvalue is the variance along one component, and PCA keeps the largest.",
            calc(
                r"\text{kept}", key, "{} / {}", sum_of("{}", variances[:k]), sum_of("{}", variances)
            ),
        ],
        standalone=True,
    )

    q.ask(
        "mean-error",
        r"Find the mean of $\|x - \hat x\|^2$ over all the training points.",
        total(variances[k:]),
        hint="Think of how the training points spread along the directions that were dropped.",
        slips={KEPT: total(variances[:k]), AS_SHARE: 1 - share},
        work=lambda key: [
            "A point's squared error is the sum of its squared scores on the dropped components. "
            "The mean of a squared score is that component's eigenvalue, so add the dropped "
            "eigenvalues. No other linear projection to as few dimensions loses less.",
            calc(r"\text{mean error}", key, "{}", sum_of("{}", variances[k:])),
        ],
    )


def projecting(given: Given, length: int, scores: Vec) -> Work:
    centred = linalg.subtract(given.x, given.mean)
    return [
        rf"Centre the point, $x - \mu = {tex(centred)}$, then project it.",
        *(
            calc(
                rf"z_{i} = v_{i} \cdot (x - \mu)",
                z,
                "{} / {}",
                sum_of("{} * {}", v, centred),
                length,
            )
            for i, (z, v) in enumerate(zip(scores, given.directions, strict=True), 1)
        ),
    ]


def rebuilding(given: Given, length: int, z: list[Expr], rebuilt: Vec) -> Work:
    steps = "".join(f" + z_{i} v_{i}" for i in range(1, len(z) + 1))
    entries = [
        Terms("{} + {}", m, sum_of("{} * {}", z, [Rational(a, length) for a in column]))
        for m, column in zip(given.mean, zip(*given.directions, strict=True), strict=True)
    ]
    return [
        "Start at the mean, and go along each kept component by its score.",
        calc_array(rf"\hat x = \mu{steps}", rebuilt, entries),
    ]


FAMILY = Family(
    id="pca-reconstruction",
    title="Compressing a point with PCA",
    topic="embedding",
    courses=("applied",),
    minutes=7,
    level=2,
    calculator=False,
    options={"components": (1, 2)},
    given=Given,
    draw=draw,
    pose=pose,
)
